"""Finds the seen lines that are dated by a statement's other column of dates.

A row has its booking date and its day of purchase. An earlier reading of the same download may have taken the other of
the two, as release 0.1.0, another tool or another format does:

    seen                                  bought      booked
    2026-03-02  -43.17  LINDEN GROCER     2026-03-02  2026-03-05  -43.17  LINDEN GROCER
    2026-03-03   -2.80  TRAM TICKET       2026-03-03  2026-03-04   -2.80  TRAM TICKET

The ticket alone would show nothing, as one is bought on the day on which yesterday's is booked. So lines count in
stretches: a stretch ends at a line that fits a booking date only, and needs lines that could hardly fit by chance.
"""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from math import prod
from typing import NamedTuple

from ledger_agents.domain.statement import Line
from ledger_agents.matching.identity.format_differences import RARE
from ledger_agents.matching.identity.odds import compare_texts
from ledger_agents.matching.identity.recurrence import Recurrence, by_shop, by_text
from ledger_agents.matching.identity.seen_lines import SeenLine

_UNLISTED = 0.01  # the chance that a statement covers a line's booking date and lacks the line
_MOST_TRIED = 16  # rows of one day and amount


class _Fit(NamedTuple):
    booked: dt.date
    seen: SeenLine
    row: Line | None  # whose other date is the line's date
    fits_booking: bool  # the line's date is some row's booking date


def redated(rows: Sequence[Line], lines: Sequence[SeenLine]) -> dict[SeenLine, SeenLine]:
    """Returns the lines that have a row's other date, each with a stand-in that has that row's booking date."""
    fits = sorted(_fits(rows, lines), key=lambda fit: fit.booked)
    if not any(fit.row for fit in fits):
        return {}
    recurrence = Recurrence(rows, [seen.line for seen in lines])
    found: dict[SeenLine, SeenLine] = {}
    first = min(row.date for row in rows)
    for has_row, group in groupby(fits, lambda fit: bool(fit.row)):
        stretch = list(group)
        if has_row and _chance(stretch, recurrence, first) <= RARE:
            found |= {fit.seen: _on(fit.booked, fit.seen) for fit in stretch}
    return found


def _fits(rows: Sequence[Line], lines: Sequence[SeenLine]) -> Iterator[_Fit]:
    by_other: dict[Hashable, list[Line]] = defaultdict(list)
    one_date = Counter[Hashable]()  # such rows fit either way, and show nothing
    for each in rows:
        if each.other_date in (None, each.date):
            one_date[each.date, each.amount] += 1
        else:
            by_other[each.other_date, each.amount].append(each)
    booked = {(row.date, row.amount) for its in by_other.values() for row in its}
    for seen in lines if by_other else ():
        key = seen.line.date, seen.line.amount
        if one_date[key] and seen.line.other_date in (None, seen.line.date):
            one_date[key] -= 1
            continue
        waiting = by_other.get(key, [])
        alike = [row for row in waiting[:_MOST_TRIED] if _may_be(row, seen.line)]
        if row := min(alike, key=lambda row: row.description != seen.line.description, default=None):
            waiting.remove(row)
        if row or key in booked:
            yield _Fit(row.date if row else seen.line.date, seen, row, key in booked)


def _may_be(row: Line, old: Line) -> bool:
    is_alike = compare_texts(row.description, old.description) not in ("other reference", "unlike")
    has_other_id = row.bank_id and old.bank_id and row.ofx == old.ofx and row.bank_id != old.bank_id
    return is_alike and not has_other_id and old.other_date in (None, row.date)


def _chance(stretch: Sequence[_Fit], recurrence: Recurrence, first: dt.date) -> float:
    """Returns the chance that a stretch's lines fit the other dates by accident. A habit's lines count once."""
    rates, unlisted = {}, 1.0
    for _, seen, row, fits_booking in stretch:
        if row and seen.line.other_date:
            return 0.0  # the line has both of the row's dates, the other way round
        if row and not fits_booking:
            rates[by_shop(row)] = recurrence.rate(row, by_text if by_text(row) == by_text(seen.line) else by_shop)
            unlisted = _UNLISTED if seen.line.date > first else unlisted
    return prod(rates.values()) * unlisted


def _on(date: dt.date, seen: SeenLine) -> SeenLine:
    copies = {
        key: copy.replace(date=date) if copy.date == seen.line.date else copy for key, copy in seen.copies.items()
    }
    return replace(seen, line=seen.line.replace(date=date), copies=copies)
