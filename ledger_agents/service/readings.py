"""Keeps each file that is handed in with how it was read, and gives the answers that later files are read with."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import msgspec
from sqlmodel import Session

from ledger_agents.domain.errors import Question
from ledger_agents.domain.record import Record, sha256
from ledger_agents.domain.statement import Source
from ledger_agents.statements.read import Reading
from ledger_agents.statements.saved_answers import NewAnswers, SavedAnswers
from ledger_agents.store import files, readings
from ledger_agents.store.database import Store, timestamp
from ledger_agents.store.statements import reading_id


class KeptReading(Record, frozen=True):
    """How a file was handed in and read for one account."""

    source: Source  # without its bytes
    file: str  # the hash of its bytes
    account: str
    run: str
    actor: str
    time: str
    reading: Reading  # without its statements and new answers
    question: Question | None = None  # the answer that it was read with is withdrawn, so it has no statements now
    problem: str = ""  # the same, where it cannot be read at all without that answer


def saved_answers(store: Store, main: str, without: Collection[str] = ()) -> SavedAnswers:
    """Returns the answers in the ledger's YAML file, and those of its readings apart from the ids in `without`."""
    newest_first = dict.fromkeys(body for name, body in reversed(readings.counting(store, main)) if name not in without)
    return SavedAnswers(store.home, main, tuple(map(decoded_answers, reversed(newest_first))))


def decoded_answers(body: str) -> NewAnswers:
    return msgspec.json.decode(body, type=NewAnswers)


def kept_reading(store: Store, main: str, name: str) -> KeptReading | None:
    body = readings.body_of(store, main, name)
    return msgspec.json.decode(body, type=KeptReading) if body else None


def kept_readings(store: Store, main: str) -> dict[str, KeptReading]:
    return {name: msgspec.json.decode(body, type=KeptReading) for name, body in readings.bodies(store, main).items()}


def source_of(store: Store, kept: KeptReading) -> Source:
    """Returns the file as it was handed in."""
    data = files.content(store, kept.file)
    assert data is not None
    return kept.source.replace(data=data)


def put(session: Session, main: str, kept: KeptReading) -> None:
    readings.keep(session, main, reading_id(kept.file, kept.account), kept.file, msgspec.json.encode(kept).decode())


def keep(session: Session, main: str, read: Sequence[tuple[Source, Reading]], run: str, actor: str) -> None:
    """Stores each file, its reading for each of its accounts, and the answers to remember from it."""
    for source, reading in read:
        file, bare = sha256(source.data), replace(reading, statements=(), new_answers=(), confirmations=())
        for account in dict.fromkeys(statement.account for statement in reading.statements):
            files.keep(session, source.data)
            put(
                session,
                main,
                KeptReading(source.replace(data=b"", password=""), file, account, run, actor, timestamp(), bare),
            )
        for answers in (*reading.new_answers, *reading.confirmations):
            given = not source.by_proposer and answers not in reading.confirmations
            name, body = reading_id(file, answers.account), msgspec.json.encode(answers).decode()
            readings.remember(session, main, name, body, by_approver=given)
