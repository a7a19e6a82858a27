"""Checks whether several typed entries add up to an amount that would be held as one entry.

The pieces are the entries that are judged together, and the written entries around them that no bank has confirmed, so
texts in a row add up too. Ordinary months also add up to large amounts, so a total counts only if it is also far more
than the account has moved in any other period of that length.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from msgspec import Struct

from ledger_agents.checks.levels import hold
from ledger_agents.checks.limits import Limits
from ledger_agents.checks.series import Series
from ledger_agents.checks.unusual_amount import AmountCheck
from ledger_agents.checks.usual import net_postings
from ledger_agents.domain.days import shifted
from ledger_agents.domain.entries import Money, Posting, Transaction
from ledger_agents.domain.findings import Finding

PERIODS = (1, 7, 31, 92, 366)  # days
MONTH, WEEK = 31, 7  # the longest periods in which written entries, and one payee's entries, are added up
BUSIER = 3  # times the busiest other period
_REMEDY = "Check the amounts against the receipts, or approve them if they are right."


class _Pool(Struct, frozen=True):
    """The amounts that are added up: an account's, or only those with one payee."""

    account: str
    currency: str
    payee: str = ""
    own: bool = False  # the account only pays or is paid, and says nothing of what the money was for

    def posting(self, number: Decimal) -> Posting:
        return Posting(self.account, number, self.currency)


class TotalCheck:
    def __init__(self, amounts: AmountCheck, limits: Limits, entries: Sequence[Transaction]) -> None:
        self.amounts, self.history, self.limits = amounts, amounts.history, limits
        pools: dict[_Pool, list[tuple[Transaction, Decimal]]] = defaultdict(list)
        for entry in sorted(entries, key=lambda entry: entry.date):
            for pool, number in self._pools_of(entry):
                pools[pool].append((entry, number))
        self._found: dict[Transaction, Finding] = {}
        for pool, pieces in pools.items():
            if excess := self._excess(pool, Series((entry.date, number) for entry, number in pieces)):
                first, last, finding = excess
                for entry in (entry for entry, _ in pieces if first <= entry.date <= last):
                    self._found.setdefault(entry, finding)

    def check(self, entry: Transaction) -> Iterator[Finding]:
        if entry in self._found:
            yield self._found[entry]

    def _pools_of(self, entry: Transaction) -> Iterator[tuple[_Pool, Decimal]]:
        for posting in self.history.purpose_postings(entry):
            yield _Pool(posting.account, posting.currency), posting.number
            if payee := self.history.name(entry):
                yield _Pool(posting.account, posting.currency, payee), posting.number
        for posting in net_postings(entry):
            if self.history.books.is_own(posting.account) and not posting.weight:
                yield _Pool(posting.account, posting.currency, own=True), posting.number

    def _excess(self, pool: _Pool, typed: Series) -> tuple[dt.date, dt.date, Finding] | None:
        """Returns the shortest period whose total the typed amounts make too large."""
        for days in (days for days in PERIODS if days <= WEEK or not pool.payee):
            written = self.history.unconfirmed(pool.account, pool.currency, pool.payee) if days <= MONTH else Series()
            first, last = _heaviest_period(typed, written, days)
            ours, earlier = typed.between(first, last), written.between(first, last)
            count, total = len(ours) + len(earlier), ours.total + earlier.total
            if count == 1 or abs(total) <= abs(earlier.total):
                continue
            past = self.history.amounts(pool.account, pool.currency, pool.payee)
            previous = past.between(shifted(first, -days), shifted(first, -1))
            if abs(total) <= abs(previous.one_way(total).total) * BUSIER:  # spares a look at the whole past
                continue
            usual = past.without(earlier)
            if abs(total) <= usual.busiest(days, total) * BUSIER:
                continue
            evidence = self._evidence(pool, total, usual, typed, earlier, days)
            # A total that was too large already has been seen by a person.
            if evidence and not self._evidence(pool, earlier.total, usual, Series(), earlier, days):
                when = f"of {first}" if days == 1 else f"within {days} days"
                moved = Money(total, pool.currency)
                message = f"{count:,} entries {when} move {pool.account} by {moved} in all. {evidence}"
                return first, last, hold("unusual-amount", message, _REMEDY, pool.account)
        return None

    def _evidence(self, pool: _Pool, total: Decimal, usual: Series, typed: Series, earlier: Series, days: int) -> str:
        """Returns the evidence that the total would be too large as one entry."""
        posting, amounts = pool.posting(total), self.amounts
        if days == 1 and not pool.own and (pool.payee or len(typed) + len(earlier) >= amounts.habit):
            for limit in (rule.max_amount for rule in self.limits.on(pool.account)):
                if limit and limit.currency == pool.currency and abs(total) > limit.number:
                    return f"Its limit for one entry is {limit}."
        if pool.payee:
            return (
                f"With this payee it has had at most {usual.sizes[-1]:f}." if amounts.meant_amount(total, usual) else ""
            )
        if pool.own:
            return amounts.overdrawn(posting, usual, typed.total) or amounts.beyond_the_ledger(posting, usual, earlier)
        return amounts.outsized(posting, usual, earlier)


def _heaviest_period(typed: Series, written: Series, days: int) -> tuple[dt.date, dt.date]:
    """Returns the first and last day of the period with the largest total, of those that hold a typed amount."""
    near = written.between(shifted(typed.amounts[0][0], 1 - days), typed.amounts[-1][0])
    periods = [(day, shifted(day, days - 1)) for day in sorted({day for day, _ in (*typed.amounts, *near.amounts)})]
    return max(
        (period for period in periods if typed.count_between(*period)),
        key=lambda period: abs(typed.total_between(*period) + written.total_between(*period)),
    )
