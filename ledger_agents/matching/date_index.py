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
    """Lines or items under any number of keys, for a bounded look at those near a date."""

    def __init__(self, records: Iterable[_R], keys: Callable[[_R], Iterable[Hashable]]) -> None:
        self._records: dict[Hashable, list[_R]] = defaultdict(list)
        for record in sorted(records, key=_DATE):
            for key in keys(record):
                self._records[key].append(record)

    def count(self, key: Hashable) -> int:
        return len(self._records.get(key, ()))

    def near(self, key: Hashable, first: dt.date, last: dt.date, count: int, turn: float = 0.5) -> list[_R]:
        """At most `count` records, from between two dates or else as close to them as can be.

        Where there are too many, `turn` (0 to 1) says which, so that a crowd of askers spreads over a crowd of records.
        """
        records = self._records.get(key, [])
        if len(records) <= count:
            return records
        low = bisect_left(records, first, key=_DATE)
        high = bisect_right(records, last, key=_DATE)
        middle = low + int((high - low) * (turn if high - low > count else 0.5))
        begin = min(max(middle - count // 2, 0), len(records) - count)
        return records[begin : begin + count]
