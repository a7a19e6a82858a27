"""Bank statements and their lines. Amounts have the sign of the posting on the statement's account."""

import datetime as dt
from collections.abc import Mapping
from decimal import Decimal
from typing import Literal

from ledger_agents.domain.entries import Mark, Money, Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.record import Record
from ledger_agents.domain.trades import Position, Trade

Period = tuple[dt.date, dt.date]
Relation = Literal["first", "continues", "overlaps", "corrects", "separate"]
"""How a statement relates to the lines seen before it. `separate` is another part of the account: a second card."""


class Suspicion(Record, frozen=True):
    """The key of a line that may be repeated or dropped, and the chance that this is so."""

    key: str
    chance: float


class Place(Record, frozen=True):
    """Where a line is printed in a PDF or an image."""

    page: int  # from 1
    box: tuple[float, float, float, float]  # left, top, right and bottom, in points from the top left corner
    angle: float = 0  # degrees by which the page is first turned anticlockwise
    source: str = ""  # the SHA-256 of the file


class Imported(Record, frozen=True):
    """The entry that the user's own importer made of a line."""

    entry: Transaction  # its first posting is the line's, without a mark
    unbooked: str = ""  # an entry with costs as Beancount text, until the reader has had its lots booked
    problem: str = ""  # why the line gets no entry of its own
    opens: bool = False  # the importer also returned the `open` of an account that the entry uses
    is_duplicate: bool = False  # the importer or a hook says that the ledger has it

    @property
    def is_whole(self) -> bool:
        """Whether the postings say more than the name of one account in the ledger, so that none may be replaced."""
        own, *others = self.entry.postings
        plain = [(-own.number, own.currency, None)]
        differs = others and [(posting.number, posting.currency, posting.weight) for posting in others] != plain
        return bool(self.unbooked or self.problem or self.opens or differs)


class Line(Record, frozen=True):
    date: dt.date  # the booking date
    amount: Decimal
    currency: str  # empty only when a file is read without a ledger
    description: str  # with white space collapsed and control characters taken out
    account: str = ""
    other_date: dt.date | None = None  # the purchase or value date
    bank_id: str = ""
    ofx: bool = False  # the id is an OFX FITID
    cheque: str = ""
    counterparty: str = ""
    original: Money | None = None  # of a payment in a foreign currency
    balance: Decimal | None = None  # the running balance after this line
    suggested: tuple[str, ...] = ()  # accounts that the user's own importer set
    imported: Imported | None = None
    row: int = 0  # where it is in its file
    corrects: str = ""  # the bank's id of an earlier line that this one replaces
    broken_off: bool = False  # the file ends inside this line, so its amount or text may be cut short
    findings: tuple[Finding, ...] = ()  # each holds this line for a person
    typed: bool = False  # an assistant wrote its statement, so the bank has not confirmed it
    key: str = ""  # its identity within a ledger; set when statements are merged
    copies: tuple[str, ...] = ()  # other keys that it has had
    repeats: Suspicion | None = None  # the earlier line that it may repeat
    revises: bool = False  # the bank has changed the line since it was last seen
    place: Place | None = None
    trade: Trade | None = None  # on a broker's line, whose amount is its cash

    @property
    def moves_units(self) -> bool:
        return bool(self.trade and (self.trade.units or self.trade.kind == "split"))

    def flipped(self) -> "Line":
        """Returns the line with money in and money out swapped."""
        original = self.original and self.original.replace(number=-self.original.number)
        return self.replace(amount=-self.amount, original=original)

    def mark(self) -> Mark:
        return Mark(self.date, self.description, self.bank_id, self.ofx and bool(self.bank_id), self.cheque)


class Statement(Record, frozen=True):
    """The booked lines of one account in one currency, oldest first."""

    file: str  # its name, for messages
    account: str
    currency: str
    lines: tuple[Line, ...]
    opening_balance: Decimal | None = None  # before the first line
    closing_balance: Decimal | None = None
    closing_date: dt.date | None = None  # the day of the closing balance, where the file states one
    start: dt.date | None = None  # the period, where the file states one
    end: dt.date | None = None
    number: str = ""  # the bank's account number
    findings: tuple[Finding, ...] = ()  # each holds all its lines for a person
    source: str = ""  # the SHA-256 of the file
    deletes: tuple[str, ...] = ()  # the bank's ids of lines in earlier statements that this one takes back
    broken_off: bool = False  # the download stopped early, so it may lack lines of its period
    pages: Literal["", "first", "middle", "last"] = ""  # the unbroken part of a paged statement that the file holds
    typed: bool = False  # an assistant wrote it, so the bank has not confirmed its balances
    in_place: bool = False  # its file was saved over any earlier file of that name
    # What was decided when the statement was handed in:
    order: int = 0  # above that of each earlier statement of about the same days
    relation: Relation = "first"
    dropped: tuple[Suspicion, ...] = ()  # earlier lines that it should list and does not
    cleared_earlier: tuple[Line, ...] = ()  # lines that it refers to, and that only the ledger's marks record
    positions: tuple[Position, ...] | None = None  # all that a broker holds at the end; None if the file does not say
    other_entries: tuple[str, ...] = ()  # what an importer returned beside lines, as Beancount text in groups

    @property
    def is_brokerage(self) -> bool:
        return self.positions is not None or any(line.trade for line in self.lines)


def period_of(statement: Statement) -> Period:
    dates = [line.date for line in statement.lines] + [date for date in (statement.start, statement.end) if date]
    if statement.closing_date and statement.opening_balance is not None and not statement.end:
        dates.append(statement.closing_date)  # a file with both balances covers the time between them
    dates = dates or [statement.closing_date or dt.date.min]
    return min(dates), max(dates)


def total_from(statement: Statement, day: dt.date) -> Decimal:
    """Returns the sum of the statement's lines of that day and later."""
    return sum((line.amount for line in statement.lines if line.date >= day), Decimal(0))


class Source(Record, frozen=True):
    """A statement file as the user handed it over."""

    name: str
    data: bytes
    account: str = ""
    answers: Mapping[str, str] = {}  # by a question's topic; they override what would be inferred
    typed: bool = False  # an assistant wrote the data
    in_place: bool = False  # it was saved over any earlier file of this name, as in an inbox
    by_proposer: bool = False  # its sender may not approve, so its answers serve no later file yet
    in_folder: bool = False  # the user named its folder, so it may be no statement at all
    password: str = ""  # of a locked PDF; a source that has one must not be stored

    def __repr__(self) -> str:
        return f"Source({self.name!r})"
