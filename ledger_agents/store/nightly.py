"""Stores each nightly run, its report on each ledger, and the files last seen in each inbox."""

from collections.abc import Mapping

import sqlalchemy as sa
from sqlmodel import Field, SQLModel, col, select

from ledger_agents.store import audit
from ledger_agents.store.commits import Commit, State
from ledger_agents.store.database import Store, timestamp
from ledger_agents.store.packed import PackedText

NIGHTS_KEPT = 400  # the audit log has the rest
MOVED = "ledger-moved"  # the kind of the audit row that names a ledger's former path


class Night(SQLModel, table=True):
    __tablename__ = "nights"

    seq: int | None = Field(default=None, primary_key=True)
    id: str = Field(unique=True)
    started: str
    finished: str | None = None
    unsent: str | None = None  # why the digest could not be sent


class Report(SQLModel, table=True):
    __tablename__ = "night_reports"

    night: str = Field(primary_key=True)
    ledger: str = Field(primary_key=True)
    name: str
    body: str | None = Field(default=None, sa_type=PackedText)  # JSON, once the ledger is done


class InboxRow(SQLModel, table=True):
    __tablename__ = "inboxes"

    ledger: str = Field(primary_key=True)
    body: str


def begin(store: Store, night: str, ledgers: Mapping[str, str]) -> None:
    """Records the night and the ledgers that are due, unless it has begun already. Removes the oldest nights."""
    with store.writing() as session:
        if session.exec(select(Night).where(Night.id == night)).first():
            return
        old = session.exec(select(Night.id).order_by(col(Night.seq).desc()).offset(NIGHTS_KEPT - 1)).all()
        session.connection().execute(sa.delete(Report).where(col(Report.night).in_(old)))
        session.connection().execute(sa.delete(Night).where(col(Night.id).in_(old)))
        session.add(Night(id=night, started=timestamp()))
        session.add_all(Report(night=night, ledger=main, name=name) for name, main in ledgers.items())


def finish(store: Store, night: str, unsent: str | None) -> None:
    with store.writing() as session:
        session.connection().execute(
            sa.update(Night).where(col(Night.id) == night).values(finished=timestamp(), unsent=unsent)
        )


def has(store: Store, night: str) -> bool:
    with store.reading() as session:
        return session.exec(select(Night.seq).where(Night.id == night)).first() is not None


def get(store: Store, night: str) -> Night:
    with store.reading() as session:
        return session.exec(select(Night).where(Night.id == night)).one()


def latest(store: Store, *, before: int | None = None) -> Night | None:
    query = select(Night).order_by(col(Night.seq).desc()).limit(1)
    with store.reading() as session:
        return session.exec(query if before is None else query.where(col(Night.seq) < before)).first()


def reports(store: Store, night: str) -> list[Report]:
    with store.reading() as session:
        return list(session.exec(select(Report).where(Report.night == night).order_by(col(Report.name))))


def due(store: Store, night: str) -> dict[str, str]:
    """Returns the main file of each ledger that has no report yet, by name."""
    query = select(Report.name, Report.ledger).where(Report.night == night, col(Report.body).is_(None))
    with store.reading() as session:
        return dict(session.exec(query.order_by(col(Report.name))).all())


def count_due(store: Store, night: str) -> int:
    query = select(sa.func.count()).select_from(Report).where(Report.night == night, col(Report.body).is_(None))
    with store.reading() as session:
        return session.exec(query).one()


def is_due(store: Store, night: str, ledger: str) -> bool:
    with store.reading() as session:
        row = session.get(Report, (night, ledger))
    return row is not None and row.body is None


def report(store: Store, night: str, bodies: Mapping[str, str]) -> None:
    """Stores each ledger's report. If a job is done twice, its first report is kept."""
    update = sa.update(Report).where(col(Report.night) == night, col(Report.body).is_(None))
    with store.writing() as session:
        for main, body in bodies.items():
            session.connection().execute(update.where(col(Report.ledger) == main).values(body=body))


def inbox(store: Store, ledger: str) -> str | None:
    with store.reading() as session:
        row = session.get(InboxRow, ledger)
    return row.body if row else None


def set_inbox(store: Store, ledger: str, body: str) -> None:
    with store.writing() as session:
        session.merge(InboxRow(ledger=ledger, body=body))


def _paths(store: Store, ledger: str) -> set[str]:
    """Returns the ledger's path, and those from which it was moved."""
    paths = {ledger}
    for row in audit.matching(store, [audit.TABLE.c.run == "", audit.TABLE.c.kind == MOVED], newest_first=True):
        if row.ledger in paths and not row.changed:
            paths.add(row.detail["from"])
    return paths


def ever_written(store: Store, ledger: str) -> set[str]:
    """Returns the ids of all proposals that were ever committed, including those undone since."""
    query = select(Commit.proposals).where(
        col(Commit.ledger).in_(_paths(store, ledger)), Commit.state == State.COMMITTED
    )
    with store.reading() as session:
        return {proposal for proposals in session.exec(query) for proposal in proposals}


def ever_rejected(store: Store, ledger: str) -> set[str]:
    """Returns the ids of all proposals that were ever rejected, including those reopened since."""
    rows = audit.matching(store, [audit.TABLE.c.ledger.in_(_paths(store, ledger)), audit.TABLE.c.kind == "reject"])
    return {name for row in rows if not row.changed for name in row.detail["proposals"]}
