"""Keeps the tables at the latest revision. Alembic is slow to import, so it is asked only when there is work."""

import importlib
import pkgutil
import threading

from sqlalchemy import Connection, MetaData, inspect
from sqlmodel import SQLModel

from ledger_agents import store
from ledger_agents.bundled import bundled
from ledger_agents.domain.errors import Refusal

VERSION_TABLE = "alembic_version"
_one_upgrade = threading.Lock()  # Alembic keeps its connection in a global


def revisions() -> list[str]:
    """Returns the known revisions, oldest first. The file `NNNN_topic.py` holds the revision `NNNN`."""
    return sorted(path.name[:4] for path in (bundled("alembic") / "versions").glob("[0-9][0-9][0-9][0-9]_*.py"))


def is_current(connection: Connection, name: str) -> bool:
    if not inspect(connection).has_table(VERSION_TABLE):
        return False
    found, known = connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar(), revisions()
    if found is not None and found not in known:
        raise Refusal(
            "newer-database",
            f"The database {name} is at revision {found}, and this version of ledger-agents knows only those up to "
            f"{known[-1]}. Upgrade ledger-agents, or give it another database.",
        )
    return found == known[-1]


def upgrade(connection: Connection) -> None:
    """Upgrades the tables inside the caller's transaction, so that a failure leaves nothing half done."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(bundled("alembic")).replace("%", "%%"))
    with _one_upgrade:
        command.upgrade(config, "head")


def tables() -> MetaData:
    """Returns the metadata of every table that this package declares."""
    for module in pkgutil.iter_modules(store.__path__, f"{store.__name__}."):
        importlib.import_module(module.name)
    return SQLModel.metadata
