"""A document's tables and their entries, and the figures around them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ledger_agents.statements.pdf.labels import Figure, TokenRow
from ledger_agents.statements.pdf.tokens import Token


@dataclass(slots=True, eq=False)
class Entry:
    """Rows that may be a line: a date, unless that of the entry before applies, some text and some amounts."""

    rows: list[TokenRow]
    dates: list[Token]
    amounts: list[Token]
    texts: list[Token]
    doubtful: bool = False  # it may be a summary, or stand outside the table
    of_statement: bool = False  # it stands below the table, and takes the day of the statement
    stray: bool = False  # its table is small, and unlike the statement's
    cells: dict[int, Token] = field(default_factory=dict)  # its amounts by column
    number: int = 0  # from 1, in the whole document


@dataclass(slots=True, eq=False)
class Table:
    header: list[Token]
    headings: list[str]  # the short rows of text above it, the nearest first
    first_on_page: bool
    entries: list[Entry] = field(default_factory=list)
    listed: bool = False  # its entries stand side by side
    totalled: bool = False

    @property
    def start(self) -> int:
        return self.entries[0].rows[0].index

    @property
    def end(self) -> int:
        return next(e for e in reversed(self.entries) if not e.doubtful or e is self.entries[0]).rows[-1].index

    @property
    def page(self) -> int:
        return self.entries[0].rows[0].row.page


@dataclass(slots=True)
class Document:
    rows: Sequence[TokenRow]
    tables: list[Table] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    outside: list[TokenRow] = field(default_factory=list)  # the rows that are in no entry


def doubt_ends(document: Document) -> None:
    """Takes the first and last entries for possible balances, if they alone have some word."""
    entries = [entry for table in document.tables for entry in table.entries if entry.dates]
    if len(entries) < 4 or any(figure.kind in ("opening", "closing") for figure in document.figures):
        return
    first, last, others = (
        {word for entry in some for token in entry.texts for word in token.text.lower().split() if word.isalpha()}
        for some in (entries[:1], entries[-1:], entries[1:-1])
    )
    ends = (entries[0], entries[-1])
    if first != last and first & last - others and all(len(e.amounts) == 1 and not e.doubtful for e in ends):
        for entry in ends:
            entry.doubtful = True
            document.figures.append(Figure(entry.rows[0], entry.amounts[0], "", "balance"))
