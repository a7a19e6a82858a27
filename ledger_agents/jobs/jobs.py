"""Runs a worker in a background thread, and accepts runs for the job queue."""

import logging
import threading
from collections.abc import Sequence
from contextlib import suppress

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.jobs import queued_runs
from ledger_agents.jobs.schedule import Schedule
from ledger_agents.nightly.failures import as_refusal
from ledger_agents.nightly.notify import raise_alarm
from ledger_agents.nightly.settings import NightSettings
from ledger_agents.service.schemas import Apply
from ledger_agents.service.workspace import Workspace

_BEATS_PER_TIMEOUT = 4
_FAILED_ROUNDS_BEFORE_ALARM = 8
_MOST_STOP_SECONDS = 80  # DBOS waits without end for an unreachable database

log = logging.getLogger("ledger_agents.worker")


class Jobs:
    """The background work of a process. DBOS allows a process only one at a time."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._settings = NightSettings.read()
        self._schedule = Schedule.of(self._settings)
        self.ready = threading.Event()  # set while the worker takes jobs
        self._stopping = False
        self._wake = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        """Starts the worker's thread and returns at once. That thread imports and launches DBOS."""
        self._stopping = False
        self._thread = threading.Thread(target=self._work, name="jobs", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping = True
        self._wake.set()
        if self._thread:
            self._thread.join(_MOST_STOP_SECONDS)

    def submit(self, main: str, sources: Sequence[Source], apply: Apply, actor: str) -> str:
        """Stores a run as `queued`, and returns its id. The run survives this process."""
        run = queued_runs.accept(self._workspace.store, main, sources, apply, actor)
        self._wake.set()
        return run

    def _work(self) -> None:
        """Maintains the worker until it is stopped, through any failure, such as a database outage."""
        from ledger_agents.jobs.worker import Worker

        worker, failures = Worker(self._workspace, self._settings, self._schedule), 0
        while not self._stopping:
            self._wake.clear()
            try:
                if not self.ready.is_set():
                    worker.join()
                    self.ready.set()
                    log.info("The worker %s is ready. Nights: %s.", worker.id, self._schedule or "off")
                worker.maintain()
                failures = 0
            except Exception as error:
                failures += 1
                self._report_failure(as_refusal(error, "The job queue"), failures)
            if not self._stopping:
                self._wake.wait(self._settings.worker_timeout_seconds / _BEATS_PER_TIMEOUT)
        self.ready.clear()
        with suppress(Refusal):  # without the database, the worker's heartbeat simply expires
            worker.leave()

    def _report_failure(self, refusal: Refusal, failures: int) -> None:
        if failures in (1, _FAILED_ROUNDS_BEFORE_ALARM):
            log.error("No job can run for now. %s", refusal.message)
        if failures == _FAILED_ROUNDS_BEFORE_ALARM:
            raise_alarm(refusal, self._settings)
