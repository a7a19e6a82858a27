"""Gives the queue and statements of a moved ledger to its new path.

Runs, commits and the audit log stay with the old path, which their hashes cover.
"""

import os

import msgspec
import sqlalchemy as sa
from sqlmodel import Session, SQLModel

from ledger_agents.store import audit, queue
from ledger_agents.store.database import Store
from ledger_agents.store.nightly import MOVED, InboxRow
from ledger_agents.store.queue_tables import AnswerRow, ProposalRow, StatementRow
from ledger_agents.store.readings import ReadingRow, RememberedRow
from ledger_agents.store.shared_decisions import SharedRow

_ROWS = (ProposalRow, StatementRow, AnswerRow, ReadingRow, RememberedRow, InboxRow, SharedRow)
_TABLES = [SQLModel.metadata.tables[str(row.__tablename__)] for row in _ROWS]


def has_queue(store: Store, main: str) -> bool:
    """Returns whether any statement or proposal is stored for the path."""
    with store.reading() as session:
        found = (sa.select(table.c.id).where(table.c.ledger == main).limit(1) for table in _TABLES[:2])
        return any(session.connection().execute(query).first() for query in found)


def move_queue(store: Store, session: Session, old: str, new: str, actor: str) -> None:
    """Moves the rows, with the paths inside them. Where both paths have a row, the new path's stays."""
    run = session.connection().execute
    for table in _TABLES:
        other = table.alias()
        same = [other.c[key.name] == key for key in table.primary_key if key.name != "ledger"]
        run(table.delete().where(table.c.ledger == old, sa.exists().where(other.c.ledger == new, *same)))
        for row in run(sa.select(table).where(table.c.ledger == old)).mappings().all():
            is_this = (key == row[key.name] for key in table.primary_key)
            run(table.update().where(*is_this).values(ledger=new, body=_with_new_paths(row["body"], old, new)))
    queue.set_planned_for(session, new, "")
    said, detail = f"Moves the ledger here from {old}.", {"from": old}
    event = audit.Event(run="", ledger=new, agent="person", kind=MOVED, actor=actor, said=said, detail=detail)
    audit.append_in(store, session, event)


def _with_new_paths(body: str, old: str, new: str) -> str:
    body = body.replace(_opening(_folder(old)), _opening(_folder(new)))
    return body.replace(f'{_opening(_folder(new) + os.path.basename(old))}"', f'{_opening(new)}"')


def _folder(main: str) -> str:
    return os.path.join(os.path.dirname(main), "")


def _opening(path: str) -> str:
    """Returns the start of a JSON string that begins with the path."""
    return msgspec.json.encode(path).decode()[:-1]
