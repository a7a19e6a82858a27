"""Checks whether a typed entry runs backwards, and is not a refund.

Only figures show a refund: the author's word for it proves nothing, and each purchase is given back once.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal

from ledger_agents.checks.levels import hold
from ledger_agents.checks.series import Series
from ledger_agents.checks.usual import Usual
from ledger_agents.domain.days import shifted
from ledger_agents.domain.entries import Money, Posting, Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.rules import Thresholds

_PAYMENT = re.compile(r"payment|pay ?off|autopay", re.IGNORECASE)
# A sign is usual if this share of the earlier amounts have it.
PAYEE_SHARE = 0.05
ACCOUNT_SHARE = 0.1
NEAR_DAYS = 31  # an unconfirmed refund this near may be a piece of the same one, and shows no habit


class SignCheck:
    def __init__(self, history: Usual, thresholds: Thresholds, beside: Iterable[Transaction]) -> None:
        """`beside` are the entries that are judged together, so that a purchase and its refund can come as one."""
        self.history = history
        self.books = history.books
        self.habit = thresholds["habit_entries"]
        self.refund_days = thresholds["refund_days"]
        self.beside = Counter(
            (posting.account, posting.currency, posting.number) for entry in beside for posting in entry.postings
        )
        self._small_refunds: dict[tuple[str, str, str], Decimal] = defaultdict(Decimal)  # so far, by payee

    def check(self, entry: Transaction) -> Iterator[Finding]:
        for posting in self.history.purpose_postings(entry):
            if self._is_backwards(entry, posting):
                amount = Money(posting.number, posting.currency)
                message = f"{posting.account} gets {amount}, against its usual direction, and no figures show a refund."
                remedy = "Check the signs and the account. If it is a refund, approve it."
                yield hold("swapped-sign", message, remedy, posting.account)

    def _is_backwards(self, entry: Transaction, posting: Posting) -> bool:
        kind, usual = self.books.kind_of(posting.account), self.history.with_payee(entry, posting)
        name = self.history.known_name(entry, posting.account)
        if usual and self._goes_this_way(entry, posting, name, PAYEE_SHARE * len(usual)):
            return False
        if kind in ("assets", "liabilities"):
            return self._is_backwards_transfer(entry, posting, usual)
        if kind not in ("income", "expenses") or (posting.number > 0) == (kind == "expenses"):
            return False
        often = max(self.habit, ACCOUNT_SHARE * len(self.history.of_account(posting.account, posting.currency)))
        if not self._moves_money(entry, posting) or self._goes_this_way(entry, posting, "", often):
            return False
        return not self._is_refund(entry, posting, usual, name)

    def _goes_this_way(self, entry: Transaction, posting: Posting, name: str, least: float) -> bool:
        """Returns whether at least `least` amounts of the payee (or without a name, the account) have this sign."""
        amounts = self.history.amounts(posting.account, posting.currency, name)
        count = amounts.count_signed_as(posting.number)
        if count < least or count == len(amounts):
            return count >= least
        return count - len(self._unconfirmed_near(entry, posting, name)) >= least

    def _unconfirmed_near(self, entry: Transaction, posting: Posting, name: str) -> list[Decimal]:
        """Returns the written amounts near the entry that have the posting's sign, and that no bank has cleared."""
        near = shifted(entry.date, -NEAR_DAYS), shifted(entry.date, NEAR_DAYS)
        amounts = self.history.unconfirmed(posting.account, posting.currency, name).between(*near).amounts
        return [number for _, number in amounts if number * posting.number > 0]

    def _is_backwards_transfer(self, entry: Transaction, posting: Posting, usual: Series) -> bool:
        """Returns whether a payment on a card or a loan runs the wrong way. Between assets, both ways are usual."""
        if self.books.kind_of(posting.account) != "liabilities":
            return False
        into_assets = all(self.books.kind_of(p.account) == "assets" for p in entry.postings if p.number > 0)
        return len(usual) >= self.habit or (posting.number < 0 and into_assets and bool(_PAYMENT.search(str(entry))))

    def _moves_money(self, entry: Transaction, posting: Posting) -> bool:
        """Returns whether the user's money moves against the posting, unlike in a discount or a change of category."""
        paid = sum((p.weight or p).number for p in entry.postings if self.books.is_own(p.account))
        return bool(paid) and (paid > 0) != (posting.number > 0)

    def _is_refund(self, entry: Transaction, posting: Posting, usual: Series, name: str) -> bool:
        """Returns whether the posting gives back a recent amount that is no fixed fee, or less than any purchase."""
        in_account = self.history.of_account(posting.account, posting.currency)
        bought, returned = (
            self.beside[posting.account, posting.currency, number] for number in (-posting.number, posting.number)
        )
        if bought or self._is_recent(in_account.days_since(entry.date, -posting.number)):
            is_expense = self.books.kind_of(posting.account) == "expenses"
            is_fixed = (usual if usual and is_expense else in_account).count(-posting.number) >= self.habit
            return not is_fixed and returned + in_account.count(posting.number) <= bought + in_account.count(
                -posting.number
            )
        self._small_refunds[posting.account, posting.currency, name] += posting.number
        total = self._small_refunds[posting.account, posting.currency, name] + sum(
            self._unconfirmed_near(entry, posting, name)
        )
        least = min((abs(number) for number in usual.dates if number * posting.number < 0), default=0)
        return self._is_recent(usual.days_since(entry.date)) and abs(total) < least

    def _is_recent(self, days: int | None) -> bool:
        return days is not None and days <= self.refund_days
