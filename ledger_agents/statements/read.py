"""Turns a file into statements, each with its account and currency, signed, oldest first and checked."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ledger_agents.domain.books import Books
from ledger_agents.domain.errors import Ambiguous, Refusal
from ledger_agents.domain.record import sha256
from ledger_agents.domain.statement import Source, Statement
from ledger_agents.statements.account import SKIP, AccountFinder, given_accounts
from ledger_agents.statements.balances import with_balances_checked
from ledger_agents.statements.broken_off import with_last_text_checked
from ledger_agents.statements.currency import by_currency, currency_answer, with_currencies
from ledger_agents.statements.file import StatementFile
from ledger_agents.statements.formats.registry import separate_members
from ledger_agents.statements.interpret import Interpreter, with_saved_answers
from ledger_agents.statements.ledger_evidence import LedgerEvidence
from ledger_agents.statements.limits import check_count, check_size
from ledger_agents.statements.parsed import (
    BOOKING_DATE,
    FROM_LEDGER,
    REMEMBERED,
    Assessment,
    ColumnRole,
    Decision,
    Parsed,
    SkippedRow,
)
from ledger_agents.statements.questions import FLIPPED, checked_answers
from ledger_agents.statements.saved_answers import NewAnswers, SavedAnswers
from ledger_agents.statements.scoring.confirmation import confirmations, overall, unconfirmed, weakest
from ledger_agents.statements.sign import SignDecision, decide_sign
from ledger_agents.statements.wrong_account import WRONG_ACCOUNT, wrong_account

_FEW_FILES = 5  # so few need no report of progress


@dataclass(frozen=True, slots=True)
class Reading:
    """A file's statements, and how the file was understood."""

    statements: tuple[Statement, ...]
    warnings: tuple[str, ...] = ()
    skipped: Mapping[str, int] = field(default_factory=dict)  # by kind
    format: str = ""
    layout: str = ""
    columns: tuple[ColumnRole, ...] = ()
    date_format: str = ""
    decisions: tuple[Decision, ...] = ()  # the sign, and whatever else had to be decided
    skipped_rows: tuple[SkippedRow, ...] = ()
    new_answers: tuple[NewAnswers, ...] = ()  # for the caller to save
    confirmations: tuple[NewAnswers, ...] = ()  # answers that count only once a person approves the lines
    assessment: Assessment | None = None  # of a table or a PDF
    unread: str = ""  # the name of a file that was left out as no statement


def read_sources(
    sources: Sequence[Source],
    books: Books,
    saved: SavedAnswers,
    importers: Path | None = None,
    progress: Callable[[str], object] = str,
) -> list[Reading]:
    """Reads the files in order. The answers that an earlier file proves also serve the later files.

    An invoice or a letter, and a folder's file in no known format, give an `unread` reading, unless all files do.
    """
    readings, left_out = [], []
    for number, source in enumerate(sources, 1):
        if len(sources) > _FEW_FILES:
            progress(f"Reading file {number} of {len(sources)}: {source.name}")
        try:
            readings.append(read_source(source, books, saved, importers))
        except Refusal as refusal:
            refusal.file = source.name
            if refusal.code != "no-statement" and not (source.in_folder and refusal.code == "unknown-format"):
                raise
            left_out.append(refusal)
            readings.append(Reading((), (f"Left out: {refusal.message}",), unread=source.name))
        saved = saved.including(readings[-1].new_answers)
    if left_out and len(left_out) == len(sources):
        raise left_out[0]
    return readings


def read_source(source: Source, books: Books | None, saved: SavedAnswers, importers: Path | None = None) -> Reading:
    """Returns a file's statements, or raises a `Refusal` or a question. Nothing is saved or changed."""
    check_size(source.name, len(source.data))
    source = source.replace(answers=checked_answers(source.answers, source.name))
    of_debt, imported = _is_liability(source.account, books), Parsed()
    file = StatementFile(source.name, source.data, source.answers, password=source.password, of_debt=of_debt)
    if importers:
        from ledger_agents.statements.formats.beangulp import read_with_importers

        imported = read_with_importers(importers, source, books)
        if imported.statements and not given_accounts(source):
            source = source.replace(account=imported.statements[0].account)
    reader = _SourceReader(source, books, saved)
    reading = reader.finish(file, imported) if imported.statements else reader.read(file)
    if source.typed:
        reading = _as_typed(reading, source.name)
    return replace(reading, warnings=tuple(dict.fromkeys([*imported.warnings, *reading.warnings])))


