"""A ledger's entries, as written and with Beancount's booking filled in."""

import datetime as dt
import re
from collections.abc import Iterable
from decimal import Decimal
from operator import attrgetter
from typing import ClassVar, Self, TypeVar

from ledger_agents.domain.lots import Cost, Lot, PostingPrice, without_noise
from ledger_agents.domain.record import Record

Meta = tuple[tuple[str, str], ...]
"""Metadata in its written order, with values as text."""

SIGNATURE = ("asserted_by", "ledger-agents")
"""The metadata on the balance assertions that the product wrote, and so may correct."""

PLAIN_VALUE = re.compile(r"True|False|\d{4}-\d\d-\d\d|-?\d+(?:\.\d+)?(?: [A-Z][A-Z0-9'._-]*)?", re.ASCII)
"""The text of a metadata value that may have been written without quotes."""

ESTIMATE = ("estimate", "not on the statement")
"""The metadata on a posting whose amount the product has estimated."""


class Money(Record, frozen=True):
    number: Decimal
    currency: str

    def __str__(self) -> str:
        return f"{self.number:f} {self.currency}"


class Mark(Record, frozen=True):
    """A posting's record of the bank line that cleared it. Other tools' marks may lack any field."""

    date: dt.date | None = None
    text: str = ""
    bank_id: str = ""
    ofx: bool = False  # the id is an OFX FITID
    cheque: str = ""
    total: Decimal | None = None  # the line's amount, where the line also clears other postings
    part: Decimal | None = None  # the line's amount, where the line clears only a part of this posting


class Posting(Record, frozen=True):
    """One part of a transaction. `weight` and `lot` are its effect on the books; `cost` and `price` are its spelling.

    `with_price` and `with_lot` keep the four in step. Without a lot, the weight decides: if `price` does not give
    the weight, the weight is written after `@@`.
    """

    account: str
    number: Decimal
    currency: str
    marks: tuple[Mark, ...] = ()
    meta: Meta = ()  # without the keys that `marks` holds
    weight: Money | None = None  # what the posting counts as in the entry's sum, where it has a price or a cost
    lot: Lot | None = None  # as booked
    cost: Cost | None = None  # as written; every posting with a lot has a cost
    price: PostingPrice | None = None  # as written
    elided: bool = False  # Beancount worked the amount out
    inexact: bool = False  # Beancount's amount is off in the 28th digit; `number` is rounded
    row: int = 0  # lines below the entry's first; 0 for a posting that is not written yet

    @property
    def uncleared(self) -> Decimal:
        """The part of the posting's amount that no mark accounts for."""
        if any(mark.part is None for mark in self.marks):
            return Decimal(0)
        return self.number - sum(mark.part for mark in self.marks if mark.part is not None)

    @property
    def is_estimate(self) -> bool:
        return ESTIMATE in self.meta

    def with_price(self, price: PostingPrice) -> Self:
        """Returns the posting at a price. A posting with a lot still weighs its cost."""
        weight = self.weight if self.lot else Money(price.value_of(self.number), price.currency)
        return self.replace(price=price, weight=weight)

    def with_lot(self, lot: Lot, cost: Cost | None = None) -> Self:
        """Returns the posting as booked to a lot. The lot is written out in full unless `cost` is given."""
        cost = cost or Cost(lot.per_unit, None, lot.currency, lot.date, lot.label)
        return self.replace(lot=lot, cost=cost, weight=Money(without_noise(self.number * lot.per_unit), lot.currency))

    def content(self) -> Self:
        """Returns the posting without the details of how it is written."""
        return self.replace(meta=_by_key(self.meta), cost=None, price=None, elided=False, inexact=False, row=0)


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
    unquoted: tuple[str, ...] = ()  # of a new entry: metadata keys whose values are numbers, amounts, dates or truths

    def content(self) -> Self:
        """Returns the transaction without its place and the details of how it is written."""
        return self.replace(
            postings=tuple(p.content() for p in self.postings), meta=_by_key(self.meta), file="", line=0, unquoted=()
        )

    def __str__(self) -> str:
        return " ".join([str(self.date), *(f'"{text}"' for text in (self.payee, self.narration) if text)])


