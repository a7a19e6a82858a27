"""Tells a trip's tag from a lasting one, and gives it to the lines that belong to the trip.

A tag is a trip's while its latest unbroken stretch of entries is short. It goes to a line of those days, or of the few
days after, whose payee has had the tag, or whose text has the place or the currency of the trip's other lines.
"""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from msgspec import Struct

from ledger_agents.categories.choice import AccountChoice
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import Example, payee_key
from ledger_agents.history.text import without_digits, words

_HABIT = dt.timedelta(25)  # a payee who has had a tag for this long keeps it
_LONGEST = dt.timedelta(60)  # of a trip
_BREAK = dt.timedelta(21)  # between two trips with one tag
_PAUSE = dt.timedelta(5)  # between a trip's lines
_LATEST = 2_000  # entries


class _Trip(Struct):
    first: dt.date
    last: dt.date
    words: set[str]  # those that several of its payees have in the bank's texts, and no payee at home

    def covers(self, date: dt.date) -> bool:
        return self.first <= date <= self.last + _PAUSE


class Trips:
    """Serves one run, whose lines come in the order of their dates."""

    def __init__(self, books: Books) -> None:
        self._books = books

    def tagged(self, choice: AccountChoice, line: Line, examples: Sequence[Example]) -> AccountChoice:
        """Returns the choice without the tags of trips that are over, and with that of a trip that goes on."""
        if not self._trips or not choice.suggestions:
            return choice
        passing = {tag for tag in choice.tags if tag in self._trips and not _is_habit(tag, examples)}
        found = {tag for tag in passing if self._trips[tag].covers(line.date)}
        if self._books.kind_of(choice.account) == "expenses":
            current = [(tag, trip) for tag, trip in self._trips.items() if trip.covers(line.date)]
            found |= {tag for tag, trip in current if trip.words.intersection(words(line.description))}
        found -= set(choice.tags) - passing
        for tag in found:
            self._trips[tag].last = max(self._trips[tag].last, line.date)
        choice = replace(choice, tags=tuple(sorted(set(choice.tags) - passing | found)))
        if found:
            return choice.doubted(f"It seems to belong to #{min(found)}")
        return choice.doubted(f"#{min(passing)} seems to be over") if passing else choice

    @cached_property
    def _trips(self) -> dict[str, _Trip]:
        latest = self._books.transactions[-_LATEST:]
        stretches: dict[str, list[Transaction]] = defaultdict(list)
        for entry in latest:
            for tag in entry.tags:
                if stretches[tag] and entry.date - stretches[tag][-1].date > _BREAK:
                    stretches[tag].clear()
                stretches[tag].append(entry)
        short = {tag: its for tag, its in stretches.items() if its[-1].date - its[0].date < _LONGEST}
        if not short:
            return {}
        at_home = set().union(*(_words_in(entry) for entry in latest if short.keys().isdisjoint(entry.tags)))
        return {tag: _Trip(its[0].date, its[-1].date, _shared(its) - at_home) for tag, its in short.items()}


def _is_habit(tag: str, examples: Sequence[Example]) -> bool:
    """Whether the payee has had the tag for longer than a trip. Its year or month may have changed meanwhile."""
    dates = [e.entry.date for e in examples if without_digits(tag) in map(without_digits, e.entry.tags)]
    return not dates or dates[0] - dates[-1] >= _HABIT


def _shared(entries: Sequence[Transaction]) -> set[str]:
    counts = Counter(word for _, word in {(payee_key(entry), word) for entry in entries for word in _words_in(entry)})
    return {word for word, payees in counts.items() if payees > 1}


def _words_in(entry: Transaction) -> set[str]:
    return {word for posting in entry.postings for mark in posting.marks for word in words(mark.text)}
