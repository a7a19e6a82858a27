"""Reads the totals and counts that a table prints, for the scorer to check."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from ledger_agents.domain.statement import Statement
from ledger_agents.statements.amounts import lone_amount
from ledger_agents.statements.balances import has_running_balance
from ledger_agents.statements.scoring.candidate import PrintedTotal
from ledger_agents.statements.scoring.score import total_problem
from ledger_agents.statements.table.columns import Column
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.table.roles import Roles
from ledger_agents.statements.table.stated_balances import labelled_cells
from ledger_agents.statements.text import fold
from ledger_agents.statements.vocabulary import cell_meaning, header_meanings

Side = Literal["in", "out", "all"]

_MOST_ROWS = 50  # each total is compared with all the lines


def printed_totals(
    statement: Statement, titles: Sequence[Row], summaries: Sequence[Row], rows: Sequence[Row], roles: Roles, mark: str
) -> Iterator[PrintedTotal]:
    """Yields the table's totals, its counts, and the steps between its rows of balances."""
    yield from _column_totals(statement, summaries, rows, roles, mark)
    around = [*titles[:_MOST_ROWS], *summaries[-_MOST_ROWS:]]
    yield from _labelled_totals(statement, around, summaries[-_MOST_ROWS:], mark)
    yield from _counted_totals(statement, around, mark)
    yield from _totals_under_labels(statement, around, mark)
    yield from _balance_steps(statement, summaries, roles, mark)


def _column_totals(
    statement: Statement, summaries: Sequence[Row], rows: Sequence[Row], roles: Roles, mark: str
) -> Iterator[PrintedTotal]:
    """Yields each printed figure in the first of its meanings that holds, or else as a total of all the lines.

    A row called Total may be about the whole table, the rows above or below it, one side, or the balance.
    """
    sums = [row for row in summaries if _label(row)]
    if len(sums) > _MOST_ROWS:
        return
    bounds = [0, *(row.number for row in sums), rows[-1].number + 1 if rows else 0]
    balances = (
        {abs(b) for b in (statement.closing_balance, *(line.balance for line in statement.lines)) if b} if sums else ()
    )
    for row, before, after in zip(sums, bounds, bounds[2:], strict=False):
        parts = (None, range(before, row.number), range(row.number, after), range(row.number))
        for column in roles.all("amount", "debit", "credit"):
            if (figure := lone_amount(row.cell(column.index), mark)) is None:
                continue
            meanings = list(_meanings(row, figure, column, parts, rows, roles))
            if holding := next((total for total in meanings if not total_problem(statement, total)), None):
                yield holding
            elif abs(figure) not in balances:
                yield meanings[0]


def _labelled_totals(
    statement: Statement, rows: Sequence[Row], summed: Sequence[Row], mark: str
) -> Iterator[PrintedTotal]:
    """Yields each count, and each total of a side in the rows that are not `summed` under their columns."""
    for row in rows:
        for label, places in labelled_cells([row]):
            written, place = next(filter(None, places), ""), f"row {row.number}"
            if cell_meaning(label) == "count" and written.isdecimal():
                yield PrintedTotal(place, "all", count=int(written[:9]))
            elif row not in summed and label == _label(row) and (figure := lone_amount(written, mark)) is not None:
                # Both sides are tried, as a card's signs are not settled yet. Fees may have a total of their own.
                meanings = [PrintedTotal(place, side, figure) for side in ("out", "in", "all")]
                holding = [total for total in meanings if not total_problem(statement, total)]
                named = {"total debits": meanings[:1], "total credits": meanings[1:2]}.get(fold(label), [])
                yield from (holding or named)[:1]


def _counted_totals(statement: Statement, rows: Sequence[Row], mark: str) -> Iterator[PrintedTotal]:
    """Yields the total in a row such as "Debits | 12 | 340.50", if its count shows that it is about a whole side."""
    for row in (row for row in rows if row.filled == 3):
        label, count, written = filter(None, row.cells)
        named = header_meanings(label) in ({"debit"}, {"credit"})
        if named and count.isdecimal() and (figure := lone_amount(written, mark)) is not None:
            sides = [PrintedTotal(f"row {row.number}", side, count=int(count[:9])) for side in ("out", "in")]
            if totals := [replace(side, amount=figure) for side in sides if not total_problem(statement, side)]:
                yield _likeliest(statement, totals)


def _totals_under_labels(statement: Statement, rows: Sequence[Row], mark: str) -> Iterator[PrintedTotal]:
    """Yields the totals under a row that names the debits, the credits, and nothing else but balances."""
    for labels, row in pairwise(rows):
        named = [(header_meanings(cell), index) for index, cell in enumerate(labels.cells) if cell]
        named = [(meanings, index) for meanings, index in named if "balance" not in meanings]
        if sorted(sorted(meanings) for meanings, _ in named) != [["credit"], ["debit"]]:
            continue
        for meanings, index in named:
            if row.number == labels.number + 1 and (figure := lone_amount(row.cell(index), mark)) is not None:
                sides: tuple[Side, Side] = ("out", "in") if "debit" in meanings else ("in", "out")  # or a card's
                yield _likeliest(statement, [PrintedTotal(f"row {row.number}", side, figure) for side in sides])


def _likeliest(statement: Statement, totals: Sequence[PrintedTotal]) -> PrintedTotal:
    """Returns the first of a figure's meanings that holds, or else the first."""
    return min(totals, key=lambda total: bool(total_problem(statement, total)))


def _balance_steps(statement: Statement, summaries: Sequence[Row], roles: Roles, mark: str) -> list[PrintedTotal]:
    """Returns the steps between the balances that stand in rows among the lines, if most of the steps hold."""
    if not (column := roles.one("balance") or roles.one("amount")) or has_running_balance(statement.lines):
        return []
    rows = (
        row for row in summaries if any(cell_meaning(cell) in ("opening", "balance", "closing") for cell in row.cells)
    )
    stated = [(row.number, x) for row in rows if (x := lone_amount(row.cell(column.index), mark)) is not None]
    steps = [
        PrintedTotal(f"the step of the balance in row {row}", "all", after - before, rows=range(above, row))
        for (above, before), (row, after) in pairwise(stated[-_MOST_ROWS:])
    ]
    return steps if 2 * sum(not total_problem(statement, step) for step in steps) > len(steps) > 1 else []


def _label(row: Row) -> str:
    labels = (cell.partition(":")[0] for cell in row.cells)
    return next((x for x in labels if cell_meaning(x) == "total" and "balance" not in header_meanings(x)), "")


def _meanings(
    row: Row, figure: Decimal, column: Column, parts: Sequence[range | None], rows: Sequence[Row], roles: Roles
) -> Iterator[PrintedTotal]:
    """Yields what a figure may be the total of, the likeliest first."""
    named = header_meanings(_label(row)) | {roles.of(column)}
    first: Side = "out" if "debit" in named else "in" if "credit" in named else "all"
    place = f"row {row.number}"
    for part in parts:
        for side in dict.fromkeys((first, "all", "out", "in")):
            yield PrintedTotal(place, side, figure, rows=part)
    # Reversals stand in a column of the other side, and count against its total.
    yield PrintedTotal(place, "all", figure, rows={x.number for x in rows if x.cell(column.index)})
