"""Sends a person's approval to the agents, and records the result in the queue."""

from collections.abc import Mapping, Sequence

from ledger_agents.agents.requests import Approve, ApproveReviewed
from ledger_agents.agents.transcript import listed, proposal_detail, subject
from ledger_agents.agents.work import Review, state_of
from ledger_agents.domain.dependencies import left_behind
from ledger_agents.domain.errors import Forbidden
from ledger_agents.domain.plural import counted
from ledger_agents.domain.rules import Rules
from ledger_agents.service.confirmed_layouts import is_guessed, vouched_for
from ledger_agents.service.queue import Waiting, answered, judged
from ledger_agents.service.run import Outcome, Run
from ledger_agents.service.schemas import Apply, is_sure
from ledger_agents.store import answers, audit, queue, readings
from ledger_agents.store.queue import Queued

_ON_BALANCES = ("broken-assertion", "moved-assertion", "moved-pad", "min-balance")


def require_second_person(rules: Rules, actor: str, proposers: Sequence[str]) -> None:
    """Refuses an approval by one of the proposers, if the rules say `separate_approver`."""
    if rules.separate_approver and actor in proposers:
        raise Forbidden(
            "own-proposal",
            f"This ledger's rules say `separate_approver`, so {actor} cannot approve what {actor} proposed or edited. "
            "Leave it waiting for someone else.",
        )


def is_chosen(item: Queued, apply: Apply) -> bool:
    """Whether `--apply`, or approving all or all that is sure, includes the proposal."""
    # While a part of the ledger is unread, any line may be in that part, so each needs its own approval.
    partly_loaded = any(finding.rule == "partly-loaded" for finding in item.findings)
    can_be_written = item.status == "waiting" and not item.proposal.needs_account and not partly_loaded
    can_be_written &= all(finding.rule != "changed-gains" for finding in item.findings)  # a person must see that
    can_be_written &= not (item.proposal.is_assertions_only and item.findings)  # it could hide a doubled entry
    return can_be_written and (apply == "all" or (apply == "sure" and is_sure(item)))


def without_unmet_needs(chosen: Sequence[Queued], items: Mapping[str, Queued]) -> list[Queued]:
    """Returns the chosen proposals, less those that need the lots of a proposal which stays unwritten."""
    unwritten = {name for name, item in items.items() if item.status != "applied"} - {i.proposal.id for i in chosen}
    behind = left_behind((item.proposal for item in chosen), unwritten)
    return [item for item in chosen if item.proposal.id not in behind]


def write(
    run: Run, chosen: Sequence[Queued], before: Waiting, reviewed: Review | None = None, *, flag_guesses: bool = False
) -> tuple[Outcome, dict[str, Queued]]:
    """Writes the chosen proposals that the reviewer passes. Returns the outcome and `before`'s items, updated."""
    require_second_person(run.ledger.rules(), run.actor, [name for item in chosen for name in item.proposers])
    held = [f"{subject(i.proposal)}: accepts {f.rule}" for i in chosen for f in i.findings]
    said = listed(f"Approves {counted(len(chosen), 'proposal')}.", held)
    audit.append(run.ledger.store, run.decision("approve", said, _approval_detail(chosen, before)))

    outcome = run.chat(_request(run, said, chosen, before, reviewed, flag_guesses))
    review = outcome.review
    # Leaving out a repeated line is carried out even if there is nothing to write.
    left_out = [p.id for p in review.plan.to_write if p.lines and not p.changes]
    written = set(review.review_pass.proposals if outcome.commit else left_out)
    asked = [(item, question) for item in chosen if (question := item.proposal.question)]
    given = [answered(item, q.answers[0], run.actor) for item, q in asked if item.proposal.id in written]
    now = {i.proposal.id: i.replace(status="applied", commit=outcome.commit, decided_by=run.actor) for i in chosen}
    stopped = [_judged_again(item, review) for item in chosen if item.proposal.id not in written]
    items = {**before.items, **now, **{item.proposal.id: item for item in stopped}}
    by_name = not flag_guesses and not reviewed  # and not by `--apply`, or by approving all
    vouched = vouched_for([i for i in chosen if i.proposal.id in written], before.received, by_name=by_name)
    with run.ledger.store.writing() as session:
        queue.put(session, run.ledger.main, stopped)
        queue.decide(session, run.ledger.main, left_out, "applied", run.actor, outcome.commit)
        answers.keep(session, run.ledger.main, given, outcome.commit)
        if outcome.commit:
            readings.confirm(session, run.ledger.main, (each.reading for each in vouched), outcome.commit)
        releases = any(map(is_guessed, vouched))  # other lines of that layout are then no longer held
        still_holds = not (stopped or given or releases) and _leaves_the_rest_alone(review, items)
        state = state_of(review.after.digest, review.plan.facts.rules_file) if still_holds else ""
        queue.set_planned_for(session, run.ledger.main, state)
    return outcome, items


