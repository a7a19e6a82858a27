"""Finds the entries that differ between two loads of a ledger, and the changes that caused each difference."""

import datetime as dt
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple, TypeVar

from msgspec import Struct

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Directive, Entry, Transaction, within
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Change
from ledger_agents.domain.rules import Rules

_E = TypeVar("_E", bound=Entry)

Blame = tuple[Finding, Sequence[Change]]
"""A finding, and the changes that caused it. With no changes, it counts against the whole draft."""


class Move(NamedTuple):
    date: dt.date
    number: Decimal
    change: Change


def differing(olds: Sequence[_E], news: Sequence[_E]) -> tuple[list[_E], list[_E]]:
    """Returns the entries that only one side has, wherever they stand. Equal entries count one by one."""
    olds, news = _unshared(olds, news), _unshared(news, olds)
    return unmatched(*_out_of_step(olds, news), key=lambda entry: entry.content())


def _unshared(entries: Sequence[_E], others: Sequence[_E]) -> list[_E]:
    shared = set(map(id, others))
    return [entry for entry in entries if id(entry) not in shared]


def _out_of_step(olds: Sequence[_E], news: Sequence[_E]) -> tuple[list[_E], list[_E]]:
    """Drops the entries that only moved to another line. Both sides are by date, so this needs no hashing."""
    gone, came, i, j = [], [], 0, 0
    while i < len(olds) and j < len(news):
        old, new = olds[i], news[j]
        if old.replace(line=new.line) == new:
            i, j = i + 1, j + 1
        elif old.date < new.date:
            gone.append(old)
            i += 1
        else:
            came.append(new)
            j += 1
    return [*gone, *olds[i:]], [*came, *news[j:]]


def paired(
    olds: Iterable[_E], news: Iterable[_E], key: Callable[[_E], Hashable]
) -> tuple[list[tuple[_E, _E]], list[_E], list[_E]]:
    """Returns the pairs with equal keys, in order, and the rest of each side."""
    waiting: dict[Hashable, deque[_E]] = defaultdict(deque)
    for old in olds:
        waiting[key(old)].append(old)
    pairs, came = [], []
    for new in news:
        if twins := waiting.get(key(new)):
            pairs.append((twins.popleft(), new))
        else:
            came.append(new)
    return pairs, [old for twins in waiting.values() for old in twins], came


def unmatched(olds: Iterable[_E], news: Iterable[_E], key: Callable[[_E], Hashable]) -> tuple[list[_E], list[_E]]:
    return paired(olds, news, key)[1:]


def heading(entry: Entry) -> Hashable:
    """Returns the parts of an entry that stay the same when it is amended or gets other lots."""
    if isinstance(entry, Transaction):
        return entry.date, entry.payee, entry.narration
    return entry.date, entry.kind, entry.account


def accounts_of(entry: Entry) -> list[str]:
    return [posting.account for posting in entry.postings] if isinstance(entry, Transaction) else [entry.account]


def net_movements(added: Entry | None, taken: Entry | None = None) -> dict[tuple[str, str], Decimal]:
    """Returns the sums of `added` less those of `taken`, by account and currency, without zeros."""
    totals: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
    for entry, sign in ((added, 1), (taken, -1)):
        for posting in entry.postings if isinstance(entry, Transaction) else ():
            totals[posting.account, posting.currency] += sign * posting.number
    return {key: total for key, total in totals.items() if total}


class Trial(Struct, dict=True):
    """A draft's changes, and the ledger without and with them."""

    changes: Sequence[Change]
    before: Books
    after: Books
    rules: Rules
    gone: Sequence[Entry]  # the written entries that only `before` has
    came: Sequence[Entry]

    @cached_property
    def moves(self) -> dict[tuple[str, str], list[Move]]:
        """Returns the changes that move each account and currency, by date."""
        found = defaultdict(list)
        for change in sorted(self.changes, key=lambda change: change.entry.date):
            for key, number in net_movements(change.after, change.before).items():
                found[key].append(Move(change.entry.date, number, change))
        return dict(found)

    def moves_within(self, account: str, currency: str) -> list[Move]:
        """Returns the moves that an assertion on the account counts, by date."""
        found = [m for (a, c), moves in self.moves.items() if c == currency and within(a, account) for m in moves]
        return sorted(found, key=lambda move: move.date)

    def touching(self, accounts: Iterable[str], until: dt.date = dt.date.max) -> list[Change]:
        """Returns the changes up to a day that move the accounts or their children, or are directives on them."""
        names = set(accounts)
        hit = [moves for (account, _), moves in self.moves.items() if any(within(account, name) for name in names)]
        directives = [c for c in self.changes if isinstance(c.entry, Directive) and c.entry.account in names]
        return [move.change for moves in hit for move in moves if move.date <= until] + directives

    def sharing_lots(self, entry: Entry) -> list[Change]:
        """Returns the changes that can have altered which lots an entry uses."""
        held = [p.account for p in entry.postings if p.cost] if isinstance(entry, Transaction) else []
        return self.touching(held, entry.date)

    @cached_property
    def by_content(self) -> dict[Entry, list[Change]]:
        found = defaultdict(list)
        for change in self.changes:
            if change.after:
                found[change.after.content()].append(change)
        return dict(found)

    @cached_property
    def absent(self) -> list[Change]:
        """Returns the new entries that the load lacks, as when Beancount cannot book them."""
        loaded = {heading(entry) for entry in self.came}
        return [change for change in self.changes if not change.before and heading(change.entry) not in loaded]
