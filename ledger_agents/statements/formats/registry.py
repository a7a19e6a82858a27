"""Hands a file to the first format that recognises its content. The file's name never decides.

To add a format, write a module with the two functions of `Format`, and put it in `FORMATS`. `qif.py` is a short
example. Every run imports every format, so import a heavy library inside the function that uses it.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from ledger_agents.domain.errors import Refusal
from ledger_agents.statements.file import DOWNLOAD, FileContext, StatementFile
from ledger_agents.statements.formats import camt, csv, fetch, markup, mt940, ofx, pdf, qif, spreadsheet, unsupported
from ledger_agents.statements.formats.archive import ZIP, Archive, member_names, members_of
from ledger_agents.statements.pages import joined_pages
from ledger_agents.statements.parsed import Parsed


class Format(Protocol):
    def recognises(self, file: StatementFile) -> bool:
        """Returns whether the file's content is in this format."""

    def read(self, file: StatementFile) -> Parsed:
        """Returns the file's statements, or raises a `Refusal`. It changes nothing, and may be called again."""


def read_file(file: StatementFile) -> Parsed:
    """Returns the file's statements, with their pages joined."""
    parsed = _read_as_recognised(file)
    if not parsed.statements and not parsed.pages:
        raise FileContext(file, layout=parsed.layout).refusal("holds no statement", f"{DOWNLOAD}.", "unknown-format")
    # Pages are joined last, as an archive may have a file for each page.
    return replace(parsed, statements=(*parsed.statements, *joined_pages(parsed.pages)), pages=())


def separate_members(file: StatementFile) -> list[StatementFile]:
    """Returns the files of a ZIP archive, unless they may be the pages of a single statement."""
    members = members_of(file) if file.data.startswith(ZIP) and isinstance(_format_of(file), Archive) else []
    return [] if sum(_format_of(member) in (camt, mt940) for member in members) > 1 else members


def sole_member(name: str, data: bytes) -> bytes:
    """Returns the content of the only file in a ZIP archive. Any other data is returned as it is."""
    with suppress(Refusal):  # reading the archive reports it
        if data.startswith(ZIP) and len(member_names(file := StatementFile(name, data, {}))) == 1:
            return next((member.data for member in separate_members(file)), data)
    return data


def _format_of(file: StatementFile) -> Format:
    return next(format for format in FORMATS if format.recognises(file))


def _read_as_recognised(file: StatementFile) -> Parsed:
    return _format_of(file).read(file)


FORMATS: tuple[Format, ...] = (
    # Binary formats come first, so that their bytes are never decoded as text.
    unsupported,
    pdf,
    spreadsheet,
    Archive(_read_as_recognised),
    fetch,
    ofx,
    camt,
    markup,
    qif,
    mt940,
    csv,  # recognises any text
)
