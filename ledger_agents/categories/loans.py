"""Splits a loan's instalment into interest and repayment, from the loan's balance and the rate of earlier interest."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import product

from ledger_agents.categories.behaviours import Slot, Split, common_rate, rounded
from ledger_agents.domain.books import Books

_LATEST = 6
_MAX_STEPS = 24  # a drift is not carried further than this many payments
_MAX_RATE = 1  # a year's
_PAYMENTS_A_YEAR = (52, 26, 24, 12, 4, 2, 1)

_Period = Callable[[dt.date, dt.date], Decimal]
"""Gives the part of a year for which interest is charged between two payments."""


class Loans:
    """Takes a run's lines in the order of their dates, since each instalment lowers the next one's interest."""

    def __init__(self, books: Books) -> None:
        self._books = books
        self._repaid: dict[str, Decimal] = defaultdict(Decimal)
        self._last_day: dict[str, dt.date] = {}

    def instalment(self, splits: Sequence[Split], date: dt.date, amount: Decimal, places: int) -> Split | None:
        """Returns the split of an instalment, if the splits are a loan's. They have one shape, and are newest first."""
        splits = splits[:_LATEST]
        if len(splits) < 2:
            return None
        last = splits[0]
        moving = [slot for slot in last.parts if slot[1] == last.main[1] and len({s.parts[slot] for s in splits}) > 1]
        loans = [slot for slot in last.parts if slot[1] == last.main[1] and self._books.is_own(slot[0])]
        for loan, interest in product(loans, (slot for slot in moving if not self._books.is_own(slot[0]))):
            if (number := self._interest(splits, loan, interest, date, places)) is not None:
                parts = {**last.parts, interest: number, loan: Decimal(0)}
                parts[loan] = -amount - sum(part for slot, part in parts.items() if slot[1] == loan[1])
                self._repaid[loan[0]] += parts[loan]
                self._last_day[loan[0]] = date
                estimated = frozenset((loan, interest)) if amount == last.amount else last.shape
                return Split(date, amount, parts, loan, estimated | last.estimated)
        return None

    def _interest(
        self, splits: Sequence[Split], loan: Slot, interest: Slot, date: dt.date, places: int
    ) -> Decimal | None:
        account, currency, _ = loan
        owed = [-self._books.balance(account, currency, split.date) for split in splits]
        if any(its * split.parts[loan] <= 0 for its, split in zip(owed, splits, strict=True)):
            return None
        gap = max((splits[0].date - splits[-1].date).days / (len(splits) - 1), 1)
        yearly = min(_PAYMENTS_A_YEAR, key=lambda count: abs(365 / count - gap))
        periods: list[_Period] = [
            lambda _start, _end: 1 / Decimal(yearly),
            lambda start, end: Decimal((end - start).days) / 365,
            lambda start, end: Decimal((end - start).days) / 360,
        ]
        rates = []
        for period in periods:
            starts = [*(split.date for split in splits[1:]), splits[-1].date - dt.timedelta(round(gap))]
            pairs = [
                (split.parts[interest], its * period(start, split.date))
                for split, its, start in zip(splits, owed, starts, strict=True)
            ]
            if all(base for _, base in pairs) and (found := _latest_rate(pairs, places)):
                rates.append((found[0], -len(str(found[1])), found[1], period))
        if not rates:
            return None
        *_, rate, period = max(rates, key=lambda each: each[:2])
        now = -self._books.balance(account, currency, date) - self._repaid[account]
        start = max(self._last_day.get(account, dt.date.min), self._last_payment(account, date) or splits[0].date)
        return rounded(now * period(start, date) * rate, places)

    def _last_payment(self, account: str, before: dt.date) -> dt.date | None:
        return next((e.date for e, _ in reversed(self._books.postings[account]) if e.date < before), None)


def _latest_rate(pairs: Sequence[tuple[Decimal, Decimal]], places: int) -> tuple[int, Decimal] | None:
    """Returns how many neighbouring payments share a rate, and the latest rate. It may just have changed."""
    shared = sum(common_rate(pairs[at : at + 2], places) is not None for at in range(len(pairs) - 1))
    rates = (common_rate(pairs[:count], places) for count in range(len(pairs), 0, -1))
    rate = next(filter(None, rates), None)
    return (shared, rate) if shared and rate and 0 < rate < _MAX_RATE else None


def drifted(last: Split, before: Split, date: dt.date) -> Split:
    """Returns the split with its small steady change continued, as for a loan whose balance the ledger lacks."""
    changes = {slot: number - before.parts[slot] for slot, number in last.parts.items() if number != before.parts[slot]}
    interval = (last.date - before.date).days
    steps = max(-_MAX_STEPS, min(round((date - last.date).days / interval), _MAX_STEPS)) if interval else 0
    if any(abs(change) * _MAX_STEPS >= abs(last.parts[slot]) for slot, change in changes.items()):
        steps = 0
    parts = {slot: number + steps * changes.get(slot, 0) for slot, number in last.parts.items()}
    return replace(last, parts=parts, estimated=last.estimated | frozenset(changes))
