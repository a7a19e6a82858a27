"""Keeps the table, the header and the rows that are in hand while a document is read from the top down."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ledger_agents.statements.pdf.document import Document, Entry, Table
from ledger_agents.statements.pdf.labels import (
    TokenRow,
    kind_of,
)
from ledger_agents.statements.pdf.panels import Panels
from ledger_agents.statements.pdf.tokens import CLOCK, Token
from ledger_agents.statements.vocabulary import header_meanings

INDENT = 6  # points
NEAR = 1.3  # heights of text between the rows of a single entry
STACKED = 0.5  # heights of text between two dates of a single entry
WIDER = 0.25  # heights of text by which a gap between entries exceeds a gap within one
FAR = 5  # heights of text between the entries of a single table


class Gathering:
    def __init__(self, rows: Sequence[TokenRow]) -> None:
        self.document = Document(rows)
        self.header: list[Token] = []
        self.header_row: TokenRow | None = None
        self.table: Table | None = None  # the last on this page
        self.open = False  # the next dated row belongs to that table
        self.page = 0
        self.headings: list[str] = []
        self.waiting: list[TokenRow] = []  # rows without an amount since the last entry
        self.day: list[Token] = []  # of an entry that has begun, and may end on the next page
        self.opened: tuple[TokenRow, list[Token]] | None = None  # a dated balance that starts a table
        self.once_a_day = False  # entries without a date have been seen
        self.panels = Panels()
        self.amounts_last = False  # entries have their amounts below their first row
        self.shares_dates = sum(_is_second_of_its_day(*pair) for pair in pairwise(rows[:500])) > 1
        self.runs_on = all(
            len(at.row.cells) == 1 for at in rows[:300] if at.of("money") and at.of("date")
        )  # no columns
        self.date_edges = Counter(round(t.left / INDENT) for at in rows if at.of("money") for t in at.of("date"))

    def under(self, token: Token, meanings: frozenset[str] | set[str]) -> bool:
        return any(cell.overlaps(token) and header_meanings(cell.text) & meanings for cell in self.header)

    def follows_opening(self, at: TokenRow) -> bool:
        return bool(self.opened and self.opened[0].index == at.index - 1)

    def continues(self, at: TokenRow) -> bool:
        """Returns whether a row of text goes on with an entry, or leads into the next."""
        entry = self.table.entries[-1] if self.table and self.open else None
        before = self.waiting or (entry.rows if entry else [])
        if not before:
            return False
        dated = next((row for row in self.waiting if row.of("date")), None) or next(
            (e.rows[0] for e in reversed(self.table.entries if self.table else []) if e.dates), before[0]
        )
        date = next(iter(dated.of("date")), None)
        indented = not date or date is not dated.tokens[0] or at.row.left > date.left + INDENT
        indented |= len(dated.tokens) == 1 and not at.of("date")  # a date that heads its day's entries
        stacked_date = bool(
            date and (at.of("date", "number") or CLOCK.match(at.row.text)) and len(at.tokens[0].text) < 12
        )
        return before[-1].row.gap_to(at.row) < (2 * NEAR if indented else STACKED * stacked_date) and (
            indented or stacked_date
        )

    def resumes(self, at: TokenRow, amounts: list[Token]) -> bool:
        """Returns whether an undated row at the top of a page goes on with the last day of the page before."""
        before = self.document.tables[-1] if self.document.tables else None
        if not before or before.page != at.row.page - 1 or before.totalled:
            return False
        entries = [entry for entry in before.entries if not entry.doubtful]
        aligned = all(any(t.overlaps(other) for e in entries for other in e.amounts) for t in amounts)
        under_header = self.header_row is not None and self.header_row.row.page == at.row.page
        return (aligned or under_header) and (bool(self.day) or self.once_a_day)

    def take_stacked(self, at: TokenRow, date: Token) -> TokenRow | None:
        """Takes the waiting row whose date stands right above this date, and nearer to it than to the entry before."""
        above = self.waiting[-1] if self.waiting else None
        if not above or len(dates := above.of("date")) != 1 or not dates[0].overlaps(date):
            return None
        gap, earlier = above.row.gap_to(at.row), self.document.rows[max(above.index - 1, 0)]
        is_alike = dates[0].yearless == date.yearless and abs(len(dates[0].text) - len(date.text)) < 2
        return (
            self.waiting.pop() if is_alike and gap < STACKED and earlier.row.gap_to(above.row) > gap + WIDER else None
        )

    def settle(self, following: TokenRow | None = None) -> list[TokenRow]:
        """Gives the waiting rows to the last entry, and returns those that stand nearer to the following row."""
        waiting, self.waiting = self.waiting, []
        entry = self.table.entries[-1] if self.table and self.open else None
        cut = len(waiting) if entry else 0
        if entry and following and waiting:
            chain = [entry.rows[-1], *waiting, following]
            gaps = [upper.row.gap_to(lower.row) for upper, lower in pairwise(chain)]
            cut = gaps.index(max(gaps)) if max(gaps) > gaps[-1] + WIDER else cut
        for at in waiting[:cut]:
            if entry and entry.rows[-1].row.gap_to(at.row) < NEAR and len(at.tokens) > len(at.of("date")):
                entry.rows.append(at)
                entry.texts += at.of("text", "number")
            else:
                self.document.outside.append(at)
        if entry and following:
            return waiting[cut:]
        self.document.outside += waiting[cut:]
        return []

    def add(self, entry: Entry) -> Table:
        far = self.table and self.table.entries[-1].rows[-1].row.gap_to(entry.rows[0].row) > FAR
        if not self.table or not self.open or far:
            self.table = Table(self.header, self.headings[:3], first_on_page=not self.table)
            self.document.tables.append(self.table)
        self.table.entries.append(entry)
        self.open, self.headings, self.day = True, [], []
        return self.table


def _is_second_of_its_day(above: TokenRow, at: TokenRow) -> bool:
    if not above.tokens or above.tokens[0].kind != "date" or at.of("date") or not at.words:
        return False
    in_line = any(token.apart and token.overlaps(other) for token in at.of("money") for other in above.of("money"))
    return in_line and not kind_of(at.words)
