"""Adds a `balance` assertion for each reconciled account, along with the corrections of earlier ones."""

import datetime as dt
from collections.abc import Mapping, Sequence
from decimal import Decimal

from ledger_agents.domain.balances import served_by
from ledger_agents.domain.books import Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.entries import SIGNATURE, Balance, Money, Pad, within
from ledger_agents.domain.fetch import assertion_date, is_fetched
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import total_from
from ledger_agents.matching.deduplicate import StatementLines
from ledger_agents.matching.projected_books import ProjectedBooks
from ledger_agents.matching.uncleared import postings_between
from ledger_agents.reconciliation.assertion_corrections import corrections, is_locked
from ledger_agents.reconciliation.daily_balances import bank_days
from ledger_agents.reconciliation.difference import BankComparison
from ledger_agents.reconciliation.holdings import unit_assertions

EXACT = Decimal(0)  # without a tolerance, Beancount lets one cent through
ALMOST_EXACT = Decimal("0.000000001")  # where Beancount's own sum is off in the 28th digit


def assertion_changes(
    statement_lines: StatementLines, books: Books, proposals: Sequence[Proposal], rules: Rules
) -> list[Change]:
    """Returns the assertions to correct and to add when exactly these proposals are written."""
    projected = ProjectedBooks(books, proposals)
    comparisons = {
        account_currency: BankComparison(statement_lines, account_currency, projected)
        for account_currency in statement_lines.by_account
    }
    changes = [_with_banks_figure(change, comparisons) for change in corrections(projected, proposals, rules)]
    for comparison in comparisons.values() if rules.balance_assertions else ():
        added = list(unit_assertions(comparison.statements, projected, rules))
        if (
            (cash := _assertion(comparison, projected, rules))
            and comparison.is_proven
            and _deserves_assertion(comparison)
        ):
            added.insert(0, cash)
        if added and is_fetched(comparison.last.file):  # a feed brings a statement every night
            asserted_months = set(map(_month_of, books.of_kind(Balance)))
            added = [each for each in added if _month_of(each) not in asserted_months]
        changes += [Change(None, each) for each in added]
    return changes


def _with_banks_figure(change: Change, comparisons: Mapping[tuple[str, str], BankComparison]) -> Change:
    """Returns the correction with its `bank_balance` brought up to date, since a late line changes that too."""
    assertion = change.entry
    assert isinstance(assertion, Balance)
    comparison = comparisons.get((assertion.account, assertion.amount.currency))
    if not comparison or not comparison.start < assertion.date <= shifted(comparison.end, 1):
        return change
    if any(statement.typed for statement in comparison.statements):
        return change
    days = bank_days(comparison)
    if (day := max((day for day in days if day < assertion.date), default=None)) is None:
        return change
    figure = str(Money(days[day], comparison.currency))
    meta = tuple((key, figure if key == "bank_balance" else value) for key, value in assertion.meta)
    return change.replace(after=assertion.replace(meta=meta))


def _month_of(assertion: Balance) -> tuple[str, str, dt.date]:
    return assertion.account, assertion.amount.currency, assertion.date.replace(day=1)


def _deserves_assertion(comparison: BankComparison) -> bool:
    """Whether the run has anything new to assert about the account.

    A statement that is only handed in again gets no assertion, even if other statements have since closed a gap before
    it. It does get an assertion if the user has typed in what was missing.
    """
    books, account = comparison.projected.books, comparison.account
    if comparison.projected.touches(account) or not comparison.lines:
        return True
    own = [d.date for d in books.of_kind(Balance) if d.account == account and SIGNATURE in d.meta]
    since = postings_between(books, account, own[-1], comparison.end) if own else []
    return not own or any(not entry.postings[index].marks for entry, index in since)


def _assertion(comparison: BankComparison, projected: ProjectedBooks, rules: Rules) -> Balance | None:
    """Returns the assertion for the statements' end, or None if it cannot or must not be added."""
    account, currency = comparison.account, comparison.currency
    date = assertion_date(comparison.last.file, comparison.end)
    opened = projected.books.accounts.get(account)
    if not opened or not opened.is_open(date) or not opened.takes(currency) or comparison.bank_balance is None:
        return None
    if comparison.last.typed or comparison.end > dt.date.today():  # no bank has said so, or can know it yet
        return None
    bank = Money(comparison.bank_balance - total_from(comparison.last, date), currency)
    # Adding a zero gives the amount the bank's decimal places.
    number = projected.balance(account, currency, date, children=True) + 0 * abs(bank.number)
    meta = (("bank_balance", str(bank)), SIGNATURE)
    tolerance = EXACT if projected.books.is_exact(account) else ALMOST_EXACT
    assertion = Balance(date, account, Money(number, currency), tolerance, meta=meta)
    directives = [*projected.books.directives, *projected.directives]
    others = [d for d in directives if isinstance(d, Balance) and d.amount.currency == currency]
    if is_locked(assertion, rules) or any((d.account, d.date) == (account, date) for d in others):
        return None
    pads = [d for d in directives if isinstance(d, Pad) and within(account, d.account)]
    with_it = sorted([assertion, *others], key=lambda directive: directive.date)
    redirects = any(served_by(pad, pads, with_it).get(currency) is assertion for pad in pads)
    return None if redirects else assertion
