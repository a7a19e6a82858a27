"""Picks the printed totals that a statement's lines agree with, or should agree with."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Literal

from ledger_agents.domain.statement import Line
from ledger_agents.statements.pdf.document import Table
from ledger_agents.statements.pdf.figures import ADJACENT
from ledger_agents.statements.pdf.labels import Figure, side_of
from ledger_agents.statements.pdf.parts import Part
from ledger_agents.statements.scoring.candidate import PrintedTotal
from ledger_agents.statements.vocabulary import header_meanings

_YEAR = re.compile(r"\b20\d\d\b")  # in the label of a total for the year so far
_SIDES: tuple[tuple[Literal["in", "out"], int], ...] = (("in", 1), ("out", -1))


def totals_for(part: Part, lines: Sequence[Line], by_table: Mapping[Table, Sequence[Line]]) -> Iterator[PrintedTotal]:
    """Yields the totals of the two sides, or else those of all lines or of each section."""
    in_lines = {line.row for line in lines}
    own = {at.index for t in part.tables for e in t.entries if e.number in in_lines for at in e.rows}
    around = [figure for figure in part.figures if figure.at.index not in own]
    figures = [figure for figure in around if figure.kind == "total" or side_of(figure.label)]
    printed = {abs(figure.token.value): figure for figure in figures}
    sums = {side: abs(sum((x.amount for x in lines if x.amount * sign > 0), Decimal(0))) for side, sign in _SIDES}
    unnamed = {abs(figure.token.value): figure for figure in around}
    if len(lines) > 2 and all(reached and reached in unnamed for reached in sums.values()):  # whatever they are called
        printed = {reached: unnamed[reached] for reached in sums.values()} | printed
    agreed = []
    for side, sign in _SIDES:
        reached = sums[side]
        said = [f for f in figures if f.kind == "total" and _side(f, part) == sign and not _is_partial(f)]
        if not reached and not said:
            above = [f for f in figures if f.at.index < part.start and not f.kind]
            said = [figure for figure in above if side_of(figure.label) == sign and figure.token.value]
        if (reached in printed and _side(printed[reached], part) != -sign) or (not reached and not said):
            agreed.append(PrintedTotal(_place(printed.get(reached)), side, reached))
        elif said and not _of_sections(said, by_table):
            yield PrintedTotal(_place(said[-1]), side, said[-1].token.value)
    if any(total.amount for total in agreed):  # a side with no lines shows nothing by itself
        yield from agreed
    if len(agreed) < len(_SIDES):
        below = [figure for figure in around if 0 < figure.at.index - max(own, default=part.end) <= ADJACENT]
        yield from _net_totals(part, lines, by_table, printed, below)


def _net_totals(
    part: Part,
    lines: Sequence[Line],
    by_table: Mapping[Table, Sequence[Line]],
    printed: Mapping[Decimal, Figure],
    below: Sequence[Figure],
) -> Iterator[PrintedTotal]:
    whole = abs(Decimal(sum(line.amount for line in lines)))
    if nets := [f for f in below if len(lines) > 1 and f.kind in ("", "total") and abs(f.token.value) == whole]:
        yield PrintedTotal(_place(nets[0]), "all", whole)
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


def _is_partial(total: Figure) -> bool:
    """Returns whether a total is of the fees alone, or of the year so far."""
    return bool(_YEAR.search(total.label)) or "fee" in header_meanings(total.label)


def _of_sections(totals: Sequence[Figure], by_table: Mapping[Table, Sequence[Line]]) -> bool:
    sums = {abs(sum(line.amount for line in lines)) for lines in by_table.values()}
    return any(abs(figure.token.value) in sums for figure in totals)


def _side(figure: Figure, part: Part) -> int:
    """Returns the side that a total's label gives, or else the column that it stands in."""
    if side := side_of(figure.label):
        return side
    is_near = figure.at.index < part.start or any(0 < figure.at.index - t.end <= ADJACENT for t in part.tables)
    meanings = header_meanings(figure.column if is_near else "")
    return ("credit" in meanings) - ("debit" in meanings)


def _place(figure: Figure | None) -> str:
    return f"page {figure.at.row.page}" if figure else "the file"
