"""The order in which statements list each day's lines, so that entries which are approved one by one keep it."""

import datetime as dt
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import groupby

from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.statement import Line, Statement

_Day = tuple[str, dt.date]  # an account and a date
_Places = dict[tuple[str, Decimal], deque[int]]  # by text and amount: the places that no entry has taken yet


class BankOrder:
    """Serves one draft."""

    def __init__(self, statements: Iterable[Statement] = ()) -> None:
        self._days: dict[_Day, Sequence[Line]] = {}
        for statement in statements:
            for date, lines in groupby(statement.lines, key=lambda line: line.date):
                day = statement.account, date
                self._days[day] = max(list(lines), self._days.get(day, ()), key=len)
        self._free = cache(self._places_on)
        self._taken: dict[int, tuple[_Day, int] | None] = {}  # by an entry's `id`

    def following(self, new: Transaction, written: Sequence[Transaction]) -> Iterator[Transaction]:
        """Yields the written entries of the new entry's day whose lines the bank lists after the new entry's."""
        places = [self._place(entry) for entry in written]
        if own := self._place(new):
            yield from (e for e, its in zip(written, places, strict=True) if its and its[0] == own[0] and its > own)

    def _place(self, entry: Transaction) -> tuple[_Day, int] | None:
        if id(entry) not in self._taken:
            marked = (((p.account, entry.date), m.text, p.number) for p in entry.postings for m in p.marks)
            free = ((day, self._free(day).get((text, number))) for day, text, number in marked)
            self._taken[id(entry)] = next(((day, places.popleft()) for day, places in free if places), None)
        return self._taken[id(entry)]

    def _places_on(self, day: _Day) -> _Places:
        places: _Places = defaultdict(deque)
        for at, line in enumerate(self._days.get(day, ())):
            places[line.description, line.amount].append(at)
        return places
