"""Gathers one account's open lines, its uncleared postings, and the scores that compare the two."""

from collections import Counter
from collections.abc import Collection, Mapping
from decimal import Decimal

from ledger_agents.domain.books import Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.mark_index import MarkIndex
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.statement import Line, period_of
from ledger_agents.matching.base_rates import BaseRates
from ledger_agents.matching.constants import (
    EARLIEST_LAG,
    LATEST_LAG,
    MIN_UNCLEARED_CHANCE,
    RECENT_DAYS,
    RETURN_VISITS_PER_DAY,
    UNDEPOSITED_DAYS,
)
from ledger_agents.matching.date_score import Timing
from ledger_agents.matching.deduplicate import AccountCurrency, StatementLines
from ledger_agents.matching.payee_score import NameScorer
from ledger_agents.matching.uncleared import Place, PostingRef, UnclearedPosting, postings_between, uncleared_postings


class MatchEvidence:
    """The lines, postings and scorers of one account and currency, from which candidates are made."""

    def __init__(
        self,
        statement_lines: StatementLines,
        account_currency: AccountCurrency,
        books: Books,
        new_entries: Mapping[str, Proposal],
        taken: Collection[Place],
    ) -> None:
        self.account_currency, self.books = account_currency, books
        self.statements = statement_lines.by_account[account_currency]
        self.lines = [line for line in statement_lines.lines_of(account_currency) if line.key in new_entries]
        start = period_of(self.statements[0])[0]
        refs = postings_between(
            books, account_currency[0], shifted(start, -LATEST_LAG), shifted(self.lines[-1].date, -EARLIEST_LAG)
        )
        self.base_rates = BaseRates(books, account_currency, self.lines, start)
        self.timing = Timing(books, account_currency, self.statements, MarkIndex(refs).days, self.base_rates)
        self.names = NameScorer(self.base_rates, account_currency[0], new_entries)
        self.postings = [
            posting for posting in uncleared_postings(books, refs, *account_currency) if posting.place not in taken
        ]
        recent = shifted(start, -RECENT_DAYS)
        self.recent_postings = [posting for posting in self.postings if posting.date >= recent]
        self._typed = Counter(posting.amount for posting in self.recent_postings)
        self._reported = Counter(line.amount for line in self.lines)
        self.foreign_postings = [
            posting
            for posting in _typed_abroad(statement_lines, account_currency[0], books, refs)
            if posting.place not in taken
        ]

    def text_and_amount_weight(self, line: Line, named: float, unnamed: float, repeats: float = 0.0) -> float:
        """Returns how much likelier the line's text and amount are if they come from an entry than by chance.

        `named` and `unnamed` are those of the entry's `NameFit`. If the text names the entry, only the amount at that
        payee is left to chance. A text that does not name the entry never weighs more than that. `repeats` is the
        daily rate of such lines that the entry itself leads one to expect.
        """
        text, amount = self.base_rates.share_of_text(line), self.base_rates.share_of_amount(line)
        untyped = self._untyped_share(line.amount)
        rate = (self.base_rates.per_day * text + RETURN_VISITS_PER_DAY) * amount * untyped + repeats
        return named * text / rate + min(unnamed / (self.base_rates.rate_of_amount(line) * untyped), 1 / rate)

    def _untyped_share(self, amount: Decimal) -> float:
        """Returns the share of an amount's occurrences that no other typed entry accounts for.

        Only those show that such lines arrive without an entry.
        """
        seen = self.base_rates.amounts.counts[amount]
        return 1 - (min(self._typed[amount], self._reported[amount]) - 1) / seen if self._typed[amount] else 1

    def text_weight(self, line: Line, named: float) -> float:
        """Returns how much likelier the line's text is if it comes from an entry than by chance, at any amount."""
        text = self.base_rates.share_of_text(line)
        return named * text / (self.base_rates.per_day * text + RETURN_VISITS_PER_DAY)

    def could_clear(self, posting: UnclearedPosting) -> bool:
        """Whether a posting is worth the wider searches. Without this test, an unmarked past would swamp them."""
        may_wait = posting.amount > 0 and (self.timing.start - posting.date).days <= UNDEPOSITED_DAYS
        return may_wait or self.timing.chances(posting).unseen < 1 - MIN_UNCLEARED_CHANCE


def _typed_abroad(
    statement_lines: StatementLines, account: str, books: Books, refs: list[PostingRef]
) -> list[UnclearedPosting]:
    """Returns the uncleared postings in currencies that the account does not hold, going by statements and marks."""
    postings = [entry.postings[index] for entry, index in refs]
    held = {written.currency for written in postings if written.marks or written.cost}
    held |= {currency for name, currency in statement_lines.by_account if name == account}
    abroad = sorted({written.currency for written in postings} - held)
    uncleared = (posting for currency in abroad for posting in uncleared_postings(books, refs, account, currency))
    # With a price it may be a holding, unless it pays for something.
    return [
        x for x in uncleared if not x.written.weight or all(books.kind_of(o.account) == "expenses" for o in x.others)
    ]
