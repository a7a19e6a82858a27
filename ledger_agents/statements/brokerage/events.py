"""Says what a broker's row is, from its words and its figures."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import cast

from ledger_agents.domain.entries import Money
from ledger_agents.domain.statement import Line
from ledger_agents.domain.trades import ZERO, Trade, TradeKind, trimmed
from ledger_agents.history.trade_words import kinds_in
from ledger_agents.statements.brokerage.arithmetic import ONE, PER_HUNDRED, factor, held, unproved

INCOME = ("dividend", "distribution", "interest")
MONEY_OUT = ("tax", "fee", "withdrawal")
_MOST_CHARGES = Decimal("0.1")  # of a trade's value
_CASH_KINDS = {"withdrawal": "deposit", "transfer": "deposit", "reinvest": "dividend"}


@dataclass(frozen=True, slots=True)
class Event:
    """A row's figures as they are written. The line's amount may still lack its sign."""

    line: Line
    trade: Trade
    word: str  # the first kind that the row names
    price: Decimal
    price_currency: str
    rates: tuple[Decimal, ...]
    lists_fees: bool = True  # the table has a column for fees

    @property
    def for_each_unit(self) -> Decimal:
        """The price, or the cash for each unit where the row gives no price."""
        return self.price or (abs(self.line.amount / self.trade.units) if self.trade.units else ZERO)


@dataclass(frozen=True, slots=True)
class Signs:
    """How a file writes its figures."""

    trades: int  # 1 if a purchase's amount is negative, -1 if a sale's is, and 0 if neither is
    cash: int  # 1 if money out is negative, -1 if money in is, and 0 if no amount has a sign
    units: bool  # units that leave are negative
    before_charges: bool
    several_currencies: bool = False


def cash_kind(text: str, amount: Decimal) -> TradeKind | None:
    """Returns the kind of a row that moves only cash, or None if its words name none."""
    kinds = tuple(kind for kind in kinds_in(text) if kind != "exchange")
    if amount < 0 and kinds[:1] and kinds[0] in INCOME:  # as in "Dividend ACME, tax withheld"
        kinds = (*(kind for kind in kinds if kind in ("tax", "fee")), *kinds)
    kind = _CASH_KINDS.get(kinds[0], kinds[0]) if kinds else ""
    return cast(TradeKind, kind) if kind in (*INCOME, "tax", "fee", "deposit") else None


def with_counterpart(line: Line, kind: TradeKind) -> Iterator[Line]:
    """Yields a trade that moves no cash as two lines: the income or fee that it stands for, and the trade."""
    assert line.trade
    yield line.replace(
        amount=-line.amount,
        description=f"{line.description} ({kind})",
        bank_id=line.bank_id and f"{line.bank_id}.{kind}",
        balance=None,
        findings=(),
        trade=Trade(kind, line.trade.security, source=line.trade.source),
    )
    yield line


def traded(event: Event, signs: Signs) -> Line:
    """Returns the line of a purchase or a sale, with its signs set and its price proved."""
    line, trade, price = event.line, event.trade, event.price
    direction = _direction(event, signs)
    trade = trade.replace(kind="sell" if direction < 0 else "buy", units=abs(trade.units) * (direction or 1))
    total = abs(line.amount) or round(abs(trade.units * price), 2)
    if signs.before_charges or not line.amount:
        total += trade.accrued + (trade.fees + trade.tax) * (direction or 1)
    line = line.replace(amount=-total.copy_sign(trade.units), trade=trade)
    if not direction:
        line = held(line, f"Row {line.row} does not show whether it is a purchase or a sale.")
    if not price:
        return line
    scale = factor(trade.units, price, trade.value(line.amount), event.rates)
    if scale in (ONE, PER_HUNDRED):
        return line.replace(trade=trade.replace(price=trimmed(price * scale, 2)))
    # Where the file does not name the cash's currency, the price's may be the same.
    is_foreign = event.price_currency not in ("", line.currency)
    if not scale and not (is_foreign and line.currency) and (explained := _otherwise_explained(event, line)):
        return explained
    if is_foreign and (scale or not any(event.rates)):
        return line.replace(trade=trade.replace(quoted=Money(price, event.price_currency)))
    if scale and signs.several_currencies and event.price_currency == line.currency:
        return held(line, f"Row {line.row} converts its price, so its cash may not be in {line.currency}.")
    return line if scale else unproved(line, trade.units, price)


def _otherwise_explained(event: Event, line: Line) -> Line | None:
    """Returns a trade that does not add up as an option's contract for 100, or with fees that no column lists."""
    assert line.trade
    trade, value = line.trade, line.trade.value(line.amount)
    if abs(value / (trade.units * event.price) * PER_HUNDRED - 1) < _MOST_CHARGES:
        return line.replace(trade=trade.replace(kind="other"))
    for price in () if event.lists_fees else (event.price, event.price * PER_HUNDRED):
        fees = value - round(trade.units * price, 2)
        if 0 < fees <= abs(value) * _MOST_CHARGES:
            line = line.replace(trade=trade.replace(price=trimmed(price, 2), fees=fees))
            return held(line, f"Row {line.row} lists no fees. The {fees:f} beyond units times price is taken as fees.")
    return None


