"""Keeps results that are slow to work out. A row may be deleted at any time."""

from sqlmodel import Field, SQLModel

from ledger_agents.store.database import Store


class CacheRow(SQLModel, table=True):
    __tablename__ = "cache"

    ledger: str = Field(primary_key=True)
    name: str = Field(primary_key=True)
    key: str  # a digest of the result's inputs
    body: str


def get(store: Store, ledger: str, name: str, key: str) -> str | None:
    """Returns the result, if it was worked out from the inputs that `key` stands for."""
    with store.reading() as session:
        row = session.get(CacheRow, (ledger, name))
        return row.body if row and row.key == key else None


def put(store: Store, ledger: str, name: str, key: str, body: str) -> None:
    with store.writing() as session:
        session.merge(CacheRow(ledger=ledger, name=name, key=key, body=body))
