"""The word for a proposal's state, as the terminal and the web page show it. JSON has the coarser `status`."""

from typing import Literal, get_args

from ledger_agents.service.schemas import LineOutcome, ProposalDocument, is_sure
from ledger_agents.store.queue import Queued, Status

State = Literal[
    "blocked", "missing", "question", "unfinished", "held", "unsure", "edited", "sure", "written", "rejected", "cleared"
]
"""Most in need of attention first. A `missing` line was cleared, and is no longer in the ledger."""

RANKS: dict[State, int] = {state: rank for rank, state in enumerate(get_args(State))}


def state_of_queued(item: Queued, missing: set[str]) -> State:
    """Returns the state of a proposal in the queue. `missing` holds the keys of the lines that the ledger has lost."""
    proposal = item.proposal
    if item.status == "applied" and any(line.key in missing for line in proposal.lines):
        return "missing"
    state = _state(item.status, asks=bool(proposal.question), held=bool(item.findings), sure=is_sure(item))
    if state in ("held", "sure", "unsure") and proposal.needs_account:
        return "unfinished"
    return "edited" if state == "unsure" and proposal.edited_by else state


def state_of_document(shown: LineOutcome | ProposalDocument) -> State:
    """Returns the state of a line or proposal in a document. It is never `missing`, `unfinished` or `edited`."""
    return _state(shown.status, asks=bool(shown.question), held=bool(shown.findings), sure=shown.sure)


def _state(status: Status | Literal["known"], *, asks: bool, held: bool, sure: bool) -> State:
    if status == "known":
        return "cleared"
    if status == "applied":
        return "written"
    if status != "waiting":
        return status
    if asks:
        return "question"
    if held:
        return "held"
    return "sure" if sure else "unsure"
