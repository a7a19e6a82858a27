"""Shows how a statement was read, which answers it used and left, and what withdrawing it would change."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.errors import Question
from ledger_agents.domain.proposal import Change
from ledger_agents.reconciliation.take_back import take_back
from ledger_agents.service.consequences import Consequences
from ledger_agents.service.read import ReadDocument, document_of
from ledger_agents.service.readings import UsedAnswer, decoded_answers
from ledger_agents.service.schemas import BankLine, Document
from ledger_agents.service.statement_list import StatementSummary, find
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import queue, readings


class RememberedAnswer(Document):
    topic: str = Field(description="As on an upload, or `number`, which finds a file's account.")
    value: str
    counts: bool = Field(description="Later files are read with it: an approver gave it, or approved its lines.")


class WrittenEntry(Document):
    entry: str
    effect: Literal["removed", "restored", "corrected"] = Field(
        description="`restored`: it loses this statement's marks and amendments, or comes back. "
        "`corrected`: a later balance assertion follows."
    )


class StatementDetail(StatementSummary):
    reading: ReadDocument | None = Field(description="Null if the file was not kept, or needs an answer.")
    bank_lines: list[BankLine]
    given: dict[str, str] = Field(description="The answers that came with the file, by topic.")
    used: list[UsedAnswer] = Field(description="The remembered answers that it was read with.")
    remembered: list[RememberedAnswer] = Field(description="What is remembered from it.")
    question: Question | None
    written: list[WrittenEntry] = Field(description="What withdrawing it would change in the ledger.")


def statement_detail(ledger: Ledger, name: str) -> StatementDetail:
    statement = find(ledger, name)
    kept, parts = statement.kept, [each.statement for each in statement.received]
    written = [Consequences.of(ledger, statement.received).written] if parts else []
    return StatementDetail(
        **dict(StatementSummary.of(statement, queue.with_status(ledger.store, ledger.main, queue.OPEN))),
        reading=document_of(statement.file, kept.reading, parts) if kept and parts else None,
        bank_lines=[BankLine.of(line, account=part.account) for part in parts for line in part.lines],
        given=dict(kept.source.answers) if kept else {},
        used=list(kept.used) if kept else [],
        remembered=list({each.topic: each for each in _remembered(ledger, name)}.values()),
        question=kept.question if kept else None,
        written=[_written(change) for change in take_back(written, ledger.books(), ledger.rules()).changes],
    )


def _remembered(ledger: Ledger, name: str) -> Iterator[RememberedAnswer]:
    for row in readings.remembered_from(ledger.store, ledger.main, name):
        answers = decoded_answers(row.body)
        numbers = [("number", ", ".join(answers.numbers))] if answers.numbers else []
        for topic, value in (*answers.answers.items(), *numbers):
            yield RememberedAnswer(topic=topic, value=value, counts=row.counts)


def _written(change: Change) -> WrittenEntry:
    entry = change.before or change.entry
    if not isinstance(entry, Transaction):
        return WrittenEntry(entry=str(entry), effect="corrected" if change.after else "removed")
    amounts = [f"{posting.number:f} {posting.currency}" for posting in entry.postings[:1]]
    return WrittenEntry(entry=" ".join([str(entry), *amounts]), effect="restored" if change.after else "removed")
