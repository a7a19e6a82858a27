"""Finds the uncleared postings that explain why an assertion differs from the books, or from the bank's figure."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate

from ledger_agents.domain.books import Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.entries import Balance, within
from ledger_agents.domain.funds import cancels_out
from ledger_agents.history.combined_funds import Combined
from ledger_agents.matching.amount_score import AmountFrequencies
from ledger_agents.matching.clear import total
from ledger_agents.matching.constants import LATEST_LAG
from ledger_agents.matching.outstanding import cleared_across, postings_for_gap
from ledger_agents.matching.projected_books import ProjectedBooks
from ledger_agents.matching.uncleared import UnclearedPosting, postings_between

BACKDATED_ODDS = 0.7  # that any one unmarked entry is among those added since; below 1, so that the fewest are blamed
_STATED = re.compile(r"-?\d+(?:\.\d+)?")


def uncleared_causes(books: Books, assertion: Balance, excess: Decimal) -> Sequence[UnclearedPosting] | None:
    """Returns the postings that the bank had not seen and that explain an assertion's failure, or None if none do.

    If a cleared posting was changed instead, the assertion must go on failing.
    """
    if not excess:
        return None
    day, currency = assertion.date, assertion.amount.currency
    books = Combined(books, [assertion.account]).books
    parts = [name for name in books.postings if within(name, assertion.account)]
    refs = [ref for name in parts for ref in postings_between(books, name, shifted(day, -LATEST_LAG), shifted(day, -1))]
    refs = [(entry, i) for entry, i in refs if not cancels_out(entry, frozenset([entry.postings[i].account]), currency)]
    unmarked = [UnclearedPosting.of(entry, i) for entry, i in refs if entry.postings[i].currency == currency]
    unmarked = sorted((posting for posting in unmarked if posting.amount), key=lambda posting: day - posting.date)
    in_transit = list(cleared_across(books.postings.get(assertion.account, ()), currency, day))
    if added := _adding_up_to(excess, [*in_transit, *unmarked]):
        return added
    # An outstanding entry may also have been changed or taken out. Then the bank's figure still reconciles.
    if (stated := _stated_balance(assertion)) is None:
        return None
    gap = books.balance(assertion.account, currency, day) - stated - total(in_transit)
    return _outstanding(gap, [posting for posting in unmarked if posting.account == assertion.account])


def leaves_banks_figure(assertion: Balance, projected: ProjectedBooks) -> bool:
    """Whether an assertion differs from the bank's figure on it by more than outstanding postings explain."""
    if (stated := _stated_balance(assertion)) is None:
        return False
    day, currency = assertion.date, assertion.amount.currency
    refs = projected.as_seen_by_bank(assertion.account).refs_of(assertion.account)
    recent = (ref for ref in reversed(refs) if shifted(day, -LATEST_LAG) <= ref[0].date < day)
    unmarked = [UnclearedPosting.of(entry, i) for entry, i in recent if entry.postings[i].currency == currency]
    gap = assertion.amount.number - stated - total(list(cleared_across(refs, currency, day)))
    return _outstanding(gap, [posting for posting in unmarked if posting.amount]) is None


def _outstanding(gap: Decimal, unmarked: Sequence[UnclearedPosting]) -> Sequence[UnclearedPosting] | None:
    """Returns those of the unmarked postings, which come newest first, that add up to the gap, or None if none do."""
    sums = list(accumulate((posting.amount for posting in unmarked), initial=Decimal(0)))
    return unmarked[: sums.index(gap)] if gap in sums else _adding_up_to(gap, unmarked) or None


def _adding_up_to(gap: Decimal, postings: Sequence[UnclearedPosting]) -> list[UnclearedPosting]:
    odds = dict.fromkeys(postings, BACKDATED_ODDS)
    found = set(postings_for_gap(gap, odds, AmountFrequencies(())) or ())
    return [posting for posting in postings if posting in found]


def _stated_balance(assertion: Balance) -> Decimal | None:
    """Returns the bank's figure that the product noted on an assertion."""
    stated = _STATED.match(dict(assertion.meta).get("bank_balance", ""))
    return Decimal(stated[0]) if stated else None
