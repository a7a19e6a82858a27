"""Makes the reconciliation statement: bank balance, outstanding postings, book balance and difference."""

from collections.abc import Sequence

from ledger_agents.domain.books import Books
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.reconciliation import DailyBalance, Outstanding, Reconciliation
from ledger_agents.matching.deduplicate import AccountCurrency, StatementLines
from ledger_agents.matching.projected_books import ProjectedBooks
from ledger_agents.reconciliation.daily_balances import days_of, parting_day
from ledger_agents.reconciliation.difference import BankComparison
from ledger_agents.reconciliation.hints import hints, is_stale
from ledger_agents.reconciliation.holdings import compared


def reconciliations(
    statement_lines: StatementLines, books: Books, proposals: Sequence[Proposal]
) -> list[Reconciliation]:
    """Returns a reconciliation for each account and currency, as if the proposals were written."""
    projected = ProjectedBooks(books, proposals)
    return [
        _statement(BankComparison(statement_lines, account_currency, projected))
        for account_currency in statement_lines.by_account
    ]


def daily_balances(
    statement_lines: StatementLines, books: Books, proposals: Sequence[Proposal]
) -> dict[AccountCurrency, list[DailyBalance]]:
    """Returns, for each account and currency, the balances on each day of the period on which any of them moves."""
    projected = ProjectedBooks(books, proposals)
    return {
        account_currency: days_of(BankComparison(statement_lines, account_currency, projected))
        for account_currency in statement_lines.by_account
    }


def _statement(comparison: BankComparison) -> Reconciliation:
    outstanding = tuple(
        Outstanding(
            posting.date,
            posting.amount,
            posting.entry.payee,
            posting.entry.narration,
            is_stale(posting, comparison.end),
        )
        for posting in comparison.outstanding
    )
    parted_on = parting_day(days_of(comparison)) if comparison.difference else None
    return Reconciliation(
        comparison.account,
        comparison.currency,
        comparison.start,
        comparison.end,
        comparison.bank_balance,
        comparison.book_balance,
        outstanding,
        comparison.difference,
        tuple(hints(comparison, parted_on)),
        parted_on,
        holdings=compared(comparison.statements, comparison.projected),
    )
