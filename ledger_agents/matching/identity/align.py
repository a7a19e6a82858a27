"""Aligns one statement with the seen lines: which rows are the same, which are in doubt, and which lines are gone."""

import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import accumulate
from typing import Literal

from ledger_agents.domain.days import shifted
from ledger_agents.domain.statement import Line, Period, Relation, Statement
from ledger_agents.matching.identity.alignment import DIFFERENT, MOST_WITHOUT_PROOF, SAME, WORTH_ASKING, Alignment, Link
from ledger_agents.matching.identity.format_differences import MAX_SHIFT, FormatDifferences
from ledger_agents.matching.identity.odds import Odds
from ledger_agents.matching.identity.other_dates import redated
from ledger_agents.matching.identity.pairing import pair
from ledger_agents.matching.identity.parts import Agreement, split_into_parts
from ledger_agents.matching.identity.recurrence import Recurrence
from ledger_agents.matching.identity.relation import CREDIBLE, Coverage, Extent, Pair, Weighing
from ledger_agents.matching.identity.revisions import StatementEnd, is_read_anew, is_revision, stated_corrections
from ledger_agents.matching.identity.seen_lines import SeenLine, covered_days, is_trusted

UNLIKELY = 0.4  # the most for a line that is not listed, where keeping it is the safer first answer
DISTINCTIVE = 200.0  # the odds of a pair that two cardholders would not have by chance
BY_OPENING_BALANCE = 500.0
DAYS_OF_HISTORY = 366  # around a statement; the lines of these days show what recurs, and how the bank changes lines


def align(
    statement: Statement,
    lines: Sequence[SeenLine],
    *,
    in_parts: bool = False,
    earlier_amounts: Callable[[], set[Decimal]] = set,
) -> Alignment:
    """Links the statement's rows to seen lines, and finds the seen lines that the statement drops.

    `earlier_amounts` gives how much of the lines seen up to the statement's first day its opening balance leaves out.
    """
    stand_ins = redated(statement.lines, lines)
    originals = {stand_in: seen for seen, stand_in in stand_ins.items()}
    result = _aligned(statement, [stand_ins.get(seen, seen) for seen in lines], in_parts, earlier_amounts)
    for position, link in result.links.items():
        if seen := originals.get(link.seen):
            revises = link.revises or is_read_anew(statement.lines[position], seen)
            result.links[position] = Link(seen, link.chance, revises)
    result.dropped = {originals.get(seen, seen): chance for seen, chance in result.dropped.items()}
    return result


def _aligned(
    statement: Statement, lines: Sequence[SeenLine], in_parts: bool, earlier_amounts: Callable[[], set[Decimal]]
) -> Alignment:
    result = stated_corrections(statement, lines)
    dates = [*covered_days(statement), *(row.date for row in statement.lines)]
    low, high = shifted(min(dates), -MAX_SHIFT), shifted(max(dates), MAX_SHIFT)
    corrected = {*result.dropped, *(link.seen for link in result.links.values())}
    if near := [seen for seen in lines if low <= seen.line.date <= high and seen not in corrected]:
        _Aligner(statement, lines, near, in_parts=in_parts).add_to(result, earlier_amounts)
    return result


