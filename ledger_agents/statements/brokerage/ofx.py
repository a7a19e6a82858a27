"""Reads the investment statements of an OFX file: trades, income, cash lines and positions."""

import datetime as dt
import re
from collections.abc import Iterator
from decimal import Decimal

from ledger_agents.domain.entries import Money
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.domain.trades import ZERO, Position, Security, Trade, TradeKind, trimmed
from ledger_agents.statements.amounts import lone_amount
from ledger_agents.statements.brokerage.arithmetic import ONE, PER_HUNDRED, factor, unproved
from ledger_agents.statements.brokerage.events import cash_kind, with_counterpart
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.formats.ofx import Fields, bank_lines, date_of, fields_of
from ledger_agents.statements.limits import check_count
from ledger_agents.statements.text import clean, joined

_EVENT = re.compile(
    r"<((?:BUY|SELL)(?:DEBT|MF|OPT|OTHER|STOCK)|CLOSUREOPT|INCOME|INVEXPENSE|JRNLFUND|JRNLSEC|MARGININTEREST|REINVEST"
    r"|RETOFCAP|SPLIT|TRANSFER|INVBANKTRAN)>"
)
_EVENTS_END = re.compile(r"</INVTRANLIST>|<INVPOSLIST>|<INVBAL>|</INVSTMTRS>")
_POSITION = re.compile(r"<POS(DEBT|MF|OPT|OTHER|STOCK)>")
_INCOME: dict[str, TradeKind] = {"CGLONG": "distribution", "CGSHORT": "distribution", "INTEREST": "interest"}
_BANK: dict[str, TradeKind] = {"INT": "interest", "DIV": "dividend", "FEE": "fee", "SRVCHG": "fee"}
_CASH: dict[str, TradeKind] = {"INVEXPENSE": "fee", "MARGININTEREST": "fee"}
_LABELS = {
    "CLOSUREOPT": "Option closed",
    "INVEXPENSE": "Expense",
    "JRNLFUND": "Cash journal",
    "JRNLSEC": "Securities journal",
    "MARGININTEREST": "Margin interest",
    "RETOFCAP": "Return of capital",
}


def investment_statements(text: str, context: FileContext) -> list[Statement]:
    """Returns a statement for each <INVSTMTRS> in the text."""
    check_count(context.name, text.count("<FITID>"))
    securities: dict[str, Security] = {}
    for fields in map(fields_of, text.split("<SECINFO>")[1:]):
        code, ticker = clean(fields.get("UNIQUEID", "")), clean(fields.get("TICKER", ""))
        securities.setdefault(code, Security(ticker * (ticker != code or code.isalpha()), code, _name(fields)))
    blocks = text.split("<INVSTMTRS>")[1:]
    if "</INVSTMTRS>" not in blocks[-1]:
        raise context.cut_off()
    return [_Reader(block.partition("</INVSTMTRS>")[0], securities, context).statement() for block in blocks]


def _name(fields: Fields) -> str:
    return clean(fields.get("SECNAME", ""))


