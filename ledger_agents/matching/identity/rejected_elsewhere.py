"""Finds the rows of a statement that were rejected in another database, whose statements this one does not have."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from ledger_agents.domain.statement import Line
from ledger_agents.matching.identity.alignment import Alignment, Link
from ledger_agents.matching.identity.seen_lines import SeenLine


def rejected_elsewhere(rows: Sequence[Line], lines: Sequence[SeenLine]) -> list[SeenLine]:
    """Returns the rejected lines that no stored statement lists, and that a row repeats to the letter."""
    rejected = [seen for seen in lines if seen.is_rejected_elsewhere]
    by_face = _by_face(rows if rejected else (), Alignment())
    return [
        seen for seen in rejected if any(not _are_told_apart(rows[i], seen.line) for i in by_face[_face(seen.line)])
    ]


def link_rejected(rows: Sequence[Line], rejected: Sequence[SeenLine], found: Alignment) -> None:
    """Links each rejected line to a row that repeats it, unless all such rows are other seen lines."""
    free = _by_face(rows if rejected else (), found)
    for seen in rejected:
        if alike := [i for i in free[_face(seen.line)] if not _are_told_apart(rows[i], seen.line)]:
            found.links[alike[-1]] = Link(seen, 1.0, False)
            free[_face(seen.line)].remove(alike[-1])


def _by_face(rows: Sequence[Line], found: Alignment) -> dict[Hashable, list[int]]:
    """Returns the positions of the rows that are probably no seen line, by their date, amount and text."""
    positions = defaultdict(list)
    for position, row in enumerate(rows):
        if position not in found.links or found.links[position].chance <= 0.5:
            positions[_face(row)].append(position)
    return positions


def _face(line: Line) -> Hashable:
    return line.date, line.amount, line.description


def _are_told_apart(row: Line, line: Line) -> bool:
    """Whether the bank's ids or running balances say that two lines which look the same may be two."""
    pairs = (row.bank_id or None, line.bank_id or None), (row.balance, line.balance)
    return any(None not in pair and pair[0] != pair[1] for pair in pairs)
