"""The audit log: append-only, and each row's hash covers the row before it."""

import datetime as dt
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec
import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, ValidationError
from sqlmodel import Field, Session, SQLModel

from ledger_agents.domain.record import sha256
from ledger_agents.store import audit_heads
from ledger_agents.store.audit_heads import Head
from ledger_agents.store.database import Store

Agent = Literal["reader", "reconciler", "writer", "reviewer", "person"]

START = Head(0, "0" * 64)
GAP = "log-gap"  # the kind of the row that records a head which the database no longer holds
PAGE = 50
_BATCH = 500


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """An audit row before it is stored: it has no number, time or hash yet."""

    run: str
    ledger: str
    agent: Agent
    kind: str
    actor: str = ""
    given: str = ""
    said: str = ""
    detail: Mapping[str, Any] = field(default_factory=dict)
    hashes: Mapping[str, str | None] = field(default_factory=dict)
    seconds: float = 0.0


class AuditRow(SQLModel, table=True):
    """The audit table. Times and JSON are kept as the exact text that was hashed."""

    __tablename__ = "audit"
    __table_args__ = (sa.Index("ix_audit_run", "run", "seq"), sa.Index("ix_audit_ledger", "ledger", "seq"))

    seq: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    at: str
    run: str
    ledger: str
    agent: str
    kind: str
    actor: str
    given: str
    said: str
    detail: str
    hashes: str
    seconds: float
    previous: str
    hash: str


class Turn(BaseModel):
    """A row of the audit log: an agent's turn, a person's decision or a step of a commit."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    seq: int
    at: str  # ISO 8601, in UTC
    run: str
    ledger: str
    agent: str
    kind: str
    actor: str
    given: str
    said: str
    detail: dict[str, Any]
    hashes: dict[str, str | None]
    seconds: float
    hash: str
    changed: bool = False  # after it was written: it fails its own hash, or the next row does not follow from it


TABLE = SQLModel.metadata.tables["audit"]
COLUMNS = tuple(map(str, TABLE.c.keys()))
_NEXT = TABLE.alias("next")
_WITH_NEXT = sa.select(TABLE, _NEXT.c.previous.label("expected")).outerjoin(_NEXT, _NEXT.c.seq == TABLE.c.seq + 1)
_LAST = sa.select(TABLE.c.seq, TABLE.c.hash).order_by(TABLE.c.seq.desc()).limit(1)


def append(store: Store, event: Event) -> int:
    """Stores the event durably, and returns its row's number."""
    with store.writing() as session:
        return append_in(store, session, event)


def append_in(store: Store, session: Session, event: Event) -> int:
    """Stores the event inside the caller's `store.writing()`, and returns its row's number."""
    connection = session.connection()
    last = Head(*(connection.execute(_LAST).first() or START))
    if "head" not in session.info:  # the transaction's first row
        outside = audit_heads.read(store)
        held = [head for head in outside if head == last or holds(connection, head)]
        sa.event.listen(session, "after_commit", lambda _: audit_heads.advance(store, session.info["head"], held))
        # New rows take the lost rows' numbers, so a row marks where the log was cut.
        for lost in [head for head in outside if head not in held and not _records_loss(connection, head)]:
            last = _insert(connection, last, _gap_event(lost))
    last = session.info["head"] = _insert(connection, last, event)
    return last.seq


def _gap_event(lost: Head) -> Event:
    said = f"The log had reached row {lost.seq}, which the database no longer holds."
    return Event(run="", ledger="", agent="writer", kind=GAP, given=str(lost), said=said)


def row_hash(columns: Sequence[object]) -> str:
    """Returns the hash of a row's other columns, in order, as a compact JSON array."""
    return sha256(msgspec.json.encode(columns))


def holds(connection: sa.Connection, head: Head) -> bool:
    query = sa.select(TABLE.c.seq).where(TABLE.c.seq == head.seq, TABLE.c.hash == head.hash)
    return connection.execute(query).first() is not None


