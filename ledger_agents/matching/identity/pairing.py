"""Pairs a statement's rows one to one with seen lines, as if the statement listed their days again."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence

from ledger_agents.domain.statement import Line
from ledger_agents.history.text import folded, stem
from ledger_agents.matching.identity.assignment import heaviest_matching
from ledger_agents.matching.identity.format_differences import MAX_SHIFT
from ledger_agents.matching.identity.habits import pair_habits
from ledger_agents.matching.identity.odds import Odds, compare_texts
from ledger_agents.matching.identity.parts import closest_first
from ledger_agents.matching.identity.recurrence import by_reference, numbers_in
from ledger_agents.matching.identity.seen_lines import SeenLine

LEAST_ODDS = 0.001
MOST_A_DAY = 4  # candidates for one row, of each kind; they bound the work in a crowd of equal lines
MOST_CANDIDATES = 16


def pair(
    rows: Sequence[Line], parts: Sequence[Sequence[SeenLine]], odds: Odds, unlisted: Callable[[SeenLine], float]
) -> dict[int, SeenLine]:
    """Gives the seen line for each paired row's position. `unlisted` is the chance that no row is a seen line."""
    pairs: dict[int, SeenLine] = {}
    # Where two parts of an account have equal lines, the row is the line of the part that it has more in common with.
    parts = closest_first(parts, rows)
    for name in _sure_names(odds):
        for part in parts:
            _pair_equals(rows, part, pairs, name)
    for part in () if odds.differences.keeps_dates else parts:
        pairs |= dict(pair_habits(rows, part, pairs))
    taken = set(pairs.values())
    free = [seen for part in parts for seen in part if seen not in taken]
    candidates = _Candidates(free)
    weights: dict[int, dict[int, float]] = {}
    for position in _in_order(rows) if free else ():
        if position not in pairs:
            row = rows[position]
            scored = [(odds.of(row, free[i]) / unlisted(free[i]), i) for i in candidates.of(row)]
            best = sorted(scored, key=lambda each: -each[0])[:MOST_CANDIDATES]
            weights[position] = {i: math.log1p(its) for its, i in best if its > LEAST_ODDS}
    return pairs | {position: free[i] for position, i in heaviest_matching(weights).items()}


def _look(line: Line) -> Hashable:
    return line.date, line.amount, folded(line.description)


def _in_order(rows: Sequence[Line]) -> list[int]:
    """Positions in an order that owes nothing to the file's order, apart from identical rows."""
    return sorted(range(len(rows)), key=lambda i: (rows[i].date, rows[i].amount, rows[i].description))


def _sure_names(odds: Odds) -> Iterator[Callable[[Line], Hashable]]:
    """Yields keys that only copies of one line share, strongest first. A line without the fields gives a falsy key."""
    differences = odds.differences
    yield lambda x: x.bank_id and (x.date, x.amount, x.description, x.bank_id)
    yield lambda x: x.balance is not None and (x.date, x.amount, x.description, x.balance)
    yield lambda x: differences.is_lasting(x.bank_id) and (x.bank_id, x.amount, stem(x.description))
    if differences.keeps_dates:  # otherwise Tuesday's ticket may be what the other format calls Monday's
        yield _look


def _pair_equals(
    rows: Sequence[Line], near: Sequence[SeenLine], pairs: dict[int, SeenLine], name: Callable[[Line], Hashable]
) -> None:
    wanted = [(i, its) for i in _in_order(rows) if i not in pairs and (its := name(rows[i]))]
    taken = set(pairs.values())
    named: dict[Hashable, deque[SeenLine]] = defaultdict(deque)
    for seen in near if wanted else ():
        if seen not in taken:
            for its in {name(copy) for copy in seen.copies.values()}:
                named[its].append(seen)
    first_day = min((row.date for row in rows), default=None)
    # A file that begins between twins lists the later ones, so its first day is paired from the end.
    at_start = [each for each in wanted if rows[each[0]].date == first_day]
    for position, its in [*reversed(at_start), *wanted[len(at_start) :]]:
        waiting = named.get(its)
        while waiting and position not in pairs:
            if (seen := waiting.pop() if rows[position].date == first_day else waiting.popleft()) not in taken:
                pairs[position] = seen
                taken.add(seen)


class _Candidates:
    """The seen lines that share an amount, a shop or an id with a row, within some days of it."""

    def __init__(self, lines: Sequence[SeenLine]) -> None:
        self._lines = lines
        self._days: dict[Hashable, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._asked: dict[Hashable, int] = defaultdict(int)
        self._cut_short = [i for i, seen in enumerate(lines) if seen.line.broken_off]
        for position, seen in enumerate(lines):
            places = {(name, copy.date.toordinal()) for copy in seen.copies.values() for name in _names(copy)}
            for name, day in places:
                self._days[name][day].append(position)

    def of(self, row: Line) -> list[int]:
        found, day = set(self._cut_short), row.date.toordinal()
        for name in _names(row):
            if days := self._days.get(name):
                # Each of a day's equal rows starts at another place, so that they do not all get the same candidates.
                start = self._asked[name, day]
                self._asked[name, day] += 1
                for that_day in filter(None, map(days.get, range(day - MAX_SHIFT, day + MAX_SHIFT + 1))):
                    found.update(that_day[(start + i) % len(that_day)] for i in range(MOST_A_DAY))
        if row.broken_off:
            found.update(i for i, seen in enumerate(self._lines) if seen.line.date == row.date)
        return [i for i in sorted(found) if _may_be(row, self._lines[i].line)]


def _names(line: Line) -> Iterator[Hashable]:
    shop = stem(line.description)
    yield line.amount
    yield line.amount, shop
    yield line.amount, shop[-6:]  # formats add words at the front
    if numbers_in(line.description):
        yield by_reference(line)
    yield "shop", shop[:6]
    yield "shop", shop[-6:]
    if line.bank_id:
        yield "id", line.bank_id


def _may_be(row: Line, old: Line) -> bool:
    is_cut = row.broken_off or old.broken_off
    return is_cut or row.amount == old.amount or compare_texts(row.description, old.description) in ("same", "alike")
