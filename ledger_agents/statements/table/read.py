"""Turns grids of text into statements, by calling this package's steps in order."""

import datetime as dt
from collections.abc import Sequence

from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.date_order import date_order
from ledger_agents.statements.dates import dates_in, loose_date_parts, readings
from ledger_agents.statements.decimal_mark import decimal_mark
from ledger_agents.statements.file import DOWNLOAD, FileContext
from ledger_agents.statements.parsed import ColumnRole, Parsed
from ledger_agents.statements.scoring.candidate import Candidate
from ledger_agents.statements.scoring.choose import choose
from ledger_agents.statements.table import checks
from ledger_agents.statements.table.amount_cells import AmountReader
from ledger_agents.statements.table.amount_columns import find_money
from ledger_agents.statements.table.columns import SAMPLE, columns_of
from ledger_agents.statements.table.find_tables import Table, tables_in
from ledger_agents.statements.table.grid import Ending, Grid, Row
from ledger_agents.statements.table.last_row import LastRow
from ledger_agents.statements.table.lines import Dates, LineBuilder, currencies, draft_lines
from ledger_agents.statements.table.roles import (
    Roles,
    find_currencies,
    find_dates,
    find_references,
    find_statuses,
    find_texts,
)
from ledger_agents.statements.table.skipped_rows import remaining_rows, split_rows
from ledger_agents.statements.table.special_layouts import reshaped
from ledger_agents.statements.table.stated_balances import (
    StatedBalance,
    currency_stated,
    number_in,
    stated_balances,
    with_balances,
)
from ledger_agents.statements.text import clean, excerpt
from ledger_agents.statements.vocabulary import currency_in


def read_tables(grids: Sequence[Grid], context: FileContext, ending: Ending | None = None) -> Parsed:
    """Returns the statements in the grids. `ending` is given for a text file that may be cut short."""
    for grid in grids:
        checks.check_not_brokerage(grid, context)
    tables = [table for grid in grids for table in _pages_joined(tables_in(grid))]
    if not tables:
        first = next((f' (it starts "{excerpt(str(grid[0]))}")' for grid in grids if grid), "")
        raise context.refusal(f"has no rows with a date and an amount{first}", f"{DOWNLOAD}.", "unknown-format")
    if any(table.header for table in tables):  # then a sheet without one is a cover or a summary
        for table in (table for table in tables if not table.header):
            for row in table.rows:
                context.skip(row.number, "note", str(row))
        tables = [table for table in tables if table.header]
    filled = [table for table in tables if table.rows] or tables[:1]
    context.layout = filled[0].layout
    parts = [_read_table(table, ending, context) for table in filled]
    finding = checks.unnamed_account(tables, context)
    parsed = Parsed(
        statements=tuple(statement for part in parts for statement in part.statements),
        signed=all(part.signed for part in parts),
        sides_unnamed=any(part.sides_unnamed for part in parts),
        balances_signed=False,
        date_format=parts[0].date_format,
        columns=parts[0].columns,
        findings=(finding,) if finding else (),
        skipped=tuple(row for part in parts for row in part.skipped),
        assessments=tuple(each for part in parts for each in part.assessments),
    )
    return context.result(parsed)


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


def _read_table(written: Table, ending: Ending | None, context: FileContext) -> Parsed:
    """Returns a single table's statements, columns and signs."""
    table = reshaped(written, context)
    titles = [cell for row in table.titles[:SAMPLE] for cell in row.cells if cell]
    latest = max((date for parts in dates_in(titles) for date in readings(parts)), default=None)
    roles, rows, summaries = _roles_and_rows(table, latest, context)
    order, dates, others = _dates(roles, rows, latest, [*titles, *table.header, *map(str, summaries[:SAMPLE])], context)
    titled_currency = currency_stated(table.titles)
    mark = _mark(roles, titled_currency, context)

    reader = AmountReader(roles, rows, mark, context)
    balances = reader.of(roles.one("balance"))
    stated = stated_balances(table.titles, summaries, roles, mark, order)
    amounts = reader.amounts(balances, next((balance.amount for balance in stated if balance.kind == "opening"), None))
    balances = reader.sided_balances(balances, amounts)
    if roles.all("direction"):  # it signs the balances too
        stated = stated_balances(table.titles, summaries, roles, mark, order)
    codes = currencies(roles, rows, mark, titled_currency, context)
    checks.check_one_currency(codes, amounts, balances, context)

    drafts = draft_lines(roles, rows, amounts, balances, codes, mark)
    lines = LineBuilder(roles, dates, amounts, balances, context).lines(rows, drafts, others)
    statements = _statements(lines, rows, roles, table, stated, context)
    if ending and written.rows and written.rows[-1].number == ending.row:
        whole = stated_balances(table.titles, [r for r in summaries if r.number != ending.row], roles, mark, order)
        without_row = statements if whole == stated else _statements(lines, rows, roles, table, whole, context)
        statements = LastRow(ending, written, table, roles, context).checked(statements, without_row)
    parsed = Parsed(
        statements=tuple(statements),
        signed=reader.signed,
        sides_unnamed=reader.sides_unnamed,
        date_format=order,
        columns=tuple(ColumnRole(c.index + 1, excerpt(c.header), roles.of(c)) for c in roles.columns),
    )
    return choose([Candidate(parsed, table.layout)], context)


