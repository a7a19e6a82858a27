"""Reads the audit log as documents. A `ledgers` argument limits the caller to those main files."""

from collections.abc import Iterator, Sequence
from itertools import islice

import msgspec
from pydantic import BaseModel, Field

from ledger_agents.domain.errors import NotFound
from ledger_agents.domain.search_terms import terms_of
from ledger_agents.service import entry_history
from ledger_agents.service.entry_history import EntryHistory as EntryHistory
from ledger_agents.service.paging import next_cursor
from ledger_agents.store import audit, audit_search, audit_verify
from ledger_agents.store.audit import Agent as Agent
from ledger_agents.store.audit import Turn as Turn
from ledger_agents.store.audit import storable as storable
from ledger_agents.store.audit_verify import Fault
from ledger_agents.store.database import Store

MOST_ENTRIES = 20


class Transcript(BaseModel):
    run: str
    ledger: str
    turns: list[Turn]
    warning: str | None = Field(default=None, description="Why these rows cannot be trusted, if they cannot.")


class AuditPage(BaseModel):
    turns: list[Turn]  # newest first
    before: int | None  # gives the next page, if there is one
    entries: list[EntryHistory] = Field(
        default=[], description=f"On the first page of a search for text alone: up to {MOST_ENTRIES} entries with it."
    )


class AuditCheck(BaseModel):
    ok: bool
    rows: int
    head: str  # the last row's number and hash
    faults: list[Fault]
    notes: list[str]


def transcript(store: Store, run: str, ledgers: Sequence[str] | None = None) -> Transcript:
    rows = [row for row in audit.turns(store, run) if ledgers is None or row.ledger in ledgers]
    if not rows:
        raise NotFound("unknown-run", f"The audit log has no run {run!r}. Search the log for it.")
    return Transcript(run=run, ledger=rows[0].ledger, turns=rows, warning=_warning(store, rows[0].seq))


def history(store: Store, ledger: str, proposal: str) -> EntryHistory:
    """Returns the history of the proposal's entry, with a warning unless the chain vouches for all its rows."""
    for found in entry_history.histories(store, ledger, [proposal]):
        return vouched(store, found)
    raise NotFound("unknown-proposal", f"The audit log has no proposal {proposal!r} here. Search it by payee instead.")


def vouched(store: Store, found: EntryHistory) -> EntryHistory:
    return found.model_copy(update={"warning": _warning(store, found.steps[0].seq)})


def ledger_of_proposal(store: Store, proposal: str) -> str:
    """Returns the main file of the ledger whose rows last named the proposal, or "" if none did."""
    return next((row.ledger for row in audit_search.search(store, terms_of(storable(proposal)))), "")


def ledger_of_row(store: Store, seq: int, ledgers: Sequence[str] | None) -> str:
    """Returns the main file that a row is about. A ledger that was removed has no name to be asked for by."""
    row = audit_search.row(store, seq)
    if row is None or (ledgers is not None and row.ledger not in ledgers):
        raise NotFound("unknown-row", f"The audit log has no row {seq}. Search it by payee instead.")
    return row.ledger


def _warning(store: Store, since: int) -> str | None:
    """Returns a warning if the chain does not lead from row `since` to the head in the state folder."""
    for fault in audit_verify.verify(store, since).faults[:1]:
        return f"The audit log is not intact at row {fault.row}, so these rows may not be genuine. Verify the log."
    return None


def turns_after(store: Store, run: str, seq: int) -> list[Turn]:
    """Returns the run's turns whose numbers are above `seq`, oldest first."""
    return audit.rows_after(store, run, seq)


def latest_run(store: Store) -> str:
    newest = next(audit_search.search(store, [], agent="reader"), None)
    if not newest:
        raise NotFound("unknown-run", "The audit log has no run yet. `ledger-agents reconcile` starts one.")
    return newest.run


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
    terms = terms_of(storable(text))
    rows = list(islice(audit_search.search(store, terms, ledgers=ledgers, before=before, **exactly), limit + 1))
    is_plain = rows and terms and before is None and not any(exactly.values())
    entries = entry_history.find(store, terms, ledgers, MOST_ENTRIES) if is_plain else []
    return AuditPage(turns=rows[:limit], before=next_cursor(rows, limit), entries=entries)


def verify(store: Store, *, loss_accepted_by: str | None = None) -> AuditCheck:
    found = audit_verify.verify(store)
    if loss_accepted_by and any(fault.code == "lost-tail" for fault in found.faults):
        audit_verify.accept_loss(store, loss_accepted_by, found.lost)
        found = audit_verify.verify(store)
    return AuditCheck(
        ok=not found.faults, rows=found.rows, head=str(found.head), faults=found.faults, notes=found.notes
    )


def export(store: Store, ledger: str | None = None) -> Iterator[bytes]:
    """Yields the log as JSON Lines, oldest first, with every column needed to check the chain elsewhere."""
    for columns in audit.stream(store, ledger):
        yield msgspec.json.encode(audit.fields_of(columns)) + b"\n"
