"""Attaches receipts and invoices to waiting proposals. The service keeps a copy until the commit files it."""

import re
from pathlib import Path, PureWindowsPath

from ledger_agents.commit.lock import ledger_lock
from ledger_agents.domain.attachment import Attachment
from ledger_agents.domain.errors import NotFound, Refusal
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.record import sha256, short_id
from ledger_agents.files.write import replace_file
from ledger_agents.service.edit import Edit, edit
from ledger_agents.service.review import find
from ledger_agents.service.schemas import DecisionDocument
from ledger_agents.service.workspace import Ledger

MAX_RECEIPT_BYTES = 25_000_000
_LONGEST_STEM = 50
_LEDGER_SUFFIXES = (".beancount", ".bean")  # an `include` with a wildcard could take such a file in


def attach(ledger: Ledger, name: str, version: str | None, file_name: str, data: bytes, actor: str) -> DecisionDocument:
    """Links the receipt to the proposal's entry. Nothing is filed until the proposal is approved."""
    attachment = kept(ledger, find(ledger, name).proposal, file_name, data)
    return edit(ledger, name, version, Edit(), actor, [attachment])


def kept(ledger: Ledger, proposal: Proposal, file_name: str, data: bytes) -> Attachment:
    """Stores a copy of the receipt, and names it with the date that Beancount needs and a part that is its own."""
    given = PureWindowsPath(file_name)  # it knows both kinds of slash
    suffix = given.suffix.lower() if re.fullmatch(r"\.[A-Za-z0-9]{1,10}", given.suffix) else ""
    if not data or len(data) > MAX_RECEIPT_BYTES or suffix in _LEDGER_SUFFIXES:
        limit = MAX_RECEIPT_BYTES // 1_000_000
        raise Refusal(
            "bad-receipt", f"{given.name} is empty, over {limit} MB or a ledger file. Attach a PDF or a photo."
        )
    if not proposal.is_editable:
        raise Refusal("not-editable", "Only the entry of a bank line can take a receipt.")
    stem = re.sub(r"^\d{4}-\d\d-\d\d", "", given.stem)
    stem = re.sub(r"[\W_]+", "-", stem)[:_LONGEST_STEM].strip("-") or "receipt"
    copy = copies(ledger) / sha256(data)
    copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with ledger_lock(ledger.main):
        replace_file(copy, data)
    own = short_id([copy.name, proposal.lines[0].key])[:6]
    return Attachment(f"{proposal.changes[0].entry.date}.{stem}.{own}{suffix}", copy.name, str(copy))


def copies(ledger: Ledger) -> Path:
    return Path(ledger.store.home, "receipts")


def content_of(ledger: Ledger, name: str, file_name: str) -> bytes:
    """Returns the bytes of one of a proposal's receipts."""
    for attachment in find(ledger, name).proposal.attachments:
        if attachment.name == file_name and Path(attachment.kept).is_file():
            return Path(attachment.kept).read_bytes()
    raise NotFound("unknown-receipt", f"Proposal {name} has no receipt {file_name!r}. Its `receipts` lists them.")
