"""Runs the group chat. The last message's type decides who speaks next, and a language model never does."""

import asyncio
import logging
from collections.abc import Sequence
from typing import Any, NoReturn, cast

from autogen_agentchat.base import ChatAgent, Team
from autogen_agentchat.conditions import FunctionalTermination
from autogen_agentchat.messages import BaseAgentEvent, BaseChatMessage
from autogen_agentchat.teams import SelectorGroupChat
from autogen_core.models import ChatCompletionClient

from ledger_agents.agents.base import Agent, Message, Speaker, Stopped
from ledger_agents.agents.messages import Confirmed, EditJudged, Previewed, Verdicts
from ledger_agents.agents.requests import Preview, TryEdit
from ledger_agents.agents.work import Review
from ledger_agents.domain.draft import Receipt
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Proposal

MOST_TURNS = 60  # well above what the reviewer's own bound on rounds allows

# At INFO it would write a line for each message that it routes.
logging.getLogger("autogen_core").setLevel(logging.WARNING)


class _NoModel:
    """SelectorGroupChat demands a model client, but only uses it when no function has named the speaker."""

    def __getattr__(self, name: str) -> NoReturn:
        raise AssertionError("a language model never picks the speaker")


def next_speaker(thread: Sequence[BaseAgentEvent | BaseChatMessage]) -> Speaker | None:
    return cast(Message, thread[-1]).goes_to


def converse(agents: Sequence[Agent], request: Message) -> tuple[Review, Receipt | None]:
    """Runs a chat, and returns its final review with the receipt of its commit, if it made one."""
    last = _run(agents, request)
    assert isinstance(last, Verdicts | Confirmed)
    return last.review, last.receipt if isinstance(last, Confirmed) else None


def previewed(agents: Sequence[Agent], request: Preview) -> str:
    """Runs a chat that ends at the writer's draft, and returns the diff."""
    last = _run(agents, request)
    assert isinstance(last, Previewed)
    return last.diff


def tried(agents: Sequence[Agent], request: TryEdit) -> tuple[Proposal, Sequence[Finding]]:
    """Runs a chat that ends at the reviewer's findings on an edit, and returns the edited proposal with them."""
    last = _run(agents, request)
    assert isinstance(last, EditJudged)
    return last.proposal, last.findings


def _run(agents: Sequence[Agent], opening: Message) -> Message:
    """Runs a chat to its last message. If an agent failed, raises that agent's exception."""
    last = asyncio.run(_last_message(list(agents), opening))
    if isinstance(last, Stopped):
        raise last.error
    if not isinstance(last, Message) or last.goes_to:
        raise RuntimeError("the chat ended before its last message")
    return last


async def _last_message(agents: list[ChatAgent | Team], opening: Message) -> Any:
    team = SelectorGroupChat(
        agents,
        cast(ChatCompletionClient, _NoModel()),
        selector_func=next_speaker,
        termination_condition=FunctionalTermination(lambda latest: next_speaker(latest) is None),
        max_turns=MOST_TURNS,
        custom_message_types=[*Message.__subclasses__()],
    )
    return (await team.run(task=opening)).messages[-1]
