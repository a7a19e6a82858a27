"""Proves a trade: units times price, with the charges, must give the cash."""

from collections.abc import Iterable
from decimal import Decimal

from ledger_agents.domain.findings import Finding
from ledger_agents.domain.statement import Line

ONE, PER_HUNDRED = Decimal(1), Decimal("0.01")
_CENTS = Decimal("0.011")
_MOST_ROUNDING = Decimal("0.005")  # of the value; rounded figures excuse no more
_RATE_ROUNDING = Decimal("0.003")  # brokers round a rate, and hide a margin in it


def _half_step(number: Decimal) -> Decimal:
    """Returns the most by which rounding can have moved a number. A whole number is taken as exact."""
    exponent = int(number.as_tuple().exponent)
    return ONE.scaleb(exponent) / 2 if exponent < 0 else Decimal(0)


def factor(units: Decimal, price: Decimal, value: Decimal, rates: Iterable[Decimal] = ()) -> Decimal | None:
    """Returns what units times price must be multiplied by to give the value, or None if nothing plausible does.

    That is 1, a hundredth for bonds and for prices in pence, or either of those with an exchange rate.
    """
    units, price, value = abs(units), abs(price), abs(value)
    product = units * price
    rounding = min(units * _half_step(price) + price * _half_step(units), product * _MOST_ROUNDING)
    for rate in (ONE, *(each for given in rates if given for each in (given, 1 / given))):
        slack = rounding if rate == 1 else rounding + product * _RATE_ROUNDING
        for scale in (rate, rate * PER_HUNDRED):
            if abs(product * scale - value) <= slack * scale + _CENTS:
                return scale
    return None


def held(line: Line, message: str) -> Line:
    """Returns the line with a finding that keeps it for a person."""
    finding = Finding("statement-reading", "hold", message, "Compare the entry with the broker's confirmation.")
    return line.replace(findings=(*line.findings, finding))


def unproved(line: Line, units: Decimal, price: Decimal) -> Line:
    return held(line, f"Row {line.row}: {abs(units):f} at {price:f}, with its charges, is not {abs(line.amount):f}.")
