"""A commit's steps in the database. Each is one transaction."""

import datetime as dt

from sqlalchemy import delete
from sqlmodel import Session, col

from ledger_agents.commit.journal import WritePlan
from ledger_agents.commit.undo import check_undoable
from ledger_agents.domain.review_pass import ReviewPass
from ledger_agents.store import audit, commits, queue
from ledger_agents.store.audit import Event, storable
from ledger_agents.store.commits import Commit, CommitPlan, State
from ledger_agents.store.database import Store


def prepare(store: Store, plan: WritePlan, review_pass: ReviewPass, *, run: str, actor: str, summary: str) -> None:
    row = Commit(
        id=plan.id,
        time=dt.datetime.now(dt.UTC),
        ledger=review_pass.ledger,
        state=State.PREPARED,
        run=run,
        actor=storable(actor),
        summary=storable(summary),
        proposals=list(review_pass.proposals),
        undoes=plan.undoes,
    )
    with store.writing() as session:
        if plan.undoes and (undone := commits.find(session, plan.undoes)):
            check_undoable(undone)
        session.add(row)
        session.flush()
        session.add(CommitPlan(id=plan.id, plan=plan.encode()))


def state_of(store: Store, plan: WritePlan) -> str | None:
    with store.reading() as session:
        row = commits.find(session, plan.id)
    return row.state if row else None


def committed(store: Store, plan: WritePlan, notes: list[str]) -> None:
    with store.writing() as session:
        if not (row := _prepared(session, plan)):
            return
        row.state = State.COMMITTED
        if row.undoes and (undone := commits.find(session, row.undoes)):
            undone.undone_by = row.id
        proposals = tuple(row.proposals)
        queue.record_commit(
            session, ledger=row.ledger, proposals=proposals, commit=row.id, actor=row.actor, undoes=row.undoes
        )
        audit.append_in(store, session, _event(row, plan, "commit", [f"Committed {row.id}: {row.summary}", *notes]))


def abandoned(store: Store, plan: WritePlan, notes: list[str]) -> None:
    with store.writing() as session:
        if not (row := _prepared(session, plan)):
            return
        row.state = State.ABANDONED
        session.exec(delete(CommitPlan).where(col(CommitPlan.id) == row.id))
        audit.append_in(store, session, _event(row, plan, "abandoned", [f"Gave up {row.id}: {row.summary}", *notes]))


def _prepared(session: Session, plan: WritePlan) -> Commit | None:
    row = commits.find(session, plan.id)
    return row if row and row.state == State.PREPARED else None


def _event(row: Commit, plan: WritePlan, kind: str, said: list[str]) -> Event:
    before = {file.path: file.old.hash if file.old else None for file in plan.files}
    return Event(
        run=row.run,
        ledger=row.ledger,
        agent="writer",
        kind=kind,
        actor=row.actor,
        said="\n".join(said),
        detail={"commit": row.id, "proposals": row.proposals, "undoes": row.undoes, "before": before},
        hashes=plan.hashes if row.state == State.COMMITTED else {},
    )
