"""Where one account stands against its bank at the end of the statements."""

from decimal import Decimal
from functools import cached_property

from ledger_agents.matching import bank
from ledger_agents.matching.carried import explain, is_called_opening, opens_account, straddling
from ledger_agents.matching.history import History
from ledger_agents.matching.items import Item, shifted, uncleared
from ledger_agents.matching.outlook import Outlook
from ledger_agents.matching.settle import total
from ledger_agents.matching.survey import Pocket, Survey, period_of
from ledger_agents.matching.timing import LATEST, Timing


class Position:
    def __init__(self, survey: Survey, pocket: Pocket, outlook: Outlook) -> None:
        self.account, self.currency = pocket
        outlook = outlook.as_seen_by_bank(self.account)
        self.outlook, self.statements, self.lines = outlook, survey.pockets[pocket], survey.lines_of(pocket)
        self.last = bank.last_statement(self.statements)
        self.bank_balance = bank.closing_balance(self.last)
        self.start = period_of(self.statements[0])[0]
        ends = [period_of(s)[1] for s in (self.statements if self.bank_balance is None else [self.last])]
        self.end = max(ends)
        self.legs = outlook.legs(self.account)
        self.book_balance = outlook.balance(*pocket, shifted(self.end, 1))
        self.unwritten = [
            line
            for line in self.lines
            if line.date <= self.end
            and line.key not in survey.known
            and outlook.settled.isdisjoint((line.key, *line.copies))
        ]
        self.rejected = [line for line in self.unwritten if line.key in survey.rejected]
        self._known = survey.known

    @cached_property
    def _in_transit(self) -> list[Item]:
        return list(straddling(self.legs, self.currency, shifted(self.end, 1)))

    @cached_property
    def outstanding(self) -> list[Item]:
        return sorted([*self._in_transit, *self.uncleared], key=lambda item: (item.date, item.amount, item.text))

    @cached_property
    def difference(self) -> Decimal | None:
        if self.bank_balance is None:
            return None
        difference = self.bank_balance - self.book_balance + total(self.outstanding)
        return None if difference and bank.is_dated_later(self.last) else difference

    @property
    def is_proven(self) -> bool:
        """Lines that still wait may cancel out, and a balance dated later proves nothing about this day."""
        waiting = len(self.unwritten) > len(self.rejected)
        return not waiting and not bank.is_dated_later(self.last) and self.difference == 0

    def _is_opening(self, item: Item) -> bool:
        """A first payment of capital during the statements is one that the bank has yet to see."""
        return opens_account(self.outlook.books, item) and (is_called_opening(item) or item.date <= self.start)

    @cached_property
    def uncleared(self) -> list[Item]:
        """The unmarked postings that the bank has yet to see. The others cleared before anyone kept marks."""
        books, pocket = self.outlook.books, (self.account, self.currency)
        marked = (mark.date or entry.date for entry, index in self.legs for mark in entry.postings[index].marks)
        oldest = shifted(min(next(marked, self.start), self.start), -LATEST)
        legs = [leg for leg in self.legs if oldest <= leg[0].date <= self.end]
        items = [item for item in uncleared(books, legs, *pocket) if not self._is_opening(item)]
        if not items:
            return []
        history = History(books, pocket, [line for line in self.lines if line.key not in self._known], self.start)
        timing = Timing(books, pocket, self.statements, self.legs, history)
        certain, odds = [], {}
        for item in items:
            if item.posting.marks or any(first <= item.date <= last for first, last in timing.periods):
                certain.append(item)
            else:
                odds[item] = timing.prospect(item).odds_outstanding
        if self.bank_balance is not None:
            gap = self.book_balance + total(self.unwritten) - self.bank_balance - total([*self._in_transit, *certain])
            if (found := explain(gap, odds, history.amounts)) is not None:
                return [*certain, *found]
        return [*certain, *(item for item, its in odds.items() if its > 1)]
