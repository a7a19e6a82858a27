"""Settles a file's date order and decimal mark from its own values, or leaves the point open."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ledger_agents.statements.amounts import MARKS, has_mark, proved_mark, written
from ledger_agents.statements.dates import DAY_FIRST, MONTH_FIRST, ORDERS, YEAR_FIRST, Parts, dates_in
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.text import excerpt, fold
from ledger_agents.statements.vocabulary import data

_ORDER_LABELS = {DAY_FIRST: "Day first", MONTH_FIRST: "Month first", YEAR_FIRST: "Year first"}
_ORDER_IN_HEADER = {
    DAY_FIRST: r"\b(dd|tt|jj|gg) ?mm",
    MONTH_FIRST: r"\bmm ?dd ?y",
    YEAR_FIRST: r"\b(yy|jj|aa)+ ?mm ?dd",
}
_MARK_LABELS = {"point": "The point is the decimal mark", "comma": "The comma is the decimal mark"}
_EAST_ASIAN = re.compile("[\u2e80-\ud7ff]")  # these scripts are not written with decimal commas
_SORTED_BY_DESIGN = 4  # fewer dates than this can be in order by chance
_BOOKING_LAG = dt.timedelta(10)
_SCHEDULED_AHEAD = dt.timedelta(14)
_YEAR = dt.timedelta(366)


def date_order(
    context: FileContext, dates: Sequence[Parts], pairs: Sequence[tuple[Parts, Parts]] = (), titles: Sequence[str] = ()
) -> str:
    """`dates` are the lines' dates in the file's order, and `pairs` the two dates of the lines that have two."""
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


def _possible(dates: Sequence[Parts]) -> list[str]:
    """The orders under which the most dates exist. The others then get their rows refused."""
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
    orders: list[str], dates: Sequence[Parts], pairs: Sequence[tuple[Parts, Parts]], titles: Sequence[str]
) -> Iterable[tuple[str, list[str]]]:
    """Tests in order of strength, each with the orders that pass it."""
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


def _close(order: str, one: Parts, other: Parts) -> bool:
    first, second = one.on(order), other.on(order)
    return not first or not second or abs(first - second) <= _BOOKING_LAG


def _in_order(dates: Sequence[dt.date]) -> bool:
    return len({earlier < later for earlier, later in pairwise(dates) if earlier != later}) <= 1


def _check_fractions(context: FileContext, marked: Sequence[str], currency: str) -> None:
    """1.250.000 shows that points group, but not that the comma in 250,000 does not."""
    if has_mark(marked) and not proved_mark(marked) and currency not in data("locales")["three_decimals"].split():
        fault = f'seems to group thousands with both points and commas, as in "{excerpt(marked[0])}"'
        raise context.refusal(fault, "Write them in one way, or give --decimal if those are three decimals.")


def decimal_mark(context: FileContext, cells: Sequence[str], others: Sequence[str] = (), currency: str = "") -> str:
    """`cells` are amounts, and `others` the file's other numbers."""
    if "decimal" in context.file.answers:
        return MARKS[context.answer("decimal")]
    if mark := proved_mark(cells) or proved_mark(others):
        _check_fractions(context, [cell for cell in (*cells, *others) if mark in cell], currency)
        return mark
    if not has_mark(cells):
        return "."
    if remembered := context.answer("decimal"):
        return MARKS[remembered]
    # Every separator has three digits after it, as in 1,250.
    digits = [parts.digits for parts in filter(None, map(written, cells))]
    seen = "." if any("." in number for number in digits) else ","
    other = "," if seen == "." else "."
    if currency in data("locales")["three_decimals"].split():
        return seen
    whole = currency in data("locales")["no_decimals"].split() or any(n.isdigit() and int(n) for n in digits)
    # Where commas are decimal marks, files have semicolons between their cells.
    if whole or (seen == "," and (context.format == "CSV" or _EAST_ASIAN.search(context.layout))):
        return other
    example = next(number for number in digits if seen in number)
    return MARKS[context.leave_open("decimal", f"Is the mark in {example} a decimal mark?", _MARK_LABELS)]
