"""Running balances, and how far a `pad` reaches."""

import datetime as dt
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate

from ledger_agents.domain.entries import Balance, Pad, within

Movement = tuple[dt.date, Decimal]


class RunningBalance:
    """The sum of some movements up to any day. The movements are given oldest first."""

    def __init__(self, movements: Sequence[Movement]) -> None:
        self.dates = [date for date, _ in movements]
        self._totals = list(accumulate([number for _, number in movements], initial=Decimal(0)))

    def at_start_of(self, day: dt.date) -> Decimal:
        return self._totals[bisect_left(self.dates, day)]

    def at_end_of(self, day: dt.date) -> Decimal:
        return self._totals[bisect_right(self.dates, day)]


def served_by(pad: Pad, pads: Sequence[Pad], assertions: Sequence[Balance]) -> dict[str, Balance]:
    """Returns, by currency, the assertion that a pad makes true: the first after the pad and before the next pad."""
    until = min((p.date for p in pads if p.account == pad.account and p.date > pad.date), default=dt.date.max)
    return {
        assertion.amount.currency: assertion
        for assertion in reversed(assertions)
        if pad.date < assertion.date <= until and within(assertion.account, pad.account)
    }
