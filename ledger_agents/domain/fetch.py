"""The file that a feed's fetch becomes: `feeds` writes it, and `statements` reads it like any bank's file."""

import datetime as dt
import re
from decimal import Decimal

from ledger_agents.domain.days import shifted
from ledger_agents.domain.record import Record, short_id

FORMAT_KEY = "ledger_agents_fetch"
OVERLAP = dt.timedelta(days=14)  # how late or how far back a bank may add or change a line
_NAME = re.compile(r"\.(\w{8})\.feed(-\d+)?\.\w+$")  # a file that is moved to a taken name gets a number


class FetchedLine(Record, frozen=True):
    date: dt.date
    amount: Decimal
    currency: str
    description: str
    id: str = ""
    other_date: dt.date | None = None
    counterparty: str = ""
    pending: bool = False


class FetchedHolding(Record, frozen=True):
    symbol: str
    units: Decimal


class Fetch(Record, frozen=True):
    """One account's lines for a period. It holds nothing that gives access to the bank."""

    ledger_agents_fetch: int  # the format's version, under the key by which the file is recognised
    provider: str
    name: str
    currency: str
    start: dt.date
    end: dt.date
    lines: tuple[FetchedLine, ...]
    number: str = ""
    balance: Decimal | None = None  # of the booked lines
    balance_date: dt.date | None = None
    holdings: tuple[FetchedHolding, ...] = ()


def new_origin(*identity: object) -> str:
    """Returns the code for a remote account. Its files carry the code, so that they can be found after any link."""
    return short_id(identity)[:8]


def fetched_name(feed: str, origin: str, time: dt.datetime, digest: str, suffix: str) -> str:
    """Returns a fetch's file name. The time puts the files in order, so that the later fetch corrects the earlier."""
    return f"{feed}-{time:%Y%m%d-%H%M%S}-{digest[:6]}.{origin}.feed.{suffix}"


def origin_of(name: str) -> str:
    """Returns the code of the remote account that a file was fetched from. Other files give an empty string."""
    return found[1] if (found := _NAME.search(name)) else ""


def is_fetched(name: str) -> bool:
    """Returns whether a feed wrote the file of this name. Such a file is whole from the moment that it appears."""
    return bool(origin_of(name))


def assertion_date(file: str, end: dt.date) -> dt.date:
    """Returns the date of the balance assertion for a statement that ends on `end`.

    A fetch's last day is not over, so its balance is asserted as that day began.
    """
    return end if is_fetched(file) else shifted(end, 1)
