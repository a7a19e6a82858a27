"""Proposals: the changes to the ledger that the reconciler suggests."""

import datetime as dt
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, Self

from ledger_agents.domain.attachment import Attachment
from ledger_agents.domain.entries import Entry, Posting, Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.lots import Cost
from ledger_agents.domain.record import Record
from ledger_agents.domain.statement import Line

Action = Literal[
    "match", "amend", "transfer", "new", "known", "remove", "opening", "balance", "text", "prices", "imported"
]
"""The first four write bank lines. `known` leaves out a line that seems to repeat an earlier one, and `remove` takes
out a line that the bank no longer lists. The others are an opening balance, assertions alone, proposed text,
a statement's prices, and what an importer returned beside bank lines."""

Part = Literal["words", "accounts", "shares", "amounts", "date", "occurrence"]
"""The parts of an entry that an author can write. `shares` divide an amount; `occurrence` says that it is new."""

Answer = Literal["same", "different", "remove", "keep"]
DOUBTFUL_LINE = "doubtful-line"  # the finding that holds a proposal with a question


class Change(Record, frozen=True):
    """An entry as it is, and as it is meant to be. A new entry has no `before`, and a removed entry no `after`.

    A changed transaction keeps its date, and its postings keep their order. Anything else may change: its first line,
    its metadata, and each posting's account, amount and marks. Postings may be left out, or added at the end. Make
    `after` from `before` with `replace`, since a posting is recognised by its `row`.
    """

    before: Entry | None
    after: Entry | None
    text: str = ""  # a new entry's own spelling, where someone wrote it
    owners: tuple[str, ...] = ()  # in a draft: the proposals that want it; none for changes to assertions

    @property
    def entry(self) -> Entry:
        """The entry as it is meant to be, or the entry that is removed."""
        entry = self.after or self.before
        assert entry
        return entry


@dataclass(frozen=True, slots=True)
class Suggestion:
    account: str
    confidence: float
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Candidate:
    """A written posting that a line might clear."""

    id: str  # stays the same while the entry says the same, wherever it moves
    date: dt.date
    payee: str
    narration: str
    amount: Decimal
    reason: str = ""


class LineQuestion(Record, frozen=True):
    """A question for a person: whether a bank line repeats another, or whether the bank took it back."""

    key: str  # the answer is kept under it
    text: str  # the question, and the evidence
    answers: tuple[Answer, ...]  # the likelier first; the proposal applies the first
    other_line: Line | None = None  # the line that it may repeat
    entry: Transaction | None = None  # the written entry in question, if there is one


