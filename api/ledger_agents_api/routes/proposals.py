"""Routes that list and edit proposals, and propose Beancount text."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from ledger_agents.domain.proposal import Candidate
from ledger_agents.service import review
from ledger_agents.service.edit import Edit, edit
from ledger_agents.service.printed_line import printed_line
from ledger_agents.service.propose import propose
from ledger_agents.service.queue import is_outdated
from ledger_agents.service.review import QueueDocument
from ledger_agents.service.schemas import (
    OPEN,
    BankLine,
    DecisionDocument,
    Document,
    ProposalDocument,
    ProposeDocument,
    Status,
)
from ledger_agents.service.workspace import Ledger
from ledger_agents_api.auth import LedgerRequest, Proposing, Viewing
from ledger_agents_api.idempotency import Retryable
from ledger_agents_api.inputs import PAGE, Limit, Offset, without_documents

router = APIRouter(prefix="/ledgers/{name}/proposals", tags=["Proposals"])

ProposalId = Annotated[str, Path(examples=["9c41d7e02ab6"])]
Version = Annotated[str, Field(min_length=1, max_length=100, description="The `version` that you were shown.")]


class Body(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class ProposedText(Body):
    text: str = Field(min_length=1, description="Beancount entries. All of them are taken, or none.")
    apply: bool = Field(default=False, description="Write them if they pass. It takes the role `approver`.")


class ProposalEdit(Edit):
    """What is left out stays as it is."""

    model_config = ConfigDict(defer_build=False)

    version: Version


class ProposalDetail(ProposalDocument):
    diff: str = Field(description="Exactly what approving it alone would write. Empty once it is decided.")


class Holder(Document):
    id: str
    lines: list[BankLine]


class CandidateList(Document):
    candidates: list[Candidate] = Field(description="Best first.")
    held_by: dict[str, Holder] = Field(description="The waiting proposal that clears a candidate now, by its id.")


async def _bring_up_to_date(call: LedgerRequest) -> None:
    """Plans the queue again if it is outdated. Only that takes the lock, so other reads need not wait."""
    if await call.read(is_outdated):
        await call.work(lambda ledger: review.refresh(ledger, call.caller.name))


@router.get("", summary="List proposals")
async def list_proposals(
    call: Viewing,
    status: Annotated[tuple[Status, ...], Query(description="May be repeated.")] = OPEN,
    offset: Offset = 0,
    limit: Limit = PAGE,
) -> QueueDocument:
    """Oldest first. If the ledger or its rules have been edited, what waits is planned again first."""
    await _bring_up_to_date(call)
    return await call.read(lambda ledger: review.list_proposals(ledger, call.caller.name, status, offset, limit))


@router.post("", summary="Propose Beancount text", response_model=ProposeDocument)
async def propose_text(call: Proposing, retry: Retryable, body: ProposedText) -> Response:
    """The answer is 200 whatever the `verdict` is. Text that is blocked is not queued."""
    if body.apply:
        call.caller.require("approver")
    text = without_documents(body.text)
    return await retry.work(call, body, lambda ledger: propose(ledger, text, body.apply, call.caller.name))


@router.get("/{proposal}", summary="One proposal, with its diff")
async def get_proposal(call: Viewing, proposal: ProposalId) -> ProposalDetail:
    def detail(ledger: Ledger) -> ProposalDetail:
        document = ProposalDocument.of(review.find(ledger, proposal))
        return ProposalDetail(**dict(document), diff=review.diff_of(ledger, proposal))

    await _bring_up_to_date(call)
    return await call.read(detail)


@router.get(
    "/{proposal}/page",
    summary="The part of the PDF's page on which its line is printed",
    response_class=Response,
    responses={200: {"content": {"image/png": {"example": "The bytes of a PNG image"}}}},
)
async def get_printed_line(call: Viewing, proposal: ProposalId) -> Response:
    """404 if the line is not from a PDF or an image."""
    return Response(await call.read(lambda ledger: printed_line(ledger, proposal)), media_type="image/png")


@router.get("/{proposal}/candidates", summary="Written postings that its line might clear")
async def list_candidates(call: Viewing, proposal: ProposalId) -> CandidateList:
    """An edit's `match` takes their ids."""

    def listed(ledger: Ledger) -> CandidateList:
        holders = review.holders_of_candidates(ledger, proposal)
        held_by = {candidate: Holder(id=each.id, lines=each.lines) for candidate, each in holders.items()}
        return CandidateList(candidates=review.candidates_for(ledger, proposal), held_by=held_by)

    return await call.read(listed)


@router.patch("/{proposal}", summary="Edit a proposal", response_model=DecisionDocument)
async def edit_proposal(call: Proposing, proposal: ProposalId, retry: Retryable, body: ProposalEdit) -> Response:
    """It goes back to the reviewer, and still waits. The answer lists all that the edit changed, this one first."""
    without_documents(body.text or "")
    return await retry.work(call, body, lambda ledger: edit(ledger, proposal, body.version, body, call.caller.name))
