"""Joins the sections of a broker's report into a single table of activity.

    Trades,Header,Currency,Symbol,Date/Time,Quantity,T. Price,Proceeds,Comm/Fee
    Trades,Data,USD,BOLT,"2025-05-14, 10:31:07",10,20.50,-205.00,-1.00
    Dividends,Header,Currency,Date,Description,Amount
    Dividends,Data,USD,2025-05-20,BOLT(US00BOLT0019) Cash Dividend,2.40

Such a report also has accruals, and details that repeat other sections. So only known sections are read.
"""

import re
from collections.abc import Iterator

from ledger_agents.domain.trades import ZERO
from ledger_agents.statements.amounts import amount
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.table.grid import Grid, Row

_HEADER = ["Date", "Action", "Description", "Symbol", "ISIN", "Quantity", "Price", "Fees", "Amount", "Currency"]
_ACTIONS = {
    "Trades": "",
    "Corporate Actions": "",
    "Transfers": "Transfer",
    "Deposits & Withdrawals": "",
    "Dividends": "Dividend",
    "Payment In Lieu Of Dividends": "Dividend",
    "Withholding Tax": "Withholding tax",
    "Interest": "Interest",
    "Broker Interest Paid": "Interest",
    "Broker Interest Received": "Interest",
    "Bond Interest Paid": "Interest",
    "Bond Interest Received": "Interest",
    "Fees": "Fee",
    "Other Fees": "Fee",
}
_DATES = ("Date/Time", "Date", "Settle Date")
_SUMS = ("Proceeds", "Amount", "Cash Amount")
_NAMED = re.compile(r"([A-Z][A-Z0-9. ]{0,11}?) ?\(([A-Z]{2}[A-Z0-9]{9}\d)\)")


def is_in_sections(grid: Grid) -> bool:
    """Whether rows start with their section's name and say if they are its header or its data."""
    return [row.cell(1) for row in grid[:2]] == ["Header", "Data"] and any(row.cell(0) in _ACTIONS for row in grid)


def joined_sections(grid: Grid, context: FileContext) -> Grid:
    """Returns the report's activity under one header, oldest first. Other sections with dated sums get a warning."""
    records = list(_records(grid))
    levels = {fields.get("DataDiscriminator") for _, fields in records}
    level = "Order" if "Order" in levels else "Trade"  # an order's executions and closed lots repeat it
    if len({fields.get("Account") for row, fields in records if row.cell(0) in _ACTIONS} - {None, ""}) > 1:
        raise context.refusal("is a report on several accounts", "Download a report for each account.")
    rows, unread = [], {}
    for row, fields in records:
        section, is_total = row.cell(0), any(cell.startswith("Total") for cell in row.cells[2:4])
        if section in _ACTIONS and not is_total and fields.get("DataDiscriminator", level) == level:
            rows.append(Row(row.number, _cells(row, fields, context)))
            continue
        context.skip(row.number, "summary" if is_total else "note", str(row))
        if section not in _ACTIONS and _first(fields, *_DATES) and _first(fields, *_SUMS):
            unread[section] = True
    for section in unread:
        context.warn(f'The section "{section}" of {context.name} was not read. Check that it only repeats others.')
    return [Row(grid[0].number, _HEADER), *sorted(rows, key=lambda row: row.cell(0))]


def _records(grid: Grid) -> Iterator[tuple[Row, dict[str, str]]]:
    header: list[str] = []
    for row in grid:
        if row.cell(1) == "Header":
            header = row.cells
        elif row.cell(1) == "Data":
            yield row, dict(zip(header, row.cells, strict=False))


def _first(fields: dict[str, str], *names: str) -> str:
    return next(filter(None, map(fields.get, names)), "")


def _cells(row: Row, fields: dict[str, str], context: FileContext) -> list[str]:
    section, text = row.cell(0), _first(fields, "Description", "Direction")
    units, cash, currency = _first(fields, "Quantity", "Qty"), _first(fields, *_SUMS), _first(fields, "Currency")
    fees = _first(fields, "Comm/Fee", f"Comm in {currency}")
    if not fees:  # a fee in another currency is shown to whoever completes the entry
        text = text or " ".join(f"{name} {cell}" for name, cell in fields.items() if name.startswith("Comm in "))
    if not cash and section != "Transfers":
        raise context.bad_value(row.number, "", "an amount")
    net = ZERO
    for figure in filter(None, (cash, fees)):
        if (number := amount(figure, ".")) is None:
            raise context.bad_value(row.number, figure, "a number")
        net += number
    action = _ACTIONS[section]
    if section == "Deposits & Withdrawals":
        action = "Withdrawal" if net < 0 else "Deposit"
    elif section == "Corporate Actions":
        action = "Split" if re.search(r"\) Split \d", text) else "Reorganisation"
    elif section == "Trades":
        category = fields.get("Asset Category", "Stocks")
        is_plain = category.startswith(("Stocks", "Mutual Funds", "Bonds", "Treasury Bills"))
        action = ("Sell" if units.startswith("-") else "Buy") if is_plain else f"Derivative or forex: {category}"
    named = _NAMED.match(text)
    symbol, code = named.groups() if named else (_first(fields, "Symbol"), "")
    date, price = _first(fields, *_DATES).partition(",")[0], _first(fields, "T. Price")
    return [date, action, text, symbol, code, units, price, fees, f"{net:f}", currency]
