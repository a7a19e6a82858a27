"""The tables of proposals, statements and answers. Records are JSON with named fields."""

import sqlalchemy as sa
from sqlmodel import Field, SQLModel

from ledger_agents.store.packed import PackedText


class ProposalRow(SQLModel, table=True):
    __tablename__ = "proposals"
    __table_args__ = (
        sa.Index("ix_proposals_status", "ledger", "status", "first_date", "id"),
        sa.Index("ix_proposals_commit", "commit"),
    )

    ledger: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    status: str
    action: str
    first_date: str  # of its lines and entries
    last_date: str
    body: str = Field(sa_type=PackedText)
    commit: str | None = None
    decided_by: str | None = None
    decided_at: str | None = None


class StatementRow(SQLModel, table=True):
    __tablename__ = "statements"
    __table_args__ = (sa.Index("ix_statements_days", "ledger", "account", "last_date"),)

    ledger: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    run: str
    actor: str
    body: str = Field(sa_type=PackedText)
    account: str
    first_date: str
    last_date: str
    series: str  # of the pieces that are its lines


class AnswerRow(SQLModel, table=True):
    __tablename__ = "line_answers"

    ledger: str = Field(primary_key=True)
    key: str = Field(primary_key=True)
    proposal: str
    commit: str | None = None
    body: str


class QueueState(SQLModel, table=True):
    __tablename__ = "queue_states"

    ledger: str = Field(primary_key=True)
    planned_for: str  # the state of the ledger and rules for which the waiting proposals hold
