"""Stores the responses to requests that had an `Idempotency-Key`, for their retries."""

import datetime as dt

import sqlalchemy as sa
from sqlmodel import Field, SQLModel, col

from ledger_agents.store.database import Store

KEPT_FOR = dt.timedelta(days=1)


class IdempotencyRow(SQLModel, table=True):
    __tablename__ = "idempotency_keys"

    caller: str = Field(primary_key=True)
    key: str = Field(primary_key=True)
    request: str  # a digest of what was asked
    answer: str
    created: str = Field(index=True)


def _time(ago: dt.timedelta = dt.timedelta()) -> str:
    return (dt.datetime.now(dt.UTC) - ago).isoformat(timespec="seconds")


def recall(store: Store, caller: str, key: str) -> IdempotencyRow | None:
    with store.reading() as session:
        row = session.get(IdempotencyRow, (caller, key))
    return row if row and row.created >= _time(ago=KEPT_FOR) else None


def remember(store: Store, caller: str, key: str, request: str, answer: str) -> None:
    with store.writing() as session:
        session.connection().execute(sa.delete(IdempotencyRow).where(col(IdempotencyRow.created) < _time(ago=KEPT_FOR)))
        session.merge(IdempotencyRow(caller=caller, key=key, request=request, answer=answer, created=_time()))
