"""Finds written bank lines that the ledger no longer has, as after a restore, and queues them again."""

import datetime as dt
from collections import Counter

from ledger_agents.domain.books import Books
from ledger_agents.domain.plural import counted
from ledger_agents.service.queue import replanned, waiting
from ledger_agents.service.run import Run, perform
from ledger_agents.service.schemas import DecisionDocument
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import queue, statements
from ledger_agents.store.queue import Queued


def queue_missing(ledger: Ledger, actor: str, run_id: str | None = None) -> set[str]:
    """Makes the missing lines wait again, and returns their keys. The caller holds the ledger's lock."""
    books = ledger.books()
    suspects = _without_marks(queue.with_status(ledger.store, ledger.main, ["applied"]), books)
    if not suspects:
        return set()
    # A line may also have been corrected or taken back by the bank since, which only its statements show.
    received = statements.received(ledger.store, ledger.main, {name for item in suspects for name in item.statements})
    found = waiting(ledger).backlog().deduplicate([each.statement for each in received], books)
    written = {line.key for item in suspects for line in item.proposal.own_lines}
    missing = {line.key for line in found.open if written.intersection((line.key, *line.copies))}
    pairs = zip(received, found.statements, strict=True)
    holding = [each.id for each, statement in pairs if any(line.key in missing for line in statement.lines)]

    def job(run: Run) -> DecisionDocument:
        run.summary = f"{counted(len(missing), 'written line')} missing from the ledger"
        replanned(run, waiting(ledger, holding))
        return DecisionDocument(run=run.id, proposals=[], notes=run.notes)

    if missing:
        perform(ledger, "replan", actor, job, run_id)
    return missing


def _without_marks(applied: list[Queued], books: Books) -> list[Queued]:
    """Returns the written proposals with a line whose date and text too few marks have.

    Lines from before the ledger's first transaction are left out: those years were moved to another ledger.
    """
    marks = Counter((m.date or e.date, m.text) for e in books.transactions for p in e.postings for m in p.marks)
    lines = [(item, line) for item in applied if item.proposal.changes for line in item.proposal.own_lines]
    lacking = Counter((line.date, line.description) for _, line in lines) - marks
    first = books.transactions[0].date if books.transactions else dt.date.min
    return [item for item, line in lines if (line.date, line.description) in lacking and line.date >= first]
