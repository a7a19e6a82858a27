"""Runs that the caller does not wait for. A run's files stay in the database until the run has ended."""

from collections.abc import Sequence

import msgspec

from ledger_agents.commit.lock import ledger_lock
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.nightly.failures import as_refusal
from ledger_agents.service.schemas import Apply
from ledger_agents.service.workspace import Workspace
from ledger_agents.store import runs, workers
from ledger_agents.store.database import Store

_Upload = tuple[list[Source], Apply]


def accept(store: Store, main: str, sources: Sequence[Source], apply: Apply, actor: str) -> str:
    """Stores a queued run with its files, and returns the run's id."""
    run, body = runs.new_id(), msgspec.msgpack.encode((sources, apply))
    runs.begin(store, run, main, "reconcile", actor, "queued")
    try:
        workers.keep_files(store, run, body)
    except Refusal as refusal:
        end(store, run, refusal)
        raise
    return run


def execute(workspace: Workspace, run: str) -> None:
    """Reconciles a queued run's files, unless the run has already ended."""
    from ledger_agents.service.reconcile import reconcile

    store = workspace.store
    row = runs.get(store, run)
    try:
        with ledger_lock(row.ledger):  # a worker that only seemed dead may have ended the run meanwhile
            if not _has_ended(store, run) and (body := workers.files_of(store, run)):
                sources, apply = msgspec.msgpack.decode(body, type=_Upload)
                reconcile(workspace.at(row.ledger), sources, apply, row.actor, run)
    except Exception as error:
        end(store, run, as_refusal(error, row.ledger))
    else:
        workers.drop_files(store, run)


def end(store: Store, run: str, refusal: Refusal) -> None:
    """Marks the run as failed, unless it has already ended, and deletes its files."""
    if not _has_ended(store, run):
        runs.fail(store, run, refusal)
    workers.drop_files(store, run)


def _has_ended(store: Store, run: str) -> bool:
    return runs.get(store, run).state in ("done", "failed")
