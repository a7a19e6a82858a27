"""The days that each statement of an account covers, and how the statements bear on each other."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal

from msgspec import Struct

from ledger_agents.checks.proof.records import Recorded
from ledger_agents.domain.statement import Statement, period_of

MOST_SHARED = 0.4  # of their amounts on the same days, for two files to be separate parts of an account


class Period(Struct, frozen=True):
    """A statement with its days as ordinals."""

    statement: Statement
    current: bool  # the run is about it; the others only say what was listed before
    start: int
    end: int
    first_row: int
    last_row: int

    def amounts(self, first: int, last: int) -> set[Decimal]:
        return {line.amount for line in self.statement.lines if first <= line.date.toordinal() <= last}


def _period(statement: Statement, current: bool) -> Period | None:
    if not (statement.lines or statement.end or statement.closing_date):
        return None
    start, end = (date.toordinal() for date in period_of(statement))
    rows = [line.date.toordinal() for line in statement.lines] or [start, end]
    return Period(statement, current, start, end, min(rows), max(rows))


class Periods:
    """One account's statements in one currency. A statement's rank is its place by age, the oldest first."""

    def __init__(self, current: Iterable[Statement], earlier: Iterable[Statement]) -> None:
        found = [
            *(_period(each, False) for each in earlier if not each.typed),
            *(_period(each, True) for each in current),
        ]
        self.ranked: Sequence[Period] = sorted(filter(None, found), key=lambda p: (p.end, p.statement.order))
        self._separate: dict[tuple[int, int], bool] = {}
        self._covering: dict[int, list[int]] = {}
        self._taken_back: dict[str, int] = defaultdict(int)
        for rank, period in enumerate(self.ranked):
            for bank_id in (*period.statement.deletes, *(x.corrects for x in period.statement.lines if x.corrects)):
                self._taken_back[bank_id] = rank

    def covering(self, day: int) -> list[int]:
        if day not in self._covering:
            self._covering[day] = [rank for rank, each in enumerate(self.ranked) if each.start <= day <= each.end]
        return self._covering[day]

    def are_separate(self, older: int, newer: int) -> bool:
        """Whether the files list different lines, as two months or two cardholders' files do."""
        if (older, newer) not in self._separate:
            one, other = self.ranked[older], self.ranked[newer]
            first, last = max(one.first_row, other.first_row), min(one.last_row, other.last_row)
            separate = first > last
            if not separate:
                ours, theirs = one.amounts(first, last), other.amounts(first, last)
                shared = len(ours & other.amounts(other.start, other.end))
                separate = len(ours) - shared > 1 and shared < MOST_SHARED * min(len(ours), len(theirs))
            self._separate[older, newer] = separate
        return self._separate[older, newer]

    def superseding(self, rank: int, day: int, bank_id: str, *, edges: bool) -> Period | None:
        """Returns a later statement that covers the line's day. Its first and last day count only with `edges`."""
        if self._taken_back.get(bank_id, 0) > rank:
            return self.ranked[self._taken_back[bank_id]]
        for later in self.covering(day):
            period = self.ranked[later]
            spans = period.first_row - edges < day < period.last_row + edges and not period.statement.broken_off
            if later > rank and spans and not self.are_separate(rank, later):
                return period
        return None

    def lacking(self, record: Recorded) -> Period | None:
        """Returns a statement that should list the recorded line and does not."""
        if record.listed_in:
            return self.superseding(record.listed_in[-1], record.day, record.mark.bank_id, edges=False)
        if record.mark.bank_id in self._taken_back:
            return self.ranked[self._taken_back[record.mark.bank_id]]
        covering = (self.ranked[rank] for rank in reversed(self.covering(record.day)))
        return next((period for period in covering if period.current), None)
