"""Compares a statement with each earlier one, since an account's files may be separate parts of it.

Two cardholders who have coffee together get equal lines on the same days, however many. So such a pair is certain only
if the statement also agrees with a statement that listed the seen line before.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal

from ledger_agents.domain.statement import Line, Statement
from ledger_agents.matching.identity.seen_lines import SeenLine, covered_days

FEW = 3  # lines that a bank may take back between two downloads
_MARKS = 0  # stands for the statements behind the marks that no stored statement lists


def split_into_parts(near: Sequence[SeenLine]) -> list[list[SeenLine]]:
    """Groups the lines by the statements that list them. Statements that share a line are of one part."""
    parts: list[set[int]] = []
    for orders in {frozenset(seen.listed_by) for seen in near}:
        joined = [part for part in parts if part & orders]
        parts = [part for part in parts if not part & orders] + [set(orders).union(*joined)]
    names = {order: min(part) for part in parts for order in part}
    groups = defaultdict(list)
    for seen in near:
        groups[names[min(seen.listed_by)] if seen.listed_by else None].append(seen)
    return list(groups.values())


def are_apart(one: Statement, other: Statement) -> bool:
    """Whether each statement has more amounts of its own than the two share."""
    own, shared = _own_and_shared(one, other)
    return own > shared


def may_be_apart(one: Statement, other: Statement) -> bool:
    """Whether each statement has amounts of its own, and at least as many as the two share."""
    own, shared = _own_and_shared(one, other)
    return own >= max(shared, 1)


def _own_and_shared(one: Statement, other: Statement) -> tuple[int, int]:
    """Returns the smaller of the statements' counts of unshared amounts, and the count of shared amounts.

    Only the days that both cover count. An amount that recurs in both is not counted as shared, since two
    cardholders may have the same habit.
    """
    if not one.lines or not other.lines:
        return 0, 0
    starts, ends = zip(covered_days(one), covered_days(other), strict=True)
    first, last = max(starts), min(ends)
    shared = {row.amount for row in one.lines} & {row.amount for row in other.lines}
    habits = _recurring(one) & _recurring(other)
    ours, theirs = ({row.amount for row in each.lines if first <= row.date <= last} for each in (one, other))
    return min(len(ours - shared), len(theirs - shared)), len((ours | theirs) & (shared - habits))


def _recurring(statement: Statement) -> set[Decimal]:
    return {amount for amount, count in Counter(row.amount for row in statement.lines).items() if count > 1}


def closest_first(parts: Sequence[Sequence[SeenLine]], rows: Sequence[Line]) -> Sequence[Sequence[SeenLine]]:
    """Sorts the parts by the amounts that the rows share with them, less those that the rows leave out."""
    if len(parts) < 2 or not rows:
        return parts
    amounts, first, last = {row.amount for row in rows}, min(x.date for x in rows), max(x.date for x in rows)

    def distance(part: Sequence[SeenLine]) -> int:
        its = {seen.line.amount for seen in part if first <= seen.line.date <= last}
        return len(its - amounts) - len(its & amounts)

    return sorted(parts, key=distance)


class Agreement:
    """For each earlier statement, the amounts that the rows share with it, and those that they leave out."""

    def __init__(
        self,
        rows: Sequence[Line],
        near: Sequence[SeenLine],
        paired: Mapping[SeenLine, Line],
        optional: Collection[SeenLine],
    ) -> None:
        dates = [row.date for row in rows]
        days = (min(dates), max(dates)) if dates else None
        self._shared: dict[int, set[Decimal]] = defaultdict(set)
        self._left_out: dict[int, set[Decimal]] = defaultdict(set)
        self._cut_off: Counter[int] = Counter()  # a file that begins within a day may begin between twins
        self._shared_lines = Counter(order for seen in paired for order in seen.listed_by)
        keys = {seen.key for seen in paired}
        alike = (seen for seen in near if seen in paired or (seen.repeats and seen.repeats.key in keys))
        self._alike_lines = Counter(order for seen in alike for order in seen.listed_by)
        for seen in near:
            for order in seen.listed_by or (_MARKS,):
                if seen in paired and paired[seen].amount == seen.line.amount:
                    self._shared[order].add(seen.line.amount)
                elif seen not in paired and seen not in optional and days and days[0] < seen.line.date < days[1]:
                    self._left_out[order].add(seen.line.amount)
                elif seen not in paired and seen not in optional and days and seen.line.date == days[0]:
                    self._cut_off[order] += 1
        before = {order for seen in near if days and seen.line.date < days[0] for order in seen.listed_by}
        after = {order for seen in near if days and seen.line.date > days[1] for order in seen.listed_by}
        self._surrounding = before & after  # the rows are no later download of these, as that would go on further
        changed = (seen for seen, row in paired.items() if row.amount != seen.line.amount)
        self._changed = {order for seen in changed for order in seen.listed_by}  # or that row is another purchase
        self._added = _added(rows, near)
        self._in_rows = Counter(row.amount for row in rows)
        self._in_seen = Counter(seen.line.amount for seen in near)

    def may_be_of_another_part(self, seen: SeenLine, *, in_parts: bool) -> bool:
        """Whether each statement of a paired line shares no more other amounts with the rows than they leave out."""
        return not any(self._agrees(order, seen.line.amount, in_parts) for order in seen.listed_by or (_MARKS,))

    def is_left_out_of_its_part(self, seen: SeenLine) -> bool:
        """Whether the rows repeat a statement of an unpaired line, but for a few lines."""
        gaps = ((self._left_out[order], order) for order in seen.listed_by)
        return any(seen.line.amount in gap and len(gap) <= self._most_left_out(order) for gap, order in gaps)

    def _most_left_out(self, order: int) -> int:
        """How many of a statement's amounts the rows may lack and still repeat it. Coffees alone vouch for one."""
        shared = len(self._shared[order])
        return min(shared, FEW) if shared > 1 else int(self._alike_lines[order] > 1)

    def _agrees(self, order: int, amount: Decimal, in_parts: bool) -> bool:
        others, missing = len(self._shared[order]) - (amount in self._shared[order]), len(self._left_out[order])
        if order == _MARKS and missing > 1:  # the marks may be of all parts, so only a rare amount shows whose it is
            return others > 0 and self._in_rows[amount] == self._in_seen[amount] == 1
        if not missing and self._shared_lines[order] >= FEW and not in_parts:  # it was a selection from these rows
            return True
        missing += self._added.get(order, 0) + self._cut_off[order]
        return others > missing or not (missing or in_parts or order in self._surrounding or order in self._changed)


def _added(rows: Sequence[Line], near: Sequence[SeenLine]) -> dict[int, int]:
    """Counts, for each stored statement, the amounts that the rows have within its days and that it lacks."""
    by_order: dict[int, list[Line]] = defaultdict(list)
    for seen in near:
        for order in seen.listed_by:
            by_order[order].append(seen.line)
    added = {}
    for order, lines in by_order.items():
        first, last = min(line.date for line in lines), max(line.date for line in lines)
        added[order] = len({row.amount for row in rows if first < row.date < last} - {line.amount for line in lines})
    return added
