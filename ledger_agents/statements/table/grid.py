"""A grid holds the rows of text that a CSV file, a spreadsheet or a web page yields."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from ledger_agents.statements.file import FileContext
from ledger_agents.statements.limits import MAX_CELLS, MAX_COLUMNS, MAX_LINES, check_count

_MAX_TITLE_ROWS = 1000
# What banks put around a cell so that spreadsheets keep it as text
_GUARDED = re.compile(r"""="(.*)"|'(.*)'|['`](.+)|=([-+]?[\d.,]+)""", re.DOTALL)
_PADDING = " \t\r\n\xa0\u3000\u200b\u200e\u200f\ufeff"


class Row(NamedTuple):
    number: int
    cells: list[str]

    def __str__(self) -> str:
        return " | ".join(filter(None, self.cells))

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


Grid = list[Row]
NumberedCells = tuple[int, list[str]]  # a row as its format hands it over


class Ending(NamedTuple):
    """The last row of a text file, where no line end shows that the row is whole."""

    row: int
    cells: int  # how many cells the row has
    last_cell: Literal["bare", "open", "closed"]  # with no quotation marks, inside them, or after them


def grid_of(rows: Iterable[NumberedCells], context: FileContext) -> Grid:
    """Returns the rows that are not empty, with padding and spreadsheet guards taken off their cells."""
    grid, widest = [], 0
    for number, written in rows:
        cells = [_bare(cell) if cell[:1] in "='`" and cell else cell for cell in [c.strip(_PADDING) for c in written]]
        if not any(cells):
            continue
        if len(cells) > widest:
            while len(cells) > MAX_COLUMNS and not cells[-1]:
                cells.pop()
            widest = len(cells)
            check_count(context.name, widest, MAX_COLUMNS, "columns")
        grid.append(Row(number, cells))
    check_count(context.name, len(grid) - _MAX_TITLE_ROWS, MAX_LINES)
    check_count(context.name, len(grid) * widest, MAX_CELLS, "cells")
    return grid


def _bare(cell: str) -> str:
    found = _GUARDED.fullmatch(cell)
    return found[found.lastindex or 0].strip() if found else cell