class _Directive(Record, frozen=True, tag=True, kw_only=True):
    """The fields that all directives share. They are given by keyword, after a directive's own."""

    kind: ClassVar[str]  # Beancount's keyword
    meta: Meta = ()
    file: str = ""  # empty for an entry that is not written yet, or that a plugin made
    line: int = 0

    @property
    def strings(self) -> tuple[str, ...]:
        """The free text that the directive holds, apart from its metadata."""
        names = ("comment", "path", "name", "value", "query")
        return *(getattr(self, name) for name in names if hasattr(self, name)), *getattr(self, "values", ())

    def content(self) -> Self:
        """Returns the directive without its place."""
        return self.replace(file="", line=0)

    def __str__(self) -> str:
        parts = (getattr(self, name, None) for name in ("date", "kind", "account", "currency", "amount"))
        return " ".join(str(part) for part in parts if part)


class Open(_Directive, frozen=True):
    kind = "open"
    date: dt.date
    account: str
    currencies: tuple[str, ...] = ()  # empty: any
    booking: str = ""  # how sales choose lots, such as FIFO; empty: the ledger's default


class Close(_Directive, frozen=True):
    kind = "close"
    date: dt.date
    account: str


class Balance(_Directive, frozen=True):
    """An assertion of an account's balance at the start of a day."""

    kind = "balance"
    date: dt.date
    account: str
    amount: Money
    tolerance: Decimal | None = None


class Pad(_Directive, frozen=True):
    kind = "pad"
    date: dt.date
    account: str
    source: str  # the account that the missing money comes from


class Note(_Directive, frozen=True):
    kind = "note"
    date: dt.date
    account: str
    comment: str
    tags: tuple[str, ...] = ()  # sorted
    links: tuple[str, ...] = ()  # sorted


class Document(_Directive, frozen=True):
    kind = "document"
    date: dt.date
    account: str
    path: str  # absolute, as Beancount loads it; a path within the ledger's folder is written as a relative path
    tags: tuple[str, ...] = ()  # sorted
    links: tuple[str, ...] = ()  # sorted


class _WithoutAccount(_Directive, frozen=True):
    account: ClassVar[str] = ""


class Commodity(_WithoutAccount, frozen=True):
    kind = "commodity"
    date: dt.date
    currency: str


class Price(_WithoutAccount, frozen=True):
    kind = "price"
    date: dt.date
    currency: str
    amount: Money  # for one unit of `currency`


class Event(_WithoutAccount, frozen=True):
    kind = "event"
    date: dt.date
    name: str
    value: str


class Query(_WithoutAccount, frozen=True):
    kind = "query"
    date: dt.date
    name: str
    query: str


class Custom(_WithoutAccount, frozen=True):
    kind = "custom"
    date: dt.date
    name: str
    values: tuple[str, ...] = ()  # as text, without their types, so a new `custom` needs its author's spelling


Directive = Open | Close | Balance | Pad | Note | Document | Commodity | Price | Event | Query | Custom
"""Any dated entry that is not a transaction."""

Entry = Transaction | Directive
_E = TypeVar("_E", bound=Entry)


def _by_key(meta: Meta) -> Meta:
    return tuple(sorted(meta)) if len(meta) > 1 else meta


def successors(before: Transaction, after: Transaction) -> tuple[list[Posting | None], tuple[Posting, ...]]:
    """Returns the new version of each posting of `before` (None if removed), and the postings that `after` adds.

    A posting is recognised by its row. A posting without a row takes the place in which it stands.
    """
    found: list[Posting | None] = []
    taken = 0
    for was in before.postings:
        stays = taken < len(after.postings) and after.postings[taken].row in (was.row, 0)
        found.append(after.postings[taken] if stays else None)
        taken += stays
    return found, after.postings[taken:]


def as_estimate(posting: Posting) -> Posting:
    return posting if posting.is_estimate else posting.replace(meta=(*posting.meta, ESTIMATE))


def as_known(posting: Posting) -> Posting:
    """Returns the posting without the mark of an estimate, once a bank or a person has given its amount."""
    return posting.replace(meta=tuple(pair for pair in posting.meta if pair != ESTIMATE))


def in_order(entries: Iterable[_E]) -> tuple[_E, ...]:
    return tuple(sorted(entries, key=attrgetter("date", "file", "line")))


def within(account: str, parent: str) -> bool:
    """Whether a balance assertion on `parent` counts `account`."""
    return account == parent or account.startswith(parent + ":")
