"""Picks a statement's opening and closing balances from the figures that are printed around it."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate, combinations
from typing import NamedTuple

from ledger_agents.statements.dates import DAY_FIRST, MONTH_FIRST
from ledger_agents.statements.pdf.document import Table
from ledger_agents.statements.pdf.labels import Figure, side_of
from ledger_agents.statements.pdf.parts import Part
from ledger_agents.statements.pdf.periods import printed_dates
from ledger_agents.statements.pdf.summaries import Summary, summaries_in
from ledger_agents.statements.pdf.tokens import Token
from ledger_agents.statements.vocabulary import header_meanings, printed_meanings

ADJACENT = 2  # rows
_PAGE_BREAK = 8  # rows of a foot and a running head
_NEAREST = 20  # figures or lines
_MOST = 12  # figures of a kind that are tried


class Ends(NamedTuple):
    opening: Decimal | None = None
    closing: Decimal | None = None
    debt: bool = False  # a balance without a mark is owed, so CR is its opposite
    nameless: bool = False  # only the arithmetic says that these figures are balances
    summed: bool = False  # a summary leads from the first figure to the second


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
        summaries = [*summaries_in(before[:_NEAREST][::-1]), *summaries_in(after)]
        near = [] if newest_first else [f for f in after if _ends_table(f, part)]
        self._boxed = [f for f in near if f.kind == "balance" and f.beneath and not f.at.of("date")]
        if newest_first:
            before, after, above, below = after, before, below, above
        self.stated_openings = [f for f in in_turn if f.kind == "opening"][:_MOST]
        self.stated_closings = [f for f in (*after, *reversed(in_turn)) if f.kind == "closing"][: 2 * _MOST]
        self.openings = self.stated_openings + [f for f in above if f.kind == "carried" or not self.stated_openings]
        self._closings = self.stated_closings or below
        edges = {entry.rows[0] for entry in (part.tables[0].entries[0], part.tables[-1].entries[-1]) if entry.doubtful}
        at_edges = [figure for figure in part.figures if figure.at in edges]
        self._loose = loose = [f for f in (*before, *after, *at_edges) if _may_be_balance(f)][:_MOST]
        openings = self.openings if self.stated_openings else [*self.openings, *loose, *_unnamed(before)]
        closings = self.stated_closings or [*below, *loose, *_unnamed(after), *_unnamed(before)]
        is_opened = self.stated_openings or any("earlier" in printed_meanings(figure.label) for figure in loose)
        if is_opened and not self.stated_closings:  # a card's closing balance may be called its total
            closings += totals
        # Lines that lead only to a summary's subtotal lack a whole side.
        subtotals = [figure for summary in summaries for figure in summary.subtotals]
        closings = [figure for figure in closings if figure not in subtotals]
        self._pairs: dict[Decimal, list[Ends]] = {}
        self._nameless = {} if self.stated else _nameless_pairs(part, newest_first)
        named = {*self.openings, *loose}  # any other zero, such as that of the fees, leads to every total
        for opening in openings:
            for closing in closings:
                known = opening.kind or closing.kind or opening in loose or _both_adjoin(opening, closing, part)
                is_mere_total = closing.kind == "total" and not (opening.token.value or opening in named)
                if opening is not closing and known and not is_mere_total and not _is_later(opening, closing):
                    for debt in (False, True):
                        first, last = self._value(opening, debt), self._value(closing, debt)
                        self._pairs.setdefault(abs(last - first), []).append(Ends(first, last, debt))
        self._summed = {  # with the sizes of the figures between the balances
            ends: {abs(figure.token.value) for figure in summary.steps}
            for summary in summaries
            if not _is_later(summary.first, summary.last)
            if _is_among(summary.first, self.stated_openings) and _is_among(summary.last, self.stated_closings)
            for ends in self._ends_of(summary)
        }
        for ends in self._summed:
            self._pairs.setdefault(abs(Decimal(ends.closing or 0) - (ends.opening or 0)), []).append(ends)

    def _ends_of(self, summary: Summary) -> list[Ends]:
        first, last, crosses, *_ = summary
        opening = self._value(first, False)
        closing = abs(last.token.value) * (-1 if (opening < 0) != crosses else 1)
        if (first.token.mark or last.token.mark) and closing != self._value(last, False):
            return []  # the marks are of a debt, which the labelled pairs allow for
        return [Ends(opening, closing, nameless=not (first.kind or last.kind), summed=True)]

    def _value(self, figure: Figure, debt: bool) -> Decimal:
        """Returns a figure's balance, which is negative if it stands in the column of debits or is called a debit."""
        token = figure.token
        over = [header_meanings(cell.text) for cell in self._header if cell.overlaps(token)]
        in_debits = any(meanings & {"debit", "credit", "balance"} == {"debit"} for meanings in over)
        in_table = bool(self._header) and figure.at.row.left >= self._header[0].left - 5 and not figure.beneath
        owed = (in_debits and in_table) if debt else "overdrawn" in printed_meanings(figure.label)
        return -token.value if owed and not token.mark else balance_of(token, debt)

    @property
    def stated(self) -> list[Token]:
        return [figure.token for figure in (*self.stated_openings, *self.stated_closings)]

    def fit(self, total: Decimal) -> bool:
        """Returns whether lines of this sum lead from some opening balance to some closing balance."""
        return abs(total) in self._pairs or abs(total) in self._nameless

    def ends(self, amounts: Sequence[Decimal], running: Sequence[Token]) -> Ends:
        """Returns the balances that the lines lead between, or else those that they should."""
        printed = {abs(token.value) for token in running}
        into, out = (sum((abs(amount) for amount in amounts if amount * sign > 0), Decimal(0)) for sign in (1, -1))
        # The totals of the two sides differ by the sum of the lines too, and so do an invoice's tax and total.
        nameless = [e for e in self._nameless.get(abs(into - out), ()) if into and out and _sizes(e) != {into, out}]
        pairs = self._pairs.get(abs(into - out), [])
        if not self.stated:  # either balance may be the earlier, so the lines' own signs decide
            pairs = [ends for ends in pairs if not (into and out) or _sizes(ends) != {into, out}]
            pairs = sorted(
                pairs, key=lambda ends: ((ends.closing or 0) - (ends.opening or 0) != into - out, not ends.summed)
            )
        if _are_unmarked_debts(running, self.stated):
            pairs = sorted(pairs, key=lambda ends: not ends.debt)
        for ends in (*pairs, *nameless):
            if not printed or abs(ends.closing or 0) in printed or len(printed) < 2:
                return ends
        # A summary that meets the lines at one end shows what is missing at the other.
        starts = {abs(b.value + s * x) for b in running[:1] for x in _first_sums(amounts) for s in (1, -1)}
        for ends, steps in self._summed.items():
            meets = abs(ends.opening or 0) in starts or abs(ends.closing or 0) in printed
            if meets or ((self.stated or (into and out) or into + out in steps) and not running):
                return ends
        last = [f for f in self._loose if running and f.token.value == running[-1].value and not self.stated_closings]
        closings = sorted([*self._closings, *last], key=lambda figure: abs(figure.token.value) not in printed)
        # A box may give the closing balance's side by its label alone, so only its size is compared.
        if running and not closings and abs(running[-1].value) not in {abs(f.token.value) for f in self._boxed}:
            closings = self._boxed
        opening, closing = (self._value(found[0], False) if found else None for found in (self.openings, closings))
        return Ends(opening, closing)


