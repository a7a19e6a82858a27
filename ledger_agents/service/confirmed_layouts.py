"""Decides which approvals confirm a layout, and lifts the hold on the waiting files of a confirmed layout."""

from collections.abc import Sequence

from ledger_agents.service.readings import decoded_answers, saved_answers
from ledger_agents.statements.scoring.confirmation import is_confirmed, lifts_when_confirmed
from ledger_agents.store import readings
from ledger_agents.store.database import Store
from ledger_agents.store.queue import Queued
from ledger_agents.store.statements import Received


def vouched_for(written: Sequence[Queued], received: Sequence[Received], *, by_name: bool) -> list[Received]:
    """Returns the statements whose way of reading the written lines confirm.

    A guess is confirmed only by approving a line `by_name`, and never by a statement that does not add up.
    """

    def vouches(each: Received) -> bool:
        findings = each.statement.findings
        adds_up = all(finding.rule != "statement-balance" for finding in findings)
        return not is_guessed(each) or (by_name and adds_up)

    ids = {name for item in written if item.proposal.lines for name in item.statements}
    return [each for each in received if each.id in ids and vouches(each)]


def is_guessed(received: Received) -> bool:
    return any(map(lifts_when_confirmed, received.statement.findings))


def released(store: Store, main: str, received: Sequence[Received]) -> Sequence[Received]:
    """Returns the statements without the holds that a person has lifted since, by confirming their layout.

    The stored statements keep the holds, so undoing the confirmation brings them back.
    """
    if not (guessed := {each.reading for each in received if is_guessed(each)}):
        return received
    saved = saved_answers(store, main)

    def is_settled(name: str) -> bool:
        rows = [row for row in readings.remembered_from(store, main, name) if not row.by_approver]
        return bool(rows) and all(is_confirmed(decoded_answers(row.body), saved) for row in rows)

    settled = set(filter(is_settled, guessed))
    return [_without_hold(each) if each.reading in settled else each for each in received]


def _without_hold(received: Received) -> Received:
    findings = tuple(finding for finding in received.statement.findings if not lifts_when_confirmed(finding))
    return received.replace(statement=received.statement.replace(findings=findings))
