"""The JSON documents that the command line, the HTTP API and MCP all give."""

import datetime as dt
from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer

from ledger_agents.domain.entries import Entry, Posting, Transaction
from ledger_agents.domain.errors import Question
from ledger_agents.domain.findings import Finding, Verdict, verdict_of
from ledger_agents.domain.proposal import Action, Answer, Candidate, Change, Suggestion
from ledger_agents.domain.reconciliation import Reconciliation
from ledger_agents.domain.statement import Line
from ledger_agents.service.describe import Correction, answer_label, corrections, removed_entries
from ledger_agents.service.entry_changes import differences, terms_of
from ledger_agents.store.queue import OPEN as OPEN
from ledger_agents.store.queue import Queued
from ledger_agents.store.queue import Status as Status


class Error(BaseModel):
    code: str = Field(description="Stable, for scripts.")
    message: str = Field(description="Names the place and the value, and says what to do.")
    topic: str | None = Field(default=None, description="The field of an upload that may help with the file.")
    question: Question | None = Field(default=None, description="With the code `ambiguous`.")


class RefusalDocument(BaseModel):
    """Nothing was changed."""

    error: Error


Apply = Literal["none", "sure", "all"]
Amount = Annotated[Decimal, PlainSerializer(lambda number: f"{number:f}", return_type=str, when_used="json")]


class Document(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, json_schema_serialization_defaults_required=True)


class BankLine(Document):
    account: str
    date: dt.date = Field(description="The bank's booking date.")
    amount: Amount = Field(description="Signed as the posting on the statement's account.")
    currency: str
    description: str

    @classmethod
    def of(cls, line: Line, **more: object) -> Self:
        fields = {name: getattr(line, name) for name in BankLine.model_fields}
        return cls.model_validate(fields | more)


class MarkDocument(Document):
    """The bank line that cleared a posting."""

    date: dt.date | None
    description: str
    bank_id: str


class PostingDocument(Document):
    account: str
    amount: Amount
    currency: str
    terms: str = Field(default="", description="Its cost and price, as the ledger spells them.")
    meta: dict[str, str] = Field(default_factory=dict)
    estimate: bool = Field(default=False, description="The amount is worked out from habit; no statement shows it.")
    marks: tuple[MarkDocument, ...] = Field(default=(), description="Empty while no bank has shown the posting.")

    @classmethod
    def of(cls, posting: Posting) -> Self:
        return cls(
            account=posting.account,
            amount=posting.number,
            currency=posting.currency,
            terms=terms_of(posting),
            meta=dict(posting.meta),
            estimate=posting.is_estimate,
            marks=tuple(MarkDocument(date=m.date, description=m.text, bank_id=m.bank_id) for m in posting.marks),
        )


class EntryDocument(Document):
    """An entry as the proposal would leave it."""

    kind: str = Field(description="`transaction`, or a directive's keyword.")
    date: dt.date
    flag: str = ""
    payee: str = ""
    narration: str = ""
    tags: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    meta: dict[str, str]
    postings: list[PostingDocument] = []
    place: str | None = Field(description="FILE:LINE of an entry that is already written.")
    changes: tuple[str, ...] = Field(default=(), description="What the proposal alters in a written entry, in words.")

    @classmethod
    def after(cls, changes: Sequence[Change]) -> list[Self]:
        """Returns the entries as the changes would leave them."""
        return [cls.of(change.after, differences(change)) for change in changes if change.after]

    @classmethod
    def of(cls, entry: Entry, changes: Sequence[str] = ()) -> Self:
        place = f"{entry.file}:{entry.line}" if entry.file else None
        if not isinstance(entry, Transaction):
            return cls(kind=entry.kind, date=entry.date, narration=str(entry), meta=dict(entry.meta), place=place)
        return cls(
            kind="transaction",
            date=entry.date,
            flag=entry.flag,
            payee=entry.payee,
            narration=entry.narration,
            tags=entry.tags,
            links=entry.links,
            changes=tuple(changes),
            meta=dict(entry.meta),
            postings=[PostingDocument.of(posting) for posting in entry.postings],
            place=place,
        )


class AnswerDocument(Document):
    answer: Answer
    label: str = Field(description="What it means, for a button.")


class QuestionDocument(Document):
    """What only a person can say of a bank line: whether it repeats another, or whether the bank took it back."""

    text: str
    answers: list[AnswerDocument] = Field(description="The likelier first. Approving the proposal takes that one.")
    other_line: BankLine | None = Field(description="The line that it may repeat.")
    entry: EntryDocument | None = Field(description="The written entry in question.")

    @classmethod
    def of(cls, item: Queued) -> Self | None:
        """Returns the proposal's open question, or None."""
        proposal, question = item.proposal, item.open_question
        if not question:
            return None
        return cls(
            text=question.text,
            answers=[AnswerDocument(answer=each, label=answer_label(proposal, each)) for each in question.answers],
            other_line=BankLine.of(question.other_line) if question.other_line else None,
            entry=EntryDocument.of(question.entry) if question.entry else None,
        )


