"""What an assistant can do. No tool approves, answers, rejects or undoes. The assistant reads the docstrings."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Source
from ledger_agents.service import review
from ledger_agents.service.inputs import check_size
from ledger_agents.service.ledger_queries import Chart, EntryPage, EntrySearch, chart, search_entries
from ledger_agents.service.propose import propose
from ledger_agents.service.reconcile import reconcile
from ledger_agents.service.review import QueueDocument
from ledger_agents.service.schemas import OPEN, Document, LineOutcome, ProposeDocument, RunDocument, Status
from ledger_agents.service.workspace import Ledger
from ledger_agents_api.inputs import Offset, Topic, file_name, source_of, without_documents
from ledger_agents_api.mcp.statements import content_of, files_in

PAGE = 50  # an assistant's context is small
MOST_LINES = 200
MOST_DIFF = 20_000
_Limit = Annotated[int, Field(ge=1, le=500)]
_Account = Annotated[str, Field(max_length=200, description="An account with its sub-accounts, or a glob.")]
_Words = Annotated[str, Field(max_length=200, description="Words in the payee, narration, tags or bank text.")]
_Amount = Annotated[Decimal | None, Field(max_digits=24, description="Of any posting, with either sign.")]
_ATTENTION = ("blocked", "waiting", "rejected", "applied", "known")


class StatementFile(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(description="As `list_statements` gives it. With `text`, any name, such as october.csv.")
    text: str | None = Field(
        default=None, description="The file's exact content, if it is not in that list. Its lines wait for a person."
    )
    account: str = Field(default="", description="The ledger's account that it is a statement of.")
    answers: dict[Topic, str] = Field(default={}, description="A choice's `value`, by the question's `topic`.")


class StatementList(Document):
    files: list[str]
    total: int


class Reconciled(RunDocument):
    counts: dict[str, int] = Field(description="All its lines by status, also where `lines` is cut short.")


class Proposed(ProposeDocument):
    next_step: str


@dataclass(frozen=True)
class Tools:
    ledger: Ledger
    actor: str
    apply: bool
    folder: Path

    def list_accounts(
        self, account: _Account = "", on: dt.date | None = None, offset: Offset = 0, limit: _Limit = 200
    ) -> Chart:
        """The chart of accounts: when each is open, its currencies, and its balances at the end of the day `on`."""
        return chart(self.ledger, account, on, offset, limit)

    def get_rules(self) -> Rules:
        """The rules that the reviewer applies: the locked period, limits on accounts, and required metadata."""
        return self.ledger.rules()

    def search_entries(
        self,
        text: _Words = "",
        account: _Account = "",
        amount: _Amount = None,
        since: dt.date | None = None,
        until: dt.date | None = None,
        only: Literal["unpaid", "uncleared"] | None = None,
        offset: Offset = 0,
        limit: _Limit = PAGE,
    ) -> EntryPage:
        """Written transactions, newest first. See how a payee was booked before, or whether an entry exists.
        `unpaid` gives invoices and bills with what is left of each. `uncleared`, with a bank's `account`, gives what
        the bank has not shown yet, which is why the account differs from the bank's balance."""
        search = EntrySearch(text=text, account=account, amount=amount, since=since, until=until, only=only)
        return search_entries(self.ledger, search, offset, limit)

    def list_proposals(
        self, status: tuple[Status, ...] = OPEN, offset: Offset = 0, limit: _Limit = PAGE
    ) -> QueueDocument:
        """What waits for a person, or what they decided, and each account's reconciliation statement.
        A proposal's `question` is for the user alone. Tell them its text and answers."""
        return review.list_proposals(self.ledger, self.actor, status, offset, limit)

    def list_statements(self, offset: Offset = 0, limit: _Limit = PAGE) -> StatementList:
        """The statement files that `reconcile_statements` can read by name."""
        names = list(files_in(self.folder))
        return StatementList(files=names[offset : offset + limit], total=len(names))

    def reconcile_statements(self, files: Annotated[list[StatementFile], Field(min_length=1)]) -> Reconciled:
        """Matches bank statements against the ledger, and proposes entries for what is new. Give several accounts'
        files together, so that transfers pair. A file may be given again: no line is booked twice.
        If the error is `ambiguous`, put its question to the user, and call again with `answers`.
        A line's own `question` is different: only the user can settle it, with `ledger-agents review`. Tell them."""
        sources = [self._source(file).replace(by_proposer=True) for file in files]
        run = reconcile(self.ledger, sources, "sure" if self._writes() else "none", self.actor)
        counts = Counter(line.status for line in run.lines)
        if len(run.lines) > MOST_LINES or len(run.diff) > MOST_DIFF:
            lines = sorted(run.lines, key=_attention)[:MOST_LINES]
            note = f"The diff is left out, and `lines` has at most {MOST_LINES}. `list_proposals` pages through all."
            run = run.model_copy(update={"lines": lines, "diff": "", "notes": [*run.notes, note]})
        return Reconciled(**dict(run), counts=dict(counts.items()))

    def propose_entries(self, text: Annotated[str, Field(min_length=1, description="Beancount entries.")]) -> Proposed:
        """Puts Beancount text before the reviewer, which takes all of it or none. Each finding has the evidence
        (`message`) and what to do about it (`remedy`). Follow `next_step`."""
        document = propose(self.ledger, without_documents(text), self._writes(), self.actor)
        return Proposed(**dict(document), next_step=_next_step(document))

    def _writes(self) -> bool:
        """Returns whether passed proposals are written at once. They never are under `separate_approver`."""
        return self.apply and not self.ledger.rules().separate_approver

    def _source(self, file: StatementFile) -> Source:
        if file.text is not None and not file.text.strip():
            raise Refusal("empty", f"{file.name}: `text` is empty. Leave it out to read the file of that name.")
        data = content_of(self.folder, file.name) if file.text is None else file.text.encode(errors="replace")
        check_size(file.name, len(data))
        return source_of(file_name(file.name), data, file.account, file.answers).replace(typed=file.text is not None)


def _attention(line: LineOutcome) -> tuple[int, bool, bool, float]:
    """Returns a sort key that puts first the lines that most need a person."""
    return _ATTENTION.index(line.status), not line.question, line.sure, line.confidence or 0


def _next_step(document: ProposeDocument) -> str:
    if document.applied:
        return "It is written. Do not propose it again."
    if document.verdict == "block":
        return "Nothing was written or queued. Correct the text as each remedy says, and propose all of it again."
    if document.verdict == "hold":
        return (
            f"It is not written, and waits as proposal {document.proposal}. If a finding shows a mistake of yours, "
            "propose the corrected text, and tell the user to reject this one. Otherwise tell the user why it is held."
        )
    return f"It passed, and waits as proposal {document.proposal}. Tell the user that it needs their approval."
