"""`nightly --on-workers`: queues a night for the running workers."""

import time

from dbos import DBOSClient, DBOSPortableJSONSerializer

from ledger_agents.domain.errors import Refusal
from ledger_agents.jobs.worker import APPLICATION, queue_url
from ledger_agents.jobs.workflows import NIGHTS, QUEUE
from ledger_agents.nightly.digest import Digest, digest_of
from ledger_agents.nightly.night import Progress
from ledger_agents.nightly.settings import NightSettings
from ledger_agents.service.schemas import Apply
from ledger_agents.store import ledgers, runs, workers
from ledger_agents.store import nightly as nights
from ledger_agents.store.database import Store

_POLL_SECONDS = 0.4


def run_night_on_workers(store: Store, settings: NightSettings, apply: Apply | None, progress: Progress) -> Digest:
    """Queues a night, waits for its end and returns its digest, which the workers also send."""
    night, total = runs.new_id(), len(ledgers.all_ledgers(store))
    _require_a_worker(store, settings)
    client = DBOSClient(
        system_database_url=queue_url(store), serializer=DBOSPortableJSONSerializer(), application_name=APPLICATION
    )
    try:
        job = f"night-{night}"
        client.enqueue(
            {"workflow_name": "night", "workflow_id": job, "queue_name": QUEUE, "queue_partition_key": NIGHTS},
            night,
            apply,
        )
    finally:
        client.destroy()
    while not (has_begun := nights.has(store, night)) or not nights.get(store, night).finished:
        _require_a_worker(store, settings)
        progress(total - nights.count_due(store, night) if has_begun else 0, total)
        time.sleep(_POLL_SECONDS)
    return digest_of(store, nights.get(store, night))


def _require_a_worker(store: Store, settings: NightSettings) -> None:
    if not workers.alive(store, settings.worker_timeout_seconds):
        raise Refusal("no-worker", "No worker is running. Start `ledger-agents worker`, or leave out --on-workers.")
