"""The review page's rows: every line of the latest statements, and every other proposal that waits."""

import datetime as dt
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from ledger_agents.domain.entries import Document, Posting, Transaction
from ledger_agents.domain.findings import Finding, repeated, without_entry
from ledger_agents.domain.proposal import Change, bank_posting
from ledger_agents.domain.record import digest
from ledger_agents.domain.statement import Line
from ledger_agents.matching.clear import total
from ledger_agents.service.account_status import current_statuses
from ledger_agents.service.proposal_state import RANKS, State, state_of_queued
from ledger_agents.service.review import refresh
from ledger_agents.service.save_rule import pattern_for
from ledger_agents.service.workspace import Ledger
from ledger_agents.statements.broken_off import BROKEN_OFF
from ledger_agents.statements.wrong_account import WRONG_ACCOUNT
from ledger_agents.store import queue, statements
from ledger_agents.store.queue import Queued
from ledger_agents.store.statements import AccountStatus, Received

_STAMP_LENGTH = 10


@dataclass(frozen=True)
class ReviewRow:
    """A proposal with its bank lines, or a line that has no proposal."""

    id: str  # its proposal's, or else its line's key
    state: State
    lines: tuple[Line, ...]
    item: Queued | None = None  # a line that was cleared earlier has none

    @property
    def stamp(self) -> str:
        """A short digest that changes whenever the row would look different."""
        item = self.item
        shown = item and (item.version, item.commit, item.findings, item.proposal.reason, item.proposal.confidence)
        return digest([self.state, shown])[:_STAMP_LENGTH]

    @cached_property
    def entries(self) -> list[Transaction]:
        changes = self.item.proposal.changes if self.item else ()
        return [change.after for change in changes if isinstance(change.after, Transaction)]

    @property
    def shown_changes(self) -> list[Change]:
        """The changes that leave an entry, less the directives that only file the row's receipts."""
        if not self.item:
            return []
        filed = {attachment.path for attachment in self.item.proposal.attachments}
        changes = (change for change in self.item.proposal.changes if change.after)
        return [each for each in changes if not (isinstance(each.after, Document) and each.after.path in filed)]

    @cached_property
    def date(self) -> dt.date:
        changes = self.item.proposal.changes if self.item else ()
        return self.lines[0].date if self.lines else changes[0].entry.date if changes else dt.date.max

    @cached_property
    def accounts(self) -> list[str]:
        """The statement accounts that the row belongs to."""
        if self.item and self.item.proposal.account:
            return [self.item.proposal.account]
        if self.item and self.item.proposal.is_opening:
            return [bank_posting(entry).account for entry in self.entries]
        return list(dict.fromkeys(line.account for line in self.lines))

    @cached_property
    def amount(self) -> Decimal:
        """The total of the row's lines in its first line's account."""
        return total([line for line in self.lines if line.account == self.lines[0].account])

    @property
    def pattern(self) -> str:
        return pattern_for(self.lines[0].description) if self.lines else ""

    @property
    def is_printed(self) -> bool:
        """Whether a line of the row can be shown on its PDF's page."""
        return any(line.place and line.place.source for line in self.lines)

    @property
    def payee(self) -> str:
        """A key that is the same for all rows from one payee."""
        named = next((entry.payee for entry in self.entries if entry.payee), "")
        return (named or self.pattern).casefold()

    def other_postings(self, entry: Transaction) -> list[Posting]:
        """Returns the entry's postings, less the posting that only repeats the row's line."""
        own = self.lines and (self.lines[0].account, self.amount, None, ())
        return [each for each in entry.postings if (each.account, each.number, each.weight, each.meta) != own]

    @property
    def findings(self) -> Sequence[Finding]:
        return self.item.findings if self.item and self.item.status in queue.OPEN else ()


