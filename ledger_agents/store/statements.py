"""Stores statements as they were read. A line that several of an account's statements list is stored once."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any

import msgspec
import sqlalchemy as sa
from sqlmodel import Session, col, delete, select

from ledger_agents.domain.reconciliation import Reconciliation
from ledger_agents.domain.record import Record, digest, short_id
from ledger_agents.domain.statement import Line, Statement, period_of
from ledger_agents.store import pieces, rolling
from ledger_agents.store.database import Store, batches
from ledger_agents.store.pieces import Spans
from ledger_agents.store.queue_tables import StatementRow

_ID_LENGTH = 16
NEARBY = dt.timedelta(days=10)  # the bank may move a line by this much
CORRECTED_WITHIN = dt.timedelta(days=120)
_OVERLAPPING = sa.select(StatementRow).where(
    col(StatementRow.ledger) == sa.bindparam("ledger"),
    col(StatementRow.account) == sa.bindparam("account"),
    col(StatementRow.last_date) >= sa.bindparam("first"),
    col(StatementRow.first_date) <= sa.bindparam("last"),
)


class Received(Record, frozen=True):
    id: str
    statement: Statement
    run: str
    actor: str

    @property
    def reading(self) -> str:
        return reading_id(self.statement.source or self.id, self.statement.account)


class _Stored(Record, frozen=True):
    statement: Statement  # without the lines that are pieces
    lines: Spans = ()  # each piece is a line without its row, which differs from file to file
    row_steps: tuple[int, ...] = ()  # from each line's row to the next's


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
    """Returns those of the statements that are stored, in the order of their ids."""
    wanted = batches(sorted(set(ids)))
    found = (each for batch in wanted for each in _read(store, ledger, col(StatementRow.id).in_(batch)))
    return sorted(found, key=lambda each: each.id)


def every(store: Store, ledger: str, account: str | None = None) -> list[Received]:
    """Returns all of the ledger's statements, or those of one account, oldest first."""
    return _read(store, ledger, *([col(StatementRow.account) == account] if account else []))


def of_latest_runs(store: Store, ledger: str, also: Collection[str]) -> list[Received]:
    """Returns the statements of each run that brought an account's latest statement, and of the runs in `also`."""
    query = sa.select(StatementRow).where(col(StatementRow.ledger) == ledger)
    with store.reading() as session:
        rows = session.connection().execute(query).all()
    ages = []
    for row in rows:
        record = _decoded(row.body)
        end = row.last_date if record.lines else period_of(record.statement)[1].isoformat()
        ages.append((end, record.statement.order, row.id, (row.account, record.statement.currency), row.run))
    latest = {account_currency: run for *_, account_currency, run in sorted(ages)}
    return _read(store, ledger, col(StatementRow.run).in_({*latest.values(), *also}))


def mentioning(store: Store, ledger: str, text: str, apart_from: str) -> list[Received]:
    """Returns the statements whose file has the text in its name, oldest first, except for those of one account."""
    query = select(StatementRow.id, StatementRow.body)
    with store.reading() as session:
        rows = session.exec(query.where(StatementRow.ledger == ledger, StatementRow.account != apart_from)).all()
    ids = [name for name, body in rows if text in _decoded(body).statement.file]
    return sorted(received(store, ledger, ids), key=lambda each: period_of(each.statement))


def _read(store: Store, ledger: str, *tests: sa.ColumnElement[bool]) -> list[Received]:
    """Returns the statements that pass the tests, oldest first. A line is decoded once, however many list it."""
    query = sa.select(StatementRow).where(col(StatementRow.ledger) == ledger, *tests)
    with store.reading() as session:
        rows = session.connection().execute(query.order_by(StatementRow.last_date, StatementRow.id)).all()
        records = [_decoded(row.body) for row in rows]
        lists: dict[str, list[Spans]] = defaultdict(list)
        for row, record in zip(rows, records, strict=True):
            lists[row.series].append(record.lines)
        lines = {series: _lines(session, series, its) for series, its in lists.items()}
    pairs = zip(rows, records, strict=True)
    return [Received(row.id, _whole(record, lines[row.series]), row.run, row.actor) for row, record in pairs]


def _decoded(body: str) -> _Stored:
    return msgspec.json.decode(body, type=_Stored)


def _lines(session: Session, series: str, lists: Sequence[Spans]) -> dict[int, Line]:
    decode = msgspec.json.Decoder(Line).decode
    return {number: decode(piece) for number, piece in pieces.by_number(session, series, lists).items()}


