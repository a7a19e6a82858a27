"""Weighs how a statement relates to the seen lines, and gives each pair and each unlisted line its chance.

A statement either lists every line of its days, or some of them, or next to none: it holds only what is new, or another
cardholder's purchases. Each reading says how likely each seen line is to be missing. The readings that explain the
pairs and the unlisted lines best decide how far a pair is believed.
"""

import datetime as dt
import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple

from msgspec import Struct

from ledger_agents.domain.days import shifted
from ledger_agents.domain.statement import Line, Period
from ledger_agents.matching.identity.format_differences import FormatDifferences
from ledger_agents.matching.identity.seen_lines import UNSETTLED_DAYS, SeenLine

Place = Literal["start", "inside", "end", "outside"]
Extent = Literal["nothing new", "a whole statement", "less"]
"""What a statement repeats to the letter."""

WITHDRAWN = 0.005  # a bank takes a booked line back
MOVED_ACROSS = 0.25  # what is left of the odds for a line outside the file's days, where no gap hints at a move
CUT: dict[Place, float] = {"start": 0.1, "end": 0.2}  # the file has only a part of its first or last day
EDGE_DAYS = 3  # a file that is cut by booking date and shows purchase dates has only a part of so many more days
RAGGED, RAGGED_IF_MOVED = 0.01, 0.4  # the chance of that, by whether its dates are those of the seen lines
IN_ORDER = 0.8  # a day's lines keep their order from one download to the next
MOST_CUTS = 60  # lines of one day between which a cut is tried
# The share of seen lines that is missing in each reading but the first, which lists all lines:
PARTLY = (0.5, 0.85, 0.98)  # one part of the account; a selection; only what is new, or another part
# How likely the four readings are in advance:
_SHARES = (0.94, 0.005, 0.005, 0.05)
_SHARES_ON_ONE_DAY = (0.69, 0.005, 0.005, 0.3)  # "new since the last download" meets that download on a day
_SHARES_AFTER = (0.4, 0.005, 0.005, 0.59)  # or begins after it, whatever period the file states
_SHARES_NOTHING_NEW = (0.6, 0.3, 0.05, 0.05)  # an old file, whose stored statement is gone
_SHARES_IN_PARTS = (0.5, 0.01, 0.01, 0.48)
TWIN_ODDS = 1.5  # equal lines come in bursts, so a day's second one adds little evidence
CREDIBLE = 0.05  # the least odds of a pair whose row counts as seen before
VERY_LATE = 0.1  # a download lacks a row from well before its end, though it lists all lines
NEGLIGIBLE = 1e-6
LEAST_LATE = 0.05  # the chance of a late row, against a line that moved in from outside the statement's days


class Pair(Struct, frozen=True):
    row: Line
    odds: float


class Listing(NamedTuple):
    """One way in which a statement may list the seen lines of one place."""

    share: float
    missing: float  # the chance that a line is not listed
    cut_off: Collection[SeenLine] = ()  # these are before the file's first row, or after its last
    either_way: Collection[SeenLine] = ()  # these are as likely to be listed as not


