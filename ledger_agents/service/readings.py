"""Keeps each file that is handed in with how it was read, and gives the answers that later files are read with."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import msgspec
from sqlmodel import Session

from ledger_agents.domain.errors import Question
from ledger_agents.domain.record import Record, sha256
from ledger_agents.domain.statement import Source
from ledger_agents.statements.parsed import CONFIRMED, REMEMBERED
from ledger_agents.statements.read import Reading
from ledger_agents.statements.saved_answers import NewAnswers, SavedAnswers
from ledger_agents.store import files, readings
from ledger_agents.store.database import Store, timestamp
from ledger_agents.store.statements import reading_id


@dataclass(frozen=True)
class UsedAnswer:
    """A remembered answer that a file was read with."""

    topic: str
    value: str
    origin: str  # the name of the statement's file that it is remembered from, or of the YAML file
    statement: str | None  # that statement's id


class KeptReading(Record, frozen=True):
    """How a file was handed in and read for one account."""

    source: Source  # stored without its bytes
    file: str  # the hash of its bytes
    account: str
    run: str
    actor: str
    time: str
    reading: Reading  # without its statements and new answers
    used: tuple[UsedAnswer, ...] = ()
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
    """Stores the reading, and its source's bytes apart from it."""
    files.keep(session, main, kept.account, kept.source.data)
    body = msgspec.json.encode(kept.replace(source=kept.source.replace(data=b"", password=""))).decode()
    readings.keep(session, main, reading_id(kept.file, kept.account), kept.file, body)


def keeping(
    store: Store, main: str, read: Sequence[tuple[Source, Reading]], run: str, actor: str
) -> Callable[[Session], None]:
    """Returns the step that stores each file, its reading for each account, and the answers to remember from it."""
    memory = [(name, decoded_answers(body)) for name, body in readings.counting(store, main)] if read else []
    kept: dict[str, KeptReading] = {}
    remembered: list[tuple[str, NewAnswers, bool]] = []

    def origin(name: str | None) -> str:
        its = (kept.get(name) or kept_reading(store, main, name)) if name else None
        return its.source.name if its else SavedAnswers(store.home, main).path.name

    for source, reading in read:
        file, bare = sha256(source.data), replace(reading, statements=(), new_answers=(), confirmations=())
        for account in dict.fromkeys(statement.account for statement in reading.statements):
            found = _used(source, reading, account, memory)
            used = tuple(UsedAnswer(topic, value, origin(name), name) for topic, value, name in found)
            kept[reading_id(file, account)] = KeptReading(source, file, account, run, actor, timestamp(), bare, used)
        given = [(reading_id(file, answers.account), answers) for answers in reading.new_answers]
        memory += given
        remembered += [(name, answers, not source.by_proposer) for name, answers in given]
        remembered += [(reading_id(file, answers.account), answers, False) for answers in reading.confirmations]

    def step(session: Session) -> None:
        for each in kept.values():
            put(session, main, each)
        for name, answers, by_approver in remembered:
            readings.remember(session, main, name, msgspec.json.encode(answers).decode(), by_approver=by_approver)

    return step


def _used(
    source: Source, reading: Reading, account: str, memory: Sequence[tuple[str, NewAnswers]]
) -> Iterator[tuple[str, str, str | None]]:
    """Yields each remembered answer that the reading used: its topic, its value and the id of its reading, if any."""
    of_account = [(name, answers) for name, answers in reversed(memory) if answers.account == account]
    of_layout = [(name, answers) for name, answers in of_account if answers.layout == reading.layout]
    for each in reading.decisions:
        if each.reason == REMEMBERED:
            yield (
                each.topic,
                each.value,
                next((n for n, a in of_layout if a.answers.get(each.topic) == each.value), None),
            )
    if (judged := reading.assessment) and judged.confirmable and judged.outcome != "held":
        yield CONFIRMED, judged.how, next((name for name, answers in of_layout if CONFIRMED in answers.answers), None)
    if not source.account and "account" not in source.answers:
        numbers = {statement.number for statement in reading.statements}
        if known := [name for name, a in of_account if numbers & a.numbers.keys()] or [name for name, _ in of_layout]:
            yield "account", account, known[0]
