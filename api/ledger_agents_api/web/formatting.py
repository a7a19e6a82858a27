"""The template filters that format amounts, dates and names."""

import datetime as dt
import os
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache

import msgspec

from ledger_agents.local_time import local

_NEARLY_CERTAIN = 0.99
_DEFAULT_TITLE = "Beancount"


def amount(number: Decimal) -> str:
    return f"{'−' if number < 0 else ''}{abs(number):,f}"


@lru_cache(maxsize=4096)
def day(date: dt.date) -> str:
    return f"{date.day} {date:%b}"


def full_day(date: dt.date) -> str:
    return f"{day(date)} {date.year}"


def moment(when: str | dt.datetime) -> str:
    """Formats a time in the configured time zone, with the zone's name."""
    try:
        time = local(dt.datetime.fromisoformat(when) if isinstance(when, str) else when)
    except (ValueError, OverflowError):  # an audit row that was tampered with must still be readable
        return str(when)
    return f"{full_day(time.date())}, {time:%H:%M %Z}"


def percent(confidence: float) -> str:
    """Formats a confidence, and never rounds it up to 100%."""
    return f"{min(confidence, _NEARLY_CERTAIN):.0%}"


def short(account: str) -> str:
    """Returns an account's name without its root."""
    return account.partition(":")[2] or account


def file_name(path: str) -> str:
    return os.path.basename(path)


def title_or(title: str, name: str) -> str:
    """Returns the ledger's own title, or `name` if it has none."""
    return name if title in ("", _DEFAULT_TITLE) else title


def json(value: object, indent: int = -1) -> str:
    """Returns the value as JSON text, which the template escapes like any other text."""
    return msgspec.json.format(msgspec.json.encode(value), indent=indent).decode()


FILTERS: dict[str, Callable[..., str]] = {
    each.__name__: each for each in (amount, day, full_day, moment, percent, short, file_name, title_or, json)
}
