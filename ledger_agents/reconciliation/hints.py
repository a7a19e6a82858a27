"""Where to look when an account does not reconcile, and what has been outstanding for too long."""

import datetime as dt
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from ledger_agents.domain.statement import period_of
from ledger_agents.matching import bank_balances as bank
from ledger_agents.matching.amount_score import swaps
from ledger_agents.matching.clear import total
from ledger_agents.matching.uncleared import UnclearedPosting, shifted
from ledger_agents.reconciliation.difference import Comparison

STALE_DAYS, STALE_CHEQUE_DAYS = 30, 90
SEARCHED_DAYS = 92  # before the statements, for an entry that explains the difference
MAX_SUSPECTS = 3  # of each kind


def is_stale(item: UnclearedPosting, end: dt.date) -> bool:
    return (end - item.date).days > (STALE_DAYS if item.cheque is None else STALE_CHEQUE_DAYS)


def hints(position: Comparison, parted_on: dt.date | None) -> Iterator[str]:
    if position.bank_balance is not None and position.difference is None:
        yield (
            f"The balance in {position.last.file} is dated {position.last.closing_date}, after its last day, so it "
            "may count lines that the file lacks. Download a statement that runs up to that day."
        )
    elif position.difference:
        yield from _about_difference(position, position.difference, parted_on)
    stale = [item for item in position.outstanding if is_stale(item, position.end)]
    for item in stale[:MAX_SUSPECTS]:
        yield (
            f"{item.entry} ({item.amount:f}) has been outstanding for {(position.end - item.date).days} days. "
            "Check that it is not a duplicate, in the wrong account, or a lost cheque."
        )
    if len(stale) > MAX_SUSPECTS:
        yield f"{len(stale) - MAX_SUSPECTS} more of the outstanding items are overdue too."


def _about_difference(position: Comparison, difference: Decimal, parted_on: dt.date | None) -> Iterator[str]:
    if unwritten := position.unwritten:
        count = "1 bank line is" if len(unwritten) == 1 else f"{len(unwritten)} bank lines are"
        rejected = f" ({len(position.rejected)} rejected)" if position.rejected else ""
        yield (
            f"{count} not in the books{rejected}, for {total(unwritten):f} in all. "
            f'The first is {unwritten[0].date} "{unwritten[0].description}".'
        )
        difference -= total(unwritten)
        if not difference:
            return
    if parted_on and parted_on < position.start:
        yield (
            f"The bank and the books already differ before {position.start}, when the statements begin. "
            "A statement before that day may be missing, or an earlier entry may be wrong."
        )
    elif parted_on:
        yield f"The running balances of the bank and the books part on {parted_on}."
    for before, after, amount in bank.gaps(position.statements):
        yield (
            f"The balance moves by {amount:f} between {before.file}, which ends on {period_of(before)[1]}, and "
            f"{after.file}, which begins on {period_of(after)[0]}. Download the days between them."
        )
    yield from _suspects(position, difference)


def _suspects(position: Comparison, difference: Decimal) -> Iterator[str]:
    """The slips that a bookkeeper looks for. An entry that a bank line has confirmed is above suspicion."""
    first = shifted(position.start, -SEARCHED_DAYS)
    outstanding = {item.place for item in position.outstanding}
    legs = [leg for leg in position.legs if first <= leg[0].date <= position.end and not leg[0].postings[leg[1]].marks]
    items = [
        UnclearedPosting.of(*leg) for leg in reversed(legs) if leg[0].postings[leg[1]].currency == position.currency
    ]
    counted = [item for item in items if item.place not in outstanding]
    places = 0 * abs(difference)
    kinds = {
        "equals the difference. It may be entered twice, or may not have cleared": (
            item for item in counted if item.amount == -difference
        ),
        "equals the difference. It may have cleared before these statements": (
            item for item in position.outstanding if item.amount == difference
        ),
        "equals the difference. Another one like it may be missing": (
            item for item in counted if item.amount == difference
        ),
        "is half the difference. Its sign may be wrong": (item for item in counted if 2 * item.amount == -difference),
        "would explain the difference if two of its digits were swapped": (
            item for item in counted if item.amount + difference in swaps(item.amount + places)
        ),
    }
    for text, found in kinds.items():
        for item in islice(found, MAX_SUSPECTS):
            yield f"{item.entry} ({item.amount:f}) {text}."
