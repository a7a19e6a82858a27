"""The chat's messages. The type of the last one decides who speaks next."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from autogen_agentchat.messages import BaseChatMessage
from autogen_core.models import UserMessage
from pydantic import ConfigDict, Field, GetPydanticSchema
from pydantic_core import core_schema

from ledger_agents.agents.work import Backlog, Facts, Findings, Plan, Review
from ledger_agents.domain.draft import Draft, Receipt
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.statement import Source

Speaker = Literal["reader", "reconciler", "writer", "reviewer"]

_T = TypeVar("_T")
Shared = Annotated[_T, GetPydanticSchema(lambda *_: core_schema.any_schema()), Field(exclude=True, repr=False)]
"""Passed by reference. AutoGen serialises every message for its log, which must hold no bank text."""


class Message(BaseChatMessage):
    model_config = ConfigDict(frozen=True, defer_build=True)

    goes_to: ClassVar[Speaker | None] = None  # None ends the chat
    source: str = "person"
    said: Shared[str]  # its first line is a summary
    detail: Shared[Mapping[str, Any]] = {}
    hashes: Shared[Mapping[str, str]] = {}

    def to_text(self) -> str:
        return type(self).__name__

    def to_model_text(self) -> str:
        return self.to_text()

    def to_model_message(self) -> UserMessage:
        return UserMessage(content=self.to_text(), source=self.source)


class Reconcile(Message):
    goes_to = "reader"
    sources: Shared[Sequence[Source]]
    backlog: Shared[Backlog]
    flag_guesses: bool = False


class Propose(Message):
    goes_to = "reader"
    text: Shared[str]


class Approve(Message):
    goes_to = "reader"
    proposals: Shared[Sequence[Proposal]]
    approved: Shared[Mapping[str, frozenset[str]]]
    planned_for: str | None  # the state of the ledger in which the lines were matched; text holds in any
    backlog: Shared[Backlog]


class Undo(Message):
    goes_to = "reader"
    commit: str
    earlier_states: frozenset[str]


class Found(Message):
    goes_to = "reconciler"
    facts: Shared[Facts]
    flag_guesses: bool = False


class WantHistory(Message):
    goes_to = "reader"
    plan: Shared[Plan]
    searches: Shared[Sequence[str]]


class HistoryFound(Message):
    goes_to = "reconciler"
    plan: Shared[Plan]
    entries: Shared[Sequence[Transaction]]


class Planned(Message):
    goes_to = "writer"
    plan: Shared[Plan]


class Drafted(Message):
    goes_to = "reviewer"
    plan: Shared[Plan]
    draft: Shared[Draft]
    upkeep: Shared[Sequence[Change]] = ()  # balance assertions
    faults: Shared[Findings] = {}  # what could not be drafted


class Objections(Message):
    goes_to = "reconciler"
    plan: Shared[Plan]
    findings: Shared[Findings]


class Verdicts(Message):
    review: Shared[Review]


class Cleared(Message):
    goes_to = "writer"
    review: Shared[Review]


class Written(Message):
    goes_to = "reviewer"
    review: Shared[Review]
    receipt: Shared[Receipt]


class Confirmed(Message):
    review: Shared[Review]
    receipt: Shared[Receipt]


class Stopped(Message):
    error: Shared[BaseException]
