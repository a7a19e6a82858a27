"""Lines up a page's words in rows, and the words of a row in cells."""

import re
import statistics
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

from ledger_agents.statements.text import clean

_CELL_GAP = 0.7  # of the text's height; a space is narrower, even in a typewriter's font
_SAME_ROW = 0.45
_LARGE = 2.2  # times the usual height: a title or a watermark, which belongs to no row that it crosses
_LEADER = re.compile(r"[._·…]{3,}|[|│]")
_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05ea\u0621-\u064a]")
_MIRROR = 2000  # points
_SENTENCE = 9  # words in lower case


class Word(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, slots=True, eq=False)
class Row:
    page: int
    cells: tuple[tuple[Word, ...], ...]
    left: float
    top: float
    right: float
    bottom: float
    angle: float
    scanned: bool
    mirrored: bool = False  # its page runs from right to left, and its places are measured from the right

    @property
    def printed_edges(self) -> tuple[float, float]:
        return (_MIRROR - self.right, _MIRROR - self.left) if self.mirrored else (self.left, self.right)

    @property
    def text(self) -> str:
        return " ".join(word.text for cell in self.cells for word in cell)

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def gap_to(self, below: "Row") -> float:
        """Returns the space down to another row in heights of text, which is endless across pages."""
        return (below.top - self.bottom) / max(self.height, 1) if below.page == self.page else float("inf")


def is_sentence(cell: Sequence[Word]) -> bool:
    """Returns whether a cell is running text, such as a notice, whose figures are none of the statement's."""
    return len(cell) > _SENTENCE and sum(word.text.islower() for word in cell) >= _SENTENCE


def rows_of(found: Iterable[Sequence[Any]], page: int, angle: float, scanned: bool) -> list[Row]:
    """Returns a page's rows from the top down."""
    words = [piece for each in found for piece in _without_leaders(Word(*each))]
    if not words:
        return []
    large = _LARGE * statistics.median(word.bottom - word.top for word in words)
    groups = [
        *_level([word for word in words if word.bottom - word.top <= large]),
        *_level([word for word in words if word.bottom - word.top > large]),
    ]
    rows = sorted((_row(group, page, angle, scanned) for group in groups), key=lambda row: row.top + row.bottom)
    backwards = sum(bool(_RIGHT_TO_LEFT.search(word.text)) for word in words if not word.text.isascii())
    is_mirrored = backwards > sum(word.text.isascii() and word.text.isalpha() for word in words) / 2
    return list(map(_mirrored, rows)) if is_mirrored else rows


def _mirrored(row: Row) -> Row:
    """Returns a row as it is read from the right. Numbers and Latin words keep their order among themselves."""
    cells = []
    for cell in reversed(row.cells):
        words: list[Word] = []
        for backwards, found in groupby(reversed(cell), lambda word: bool(_RIGHT_TO_LEFT.search(word.text))):
            run = list(found)
            shift = _MIRROR - run[0].right - run[-1].left
            words += (
                [word._replace(left=_MIRROR - word.right, right=_MIRROR - word.left) for word in run]
                if backwards
                else [word._replace(left=word.left + shift, right=word.right + shift) for word in reversed(run)]
            )
        cells.append(tuple(words))
    return replace(row, cells=tuple(cells), left=_MIRROR - row.right, right=_MIRROR - row.left, mirrored=True)


def _without_leaders(word: Word) -> Iterator[Word]:
    """Yields the parts of a word that dots or rules join, as in `Total.....12.00`."""
    text = word.text if word.text.isascii() else clean(word.text)
    if not _LEADER.search(text):
        yield from [word._replace(text=text)] if text != word.text and text else [word] if text else []
        return
    step = (word.right - word.left) / len(text)
    for part in re.finditer(r"\S+", _LEADER.sub(lambda leader: " " * len(leader[0]), text)):
        start = part.start() + (text[part.start() - 1] in "|│") * bool(part.start()) / 2  # a rule parts cells
        yield word._replace(text=part[0], left=word.left + step * start, right=word.left + step * part.end())


def _level(words: list[Word]) -> list[list[Word]]:
    groups: list[list[Word]] = []
    total = 0.0  # of the middles of the last group's words
    for word in sorted(words, key=lambda word: word.top + word.bottom):
        middle = (word.top + word.bottom) / 2
        if groups and middle - total / len(groups[-1]) <= _SAME_ROW * (word.bottom - word.top):
            groups[-1].append(word)
            total += middle
        else:
            groups.append([word])
            total = middle
    return groups


def _row(words: list[Word], page: int, angle: float, scanned: bool) -> Row:
    top, bottom = words[len(words) // 2].top, words[len(words) // 2].bottom
    words.sort(key=lambda word: word.left)
    height, cells = bottom - top, [[words[0]]]
    for word in words[1:]:
        last = cells[-1][-1]
        gap = word.left - last.right
        if word.text == last.text and word.left - last.left < height / 6:  # printed twice, to look bold
            continue
        if gap > _CELL_GAP * height or (gap < -height / 2 and not scanned):
            cells.append([word])
        elif abs(gap) < height / 14 and not scanned and not (last.text[-1].isalpha() and word.text[0].isdigit()):
            cells[-1][-1] = last._replace(text=last.text + word.text, right=word.right)
        else:
            cells[-1].append(word)
    right = max(word.right for word in words)
    return Row(page, tuple(map(tuple, cells)), words[0].left, top, right, bottom, angle, scanned)
