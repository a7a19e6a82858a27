"""Refuses the tables that could only be misread, and holds those that may be."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ledger_agents.domain.findings import Finding
from ledger_agents.statements.amounts import BLANKS, amount_parts, has_mark, lone_amount
from ledger_agents.statements.dates import YEAR_FIRST, DateParts, date_parts, is_date, readings
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.table.balance_steps import Numbers, explained_steps
from ledger_agents.statements.table.columns import SAMPLE
from ledger_agents.statements.table.find_tables import MONEY, Table, has_values, looks_like_line
from ledger_agents.statements.table.grid import Grid, Row
from ledger_agents.statements.table.roles import Roles
from ledger_agents.statements.table.stated_balances import number_in
from ledger_agents.statements.text import excerpt
from ledger_agents.statements.vocabulary import SUMMARIES, cell_meaning, header_meanings

_MONTHS = 12
_REST_OF_NUMBER = re.compile(r"\d{2,3}(\.\d+)?")


def check_not_brokerage(grid: Grid, context: FileContext) -> None:
    """Refuses a grid with trades. A broker's cash account has the same columns, but leaves them empty."""
    for start, header in enumerate(grid[:SAMPLE]):
        if len(header.cells) < 3 or has_values(header):
            continue
        codes, names, units = (
            [index for index, cell in enumerate(header.cells) if meaning in header_meanings(cell)]
            for meaning in ("security_code", "security", "units")
        )
        for row in grid[start + 1 :] if codes or (names and units) else ():
            named = any(row.cell(index) not in BLANKS for index in names)
            traded = named and any(lone_amount(row.cell(index)) for index in units)
            if traded or any(row.cell(index) not in BLANKS for index in codes):
                raise context.brokerage()


def check_cells_in_place(table: Table, rows: Sequence[Row], roles: Roles, context: FileContext) -> None:
    """Refuses a row in which an unquoted separator has pushed cells out of their columns."""
    money = [column.index for column in roles.all("amount", "debit", "credit", "balance")]
    usual = Counter(len(row.cells) for row in rows).most_common(1)[0][0] if rows else 0
    width = len(table.header) or usual
    for row in (row for row in rows if len(row.cells) > width and any(row.cells[width:])):
        wholes = [index for index in money if row.cell(index).lstrip("-+$£€").isdecimal()]
        split = any(_REST_OF_NUMBER.fullmatch(row.cell(index + 1)) for index in wholes)
        if split or (max(money) == width - 1 and (len(row.cells) > usual or amount_parts(row.cells[width]))):
            remedy = "Put the cell that holds the separator in quotation marks."
            raise context.bad_row(row.number, f'"{excerpt(str(row))}" has more cells than there are columns', remedy)


def check_titles_hold_no_line(table: Table, roles: Roles, context: FileContext) -> None:
    """Refuses a table that has a line among the titles above its header."""
    date, money = roles.all("date")[0], roles.all("amount", "debit", "credit")
    texts = roles.all("description", "counterparty")
    for row in table.titles:
        fits = date_parts(row.cell(date.index)) and any(amount_parts(row.cell(column.index)) for column in money)
        described = any(row.cell(column.index) and not amount_parts(row.cell(column.index)) for column in texts)
        if fits and described and not any(cell_meaning(cell) in SUMMARIES for cell in row.cells):
            raise context.bad_row(row.number, f'"{excerpt(str(row))}" stands above the header', "Move the header up.")
    # Titles that have a column of money and one of text are a table of their own, whose column of dates is not known.
    for header, row in pairwise(table.titles):
        meanings = frozenset().union(*map(header_meanings, header.cells))
        heads = not has_values(header) and meanings & MONEY and "description" in meanings
        if heads and looks_like_line(row):
            problem = f'"{excerpt(str(row))}" stands under a header that names no column of dates'
            raise context.bad_row(row.number, problem, 'Call that column "Date".')


def check_no_misplaced_line(rows: Sequence[Row], roles: Roles, context: FileContext) -> None:
    """Refuses a row that starts with a date and holds money, but has them in the wrong columns."""
    date = roles.all("date")[0].index
    for row in (row for row in rows if not row.cell(date)[:1].isdigit() and not date_parts(row.cell(date))):
        first, *rest = filter(None, row.cells)
        if row.cell(date) and is_date(first) and any(amount_parts(cell) and has_mark([cell]) for cell in rest):
            raise context.bad_row(row.number, f'"{excerpt(str(row))}" does not fit the columns above it')


def check_dates_not_swapped(dates: Sequence[DateParts], context: FileContext) -> None:
    """Refuses a file in which a spreadsheet swapped day and month in 03/04, and left 23/04 as text."""
    converted = [date for parts in dates if parts.orders == (YEAR_FIRST,) and (date := parts.on(YEAR_FIRST))]
    left = [readings(parts) for parts in dates if len(parts.orders) > 1]
    if not converted or not left or any(date.day > _MONTHS for date in converted) or any(len(r) != 1 for r in left):
        return
    known = min(set().union(*left))
    swapped = [date.replace(month=date.day, day=date.month) for date in converted]
    if max(abs(date - known) for date in swapped) < max(abs(date - known) for date in converted):
        problem = "has some dates as text, and a spreadsheet seems to have swapped day and month in the others"
        raise context.refusal(problem, "Use the file as the bank gave it.")


def unnamed_account(tables: Sequence[Table], context: FileContext) -> Finding | None:
    """Returns a finding if a later table has a title but no account number. It may be a card's table."""
    filled = [table for table in tables if table.rows]
    for table in (table for table in filled[1:] if table.header != filled[0].header):
        titles = [row for row in table.titles if not cell_meaning(str(row))]
        if titles and not number_in(table.titles):
            message = f'{context.name}: the lines under "{excerpt(str(titles[0]))}" may be another account\'s.'
            return Finding("statement-reading", "hold", message, "Download each account by itself.")
    return None


def check_one_currency(codes: Sequence[str], amounts: Numbers, balances: Numbers, context: FileContext) -> None:
    """Refuses a running balance across several currencies, which may be those of the purchases."""
    held, steps = explained_steps(amounts, balances) if len(set(codes)) > 1 else (0, 0)
    if 1 < steps == held:
        remedy = "If all amounts are in the account's own currency, say so: answer currency= on its columns."
        raise context.refusal("has one running balance for amounts in several currencies", remedy)
