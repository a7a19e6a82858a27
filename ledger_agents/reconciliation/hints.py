"""Suggests where to look when an account does not reconcile, and names postings that are long outstanding."""

import datetime as dt
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from ledger_agents.domain.days import shifted
from ledger_agents.domain.statement import period_of
from ledger_agents.matching import bank_balances as bank
from ledger_agents.matching.amount_score import swaps
from ledger_agents.matching.clear import total
from ledger_agents.matching.uncleared import UnclearedPosting
from ledger_agents.reconciliation.difference import BankComparison

STALE_DAYS, STALE_CHEQUE_DAYS = 30, 90
SEARCHED_DAYS = 92  # before the statements, for an entry that explains the difference
MAX_SUSPECTS = 3  # of each kind


def is_stale(posting: UnclearedPosting, end: dt.date) -> bool:
    return (end - posting.date).days > (STALE_DAYS if posting.cheque is None else STALE_CHEQUE_DAYS)


def hints(comparison: BankComparison, parted_on: dt.date | None) -> Iterator[str]:
    is_unknown = comparison.bank_balance is not None and comparison.difference is None
    if is_unknown and not bank.is_dated_later(comparison.last):
        yield "The books have the bank's later corrections. Only a newer statement's balance can be compared with them."
    elif is_unknown:
        yield (
            f"The balance in {comparison.last.file} is dated {comparison.last.closing_date}, after its last day, so it "
            "may count lines that the file lacks. Download a statement that runs up to that day."
        )
    elif comparison.difference:
        yield from _about_difference(comparison, comparison.difference, parted_on)
    stale = [posting for posting in comparison.outstanding if is_stale(posting, comparison.end)]
    for posting in stale[:MAX_SUSPECTS]:
        yield (
            f"{posting.entry} ({posting.amount:f}) has been outstanding "
            f"for {(comparison.end - posting.date).days} days. "
            "Check that it is not a duplicate, in the wrong account, or a lost cheque."
        )
    if len(stale) > MAX_SUSPECTS:
        yield f"{len(stale) - MAX_SUSPECTS} more of the outstanding items are overdue too."


def _about_difference(comparison: BankComparison, difference: Decimal, parted_on: dt.date | None) -> Iterator[str]:
    changed = [each for each in comparison.changed if each.line not in comparison.projected.booked_keys]
    for each in changed[:MAX_SUSPECTS]:
        yield f"{each.entry} ({each.place}) has {each.written:f}, but it cleared as {each.at_bank:f}."
    if unwritten := comparison.unwritten:
        count = "1 bank line is" if len(unwritten) == 1 else f"{len(unwritten)} bank lines are"
        rejected = f" ({len(comparison.rejected)} rejected)" if comparison.rejected else ""
        yield (
            f"{count} not in the books{rejected}, for {total(unwritten):f} in all. "
            f'The first is {unwritten[0].date} "{unwritten[0].description}".'
        )
        difference -= total(unwritten)
        if not difference:
            return
    if parted_on and parted_on < comparison.start:
        yield (
            f"The bank and the books already differ before {comparison.start}, when the statements begin. "
            "A statement before that day may be missing, or an earlier entry may be wrong."
        )
    elif parted_on:
        yield f"The running balances of the bank and the books part on {parted_on}."
    for before, after, amount in bank.gaps(comparison.statements):
        yield (
            f"The balance moves by {amount:f} between {before.file}, which ends on {period_of(before)[1]}, and "
            f"{after.file}, which begins on {period_of(after)[0]}. Download the days between them."
        )
    yield from _suspects(comparison, difference)


def _suspects(comparison: BankComparison, difference: Decimal) -> Iterator[str]:
    """Yields the unmarked postings that would explain the difference as a duplicate, a wrong sign or a typing error."""
    first = shifted(comparison.start, -SEARCHED_DAYS)
    outstanding = {posting.place for posting in comparison.outstanding}
    refs = [
        ref
        for ref in comparison.projected.unmarked_refs(comparison.account)
        if first <= ref[0].date <= comparison.end and not ref[0].postings[ref[1]].marks
    ]
    postings = [
        UnclearedPosting.of(*ref) for ref in reversed(refs) if ref[0].postings[ref[1]].currency == comparison.currency
    ]
    counted = [posting for posting in postings if posting.place not in outstanding]
    places = 0 * abs(difference)
    kinds = {
        "equals the difference. It may be entered twice, or may not have cleared": (
            posting for posting in counted if posting.amount == -difference
        ),
        "equals the difference. It may have cleared before these statements": (
            posting for posting in comparison.outstanding if posting.amount == difference
        ),
        "equals the difference. Another one like it may be missing": (
            posting for posting in counted if posting.amount == difference
        ),
        "is half the difference. Its sign may be wrong": (
            posting for posting in counted if 2 * posting.amount == -difference
        ),
        "would explain the difference if two of its digits were swapped": (
            posting for posting in counted if posting.amount + difference in swaps(posting.amount + places)
        ),
    }
    for text, found in kinds.items():
        for posting in islice(found, MAX_SUSPECTS):
            yield f"{posting.entry} ({posting.amount:f}) {text}."
