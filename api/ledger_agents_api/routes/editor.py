"""Routes behind the editor: a proposal's entry as text, its receipts, and previews of a rule and of a new account."""

from typing import Annotated

from fastapi import APIRouter, File, Form, Path, Query, Response, UploadFile
from pydantic import BaseModel, Field

from ledger_agents.service import editor, receipts
from ledger_agents.service.account_name import NewName, check_new_name
from ledger_agents.service.editor import EntryText
from ledger_agents.service.receipt_offers import OfferList, attach_from_inbox, offers
from ledger_agents.service.save_rule import RulePreview, preview_rule
from ledger_agents.service.schemas import DecisionDocument
from ledger_agents_api.auth import Proposing, Viewing
from ledger_agents_api.inputs import file_name, without_documents
from ledger_agents_api.routes.proposals import Body, ProposalId, Version

router = APIRouter(prefix="/ledgers/{name}", tags=["Proposals"])

_SIGNATURES = {
    b"%PDF-": "application/pdf",
    b"\x89PNG": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"GIF8": "image/gif",
}
# A browser shows a PDF or a picture inside a page of its own, which the pages' policy would leave blank.
_VIEWER_POLICY = "default-src 'none'; object-src 'self'; img-src 'self'; style-src 'unsafe-inline'"
_OTHER = "application/octet-stream"


class TriedText(Body):
    text: str = Field(min_length=1, max_length=100_000)


class InboxReceipt(Body):
    inbox: str = Field(max_length=1000, description="An offer's `file`.")
    version: Version


class ReceiptUpload(BaseModel):
    file: Annotated[UploadFile, File(description="A PDF, a photo or any other file, up to 25 MB.")]
    version: Version


@router.get("/proposals/{proposal}/entry", summary="Its entry as Beancount text")
async def get_entry(call: Viewing, proposal: ProposalId) -> EntryText:
    """Change the text, and send it as an edit's `text`."""
    return await call.read(lambda ledger: editor.entry_text(ledger, proposal))


@router.post("/proposals/{proposal}/entry/check", summary="Try an edit's text")
async def check_entry(call: Proposing, proposal: ProposalId, body: TriedText) -> EntryText:
    """Nothing is stored. Findings that need the whole ledger loaded, such as a broken assertion, come with the edit."""
    text = without_documents(body.text)
    return await call.read(lambda ledger: editor.tried_text(ledger, proposal, text, call.caller.name))


@router.post("/proposals/{proposal}/receipts", summary="Attach a receipt or invoice")
async def attach_receipt(
    call: Proposing, proposal: ProposalId, form: Annotated[ReceiptUpload, Form(media_type="multipart/form-data")]
) -> DecisionDocument:
    """It is filed in the commit that writes the entry. The same file is attached only once."""
    name, data = file_name(form.file.filename), await form.file.read(receipts.MAX_RECEIPT_BYTES + 1)
    return await call.work(lambda ledger: receipts.attach(ledger, proposal, form.version, name, data, call.caller.name))


@router.get("/receipts", summary="The inbox's receipts that fit a waiting line")
async def list_offers(call: Viewing) -> OfferList:
    return await call.read(offers)


@router.post("/proposals/{proposal}/receipts/from-inbox", summary="Attach a receipt that the inbox offers")
async def attach_offer(call: Proposing, proposal: ProposalId, body: InboxReceipt) -> DecisionDocument:
    return await call.work(
        lambda ledger: attach_from_inbox(ledger, proposal, body.version, body.inbox, call.caller.name)
    )


@router.get(
    "/proposals/{proposal}/receipts/{receipt}",
    summary="Download an attached file",
    response_class=Response,
    responses={200: {"content": {kind: {"example": "…"} for kind in (*_SIGNATURES.values(), _OTHER)}}},
)
async def get_receipt(
    call: Viewing, proposal: ProposalId, receipt: Annotated[str, Path(examples=["2026-10-05.marlow.3fa9c1.pdf"])]
) -> Response:
    """Only a PDF or a picture is sent as what it is, so that no file can run as one of this server's pages."""
    data = await call.read(lambda ledger: receipts.content_of(ledger, proposal, receipt))
    kind = next((kind for start, kind in _SIGNATURES.items() if data.startswith(start)), None)
    headers = {"Content-Disposition": "inline" if kind else "attachment", "Content-Security-Policy": _VIEWER_POLICY}
    return Response(data, media_type=kind or _OTHER, headers=headers)


@router.get("/proposals/{proposal}/rule", summary="The lines that a rule from it would take")
async def get_rule(
    call: Viewing, proposal: ProposalId, pattern: Annotated[str | None, Query(max_length=1000)] = None
) -> RulePreview:
    return await call.read(lambda ledger: preview_rule(ledger, proposal, pattern))


@router.get("/accounts/check", summary="Check the name of a new account", tags=["Ledgers"])
async def check_account(call: Viewing, account: Annotated[str, Query(max_length=1000)]) -> NewName:
    return await call.read(lambda ledger: check_new_name(ledger.books(), account))