@dataclass(frozen=True)
class Sheet:
    rows: list[ReviewRow]  # most in need of attention first, then by date
    statuses: list[AccountStatus]
    received: Mapping[str, Received]  # the statements that wait, by id

    def files_behind(self, finding: Finding, row: ReviewRow | None = None) -> dict[str, str]:
        """Returns the file's name, by statement id, for each reading that the finding doubts in this row or in any."""
        if not finding.rule.startswith("statement-") and finding.rule not in (WRONG_ACCOUNT, BROKEN_OFF):
            return {}
        rows = [row] if row else [each for each in self.rows if finding in map(without_entry, each.findings)]
        names = dict.fromkeys(name for each in rows if each.item for name in each.item.statements)
        return {each.reading: each.statement.file for name in names if (each := self.received.get(name))}

    @cached_property
    def accounts(self) -> list[str]:
        return list(dict.fromkeys(status.written.account for status in self.statuses))

    @cached_property
    def currencies(self) -> set[str]:
        return {status.written.currency for status in self.statuses}

    @cached_property
    def year(self) -> int | None:
        """The year in which the latest statement ends."""
        return max((status.written.end.year for status in self.statuses), default=None)

    @cached_property
    def shared_findings(self) -> dict[Finding, int]:
        """The findings that many rows have, which the page shows once, each with its number of rows."""
        return repeated(row.findings for row in self.rows if row.state != "question")

    def is_shared(self, finding: Finding) -> bool:
        return without_entry(finding) in self.shared_findings

    def stamp_of(self, row: ReviewRow) -> str:
        return row.stamp + str(sum(map(self.is_shared, row.findings)))

    @cached_property
    def waits(self) -> bool:
        """Whether some row still needs a person."""
        return any(RANKS[row.state] < RANKS["written"] for row in self.rows)

    @property
    def is_reconciled(self) -> bool:
        """Whether nothing waits and the reviewer has proved every account."""
        return bool(self.statuses) and all(each.written.proved for each in self.statuses) and not self.waits


def sheet_of(ledger: Ledger, actor: str, shown: Collection[str] = ()) -> Sheet:
    """Returns the rows and the accounts' statuses. Rows whose ids are in `shown` stay after they are decided."""
    refresh(ledger, actor)
    statuses, missing = current_statuses(ledger)
    lines = [line for status in statuses for line in status.lines]
    items = _items(ledger, statuses, {line.key for line in lines}, shown)
    rows = [ReviewRow(item.proposal.id, state_of_queued(item, missing), item.proposal.lines, item) for item in items]
    taken = {key for row in rows for line in row.lines for key in (line.key, *line.copies)}
    rest = [line for line in lines if line.key not in taken]
    rows += [ReviewRow(line.key, "missing" if line.key in missing else "cleared", (line,)) for line in rest]
    rows.sort(key=lambda row: (RANKS[row.state], row.date, row.id))
    waits = (name for item in items if item.status in queue.OPEN for name in item.statements)
    return Sheet(rows, statuses, {each.id: each for each in statements.received(ledger.store, ledger.main, waits)})


def _items(ledger: Ledger, statuses: list[AccountStatus], keys: set[str], shown: Collection[str]) -> list[Queued]:
    store, main = ledger.store, ledger.main
    first = min((status.written.start for status in statuses), default=dt.date.max)
    last = max((status.written.end for status in statuses), default=dt.date.min)
    items = {}
    for item in queue.open_or_spanning(store, main, first, last):
        lines = item.proposal.lines
        if (
            item.status in queue.OPEN
            or not lines
            or item.proposal.is_removal
            or any(line.key in keys for line in lines)
        ):
            items[item.proposal.id] = item
    return _without_superseded([*items.values(), *queue.by_ids(store, main, set(shown) - items.keys()).values()])


def _without_superseded(items: list[Queued]) -> list[Queued]:
    """Drops each written proposal whose lines were all corrected or removed by a later write."""
    written = [item for item in items if item.status == "applied" and item.proposal.lines and item.proposal.changes]
    written.sort(key=lambda item: (item.decided_at or "", item.proposal.is_amendment or item.proposal.is_removal))
    latest = {key: i.proposal.id for i in written for line in i.proposal.lines for key in (line.key, *line.copies)}
    superseded = {i.proposal.id for i in written if all(latest[x.key] != i.proposal.id for x in i.proposal.lines)}
    return [item for item in items if item.proposal.id not in superseded]
