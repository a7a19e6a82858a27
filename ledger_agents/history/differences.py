"""Tells whether a discount, a fee or withheld tax explains why a payment differs from the items that it pays."""

from collections.abc import Iterable
from decimal import Decimal

from ledger_agents.domain.entries import Transaction

MAX_DIFFERENCE = Decimal("0.05")  # of the items, for a discount or a fee
MAX_FEE, MAX_FEE_SHARE = 40, Decimal("0.15")  # a flat fee may be a larger share of a small item
_ROUNDING = Decimal("0.02")


class UsualDifferences:
    """What a payer's earlier payments have left unpaid: a flat amount, a share, or both, as a card processor takes."""

    def __init__(self, payments: Iterable[Transaction], account: str) -> None:
        past = []
        for entry in payments:
            total = -sum((posting.number for posting in entry.postings if posting.account == account), Decimal(0))
            rest = sorted((posting.number for posting in entry.postings if posting.account != account), key=abs)
            if total and (difference := sum(rest[:-1], Decimal(0))) and not any(p.weight for p in entry.postings):
                past.append((total, difference))
        self._rules = [(difference, Decimal(0)) for _, difference in past]
        self._rules += [(Decimal(0), difference / total) for total, difference in past]
        if past and (low := min(past))[0] != (high := max(past))[0]:
            share = (high[1] - low[1]) / (high[0] - low[0])
            self._rules.append((low[1] - share * low[0], share))

    def explain(self, total: Decimal, paid: Decimal) -> bool:
        return any(abs(flat + share * total - (total - paid)) <= _ROUNDING for flat, share in self._rules)

    def is_near(self, total: Decimal, paid: Decimal) -> bool:
        """Whether a discount or a fee explains why the payment is not the total. A round sum is a part."""
        if self.explain(total, paid):
            return True
        if not paid % 50 and abs(paid) < abs(total) and not is_discount(total - paid, total):
            return False
        return abs(total - paid) <= max(abs(total) * MAX_DIFFERENCE, min(Decimal(MAX_FEE), abs(total) * MAX_FEE_SHARE))


def is_discount(difference: Decimal, total: Decimal) -> bool:
    """Whether the difference is a whole or half percentage of the total, to the cent."""
    halves = round(difference / total * 200)
    return halves > 0 and abs(total * halves / 200 - difference) <= Decimal("0.01")
