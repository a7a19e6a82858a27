"""Reads a file until no point is open. The saved answers decide a point first, then the ledger, then the user."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from msgspec import Struct

from ledger_agents.domain.errors import Choice, Refusal
from ledger_agents.domain.findings import Finding
from ledger_agents.statements.file import FileContext, StatementFile, Unreadable
from ledger_agents.statements.formats.registry import read_file
from ledger_agents.statements.ledger_evidence import LedgerEvidence, sampled
from ledger_agents.statements.parsed import BOOKING_DATE, FROM_LEDGER, Decision, OpenPoint, Parsed
from ledger_agents.statements.questions import ask, checked_answers, preview
from ledger_agents.statements.saved_answers import SavedAnswers

_CLEAR_LEAD = 3
_MOST_QUESTIONS = 8


def with_saved_answers(file: StatementFile, saved: SavedAnswers, layout: str, account: str) -> StatementFile:
    """Returns the file with the answers that are saved for its layout and account."""
    return replace(file, remembered=checked_answers(saved.answers(layout, account), str(saved.path)))


class Interpreter(Struct, frozen=True):
    saved: SavedAnswers
    evidence: LedgerEvidence | None

    def read(
        self, file: StatementFile, account: str, find_account: Callable[[Parsed], str]
    ) -> tuple[StatementFile, Parsed]:
        """Returns the file with all the answers that were used, and its reading under them.

        Answers are saved by account, so `find_account` is called if no account is given.
        """
        file = replace(file, in_ledger=partial(self._in_ledger, account=account))
        parsed = self._first_reading(file, account)
        account = account or find_account(parsed)
        file = with_saved_answers(file, self.saved, parsed.layout, account)
        if _could_change(file, parsed):
            parsed = read_file(file)
        for _ in range(_MOST_QUESTIONS):
            if not parsed.open_points:
                return file, parsed
            point = min(parsed.open_points.values(), key=lambda point: point.topic != "columns")
            file, parsed = self._decide(point, file, parsed, account)
        raise FileContext(file).refusal(
            "leaves too much open", "Name its columns, as in date=Posted,amount=4.", topic="columns"
        )

    def _first_reading(self, file: StatementFile, account: str) -> Parsed:
        """Reads the file without saved answers, and with those of its layout if it is then refused."""
        try:
            return read_file(file)
        except Unreadable as refusal:
            account = account or next(iter(self.saved.accounts_with(refusal.layout)), "")
            file = with_saved_answers(file, self.saved, refusal.layout, account)
            if not file.remembered:
                raise
            return read_file(file)

    def _decide(
        self, point: OpenPoint, file: StatementFile, parsed: Parsed, account: str
    ) -> tuple[StatementFile, Parsed]:
        """Reads the file under each choice, and returns the reading that the ledger supports, or else asks."""
        readings = {}
        for value in point.choices:
            try:
                readings[value] = read_file(_answered(file, point.topic, value))
            except Refusal:
                continue
        choices = [Choice(value, point.choices[value], preview(each.lines)) for value, each in readings.items()]
        question = ask(file.name, point.topic, point.text, choices)
        findings = parsed.findings
        if value := self._by_ledger(readings, account):
            reason = FROM_LEDGER
        elif point.likely and choices:
            value, reason = choices[0].value, "likely, but not shown"
            findings += (Finding("statement-reading", "hold", question.message, "It was read in the first way."),)
        else:
            raise question
        chosen = readings[value]
        chosen = replace(chosen, findings=findings, decisions={**chosen.decisions, **parsed.decisions})
        return _answered(file, point.topic, value), chosen.with_decision(Decision(point.topic, value, reason))

    def _by_ledger(self, readings: Mapping[str, Parsed], account: str) -> str:
        """Returns the choice under which the ledger has clearly the most of the lines, or an empty string."""
        if not readings:
            return ""
        counts = {value: self._in_ledger(reading, account) for value, reading in readings.items()}
        best = max(counts, key=counts.__getitem__)
        second = max((count for value, count in counts.items() if value != best), default=0)
        needed = 1 if len(readings[best].lines) <= 2 else 2
        return best if counts[best] >= max(needed, _CLEAR_LEAD * second) else ""

    def _in_ledger(self, reading: Parsed, account: str) -> int:
        """Returns how many of a sample of the lines the account has; without an account, the most that any has."""
        if not self.evidence:
            return 0
        overlap = self.evidence.overlap(sampled(reading.lines), or_flipped=not reading.signed)
        return overlap[account] if account else max(overlap.values(), default=0)


def _answered(file: StatementFile, topic: str, value: str) -> StatementFile:
    return replace(file, answers={**file.answers, topic: value})


def _could_change(file: StatementFile, parsed: Parsed) -> bool:
    """Returns whether the file's saved answers could change the reading."""
    in_use = {topic: decision.value for topic, decision in parsed.decisions.items()}
    differing = {topic for topic, value in file.remembered.items() if in_use.get(topic) != value} - set(file.answers)
    return bool(differing & {"columns", "encoding", BOOKING_DATE, *parsed.open_points, *in_use})
