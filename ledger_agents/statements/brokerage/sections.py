"""Joins the sections of a broker's report into a table of holdings and a table of activity.

    Trades,Header,Currency,Symbol,Date/Time,Quantity,T. Price,Proceeds,Comm/Fee
    Trades,Data,USD,BOLT,"2025-05-14, 10:31:07",10,20.50,-205.00,-1.00
    Dividends,Header,Currency,Date,Description,Amount
    Dividends,Data,USD,2025-05-20,BOLT(US00BOLT0019) Cash Dividend,2.40

Such a report also has accruals, and details that repeat other sections. So a section is read only if its columns are
those of trades, of events or of holdings, or if its name is a kind of cash.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

from msgspec import Struct

from ledger_agents.domain.trades import ZERO
from ledger_agents.history.trade_words import kinds_in, words_of
from ledger_agents.statements.amounts import amount
from ledger_agents.statements.brokerage.arithmetic import factor
from ledger_agents.statements.brokerage.headers import role_of
from ledger_agents.statements.dates import is_date
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.table.grid import Grid, Row
from ledger_agents.statements.vocabulary import currency_in, currency_of

_ACTIVITY = [
    *("Date", "Action", "Description", "Symbol", "ISIN"),
    *("Quantity", "Price", "Fees", "Amount", "Currency", "Account"),
]
_HOLDINGS = ["Symbol", "Quantity", "Price", "Value", "Currency", "Account"]
_CASH = {"tax": "Withholding tax", "dividend": "Dividend", "interest": "Interest", "fee": "Fee", "deposit": "Deposit"}
_REPEATS = re.compile(r"accru|detail|abgrenz|aufgelauf|couru|deveng|\blent\b")
_DERIVATIVE = re.compile(r"opti|opcion|opzion|futur|cfd|warrant")
_TOTAL = re.compile(r"total|gesamt|totaal")
_PART = ("ClosedLot", "Lot")  # such rows, and an order's executions, repeat the row above them
_NAMED = re.compile(r"([A-Z][A-Z0-9. ]{0,11}?) ?\(([A-Z]{2}[A-Z0-9]{9}\d)\)")
_PAIR = re.compile(r"([A-Z]{3})\.([A-Z]{3})")


class _Section(Struct, dict=True):
    name: str
    header: list[str]
    rows: list[Row]

    @cached_property
    def roles(self) -> list[str]:
        roles = ["", "", *map(role_of, self.header[2:])]
        for index in (index for index, role in enumerate(roles) if role in ("date", "settled")):
            if not any(is_date(row.cell(index).partition(",")[0]) for row in self.rows):
                roles[index] = ""
        return roles

    def cells(self, row: Row, *roles: str) -> list[str]:
        return [row.cell(i) for role in roles for i, its in enumerate(self.roles) if its == role and row.cell(i)]

    def text(self, row: Row, *roles: str) -> str:
        return next(iter(self.cells(row, *roles)), "")

    @cached_property
    def kind(self) -> str:
        """One of `trades`, `transfers`, `events`, `holdings` and the kinds of cash, or empty for any other section."""
        roles, named = set(self.roles), kinds_in(self.name)
        if _REPEATS.search(words_of(self.name)) or "amount" not in roles:
            return ""
        if not any(self.text(row, "date", "settled") for row in self.rows):
            is_list = {"ticker", "price", "currency"} <= roles and self.roles.count("units") == 1
            return "holdings" if is_list and not named else ""
        if "units" not in roles:
            return next((kind for kind in _CASH if kind in named), "") if "text" in roles else ""
        if "transfer" in named:
            return "transfers"
        if named:
            return ""
        return "trades" if {"price", "fees"} <= roles else "events" if "text" in roles and "price" not in roles else ""

    def data(self) -> Iterator[Row]:
        """Yields the rows that are neither totals nor parts of another row."""
        left_out = (*_PART, "Trade") if any(row.cell(2) == "Order" for row in self.rows) else _PART
        for row in self.rows:
            if row.cell(2) not in left_out and not any(
                _TOTAL.match(cell.lower()) for cell in row.cells[2:4] if not cell.isupper()
            ):
                yield row


def joined_sections(grid: Grid, context: FileContext) -> Grid:
    """Returns the report's holdings, and its activity oldest first. Other sections with dated sums get a warning."""
    sections = _sections(grid)
    accounts = {s.text(row, "account") for s in sections if s.kind not in ("", "transfers") for row in s.data()} - {""}
    activity, holdings = [], []
    for section in sections:
        read = {row.number for row in section.data()} if section.kind else set()
        for row in section.rows:
            account = section.text(row, "account") if len(accounts) > 1 else ""
            if row.number not in read:
                context.skip(row.number, "summary" if section.kind else "note", str(row))
            elif section.kind == "holdings":
                holdings.append(Row(row.number, [*_holding(section, row), account]))
            else:
                activity += [Row(row.number, [*cells, account]) for cells in _activity(section, row, context)]
    for name in unread_sections(grid):
        context.warn(f'The section "{name}" of {context.name} was not read. Check that it only repeats others.')
    first = grid[0].number
    period = [Row(row.number, row.cells[3:4]) for row in sections[0].rows if row.cell(2) == "Period"]
    above = [*period, Row(first, _HOLDINGS), *holdings] if holdings else []
    return [*above, Row(first, _ACTIVITY), *sorted(activity, key=lambda row: row.cell(0))]


