"""Refuses the tables that could only be misread, and holds those that may be."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ledger_agents.domain.findings import Finding
from ledger_agents.statements.amounts import BLANKS, has_mark, lone_amount, written
from ledger_agents.statements.balances import Numbers, links
from ledger_agents.statements.dates import YEAR_FIRST, Parts, is_date, parts_of, readings
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.table.columns import SAMPLE, Roles
from ledger_agents.statements.table.find_tables import MONEY, Table, has_values, looks_like_line
from ledger_agents.statements.table.grid import Grid, Row
from ledger_agents.statements.table.stated_balances import number_in
from ledger_agents.statements.text import excerpt
from ledger_agents.statements.vocabulary import SUMMARIES, cell_meaning, header_meanings

_MONTHS = 12
_REST_OF_NUMBER = re.compile(r"\d{2,3}(\.\d+)?")


def check_not_brokerage(grid: Grid, context: FileContext) -> None:
    """A broker's cash account has the same columns, but leaves those for securities empty."""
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
    """A separator inside a cell without quotation marks pushes the later cells out of their columns."""
    money = [column.index for column in roles.all("amount", "debit", "credit", "balance")]
    usual = Counter(len(row.cells) for row in rows).most_common(1)[0][0] if rows else 0
    width = len(table.header) or usual
    for row in (row for row in rows if len(row.cells) > width and any(row.cells[width:])):
        wholes = [index for index in money if row.cell(index).lstrip("-+$£€").isdecimal()]
        split = any(_REST_OF_NUMBER.fullmatch(row.cell(index + 1)) for index in wholes)
        if split or (max(money) == width - 1 and (len(row.cells) > usual or written(row.cells[width]))):
            remedy = "Put the cell that holds the separator in quotation marks."
            raise context.bad_row(row.number, f'"{excerpt(str(row))}" has more cells than there are columns', remedy)


def check_titles_hold_no_line(table: Table, roles: Roles, context: FileContext) -> None:
    date, money = roles.all("date")[0], roles.all("amount", "debit", "credit")
    texts = roles.all("description", "counterparty")
    for row in table.titles:
        fits = parts_of(row.cell(date.index)) and any(written(row.cell(column.index)) for column in money)
        described = any(row.cell(column.index) and not written(row.cell(column.index)) for column in texts)
        if fits and described and not any(cell_meaning(cell) in SUMMARIES for cell in row.cells):
            raise context.bad_row(row.number, f'"{excerpt(str(row))}" stands above the header', "Move the header up.")
    # Titles that have a column of money and one of text are a table of their own, whose column of dates is not known.
    for header, row in pairwise(table.titles):
        meanings = frozenset().union(*map(header_meanings, header.cells))
        heads = not has_values(header) and meanings & MONEY and "description" in meanings
        if heads and looks_like_line(row):
            fault = f'"{excerpt(str(row))}" stands under a header that names no column of dates'
            raise context.bad_row(row.number, fault, 'Call that column "Date".')


def check_no_line_astray(rows: Sequence[Row], roles: Roles, context: FileContext) -> None:
    """A row that opens with a date and holds money is no remark, although its cells are in the wrong columns."""
    date = roles.all("date")[0].index
    for row in (row for row in rows if not row.cell(date)[:1].isdigit() and not parts_of(row.cell(date))):
        first, *rest = filter(None, row.cells)
        if row.cell(date) and is_date(first) and any(written(cell) and has_mark([cell]) for cell in rest):
            raise context.bad_row(row.number, f'"{excerpt(str(row))}" does not fit the columns above it')


def check_dates_not_swapped(dates: Sequence[Parts], context: FileContext) -> None:
    """A spreadsheet that expects the other order turns 03/04 into the wrong date, and leaves 23/04 as text."""
    converted = [date for parts in dates if parts.orders == (YEAR_FIRST,) and (date := parts.on(YEAR_FIRST))]
    left = [readings(parts) for parts in dates if len(parts.orders) > 1]
    if not converted or not left or any(date.day > _MONTHS for date in converted) or any(len(r) != 1 for r in left):
        return
    known = min(set().union(*left))
    swapped = [date.replace(month=date.day, day=date.month) for date in converted]
    if max(abs(date - known) for date in swapped) < max(abs(date - known) for date in converted):
        fault = "has some dates as text, and a spreadsheet seems to have swapped day and month in the others"
        raise context.refusal(fault, "Use the file as the bank gave it.")


def unnamed_account(tables: Sequence[Table], context: FileContext) -> Finding | None:
    """Some banks put a card's table under the current account's, with a title and no number."""
    filled = [table for table in tables if table.rows]
    for table in (table for table in filled[1:] if table.header != filled[0].header):
        titles = [row for row in table.titles if not cell_meaning(str(row))]
        if titles and not number_in(table.titles):
            message = f'{context.name}: the lines under "{excerpt(str(titles[0]))}" may be another account\'s.'
            return Finding("statement-reading", "hold", message, "Download each account by itself.")
    return None


def check_one_currency(codes: Sequence[str], amounts: Numbers, balances: Numbers, context: FileContext) -> None:
    """If one balance runs through several currencies, they are those of the purchases and not of the amounts."""
    held, steps = links(amounts, balances) if len(set(codes)) > 1 else (0, 0)
    if 1 < steps == held:
        remedy = "If all amounts are in the account's own currency, give --columns currency= to say so."
        raise context.refusal("has one running balance for amounts in several currencies", remedy)
