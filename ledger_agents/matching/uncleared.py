"""Finds the written postings that a bank line could still clear."""

import datetime as dt
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal

from msgspec import Struct

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Mark, Posting, Transaction, within
from ledger_agents.domain.proposal import Candidate
from ledger_agents.domain.record import digest
from ledger_agents.domain.statement import Line
from ledger_agents.history.text import cheque_in

PostingRef = tuple[Transaction, int]  # an entry, and a posting's index in that entry
Place = tuple[str, int, int]  # of a posting: its entry's file and line, and its index
ID_LENGTH = 12


class UnclearedPosting(Struct, eq=False):
    """A posting with its entry, and the amount that no line has cleared yet."""

    entry: Transaction
    index: int
    date: dt.date
    amount: Decimal  # what is still to clear

    @classmethod
    def of(cls, entry: Transaction, index: int) -> "UnclearedPosting":
        posting = entry.postings[index]
        return cls(entry, index, entry.date, posting.uncleared if posting.marks else posting.number)

    @property
    def written(self) -> Posting:
        """The posting as the ledger has it."""
        return self.entry.postings[self.index]

    @property
    def account(self) -> str:
        return self.entry.postings[self.index].account

    @property
    def currency(self) -> str:
        return self.entry.postings[self.index].currency

    @property
    def place(self) -> Place:
        return self.entry.file, self.entry.line, self.index

    @property
    def text(self) -> str:
        return f"{self.entry.payee} {self.entry.narration}".strip()

    @property
    def others(self) -> list[Posting]:
        """The entry's postings on other accounts."""
        return [posting for posting in self.entry.postings if posting.account != self.account]

    @property
    def cheque(self) -> str | None:
        """The cheque's number, "" for a cheque without a number, and None if the posting is no known cheque."""
        entry = self.entry
        meta = entry.meta + entry.postings[self.index].meta
        typed = dict(meta).get("check") if meta else None
        return typed.lstrip("0") if typed else cheque_in(f"{entry.payee} {entry.narration}")


class CandidateIds:
    """Gives postings the ids by which a person picks them.

    An id counts the identical entries before its own, so that each of two identical entries can be picked.
    """

    def __init__(self, books: Books) -> None:
        self.books = books
        self._days: dict[dt.date, dict[tuple[str, int], str]] = {}

    def candidate(self, posting: UnclearedPosting, reason: str = "") -> Candidate:
        entry = posting.entry
        if posting.date not in self._days:
            self._days[posting.date] = dict(self._names(posting.date))
        day = posting.date.isoformat().replace("-", "")
        name = f"{day}-{self._days[posting.date][entry.file, entry.line]}-{posting.index}"
        return Candidate(name, posting.date, entry.payee, entry.narration, posting.amount, reason)

    def _names(self, date: dt.date) -> Iterator[tuple[tuple[str, int], str]]:
        twins: Counter[str] = Counter()
        for entry in entries_on(self.books, date):
            name = digest(entry.content())[:ID_LENGTH]
            yield (entry.file, entry.line), f"{name}{twins[name] or ''}"
            twins[name] += 1


def cheque_of(line: Line) -> str | None:
    """Returns the line's cheque number, as `UnclearedPosting.cheque` does. Some banks fill that column with zeros."""
    return line.cheque.lstrip("0") or cheque_in(line.description)


def entries_on(books: Books, date: dt.date) -> Iterator[Transaction]:
    for index in range(bisect_left(books.transactions, date, key=lambda t: t.date), len(books.transactions)):
        if books.transactions[index].date != date:
            return
        yield books.transactions[index]


def postings_between(books: Books, account: str, first: dt.date, last: dt.date) -> list[PostingRef]:
    """Returns the account's postings from the first day through the last."""
    return refs_between(books.postings.get(account, []), first, last)


def refs_between(refs: list[PostingRef], first: dt.date, last: dt.date) -> list[PostingRef]:
    """Returns the postings from the first day through the last. They are given by date."""
    return refs[bisect_left(refs, first, key=_day) : bisect_right(refs, last, key=_day)]


def _day(ref: PostingRef) -> dt.date:
    return ref[0].date


def cleared_before(books: Books, account: str) -> dt.date:
    """Returns the day before which the account, or a parent account, is declared to have cleared."""
    dates = [dt.date.min]
    for name, opened in books.accounts.items():
        if within(account, name) and (value := dict(opened.meta).get("cleared_before")):
            try:
                dates.append(dt.date.fromisoformat(value))
            except ValueError:
                continue  # not a date, so it declares nothing
    return max(dates)


def marks_of(books: Books, entry: Transaction, index: int) -> tuple[Mark, ...]:
    """Returns a posting's marks.

    An importer's id on the entry stands for a mark on the first posting that a bank could report.
    """
    marks = entry.postings[index].marks
    if marks or not entry.meta or all(key != "import-id" for key, _ in entry.meta):
        return marks
    imported = next((i for i, posting in enumerate(entry.postings) if books.is_own(posting.account)), None)
    return (Mark(),) if index == imported else ()


def uncleared_postings(books: Books, refs: Iterable[PostingRef], account: str, currency: str) -> list[UnclearedPosting]:
    """Returns those of an account's postings that marks do not fully account for."""
    since = cleared_before(books, account)
    postings = []
    for entry, index in refs:
        written = entry.postings[index]
        if written.marks and written.marks[0].part is None:
            continue
        if (
            written.currency == currency
            and entry.date >= since
            and (written.marks or not marks_of(books, entry, index))
        ):
            postings.append(UnclearedPosting.of(entry, index))
    return [posting for posting in postings if posting.amount]
