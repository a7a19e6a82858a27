"""From a file to its statements, each with its account and currency, signed, oldest first and checked."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ledger_agents.domain.books import Books
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.record import sha256
from ledger_agents.domain.statement import Source, Statement
from ledger_agents.statements.account import SKIP, WRONG_ACCOUNT, Accounts, given_accounts, wrong_account
from ledger_agents.statements.balances import settled
from ledger_agents.statements.broken_off import with_last_text_checked
from ledger_agents.statements.currency import by_currency, with_currencies
from ledger_agents.statements.interpret import Decider, recalled
from ledger_agents.statements.ledger_evidence import LedgerEvidence
from ledger_agents.statements.limits import check_size
from ledger_agents.statements.parsed import FROM_LEDGER, Column, Decision, Parsed, SkippedRow
from ledger_agents.statements.questions import FLIPPED, checked
from ledger_agents.statements.saved_answers import NewAnswers, SavedAnswers
from ledger_agents.statements.sign import SignVerdict, settle_sign


@dataclass(frozen=True, slots=True)
class Reading:
    statements: tuple[Statement, ...]
    warnings: tuple[str, ...] = ()
    skipped: Mapping[str, int] = field(default_factory=dict)  # by kind
    format: str = ""
    columns: tuple[Column, ...] = ()
    date_format: str = ""
    decisions: tuple[Decision, ...] = ()  # the sign, and whatever else had to be settled
    skipped_rows: tuple[SkippedRow, ...] = ()
    new_answers: tuple[NewAnswers, ...] = ()  # for the caller to save


def read_sources(
    sources: Sequence[Source], books: Books, memory: SavedAnswers, importers: Path | None = None
) -> list[Reading]:
    """Reads the files in order. The answers that an earlier file proves also serve the later files."""
    readings = []
    for source in sources:
        readings.append(read_source(source, books, memory, importers))
        memory = memory.including(readings[-1].new_answers)
    return readings


def read_source(source: Source, books: Books | None, memory: SavedAnswers, importers: Path | None = None) -> Reading:
    check_size(source.name, len(source.data))
    source = source.replace(answers=checked(source.answers, source.name))
    imported = None
    if importers:
        from ledger_agents.statements.formats.beangulp import read_with_importers

        imported = read_with_importers(importers, source)
        if imported.statements and not given_accounts(source):
            source = source.replace(account=imported.statements[0].account)
    reader = _Reader(source, books, memory)
    parsed = imported if imported and imported.statements else reader.parse()
    statements, new_answers = reader.finish(parsed)
    if source.typed:
        if any(statement.deletes for statement in statements):
            parsed.warnings.append(f"{source.name}: typed text cannot delete a bank's lines. Hand in the bank's file.")
        statements = tuple(
            s.replace(typed=True, deletes=(), lines=tuple(x.replace(typed=True) for x in s.lines)) for s in statements
        )
    skipped = tuple(sorted(parsed.skipped, key=lambda row: row.row))
    return Reading(
        statements,
        tuple(dict.fromkeys([*(imported.warnings if imported else ()), *parsed.warnings])),
        dict(Counter(row.kind for row in skipped)),
        parsed.format,
        tuple(parsed.columns),
        parsed.date_format,
        tuple(parsed.decisions.values()),
        skipped,
        () if source.typed else new_answers,  # typed text proves nothing about a bank's files
    )


class _Reader:
    def __init__(self, source: Source, books: Books | None, memory: SavedAnswers) -> None:
        self._source, self._books, self._memory = source, books, memory
        self._history = LedgerEvidence(books, given_accounts(source).values()) if books else None
        self._accounts = Accounts(source, self._history, memory) if self._history else None
        self._given = given_accounts(source)

    def parse(self) -> Parsed:
        return Decider(self._source, self._memory, self._history).read(self._given.get("", ""), self._likely_account)

    def _likely_account(self, parsed: Parsed) -> str:
        try:
            return next((s.account for s in self._assigned(parsed) if s.account != SKIP), "")
        except Refusal:
            # While points are open, the lines may not show their account. It is asked for first, as its
            # remembered answers may close them, unless the ledger can still do so.
            if not parsed.open_points or self._memory.accounts_with(parsed.layout):
                raise
            return ""

    def _assigned(self, parsed: Parsed) -> list[Statement]:
        statements = [part for statement in parsed.statements for part in by_currency(statement)]
        if self._accounts:
            names = self._accounts.assign(statements, parsed.layout)
        else:
            names = [self._given.get(statement.number) or self._given.get("", "") for statement in statements]
        return [statement.replace(account=name) for statement, name in zip(statements, names, strict=True)]

    def finish(self, parsed: Parsed) -> tuple[tuple[Statement, ...], tuple[NewAnswers, ...]]:
        digest, kept = sha256(self._source.data), []
        for statement in self._assigned(parsed):
            if statement.account == SKIP:
                parsed.warnings.append(f"{parsed.file}: the statement of {statement.number} was left out.")
            else:
                kept.append(statement.replace(source=digest, in_place=self._source.in_place))
        groups: dict[str, list[Statement]] = {}
        for statement in with_currencies(kept, parsed, self._books):
            groups.setdefault(statement.account, []).append(statement)
        finished = [self._checked(parsed, group) for group in groups.values()]
        new_answers = tuple(filter(None, (self._new_answers(parsed, *each) for each in finished)))
        return tuple(statement for statements, _ in finished for statement in statements), new_answers

    def _checked(self, parsed: Parsed, statements: list[Statement]) -> tuple[list[Statement], SignVerdict]:
        """`statements` are those of one account."""
        account = statements[0].account
        card = self._books.kind_of(account) == "liabilities" if self._books else account.startswith("Liabilities:")
        parsed.remembered = recalled(self._memory, parsed.layout, account)
        sign = settle_sign(parsed, statements, card, self._history)
        parsed.decide("sign", sign.value, sign.reason)
        if sign.value == FLIPPED:
            statements = [s.replace(lines=tuple(line.flipped() for line in s.lines)) for s in statements]
        misplaced = wrong_account(statements, self._accounts) if self._accounts else None
        doubts = tuple(filter(None, [*parsed.doubts, sign.doubt, misplaced]))
        statements = [with_last_text_checked(s.replace(doubts=(*s.doubts, *doubts)), self._books) for s in statements]
        return [settled(statement, card=card, signed=parsed.balances_signed) for statement in statements], sign

    def _new_answers(self, parsed: Parsed, statements: Sequence[Statement], sign: SignVerdict) -> NewAnswers | None:
        """Returns the user's answers and, with a ledger, those that the file proved. The next file may prove less."""
        account = statements[0].account
        answers = {topic: value for topic, value in self._source.answers.items() if topic != "account"}
        if not self._books:
            return NewAnswers(parsed.layout, account, answers) if answers else None
        if any(doubt.rule == WRONG_ACCOUNT for doubt in statements[0].doubts):
            return None
        proved = {d.topic: d.value for d in parsed.decisions.values() if d.topic == "dates" or d.reason == FROM_LEDGER}
        if sign.firm:
            proved["sign"] = sign.value
        # A name such as "Checking" may stand for another account at another bank.
        numbers = {s.number: account for s in statements if any(map(str.isdigit, s.number))}
        numbers |= {number: name for number, name in self._given.items() if number}
        return NewAnswers(parsed.layout, account, proved | answers, numbers)
