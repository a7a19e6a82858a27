"""Picks a statement's opening and closing balances, and its totals, from the figures that are printed around it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from ledger_agents.domain.statement import Line
from ledger_agents.statements.pdf.labels import Figure, side_of
from ledger_agents.statements.pdf.parts import Part
from ledger_agents.statements.pdf.tables import Table
from ledger_agents.statements.pdf.tokens import Token
from ledger_agents.statements.scoring.candidate import PrintedTotal
from ledger_agents.statements.vocabulary import header_meanings, printed_meanings

_ADJACENT = 2  # rows
_YEAR = re.compile(r"\b20\d\d\b")  # in the label of a total for the year so far
_MOST = 12  # figures of a kind that are tried


class Ends(NamedTuple):
    opening: Decimal | None = None
    closing: Decimal | None = None
    debt: bool = False  # a balance without a mark is owed, so CR is its opposite


def balance_of(token: Token, debt: bool) -> Decimal:
    """Returns a balance with the sign that unmarked balances give it."""
    return -token.value if debt and token.mark.startswith("money") else token.value


class Balances:
    """The figures that may be a part's opening and closing balances. Those that say so rule out all others."""

    def __init__(self, part: Part, newest_first: bool) -> None:
        self._header = part.tables[0].header
        before = [figure for figure in reversed(part.figures) if figure.at.index < part.start]
        last_dated = max(e.rows[-1].index for t in part.tables for e in t.entries if e.dates or e is t.entries[0])
        after = [figure for figure in part.figures if figure.at.index > last_dated]
        above = [f for f in before if f.kind == "carried" or _adjoins(f, part.start - f.at.index)][:1]
        below = [f for f in after if f.kind == "carried" or _adjoins(f, f.at.index - part.end)][:1]
        # Of the balances of several days, the last closes the statement.
        while below and (later := _next_days_balance(below[0], after)):
            below, after = [later], after[after.index(later) :]
        above += [] if above else _bare(part.tables[0], 0) or _heading_balances(before, part)
        below += [] if below else _bare(part.tables[-1], -1)
        in_turn = [*before, *(figure for figure in part.figures if figure.at.index >= part.start)]
        totals = [figure for figure in (*reversed(after), *before) if figure.kind == "total"][:_MOST]
        if newest_first:
            before, after, above, below = after, before, below, above
        self.stated_openings = [f for f in in_turn if f.kind == "opening"][:_MOST]
        self.stated_closings = [f for f in (*after, *reversed(in_turn)) if f.kind == "closing"][: 2 * _MOST]
        self.openings = self.stated_openings + [f for f in above if f.kind == "carried" or not self.stated_openings]
        self._closings = self.stated_closings or below
        loose = [f for f in (*before, *after) if f.kind == "balance"][:_MOST]
        openings = self.openings if self.stated_openings else [*self.openings, *loose, *_unnamed(before)]
        closings = self.stated_closings or [*below, *loose, *_unnamed(after), *_unnamed(before)]
        if self.stated_openings and not self.stated_closings:  # a card's closing balance may be called its total
            closings += totals
        self._pairs: dict[Decimal, list[Ends]] = {}
        for opening in openings:
            for closing in closings:
                if opening is not closing and (opening.kind or closing.kind or _both_adjoin(opening, closing, part)):
                    for debt in (False, True):
                        first, last = self._value(opening, debt), self._value(closing, debt)
                        self._pairs.setdefault(abs(last - first), []).append(Ends(first, last, debt))

    def _value(self, figure: Figure, debt: bool) -> Decimal:
        """Returns a figure's balance, which is negative if it stands in the column of debits or is called a debit."""
        token = figure.token
        over = [header_meanings(cell.text) for cell in self._header if cell.overlaps(token)]
        in_debits = any(meanings & {"debit", "credit", "balance"} == {"debit"} for meanings in over)
        in_table = bool(self._header) and figure.at.row.left >= self._header[0].left - 5 and not figure.beneath
        owed = "overdrawn" in printed_meanings(figure.label) or (in_debits and in_table and debt)
        return -token.value if owed and not token.mark else balance_of(token, debt)

    @property
    def stated(self) -> list[Token]:
        return [figure.token for figure in (*self.stated_openings, *self.stated_closings)]

    def fit(self, total: Decimal) -> bool:
        """Returns whether lines of this sum lead from some opening balance to some closing balance."""
        return abs(total) in self._pairs

    def ends(self, total: Decimal, running: Sequence[Token]) -> Ends:
        """Returns the balances that the lines lead between, or else those that they should."""
        printed = {abs(token.value) for token in running}
        for ends in self._pairs.get(abs(total), ()):
            if not printed or abs(ends.closing or 0) in printed or len(printed) < 2:
                return ends
        closings = sorted(self._closings, key=lambda figure: abs(figure.token.value) not in printed)
        opening, closing = (self._value(found[0], False) if found else None for found in (self.openings, closings))
        return Ends(opening, closing)


def _adjoins(figure: Figure, distance: int) -> bool:
    return figure.kind == "balance" and not figure.beneath and distance <= _ADJACENT