class _Reader:
    def __init__(self, block: str, securities: dict[str, Security], context: FileContext) -> None:
        self._block, self._securities, self._context = block, securities, context
        self._tickers = {security.ticker: security for security in securities.values() if len(security.ticker) > 1}
        self._about = fields_of(_EVENT.split(block, 1)[0])
        self._currency = self._about.get("CURDEF", "").upper()
        self._mark = "," if re.search(r"<(?:TOTAL|TRNAMT|UNITPRICE)>[-+\d]*,\d+\s*<", block) else "."

    def statement(self) -> Statement:
        parts = _EVENT.split(_EVENTS_END.split(self._block, 1)[0])[1:]
        events = enumerate(zip(parts[::2], map(fields_of, parts[1::2]), strict=True), 1)
        lines = [line for row, (tag, fields) in events for line in self._lines(row, tag, fields)]
        if len(re.findall("<DTTRADE>|<TRNAMT>", self._block)) > len(parts) // 2:
            raise self._context.refusal("has a line outside any transaction that OFX defines", "Download it again.")
        end = date_of(self._about.get("DTEND", ""))
        as_of = date_of(self._about.get("DTASOF", "")) or end
        cash = self._cash_balance()
        return Statement(
            self._context.name,
            "",
            self._currency,
            tuple(sorted(lines, key=lambda line: line.date)),
            closing_balance=cash,
            closing_date=as_of if cash is not None else None,
            start=date_of(self._about.get("DTSTART", "")),
            end=end or as_of,
            number=clean(self._about.get("ACCTID", "")),
            positions=tuple(self._positions(as_of)) if as_of and "<INVPOSLIST>" in self._block else None,
        )

    def _cash_balance(self) -> Decimal | None:
        """Returns the cash. A pension's counts only if the file lists the contributions that its purchases spend."""
        balances = fields_of(self._block.partition("<INVBAL>")[2])
        if "AVAILCASH" in balances:
            debt = min(self._number(balances, "MARGINBALANCE"), ZERO)
            cash = self._number(balances, "AVAILCASH")
            return trimmed(cash if cash < 0 else cash + debt, 2)
        pension = fields_of(self._block.partition("<INV401KBAL>")[2])
        is_whole = "CASHBAL" in pension and "<INVBANKTRAN>" in self._block
        return trimmed(self._number(pension, "CASHBAL"), 2) if is_whole else None

    def _number(self, fields: Fields, tag: str, row: int = 0) -> Decimal:
        if (number := lone_amount(fields.get(tag) or "0", self._mark)) is None:
            raise self._context.bad_value(row, fields[tag], f"a number for <{tag}>")
        return number

    def _security(self, fields: Fields) -> Security | None:
        code = clean(fields.get("UNIQUEID", ""))
        return self._securities.get(code) or Security(code=code) if code else None

    def _lines(self, row: int, tag: str, fields: Fields) -> Iterator[Line]:
        if tag == "INVBANKTRAN":
            for line in bank_lines([fields], row - 1, self._currency, self._mark, self._context):
                security = next(filter(None, map(self._tickers.get, line.description.split())), None)
                kind = cash_kind(line.description, line.amount) or _BANK.get(fields.get("TRNTYPE", ""))
                kind = kind or ("deposit" if fields.get("TRNTYPE") in ("DEP", "XFER", "DIRECTDEP") else None)
                yield line.replace(amount=trimmed(line.amount, 2), trade=Trade(kind, security) if kind else None)
            return
        if not (date := date_of(fields.get("DTTRADE", ""))):
            raise self._context.bad_value(row, fields.get("DTTRADE", ""), "a date")
        security, source = self._security(fields), clean(fields.get("INV401KSOURCE", ""))
        label = _LABELS.get(tag) or re.sub("(?<=BUY).*|(?<=SELL).*", "", tag).title()
        if tag == "INCOME":
            label = _INCOME.get(fields.get("INCOMETYPE", ""), "dividend").title()
        line = Line(
            date,
            trimmed(self._number(fields, "TOTAL", row) * self._rate(fields, row), 2),
            self._currency,
            joined(f"{label} {security or ''}", fields.get("MEMO", ""), source),
            other_date=date_of(fields.get("DTSETTLE", "")),
            bank_id=clean(fields.get("FITID", "")),
            ofx=True,
            row=row,
        )
        if self._rate(fields, row) != 1:
            line = line.replace(amount=round(line.amount, 2))
        trade = Trade("other", security, trimmed(self._number(fields, "UNITS", row)), source=source)
        is_plain = fields.get("BUYTYPE", "BUY") == "BUY" and fields.get("SELLTYPE", "SELL") == "SELL"
        if tag == "REINVEST":
            bought = self._traded(line, trade, fields, buys=True)
            yield from with_counterpart(bought, _INCOME.get(fields.get("INCOMETYPE", ""), "dividend"))
        elif tag.startswith(("BUY", "SELL")) and not tag.endswith("OPT") and is_plain and trade.units:
            yield self._traded(line, trade, fields, buys=tag.startswith("BUY"))
        elif tag == "TRANSFER" and (kind := self._paid_in_units(fields, row)):
            line = line.replace(amount=round(abs(trade.units * self._number(fields, "UNITPRICE", row)), 2))
            yield from with_counterpart(self._traded(line, trade, fields, buys=False), kind)
        else:
            yield self._untraded(tag, line, trade, fields)

    def _paid_in_units(self, fields: Fields, row: int) -> TradeKind | None:
        """Returns the kind of charge that a transfer of units pays, as a pension's fee does. The units are sold."""
        kind = cash_kind(fields.get("MEMO", ""), -ONE)
        is_sold = fields.get("TFERACTION") == "OUT" and all(
            self._number(fields, t, row) for t in ("UNITS", "UNITPRICE")
        )
        return kind if is_sold and kind in ("fee", "tax") else None

    def _rate(self, fields: Fields, row: int) -> Decimal:
        """Returns the rate to the statement's currency. Under ORIGCURRENCY, the amounts are converted already."""
        is_foreign = "CURRENCY" in fields and fields.get("CURSYM", self._currency) != self._currency
        return (self._number(fields, "CURRATE", row) or ONE) if is_foreign else ONE

    def _sum(self, fields: Fields, row: int, *tags: str) -> Decimal:
        total, rate = sum((abs(self._number(fields, tag, row)) for tag in tags), ZERO), self._rate(fields, row)
        return trimmed(total if rate == 1 else round(total * rate, 2), 2)

    def _traded(self, line: Line, trade: Trade, fields: Fields, *, buys: bool) -> Line:
        row, price = line.row, trimmed(self._number(fields, "UNITPRICE", line.row), 2)
        trade = trade.replace(
            kind="buy" if buys else "sell",
            units=abs(trade.units) if buys else -abs(trade.units),
            fees=self._sum(fields, row, "COMMISSION", "FEES", "LOAD", "PENALTY"),
            tax=self._sum(fields, row, "TAXES", "WITHHOLDING", "STATEWITHHOLDING"),
            accrued=self._sum(fields, row, "ACCRDINT"),
        )
        # A purchase of negative units that brings money in takes an earlier purchase back.
        if buys and self._number(fields, "UNITS") < 0 < line.amount:
            return line.replace(trade=trade.replace(kind="other", units=-trade.units))
        line = line.replace(amount=-abs(line.amount) if buys else line.amount)
        code = fields.get("CURSYM", self._currency)
        rates = [self._number(fields, "CURRATE", row)] if code != self._currency else []
        # Some brokers leave the accrued interest out of the total, and list it as income.
        for tried in (trade, trade.replace(accrued=ZERO)):
            if scale := factor(tried.units, price, tried.value(line.amount), rates):
                if scale in (ONE, PER_HUNDRED):
                    return line.replace(trade=tried.replace(price=trimmed(price * scale, 2)))
                return line.replace(trade=tried.replace(quoted=Money(price, code)))
        line = line.replace(trade=trade)
        return unproved(line, trade.units, price) if price else line

    def _untraded(self, tag: str, line: Line, trade: Trade, fields: Fields) -> Line:
        row = line.row
        if tag == "INCOME":
            kind = _INCOME.get(fields.get("INCOMETYPE", ""), "dividend")
            if line.amount < 0:
                kind = cash_kind(fields.get("MEMO", ""), line.amount) or kind
            tax = self._sum(fields, row, "WITHHOLDING")
            return line.replace(amount=line.amount - tax, trade=trade.replace(kind=kind, tax=tax))
        if tag in _CASH:
            is_tax = cash_kind(fields.get("MEMO", ""), -ONE) == "tax"
            amount = -abs(line.amount) if tag == "INVEXPENSE" else line.amount
            return line.replace(amount=amount, trade=trade.replace(kind="tax" if is_tax else _CASH[tag]))
        if tag in ("JRNLFUND", "JRNLSEC"):  # between the parts of a single account
            return line.replace(amount=trimmed(ZERO, 2), trade=trade.replace(kind="note", units=ZERO))
        if tag == "SPLIT":
            old, new, above, below = (
                self._number(fields, name, row) for name in ("OLDUNITS", "NEWUNITS", "NUMERATOR", "DENOMINATOR")
            )
            ratio = new / old if old else above / below if below else None
            cash = self._sum(fields, row, "FRACCASH")
            trade = trade.replace(kind="other" if cash else "split", units=trimmed(new - old), ratio=ratio)
            return line.replace(amount=cash, trade=trade)
        if tag == "TRANSFER":
            units = -abs(trade.units) if fields.get("TFERACTION") == "OUT" else abs(trade.units)
            cost, acquired = self._sum(fields, row, "AVGCOSTBASIS") or None, date_of(fields.get("DTPURCHASE", ""))
            trade = trade.replace(kind="transfer" if units else "note", units=units, cost=cost, acquired=acquired)
        return line.replace(trade=trade)

    def _positions(self, as_of: dt.date) -> Iterator[Position]:
        parts = _POSITION.split(self._block.partition("<INVPOSLIST>")[2].partition("</INVPOSLIST>")[0])[1:]
        for kind, fields in zip(parts[::2], map(fields_of, parts[1::2]), strict=True):
            if not (security := self._security(fields)):
                continue
            units, price, value = (self._number(fields, tag) for tag in ("UNITS", "UNITPRICE", "MKTVAL"))
            scale = factor(units, price, value) or (PER_HUNDRED if kind == "DEBT" else ONE)
            code = fields.get("CURSYM", self._currency) if "CURRENCY" in fields else self._currency
            yield Position(
                security,
                trimmed(-abs(units) if fields.get("POSTYPE") == "SHORT" else units),
                as_of,
                Money(trimmed(price * scale, 2), code) if price and code and kind != "OPT" else None,
                date_of(fields.get("DTPRICEASOF", "")),
            )
