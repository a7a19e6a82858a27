"""Chooses the column of the lines' dates: by the headers, and by how two columns of dates stand to each other."""

import datetime as dt
from collections.abc import Sequence

from ledger_agents.statements.booking_date import Pairs, booking_column, date_rank
from ledger_agents.statements.dates import ORDERS, loose_date_parts
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.scoring.candidate import Guess
from ledger_agents.statements.table.columns import SAMPLE, Column
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.table.roles import Roles


def find_dates(roles: Roles, rows: Sequence[Row], latest: dt.date | None, context: FileContext) -> Guess | None:
    """Assigns the booking date and the other date. Returns a guess if nothing shows which is which."""
    dated = sorted(roles.free("date"), key=date_rank, reverse=True)
    fullest = max((len(column.sample) for column in dated), default=0)
    usable = [column for column in dated if column.means("booking") or 2 * len(column.sample) >= fullest]
    guess = None
    if not roles.is_assigned("date") and len(usable) > 1 and date_rank(usable[1]):
        first, second = usable[:2]
        booked, guess = booking_column(first, second, [_pairs(first, second, rows, latest)], context)
        usable = [booked]
    roles.give("date", usable[:1])
    roles.give_first("date", lambda column: column.means("date") and column.sample)  # its cells will be refused
    roles.give_first("date", lambda column: column.means("date"))
    roles.give("other-date", [c for c in dated if c in roles.free() and not c.means("period")][:1])
    return guess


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
