"""What a broker's statement says beyond cash: the trade behind a line, and the positions at its end."""

import datetime as dt
from decimal import Decimal
from typing import Literal

from ledger_agents.domain.entries import Money
from ledger_agents.domain.record import Record

TradeKind = Literal[
    "buy", "sell", "split", "transfer", "dividend", "distribution", "interest", "tax", "fee", "deposit", "note", "other"
]
"""A `distribution` is a fund's capital gain, a `deposit` goes either way, a `note` moves nothing, and `other` is
an event that only a person can book."""

ZERO = Decimal(0)
NEW_SECURITY = "new-security"  # the finding on a proposal that opens accounts or declares a commodity


class Security(Record, frozen=True):
    """A security as the broker names it. Any field may be empty."""

    ticker: str = ""
    code: str = ""  # an ISIN, a CUSIP or the broker's own number
    name: str = ""

    def __str__(self) -> str:
        return self.ticker or self.name or self.code


class Trade(Record, frozen=True):
    """The event behind a line. Sums are in the line's currency, and charges are positive."""

    kind: TradeKind
    security: Security | None = None
    units: Decimal = ZERO  # the change in the holding
    price: Decimal | None = None  # of one unit, also where the broker quotes per hundred
    quoted: Money | None = None  # the price of one unit, where the trade was in another currency
    fees: Decimal = ZERO
    tax: Decimal = ZERO
    accrued: Decimal = ZERO  # a bond's interest, which the buyer pays to the seller
    ratio: Decimal | None = None  # of a split: new units for each old unit
    cost: Decimal | None = None  # of units that are transferred in, in all
    acquired: dt.date | None = None  # when those units were bought
    source: str = ""  # of a pension's money, such as PRETAX or MATCH
    guessed: bool = False  # no word in the row names its kind

    @property
    def moves_cash_only(self) -> bool:
        return self.kind in ("dividend", "distribution", "interest", "tax", "fee", "deposit")

    def value(self, cash: Decimal) -> Decimal:
        """Returns the worth of the units alone: positive for a purchase, and negative for a sale."""
        return -cash - self.fees - self.tax - self.accrued.copy_sign(self.units)


class Position(Record, frozen=True):
    """The units of a security that the broker holds at the end of a day."""

    security: Security
    units: Decimal
    date: dt.date
    price: Money | None = None  # of one unit
    priced_on: dt.date | None = None


def trimmed(number: Decimal, places: int = 0) -> Decimal:
    """Returns the number without trailing zeros beyond `places` decimals, and with at least that many."""
    short = number.normalize() + 0
    return short if -int(short.as_tuple().exponent) > places else Decimal(f"{short:.{places}f}")
