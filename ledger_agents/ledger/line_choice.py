"""Chooses the line of its file at which a new entry goes."""

import datetime as dt
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from itertools import pairwise

from ledger_agents.domain.entries import Entry, Transaction
from ledger_agents.ledger.bank_order import BankOrder
from ledger_agents.ledger.placement import Placement
from ledger_agents.ledger.source_text import FileText

_NEW_SECTION = dt.timedelta(days=45)  # dates that jump back further begin another section of the file
_MOSTLY = 0.9


class LineChooser:
    """Chooses lines for new entries that keep a file's date order. Ask for the entries oldest first."""

    def __init__(self, file: FileText, order: BankOrder) -> None:
        self._file, self._order = file, order
        self._reached: dict[int, int] = {}  # how far each neighbour's section was followed

    @cached_property
    def _transactions(self) -> list[Transaction]:
        return [entry for entry in self._file.entries if isinstance(entry, Transaction)]

    @cached_property
    def _by_day(self) -> dict[dt.date, list[Transaction]]:
        """Each day's transactions, in the order in which they count as having happened."""
        found = defaultdict(list)
        for entry in self._transactions[:: -1 if self.newest_first else 1]:
            found[entry.date].append(entry)
        return found

    @cached_property
    def newest_first(self) -> bool:
        entries = self._transactions
        if not entries or entries[0].date <= entries[-1].date:
            return False
        return sum(a.date >= b.date for a, b in pairwise(entries)) >= _MOSTLY * (len(entries) - 1)

    def line_for(self, entry: Entry, placement: Placement) -> int:
        neighbour = placement.neighbour if placement.neighbour and placement.neighbour.file == placement.path else None
        same_day = self._by_day.get(entry.date, ())
        if isinstance(entry, Transaction) and (later := next(self._order.following(entry, same_day), None)):
            line = self._after(later) if self.newest_first else self._before(later)
        elif placement.before_line:
            line = placement.before_line
        elif self.newest_first and isinstance(neighbour, Transaction):
            line = self._among_newest_first(entry.date)
        elif neighbour and neighbour.date > entry.date:
            line = self._before(neighbour)
        elif neighbour:
            line = self._after(self._last_by(entry, neighbour))
        else:
            line = self._file.end
        return next((out for first, stop, out in self._pushed if first < line < stop), line)

    def _last_by(self, entry: Entry, neighbour: Entry) -> Entry:
        entries = self._file.entries
        index = self._reached.get(neighbour.line, bisect_left(self._file.starts, neighbour.line))
        while index + 1 < len(entries) and _continues(entries[index], entries[index + 1], entry, neighbour):
            index += 1
        self._reached[neighbour.line] = index
        return entries[index]

    def _among_newest_first(self, date: dt.date) -> int:
        entries = self._transactions
        index = bisect_left(entries, -date.toordinal(), key=lambda entry: -entry.date.toordinal())
        return self._before(entries[index]) if index < len(entries) else self._after(entries[-1])

    def _after(self, entry: Entry) -> int:
        """Returns the line after an entry and the comments directly below it."""
        line = stop = self._file.after_entry(entry.line)
        while self._file.lines(line).startswith(b";"):
            line += 1
        return stop if self._file.lines(line).strip() else line

    def _before(self, entry: Entry) -> int:
        line = entry.line
        while line > 1 and self._file.lines(line - 1).startswith(b";"):
            line -= 1
        return line

    @cached_property
    def _pushed(self) -> list[tuple[int, int, int]]:
        """The ranges under a `pushtag` or `pushmeta`, each with the nearest line outside it."""
        regions, depth, first = [], 0, 0
        for line in self._file.keyword_lines:
            text = self._file.lines(line)
            if text.startswith(b"push"):
                first, depth = first if depth else line, depth + 1
            elif text.startswith(b"pop") and depth and not (depth := depth - 1):
                regions.append((first, line + 1, line + 1))
        return [*regions, (first, self._file.end + 1, first)] if depth else regions


def _continues(last: Entry, following: Entry, new: Entry, neighbour: Entry) -> bool:
    same_sort = isinstance(neighbour, Transaction) or not isinstance(following, Transaction)
    return same_sort and following.date <= new.date and last.date - following.date <= _NEW_SECTION
