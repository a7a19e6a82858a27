"""Finds the lines that each part of an account has left out of a later statement.

One cardholder's file says nothing about a line that it lacks, as the line may be the other's. Once both have come, the
line was taken back, or there is a third card.
"""

import datetime as dt

from ledger_agents.domain.statement import Statement
from ledger_agents.matching.identity.alignment import SAME, WORTH_ASKING, Alignment
from ledger_agents.matching.identity.parts import FEW, are_apart
from ledger_agents.matching.identity.seen_lines import SeenLine, SeenLines, covered_days, is_trusted


def drop_unclaimed(statement: Statement, seen: SeenLines, found: Alignment) -> None:
    """Adds a question to `found` for each line that this statement and another part's both pass over."""
    if not is_trusted(statement):
        return
    others = {
        order: days
        for order, days in seen.whole_days.items()
        if is_trusted(other := seen.statements[order]) and are_apart(statement, other)
    }
    if not others:
        return
    listed = {
        link.seen.key
        for position, link in found.links.items()
        if link.chance >= SAME or statement.lines[position].amount == link.seen.line.amount
    }
    doubts = ((line, seen.live(line.repeats.key)) for line in seen.lines if line.repeats)
    listed |= {other.key for line, other in doubts if other and other.line.amount == line.line.amount}
    period = covered_days(statement)
    unclaimed = [
        line
        for line in seen.lines
        if line.key not in listed and line.can_be_dropped_by(period) and _is_passed_over(line, *period)
        if any(order not in line.listed_by and _is_passed_over(line, *days) for order, days in others.items())
    ]
    if len(unclaimed) <= FEW:  # more are a third card's
        found.dropped = dict.fromkeys(unclaimed, WORTH_ASKING) | found.dropped


def _is_passed_over(seen: SeenLine, first: dt.date, last: dt.date) -> bool:
    """Whether a statement of these days spans the line's day, and is later than all that list the line."""
    return first < seen.line.date < last and (seen.listed_until or first) < last
