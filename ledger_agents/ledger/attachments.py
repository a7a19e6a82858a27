"""Turns attachments into the new files of a draft."""

import os
from pathlib import Path

import msgspec

from ledger_agents.domain.attachment import Attachment
from ledger_agents.domain.books import Books
from ledger_agents.domain.draft import Draft, FileEdit, Splice
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.record import sha256
from ledger_agents.ledger.changed_files import hash_on_disk


def file_edits(attachment: Attachment) -> list[FileEdit]:
    """Returns the edit that creates the file, or none if the file is there already. No file is ever replaced."""
    if present := hash_on_disk(attachment.path):
        if present != attachment.hash:
            raise Refusal("cannot-file", f"{attachment.path} exists, and is not this receipt. Move that file away.")
        return []
    content = Path(attachment.kept).read_bytes() if os.path.isfile(attachment.kept) else b""
    if sha256(content) != attachment.hash:
        raise Refusal("cannot-file", f"The service's copy of {attachment.name} is gone. Attach the receipt again.")
    return [FileEdit(attachment.path, None, (Splice(0, b"", content),))]


def as_if_filed(books: Books, draft: Draft) -> Books:
    """Returns a trial load without the errors that say that the draft's own new files do not exist yet."""
    names = [os.path.basename(edit.path) for edit in draft.attachments if not edit.remove]
    kept = tuple(e for e in books.errors if e.kind != "DocumentError" or not any(name in e.message for name in names))
    if len(kept) == len(books.errors):
        return books
    return msgspec.structs.replace(books, errors=kept, documents_digest="")  # no load found this, so no cache has it
