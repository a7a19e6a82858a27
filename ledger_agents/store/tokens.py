"""Access tokens. Only a hash of each secret is kept."""

import sqlalchemy as sa
from sqlmodel import Field, SQLModel, col, select

from ledger_agents.store.database import Store


class TokenRow(SQLModel, table=True):
    __tablename__ = "tokens"

    id: str = Field(primary_key=True)
    hash: str = Field(unique=True)
    name: str
    role: str
    # Main files, not names: a name that is later given to another ledger must not open it. None allows all.
    ledgers: list[str] | None = Field(default=None, sa_type=sa.JSON)
    created: str
    revoked: str | None = None


def all_tokens(store: Store) -> list[TokenRow]:
    with store.reading() as session:
        return list(session.exec(select(TokenRow).order_by(col(TokenRow.created), col(TokenRow.name))))


def live(store: Store, **columns: str) -> TokenRow | None:
    """Returns the token with the given `id` or `hash`, unless it is revoked."""
    with store.reading() as session:
        return session.exec(select(TokenRow).filter_by(revoked=None, **columns)).first()
