"""Turns grids of text into statements, by scoring each way to read their tables."""

from collections.abc import Sequence
from dataclasses import replace

from ledger_agents.domain.errors import Refusal
from ledger_agents.statements.brokerage.headers import broker_header, is_in_sections, with_serial_dates_written
from ledger_agents.statements.file import DOWNLOAD, FileContext
from ledger_agents.statements.parsed import Parsed, merged
from ledger_agents.statements.scoring.candidate import Candidate
from ledger_agents.statements.scoring.choose import best_scores, reading_of
from ledger_agents.statements.scoring.score import Score
from ledger_agents.statements.table import checks
from ledger_agents.statements.table.amount_columns import MoneyColumns
from ledger_agents.statements.table.candidates import TableReader
from ledger_agents.statements.table.find_tables import Table, tables_in
from ledger_agents.statements.table.grid import Ending, Grid, Row
from ledger_agents.statements.table.stated_balances import (
    currency_stated,
    number_in,
)
from ledger_agents.statements.text import excerpt

_TRIAL_ROWS = 300


def read_tables(grids: Sequence[Grid], context: FileContext, ending: Ending | None = None) -> Parsed:
    """Returns the statements in the grids. `ending` is given for a text file that may be cut short."""
    unread: list[str] = []
    if any(map(is_in_sections, grids)):
        from ledger_agents.statements.brokerage.sections import joined_sections, unread_sections

        unread = [name for grid in grids if is_in_sections(grid) for name in unread_sections(grid)]
        grids = [joined_sections(grid, context) if is_in_sections(grid) else grid for grid in grids]
    dated = [with_serial_dates_written(grid) for grid in grids]
    if any(broker_header(grid) is not None for grid in dated):
        from ledger_agents.statements.brokerage.table import read_trades

        if trades := read_trades(dated, unread, context):
            return trades
    for grid in grids:
        checks.check_not_brokerage(grid, context)
    tables = [table for grid in grids for table in _pages_joined(tables_in(grid))]
    if not tables:
        first = next((f' (it starts "{excerpt(str(grid[0]))}")' for grid in grids if grid), "")
        raise context.refusal(f"has no rows with a date and an amount{first}", f"{DOWNLOAD}.", "unknown-format")
    covers = []
    if any(table.header for table in tables):  # then a sheet without one is a cover or a summary
        covers = [row for table in tables if not table.header for row in table.rows]
        tables = [table for table in tables if table.header]
    for row in covers:
        context.skip(row.number, "note", str(row))
    filled = [table for table in tables if table.rows] or tables[:1]
    context.layout = filled[0].layout
    parsed = merged([_read_table(table, ending, covers, context) for table in filled])
    finding = checks.unnamed_account(tables, context)
    return context.result(replace(parsed, balances_signed=False, findings=(finding,) if finding else ()))


def _pages_joined(tables: list[Table]) -> list[Table]:
    """Joins tables that repeat a header, unless their titles name another account or currency."""
    joined: list[Table] = []
    for table in tables:
        last = joined[-1] if joined else None
        if (
            last
            and last.header == table.header
            and all(stated(table.titles) in ("", stated(last.titles)) for stated in (number_in, currency_stated))
        ):
            last.rows += table.titles + table.rows
        else:
            joined.append(table)
    return joined


def _read_table(written: Table, ending: Ending | None, covers: Sequence[Row], context: FileContext) -> Parsed:
    """Returns the best reading of a single table."""
    reader = TableReader(written, ending, covers, context)
    likely = reader.choices
    if len(likely) > 1 and len(written.rows) > 2 * _TRIAL_ROWS:  # reading a long table in every way would be slow
        answers = _best_answers(replace(written, rows=written.rows[:_TRIAL_ROWS]), context)
        likely = [choice for choice in likely if choice.answer in answers] or likely
    best = _best(reader, likely, context)
    if best[0].failed and len(likely) < len(reader.choices):
        best = _best(reader, reader.choices, context)
    return reading_of(best, context)


def _best_answers(start: Table, context: FileContext) -> set[str]:
    """Returns the choices of columns that read a table's first rows best."""
    try:
        reader = TableReader(start, None, (), context.blank())
        return {each.candidate.answer for each in _best(reader, reader.choices, context)}
    except Refusal:  # the rows that follow may explain the refused row
        return set()


def _best(reader: TableReader, choices: Sequence[MoneyColumns], context: FileContext) -> list[Score]:
    """Returns the best scores. A bad cell in the likeliest columns is refused, rather than other columns being read."""
    candidates: list[Candidate] = []
    refused: list[tuple[int, Refusal]] = []
    for choice in choices:
        try:
            candidates += reader.candidates(choice)
        except Refusal as refusal:
            refused.append((choice.headers, refusal))
    best = best_scores(candidates, context) if candidates else []
    if refused and (not best or (not best[0].shows_columns and refused[0][0] >= best[0].candidate.headers)):
        raise refused[0][1]
    return best
