"""Stores people's answers to the questions about bank lines."""

from collections.abc import Iterable

import msgspec
from sqlmodel import Session, col, delete, select

from ledger_agents.domain.proposal import Answer
from ledger_agents.domain.record import Record
from ledger_agents.store.database import Store
from ledger_agents.store.queue_tables import AnswerRow


class StoredAnswer(Record, frozen=True):
    key: str  # the question's
    answer: Answer
    proposal: str  # the id of the proposal that asked
    statements: tuple[str, ...]  # the proposal's statements, which are planned again if the answer is taken back
    actor: str


def given(store: Store, ledger: str) -> list[StoredAnswer]:
    """Returns all of the ledger's answers."""
    with store.reading() as session:
        bodies = session.exec(select(AnswerRow.body).where(AnswerRow.ledger == ledger))
        return [msgspec.json.decode(body, type=StoredAnswer) for body in bodies]


def keep(session: Session, ledger: str, answers: Iterable[StoredAnswer], commit: str | None = None) -> None:
    """Stores the answers. An answer given by approving is stored with its `commit`, and goes when that is undone."""
    for each in answers:
        body = msgspec.json.encode(each).decode()
        session.merge(AnswerRow(ledger=ledger, key=each.key, proposal=each.proposal, commit=commit, body=body))


def forget(session: Session, ledger: str, answers: Iterable[StoredAnswer]) -> None:
    keys = [each.key for each in answers]
    session.exec(delete(AnswerRow).where(col(AnswerRow.ledger) == ledger, col(AnswerRow.key).in_(keys)))


def forget_those_of(session: Session, commit: str) -> None:
    session.exec(delete(AnswerRow).where(col(AnswerRow.commit) == commit))
