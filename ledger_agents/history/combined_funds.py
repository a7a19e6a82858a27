"""The books as the bank sees them, with an account's funds combined, and the way back to the written entries.

    written                                   combined
      Assets:Bank:General      30.17 USD        Assets:Bank  100.17 USD
      Assets:Bank:Restricted   70.00 USD        Income:Gifts
      Income:Gifts

Matching and categorising work on combined books, and so need to know nothing of funds.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal
from functools import cached_property

import msgspec

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Entry, Mark, Money, Posting, Transaction, successors
from ledger_agents.domain.proposal import Change, Proposal


class Combined:
    def __init__(self, written: Books, accounts: Iterable[str]) -> None:
        """`accounts` are those that have statements."""
        self.written = written
        self.funded = sorted({account for account in accounts if written.funds_of(account)})
        self.banks = {name: account for account in self.funded for name in (account, *written.funds_of(account))}

    @cached_property
    def books(self) -> Books:
        if not self.funded:
            return self.written
        written, key = self.written, tuple(self.funded)
        if key not in written.combined:
            # A move between funds stays, without postings, because `superseded` counts the transactions.
            transactions, generated = (tuple(map(self.entry, its)) for its in (written.transactions, written.generated))
            written.combined[key] = msgspec.structs.replace(written, transactions=transactions, generated=generated)
            written.combined[key].known_funds.update(dict.fromkeys(self.funded, ()))
        return written.combined[key]

    def entry(self, entry: Transaction) -> Transaction:
        if not any(posting.account in self.banks for posting in entry.postings):
            return entry
        groups = ([entry.postings[index] for index in group] for group in self._groups(entry))
        return entry.replace(postings=tuple(_joined(legs, self.banks.get(legs[0].account)) for legs in groups))

    def proposal(self, proposal: Proposal) -> Proposal:
        if not self.funded:
            return proposal
        changes = (c.replace(before=self._any(c.before), after=self._any(c.after)) for c in proposal.changes)
        return proposal.replace(changes=tuple(changes))

    def _any(self, entry: Entry | None) -> Entry | None:
        return self.entry(entry) if isinstance(entry, Transaction) else entry

    def _groups(self, entry: Transaction) -> list[list[int]]:
        """For each combined posting, the indexes of the written ones. A move between funds gives none."""
        groups: dict[Hashable, list[int]] = defaultdict(list)
        for index, leg in enumerate(entry.postings):
            bank = None if leg.cost else self.banks.get(leg.account)
            groups[(bank, leg.currency, leg.weight and leg.weight.currency) if bank else index].append(index)
        legs = entry.postings
        sums = ((group, sum(legs[index].number for index in group)) for group in groups.values())
        return [group for group, number in sums if number or len(group) == 1]

    def as_written(self, change: Change) -> Change:
        """A change to a combined entry, made to the written entry."""
        before, after = change.before, change.after
        if not self.funded or not isinstance(before, Transaction):
            return change
        written = self._by_place[before.file, before.line]
        if not isinstance(after, Transaction):
            return change.replace(before=written)
        postings, (kept, added) = dict(enumerate(written.postings)), successors(before, after)
        for group, was, meant in zip(self._groups(written), before.postings, kept, strict=True):
            if was != meant:
                legs = [postings.pop(index) for index in group]
                postings.update(zip(group, spread(was, meant, legs), strict=True) if meant else ())
        return change.replace(
            before=written, after=after.replace(postings=(*map(postings.get, sorted(postings)), *added))
        )

    @cached_property
    def _by_place(self) -> dict[tuple[str, int], Transaction]:
        return {(entry.file, entry.line): entry for entry in self.written.transactions}


def _joined(legs: Sequence[Posting], bank: str | None) -> Posting:
    first = legs[0].replace(account=bank) if bank else legs[0]
    if len(legs) == 1:
        return first
    number = sum((leg.number for leg in legs), Decimal(0))
    shares: dict[Mark, Decimal] = defaultdict(Decimal)
    for leg in legs:
        for mark in leg.marks:
            shares[mark.replace(part=None)] += leg.number if mark.part is None else mark.part
    marks = tuple(
        mark.replace(total=None if mark.total == share else mark.total, part=None if share == number else share)
        for mark, share in shares.items()
    )
    weight = first.weight and first.weight.replace(number=sum(leg.weight.number for leg in legs if leg.weight))
    meta = tuple(dict.fromkeys(pair for leg in legs for pair in leg.meta))
    return first.replace(number=number, marks=marks, weight=weight, meta=meta)


def spread(was: Posting, meant: Posting, legs: Sequence[Posting]) -> list[Posting]:
    """The written legs of a combined posting, after the posting has changed from `was` to `meant`."""
    if len(legs) == 1:
        return [meant.replace(account=legs[0].account) if meant.account == was.account else meant]
    numbers = _shared_out(meant.number, [leg.number for leg in legs], in_proportion=meant.currency != was.currency)
    legs = [leg.replace(number=number, currency=meant.currency) for leg, number in zip(legs, numbers, strict=True)]
    if meant.account != was.account:
        legs = [leg.replace(account=meant.account) for leg in legs]
    if meant.weight:
        weights = _shared_out(meant.weight.number, numbers, in_proportion=True)
        legs = [leg.replace(weight=Money(n, meant.weight.currency)) for leg, n in zip(legs, weights, strict=True)]
    for mark in meant.marks[len(was.marks) :]:
        legs = _marked(legs, mark, meant.number if mark.part is None else mark.part)
    return legs


def _shared_out(total: Decimal, numbers: Sequence[Decimal], *, in_proportion: bool) -> list[Decimal]:
    """The numbers with a new total. The largest takes up the difference, unless that would change its sign."""
    old = sum(numbers, Decimal(0))
    largest = max(range(len(numbers)), key=lambda index: numbers[index] * old)
    if in_proportion or (numbers[largest] + total - old) * old <= 0:
        numbers = [(number * total / old).quantize(total) for number in numbers]
    rest = total - sum(numbers)
    return [number + rest if index == largest and rest else number for index, number in enumerate(numbers)]


def _marked(legs: Sequence[Posting], mark: Mark, amount: Decimal) -> list[Posting]:
    """The legs with a line's mark on those that its amount clears: all that are left, an equal one, or the first."""
    shares = [leg.uncleared for leg in legs]
    if amount != sum(shares):
        left, shares, rest = shares, [Decimal(0)] * len(legs), amount
        for index in sorted(range(len(legs)), key=lambda index: left[index] != amount):
            if left[index] * rest > 0:
                shares[index] = min(left[index], rest, key=abs)
                rest -= shares[index]
    mark = mark.replace(total=mark.total or amount)
    return [
        leg.replace(marks=(*leg.marks, mark.replace(part=None if share == leg.number else share))) if share else leg
        for leg, share in zip(legs, shares, strict=True)
    ]
