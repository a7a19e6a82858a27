"""Reads a ZIP archive of statements as if its files were a single file."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ledger_agents.statements.file import FileContext, StatementFile, Unreadable
from ledger_agents.statements.limits import MAX_ARCHIVED_FILES, check_count, check_size
from ledger_agents.statements.parsed import Parsed
from ledger_agents.statements.text import clean, excerpt

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

ZIP = b"PK\x03\x04"


@dataclass(frozen=True, slots=True)
class Archive:
    read_member: Callable[[StatementFile], Parsed]

    def recognises(self, file: StatementFile) -> bool:
        return file.data.startswith(ZIP)

    def read(self, file: StatementFile) -> Parsed:
        members = unzipped(file)
        if file.archived or not members:
            raise FileContext(file).refusal("is an empty archive, or one inside another", "Unpack it first.")
        parts: list[Parsed] = []
        count = 0
        for name, data in sorted(members.items()):
            try:
                part = self.read_member(replace(file, name=f"{file.name} ({clean(name)})", data=data, archived=True))
            except Unreadable as refusal:
                if parts:  # answers are saved under the layout of the whole archive
                    refusal.layout = _leading(parts).layout
                raise
            parts.append(part)
            count += len(part.lines) + sum(len(page.statement.lines) for page in part.pages)
            check_count(file.name, count)
        return _merged(parts)


def _leading(parts: Sequence[Parsed]) -> Parsed:
    """Returns the part that gives the archive its layout: the last that is not a table, or else the first."""
    return next((part for part in reversed(parts) if not part.columns), parts[0])


def _merged(parts: Sequence[Parsed]) -> Parsed:
    return Parsed(
        format=f"{parts[-1].format}, zipped",
        layout=_leading(parts).layout,
        statements=tuple(statement for part in parts for statement in part.statements),
        pages=tuple(page for part in parts for page in part.pages),
        signed=all(part.signed for part in parts),
        debits_positive=any(part.debits_positive for part in parts),
        sides_unnamed=any(part.sides_unnamed for part in parts),
        balances_signed=all(part.balances_signed for part in parts),
        date_format=_leading(parts).date_format,
        columns=next((part.columns for part in parts if part.columns), ()),
        findings=tuple(finding for part in parts for finding in part.findings),
        decisions={topic: decision for part in parts for topic, decision in part.decisions.items()},
        open_points={
            topic: next(earliest.open_points[topic] for earliest in parts if topic in earliest.open_points)
            for topic in dict.fromkeys(topic for part in parts for topic in part.open_points)
        },
        skipped=tuple(row for part in parts for row in part.skipped),
        warnings=tuple(warning for part in parts for warning in part.warnings),
        assessments=tuple(each for part in parts for each in part.assessments),
    )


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
