"""Adds a `balance` assertion for each reconciled account, and keeps the product's earlier assertions true."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate

from ledger_agents.domain.balances import served_by
from ledger_agents.domain.books import Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.entries import SIGNATURE, Balance, Money, Pad, within
from ledger_agents.domain.fetch import assertion_date, is_fetched
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import total_from
from ledger_agents.history.combined_funds import Combined
from ledger_agents.matching.amount_score import AmountFrequencies
from ledger_agents.matching.clear import total
from ledger_agents.matching.constants import LATEST_LAG
from ledger_agents.matching.deduplicate import StatementLines
from ledger_agents.matching.outstanding import cleared_across, postings_for_gap
from ledger_agents.matching.projected_books import ProjectedBooks
from ledger_agents.matching.uncleared import UnclearedPosting, postings_between
from ledger_agents.reconciliation.daily_balances import bank_days
from ledger_agents.reconciliation.difference import BankComparison
from ledger_agents.reconciliation.holdings import unit_assertions

EXACT = Decimal(0)  # without a tolerance, Beancount lets one cent through
ALMOST_EXACT = Decimal("0.000000001")  # where Beancount's own sum is off in the 28th digit
BACKDATED_ODDS = 0.7  # that any one unmarked entry is among those added since; below 1, so that the fewest are blamed
_STATED = re.compile(r"-?\d+(?:\.\d+)?")


def assertion_changes(
    statement_lines: StatementLines, books: Books, proposals: Sequence[Proposal], rules: Rules
) -> list[Change]:
    """Returns the assertions to correct and to add when exactly these proposals are written."""
    projected, changes = ProjectedBooks(books, proposals), []
    comparisons = {
        account_currency: BankComparison(statement_lines, account_currency, projected)
        for account_currency in statement_lines.by_account
    }
    for assertion, asserted in _own(books, rules):
        excess = _excess(books, assertion, asserted)
        moved = projected.moved(assertion.account, asserted.currency, assertion.date, children=True)
        if not excess + moved:  # it will hold as it stands, also where the proposals mend what broke it
            continue
        if by := moved + (excess if excess and _is_explained_by_uncleared(books, assertion, asserted, excess) else 0):
            change = _corrected(assertion, asserted, by)
            changes.append(_with_banks_figure(change, comparisons.get((assertion.account, asserted.currency))))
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


def own_assertion_corrections(books: Books, rules: Rules) -> list[Change]:
    """Returns corrections for those of the product's assertions that fail in the books as they stand."""
    excesses = ((*own, _excess(books, *own)) for own in _own(books, rules))
    return [_corrected(assertion, asserted, excess) for assertion, asserted, excess in excesses if excess]


def _own(books: Books, rules: Rules) -> Iterator[tuple[Balance, Money]]:
    """Yields the assertions that the product wrote and may still change, each with its amount."""
    for assertion in books.of_kind(Balance):
        if SIGNATURE in assertion.meta and assertion.file and not _is_locked(assertion, rules):
            yield assertion, assertion.amount


def _excess(books: Books, assertion: Balance, asserted: Money) -> Decimal:
    return books.balance(assertion.account, asserted.currency, assertion.date, children=True) - asserted.number


def _corrected(assertion: Balance, asserted: Money, by: Decimal) -> Change:
    return Change(assertion, assertion.replace(amount=asserted.replace(number=asserted.number + by)))


def _with_banks_figure(change: Change, comparison: BankComparison | None) -> Change:
    """Returns the correction with its `bank_balance` brought up to date, since a late line changes that too."""
    assertion = change.entry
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


def _is_explained_by_uncleared(books: Books, assertion: Balance, asserted: Money, excess: Decimal) -> bool:
    """Whether entries that the bank had not seen explain an assertion's failure.

    If a cleared posting was changed instead, the assertion must go on failing.
    """
    day, currency = assertion.date, asserted.currency
    books = Combined(books, [assertion.account]).books
    parts = [name for name in books.postings if within(name, assertion.account)]
    refs = [ref for name in parts for ref in postings_between(books, name, shifted(day, -LATEST_LAG), shifted(day, -1))]
    unmarked = [UnclearedPosting.of(entry, i) for entry, i in refs if entry.postings[i].currency == currency]
    unmarked = sorted((posting for posting in unmarked if posting.amount), key=lambda posting: day - posting.date)
    in_transit = list(cleared_across(books.postings.get(assertion.account, ()), currency, day))
    if postings_for_gap(excess, dict.fromkeys([*in_transit, *unmarked], BACKDATED_ODDS), AmountFrequencies(())):
        return True
    # An outstanding entry may also have been changed or taken out. Then the bank's figure still reconciles.
    if (stated := _stated_balance(assertion)) is None:
        return False
    gap = books.balance(assertion.account, currency, day) - stated - total(in_transit)
    return _is_outstanding(gap, [posting for posting in unmarked if posting.account == assertion.account])


def leaves_banks_figure(assertion: Balance, projected: ProjectedBooks) -> bool:
    """Whether an assertion differs from the bank's figure on it by more than outstanding postings explain."""
    if (stated := _stated_balance(assertion)) is None:
        return False
    day, currency = assertion.date, assertion.amount.currency
    refs = projected.as_seen_by_bank(assertion.account).refs_of(assertion.account)
    recent = (ref for ref in reversed(refs) if shifted(day, -LATEST_LAG) <= ref[0].date < day)
    unmarked = [UnclearedPosting.of(entry, i) for entry, i in recent if entry.postings[i].currency == currency]
    gap = assertion.amount.number - stated - total(list(cleared_across(refs, currency, day)))
    return not _is_outstanding(gap, [posting for posting in unmarked if posting.amount])


def _is_outstanding(gap: Decimal, unmarked: Sequence[UnclearedPosting]) -> bool:
    """Whether some of the unmarked postings, which come newest first, add up to the gap."""
    sums = accumulate((posting.amount for posting in unmarked), initial=Decimal(0))
    return gap in sums or bool(postings_for_gap(gap, dict.fromkeys(unmarked, BACKDATED_ODDS), AmountFrequencies(())))


def _stated_balance(assertion: Balance) -> Decimal | None:
    """Returns the bank's figure that the product noted on an assertion."""
    stated = _STATED.match(dict(assertion.meta).get("bank_balance", ""))
    return Decimal(stated[0]) if stated else None


def _is_locked(assertion: Balance, rules: Rules) -> bool:
    return rules.locked_through is not None and assertion.date <= rules.locked_through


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
    if _is_locked(assertion, rules) or any((d.account, d.date) == (account, date) for d in others):
        return None
    pads = [d for d in directives if isinstance(d, Pad) and within(account, d.account)]
    with_it = sorted([assertion, *others], key=lambda directive: directive.date)
    redirects = any(served_by(pad, pads, with_it).get(currency) is assertion for pad in pads)
    return None if redirects else assertion
