"""The reconciliation statement: bank balance, outstanding items, book balance and difference."""

from collections.abc import Sequence

from ledger_agents.domain.books import Books
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.reconciliation import DailyBalance, Outstanding, Reconciliation
from ledger_agents.matching.deduplicate import AccountCurrency, StatementLines
from ledger_agents.matching.projected_books import ProjectedBooks
from ledger_agents.reconciliation.daily_balances import days_of, parting_day
from ledger_agents.reconciliation.difference import Comparison
from ledger_agents.reconciliation.hints import hints, is_stale


def reconciliations(
    statement_lines: StatementLines, books: Books, proposals: Sequence[Proposal]
) -> list[Reconciliation]:
    """One for each account and currency, as if the proposals were written."""
    projected = ProjectedBooks(books, proposals)
    return [_statement(Comparison(statement_lines, pocket, projected)) for pocket in statement_lines.pockets]


def daily_balances(
    statement_lines: StatementLines, books: Books, proposals: Sequence[Proposal]
) -> dict[AccountCurrency, list[DailyBalance]]:
    """For each account and currency, the balances on each day of the period on which one of them moves."""
    projected = ProjectedBooks(books, proposals)
    return {pocket: days_of(Comparison(statement_lines, pocket, projected)) for pocket in statement_lines.pockets}


def _statement(position: Comparison) -> Reconciliation:
    outstanding = tuple(
        Outstanding(item.date, item.amount, item.entry.payee, item.entry.narration, is_stale(item, position.end))
        for item in position.outstanding
    )
    parted_on = parting_day(days_of(position)) if position.difference else None
    return Reconciliation(
        position.account,
        position.currency,
        position.start,
        position.end,
        position.bank_balance,
        position.book_balance,
        outstanding,
        position.difference,
        tuple(hints(position, parted_on)),
        parted_on,
    )
