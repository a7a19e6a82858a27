"""The file that a format is given, and the context through which the format takes notes and refuses the file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from ledger_agents.domain.errors import Refusal
from ledger_agents.statements.parsed import GIVEN, REMEMBERED, Decision, OpenPoint, Parsed, SkippedRow
from ledger_agents.statements.text import decode, encoding_of, excerpt

DOWNLOAD = "Download the transactions from your bank as CSV, Excel, OFX, CAMT, MT940 or QIF"
_HEAD = 20_000


@dataclass(frozen=True)
class StatementFile:
    """A file's content, with the user's answers about how to read it."""

    name: str
    data: bytes
    answers: Mapping[str, str]  # by topic
    remembered: Mapping[str, str] = field(default_factory=dict)  # saved answers, which yield to proof in the file
    password: str = field(default="", repr=False, kw_only=True)  # of a locked PDF
    of_debt: bool = field(default=False, kw_only=True)  # it was handed in for a liability, such as a card
    archived: bool = False  # the file was inside a ZIP archive
    in_ledger: Callable[[Parsed], int] | None = None  # counts how many of a reading's lines the ledger has

    def answer(self, topic: str) -> Decision | None:
        """Returns the user's answer on the topic, or else the saved answer."""
        if topic in self.answers:
            return Decision(topic, self.answers[topic], GIVEN)
        return Decision(topic, self.remembered[topic], REMEMBERED) if topic in self.remembered else None

    @cached_property
    def encoding(self) -> str:
        answer = self.answer("encoding")
        return answer.value if answer else encoding_of(self.data)

    @property
    def guesses_encoding(self) -> bool:
        """Whether a declaration in the file knows better. Headers often declare a code page over UTF-8."""
        return not self.answer("encoding") and not self.encoding.startswith("utf")

    @cached_property
    def text(self) -> str:
        return decode(self.data, self.encoding)

    @cached_property
    def head(self) -> str:
        """The start of the text, which is enough to recognise a format."""
        return self.text.lstrip()[:_HEAD]


class Unreadable(Refusal):
    """A format refused a file. The answers that are saved for the file's layout may still make it readable."""

    layout = ""


class FileContext:
    """Collects a format's decisions, open points, skipped rows and warnings, and words its refusals.

    A format makes its own context for each reading, and hands back only the immutable `result`.
    """

    def __init__(self, file: StatementFile, format: str = "", layout: str = "") -> None:
        self.file, self.name = file, file.name
        self.format, self.layout = format, layout  # a table's are set once they are found
        self._decisions: dict[str, Decision] = {}
        self._open_points: dict[str, OpenPoint] = {}
        self._skipped: list[SkippedRow] = []
        self._warnings: list[str] = []

    def blank(self) -> "FileContext":
        """Returns a context for a part or a candidate reading of the same file, with notes of its own."""
        return FileContext(self.file, self.format, self.layout)

    def result(self, parsed: Parsed) -> Parsed:
        """Returns `parsed` with the format, the layout and the collected notes filled in."""
        return replace(
            parsed,
            format=self.format,
            layout=self.layout,
            decisions={**parsed.decisions, **self._decisions},
            open_points={**parsed.open_points, **self._open_points},
            skipped=(*self._skipped, *parsed.skipped),
            warnings=(*self._warnings, *parsed.warnings),
        )

    def text(self) -> str:
        """Returns the file's text, and notes the answer that chose its encoding."""
        self.answer("encoding")
        return self.file.text

    def decide(self, topic: str, value: str, reason: str) -> str:
        """Notes a decision, and returns its value."""
        self._decisions[topic] = Decision(topic, value, reason)
        return value

    def answer(self, topic: str) -> str:
        """Returns the given or saved answer on the topic, or an empty string. An answer is noted as a decision."""
        found = self.file.answer(topic)
        return self.decide(topic, found.value, found.reason) if found else ""

    def leave_open(self, topic: str, text: str, choices: Mapping[str, str], *, likely: bool = False) -> str:
        """Notes a question, and returns its first choice to go on with."""
        self._open_points.setdefault(topic, OpenPoint(topic, text, choices, likely))
        return next(iter(choices))

    def ask_about_columns(self, text: str, choices: Mapping[str, str], *, likely: bool = False) -> None:
        """Notes a question whose choices each add to the column roles that the user has given."""
        before = self.answer("columns")
        added = {f"{before},{roles}".lstrip(","): label for roles, label in choices.items()}
        self.leave_open("columns", text, added, likely=likely)

    def skip(self, row: int, kind: str, text: str) -> None:
        self._skipped.append(SkippedRow(row, kind, excerpt(text)))

    def is_skipped(self, row: int) -> bool:
        return any(skipped.row == row for skipped in self._skipped)

    def warn(self, message: str) -> None:
        self._warnings.append(message)

    def warn_of_break(self, evidence: str) -> None:
        self.warn(f"{self.name} seems to break off: {evidence}. Download it again.")

    def refusal(self, problem: str, remedy: str, code: str = "unreadable", *, topic: str | None = None) -> Refusal:
        refusal = self._unreadable(code, f"{self.name} {problem}. {remedy}")
        refusal.topic = topic
        return refusal

    def bad_row(self, row: int, problem: str, remedy: str = "Correct the row, or download the file again.") -> Refusal:
        return self._unreadable("unreadable", f"{self.name}, row {row}: {problem}. {remedy}")

    def bad_value(self, row: int, value: str, wanted: str) -> Refusal:
        return self.bad_row(row, f'"{excerpt(value)}" is not {wanted}' if value else f"{wanted} is missing")

    def cut_off(self) -> Refusal:
        return self.refusal("ends before its statement does", "Download it again.")

    def brokerage(self) -> Refusal:
        remedy = "None of it was read. Download the activity as OFX, or as a table with dates, units and amounts."
        return self.refusal("is a brokerage statement in a form that cannot be read", remedy, "brokerage")

    def _unreadable(self, code: str, message: str) -> Refusal:
        refusal = Unreadable(code, message)
        refusal.layout = self.layout
        return refusal
