"""Stores workers' heartbeats, and the files of the runs that wait for a worker."""

import time

import sqlalchemy as sa
from sqlmodel import Field, Session, SQLModel, col, select

from ledger_agents.store.database import Store
from ledger_agents.store.runs import RunRow


class WorkerRow(SQLModel, table=True):
    __tablename__ = "workers"

    id: str = Field(primary_key=True)
    seen: float = Field(sa_type=sa.Double)  # seconds since 1970


class QueuedFiles(SQLModel, table=True):
    """A queued run's files. The job queue cannot hold them, because it logs its arguments and keeps them."""

    __tablename__ = "queued_files"

    run: str = Field(primary_key=True)
    body: bytes


def beat(store: Store, worker: str) -> None:
    """Records that the worker is alive. It takes no lock, so a frozen writer cannot make others look dead."""
    with store.reading() as session:
        session.connection(execution_options={"isolation_level": "AUTOCOMMIT"})
        session.merge(WorkerRow(id=worker, seen=_now(store, session)))
        session.commit()


def alive(store: Store, within_seconds: float) -> set[str]:
    with store.reading() as session:
        return set(session.exec(select(WorkerRow.id).where(WorkerRow.seen >= _now(store, session) - within_seconds)))


def forget(store: Store, worker: str) -> None:
    with store.writing() as session:
        session.connection().execute(sa.delete(WorkerRow).where(col(WorkerRow.id) == worker))


def _now(store: Store, session: Session) -> float:
    """Returns the time by the database's clock, because the machines' clocks may differ."""
    if store.is_sqlite:
        return time.time()
    return float(session.connection().exec_driver_sql("SELECT extract(epoch FROM clock_timestamp())").scalar_one())


def keep_files(store: Store, run: str, body: bytes) -> None:
    with store.writing() as session:
        session.add(QueuedFiles(run=run, body=body))


def files_of(store: Store, run: str) -> bytes | None:
    with store.reading() as session:
        return session.exec(select(QueuedFiles.body).where(QueuedFiles.run == run)).first()


def drop_files(store: Store, run: str) -> None:
    with store.writing() as session:
        session.connection().execute(sa.delete(QueuedFiles).where(col(QueuedFiles.run) == run))


def runs_with_files(store: Store) -> list[str]:
    """Returns the ids of the runs whose files are still stored, oldest first."""
    query = select(RunRow.id).join(QueuedFiles, col(QueuedFiles.run) == RunRow.id).order_by(col(RunRow.seq))
    with store.reading() as session:
        return list(session.exec(query))
