"""Weighs how a statement relates to the seen lines, and gives each pair and each unlisted line its chance.

A statement either lists every line of its days, or some of them, or next to none: it holds only what is new, or another
cardholder's purchases. Each reading says how likely a seen line is to be missing. The readings that explain the pairs
and the unlisted lines best decide how far a pair is believed.
"""

import datetime as dt
import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ledger_agents.domain.statement import Line, Period
from ledger_agents.matching.identity.changes import Changes
from ledger_agents.matching.identity.seen import SeenLine

Place = Literal["inside", "first day", "last day", "outside"]
Reading = tuple[tuple[float, float], ...]
"""Alternatives for one place: each one's share, and the chance under it that a seen line is not listed."""

WITHDRAWN = 0.005  # a bank takes a booked line back
MOVED_ACROSS = 0.25  # a file's first or last day is as likely as any to be chosen by the dates that it shows
_WHOLE: dict[Place, Reading] = {
    "inside": ((1.0, WITHDRAWN),),
    "first day": ((0.97, WITHDRAWN), (0.03, 0.5)),  # a file can begin in the middle of a day
    "last day": ((0.8, WITHDRAWN), (0.2, 0.5)),  # and more often ends there
}
_READINGS: list[dict[Place, Reading]] = [
    _WHOLE,
    {"inside": ((1.0, 0.5),)},  # one part of the account, with days that were handed in before
    {"inside": ((1.0, 0.85),)},  # a selection, such as a search result
    {"inside": ((1.0, 0.98),)},  # only what is new, or another part
]
_SHARES = (0.94, 0.005, 0.005, 0.05)  # of the whole reading and the others, before any evidence
_SHARES_ON_ONE_DAY = (0.84, 0.005, 0.005, 0.15)  # "new since the last download" meets that download on a day
_SHARES_AFTER = (0.4, 0.005, 0.005, 0.59)  # or begins after it, whatever period the file states
_SHARES_IN_PARTS = (0.55, 0.025, 0.025, 0.4)
TWIN_ODDS = 1.5  # equal lines come in bursts, so a day's second one adds little evidence
LEAST_LATE = 0.05  # the chance of a late row, against a line that moved in from outside the statement's days


@dataclass(frozen=True, slots=True)
class Pair:
    row: Line
    odds: float


class Coverage:
    """Where a seen line stands with regard to the days that a statement covers."""

    def __init__(self, period: Period, rows: Sequence[Line], changes: Changes, optional: Collection[SeenLine]) -> None:
        """`optional` lines may be missing for a reason of their own, as when they may repeat another line."""
        self.first, self.last = period
        self._first_row = min((row.date for row in rows), default=dt.date.max)
        self._changes, self._optional = changes, optional

    def shares(self, due: Sequence[SeenLine]) -> tuple[float, ...]:
        """How likely each reading is in advance, given the seen lines of the statement's days."""
        latest = max((seen.line.date for seen in due), default=dt.date.min)
        return (
            _SHARES if latest > self._first_row else _SHARES_ON_ONE_DAY if latest == self._first_row else _SHARES_AFTER
        )

    def place(self, seen: SeenLine) -> Place:
        date = seen.line.date
        if not self.first <= date <= self.last:
            return "outside"
        return "first day" if date == self.first else "last day" if date == self.last else "inside"

    def reach(self, seen: SeenLine) -> float:
        """The chance that the statement would date the line within its days."""
        low, high = (self.first - seen.line.date).days, (self.last - seen.line.date).days
        shifts = self._changes.shifts(seen)
        if shifts[0] > 0.75:
            return 1.0 if low <= 0 <= high else 0.0
        return min(sum(share for days, share in shifts.items() if low <= days <= high), 1.0)

    def chances(self, seen: SeenLine, missing: float) -> tuple[float, float]:
        """The chance that no row is the line, and the weight of a row's odds, if this share of lines is missing."""
        if not (reach := self.reach(seen)):
            return 1.0, MOVED_ACROSS
        listed = 1 - (max(missing, 0.5) if seen in self._optional else missing)
        return 1 - reach * listed, listed

    def unlisted(self, seen: SeenLine) -> float:
        """The odds that no row is the line, if the statement lists all of its days."""
        reading = _WHOLE.get(self.place(seen), _WHOLE["inside"])
        absent, weight = self.chances(seen, sum(share * missing for share, missing in reading))
        return absent / weight


