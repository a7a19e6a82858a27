"""Lists the statements that were handed in. A user's statement is all that one file holds for one account."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from ledger_agents.domain.errors import NotFound
from ledger_agents.domain.statement import period_of
from ledger_agents.service.readings import KeptReading, kept_readings
from ledger_agents.service.schemas import Document
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import queue, statements
from ledger_agents.store.queue import Queued
from ledger_agents.store.statements import Received


@dataclass(frozen=True)
class Listed:
    id: str
    file: str
    account: str
    received: Sequence[Received]  # none while the file needs an answer
    kept: KeptReading | None  # release 0.1.0 kept no files


class StatementSummary(Document):
    id: str
    file: str
    account: str
    currencies: list[str]
    start: dt.date | None
    end: dt.date | None
    lines: int
    waiting: int = Field(description="Its proposals that no one has decided.")
    run: str
    handed_in_by: str
    handed_in_at: str | None
    file_kept: bool = Field(description="False for a file from before files were kept. It cannot be read again.")
    problem: str | None = Field(description="Why it cannot be read since an answer that it relied on was withdrawn.")

    @classmethod
    def of(cls, statement: Listed, waiting: Sequence[Queued]) -> "StatementSummary":
        parts, kept, ids = statement.received, statement.kept, {each.id for each in statement.received}
        days = [day for each in parts for day in period_of(each.statement) if day > dt.date.min]
        origin = kept or parts[0]
        return cls(
            id=statement.id,
            file=statement.file,
            account=statement.account,
            currencies=sorted({each.statement.currency for each in parts}),
            start=min(days, default=None),
            end=max(days, default=None),
            lines=sum(len(each.statement.lines) for each in parts),
            waiting=sum(not ids.isdisjoint(item.statements) for item in waiting),
            run=origin.run,
            handed_in_by=origin.actor,
            handed_in_at=kept.time if kept else None,
            file_kept=bool(kept),
            problem=kept.problem or None if kept else None,
        )


class StatementList(Document):
    statements: list[StatementSummary] = Field(description="Those that need an answer, then the latest period first.")
    total: int


def listed(ledger: Ledger) -> list[Listed]:
    parts: dict[str, list[Received]] = defaultdict(list)
    for each in statements.every(ledger.store, ledger.main):
        parts[each.reading].append(each)
    kept = kept_readings(ledger.store, ledger.main)
    unread = [Listed(name, k.source.name, k.account, (), k) for name, k in kept.items() if name not in parts]
    read = [Listed(name, p[0].statement.file, p[0].statement.account, p, kept.get(name)) for name, p in parts.items()]
    return [*unread, *reversed(read)]


def list_statements(ledger: Ledger, account: str = "", offset: int = 0, limit: int | None = None) -> StatementList:
    """Returns the statements, or one account's. The ledger is not loaded."""
    found = [each for each in listed(ledger) if account in ("", each.account)]
    waiting = queue.with_status(ledger.store, ledger.main, queue.OPEN)
    page = found[offset:][:limit]
    return StatementList(statements=[StatementSummary.of(each, waiting) for each in page], total=len(found))


def find(ledger: Ledger, name: str) -> Listed:
    for each in listed(ledger):
        if each.id == name:
            return each
    raise NotFound("unknown-statement", f"This ledger has no statement {name!r}. It may have been withdrawn.")
