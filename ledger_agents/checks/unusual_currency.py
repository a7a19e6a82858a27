"""Checks that a typed entry's currencies, prices and lots are like those that the ledger has seen."""

import datetime as dt
from bisect import bisect_left
from collections.abc import Iterator
from decimal import Decimal

from ledger_agents.checks.chart import nearest
from ledger_agents.checks.levels import hold
from ledger_agents.checks.usual import Usual, in_cents
from ledger_agents.checks.validity import is_converted
from ledger_agents.domain.entries import Money, Posting, Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.rules import Thresholds
from ledger_agents.history.prices import paid_rate

PRICE_DAYS = 366  # an older price says too little
_CHECK_PRICE = "Check the price: @ gives one unit's, and @@ the total."


class CurrencyCheck:
    def __init__(self, history: Usual, thresholds: Thresholds) -> None:
        self.history = history
        self.books = history.books
        self.habit = thresholds["habit_entries"]
        self.factor = thresholds["price_factor"]

    def check(self, entry: Transaction) -> Iterator[Finding]:
        for posting in entry.postings:
            yield from self._currency(posting)
            if not posting.weight and not (posting.elided and is_converted(entry)):
                yield from self._precision(posting)
            if posting.weight and (rate := paid_rate(posting)) is not None:
                yield from self.check_price(entry.date, posting.currency, Money(rate, posting.weight.currency))
        yield from self._sale(entry)

    def _precision(self, posting: Posting) -> Iterator[Finding]:
        if not in_cents(posting.number) and self.history.counts_in_cents(posting.currency):
            message = (
                f"{Money(abs(posting.number), posting.currency)} has more decimal places than the currency has here."
            )
            yield hold("excess-precision", message, "Round it to the amount that was paid.")

    def _currency(self, posting: Posting) -> Iterator[Finding]:
        account = self.books.accounts.get(posting.account)
        if (account and account.currencies) or posting.currency in (
            held := self.history.currencies_of(posting.account)
        ):
            return
        if self.books.transactions and posting.currency not in self.history.currencies:
            # A new share or foreign currency comes with its price, and is held only if it looks like a typo.
            twin = nearest(posting.currency, self.history.currencies)
            if twin or not posting.weight:
                remedy = f"Did you mean {twin}?" if twin else "Check its spelling."
                yield hold("unusual-currency", f"The ledger has never had {posting.currency}.", remedy)
        elif (
            self.books.is_own(posting.account) and not posting.weight and len(held) == 1 and held.total() >= self.habit
        ):
            message = f"{posting.account} has only ever held {next(iter(held))}, not {posting.currency}."
            yield hold("unusual-currency", message, "Check the currency, or give its price with @.", posting.account)

    def _sale(self, entry: Transaction) -> Iterator[Finding]:
        """Checks the price that a sale's proceeds imply, since an elided gain balances any proceeds."""
        lots = [posting for posting in entry.postings if posting.cost]
        if (
            not lots
            or not lots[0].weight
            or any(posting.number >= 0 or posting.currency != lots[0].currency for posting in lots)
        ):
            return
        quote = lots[0].weight.currency
        cash = [
            posting for posting in entry.postings if posting.currency == quote and self.books.is_own(posting.account)
        ]
        if (proceeds := sum((posting.number for posting in cash), Decimal(0))) > 0:
            rate = proceeds / -sum(posting.number for posting in lots)
            yield from self.check_price(entry.date, lots[0].currency, Money(rate, quote))

    def check_price(self, date: dt.date, base: str, price: Money) -> Iterator[Finding]:
        if price.number <= 0 or price.currency == base:
            yield hold("unusual-price", f"It prices {base} at {price.number:.6g} {price.currency}.", _CHECK_PRICE)
            return
        known = self.history.prices(base, price.currency)
        at = bisect_left(known, date, key=lambda quote: quote[0])
        near = [quote for quote in known[max(0, at - 1) : at + 1] if abs((quote[0] - date).days) <= PRICE_DAYS]
        if near and not any(rate / self.factor <= price.number <= rate * self.factor for _, rate in near):
            message = (
                f"It prices {base} at {price.number:.6g} {price.currency}; on {near[0][0]} it was {near[0][1]:.6g}."
            )
            yield hold("unusual-price", message, _CHECK_PRICE)
