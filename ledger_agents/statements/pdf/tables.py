"""Gathers a document's rows into tables of entries. A table ends at a heading, a header or the end of its page."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import pairwise

from ledger_agents.statements.pdf.document import Document, Entry, Table, doubt_ends
from ledger_agents.statements.pdf.labels import (
    MONEY_HEADERS,
    Figure,
    TokenRow,
    figures_in,
    is_header,
    kind_of,
    side_of,
    stacked,
)
from ledger_agents.statements.pdf.panels import Panels
from ledger_agents.statements.pdf.periods import starts_with_period
from ledger_agents.statements.pdf.rows import is_sentence
from ledger_agents.statements.pdf.tokens import CLOCK, Token
from ledger_agents.statements.vocabulary import header_meanings, is_summary, printed_meanings

_INDENT = 6  # points
_NEAR = 1.3  # heights of text between the rows of a single entry
_FAR = 5  # heights of text between the entries of a single table
_MOST_TRAILING = 6
_LONGEST_HEADING = 70


def document_of(rows: Sequence[TokenRow], aside: Container[int]) -> Document:
    """Returns the tables of the rows. The rows whose indexes are `aside` are no part of any table."""
    gatherer = _Gatherer(rows)
    for at in rows:
        if at.index in aside:
            gatherer.set_aside(at)
        else:
            gatherer.take(at)
    gatherer.settle()
    doubt_ends(gatherer.document)
    number = 0
    for table in gatherer.document.tables:
        for entry in table.entries:
            entry.number = number = number + 1
    return gatherer.document


def _label(at: TokenRow) -> str:
    """Returns the words before a row's first amount. Those after it may belong to a box beside the table."""
    edge = min((token.left for token in at.of("money")), default=float("inf"))
    return " ".join(token.text for token in at.of("text") if token.left < edge) or at.words


def _is_second_of_its_day(above: TokenRow, at: TokenRow) -> bool:
    if not above.tokens or above.tokens[0].kind != "date" or at.of("date") or not at.words:
        return False
    in_line = any(token.apart and token.overlaps(other) for token in at.of("money") for other in above.of("money"))
    return in_line and not kind_of(at.words)


