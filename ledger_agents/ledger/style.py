"""Learns a file's indents, alignment and decimal places, so that new entries look like the user's own."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, TypeVar

from ledger_agents.domain.entries import (
    Transaction,
)
from ledger_agents.ledger.source_text import FileText

_SAMPLE = 30  # the file's last transactions
_POSTING = re.compile(r"(?P<indent>[ \t]+)(?:\S[ \t]+)?\S+(?P<gap>[ \t]+)(?P<number>[-+]?[\d,]+(?:\.\d*)?)\s")
_METADATA = re.compile(r"([ \t]+)[a-z][\w-]*:")
_MOST_PLACES = 8
_T = TypeVar("_T")


@dataclass(frozen=True)
class Style:
    indent: str = "  "
    posting_meta_indent: str = "    "
    align: Literal["start", "end", "gap"] = "end"  # what stays the same from one amount to the next
    column: int = 52
    gap: str = "  "
    blank_between: bool = True
    thousands: bool = False
    places: Mapping[str, int] = field(default_factory=dict)  # by currency


def style_of(file: FileText) -> Style:
    sample = list(islice((entry for entry in reversed(file.entries) if isinstance(entry, Transaction)), _SAMPLE))
    rows = [entry.line + posting.row for entry in sample for posting in entry.postings]
    postings = [found for row in rows if (found := _POSTING.match(_line(file, row) + "\n"))]
    if not postings:
        return Style()
    indent, _ = _usual(found["indent"] for found in postings)
    below = [found[1] for row in rows if (found := _METADATA.match(_line(file, row + 1)))]
    gap, same_gap = _usual(found["gap"] for found in postings)
    start, same_start = _usual(found.start("number") for found in postings)
    end, same_end = _usual(found.end("number") for found in postings)
    most = max(same_end, same_start, same_gap)
    return Style(
        indent,
        _usual(below)[0] if below else indent * 2,
        "end" if same_end == most else "start" if same_start == most else "gap",
        end if same_end == most else start,
        gap,
        len(sample) == 1 or any(entry.line > 1 and not file.lines(entry.line - 1).strip() for entry in sample[:-1]),
        any("," in found["number"] for found in postings),
        _places(sample),
    )


def _line(file: FileText, line: int) -> str:
    return file.lines(line).decode(errors="replace")


def _usual(values: Iterable[_T]) -> tuple[_T, int]:
    return Counter(values).most_common(1)[0]


def _places(sample: list[Transaction]) -> dict[str, int]:
    seen = Counter((p.currency, -int(p.number.as_tuple().exponent)) for entry in sample for p in entry.postings)
    return {currency: min(places, _MOST_PLACES) for (currency, places), _ in reversed(seen.most_common())}
