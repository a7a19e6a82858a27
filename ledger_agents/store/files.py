"""Stores the bytes of statement files: each file once, compressed, under its SHA-256."""

import zlib

from sqlmodel import Field, Session, SQLModel, select

from ledger_agents.domain.record import sha256
from ledger_agents.store.database import Store

_FASTEST = 1


class FileRow(SQLModel, table=True):
    __tablename__ = "statement_files"

    hash: str = Field(primary_key=True)
    data: bytes


def keep(session: Session, data: bytes) -> None:
    name = sha256(data)
    if not session.exec(select(FileRow.hash).where(FileRow.hash == name)).first():
        session.add(FileRow(hash=name, data=zlib.compress(data, _FASTEST)))
        session.flush()


def content(store: Store, name: str) -> bytes | None:
    """Returns the file whose hash is a statement's `source`, or None if the file was not kept."""
    with store.reading() as session:
        row = session.get(FileRow, name)
        return zlib.decompress(row.data) if row else None
