from decimal import Decimal

import pytest
from typer.testing import CliRunner

from ledger_agents.cli.main import build_app
from tests.feeds import nights
from tests.feeds.providers import BankAccount, EnableBanking, SimpleFin
from tests.nightly.conftest import _own_settings, chat, office, open_office  # noqa: F401


@pytest.fixture
def client(office):  # noqa: F811
    added = office.add("home")
    added.office = office
    return added


@pytest.fixture
def terminal(client, monkeypatch):
    """Runs a command in this process. A command that is given `typed` takes it for a person's answers."""
    app = build_app()  # first, or its modules would import the patched functions and keep them for later tests
    monkeypatch.setattr("ledger_agents.cli.common.tune_for_one_job", lambda: None)
    monkeypatch.setattr("ledger_agents.cli.common.open_workspace", lambda: client.workspace)

    def run(*words, typed=None):
        monkeypatch.setattr("ledger_agents.cli.feed.interactive", lambda: typed is not None)
        return CliRunner().invoke(app, words, typed, catch_exceptions=False)

    return run


@pytest.fixture
def today():
    with nights.clock() as clock:
        yield clock


@pytest.fixture
def checking():
    return BankAccount("Everyday Bank Checking", Decimal("800.00"))


@pytest.fixture
def simplefin(checking):
    with SimpleFin({"ACT-1": checking}) as server:
        yield server


@pytest.fixture
def enable_banking(checking, monkeypatch):
    with EnableBanking({"ACT-1": checking}) as server:
        monkeypatch.setenv("LEDGER_AGENTS_ENABLE_BANKING_URL", server.url)
        yield server


@pytest.fixture(params=["simplefin", "enable_banking"])
def provider(request):
    return request.getfixturevalue(request.param)
