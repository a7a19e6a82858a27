"""What is stored of a feed."""

import datetime as dt
from collections.abc import Mapping
from decimal import Decimal
from typing import Literal

from ledger_agents.domain.fetch import Fetch, FetchedLine
from ledger_agents.domain.record import Record

Kind = Literal["simplefin", "enable-banking", "command"]


def now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


class Problem(Record, frozen=True):
    code: str
    message: str  # with its remedy
    fails: bool = True  # otherwise it is only a warning


class Link(Record, frozen=True):
    """The ledger's account for a remote account, and how far it has been fetched."""

    account: str
    since: dt.date  # no earlier line is wanted
    through: dt.date | None = None
    listed_from: dt.date | None = None  # the first day that this connection is known to list
    last_line: dt.date | None = None
    last_hash: str = ""  # of a command's last output
    last_fetch: Fetch | None = None  # the last that went to the inbox, with only the lines that the next overlaps
    pending: tuple[FetchedLine, ...] = ()


class RemoteAccount(Record, frozen=True):
    id: str  # what the user types
    key: str  # what the provider knows it by
    name: str
    origin: str  # the code in its files' names, which outlasts new links and tokens
    bank: str = ""
    currency: str = ""
    number: str = ""
    balance: Decimal | None = None
    card: bool = False
    offered: bool = True  # the provider's latest list has it
    link: Link | None = None
    kept: tuple[str, ...] = ()  # the accounts of earlier links, whose lines the user has chosen to leave there


class Bank(Record, frozen=True):
    """The bank and application for which Enable Banking is asked for a consent."""

    application: str
    name: str
    country: str
    business: bool = False
    redirect_url: str = ""


class Feed(Record, frozen=True):
    name: str
    kind: Kind
    secrets: Mapping[str, str]
    time_zone: str = "UTC"
    bank: Bank | None = None
    consent_ends: dt.datetime | None = None
    accounts: tuple[RemoteAccount, ...] = ()
    requests: tuple[dt.datetime, ...] = ()  # those of the last day that count against the provider's limit
    night: str = ""  # the last night that fetched it
    tried: dt.datetime | None = None
    problems: tuple[Problem, ...] = ()  # of the last try

    def __repr__(self) -> str:
        return f"Feed({self.name!r})"  # without the secrets

    @property
    def links(self) -> dict[str, Link]:
        return {account.id: account.link for account in self.accounts if account.link}
