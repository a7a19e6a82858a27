"""The ways in which work is refused. Each message names the place and says what to do."""

from dataclasses import asdict, dataclass
from typing import Any


class Refusal(Exception):
    """An error after which nothing was changed. `code` is stable, for scripts."""

    file: str | None = None  # the name of the statement file that was refused, if one was
    topic: str | None = None  # an answer on this topic may help; each front end says how to give it

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message

    def document(self) -> dict[str, Any]:
        return {"error": {"code": self.code, "message": self.message} | ({"topic": self.topic} if self.topic else {})}


class NotFound(Refusal):
    """No such ledger, run, proposal or commit."""


class Conflict(Refusal):
    """The proposal, commit or file has changed or been decided since the caller saw it."""


class Forbidden(Refusal):
    """The caller lacks the permission for this action."""


class Stale(Conflict):
    """A file changed between the review and the write, so the draft must be made and reviewed again."""


@dataclass(frozen=True, slots=True)
class Choice:
    value: str
    label: str
    preview: tuple[str, ...] = ()  # the first lines, as this choice would read them


@dataclass(frozen=True, slots=True)
class Question:
    file: str
    topic: str  # the answer's key, and the name of the option that gives it
    text: str
    choices: tuple[Choice, ...]


class Ambiguous(Refusal):
    """A statement can be read in several ways, and the user must choose."""

    def __init__(self, question: Question, message: str) -> None:
        super().__init__("ambiguous", message)
        self.question, self.topic = question, question.topic

    def document(self) -> dict[str, Any]:
        return {"error": super().document()["error"] | {"question": asdict(self.question)}}
