"""Reads the audit log as documents. A `ledgers` argument limits the caller to those main files."""

from collections.abc import Iterator, Sequence

import msgspec
from pydantic import BaseModel

from ledger_agents.domain.errors import NotFound
from ledger_agents.service.paging import next_cursor
from ledger_agents.store import audit, audit_verify
from ledger_agents.store.audit import Agent as Agent
from ledger_agents.store.audit import Turn as Turn
from ledger_agents.store.audit import storable as storable
from ledger_agents.store.audit_verify import Fault
from ledger_agents.store.database import Store


class Transcript(BaseModel):
    run: str
    ledger: str
    turns: list[Turn]


class AuditPage(BaseModel):
    turns: list[Turn]  # newest first
    before: int | None  # gives the next page, if there is one


class AuditCheck(BaseModel):
    ok: bool
    rows: int
    head: str  # the last row's number and hash
    faults: list[Fault]
    notes: list[str]


def transcript(store: Store, run: str, ledgers: Sequence[str] | None = None) -> Transcript:
    rows = [row for row in audit.turns(store, run) if ledgers is None or row.ledger in ledgers]
    if not rows:
        raise NotFound("unknown-run", f"The audit log has no run {run!r}. `ledger-agents audit search` lists runs.")
    return Transcript(run=run, ledger=rows[0].ledger, turns=rows)


def turns_after(store: Store, run: str, seq: int) -> list[Turn]:
    """Returns the run's turns whose numbers are above `seq`, oldest first."""
    return audit.rows_after(store, run, seq)


def latest_run(store: Store) -> str:
    newest = audit.search(store, agent="reader", limit=1)
    if not newest:
        raise NotFound("unknown-run", "The audit log has no run yet. `ledger-agents reconcile` starts one.")
    return newest[0].run


def search(
    store: Store,
    text: str = "",
    *,
    ledgers: Sequence[str] | None = None,
    before: int | None = None,
    limit: int = audit.PAGE,
    **exactly: str | None,
) -> AuditPage:
    """Returns a page of matching turns, newest first. `exactly` may give a `run`, `agent`, `kind` or `actor`."""
    rows = audit.search(store, text, ledgers=ledgers, before=before, limit=limit + 1, **exactly)
    return AuditPage(turns=rows[:limit], before=next_cursor(rows, limit))


def verify(store: Store, *, loss_accepted_by: str | None = None) -> AuditCheck:
    found = audit_verify.verify(store)
    if loss_accepted_by and any(fault.code == "lost-tail" for fault in found.faults):
        audit_verify.accept_loss(store, loss_accepted_by)
        found = audit_verify.verify(store)
    return AuditCheck(
        ok=not found.faults, rows=found.rows, head=str(found.head), faults=found.faults, notes=found.notes
    )


def export(store: Store, ledger: str | None = None) -> Iterator[bytes]:
    """Yields the log as JSON Lines, oldest first, with every column needed to check the chain elsewhere."""
    for columns in audit.stream(store, ledger):
        yield msgspec.json.encode(audit.fields_of(columns)) + b"\n"
