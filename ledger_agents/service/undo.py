"""Undoes a commit, or discards statements that were handed in by mistake."""

from collections.abc import Sequence
from dataclasses import replace

from ledger_agents.agents.requests import Undo
from ledger_agents.domain.errors import NotFound
from ledger_agents.domain.plural import counted
from ledger_agents.domain.statement import period_of
from ledger_agents.service.queue import replanned, waiting
from ledger_agents.service.run import Run, perform
from ledger_agents.service.schemas import DecisionDocument, ProposalDocument
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import answers, audit, commits, queue, readings, statements
from ledger_agents.store.statements import Received


def discard(ledger: Ledger, of_run: str | None, actor: str) -> DecisionDocument:
    """Removes the waiting proposals of one run, or of all runs. Unlike a rejection, this is not remembered."""

    def job(run: Run) -> DecisionDocument:
        before = waiting(ledger)
        kept = [each for each in before.received if of_run not in (None, each.run)]
        gone = {each.id for each in before.received} - {each.id for each in kept}
        ids = [name for name, item in before.items.items() if of_run in (None, item.run)]
        if of_run and not ids and not gone:
            raise NotFound("nothing-waits", f"Nothing of run {of_run!r} waits in this ledger.")
        run.summary = f"Discards {counted(len(ids), 'proposal')}."
        unused = gone - _with_decisions(ledger, [each for each in before.received if each.id in gone])
        given = answers.given(ledger.store, ledger.main)
        with ledger.store.writing() as session:
            answers.forget(session, ledger.main, [a for a in given if a.proposal in ids or unused & set(a.statements)])
            queue.remove(session, ledger.main, ids)
            statements.remove(session, ledger.main, unused)
            readings.remove(session, ledger.main, {each.reading for each in before.received if each.id in unused})
            audit.append_in(ledger.store, session, run.decision("discard", run.summary, {"proposals": ids}))
        replanned(run, replace(waiting(ledger), received=kept))
        return DecisionDocument(run=run.id, proposals=[], notes=[run.summary, *run.notes])

    return perform(ledger, "discard", actor, job)


def _with_decisions(ledger: Ledger, received: Sequence[Received]) -> set[str]:
    """Returns the ids of statements with a written or rejected line. An undo or a reopen still needs them."""
    periods = {period_of(each.statement) for each in received}
    items = (item for period in periods for item in queue.spanning(ledger.store, ledger.main, *period))
    return {name for item in items if item.status not in queue.OPEN for name in item.statements}


def undo(ledger: Ledger, commit: str | None, actor: str) -> DecisionDocument:
    """Takes back the commit, or else the latest that is not undone. Its proposals wait again."""

    def job(run: Run) -> DecisionDocument:
        target = _commit_to_undo(ledger, commit)
        run.summary = f"Undoes commit {target.id}: {target.summary}."
        audit.append(ledger.store, run.decision("undo", run.summary, {"commit": target.id}))
        turns = audit.turns(ledger.store, target.run)
        found = frozenset(state for turn in turns if turn.agent == "reader" and (state := turn.hashes.get("ledger")))
        outcome = run.chat(Undo(said=run.summary, commit=target.id, earlier_states=found))
        now = replanned(run, waiting(ledger)).items
        return DecisionDocument(
            run=run.id,
            proposals=[ProposalDocument.of(now[name]) for name in target.proposals if name in now],
            diff=outcome.diff,
            commit=outcome.commit,
            notes=[run.summary, *run.notes],
        )

    return perform(ledger, "undo", actor, job)


def _commit_to_undo(ledger: Ledger, commit: str | None) -> commits.Commit:
    if commit is not None:
        if (found := commits.get(ledger.store, commit)).ledger != ledger.main:
            raise NotFound("unknown-commit", f"This ledger has no commit {commit!r}.")
        return found
    before = None
    while page := commits.history(ledger.store, ledger.main, before=before):
        if latest := next((each for each in page if not each.undoes and not each.undone_by), None):
            return latest
        before = page[-1].seq
    raise NotFound("nothing-to-undo", "This ledger has no commit to undo.")
