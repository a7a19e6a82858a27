"""Cuts a document where another account or month may begin. The arithmetic decides which cuts stand."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ledger_agents.statements.pdf.document import Document, Table
from ledger_agents.statements.pdf.labels import Figure, TokenRow, account_number


@dataclass(frozen=True, eq=False)
class Part:
    """The tables of a single statement, with all that is printed between the statements before and after."""

    tables: Sequence[Table]
    figures: Sequence[Figure]
    outside: Sequence[TokenRow]

    @cached_property
    def start(self) -> int:
        return self.tables[0].start

    @cached_property
    def end(self) -> int:
        return self.tables[-1].end


class Cutter:
    def __init__(self, document: Document) -> None:
        self._tables = document.tables
        self._figures = sorted(document.figures, key=lambda figure: figure.at.index)
        self._outside = sorted(document.outside, key=lambda at: at.index)
        self._length = len(document.rows)

    def _between(self, start: int, end: int) -> tuple[list[Figure], list[TokenRow]]:
        first, last = (bisect_left(self._figures, index, key=lambda f: f.at.index) for index in (start, end))
        top, bottom = (bisect_left(self._outside, index, key=lambda at: at.index) for index in (start, end))
        return self._figures[first:last], self._outside[top:bottom]

    def part(self, first: int, end: int) -> Part:
        """Returns the part that has a range of the tables."""
        start = self._tables[first - 1].end + 1 if first else 0
        stop = self._tables[end].start if end < len(self._tables) else self._length
        return Part(self._tables[first:end], *self._between(start, stop))

    def cuts(self) -> list[int]:
        """Returns the index of each table that may begin a statement, and lastly the number of tables."""
        figures, rows = self._between(0, self._tables[0].start)
        openings = {abs(figure.token.value) for figure in figures if figure.kind == "opening"}
        numbers, cuts = set(map(account_number, rows)) | {""}, []
        for index, (before, table) in enumerate(pairwise(self._tables), 1):
            figures, rows = self._between(before.end + 1, table.start)
            kinds = [figure.kind for figure in figures]
            opened = {abs(figure.token.value) for figure in figures if figure.kind == "opening"}
            named = set(map(account_number, rows))
            reopened = "closing" in kinds and bool({"opening", "carried"} & set(kinds[kinds.index("closing") :]))
            if opened - openings or named - numbers or reopened or kinds.count("balance") > 1:
                cuts.append(index)
                openings = opened
            numbers |= named
        return [*cuts, len(self._tables)]