def _records_loss(connection: sa.Connection, head: Head) -> bool:
    query = sa.select(TABLE.c.seq).where(TABLE.c.run == "", TABLE.c.kind == GAP, TABLE.c.given == str(head))
    return connection.execute(query).first() is not None


def _insert(connection: sa.Connection, last: Head, event: Event) -> Head:
    at = dt.datetime.now(dt.UTC).isoformat(timespec="milliseconds")
    texts = (event.run, event.ledger, event.agent, event.kind, event.actor, event.given, event.said)
    documents = (_json(event.detail), _json(event.hashes))
    seconds = round(event.seconds, 4) if event.seconds > 0 else 0
    columns = (last.seq + 1, at, *map(storable, texts + documents), float(seconds), last.hash)
    head = Head(last.seq + 1, row_hash(columns))
    connection.execute(TABLE.insert(), dict(zip(COLUMNS, (*columns, head.hash), strict=True)))
    return head


def _json(value: Mapping[str, object]) -> str:
    return json.dumps(dict(value), default=msgspec.to_builtins, ensure_ascii=False, separators=(",", ":"))


def storable(text: str) -> str:
    """Replaces NUL, which PostgreSQL refuses, and lone surrogates, which both databases refuse."""
    return text.encode(errors="replace").decode().replace("\0", "\N{REPLACEMENT CHARACTER}")


def turns(store: Store, run: str) -> list[Turn]:
    return rows_after(store, run, 0)


def rows_after(store: Store, run: str, seq: int) -> list[Turn]:
    """Returns the run's rows after number `seq`, so that a caller can follow a run in progress."""
    return list(matching(store, [TABLE.c.run == storable(run), TABLE.c.seq > seq]))


def matching(store: Store, tests: Sequence[sa.ColumnElement[bool]], *, newest_first: bool = False) -> Iterator[Turn]:
    """Yields the rows that pass the tests. Each batch is its own query, so the caller may stop at any row."""
    query = _WITH_NEXT.where(*tests).order_by(TABLE.c.seq.desc() if newest_first else TABLE.c.seq).limit(PAGE)
    batch = query
    while True:
        with store.reading() as session:
            rows = session.connection().execute(batch).all()
        yield from (_turn(row[:-1], row[-1]) for row in rows)
        if len(rows) < PAGE:
            return
        batch = query.where(TABLE.c.seq < rows[-1][0] if newest_first else TABLE.c.seq > rows[-1][0])


def stream(store: Store, ledger: str | None = None, since: int | None = None) -> Iterator[Sequence[Any]]:
    """Yields the rows' columns as stored, oldest first from row `since`, in constant memory."""
    query = sa.select(TABLE).order_by(TABLE.c.seq).execution_options(yield_per=_BATCH)
    if since is not None:
        query = query.where(TABLE.c.seq >= since)
    with store.reading() as session:
        yield from session.connection().execute(query.where(TABLE.c.ledger == ledger) if ledger else query)


def fields_of(columns: Sequence[Any]) -> dict[str, Any]:
    """Returns a row's columns by name, in the order in which they are hashed, with their JSON decoded."""
    values = dict(zip(COLUMNS, columns, strict=True))
    return values | {name: _document(values[name]) for name in ("detail", "hashes")}


def _document(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, TypeError, RecursionError):  # a row that was tampered with must still be readable
        return {"unreadable": str(text)}


def _turn(columns: Sequence[Any], expected: str | None) -> Turn:
    """Returns the row as a turn. `expected` is the hash that the next row has for this row."""
    fields = fields_of(columns)
    try:
        return Turn(**fields, changed=row_hash(columns[:-1]) != columns[-1] or expected not in (None, columns[-1]))
    except ValidationError:  # the product stores no such row
        texts = {name: str(value) for name, value in zip(COLUMNS, columns, strict=True)}
        unreadable = {"unreadable": [texts["detail"], texts["hashes"]]}
        return Turn.model_validate(texts | {"detail": unreadable, "hashes": {}, "seconds": 0, "changed": True})
