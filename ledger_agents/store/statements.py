"""Stores statements as they were read."""

import datetime as dt
from collections.abc import Iterable, Sequence

import msgspec
from sqlmodel import Session, col, delete, select

from ledger_agents.domain.reconciliation import Reconciliation
from ledger_agents.domain.record import Record, digest, short_id
from ledger_agents.domain.statement import Line, Statement, period_of
from ledger_agents.store.database import Store
from ledger_agents.store.queue_tables import StatementRow

_ID_LENGTH = 16
NEARBY = dt.timedelta(days=10)  # the bank may move a line by this much
CORRECTED_WITHIN = dt.timedelta(days=120)


class Received(Record, frozen=True):
    id: str
    statement: Statement
    run: str
    actor: str

    @property
    def reading(self) -> str:
        return reading_id(self.statement.source or self.id, self.statement.account)


class AccountStatus(Record, frozen=True):
    """How an account stands with its current statements. It is worked out when it is asked for."""

    written: Reconciliation  # the ledger as it is
    planned: Reconciliation  # with all that waits approved
    statements: tuple[str, ...]
    reconciled_through: dt.date | None
    missing: tuple[str, ...] = ()  # the keys of its lines that are not cleared and have no proposal
    lines: tuple[Line, ...] = ()  # of its statements, each once


def id_of(statement: Statement) -> str:
    """Returns an id that is the same for every reading of the same part of the same file."""
    period = [(line.date, line.row) for line in statement.lines[:1] + statement.lines[-1:]]
    identity = [statement.source, statement.account, statement.currency, statement.start, statement.end, period]
    return digest(identity)[:_ID_LENGTH]


def reading_id(file: str, account: str) -> str:
    """Returns the id by which a user names all that a file, given by its hash, holds for one account."""
    return short_id([file, account])


def received(store: Store, ledger: str, ids: Iterable[str]) -> list[Received]:
    with store.reading() as session:
        rows = [row for name in sorted(set(ids)) if (row := session.get(StatementRow, (ledger, name)))]
    return [Received(row.id, msgspec.json.decode(row.body, type=Statement), row.run, row.actor) for row in rows]


def every(store: Store, ledger: str, account: str | None = None) -> list[Received]:
    """Returns all of the ledger's statements, or those of one account, oldest first."""
    query = select(StatementRow.id, StatementRow.body, StatementRow.run, StatementRow.actor)
    query = query.where(StatementRow.ledger == ledger, *([StatementRow.account == account] if account else []))
    with store.reading() as session:
        rows = session.exec(query.order_by(StatementRow.last_date, StatementRow.id)).all()
    return [Received(name, msgspec.json.decode(body, type=Statement), run, actor) for name, body, run, actor in rows]


def mentioning(store: Store, ledger: str, text: str, apart_from: str) -> list[Received]:
    """Returns the statements whose record holds the text, oldest first, except for those of one account."""
    query = select(StatementRow.id).where(
        StatementRow.ledger == ledger, StatementRow.account != apart_from, col(StatementRow.body).contains(text)
    )
    with store.reading() as session:
        ids = session.exec(query).all()
    return sorted(received(store, ledger, ids), key=lambda each: period_of(each.statement))


def origins(store: Store, ledger: str) -> list[tuple[str, str]]:
    """Returns each statement's id, with the run that last handed it in."""
    query = select(StatementRow.id, StatementRow.run).where(StatementRow.ledger == ledger).order_by(StatementRow.id)
    with store.reading() as session:
        return [(name, run) for name, run in session.exec(query)]


def receive(session: Session, ledger: str, new: Received) -> None:
    body = msgspec.json.encode(new.statement).decode()
    first, last = (date.isoformat() for date in period_of(new.statement))
    if _corrects(new.statement):  # the statement that it corrects must find it too, if that is handed in again
        first = _reach(new.statement)[0]
    place = {"account": new.statement.account, "first_date": first, "last_date": last}
    session.merge(StatementRow(ledger=ledger, id=new.id, run=new.run, actor=new.actor, body=body, **place))


def remove(session: Session, ledger: str, ids: Iterable[str]) -> None:
    session.exec(delete(StatementRow).where(col(StatementRow.ledger) == ledger, col(StatementRow.id).in_(list(ids))))


def near(store: Store, ledger: str, statements: Sequence[Statement]) -> list[Statement]:
    """Returns the other stored statements of the same accounts and about the same days."""
    reaches = [(statement.account, *_reach(statement)) for statement in statements]
    ids: set[str] = set()
    with store.reading() as session:
        for account in {account for account, _, _ in reaches}:
            days = [(first, last) for name, first, last in reaches if name == account]
            query = select(StatementRow.id, StatementRow.first_date, StatementRow.last_date).where(
                StatementRow.ledger == ledger, StatementRow.account == account, StatementRow.last_date >= min(days)[0]
            )
            ids |= {name for name, start, end in session.exec(query) if any(a <= end and start <= b for a, b in days)}
    ids -= {id_of(statement) for statement in statements if statement.order}
    return [each.statement for each in received(store, ledger, ids)]


def _corrects(statement: Statement) -> bool:
    return bool(statement.deletes) or any(line.corrects for line in statement.lines)


def _reach(statement: Statement) -> tuple[str, str]:
    """Returns the first and last day on which another statement may list the same lines."""
    first, last = period_of(statement)
    back = CORRECTED_WITHIN if _corrects(statement) else NEARBY
    return (max(first, dt.date.min + back) - back).isoformat(), (min(last, dt.date.max - NEARBY) + NEARBY).isoformat()