class Proposal(Record, frozen=True):
    """Changes that are approved or rejected together, with the bank lines that they account for."""

    id: str  # for its own lines: the least of their keys
    action: Action
    lines: tuple[Line, ...]
    changes: tuple[Change, ...]
    reason: str
    sure: bool = False
    confidence: float = 0.0
    suggestions: tuple[Suggestion, ...] = ()  # accounts for a new entry, best first
    runners_up: tuple[Candidate, ...] = ()
    findings: tuple[Finding, ...] = ()  # what reading found; the reviewer adds them to its own findings
    needs_account: bool = False  # the new entry has only the bank's posting, so a person must finish it
    edited_by: str = ""  # a person's choice outlasts later plans
    edited_parts: tuple[Part, ...] = ()  # the parts that this person wrote; `words` only if they chose the payee
    unmatched: bool = False  # that person says that the line matches nothing
    parted_from: tuple[Line, ...] = ()  # the lines that were in one proposal with this line until then
    question: LineQuestion | None = None
    awaits: tuple[str, ...] = ()  # the ids of waiting texts whose entries it changes, which are written first
    attachments: tuple[Attachment, ...] = ()  # receipts, which are filed in the same commit
    needs: tuple[str, ...] = ()  # the ids of the proposals on whose lots it depends; they go before it or with it
    account: str = ""  # for opening lots and prices, which have no line: the account of their statement
    given_lot: Cost | None = None  # a person's word on what units cost, or on the lot that they leave
    given_account: str = ""  # a person's account for a trade's units, or for the other side of their transfer
    lots_by_hand: bool = False  # a person typed the trade's whole entry

    @property
    def books_lots(self) -> bool:
        """Whether the proposal is a new entry for units of a security, so that each plan works its lots out afresh."""
        is_trade = self.is_new and not self.lots_by_hand and any(line.moves_units for line in self.lines)
        return is_trade or (self.is_opening and bool(self.account))

    @property
    def asks_for_cost(self) -> bool:
        """Whether the proposal brings in units that were not bought here: an opening lot, or a transfer."""
        trade = self.lines[0].trade if self.lines else None
        return self.books_lots and (not trade or (trade.kind == "transfer" and trade.units > 0))

    @property
    def is_new(self) -> bool:
        """Whether the proposal books its line to a new entry."""
        return self.action == "new"

    @property
    def is_amendment(self) -> bool:
        """Whether the proposal changes what a written entry or its mark says."""
        return self.action == "amend"

    @property
    def is_transfer(self) -> bool:
        """Whether the proposal books money that moves between two of the user's accounts."""
        return self.action == "transfer"

    @property
    def is_repeat(self) -> bool:
        """Whether the proposal leaves out a line that seems to repeat an earlier line."""
        return self.action == "known"

    @property
    def is_removal(self) -> bool:
        """Whether the proposal takes out a line that the bank no longer lists."""
        return self.action == "remove"

    @property
    def is_opening(self) -> bool:
        """Whether the proposal adds or corrects an opening balance."""
        return self.action == "opening"

    @property
    def is_assertions_only(self) -> bool:
        """Whether the proposal only adds or corrects `balance` assertions."""
        return self.action == "balance"

    @property
    def is_held_correction(self) -> bool:
        """Whether the proposal corrects assertions for entries that the statements should have listed."""
        return self.is_assertions_only and bool(self.findings)

    @property
    def is_text(self) -> bool:
        """Whether the proposal is ledger text that someone sent in, with no statement behind it."""
        return self.action == "text"

    @property
    def is_spelt(self) -> bool:
        """Whether the proposal is written in its author's own spelling, and so is best shown as text."""
        return self.is_text or (self.action == "imported" and all(change.text for change in self.changes))

    @property
    def is_imported_whole(self) -> bool:
        """Whether the user's importer gave the line's postings, which no guess at an account may replace."""
        return any(line.imported and line.imported.is_whole for line in self.lines)

    @property
    def is_guess(self) -> bool:
        """Whether the proposal is a new entry whose accounts are neither sure nor chosen by a person."""
        return self.is_new and not self.sure and not self.edited_by

    @property
    def own_lines(self) -> tuple[Line, ...]:
        """The lines that the proposal accounts for. A correction or removal of another proposal's line has none."""
        return self.lines if any(line.key == self.id for line in self.lines) else ()

    @property
    def new_entry(self) -> Transaction | None:
        """The transaction that the proposal adds, if any."""
        return next((c.after for c in self.changes if c.before is None and isinstance(c.after, Transaction)), None)

    @property
    def corrects_a_mark(self) -> bool:
        """Whether the proposal applies the bank's correction to a cleared line, and so adds no mark."""
        marks = (
            sum(len(posting.marks) for entry in entries if isinstance(entry, Transaction) for posting in entry.postings)
            for entries in ([c.before for c in self.changes], [c.after for c in self.changes])
        )
        return self.is_amendment and len(set(marks)) == 1

    @property
    def is_editable(self) -> bool:
        """Whether a person can edit the proposal: it writes bank lines, and is no correction still in question."""
        books_lines = self.action in ("match", "amend", "transfer", "new") and bool(self.changes)
        return (books_lines or self.books_lots) and not (self.question and self.corrects_a_mark)

    def with_entry(self, entry: Transaction) -> Self:
        old = self.new_entry
        return self.replace(changes=tuple(Change(None, entry) if c.after is old else c for c in self.changes))


def bank_posting(new_entry: Transaction) -> Posting:
    """Returns the posting on the statement's account. An entry that the product makes has that posting first."""
    return new_entry.postings[0]


def other_postings(new_entry: Transaction) -> tuple[Posting, ...]:
    """Returns the postings after `bank_posting`, which say what the money was for."""
    return new_entry.postings[1:]
