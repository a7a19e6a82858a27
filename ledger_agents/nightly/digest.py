"""The digest: the document that reports a whole night."""

import datetime as dt
from collections.abc import Collection
from typing import Literal, Self

from pydantic import Field

from ledger_agents.domain.errors import Ambiguous, Question, Refusal
from ledger_agents.domain.reconciliation import Holding, Reconciliation
from ledger_agents.local_time import shown
from ledger_agents.nightly.inbox import INBOX, SHARED
from ledger_agents.service.feed_status import FeedStatus
from ledger_agents.service.schemas import BankLine, Document
from ledger_agents.store import nightly as nights
from ledger_agents.store.database import Store
from ledger_agents.store.nightly import Night

MOST_LINES = 20  # of each kind, for each ledger; the run and the queue have them all

FileStatus = Literal["filed", "waiting", "arriving", "discarded", "failed"]


class Failure(Document):
    code: str
    message: str
    question: Question | None = Field(default=None, description="With the code `ambiguous`.")

    @classmethod
    def of(cls, refusal: Refusal) -> Self:
        message = refusal.message.encode(errors="backslashreplace").decode()
        return cls(
            code=refusal.code, message=message, question=refusal.question if isinstance(refusal, Ambiguous) else None
        )


class FileOutcome(Document):
    name: str = Field(description="Its path in the inbox.")
    status: FileStatus = Field(description="All but `filed` are still in the inbox.")
    filed_as: str | None = None
    error: Failure | None = None


class DigestLine(BankLine):
    note: str = Field(description="Where it was booked to, why it waits, or what blocks it.")


class SilentAccount(Document):
    """An account whose statements have stopped coming."""

    account: str
    last: dt.date = Field(description="The end of its latest statement.")
    days: int


class LedgerDigest(Document):
    name: str
    path: str
    state: Literal["done", "failed", "unfinished"] = Field(description="`failed` if the ledger, a file or a feed did.")
    error: Failure | None = Field(default=None, description="What stopped the whole ledger, or what it has lost.")
    loaded: bool = Field(default=False, description="False where nothing was new.")
    run: str | None = None
    commit: str | None = None
    booked: int = Field(default=0, description="Bank lines that this night wrote.")
    waiting: int = Field(default=0, description="Proposals that wait, from this night or earlier.")
    blocked: int = 0
    questions: int = Field(default=0, description="Of the waiting and the blocked: those that need an answer.")
    booked_lines: list[DigestLine] = Field(default=[], description=f"The first {MOST_LINES}.")
    waiting_lines: list[DigestLine] = Field(default=[], description=f"The first {MOST_LINES}.")
    blocked_lines: list[DigestLine] = Field(default=[], description=f"The first {MOST_LINES}.")
    differences: list[Reconciliation] = Field(
        default=[], description="Accounts that differ even with all that waits approved."
    )
    unproved: list[Reconciliation] = Field(
        default=[], description="Other accounts whose lines are not proved even with all that waits approved."
    )
    holdings: list[Holding] = Field(default=[], description="Securities whose units differ from the broker's.")
    silent: list[SilentAccount] = []
    files: list[FileOutcome] = []
    feeds: list[FeedStatus] = []
    notes: list[str] = []


class Digest(Document):
    night: str
    started: dt.datetime
    finished: dt.datetime | None = Field(description="Null while the night runs, or if it was cut off.")
    ok: bool = Field(description="Every ledger is done, no file failed, and the digest was sent where it should be.")
    ledgers: list[LedgerDigest]
    notes: list[str]


def without_others_files(digest: Digest) -> Digest:
    """Returns the digest without the names of files that may be another ledger's, for a reader who sees only some."""

    def own(ledger: LedgerDigest) -> LedgerDigest:
        files = [file for file in ledger.files if not (file.error and file.error.code == SHARED)]
        if len(files) < len(ledger.files):
            message = f"A file lies outside {INBOX}/{ledger.name}/, and may be anyone's. The operator can see which."
            files.append(FileOutcome(name=f"{INBOX}/", status="failed", error=Failure(code=SHARED, message=message)))
        return ledger.model_copy(update={"files": files})

    return digest.model_copy(update={"ledgers": [*map(own, digest.ledgers)]})


def last_digest(store: Store, mains: Collection[str] | None = None) -> Digest | None:
    """Returns the latest night's digest, limited to the ledgers whose main files are `mains`."""
    night = nights.latest(store)
    return digest_of(store, night, mains) if night else None


def digest_of(store: Store, night: Night, mains: Collection[str] | None = None) -> Digest:
    """Builds a night's digest from its ledgers' stored reports."""
    ledgers = [
        LedgerDigest.model_validate_json(report.body)
        if report.body
        else LedgerDigest(name=report.name, path=report.ledger, state="unfinished")
        for report in nights.reports(store, night.id)
        if mains is None or report.ledger in mains
    ]
    notes = [night.unsent] if night.unsent else []
    if (before := nights.latest(store, before=night.seq)) and not before.finished:
        notes.append(f"The night before, begun at {shown(before.started)}, did not finish.")
    return Digest(
        night=night.id,
        started=dt.datetime.fromisoformat(night.started),
        finished=dt.datetime.fromisoformat(night.finished) if night.finished else None,
        ok=not night.unsent and all(ledger.state == "done" for ledger in ledgers),
        ledgers=ledgers,
        notes=notes,
    )
