"""Chooses the file and the line for a new entry."""

import contextlib
import datetime as dt
import os
import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import PurePath

from ledger_agents.domain.entries import Commodity, Custom, Directive, Entry, Open, Price, Transaction
from ledger_agents.ledger.source_text import FileText, LedgerText

_LOOK_BACK = 50  # postings searched for one that is not a transfer
_KEPT_TOGETHER = (Open, Commodity, Price)


@dataclass(frozen=True)
class Placement:
    path: str  # it may not exist yet
    neighbour: Entry | None = None  # an entry of the same sort; it is in another file when a new period begins
    before_line: int | None = None  # Fava's insert-entry


class FileChooser:
    def __init__(self, text: LedgerText) -> None:
        self._text, self._books = text, text.books
        options = [d for d in self._books.of_kind(Custom) if d.name == "fava-option" and d.file]
        self._insert_rules = [d for d in reversed(options) if d.values[:1] == ("insert-entry",) and d.values[1:]]
        self._default_file = next((_default_file(d) for d in options if d.values[:1] == ("default-file",)), None)

    def file_for(self, entry: Entry) -> Placement:
        accounts = [p.account for p in entry.postings] if isinstance(entry, Transaction) else [entry.account]
        if rule := self._insert_rule(accounts, entry.date):
            return Placement(rule.file, before_line=rule.line)
        account = next(filter(self._books.is_own, accounts), accounts[0] if accounts else "")
        neighbour = self._directive_like(entry) or self._transaction_near(account, entry.date)
        if self._default_file in self._books.files:
            return Placement(self._default_file, neighbour)
        if account not in self._books.postings and (named := self._file_named_after(account)):
            return Placement(named, neighbour)
        return Placement(self._period_file(neighbour, entry.date) if neighbour else self._books.main, neighbour)

    def _insert_rule(self, accounts: list[str], date: dt.date) -> Custom | None:
        """Returns Fava's `insert-entry` rule: the latest before the date, trying the last posting's account first."""
        for account in reversed(accounts):
            for rule in self._insert_rules:
                with contextlib.suppress(re.error):
                    if rule.date < date and re.match(rule.values[1], account):
                        return rule
        return None

    def _directive_like(self, entry: Entry) -> Directive | None:
        """Returns the last directive of the same kind, if the user keeps that kind apart from transactions."""
        if not isinstance(entry, Directive):
            return None
        alike = [d for d in self._books.of_kind(type(entry)) if d.file]
        alike = [d for d in alike if d.date <= entry.date] or alike[:1]
        if not alike or isinstance(entry, _KEPT_TOGETHER):
            return alike[-1] if alike else None
        last = next((d for d in reversed(alike) if d.account == entry.account), alike[-1])
        return None if any(isinstance(e, Transaction) for e in self._text[last.file].entries) else last

    def _transaction_near(self, account: str, date: dt.date) -> Transaction | None:
        """Returns the account's last transaction up to the date, avoiding transfers, which may be in another account's
        file.
        """
        postings = self._books.postings.get(account)
        if not postings:
            everything = self._books.transactions
            return everything[max(bisect_right(everything, date, key=lambda t: t.date) - 1, 0)] if everything else None
        stop = max(bisect_right(postings, date, key=lambda pair: pair[0].date), 1)
        recent = [transaction for transaction, _ in reversed(postings[max(stop - _LOOK_BACK, 0) : stop])]
        return next((t for t in recent if self._is_ordinary(t, account)), recent[0])

    def _is_ordinary(self, transaction: Transaction, account: str) -> bool:
        others = (self._books.kind_of(p.account) for p in transaction.postings if p.account != account)
        return all(kind in ("income", "expenses") for kind in others)

    def _file_named_after(self, account: str) -> str | None:
        leaf = account.rpartition(":")[2].casefold()
        return next((path for path in self._books.files if PurePath(path).stem.casefold() == leaf), None)

    def _period_file(self, neighbour: Entry, date: dt.date) -> str:
        """Returns the neighbour's file, with any year and month in its name changed to those of the new date."""
        folder, old = os.path.dirname(self._books.main), neighbour.date
        if neighbour.file == self._books.main or (old.year, old.month) == (date.year, date.month):
            return neighbour.file
        name = re.sub(
            rf"(?<!\d){old.year}(?:([-_./\\]?){old.month:02})?(?!\d)",
            lambda found: f"{date.year}" if found[1] is None else f"{date.year}{found[1]}{date.month:02}",
            os.path.relpath(neighbour.file, folder),
        )
        path = os.path.normpath(os.path.join(folder, name))
        # A file that exists but is not included was left out on purpose.
        return path if path in self._books.files or not os.path.lexists(path) else neighbour.file


def _default_file(option: Custom) -> str:
    named = option.values[1] if option.values[1:] else ""
    return os.path.normpath(os.path.join(os.path.dirname(option.file), named)) if named else option.file


_NEW_SECTION = dt.timedelta(days=45)  # dates that jump back further begin another section of the file
_MOSTLY = 0.9


class LineChooser:
    """Chooses lines for new entries that keep a file's date order. Ask for the entries oldest first."""

    def __init__(self, file: FileText) -> None:
        self._file = file
        self._reached: dict[int, int] = {}  # how far each neighbour's section was followed

    @cached_property
    def _transactions(self) -> list[Transaction]:
        return [entry for entry in self._file.entries if isinstance(entry, Transaction)]

    @cached_property
    def newest_first(self) -> bool:
        entries = self._transactions
        if not entries or entries[0].date <= entries[-1].date:
            return False
        return sum(a.date >= b.date for a, b in pairwise(entries)) >= _MOSTLY * (len(entries) - 1)

    def line_for(self, entry: Entry, placement: Placement) -> int:
        neighbour = placement.neighbour if placement.neighbour and placement.neighbour.file == placement.path else None
        if placement.before_line:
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
