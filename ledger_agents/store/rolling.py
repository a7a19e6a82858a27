"""Finds the downloads of a rolling series that say nothing beyond the downloads before and after them.

    1 May to 29 July     needed
    2 May to 30 July     its lines are the end of the download above and the start of the last
    3 May to 31 July     likewise
    4 May to 1 August    needed

A night is then compared with a handful of earlier statements, however many nights came before it.
"""

import datetime as dt
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from ledger_agents.domain.statement import Statement

LEAST_OVERLAP = dt.timedelta(days=14)  # so that lines which could be taken for each other stay in one statement


class Download(Struct, frozen=True):
    id: str
    head: Statement  # without its lines
    series: str
    lines: list[int]  # their numbers in the series, which are equal only for lines that are equal in every field
    first: dt.date
    last: dt.date

    @property
    def is_plain(self) -> bool:
        """Whether the statement only lists lines, with nothing that corrects or doubts a line."""
        its = self.head
        says_more = its.dropped or its.deletes or its.cleared_earlier or its.findings or its.pages or its.other_entries
        return bool(self.lines) and its.relation == "overlaps" and not (says_more or its.typed or its.broken_off)


def repeated(downloads: Sequence[Download], current: Sequence[Statement], earliest_end: dt.date) -> Iterator[str]:
    """Yields the ids of the downloads that the `current` statements can be judged without. All are of one account.

    `earliest_end` is the last day of the oldest current statement. What a later download says always counts.
    """
    sources, names = {each.source for each in current}, {each.file for each in current}
    ordered = sorted(downloads, key=lambda each: each.head.order)
    kept = 0
    for at, (this, after) in enumerate(pairwise(ordered[1:]), 1):
        before = ordered[kept]
        # A file that is saved over another is compared with the lines that came under its name.
        lends_name = this.head.file in names and not before.head.file == this.head.file == after.head.file
        is_needed = lends_name or this.head.source in sources or this.last > earliest_end
        if not is_needed and _lies_between(before, this, after):
            yield this.id
        else:
            kept = at


def _lies_between(before: Download, this: Download, after: Download) -> bool:
    """Whether the download's lines are exactly an unbroken stretch of the two others' lines."""
    trio = (before, this, after)
    if not all(each.is_plain for each in trio) or len({(each.series, each.head.currency) for each in trio}) > 1:
        return False
    is_in_order = before.first <= this.first <= after.first and before.last <= this.last <= after.last
    if not is_in_order or before.last - after.first < LEAST_OVERLAP or after.lines[0] not in before.lines:
        return False
    joined = before.lines[: before.lines.index(after.lines[0])] + after.lines
    if joined[: len(before.lines)] != before.lines or this.lines[0] not in before.lines:
        return False
    start = before.lines.index(this.lines[0])
    return joined[start : start + len(this.lines)] == this.lines