def _whole(record: _Stored, lines: dict[int, Line]) -> Statement:
    places = zip(pieces.numbers_of(record.lines), accumulate(record.row_steps), strict=True)
    shared = [msgspec.structs.replace(lines[number], row=row) for number, row in places]
    return record.statement.replace(lines=(*record.statement.lines, *shared))


def origins(store: Store, ledger: str) -> list[tuple[str, str]]:
    """Returns each statement's id, with the run that last handed it in."""
    query = select(StatementRow.id, StatementRow.run).where(StatementRow.ledger == ledger).order_by(StatementRow.id)
    with store.reading() as session:
        return [(name, run) for name, run in session.exec(query)]


def receive(session: Session, ledger: str, new: Received) -> None:
    """Stores the statement, in the place of any with its id."""
    lines, earlier = new.statement.lines, session.get(StatementRow, (ledger, new.id))
    series = (earlier and earlier.series) or short_id(["statements", ledger, new.statement.account])
    spans = pieces.put(session, series, [msgspec.json.encode(line.replace(row=0)) for line in lines])
    steps = tuple(after - before for before, after in pairwise([0, *(line.row for line in lines)]))
    body = msgspec.json.encode(_Stored(new.statement.replace(lines=()), spans, steps)).decode()
    first, last = (date.isoformat() for date in period_of(new.statement))
    if _corrects(new.statement):  # the statement that it corrects must find it too, if that is handed in again
        first = _reach(new.statement)[0]
    place = {"account": new.statement.account, "first_date": first, "last_date": last, "series": series}
    row = StatementRow(ledger=ledger, id=new.id, run=new.run, actor=new.actor, body=body, **place)
    (session.merge if earlier else session.add)(row)


def remove(session: Session, ledger: str, ids: Iterable[str]) -> None:
    """Removes the statements, and erases the lines that no other statement lists."""
    are_these = (col(StatementRow.ledger) == ledger) & col(StatementRow.id).in_(list(ids))
    touched = set(session.exec(select(StatementRow.series).where(are_these))) - {""}
    session.exec(delete(StatementRow).where(are_these))
    for series in touched:
        left = session.exec(select(StatementRow.body).where(StatementRow.series == series)).all()
        pieces.keep_only(session, series, [_decoded(body).lines for body in left])


def near(store: Store, ledger: str, statements: Sequence[Statement]) -> list[Statement]:
    """Returns the other stored statements of the same accounts and about the same days."""
    ids = {row.id for row in _rows_near(store, ledger, statements)}
    return _others(store, ledger, ids, statements)


def evidence_near(store: Store, ledger: str, statements: Sequence[Statement]) -> list[Statement]:
    """Returns the statements of `near`, without the rolling downloads that only repeat those around them."""
    downloads: dict[str, list[rolling.Download]] = defaultdict(list)
    for row in _rows_near(store, ledger, statements):
        record, days = _decoded(row.body), map(dt.date.fromisoformat, (row.first_date, row.last_date))
        numbers = pieces.numbers_of(record.lines)
        downloads[row.account].append(rolling.Download(row.id, record.statement, row.series, numbers, *days))
    ids = {each.id for its in downloads.values() for each in its}
    for account, its in downloads.items():
        current = [each for each in statements if each.account == account]
        ids.difference_update(rolling.repeated(its, current, min(period_of(each)[1] for each in current)))
    return _others(store, ledger, ids, statements)


def _rows_near(store: Store, ledger: str, statements: Sequence[Statement]) -> list[sa.Row[Any]]:
    reaches: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for statement in statements:
        reaches[statement.account].append(_reach(statement))
    found = []
    with store.reading() as session:
        for account, days in reaches.items():
            place = {"ledger": ledger, "account": account, "first": min(days)[0], "last": max(b for _, b in days)}
            rows = session.connection().execute(_OVERLAPPING, place)
            found += [row for row in rows if any(a <= row.last_date and row.first_date <= b for a, b in days)]
    return found


def _others(store: Store, ledger: str, ids: set[str], statements: Sequence[Statement]) -> list[Statement]:
    given = {id_of(statement) for statement in statements if statement.order}
    return [each.statement for each in received(store, ledger, ids - given)]


def _corrects(statement: Statement) -> bool:
    return bool(statement.deletes) or any(line.corrects for line in statement.lines)


def _reach(statement: Statement) -> tuple[str, str]:
    """Returns the first and last day on which another statement may list the same lines."""
    first, last = period_of(statement)
    back = CORRECTED_WITHIN if _corrects(statement) else NEARBY
    return (max(first, dt.date.min + back) - back).isoformat(), (min(last, dt.date.max - NEARBY) + NEARBY).isoformat()
