"""Reads a ZIP archive of statements as if its files were a single file."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from msgspec import Struct

from ledger_agents.statements.file import FileContext, StatementFile, Unreadable
from ledger_agents.statements.limits import MAX_ARCHIVED_FILES, check_count, check_size
from ledger_agents.statements.parsed import Parsed, leading, merged
from ledger_agents.statements.text import clean, excerpt

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

ZIP = b"PK\x03\x04"


class Archive(Struct, frozen=True):
    read_member: Callable[[StatementFile], Parsed]

    def recognises(self, file: StatementFile) -> bool:
        return file.data.startswith(ZIP)

    def read(self, file: StatementFile) -> Parsed:
        parts: list[Parsed] = []
        count = 0
        for member in members_of(file):
            try:
                part = self.read_member(member)
            except Unreadable as refusal:
                if parts:  # answers are saved under the layout of the whole archive
                    refusal.layout = leading(parts).layout
                raise
            parts.append(part)
            count += len(part.lines) + sum(len(page.statement.lines) for page in part.pages)
            check_count(file.name, count)
        return replace(merged(parts), format=f"{parts[-1].format}, zipped")


def members_of(file: StatementFile) -> list[StatementFile]:
    members = unzipped(file)
    if file.archived or not members:
        raise FileContext(file).refusal("is an empty archive, or one inside another", "Unpack it first.")
    return [
        replace(file, name=f"{file.name} ({clean(name)})", data=data, archived=True)
        for name, data in sorted(members.items())
    ]


def member_names(file: StatementFile) -> list[str]:
    with _opened(file) as (_, members):
        return [member.filename for member in members]


def unzipped(file: StatementFile) -> dict[str, bytes]:
    """Returns the contents of the archive's files, by name."""
    with _opened(file) as (archive, members):
        # Asking for the stated size keeps a member that understates it from unpacking any further.
        return {member.filename: archive.open(member).read(member.file_size + 1) for member in members}


@contextmanager
def _opened(file: StatementFile) -> Iterator[tuple["ZipFile", list["ZipInfo"]]]:
    """Yields the archive and its files that are not hidden. A damaged or oversized archive is refused."""
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            check_count(file.name, len(archive.infolist()), MAX_ARCHIVED_FILES, "files in it")
            check_size(file.name, sum(member.file_size for member in archive.infolist()))
            members = [
                m for m in archive.infolist() if not m.is_dir() and not re.search(r"(^|/)(\.|__MACOSX)", m.filename)
            ]
            if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
                raise NotImplementedError("its compression is unusual")
            yield archive, members
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError) as error:
        remedy = "If it has a password, unpack it first. Otherwise download it again."
        raise FileContext(file).refusal(f"cannot be unzipped: {excerpt(str(error))}", remedy) from None
