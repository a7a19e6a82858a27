"""Decides the order of day and month from a file's own dates, or leaves the point open."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ledger_agents.statements.dates import DAY_FIRST, MONTH_FIRST, ORDERS, YEAR_FIRST, DateParts, dates_in
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.text import fold

_ORDER_LABELS = {DAY_FIRST: "Day first", MONTH_FIRST: "Month first", YEAR_FIRST: "Year first"}
_ORDER_IN_HEADER = {
    DAY_FIRST: r"\b(dd|tt|jj|gg) ?mm",
    MONTH_FIRST: r"\bmm ?dd ?y",
    YEAR_FIRST: r"\b(yy|jj|aa)+ ?mm ?dd",
}
_SORTED_BY_DESIGN = 4  # fewer dates than this can be in order by chance
_BOOKING_LAG = dt.timedelta(10)
_SCHEDULED_AHEAD = dt.timedelta(14)
_YEAR = dt.timedelta(366)


def date_order(
    context: FileContext,
    dates: Sequence[DateParts],
    pairs: Sequence[tuple[DateParts, DateParts]] = (),
    titles: Sequence[str] = (),
) -> str:
    """Returns the order of day, month and year in a file's dates.

    `dates` are the lines' dates in the file's order, and `pairs` the two dates of the lines that have two.
    """
    distinct = list(dict.fromkeys(dates))
    unsure = [parts for parts in distinct if len(parts.orders) > 1]
    if not unsure:
        return distinct[0].orders[0] if distinct else YEAR_FIRST
    if "dates" in context.file.answers:
        return context.answer("dates")
    orders = _possible(unsure)
    if len(orders) == 1:
        return context.decide("dates", orders[0], "no other order fits the dates")
    if context.file.remembered.get("dates") in orders:
        return context.answer("dates")
    if all(parts.dotted for parts in unsure) and DAY_FIRST in orders and YEAR_FIRST not in orders:
        return context.decide("dates", DAY_FIRST, "the dates have dots")
    for reason, fitting in _evidence(orders, distinct, pairs, titles):
        if len(fitting) == 1:
            return context.decide("dates", fitting[0], reason)
    if all(len({parts.on(order) for order in orders}) == 1 for parts in unsure):
        return orders[0]
    text = "The dates can be read in more than one order. Which is right?"
    return context.leave_open("dates", text, {order: _ORDER_LABELS[order] for order in orders})


def _possible(dates: Sequence[DateParts]) -> list[str]:
    """Returns the orders under which the most dates exist. Rows whose dates do not exist are refused later."""
    read = {order: [date for parts in dates if (date := parts.on(order))] for order in ORDERS}
    most = max(map(len, read.values()))
    orders = [order for order in ORDERS if len(read[order]) == most]
    if not most or YEAR_FIRST not in orders or len(orders) == 1:
        return orders if most else [DAY_FIRST]
    # Two-digit years seldom come first. It shows when the last number, read as a year, scatters the lines.
    spans = {order: max(read[order]) - min(read[order]) for order in orders}
    usual = min(spans[order] for order in orders[:-1])
    if spans[YEAR_FIRST] <= _YEAR < usual:
        return orders if len(dates) < _SORTED_BY_DESIGN else [YEAR_FIRST]
    ahead = all(max(read[order]) > dt.date.today() + _YEAR for order in orders[:-1])
    return orders if ahead or 2 * spans[YEAR_FIRST] < usual else orders[:-1]


def _evidence(
    orders: list[str], dates: Sequence[DateParts], pairs: Sequence[tuple[DateParts, DateParts]], titles: Sequence[str]
) -> Iterable[tuple[str, list[str]]]:
    """Yields tests from strongest to weakest, each as its reason and the orders that pass it."""
    words = fold(" ".join(titles))
    yield "a header says so", [order for order in orders if re.search(_ORDER_IN_HEADER[order], words)]
    dotted = dates[0].dotted
    others = [p for p in (*dates_in(titles), *(other for _, other in pairs)) if p.dotted == dotted]
    yield "the file's other dates fit no other order", [o for o in orders if all(p.on(o) for p in others)]
    yield "each line's two dates are then days apart", [o for o in orders if all(_close(o, *pair) for pair in pairs)]
    read = {order: [date for parts in dates if (date := parts.on(order))] for order in orders}
    if len(dates) >= _SORTED_BY_DESIGN:
        yield "the lines are then in order", [order for order in orders if _in_order(read[order])]
    horizon = dt.date.today() + _SCHEDULED_AHEAD
    yield "any other order puts lines in the future", [order for order in orders if max(read[order]) <= horizon]


def _close(order: str, one: DateParts, other: DateParts) -> bool:
    first, second = one.on(order), other.on(order)
    return not first or not second or abs(first - second) <= _BOOKING_LAG


def _in_order(dates: Sequence[dt.date]) -> bool:
    return len({earlier < later for earlier, later in pairwise(dates) if earlier != later}) <= 1
