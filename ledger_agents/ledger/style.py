"""Learns a file's indents, alignment and decimal places, so that new entries look like the user's own."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Literal, TypeVar

from ledger_agents.domain.entries import (
    Transaction,
)
from ledger_agents.ledger.source_text import FileText, LedgerText

_SAMPLE = 30  # the file's last transactions
_LEDGER_SAMPLE = 2000  # the ledger's last transactions, for what the file's do not show
_GROUPED_FROM = 1000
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


def style_in(file: FileText, text: LedgerText) -> Style:
    """Returns the file's style. Where its last entries lack a currency or a large number, the ledger's decide."""
    style, recent = _style_of(file), text.books.transactions[-_LEDGER_SAMPLE:]
    own = [entry for entry in file.entries[-_LEDGER_SAMPLE:] if isinstance(entry, Transaction)]
    grouped = _grouping(own, text) or _grouping(recent, text) or [False]
    return replace(style, thousands=_usual(grouped)[0], places=_places(recent) | dict(style.places))


def _grouping(entries: Sequence[Transaction], text: LedgerText) -> list[bool]:
    """Returns, for each of the last large amounts, whether it is written with commas."""
    large = ((t, p) for t in reversed(entries) for p in t.postings if not p.elided and abs(p.number) >= _GROUPED_FROM)
    lines = (_line(text[entry.file], entry.line + posting.row) for entry, posting in islice(large, _SAMPLE))
    return ["," in found["number"] for line in lines if (found := _POSTING.match(line + "\n"))]


def _style_of(file: FileText) -> Style:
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
        places=_places(sample),
    )


def _line(file: FileText, line: int) -> str:
    return file.lines(line).decode(errors="replace")


def _usual(values: Iterable[_T]) -> tuple[_T, int]:
    return Counter(values).most_common(1)[0]


def _places(sample: Sequence[Transaction]) -> dict[str, int]:
    written = (posting for entry in sample for posting in entry.postings if not posting.elided)
    seen = Counter((p.currency, -int(p.number.as_tuple().exponent)) for p in written)
    return {currency: min(places, _MOST_PLACES) for (currency, places), _ in reversed(seen.most_common())}
