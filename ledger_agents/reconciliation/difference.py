"""Works out an account's outstanding postings, and its difference from the bank at the end of the statements."""

from decimal import Decimal
from functools import cached_property

from ledger_agents.domain.days import shifted
from ledger_agents.domain.funds import cancels_out
from ledger_agents.domain.statement import Line, period_of
from ledger_agents.matching import bank_balances as bank
from ledger_agents.matching.base_rates import BaseRates
from ledger_agents.matching.clear import total
from ledger_agents.matching.constants import LATEST_LAG
from ledger_agents.matching.date_score import Timing
from ledger_agents.matching.deduplicate import AccountCurrency, StatementLines
from ledger_agents.matching.outstanding import cleared_across, is_called_opening, opens_account, postings_for_gap
from ledger_agents.matching.projected_books import ProjectedBooks
from ledger_agents.matching.uncleared import UnclearedPosting, uncleared_postings
from ledger_agents.reconciliation.changed_entries import changed_entries

MOST_SUMS = 4096  # of the bank's corrections, that a difference is compared with


class BankComparison:
    """One account and currency in the projected books, compared with its statements."""

    def __init__(
        self, statement_lines: StatementLines, account_currency: AccountCurrency, projected: ProjectedBooks
    ) -> None:
        self.account, self.currency = account_currency
        projected = projected.as_seen_by_bank(self.account)
        self.projected, self.statements, self.lines = (
            projected,
            statement_lines.by_account[account_currency],
            statement_lines.lines_of(account_currency),
        )
        self.last = bank.last_statement(self.statements)
        self.bank_balance = bank.closing_balance(self.last)
        self.start = period_of(self.statements[0])[0]
        ends = [period_of(s)[1] for s in (self.statements if self.bank_balance is None else [self.last])]
        self.end = max(ends)
        # Only the postings whose entry or marks bear on the statements' days.
        self.refs = projected.refs_near(self.account, shifted(self.start, -1), shifted(self.end, 1))
        self.book_balance = projected.balance(*account_currency, shifted(self.end, 1))
        self.unwritten = [
            line
            for line in self.lines
            if line.date <= self.end
            and line.key not in statement_lines.known
            and projected.booked_keys.isdisjoint((line.key, *line.copies))
        ]
        self.rejected = [line for line in self.unwritten if line.key in statement_lines.rejected]
        self.changed = [each for each in changed_entries(statement_lines) if each.account == self.account]
        self._known, self._changed_by_bank = statement_lines.known, statement_lines.changed

    @cached_property
    def _in_transit(self) -> list[UnclearedPosting]:
        """The cleared amounts that only the books, or only the bank, had at the end of the statements."""
        return list(cleared_across(self.refs, self.currency, shifted(self.end, 1)))

    @cached_property
    def outstanding(self) -> list[UnclearedPosting]:
        return sorted(
            [*self._in_transit, *self.uncleared], key=lambda posting: (posting.date, posting.amount, posting.text)
        )

    @cached_property
    def difference(self) -> Decimal | None:
        """The bank's balance plus what is outstanding, less the books' balance. None if that cannot be known."""
        if self.bank_balance is None:
            return None
        difference = self.bank_balance - self.book_balance + total(self.outstanding)
        return None if difference and (bank.is_dated_later(self.last) or self._is_outdated(difference)) else difference

    def _is_outdated(self, difference: Decimal) -> bool:
        """Whether the difference is just what the bank has corrected since it gave its balance."""

        def counted(line: Line | None) -> Decimal:
            return line.amount if line and line.date <= self.end else Decimal(0)

        sums = {Decimal(0)}
        for line in self._changed_by_bank:
            is_ours = (line.copies[0].account, line.copies[0].currency) == (self.account, self.currency)
            if is_ours and line.until >= self.end and len(sums) < MOST_SUMS:
                sums |= {each + counted(copy) - counted(line.now) for each in sums for copy in line.copies}
        return difference in sums

    @property
    def is_proven(self) -> bool:
        """Whether the difference is zero, no line waits, and the bank's balance is that of the last day.

        Waiting lines may cancel out, and a balance dated later proves nothing about this day.
        """
        waiting = len(self.unwritten) > len(self.rejected)
        return not waiting and not bank.is_dated_later(self.last) and self.difference == 0

    def _is_opening(self, posting: UnclearedPosting) -> bool:
        """Whether the posting is an opening balance, rather than a first payment of capital that is still to clear."""
        return opens_account(self.projected.books, posting) and (
            is_called_opening(posting) or posting.date <= self.start
        )

    @cached_property
    def uncleared(self) -> list[UnclearedPosting]:
        """The unmarked postings that the bank has yet to see. The others cleared before anyone kept marks."""
        books, account_currency = self.projected.books, (self.account, self.currency)
        oldest = shifted(min(self.projected.first_marked_day(self.account) or self.start, self.start), -LATEST_LAG)
        refs = [ref for ref in self.projected.unmarked_refs(self.account) if oldest <= ref[0].date <= self.end]
        postings = [
            posting
            for posting in uncleared_postings(books, refs, *account_currency)
            if not self._is_opening(posting)
            and not cancels_out(posting.entry, frozenset([self.account]), self.currency)
        ]
        if not postings:
            return []
        base_rates = BaseRates(
            books, account_currency, [line for line in self.lines if line.key not in self._known], self.start
        )
        timing = Timing(books, account_currency, self.statements, self.projected.marked_days(self.account), base_rates)
        certain, odds = [], {}
        for posting in postings:
            if posting.written.marks or any(first <= posting.date <= last for first, last in timing.periods):
                certain.append(posting)
            else:
                odds[posting] = timing.chances(posting).odds_outstanding
        if self.bank_balance is not None:
            gap = self.book_balance + total(self.unwritten) - self.bank_balance - total([*self._in_transit, *certain])
            if (found := postings_for_gap(gap, odds, base_rates.amounts)) is not None:
                return [*certain, *found]
        return [*certain, *(posting for posting, its in odds.items() if its > 1)]