_CORRECTIONS = "What the line changes in a written posting: its amount, or the bank's date, text or id."


def is_sure(item: Queued) -> bool:
    """Whether `--apply sure` would write the proposal."""
    return item.proposal.sure and not item.findings


def other_accounts(item: Queued) -> list[str]:
    """Returns the accounts that the money of the proposal's bank lines goes to or comes from."""
    own = {line.account for line in item.proposal.lines} if len(item.proposal.lines) == 1 else set()
    entries = [change.after for change in item.proposal.changes if isinstance(change.after, Transaction)]
    return list(dict.fromkeys(p.account for entry in entries for p in entry.postings if p.account not in own))


class ProposalDocument(Document):
    id: str
    version: str = Field(description="Send it with a decision, which is refused if the proposal has changed since.")
    action: Action
    status: Status
    verdict: Verdict
    sure: bool
    confidence: float
    reason: str
    lines: list[BankLine]
    entries: list[EntryDocument]
    removed: list[EntryDocument] = Field(description="Written entries that it takes out.")
    corrections: list[Correction] = Field(description=_CORRECTIONS)
    question: QuestionDocument | None
    needs_account: bool = Field(description="It cannot be approved until someone chooses an account.")
    suggestions: tuple[Suggestion, ...]
    runners_up: tuple[Candidate, ...]
    findings: tuple[Finding, ...]
    text: str | None = Field(description="Of an entry that was proposed as Beancount text.")
    receipts: list[str] = Field(description="The names under which its attached files are filed.")
    run: str
    proposers: tuple[str, ...]
    edited_by: str | None
    decided_by: str | None
    commit: str | None

    @classmethod
    def of(cls, item: Queued) -> Self:
        proposal = item.proposal
        return cls(
            id=proposal.id,
            version=item.version,
            action=proposal.action,
            status=item.status,
            verdict=verdict_of(item.findings),
            sure=is_sure(item),
            confidence=proposal.confidence,
            reason=proposal.reason,
            lines=[BankLine.of(line) for line in proposal.lines],
            entries=EntryDocument.after(proposal.changes),
            removed=[EntryDocument.of(entry) for entry in removed_entries(proposal)],
            corrections=corrections(proposal),
            question=QuestionDocument.of(item),
            needs_account=proposal.needs_account,
            suggestions=proposal.suggestions,
            runners_up=proposal.runners_up,
            findings=item.findings,
            text="\n".join(change.text for change in proposal.changes) if proposal.is_spelt else None,
            receipts=[attachment.name for attachment in proposal.attachments],
            run=item.run,
            proposers=item.proposers,
            edited_by=proposal.edited_by or None,
            decided_by=item.decided_by,
            commit=item.commit,
        )


class LineOutcome(BankLine):
    action: Action
    status: Status | Literal["known"]
    sure: bool = Field(False, description="`--apply sure` would write it.")
    confidence: float | None = None
    reason: str
    accounts: list[str] = Field([], description="The entry's other accounts.")
    entries: list[EntryDocument] = Field([], description="As its proposal would leave them.")
    suggestions: tuple[Suggestion, ...] = ()
    runners_up: tuple[Candidate, ...] = ()
    findings: tuple[Finding, ...] = ()
    corrections: list[Correction] = Field([], description=_CORRECTIONS)
    question: QuestionDocument | None = None
    proposal: str | None = Field(None, description="The id to approve, answer, edit or reject.")
    version: str | None = None


class RunDocument(Document):
    run: str
    statements: list[str] = Field([], description="The ids of the statements that the files hold.")
    lines: list[LineOutcome] = Field(description="Each bank line once, even if two files hold it.")
    other_proposals: list[ProposalDocument] = Field(
        description="Opening balances, assertions, and earlier lines that these files replace or no longer list."
    )
    accounts: list[Reconciliation] = Field(description="With this run's proposals in.")
    skipped: dict[str, int] = Field(description="Rows that are no booked lines, by kind.")
    unread: list[str] = Field([], description="The files that were left out as no statements. `notes` say why.")
    diff: str = Field(description="What was written or, if nothing was, what approving everything would write.")
    commit: str | None
    notes: list[str]


class ProposeDocument(Document):
    run: str
    verdict: Verdict
    applied: bool
    findings: tuple[Finding, ...]
    proposal: str | None = Field(description="Its id in the queue. Blocked text is not queued.")
    diff: str
    commit: str | None
    notes: list[str]


class DecisionDocument(Document):
    run: str
    proposals: list[ProposalDocument] = Field(
        description="As they stand now. One that the reviewer stopped still waits."
    )
    diff: str = ""
    commit: str | None = None
    notes: list[str] = []
