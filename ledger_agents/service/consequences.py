"""Finds the decisions that rest on a statement alone, so that they can go when the statement does."""

import datetime as dt
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from ledger_agents.domain.days import shifted
from ledger_agents.domain.entries import Transaction, within
from ledger_agents.domain.fetch import assertion_date
from ledger_agents.domain.proposal import Change, Proposal, bank_posting
from ledger_agents.domain.statement import Line, Statement, period_of, total_from
from ledger_agents.matching.bank_balances import closing_balance
from ledger_agents.reconciliation.take_back import Written, outline, restored
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import queue, statements
from ledger_agents.store.queue import Queued
from ledger_agents.store.statements import CORRECTED_WITHIN, Received


@dataclass(frozen=True)
class Consequences:
    """What came of the statements that one file holds for one account."""

    account: str
    gone: Sequence[Received]
    staying: Sequence[Received]  # the account's other statements
    decided: Sequence[Queued]  # the written and rejected proposals of about the same days, newest first

    @classmethod
    def of(cls, ledger: Ledger, gone: Sequence[Received]) -> "Consequences":
        store, main, account = ledger.store, ledger.main, gone[0].statement.account
        days = [day for each in gone for day in period_of(each.statement)]
        first, last = shifted(min(days), -CORRECTED_WITHIN.days), shifted(max(days), CORRECTED_WITHIN.days)
        undated = queue.spanning(store, main, dt.date.max, dt.date.max)  # those with assertions alone
        decided = [
            item for item in (*queue.spanning(store, main, first, last), *undated) if item.status not in queue.OPEN
        ]
        decided.sort(key=lambda item: (item.decided_at or "", not item.proposal.own_lines), reverse=True)
        ids = {each.id for each in gone}
        return cls(
            account, gone, [each for each in statements.every(store, main, account) if each.id not in ids], decided
        )

    @cached_property
    def ids(self) -> set[str]:
        return {each.id for each in self.gone}

    @cached_property
    def keys(self) -> set[str]:
        """The keys of the lines that no other statement lists."""
        return _keys(self.gone) - self._listed_elsewhere

    @cached_property
    def _listed_elsewhere(self) -> set[str]:
        return _keys(self.staying)

    @cached_property
    def _revised(self) -> set[str]:
        """The keys of earlier lines that only these statements correct or take back."""
        return _revisions(self.gone) - _revisions(self.staying)

    @cached_property
    def contradicted(self) -> set[str]:
        """The ids of the other statements with a line that only these statements correct, replace or take back."""
        keys = self._revised | {line.key for _, part in self.own for line in part.lines}
        keys |= {line.repeats.key for each in self.gone for line in each.statement.lines if line.repeats}
        return {each.id for each in self.staying if keys & _keys([each])}

    @cached_property
    def _heirs(self) -> list[str]:
        """The ids of the statements that need the opening balance too, because they begin no later."""
        starts = {each.statement.currency: period_of(each.statement)[0] for each in reversed(self.gone)}
        return [
            e.id for e in self.staying if period_of(e.statement)[0] <= starts.get(e.statement.currency, dt.date.min)
        ]

    def _owns(self, line: Line, proposal: Proposal) -> bool:
        keys = {line.key, *line.copies}
        if (proposal.corrects_a_mark or proposal.is_removal) and keys & self._revised:
            return True
        if proposal.is_repeat:
            return line.key in self.keys
        return not keys.isdisjoint(self.keys) and keys.isdisjoint(self._listed_elsewhere)

    def part_of(self, item: Queued) -> Proposal | None:
        """Returns the proposal with only the lines, or the opening balances, that go with the statements."""
        proposal = item.proposal
        if proposal.lines:
            if (item.status == "rejected" or proposal.is_repeat) and self._raised_question(proposal):
                return proposal  # its line was left out over a doubt that goes now
            lines = tuple(line for line in proposal.lines if self._owns(line, proposal))
            return proposal.replace(lines=lines) if lines else None
        if self.ids.isdisjoint(item.statements):
            return None
        if proposal.account:  # opening lots, or prices
            return proposal if proposal.account == self.account and not (proposal.is_opening and self._heirs) else None
        if proposal.is_opening and not self._heirs and any(map(self._opens, proposal.changes)):
            ours = (c for c in proposal.changes if self._opens(c) or not isinstance(c.entry, Transaction))
            return proposal.replace(changes=tuple(ours))
        return proposal if proposal.is_assertions_only and self.account in proposal.reason.split() else None

    def _raised_question(self, proposal: Proposal) -> bool:
        """Whether the proposal has a question that only these statements gave rise to."""
        if proposal.question is None:
            return False
        return proposal.question.key in self.keys or any(line.key in self._revised for line in proposal.lines)

    def _opens(self, change: Change) -> bool:
        return isinstance(change.entry, Transaction) and within(bank_posting(change.entry).account, self.account)

    @cached_property
    def own(self) -> list[tuple[Queued, Proposal]]:
        """Each decided proposal that rests on the statements, with the part of it that does."""
        return [(item, part) for item in self.decided if (part := self.part_of(item))]

    @cached_property
    def ended(self) -> set[str]:
        """The ids of the decided proposals of which nothing stays."""
        return {item.proposal.id for item, part in self.own if not _rest(item.proposal, part)}

    @cached_property
    def written(self) -> Written:
        proposals = [part for item, part in self.own if item.status == "applied"]
        wrote = any(item.status == "applied" and self.ids.intersection(item.statements) for item in self.decided)
        ends = _assertions(self.gone) - _assertions(self.staying) if wrote else set()
        staying = sorted((each.statement for each in self.staying), key=lambda statement: statement.order)
        closings = [(s, _assertion_of(s), figure) for s in staying if (figure := closing_balance(s)) is not None]
        balances = {place: figure - total_from(s, place[1]) for s, place, figure in closings}
        counted = _unit_assertions(self.gone) - _unit_assertions(self.staying)
        return Written(self.account, proposals, frozenset(ends), balances, frozenset(counted))

    def afterwards(self, left: Collection[Change]) -> tuple[list[str], list[Queued]]:
        """Returns the ids of the decided proposals to delete, and those to store anew.

        `left` are the changes that stay in the ledger. The proposal that cleared such an entry's other side takes the
        change over, so that withdrawing that side too takes back the rest.
        """
        parts = {item.proposal.id: part for item, part in self.own}
        removed, changed = list(parts), []
        for item in self.decided:
            part, ids = parts.get(item.proposal.id), tuple(name for name in item.statements if name not in self.ids)
            if part and (item.status != "applied" or not (rest := _rest(item.proposal, part))):
                continue
            proposal = rest if part else item.proposal.replace(changes=_inherited(item.proposal.changes, left))
            assert proposal
            if ids != item.statements and not part:
                keys = {line.key for line in proposal.lines}
                heirs = self._heirs if proposal.is_opening else [e.id for e in self.staying if keys & _keys([e])]
                ids = tuple(sorted({*ids, *heirs}))
            if (proposal, ids) != (item.proposal, item.statements):
                changed.append(item.replace(proposal=proposal, statements=ids))
        return removed, changed


