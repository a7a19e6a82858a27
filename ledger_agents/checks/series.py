"""Dated amounts in one account and currency, with the summaries that the checks compare an entry with."""

import datetime as dt
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property
from itertools import accumulate
from operator import itemgetter

from ledger_agents.domain.days import shifted
from ledger_agents.history.prices import Dated

_MONTH = 31  # days; a past of a few days is taken to stand for a month


class Series:
    """Amounts in one account and currency, by date. Each summary is worked out once, however many entries ask."""

    def __init__(self, amounts: Iterable[Dated] = ()) -> None:
        self.amounts = list(amounts)

    def __len__(self) -> int:
        return len(self.amounts)

    @cached_property
    def dates(self) -> dict[Decimal, list[dt.date]]:
        """Returns the days on which each amount occurred."""
        found = defaultdict(list)
        for date, number in self.amounts:
            found[number].append(date)
        return dict(found)

    @cached_property
    def sizes(self) -> list[Decimal]:
        """Returns the amounts without their signs, smallest first."""
        return sorted(abs(number) for _, number in self.amounts)

    @cached_property
    def debits(self) -> int:
        return sum(number > 0 for _, number in self.amounts)

    @cached_property
    def _totals(self) -> list[Decimal]:
        return list(accumulate((number for _, number in self.amounts), initial=Decimal(0)))

    @cached_property
    def lowest_total(self) -> Decimal:
        return min(self._totals)

    @property
    def total(self) -> Decimal:
        return self._totals[-1]

    def _span(self, first: dt.date, last: dt.date) -> tuple[int, int]:
        return bisect_left(self.amounts, first, key=itemgetter(0)), bisect_right(self.amounts, last, key=itemgetter(0))

    def between(self, first: dt.date, last: dt.date) -> "Series":
        return Series(self.amounts[slice(*self._span(first, last))])

    def count_between(self, first: dt.date, last: dt.date) -> int:
        start, stop = self._span(first, last)
        return stop - start

    def total_between(self, first: dt.date, last: dt.date) -> Decimal:
        start, stop = self._span(first, last)
        return self._totals[stop] - self._totals[start]

    def without(self, other: "Series") -> "Series":
        return Series(sorted((Counter(self.amounts) - Counter(other.amounts)).elements())) if other else self

    def one_way(self, direction: Decimal) -> "Series":
        return Series(dated for dated in self.amounts if dated[1] * direction > 0)

    def busiest(self, days: int, direction: Decimal) -> Decimal:
        """Returns the most that moved in a direction within some days. A shorter past is scaled up to that length."""
        one_way = self.one_way(direction)
        if not one_way:
            return Decimal(0)
        most = max(abs(one_way.total_between(day, shifted(day, days - 1))) for day in dict(one_way.amounts))
        covered = (self.amounts[-1][0] - self.amounts[0][0]).days + 1
        return most * max(Decimal(1), Decimal(days) / max(covered, _MONTH))

    def count(self, number: Decimal) -> int:
        return len(self.dates.get(number, ()))

    def count_signed_as(self, number: Decimal) -> int:
        return self.debits if number > 0 else len(self) - self.debits

    def days_since(self, date: dt.date, number: Decimal | None = None) -> int | None:
        """Returns the days from the last amount up to `date`; with `number`, from the last equal amount."""
        if number is None:
            count = bisect_right(self.amounts, date, key=itemgetter(0))
            return (date - self.amounts[count - 1][0]).days if count else None
        dates = self.dates.get(number, [])
        count = bisect_right(dates, date)
        return (date - dates[count - 1]).days if count else None
