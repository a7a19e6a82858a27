"""Follows the lots of each holding from day to day, through the written entries and the proposals so far.

A backdated purchase can change the lots that a written sale with `{}` takes. Such a sale is booked again here, as
Beancount will book it.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator

from ledger_agents.domain.entries import Posting, Transaction
from ledger_agents.domain.lots import Cost, Lot
from ledger_agents.domain.proposal import Change
from ledger_agents.investments.habits import Habits
from ledger_agents.investments.inventory import AUTOMATIC, Lots, add, take

Pocket = tuple[str, str]  # an account and a commodity


class HeldLots:
    def __init__(self, habits: Habits) -> None:
        self._habits = habits
        self._lots: dict[Pocket, Lots] = defaultdict(dict)
        self._written: dict[Pocket, list[tuple[Transaction, Posting]]] = {}  # not in `_lots` yet, latest first
        self._made_by: dict[tuple[Pocket, Lot], list[str]] = defaultdict(list)
        self._last_taken_by: dict[Pocket, str] = {}
        self._since_taken: dict[Pocket, list[str]] = defaultdict(list)
        self._proposed: dict[Pocket, list[tuple[str, dt.date]]] = defaultdict(list)
        self._rebooked: dict[Pocket, dict[int, Transaction]] = defaultdict(dict)

    def on(self, pocket: Pocket, day: dt.date) -> Lots:
        """Returns the lots at the end of a day, with the proposals so far. Days are asked for in order."""
        if pocket not in self._written:
            refs = reversed(self._habits.books.postings.get(pocket[0], ()))
            self._written[pocket] = [(e, e.postings[i]) for e, i in refs if e.postings[i].currency == pocket[1]]
        written, lots, method = self._written[pocket], self._lots[pocket], self._habits.method(pocket[0])
        while written and written[-1][0].date <= day:
            entry, posting = written.pop()
            if not posting.lot:
                continue
            taken = [(posting.lot, -posting.number)]
            is_unnamed = posting.number < 0 and posting.cost is not None and posting.cost.replace(currency="") == Cost()
            if is_unnamed and method in AUTOMATIC and pocket in self._proposed:
                taken, before = take(lots, -posting.number, method), taken
                if taken != before:
                    self._rebooked[pocket][id(entry)] = entry
            for lot, units in taken:
                add(lots, lot, -units)
        return lots

    def record(self, name: str, entry: Transaction) -> tuple[str, ...]:
        """Puts a proposal's lots in the inventory, and returns the proposals that must be written before it."""
        needs: list[str] = []
        for posting in entry.postings:
            if not posting.lot:
                continue
            pocket = posting.account, posting.currency
            is_held = posting.lot in self._lots[pocket]
            add(self._lots[pocket], posting.lot, posting.number)
            self._proposed[pocket].append((name, entry.date))
            if posting.number > 0:
                self._made_by[pocket, posting.lot].append(name)
                self._since_taken[pocket].append(name)
            else:  # a sale at the average cost takes from no single lot, and depends on them all
                needs += self._made_by[pocket, posting.lot] if is_held else self._since_taken.pop(pocket, [])
                needs.append(self._last_taken_by.get(pocket, name))
                self._last_taken_by[pocket] = name
        return tuple(sorted(set(needs) - {name}))

    def freed_gains(self) -> Iterator[tuple[list[str], list[Change]]]:
        """Yields the proposals that give written sales other lots, with the changes that this needs.

        Each change takes the figure off a sale's gain. Beancount then works the gain out, whichever of the proposals
        are written.
        """
        for pocket, proposed in self._proposed.items():
            self.on(pocket, dt.date.max)
            if changes := list(filter(None, map(self._without_figure, self._rebooked[pocket].values()))):
                last = changes[-1].entry.date
                yield list(dict.fromkeys(name for name, day in proposed if day < last)), changes

    def _without_figure(self, sale: Transaction) -> Change | None:
        gains = [p for p in sale.postings if self._habits.books.kind_of(p.account) == "income"]
        if len(gains) != 1 or gains[0].price or any(posting.elided for posting in sale.postings):
            return None
        postings = tuple(p.replace(elided=True) if p is gains[0] else p for p in sale.postings)
        return Change(sale, sale.replace(postings=postings))
