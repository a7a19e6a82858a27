"""Makes this process a DBOS worker, and adds what DBOS lacks: heartbeats, taking over jobs, and missed nights."""

import datetime as dt
import logging
import os
import secrets
import socket
import time
from pathlib import Path

from dbos import DBOS, DBOSPortableJSONSerializer
from filelock import FileLock, Timeout

from ledger_agents.jobs import workflows
from ledger_agents.jobs.schedule import Schedule
from ledger_agents.jobs.workflows import NIGHTS, QUEUE, WorkerContext, log
from ledger_agents.nightly.settings import NightSettings
from ledger_agents.service.workspace import Workspace
from ledger_agents.store import workers
from ledger_agents.store.database import FROZEN_SECONDS, Store, private_database

APPLICATION = "ledger-agents"
JOBS_VERSION = "1"  # DBOS takes over no job of another version, so this changes only if the jobs' steps do
SQLITE_FILE = "jobs.db"
STOP_SECONDS = 60  # for the current job to end
_POLL_SECONDS = 0.5
_CONNECTIONS = 5
_JOBS_KEPT = dt.timedelta(days=7)
_AT_ONCE = 1000


def queue_url(store: Store) -> str:
    """Returns the URL of DBOS's database. On PostgreSQL, that is the schema `dbos` of the store's database."""
    url = private_database(store.home / SQLITE_FILE) if store.is_sqlite else store.engine.url
    return url.render_as_string(hide_password=False)


class Worker:
    def __init__(self, workspace: Workspace, settings: NightSettings, schedule: Schedule | None) -> None:
        self.id = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(3)}"
        self._context, self._store, self._schedule = WorkerContext(workspace, settings), workspace.store, schedule
        self._alive_lock = FileLock(self._lock_file(self.id), thread_local=False)
        self._enqueued: set[str] = set()

    def join(self) -> None:
        """Registers this worker, launches DBOS and applies the schedule."""
        self._lock_file(self.id).parent.mkdir(mode=0o700, exist_ok=True)
        self._alive_lock.acquire()
        workers.beat(self._store, self.id)
        WorkerContext.current = self._context
        if logging.lastResort:  # DBOS's own handler holds on to a standard error that may since have been closed
            logging.getLogger("dbos").handlers = [logging.lastResort]
        DBOS.destroy()  # clears up after a failed attempt
        DBOS(
            config={
                "name": APPLICATION,
                "system_database_url": queue_url(self._store),
                "application_version": JOBS_VERSION,
                "executor_id": self.id,
                "serializer": DBOSPortableJSONSerializer(),  # not pickle: a row must not be able to run code
                "log_level": "ERROR",
                "use_listen_notify": False,
                "sys_db_pool_size": _CONNECTIONS,
                "sys_db_idle_transaction_timeout_sec": FROZEN_SECONDS,
            }
        )
        DBOS.launch()
        DBOS.register_queue(QUEUE, worker_concurrency=1, partition_concurrency=1, polling_interval_sec=_POLL_SECONDS)
        _apply_schedule(self._schedule)

    def leave(self) -> None:
        """Waits for the current job, and unregisters this worker. Others then take over an unfinished job at once."""
        is_idle = time.monotonic() - self._context.idle_since > _POLL_SECONDS  # DBOS waits a second even for nothing
        DBOS.destroy(workflow_completion_timeout_sec=0 if is_idle else STOP_SECONDS)
        self._alive_lock.release()
        self._lock_file(self.id).unlink(missing_ok=True)
        workers.forget(self._store, self.id)

    def maintain(self) -> None:
        """Sends a heartbeat, and repairs the queue. Each step is safe to repeat, also by several workers at once."""
        workers.beat(self._store, self.id)
        self._take_over_from_dead_workers()
        for job in DBOS.list_workflows(status=["ERROR", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"], load_output=False):
            workflows.record_abandoned(job)
            DBOS.delete_workflow(job.workflow_id)
        self._enqueue_accepted_runs()
        if self._schedule and not DBOS.get_schedule(NIGHTS):  # a worker with the schedule `off` removed it
            _apply_schedule(self._schedule)
        if night := workflows.due_night():  # missed while no worker ran
            workflows.enqueue_night(night)
        long_ago = (dt.datetime.now(dt.UTC) - _JOBS_KEPT).isoformat()
        if old := DBOS.list_workflows(status="SUCCESS", end_time=long_ago, limit=_AT_ONCE, load_input=False):
            DBOS.delete_workflows([job.workflow_id for job in old])
        workflows.wake()

    def _enqueue_accepted_runs(self) -> None:
        """Queues each accepted run, including those of a server that died before it could queue them."""
        accepted = workers.runs_with_files(self._store)
        for run in accepted:
            if run not in self._enqueued:
                workflows.enqueue_run(run)
        self._enqueued = set(accepted)

    def _take_over_from_dead_workers(self) -> None:
        jobs = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        alive = workers.alive(self._store, self._context.settings.worker_timeout_seconds)
        for owner in {job.executor_id for job in jobs if job.executor_id} - {self.id}:
            if (owner not in alive or self._is_dead_locally(owner)) and DBOS.recover_workflows([owner]):
                log.warning("The worker %s has stopped answering, so its job is taken over.", owner)
                workers.forget(self._store, owner)

    def _is_dead_locally(self, worker: str) -> bool:
        """Returns whether a worker has lost its lock file in this state folder, so is dead whatever its heartbeat."""
        if not (path := self._lock_file(worker)).exists():
            return False
        try:
            with FileLock(path, timeout=0):
                pass
        except Timeout:
            return False
        path.unlink(missing_ok=True)
        return True

    def _lock_file(self, worker: str) -> Path:
        return self._store.home / "workers" / f"{Path(worker).name}.lock"


def _apply_schedule(schedule: Schedule | None) -> None:
    """Stores or removes the schedule. Its `context` is its start time: no earlier night counts as missed."""
    stored = DBOS.get_schedule(NIGHTS)
    if schedule is None:
        DBOS.delete_schedule(NIGHTS)
    elif not stored or (stored["schedule"], stored["cron_timezone"]) != (schedule.cron, schedule.zone):
        DBOS.apply_schedules(
            [
                {
                    "schedule_name": NIGHTS,
                    "workflow_fn": workflows.tick,
                    "schedule": schedule.cron,
                    "cron_timezone": schedule.zone,
                    "context": stored["context"] if stored else time.time(),
                    "queue_name": QUEUE,
                    "queue_partition_key": NIGHTS,
                }
            ]
        )
