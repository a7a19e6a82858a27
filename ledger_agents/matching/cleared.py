"""The bank lines that the ledger's marks record."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Mark, Posting
from ledger_agents.domain.statement import Line
from ledger_agents.matching.items import Leg, marks_of

SAME_ID_DAYS = 25  # further from its entry, a line with the same id and amount may be next month's
SAME_AMOUNT_DAYS = 10


def share(posting: Posting, mark: Mark) -> Decimal:
    """How much of the posting the mark clears."""
    return posting.number if mark.part is None else mark.part


def cleared_lines(
    books: Books, account: str, currency: str, period: tuple[dt.date, dt.date], reported: Sequence[Line]
) -> list[Line]:
    """Those dated in a period. The lines that the bank has `reported` fill in what other tools' marks leave out."""
    first, last = period
    dates = _Dates(books.bank_postings(account), reported)
    shares: dict[Mark, list[Decimal]] = defaultdict(list)
    for entry, index in books.bank_postings(account):
        posting = entry.postings[index]
        for mark in posting.marks or (marks_of(books, entry, index) if entry.meta else ()):
            if mark.date is None:
                mark = mark.but(date=dates.of(mark, entry.date, posting.number))
            if mark.date and first <= mark.date <= last and posting.currency == currency:
                shares[mark.but(part=None)].append(share(posting, mark))
    amounts = {(line.date, line.amount) for line in reported}
    return [_line(mark, amount, currency) for mark, its in shares.items() for amount in _amounts(mark, its, amounts)]


class _Dates:
    """The bank's dates for marks that have none."""

    def __init__(self, legs: Sequence[Leg], reported: Sequence[Line]) -> None:
        self._legs = legs
        self._by_id = {(line.bank_id, line.amount): line.date for line in reported if line.bank_id}
        self._by_amount = {line.amount: line.date for line in sorted(reported, key=lambda x: x.date, reverse=True)}

    @cached_property
    def _counts(self) -> Counter[Decimal]:
        return Counter(entry.postings[index].number for entry, index in self._legs)

    def of(self, mark: Mark, typed: dt.date, amount: Decimal) -> dt.date:
        """By its id, or by an amount that the account has seen only once."""
        if (date := self._by_id.get((mark.bank_id, amount))) and abs(date - typed).days <= SAME_ID_DAYS:
            return date
        date = self._by_amount.get(amount)
        return date if date and 0 < (date - typed).days <= SAME_AMOUNT_DAYS and self._counts[amount] == 1 else typed


def _amounts(mark: Mark, shares: list[Decimal], reported: set[tuple[dt.date, Decimal]]) -> list[Decimal]:
    """The lines behind the postings that carry equal marks."""
    together = sum(shares, Decimal(0))
    if mark.total:
        return [mark.total] * max(1, round(together / mark.total))
    split_by_hand = (mark.date, together) in reported and all((mark.date, share) not in reported for share in shares)
    return [together] if split_by_hand else shares


def _line(mark: Mark, amount: Decimal, currency: str) -> Line:
    assert mark.date
    return Line(mark.date, amount, currency, " ".join(mark.text.split()), bank_id=mark.bank_id)
