"""A ledger's entries, as written and with Beancount's booking filled in."""

import datetime as dt
from collections.abc import Iterable
from decimal import Decimal
from operator import attrgetter
from typing import Self, TypeVar

from ledger_agents.domain.record import Record

Meta = tuple[tuple[str, str], ...]
"""Metadata in its written order, with values as text."""

SIGNATURE = ("asserted_by", "ledger-agents")
"""The metadata on the balance assertions that the product wrote, and so may correct."""


class Money(Record, frozen=True):
    number: Decimal
    currency: str

    def __str__(self) -> str:
        return f"{self.number:f} {self.currency}"


class Mark(Record, frozen=True):
    """What a cleared posting records of the bank line that cleared it. Other tools' marks may lack any field."""

    date: dt.date | None = None
    text: str = ""
    bank_id: str = ""
    ofx: bool = False  # the id is an OFX FITID
    cheque: str = ""
    total: Decimal | None = None  # the line's amount, where the line also clears other postings
    part: Decimal | None = None  # the line's amount, where the line clears only a part of this posting


class Posting(Record, frozen=True):
    account: str
    number: Decimal
    currency: str
    marks: tuple[Mark, ...] = ()
    meta: Meta = ()  # without the keys that `marks` holds
    weight: Money | None = None  # what the leg counts as in the entry's sum, where it has a price or a cost
    cost: str = ""  # the booked lot
    elided: bool = False  # Beancount worked the amount out
    inexact: bool = False  # and has it wrong in the 28th digit, which `number` leaves out
    row: int = 0  # lines below the entry's first; 0 for a posting that is not written yet

    @property
    def uncleared(self) -> Decimal:
        """How much of the posting no mark accounts for."""
        if any(mark.part is None for mark in self.marks):
            return Decimal(0)
        return self.number - sum(mark.part for mark in self.marks if mark.part is not None)

    def content(self) -> Self:
        """The posting without the details of how it is written."""
        return self.replace(meta=_by_key(self.meta), elided=False, inexact=False, row=0)


class Transaction(Record, frozen=True, tag=True):
    date: dt.date
    flag: str
    payee: str
    narration: str
    postings: tuple[Posting, ...]
    tags: tuple[str, ...] = ()  # sorted
    links: tuple[str, ...] = ()  # sorted
    meta: Meta = ()
    file: str = ""  # empty for an entry that is not written yet, or that a plugin made
    line: int = 0

    def content(self) -> Self:
        """What the entry says, wherever and however it is written."""
        return self.replace(
            postings=tuple(p.content() for p in self.postings), meta=_by_key(self.meta), file="", line=0
        )

    def __str__(self) -> str:
        return " ".join([str(self.date), *(f'"{text}"' for text in (self.payee, self.narration) if text)])


class Directive(Record, frozen=True, tag=True):
    """Any dated entry that is not a transaction."""

    date: dt.date
    kind: str  # Beancount's keyword: open, close, balance, pad, price, note, ...
    account: str = ""
    amount: Money | None = None  # of a balance or a price
    values: tuple[str, ...] = ()  # open: its currencies; pad: its source; balance: its tolerance; others: their text
    meta: Meta = ()
    file: str = ""  # empty for an entry that is not written yet, or that a plugin made
    line: int = 0

    def content(self) -> Self:
        return self.replace(file="", line=0)

    def __str__(self) -> str:
        return " ".join(str(part) for part in (self.date, self.kind, self.account, self.amount) if part)


Entry = Transaction | Directive
_E = TypeVar("_E", bound=Entry)


def _by_key(meta: Meta) -> Meta:
    return tuple(sorted(meta)) if len(meta) > 1 else meta


def successors(before: Transaction, after: Transaction) -> tuple[list[Posting | None], tuple[Posting, ...]]:
    """What becomes of each posting of `before` (None if it is removed), and the postings that `after` adds.

    A posting is recognised by its row. A posting without a row takes the place in which it stands.
    """
    found: list[Posting | None] = []
    taken = 0
    for was in before.postings:
        stays = taken < len(after.postings) and after.postings[taken].row in (was.row, 0)
        found.append(after.postings[taken] if stays else None)
        taken += stays
    return found, after.postings[taken:]


def in_order(entries: Iterable[_E]) -> tuple[_E, ...]:
    return tuple(sorted(entries, key=attrgetter("date", "file", "line")))


def within(account: str, parent: str) -> bool:
    """Whether a balance assertion on `parent` counts `account`."""
    return account == parent or account.startswith(parent + ":")
