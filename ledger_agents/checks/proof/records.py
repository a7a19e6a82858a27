"""Bank lines as the books record them in marks, or as proposals would."""

import datetime as dt
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

from msgspec import Struct

from ledger_agents.checks.levels import named
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Mark, Posting, Transaction, within
from ledger_agents.history.text import folded

Leg = tuple[Transaction, int]
LONGEST_LAG = 400  # days from an entry to its bank line
LATEST_TYPED = 10  # days from a bank line to its entry
_WORD = re.compile(r"[^\W\d_]{3,}")
_STEM = 5  # letters; banks cut names short


class Recorded(Struct, eq=False):
    """One bank line in the books, or in a proposal."""

    amount: Decimal
    mark: Mark
    day: int  # the ordinal of the bank's date, or of the entry's where the mark has none
    leg: Leg | None = None  # None for a proposal's line
    balance: Decimal | None = None  # the running balance that a statement gave it
    listed_in: list[int] = []  # the ranks of the statements that list it, oldest first

    @property
    def text(self) -> str:
        return self.mark.text or (text_of(self.leg[0]) if self.leg else "")

    @property
    def days_late(self) -> int:
        """The days from the bank's date to the entry's date. A copied entry keeps its original's bank date."""
        return self.leg[0].date.toordinal() - self.day if self.leg else 0

    @property
    def is_misdated(self) -> bool:
        """Whether the entry is dated later than any slip in typing would explain."""
        return self.days_late > LATEST_TYPED

    def __str__(self) -> str:
        return named(self.leg[0]) if self.leg else f'the waiting line {self.mark.date} "{self.mark.text}"'


def text_of(entry: Transaction) -> str:
    return entry.payee or entry.narration


@lru_cache(1 << 15)
def stems(text: str) -> frozenset[str]:
    """The beginnings of a text's words."""
    return frozenset(word[:_STEM] for word in _WORD.findall(folded(text)))


def legs_from(books: Books, account: str, currency: str, day: int) -> list[Leg]:
    """The account's postings that a bank line of that day or later could clear."""
    legs = books.bank_postings(account)
    first = bisect_left(legs, day - LONGEST_LAG, key=lambda leg: leg[0].date.toordinal())
    return [leg for leg in legs[first:] if leg[0].postings[leg[1]].currency == currency]


def marks_on(books: Books, leg: Leg) -> tuple[Mark, ...]:
    """A posting's marks. `import-id` on an entry clears its first asset or liability posting."""
    entry, index = leg
    marks = entry.postings[index].marks
    if marks or not entry.meta or "import-id" not in dict(entry.meta):
        return marks
    owned = [n for n, posting in enumerate(entry.postings) if books.is_own(posting.account)]
    return (Mark(),) if owned[:1] == [index] else ()


def is_marked_after(leg: Leg, day: int) -> bool:
    """Whether the posting has a single mark, and that mark's bank date is after the day."""
    marks = leg[0].postings[leg[1]].marks
    return len(marks) == 1 and marks[0].date is not None and marks[0].date.toordinal() > day


def open_amount(books: Books, leg: Leg) -> Decimal:
    """Returns the part of a posting that has not cleared."""
    posting = leg[0].postings[leg[1]]
    return posting.uncleared if posting.marks or not marks_on(books, leg) else Decimal(0)


def cleared_by(posting: Posting, mark: Mark) -> Decimal:
    return posting.number if mark.part is None else mark.part


def recorded_in(books: Books, legs: Iterable[Leg]) -> list[Recorded]:
    """The bank lines that the postings' marks stand for."""
    records: list[Recorded] = []
    shares: dict[Mark, list[Recorded]] = defaultdict(list)
    for leg in legs:
        entry, index = leg
        for mark in marks_on(books, leg):
            record = Recorded(cleared_by(entry.postings[index], mark), mark, (mark.date or entry.date).toordinal(), leg)
            (shares[mark.replace(part=None, cheque="")] if mark.total else records).append(record)
    for mark, parts in shares.items():
        assert mark.total
        whole = sum((part.amount for part in parts), Decimal(0))
        times, rest = divmod(whole, mark.total)
        # Postings that do not add up to their line stand for an amount that no statement lists.
        amounts = [mark.total] * int(times) if 0 < times <= len(parts) and not rest else [whole]
        records += [Recorded(n, mark, part.day, part.leg) for n, part in zip(amounts, parts[::-1], strict=False)]
    return records


def declared_cleared(books: Books, account: str) -> int:
    """The ordinal of the account's `cleared_before`, or 0."""
    days = [0]
    for name, opened in books.accounts.items():
        if opened.meta and within(account, name):
            with suppress(ValueError):
                days.append(dt.date.fromisoformat(dict(opened.meta).get("cleared_before", "")).toordinal())
    return max(days)
