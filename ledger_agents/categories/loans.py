"""Splits a loan's instalment into interest and repayment, from the loan's balance and the rate of earlier interest."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise, product, takewhile
from operator import itemgetter

from ledger_agents.categories.behaviours import Slot, Split, common_rate, rounded
from ledger_agents.domain.books import Books
from ledger_agents.domain.statement import Line
from ledger_agents.history.text import account_gist, folded

_LATEST = 6
_MAX_STEPS = 24  # a drift is not carried further than this many payments
_MAX_RATE = 1  # a year's
_PAYMENTS_A_YEAR = (52, 26, 24, 12, 4, 2, 1)

_DAY = dt.timedelta(1)
_DUE = 0.75  # of the usual gap, after which a line may be the next instalment
_CHANGE = Decimal("0.25")  # of an instalment, by a new rate or escrow
_INTEREST = re.compile(r"interes|zins|interet|\brente\b|juros")
_MONTH = 30.4
_EXTRA = re.compile(r"extra|additional|overpay|prepay|principal|lump|sondertilg|anticip|aflossing")

_Base = Callable[[dt.date, dt.date], Decimal]
"""Gives the amount that the yearly rate is applied to, for the time between two instalments."""


class Loans:
    """Takes a run's lines in the order of their dates, since each repayment lowers the next instalment's interest."""

    def __init__(self, books: Books, lines: Sequence[Line] = ()) -> None:
        self._books, self._lines = books, lines
        self._repaid: dict[str, list[tuple[dt.date, Decimal]]] = defaultdict(list)  # in this run
        self._last_day: dict[str, dt.date] = {}  # of this run's instalments

    def instalment(self, splits: Sequence[Split], date: dt.date, amount: Decimal, places: int) -> Split | None:
        """Returns the split of an instalment, if the splits are a loan's. They have one shape, and are newest first."""
        for loan, interest in self._roles(splits := splits[:_LATEST]):
            if (number := self._interest(splits, loan, interest, date, places)) is not None:
                last = splits[0]
                parts = {**last.parts, interest: number, loan: Decimal(0)}
                parts[loan] = -amount - sum(part for slot, part in parts.items() if slot[1] == loan[1])
                self._repaid[loan[0]].append((date, parts[loan]))
                self._last_day[loan[0]] = date
                estimated = frozenset((loan, interest)) if amount == last.amount else last.shape
                return Split(date, amount, parts, loan, estimated | last.estimated)
        return None

    def repaid_early(self, splits: Sequence[Split], line: Line, places: int) -> str:
        """Returns the loan's account, if the splits are its instalments and the line is a repayment beside them."""
        splits = splits[:_LATEST]
        for loan, interest in self._roles(splits) if splits and line.amount != splits[0].amount else ():
            # Without the loan's balance, it shows by equal instalments whose interest falls.
            falls = all(a.amount == b.amount and a.parts[interest] < b.parts[interest] for a, b in pairwise(splits[:3]))
            is_loan = falls or self._interest(splits, loan, interest, line.date, places) is not None
            since = self._last_instalment(loan, interest, line.date) or splits[0].date
            if is_loan and self._books.kind_of(loan[0]) == "liabilities" and self._is_extra(splits, line, since):
                self._repaid[loan[0]].append((line.date, -line.amount))
                return loan[0]
        return ""

    def _is_extra(self, splits: Sequence[Split], line: Line, since: dt.date) -> bool:
        """Whether the line is no instalment: by its text, by its day, by a rival in the run, or by its size."""
        usual, gap = splits[0].amount, _gap(splits)
        is_round = not line.amount % 50
        if abs(line.amount / usual - 1) < _CHANGE and not is_round:
            return False
        rivals = (other for other in self._lines if (other.account, other.amount) == (line.account, usual))
        is_with_more = not line.amount % usual or (1 < line.amount / usual <= 2 and not (line.amount - usual) % 50)
        return bool(
            (line.date - since).days < gap * _DUE
            or any(abs((other.date - line.date).days) < gap / 2 for other in rivals)
            or (says_extra(line) and not is_with_more)
            or (is_round and not is_with_more and abs(line.amount / usual - 1) >= _CHANGE)
        )

    def _roles(self, splits: Sequence[Split]) -> Iterable[tuple[Slot, Slot]]:
        """Returns the pairs of postings that may be a loan and its interest."""
        if not splits:
            return ()
        slots = [slot for slot in splits[0].parts if slot[1] == splits[0].main[1]]
        moving = [slot for slot in slots if len({split.parts[slot] for split in splits}) > 1]
        moving += [slot for slot in slots if len(splits) == 1 and _INTEREST.search(account_gist(slot[0]))]
        loans = [slot for slot in slots if self._books.is_own(slot[0])]
        return product(loans, (slot for slot in moving if not self._books.is_own(slot[0])))

    def _interest(
        self, splits: Sequence[Split], loan: Slot, interest: Slot, date: dt.date, places: int
    ) -> Decimal | None:
        if any(self._owed(loan, split.date) * split.parts[loan] <= 0 for split in splits):
            return None
        gap = _gap(splits)
        yearly = min(_PAYMENTS_A_YEAR, key=lambda count: abs(365 / count - gap))
        bases: list[_Base] = [
            lambda _start, end: self._owed(loan, end) / yearly,
            lambda start, end: self._owed_by_day(loan, start, end) / 365,
            lambda start, end: self._owed_by_day(loan, start, end) / 360,
            lambda start, _end: self._owed(loan, start + _DAY) / yearly,  # an extra repayment counts a period later
        ]
        starts = [*(split.date for split in splits[1:]), splits[-1].date - dt.timedelta(round(gap))]
        rates = []
        for base in bases:
            pairs = [(s.parts[interest], base(start, s.date)) for s, start in zip(splits, starts, strict=True)]
            if found := _latest_rate(list(takewhile(itemgetter(1), pairs)), places):
                rates.append((found[0], -len(str(found[1])), found[1], base))
        if not rates:
            return None
        *_, rate, base = max(rates, key=lambda each: each[:2])
        return rounded(base(self._last_instalment(loan, interest, date) or splits[0].date, date) * rate, places)

    def _owed(self, loan: Slot, day: dt.date) -> Decimal:
        """Returns what is owed at the start of a day."""
        repaid = sum(number for date, number in self._repaid[loan[0]] if date < day)
        return -self._books.balance(loan[0], loan[1], day) - repaid

    def _owed_by_day(self, loan: Slot, start: dt.date, end: dt.date) -> Decimal:
        return sum((self._owed(loan, end - _DAY * back) for back in range((end - start).days)), Decimal(0))

    def _last_instalment(self, loan: Slot, interest: Slot, before: dt.date) -> dt.date | None:
        entries = (entry for entry, _ in reversed(self._books.postings.get(loan[0], ())) if entry.date <= before)
        written = next((e.date for e in entries if any(p.account == interest[0] for p in e.postings)), None)
        return max(filter(None, (written, self._last_day.get(loan[0]))), default=None)


