"""The immutable result of a format's reading of a file, before the ledger is consulted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from msgspec import Struct

from ledger_agents.domain.findings import Finding
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.text import excerpt

GIVEN, REMEMBERED, FROM_LEDGER = "given", "remembered", "the ledger has the lines when they are read so"
BOOKING_DATE = "booking-date"  # the topic of the saved answer that names the column which an earlier file was sorted by
CONFIRMED = "confirmed"  # the topic of the saved answer that says how a person has agreed to read a layout


class PrintedSigns(Struct, frozen=True):
    """What a PDF shows of its signs, apart from its lines and balances."""

    chosen: bool  # it prints none, so the reader chose those under which the balance moves with the amounts
    card: bool  # it has the words of a card's statement


# These three are dataclasses because `read` puts them in a Pydantic document, which cannot hold a struct.
@dataclass(frozen=True)
class ColumnRole:
    number: int  # from 1
    header: str
    role: str


@dataclass(frozen=True)
class SkippedRow:
    row: int
    kind: str  # pending, cancelled, summary or note
    text: str

    @classmethod
    def of(cls, line: Line, kind: str) -> "SkippedRow":
        return cls(line.row, kind, excerpt(f"{line.date} | {line.description} | {line.amount}"))


@dataclass(frozen=True)
class Decision:
    """The value that was chosen for a topic which the user could override, and why."""

    topic: str
    value: str
    reason: str


class OpenPoint(Struct, frozen=True):
    """A topic that the file leaves undecided. The file was provisionally read with the first choice."""

    topic: str
    text: str
    choices: Mapping[str, str]  # labels by value
    likely: bool = False  # the first choice can stand unasked, if its lines are held


@dataclass(frozen=True, slots=True)
class Assessment:
    """How far the reading of a table or a PDF can be trusted, as `scoring/` judges it."""

    outcome: Literal["proved", "plain", "held"]
    reason: str
    how: str  # the layout as it was read
    confirmable: bool = False  # the reading rests on a guess, which a person can confirm for the layout
    unchecked: frozenset[int] = frozenset()  # the rows of the lines whose amounts no arithmetic bears out
    assumed: tuple[str, ...] = ()  # guesses that only some files of the layout need, so each is confirmed by itself


class Page(Struct, frozen=True, eq=False):
    """An MT940 message or a CAMT report: a whole statement, or a part of a statement."""

    statement: Statement
    name: str  # the statement's number or id, which its pages share
    number: int  # 0 if the bank gives none
    first: bool
    last: bool


@dataclass(frozen=True, slots=True)
class Parsed:
    """A file's statements and the notes on reading them. Lines are in the file's order, and balances as written."""

    format: str = ""
    layout: str = ""  # the same for all files that a bank exports in this way; answers are saved under it
    statements: tuple[Statement, ...] = ()
    pages: tuple[Page, ...] = ()  # they become statements once the whole file is read
    signed: bool = True  # the file says which way each amount goes
    debits_positive: bool = False  # although its format says that they are negative
    sides_unnamed: bool = False  # there are two columns of amounts, and nothing says which is money out
    printed_signs: PrintedSigns | None = None  # of a PDF
    balances_signed: bool = True  # a debt is known to be written as a negative balance
    date_format: str = ""
    columns: tuple[ColumnRole, ...] = ()
    findings: tuple[Finding, ...] = ()  # about the whole file
    decisions: Mapping[str, Decision] = field(default_factory=dict)  # by topic
    open_points: Mapping[str, OpenPoint] = field(default_factory=dict)  # by topic
    skipped: tuple[SkippedRow, ...] = ()
    warnings: tuple[str, ...] = ()
    assessments: tuple[Assessment, ...] = ()  # of each table or PDF; other formats say what their fields mean

    @property
    def lines(self) -> list[Line]:
        return [line for statement in self.statements for line in statement.lines]

    def with_decision(self, decision: Decision) -> "Parsed":
        return replace(self, decisions={**self.decisions, decision.topic: decision})


def leading(parts: Sequence[Parsed]) -> Parsed:
    """Returns the part that gives several parts their layout: the last that is not a table, or else the first."""
    return next((part for part in reversed(parts) if not part.columns), parts[0])


def merged(parts: Sequence[Parsed]) -> Parsed:
    """Returns the readings of several tables or files as a single reading."""
    return Parsed(
        format=parts[-1].format,
        layout=leading(parts).layout,
        statements=tuple(statement for part in parts for statement in part.statements),
        pages=tuple(page for part in parts for page in part.pages),
        signed=all(part.signed for part in parts),
        debits_positive=any(part.debits_positive for part in parts),
        sides_unnamed=any(part.sides_unnamed for part in parts),
        printed_signs=leading(parts).printed_signs,
        balances_signed=all(part.balances_signed for part in parts),
        date_format=leading(parts).date_format,
        columns=next((part.columns for part in parts if part.columns), ()),
        findings=tuple(finding for part in parts for finding in part.findings),
        decisions={topic: decision for part in parts for topic, decision in part.decisions.items()},
        open_points={
            topic: next(earliest.open_points[topic] for earliest in parts if topic in earliest.open_points)
            for topic in dict.fromkeys(topic for part in parts for topic in part.open_points)
        },
        skipped=tuple(row for part in parts for row in part.skipped),
        warnings=tuple(warning for part in parts for warning in part.warnings),
        assessments=tuple(each for part in parts for each in part.assessments),
    )
