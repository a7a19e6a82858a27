"""What a bank says. Amounts are signed as the posting on the statement's account."""

import datetime as dt
from collections.abc import Mapping
from decimal import Decimal

from ledger_agents.domain.entries import Mark, Money
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.record import Record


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
    row: int = 0  # where it is in its file
    corrects: str = ""  # the bank's id of an earlier line that this one replaces
    broken_off: bool = False  # the file ends inside this line, so its amount or text may be cut short
    doubts: tuple[Finding, ...] = ()  # each holds this line for a person
    typed: bool = False  # an assistant wrote its statement, so it is no bank's word
    key: str = ""  # its identity within a ledger; set when statements are merged
    copies: tuple[str, ...] = ()  # the keys that its copies in other statements would have had

    def flipped(self) -> "Line":
        """The line with money in and out the other way round."""
        original = self.original and self.original.but(number=-self.original.number)
        return self.but(amount=-self.amount, original=original)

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
    doubts: tuple[Finding, ...] = ()  # each holds all its lines for a person
    source: str = ""  # the SHA-256 of the file
    deletes: tuple[str, ...] = ()  # the bank's ids of lines in earlier statements that this one takes back
    broken_off: bool = False  # the download stopped early, so it may lack lines of its period
    typed: bool = False  # an assistant wrote it, so its balances are no bank's word


class Source(Record, frozen=True):
    """A statement file as the user handed it over."""

    name: str
    data: bytes
    account: str = ""
    answers: Mapping[str, str] = {}  # by a question's topic; they override what would be inferred
    typed: bool = False  # an assistant wrote the data
