"""The bank lines that the ledger's marks record."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from ledger_agents.domain.books import Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.entries import Mark, Posting, Transaction
from ledger_agents.domain.statement import Line, Period
from ledger_agents.matching.uncleared import PostingRef, marks_of, refs_between

SAME_ID_DAYS = 25  # further from its entry, a line with the same id and amount may be next month's
SAME_AMOUNT_DAYS = 10


class MarkedPosting(NamedTuple):
    entry: Transaction
    position: int  # of the posting in its entry
    mark: Mark  # as it is written

    @property
    def posting(self) -> Posting:
        return self.entry.postings[self.position]

    @property
    def share(self) -> Decimal:
        return share(self.posting, self.mark)


class ClearedLine(Struct, frozen=True, eq=False):
    line: Line
    postings: Sequence[MarkedPosting]

    @property
    def has_banks_date(self) -> bool:
        """Another tool's mark may lack it. The line then has its entry's date."""
        return self.postings[0].mark.date is not None


def share(posting: Posting, mark: Mark) -> Decimal:
    """Returns the part of the posting that the mark clears."""
    return posting.number if mark.part is None else mark.part


def cleared_lines(
    books: Books, account: str, currency: str, period: Period, reported: Sequence[Line]
) -> list[ClearedLine]:
    """Returns the cleared lines of a period. The `reported` lines supply the dates that other tools' marks lack."""
    first, last = period
    legs = books.bank_postings(account)
    dates = _Dates(legs, reported)
    by_mark: dict[Mark, list[MarkedPosting]] = defaultdict(list)
    lags = (books.mark_index(name).longest_lag for name in (account, *books.funds_of(account)))
    reach = max(*lags, SAME_ID_DAYS, SAME_AMOUNT_DAYS)
    for entry, index in refs_between(legs, shifted(first, -reach), shifted(last, reach)):
        posting = entry.postings[index]
        for mark in posting.marks or (marks_of(books, entry, index) if entry.meta else ()):
            date = mark.date or dates.of(mark, entry.date, posting.number)
            if first <= date <= last and posting.currency == currency:
                by_mark[mark.replace(date=date, part=None)].append(MarkedPosting(entry, index, mark))
    amounts = {(line.date, line.amount) for line in reported}
    return [
        ClearedLine(_line(mark, amount, account, currency), postings)
        for mark, marked in by_mark.items()
        for amount, postings in _by_line(mark, marked, amounts)
    ]


class _Dates:
    """The bank's dates for marks that have none."""

    def __init__(self, legs: Sequence[PostingRef], reported: Sequence[Line]) -> None:
        self._legs, self._reported = legs, reported

    @cached_property
    def _by_id(self) -> dict[tuple[str, Decimal], dt.date]:
        return {(line.bank_id, line.amount): line.date for line in self._reported if line.bank_id}

    @cached_property
    def _by_amount(self) -> dict[Decimal, dt.date]:
        return {line.amount: line.date for line in sorted(self._reported, key=lambda x: x.date, reverse=True)}

    @cached_property
    def _counts(self) -> Counter[Decimal]:
        return Counter(entry.postings[index].number for entry, index in self._legs)

    def of(self, mark: Mark, typed: dt.date, amount: Decimal) -> dt.date:
        """The date of the line with the mark's id, or with an amount that the account has seen only once."""
        if (date := self._by_id.get((mark.bank_id, amount))) and abs(date - typed).days <= SAME_ID_DAYS:
            return date
        date = self._by_amount.get(amount)
        return date if date and 0 < (date - typed).days <= SAME_AMOUNT_DAYS and self._counts[amount] == 1 else typed


def _by_line(
    mark: Mark, marked: list[MarkedPosting], reported: set[tuple[dt.date, Decimal]]
) -> Iterator[tuple[Decimal, list[MarkedPosting]]]:
    """Shares out the postings that carry equal marks among the lines behind them. Yields each line's amount too."""
    shares = [each.share for each in marked]
    together = sum(shares, Decimal(0))
    if mark.total:
        count = max(1, round(together / mark.total))
        size = max(1, len(marked) // count)
        for number in range(count):
            yield mark.total, marked[number * size : None if number == count - 1 else (number + 1) * size] or marked
    elif (mark.date, together) in reported and all((mark.date, each) not in reported for each in shares):
        yield together, marked  # someone split the entry by hand, and copied its mark
    else:
        yield from ((amount, [each]) for amount, each in zip(shares, marked, strict=True))


def _line(mark: Mark, amount: Decimal, account: str, currency: str) -> Line:
    assert mark.date
    return Line(mark.date, amount, currency, " ".join(mark.text.split()), account, bank_id=mark.bank_id, ofx=mark.ofx)
