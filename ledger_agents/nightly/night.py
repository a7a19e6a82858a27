"""A whole night in one command, with no server and no queue."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from functools import cache

from ledger_agents.nightly.digest import Digest
from ledger_agents.nightly.failures import CRASHED
from ledger_agents.nightly.ledger_night import LedgerNight, begin_night
from ledger_agents.nightly.notify import finish_night
from ledger_agents.nightly.settings import NightSettings
from ledger_agents.service.schemas import Apply
from ledger_agents.service.workspace import Workspace
from ledger_agents.settings import Settings
from ledger_agents.store import nightly as nights
from ledger_agents.store import runs

Progress = Callable[[int, int], object]
"""Takes how many ledgers are done, and how many there are."""

MOST_PROCESSES = 8  # unless more are asked for; each holds a ledger in memory


def run_night(
    workspace: Workspace,
    settings: NightSettings,
    apply: Apply | None = None,
    processes: int | None = None,
    progress: Progress = lambda done, total: None,
) -> Digest:
    store, night = workspace.store, runs.new_id()
    visits = begin_night(store, night, apply)
    quiet = {visit.main: report for visit in visits if (report := visit.if_quiet(workspace, settings))}
    nights.report(store, night, quiet)
    due = [visit for visit in visits if visit.main not in quiet]
    progress(len(quiet), len(visits))
    if len(due) == 1:  # not worth a process of its own
        due[0].make(workspace, settings)
    else:
        made = _in_parallel(due, workspace, settings, processes or min(_cores(), MOST_PROCESSES))
        for done, _ in enumerate(made, len(quiet) + 1):
            progress(done, len(visits))
    return finish_night(store, night, settings)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_parallel(
    visits: Sequence[LedgerNight], workspace: Workspace, settings: NightSettings, processes: int
) -> Iterator[LedgerNight]:
    """Each process is a pool of its own, because a pool that loses a process fails every job in it."""
    ahead, idle = list(reversed(visits)), [_lane() for _ in visits[:processes]]
    busy: dict[Future[None], tuple[ProcessPoolExecutor, LedgerNight]] = {}
    try:
        while ahead or busy:
            while ahead and idle:
                lane, visit = idle.pop(), ahead.pop()
                busy[lane.submit(_make, visit, workspace.settings, settings)] = lane, visit
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                lane, visit = busy.pop(future)
                idle.append(lane)
                try:
                    future.result()
                except BrokenProcessPool:
                    visit.record(workspace.store, visit.failure(CRASHED))
                    idle[-1] = _lane()
                yield visit
    finally:
        for lane in [*idle, *(lane for lane, _ in busy.values())]:
            lane.shutdown()


def _lane() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare, (gc.get_threshold(),))


def _prepare(thresholds: tuple[int, int, int]) -> None:
    """Ctrl-C lets the ledger in hand end. If the parent is killed, this process would otherwise wait for ever."""
    gc.set_threshold(*thresholds)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


_workspace = cache(Workspace.open)


def _make(visit: LedgerNight, of_workspace: Settings, settings: NightSettings) -> None:
    visit.make(_workspace(of_workspace), settings)