def _zipped(readings: Sequence[Reading]) -> Reading:
    """Returns the readings of an archive's files as a single reading, which shows the first file's layout."""
    skipped = tuple(row for each in readings for row in each.skipped_rows)
    return replace(
        readings[0],
        statements=tuple(statement for each in readings for statement in each.statements),
        warnings=tuple(warning for each in readings for warning in each.warnings),
        skipped=dict(Counter(row.kind for row in skipped)),
        skipped_rows=skipped,
        format=f"{readings[0].format}, zipped",
        new_answers=tuple(answers for each in readings for answers in each.new_answers),
        confirmations=tuple(answers for each in readings for answers in each.confirmations),
        assessment=weakest(each.assessment for each in readings if each.assessment),
    )


def _as_typed(reading: Reading, name: str) -> Reading:
    """Returns the reading marked as typed text, which deletes no line and proves nothing about a bank's files."""
    warnings = reading.warnings
    if any(statement.deletes for statement in reading.statements):
        warnings += (f"{name}: typed text cannot delete a bank's lines. Hand in the bank's file.",)
    statements = tuple(
        s.replace(typed=True, deletes=(), lines=tuple(line.replace(typed=True) for line in s.lines))
        for s in reading.statements
    )
    return replace(reading, statements=statements, warnings=warnings, new_answers=(), confirmations=())


