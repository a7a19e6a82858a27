"""Reads a broker's table of activity, from CSV or a spreadsheet."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import filterfalse

from ledger_agents.domain.statement import Line, Statement
from ledger_agents.domain.trades import ZERO, Security, Trade, trimmed
from ledger_agents.history.trade_words import kinds_in
from ledger_agents.statements.amounts import amount_parts
from ledger_agents.statements.brokerage.arithmetic import ONE
from ledger_agents.statements.brokerage.assessment import assessed
from ledger_agents.statements.brokerage.columns import Columns
from ledger_agents.statements.brokerage.events import (
    INCOME,
    MONEY_OUT,
    Event,
    Signs,
    cash_kind,
    in_cash,
    in_units,
    traded,
    with_counterpart,
)
from ledger_agents.statements.brokerage.headers import (
    Table,
    broker_header,
    cut_at_headers,
    is_dated,
    names_securities,
    tells_of_trades,
)
from ledger_agents.statements.brokerage.positions import with_positions
from ledger_agents.statements.brokerage.related_rows import explained, reinvested_in_balance, without_repeats
from ledger_agents.statements.brokerage.row_checks import ReadRow
from ledger_agents.statements.brokerage.rows import RowReader
from ledger_agents.statements.date_order import date_order
from ledger_agents.statements.dates import is_date
from ledger_agents.statements.decimal_mark import decimal_mark
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.parsed import Parsed
from ledger_agents.statements.table.grid import Grid, Row
from ledger_agents.statements.text import clean, excerpt, fold

_PAID_WITHIN = 5  # days between a dividend and its reinvestment


def read_trades(grids: Sequence[Grid], unread: Sequence[str], context: FileContext) -> Parsed | None:
    """Returns the statements of the grids, or None if none is a broker's. `unread` names sections left out before."""
    brokers, sheets = _sheets(grids, context)
    left_out = [*(f'the section "{name}"' for name in unread), *(f'the sheet that starts "{each}"' for each in sheets)]
    _check_given_columns([table.header for tables in brokers for table in tables], context)
    parts: list[Parsed] = []
    statements: list[Statement] = []
    for tables in brokers:
        found: list[Statement] = []
        lists = []
        for table in tables:
            if part := _read_table(table, left_out, context):
                parts.append(part)
                for later in part.statements:
                    for place in (place for place, each in enumerate(found) if each.number == later.number):
                        found[place], later = without_repeats(found[place], later, context)
                    found += [later] * bool(later.lines)
            elif dated := next(filter(is_dated, table.rows), None):
                raise context.bad_row(dated.number, "it has a date, but its table is no list of trades")
            else:
                lists.append(table)
        for table in lists:
            found = with_positions(found, table, parts[-1].date_format if parts else "", context)
            for row in (table.header, *table.rows):
                context.skip(row.number, "note", str(row))
        statements += found
    assessments = tuple(each for part in parts for each in part.assessments)
    return context.result(replace(parts[0], statements=tuple(statements), assessments=assessments)) if parts else None


def _sheets(grids: Sequence[Grid], context: FileContext) -> tuple[list[list[Table]], list[str]]:
    """Returns the tables of each broker's grid, and the first cell of each other grid that has dated amounts."""
    brokers, others = [], []
    for grid in grids:
        tables = [] if (start := broker_header(grid)) is None else cut_at_headers(grid, start)
        if any(_is_brokers(table, context) for table in tables):
            brokers.append(tables)
        elif any(is_dated(row) and any(map(amount_parts, filterfalse(is_date, row.cells))) for row in grid):
            others.append(excerpt(grid[0].cell(0)))
    return brokers, others


def _check_given_columns(headers: Sequence[Row], context: FileContext) -> None:
    answer = context.answer("columns") if headers else ""
    if answer and not any(Columns(header, []).give(answer) for header in headers):
        listed = ", ".join(f"{number} {excerpt(cell)}".strip() for number, cell in enumerate(headers[-1].cells, 1))
        raise context.refusal(f'lacks a column of "{excerpt(answer)}"', f"Its columns are: {listed}.", "bad-answer")


def _columns(table: Table, context: FileContext) -> Columns:
    columns = Columns(table.header, [row for row in table.rows if is_dated(row)])
    columns.give(given.value if (given := context.file.answer("columns")) else "")
    # Until the table has proved to be a broker's, nothing is noted in the file's own context.
    columns.mark = decimal_mark(FileContext(context.file, context.format), columns.figures())
    return columns


def _is_brokers(table: Table, context: FileContext) -> bool:
    if not any(map(is_dated, table.rows)):
        return False
    return names_securities(table.header, table.rows) or tells_of_trades(table.rows) or _columns(table, context).prove()


