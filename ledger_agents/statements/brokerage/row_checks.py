"""Holds each row whose kind, sign or figures nothing bears out.

The rest of this package finds the likeliest reading of a row. These checks do not trust it: they compare the finished
line with the row, and pass it only on the evidence of its arithmetic, the running balance or known words.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ledger_agents.domain.statement import Line
from ledger_agents.history.trade_words import kinds_in
from ledger_agents.statements.brokerage.arithmetic import factor, held
from ledger_agents.statements.brokerage.events import INCOME, MONEY_OUT, Event

_TRADING = ("buy", "sell", "sweep")
_TAX_IN_WORDS = re.compile(r"(?i:tax|withh\w+|steuer|retenue)\W{1,4}(?:[A-Z]{3} ?)?(\d[\d.,]*[.,]\d\d)(?![\d%])")


class ReadRow(NamedTuple):
    """A row's figures as they are written, and a line that was made of them."""

    event: Event
    line: Line

    @property
    def kind(self) -> str:
        return self.line.trade.kind if self.line.trade else ""

    @property
    def is_trade(self) -> bool:
        return self.kind in ("buy", "sell")

    @property
    def adds_up(self) -> bool:
        """Whether the row's own cash follows from its units, its price and its charges."""
        event, trade = self.event, self.line.trade
        if not (trade and event.line.amount and event.price and trade.units):
            return False
        return bool(trade.price or factor(trade.units, event.price, trade.value(self.line.amount), event.rates))


class RowChecks:
    def __init__(self, rows: Sequence[ReadRow], in_balance: Collection[int], *, lists_cash: bool) -> None:
        """`in_balance` has the rows whose cash the running balance bears out."""
        self._in_balance, self._lists_cash = in_balance, lists_cash
        self._knows_words = any(row.event.word in ("buy", "sell") for row in rows)
        self._lists_prices = any(row.event.price for row in rows)
        self._signs = Counter(
            (row.event.word, row.event.line.amount > 0) for row in rows if row.is_trade and row.event.line.amount
        )
        self._reinvests = any(row.is_trade and row.event.word in INCOME and not _says_reinvested(row) for row in rows)
        self._moved = {row.line.row for row in rows if row.line.moves_units}

    def checked(self, row: ReadRow) -> Line:
        """Returns the row's line, held with the first problem. A line that waits anyway is left as it is."""
        if row.line.findings or row.kind == "other":
            return row.line
        problems = self._of_trade(row) if row.is_trade else self._of_other(row)
        problem = next(problems, "")
        return held(row.line, f"Row {row.line.row} {problem}.") if problem else row.line

    def _of_trade(self, row: ReadRow) -> Iterator[str]:
        event, line = row
        read_as = f"It is read as a {'purchase' if row.kind == 'buy' else 'sale'}"
        if line.row in self._in_balance and (row.adds_up or event.word in ("buy", "sell")):
            return
        # In a table with no known word at all, the words are a guess about the layout.
        if not event.word and (self._knows_words or not row.adds_up):
            yield f"has no known word for what it does. {read_as}"
        if event.word == "exchange":
            yield f"names a currency exchange. {read_as} of a security"
        if not event.line.amount and self._lists_cash:
            yield f"gives no cash. {read_as} for {abs(line.amount):f}"
        if self._lists_prices and not event.price and event.word not in _TRADING and not _says_reinvested(row):
            yield f"has units but no price. {read_as}"
        same, other = (self._signs[event.word, event.line.amount * sign > 0] for sign in (1, -1))
        if event.word in ("buy", "sell") and other >= same > 0:
            yield f"has the other sign than rows of its kind. {read_as}"

    def _of_other(self, row: ReadRow) -> Iterator[str]:
        event, line = row
        written, trade = event.trade, line.trade
        # Beside an unknown action, a known word may be only a part of the security's name.
        if trade and (trade.guessed or (trade.security and line.amount and not event.word)):
            yield f"has no known word for what it does. It is read as a {trade.kind}"
        # Income may give the units that it is paid on, unless the table's other income gives the units that it buys.
        is_holding = written.units > 0 and row.kind in (*INCOME, "tax") and not self._reinvests
        is_filler = not written.security and abs(written.units) in (1, abs(line.amount))
        if written.units and line.row not in self._moved and not (is_holding or is_filler or row.kind == "note"):
            yield f"has {abs(written.units):f} units, which are not booked"
        if row.kind in INCOME and not written.tax and (said := _TAX_IN_WORDS.search(line.description)):
            yield f"names a tax of {said[1]} in its text, which is not booked"
        if line.row in self._in_balance or line.row in self._moved:
            return
        charges = written.fees + written.tax
        if charges and row.kind not in INCOME and charges != abs(line.amount):
            yield f"has charges of {charges:f}, which are not booked"
        if event.word in MONEY_OUT and line.amount > 0:
            yield "names money that goes out, but is read as money that comes in"
        if row.kind in ("dividend", "distribution") and line.amount < 0:
            yield "names income, but is read as money that goes out"


def _says_reinvested(row: ReadRow) -> bool:
    return "reinvest" in kinds_in(row.line.description)
