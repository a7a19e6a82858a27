"""Pairs the lines of a habit, such as a daily fare, by how many there are on each day.

Two formats may date most purchases a day apart and yet give the fares the same day. Taken one by one, each fare would
then pair with the next day's, and the first would be left as new.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal

from ledger_agents.domain.statement import Line
from ledger_agents.matching.identity.odds import compare_texts
from ledger_agents.matching.identity.seen_lines import SeenLine

LEAST_LINES = 6  # fewer may agree by chance
SHIFTS = range(-3, 4)


def pair_habits(
    rows: Sequence[Line], lines: Sequence[SeenLine], paired: Mapping[int, SeenLine]
) -> Iterator[tuple[int, SeenLine]]:
    """Yields rows' positions with their seen lines, for each habit whose daily counts agree at exactly one shift."""
    ours: dict[Decimal, list[int]] = defaultdict(list)
    theirs: dict[Decimal, list[SeenLine]] = defaultdict(list)
    for position, row in enumerate(rows):
        ours[row.amount].append(position)
    for seen in lines:
        theirs[seen.line.amount].append(seen)
    taken = set(paired.values())
    row_days, seen_days = _span([row.date for row in rows]), _span([seen.line.date for seen in lines])
    for amount, positions in ours.items():
        its = theirs[amount]
        if len(its) < LEAST_LINES or not taken.isdisjoint(its) or any(position in paired for position in positions):
            continue
        if not _are_one_habit({rows[i].description for i in positions}, {seen.line.description for seen in its}):
            continue
        dated_rows = sorted((rows[position].date.toordinal(), position) for position in positions)
        dated_lines = sorted(((seen.line.date.toordinal(), seen) for seen in its), key=lambda each: each[0])
        agreeing = []
        for shift in SHIFTS:
            left = [(day, position) for day, position in dated_rows if day - shift in seen_days]
            right = [(day + shift, seen) for day, seen in dated_lines if day + shift in row_days]
            if [day for day, _ in left] == [day for day, _ in right]:
                agreeing.append([(position, seen) for (_, position), (_, seen) in zip(left, right, strict=True)])
        if len(agreeing) == 1 and len(agreeing[0]) >= LEAST_LINES:
            yield from agreeing[0]


def _span(dates: Sequence[dt.date]) -> range:
    return range(min(dates).toordinal(), max(dates).toordinal() + 1) if dates else range(0)


def _are_one_habit(ours: Collection[str], theirs: Collection[str]) -> bool:
    """Whether the rows have a single text, and the seen lines have it too in some wording."""
    return len(ours) == 1 and all(compare_texts(one, other) in ("same", "alike") for one in ours for other in theirs)
