"""Finds a bank line that is marked twice, as a copied entry or a merge leaves it.

Two equal coffees of one day also have equal marks, so equal marks alone are never a finding.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from ledger_agents.checks.levels import hold, named
from ledger_agents.checks.proof.records import Leg, Recorded, recorded_in
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.findings import Finding

SLIP = 2  # days by which a typed entry may follow its bank line without looking like a copy
REGULAR = 20  # days; the least gap between the payments of a bill
FEWEST_BILLS, FEWEST_PURCHASES = 3, 8  # that show a shop's habit
_REMEDY = "Delete the copy. If it is another payment, delete only its marks."
_Double = tuple[Recorded, Recorded, str]  # the copy, the original, and the evidence


def marked_twice(books: Books, since: dt.date = dt.date.min) -> list[Finding]:
    by_bank: dict[tuple[str, str], list[Leg]] = defaultdict(list)
    for account, legs in books.postings.items():
        for leg in legs:
            if (posting := leg[0].postings[leg[1]]).marks:
                # The postings that share a line may be in several funds of one bank account.
                by_bank["" if posting.marks[0].total else account, posting.currency].append(leg)
    found: dict[int, Finding] = {}
    for legs in by_bank.values():
        records = recorded_in(books, legs)
        for copy, original, why in (*_by_id(records), *_by_text(records, books), *_by_block(records)):
            if (entry := _entry(copy)).date >= since and entry is not _entry(original):
                message = f"Its bank line of {copy.amount:f} is also marked on {original}. {why}"
                found.setdefault(id(entry), replace(hold("marked-twice", message, _REMEDY), entry=named(entry)))
        for record in records:
            if record.mark.total and record.amount != record.mark.total and _entry(record).date >= since:
                message = (
                    f"The postings marked with its bank line of {record.mark.total:f} add up to {record.amount:f}."
                )
                finding = replace(hold("marked-twice", message, _REMEDY), entry=named(_entry(record)))
                found.setdefault(id(_entry(record)), finding)
    return list(found.values())


def _entry(record: Recorded) -> Transaction:
    assert record.leg
    return record.leg[0]


def _by_id(records: Sequence[Recorded]) -> Iterator[_Double]:
    """Some banks reuse ids, as for instalments, so the date, text and amount must be the same too."""
    first: dict[Hashable, Recorded] = {}
    for record in sorted((r for r in records if r.mark.bank_id), key=lambda record: _entry(record).date):
        if (original := first.setdefault((record.mark, record.amount), record)) is not record:
            yield record, original, f"Both have the id {record.mark.bank_id}."


def _by_text(records: Sequence[Recorded], books: Books) -> Iterator[_Double]:
    shops: dict[str, dict[int, list[Recorded]]] = defaultdict(lambda: defaultdict(list))
    for record in records:
        if record.mark.date:
            shops[record.mark.text][record.day].append(record)
    excesses = {(error.account, error.excess.number) for error in books.errors if error.excess}
    for days in shops.values():
        repeated = [sorted(day, key=lambda record: record.days_late) for day in days.values() if day[1:]]
        never_twice = len(repeated) == 1 and _never_repeats(days)
        for day in repeated:
            first: dict[Hashable, Recorded] = {}
            for record in day:
                original = first.setdefault((record.amount, record.mark.bank_id), record)
                if original is record:
                    if record.is_misdated and not day[0].is_misdated and record.mark == day[0].mark:
                        yield record, day[0], f"The bank's date, {record.mark.date}, is long before this entry."
                elif why := _sign_of_copy(record, original, excesses, never_twice=never_twice):
                    yield record, original, why


def _sign_of_copy(
    record: Recorded, original: Recorded, excesses: set[tuple[str, Decimal]], *, never_twice: bool
) -> str:
    """Why one of two equal marks is no second purchase. Empty if it may be."""
    entry, other = _entry(record), _entry(original)
    if record.days_late > max(SLIP, original.days_late):
        return f"The bank's date, {record.mark.date}, is that entry's and not this one's."
    if entry.content() != other.content():
        return ""
    if any((posting.account, record.amount) in excesses for posting in entry.postings):
        return "The entries are identical, and a balance assertion fails by that amount."
    if entry.file != other.file:
        return "The entries are identical, and in two files."
    return "The entries are identical, and this payee has never charged twice like that." if never_twice else ""


def _never_repeats(days: dict[int, list[Recorded]]) -> bool:
    """Whether a shop's lines are a regular bill, or have a new amount every time."""
    is_bill = len(days) > FEWEST_BILLS and all(b - a >= REGULAR for a, b in pairwise(sorted(days)))
    return is_bill or len({day[0].amount for day in days.values()}) == len(days) > FEWEST_PURCHASES


def _by_block(records: Sequence[Recorded]) -> Iterator[_Double]:
    """Runs of entries that a file has twice: two of different days, or three different ones of one day."""
    written = sorted(records, key=lambda record: (_entry(record).file, _entry(record).line))
    faces = [(r.day, r.amount, r.mark, _entry(r).date, _entry(r).payee, _entry(r).narration) for r in written]
    if len(set(faces)) == len(faces):
        return
    for length in (2, 3):
        first: dict[Hashable, int] = {}
        for start in range(len(faces) - length + 1):
            run = tuple(faces[start : start + length])
            original = first.setdefault(run, start)
            if original + length <= start and (run[0][3] != run[-1][3] or len(set(run)) == 3):
                for offset in range(length):
                    yield written[start + offset], written[original + offset], "The entries around it repeat too."