def _read_table(table: Table, left_out: Sequence[str], context: FileContext) -> Parsed | None:
    """Returns the statements of a table, or None if it lists no activity."""
    header, body, columns = table.header, table.rows, _columns(table, context)
    columns.prove()
    if not columns.all("date"):
        return None
    if not columns.all("amount", "gross", "debit", "price") or not columns.all(
        "ticker", "code", "name", "text", "action"
    ):
        return None
    context.layout = "trades: " + " | ".join(map(fold, header.cells))
    columns.mark = decimal_mark(context, columns.figures())
    reader = RowReader(columns, context)
    dated = list(reader.dated(body))
    titles = [cell for row in (*table.titles, header) for cell in row.cells]
    order = date_order(context, [parts for _, parts in dated], titles=titles)
    by_account: dict[str, list[Event]] = defaultdict(list)
    for row, parts in dated:
        if not (date := parts.on(order)):
            raise context.bad_value(row.number, columns.text(row, "date"), "a date")
        by_account[clean(columns.text(row, "account"))].append(reader.event(row, date))
    named = {event.line.currency for events in by_account.values() for event in events} - {""}
    if len(named) == 1:  # a row with no amount shows no currency sign
        [currency] = named
        for events in by_account.values():
            events[:] = [replace(event, line=event.line.replace(currency=currency)) for event in events]
    by_account = {number: explained(events) for number, events in by_account.items()}
    signs = _signs([event for events in by_account.values() for event in events], columns.before_charges)
    read = {number: list(_read_rows(events, signs)) for number, events in by_account.items()}
    return assessed(read, columns, body, signs, order, left_out, context)


def _signs(events: Sequence[Event], before_charges: bool) -> Signs:
    """Returns the file's use of signs, by the rows whose words say which way their money goes."""
    ways = {"buy": -1, "sell": 1, "deposit": 1, **dict.fromkeys(INCOME, 1), **dict.fromkeys(MONEY_OUT, -1)}
    votes: Counter[bool] = Counter()
    for event in (event for event in events if event.line.amount and event.word in ways):
        if event.word in ("buy", "sell") or not event.trade.units:
            votes[event.word in ("buy", "sell")] += ways[event.word] * (1 if event.line.amount > 0 else -1)
    several = len({event.line.currency for event in events} - {""}) > 1
    signed = any(event.line.amount < 0 for event in events)
    trades, cash = (signed * (-1 if votes[is_trade] < 0 else 1) for is_trade in (True, False))
    return Signs(trades, cash, any(event.trade.units < 0 for event in events), before_charges, several)


def _read_rows(events: Sequence[Event], signs: Signs) -> Iterator[ReadRow]:
    trades = (event for event in events if event.word in ("buy", "sell", "deposit"))
    prices = {event.trade.security: price for event in trades if (price := event.for_each_unit)}
    paid = {
        (event.trade.security, event.line.date + dt.timedelta(days))
        for event in events
        if event.word in (*INCOME, "reinvest") and not _moves_units(event, prices)
        for days in range(-_PAID_WITHIN, _PAID_WITHIN + 1)
    }
    in_balance = reinvested_in_balance(events)

    def lines(event: Event) -> Iterator[Line]:
        line, trade, word = event.line, event.trade, event.word
        if word == "reinvest" and not trade.units and line.amount * signs.cash < 0:  # money out is no income
            word = "sweep" if event.price == ONE and trade.security else "other"
            event = replace(event, word=word)
        if word == "exchange" and "fee" not in kinds_in(line.description) and not _moves_units(event, prices):
            yield in_cash(event, signs).replace(trade=None)  # matching pairs it with its other side, as for a bank
        elif word == "reversal":
            yield line.replace(amount=line.amount.copy_sign(-trade.units) if signs.units else line.amount, trade=trade)
        elif word == "note" or line.row in in_balance:
            yield line.replace(amount=trimmed(ZERO, 2), trade=Trade("note", trade.security))
        elif word == "sweep" and trade.security and line.amount and not trade.units:  # a money fund's unit is worth 1
            event = replace(event, trade=trade.replace(units=-line.amount * (signs.cash or 1)), price=ONE)
            yield traded(event, replace(signs, units=bool(signs.cash)))
        elif not _moves_units(event, prices):
            yield in_cash(event, signs)
        elif not trade.security:
            yield line.replace(trade=trade)
        elif word in ("other", "split", "transfer") or not (line.amount or (event.price and word)):
            yield in_units(event, signs)
        elif word in ("fee", "tax"):  # units are sold to pay it
            yield from with_counterpart(traded(event, signs), cash_kind(line.description, -ONE) or "fee")
        elif word in (*INCOME, "reinvest") and (trade.security, line.date) not in paid and line.amount >= 0:
            kind = cash_kind(line.description, ONE)
            yield from with_counterpart(traded(event, signs), kind if kind and kind in INCOME else "dividend")
        else:
            yield traded(event, signs)

    return (ReadRow(event, line) for event in events for line in lines(event))


def _moves_units(event: Event, prices: dict[Security | None, Decimal]) -> bool:
    """Whether a row's units change the holding. A dividend's row may give the units held, and the sum for each."""
    if not event.trade.units or (not event.trade.security and event.word not in ("buy", "sell", "other")):
        return False
    if event.word not in (*INCOME, "tax", "fee") or not event.line.amount:
        return True
    if event.word == "fee" and event.trade.units < 0:
        return True
    usual = prices.get(event.trade.security)
    return "reinvest" in kinds_in(event.line.description) or bool(usual and usual / 2 < event.for_each_unit < usual * 2)
