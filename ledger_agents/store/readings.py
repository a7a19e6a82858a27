"""Stores how each file was read for each account, and the answers that are remembered from that reading.

The bodies are JSON that `service/readings.py` writes and reads.
"""

from collections.abc import Collection, Iterable

import sqlalchemy as sa
from sqlmodel import Field, Session, SQLModel, col, delete, or_, select, update

from ledger_agents.store import files
from ledger_agents.store.database import Store
from ledger_agents.store.packed import PackedText


class ReadingRow(SQLModel, table=True):
    __tablename__ = "readings"

    ledger: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    file: str  # the hash of its bytes
    body: str = Field(sa_type=PackedText)


class RememberedRow(SQLModel, table=True):
    __tablename__ = "remembered_answers"
    __table_args__ = (sa.Index("ix_remembered_answers_reading", "ledger", "reading"),)

    seq: int | None = Field(default=None, primary_key=True)
    ledger: str
    reading: str
    by_approver: bool
    commit: str | None = None  # the first that wrote lines of the reading, if no approver gave the answers
    body: str

    @property
    def counts(self) -> bool:
        """Whether later files are read with these answers."""
        return self.by_approver or self.commit is not None


_COUNTS = or_(col(RememberedRow.by_approver), col(RememberedRow.commit).is_not(None))


def bodies(store: Store, ledger: str) -> dict[str, str]:
    with store.reading() as session:
        return dict(session.exec(select(ReadingRow.id, ReadingRow.body).where(ReadingRow.ledger == ledger)).all())


def body_of(store: Store, ledger: str, name: str) -> str | None:
    with store.reading() as session:
        row = session.get(ReadingRow, (ledger, name))
        return row.body if row else None


def of_file(store: Store, ledger: str, file: str) -> list[str]:
    """Returns the ids of the file's readings."""
    with store.reading() as session:
        return list(session.exec(select(ReadingRow.id).where(ReadingRow.ledger == ledger, ReadingRow.file == file)))


def keep(session: Session, ledger: str, name: str, file: str, body: str) -> None:
    """Stores a reading. Answers from an earlier reading with this id stay only if they count already."""
    session.merge(ReadingRow(ledger=ledger, id=name, file=file, body=body))
    session.exec(delete(RememberedRow).where(*_of(ledger, [name]), ~_COUNTS))


def remove(session: Session, ledger: str, names: Collection[str]) -> None:
    """Removes readings with their answers, and each file that no reading needs any more."""
    if names:
        session.exec(delete(ReadingRow).where(col(ReadingRow.ledger) == ledger, col(ReadingRow.id).in_(names)))
        session.exec(delete(RememberedRow).where(*_of(ledger, names)))
        files.keep_only(session, select(ReadingRow.file))


def remember(session: Session, ledger: str, name: str, body: str, *, by_approver: bool) -> None:
    session.add(RememberedRow(ledger=ledger, reading=name, by_approver=by_approver, body=body))


def counting(store: Store, ledger: str) -> list[tuple[str, str]]:
    """Returns the answers that count for later files, oldest first, each after its reading's id."""
    query = select(RememberedRow.reading, RememberedRow.body).where(RememberedRow.ledger == ledger, _COUNTS)
    with store.reading() as session:
        return [(name, body) for name, body in session.exec(query.order_by(col(RememberedRow.seq)))]


def remembered_from(store: Store, ledger: str, name: str) -> list[RememberedRow]:
    with store.reading() as session:
        return list(session.exec(select(RememberedRow).where(*_of(ledger, [name])).order_by(col(RememberedRow.seq))))


def confirm(session: Session, ledger: str, names: Iterable[str], commit: str) -> None:
    """Lets the readings' answers count, because the commit wrote lines of theirs."""
    session.exec(update(RememberedRow).where(*_of(ledger, set(names)), ~_COUNTS).values(commit=commit))


def unconfirm(session: Session, commit: str) -> None:
    session.exec(update(RememberedRow).where(col(RememberedRow.commit) == commit).values(commit=None))


def _of(ledger: str, names: Collection[str]) -> tuple[sa.ColumnElement[bool], ...]:
    return col(RememberedRow.ledger) == ledger, col(RememberedRow.reading).in_(names)
