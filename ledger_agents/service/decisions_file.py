"""The file beside a ledger that holds people's rejections and answers, so that they travel with the books.

Beancount never reads it. It has one decision to a line, in a fixed order, so that two people's copies merge.
"""

import os
from collections.abc import Iterable
from pathlib import Path

import msgspec

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.proposal import Action, Answer
from ledger_agents.domain.record import Record
from ledger_agents.domain.statement import Line
from ledger_agents.files.held import retried
from ledger_agents.files.write import remove, replace_file, sync_folder


class Rejection(Record, frozen=True, tag="rejection", tag_field="decision"):
    proposal: str
    by: str
    action: Action
    lines: tuple[Line, ...] = ()

    @property
    def name(self) -> str:
        return f"rejection {self.proposal}"


class GivenAnswer(Record, frozen=True, tag="answer", tag_field="decision"):
    proposal: str
    by: str
    question: str  # its key
    answer: Answer
    statements: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"answer {self.question} {self.answer}"


Decision = Rejection | GivenAnswer


def path_of(main: str) -> Path:
    return Path(main.removesuffix(".beancount") + ".decisions.jsonl")


def read(main: str) -> dict[str, Decision]:
    """Returns the decisions by name. A faulty file is refused, since passing over it would write rejected lines."""
    path = path_of(main)
    try:
        rows = retried(path.read_bytes).removeprefix(b"\xef\xbb\xbf").splitlines()
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise Refusal("bad-decisions", f"{path} cannot be read: {error.strerror}. Check its permissions.") from None
    decisions = (_decoded(row, f"{path}:{number}") for number, row in enumerate(rows, 1) if row.strip())
    return {decision.name: decision for decision in decisions}


def _decoded(row: bytes, place: str) -> Decision:
    try:
        decision: Decision = msgspec.json.decode(row, type=Decision)
    except (msgspec.DecodeError, UnicodeError) as error:
        remedy = "Delete that line. After a merge, keep both sides' lines and delete only the conflict markers."
        raise Refusal("bad-decisions", f"{place} is no rejection or answer ({error}). {remedy}") from None
    return decision


def write(main: str, decisions: Iterable[Decision]) -> None:
    """Replaces the file, or removes it with its last decision. The caller holds the ledger's lock."""
    path = path_of(main)
    if rows := sorted(msgspec.json.encode(decision) + b"\n" for decision in decisions):
        replace_file(path, b"".join(rows), like=main)
    else:
        remove(Path(os.path.realpath(path)))
        sync_folder(str(path.parent))
