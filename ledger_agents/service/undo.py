"""Undoes a commit, or discards statements that were handed in by mistake."""

from dataclasses import replace

from ledger_agents.agents.requests import Undo
from ledger_agents.domain.errors import NotFound
from ledger_agents.domain.plural import counted
from ledger_agents.service.forget import carry_on_without
from ledger_agents.service.queue import Waiting, replanned, waiting
from ledger_agents.service.run import Run, perform
from ledger_agents.service.schemas import DecisionDocument, ProposalDocument
from ledger_agents.service.superseded import delete, with_decisions
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import answers, audit, commits, queue


def discard(ledger: Ledger, of_run: str | None, actor: str) -> DecisionDocument:
    """Removes the waiting proposals of one run, or of all runs. Unlike a rejection, this is not remembered."""

    def job(run: Run) -> DecisionDocument:
        before = waiting(ledger)
        gone = {each.id for each in before.received if of_run in (None, each.run)}
        ids = [name for name, item in before.items.items() if of_run in (None, item.run)]
        if of_run and not ids and not gone:
            raise NotFound("nothing-waits", f"Nothing of run {of_run!r} waits in this ledger.")
        return _discard(run, before, gone, ids)

    return perform(ledger, "discard", actor, job)


def discard_statements(ledger: Ledger, gone: set[str], actor: str) -> DecisionDocument:
    """Removes the waiting proposals of the received statements with these ids."""

    def job(run: Run) -> DecisionDocument:
        before = waiting(ledger)
        ids = [name for name, item in before.items.items() if gone.intersection(item.statements)]
        return _discard(run, before, gone, ids)

    return perform(ledger, "discard", actor, job)


def _discard(run: Run, before: Waiting, gone: set[str], ids: list[str]) -> DecisionDocument:
    ledger, kept = run.ledger, [each for each in before.received if each.id not in gone]
    run.summary = f"Discards {counted(len(ids), 'proposal')}."
    decided = with_decisions(ledger, [each for each in before.received if each.id in gone])
    unused = [each for each in before.received if each.id in gone - decided]
    given = answers.given(ledger.store, ledger.main)
    with ledger.store.writing() as session:
        answers.forget(session, ledger.main, [a for a in given if a.proposal in ids])
        queue.remove(session, ledger.main, ids)
        delete(session, ledger.main, unused, given, {e.reading for e in before.received if e.id in decided})
        audit.append_in(ledger.store, session, run.decision("discard", run.summary, {"proposals": ids}))
    replanned(run, replace(waiting(ledger), received=kept))
    if unused:
        carry_on_without(run, unused)
    return DecisionDocument(run=run.id, proposals=[], notes=[run.summary, *run.notes])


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
        if item := queue.by_ids(ledger.store, ledger.main, [commit]).get(commit):
            raise NotFound("unknown-commit", f"{commit} is a proposal, not a commit. {_written_by(ledger, item)}")
        if (found := commits.get(ledger.store, commit)).ledger != ledger.main:
            raise NotFound("unknown-commit", f"This ledger has no commit {commit!r}.")
        return found
    before = None
    while page := commits.history(ledger.store, ledger.main, before=before):
        if latest := next((each for each in page if not each.undoes and not each.undone_by), None):
            return latest
        before = page[-1].seq
    raise NotFound("nothing-to-undo", "This ledger has no commit to undo.")


def _written_by(ledger: Ledger, item: queue.Queued) -> str:
    """Names the commit that wrote a proposal, and says what else undoing that commit would take back."""
    if item.status != "applied" or not item.commit:
        return "It is not written, so there is nothing to undo."
    others = len(commits.get(ledger.store, item.commit).proposals) - 1
    along = f", along with {counted(others, 'other proposal')}" if others else ""
    return f"To take it back{along}, undo commit {item.commit}."