def _direction(event: Event, signs: Signs) -> int:
    """Returns 1 for a purchase and -1 for a sale, or 0 if nothing shows which it is."""
    trade, amount = event.trade, event.line.amount
    if event.word in ("buy", "sell"):
        return 1 if event.word == "buy" else -1
    if signs.units:
        return 1 if trade.units > 0 else -1
    if event.word in ("reinvest", "deposit", *INCOME, *MONEY_OUT):
        return -1 if event.word in MONEY_OUT else 1
    if signs.trades and amount:
        return -signs.trades if amount > 0 else signs.trades
    if (charges := trade.fees + trade.tax) and amount:  # they add to a purchase, and come off a sale
        return sum(sign for sign in (1, -1) if factor(trade.units, event.price, abs(amount) - sign * charges))
    return 0


def in_cash(event: Event, signs: Signs) -> Line:
    """Returns the line of a row that moves no units."""
    line, trade = event.line, event.trade
    if signs.cash:
        line = line.replace(amount=line.amount * signs.cash)
    elif event.word in (*MONEY_OUT, "buy"):
        line = line.replace(amount=-line.amount)
    elif event.word not in (*INCOME, "deposit", "reinvest", "sell") and line.amount:
        line = held(line, f"Row {line.row} does not show whether its money comes in or goes out.")
    if event.word in ("other", "split") or (event.word in ("buy", "sell") and trade.security):
        return line.replace(trade=trade.replace(kind="other"))
    if not line.amount and trade.fees + trade.tax:  # the charge stands in its own column only
        line = line.replace(amount=-trade.fees - trade.tax)
    kind = cash_kind(line.description, line.amount) if line.amount else "note"
    if kind not in INCOME:
        trade = trade.replace(fees=ZERO, tax=ZERO)
    elif signs.before_charges:
        line = line.replace(amount=line.amount - trade.fees - trade.tax)
    if not kind and trade.security:
        trade, kind = trade.replace(guessed=True), "dividend" if line.amount > 0 else "tax"
    return line.replace(trade=trade.replace(kind=kind, units=ZERO) if kind else None)


def in_units(event: Event, signs: Signs) -> Line:
    """Returns the line of a row that moves units without buying or selling them."""
    line, trade = event.line, event.trade
    if event.word == "split" and not line.amount:
        return line.replace(trade=trade.replace(kind="split"))
    if event.word in ("", "dividend") and not line.amount:  # it is booked only if the units make a plain split
        return line.replace(trade=trade.replace(kind="split", guessed=True))
    if event.word in ("transfer", "deposit", "withdrawal"):  # any amount is the units' worth, and no cash
        leaves = not signs.units and (event.word == "withdrawal" or says_out(line.description))
        trade = trade.replace(kind="transfer", units=-trade.units if leaves else trade.units)
        return line.replace(amount=trimmed(ZERO, 2), trade=trade)
    return line.replace(amount=line.amount * (signs.cash or 1), trade=trade.replace(kind="other"))


def says_out(text: str) -> bool:
    return not {"out", "ausbuchung", "auslieferung", "ausgang", "sortant", "sortie"}.isdisjoint(text.lower().split())
