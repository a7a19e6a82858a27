"""Whether a typed entry's amounts, and the accounts that they go to, are like those that the ledger has seen."""

import datetime as dt
from collections.abc import Iterator
from decimal import Decimal

from ledger_agents.checks.levels import hold
from ledger_agents.checks.series import Series
from ledger_agents.checks.usual import Usual, net_legs
from ledger_agents.domain.entries import Money, Posting, Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.rules import Thresholds

_CHECK_AMOUNT = "Check the amount against the receipt."
_SHIFTS = (10, 100, 1000)
_MARGIN = Decimal("1.5")  # around the known amounts
OUTLIERS = 10  # one amount in this many does not count as usual


class AmountCheck:
    def __init__(self, history: Usual, thresholds: Thresholds) -> None:
        self.history = history
        self.books = history.books
        self.thresholds = thresholds
        self.habit = thresholds["habit_entries"]

    def check(self, entry: Transaction) -> Iterator[Finding]:
        purposes = self.history.purpose_postings(entry)
        odd = [finding for leg in purposes if (finding := self._slipped(entry, leg) or self._too_much_for(leg))]
        own = [leg for leg in net_legs(entry) if self.books.is_own(leg.account) and not leg.weight]
        yield from odd or filter(None, map(self._too_much_from, own))

    def _too_much_for(self, leg: Posting) -> Finding | None:
        return _too_much(leg, self.outsized(leg, self.history.of_account(leg.account, leg.currency), Series()))

    def _too_much_from(self, leg: Posting) -> Finding | None:
        seen = self.history.of_account(leg.account, leg.currency)
        return _too_much(leg, self.overdrawn(leg, seen, leg.number) or self.beyond_the_ledger(leg, seen, Series()))

    def _slipped(self, entry: Transaction, leg: Posting) -> Finding | None:
        usual = self.history.with_payee(entry, leg)
        if not (meant := self.meant_amount(leg.number, usual)):
            return None
        known = " to ".join(f"{size:f}" for size in dict.fromkeys((usual.sizes[0], usual.sizes[-1])))
        message = f"{leg.account} gets {_money(leg)}; with this payee it has been {known}."
        return hold("slipped-decimal", message, f"Was {meant:f} meant? {_CHECK_AMOUNT}", leg.account)

    def meant_amount(self, number: Decimal, usual: Series) -> Decimal | None:
        """The usual amount of which this one is a tenfold, a hundredth, and so on."""
        if len(usual) < self.habit:
            return None
        size, least, most = abs(number), usual.sizes[0], usual.sizes[-1]
        factor = self.thresholds["slip_factor"]
        if size > max(_high(usual) * factor, most * _MARGIN):
            meant = [size / shift for shift in _SHIFTS]
        elif size * factor < least and usual.count_signed_as(number) >= self.habit:
            # A small purchase at a big shop is common, so a single place counts only against a fixed amount.
            meant = [size * shift for shift in (_SHIFTS if usual.count(number * _SHIFTS[0]) > 1 else _SHIFTS[1:])]
        else:
            return None
        return next((amount for amount in meant if least / _MARGIN <= amount <= most * _MARGIN), None)

    def outsized(self, leg: Posting, seen: Series, pieces: Series) -> str:
        """Returns the evidence that the leg is far more than its account has seen. `pieces` are a part of the leg."""
        if len(seen) < self.habit:
            return self.beyond_the_ledger(leg, seen, pieces)
        if abs(leg.number) <= max(_high(seen) * self.thresholds["amount_factor"], seen.sizes[-1] * _MARGIN):
            return ""
        return f"The most it has seen is {seen.sizes[-1]:f}."

    def beyond_the_ledger(self, leg: Posting, seen: Series, pieces: Series) -> str:
        size = abs(leg.number)
        if seen and size <= seen.sizes[-1]:  # spares a look at the whole ledger
            return ""
        sizes, ours = self.history.sizes(leg.currency), set(pieces.sizes)
        largest = next((each for each in sizes if each not in ours), None)
        if len(sizes) < OUTLIERS or largest is None or size <= largest * self.thresholds["slip_factor"]:
            return ""
        return f"The most any account has seen is {largest:f}."

    def overdrawn(self, leg: Posting, seen: Series, change: Decimal) -> str:
        """Returns the evidence that the leg is a record withdrawal, and that the account cannot bear the change."""
        if leg.number >= 0 or self.books.kind_of(leg.account) != "assets":
            return ""
        if len(seen) < self.habit or -leg.number <= seen.sizes[-1] * _MARGIN:
            return ""
        if self.history.of_account(leg.account, leg.currency).lowest_total < 0:
            return ""
        held = self.books.balance(leg.account, leg.currency, dt.date.max)
        return f"It holds {held:f}, and has never been overdrawn." if held + change < 0 else ""

    def check_accounts(self, entry: Transaction) -> Iterator[Finding]:
        if len(entry.postings) != 2:
            return
        one, other = entry.postings
        kinds = {self.books.kind_of(leg.account) for leg in entry.postings}
        if kinds == {"income", "expenses"} and other.account not in self.history.partners(one.account):
            message = f"No money moves between {one.account} and {other.account}, and they have never shared an entry."
            yield hold("unusual-account", message, "Check which account paid or was paid.")

        # A fixed payment that has always gone to one account goes to another.
        past = self.history.of_payee(self.history.name(entry))
        far = [key for key in past if not self.books.is_own(key[0])]
        usual = self.books.accounts.get(far[0][0]) if len(far) == 1 else None
        if not usual or not usual.is_open(entry.date) or usual.name in (one.account, other.account):
            return
        for leg in entry.postings:
            if leg.currency == far[0][1] and past[far[0]].count(leg.number) >= self.habit:
                message = f"{_money(leg)} with this payee has always gone to {usual.name}, not {leg.account}."
                yield hold("unusual-account", message, f"Use {usual.name}, or approve the change.", leg.account)


def _too_much(leg: Posting, evidence: str) -> Finding | None:
    message = f"{leg.account} gets {_money(leg)}. {evidence}"
    return hold("unusual-amount", message, _CHECK_AMOUNT, leg.account) if evidence else None


def _money(leg: Posting) -> Money:
    return Money(leg.number, leg.currency)


def _high(amounts: Series) -> Decimal:
    """The largest of the usual amounts."""
    return amounts.sizes[-1 - len(amounts) // OUTLIERS]
