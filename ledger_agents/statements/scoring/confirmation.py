"""Holds a reading that rests on a guess, until a person has confirmed that its layout is read so."""

from dataclasses import replace

from ledger_agents.domain.findings import Finding
from ledger_agents.statements.file import StatementFile
from ledger_agents.statements.parsed import CONFIRMED, Assessment, Parsed

_REMEDY = (
    "If its lines are right, approve them: files of this layout are then no longer held. "
    "If not, hand it in again with --columns, --dates or --sign."
)


def confirmation(parsed: Parsed) -> dict[str, str]:
    """Returns the answer that confirms the reading. The answer must count only once a person has approved."""
    hows = dict.fromkeys(each.how for each in parsed.assessments if each.confirmable)
    return {CONFIRMED: " / ".join(hows)[:1000].strip()} if hows else {}


def is_confirmed(parsed: Parsed, file: StatementFile) -> bool:
    return file.remembered.get(CONFIRMED) == confirmation(parsed).get(CONFIRMED)


def unconfirmed(parsed: Parsed, file: StatementFile) -> Finding | None:
    """Returns the finding that holds the file's lines, if its reading still needs a person."""
    guessed = next((each for each in parsed.assessments if each.confirmable), None)
    if not guessed or is_confirmed(parsed, file):
        return None
    message = f"{file.name} has a new layout, and nothing proves its reading: {guessed.reason}. Read as: {guessed.how}."
    return Finding("statement-reading", "hold", message, _REMEDY)


def overall(parsed: Parsed, held_by: Finding | None) -> Assessment | None:
    """Returns the weakest assessment of the file's parts. `held_by` is a finding that holds one of its statements."""
    if not parsed.assessments:
        return None
    weakest = min(parsed.assessments, key=lambda each: ("held", "plain", "proved").index(each.outcome))
    if held_by:
        return weakest if weakest.outcome == "held" else replace(weakest, outcome="held", reason=held_by.rule)
    return (
        replace(weakest, outcome="plain", reason="a person confirmed this layout") if weakest.confirmable else weakest
    )
