"""The explanations that compete for a statement's lines."""

import datetime as dt
import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Generic, Literal, TypeVar

from ledger_agents.domain.statement import Line
from ledger_agents.matching.items import Item

Kind = Literal["exact", "amend", "sum", "transfer", "mend", "move", "transit", "doubt"]
"""A `doubt` is never chosen. It only keeps a new entry from being sure."""

NEGLIGIBLE = 1e-3
AGAINST_RIVAL = 0.5  # the best odds of an entry whose line names another payee: enough for a runner-up
_DATE = attrgetter("date")
_R = TypeVar("_R", Line, Item)


@dataclass(slots=True, eq=False)
class Option:
    kind: Kind
    lines: tuple[Line, ...]
    items: tuple[Item, ...]
    odds: float  # against its lines being new, and its items having no line here
    why: str = ""
    thin: bool = False  # the evidence is of a kind that misleads more often than its odds say
    rival: bool = False  # the line names another well-known payee
    less_fee: bool = False  # a transfer of which less arrived than left
    chance: float = 0.0  # once weighed against all the others
    members: tuple[Hashable, ...] = field(init=False)  # what it uses up: its lines' keys, and its items

    def __post_init__(self) -> None:
        self.members = (*[line.key for line in self.lines], *self.items)
        self.scale(1.0)

    def scale(self, factor: float) -> None:
        self.odds = min(self.odds * factor, AGAINST_RIVAL if self.rival else math.inf)


class Shelf(Generic[_R]):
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
