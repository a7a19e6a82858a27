"""Stores each run, with the document that it returned."""

import json
import secrets
from collections.abc import Collection
from typing import Literal

import sqlalchemy as sa
from sqlalchemy.orm import defer
from sqlmodel import Field, SQLModel, col, select

from ledger_agents.domain.errors import NotFound, Refusal
from ledger_agents.store import run_documents
from ledger_agents.store.audit import PAGE, storable
from ledger_agents.store.database import Store, timestamp
from ledger_agents.store.packed import PackedText

Kind = Literal[
    "reconcile", "replan", "propose", "approve", "reject", "reopen", "discard", "withdraw", "edit", "answer", "undo"
]
State = Literal["queued", "running", "done", "failed"]


class RunRow(SQLModel, table=True):
    __tablename__ = "runs"
    __table_args__ = (sa.Index("ix_runs_ledger", "ledger", "seq"),)

    seq: int | None = Field(default=None, primary_key=True)
    id: str = Field(unique=True)
    ledger: str
    kind: str
    actor: str
    started: str
    state: str
    summary: str = ""
    document: str | None = Field(default=None, sa_type=PackedText)  # JSON: the result, or the refusal


def new_id() -> str:
    return secrets.token_hex(6)


def begin(store: Store, run: str, ledger: str, kind: Kind, actor: str, state: State = "running") -> None:
    """Records a run's start. A run that was queued, or is tried again after a crash, keeps its row."""
    with store.writing() as session:
        row = session.exec(select(RunRow).where(RunRow.id == run)).first()
        row = row or RunRow(id=run, ledger=ledger, kind=kind, actor=storable(actor), started=timestamp(), state=state)
        row.state = row.state if row.state == "done" else state
        session.add(row)


def finish(store: Store, run: str, state: State, summary: str, document: str | None) -> None:
    """Records a run's result, unless it is done already: a worker that only seemed dead may finish second."""
    is_due = (col(RunRow.id) == run) & (col(RunRow.state) != "done")
    with store.writing() as session:
        if (ledger := session.exec(select(RunRow.ledger).where(is_due)).first()) is not None:
            body = document and run_documents.stored(session, ledger, document)
            update = sa.update(RunRow).where(is_due).values(state=state, summary=storable(summary), document=body)
            session.connection().execute(update)


def fail(store: Store, run: str, refusal: Refusal) -> None:
    finish(store, run, "failed", refusal.message, json.dumps(refusal.document()))


def get(store: Store, run: str) -> RunRow:
    with store.reading() as session:
        row = session.exec(select(RunRow).where(RunRow.id == storable(run))).first()
        if row and row.document:
            session.expunge(row)  # so that the whole document is not written back
            row.document = run_documents.whole(session, row.document)
    if row is None:
        raise NotFound("unknown-run", f"There is no run {run!r}. The audit log lists recent ones.")
    return row


def recent(
    store: Store, ledger: str, kinds: Collection[Kind] = (), *, before: int | None = None, limit: int = PAGE
) -> list[RunRow]:
    """Returns runs without their documents, newest first. For the next page, pass the last `seq` as `before`."""
    query = select(RunRow).where(RunRow.ledger == ledger).options(defer(RunRow.document))  # type: ignore[arg-type]
    if kinds:
        query = query.where(col(RunRow.kind).in_(kinds))
    if before is not None:
        query = query.where(col(RunRow.seq) < before)
    with store.reading() as session:
        return list(session.exec(query.order_by(col(RunRow.seq).desc()).limit(limit)))
