"""The messages that agents send. `goes_to` names the next speaker, and a message without it ends the chat."""

from collections.abc import Sequence

from ledger_agents.agents.base import Message, Shared
from ledger_agents.agents.edit import EditOrder
from ledger_agents.agents.work import Facts, Findings, Plan, Review
from ledger_agents.domain.draft import Draft, Receipt
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Change, Proposal


class Found(Message):
    """The reader's facts about the ledger and the statements."""

    goes_to = "reconciler"
    facts: Shared[Facts]
    flag_guesses: bool = False
    edit: Shared[EditOrder | None] = None


class WantHistory(Message):
    """The reconciler asks for past entries, for the language model."""

    goes_to = "reader"
    plan: Shared[Plan]
    searches: Shared[Sequence[str]]


class HistoryFound(Message):
    """The reader's answer to `WantHistory`."""

    goes_to = "reconciler"
    plan: Shared[Plan]
    entries: Shared[Sequence[Transaction]]


class Planned(Message):
    """A plan for the writer to draft."""

    goes_to = "writer"
    plan: Shared[Plan]


class Drafted(Message):
    """The writer's exact edits for a plan."""

    goes_to = "reviewer"
    plan: Shared[Plan]
    draft: Shared[Draft]
    assertions: Shared[Sequence[Change]] = ()  # changes to balance assertions
    findings: Shared[Findings] = {}  # what could not be drafted


class Previewed(Message):
    """The writer's diff for a preview. No one reviews or writes it."""

    diff: Shared[str]


class Objections(Message):
    """The reviewer's findings that stop some proposals."""

    goes_to = "reconciler"
    plan: Shared[Plan]
    findings: Shared[Findings]


class Verdicts(Message):
    """The reviewer's verdicts, when nothing is to be written."""

    review: Shared[Review]


class Passed(Message):
    """The reviewer lets the writer commit an approved draft."""

    goes_to = "writer"
    review: Shared[Review]

    @property
    def kind(self) -> str:
        return "cleared"  # stored rows have this name, and scripts search for it


class Written(Message):
    """The writer's receipt for a commit."""

    goes_to = "reviewer"
    review: Shared[Review]
    receipt: Shared[Receipt]


class Confirmed(Message):
    """The reviewer has compared the bytes on disk with the draft that it passed."""

    review: Shared[Review]
    receipt: Shared[Receipt]


class EditRead(Message):
    """The reader's facts for `TryEdit`, with the text's entries in the order."""

    goes_to = "reconciler"
    facts: Shared[Facts]
    proposal: Shared[Proposal]
    edit: Shared[EditOrder]


class EditMade(Message):
    """The proposal as the edit would leave it."""

    goes_to = "reviewer"
    facts: Shared[Facts]
    proposal: Shared[Proposal]


class EditJudged(Message):
    """The reviewer's findings on an edit that is only tried."""

    proposal: Shared[Proposal]
    findings: Shared[Sequence[Finding]]
