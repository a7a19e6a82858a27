"""Checks that a typed entry's amounts, and the accounts that they go to, are like those that the ledger has seen."""

import datetime as dt
from collections.abc import Iterator
from decimal import Decimal

from ledger_agents.checks.levels import hold
from ledger_agents.checks.series import Series
from ledger_agents.checks.usual import Usual, net_postings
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
        odd = [
            finding for posting in purposes if (finding := self._slipped(entry, posting) or self._too_much_for(posting))
        ]
        own = [posting for posting in net_postings(entry) if self.books.is_own(posting.account) and not posting.weight]
        yield from odd or filter(None, map(self._too_much_from, own))

    def _too_much_for(self, posting: Posting) -> Finding | None:
        return _too_much(
            posting, self.outsized(posting, self.history.of_account(posting.account, posting.currency), Series())
        )

    def _too_much_from(self, posting: Posting) -> Finding | None:
        seen = self.history.of_account(posting.account, posting.currency)
        return _too_much(
            posting, self.overdrawn(posting, seen, posting.number) or self.beyond_the_ledger(posting, seen, Series())
        )

    def _slipped(self, entry: Transaction, posting: Posting) -> Finding | None:
        usual = self.history.with_payee(entry, posting)
        if not (meant := self.meant_amount(posting.number, usual)):
            return None
        known = " to ".join(f"{size:f}" for size in dict.fromkeys((usual.sizes[0], usual.sizes[-1])))
        message = f"{posting.account} gets {_money(posting)}; with this payee it has been {known}."
        return hold("slipped-decimal", message, f"Was {meant:f} meant? {_CHECK_AMOUNT}", posting.account)

    def meant_amount(self, number: Decimal, usual: Series) -> Decimal | None:
        """Returns the usual amount of which `number` is a tenfold, a hundredth, and so on."""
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

    def outsized(self, posting: Posting, seen: Series, pieces: Series) -> str:
        """Returns the evidence that the posting is far more than its account has seen. `pieces` are parts of it."""
        if len(seen) < self.habit:
            return self.beyond_the_ledger(posting, seen, pieces)
        if abs(posting.number) <= max(_high(seen) * self.thresholds["amount_factor"], seen.sizes[-1] * _MARGIN):
            return ""
        return f"The most it has seen is {seen.sizes[-1]:f}."

    def beyond_the_ledger(self, posting: Posting, seen: Series, pieces: Series) -> str:
        """Returns the evidence that the posting is far more than any account has seen."""
        size = abs(posting.number)
        if seen and size <= seen.sizes[-1]:  # spares a look at the whole ledger
            return ""
        sizes, ours = self.history.sizes(posting.currency), set(pieces.sizes)
        largest = next((each for each in sizes if each not in ours), None)
        if len(sizes) < OUTLIERS or largest is None or size <= largest * self.thresholds["slip_factor"]:
            return ""
        return f"The most any account has seen is {largest:f}."

    def overdrawn(self, posting: Posting, seen: Series, change: Decimal) -> str:
        """Returns the evidence that the posting is a record withdrawal, and that `change` overdraws the account."""
        if posting.number >= 0 or self.books.kind_of(posting.account) != "assets":
            return ""
        if len(seen) < self.habit or -posting.number <= seen.sizes[-1] * _MARGIN:
            return ""
        if self.history.of_account(posting.account, posting.currency).lowest_total < 0:
            return ""
        held = self.books.balance(posting.account, posting.currency, dt.date.max)
        return f"It holds {held:f}, and has never been overdrawn." if held + change < 0 else ""

    def check_accounts(self, entry: Transaction) -> Iterator[Finding]:
        if len(entry.postings) != 2:
            return
        one, other = entry.postings
        kinds = {self.books.kind_of(posting.account) for posting in entry.postings}
        if kinds == {"income", "expenses"} and other.account not in self.history.partners(one.account):
            message = f"No money moves between {one.account} and {other.account}, and they have never shared an entry."
            yield hold("unusual-account", message, "Check which account paid or was paid.")

        # A fixed payment that has always gone to one account goes to another.
        past = self.history.of_payee(self.history.name(entry))
        far = [key for key in past if not self.books.is_own(key[0])]
        usual = self.books.accounts.get(far[0][0]) if len(far) == 1 else None
        if not usual or not usual.is_open(entry.date) or usual.name in (one.account, other.account):
            return
        for posting in entry.postings:
            if posting.currency == far[0][1] and past[far[0]].count(posting.number) >= self.habit:
                message = f"{_money(posting)} with this payee has always gone to {usual.name}, not {posting.account}."
                yield hold("unusual-account", message, f"Use {usual.name}, or approve the change.", posting.account)


def _too_much(posting: Posting, evidence: str) -> Finding | None:
    message = f"{posting.account} gets {_money(posting)}. {evidence}"
    return hold("unusual-amount", message, _CHECK_AMOUNT, posting.account) if evidence else None


def _money(posting: Posting) -> Money:
    return Money(posting.number, posting.currency)


def _high(amounts: Series) -> Decimal:
    """Returns the largest of the usual amounts."""
    return amounts.sizes[-1 - len(amounts) // OUTLIERS]