def _approval_detail(chosen: Sequence[Queued], before: Waiting) -> dict[str, object]:
    """Returns exactly what is approved, so that an entry's history needs no table but the audit log."""
    files = {each.id: each.statement.file for each in before.received}
    proposals = [
        proposal_detail(item.proposal)
        | {
            "postings": [
                f"{posting.account} {posting.number:f} {posting.currency}"
                for change in item.proposal.changes
                for posting in getattr(change.after, "postings", ())
            ],
            "files": [files[name] for name in item.statements if name in files],
            "proposers": item.proposers,
        }
        for item in chosen
    ]
    return {"approved": {name: sorted(r) for name, r in _accepted_holds(chosen).items()}, "proposals": proposals}


def _request(
    run: Run, said: str, chosen: Sequence[Queued], before: Waiting, reviewed: Review | None, flag_guesses: bool
) -> Approve | ApproveReviewed:
    proposals, approved = [item.proposal for item in chosen], _accepted_holds(chosen)
    if reviewed:
        return ApproveReviewed(said=said, proposals=proposals, approved=approved, review=reviewed)
    state = queue.planned_for(run.ledger.store, run.ledger.main) if before.items else None
    return Approve(
        said=said,
        proposals=proposals,
        approved=approved,
        planned_for=state,
        backlog=before.backlog(),
        flag_guesses=flag_guesses,
    )


def _accepted_holds(chosen: Sequence[Queued]) -> dict[str, frozenset[str]]:
    return {item.proposal.id: frozenset(finding.rule for finding in item.findings) for item in chosen}


def _judged_again(item: Queued, review: Review) -> Queued:
    again = judged(item.proposal, review.findings.get(item.proposal.id, ()), item.run)
    return again.replace(proposers=item.proposers, statements=item.statements)


def _leaves_the_rest_alone(review: Review, items: Mapping[str, Queued]) -> bool:
    """Whether a new plan is needless: the write changes no other verdict, and adds nothing that a line could match."""
    rest = [item for item in items.values() if item.status in queue.OPEN]
    if any(item.proposal.question for item in rest):  # the line that it may repeat could be written now
        return False
    if any(finding.rule in _ON_BALANCES for item in rest for finding in item.findings):
        return False
    if any(finding.rule == "new-security" for item in rest for finding in item.findings):  # it may be known now
        return False
    accounts = {line.account for item in rest for line in item.proposal.lines}
    added = [posting for p in review.plan.to_write if p.new_entry for posting in p.new_entry.postings]
    only_lines = all(not proposal.is_text for proposal in review.plan.to_write)
    return only_lines and all(posting.marks or posting.account not in accounts for posting in added)


def awaited_by(lines: Sequence[Queued], now: Waiting) -> list[Queued]:
    """Returns the proposed texts that the lines await."""
    return [now.items[name] for name in dict.fromkeys(name for item in lines for name in item.proposal.awaits)]


def write_texts(run: Run, chosen: Sequence[Queued], now: Waiting) -> list[Outcome]:
    """Writes the chosen texts and those that the chosen lines await, each as its own commit."""
    texts = [item for item in chosen if item.proposal.is_text]
    named = {item.proposal.id for item in texts}
    along = [item.replace(for_line=True) for item in awaited_by(chosen, now) if item.proposal.id not in named]
    # No text is written for a line that the actor may not approve.
    require_second_person(run.ledger.rules(), run.actor, [name for i in (*chosen, *along) for name in i.proposers])
    if along:
        with run.ledger.store.writing() as session:
            queue.put(session, run.ledger.main, along)
    outcomes = [write(run, [item], Waiting({}))[0] for item in (*texts, *along)]
    for item, outcome in zip(along, outcomes[len(texts) :], strict=True):
        result = f"was written as commit {outcome.commit}" if outcome.commit else "has a new finding, and still waits"
        run.notes.append(f"The text of proposal {item.proposal.id}, which a bank line needs, {result}.")
    return outcomes


def written_for_lines(run: Run, ids: Sequence[str]) -> set[str]:
    """Returns the ids of texts that were written by approving a line. Approving them again is not an error."""
    found = queue.by_ids(run.ledger.store, run.ledger.main, ids)
    return {name for name, item in found.items() if item.for_line and item.status == "applied"}
