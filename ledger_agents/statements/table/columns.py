"""Describes each column of a table: its header's meanings, a sample of its cells, and the kind of their values."""

import datetime as dt
import re
from collections.abc import Callable, Sequence
from itertools import islice, zip_longest
from typing import Literal

from msgspec import Struct

from ledger_agents.statements.amounts import BLANKS, amount_parts
from ledger_agents.statements.dates import is_date, loose_date_parts
from ledger_agents.statements.table.find_tables import MONEY, TEXTS, Table, has_values, looks_like_line
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.vocabulary import currency_of, header_meanings

Kind = Literal["empty", "date", "number", "currency", "text"]

SAMPLE = 120
_MOST = 0.6
_WORD = re.compile(r"(?<!\w)[^\W\d_]{2,}(?!\w)|[\u2e80-\ud7ff]")
_CODE = re.compile(r"0\d+|\d{10,}|[\d ]{14,}")


class Column(Struct, eq=False):
    index: int
    header: str
    meanings: frozenset[str]
    sample: list[str]  # its first cells that are not blank
    kind: Kind = "empty"

    def means(self, *meanings: str) -> bool:
        return not self.meanings.isdisjoint(meanings)

    def cells(self, rows: Sequence[Row]) -> list[str]:
        index = self.index
        return [cells[index] if index < len(cells) else "" for _, cells in rows]

    def mostly(self, test: Callable[[str], object], share: float = _MOST) -> bool:
        """Returns whether at least this share of the sampled cells pass the test."""
        return bool(self.sample) and sum(bool(test(cell)) for cell in self.sample) >= share * len(self.sample)

    @property
    def name(self) -> str:
        return f'"{self.header}"' if self.header else f"column {self.index + 1}"

    @property
    def has_words(self) -> bool:
        return self.kind == "text" and self.mostly(_WORD.search, 0.5)

    @property
    def holds_codes(self) -> bool:
        """Whether the column's numbers are codes, such as account or document numbers."""
        return any(map(_CODE.fullmatch, self.sample))

    @property
    def spelled_as_money(self) -> bool:
        return any(not cell.isdecimal() for cell in self.sample if amount_parts(cell))


def columns_of(table: Table, latest: dt.date | None) -> list[Column]:
    """Returns the table's columns. `latest` is the last date in the titles, and supplies a missing year."""
    # Remarks would drown the few lines of a short table. In a long one, looking for them costs more than it gains.
    telling = has_values if table.header else looks_like_line
    rows = table.rows if len(table.rows) > 10 * SAMPLE else list(filter(telling, table.rows))
    values = zip_longest(*(row.cells for row in rows), fillvalue="")
    columns = []
    for index, (name, cells) in enumerate(zip_longest(table.header, values)):
        sample = list(islice((cell for cell in cells or () if cell not in BLANKS), SAMPLE))
        column = Column(index, name or "", header_meanings(name or ""), sample)
        column.kind = _kind(column, latest)
        columns.append(column)
    return columns


def _kind(column: Column, latest: dt.date | None) -> Kind:
    if not column.sample:
        return "empty"
    if column.meanings == {"description"}:  # even if this file's few texts are all numbers
        return "text"
    if column.means("date") and not column.means(*MONEY, "balance", "currency"):
        if column.mostly(lambda cell: loose_date_parts(cell, latest), 0.3):
            return "date"
    elif column.mostly(is_date) and not (column.means(*MONEY, "identifier") and column.mostly(str.isdecimal)):
        return "date"
    if column.mostly(amount_parts):
        return "number"
    if column.means("currency"):
        return "currency" if column.mostly(is_commodity) else "text"
    return "currency" if column.mostly(currency_of, 0.9) and not column.means(*TEXTS, "unrelated") else "text"


def spread(rows: Sequence[Row]) -> Sequence[Row]:
    """Returns the rows, or an even sample of a long table's."""
    return rows[:: len(rows) // (10 * SAMPLE) + 1]


def is_commodity(cell: str) -> bool:
    return currency_of(cell) is not None or bool(re.fullmatch(r"[A-Z]{3,5}", cell))
