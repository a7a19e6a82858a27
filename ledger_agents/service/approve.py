"""Approves, rejects and reopens proposals in the queue."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from ledger_agents.agents.transcript import listed, subject
from ledger_agents.domain.errors import Conflict, Refusal
from ledger_agents.domain.plural import counted
from ledger_agents.service.queue import Seen, Waiting, as_seen, brought_up_to_date, replanned, unknown_proposal, waiting
from ledger_agents.service.run import Outcome, Run, perform
from ledger_agents.service.schemas import DecisionDocument, ProposalDocument
from ledger_agents.service.shared_decisions import statements_of
from ledger_agents.service.workspace import Ledger
from ledger_agents.service.write import is_chosen, without_unmet_needs, write, write_texts, written_for_lines
from ledger_agents.store import answers, audit, queue
from ledger_agents.store.queue import Queued

_MOST_NAMED = 3


def approve(ledger: Ledger, seen: Seen, actor: str) -> DecisionDocument:
    """Writes the proposals, provided that they are still the versions that the person saw."""
    return perform(ledger, "approve", actor, lambda run: approve_in(run, seen))


def approve_every(ledger: Ledger, which: Literal["sure", "all"], actor: str) -> DecisionDocument:
    """Approves every proposal that is sure, or every one that can be approved."""

    def job(run: Run) -> DecisionDocument:
        items = brought_up_to_date(run, waiting(ledger)).items
        chosen = without_unmet_needs([item for item in items.values() if is_chosen(item, which)], items)
        seen = {item.proposal.id: item.version for item in chosen}
        document = approve_in(run, seen, flag_guesses=True)
        left = [item for item in items.values() if not is_chosen(item, which)]
        written = {each.id for each in document.proposals if each.status == "applied"}
        held = [item for item in chosen if item.findings and item.proposal.id in written]
        notes = [*document.notes, *_by_reason("Overruled the hold on", held), *_by_reason("Left out", left)]
        return document.model_copy(update={"notes": notes})

    return perform(ledger, "approve", actor, job)


def _by_reason(outcome: str, items: Sequence[Queued]) -> list[str]:
    """Returns a note for each reason, with the first few proposals that it applies to."""
    by_reason: dict[str, list[str]] = defaultdict(list)
    for item in items:
        blocks = [finding.message for finding in item.findings if finding.verdict == "block"]
        reason = "No account yet." if item.proposal.needs_account else "Not sure."
        by_reason[" ".join(blocks or [f.message for f in item.findings if f.rule != "no-account"]) or reason].append(
            f"{subject(item.proposal)} [{item.proposal.id}]"
        )
    return [
        f"{outcome} {len(names):,}: {reason} {', '.join(names[:_MOST_NAMED])}{', …' * (len(names) > _MOST_NAMED)}"
        for reason, names in by_reason.items()
    ]


def approve_in(run: Run, seen: Seen, *, flag_guesses: bool = False) -> DecisionDocument:
    """With `flag_guesses`, no one has looked at each account, so guesses are flagged `!` and teach nothing."""
    done = written_for_lines(run, [*seen])
    chosen, now = as_seen(run, {name: version for name, version in seen.items() if name not in done})
    for item in chosen:
        _require_approvable(item)
        if first := [name for name in item.proposal.needs if name in now.items and name not in seen]:
            what = f"Proposal {item.proposal.id} ({subject(item.proposal)})"
            raise Conflict("needs-earlier", f"{what} needs the lots of {', '.join(first)}. Approve those first.")
    # Text whose entry a bank line clears goes in first, and the lines are planned again. All else is one commit.
    awaited = {name for item in chosen for name in item.proposal.awaits}
    has_lines = not all(item.proposal.is_text for item in chosen)
    lines = [item for item in chosen if has_lines and item.proposal.id not in awaited]
    outcomes = write_texts(
        run, [item for item in chosen if not item.proposal.is_text or item.proposal.id in awaited], now
    )
    if chosen and not has_lines:
        outcomes.append(write(run, chosen, Waiting({}))[0])
    if outcomes and lines:
        now = brought_up_to_date(run, waiting(run.ledger))
        lines = [now.items[i.proposal.id] for i in lines if now.version_of(i.proposal.id) == i.version]
    if lines := [item for item in lines if not item.proposal.awaits]:
        due = [item for name, item in now.items.items() if item.proposal.is_assertions_only and name not in seen]
        due = [item for item in due if not item.findings]  # they go with any write, unless they are held
        outcome, _ = write(run, [*lines, *due], now, flag_guesses=flag_guesses)
        outcomes.append(outcome)
        # A line that is not the one it resembled can leave that one unlisted, which is the next question.
        if apart := [i for i in lines if i.proposal.question and i.proposal.question.answers[0] == "different"]:
            replanned(run, waiting(run.ledger, [name for item in apart for name in item.statements]))
    return _approval_document(
        run,
        {**seen, **dict.fromkeys(n for i in chosen for n in i.proposal.awaits)},
        [outcome for outcome in outcomes if outcome.commit],
    )


def _require_approvable(item: Queued) -> None:
    what = f"Proposal {item.proposal.id} ({subject(item.proposal)})"
    if item.status == "blocked":
        reasons = " ".join(f"{f.message} {f.remedy}" for f in item.findings if f.verdict == "block")
        raise Conflict("blocked", f"{what} is blocked, and no one can approve it. {reasons}")
    if item.proposal.needs_account and item.proposal.books_lots:
        reasons = " ".join(f"{f.message} {f.remedy}" for f in item.findings)
        raise Refusal("no-account", f"{what} is not complete. {reasons}")
    if item.proposal.needs_account:
        raise Refusal("no-account", f"{what} has no account yet. Choose one first.")


def _approval_document(run: Run, seen: Seen, written: Sequence[Outcome]) -> DecisionDocument:
    items = queue.by_ids(run.ledger.store, run.ledger.main, seen).values()
    stopped = [item for item in items if item.status != "applied"]
    reasons = [f"{subject(item.proposal)} was not written. {_why_stopped(item)}" for item in stopped]
    if stopped and len(stopped) == len(items) and not written:
        raise Conflict("changed", listed("The reviewer has found something new, so nothing was written.", reasons))
    run.summary = f"{len(items) - len(stopped):,} approved"
    return DecisionDocument(
        run=run.id,
        proposals=[ProposalDocument.of(item) for item in items],
        diff="".join(outcome.diff for outcome in written),
        commit=written[-1].commit if written else None,
        notes=[*run.notes, *reasons],
    )


def _why_stopped(item: Queued) -> str:
    return " ".join(finding.message for finding in item.findings) or "Its proposal changed when the text was written."


def reject(ledger: Ledger, seen: Seen, actor: str) -> DecisionDocument:
    """Rejects the proposals. Their lines stay out of the books, even when a later statement lists them again."""

    def job(run: Run) -> DecisionDocument:
        chosen, now = as_seen(run, seen)
        document = _set_status(run, "reject", chosen, "rejected")
        if now.received:  # the account's difference changes, and another line may want the entry that is free now
            rest = {name: item for name, item in now.items.items() if name not in seen}
            replanned(run, replace(now, items=rest, rejected=[*now.rejected, *(item.proposal for item in chosen)]))
        return document

    return perform(ledger, "reject", actor, job)


def reopen(ledger: Ledger, ids: Sequence[str], actor: str) -> DecisionDocument:
    """Takes back rejections, and answers about doubtful lines."""

    def job(run: Run) -> DecisionDocument:
        found = queue.by_ids(ledger.store, ledger.main, ids)
        rejected = {name: item for name, item in found.items() if item.status == "rejected"}
        given = [a for a in answers.given(ledger.store, ledger.main) if a.proposal in set(ids) - rejected.keys()]
        for name in ids:
            _require_reopenable(name, found.get(name), any(each.proposal == name for each in given))
        if rejected:
            _set_status(run, "reopen", [*rejected.values()], "waiting")
        if given:
            _forget_answers(run, given)
        also = [*statements_of(ledger, rejected.values()), *(name for each in given for name in each.statements)]
        now = replanned(run, waiting(ledger, also)).items
        return DecisionDocument(run=run.id, proposals=[ProposalDocument.of(now[name]) for name in ids if name in now])

    return perform(ledger, "reopen", actor, job)


def _require_reopenable(name: str, item: Queued | None, is_answered: bool) -> None:
    if item is None and not is_answered:
        raise unknown_proposal(name)
    if item and item.status == "applied" and item.proposal.changes:
        raise Conflict("not-rejected", f"Proposal {name} is applied, not rejected. Undo its commit to take it back.")
    if item and item.status != "rejected" and not is_answered:
        raise Conflict("not-rejected", f"Proposal {name} is {item.status}, not rejected.")


def _forget_answers(run: Run, given: Sequence[answers.StoredAnswer]) -> None:
    ledger = run.ledger
    run.summary = f"{run.summary} Takes back {counted(len(given), 'answer')}.".strip()
    event = run.decision("reopen", run.summary, {"proposals": [each.proposal for each in given]})
    with ledger.store.writing() as session:
        answers.forget(session, ledger.main, given)
        queue.set_planned_for(session, ledger.main, "")
        audit.append_in(ledger.store, session, event)


def _set_status(run: Run, kind: str, items: Sequence[Queued], status: queue.Status) -> DecisionDocument:
    ledger, ids = run.ledger, [item.proposal.id for item in items]
    run.summary = f"{kind.title()}s {counted(len(ids), 'proposal')}."
    event = run.decision(kind, listed(run.summary, (subject(item.proposal) for item in items)), {"proposals": ids})
    decided_by = run.actor if status == "rejected" else None
    with ledger.store.writing() as session:
        queue.decide(session, ledger.main, ids, status, decided_by)
        queue.set_planned_for(session, ledger.main, "")
        audit.append_in(ledger.store, session, event)
    documents = [ProposalDocument.of(item.replace(status=status, decided_by=decided_by)) for item in items]
    return DecisionDocument(run=run.id, proposals=documents, notes=run.notes)
