"""The changes that follow when the bank corrects a cleared line, or takes it back."""

from decimal import Decimal

from ledger_agents.domain.entries import Mark, Transaction
from ledger_agents.domain.proposal import Change
from ledger_agents.domain.statement import Line
from ledger_agents.matching.clear import amended, with_posting
from ledger_agents.matching.identity.cleared_lines import ClearedLine, MarkedPosting


def corrected(cleared: ClearedLine, line: Line) -> tuple[Change, ...] | None:
    """Gives the cleared postings the line's amount and mark. None if the entry cannot take up a new amount."""
    difference = line.amount - cleared.line.amount
    largest = max(cleared.postings, key=lambda marked: abs(marked.share))
    entries = {marked.entry: marked.entry for marked in cleared.postings}
    if difference:
        if (changed := amended(largest.entry, largest.position, difference)) is None:
            return None
        entries[largest.entry] = changed
    for marked in cleared.postings:
        part = marked.mark.part and marked.mark.part + (difference if marked is largest else Decimal(0))
        total = line.amount if len(cleared.postings) > 1 else None
        mark = line.mark().replace(cheque=line.cheque or marked.mark.cheque, total=total, part=part)
        entries[marked.entry] = _with_mark(entries[marked.entry], marked, mark)
    return tuple(Change(before, after) for before, after in entries.items())


def removed(cleared: ClearedLine) -> tuple[Change, ...]:
    """Removes the line's entry. An entry that other lines have cleared too, or one of a sum, only loses the mark."""
    entries = {marked.entry: marked.entry for marked in cleared.postings}
    for marked in cleared.postings:
        entries[marked.entry] = _with_mark(entries[marked.entry], marked, None)
    (first, unmarked), *others = entries.items()
    if not others and not any(posting.marks for posting in unmarked.postings) and cleared.postings[0].mark.part is None:
        return (Change(first, None),)
    return tuple(Change(before, after) for before, after in entries.items())


def _with_mark(entry: Transaction, marked: MarkedPosting, mark: Mark | None) -> Transaction:
    posting = entry.postings[marked.position]
    marks = list(posting.marks)
    place = marks.index(marked.mark) if marked.mark in marks else len(marks)  # an importer's id is no mark of ours
    marks[place : place + 1] = [mark] if mark else []
    return with_posting(entry, marked.position, posting.replace(marks=tuple(marks)))
