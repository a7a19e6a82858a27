"""Starts Beancount early, so that it works while a command imports everything else. Nothing heavy is imported here."""

from typing import TYPE_CHECKING

from ledger_agents.ledger import subprocess_start

if TYPE_CHECKING:
    from ledger_agents.ledger.session import LedgerSession


def start_beancount() -> None:
    """Starts a Beancount process, which the first ledger to be loaded will use."""
    subprocess_start.keep_spare(subprocess_start.take())


def start_loading(path: str, *, to_write: bool = False) -> "LedgerSession":
    """Returns a session that loads the ledger in the background. `Workspace.adopt` takes it."""
    from ledger_agents.ledger.session import LedgerSession, main_path
    from ledger_agents.state_folder import state_folder

    session = LedgerSession(main_path(path), state_folder())
    session.preload(to_write=to_write)
    return session
