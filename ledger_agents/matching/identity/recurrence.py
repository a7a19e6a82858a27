"""Counts how often an account has lines that look alike. The more often, the less a likeness proves."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import pairwise

from ledger_agents.domain.statement import Line
from ledger_agents.history.text import folded, stem

SHORTEST_SPAN = 14  # days; two tickets in a file of three days are no daily habit yet
HIGHEST_RATE = 0.3  # even a daily line is some evidence, because its count on each day has to agree
ANY_SHOP_AGAIN = 0.03  # a day
SAME_REFERENCE = 0.02  # for two purchases at a shop that gives references

Look = Callable[[Line], Hashable]
_NUMBERS = re.compile(r"\d+")


@lru_cache(1 << 15)
def numbers_in(text: str) -> tuple[str, ...]:
    return tuple(_NUMBERS.findall(text))


def by_amount(line: Line) -> Hashable:
    return line.amount


def by_text(line: Line) -> Hashable:
    return line.amount, folded(line.description)


def by_shop(line: Line) -> Hashable:
    return line.amount, stem(line.description)


def by_reference(line: Line) -> Hashable:
    return line.amount, numbers_in(line.description)


def at_shop(line: Line) -> Hashable:
    return stem(line.description)


def chance_of_amount(amount: Decimal) -> float:
    """The daily chance that an amount comes again when nothing else is known. Small and round amounts are prices."""
    size = abs(amount)
    return 0.05 if size < 10 else 0.005 if size % 5 == 0 else 0.002 if size < 30 else 0.0005


class Recurrence:
    """Counts the statement and the seen lines apart, since they may hold the same lines."""

    def __init__(self, rows: Sequence[Line], seen: Sequence[Line]) -> None:
        self._sides = [(lines, _span(lines)) for lines in (rows, seen) if lines]
        self._rates: dict[Look, dict[Hashable, tuple[float, float]]] = {}

    def rate(self, line: Line, look: Look, *, same_day: bool = False) -> float:
        """The chance of another line with this look on a given day, or with `same_day` on the line's own day."""
        if look not in self._rates:
            self._rates[look] = self._count(look)
        daily, twice = self._rates[look].get(look(line), (0.0, 0.0))
        least = ANY_SHOP_AGAIN if look is at_shop else chance_of_amount(line.amount)
        if look in (by_text, by_reference) and at_shop(line) in self._with_references:
            least *= SAME_REFERENCE
        return min(max(daily, least, twice if same_day else 0.0), HIGHEST_RATE)

    @cached_property
    def _with_references(self) -> set[Hashable]:
        """The shops whose text is another each time, because it holds a reference."""
        found = set()
        for lines, _ in self._sides:
            texts = defaultdict(list)
            for line in lines:
                texts[at_shop(line)].append(line.description)
            found |= {shop for shop, its in texts.items() if len(set(its)) > max(0.9 * len(its), 3)}
        return found

    def _count(self, look: Look) -> dict[Hashable, tuple[float, float]]:
        rates: dict[Hashable, tuple[float, float]] = {}
        for lines, span in self._sides:
            days: dict[Hashable, list[dt.date]] = defaultdict(list)
            for line in lines:
                days[look(line)].append(line.date)
            for name, dates in days.items():
                if (total := len(dates)) > 1:  # the line itself does not count
                    counts = Counter(dates)
                    daily, twice = rates.get(name, (0.0, 0.0))
                    days_with_twins = sum(count > 1 for count in counts.values())
                    rates[name] = max(daily, (total - 1) / span), max(twice, days_with_twins / (len(counts) + 1))
        return rates


def _span(lines: Sequence[Line]) -> int:
    """The days that the lines cover, without the gaps between statements."""
    dates = sorted({line.date for line in lines})
    gaps = (min((later - earlier).days, SHORTEST_SPAN) for earlier, later in pairwise(dates))
    return max(sum(gaps) + 1, SHORTEST_SPAN)
