"""The state that a server's routes and pages share: its ledgers, and the queues in which requests wait for them."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

from anyio import CapacityLimiter, Semaphore, to_thread
from fastapi import Depends, FastAPI, Request

from ledger_agents.domain.errors import Refusal
from ledger_agents.jobs.jobs import Jobs
from ledger_agents.service.ledgers import main_files
from ledger_agents.service.workspace import Workspace

MOST_WAITING = 200  # for one ledger
_LONGEST_NAME = 60
_T = TypeVar("_T")


class LedgerQueue:
    """Runs one job at a time for each ledger, in order of arrival, and at most `width` ledgers at once."""

    def __init__(self, width: int) -> None:
        self._turns: dict[str, Semaphore] = defaultdict(lambda: Semaphore(1))
        self._threads = CapacityLimiter(width)

    async def run(self, main: str, work: Callable[[], _T]) -> _T:
        turn = self._turns[main]
        if turn.statistics().tasks_waiting >= MOST_WAITING:
            raise Refusal("too-many-requests", f"{MOST_WAITING} requests wait for this ledger. Try again shortly.")
        async with turn:
            return await to_thread.run_sync(work, limiter=self._threads)


class LedgerRegistry:
    """The ledgers that a server offers: the added ones, and the one whose path `serve` was given."""

    def __init__(self, workspace: Workspace, main: str | None = None) -> None:
        self._store = workspace.store
        self._given = main

    def all(self) -> dict[str, str]:
        """Returns each main file by its ledger's name. The database is asked each time, so `ledger add` needs no
        restart.
        """
        added = main_files(self._store)
        if self._given is None or self._given in added.values():
            return added
        name = _name_for(Path(self._given))
        while name in added:
            name += "-2"
        return {name: self._given} | added


def _name_for(main: Path) -> str:
    """Returns a name for a ledger that was given by path: the file's name, or the folder's if the file is `main`."""
    wanted = main.parent.name if main.stem == "main" else main.stem
    return re.sub(r"[^A-Za-z0-9_.]+", "-", wanted).strip("_.-")[:_LONGEST_NAME] or "ledger"


class AppState:
    def __init__(self, workspace: Workspace, main: str | None) -> None:
        self.workspace, self.store = workspace, workspace.store
        self.ledgers = LedgerRegistry(workspace, main)
        self.jobs = Jobs(workspace)
        self.stopping = False  # tells event streams to end, so that the server can stop
        width = workspace.settings.loaded_ledgers
        self.changing = LedgerQueue(width)  # jobs that take a ledger's lock
        self.reading = LedgerQueue(width)  # jobs that need a ledger loaded, but need not wait for a run
        self.submitting = LedgerQueue(width)  # uploads for the job queue


def state_of(app: FastAPI) -> AppState:
    state: AppState = app.state.shared
    return state


async def _current_state(request: Request) -> AppState:
    return state_of(request.app)


CurrentState = Annotated[AppState, Depends(_current_state)]
