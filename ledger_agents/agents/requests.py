"""A person's requests, each of which opens a chat. The service sends no other message."""

from collections.abc import Mapping, Sequence

from ledger_agents.agents.base import Message, Shared
from ledger_agents.agents.edit import EditOrder
from ledger_agents.agents.former_bytes import PastFiles
from ledger_agents.agents.work import Backlog, Review
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.statement import Source
from ledger_agents.reconciliation.take_back import Written


class Reconcile(Message):
    """Plan the new files together with the lines that wait, after making the edit if there is one."""

    goes_to = "reader"
    sources: Shared[Sequence[Source]]
    backlog: Shared[Backlog]
    flag_guesses: bool = False
    edit: Shared[EditOrder | None] = None


class Propose(Message):
    """Review Beancount text."""

    goes_to = "reader"
    text: Shared[str]


class Approve(Message):
    """Write proposals from the queue. `approved` gives the holds that the person accepts for each."""

    goes_to = "reader"
    proposals: Shared[Sequence[Proposal]]
    approved: Shared[Mapping[str, frozenset[str]]]
    planned_for: str | None  # the state of the ledger in which the lines were matched; text holds in any
    backlog: Shared[Backlog]
    flag_guesses: bool = False  # they are approved wholesale


class Undo(Message):
    """Take a commit back."""

    goes_to = "reader"
    commit: str
    earlier_states: frozenset[str]


class Withdraw(Message):
    """Take out of the ledger what was written because of some statements."""

    goes_to = "reader"
    written: Shared[Sequence[Written]]
    commits: tuple[str, ...]  # that wrote it, newest first
    past_files: Shared[PastFiles]
    earlier_states: frozenset[str]


class ApproveReviewed(Message):
    """Write some or all of the proposals that the reviewer has judged earlier in the same run."""

    goes_to = "reviewer"
    proposals: Shared[Sequence[Proposal]]
    approved: Shared[Mapping[str, frozenset[str]]]
    review: Shared[Review]


class Preview(Message):
    """Show the diff that approving the proposal alone would write."""

    goes_to = "reader"
    proposal: Shared[Proposal]
    backlog: Shared[Backlog]


class TryEdit(Message):
    """Judge an edit's text without making the edit."""

    goes_to = "reader"
    proposal: Shared[Proposal]
    edit: Shared[EditOrder]
