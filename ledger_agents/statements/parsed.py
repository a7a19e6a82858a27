"""What a format's reader is given, and what it hands back before the ledger has had its say."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.text import excerpt

GIVEN, REMEMBERED, FROM_LEDGER = "given", "remembered", "the ledger has the lines when they are read so"


@dataclass(frozen=True, slots=True)
class Column:
    number: int  # from 1
    header: str
    role: str


@dataclass(frozen=True, slots=True)
class SkippedRow:
    row: int
    kind: str  # pending, cancelled, summary or note
    text: str


@dataclass(frozen=True, slots=True)
class Decision:
    """How a matter that the user could override was settled."""

    topic: str
    value: str
    reason: str


@dataclass(frozen=True, slots=True)
class OpenPoint:
    """What the file does not settle. It was read with the first choice for the time being."""

    topic: str
    text: str
    choices: Mapping[str, str]  # labels by value
    likely: bool = False  # the first choice can stand unasked, if its lines are held


@dataclass(frozen=True, slots=True, eq=False)
class Page:
    """One MT940 message or CAMT report: a whole statement, or a part of a statement."""

    statement: Statement
    name: str  # the statement's number or id, which its pages share
    number: int  # 0 if the bank gives none
    first: bool
    last: bool


@dataclass(frozen=True, slots=True)
class Ending:
    """A table's last row, where nothing after it shows that it is whole."""

    row: int
    cells: int  # how many it has
    last_cell: Literal["bare", "open", "closed"]  # with no quotation marks, inside them, or after them


@dataclass(slots=True)
class Parsed:
    """One file's reading in the making. Lines are in the file's order, and balances as it writes them."""

    file: str
    answers: Mapping[str, str]
    remembered: Mapping[str, str] = field(default_factory=dict)  # earlier answers, which yield to proof in the file
    format: str = ""
    layout: str = ""  # the same for all files that a bank exports in this way
    statements: list[Statement] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)  # they become statements once the whole file is read
    ending: Ending | None = None
    signed: bool = True  # the file says which way each amount goes
    debits_positive: bool = False  # although its format says that they are negative
    sides_unnamed: bool = False  # there are two columns of amounts, and nothing says which is money out
    balances_signed: bool = True  # a debt is known to be written as a negative balance
    date_format: str = ""
    columns: list[Column] = field(default_factory=list)
    decisions: dict[str, Decision] = field(default_factory=dict)
    open_points: dict[str, OpenPoint] = field(default_factory=dict)
    skipped: list[SkippedRow] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    doubts: list[Finding] = field(default_factory=list)  # about the whole file

    @property
    def lines(self) -> list[Line]:
        return [line for statement in self.statements for line in statement.lines]

    def decide(self, topic: str, value: str, reason: str) -> str:
        self.decisions[topic] = Decision(topic, value, reason)
        return value

    def answer(self, topic: str) -> str:
        """What the user has said on the topic, now or earlier."""
        if topic in self.answers:
            return self.decide(topic, self.answers[topic], GIVEN)
        return self.decide(topic, self.remembered[topic], REMEMBERED) if topic in self.remembered else ""

    def leave_open(self, topic: str, text: str, choices: Mapping[str, str], *, likely: bool = False) -> str:
        self.open_points.setdefault(topic, OpenPoint(topic, text, choices, likely))
        return next(iter(choices))

    def ask_about_columns(self, text: str, choices: Mapping[str, str], *, likely: bool = False) -> None:
        """Each choice adds to the roles that the user has given."""
        before = self.answer("columns")
        added = {f"{before},{roles}".lstrip(","): label for roles, label in choices.items()}
        self.leave_open("columns", text, added, likely=likely)

    def skip(self, row: int, kind: str, text: str) -> None:
        self.skipped.append(SkippedRow(row, kind, excerpt(text)))

    def warn_of_break(self, evidence: str) -> None:
        self.warnings.append(f"{self.file} seems to break off: {evidence}. Download it again.")

    def refusal(self, fault: str, remedy: str, code: str = "unreadable") -> Refusal:
        return Refusal(code, f"{self.file} {fault}. {remedy}")

    def bad_row(self, row: int, fault: str, remedy: str = "Correct the row, or download the file again.") -> Refusal:
        return Refusal("unreadable", f"{self.file}, row {row}: {fault}. {remedy}")

    def bad_value(self, row: int, value: str, wanted: str) -> Refusal:
        return self.bad_row(row, f'"{excerpt(value)}" is not {wanted}' if value else f"{wanted} is missing")

    def cut_off(self) -> Refusal:
        return self.refusal("ends before its statement does", "Download it again.")

    def brokerage(self) -> Refusal:
        remedy = "Trades need lots and prices, so none of it was read. Download the cash account's own statement."
        return self.refusal("is a brokerage statement", remedy, "brokerage")
