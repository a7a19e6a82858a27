"""The jobs that DBOS runs: a queued run, and a night's start, ledgers and ending.

A job's arguments are only ids and paths. Its own id is made from them, so it is never queued twice.
"""

import datetime as dt
import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, TypeVar, cast

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID, WorkflowStatus, error

from ledger_agents.jobs import queued_runs
from ledger_agents.jobs.schedule import Schedule
from ledger_agents.nightly.digest_text import brief, headline
from ledger_agents.nightly.failures import CRASHED
from ledger_agents.nightly.ledger_night import LedgerNight, begin_night
from ledger_agents.nightly.notify import finish_night
from ledger_agents.nightly.settings import NightSettings
from ledger_agents.service.schemas import Apply
from ledger_agents.service.workspace import Workspace
from ledger_agents.store import nightly as nights
from ledger_agents.store import runs

QUEUE = "ledgers"
NIGHTS = "nights"  # the schedule's name, and the partition of the jobs that belong to no single ledger
MOST_TAKE_OVERS = 3  # a job that kills every worker must not be retried for ever
_SLOT_FREE_SECONDS = (0.01, 0.04, 0.12)
_F = TypeVar("_F", bound=Callable[..., Any])

log = logging.getLogger("ledger_agents.worker")


def _step(name: str) -> Callable[[_F], _F]:
    """Makes a function a DBOS step, with retries that outlast a restart of the database.

    An interrupted job finds its finished steps by `name`, so a name changes only together with `JOBS_VERSION`.
    """
    return cast(Callable[[_F], _F], DBOS.step(name=name, retries_allowed=True, max_attempts=5))


@dataclass
class WorkerContext:
    """What the jobs of this process share."""

    current: ClassVar["WorkerContext"]  # DBOS workflows are plain functions, so they cannot be handed it

    workspace: Workspace
    settings: NightSettings
    idle_since: float = -math.inf  # by the monotonic clock; infinite during a job


@contextmanager
def _working() -> Iterator[WorkerContext]:
    """Marks the worker as busy during a job, and afterwards makes DBOS look for the next job at once.

    DBOS frees the job's slot a moment after the job ends, so the queue is woken several times.
    """
    context = WorkerContext.current
    context.idle_since = math.inf
    try:
        yield context
    finally:
        context.idle_since = time.monotonic()
    for delay in _SLOT_FREE_SECONDS:
        timer = threading.Timer(delay, wake)
        timer.daemon = True
        timer.start()


def wake() -> None:
    """Makes DBOS look for a job now, instead of at its next poll."""
    with suppress(error.DBOSException):  # it has been shut down
        DBOS.wake_queue(QUEUE)


def _enqueue(job_id: str, partition: str, workflow: Callable[..., None], *arguments: Any) -> None:
    with SetWorkflowID(job_id), SetEnqueueOptions(queue_partition_key=partition):
        DBOS.enqueue_workflow(QUEUE, workflow, *arguments)


def enqueue_run(run: str) -> None:
    """Queues a run. The job's id holds the run's number, because older SQLite orders one second's jobs by id."""
    row = runs.get(WorkerContext.current.workspace.store, run)
    _enqueue(f"run-{row.seq:012d}-{run}", row.ledger, run_job, run)
    wake()


def enqueue_night(night: str, apply: Apply | None = None) -> None:
    _enqueue(f"night-{night}", NIGHTS, night_job, night, apply)


@DBOS.workflow(name="run", max_recovery_attempts=MOST_TAKE_OVERS)
def run_job(run: str) -> None:
    _execute(run)


@_step("_carry_out")
def _execute(run: str) -> None:
    with _working() as context:
        queued_runs.execute(context.workspace, run)


@DBOS.workflow(name="tick")
def tick(_when: dt.datetime, _context: Any) -> None:
    """Queues the night that is due. After a laptop's sleep DBOS fires every missed tick, and all give one night."""
    if night := _due_night():
        enqueue_night(night)


def due_night() -> str | None:
    """Returns the id of the latest scheduled night, if it is still to be run.

    It is not run if another night has begun since, or if it is older than the schedule.
    """
    if not (stored := DBOS.get_schedule(NIGHTS)):
        return None
    due = Schedule(stored["schedule"], stored["cron_timezone"] or "UTC").last_due(dt.datetime.now(dt.UTC))
    latest = nights.latest(WorkerContext.current.workspace.store)
    is_done = latest and dt.datetime.fromisoformat(latest.started) >= due
    return None if is_done or due.timestamp() < stored["context"] else f"{due:%Y%m%dT%H%M%SZ}"


_due_night = _step("due_night")(due_night)


@DBOS.workflow(name="night")
def night_job(night: str, apply: Apply | None) -> None:
    """Begins a night, and queues a job for each ledger."""
    for ledger in (ledgers := _begin(night, apply)):
        _enqueue(f"visit-{night}-{ledger['name']}", ledger["main"], ledger_job, ledger)
    if not ledgers:
        _enqueue_ending(night)
    wake()


@_step("_begin")
def _begin(night: str, apply: Apply | None) -> list[dict[str, Any]]:
    with _working() as context:
        return [asdict(ledger) for ledger in begin_night(context.workspace.store, night, apply)]


@DBOS.workflow(name="visit", max_recovery_attempts=MOST_TAKE_OVERS)  # stored jobs have this name
def ledger_job(ledger: dict[str, Any]) -> None:
    """Processes one ledger. The last ledger's job queues the night's ending."""
    if _run_ledger(LedgerNight(**ledger)):
        _enqueue_ending(ledger["night"])


@_step("_make_and_was_last")
def _run_ledger(ledger: LedgerNight) -> bool:
    """Processes the ledger, and returns whether it was the night's last."""
    with _working() as context:
        ledger.run(context.workspace, context.settings)
        return not nights.count_due(context.workspace.store, ledger.night)


def _enqueue_ending(night: str) -> None:
    _enqueue(f"ending-{night}", NIGHTS, ending_job, night)


@DBOS.workflow(name="ending", max_recovery_attempts=MOST_TAKE_OVERS)
def ending_job(night: str) -> None:
    _finish(night)


@_step("_conclude")
def _finish(night: str) -> None:
    with _working() as context:
        digest = finish_night(context.workspace.store, night, context.settings)
    if digest.ok:
        log.info("Night %s: %s.", night, headline(digest))
    else:
        log.error("Night %s: %s.\n%s", night, headline(digest), brief(digest))


def record_abandoned(job: WorkflowStatus) -> None:
    """Records a failure for a job that DBOS has given up, so that no run or night waits for the job."""
    store, arguments = WorkerContext.current.workspace.store, job.input["args"] if job.input else ()
    log.error("The job %s was given up.", job.workflow_id)
    if job.name == "run":
        queued_runs.end(store, arguments[0], CRASHED)
    elif job.name == "visit":
        ledger = LedgerNight(**arguments[0])
        ledger.record_crash(store)
        if not nights.count_due(store, ledger.night):
            _enqueue_ending(ledger.night)
