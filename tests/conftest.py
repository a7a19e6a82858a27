import gc
import os

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from ledger_agents.store import schema

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Hypothesis also draws on the constants of whatever modules are imported, which would tie examples to the tests' order.
providers._get_local_constants = lambda: providers._local_constants


def pytest_xdist_auto_num_workers():
    """Tests spend about a third of their time waiting for the disk, a server or a browser."""
    return (os.cpu_count() or 1) + 2


def pytest_collection_finish():
    """Keeps the collector from scanning every imported module and collected test again and again."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)


@pytest.fixture(autouse=True, scope="session")
def _migrations_run_once():
    """Gives each new SQLite database the tables that the migrations made of the first, which is ten times as fast."""
    migrate, dump = schema.upgrade, []

    def upgrade(connection):
        if connection.dialect.name != "sqlite" or connection.exec_driver_sql("SELECT 1 FROM sqlite_master").first():
            migrate(connection)
        elif dump:
            for statement in dump:
                connection.exec_driver_sql(statement)
        else:
            migrate(connection)
            _begin, *statements, _commit = connection.connection.iterdump()
            dump[:] = statements

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schema, "upgrade", upgrade)
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test touches the real state folder."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("LEDGER_AGENTS_HOME", str(folder))
    monkeypatch.delenv("LEDGER_AGENTS_DATABASE_URL", raising=False)
    return folder
