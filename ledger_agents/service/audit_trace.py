"""Traces an entry in the ledger back to its bank line, its verdict and its approver."""

import os

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Entry, Transaction
from ledger_agents.domain.errors import NotFound
from ledger_agents.domain.proposal import Proposal
from ledger_agents.service.audit import vouched
from ledger_agents.service.entry_history import EntryHistory, histories
from ledger_agents.service.schemas import BankLine, Document, EntryDocument, ProposalDocument
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import queue
from ledger_agents.store.queue import Queued


class Origin(Document):
    proposal: ProposalDocument
    files: list[str]
    approved_at: str | None
    approving_run: str
    history: EntryHistory


class TraceDocument(Document):
    entry: EntryDocument
    marks: list[BankLine]
    origins: list[Origin]


def trace(ledger: Ledger, file: str, line: int) -> TraceDocument:
    """Returns the origins of the entry that covers `line`. Its marks come from the ledger, and outlive the database."""
    entry = _entry_at(ledger.books(), file, line)
    marks = _marks(entry)
    items = queue.spanning(ledger.store, ledger.main, entry.date, entry.date)
    # The queue only says where to look. Every fact comes from the audit log, which the chain covers.
    made = {item.proposal.id: item for item in items if _made(item.proposal, entry, marks)}
    written = [each for each in histories(ledger.store, ledger.main, [*made]) if _is_about(each, entry, marks)]
    origins = [_origin(made[each.proposal], vouched(ledger.store, each)) for each in written]
    return TraceDocument(entry=EntryDocument.of(entry), marks=marks, origins=origins)


def _entry_at(books: Books, file: str, line: int) -> Entry:
    meant = {os.path.realpath(file), os.path.realpath(os.path.join(os.path.dirname(books.main), file))}
    paths = {path for path in books.files if os.path.realpath(path) in meant}
    above = [entry for entry in books.entries() if entry.file in paths and entry.line <= line]
    if not above:
        raise NotFound("unknown-entry", f"The ledger has no entry at {file}:{line}. Give one of its files and a line.")
    return max(above, key=lambda entry: entry.line)


def _marks(entry: Entry) -> list[BankLine]:
    return [
        BankLine(
            account=posting.account,
            date=mark.date or entry.date,
            amount=mark.total or mark.part or posting.number,
            currency=posting.currency,
            description=mark.text,
        )
        for posting in (entry.postings if isinstance(entry, Transaction) else ())
        for mark in posting.marks
    ]


def _made(proposal: Proposal, entry: Entry, marks: list[BankLine]) -> bool:
    """Whether the proposal wrote or cleared the entry."""
    if proposal.lines:
        return any(BankLine.of(line) in marks for line in proposal.lines)
    return any(_outline(change.entry) == _outline(entry) for change in proposal.changes)


def _outline(entry: Entry) -> object:
    """Returns the parts of an entry that clearing does not change."""
    postings = [(p.account, p.number) for p in entry.postings] if isinstance(entry, Transaction) else []
    return str(entry), postings


def _is_about(history: EntryHistory, entry: Entry, marks: list[BankLine]) -> bool:
    """Whether the log says that the proposal was written, with one of the entry's lines or else on its day."""
    if history.outcome != "written":
        return False
    if history.lines:
        return any(f" {m.date} " in line and line.endswith(m.description) for m in marks for line in history.lines)
    return any(str(entry.date) in text.replace("/", "-") for text in history.entries)


def _origin(item: Queued, history: EntryHistory) -> Origin:
    assert history.decided
    logged = item.replace(
        proposal=item.proposal.replace(reason=history.reason),
        findings=tuple(history.findings),
        run=history.steps[0].run,
        proposers=tuple(history.proposers),
        status="applied",
        commit=history.commit,
        decided_by=history.decided.who,
        decided_at=history.decided.at,
    )
    return Origin(
        proposal=ProposalDocument.of(logged),
        files=history.files,
        approved_at=history.decided.at,
        approving_run=history.decided.run,
        history=history,
    )
