"""The audit log: append-only, and each row's hash covers the row before it."""

import datetime as dt
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec
import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict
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


TABLE = SQLModel.metadata.tables["audit"]
COLUMNS = tuple(map(str, TABLE.c.keys()))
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
        sa.event.listen(session, "after_commit", lambda _: audit_heads.advance(store, session.info["head"], outside))
        # Moving the head on would hide a cut-off tail, so the loss goes into the chain first.
        for lost in [head for head in outside if head != last and not _accounted_for(connection, head)]:
            last = _insert(connection, last, _gap_event(lost))
    last = session.info["head"] = _insert(connection, last, event)
    return last.seq


def _gap_event(lost: Head) -> Event:
    said = f"The log had reached row {lost.seq}, which the database no longer holds."
    return Event(run="", ledger="", agent="writer", kind=GAP, given=str(lost), said=said)


def row_hash(columns: Sequence[object]) -> str:
    """Returns the hash of a row's other columns, in order, as a compact JSON array."""
    return sha256(msgspec.json.encode(columns))


def _accounted_for(connection: sa.Connection, head: Head) -> bool:
    """Whether the log holds the head's row, or already records its loss."""
    held = (TABLE.c.seq == head.seq) & (TABLE.c.hash == head.hash)
    recorded = (TABLE.c.run == "") & (TABLE.c.kind == GAP) & (TABLE.c.given == str(head))
    # As one query with OR, this would read the whole table.
    return any(connection.execute(sa.select(TABLE.c.seq).where(test)).first() for test in (held, recorded))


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
    return _rows(store, [TABLE.c.run == storable(run), TABLE.c.seq > seq], TABLE.c.seq.asc())


def search(
    store: Store,
    text: str = "",
    *,
    ledgers: Sequence[str] | None = None,
    before: int | None = None,
    limit: int = PAGE,
    **exactly: str | None,
) -> list[Turn]:
    """Returns matching rows, newest first. `exactly` filters by column, and `before` is the `seq` to start below."""
    tests = [TABLE.c[name] == storable(value) for name, value in exactly.items() if value]
    if text:
        columns = (TABLE.c.given, TABLE.c.said, TABLE.c.detail, TABLE.c.actor, TABLE.c.run)
        tests.append(sa.or_(*(column.icontains(storable(text), autoescape=True) for column in columns)))
    if ledgers is not None:
        tests.append(TABLE.c.ledger.in_(ledgers))
    if before is not None:
        tests.append(TABLE.c.seq < before)
    return _rows(store, tests, TABLE.c.seq.desc(), limit)


def stream(store: Store, ledger: str | None = None) -> Iterator[Sequence[Any]]:
    """Yields every row's columns as stored, oldest first, in constant memory."""
    query = sa.select(TABLE).order_by(TABLE.c.seq).execution_options(yield_per=_BATCH)
    with store.reading() as session:
        yield from session.connection().execute(query.where(TABLE.c.ledger == ledger) if ledger else query)


def fields_of(columns: Sequence[Any]) -> dict[str, Any]:
    """Returns a row's columns by name, in the order in which they are hashed, with their JSON decoded."""
    values = dict(zip(COLUMNS, columns, strict=True))
    return values | {name: _document(values[name]) for name in ("detail", "hashes")}


def _document(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:  # a row that was tampered with must still be readable
        return {"unreadable": text}


def _rows(
    store: Store, tests: Sequence[sa.ColumnElement[bool]], order: sa.ColumnElement[Any], limit: int | None = None
) -> list[Turn]:
    query = sa.select(TABLE).where(*tests).order_by(order).limit(limit)
    with store.reading() as session:
        return [Turn(**fields_of(columns)) for columns in session.connection().execute(query)]
