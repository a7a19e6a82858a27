"""A person says whether a doubtful line repeats another, or whether the bank took a line back."""

from ledger_agents.agents.wording import subject
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.proposal import Answer
from ledger_agents.service.backlog import answered, waiting
from ledger_agents.service.current import as_seen, replanned
from ledger_agents.service.documents import DecisionDocument, ProposalDocument
from ledger_agents.service.run import Run, perform
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import answers, audit, queue


def answer(ledger: Ledger, name: str, version: str | None, given: Answer, actor: str) -> DecisionDocument:
    """Keeps the answer and plans again, but writes nothing to the ledger. Gives what still waits for the line."""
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
