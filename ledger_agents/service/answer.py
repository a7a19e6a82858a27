"""Records a person's answer on whether a line repeats another, or whether the bank took a line back."""

from ledger_agents.agents.transcript import subject
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.proposal import Answer
from ledger_agents.service import approve, review
from ledger_agents.service.queue import answered, as_seen, replanned, waiting
from ledger_agents.service.run import Run, perform
from ledger_agents.service.schemas import DecisionDocument, ProposalDocument
from ledger_agents.service.workspace import Ledger
from ledger_agents.service.write import is_chosen
from ledger_agents.store import answers, audit, queue
from ledger_agents.store.queue import Queued


def answer(ledger: Ledger, name: str, version: str | None, given: Answer, actor: str) -> DecisionDocument:
    """Stores the answer, plans again, and returns the proposals that wait for the line. The ledger is not written."""
    return perform(ledger, "answer", actor, lambda run: answer_in(run, name, version, given))


def answer_in(run: Run, name: str, version: str | None, given: Answer) -> DecisionDocument:
    ledger = run.ledger
    (item,), _ = as_seen(run, {name: version})
    proposal, question = item.proposal, item.proposal.question
    if question is None:
        raise Refusal("no-question", f"Proposal {name} ({subject(proposal)}) asks nothing. Approve or reject it.")
    if given not in question.answers:
        raise Refusal("bad-answer", f"{question.text} Answer {' or '.join(question.answers)}, not {given!r}.")
    run.summary = f"Answers {given!r} about {subject(proposal)}."
    event = run.decision("answer", f"{run.summary}\n{question.text}", {"proposal": name, "answer": given})
    with ledger.store.writing() as session:
        answers.keep(session, ledger.main, [answered(item, given, run.actor)])
        queue.set_planned_for(session, ledger.main, "")
        audit.append_in(ledger.store, session, event)
    keys = {question.key, *(line.key for line in proposal.lines)}
    items = replanned(run, waiting(ledger)).items.values()
    ours = [i for i in items if any(keys.intersection((line.key, *line.copies)) for line in i.proposal.lines)]
    return DecisionDocument(run=run.id, proposals=[ProposalDocument.of(each) for each in ours], notes=run.notes)


def answer_and_write(ledger: Ledger, name: str, version: str | None, given: Answer, actor: str) -> DecisionDocument:
    """Stores the answer, and writes the result unless it has a change or finding that the question did not show."""
    asked = review.find(ledger, name)
    answered = answer(ledger, name, version, given, actor)
    left = queue.by_ids(ledger.store, ledger.main, [proposal.id for proposal in answered.proposals]).values()
    described = {i.proposal.id: i.version for i in left if is_chosen(i, "all") and _was_described(asked, i)}
    if not described:
        return answered.model_copy(update={"notes": [*answered.notes, "The answer is kept."]})
    try:
        return approve.approve(ledger, described, actor)
    except Refusal as refusal:  # the answer is kept all the same, so this is no failure
        note = f"The answer is kept, but nothing is written yet. {refusal.message}"
        return answered.model_copy(update={"notes": [*answered.notes, note]})


def _was_described(asked: Queued, now: Queued) -> bool:
    """Whether the proposal does what was shown, or only corrects or removes the entry that the question showed."""
    question, proposal = asked.proposal.question, now.proposal
    unseen = [f for f in now.findings if f not in asked.findings]
    if not question or proposal.question or unseen:
        return False
    if proposal.changes == asked.proposal.changes:
        return True
    # A likely repeat was shown as writing nothing.
    follows = proposal.is_removal or (proposal.is_amendment and not asked.proposal.is_repeat)
    return follows and all(change.before and change.before == question.entry for change in proposal.changes)
