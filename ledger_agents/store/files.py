"""Stores the bytes of statement files under their SHA-256. Text that an account's files share is stored once."""

from collections import Counter
from itertools import pairwise

import msgspec
import sqlalchemy as sa
from sqlmodel import Field, Session, SQLModel, col, delete, select

from ledger_agents.domain.record import sha256, short_id
from ledger_agents.store import pieces
from ledger_agents.store.database import Store
from ledger_agents.store.packed import PackedText
from ledger_agents.store.pieces import Spans


class FileRow(SQLModel, table=True):
    __tablename__ = "statement_files"

    hash: str = Field(primary_key=True)
    series: str
    spans: str = Field(sa_type=PackedText)  # JSON


def keep(session: Session, ledger: str, account: str, data: bytes) -> None:
    name = sha256(data)
    if not session.exec(select(FileRow.hash).where(FileRow.hash == name)).first():
        series = short_id(["files", ledger, account])
        spans = msgspec.json.encode(pieces.put(session, series, _pieces_of(data))).decode()
        session.connection().execute(sa.insert(FileRow), {"hash": name, "series": series, "spans": spans})


def content(store: Store, name: str) -> bytes | None:
    """Returns the file whose hash is a statement's `source`, or None if the file was not kept."""
    with store.reading() as session:
        row = session.get(FileRow, name)
        return b"".join(pieces.get(session, row.series, _decoded(row.spans))) if row else None


def keep_only(session: Session, hashes: sa.SelectBase) -> None:
    """Removes every other file, and erases the text that only those files had."""
    is_unused = col(FileRow.hash).not_in(hashes)
    touched = set(session.exec(select(FileRow.series).where(is_unused)))
    session.exec(delete(FileRow).where(is_unused))
    for series in touched:
        left = session.exec(select(FileRow.spans).where(FileRow.series == series)).all()
        pieces.keep_only(session, series, map(_decoded, left))


def _pieces_of(data: bytes) -> list[bytes]:
    """Cuts the file after each text line that occurs once in it, so that markup stays with the values it encloses."""
    lines = data.splitlines(keepends=True)
    counts = Counter(lines)
    cuts = {0, len(lines), *(after for after, line in enumerate(lines, 1) if counts[line] == 1)}
    return [b"".join(lines[start:stop]) for start, stop in pairwise(sorted(cuts))]


def _decoded(spans: str) -> Spans:
    return msgspec.json.decode(spans, type=list[tuple[int, int]])
