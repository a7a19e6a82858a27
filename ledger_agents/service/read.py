"""Shows how a statement file is understood, without reconciling it."""

import datetime as dt
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from pydantic import ConfigDict, Field

from ledger_agents.domain.findings import Finding
from ledger_agents.domain.statement import Source, Statement
from ledger_agents.domain.trades import TradeKind
from ledger_agents.service.importers import importers_for
from ledger_agents.service.schemas import Amount, Document
from ledger_agents.settings import Settings
from ledger_agents.statements.parsed import ColumnRole, Decision, SkippedRow
from ledger_agents.statements.read import Reading, read_source
from ledger_agents.statements.saved_answers import SavedAnswers

if TYPE_CHECKING:
    from ledger_agents.service.workspace import Ledger


class _Document(Document):
    model_config = ConfigDict(from_attributes=True)


class ReadMoney(_Document):
    number: Amount
    currency: str


class ReadPlace(_Document):
    page: int
    box: tuple[float, float, float, float]


class ReadSecurity(_Document):
    ticker: str
    code: str
    name: str


class ReadTrade(_Document):
    kind: TradeKind
    security: ReadSecurity | None
    units: Amount
    price: Amount | None
    fees: Amount
    tax: Amount
    accrued: Amount
    source: str


class ReadPosition(_Document):
    security: ReadSecurity
    units: Amount
    date: dt.date
    price: ReadMoney | None


class ReadLine(_Document):
    date: dt.date
    amount: Amount
    currency: str
    description: str
    other_date: dt.date | None
    bank_id: str
    cheque: str
    counterparty: str
    original: ReadMoney | None
    balance: Amount | None
    suggested: list[str]
    row: int
    place: ReadPlace | None
    trade: ReadTrade | None
    corrects: str
    broken_off: bool
    doubts: list[Finding] = Field(validation_alias="findings")


class ReadStatement(_Document):
    account: str
    number: str
    currency: str
    opening_balance: Amount | None
    closing_balance: Amount | None
    closing_date: dt.date | None
    broken_off: bool
    deletes: list[str]
    doubts: list[Finding] = Field(validation_alias="findings")
    lines: list[ReadLine]
    positions: list[ReadPosition] | None


class ReadOutcome(_Document):
    outcome: Literal["proved", "plain", "held"]
    reason: str
    how: str


class ReadDocument(_Document):
    file: str
    format: str
    columns: list[ColumnRole]
    date_format: str
    reading: ReadOutcome | None = None  # of a table or a PDF
    decisions: list[Decision]
    skipped: dict[str, int]
    skipped_rows: list[SkippedRow]
    warnings: list[str]
    statements: list[ReadStatement]


def read(source: Source, settings: Settings, ledger: "Ledger | None" = None) -> ReadDocument:
    """Returns the file's layout and lines. Findings that would hold lines in a reconciliation become warnings."""
    books, saved = None, SavedAnswers(settings.home, "")
    if ledger:
        from ledger_agents.service.readings import saved_answers  # without a ledger, no database is needed

        books, saved = ledger.books(), saved_answers(ledger.store, ledger.main)
    reading = read_source(source, books, saved, importers_for(settings, books))
    if source.answers:  # no statement is stored, so the user's answers go to the YAML file
        saved.save(reading.new_answers)
    return document_of(source.name, reading, reading.statements)


def document_of(file: str, reading: Reading, statements: Sequence[Statement]) -> ReadDocument:
    found = [
        *(s.findings for s in statements),
        *(line.findings for s in statements for line in s.lines),
    ]
    doubts = dict.fromkeys(f"{doubt.message} {doubt.remedy}" for its in found for doubt in its)
    return ReadDocument(
        file=file,
        format=reading.format,
        columns=list(reading.columns),
        date_format=reading.date_format,
        reading=ReadOutcome.model_validate(reading.assessment) if reading.assessment else None,
        decisions=list(reading.decisions),
        skipped=dict(reading.skipped),
        skipped_rows=list(reading.skipped_rows),
        warnings=[*reading.warnings, *doubts],
        statements=[ReadStatement.model_validate(statement) for statement in statements],
    )
