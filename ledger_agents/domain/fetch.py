"""The file that a feed's fetch becomes: `feeds` writes it, and `statements` reads it like any bank's file."""

import datetime as dt
import re
from decimal import Decimal

from ledger_agents.domain.record import Record

FORMAT_KEY = "ledger_agents_fetch"
_NAME_PART = "feed"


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


def fetched_name(feed: str, time: dt.datetime, digest: str, suffix: str) -> str:
    """Returns a fetch's file name. The time puts the files in order, so that the later fetch corrects the earlier."""
    return f"{feed}-{time:%Y%m%d-%H%M%S}-{digest[:6]}.{_NAME_PART}.{suffix}"


def is_fetched_by(feed: str, name: str) -> bool:
    return bool(re.fullmatch(rf"{re.escape(feed)}-\d{{8}}-\d{{6}}-\w{{6}}\.{_NAME_PART}\.\w+", name))


def is_fetched(name: str) -> bool:
    """Returns whether a feed wrote the file of this name. Such a file is whole from the moment that it appears."""
    return name.split(".")[-2:-1] == [_NAME_PART]