def _next_days_balance(figure: Figure, others: Sequence[Figure]) -> Figure | None:
    beneath = (f for f in others if f.at.index == figure.at.index + 1 and f.kind == "balance" and f.at.of("date"))
    return next(beneath, None)


def _both_adjoin(opening: Figure, closing: Figure, part: Part) -> bool:
    return abs(part.start - opening.at.index) <= _ADJACENT + 1 and 0 <= closing.at.index - part.end <= _ADJACENT


def _bare(table: Table, index: int) -> list[Figure]:
    """Returns the balance of a table's first or last row, if that row has a balance and nothing else."""
    entries = [entry for entry in table.entries if entry.cells]
    if len(entries) < 2:
        return []
    entry, others = entries[index], entries[1:] if index == 0 else entries[:-1]
    column = max(entry.cells)
    always_with_amount = all(len(other.cells) > 1 for other in others[1:-1] if column in other.cells)
    rightmost = column == max(max(other.cells) for other in others) and any(len(o.cells) > 1 for o in others)
    beside = any(column in other.cells and len(other.cells) > 1 for other in others)
    if len(entry.cells) == 1 and rightmost and beside and always_with_amount and not entry.doubtful:
        return [Figure(entry.rows[0], entry.cells[column], "", "")]
    return []


def _heading_balances(before: Sequence[Figure], part: Part) -> list[Figure]:
    """Returns the lone figure just above a table that stands over its running balance, whatever it is called."""
    entry = next((entry for entry in part.tables[0].entries if len(entry.cells) > 1), None)
    lone = [f for f in before[:1] if f.at.index == part.start - 1 and not f.kind and len(f.at.of("money")) == 1]
    return [figure for figure in lone if entry and figure.token.overlaps(entry.cells[max(entry.cells)])]


def _unnamed(figures: Sequence[Figure]) -> list[Figure]:
    return [figure for figure in figures if not figure.kind and not side_of(figure.label)][:_MOST]


def totals_for(part: Part, lines: Sequence[Line], by_table: Mapping[Table, Sequence[Line]]) -> Iterator[PrintedTotal]:
    """Yields the printed totals that the lines agree with, and those for a side that they should agree with."""
    in_lines = {line.row for line in lines}
    own = {at.index for t in part.tables for e in t.entries if e.number in in_lines for at in e.rows}
    figures = [f for f in part.figures if f.at.index not in own and (f.kind == "total" or side_of(f.label))]
    printed = {abs(figure.token.value): figure for figure in figures}
    sides: tuple[tuple[Literal["in", "out"], int], ...] = (("in", 1), ("out", -1))
    agreed = 0
    for side, sign in sides:
        reached = abs(sum((line.amount for line in lines if line.amount * sign > 0), Decimal(0)))
        said = [f for f in figures if f.kind == "total" and _side(f, part) == sign and not _YEAR.search(f.label)]
        said = (
            said
            if reached
            else said
            or [
                f
                for f in figures
                if side_of(f.label) == sign and f.token.value and f.at.index < part.start and not f.kind
            ]
        )
        if (reached in printed and _side(printed[reached], part) != -sign) or (not reached and not said):
            agreed += 1
            if reached or printed:
                yield PrintedTotal(_place(printed.get(reached)), side, reached)
        elif said and not _of_sections(said, by_table):
            yield PrintedTotal(_place(said[-1]), side, said[-1].token.value)
    if agreed == len(sides):
        return
    whole = abs(Decimal(sum(line.amount for line in lines)))
    below = [f for f in part.figures if 0 < f.at.index - part.end <= _ADJACENT and f.at.index not in own]
    if sums := [f for f in below if len(lines) > 1 and f.kind in ("", "total") and abs(f.token.value) == whole]:
        yield PrintedTotal(_place(sums[0]), "all", whole)
        return
    section: list[Line] = []
    for table, its in by_table.items():
        section = [*section, *its] if table.first_on_page else list(its)
        for some in (its, section, lines):
            if (figure := printed.get(abs(sum((line.amount for line in some), Decimal(0))))) and some:
                yield PrintedTotal(_place(figure), "all", figure.token.value, rows={line.row for line in some})
                section = []
                break
    if section and all(line.balance is None for line in lines):
        for figure in [f for f in below if f.kind == "total" and not _side(f, part) and not _YEAR.search(f.label)][:1]:
            yield PrintedTotal(_place(figure), "all", figure.token.value, rows={line.row for line in section})


def _of_sections(totals: Sequence[Figure], by_table: Mapping[Table, Sequence[Line]]) -> bool:
    sums = {abs(sum(line.amount for line in lines)) for lines in by_table.values()}
    return any(abs(figure.token.value) in sums for figure in totals)


def _side(figure: Figure, part: Part) -> int:
    """Returns the side that a total's label gives, or else the column that it stands in."""
    if side := side_of(figure.label):
        return side
    table = part.tables[-1]
    cells = table.header if 0 < figure.at.index - table.end <= _ADJACENT else []
    meanings = {meaning for cell in cells if cell.overlaps(figure.token) for meaning in header_meanings(cell.text)}
    return ("credit" in meanings) - ("debit" in meanings)


def _place(figure: Figure | None) -> str:
    return f"page {figure.at.row.page}" if figure else "the file"