def unread_sections(grid: Grid) -> list[str]:
    """Returns the names of the sections with dated sums that are neither read nor known to repeat others."""
    unknown = (s for s in _sections(grid) if not s.kind and not _REPEATS.search(words_of(s.name)))
    names = (s.name for s in unknown if any(s.text(r, "date", "settled") and s.text(r, "amount") for r in s.rows))
    return list(dict.fromkeys(names))


def _sections(grid: Grid) -> list[_Section]:
    found: list[_Section] = []
    for row in grid:
        if row.cell(1) == "Header":
            found.append(_Section(row.cell(0), row.cells, []))
        elif row.cell(1) == "Data":
            found[-1].rows.append(row)
    return found


def _holding(section: _Section, row: Row) -> list[str]:
    """Returns the cells of a holding. Its price is the last that gives a value, since its cost comes first."""
    units = section.text(row, "units")
    pairs = [
        (price, value)
        for price in section.cells(row, "price")
        for value in section.cells(row, "amount")
        if factor(amount(units, ".") or ZERO, amount(price, ".") or ZERO, amount(value, ".") or ZERO)
    ]
    return [section.text(row, "ticker"), units, *(pairs[-1] if pairs else ("", "")), section.text(row, "currency")]


def _activity(section: _Section, row: Row, context: FileContext) -> Iterator[list[str]]:
    """Yields the cells of the row's lines. An exchange has a line for each currency, and another for its fee."""

    def number(cell: str) -> Decimal:
        if (found := amount(cell or "0", ".")) is None:
            raise context.bad_value(row.number, cell, "a number")
        return found

    kind, sums = section.kind, section.cells(row, "amount")
    if not sums and kind != "transfers":
        raise context.bad_value(row.number, "", "an amount")
    # A report's own day comes before the event's, and a transfer's worth before its cash.
    date = next(reversed(section.cells(row, "date") or section.cells(row, "settled")), "").partition(",")[0]
    cash = number(sums[-1 if kind == "transfers" else 0] if sums else "")
    text, symbol, units, price, fees, currency = (
        section.text(row, role) for role in ("text", "ticker", "units", "price", "fees", "currency")
    )
    fee_currency = currency_in(section.header[section.roles.index("fees")]) or currency if fees else currency
    if kind == "trades" and (pair := _PAIR.fullmatch(symbol)) and all(map(currency_of, pair.groups())):
        yield [date, "Currency exchange", symbol, "", "", "", "", "", units, pair[1]]
        yield [date, "Currency exchange", symbol, "", "", "", "", "", f"{cash:f}", pair[2]]
        if number(fees):
            yield [date, "Commission", symbol, "", "", "", "", "", fees, fee_currency]
        return
    if kind == "trades":
        is_derivative = _DERIVATIVE.search(words_of(" ".join(row.cells[2:4]))) or fee_currency != currency
        action = "Derivative" if is_derivative else "Sell" if units.startswith("-") else "Buy"
    elif kind == "events":
        action = "Split" if re.search(r"\) Split \d", text) else "Reorganisation"
    else:
        action = "Withdrawal" if kind == "deposit" and cash < 0 else _CASH.get(kind, "Transfer")
    named = _NAMED.match(text)
    symbol, code = named.groups() if named else (symbol, "")
    price = price if kind == "trades" else ""
    yield [date, action, text, symbol, code, units, price, fees, f"{cash + number(fees):f}", currency]
