"""Lets an inbox file that was corrected in place replace its earlier reading.

A file under an earlier file's name may also be next month's, another card's, or a window that has moved on. It counts
as a correction only for the days that it covers, and only if it lists most of the earlier lines of those days again.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence

from ledger_agents.domain.statement import Line, Statement
from ledger_agents.matching.identity.alignment import MOST_WITHOUT_PROOF, SAME, Alignment, Link
from ledger_agents.matching.identity.seen_lines import SeenLine, covered_days, wording

_ONE_FIELD_CHANGED: tuple[Callable[[Line], Hashable], ...] = (
    lambda line: (line.date, line.description),
    lambda line: (line.date, line.amount),
    lambda line: (line.amount, line.description),
)


def apply_replacement(statement: Statement, lines: Sequence[SeenLine], found: Alignment) -> None:
    """Changes `found` so that the earlier reading's waiting lines go. For its written lines, a person is asked."""
    if not statement.in_place or statement.broken_off or statement.findings:
        return
    first, last = covered_days(statement)
    earlier = [seen for seen in lines if statement.file in seen.files and not seen.is_withdrawn]
    inside = [seen for seen in earlier if first <= seen.line.date <= last]
    same = {link.seen: position for position, link in found.links.items() if link.chance >= SAME}
    linked = set(same.values())
    free = {position: row for position, row in enumerate(statement.lines) if position not in linked}
    unchanged = _take(free, [seen for seen in inside if seen not in same], lambda line: (wording(line), line.balance))
    unlisted = [seen for seen in inside if seen not in same and seen not in unchanged]
    changed: dict[SeenLine, int] = {}
    for key in _ONE_FIELD_CHANGED:
        changed |= _take(free, [seen for seen in unlisted if seen not in changed], key)
    shared = len(inside) - len(unlisted)
    has_same_days = len(inside) == len(earlier) and all(last <= (seen.listed_until or last) for seen in earlier)
    if 2 * shared < len(inside) and not (has_same_days and len(changed) == len(unlisted)):
        return
    # A window that has moved on may begin in the middle of its first day.
    keeps_first_day = has_same_days and not free
    gone = [seen for seen in unlisted if seen in changed or seen.line.date > first or keeps_first_day]
    gone = [seen for seen in gone if seen.files == {statement.file}]  # another file still vouches for the rest
    settled = {*gone, *(unchanged if has_same_days else ())}
    found.links = {position: link for position, link in found.links.items() if link.seen not in settled}
    for seen in settled:
        found.dropped.pop(seen, None)
        if seen in unchanged:
            found.links[unchanged[seen]] = Link(seen, 1.0, revises=False)
        elif not seen.cleared:
            found.dropped[seen] = 1.0
        elif seen in changed:
            found.links[changed[seen]] = Link(seen, MOST_WITHOUT_PROOF, revises=True)
        else:
            found.dropped[seen] = MOST_WITHOUT_PROOF
    if gone:
        found.relation = "corrects"


def _take(free: dict[int, Line], lines: Sequence[SeenLine], key: Callable[[Line], Hashable]) -> dict[SeenLine, int]:
    """Pairs the lines with rows of an equal key, and removes those rows from `free`."""
    positions: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for position, row in free.items():
        positions[key(row)].append(position)
    taken = {seen: its.popleft() for seen in lines if (its := positions[key(seen.line)])}
    for position in taken.values():
        del free[position]
    return taken