def _rest(proposal: Proposal, part: Proposal) -> Proposal | None:
    """Returns what is left of a written proposal without the part."""
    if proposal.lines:
        lines = tuple(line for line in proposal.lines if line not in part.lines)
        return proposal.replace(id=min(line.key for line in lines), lines=lines) if lines else None
    changes = tuple(c for c in proposal.changes if c not in part.changes or not isinstance(c.entry, Transaction))
    return proposal.replace(changes=changes) if any(isinstance(c.entry, Transaction) for c in changes) else None


def _inherited(changes: Sequence[Change], left: Collection[Change]) -> tuple[Change, ...]:
    def inherited(change: Change) -> Change:
        before = change.before
        if not isinstance(before, Transaction) or not any(posting.marks for posting in before.postings):
            return change
        earlier = next((each for each in left if outline(each.entry) == outline(before)), None)
        if earlier is None:
            return change
        return change.replace(before=earlier.before and restored(earlier, before, with_marks=True))

    return tuple(map(inherited, changes))


def _keys(received: Sequence[Received]) -> set[str]:
    return {key for each in received for line in each.statement.lines for key in (line.key, *line.copies)}


def _revisions(received: Sequence[Received]) -> set[str]:
    revised = {line.key for each in received for line in each.statement.lines if line.revises}
    return revised | {doubt.key for each in received for doubt in each.statement.dropped}


def _assertions(received: Sequence[Received]) -> set[tuple[str, dt.date]]:
    return {_assertion_of(each.statement) for each in received}


def _unit_assertions(received: Sequence[Received]) -> set[dt.date]:
    return {assertion_date(e.statement.file, held.date) for e in received for held in e.statement.positions or ()}


def _assertion_of(statement: Statement) -> tuple[str, dt.date]:
    return statement.currency, assertion_date(statement.file, period_of(statement)[1])
