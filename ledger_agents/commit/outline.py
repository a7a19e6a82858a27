"""Cuts a ledger file into entries without Beancount, since undo and recovery must work on any text."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from ledger_agents.domain.record import sha256
from ledger_agents.domain.syntax import DATE
from ledger_agents.ledger.source_text import KEYWORDS, FileText

_HEAD = re.compile(rb"\n(%b)" % b"|".join([DATE.encode(), *KEYWORDS]))
_FINGERPRINT = 12


def squeezed(text: bytes) -> bytes:
    """Returns the text with single spaces, so that realigning it or changing its line ends makes no difference."""
    return b" ".join(text.split())


def fingerprint(text: bytes) -> str:
    return sha256(squeezed(text))[:_FINGERPRINT]


class Block(NamedTuple):
    """An entry, or an undated line such as an `include`."""

    start: int
    day: bytes  # its date or keyword
    text: bytes
    fingerprint: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Outline:
    def __init__(self, content: bytes) -> None:
        self.content = content
        heads = [(head.start(), head[1]) for head in _HEAD.finditer(b"\n" + content)]
        self._starts = [start for start, _ in heads] + [len(content)]
        self._days = [day for _, day in heads]
        self._blocks: dict[int, Block] = {}

    def around(self, start: int, end: int) -> list[Block]:
        """Returns the blocks that begin in the range, and the block above, which the range may continue."""
        first, stop = bisect_left(self._starts, start), bisect_left(self._starts, end)
        return [self._block(index) for index in range(max(first - 1, 0), stop)]

    def on_days(self, days: Iterable[bytes]) -> dict[bytes, list[Block]]:
        found: dict[bytes, list[Block]] = {day: [] for day in days}
        for index, day in enumerate(self._days):
            if day in found:
                found[day].append(self._block(index))
        return found

    def after_day(self, day: bytes) -> int:
        """Returns the offset where the last entry up to the day ends, or else the end of the file."""
        earlier = [(other, index) for index, other in enumerate(self._days) if other <= day]
        return self._block(max(earlier)[1]).end if earlier else len(self.content)

    def _block(self, index: int) -> Block:
        if index not in self._blocks:
            start = self._starts[index]
            chunk = FileText(self.content[start : self._starts[index + 1]], [])
            text = chunk.lines(1, chunk.after_entry(1))
            self._blocks[index] = Block(start, self._days[index], text, fingerprint(text))
        return self._blocks[index]