class _Aligner:
    """Aligns a statement with the seen lines that are `near` its days."""

    def __init__(
        self, statement: Statement, lines: Sequence[SeenLine], near: list[SeenLine], *, in_parts: bool
    ) -> None:
        self.statement, self.rows, self.period = statement, statement.lines, covered_days(statement)
        self.lines, self.near, self.in_parts = lines, near, in_parts
        self.end = StatementEnd(statement, lines)
        first, last = shifted(self.period[0], -DAYS_OF_HISTORY), shifted(self.period[1], DAYS_OF_HISTORY)
        history = [seen for seen in lines if first <= seen.line.date <= last]
        recurrence = Recurrence(self.rows, [seen.line for seen in history])
        self.differences = FormatDifferences(self.rows, near, history, recurrence)
        self.odds = Odds(recurrence, self.differences)
        self.optional = _optional(near)
        self.coverage = Coverage(self.period, self.rows, self.differences, self.optional)
        self.positions: dict[SeenLine, int] = {}  # of each paired line's row
        self.pairs: dict[SeenLine, Pair] = {}
        self._balanced: set[SeenLine] = set()  # the opening balance shows that these are listed again

    def add_to(self, result: Alignment, earlier_amounts: Callable[[], set[Decimal]]) -> None:
        parts = split_into_parts(self.near) if self.in_parts else [self.near]
        unpaired = self._pair([i for i in range(len(self.rows)) if i not in result.links], parts, earlier_amounts)
        identical = {seen for seen, its in self.pairs.items() if seen.has_wording(its.row)}
        extent, dropped = _extent(len(self.rows), identical, self.lines), {}
        for part in parts:
            weighing = Weighing(part, self.pairs, unpaired, self.coverage, in_parts=self.in_parts, extent=extent)
            for seen in part:
                same = self._chance_of_same(seen, weighing)
                if same > DIFFERENT:
                    result.links[self.positions[seen]] = Link(seen, same, self._revises(seen))
                if withdrawn := self._chance_of_withdrawn(seen, same, weighing):
                    dropped[seen] = withdrawn
        if any(link.chance > 0.5 for link in result.links.values()):  # otherwise it does not list these days again
            result.dropped |= dropped
        result.relation = _relation(result, self.rows, self.near, self.coverage)

    def _pair(
        self, free: list[int], parts: Sequence[Sequence[SeenLine]], earlier_amounts: Callable[[], set[Decimal]]
    ) -> list[dt.date]:
        """Pairs the rows at the `free` positions, and returns the dates of the rows that are left."""
        found = pair([self.rows[i] for i in free], parts, self.odds, self.coverage.unlisted)
        paired = {free[i]: seen for i, seen in found.items()}
        factors = dict(_by_opening_balance(self.rows, paired, self.period, earlier_amounts))
        for position, seen in paired.items():
            row = self.rows[position]
            self.positions[seen] = position
            self.pairs[seen] = Pair(row, self.odds.of(row, seen) * factors.get(position, 1.0))
        self._balanced = {paired[position] for position, factor in factors.items() if factor > 1}
        return [self.rows[position].date for position in free if position not in paired]

    @cached_property
    def _agreement(self) -> Agreement:
        return Agreement(self.rows, self.near, {seen: its.row for seen, its in self.pairs.items()}, self.optional)

    def _chance_of_same(self, seen: SeenLine, weighing: Weighing) -> float:
        if seen not in self.pairs:
            return 0.0
        chance = weighing.same(seen)
        return min(chance, MOST_WITHOUT_PROOF) if chance > MOST_WITHOUT_PROOF and self._needs_a_person(seen) else chance

    def _needs_a_person(self, seen: SeenLine) -> bool:
        """Whether a second reading of the pair remains, however unlikely, that no id or running balance rules out."""
        row, copies = self.pairs[seen].row, seen.copies.values()
        is_lasting = self.differences.is_lasting(row.bank_id)
        if is_lasting and any(copy.bank_id == row.bank_id for copy in copies):
            return False
        if row.broken_off or seen.line.broken_off:  # the amount may be cut short, so other rows must show the part
            return self._agreement.may_be_of_another_part(seen, in_parts=self.in_parts)
        if all(copy.amount != row.amount for copy in copies):
            return True
        if seen in self._balanced or self.odds.has_its_balance(row, seen):
            return False
        if is_lasting and any(copy.bank_id and copy.ofx == row.ofx for copy in copies):  # another id: perhaps a twin
            return True
        is_common = self.pairs[seen].odds < DISTINCTIVE
        if self._meeting == "a part of the day" or (is_common and self._meeting == "the day in another order"):
            return True
        return (is_common or self._distinctive_pairs == 1) and self._agreement.may_be_of_another_part(
            seen, in_parts=self.in_parts
        )

    @cached_property
    def _distinctive_pairs(self) -> int:
        return sum(its.odds >= DISTINCTIVE for its in self.pairs.values())

    @cached_property
    def _meeting(self) -> Literal["a part of the day", "the day in another order", "other"]:
        """Returns how the first day is repeated, if no later day overlaps. Such a file may begin between twins."""
        first = self.rows[0].date
        credible = {seen for seen, its in self.pairs.items() if its.odds >= CREDIBLE}
        if any(seen.line.date > first and self.pairs[seen].odds > 1 for seen in credible):
            return "other"
        day = [seen for seen in self.near if seen.line.date == first and seen not in self.optional]
        has_new_rows = sum(seen.line.date == self.pairs[seen].row.date for seen in credible) < len(self.rows)
        # A later day's fare could be this day's, but that is no sign that the file has the whole day.
        listed = {
            seen for seen in credible if self.pairs[seen].row.date == first or self.pairs[seen].odds >= DISTINCTIVE
        }
        if has_new_rows and any(seen not in listed for seen in day):
            return "a part of the day"
        rows = [self.positions[seen] for seen in day if seen in credible and seen.listed_by]
        return "other" if rows == list(range(len(rows))) else "the day in another order"

    def _revises(self, seen: SeenLine) -> bool:
        return is_revision(self.pairs[seen].row, seen, self.differences, self.end)

    def _chance_of_withdrawn(self, seen: SeenLine, same: float, weighing: Weighing) -> float:
        """The chance that the bank took the line back, or 0 where that is not worth asking."""
        # If a row with another amount turns out to be a line of its own, the seen line is not listed after all.
        may_be_unlisted = same <= DIFFERENT or (same < SAME and self.pairs[seen].row.amount != seen.line.amount)
        if not (may_be_unlisted and self._is_trusted and seen.can_be_dropped_by(self.period)):
            return 0.0
        chance = 1.0 if self._is_passed_over(seen) else weighing.withdrawn(seen)
        least = UNLIKELY if seen.line.date in self.period else WORTH_ASKING
        is_due = seen in self._after_the_cut or seen.key in self._maybe_replaced
        if chance <= least and not (is_due or self._agreement.is_left_out_of_its_part(seen)):
            return 0.0
        # Without the earlier statement, this one may be an old download from before a late row.
        may_be_late = self.end.has_later_lines and seen.line.date >= shifted(self.period[1], -MAX_SHIFT)
        is_unlikely = same > DIFFERENT or (may_be_late and not seen.listed_by)
        return min(max(chance, WORTH_ASKING), UNLIKELY if is_unlikely else MOST_WITHOUT_PROOF)

    @cached_property
    def _maybe_replaced(self) -> set[str]:
        """The keys of lines that a listed line of another amount may repeat. If it does not, they are gone."""
        first, last = self.period
        inside = {seen.key: seen.line.amount for seen in self.near if first < seen.line.date < last}
        doubts = ((seen.repeats.key, seen.line.amount) for seen in self.pairs if seen.repeats and not self.in_parts)
        return {key for key, amount in doubts if inside.get(key, amount) != amount}

    @cached_property
    def _after_the_cut(self) -> set[SeenLine]:
        """The first day's lines that follow a line which is listed again, so that no cut within the day hides them."""
        found: set[SeenLine] = set()
        begun: set[int] = set()  # statements, by their order
        for seen in self.near:
            if seen.line.date == self.period[0] < self.period[1]:
                if not begun.isdisjoint(seen.listed_by):
                    found.add(seen)
                elif seen in self.pairs and self.pairs[seen].odds >= DISTINCTIVE:
                    begun |= seen.listed_by
        return found

    @cached_property
    def _is_trusted(self) -> bool:
        return is_trusted(self.statement)

    def _is_passed_over(self, seen: SeenLine) -> bool:
        """Whether a later day's row starts from the balance that the line started from.

        That shows nothing where later lines led back to that balance, as when a deposit is passed on.
        """
        date, starts = seen.line.date, self._rows_by_balance_before
        befores = (copy.balance - copy.amount for copy in seen.copies.values() if copy.balance is not None)
        resumed = (before for before in befores if before in starts and starts[before].date > date)
        return any(self._last_place_of_balance.get(before, -1) < self._places[seen] for before in resumed)

    @cached_property
    def _places(self) -> dict[SeenLine, int]:
        return {seen: place for place, seen in enumerate(sorted(self.near, key=lambda seen: seen.line.date))}

    @cached_property
    def _last_place_of_balance(self) -> dict[Decimal | None, int]:
        return {copy.balance: place for seen, place in self._places.items() for copy in seen.copies.values()}

    @cached_property
    def _rows_by_balance_before(self) -> dict[Decimal, Line]:
        return {row.balance - row.amount: row for row in self.rows if row.balance is not None}


