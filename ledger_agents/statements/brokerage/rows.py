"""Reads the cells of a broker's table, a row at a time."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ledger_agents.domain.entries import Money
from ledger_agents.domain.statement import Line
from ledger_agents.domain.trades import ZERO, Security, Trade, trimmed
from ledger_agents.history.trade_words import kinds_in
from ledger_agents.statements.amounts import BLANKS, amount, amount_parts, lone_amount
from ledger_agents.statements.brokerage.arithmetic import ONE, held
from ledger_agents.statements.brokerage.columns import CHARGES, SIDES, Columns, bare
from ledger_agents.statements.brokerage.events import INCOME, MONEY_OUT, Event
from ledger_agents.statements.brokerage.headers import first_date, is_total
from ledger_agents.statements.brokerage.sentences import Said, security_in, trade_in
from ledger_agents.statements.dates import DateParts, date_parts
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.text import clean, fold, joined
from ledger_agents.statements.vocabulary import cell_meaning, currency_in, currency_of, is_summary

_OPTION = re.compile(
    r"\d{6}[CP]\d|\d\d/\d\d/\d{2,4} [\d.]+ [CP]\b|\b\d\d[A-Z]{3}\d\d [\d.]+ [CP]\b"
    r"|(?i:\d (?:put|call) \$\d|\$[\d.]+ (?:put|call)\b)"
)
_IN_KIND = re.compile(r"shares|(?:stock|share|scrip) dividend|bonus (?:shares|issue)")
_REVERSAL = re.compile(r"\b(?:storn|cancel|annul|reversal|anulaci)")
_LONG_SIDE = {"buy to open": "buy", "sell to close": "sell"}
_VENUE = re.compile(r":x[a-z]{3}$")
_OF_SECURITY = re.compile(r"instrument|asset|securit|price|prix|kurs|local|quot")


class RowReader:
    def __init__(self, columns: Columns, context: FileContext) -> None:
        self._columns, self._context = columns, context
        self._cash = (columns.all("amount") or columns.all("credit", "debit") or columns.all("gross"))[:1]
        self._usual_signs = {index: columns.usual_sign(index) for index in columns.all("fees", "tax")}
        currencies = columns.all("currency")
        self._quoted_in = [index for index in currencies if _OF_SECURITY.search(fold(columns.header.cell(index)))]
        self._paid_in = [index for index in currencies if index not in self._quoted_in]
        if not self._paid_in and not columns.converts():  # then the cash is in the security's currency
            self._paid_in = currencies

    def dated(self, rows: Sequence[Row]) -> Iterator[tuple[Row, DateParts]]:
        """Yields the rows that have a date. Any other row must be a note or a total, so that no trade is lost."""
        columns = self._columns
        for row in rows:
            written = columns.text(row, "date", "settled")
            labels = (row.cell(i) for i in (0, *columns.all("action", "text")))
            if (is_summary(*labels) or (not columns.has_date(row) and is_total(row))) and not self.security(row):
                self._context.skip(row.number, "summary", str(row))
            elif (status := cell_meaning(columns.text(row, "status"))) in ("pending", "cancelled"):
                self._context.skip(row.number, status, str(row))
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

    def numbers(self, row: Row, *roles: str) -> Iterator[Decimal]:
        read = lone_amount if roles == ("units",) else amount  # some brokers write only their sums in the local way
        for cell in (row.cell(index) for index in self._columns.all(*roles)):
            if cell not in BLANKS:
                if (number := read(bare(cell), self._columns.mark)) is None:
                    raise self._context.bad_value(row.number, cell, "a number")
                yield number

    def currency(self, row: Row, index: int, among: Sequence[int] | None = None) -> str:
        """Returns a figure's currency: from its cell, its header, or the nearest column of currencies."""
        columns, parts = self._columns, amount_parts(row.cell(index))
        if named := (parts and parts.currency) or currency_in(columns.header.cell(index)):
            return named
        filled = [each for each in (columns.all("currency") if among is None else among) if row.cell(each)]
        nearest = min(filled, key=lambda each: abs(each - index - 0.1), default=None)
        return "" if nearest is None else currency_of(row.cell(nearest).replace("GBX", "GBP")) or ""

    def security(self, row: Row, said: Said | None = None) -> Security | None:
        columns = self._columns
        ticker, code, name = (clean(columns.text(row, role)) for role in ("ticker", "code", "name"))
        has_units = bool(said) or any(self.numbers(row, "units"))
        if not columns.all("ticker", "code"):
            named = (security_in(row.cell(index)) for index in columns.all("name", "action", "text"))
            if found := next(filter(None, named), None):
                return found.replace(name=name)
            if not name and has_units:
                text = columns.text(row, "text")
                said = said or trade_in(text, ZERO, columns.mark)
                name = said.name if said else clean(text)
        elif not (ticker or code or has_units):
            return None
        return Security(_VENUE.sub("", ticker), code, name) if ticker or code or name else None

    def event(self, row: Row, date: dt.date) -> Event:
        columns = self._columns
        if columns.all("amount") or not columns.all("debit"):
            cash = next(self.numbers(row, "amount", "gross"), ZERO)
        else:
            cash = sum(self.numbers(row, "credit"), ZERO) - sum(map(abs, self.numbers(row, "debit")), ZERO)
        word, units = self._word(row), trimmed(next(self.numbers(row, "units"), ZERO))
        said = None if units else self._said(row, word, cash)
        security = self.security(row, said)
        texts = [row.cell(index) for index in columns.all("action", "side", "text", "name", "source")]
        line = Line(
            date,
            trimmed(cash, 2),
            self.currency(row, (self._cash or columns.all("price"))[0], self._paid_in),
            joined(*texts, security.ticker or security.code if security else ""),
            balance=next(self.numbers(row, "balance"), None),
            row=row.number,
        )
        fees, tax, accrued = (trimmed(sum(map(abs, self.numbers(row, role)), ZERO), 2) for role in CHARGES)
        source = clean(columns.text(row, "source"))
        trade = Trade("other", security, units, fees=fees, tax=tax, accrued=accrued, source=source)
        word = word or ("" if security else next(iter(kinds_in(line.description)), ""))
        price = abs(next(self.numbers(row, "price"), ZERO))
        quoted_in = next((self.currency(row, index, self._quoted_in or None) for index in columns.all("price")), "")
        if said:
            trade, price, quoted_in = trade.replace(units=trimmed(said.units)), said.price, said.currency
        in_kind = any(_IN_KIND.fullmatch(fold(row.cell(index))) for index in columns.all("action"))
        if in_kind and word in ("dividend", "other") and units and cash and not price:
            message = f"Row {row.number} pays in units. Its {abs(cash):f} is taken to be their worth, and no cash."
            line = held(line.replace(amount=trimmed(ZERO, 2)), message)
        if word in INCOME and tax and cash:
            line, trade = self._with_tax_converted(row, line, trade, price)
        if not (cash or trade.units or fees or tax) and self._lacks_cash(row, word):
            line = held(line, f"Row {row.number} has no amount, though it seems to move money.")
        if columns.before_charges and self._has_refund(row):
            line = held(line, f"Row {row.number} has a charge with the other sign, which may be a refund.")
        if problem := self._odd_cell(row, line, word, fees + (ZERO if word in INCOME else tax)):
            line = held(line, f"Row {row.number} {problem}.")
        is_unpaid = word in ("buy", "sell") and not cash and bool(columns.text(row, "amount"))
        if security and (_OPTION.search(line.description if trade.units else security.ticker) or is_unpaid):
            word = "other"
        if word in ("buy", "sell") and _REVERSAL.search(fold(f"{line.description} {columns.text(row, 'status')}")):
            word = "reversal"
        return Event(line, trade, word, trimmed(price, 2), quoted_in, columns.rates(row), bool(columns.all("fees")))

    def _odd_cell(self, row: Row, line: Line, word: str, charges: Decimal) -> str:
        """Returns what a cell says against booking the row as it is read, or an empty string."""
        columns = self._columns
        if not row.cell(columns.all("date")[0]) and not columns.text(row, "settled"):
            return "has no date where the other rows have theirs, so it may be a detail of another row"
        for cell in (row.cell(index) for index in columns.all("action", "text")):
            if cell_meaning(cell) in ("pending", "cancelled"):
                return f'says "{cell}", so it may have moved nothing'
        if word in (*INCOME, "deposit") and line.amount > 0 and _REVERSAL.search(fold(line.description)):
            return "seems to take a payment back, but is read as money that comes in"
        for index in columns.all("fees", "tax") if charges and line.currency and columns.before_charges else ():
            own = self.currency(row, index, [each for each in columns.all("currency") if each == index + 1])
            if own not in ("", line.currency) and lone_amount(bare(row.cell(index)), columns.mark):
                return f"has a charge in {own}, which is added as if it were in {line.currency}"
        return ""

    def _has_refund(self, row: Row) -> bool:
        mark = self._columns.mark
        return any((amount(bare(row.cell(index)), mark) or 0) * sign < 0 for index, sign in self._usual_signs.items())

    def _lacks_cash(self, row: Row, word: str) -> bool:
        is_blank = not self._columns.text(row, "amount", "gross", "debit", "credit")
        return any(self.numbers(row, "gross")) or (is_blank and word in (*INCOME, *MONEY_OUT, "deposit"))

    def _word(self, row: Row) -> str:
        """Returns the first kind in the action, or else in the description. A security's name may hold any word."""
        columns = self._columns
        cells = [row.cell(index) for index in columns.all("action") or columns.all("text")]
        word = next((kind for cell in cells for kind in kinds_in(cell)), SIDES.get(columns.text(row, "side"), ""))
        if {"equity", "stock"} & set(map(fold, cells)):  # shares are opened and closed too, and that is no short sale
            word = next((_LONG_SIDE[cell] for cell in map(fold, cells) if cell in _LONG_SIDE), word)
        is_event = word in ("buy", "sell", "deposit") and any("corporate action" in fold(cell) for cell in cells)
        return "other" if is_event else word

    def _said(self, row: Row, word: str, cash: Decimal) -> Said | None:
        """Returns the trade in a row's words. In an unknown language, only an `@` and the arithmetic show a trade."""
        for text in (row.cell(index) for index in self._columns.all("action", "text")):
            is_trade = word in ("buy", "sell", "reinvest")
            if is_trade or (not word and "@" in text and not kinds_in(text)):
                said = trade_in(text, cash, self._columns.mark)
                if said and (is_trade or said.proved):
                    return said
        return None

    def _with_tax_converted(self, row: Row, line: Line, trade: Trade, price: Decimal) -> tuple[Line, Trade]:
        """Returns income with its withheld tax in the cash's currency, where the row gives that tax in another."""
        columns, cash = self._columns, abs(line.amount)
        sums = {abs(number) for number in self.numbers(row, "gross")}
        if cash + trade.tax + trade.fees in sums:
            return line, trade
        if net := next((each for each in sums if each and each + trade.tax in sums), None):
            return line, trade.replace(tax=round(trade.tax * cash / net, 2))
        beside = (
            self.currency(row, i, [each for each in columns.all("currency") if each == i + 1])
            for i in columns.all("tax")
        )
        if not (foreign := next((code for code in beside if code and line.currency and code != line.currency), "")):
            return line, trade
        rates = [each for rate in columns.rates(row) for each in (rate, ONE / rate)]
        if rates and (gross := abs(trade.units) * price):
            rate = min(rates, key=lambda rate: min(abs(each * rate - cash) for each in (gross, gross - trade.tax)))
            return line, trade.replace(tax=round(trade.tax * rate, 2))
        message = f"Row {row.number} gives no rate for its tax of {Money(trade.tax, foreign)}, which is not booked."
        return held(line, message), trade.replace(tax=ZERO)
