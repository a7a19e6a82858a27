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
        return entry.replace(
            postings=tuple(_joined(postings, self.banks.get(postings[0].account)) for postings in groups)
        )

    def proposal(self, proposal: Proposal) -> Proposal:
        if not self.funded:
            return proposal
        changes = (c.replace(before=self._any(c.before), after=self._any(c.after)) for c in proposal.changes)
        return proposal.replace(changes=tuple(changes))

    def _any(self, entry: Entry | None) -> Entry | None:
        return self.entry(entry) if isinstance(entry, Transaction) else entry

    def _groups(self, entry: Transaction) -> list[list[int]]:
        """Returns the indexes of the written postings for each combined posting. A move between funds gives none."""
        groups: dict[Hashable, list[int]] = defaultdict(list)
        for index, posting in enumerate(entry.postings):
            bank = None if posting.cost else self.banks.get(posting.account)
            groups[(bank, posting.currency, posting.weight and posting.weight.currency) if bank else index].append(
                index
            )
        postings = entry.postings
        sums = ((group, sum(postings[index].number for index in group)) for group in groups.values())
        return [group for group, number in sums if number or len(group) == 1]

    def as_written(self, change: Change) -> Change:
        """Returns a change to a combined entry as a change to the written entry."""
        before, after = change.before, change.after
        if not self.funded or not isinstance(before, Transaction):
            return change
        written = self._by_place[before.file, before.line]
        if not isinstance(after, Transaction):
            return change.replace(before=written)
        postings, (kept, added) = dict(enumerate(written.postings)), successors(before, after)
        for group, was, meant in zip(self._groups(written), before.postings, kept, strict=True):
            if was != meant:
                parts = [postings.pop(index) for index in group]
                postings.update(zip(group, spread(was, meant, parts), strict=True) if meant else ())
        return change.replace(
            before=written, after=after.replace(postings=(*map(postings.get, sorted(postings)), *added))
        )

    @cached_property
    def _by_place(self) -> dict[tuple[str, int], Transaction]:
        return {(entry.file, entry.line): entry for entry in self.written.transactions}


def _joined(postings: Sequence[Posting], bank: str | None) -> Posting:
    first = postings[0].replace(account=bank) if bank else postings[0]
    if len(postings) == 1:
        return first
    number = sum((posting.number for posting in postings), Decimal(0))
    shares: dict[Mark, Decimal] = defaultdict(Decimal)
    for posting in postings:
        for mark in posting.marks:
            shares[mark.replace(part=None)] += posting.number if mark.part is None else mark.part
    marks = tuple(
        mark.replace(total=None if mark.total == share else mark.total, part=None if share == number else share)
        for mark, share in shares.items()
    )
    weight = first.weight and first.weight.replace(
        number=sum(posting.weight.number for posting in postings if posting.weight)
    )
    meta = tuple(dict.fromkeys(pair for posting in postings for pair in posting.meta))
    return first.replace(number=number, marks=marks, weight=weight, meta=meta)


def spread(was: Posting, meant: Posting, postings: Sequence[Posting]) -> list[Posting]:
    """Returns the written postings of a combined posting, after that has changed from `was` to `meant`."""
    if len(postings) == 1:
        return [meant.replace(account=postings[0].account) if meant.account == was.account else meant]
    numbers = _shared_out(
        meant.number, [posting.number for posting in postings], in_proportion=meant.currency != was.currency
    )
    postings = [
        posting.replace(number=number, currency=meant.currency)
        for posting, number in zip(postings, numbers, strict=True)
    ]
    if meant.account != was.account:
        postings = [posting.replace(account=meant.account) for posting in postings]
    if meant.weight:
        weights = _shared_out(meant.weight.number, numbers, in_proportion=True)
        postings = [
            posting.replace(weight=Money(n, meant.weight.currency))
            for posting, n in zip(postings, weights, strict=True)
        ]
    for mark in meant.marks[len(was.marks) :]:
        postings = _marked(postings, mark, meant.number if mark.part is None else mark.part)
    return postings


def _shared_out(total: Decimal, numbers: Sequence[Decimal], *, in_proportion: bool) -> list[Decimal]:
    """Returns the numbers with a new total. The largest takes up the difference, unless its sign would change."""
    old = sum(numbers, Decimal(0))
    largest = max(range(len(numbers)), key=lambda index: numbers[index] * old)
    if in_proportion or (numbers[largest] + total - old) * old <= 0:
        numbers = [(number * total / old).quantize(total) for number in numbers]
    rest = total - sum(numbers)
    return [number + rest if index == largest and rest else number for index, number in enumerate(numbers)]


def _marked(postings: Sequence[Posting], mark: Mark, amount: Decimal) -> list[Posting]:
    """Returns the postings, marked where the amount clears them: all that are left, an equal one, or the first."""
    shares = [posting.uncleared for posting in postings]
    if amount != sum(shares):
        left, shares, rest = shares, [Decimal(0)] * len(postings), amount
        for index in sorted(range(len(postings)), key=lambda index: left[index] != amount):
            if left[index] * rest > 0:
                shares[index] = min(left[index], rest, key=abs)
                rest -= shares[index]
    mark = mark.replace(total=mark.total or amount)
    return [
        posting.replace(marks=(*posting.marks, mark.replace(part=None if share == posting.number else share)))
        if share
        else posting
        for posting, share in zip(postings, shares, strict=True)
    ]
