"""The record of each write to a ledger."""

import datetime as dt
from enum import StrEnum

import sqlalchemy as sa
from sqlmodel import Field, Session, SQLModel, col, select

from ledger_agents.domain.errors import NotFound
from ledger_agents.store.audit import PAGE, storable
from ledger_agents.store.database import Store


class State(StrEnum):
    PREPARED = "prepared"  # the files may or may not have been written
    COMMITTED = "committed"
    ABANDONED = "abandoned"


class Commit(SQLModel, table=True):
    __tablename__ = "commits"
    __table_args__ = (sa.Index("ix_commits_ledger", "ledger", "state", "seq"),)

    seq: int | None = Field(default=None, primary_key=True)
    id: str = Field(unique=True)
    time: dt.datetime
    ledger: str
    state: str
    run: str
    actor: str
    summary: str
    proposals: list[str] = Field(sa_type=sa.JSON)
    undoes: str | None = None
    undone_by: str | None = None


class CommitPlan(SQLModel, table=True):
    """A commit's changes, in the writer's encoding. They have their own table so that listing commits is cheap."""

    __tablename__ = "commit_plans"

    id: str = Field(primary_key=True, foreign_key="commits.id")
    plan: bytes


def find(session: Session, commit_id: str) -> Commit | None:
    """Returns the commit in any state, or None."""
    return session.exec(select(Commit).where(Commit.id == storable(commit_id))).first()


def get(store: Store, commit_id: str) -> Commit:
    with store.reading() as session:
        found = find(session, commit_id)
    if found is None or found.state != State.COMMITTED:
        raise NotFound("unknown-commit", f"There is no commit {commit_id!r}. The audit log lists them.")
    return found


def history(store: Store, ledger: str, *, before: int | None = None, limit: int = PAGE) -> list[Commit]:
    """Returns the finished commits, newest first. For the next page, pass the last `seq` as `before`."""
    query = select(Commit).where(Commit.ledger == ledger, Commit.state == State.COMMITTED)
    if before is not None:
        query = query.where(col(Commit.seq) < before)
    with store.reading() as session:
        return list(session.exec(query.order_by(col(Commit.seq).desc()).limit(limit)))


def plans(store: Store, ledger: str, state: State, *, since: int | None = None) -> list[bytes]:
    """Returns the plans of the commits in this state, oldest first, from the commit whose `seq` is `since`."""
    query = select(CommitPlan.plan).join(Commit).where(Commit.ledger == ledger, Commit.state == state)
    with store.reading() as session:
        return list(session.exec(query.where(col(Commit.seq) >= (since or 0)).order_by(col(Commit.seq))))
