"""Reads a record of a QIF investment account: `N` is the action, `Y` the security, `Q` the units and `I` the price.

An action that ends in X, such as `BuyX`, takes its cash from another account or sends it there. It is read as the
action and that transfer.
"""

import datetime as dt
from collections.abc import Iterator, Mapping
from decimal import Decimal

from ledger_agents.domain.statement import Line
from ledger_agents.domain.trades import ZERO, Security, Trade, TradeKind, trimmed
from ledger_agents.statements.amounts import lone_amount
from ledger_agents.statements.brokerage.arithmetic import held
from ledger_agents.statements.brokerage.events import Event, Signs, cash_kind, traded, with_counterpart
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.text import clean, joined

_CASH: dict[str, tuple[TradeKind, int]] = {
    "div": ("dividend", 1),
    "intinc": ("interest", 1),
    **dict.fromkeys(("cglong", "cgmid", "cgshort"), ("distribution", 1)),
    **dict.fromkeys(("miscexp", "margint"), ("fee", -1)),
    **dict.fromkeys(("xin", "contribx"), ("deposit", 1)),
    **dict.fromkeys(("xout", "withdrwx"), ("deposit", -1)),
}
_REINVESTED: dict[str, TradeKind] = {"reinvdiv": "dividend", "reinvint": "interest"}
_SPLIT_SCALE = 10  # Quicken writes 2 for 1 as 20


def lines_of(
    fields: Mapping[str, str], date: dt.date, row: int, tickers: Mapping[str, str], mark: str, context: FileContext
) -> Iterator[Line]:
    """Yields the lines of a record. `tickers` has the file's list of securities, by name."""

    def number(*codes: str) -> Decimal:
        written = next(filter(None, map(fields.get, codes)), "0")
        if (found := lone_amount(written, mark)) is None:
            raise context.bad_value(row, written, "a number")
        return found

    name, action = clean(fields.get("Y", "")), fields.get("N", "").lower()
    is_transferred = action.endswith("x") and action not in _CASH
    action = action.removesuffix("x") if is_transferred else action
    text = joined(fields.get("N", ""), name, fields.get("P", ""), fields.get("M", ""))
    line = Line(date, trimmed(number("T", "U"), 2), "", text, row=row)
    security = Security(tickers.get(name, ""), "", name) if name else None
    trade = Trade("other", security, trimmed(abs(number("Q"))), fees=trimmed(abs(number("O")), 2))
    if security and trade.units and (action in ("buy", "sell") or action.startswith("reinv")):
        event = Event(line, trade, "sell" if action == "sell" else "buy", abs(number("I")), "", ())
        line = traded(event, Signs(0, 0, units=False, before_charges=False))
    else:
        line = _untraded(action, line, trade)
    if action.startswith("reinv") and line.trade and line.trade.kind == "buy":
        yield from with_counterpart(line, _REINVESTED.get(action, "distribution"))
        return
    yield line
    if is_transferred and line.amount:
        text = joined("Transfer", fields.get("L", ""), f"for {text}")
        yield Line(date, -line.amount, "", text, row=row, trade=Trade("deposit"))


def _untraded(action: str, line: Line, trade: Trade) -> Line:
    no_cash = trimmed(ZERO, 2)
    if action in _CASH:
        kind, sign = _CASH[action]
        kind = "tax" if kind == "fee" and cash_kind(line.description, -line.amount) == "tax" else kind
        return line.replace(amount=line.amount * sign, trade=Trade(kind, trade.security))
    if action in ("", "cash", "miscinc") and not trade.units:
        said = cash_kind(line.description, line.amount)
        return line.replace(trade=Trade(said, trade.security) if said else None)
    if action == "shrsin" and trade.units:  # the amount is the units' cost
        return line.replace(amount=no_cash, trade=trade.replace(kind="transfer", cost=abs(line.amount) or None))
    if action == "shrsout" and trade.units:
        return line.replace(amount=no_cash, trade=trade.replace(kind="transfer", units=-trade.units))
    if action == "stksplit" and trade.units:
        ratio = trimmed(trade.units / _SPLIT_SCALE)
        line = line.replace(amount=no_cash, trade=Trade("split", trade.security, ratio=ratio))
        return held(line, f"Row {line.row}: the split's {trade.units:f} is taken as {ratio:f} for 1, as in Quicken.")
    units = -trade.units if action == "shtsell" else trade.units
    return line.replace(amount=-line.amount if action == "cvrshrt" else line.amount, trade=trade.replace(units=units))
