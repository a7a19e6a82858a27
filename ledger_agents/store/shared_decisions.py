"""Stores which decisions a ledger's decisions file held when it was last compared with the database."""

from collections.abc import Set

import msgspec
from sqlmodel import Field, Session, SQLModel

from ledger_agents.store.database import Store


class SharedRow(SQLModel, table=True):
    __tablename__ = "shared_decisions"

    ledger: str = Field(primary_key=True)
    body: str


def last_shared(store: Store, ledger: str) -> set[str]:
    with store.reading() as session:
        row = session.get(SharedRow, ledger)
    return msgspec.json.decode(row.body, type=set[str]) if row else set()


def set_shared(session: Session, ledger: str, names: Set[str]) -> None:
    session.merge(SharedRow(ledger=ledger, body=msgspec.json.encode(sorted(names)).decode()))
