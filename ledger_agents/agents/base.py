"""The base classes of every agent and message, on top of AutoGen's."""

import asyncio
import time
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import Response
from autogen_agentchat.messages import BaseChatMessage
from autogen_core import CancellationToken
from autogen_core.models import UserMessage
from pydantic import ConfigDict, Field, GetPydanticSchema
from pydantic_core import core_schema

from ledger_agents.domain.errors import Refusal

Speaker = Literal["reader", "reconciler", "writer", "reviewer"]

_T = TypeVar("_T")
Shared = Annotated[_T, GetPydanticSchema(lambda *_: core_schema.any_schema()), Field(exclude=True, repr=False)]
"""Passed by reference. AutoGen serialises every message for its log, which must hold no bank text."""


class Message(BaseChatMessage):
    """A request or a turn in the chat. Its type decides who speaks next."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    goes_to: ClassVar[Speaker | None] = None  # None ends the chat
    source: str = "person"
    said: Shared[str]  # its first line is a summary
    detail: Shared[Mapping[str, Any]] = {}
    hashes: Shared[Mapping[str, str]] = {}

    @property
    def kind(self) -> str:
        """The name of the message's type in the audit log."""
        return type(self).__name__.lower()

    def to_text(self) -> str:
        return type(self).__name__

    def to_model_text(self) -> str:
        return self.to_text()

    def to_model_message(self) -> UserMessage:
        return UserMessage(content=self.to_text(), source=self.source)


class Stopped(Message):
    """An agent failed, which ends the chat."""

    error: Shared[BaseException]


Log = Callable[[Message, Message, float], None]
"""Stores one turn: what the agent was given, what it said, and the seconds it took."""


class Agent(BaseChatAgent):
    """An agent whose every turn is stored in the audit log before the next one begins."""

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
