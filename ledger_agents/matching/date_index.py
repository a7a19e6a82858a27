"""Finds a bounded number of lines or postings near a date, which keeps every search linear."""

import datetime as dt
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from operator import attrgetter
from typing import Generic, TypeVar

from ledger_agents.domain.statement import Line
from ledger_agents.matching.uncleared import UnclearedPosting

_DATE = attrgetter("date")
_R = TypeVar("_R", Line, UnclearedPosting)


class DateIndex(Generic[_R]):
    """Lines or postings, filed by date under any number of keys."""

    def __init__(self, records: Iterable[_R], keys: Callable[[_R], Iterable[Hashable]]) -> None:
        self._records: dict[Hashable, list[_R]] = defaultdict(list)
        for record in sorted(records, key=_DATE):
            for key in keys(record):
                self._records[key].append(record)

    def count(self, key: Hashable) -> int:
        return len(self._records.get(key, ()))

    def near(self, key: Hashable, first: dt.date, last: dt.date, count: int, turn: float = 0.5) -> list[_R]:
        """Returns at most `count` records under the key, from between the dates or else as near to them as possible.

        Where more records lie between the dates, `turn` (0 to 1) picks the part of the range, so that many equal lines
        do not all get the same candidates.
        """
        records = self._records.get(key, [])
        if len(records) <= count:
            return records
        low = bisect_left(records, first, key=_DATE)
        high = bisect_right(records, last, key=_DATE)
        middle = low + int((high - low) * (turn if high - low > count else 0.5))
        begin = min(max(middle - count // 2, 0), len(records) - count)
        return records[begin : begin + count]
