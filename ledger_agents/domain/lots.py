"""The cost and the price of a posting.

    Assets:Broker   10 ACME {{1005.00 USD, "gift"}}     Cost(total=1005.00, currency="USD", label="gift")
    Assets:Broker  -15 ACME {} @ 120.00 USD             Cost(), PostingPrice(120.00, "USD")

A `Cost` is the text between the braces. A `Lot` is the result of Beancount's booking. A sale that takes from two
lots is loaded as two postings. Each has its own units and lot, and both have the row, cost and price of the line.
"""

import datetime as dt
from decimal import Decimal

from ledger_agents.domain.record import Record

_NOISY_LENGTH = 27  # Decimal keeps 28 digits


class Lot(Record, frozen=True):
    """The holding that a posting adds to or takes from."""

    per_unit: Decimal
    currency: str
    date: dt.date | None = None
    label: str | None = None


class Cost(Record, frozen=True):
    """A cost as written. A purchase describes its new lot, and a sale gives the parts by which lots are chosen."""

    per_unit: Decimal | None = None
    total: Decimal | None = None  # alone: `{{total}}`; with `per_unit`: `{per_unit # total}`, and the two add up
    currency: str = ""
    date: dt.date | None = None
    label: str | None = None

    def new_lot(self, units: Decimal, bought: dt.date) -> Lot:
        """Returns the lot that Beancount books for a purchase at this cost, which needs a number and a currency."""
        per_unit = self.per_unit
        if self.total is not None:
            per_unit = (self.total + (per_unit or 0) * abs(units)) / abs(units)
        if per_unit is None or not self.currency:
            raise ValueError("Only booking can complete a cost that lacks its number or its currency.")
        return Lot(per_unit, self.currency, self.date or bought, self.label)


class PostingPrice(Record, frozen=True):
    """The price after `@`, or after `@@` if `is_total`. It is never negative."""

    number: Decimal
    currency: str
    is_total: bool = False

    def value_of(self, units: Decimal) -> Decimal:
        """Returns the worth of the line's units at this price, with their sign."""
        return self.number.copy_sign(units) if self.is_total else without_noise(units * self.number)


def without_noise(number: Decimal) -> Decimal:
    """Rounds away the error of a division: Beancount divides a total by the units, so 10.00 can become 9.999...9."""
    return Decimal(f"{number:.10f}".rstrip("0")) if len(str(number)) > _NOISY_LENGTH else number
