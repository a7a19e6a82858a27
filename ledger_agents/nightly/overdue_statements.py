"""Finds accounts whose next statement is overdue, judged by the usual gap between each account's statements."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from ledger_agents.domain.syntax import directive_start
from ledger_agents.nightly.digest import SilentAccount

Ends = Mapping[str, Sequence[dt.date]]
"""For each account, the last days of its latest statements, in order."""

_ENDS_KEPT = 12
_FEWEST_GAPS = 3  # with fewer gaps to go by, at least a month is allowed
_MONTH_DAYS = 31
_SLACK = 1.25
_GRACE_DAYS = 7
_CLOSE = re.compile(rf"^{directive_start('close')}([^\s;]+)".encode(), re.MULTILINE)


def with_ends(ends: Ends, more: Iterable[tuple[str, dt.date]]) -> dict[str, tuple[dt.date, ...]]:
    """Returns `ends` with more statements' last days added, keeping only the latest for each account."""
    merged = {account: set(dates) for account, dates in ends.items()}
    for account, end in more:
        merged.setdefault(account, set()).add(end)
    return {account: tuple(sorted(dates)[-_ENDS_KEPT:]) for account, dates in merged.items()}


def overdue_accounts(ends: Ends, files: Iterable[str], today: dt.date) -> list[SilentAccount]:
    """Returns the open accounts whose statement is overdue.

    `files` are the ledger's. Searching their text for `close` directives is far cheaper than loading them.
    """
    late = [
        SilentAccount(account=account, last=dates[-1], days=days)
        for account, dates in sorted(ends.items())
        if (days := (today - dates[-1]).days) > _days_allowed(dates)
    ]
    texts = (path.read_bytes() for path in map(Path, files) if path.exists())
    closed = {name for text in texts for name in _CLOSE.findall(text)} if late else set()
    return [each for each in late if each.account.encode() not in closed]


def _days_allowed(dates: Sequence[dt.date]) -> float:
    """Returns how many days may pass after the last statement before the next is overdue."""
    gaps = [(later - earlier).days for earlier, later in pairwise(dates)]
    return max(gaps if len(gaps) >= _FEWEST_GAPS else [*gaps, _MONTH_DAYS]) * _SLACK + _GRACE_DAYS