class _SourceReader:
    """Completes a format's statements from the ledger, the saved answers and the user's answers."""

    def __init__(self, source: Source, books: Books | None, saved: SavedAnswers, digest: str = "") -> None:
        self._source, self._books, self._saved = source, books, saved
        self._given, self._digest = given_accounts(source), digest or sha256(source.data)
        self._evidence = LedgerEvidence(books, self._given.values()) if books else None
        self._accounts = AccountFinder(source, self._evidence, saved) if self._evidence else None

    def read(self, file: StatementFile) -> Reading:
        """Returns the file's reading. Each file of a ZIP archive is read as it would be unzipped."""
        if members := separate_members(file):
            reading = self._read_members(members)
            # If several accounts were taken for the account that the user named, they have to be told apart.
            if not self._given.get("") or len({statement.number for statement in reading.statements} - {""}) < 2:
                return reading
        interpreter = Interpreter(self._saved, self._evidence)
        return self.finish(*interpreter.read(file, self._given.get("", ""), self._likely_account))

    def _read_members(self, members: Sequence[StatementFile]) -> Reading:
        readings, saved, count = [], self._saved, 0
        for member in members:
            try:
                readings.append(_SourceReader(self._source, self._books, saved, self._digest).read(member))
            except Ambiguous as asked:
                asked.question = replace(asked.question, file=self._source.name)  # the answer is given for the archive
                raise
            saved = saved.including(readings[-1].new_answers)
            count += sum(len(statement.lines) for statement in readings[-1].statements)
            check_count(self._source.name, count)
        return _zipped(readings)

    def _likely_account(self, parsed: Parsed) -> str:
        """Returns the account of the first statement, to look up its saved answers."""
        try:
            return next((s.account for s in self._assigned(parsed) if s.account != SKIP), "")
        except Refusal:
            # While points are open, the lines may not show their account. If an account's saved answers could
            # decide the points, ask for the account now. Otherwise let the ledger decide them first.
            if not parsed.open_points or self._saved.accounts_with(parsed.layout):
                raise
            return ""

    def _assigned(self, parsed: Parsed) -> list[Statement]:
        """Returns the statements, split by currency, each with its account or SKIP."""
        statements = [part for statement in parsed.statements for part in by_currency(statement)]
        if self._accounts:
            names = self._accounts.assign(statements, parsed.layout)
        else:
            names = [self._given.get(statement.number) or self._given.get("", "") for statement in statements]
        return [statement.replace(account=name) for statement, name in zip(statements, names, strict=True)]

    def finish(self, file: StatementFile, parsed: Parsed) -> Reading:
        """Returns the reading, in which each statement has its account, currency and signs, and is checked."""
        digest, kept, warnings = self._digest, [], list(parsed.warnings)
        for statement in self._assigned(parsed):
            if statement.account == SKIP:
                warnings.append(f"{file.name}: the statement of {statement.number} was left out.")
            else:
                kept.append(statement.replace(source=digest, in_place=self._source.in_place))
        if currency := currency_answer(kept, file):
            parsed = parsed.with_decision(currency)
        by_account: dict[str, list[Statement]] = {}
        for statement in with_currencies(kept, file, self._books):
            by_account.setdefault(statement.account, []).append(statement)
        statements, new_answers, to_confirm = [], [], list(confirmations(parsed, by_account, self._saved))
        for account, group in by_account.items():
            finished, sign = self._checked(file, parsed, group)
            statements += finished
            new_answers.append(self._new_answers(parsed, finished, sign))
            to_confirm += [NewAnswers(parsed.layout, account, {"sign": sign.value})] * sign.confirmable
            parsed = parsed.with_decision(Decision("sign", sign.value, sign.reason))
        skipped = tuple(sorted(parsed.skipped, key=lambda row: row.row))
        return Reading(
            statements=tuple(statements),
            warnings=tuple(warnings),
            skipped=dict(Counter(row.kind for row in skipped)),
            format=parsed.format,
            layout=parsed.layout,
            columns=parsed.columns,
            date_format=parsed.date_format,
            decisions=tuple(parsed.decisions.values()),
            skipped_rows=skipped,
            new_answers=tuple(map(self._saved.overriding, filter(None, new_answers))),
            confirmations=tuple(to_confirm),
            assessment=overall(parsed, next((finding for s in statements for finding in s.findings), None)),
        )

    def _checked(
        self, file: StatementFile, parsed: Parsed, statements: list[Statement]
    ) -> tuple[list[Statement], SignDecision]:
        """Returns a single account's statements signed, oldest first and with their findings, and the sign used."""
        account = statements[0].account
        card = _is_liability(account, self._books)
        file = with_saved_answers(file, self._saved, parsed.layout, account)
        sign = decide_sign(file, parsed, statements, card, self._evidence)
        if sign.value == FLIPPED:
            statements = [s.replace(lines=tuple(line.flipped() for line in s.lines)) for s in statements]
        misplaced = wrong_account(statements, self._accounts) if self._accounts else None
        findings = tuple(filter(None, [*parsed.findings, sign.finding, misplaced, unconfirmed(parsed, file)]))
        statements = [
            with_last_text_checked(s.replace(findings=(*s.findings, *findings)), self._books) for s in statements
        ]
        return [
            with_balances_checked(statement, card=card, signed=parsed.balances_signed) for statement in statements
        ], sign

    def _new_answers(self, parsed: Parsed, statements: Sequence[Statement], sign: SignDecision) -> NewAnswers | None:
        """Returns the user's answers and, with a ledger, those that the file proved. The next file may prove less."""
        account = statements[0].account
        answers = {topic: value for topic, value in self._source.answers.items() if topic != "account"}
        if not self._books:
            return NewAnswers(parsed.layout, account, answers) if answers else None
        if any(finding.rule == WRONG_ACCOUNT for finding in statements[0].findings):
            return None
        # What was only remembered stays with the statement that it came from, so that it can go with that statement.
        own = [decision for decision in parsed.decisions.values() if decision.reason != REMEMBERED]
        proved = {d.topic: d.value for d in own if d.topic in ("dates", BOOKING_DATE) or d.reason == FROM_LEDGER}
        if sign.firm:
            proved["sign"] = sign.value
        # A name such as "Checking" may stand for another account at another bank.
        numbers = {s.number: account for s in statements if any(map(str.isdigit, s.number))}
        if not self._given:
            numbers = {number: name for number, name in numbers.items() if number not in self._saved.numbers()}
        numbers |= {number: name for number, name in self._given.items() if number}
        return NewAnswers(parsed.layout, account, proved | answers, numbers)


def _is_liability(account: str, books: Books | None) -> bool:
    return books.kind_of(account) == "liabilities" if books else account.startswith("Liabilities:")
