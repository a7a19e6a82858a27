"""Learns how a ledger labels its lots, from the labels of its latest purchases.

    10 ACME {50.00 USD, "ACME-2024-01"}      the security and the month
    10 ACME {50.00 USD, "lot 007"}           a count

A label that follows from neither the day nor a count, such as "gift", says something of its own lot alone.
"""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

_DATES = (
    *(mark.join(parts) for parts in (("%Y", "%m", "%d"), ("%d", "%m", "%Y"), ("%m", "%d", "%Y")) for mark in "-./_"),
    *("%Y%m%d", "%y%m%d", "%Y-%m", "%Y/%m", "%Y%m", "%Y"),
)
_LAST_NUMBER = re.compile(r"\d+(?=\D*$)")
_SYMBOL, _LOWER, _DATE, _COUNT = "\x01", "\x02", "\x03", "\x04"  # no label holds these


class Labelled(NamedTuple):
    symbol: str
    date: dt.date
    label: str


class _Pattern(NamedTuple):
    text: str
    date_format: str

    def filled(self, symbol: str, date: dt.date) -> str:
        text = self.text.replace(_SYMBOL, symbol).replace(_LOWER, symbol.lower())
        return text.replace(_DATE, date.strftime(self.date_format))


def _patterns(lot: Labelled) -> list[_Pattern]:
    """Returns the patterns that give the lot's label, those with the fullest date first."""
    text = lot.label
    for spelling, sign in ((lot.symbol, _SYMBOL), (lot.symbol.lower(), _LOWER)):
        text = re.sub(rf"(?<![A-Za-z]){re.escape(spelling)}(?![A-Za-z])", sign, text)
    dated = [(text.replace(day, _DATE, 1), form) for form in _DATES if (day := lot.date.strftime(form)) in text]
    found = [_Pattern(_LAST_NUMBER.sub(_COUNT, each), form) for each, form in (*dated, (text, ""))]
    return [pattern for pattern in found if _DATE in pattern.text or _COUNT in pattern.text]


class Labels:
    def __init__(self, purchases: Iterable[Labelled]) -> None:
        """`purchases` are oldest first, and those without a label have an empty one."""
        lots = list(purchases)
        latest = [_patterns(lot) for lot in lots[-2:]]
        self._pattern = next((p for p in latest[-1] if p in latest[0]), None) if latest else None
        self._lots = [lot for lot in lots if lot.label]
        self._is_shared = len({lot.label for lot in self._lots}) == len(self._lots)  # no two securities share a count
        self._counts: dict[tuple[str, str], dict[int, dt.date]] = defaultdict(dict)
        self._last: dict[tuple[str, str], int] = {}
        self._width = 1
        for lot in self._lots if self._pattern else ():
            before, counts, after = self._series(lot.symbol, lot.date)[0].partition(_COUNT)
            if counts and (found := re.fullmatch(rf"{re.escape(before)}(\d+){re.escape(after)}", lot.label)):
                self._counts[self._series(lot.symbol, lot.date)][int(found[1])] = lot.date
                self._width = len(found[1]) if found[1].startswith("0") else self._width

    def _series(self, symbol: str, date: dt.date) -> tuple[str, str]:
        assert self._pattern
        return self._pattern.filled(symbol, date), "" if self._is_shared else symbol

    def next(self, symbol: str, date: dt.date) -> str | None:
        """Returns the label for a new lot, or None if the ledger shows no pattern. Days are asked for in order."""
        if not self._pattern:
            return None
        series = self._series(symbol, date)
        used = self._counts[series]
        count = self._last.get(series) or max((count for count, day in used.items() if day < date), default=0)
        count += 1
        while count in used:
            count += 1
        self._last[series] = count
        return series[0].replace(_COUNT, f"{count:0{self._width}}")
