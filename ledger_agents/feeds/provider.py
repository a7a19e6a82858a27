"""The interface of a provider, and the helpers that providers share."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Protocol

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.fetch import Fetch
from ledger_agents.feeds.records import Feed, Problem, RemoteAccount, now

CATCHES_UP = "Nothing is lost: the next fetch asks for the same days."
STALE_AFTER = dt.timedelta(days=4)  # a long weekend
_LONGEST_TEXT = 300
_LARGEST = Decimal("1e15")


@dataclass
class Download:
    """A provider's answer. An account that failed has a problem and no fetch."""

    fetches: dict[str, Fetch] = field(default_factory=dict)  # by the account's id
    problems: list[Problem] = field(default_factory=list)
    accounts: Sequence[RemoteAccount] | None = None  # if the answer lists them


class Allowance:
    """Counts requests against a provider's limit for any 24 hours."""

    def __init__(self, used: Iterable[dt.datetime], limit: int) -> None:
        self.used = [moment for moment in used if now() - moment < dt.timedelta(days=1)]
        self._limit = limit

    @property
    def left(self) -> int:
        return self._limit - len(self.used)

    def spend(self) -> None:
        if self.left <= 0:
            free = min(self.used) + dt.timedelta(days=1)
            problem = f"The provider's {self._limit} requests a day are used up, so none was sent."
            raise Refusal("rate-limit", f"{problem} Fetch again after {free:%Y-%m-%d %H:%M} UTC. {CATCHES_UP}")
        self.used.append(now())


class Provider(Protocol):
    DAILY_LIMIT: int

    def download(self, feed: Feed, starts: Mapping[str, dt.date], allowance: Allowance) -> Download:
        """Returns each account's lines from its day in `starts`, or raises a `Refusal` if the whole feed fails."""


def safe_text(text: str, secrets: Iterable[str] = ()) -> str:
    """Returns a provider's text on one short line, without control characters or secrets."""
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        text = text.replace(secret, "[secret]")
    return "".join(filter(str.isprintable, " ".join(text.split())))[:_LONGEST_TEXT]


def require_amount(number: Decimal) -> None:
    """Raises the error by which msgspec rejects a record, unless the number could be an amount of money."""
    if not number.is_finite() or abs(number) >= _LARGEST:
        raise ValueError("not an amount")


def stale_balance(account: RemoteAccount, day: dt.date) -> Problem:
    remedy = "If the account has moved since, refresh the bank's connection at the provider."
    return Problem("stale-balance", f"The balance of {account.name} dates from {day}. {remedy}", fails=False)
