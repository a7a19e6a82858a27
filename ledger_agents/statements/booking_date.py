"""Tells which of two columns of dates, in a table or a PDF, has the booking date: by headers and the rows' order."""

import datetime as dt
from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol, TypeVar

from ledger_agents.statements.file import FileContext
from ledger_agents.statements.parsed import BOOKING_DATE
from ledger_agents.statements.scoring.candidate import Guess

Pairs = list[tuple[dt.date, dt.date]]

_LONGEST_LAG = 7  # days; a date that is usually later than this is a due date


class DateColumn(Protocol):
    @property
    def index(self) -> int: ...

    @property
    def name(self) -> str: ...

    def means(self, *meanings: str) -> bool: ...


C = TypeVar("C", bound=DateColumn)


def date_rank(column: DateColumn) -> int:
    """Returns how strongly a column's header speaks for the booking date."""
    if column.means("period"):
        return 0
    if column.means("value"):
        return 2
    return 4 if column.means("booking") else 1 if column.means("till") else 3


def booking_column(first: C, second: C, runs: Sequence[Pairs], context: FileContext) -> tuple[C, Guess | None]:
    """Returns the column of booking dates, with a guess if nothing shows it. `first` has the higher `date_rank`.

    Each run has the two dates of rows that are listed together, such as a section's.
    """
    booked, shown = _booked(first, second, runs, context)
    other = second if booked is first else first
    guess = Guess(f"{booked.name} is taken for the booking date, and not {other.name}", about_money=False)
    return booked, None if shown else guess


def _booked(first: C, second: C, runs: Sequence[Pairs], context: FileContext) -> tuple[C, bool]:
    """Returns the column of booking dates, and whether that is shown. The headers prefer `first`.

    A bank lists lines in the order of booking, and books a purchase on its day or soon after.
    """
    by_number = {str(column.index + 1): column for column in (first, second)}
    if context.file.remembered.get(BOOKING_DATE) in by_number:  # a short file may be in the order of both
        return by_number[context.answer(BOOKING_DATE)], True
    lags = [(other - one).days for pairs in runs for one, other in pairs]
    if not any(lags) or 2 * sum(lag > _LONGEST_LAG for lag in lags) > len(lags):
        return first, True
    follows = min(lags) >= 0
    in_order = [
        column
        for side, column in enumerate((first, second))
        if all(_sorted([pair[side] for pair in pairs]) for pairs in runs)
    ]
    if first.means("booking"):  # the header decides, though a person is asked if the rows speak against it
        return first, not (follows and in_order == [second])
    # A value date is later now and then. One that is often later may be the day on which a purchase was booked.
    after_purchase = (
        follows and first.means("purchase") and (3 * lags.count(0) <= 2 * len(lags) or date_rank(second) > 2)
    )
    is_open = not first.means("date") or (date_rank(first) == date_rank(second) and not _is_bought(second, first))
    if in_order == [second if follows else first] and (follows or is_open):
        context.decide(BOOKING_DATE, str(in_order[0].index + 1), "the lines are in the order of that column")
        return in_order[0], True
    if after_purchase:
        return (first, in_order == [first]) if second.means("value", "till") else (second, False)
    return first, not is_open or (first.means("date") and max(lags) <= 0 and first in in_order)


def _is_bought(column: DateColumn, other: DateColumn) -> bool:
    return column.means("purchase") and not other.means("purchase")


def _sorted(dates: Sequence[dt.date]) -> bool:
    return len({earlier < later for earlier, later in pairwise(dates) if earlier != later}) <= 1