def says_extra(line: Line) -> bool:
    """Whether the bank's text calls the line an extra repayment."""
    return bool(_EXTRA.search(folded(line.description)))


def _gap(splits: Sequence[Split]) -> float:
    """Returns the usual days between instalments."""
    return max((splits[0].date - splits[-1].date).days / (len(splits) - 1), 1) if splits[1:] else _MONTH


def _latest_rate(pairs: Sequence[tuple[Decimal, Decimal]], places: int) -> tuple[int, Decimal] | None:
    """Returns how many neighbouring payments share a rate, and the latest rate. It may just have changed."""
    shared = sum(common_rate(pairs[at : at + 2], places) is not None for at in range(len(pairs) - 1))
    rates = (common_rate(pairs[:count], places) for count in range(len(pairs), 0, -1))
    rate = next(filter(None, rates), None)
    return (shared, rate) if (shared or len(pairs) == 1) and rate and 0 < rate < _MAX_RATE else None


def drifted(last: Split, before: Split, date: dt.date) -> Split:
    """Returns the split with its small steady change continued, as for a loan whose balance the ledger lacks."""
    changes = {slot: number - before.parts[slot] for slot, number in last.parts.items() if number != before.parts[slot]}
    interval = (last.date - before.date).days
    steps = max(-_MAX_STEPS, min(round((date - last.date).days / interval), _MAX_STEPS)) if interval else 0
    if any(abs(change) * _MAX_STEPS >= abs(last.parts[slot]) for slot, change in changes.items()):
        steps = 0
    parts = {slot: number + steps * changes.get(slot, 0) for slot, number in last.parts.items()}
    return replace(last, parts=parts, estimated=last.estimated | frozenset(changes))
