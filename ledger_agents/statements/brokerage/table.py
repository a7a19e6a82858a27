"""Reads a broker's table of activity, from CSV or a spreadsheet."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from ledger_agents.domain.statement import Line, Statement
from ledger_agents.domain.trades import ZERO, Security, Trade, trimmed
from ledger_agents.history.trade_words import kinds_in
from ledger_agents.statements.amounts import BLANKS, amount, amount_parts
from ledger_agents.statements.brokerage.arithmetic import ONE, held
from ledger_agents.statements.brokerage.columns import CHARGES, Columns, bare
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
from ledger_agents.statements.brokerage.headers import ISIN, cut_at_headers, first_date, is_dated, names_securities
from ledger_agents.statements.date_order import date_order
from ledger_agents.statements.dates import DateParts, date_parts
from ledger_agents.statements.decimal_mark import decimal_mark
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.parsed import ColumnRole, Parsed
from ledger_agents.statements.table.grid import Grid, Row
from ledger_agents.statements.text import clean, fold, joined
from ledger_agents.statements.vocabulary import currency_in, currency_of, is_summary

_IN_BRACKETS = re.compile(r"\(([A-Z][A-Z0-9.]{0,6})\)")
_OPTION = re.compile(r"\d{6}[CP]\d|\d\d/\d\d/\d{2,4} [\d.]+ [CP]$")
_IN_SENTENCE = re.compile(r"(?<![\w.,])(\d[\d.,]*) .{0,60}?(?:@|\b(?:at|zu(?: je)?|à|a)\b) ?\D{0,4}(\d[\d.,]*\d)")
_IN_KIND = re.compile(r"shares|(?:stock|share|scrip) dividend|bonus (?:shares|issue)")
_PAID_WITHIN = 5  # days between a dividend and its reinvestment


def read_trades(tables: Sequence[tuple[Grid, int]], context: FileContext) -> Parsed | None:
    """Returns the statements of the grids, each given with its header's place, or None if none is a broker's."""
    parts: list[Parsed] = []
    for grid, start in tables:
        first, *below = cut_at_headers(grid, start)
        found = [_read_table(table, place, context) for table, place in (first, *below)]
        if not any(found):
            continue
        parts += filter(None, found)
        for (table, place), part in zip((first, *below), found, strict=True):
            for row in () if part else table[place:]:  # such as a list of holdings
                if is_dated(row):
                    raise context.bad_row(row.number, "it has a date, but its table is no list of trades")
                context.skip(row.number, "note", str(row))
    if not parts:
        return None
    return context.result(replace(parts[0], statements=tuple(each for part in parts for each in part.statements)))


def _read_table(grid: Grid, start: int, context: FileContext) -> Parsed | None:
    """Returns the statements of the table whose header is at `start`, or None if it is no broker's after all."""
    header, body = grid[start], grid[start + 1 :]
    columns = Columns(header, [row for row in body if is_dated(row)])
    # Until the table has proved to be a broker's, nothing is noted in the file's own context.
    columns.mark = decimal_mark(FileContext(context.file, context.format), columns.figures())
    if not (columns.prove() or names_securities(header, body)) or not columns.all("date"):
        return None
    if not columns.all("amount", "gross", "debit", "price") or not columns.all(
        "ticker", "code", "name", "text", "action"
    ):
        return None
    context.layout = "trades: " + " | ".join(map(fold, header.cells))
    columns.mark = decimal_mark(context, columns.figures())
    reader = _RowReader(columns, context)
    dated = list(reader.dated(body))
    titles = [cell for row in grid[: start + 1] for cell in row.cells]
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
    signs = _signs([event for events in by_account.values() for event in events], columns.before_charges)
    statements = [
        Statement(context.name, "", events[0].line.currency, tuple(_lines(events, signs)), number=number)
        for number, events in by_account.items()
    ]
    roles = [ColumnRole(i + 1, header.cells[i], role or "ignored") for i, role in enumerate(columns.roles)]
    return Parsed(statements=tuple(statements), date_format=order, columns=tuple(roles))


