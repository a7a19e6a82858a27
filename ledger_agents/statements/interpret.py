"""Reads a file until nothing is open: what it does not settle comes from memory, then the ledger, then the user."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ledger_agents.domain.errors import Choice, Refusal
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.statement import Source
from ledger_agents.statements.formats.registry import read_file
from ledger_agents.statements.ledger_evidence import LedgerEvidence, sampled
from ledger_agents.statements.parsed import FROM_LEDGER, OpenPoint, Parsed
from ledger_agents.statements.questions import ask, checked, preview
from ledger_agents.statements.saved_answers import SavedAnswers

_CLEAR_LEAD = 3
_MOST_QUESTIONS = 8


def recalled(memory: SavedAnswers, layout: str, account: str) -> dict[str, str]:
    return checked(memory.answers(layout, account), str(memory.path))


@dataclass(frozen=True, slots=True)
class Decider:
    source: Source
    memory: SavedAnswers
    history: LedgerEvidence | None

    def read(self, account: str, find_account: Callable[[Parsed], str]) -> Parsed:
        """Answers are remembered by account, so one that was not given has to be found first."""
        parsed = self._first_reading(account)
        account = account or find_account(parsed)
        parsed = self._with_memory(parsed, account)
        for _ in range(_MOST_QUESTIONS):
            if not parsed.open_points:
                return parsed
            point = min(parsed.open_points.values(), key=lambda point: point.topic != "columns")
            parsed = self._settle(point, parsed, account)
        raise parsed.refusal("leaves too much open", "Name its columns with --columns.")

    def _parse(self, answers: Mapping[str, str], remembered: Mapping[str, str]) -> Parsed:
        parsed = Parsed(self.source.name, answers, remembered)
        read_file(self.source.data, parsed)
        return parsed

    def _first_reading(self, account: str) -> Parsed:
        """A layout that needs the user's earlier help is known by the time it is refused."""
        parsed = Parsed(self.source.name, self.source.answers)
        try:
            read_file(self.source.data, parsed)
        except Refusal:
            account = account or next(iter(self.memory.accounts_with(parsed.layout)), "")
            if not (remembered := recalled(self.memory, parsed.layout, account)):
                raise
            return self._parse(parsed.answers, remembered)
        return parsed

    def _with_memory(self, parsed: Parsed, account: str) -> Parsed:
        """Reads again only if a remembered answer could change the reading."""
        parsed.remembered = remembered = recalled(self.memory, parsed.layout, account)
        in_use = {topic: decision.value for topic, decision in parsed.decisions.items()}
        differing = {topic for topic, value in remembered.items() if in_use.get(topic) != value} - set(parsed.answers)
        relevant = {"columns", "encoding", *parsed.open_points, *in_use}
        return self._parse(parsed.answers, remembered) if differing & relevant else parsed

    def _settle(self, point: OpenPoint, parsed: Parsed, account: str) -> Parsed:
        readings = {}
        for value in point.choices:
            try:
                readings[value] = self._parse({**parsed.answers, point.topic: value}, parsed.remembered)
            except Refusal:
                continue
        choices = [Choice(value, point.choices[value], preview(each.lines)) for value, each in readings.items()]
        question = ask(self.source.name, point.topic, point.text, choices)
        doubts = list(parsed.doubts)
        if value := self._by_ledger(readings, account):
            reason = FROM_LEDGER
        elif point.likely and choices:
            value, reason = choices[0].value, "likely, but not shown"
            doubts.append(Finding("statement-reading", "hold", question.message, "It was read in the first way."))
        else:
            raise question
        chosen = readings[value]
        chosen.doubts, chosen.decisions = doubts, chosen.decisions | parsed.decisions
        chosen.decide(point.topic, value, reason)
        return chosen

    def _by_ledger(self, readings: Mapping[str, Parsed], account: str) -> str:
        """The choice under which the ledger has clearly the most of the lines."""
        if not self.history or not readings:
            return ""
        counts = {}
        for value, reading in readings.items():
            overlap = self.history.overlap(sampled(reading.lines), or_flipped=not reading.signed)
            counts[value] = overlap[account] if account else max(overlap.values(), default=0)
        best = max(counts, key=counts.__getitem__)
        second = max((count for value, count in counts.items() if value != best), default=0)
        needed = 1 if len(readings[best].lines) <= 2 else 2
        return best if counts[best] >= max(needed, _CLEAR_LEAD * second) else ""
