"""The ledgers that were given a name with `ledger add`."""

from sqlmodel import Field, Session, SQLModel, col, select

from ledger_agents.store.database import Store


class LedgerRow(SQLModel, table=True):
    __tablename__ = "ledgers"

    name: str = Field(primary_key=True)
    path: str = Field(unique=True)


def all_ledgers(store: Store) -> dict[str, str]:
    """Returns each main file's path, by the ledger's name."""
    with store.reading() as session:
        return {row.name: row.path for row in session.exec(select(LedgerRow).order_by(col(LedgerRow.name)))}


def path_of(store: Store, name: str) -> str | None:
    with store.reading() as session:
        row = session.get(LedgerRow, name) if name.isprintable() else None
        return row.path if row else None


def add(store: Store, name: str, path: str) -> None:
    with store.writing() as session:
        session.merge(LedgerRow(name=name, path=path))


def remove(session: Session, name: str) -> None:
    session.delete(session.get_one(LedgerRow, name))