class Weighing:
    """The chances that follow for one set of seen lines. `unpaired` are the dates of the rows that have no pair."""

    def __init__(
        self,
        lines: Sequence[SeenLine],
        pairs: Mapping[SeenLine, Pair],
        unpaired: Sequence[dt.date],
        coverage: Coverage,
        *,
        in_parts: bool,
    ) -> None:
        self._pairs, self._coverage = pairs, coverage
        places: dict[Place, list[tuple[SeenLine, float]]] = defaultdict(list)
        looks: set[Hashable] = set()
        for seen in lines:
            odds = pairs[seen].odds if seen in pairs else 0.0
            if seen in pairs:
                look = _look(pairs[seen].row)
                odds = min(odds, TWIN_ODDS) if look in looks else odds
                looks.add(look)
            if coverage.reach(seen):
                places[coverage.place(seen)].append((seen, odds))
        shares = _SHARES_IN_PARTS if in_parts else coverage.shares([seen for its in places.values() for seen, _ in its])
        fits = [{p: self._fits(its, r.get(p, r["inside"])) for p, its in places.items()} for r in _READINGS]
        weights = _shares([math.log(s) + sum(map(_total, f.values())) for s, f in zip(shares, fits, strict=True)])
        self._missing: dict[Place, list[tuple[float, float]]] = defaultdict(list)
        for weight, fit in zip(weights, fits, strict=True):
            for place, alternatives in fit.items():
                its = zip(_shares(list(alternatives.values())), alternatives, strict=True)
                self._missing[place] += [(weight * share, missing) for share, missing in its]

        # Earlier downloads would have listed a row of the days that they covered, unless it was booked late.
        self._last_seen = max(seen.line.date for seen in lines)
        start = min((pairs[seen].row.date for seen in lines if seen in pairs), default=dt.date.max)
        late = sum(start <= date < self._last_seen for date in unpaired)
        self._late = min((late + 0.1) / (max(len(looks) - 1, 0) + 0.1), 1.0)

    def _fits(self, lines: Sequence[tuple[SeenLine, float]], reading: Reading) -> dict[float, float]:
        """For each alternative's chance of missing, the logarithm of how well it explains the lines."""
        fits = {}
        for share, missing in reading:
            chances = ((self._coverage.chances(seen, missing), odds) for seen, odds in lines)
            fits[missing] = math.log(share) + sum(math.log(absent + weight * x) for (absent, weight), x in chances)
        return fits

    def _alternatives(self, seen: SeenLine) -> list[tuple[float, float]]:
        return self._missing[self._coverage.place(seen)] if self._coverage.reach(seen) else [(1.0, 1.0)]

    def same(self, seen: SeenLine) -> float:
        """The chance that the line's pair is that line."""
        pair, late = self._pairs[seen], self._late
        if self._coverage.place(seen) == "outside":
            late = max(late, LEAST_LATE) if pair.row.date < self._last_seen else 1.0
        total = 0.0
        for share, missing in self._alternatives(seen):
            absent, weight = self._coverage.chances(seen, missing)
            total += share * weight * pair.odds / (weight * pair.odds + absent * late)
        return total

    def withdrawn(self, seen: SeenLine) -> float:
        """For a line that no row is: the chance that the bank took it back, and did not just leave it out here."""
        reach = self._coverage.reach(seen)
        absent = self._coverage.chances(seen, WITHDRAWN)[0]
        whole = sum(share for share, missing in self._alternatives(seen) if missing == WITHDRAWN)
        return whole * reach * WITHDRAWN / absent


def _look(row: Line) -> Hashable:
    return row.date, row.amount, row.description, row.bank_id, row.balance


def _total(logarithms: Mapping[float, float]) -> float:
    top = max(logarithms.values())
    return top + math.log(sum(math.exp(each - top) for each in logarithms.values()))


def _shares(logarithms: Sequence[float]) -> list[float]:
    top = max(logarithms)
    weights = [math.exp(each - top) for each in logarithms]
    return [weight / sum(weights) for weight in weights]
