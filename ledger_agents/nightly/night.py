"""Runs a whole night in child processes, with no server and no job queue. `jobs/workflows.py` runs it on workers."""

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
    """Processes every added ledger, sends the digest and returns it."""
    store, night = workspace.store, runs.new_id()
    ledgers = begin_night(store, night, apply)
    quiet = {ledger.main: report for ledger in ledgers if (report := ledger.quiet_report(workspace, settings))}
    nights.report(store, night, quiet)
    due = [ledger for ledger in ledgers if ledger.main not in quiet]
    progress(len(quiet), len(ledgers))
    if len(due) == 1:  # not worth a process of its own
        due[0].load_and_run(workspace, settings)
    else:
        finished = _in_parallel(due, workspace, settings, processes or min(_cores(), MOST_PROCESSES))
        for done, _ in enumerate(finished, len(quiet) + 1):
            progress(done, len(ledgers))
    return finish_night(store, night, settings)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_parallel(
    ledgers: Sequence[LedgerNight], workspace: Workspace, settings: NightSettings, processes: int
) -> Iterator[LedgerNight]:
    """Processes the ledgers in child processes, and yields each ledger as it ends.

    Each process has its own pool, because a pool that loses a process fails all of its jobs.
    """
    to_do, idle = list(reversed(ledgers)), [_new_pool() for _ in ledgers[:processes]]
    busy: dict[Future[None], tuple[ProcessPoolExecutor, LedgerNight]] = {}
    try:
        while to_do or busy:
            while to_do and idle:
                pool, ledger = idle.pop(), to_do.pop()
                busy[pool.submit(_run_in_child, ledger, workspace.settings, settings)] = pool, ledger
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                pool, ledger = busy.pop(future)
                idle.append(pool)
                try:
                    future.result()
                except BrokenProcessPool:
                    ledger.record_crash(workspace.store)
                    idle[-1] = _new_pool()
                yield ledger
    finally:
        for pool in [*idle, *(pool for pool, _ in busy.values())]:
            pool.shutdown()


def _new_pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare_child, (gc.get_threshold(),))


def _prepare_child(thresholds: tuple[int, int, int]) -> None:
    """Makes a child process ignore Ctrl-C, so that it finishes its ledger, and end if its parent is killed."""
    gc.set_threshold(*thresholds)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


_workspace = cache(Workspace.open)


def _run_in_child(ledger: LedgerNight, workspace_settings: Settings, settings: NightSettings) -> None:
    ledger.load_and_run(_workspace(workspace_settings), settings)
