"""Reads a table of holdings that stands beside a broker's activity."""

import datetime as dt
from collections.abc import Sequence

from ledger_agents.domain.entries import Money
from ledger_agents.domain.statement import Statement
from ledger_agents.domain.trades import Position, trimmed
from ledger_agents.statements.brokerage.arithmetic import ONE, PER_HUNDRED, factor
from ledger_agents.statements.brokerage.columns import Columns
from ledger_agents.statements.brokerage.headers import Table
from ledger_agents.statements.brokerage.rows import RowReader
from ledger_agents.statements.dates import dates_in
from ledger_agents.statements.decimal_mark import decimal_mark
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.text import clean, fold
from ledger_agents.statements.vocabulary import currency_of

_CASH = ("cash", "liquiditat", "barmittel", "especes", "liquidites", "efectivo")


def with_positions(statements: Sequence[Statement], table: Table, order: str, context: FileContext) -> list[Statement]:
    """Returns the statements, each with the holdings that the table lists for its account.

    Holdings are those of the day that the title names, or else of the last line's day. Only the former have prices.
    """
    columns = Columns(table.header, table.rows)
    if not columns.all("units") or not columns.all("ticker", "code", "name") or not statements:
        return list(statements)
    columns.mark = decimal_mark(context.blank(), columns.figures())
    columns.prove()
    reader, numbers = RowReader(columns, context), [statement.number for statement in statements]
    last = max((line.date for statement in statements for line in statement.lines), default=dt.date.min)
    titled = (parts.on(order) for parts in dates_in(cell for row in table.titles for cell in row.cells))
    stated = max((day for day in titled if day and day >= last), default=None)
    found: dict[str, list[Position]] = {}
    for row in table.rows:
        security = reader.security(row) if columns.figure(row, "units") else None
        if not security or fold(str(security)) in _CASH or (not security.name and currency_of(security.ticker)):
            continue
        units, price, value = (columns.figure(row, role) for role in ("units", "price", "amount"))
        scale = factor(units, price, value) if stated and price else None
        quoted = None
        if scale in (ONE, PER_HUNDRED) and (
            code := reader.currency(row, columns.all("price")[0]) or statements[0].currency
        ):
            quoted = Money(trimmed(price * scale, 2), code)
        number = clean(columns.text(row, "account"))
        number = numbers[0] if len(set(numbers)) == 1 and not (number and numbers[0]) else number
        found.setdefault(number, []).append(Position(security, trimmed(units), stated or last, quoted))
    return [
        each.replace(positions=(*(each.positions or ()), *found.pop(each.number))) if each.number in found else each
        for each in statements
    ]
