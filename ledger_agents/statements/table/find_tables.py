"""Finds the tables in a grid, each with its header, its rows and the titles above it."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest

from ledger_agents.statements.amounts import amount_parts
from ledger_agents.statements.dates import date_parts, is_date
from ledger_agents.statements.table.grid import Grid, Row
from ledger_agents.statements.text import clean
from ledger_agents.statements.vocabulary import cell_meaning, header_meanings

MONEY = frozenset({"amount", "debit", "credit"})
TEXTS = frozenset({"description", "note", "counterparty", "payee", "payer", "kind", "reference"})
_SAMPLE = 200
_LONGEST_CODE = 8  # of a kind of record
_REACH = 6  # rows from a header to its first line


@dataclass(slots=True)
class Table:
    header: list[str]  # empty if it has none
    titles: list[Row] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    has_trailer: bool = False  # records follow the lines to check them, and are among the titles

    @property
    def meanings(self) -> frozenset[str]:
        return frozenset().union(*map(header_meanings, self.header))

    @property
    def layout(self) -> str:
        if self.header:
            return ", ".join(name.lower() for name in self.header if name)
        return f"{Counter(len(row.cells) for row in self.rows[:_SAMPLE]).most_common(1)[0][0]} columns with no header"


def _is_value(cell: str) -> bool:
    return bool(cell) and bool(date_parts(cell) or amount_parts(cell))


def has_values(row: Row) -> bool:
    return any(map(_is_value, row.cells))


def looks_like_line(row: Row) -> bool:
    """Returns whether the row has a date, and a number in another cell."""
    dated = next((index for index, cell in enumerate(row.cells) if is_date(cell)), None)
    return dated is not None and any(amount_parts(cell) for index, cell in enumerate(row.cells) if index != dated)


def _names_columns(cells: list[str]) -> bool:
    """Returns whether the cells name a column of dates and a column of money."""
    named = [header_meanings(cell) for cell in cells if cell]
    return any("date" in meanings for meanings in named) and any(m & MONEY and "date" not in m for m in named)


def _is_subheader(row: Row) -> bool:
    known = sum(bool(header_meanings(cell)) for cell in row.cells)
    return known > 1 and not has_values(row) and not cell_meaning(row.cells[0])


def _header_at(grid: Grid, index: int) -> tuple[list[str], int]:
    """Returns the header that starts at this row, if any, and how many rows it takes."""
    cells = grid[index].cells
    if grid[index].filled < 2:
        return [], 0
    if index + 1 < len(grid) and _is_subheader(below := grid[index + 1]) and not _names_columns(below.cells):
        both = [f"{upper} {lower}" for upper, lower in zip_longest(cells, below.cells, fillvalue="")]
        if _names_columns(both):
            return [clean(name) for name in both], 2
    return ([clean(name) for name in cells], 1) if _names_columns(cells) else ([], 0)


def tables_in(grid: Grid) -> list[Table]:
    tables = [Table([])]
    resume = 0
    for index, row in enumerate(grid):
        if index < resume:
            continue
        likely = not has_values(row) and (index < _SAMPLE or any(map(has_values, grid[index + 1 : index + _REACH])))
        header, height = _header_at(grid, index) if likely else ([], 0)
        if header:
            tables.append(Table(header, [Row(row.number, header)]))
            resume = index + height
        else:
            tables[-1].rows.append(row)
    if len(tables) == 1:
        return _between_records(grid) or _by_shape(grid)
    return _with_titles(tables)


def _with_titles(found: list[Table]) -> list[Table]:
    """Returns the tables with the rows before each as its titles. A small table of totals counts as titles."""
    described = any(table.meanings & TEXTS for table in found)
    tables: list[Table] = []
    titles: list[Row] = []
    for table in found:
        if not table.header or (described and not table.meanings & TEXTS and len(table.rows) < 3):
            titles += table.titles + table.rows
            continue
        if tables and not titles:
            titles = _take_trailing_titles(tables[-1])
        table.titles, titles = titles, []
        tables.append(table)
    if tables:
        tables[-1].titles += titles
    return tables


def _take_trailing_titles(table: Table) -> list[Row]:
    """Removes and returns the rows at a table's end that are the next table's titles.

    They start at the first row after the lines that opens with a word and is not a total.
    """
    rows, start = table.rows, len(table.rows)
    while start and not looks_like_line(rows[start - 1]) and not _is_partial_line(rows[start - 1], table.header):
        start -= 1
    while start < len(rows) and (
        not rows[start].cells[0] or cell_meaning(rows[start].cells[0]) in ("closing", "total")
    ):
        start += 1
    titles = rows[start:]
    del rows[start:]
    return titles


def _is_partial_line(row: Row, header: list[str]) -> bool:
    """Returns whether the row has a date or an amount in the right column, as a pending or damaged line has."""
    cells = list(zip(map(header_meanings, header), row.cells, strict=False))
    dated = any("date" in meanings and is_date(cell) for meanings, cell in cells)
    priced = row.filled > 2 and any(meanings & MONEY and amount_parts(cell) for meanings, cell in cells)
    labelled = row.cells[0].endswith(":") or bool(header_meanings(row.cells[0]) & {"account", "balance", "period"})
    return (dated or priced) and not labelled


def _between_records(grid: Grid) -> list[Table]:
    """Finds the lines of a file whose rows start with their kind, as with H, D and T for header, detail and trailer."""
    code = grid[len(grid) // 2].cells[0] if grid else ""
    if not code or len(code) > _LONGEST_CODE or is_date(code):
        return []
    places = [index for index, row in enumerate(grid) if row.cells[0] == code]
    head, rows, trailer = grid[: places[0]], grid[places[0] : places[-1] + 1], grid[places[-1] + 1 :]
    if len(rows) != len(places) or not head or not trailer or not any(map(looks_like_line, rows[:_SAMPLE])):
        return []
    shapes = {_kinds(row) for row in rows[:_SAMPLE]}
    for row in (*head, *trailer):
        is_line = looks_like_line(row) and any(_fits(_kinds(row), shape) for shape in shapes)
        if is_line or not row.cells[0] or len(row.cells[0]) > _LONGEST_CODE or is_date(row.cells[0]):
            return []
    if not all(map(has_values, head)):  # it may name the columns
        return []
    head, rows, trailer = ([Row(r.number, ["", *r.cells[1:]]) for r in its] for its in (head, rows, trailer))
    return [Table([], [*head, *trailer], rows, has_trailer=True)]


def _kinds(row: Row) -> tuple[str, ...]:
    return tuple(c and ("date" if is_date(c) else "number" if amount_parts(c) else "text") for c in row.cells[1:])


def _fits(kinds: tuple[str, ...], shape: tuple[str, ...]) -> bool:
    return all(one == other or not one or not other for one, other in zip(kinds, shape, strict=False))


def _by_shape(grid: Grid) -> list[Table]:
    """Finds a table with no header in a known language. It starts at the first row of the commonest shape."""

    def shape(row: Row) -> int:
        return next(index for index, cell in enumerate(row.cells) if is_date(cell))

    lines = [(index, row) for index, row in enumerate(grid[: _SAMPLE * 5]) if looks_like_line(row)][:_SAMPLE]
    if not lines:
        return []
    usual = Counter(shape(row) for _, row in lines).most_common(1)[0][0]
    first, example = next((index, row) for index, row in lines if shape(row) == usual)
    filled = min(row.filled for _, row in lines if shape(row) == usual)
    for index in reversed(range(first)):
        row = grid[index]
        if not has_values(row) and row.cell(usual) and row.filled >= filled:
            return [Table([clean(name) for name in row.cells], grid[:index], grid[index + 1 :])]
    # A first line whose date is damaged must not pass for a title.
    while first and _same_shape(grid[first - 1], example):
        first -= 1
    return [Table([], grid[:first], grid[first:])]


def _same_shape(row: Row, example: Row) -> bool:
    if len(row.cells) != len(example.cells):
        return False
    return any(_is_value(one) and _is_value(other) for one, other in zip(row.cells, example.cells, strict=True))
