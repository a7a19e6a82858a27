"""The metadata that says a posting has cleared. docs/matching.md describes the format, which must stay readable."""

import datetime as dt
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Any

from ledger_agents.domain.entries import Mark

# A `check` alone is a cheque's number typed in advance, and clears nothing.
_CLEARING = ("date", "source_desc", "ofx_fitid", "bank_id")
_OTHER = ("check", "bank_total", "bank_part")


def _suffix(position: int) -> str:
    return f"_{position}" if position > 1 else ""


@cache
def _keys(position: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Returns the keys that show that a posting has its nth mark, and all keys of that mark."""
    keys = tuple(key + _suffix(position) for key in _CLEARING + _OTHER)
    return keys[: len(_CLEARING)], keys


def mark_keys(position: int) -> tuple[str, ...]:
    """Returns every key that a posting's nth mark can have."""
    return _keys(position)[1]


def take_marks(meta: dict[str, Any]) -> tuple[Mark, ...]:
    """Moves the marks out of a posting's metadata."""
    marks: tuple[Mark, ...] = ()
    while meta:
        clearing, keys = _keys(len(marks) + 1)
        if meta.keys().isdisjoint(clearing):
            break
        marks += (_mark(*[meta.pop(key, None) for key in keys]),)
    if not marks and str(meta.get("cleared")).lower() in ("true", "yes"):
        return (Mark(),)
    return marks


def _mark(*values: object) -> Mark:
    date, text, fitid, bank_id, cheque, total, part = values
    return Mark(
        _date(date),
        str(text or ""),
        str(fitid or bank_id or ""),
        bool(fitid),
        str(cheque or ""),
        total if isinstance(total, Decimal) else None,
        part if isinstance(part, Decimal) else None,
    )


def _date(value: object) -> dt.date | None:
    """Returns a mark's date, which some importers write in quotes."""
    try:
        return dt.date.fromisoformat(value) if isinstance(value, str) else value if isinstance(value, dt.date) else None
    except ValueError:
        return None


def mark_meta(mark: Mark, position: int) -> Iterator[tuple[str, str | dt.date | Decimal]]:
    """Yields the metadata for a posting's nth mark."""
    # beancount-import keeps a cheque's number as a number.
    plain_number = mark.cheque.isascii() and mark.cheque.isdigit() and not mark.cheque.startswith("0")
    values: dict[str, str | dt.date | Decimal | None] = {
        "date": mark.date,
        "source_desc": mark.text or None,
        "ofx_fitid" if mark.ofx else "bank_id": mark.bank_id or None,
        "check": Decimal(mark.cheque) if plain_number else mark.cheque or None,
        "bank_total": mark.total,
        "bank_part": mark.part,
    }
    return ((key + _suffix(position), value) for key, value in values.items() if value is not None)
