"""Routes that decide proposals and undo commits, which only an approver may do, and the list of commits."""

import datetime as dt
from typing import Annotated, Literal, Self

from fastapi import APIRouter, Path, Response
from pydantic import Field, model_validator

from ledger_agents.domain.proposal import Answer
from ledger_agents.service import approve, run_history, undo
from ledger_agents.service.answer import answer_and_write
from ledger_agents.service.edit import open_account
from ledger_agents.service.run_history import CommitPage
from ledger_agents.service.save_rule import save_rule
from ledger_agents.service.schemas import DecisionDocument
from ledger_agents.service.workspace import Ledger
from ledger_agents_api.auth import Approving, Viewing
from ledger_agents_api.idempotency import Retryable
from ledger_agents_api.inputs import PAGE, Before, Limit
from ledger_agents_api.routes.proposals import Body, ProposalId, Version

router = APIRouter(prefix="/ledgers/{name}", tags=["Decisions"])

_Text = Annotated[str, Field(min_length=1, max_length=1000)]
_Versions = Annotated[dict[_Text, Version], Field(min_length=1, description="Each proposal's `version`, by its id.")]


class Seen(Body):
    version: Version


class Selection(Body):
    """All of them are decided, or none."""

    proposals: _Versions


class Approval(Body):
    """Give one of the two."""

    proposals: _Versions | None = None
    every: Literal["sure", "all"] | None = Field(
        default=None, description="All that is sure at this moment, or all that can be approved, held ones too."
    )

    @model_validator(mode="after")
    def _says_which(self) -> Self:
        if (self.proposals is None) == (self.every is None):
            raise ValueError("give either `proposals` or `every`")
        return self


class Answered(Seen):
    answer: Answer = Field(description="One of the two that the proposal's `question` offers.")


class NewRule(Seen):
    pattern: _Text | None = Field(
        default=None, description="A glob on the bank's text. By default, made of this line's."
    )


class NewAccount(Body):
    account: _Text
    date: dt.date | None = Field(default=None, description="By default, early enough for all that waits.")


@router.post("/proposals/{proposal}/approve", summary="Approve a proposal", response_model=DecisionDocument)
async def approve_one(call: Approving, proposal: ProposalId, retry: Retryable, body: Seen) -> Response:
    """The reviewer checks it again, and then it is written."""
    return await retry.work(
        call, body, lambda ledger: approve.approve(ledger, {proposal: body.version}, call.caller.name)
    )


@router.post("/proposals/{proposal}/answer", summary="Answer its question", response_model=DecisionDocument)
async def answer_one(call: Approving, proposal: ProposalId, retry: Retryable, body: Answered) -> Response:
    """The answer is kept, and the change that the question showed is written. Any other change still waits."""
    return await retry.work(
        call, body, lambda ledger: answer_and_write(ledger, proposal, body.version, body.answer, call.caller.name)
    )


@router.post("/proposals/{proposal}/reject", summary="Reject a proposal", response_model=DecisionDocument)
async def reject_one(call: Approving, proposal: ProposalId, retry: Retryable, body: Seen) -> Response:
    """Its lines stay out of the books, also when a later statement holds them again."""
    return await retry.work(
        call, body, lambda ledger: approve.reject(ledger, {proposal: body.version}, call.caller.name)
    )


@router.post("/proposals/{proposal}/reopen", summary="Take a rejection or answer back", response_model=DecisionDocument)
async def reopen_one(call: Approving, proposal: ProposalId, retry: Retryable) -> Response:
    return await retry.work(call, None, lambda ledger: approve.reopen(ledger, [proposal], call.caller.name))


@router.post("/proposals/{proposal}/rule", summary="Save its account as a rule", response_model=DecisionDocument)
async def save_as_rule(call: Approving, proposal: ProposalId, retry: Retryable, body: NewRule) -> Response:
    """Adds to `categorize` in the rules file. The answer lists the proposals that the rule changed."""
    actor = call.caller.name
    return await retry.work(call, body, lambda ledger: save_rule(ledger, proposal, body.version, actor, body.pattern))


@router.post("/approvals", summary="Approve many proposals", response_model=DecisionDocument)
async def approve_many(call: Approving, retry: Retryable, body: Approval) -> Response:
    """If one has changed or been decided, none is written."""

    def job(ledger: Ledger) -> DecisionDocument:
        if body.every:
            return approve.approve_every(ledger, body.every, call.caller.name)
        return approve.approve(ledger, body.proposals or {}, call.caller.name)

    return await retry.work(call, body, job)


@router.post("/rejections", summary="Reject many proposals", response_model=DecisionDocument)
async def reject_many(call: Approving, retry: Retryable, body: Selection) -> Response:
    return await retry.work(call, body, lambda ledger: approve.reject(ledger, body.proposals, call.caller.name))


@router.post("/accounts", summary="Open an account", response_model=DecisionDocument)
async def add_account(call: Approving, retry: Retryable, body: NewAccount) -> Response:
    return await retry.work(call, body, lambda ledger: open_account(ledger, body.account, body.date, call.caller.name))


@router.get("/commits", summary="List the writes to a ledger")
def list_commits(call: Viewing, before: Before = None, limit: Limit = PAGE) -> CommitPage:
    return run_history.list_commits(call.store, call.main, before, limit)


@router.post("/commits/{commit}/undo", summary="Take a commit back", response_model=DecisionDocument)
async def undo_commit(
    call: Approving, commit: Annotated[str, Path(examples=["b7e3109c44da"])], retry: Retryable
) -> Response:
    """Later edits are kept, and its proposals wait again."""

    def job(ledger: Ledger) -> DecisionDocument:
        return undo.undo(ledger, run_history.find_commit(call.store, call.main, commit).id, call.caller.name)

    return await retry.work(call, None, job)
