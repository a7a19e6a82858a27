"""The prices that a ledger knows, from its `price` directives and from postings with a price or a cost."""

import datetime as dt
from collections import defaultdict
from decimal import Decimal
from functools import cache, cached_property

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Posting, Price

Dated = tuple[dt.date, Decimal]


class PriceTable:
    def __init__(self, books: Books) -> None:
        self.books = books
        self.prices = cache(self._prices)

    @cached_property
    def _quotes(self) -> dict[tuple[str, str], list[Dated]]:
        found = defaultdict(list)
        for price in self.books.of_kind(Price):
            if price.amount.number > 0:
                found[price.currency, price.amount.currency].append((price.date, price.amount.number))
        for entry in self.books.transactions:
            for posting in entry.postings:
                if posting.weight and (rate := paid_rate(posting)):
                    found[posting.currency, posting.weight.currency].append((entry.date, rate))
        return found

    def latest(self, base: str, quote: str, date: dt.date) -> Decimal | None:
        """Returns the last known price of `base` in `quote` up to a day."""
        return next((rate for day, rate in reversed(self.prices(base, quote)) if day <= date), None)

    def _prices(self, base: str, quote: str) -> list[Dated]:
        """Returns the known prices of `base` in `quote`, by date. Prices the other way round count too."""
        inverse = [(date, 1 / rate) for date, rate in self._quotes.get((quote, base), ())]
        return sorted([*self._quotes.get((base, quote), ()), *inverse])


def paid_rate(posting: Posting) -> Decimal | None:
    """Returns the price of one unit on the posting's day. A sold lot gives none, as it weighs what it once cost."""
    if not posting.weight or not posting.number or (posting.cost and posting.number < 0):
        return None
    return abs(posting.weight.number / posting.number)
