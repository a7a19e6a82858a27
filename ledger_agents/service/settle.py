"""One step from a doubtful line to the books: the answer is kept, and the change that it described is written."""

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.proposal import Answer
from ledger_agents.service import decide, review
from ledger_agents.service.answer import answer
from ledger_agents.service.documents import DecisionDocument
from ledger_agents.service.workspace import Ledger
from ledger_agents.service.writing import is_chosen
from ledger_agents.store import queue
from ledger_agents.store.queue import Queued


def settle(ledger: Ledger, name: str, version: str | None, given: Answer, actor: str) -> DecisionDocument:
    """A change or a finding that the person has not seen with the question keeps waiting."""
    asked = review.find(ledger, name)
    answered = answer(ledger, name, version, given, actor)
    left = queue.by_ids(ledger.store, ledger.main, [proposal.id for proposal in answered.proposals]).values()
    described = {i.proposal.id: i.version for i in left if is_chosen(i, "all") and _was_described(asked, i)}
    if not described:
        return answered.model_copy(update={"notes": [*answered.notes, "The answer is kept."]})
    try:
        return decide.approve(ledger, described, actor)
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
    follows = proposal.action == "remove" or (proposal.action == "amend" and asked.proposal.action != "known")
    return follows and all(change.before and change.before == question.entry for change in proposal.changes)
