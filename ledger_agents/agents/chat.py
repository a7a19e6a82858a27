"""The group chat. The speaker order is a function of the last message's type, and no model has a say in it."""

import asyncio
import logging
import time
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, cast

from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import ChatAgent, Response, Team
from autogen_agentchat.conditions import FunctionalTermination
from autogen_agentchat.messages import BaseAgentEvent, BaseChatMessage
from autogen_agentchat.teams import SelectorGroupChat
from autogen_core import CancellationToken
from autogen_core.models import ChatCompletionClient

from ledger_agents.agents.messages import Message, Speaker, Stopped
from ledger_agents.domain.errors import Refusal

Log = Callable[[Message, Message, float], None]
"""Stores one turn: what the agent was given, what it said, and the seconds it took."""


class Agent(BaseChatAgent):
    def __init__(self, name: Speaker, log: Log) -> None:
        super().__init__(name, self.__doc__ or name)
        self._log = log

    @abstractmethod
    async def reply(self, message: Message) -> Message: ...

    @property
    def produced_message_types(self) -> Sequence[type[BaseChatMessage]]:
        return Message.__subclasses__()

    async def on_messages(self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken) -> Response:
        given, start = messages[-1], time.perf_counter()
        assert isinstance(given, Message)
        # AutoGen would lose an exception's type, and hang on a cancellation.
        try:
            reply = self._signed(await self.reply(given))
        except (Exception, asyncio.CancelledError) as error:
            reply = self._stopped(error)
        try:
            self._log(given, reply, time.perf_counter() - start)
        except Exception as error:
            reply = self._stopped(error)
        return Response(chat_message=reply)

    async def on_reset(self, cancellation_token: CancellationToken) -> None:
        """A team is built for each chat, so there is nothing to forget."""

    def _signed(self, message: Message) -> Message:
        return message.model_copy(update={"source": self.name})

    def _stopped(self, error: BaseException) -> Message:
        why = error.message if isinstance(error, Refusal) else f"an unexpected {type(error).__name__}"
        return Stopped(source=self.name, said=f"Stopped: {why}", error=error)


MOST_TURNS = 60  # well above what the reviewer's own bound on rounds allows

# At INFO it would write a line for each message that it routes.
logging.getLogger("autogen_core").setLevel(logging.WARNING)


class _NoModel:
    """SelectorGroupChat demands a model client, but only uses it when no function has named the speaker."""

    def __getattr__(self, name: str) -> NoReturn:
        raise AssertionError("a language model never picks the speaker")


def next_speaker(thread: Sequence[BaseAgentEvent | BaseChatMessage]) -> Speaker | None:
    return cast(Message, thread[-1]).goes_to


def converse(agents: Sequence[Agent], opening: Message) -> Message:
    """Runs one chat to its last message. If an agent failed, raises what it raised."""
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