def _extent(rows: int, identical: set[SeenLine], lines: Sequence[SeenLine]) -> Extent:
    """Returns how much the statement repeats to the letter, given the seen lines that have an identical row."""
    if len(identical) == rows:
        return "nothing new"
    repeated = {order for seen in identical for order in seen.listed_by}
    is_whole = repeated and repeated.difference(*(seen.listed_by for seen in lines if seen not in identical))
    return "a whole statement" if is_whole else "less"


def _optional(near: Sequence[SeenLine]) -> set[SeenLine]:
    doubted = {seen.repeats.key for seen in near if seen.repeats}
    return {seen for seen in near if seen.repeats or seen.key in doubted or seen.is_dropped or seen.line.broken_off}


def _by_opening_balance(
    rows: Sequence[Line], paired: dict[int, SeenLine], period: Period, earlier_amounts: Callable[[], set[Decimal]]
) -> Iterator[tuple[int, float]]:
    """The opening balance shows how many of the lines seen up to the first day are listed again. Yields factors."""
    early = sorted(position for position, seen in paired.items() if seen.line.date <= period[0])
    if not early or any(paired[i].line.balance is not None and rows[i].balance is not None for i in early):
        return
    sums = list(accumulate((paired[position].line.amount for position in early), initial=Decimal(0)))
    amounts = earlier_amounts()
    if len(counts := [count for count, amount in enumerate(sums) if amount in amounts]) == 1:
        for number, position in enumerate(early):
            yield position, BY_OPENING_BALANCE if number < counts[0] else BY_OPENING_BALANCE**-2


def _relation(result: Alignment, rows: Sequence[Line], near: Sequence[SeenLine], coverage: Coverage) -> Relation:
    same = [link for link in result.links.values() if link.chance > 0.5]
    if any(link.revises for link in same) or any(chance > 0.5 for chance in result.dropped.values()):
        return "corrects"
    linked, latest = {link.seen for link in same}, max(seen.line.date for seen in near)
    first, last = (rows[0].date, rows[-1].date) if rows else (coverage.first, coverage.last)
    skipped = [x.line.date for x in near if first < x.line.date < last and x not in linked and not x.dropped]
    repeats = {position for position, link in result.links.items() if link.seen in linked}
    added = [row.date for i, row in enumerate(rows) if row.date < latest and i not in repeats] if skipped else []
    apart, certain = skipped + added, sum(link.chance >= SAME for link in same)
    # Statements that are cut by one date and show another interleave too, but only for a few days.
    if len(apart) > 2 * certain + 1 and (max(apart) - min(apart)).days >= min((last - first).days / 3, 7):
        return "separate"
    return "overlaps" if same else "continues"
