"""Computes the SVG plot of an account's daily balances. Coordinates are percentages."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import ceil, floor

from ledger_agents.domain.reconciliation import DailyBalance

_LEVELS = 4  # roughly the number of gaps between grid lines
_DATES = 4
_ROUND_STEPS = (1, 2, 5, 10)


@dataclass(frozen=True)
class Plot:
    bank: str  # SVG paths
    cleared: str
    book: str
    gap: str  # the area between `bank` and `cleared`
    levels: list[tuple[float, Decimal]]
    dates: list[tuple[float, dt.date]]
    parted: float | None


def plot_of(days: Sequence[DailyBalance], parted_on: dt.date | None) -> Plot:
    first, span = days[0].date, (days[-1].date - days[0].date).days + 1  # the last day has a width too
    levels = _levels([value for day in days for value in (day.bank, day.book, day.cleared) if value is not None])

    def x(date: dt.date) -> float:
        return round(100 * (date - first).days / span, 2)

    def y(value: Decimal) -> float:
        return round(float(100 * (levels[-1] - value) / (levels[-1] - levels[0])), 2)

    def steps(values: Sequence[tuple[dt.date, Decimal]]) -> list[str]:
        """Returns the points of a step line: each balance holds until the next."""
        ends = [*(x(date) for date, _ in values[1:]), 100]
        spans = zip(values, ends, strict=False)
        return [f"{at},{y(value)}" for (date, value), end in spans for at in (x(date), end)]

    bank = steps([(day.date, day.bank) for day in days if day.bank is not None])
    beside_bank = steps([(day.date, day.cleared) for day in days if day.bank is not None])
    ticks = [first + dt.timedelta(days=offset) for offset in range(1, span, ceil(span / _DATES))]
    return Plot(
        bank=_path(bank),
        cleared=_path(steps([(day.date, day.cleared) for day in days])),
        book=_path(steps([(day.date, day.book) for day in days])),
        gap=_path([*bank, *reversed(beside_bank)]),
        levels=[(y(level), level) for level in levels],
        dates=[(x(date), date) for date in ticks],
        parted=x(parted_on) if parted_on else None,
    )


def _levels(values: Sequence[Decimal]) -> list[Decimal]:
    """Returns round values for the grid lines, from below the least value to above the greatest."""
    rough = (max(values) - min(values)) / _LEVELS or Decimal(1)
    unit = Decimal(1).scaleb(rough.adjusted())
    step = next(unit * factor for factor in _ROUND_STEPS if unit * factor >= rough)
    return [step * index for index in range(ceil(min(values) / step) - 1, floor(max(values) / step) + 2)]


def _path(points: Sequence[str]) -> str:
    return f"M{' '.join(points)}" if points else ""
