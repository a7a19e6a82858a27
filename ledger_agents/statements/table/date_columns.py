"""Chooses the column of the lines' dates: by the headers, and by how two columns of dates stand to each other."""

import datetime as dt
from collections.abc import Sequence
from itertools import pairwise

from ledger_agents.statements.dates import ORDERS, loose_date_parts
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.parsed import BOOKING_DATE
from ledger_agents.statements.scoring.candidate import Guess
from ledger_agents.statements.table.columns import SAMPLE, Column
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.table.roles import Roles

Pairs = list[tuple[dt.date, dt.date]]

_LONGEST_LAG = 7  # days; a date that is usually later than this is a due date


def find_dates(roles: Roles, rows: Sequence[Row], latest: dt.date | None, context: FileContext) -> Guess | None:
    """Assigns the booking date and the other date. Returns a guess if nothing shows which is which."""
    dated = sorted(roles.free("date"), key=_rank, reverse=True)
    fullest = max((len(column.sample) for column in dated), default=0)
    usable = [column for column in dated if column.means("booking") or 2 * len(column.sample) >= fullest]
    guess = None
    if not roles.is_assigned("date") and len(usable) > 1 and _rank(usable[1]):
        first, second = usable[:2]
        booked, shown = _booked(first, second, _pairs(first, second, rows, latest), context)
        usable = [booked]
        if not shown:
            other = second if booked is first else first
            guess = Guess(f"{booked.name} is taken for the booking date, and not {other.name}", about_money=False)
    roles.give("date", usable[:1])
    roles.give_first("date", lambda column: column.means("date") and column.sample)  # its cells will be refused
    roles.give_first("date", lambda column: column.means("date"))
    roles.give("other-date", [c for c in dated if c in roles.free() and not c.means("period")][:1])
    return guess


def _rank(column: Column) -> int:
    if column.means("period"):
        return 0
    if column.means("value"):
        return 2
    return 4 if column.means("booking") else 1 if column.means("till") else 3


def _booked(first: Column, second: Column, pairs: Pairs, context: FileContext) -> tuple[Column, bool]:
    """Returns the column of booking dates, and whether that is shown. The headers prefer `first`.

    A bank lists lines in the order of booking, and books a purchase on its day or soon after.
    """
    by_number = {str(column.index + 1): column for column in (first, second)}
    if context.file.remembered.get(BOOKING_DATE) in by_number:  # a short file may be in the order of both
        return by_number[context.answer(BOOKING_DATE)], True
    lags = [(other - one).days for one, other in pairs]
    if not any(lags) or 2 * sum(lag > _LONGEST_LAG for lag in lags) > len(lags):
        return first, True
    follows = min(lags) >= 0
    in_order = [
        column for column, dates in zip((first, second), zip(*pairs, strict=True), strict=True) if _sorted(dates)
    ]
    if first.means("booking"):  # the header decides, though a person is asked if the rows speak against it
        return first, not (follows and in_order == [second])
    # A value date is later now and then. One that is often later may be the day on which a purchase was booked.
    after_purchase = follows and first.means("purchase") and (3 * lags.count(0) <= 2 * len(lags) or _rank(second) > 2)
    is_open = not first.means("date") or (_rank(first) == _rank(second) and not _is_bought(second, first))
    if in_order == [second if follows else first] and (follows or is_open):
        context.decide(BOOKING_DATE, str(in_order[0].index + 1), "the lines are in the order of that column")
        return in_order[0], True
    if after_purchase:
        return (first, in_order == [first]) if second.means("value", "till") else (second, False)
    return first, not is_open or (first.means("date") and max(lags) <= 0 and first in in_order)


def _is_bought(column: Column, other: Column) -> bool:
    return column.means("purchase") and not other.means("purchase")


def _sorted(dates: Sequence[dt.date]) -> bool:
    return len({earlier < later for earlier, later in pairwise(dates) if earlier != later}) <= 1


def _pairs(first: Column, second: Column, rows: Sequence[Row], latest: dt.date | None) -> Pairs:
    """Returns the rows' two dates, in the order of day and month that reads the most and keeps them closest."""
    sample = rows[: 2 * SAMPLE]
    cells = zip(first.cells(sample), second.cells(sample), strict=True)
    parts = [(loose_date_parts(one, latest), loose_date_parts(other, latest)) for one, other in cells]
    readings = [
        [(x, y) for one, other in parts if one and other and (x := one.on(order)) and (y := other.on(order))]
        for order in ORDERS
    ]

    def spread(pairs: Pairs) -> dt.timedelta:
        dates = [date for pair in pairs for date in pair]
        return max(dates) - min(dates) if dates else dt.timedelta()

    return min(readings, key=lambda pairs: (-len(pairs), spread(pairs)))
