"""Makes the entry for a broker's line. Lines are booked oldest first, each against the lots held on its day.

    2025-03-20 * "Sell ACME"
      Assets:Broker:Cash           1195.05 USD
      Assets:Broker:ACME           -10 ACME {} @ 120.00 USD
      Expenses:Broker:Commissions  4.95 USD
      Income:Broker:Gains          -200.00 USD

A line without cash, such as a split, gets a cash posting of zero, which carries the line's mark.
"""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction

from ledger_agents.domain.entries import Money, Posting
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.lots import Cost, Lot, PostingPrice, without_noise
from ledger_agents.domain.statement import Line
from ledger_agents.domain.trades import ZERO, Trade, trimmed
from ledger_agents.history.trade_words import words_of
from ledger_agents.investments.habits import COMMISSION, Choice, Habits
from ledger_agents.investments.inventory import AUTOMATIC, CHOICES, Lots, Taken, is_named, name_of, netted, take

BY_HAND = "Edit the line to give its whole entry, or type the entry in the ledger for this line to clear."
GIVE_COST = "Edit the line to give what the units cost in all, and when they were bought."
_FOR_TRADE = re.compile(rf"{COMMISSION.pattern}|transa[ck]t|dealing")
_HALF_CENT = Decimal("0.005")
_CHOOSE_LOT = "Approve it if the broker did the same, or choose a lot by the day it was bought."
_SPLIT_PLACES = _AVERAGE_PLACES = 6
_LARGEST_SPLIT_TERM = 100
_LONG_NUMBER = 16  # characters; a longer cost for one unit comes from a division
_MOST_LOTS_SHOWN = 12


class CannotBookError(Exception):
    """The line must wait for a person."""

    def __init__(self, rule: str, message: str, remedy: str = BY_HAND) -> None:
        super().__init__(message)
        self.finding = Finding(rule, "block" if rule == "oversold" else "hold", message, remedy)


