"""Offers the receipts in the inbox's `receipts` folder to the waiting lines that they fit."""

import os
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from ledger_agents.domain.attachment import RECEIPTS
from ledger_agents.domain.errors import NotFound, Refusal
from ledger_agents.domain.record import sha256
from ledger_agents.matching.receipts import fitting
from ledger_agents.service.ledgers import main_files
from ledger_agents.service.receipts import MAX_RECEIPT_BYTES, attach, copies
from ledger_agents.service.schemas import DecisionDocument, Document
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import queue

_PLAIN_TEXT = (".txt", ".eml", ".html", ".htm", ".xml")


class Offer(Document):
    proposal: str
    file: str = Field(description="Its name in the inbox's `receipts` folder.")


class OfferList(Document):
    offers: list[Offer]
    unreadable: dict[str, str] = Field(description="Why a file's text cannot be read, by its name.")


def receipt_inbox(ledger: Ledger) -> Path:
    """Returns the folder. Ledgers that share a folder each have their own part of the inbox."""
    inbox, folder = Path(ledger.main).with_name("inbox"), os.path.dirname(ledger.main)
    sharing = {main: name for name, main in main_files(ledger.store).items() if os.path.dirname(main) == folder}
    return inbox / sharing.get(ledger.main, "") / RECEIPTS if len(sharing) > 1 else inbox / RECEIPTS


def _files(ledger: Ledger) -> Iterator[Path]:
    """Yields the folder's own files. A link could lead to another client's."""
    folder = receipt_inbox(ledger)
    for path in sorted(folder.iterdir()) if folder.is_dir() and not folder.is_symlink() else ():
        is_plain = (
            path.is_file() and not path.is_symlink() and not path.name.startswith(".") and path.name.isprintable()
        )
        if is_plain and path.stat().st_size <= MAX_RECEIPT_BYTES:
            yield path


def offers(ledger: Ledger) -> OfferList:
    """Returns each receipt that is not attached yet, with the proposals that it fits."""
    found, unreadable = [], {}
    paths = list(_files(ledger))
    items = queue.with_status(ledger.store, ledger.main, queue.OPEN) if paths else []
    proposals = [item.proposal for item in items if item.proposal.is_editable and not item.proposal.attachments]
    for path in paths if proposals else ():
        try:
            text = _text_of(ledger, path)
        except (Refusal, OSError) as error:
            unreadable[path.name] = str(error)
        else:
            found += [Offer(proposal=proposal.id, file=path.name) for proposal in fitting(text, proposals)]
    return OfferList(offers=_without_attached(ledger, found), unreadable=unreadable)


def _without_attached(ledger: Ledger, found: list[Offer]) -> list[Offer]:
    hashes = {offer.file: sha256((receipt_inbox(ledger) / offer.file).read_bytes()) for offer in found}
    if not any((copies(ledger) / each).exists() for each in hashes.values()):
        return found
    items = queue.with_status(ledger.store, ledger.main, [*queue.OPEN, "applied"])
    attached = {attachment.hash for item in items for attachment in item.proposal.attachments}
    return [offer for offer in found if hashes[offer.file] not in attached]


def _text_of(ledger: Ledger, path: Path) -> str:
    """Returns the file's text. It is remembered, because reading a photo takes seconds."""
    data = path.read_bytes()
    remembered = copies(ledger) / f"{sha256(data)}.txt"
    if not remembered.exists():
        from ledger_agents.statements.pdf.extract import text_of  # only a new receipt needs it

        text = data.decode(errors="replace") if path.suffix.lower() in _PLAIN_TEXT else text_of(path.name, data)
        remembered.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        remembered.write_text(text, "utf-8", "replace")
    return remembered.read_text("utf-8", "replace")


def attach_from_inbox(ledger: Ledger, name: str, version: str | None, file: str, actor: str) -> DecisionDocument:
    for path in _files(ledger):
        if path.name == file:
            return attach(ledger, name, version, file, path.read_bytes(), actor)
    raise NotFound("unknown-receipt", f"The inbox's {RECEIPTS} folder has no file {file!r}.")
