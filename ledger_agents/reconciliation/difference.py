"""Where one account stands against its bank at the end of the statements."""

from decimal import Decimal
from functools import cached_property

from ledger_agents.domain.statement import period_of
from ledger_agents.matching import bank_balances as bank
from ledger_agents.matching.base_rates import BaseRates
from ledger_agents.matching.clear import total
from ledger_agents.matching.date_score import LATEST, Timing
from ledger_agents.matching.deduplicate import AccountCurrency, StatementLines
from ledger_agents.matching.outstanding import explain, is_called_opening, opens_account, straddling
from ledger_agents.matching.projected_books import ProjectedBooks
from ledger_agents.matching.uncleared import UnclearedPosting, shifted, uncleared


class Comparison:
    def __init__(self, statement_lines: StatementLines, pocket: AccountCurrency, projected: ProjectedBooks) -> None:
        self.account, self.currency = pocket
        projected = projected.as_seen_by_bank(self.account)
        self.projected, self.statements, self.lines = (
            projected,
            statement_lines.pockets[pocket],
            statement_lines.lines_of(pocket),
        )
        self.last = bank.last_statement(self.statements)
        self.bank_balance = bank.closing_balance(self.last)
        self.start = period_of(self.statements[0])[0]
        ends = [period_of(s)[1] for s in (self.statements if self.bank_balance is None else [self.last])]
        self.end = max(ends)
        self.legs = projected.legs(self.account)
        self.book_balance = projected.balance(*pocket, shifted(self.end, 1))
        self.unwritten = [
            line
            for line in self.lines
            if line.date <= self.end
            and line.key not in statement_lines.known
            and projected.settled.isdisjoint((line.key, *line.copies))
        ]
        self.rejected = [line for line in self.unwritten if line.key in statement_lines.rejected]
        self._known = statement_lines.known

    @cached_property
    def _in_transit(self) -> list[UnclearedPosting]:
        return list(straddling(self.legs, self.currency, shifted(self.end, 1)))

    @cached_property
    def outstanding(self) -> list[UnclearedPosting]:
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

    def _is_opening(self, item: UnclearedPosting) -> bool:
        """A first payment of capital during the statements is one that the bank has yet to see."""
        return opens_account(self.projected.books, item) and (is_called_opening(item) or item.date <= self.start)

    @cached_property
    def uncleared(self) -> list[UnclearedPosting]:
        """The unmarked postings that the bank has yet to see. The others cleared before anyone kept marks."""
        books, pocket = self.projected.books, (self.account, self.currency)
        marked = (mark.date or entry.date for entry, index in self.legs for mark in entry.postings[index].marks)
        oldest = shifted(min(next(marked, self.start), self.start), -LATEST)
        legs = [leg for leg in self.legs if oldest <= leg[0].date <= self.end]
        items = [item for item in uncleared(books, legs, *pocket) if not self._is_opening(item)]
        if not items:
            return []
        history = BaseRates(books, pocket, [line for line in self.lines if line.key not in self._known], self.start)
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