class Coverage:
    """Where the seen lines stand with regard to the days that a statement covers."""

    def __init__(
        self, period: Period, rows: Sequence[Line], differences: FormatDifferences, optional: Collection[SeenLine]
    ) -> None:
        """`optional` lines may be missing for a reason of their own, as when they may repeat another line."""
        self.first, self.last = period
        self._first_row = min((row.date for row in rows), default=dt.date.max)
        self._differences, self._optional = differences, optional
        self.reach, self.unlisted = cache(self._reach), cache(self._unlisted)

    def shares(self, due: Sequence[SeenLine]) -> tuple[float, ...]:
        """Returns how likely each reading is in advance, given the seen lines of the statement's days."""
        latest = max((seen.line.date for seen in due), default=dt.date.min)
        if latest == self._first_row:
            return _SHARES_ON_ONE_DAY
        return _SHARES if latest > self._first_row else _SHARES_AFTER

    def place(self, seen: SeenLine) -> Place:
        date = seen.line.date
        if not self.first <= date <= self.last:
            return "outside"
        after, before = (date - self.first).days, (self.last - date).days
        return "inside" if min(after, before) > EDGE_DAYS else "start" if after <= before else "end"

    def _reach(self, seen: SeenLine) -> float:
        """The chance that the statement would date the line within its days."""
        low, high = (self.first - seen.line.date).days, (self.last - seen.line.date).days
        shifts = self._differences.shifts(seen)
        if shifts[0] > 0.75:
            return 1.0 if low <= 0 <= high else 0.0
        return min(sum(share for days, share in shifts.items() if low <= days <= high), 1.0)

    def chances(self, seen: SeenLine, listing: Listing) -> tuple[float, float]:
        """The chance that no row is the line, and the weight of a row's odds."""
        if not (reach := self.reach(seen)) or seen in listing.cut_off:
            return 1.0, 0.0 if reach else MOVED_ACROSS
        is_optional = seen in self._optional or seen in listing.either_way
        listed = 1 - (max(listing.missing, 0.5) if is_optional else listing.missing)
        return 1 - reach * listed, listed

    def _unlisted(self, seen: SeenLine) -> float:
        """The odds that no row is the line, if the statement lists all of its days."""
        cut = CUT.get(self.place(seen), 0.0) if seen.line.date in (self.first, self.last) else 0.0
        absent, weight = self.chances(seen, Listing(1.0, WITHDRAWN + cut / 2))
        return absent / weight

    def whole_listings(self, place: Place, lines: Sequence[SeenLine]) -> Iterator[Listing]:
        """Yields the ways in which a whole file may begin or end: with a day, within it, or over several days."""
        if place not in CUT:
            yield Listing(1.0, WITHDRAWN)
            return
        cut, ragged = CUT[place], RAGGED if self._differences.keeps_dates else RAGGED_IF_MOVED
        yield Listing(1 - cut - ragged, WITHDRAWN)
        yield Listing(ragged, WITHDRAWN, either_way=set(lines))
        day = [seen for seen in lines if seen.line.date == (self.first if place == "start" else self.last)]
        has_order = 0 < len(day) <= MOST_CUTS and all(seen.listed_by for seen in day)  # marks do not keep the order
        yield Listing(cut * (1 - IN_ORDER * has_order), WITHDRAWN, either_way=set(day))
        for count in range(1, len(day) + 1) if has_order else ():
            yield Listing(cut * IN_ORDER / len(day), WITHDRAWN, set(day[:count] if place == "start" else day[-count:]))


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
        extent: Extent,
    ) -> None:
        self._pairs, self._coverage = pairs, coverage
        paired = [seen for seen in lines if seen in pairs]
        firsts = {_look(pairs[seen].row): seen for seen in reversed(paired)}
        self._odds = {seen: min(pairs[seen].odds, TWIN_ODDS) for seen in paired}
        self._odds |= {seen: pairs[seen].odds for seen in firsts.values()}

        # Earlier downloads would have listed a row of the days that they covered, unless it was booked late.
        self._last_seen = max(seen.line.date for seen in lines)
        credible = [seen for seen in paired if pairs[seen].odds >= CREDIBLE]
        new = [*unpaired, *(pairs[seen].row.date for seen in paired if pairs[seen].odds < CREDIBLE)]
        orders = {order for seen in credible for order in seen.listed_by}
        covered = [seen.line.date for seen in lines if not orders.isdisjoint(seen.listed_by)]
        start = min([*covered, *(pairs[seen].row.date for seen in credible)], default=dt.date.max)
        late = sum(start <= date < self._last_seen for date in new)
        looks = len({_look(pairs[seen].row) for seen in credible})
        self._late = min((late + 0.1) / (max(looks - 1, 0) + 0.1), 1.0)
        settled = shifted(max(covered, default=dt.date.min), -UNSETTLED_DAYS)
        very_late = min(sum(start < date < settled for date in new), 2)

        due = [seen for seen in lines if coverage.reach(seen)]
        shares = _SHARES_IN_PARTS if in_parts else _SHARES if extent != "less" else coverage.shares(due)
        if extent == "nothing new" and not any(seen.listed_by for seen in due):
            shares = _SHARES_NOTHING_NEW
        self._listings = self._weigh(due, [shares[0] * VERY_LATE**very_late, *shares[1:]])

    def _weigh(self, due: Sequence[SeenLine], shares: Sequence[float]) -> dict[Place, list[Listing]]:
        """Each place's listings under all readings, with the shares that the evidence leaves them."""
        places: dict[Place, list[SeenLine]] = defaultdict(list)
        for seen in due:
            places[self._coverage.place(seen)].append(seen)
        readings = [{place: list(self._coverage.whole_listings(place, lines)) for place, lines in places.items()}]
        readings += [{place: [Listing(1.0, missing)] for place in places} for missing in PARTLY]
        totals = [
            math.log(share) + sum(_log_sum(self._fits(its, places[p], self._odds)) for p, its in reading.items())
            for share, reading in zip(shares, readings, strict=True)
        ]
        # Only once a reading is granted may the absence of late rows count, or pairs would vouch for each other.
        given = {seen: odds / self._chance_of_new(seen) for seen, odds in self._odds.items()}
        weighed: dict[Place, list[Listing]] = defaultdict(list)
        for weight, reading in zip(_as_shares(totals), readings, strict=True):
            for place, listings in reading.items() if weight > NEGLIGIBLE else ():
                fits = self._fits(listings, places[place], given) if len(listings) > 1 else [0.0]
                its = zip(listings, (weight * share for share in _as_shares(fits)), strict=True)
                weighed[place] += [listing._replace(share=share) for listing, share in its if share > NEGLIGIBLE]
        return weighed

    def _fits(
        self, listings: Sequence[Listing], lines: Sequence[SeenLine], odds: Mapping[SeenLine, float]
    ) -> list[float]:
        """The logarithm of how well each listing explains which of the lines have a pair."""
        fits = []
        for listing in listings:
            chances = ((self._coverage.chances(seen, listing), odds.get(seen, 0.0)) for seen in lines)
            fits.append(math.log(listing.share) + sum(math.log(absent + weight * x) for (absent, weight), x in chances))
        return fits

    def _chance_of_new(self, seen: SeenLine) -> float:
        """Returns how likely a new line is on the paired row's day, relative to a day that no download has covered."""
        date = self._pairs[seen].row.date
        if date != seen.line.date and date >= self._last_seen:
            return 1.0
        return max(self._late, LEAST_LATE) if self._coverage.place(seen) == "outside" else self._late

    def _listings_of(self, seen: SeenLine) -> list[Listing]:
        return self._listings[self._coverage.place(seen)] if self._coverage.reach(seen) else [Listing(1.0, 1.0)]

    def same(self, seen: SeenLine) -> float:
        """The chance that the line's pair is that line."""
        pair, late = self._pairs[seen], self._chance_of_new(seen)
        total = 0.0
        for listing in self._listings_of(seen):
            absent, weight = self._coverage.chances(seen, listing)
            total += listing.share * weight * pair.odds / (weight * pair.odds + absent * late)
        return total

    def withdrawn(self, seen: SeenLine) -> float:
        """Returns the chance that the bank took an unpaired line back, and did not just leave it out of this file."""
        whole = (each for each in self._listings_of(seen) if each.missing == WITHDRAWN)
        due = [each for each in whole if seen not in each.cut_off and seen not in each.either_way]
        absent, _ = self._coverage.chances(seen, Listing(1.0, WITHDRAWN))
        return sum(listing.share for listing in due) * self._coverage.reach(seen) * WITHDRAWN / absent


def _look(row: Line) -> Hashable:
    return row.date, row.amount, row.description, row.bank_id, row.balance


def _log_sum(logarithms: Sequence[float]) -> float:
    top = max(logarithms)
    return top + math.log(sum(math.exp(each - top) for each in logarithms))


def _as_shares(logarithms: Sequence[float]) -> list[float]:
    total = _log_sum(logarithms)
    return [math.exp(each - total) for each in logarithms]