def _are_unmarked_debts(running: Sequence[Token], stated: Sequence[Token]) -> bool:
    """Returns whether running balances without a mark are owed: the others have CR, or DR is stated for the same."""
    unmarked = {token.value for token in running if token.value and not token.mark}
    if {token.mark for token in running if token.value} == {"", "money_in"}:
        return True
    return any(token.mark == "money_out" and abs(token.value) in unmarked for token in stated)


def _is_among(figure: Figure, stated: Sequence[Figure]) -> bool:
    return not stated or figure in stated


def _first_sums(amounts: Sequence[Decimal]) -> list[Decimal]:
    """Returns what the lines before the first running balance may come to, whichever end is the older."""
    return [*accumulate(amounts[:_NEAREST]), *accumulate(amounts[: -_NEAREST - 1 : -1])]


def _may_be_balance(figure: Figure) -> bool:
    at_an_end = printed_meanings(figure.label) & {"earlier", "later", "opening", "closing"}
    return figure.kind == "balance" or (bool(at_an_end) and figure.kind in ("beside", "total", ""))


def _is_later(one: Figure, other: Figure) -> bool:
    """Returns whether two balances' labels or rows give dates, and the first is the later however they are read."""
    days = [
        [parts for parts in printed_dates(f.label) or [t.date for t in f.at.of("date") if not t.yearless] if parts]
        for f in (one, other)
    ]
    if any(len(each) != 1 for each in days) or one.kind == "opening" or other.kind == "closing":
        return False
    read = [(days[0][0].on(order), days[1][0].on(order)) for order in (DAY_FIRST, MONTH_FIRST)]
    return {first > last for first, last in read if first and last} == {True}


def _sizes(ends: Ends) -> set[Decimal]:
    return {abs(ends.opening or Decimal(0)), abs(ends.closing or Decimal(0))}


def _nameless_pairs(part: Part, newest_first: bool) -> dict[Decimal, list[Ends]]:
    """Returns the pairs of figures with no known label, by their difference. The first that is printed opens."""
    figures = [
        f for f in part.figures if not f.kind and not side_of(f.label) and not part.start <= f.at.index <= part.end
    ]
    pairs: dict[Decimal, list[Ends]] = {}
    for first, last in combinations(figures[: 2 * _MOST], 2):
        around = first.at.index < part.start <= last.at.index
        opening, closing = (f.token.value for f in ((last, first) if newest_first and around else (first, last)))
        if opening != closing:  # a figure that is printed twice would fit lines that their own totals cancel
            pairs.setdefault(abs(closing - opening), []).append(Ends(opening, closing, nameless=True))
    return pairs


def _adjoins(figure: Figure, distance: int) -> bool:
    return figure.kind == "balance" and not figure.beneath and distance <= ADJACENT


def _ends_table(figure: Figure, part: Part) -> bool:
    """Returns whether a figure follows the last line closely, on its page or at the top of the next."""
    turned = figure.at.row.page > part.tables[-1].page
    return figure.at.index - part.end <= ADJACENT + 1 + _PAGE_BREAK * turned


def _next_days_balance(figure: Figure, others: Sequence[Figure]) -> Figure | None:
    beneath = (f for f in others if f.at.index == figure.at.index + 1 and f.kind == "balance" and f.at.of("date"))
    return next(beneath, None)


def _both_adjoin(opening: Figure, closing: Figure, part: Part) -> bool:
    return abs(part.start - opening.at.index) <= ADJACENT + 1 and 0 <= closing.at.index - part.end <= ADJACENT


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