class _RowReader:
    def __init__(self, columns: Columns, context: FileContext) -> None:
        self._columns, self._context = columns, context
        self._cash = (columns.all("amount") or columns.all("credit", "debit") or columns.all("gross"))[:1]

    def dated(self, rows: Sequence[Row]) -> Iterator[tuple[Row, DateParts]]:
        """Yields the rows that have a date. Any other row must be a note or a total, so that no trade is lost."""
        columns = self._columns
        for row in rows:
            written = columns.text(row, "date", "settled")
            if is_summary(*(row.cell(i) for i in (0, *columns.all("action", "text")))) and not self._security(row):
                self._context.skip(row.number, "summary", str(row))
            elif parts := date_parts(first_date(written)):
                if any(row.cells[len(columns.roles) :]):
                    raise self._context.bad_row(row.number, "it has more cells than the header")
                if len(row.cells) <= min(self._cash, default=0):
                    raise self._context.bad_row(row.number, "it ends before its amount")
                yield row, parts
            elif amount_parts(columns.text(row, "units", "amount")) and columns.text(row, "action", "ticker", "code"):
                raise self._context.bad_value(row.number, written, "a date")
            else:
                self._context.skip(row.number, "note", str(row))

    def _numbers(self, row: Row, *roles: str) -> Iterator[Decimal]:
        for cell in (row.cell(index) for index in self._columns.all(*roles)):
            if cell not in BLANKS:
                if (number := amount(bare(cell), self._columns.mark)) is None:
                    raise self._context.bad_value(row.number, cell, "a number")
                yield number

    def _currency(self, row: Row, index: int) -> str:
        """Returns a figure's currency: from its cell, its header, or the nearest column of currencies."""
        columns, parts = self._columns, amount_parts(row.cell(index))
        if named := (parts and parts.currency) or currency_in(columns.header.cell(index)):
            return named
        filled = [each for each in columns.all("currency") if row.cell(each)]
        nearest = min(filled, key=lambda each: abs(each - index - 0.1), default=None)
        return "" if nearest is None else currency_of(row.cell(nearest).replace("GBX", "GBP")) or ""

    def _security(self, row: Row) -> Security | None:
        columns = self._columns
        ticker, code, name = (clean(columns.text(row, role)) for role in ("ticker", "code", "name"))
        if not columns.all("ticker", "code"):
            text = " ".join(row.cell(index) for index in columns.all("name", "action", "text"))
            ticker = next((word for word in _IN_BRACKETS.findall(text) if currency_of(word) is None), "")
            code = next(iter(ISIN.findall(text)), "")
            if not (name or ticker or code) and columns.all("action") and any(self._numbers(row, "units")):
                name = clean(columns.text(row, "text"))
        elif not (ticker or code) and not any(self._numbers(row, "units")):
            return None
        return Security(ticker, code, name) if ticker or code or name else None

    def event(self, row: Row, date: dt.date) -> Event:
        columns, security = self._columns, self._security(row)
        if columns.all("amount") or not columns.all("debit"):
            cash = next(self._numbers(row, "amount", "gross"), ZERO)
        else:
            cash = sum(self._numbers(row, "credit"), ZERO) - sum(map(abs, self._numbers(row, "debit")), ZERO)
        texts = [row.cell(index) for index in columns.all("action", "text", "name", "source")]
        line = Line(
            date,
            trimmed(cash, 2),
            self._currency(row, (self._cash or columns.all("price"))[0]),
            joined(*texts, security.ticker or security.code if security else ""),
            balance=next(self._numbers(row, "balance"), None),
            row=row.number,
        )
        fees, tax, accrued = (trimmed(sum(map(abs, self._numbers(row, role)), ZERO), 2) for role in CHARGES)
        units, source = trimmed(next(self._numbers(row, "units"), ZERO)), clean(columns.text(row, "source"))
        trade = Trade("other", security, units, fees=fees, tax=tax, accrued=accrued, source=source)
        # A security's name may hold any word, so only the action and the description are asked.
        words = (kind for index in columns.all("action") or columns.all("text") for kind in kinds_in(row.cell(index)))
        word = next(words, "") or ("" if security else next(iter(kinds_in(line.description)), ""))
        price = abs(next(self._numbers(row, "price"), ZERO))
        if not units and word in ("buy", "sell", "reinvest") and (said := _IN_SENTENCE.search(line.description)):
            units, price = (amount(figure, columns.mark) or ZERO for figure in said.groups())
            trade = trade.replace(units=trimmed(units))
        in_kind = any(_IN_KIND.fullmatch(fold(row.cell(index))) for index in columns.all("action"))
        if in_kind and word == "dividend" and units and cash and not price:
            message = f"Row {row.number} pays in units. Its {abs(cash):f} is taken to be their worth, and no cash."
            line = held(line.replace(amount=trimmed(ZERO, 2)), message)
        return Event(
            line,
            trade,
            "other" if security and _OPTION.search(security.ticker) else word,
            trimmed(price, 2),
            next((self._currency(row, index) for index in columns.all("price")), ""),
            tuple(map(abs, self._numbers(row, "rate"))),
        )


