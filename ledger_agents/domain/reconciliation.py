"""The reconciliation statement of one account in one currency."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

MonthState = Literal["proved", "no-balance", "waiting", "differing", "missing"]
"""With `no-balance`, the lines are proved and the bank gives no balance to prove. `missing` has no statement."""


@dataclass(frozen=True, slots=True)
class Outstanding:
    """An amount that the books have and the bank has not, on the statement's last day.

    An entry that the bank had cleared by then, but that is dated later, is listed with its sign reversed.
    """

    date: dt.date
    amount: Decimal
    payee: str = ""
    narration: str = ""
    stale: bool = False  # it should have cleared long ago


@dataclass(frozen=True, slots=True)
class Holding:
    """The units of one security at the broker and in the books, at the end of a day."""

    security: str  # the ledger's commodity
    accounts: tuple[str, ...]
    date: dt.date
    broker_units: Decimal
    book_units: Decimal

    @property
    def difference(self) -> Decimal:
        return self.broker_units - self.book_units


@dataclass(frozen=True, slots=True)
class Reconciliation:
    account: str
    currency: str
    start: dt.date
    end: dt.date
    bank_balance: Decimal | None
    book_balance: Decimal
    outstanding: tuple[Outstanding, ...]
    difference: Decimal | None  # bank - (book - outstanding); None where the bank gives no usable balance
    hints: tuple[str, ...] = ()  # where to look, in plain words
    parted_on: dt.date | None = None  # the day from which the bank's and the books' running balances differ
    proved: bool = False  # the reviewer's proof passed; only this may be called reconciled
    lines_proved: bool = False  # the statements' lines and the cleared postings pair one to one
    unproved: tuple[str, ...] = ()  # why the proof did not pass, in plain words
    holdings: tuple[Holding, ...] = ()  # where the statement lists a broker's positions


@dataclass(frozen=True, slots=True)
class DailyBalance:
    """Balances at the end of a day."""

    date: dt.date
    bank: Decimal | None
    book: Decimal
    cleared: Decimal  # the book balance without that day's outstanding items: what the bank should show


@dataclass(frozen=True, slots=True)
class Month:
    """How an account stands with its bank in one month."""

    first_day: dt.date
    state: MonthState
    ends_in: dt.date | None = None  # the first day of the month in which its statements end


@dataclass(frozen=True, slots=True)
class ChangedEntry:
    """A cleared entry whose amount is not that of its bank line."""

    account: str
    line: str  # the bank line's key
    entry: str  # its date and payee
    place: str
    written: Decimal
    at_bank: Decimal
