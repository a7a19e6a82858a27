"""Stores proposals, both waiting and decided."""

import datetime as dt
from collections.abc import Collection, Iterable, Sequence
from typing import Any, Literal

import msgspec
import sqlalchemy as sa
from sqlmodel import Session, SQLModel

from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import LineQuestion, Proposal
from ledger_agents.domain.record import Record, digest
from ledger_agents.store import answers, readings
from ledger_agents.store.database import Store, batches, timestamp
from ledger_agents.store.queue_tables import ProposalRow, QueueState

Status = Literal["waiting", "blocked", "applied", "rejected"]
OPEN: tuple[Status, ...] = ("waiting", "blocked")

_TABLE = SQLModel.metadata.tables[ProposalRow.__tablename__]
_COLUMNS = ("status", "commit", "decided_by", "decided_at")


class Queued(Record, frozen=True):
    """A proposal with the reviewer's findings, its origin and its status."""

    proposal: Proposal
    findings: tuple[Finding, ...]
    version: str  # changes when what a person would be approving changes
    run: str  # the run that brought the proposal in
    proposers: tuple[str, ...]
    statements: tuple[str, ...] = ()  # the ids of the statements that list its lines
    status: Status = "waiting"
    commit: str | None = None
    decided_by: str | None = None
    decided_at: str | None = None
    for_line: bool = False  # this text was approved by approving a bank line that awaited it

    @property
    def open_question(self) -> LineQuestion | None:
        return self.proposal.question if self.status in OPEN else None


def _read(
    store: Store, ledger: str, *tests: sa.ColumnElement[bool], offset: int = 0, limit: int | None = None
) -> list[Queued]:
    query = sa.select(_TABLE.c.body, *(_TABLE.c[name] for name in _COLUMNS)).where(_TABLE.c.ledger == ledger, *tests)
    query = query.order_by(_TABLE.c.first_date, _TABLE.c.id).offset(offset).limit(limit)
    with store.reading() as session:
        rows = session.connection().execute(query).all()
    return [
        msgspec.json.decode(body, type=Queued).replace(**dict(zip(_COLUMNS, rest, strict=True))) for body, *rest in rows
    ]


def with_status(
    store: Store, ledger: str, statuses: Collection[Status], offset: int = 0, limit: int | None = None
) -> list[Queued]:
    """Returns the proposals with one of the statuses, oldest first."""
    return _read(store, ledger, _TABLE.c.status.in_(statuses), offset=offset, limit=limit)


def by_ids(store: Store, ledger: str, ids: Iterable[str]) -> dict[str, Queued]:
    wanted = batches([name for name in ids if name.isprintable()])
    return {item.proposal.id: item for batch in wanted for item in _read(store, ledger, _TABLE.c.id.in_(batch))}


def spanning(store: Store, ledger: str, first: dt.date, last: dt.date) -> list[Queued]:
    """Returns the proposals of any status whose dates overlap the period."""
    return _read(store, ledger, _overlaps(first, last))


def open_or_spanning(store: Store, ledger: str, first: dt.date, last: dt.date) -> list[Queued]:
    """Returns the open proposals, and the others whose dates overlap the period."""
    return _read(store, ledger, _TABLE.c.status.in_(OPEN) | _overlaps(first, last))


def _overlaps(first: dt.date, last: dt.date) -> sa.ColumnElement[bool]:
    return sa.and_(_TABLE.c.first_date <= last.isoformat(), _TABLE.c.last_date >= first.isoformat())


def digest_of(store: Store, ledger: str, statuses: Collection[Status]) -> str:
    """Returns a digest of the proposals with one of the statuses."""
    query = sa.select(_TABLE.c.status, _TABLE.c.body).where(_TABLE.c.ledger == ledger, _TABLE.c.status.in_(statuses))
    with store.reading() as session:
        return digest([tuple(row) for row in session.connection().execute(query.order_by(_TABLE.c.id))])


def counts(store: Store, ledger: str) -> dict[Status, int]:
    query = sa.select(_TABLE.c.status, sa.func.count()).where(_TABLE.c.ledger == ledger).group_by(_TABLE.c.status)
    with store.reading() as session:
        return dict(session.connection().execute(query).all())


def put(session: Session, ledger: str, items: Sequence[Queued]) -> None:
    remove(session, ledger, [item.proposal.id for item in items])
    if items:
        session.connection().execute(_TABLE.insert(), [_row(ledger, item) for item in items])


def remove(session: Session, ledger: str, ids: Sequence[str]) -> None:
    for batch in batches(ids):
        session.connection().execute(_TABLE.delete().where(_TABLE.c.ledger == ledger, _TABLE.c.id.in_(batch)))


def decide(
    session: Session, ledger: str, ids: Sequence[str], status: Status, actor: str | None, commit: str | None = None
) -> None:
    now = timestamp() if actor else None
    update = _TABLE.update().values(status=status, commit=commit, decided_by=actor, decided_at=now)
    for batch in batches(ids):
        session.connection().execute(update.where(_TABLE.c.ledger == ledger, _TABLE.c.id.in_(batch)))


def record_commit(
    session: Session, *, ledger: str, proposals: Sequence[str], commit: str, actor: str, undoes: str | None
) -> None:
    """Marks a commit's proposals as written, and those that it undoes as waiting.

    The caller passes the commit's own transaction, so that the queue and the ledger cannot disagree.
    """
    decide(session, ledger, proposals, "applied", actor, commit)
    if undoes:
        answers.forget_those_of(session, undoes)
        readings.unconfirm(session, undoes)
        taken_back = session.connection().execute(sa.select(_TABLE.c.id).where(_TABLE.c.commit == undoes))
        decide(session, ledger, taken_back.scalars().all(), "waiting", None)


def has_planned(store: Store, ledger: str) -> bool:
    """Whether any open proposal came from the reconciler, rather than from proposed text."""
    query = sa.select(_TABLE.c.id).where(
        _TABLE.c.ledger == ledger, _TABLE.c.status.in_(OPEN), _TABLE.c.action != "text"
    )
    with store.reading() as session:
        return session.connection().execute(query.limit(1)).first() is not None


def planned_for(store: Store, ledger: str) -> str:
    """Returns the state of the books and rules that the queue was planned for."""
    with store.reading() as session:
        state = session.get(QueueState, ledger)
    return state.planned_for if state else ""


def set_planned_for(session: Session, ledger: str, state: str) -> None:
    """Records the state that the queue was planned for. An empty state forces a new plan."""
    session.merge(QueueState(ledger=ledger, planned_for=state))


def _row(ledger: str, item: Queued) -> dict[str, Any]:
    proposal = item.proposal
    dates = [line.date for line in proposal.lines] + [change.entry.date for change in proposal.changes]
    return {
        "ledger": ledger,
        "id": proposal.id,
        "action": proposal.action,
        "first_date": min(dates, default=dt.date.max).isoformat(),
        "last_date": max(dates, default=dt.date.max).isoformat(),
        "body": msgspec.json.encode(item).decode(),
    } | {name: getattr(item, name) for name in _COLUMNS}