def _signs(events: Sequence[Event], before_charges: bool) -> Signs:
    """Returns the file's use of signs, by the rows whose words say which way their money goes."""
    ways = {"buy": -1, "sell": 1, "deposit": 1, **dict.fromkeys(INCOME, 1), **dict.fromkeys(MONEY_OUT, -1)}
    votes: Counter[bool] = Counter()
    for event in (event for event in events if event.line.amount and event.word in ways):
        if event.word in ("buy", "sell") or not event.trade.units:
            votes[event.word in ("buy", "sell")] += ways[event.word] * (1 if event.line.amount > 0 else -1)
    signed = any(event.line.amount < 0 for event in events)
    trades, cash = (signed * (-1 if votes[is_trade] < 0 else 1) for is_trade in (True, False))
    return Signs(trades, cash, any(event.trade.units < 0 for event in events), before_charges)


def _lines(events: Sequence[Event], signs: Signs) -> Iterator[Line]:
    prices = {e.trade.security: e.price for e in events if e.word in ("buy", "sell", "deposit") and e.price}
    paid = {
        (event.trade.security, event.line.date + dt.timedelta(days))
        for event in events
        if event.word in (*INCOME, "reinvest") and not _moves_units(event, prices)
        for days in range(-_PAID_WITHIN, _PAID_WITHIN + 1)
    }
    in_balance = _reinvested_in_balance(events)
    for event in _with_splits_joined(events):
        line, trade, word = event.line, event.trade, event.word
        if word == "reinvest" and not trade.units and line.amount * signs.cash < 0:  # money out is no income
            word = "sweep" if event.price == ONE and trade.security else "other"
            event = replace(event, word=word)
        if line.row in in_balance:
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


def _reinvested_in_balance(events: Sequence[Event]) -> set[int]:
    """Returns the rows that reinvest in a money fund which the running balance counts as cash.

    Such a row shows the same balance as its dividend. So does any row where balances are those of the day's end, but
    there the pair leaves the balance as another day has it.
    """
    days: dict[Decimal | None, set[dt.date]] = defaultdict(set)
    for event in (event for event in events if event.line.amount):
        days[event.line.balance].add(event.line.date)
    paid = {(e.trade.security, e.line.amount, e.line.balance) for e in events if e.word in INCOME}
    return {
        e.line.row
        for e in events
        if e.word == "reinvest" and e.price == ONE and e.line.balance is not None
        if (e.trade.security, -e.line.amount, e.line.balance) in paid and len(days[e.line.balance]) == 1
    }


def _moves_units(event: Event, prices: dict[Security | None, Decimal]) -> bool:
    """Whether a row's units change the holding. A dividend's row may give the units held, and the sum for each."""
    if not event.trade.units or (not event.trade.security and event.word not in ("buy", "sell", "other")):
        return False
    if event.word not in (*INCOME, "tax", "fee") or not event.line.amount:
        return True
    usual = prices.get(event.trade.security)
    return "reinvest" in kinds_in(event.line.description) or bool(usual and usual / 2 < event.price < usual * 2)


def _with_splits_joined(events: Sequence[Event]) -> Iterator[Event]:
    """Yields the events. Where a split has a row for the old units and a row for the new, the first has it all."""
    totals: dict[object, Decimal] = defaultdict(Decimal)
    for event in (event for event in events if event.word == "split"):
        totals[event.trade.security, event.line.date] += event.trade.units
    for event in events:
        if event.word == "split" and event.trade.units:
            units = totals.pop((event.trade.security, event.line.date), ZERO)
            event = replace(event, trade=event.trade.replace(units=units), word="split" if units else "")
        yield event
