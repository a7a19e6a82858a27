"""Holds a reading that rests on a guess, until a person has confirmed that its layout is read so."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ledger_agents.domain.findings import Finding
from ledger_agents.statements.file import StatementFile
from ledger_agents.statements.parsed import CONFIRMED, Assessment, Parsed
from ledger_agents.statements.saved_answers import NewAnswers, SavedAnswers

_LONGEST = 1000
_REMEDY = (
    "If its lines are right, approve them: files of this layout are then no longer held. "
    "If not, have it read again with other columns, dates or sign."
)


def _answer(parsed: Parsed) -> str:
    """Returns the saved answer that confirms the reading, or an empty string if the reading needs none."""
    return " / ".join(dict.fromkeys(each.how for each in parsed.assessments if each.confirmable))[:_LONGEST].strip()


def confirmations(parsed: Parsed, accounts: Iterable[str], saved: SavedAnswers) -> Iterator[NewAnswers]:
    """Yields the answers that a person gives by approving the lines, for each account that lacks them."""
    answer = _answer(parsed)
    for account in accounts if answer else ():
        if saved.answers(parsed.layout, account).get(CONFIRMED) != answer:
            yield NewAnswers(parsed.layout, account, {CONFIRMED: answer})


def unconfirmed(parsed: Parsed, file: StatementFile) -> Finding | None:
    """Returns the finding that holds the file's lines, if its reading still needs a person."""
    guessed = next((each for each in parsed.assessments if each.confirmable), None)
    if not guessed or file.remembered.get(CONFIRMED) == _answer(parsed):
        return None
    message = f"{file.name} has a new layout, and nothing proves its reading: {guessed.reason}. Read as: {guessed.how}."
    return Finding("statement-reading", "hold", message, _REMEDY)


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
