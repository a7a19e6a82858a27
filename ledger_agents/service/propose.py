"""Has the reviewer judge Beancount text from a person, a script or an assistant."""

from ledger_agents.agents.requests import Propose
from ledger_agents.domain.findings import verdict_of
from ledger_agents.service.queue import Waiting, brought_up_to_date, judged, waiting
from ledger_agents.service.run import Run, perform
from ledger_agents.service.schemas import ProposeDocument
from ledger_agents.service.workspace import Ledger
from ledger_agents.service.write import require_second_person, write
from ledger_agents.store import queue


def propose(ledger: Ledger, text: str, apply: bool, actor: str) -> ProposeDocument:
    """Reviews the text as one proposal. With `apply`, text that passes is written. Held text waits for a person."""
    return perform(ledger, "propose", actor, lambda run: propose_in(run, text, apply))


def propose_in(run: Run, text: str, apply: bool) -> ProposeDocument:
    ledger = run.ledger
    if apply:
        require_second_person(ledger.rules(), run.actor, [run.actor])
    outcome = run.chat(Propose(said="Review this text.", text=text))
    (proposal,) = outcome.review.plan.proposals
    item = judged(proposal, outcome.review.findings.get(proposal.id, ()), run.id).replace(proposers=(run.actor,))
    if item.status == "waiting":
        with ledger.store.writing() as session:
            queue.put(session, ledger.main, [item])
            queue.set_planned_for(session, ledger.main, "")
    if apply and not item.findings:
        outcome, _ = write(run, [item], Waiting({}), outcome.review)
    elif item.status == "waiting":  # a line that waits may be one of its entries
        brought_up_to_date(run, waiting(ledger))
    run.summary = "written" if outcome.commit else item.status
    return ProposeDocument(
        run=run.id,
        verdict=verdict_of(item.findings),
        applied=bool(outcome.commit),
        findings=item.findings,
        proposal=proposal.id if item.status == "waiting" else None,
        diff=outcome.diff,
        commit=outcome.commit,
        notes=run.notes,
    )