@dataclass
class Booking:
    """The postings for one line, with the reasons and doubts that go with them."""

    line: Line
    trade: Trade
    symbol: str
    habits: Habits
    lots: Lots  # held before the line; not changed here
    holding: Choice | None = None
    given: Cost | None = None  # a person's word: the cost of units that come in, or the lot that units leave
    postings: list[Posting] = field(default_factory=list)  # the first is the cash
    findings: list[Finding] = field(default_factory=list)
    reason: str = ""
    sure: bool = True

    def book(self) -> None:
        line, trade = self.line, self.trade
        self.postings = [Posting(line.account, line.amount, line.currency, (line.mark(),))]
        self.sure = not trade.guessed and (not self.holding or self.holding.learnt)
        if trade.moves_cash_only:
            self._income()
        elif trade.kind == "note":
            self.reason = "Moves neither cash nor units"
        elif trade.kind == "other" or not self.holding:
            units = f" It moves {trade.units:f} {self.symbol}." if trade.units else ""
            raise CannotBookError("cannot-book", f'Row {line.row}, "{line.description}", needs a person.{units}')
        elif trade.kind == "split":
            self._split()
        elif trade.kind == "transfer":
            self._transfer()
        else:
            self._trade()

    def _post(self, role: str, number: Decimal, currency: str = "") -> None:
        choice = self.habits.account(role, self.symbol)
        self.sure &= choice.learnt
        self.postings.append(Posting(choice.account, number, currency or self.line.currency))

    def _units(self, number: Decimal) -> Posting:
        assert self.holding
        return Posting(self.holding.account, number, self.symbol)

    def _income(self) -> None:
        trade = self.trade
        is_commission = trade.kind == "fee" and _FOR_TRADE.search(words_of(self.line.description))
        self._post("commission" if is_commission else trade.kind, -self.line.amount - trade.tax - trade.fees)
        for role, number in (("tax", trade.tax), ("fee", trade.fees)):
            if number:
                self._post(role, number)
        how = "as this account's earlier entries have it" if self.sure else "which is a guess"
        self.reason = f"{trade.kind.title()} {self.symbol}".strip() + f": to {self.postings[1].account}, {how}"

    def _trade(self) -> None:
        line, trade = self.line, self.trade
        value = trade.value(line.amount)
        if value * trade.units < 0:
            raise CannotBookError("cannot-book", f"Row {line.row} moves its cash and its units the same way.")
        price = Money(trade.price or trimmed(round(value / trade.units, 6), 2), line.currency)
        apart = self.habits.charges_apart[trade.kind]
        for role, number in (("commission", trade.fees), ("trade tax", trade.tax)):
            if number and (apart or (role == "trade tax" and trade.kind == "sell")):
                self._post("tax" if role == "trade tax" and trade.kind == "sell" else role, number)
            elif number:
                self.sure &= apart is not None
        if trade.accrued:
            self._post("interest", trade.accrued.copy_sign(trade.units))
        if (kept_in := next((lot.currency for lot in self.lots), line.currency)) != line.currency:
            price = self._converted(kept_in, value)
        total = -sum(((posting.weight or posting).number for posting in self.postings), ZERO)
        self.reason = f"{trade.kind.title()}s {abs(trade.units):f} {self.symbol} at {price}"
        if self.habits.is_at_price(self._units(ZERO).account, self.symbol):
            self.postings.insert(1, self._units(trade.units).with_price(PostingPrice(abs(total), price.currency, True)))
        elif trade.kind == "buy":
            self._purchase(total, price)
        else:
            self._sale(-total, price)

    def _converted(self, currency: str, value: Decimal) -> Money:
        """Gives the postings so far their worth in the currency of the lots, and returns the price in it."""
        quoted = self.trade.quoted
        if not quoted or quoted.currency != currency or not value:
            message = f"{self.symbol} is held at cost in {currency}, and row {self.line.row} has no price in that."
            raise CannotBookError("cannot-book", message)
        gross = round(quoted.number * self.trade.units, 2)
        cash, *charges = self.postings
        worths = [round(posting.number * gross / value, 2) for posting in charges]
        in_cost = round((-cash.number - sum(posting.number for posting in charges)) * gross / value, 2)
        self.postings = [
            posting.with_price(PostingPrice(abs(worth), currency, is_total=True))
            for posting, worth in zip(self.postings, [in_cost + sum(worths), *worths], strict=True)
        ]
        return quoted

    def _purchase(self, total: Decimal, price: Money) -> None:
        units, usual = self.trade.units, self.habits.purchase_cost
        miss = total - units * price.number
        cost = Cost(None, total, price.currency, self.line.date if usual.date else None)
        cost = cost.replace(label=self.habits.labels.next(self.symbol, self.line.date))
        if not miss or (self.habits.rounds_costs and abs(miss) <= _HALF_CENT):
            cost = cost.replace(per_unit=price.number, total=None)
        elif usual.per_unit and usual.total and miss == self.trade.fees + self.trade.tax:
            cost = cost.replace(per_unit=price.number, total=trimmed(miss, 2))
        self.postings.insert(1, self._units(units).with_lot(cost.new_lot(units, self.line.date), cost))

    def _sale(self, proceeds: Decimal, price: Money) -> None:
        sold = [p.with_price(PostingPrice(price.number, price.currency)) for p in self._reductions(price.number)]
        self.postings[1:1] = sold
        exact = proceeds + sum(posting.weight.number for posting in sold if posting.weight)
        gain = round(exact, 2) + 0
        if exact:
            self._post("gains", -gain + 0, price.currency)
        self.reason += f", from {_listed(sold)}. {'Loss' if gain < 0 else 'Gain'}: {Money(abs(gain), price.currency)}"

    def _reductions(self, price: Decimal) -> list[Posting]:
        """Returns the postings that take the line's units out of their lots."""
        units, habits = -self.trade.units, self.habits
        method = habits.method(self._units(ZERO).account)
        if method == "AVERAGE":
            raise CannotBookError("cannot-book", f"The booking method {method} does not say what {self.symbol} cost.")
        self._require_held(units)
        if method == "NONE":
            return self._unmatched(units)
        usual = habits.sale_cost
        if method in AUTOMATIC and not self.given and (usual is None or usual.replace(currency="") == Cost()):
            # Postings that share a row are written as one.
            return [self._units(-n).with_lot(lot, Cost()).replace(row=1) for lot, n in take(self.lots, units, method)]
        lots = {lot: n for lot, n in self.lots.items() if not self.given or is_named(lot, self.given)}
        choice = method if method in AUTOMATIC and usual is None else habits.lot_choice
        taken = self._taken(lots, units, choice, price)
        if len(lots) > 1 and units < sum(lots.values()) and choice != method:
            message = f"The statement does not say which lots of {self.symbol} went. This takes {CHOICES[choice]}."
            self.findings.append(Finding("chosen-lots", "hold", message, _CHOOSE_LOT))
        return self._named(taken)

    def _unmatched(self, units: Decimal) -> list[Posting]:
        """Returns the reductions for an account where Beancount matches no lots, so that any cost may be written.

        They take the oldest lots if the earlier sales were at the costs of lots, and else the average cost.
        """
        left = netted(self.lots)
        has_sold = self.habits.sale_cost is not None
        if left is not None and (self.given or self.habits.sells_lots):
            lots = {lot: n for lot, n in left.items() if not self.given or is_named(lot, self.given)}
            how, taken = CHOICES["FIFO"], self._taken(lots, units, "FIFO")
            is_open = len(lots) > 1
        else:
            cost = sum(lot.per_unit * n for lot, n in self.lots.items()) / sum(self.lots.values(), ZERO)
            lot = Lot(trimmed(round(cost, _AVERAGE_PLACES), 2), next(iter(self.lots)).currency, self.line.date)
            how, taken, is_open = "their average cost", [(lot, units)], not has_sold and len(self.lots) > 1
        if is_open:
            message = f"The booking method NONE does not say what the {self.symbol} cost. This takes {how}."
            self.findings.append(Finding("chosen-lots", "hold", message, _CHOOSE_LOT))
        return [self._units(-n).with_lot(lot) for lot, n in taken]

    def _taken(self, lots: Lots, units: Decimal, choice: str, price: Decimal = ZERO) -> Taken:
        taken = take(lots, units, choice, price)
        if sum(n for _, n in taken) < units:
            message = f"The lots of {self.symbol} that were chosen hold fewer than {units:f} units."
            raise CannotBookError("cannot-book", message, f"Choose the lot again, by the day it was bought. {BY_HAND}")
        return taken

    def _named(self, taken: Taken) -> list[Posting]:
        if self.habits.method(self._units(ZERO).account) == "NONE":  # nothing completes a part of a name
            return [self._units(-units).with_lot(lot) for lot, units in taken]
        usual = self.habits.sale_cost
        like = usual if usual and usual.replace(currency="") != Cost() else Cost(ZERO, date=self.line.date)
        return [self._units(-units).with_lot(lot, name_of(lot, self.lots, like)) for lot, units in taken]

    def _require_held(self, units: Decimal) -> None:
        if (held := sum(self.lots.values(), ZERO)) < units or not held:
            line, account = self.line, self._units(ZERO).account
            message = f"Row {line.row} needs {units:f} {self.symbol}, and {account} holds {held:f} on {line.date}."
            remedy = "Book the purchase that is missing, or reconcile the earlier statements first."
            raise CannotBookError("oversold", message, remedy)

    def _split(self) -> None:
        trade, held = self.trade, sum(self.lots.values(), ZERO)
        if trade.guessed and not held:
            raise CannotBookError(
                "cannot-book", f"Row {self.line.row} moves {trade.units:f} {self.symbol} for no cash."
            )
        self._require_held(trade.units / (trade.ratio - 1) if trade.ratio and trade.ratio != 1 else ZERO)
        new = held + trade.units if trade.units or not trade.ratio else trimmed(held * trade.ratio)
        ratio = Fraction(new) / Fraction(held)
        simple = Fraction(trade.ratio or ratio).limit_denominator(_LARGEST_SPLIT_TERM)
        is_plain = trade.ratio or min(simple.numerator, simple.denominator) <= (1 if trade.guessed else 4)
        if new <= 0 or not is_plain or abs(Fraction(held) * simple - Fraction(new)) > Fraction(1, 1000):
            message = f"The books hold {held:f} {self.symbol}, which no plain split turns into {new:f}."
            raise CannotBookError("cannot-book", message, f"Check that no trade is missing. {BY_HAND}")
        self.postings += self._named(list(self.lots.items()))
        left = new
        for place, (lot, units) in enumerate(self.lots.items(), 1):
            share = left if place == len(self.lots) else trimmed(round(units * new / held, _SPLIT_PLACES))
            left -= share
            total = without_noise(units * lot.per_unit)
            cost = Cost(trimmed(total / share, 2), None, lot.currency, lot.date, lot.label)
            if len(str(cost.per_unit)) > _LONG_NUMBER:
                cost = cost.replace(per_unit=None, total=trimmed(total, 2))
            self.postings.append(self._units(trimmed(share)).with_lot(cost.new_lot(share, self.line.date), cost))
        self.sure &= trade.ratio is not None  # units alone may be those added, or the new total
        self.reason = (
            f"Splits {self.symbol} {simple.numerator} for {simple.denominator}: {held:f} become {new:f}. "
            "Each lot keeps its date and its total cost"
        )

    def _transfer(self) -> None:
        """Books the units' side of a transfer. A person names the account on the other side."""
        line, trade = self.line, self.trade
        if trade.units < 0:
            moved = self._reductions(ZERO)
        elif total := (self.given and self.given.total) or trade.cost:
            cost = Cost(None, total, line.currency, (self.given and self.given.date) or trade.acquired)
            moved = [self._units(trade.units).with_lot(cost.new_lot(trade.units, line.date), cost)]
        else:
            message = f"Row {line.row} brings in {trade.units:f} {self.symbol}, and does not say what they cost."
            raise CannotBookError("cost-needed", message, f"{GIVE_COST} Or type the transfer in the ledger.")
        self.postings += moved
        self.reason = f"Transfers {self.symbol} {'in' if trade.units > 0 else 'out'}: {_listed(moved)}"
        self.sure = False


def _listed(postings: list[Posting]) -> str:
    lots = [
        f"{abs(p.number):f} bought {p.lot.date} at {trimmed(round(p.lot.per_unit, 4), 2):f}" for p in postings if p.lot
    ]
    more = len(lots) - _MOST_LOTS_SHOWN
    return ", ".join(lots[:_MOST_LOTS_SHOWN]) + (f" and {more:,} more lots" if more > 0 else "")
