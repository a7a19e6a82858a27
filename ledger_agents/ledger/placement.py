"""Chooses the file for a new entry."""

import contextlib
import datetime as dt
import os
import re
from bisect import bisect_right
from functools import cache
from pathlib import PurePath

from msgspec import Struct

from ledger_agents.domain import fava_options
from ledger_agents.domain.entries import Commodity, Custom, Directive, Entry, Open, Pad, Price, Transaction
from ledger_agents.ledger.file_names import moved_to, words_of
from ledger_agents.ledger.source_text import LedgerText

_LOOK_BACK = 50  # postings searched for one that is not a transfer
_LOOK_AROUND = 500  # transactions searched for one in a file that is for any account
_KEPT_TOGETHER = (Open, Commodity, Price)


class Placement(Struct, frozen=True):
    path: str  # it may not exist yet
    neighbour: Entry | None = None  # an entry of the same sort; it is in another file when a new period begins
    before_line: int | None = None  # Fava's insert-entry


class FileChooser:
    def __init__(self, text: LedgerText) -> None:
        self._text, self._books = text, text.books
        self._insert_rules = fava_options.insert_rules(self._books)
        self._default_file = fava_options.default_file(self._books)
        self._is_general = cache(self._is_for_any_account)
        self._own_file = cache(self._file_of)

    def file_for(self, entry: Entry) -> Placement:
        accounts = [p.account for p in entry.postings] if isinstance(entry, Transaction) else [entry.account]
        if rule := self._insert_rule([entry.source, *accounts] if isinstance(entry, Pad) else accounts, entry.date):
            return Placement(rule.file, before_line=rule.line)
        account = next(filter(self._books.is_own, accounts), accounts[0] if accounts else "")
        neighbour = self._directive_like(entry) or self._transaction_near(account, entry)
        own_file = None if neighbour else self._own_file(account)
        if not neighbour and not own_file:
            neighbour = self._general_transaction_near(entry.date)
        if self._default_file in self._books.files:
            return Placement(self._default_file, neighbour)
        if own_file:
            return Placement(own_file, self._last_in(own_file, entry.date))
        if account not in self._books.postings and (named := self._own_file(account)):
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

    def _transaction_near(self, account: str, entry: Entry) -> Transaction | None:
        """Returns the account's last transaction up to the entry's date, unless that may be in another account's file.

        A transfer or an opening balance may be, so it counts only where the file is the account's or anyone's.
        """
        postings = self._books.postings.get(account, [])
        stop = max(bisect_right(postings, entry.date, key=lambda pair: pair[0].date), 1)
        recent = [transaction for transaction, _ in reversed(postings[max(stop - _LOOK_BACK, 0) : stop])]
        ordinary = (t for t in recent if self._is_ordinary(t, account))
        in_own_file = (t for t in recent if self._is_named_after(t.file, account))
        return next(ordinary, None) or next(in_own_file, None)

    def _general_transaction_near(self, date: dt.date) -> Transaction | None:
        """Returns the last transaction up to the date, or else the next one, of a file that is for any account."""
        everything = self._books.transactions
        stop = bisect_right(everything, date, key=lambda t: t.date)
        around = [*reversed(everything[max(stop - _LOOK_AROUND, 0) : stop]), *everything[stop : stop + _LOOK_AROUND]]
        return next((t for t in around if self._is_general(t.file)), None)

    def _is_for_any_account(self, path: str) -> bool:
        """Whether the file is the main one, is named for a period alone, or has the spending of several accounts."""
        if path == self._books.main or not self._words(path):
            return True
        entries = self._transactions_in(path)
        spenders = {p.account for t in entries for p in t.postings[:1] if self._is_ordinary(t, p.account)}
        spenders = set(filter(self._books.is_own, spenders))
        return len(spenders) > 1 and not any(self._is_named_after(path, account) for account in spenders)

    def _transactions_in(self, path: str) -> list[Transaction]:
        return [entry for entry in self._text[path].entries if isinstance(entry, Transaction)]

    def _last_in(self, path: str, date: dt.date) -> Transaction | None:
        entries = self._transactions_in(path)
        return next((t for t in reversed(entries) if t.date <= date), entries[0] if entries else None)

    def _is_ordinary(self, transaction: Transaction, account: str) -> bool:
        others = (self._books.kind_of(p.account) for p in transaction.postings if p.account != account)
        return all(kind in ("income", "expenses") for kind in others)

    def _words(self, path: str) -> set[str]:
        return words_of(os.path.relpath(path, os.path.dirname(self._books.main)))

    def _is_named_after(self, path: str, account: str) -> bool:
        return path != self._books.main and not self._words(path).isdisjoint(account.casefold().split(":")[1:])

    def _file_of(self, account: str) -> str | None:
        """Returns a file with the name of the account's last part, unless it holds a namesake's transactions."""
        leaf = account.rpartition(":")[2].casefold()
        for path in (path for path in self._books.files if PurePath(path).stem.casefold() == leaf):
            others = {p.account for t in self._transactions_in(path) for p in t.postings} - {account}
            if not any(other.casefold().endswith(f":{leaf}") for other in others):
                return path
        return None

    def _period_file(self, neighbour: Entry, date: dt.date) -> str:
        """Returns the neighbour's file, with any year and month in its name changed to those of the new date."""
        folder, old = os.path.dirname(self._books.main), neighbour.date
        if neighbour.file == self._books.main or (old.year, old.month) == (date.year, date.month):
            return neighbour.file
        name = moved_to(os.path.relpath(neighbour.file, folder), old, date)
        path = os.path.normpath(os.path.join(folder, name))
        # A file that exists but is not included was left out on purpose.
        return path if path in self._books.files or not os.path.lexists(path) else neighbour.file