class _Gatherer:
    def __init__(self, rows: Sequence[TokenRow]) -> None:
        self.document = Document(rows)
        self._header: list[Token] = []
        self._header_row: TokenRow | None = None
        self._table: Table | None = None  # the last on this page
        self._open = False  # the next dated row belongs to that table
        self._page = 0
        self._headings: list[str] = []
        self._waiting: list[TokenRow] = []  # rows without an amount since the last entry
        self._day: list[Token] = []  # of an entry that has begun, and may end on the next page
        self._opened: tuple[TokenRow, list[Token]] | None = None  # a dated balance that starts a table
        self._once_a_day = False  # entries without a date have been seen
        self._panels = Panels()
        self._amounts_last = False  # entries have their amounts below their first row
        self._shares_dates = sum(_is_second_of_its_day(*pair) for pair in pairwise(rows[:500])) > 1
        self._runs_on = all(
            len(at.row.cells) == 1 for at in rows[:300] if at.of("money") and at.of("date")
        )  # no columns
        self._date_edges = Counter(round(t.left / _INDENT) for at in rows if at.of("money") for t in at.of("date"))

    def take(self, at: TokenRow) -> None:
        if at.row.page != self._page:
            self.settle()
            self._page, self._table, self._open, self._headings = at.row.page, None, False, []
        at, panel = self._panels.parted(at)
        if panel:
            self.set_aside(panel)
        if not at.tokens:
            return
        if at.heading:
            self.settle()
            self._open, self._headings = False, [at.heading]
        dates, amounts = self._dates(at), self._amounts(at)
        if not dates and not amounts and at.of("date") and (self._open or self._ends_description(at)):
            at = replace(at, tokens=[replace(token, kind="text") for token in at.tokens])
        if at.continues:
            self._waiting.append(at)
        elif at.heads:
            self.settle()
            self.document.outside.append(at)
        elif not amounts:
            self._without_amount(at, dates)
        elif self._is_figure(at, dates):
            self._figure(at)
        elif dates:
            self._dated(at, dates, amounts)
        else:
            self._undated(at, amounts)

    def set_aside(self, at: TokenRow) -> None:
        self.document.outside.append(at)
        self._note(at)

    def _ends_description(self, at: TokenRow) -> bool:
        """Returns whether a row is a lone date in the column of descriptions, beside a column of dates."""
        if len(at.tokens) > 1 or not at.of("date") or not self._under(at.tokens[0], {"description"}):
            return False
        return any("date" in header_meanings(cell.text) and not cell.overlaps(at.tokens[0]) for cell in self._header)

    def _under(self, token: Token, meanings: frozenset[str] | set[str]) -> bool:
        return any(cell.overlaps(token) and header_meanings(cell.text) & meanings for cell in self._header)

    def _dates(self, at: TokenRow) -> list[Token]:
        """Returns the row's dates, unless they are only part of a description or of a label."""
        dates = at.of("date")
        if not dates or self._under(dates[0], {"date"}):
            return dates
        if self._ends_description(at):
            return []
        in_table = self._open and self._table and len(self._table.entries) > 1
        if not in_table and dates[0] is at.tokens[0] and starts_with_period(at.row.text):
            return []
        if self._open and self._table and (known := next((e.dates for e in self._table.entries if e.dates), None)):
            return dates if any(dates[0].left < date.right + _INDENT for date in known) else []
        labelled = any(len(t.text) > 9 or t.text.endswith(":") for t in at.of("text") if t.left < dates[0].left)
        return [] if labelled and self._date_edges[round(dates[0].left / _INDENT)] < 3 else dates

    def _amounts(self, at: TokenRow) -> list[Token]:
        money = [t for t in at.of("money") if not (t.text.strip("*").isdigit() and self._is_reference(t))]
        if len(at.tokens) > 1 and all(map(is_sentence, at.row.cells)) and not self._runs_on:
            return []
        wholes = [t for t in at.of("number") if (money or at.of("date")) and self._under(t, MONEY_HEADERS)]
        return sorted([*money, *wholes], key=lambda token: token.left) if wholes else money

    def _is_reference(self, token: Token) -> bool:
        return self._under(token, {"cheque", "identifier", "reference"}) and not self._under(token, MONEY_HEADERS)

    def _is_figure(self, at: TokenRow, dates: list[Token]) -> bool:
        label = _label(at) if dates else at.words
        if len(dates) > 1 and self._stand_side_by_side(at, dates, at.of("money")):
            return False
        if dates and not self._open and not any(map(str.isalpha, at.words)):  # perhaps a box with labels on top
            return any(figure.kind in ("opening", "closing", "beside") for figure in self._figures(at))
        if not dates and self._fills_both_sides(at):
            return True
        kind = kind_of(label)
        if kind == "beside":  # two summaries may stand side by side
            kind = kind_of(at.of("text")[0].text)
        if kind in ("", "beside") or is_summary(label):
            return kind not in ("", "beside")
        # A shop may be called Total or New Balance. Its row is kept as a doubtful entry.
        if dates:
            shop = label.lower().startswith("new balance") or (len(at.of("money")) > 1 and self._open)
            return kind in ("opening", "closing", "carried") and not shop
        if not any(token.apart for token in at.of("money")) and self._open and self._continues(at) and kind == "total":
            return False
        like_entry = self._once_a_day or self._shares_dates or (kind == "total" and len(at.of("money")) > 1)
        like_entry &= (
            (self._open or (not self._table and self._resumes(at, at.of("money"))))
            and kind in ("total", "balance")
            and not side_of(label)
        )
        like_entry |= kind == "total" and not side_of(label) and self._follows_opening(at)
        opens = not self._open and any(figure.kind == "opening" for figure in self._figures(at))
        is_begun = any(row.of("date") for row in self._waiting) and not opens
        return not like_entry and not is_begun

    def _follows_opening(self, at: TokenRow) -> bool:
        return bool(self._opened and self._opened[0].index == at.index - 1)

    def _fills_both_sides(self, at: TokenRow) -> bool:
        """Returns whether a row has both money out and money in, as a table's totals have in any language."""
        money = [token for token in at.of("money") if token.value and token.apart] if self._open else []
        meanings = [
            header_meanings(c.text) & MONEY_HEADERS - {"amount"} for t in money for c in self._header if c.overlaps(t)
        ]
        return {"debit"} in meanings and {"credit"} in meanings

    def _figures(self, at: TokenRow) -> list[Figure]:
        figures = figures_in(at, self.document.rows[max(at.index - 3, 0) : at.index])
        figures = [replace(f, column=" ".join(c.text for c in self._header if c.overlaps(f.token))) for f in figures]
        roles = [header_meanings(figure.column) & {"debit", "credit", "balance"} for figure in figures]
        if {"balance"} not in roles or figures[-1].kind not in ("carried", "closing") or figures[-1].beneath:
            return figures
        # The row of a balance may have the totals of the two sides as well.
        return [
            replace(f, kind="total") if r in ({"debit"}, {"credit"}) else f for f, r in zip(figures, roles, strict=True)
        ]

    def _figure(self, at: TokenRow) -> None:
        self.settle()
        figures = self._figures(at)
        if self._fills_both_sides(at):
            figures = [replace(figure, kind=figure.kind or "total") for figure in figures]
        self.document.figures += figures
        self.document.outside.append(at)
        if (
            self._table
            and figures
            and figures[-1].kind != "carried"
            and any(figure.kind in ("total", "closing", "opening") for figure in figures)
        ):
            self._table.totalled, self._open, self._headings = True, False, []
        dates = [date for date in at.of("date") if self._under(date, {"date"})]
        opens = dates and any(figure.kind in ("opening", "carried") for figure in figures)
        self._opened = (at, dates) if opens and len(self._header) > 3 else None

    def _without_amount(self, at: TokenRow, dates: list[Token]) -> None:
        near_header = self._header_row and self._header_row.row.gap_to(at.row) < 0.6 and not self._open
        if near_header and not at.of("date") and (len(at.tokens) > 1 or at.row.left > self._header[0].right):
            self._header, self._header_row = stacked(self._header, at, before=False), at
        elif is_header(at):
            self.settle()
            self._header, self._header_row, self._open = list(at.tokens), at, False
            self.document.outside.append(at)
            above = self.document.rows[at.index - 1]
            beside = len(above.tokens) > 1 or above.row.left > at.tokens[0].right
            if at.index and beside and above.row.gap_to(at.row) < 0.6 and not above.of("date", "money"):
                self._header = stacked(self._header, above, before=True)
                self._headings = [heading for heading in self._headings if heading != above.words]
        elif (dates and dates[0] is at.tokens[0]) or (dates and self._under(dates[0], {"date"})):
            if not self._waiting or not self._continues(at) or self._waiting[0].of("date") == []:
                self.settle()
            self._waiting.append(at)
            known = [entry.dates[0] for entry in self._table.entries if entry.dates] if self._table else []
            if self._open and known and known[-1].yearless == dates[0].yearless:
                self._day = dates
        elif self._continues(at):
            self._waiting.append(at)
        else:
            self.settle()
            self._outside(at)

    def _outside(self, at: TokenRow) -> None:
        self.document.outside.append(at)
        if at.of("money"):
            self._open = False
        elif len(at.words) > 2 and len(at.tokens[0].text) <= _LONGEST_HEADING:
            self._headings.insert(0, at.words if len(at.words) <= _LONGEST_HEADING else at.tokens[0].text)
            self._open = False

    def _continues(self, at: TokenRow) -> bool:
        """Returns whether a row of text goes on with an entry, or leads into the next."""
        entry = self._table.entries[-1] if self._table and self._open else None
        before = self._waiting or (entry.rows if entry else [])
        if not before:
            return False
        dated = next((row for row in self._waiting if row.of("date")), None) or next(
            (e.rows[0] for e in reversed(self._table.entries if self._table else []) if e.dates), before[0]
        )
        date = next(iter(dated.of("date")), None)
        indented = not date or date is not dated.tokens[0] or at.row.left > date.left + _INDENT
        indented |= len(dated.tokens) == 1 and not at.of("date")  # a date that heads its day's entries
        stacked_date = bool(
            date and (at.of("date", "number") or CLOCK.match(at.row.text)) and len(at.tokens[0].text) < 12
        )
        return before[-1].row.gap_to(at.row) < (2 * _NEAR if indented else 0.5 * stacked_date) and (
            indented or stacked_date
        )

    def settle(self, following: TokenRow | None = None) -> list[TokenRow]:
        """Gives the waiting rows to the last entry, and returns those that stand nearer to the following row."""
        waiting, self._waiting = self._waiting, []
        entry = self._table.entries[-1] if self._table and self._open else None
        cut = len(waiting) if entry else 0
        if entry and following and waiting:
            chain = [entry.rows[-1], *waiting, following]
            gaps = [upper.row.gap_to(lower.row) for upper, lower in pairwise(chain)]
            cut = gaps.index(max(gaps)) if max(gaps) > gaps[-1] + 0.25 else cut
        for at in waiting[:cut]:
            if entry and entry.rows[-1].row.gap_to(at.row) < _NEAR and len(at.tokens) > len(at.of("date")):
                entry.rows.append(at)
                entry.texts += at.of("text", "number")
            else:
                self.document.outside.append(at)
        if entry and following:
            return waiting[cut:]
        self.document.outside += waiting[cut:]
        return []

    def _dated(self, at: TokenRow, dates: list[Token], amounts: list[Token]) -> None:
        rows = [*(row for row in self.settle(at) if not row.of("date")), at]
        if self._stand_side_by_side(at, dates, amounts):
            self._add_list(at, dates, amounts)
        else:
            texts = [t for row in rows for t in row.tokens if t.kind != "date" and t not in amounts]
            self._add(entry := Entry(rows, dates, amounts, texts, doubtful=kind_of(_label(at)) not in ("", "beside")))
            if entry.doubtful and len(amounts) == 1:
                self._note(at)

    def _stand_side_by_side(self, at: TokenRow, dates: list[Token], amounts: list[Token]) -> bool:
        if len(dates) < 2 or len(dates) != len(amounts) or dates[1].left < amounts[0].left:
            return False
        names = [cell.text for cell in self._header]
        return len(set(names)) < len(names) or len(dates) > 2 or sum(map(str.isalpha, at.words)) < 4

    def _add_list(self, at: TokenRow, dates: list[Token], amounts: list[Token]) -> None:
        edge = float("-inf")
        for date, amount in zip(dates, amounts, strict=True):
            end = max(date.right, amount.right)
            texts = [token for token in at.of("text", "number") if edge <= token.left < end and token is not amount]
            moved = replace(amount, left=amounts[0].left, right=amounts[0].right, apart=True)
            self._add(Entry([at], [date], [moved], texts)).listed = True
            edge = end

    def _undated(self, at: TokenRow, amounts: list[Token]) -> None:
        begun = [index for index, row in enumerate(self._waiting) if row.of("date")]
        apart = [token for token in amounts if token.apart or token is at.tokens[-1]]
        last = self._table.entries[-1] if self._table else None
        if apart and begun and self._waiting[-1].row.gap_to(at.row) < 2 * _NEAR:
            rows, self._waiting = [*self._waiting[begun[0] :], at], self._waiting[: begun[0]]
            self.settle()
            self._once_a_day |= len(rows[0].tokens) == 1
            self._amounts_last |= len(rows[0].tokens) > len(rows[0].of("date"))
            self._add(self._entry(rows, rows[0].of("date"), amounts))
        elif apart and self._opened and self._follows_opening(at):
            self._add(replace(self._entry([at], self._opened[1], amounts), doubtful=kind_of(at.words) == "total"))
            self._once_a_day = True
        elif self._open and last and not any(token.apart for token in amounts) and self._continues(at):
            self._waiting.append(TokenRow(at.index, at.row, [replace(t, kind="text") for t in at.tokens]))
            self._note(at)
        elif apart and self._open and last and self._is_in_table(at, last):
            leading, self._waiting = (self._waiting, []) if self._amounts_last else ([], self._waiting)
            entry = self._entry([*leading, *self.settle(at), at], [], amounts)
            entry.doubtful = kind_of(at.words) in ("total", "balance") or "total" in printed_meanings(at.words)
            above = (
                [token for each in self._table.entries[-_MOST_TRAILING:] for token in each.amounts]
                if self._table
                else []
            )
            self._once_a_day |= not entry.doubtful and any(token.overlaps(other) for token in apart for other in above)
            self._add(entry)
            self._note(at)
        elif apart and not self._table and self._resumes(at, apart):
            self._add(
                replace(self._entry([at], self._day, amounts), doubtful=kind_of(at.words) in ("total", "balance"))
            )
            self._note(at)
        else:
            self.settle()
            trailing = self._table.entries[-_MOST_TRAILING:] if self._table else []
            if apart and at.words and self._table and sum(e.doubtful for e in trailing) < _MOST_TRAILING:
                below = self._table.totalled or not self._once_a_day
                self._table.entries.append(replace(self._entry([at], [], amounts), doubtful=True, of_statement=below))
            self._note(at)
            self._outside(at)

    def _is_in_table(self, at: TokenRow, last: Entry) -> bool:
        """Returns whether an undated row is near the last entry, and has no words where that has its date."""
        date, first = last.rows[0].tokens[0], at.tokens[0]
        has_column = date.kind == "date" and last.amounts[0] in last.rows[0].tokens
        is_heading = has_column and first.overlaps(date) and first.text[:6].replace(" ", "").isalpha()
        return not is_heading and (self._waiting or last.rows)[-1].row.gap_to(at.row) < _FAR

    def _resumes(self, at: TokenRow, amounts: list[Token]) -> bool:
        """Returns whether an undated row at the top of a page goes on with the last day of the page before."""
        before = self.document.tables[-1] if self.document.tables else None
        if not before or before.page != at.row.page - 1 or before.totalled:
            return False
        entries = [entry for entry in before.entries if not entry.doubtful]
        aligned = all(any(t.overlaps(other) for e in entries for other in e.amounts) for t in amounts)
        under_header = self._header_row is not None and self._header_row.row.page == at.row.page
        return (aligned or under_header) and (bool(self._day) or self._once_a_day)

    def _note(self, at: TokenRow) -> None:
        """Keeps an undated row's amounts as figures too, as they may turn out to be a balance or a total."""
        self.document.figures += self._figures(at)

    @staticmethod
    def _entry(rows: list[TokenRow], dates: list[Token], amounts: list[Token]) -> Entry:
        texts = [token for row in rows for token in row.tokens if token.kind != "date" and token not in amounts]
        return Entry(rows, dates, amounts, texts)

    def _add(self, entry: Entry) -> Table:
        far = self._table and self._table.entries[-1].rows[-1].row.gap_to(entry.rows[0].row) > _FAR
        if not self._table or not self._open or far:
            self._table = Table(self._header, self._headings[:3], first_on_page=not self._table)
            self.document.tables.append(self._table)
        self._table.entries.append(entry)
        self._open, self._headings, self._day = True, [], []
        return self._table
