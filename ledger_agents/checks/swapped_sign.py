"""Whether a typed entry runs backwards. The hard part is to tell that from a refund.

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
        self.beside = Counter((leg.account, leg.currency, leg.number) for entry in beside for leg in entry.postings)
        self._small_refunds: dict[tuple[str, str, str], Decimal] = defaultdict(Decimal)  # so far, by payee

    def check(self, entry: Transaction) -> Iterator[Finding]:
        for leg in self.history.purpose_postings(entry):
            if self._is_backwards(entry, leg):
                amount = Money(leg.number, leg.currency)
                message = f"{leg.account} gets {amount}, against its usual direction, and no figures show a refund."
                remedy = "Check the signs and the account. If it is a refund, approve it."
                yield hold("swapped-sign", message, remedy, leg.account)

    def _is_backwards(self, entry: Transaction, leg: Posting) -> bool:
        kind, usual = self.books.kind_of(leg.account), self.history.with_payee(entry, leg)
        name = self.history.known_name(entry, leg.account)
        if usual and self._goes_this_way(entry, leg, name, PAYEE_SHARE * len(usual)):
            return False
        if kind in ("assets", "liabilities"):
            return self._is_backwards_transfer(entry, leg, usual)
        if kind not in ("income", "expenses") or (leg.number > 0) == (kind == "expenses"):
            return False
        often = max(self.habit, ACCOUNT_SHARE * len(self.history.of_account(leg.account, leg.currency)))
        if not self._moves_money(entry, leg) or self._goes_this_way(entry, leg, "", often):
            return False
        return not self._is_refund(entry, leg, usual, name)

    def _goes_this_way(self, entry: Transaction, leg: Posting, name: str, least: float) -> bool:
        """Whether enough of the payee's amounts, or without a name of the account's, have the leg's sign."""
        amounts = self.history.amounts(leg.account, leg.currency, name)
        count = amounts.count_signed_as(leg.number)
        if count < least or count == len(amounts):
            return count >= least
        return count - len(self._unconfirmed_near(entry, leg, name)) >= least

    def _unconfirmed_near(self, entry: Transaction, leg: Posting, name: str) -> list[Decimal]:
        """Returns the written amounts near the entry that have the leg's sign, and that no bank has confirmed."""
        near = shifted(entry.date, -NEAR_DAYS), shifted(entry.date, NEAR_DAYS)
        amounts = self.history.unconfirmed(leg.account, leg.currency, name).between(*near).amounts
        return [number for _, number in amounts if number * leg.number > 0]

    def _is_backwards_transfer(self, entry: Transaction, leg: Posting, usual: Series) -> bool:
        """Money goes back and forth between assets, but a payment on a card or a loan goes one way."""
        if self.books.kind_of(leg.account) != "liabilities":
            return False
        into_assets = all(self.books.kind_of(p.account) == "assets" for p in entry.postings if p.number > 0)
        return len(usual) >= self.habit or (leg.number < 0 and into_assets and bool(_PAYMENT.search(str(entry))))

    def _moves_money(self, entry: Transaction, leg: Posting) -> bool:
        """A discount within a purchase, or a move between two categories, is no swap."""
        paid = sum((p.weight or p).number for p in entry.postings if self.books.is_own(p.account))
        return bool(paid) and (paid > 0) != (leg.number > 0)

    def _is_refund(self, entry: Transaction, leg: Posting, usual: Series, name: str) -> bool:
        """It gives back a recent amount, or a part too small to be a purchase there. A fixed fee is seldom refunded."""
        in_account = self.history.of_account(leg.account, leg.currency)
        bought, returned = (self.beside[leg.account, leg.currency, number] for number in (-leg.number, leg.number))
        if bought or self._is_recent(in_account.days_since(entry.date, -leg.number)):
            is_expense = self.books.kind_of(leg.account) == "expenses"
            is_fixed = (usual if usual and is_expense else in_account).count(-leg.number) >= self.habit
            return not is_fixed and returned + in_account.count(leg.number) <= bought + in_account.count(-leg.number)
        self._small_refunds[leg.account, leg.currency, name] += leg.number
        total = self._small_refunds[leg.account, leg.currency, name] + sum(self._unconfirmed_near(entry, leg, name))
        least = min((abs(number) for number in usual.dates if number * leg.number < 0), default=0)
        return self._is_recent(usual.days_since(entry.date)) and abs(total) < least

    def _is_recent(self, days: int | None) -> bool:
        return days is not None and days <= self.refund_days
