"""Scores an amount in one currency against a line in another, by the ledger's exchange rates."""

from bisect import bisect_left
from decimal import Decimal

from ledger_agents.domain.books import Books
from ledger_agents.domain.statement import Line
from ledger_agents.history.prices import PriceTable
from ledger_agents.matching.amount_score import bell
from ledger_agents.matching.constants import (
    MIN_UNKNOWN_RATE_DENSITY,
    RATE_SPREAD,
    UNKNOWN_RATE_SPREAD,
    YEARLY_RATE_DRIFT,
)


class Rates:
    def __init__(self, books: Books) -> None:
        self._table = PriceTable(books)

    def density(self, number: Decimal, currency: str, line: Line, *, named: bool = False) -> float:
        """Returns the probability density that `number` of another currency converts to the line's amount.

        If the line has `named` the payee, any unknown rate stays plausible: a yen is worth less than a cent.
        """
        rate, spread = 1.0, UNKNOWN_RATE_SPREAD
        if quotes := self._table.prices(currency, line.currency):
            index = bisect_left(quotes, (line.date,))
            date, price = min(quotes[max(index - 1, 0) : index + 1], key=lambda quote: abs(quote[0] - line.date))
            rate = float(price)
            spread = RATE_SPREAD + YEARLY_RATE_DRIFT * (abs(date - line.date).days / 365) ** 0.5
        density = bell(abs(float(line.amount / number)) / rate, spread)
        return max(density, MIN_UNKNOWN_RATE_DENSITY if named and not quotes else 0) / abs(float(line.amount))
