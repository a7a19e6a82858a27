"""Describes what a proposal corrects and what each answer to its question does, for every front end."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ledger_agents.domain.entries import Mark, Posting, Transaction, successors
from ledger_agents.domain.proposal import Answer, Proposal


@dataclass(frozen=True, slots=True)
class Correction:
    """A fact about a written posting that a bank line changes."""

    field: Literal["amount", "date", "text", "id"]
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.field} {self.before or 'none'} → {self.after or 'none'}"


def corrections(proposal: Proposal) -> list[Correction]:
    """Returns the changes that the proposal makes to the postings that it clears, apart from adding marks."""
    found: list[Correction] = []
    for change in proposal.changes if not proposal.is_removal else ():
        if isinstance(change.before, Transaction) and isinstance(change.after, Transaction):
            for was, now in zip(change.before.postings, successors(change.before, change.after)[0], strict=True):
                if now and any(line.account == now.account for line in proposal.lines):
                    found += _corrections(was, now)
    return list(dict.fromkeys(found))


def _corrections(was: Posting, now: Posting) -> Iterator[Correction]:
    if was.currency == now.currency and was.number != now.number:
        yield Correction("amount", f"{was.number:f}", f"{now.number:f}")
    for old, new in zip(was.marks, now.marks, strict=False):
        yield from (each for each in _facts(old, new) if each.before != each.after)


def _facts(old: Mark, new: Mark) -> Iterator[Correction]:
    yield Correction("date", str(old.date or ""), str(new.date or ""))
    yield Correction("text", old.text, new.text)
    yield Correction("id", old.bank_id, new.bank_id)


def removed_entries(proposal: Proposal) -> list[Transaction]:
    return [change.before for change in proposal.changes if isinstance(change.before, Transaction) and not change.after]


def answer_label(proposal: Proposal, answer: Answer) -> str:
    """Returns a button's label: the answer's meaning, and then its effect."""
    question = proposal.question
    assert question
    if answer == "different":
        return "Another line: book it too"
    if answer == "same":
        other = question.other_line
        differs = other and question.entry and any(line.amount != other.amount for line in proposal.lines[:1])
        corrects = proposal.is_amendment if question.answers[0] == answer else differs
        return "Same line: correct the entry" if corrects else "Same line: book it only once"
    if answer == "keep":
        return "It stands: keep the entry" if question.entry else "It stands: keep the line"
    if not question.entry:
        return "Taken back: drop the line"
    if removed_entries(proposal):
        return "Taken back: remove the entry"
    return "Taken back: take its mark off" if proposal.changes else "Taken back: take it out"
