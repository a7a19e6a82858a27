"""Holds a reading that rests on a guess, until a person has confirmed that its layout is read so."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ledger_agents.domain.findings import Finding
from ledger_agents.statements.file import StatementFile
from ledger_agents.statements.parsed import CONFIRMED, Assessment, Parsed
from ledger_agents.statements.saved_answers import NewAnswers, SavedAnswers

_LONGEST = 1000
_AND = " / "
TO_CONFIRM = (
    "If its lines are right, approve them: files of this layout are then no longer held. "
    "If not, have it read again with other columns, dates or sign."
)


def _ways(parsed: Parsed) -> list[str]:
    """Returns the ways of reading that a person has to confirm."""
    ways = (way for each in parsed.assessments if each.confirmable for way in (each.how, *each.assumed))
    return list(dict.fromkeys(way[:_LONGEST].strip() for way in ways))


def _lacking(ways: Iterable[str], confirmed: str) -> list[str]:
    return [way for way in ways if f"{_AND}{way}{_AND}" not in f"{_AND}{confirmed}{_AND}"]


def confirmations(parsed: Parsed, accounts: Iterable[str], saved: SavedAnswers) -> Iterator[NewAnswers]:
    """Yields the answers that a person gives by approving the lines, for each account that lacks them."""
    ways = _ways(parsed)
    for account in accounts if ways else ():
        before = saved.answers(parsed.layout, account).get(CONFIRMED, "")
        if new := _lacking(ways, before):  # the earlier ways stay, as only some of a layout's files have pending rows
            answer = _AND.join(filter(None, [*new, before]))[: 2 * _LONGEST].strip()
            yield NewAnswers(parsed.layout, account, {CONFIRMED: answer})


def is_confirmed(wanted: NewAnswers, saved: SavedAnswers) -> bool:
    """Returns whether the saved answers have all that approving a file's lines would save."""
    known = saved.answers(wanted.layout, wanted.account)
    return not any(_lacking(value.split(_AND), known.get(topic, "")) for topic, value in wanted.answers.items())


def lifts_when_confirmed(finding: Finding) -> bool:
    return finding.remedy == TO_CONFIRM


def unconfirmed(parsed: Parsed, file: StatementFile) -> Finding | None:
    """Returns the finding that holds the file's lines, if its reading still needs a person."""
    guessed = next((each for each in parsed.assessments if each.confirmable), None)
    if not guessed or not _lacking(_ways(parsed), file.remembered.get(CONFIRMED, "")):
        return None
    message = f"{file.name} has a new layout, and nothing proves its reading: {guessed.reason}. Read as: {guessed.how}."
    return Finding("statement-reading", "hold", message, TO_CONFIRM)


def weakest(assessments: Iterable[Assessment]) -> Assessment | None:
    return min(assessments, key=lambda each: ("held", "plain", "proved").index(each.outcome), default=None)


def overall(parsed: Parsed, held_by: Finding | None) -> Assessment | None:
    """Returns the weakest assessment of the file's parts. `held_by` is a finding that holds one of its statements."""
    if not (found := weakest(parsed.assessments)):
        return None
    if held_by:
        return (
            found if found.outcome == "held" else replace(found, outcome="held", reason=f"by the rule {held_by.rule}")
        )
    return replace(found, outcome="plain", reason="a person confirmed this layout") if found.confirmable else found