def _roles_and_rows(table: Table, latest: dt.date | None, context: FileContext) -> tuple[Roles, list[Row], list[Row]]:
    """Returns the columns' roles, the rows that may be lines, and the summary rows."""
    roles = Roles(columns_of(table, latest), context)
    find_dates(roles)
    if not roles.all("date"):
        raise context.refusal("has no column of dates", "Name it with --columns date=NAME, if there is one.")
    find_statuses(roles)
    find_texts(roles)
    split = split_rows(table, roles)
    find_money(roles, split.rows, context)
    checks.check_no_misplaced_line(split.rows, roles, context)
    rows = remaining_rows(split, roles, context)
    checks.check_cells_in_place(table, rows, roles, context)
    checks.check_titles_hold_no_line(table, roles, context)
    date = roles.all("date")[0].index
    find_references(roles, [row for row in rows if row.cell(date)])
    find_currencies(roles)
    return roles, rows, split.of_kind("summary")


def _dates(
    roles: Roles, rows: Sequence[Row], latest: dt.date | None, titles: Sequence[str], context: FileContext
) -> tuple[str, Dates, Dates]:
    """Returns the order of day and month, and each row's date and other date."""
    main = roles.all("date")[0].cells(rows)
    second = column.cells(rows) if (column := roles.one("other-date")) else [""] * len(rows)
    parts = {cell: loose_date_parts(cell, latest) for cell in {*main, *second}}
    distinct = [found for cell in dict.fromkeys(main) if (found := parts[cell])]
    checks.check_dates_not_swapped(distinct, context)
    both = ((parts[one], parts[other]) for one, other in dict.fromkeys(zip(main, second, strict=True)))
    pairs = [(one, other) for one, other in both if one and other]
    order = date_order(context, distinct, pairs, titles)
    read = {cell: found and found.on(order) for cell, found in parts.items()}
    return order, [read[cell] or None for cell in main], [read[cell] or None for cell in second]


def _mark(roles: Roles, currency: str, context: FileContext) -> str:
    money = roles.all("amount", "debit", "credit")
    numeric = [*roles.all("balance", "original", "fee"), *(c for c in roles.free("number") if c.means("aside"))]
    others = [cell for column in numeric for cell in column.sample]
    named = [currency_in(" ".join([c.header, *c.sample[:1]])) for c in (*money, *roles.all("currency"))]
    cells = [cell for column in money for cell in column.sample]
    if not any("." in cell or "," in cell for cell in cells):
        cells += [cell for column in roles.all("balance") for cell in column.sample]
    return decimal_mark(context, cells, others, next(filter(None, named), currency))


def _statements(
    lines: Sequence[Line],
    rows: Sequence[Row],
    roles: Roles,
    table: Table,
    stated: Sequence[StatedBalance],
    context: FileContext,
) -> list[Statement]:
    """Returns a statement for each account and currency."""
    titled = number_in(table.titles)
    column = roles.one("account")
    numbers = {row.number: row.cell(column.index) for row in rows} if column else {}
    groups: dict[tuple[str, str], list[Line]] = {}
    for line in lines:
        groups.setdefault((numbers.get(line.row) or titled, line.currency), []).append(line)
    groups = groups or {(titled, currency_stated(table.titles)): []}
    by_currency: dict[str, list[StatedBalance]] = {}
    for balance in stated if len({number for number, _ in groups}) == 1 else ():  # only a sole account's
        by_currency.setdefault(balance.currency, []).append(balance)
    unnamed = by_currency.pop("", []) if len(groups) == 1 else []
    return [
        with_balances(
            Statement(context.name, "", currency, tuple(group), number=clean(number)),
            [*unnamed, *(by_currency.get(currency, []) if currency else [])],
        )
        for (number, currency), group in groups.items()
    ]
