"""What DBOS runs. It is given ids and paths only, and each job has an id of its own, so none is queued twice."""

import datetime as dt
import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID, WorkflowStatus, error

from ledger_agents.jobs import queued_runs
from ledger_agents.jobs.schedule import Schedule
from ledger_agents.nightly.failures import CRASHED
from ledger_agents.nightly.ledger_night import LedgerNight, begin_night
from ledger_agents.nightly.notify import brief, finish_night, headline
from ledger_agents.nightly.settings import NightSettings
from ledger_agents.service.schemas import Apply
from ledger_agents.service.workspace import Workspace
from ledger_agents.store import nightly as nights
from ledger_agents.store import runs

QUEUE = "ledgers"
NIGHTS = "nights"  # the schedule's name, and the partition of the jobs that are about no one ledger
MOST_TAKE_OVERS = 3  # a job that kills every worker must not go round for ever
_SLOT_FREE_SECONDS = (0.01, 0.04, 0.12)

log = logging.getLogger("ledger_agents.worker")
_step = DBOS.step(retries_allowed=True, max_attempts=5)  # outlasts a restart of the database


@dataclass
class Host:
    """The process that the jobs run in."""

    current: ClassVar["Host"]  # DBOS's workflows are plain functions, so they find it here

    workspace: Workspace
    settings: NightSettings
    idle_since: float = -math.inf  # by the monotonic clock; infinite during a job


@contextmanager
def _working() -> Iterator[Host]:
    """DBOS would look for the next job at its next poll only. It frees the slot a moment after this one ends."""
    at = Host.current
    at.idle_since = math.inf
    try:
        yield at
    finally:
        at.idle_since = time.monotonic()
    for delay in _SLOT_FREE_SECONDS:
        timer = threading.Timer(delay, wake)
        timer.daemon = True
        timer.start()


def wake() -> None:
    with suppress(error.DBOSException):  # it has been shut down
        DBOS.wake_queue(QUEUE)


def _enqueue(job_id: str, partition: str, workflow: Callable[..., None], *arguments: Any) -> None:
    with SetWorkflowID(job_id), SetEnqueueOptions(queue_partition_key=partition):
        DBOS.enqueue_workflow(QUEUE, workflow, *arguments)


def enqueue_run(run: str) -> None:
    """Older SQLite times jobs to the second and then orders them by id, so the id holds the run's number."""
    row = runs.get(Host.current.workspace.store, run)
    _enqueue(f"run-{row.seq:012d}-{run}", row.ledger, run_job, run)
    wake()


def enqueue_night(night: str, apply: Apply | None = None) -> None:
    _enqueue(f"night-{night}", NIGHTS, night_job, night, apply)


@DBOS.workflow(name="run", max_recovery_attempts=MOST_TAKE_OVERS)
def run_job(run: str) -> None:
    _execute(run)


@_step
def _execute(run: str) -> None:
    with _working() as at:
        queued_runs.execute(at.workspace, run)


@DBOS.workflow(name="tick")
def tick(_when: dt.datetime, _context: Any) -> None:
    """After a laptop's sleep DBOS fires every tick that it missed. They all come to the same night."""
    if night := _due_night():
        enqueue_night(night)


def due_night() -> str | None:
    """The latest night of the schedule, unless some night has begun since, or it is older than the schedule."""
    if not (stored := DBOS.get_schedule(NIGHTS)):
        return None
    due = Schedule(stored["schedule"], stored["cron_timezone"] or "UTC").last_due(dt.datetime.now(dt.UTC))
    latest = nights.latest(Host.current.workspace.store)
    is_done = latest and dt.datetime.fromisoformat(latest.started) >= due
    return None if is_done or due.timestamp() < stored["context"] else f"{due:%Y%m%dT%H%M%SZ}"


_due_night = _step(due_night)


@DBOS.workflow(name="night")
def night_job(night: str, apply: Apply | None) -> None:
    for visit in (visits := _begin(night, apply)):
        _enqueue(f"visit-{night}-{visit['name']}", visit["main"], visit_job, visit)
    if not visits:
        _enqueue_ending(night)
    wake()


@_step
def _begin(night: str, apply: Apply | None) -> list[dict[str, Any]]:
    with _working() as at:
        return [asdict(visit) for visit in begin_night(at.workspace.store, night, apply)]


@DBOS.workflow(name="visit", max_recovery_attempts=MOST_TAKE_OVERS)
def visit_job(visit: dict[str, Any]) -> None:
    if _make_and_was_last(LedgerNight(**visit)):
        _enqueue_ending(visit["night"])


@_step
def _make_and_was_last(visit: LedgerNight) -> bool:
    with _working() as at:
        if report := visit.if_quiet(at.workspace, at.settings):
            visit.record(at.workspace.store, report)
        else:
            visit.make(at.workspace, at.settings)
        return not nights.count_due(at.workspace.store, visit.night)


def _enqueue_ending(night: str) -> None:
    _enqueue(f"ending-{night}", NIGHTS, ending_job, night)


@DBOS.workflow(name="ending", max_recovery_attempts=MOST_TAKE_OVERS)
def ending_job(night: str) -> None:
    _finish(night)


@_step
def _finish(night: str) -> None:
    with _working() as at:
        digest = finish_night(at.workspace.store, night, at.settings)
    if digest.ok:
        log.info("Night %s: %s.", night, headline(digest))
    else:
        log.error("Night %s: %s.\n%s", night, headline(digest), brief(digest))


def record_abandoned(job: WorkflowStatus) -> None:
    """Records a job that DBOS has given up as failed, so that no run or night waits for it."""
    store, arguments = Host.current.workspace.store, job.input["args"] if job.input else ()
    log.error("The job %s was given up.", job.workflow_id)
    if job.name == "run":
        queued_runs.end(store, arguments[0], CRASHED)
    elif job.name == "visit":
        visit = LedgerNight(**arguments[0])
        visit.record(store, visit.failure(CRASHED))
        if not nights.count_due(store, visit.night):
            _enqueue_ending(visit.night)
