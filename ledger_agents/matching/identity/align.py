"""Aligns one statement with the seen lines: which rows are the same, which are in doubt, and which lines are gone."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import accumulate

from ledger_agents.domain.days import shifted
from ledger_agents.domain.statement import Line, Period, Relation, Statement
from ledger_agents.matching.identity.format_differences import MAX_SHIFT, FormatDifferences
from ledger_agents.matching.identity.odds import MOST_TIP, Odds
from ledger_agents.matching.identity.pairing import pair
from ledger_agents.matching.identity.parts import Agreement
from ledger_agents.matching.identity.recurrence import Recurrence
from ledger_agents.matching.identity.relation import Coverage, Extent, Pair, Weighing
from ledger_agents.matching.identity.seen_lines import UNSETTLED_DAYS, SeenLine, covered_days, wording

SAME, DIFFERENT = 0.99, 0.02  # a person is asked about a chance between these two
MOST_WITHOUT_PROOF = 0.95  # for another amount without an id that vouches for it
UNLIKELY = 0.4  # the most for a line that is not listed, where keeping it is the safer first answer
WORTH_ASKING = 0.05  # about a line that is not listed
DISTINCTIVE = 200.0  # the odds of a pair that two cardholders would not have by chance
BY_OPENING_BALANCE = 500.0


@dataclass(frozen=True, slots=True)
class Link:
    seen: SeenLine
    chance: float  # that the row is that line
    revises: bool  # if so, the row is the bank's later word on it


@dataclass
class Alignment:
    relation: Relation = "first"
    links: dict[int, Link] = field(default_factory=dict)  # by the row's position; a row without a link is new
    dropped: dict[SeenLine, float] = field(default_factory=dict)  # with the chance that the bank took the line back


def align(
    statement: Statement,
    lines: Sequence[SeenLine],
    *,
    in_parts: bool = False,
    earlier_amounts: Callable[[], set[Decimal]] = set,
) -> Alignment:
    """`earlier_amounts` gives what the seen lines up to the statement's first day add to its opening balance."""
    rows, period = statement.lines, covered_days(statement)
    dates = [*period, *(row.date for row in rows)]
    low, high = shifted(min(dates), -MAX_SHIFT), shifted(max(dates), MAX_SHIFT)
    result = _corrections(statement, lines)
    settled = {*result.dropped, *(link.seen for link in result.links.values())}
    near = [seen for seen in lines if low <= seen.line.date <= high and seen not in settled]
    if not near:
        return result
    recurrence = Recurrence(rows, [seen.line for seen in lines])
    changes = FormatDifferences(rows, near, lines, recurrence)
    optional = _optional(near)
    odds, coverage = Odds(recurrence, changes), Coverage(period, rows, changes, optional)
    free = [position for position in range(len(rows)) if position not in result.links]
    parts = _parts(near) if in_parts else [near]
    paired = {free[i]: seen for i, seen in pair([rows[i] for i in free], parts, odds, coverage.unlisted).items()}
    factors = dict(_by_opening_balance(rows, paired, period, earlier_amounts))
    pairs = {seen: Pair(rows[i], odds.of(rows[i], seen) * factors.get(i, 1.0)) for i, seen in paired.items()}
    positions = {seen: position for position, seen in paired.items()}
    unpaired = [rows[position].date for position in free if position not in paired]
    latest = max(seen.line.date for seen in lines)
    trusts_gaps = not statement.findings and not statement.typed and not any(row.findings for row in rows)
    extent = _extent(len(rows), {seen for seen, its in pairs.items() if seen.has_wording(its.row)}, lines)
    agreement = Agreement(rows, near, {seen: each.row for seen, each in pairs.items()}, optional)
    starts = {row.balance - row.amount: row for row in rows if row.balance is not None}
    begins_mid_day = any(seen.line.date == period[0] and seen not in pairs for seen in near)
    for group in parts:
        weighing = Weighing(group, pairs, unpaired, coverage, in_parts=in_parts, extent=extent)
        for seen in group:
            chance = 0.0
            if seen in pairs:
                is_apart = agreement.may_be_of_another_part(seen, in_parts=in_parts)
                may_be_twin = pairs[seen].odds < DISTINCTIVE or (begins_mid_day and seen.line.date == period[0])
                is_apart &= may_be_twin and not odds.has_its_balance(pairs[seen].row, seen)
                chance = _capped(weighing.same(seen), pairs[seen].row, seen, changes, is_apart=is_apart)
            if chance > DIFFERENT:
                revises = _revises(pairs[seen].row, seen, changes, period, is_latest=latest <= period[1])
                result.links[positions[seen]] = Link(seen, chance, revises)
            # If a row with another amount turns out to be a line of its own, the seen line is not listed after all.
            may_be_unlisted = chance <= DIFFERENT or (chance < SAME and pairs[seen].row.amount != seen.line.amount)
            could_drop = may_be_unlisted and trusts_gaps and _could_drop(period, seen)
            gone = (1.0 if _is_passed_over(seen, starts) else weighing.withdrawn(seen)) if could_drop else 0.0
            if gone > (UNLIKELY if seen.line.date in period else WORTH_ASKING) or (
                could_drop and agreement.is_left_out_of_its_part(seen)
            ):
                # Without the earlier statement, this one may be an old download from before a late row.
                is_recent = latest > period[1] >= seen.line.date >= shifted(period[1], -MAX_SHIFT)
                is_unlikely = chance > DIFFERENT or (is_recent and not seen.listed_by)
                result.dropped[seen] = min(gone, UNLIKELY if is_unlikely else MOST_WITHOUT_PROOF)
    if not any(link.chance > 0.5 for link in result.links.values()):  # nothing shows that it lists these days again
        result.dropped = {seen: chance for seen, chance in result.dropped.items() if chance == 1}
    result.relation = _relation(result, rows, near, coverage)
    return result


def _corrections(statement: Statement, lines: Sequence[SeenLine]) -> Alignment:
    """What the bank itself says that it replaces or deletes."""
    result = Alignment()
    if statement.typed or not (statement.deletes or any(row.corrects for row in statement.lines)):
        return result
    by_id: dict[str, list[SeenLine]] = defaultdict(list)
    for seen in lines:
        for name in {copy.bank_id for copy in seen.copies.values()} - {""}:
            by_id[name].append(seen)
    for position, row in enumerate(statement.lines):
        # If the correction was seen before, it is an ordinary row now.
        if row.bank_id == row.corrects or row.bank_id not in by_id:
            for seen in by_id.pop(row.corrects, [])[-1:]:
                result.links[position] = Link(seen, 1.0, revises=wording(row) != wording(seen.line))
    replaced = {link.seen for link in result.links.values()}
    for name in statement.deletes:
        named = [seen for seen in by_id.get(name, ()) if seen not in replaced]
        result.dropped |= dict.fromkeys(named, 1.0 if len(named) == 1 else 0.5)
    result.relation = "corrects" if result.links or result.dropped else "first"
    return result


def _extent(rows: int, identical: set[SeenLine], lines: Sequence[SeenLine]) -> Extent:
    """How much the statement repeats to the letter, given the seen lines that have an identical row."""
    if len(identical) == rows:
        return "nothing new"
    repeated = {order for seen in identical for order in seen.listed_by}
    is_whole = repeated.difference(*(seen.listed_by for seen in lines if seen not in identical))
    return "a whole statement" if is_whole else "less"


def _optional(near: Sequence[SeenLine]) -> set[SeenLine]:
    doubted = {seen.repeats.key for seen in near if seen.repeats}
    return {seen for seen in near if seen.repeats or seen.key in doubted or seen.dropped or seen.line.broken_off}


def _parts(near: Sequence[SeenLine]) -> list[list[SeenLine]]:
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


def _capped(chance: float, row: Line, seen: SeenLine, changes: FormatDifferences, *, is_apart: bool) -> float:
    """Two amounts, or lines that may be of two parts, are one line beyond doubt only by an id or a running balance."""
    copies = seen.copies.values()
    if not is_apart and (any(copy.amount == row.amount for copy in copies) or row.broken_off or seen.line.broken_off):
        return chance
    has_its_id = changes.is_lasting(row.bank_id) and any(copy.bank_id == row.bank_id for copy in copies)
    return chance if has_its_id else min(chance, MOST_WITHOUT_PROOF)


def _revises(row: Line, seen: SeenLine, changes: FormatDifferences, period: Period, *, is_latest: bool) -> bool:
    """Whether the bank has changed the line. The row may instead be an older download's, or in another format."""
    old = seen.line
    if row.typed and not old.typed:  # an assistant's statement corrects nothing that a bank has said
        return False
    if row.broken_off or (row.date, row.amount, row.description) == (old.date, old.amount, old.description):
        return False
    if old.broken_off:
        return True
    if seen.listed_until:
        is_older = seen.listed_until > period[1]
    else:
        is_unsettled = (period[1] - row.date).days <= UNSETTLED_DAYS and not is_latest
        has_tip = abs(row.amount) < abs(old.amount) <= abs(row.amount) * Decimal(str(MOST_TIP))
        is_older = is_unsettled and (has_tip or old.date > row.date or row.amount == old.amount)
    if is_older or row.amount != old.amount:
        return not is_older
    is_full_mark = bool(old.description) and seen.has_banks_date
    is_new_wording = all((copy.date, copy.description) != (row.date, row.description) for copy in seen.copies.values())
    return changes.keeps_format and is_full_mark and is_new_wording and row.ofx == old.ofx


def _is_passed_over(seen: SeenLine, starts: Mapping[Decimal, Line]) -> bool:
    """Whether a later day's row starts from the balance that the line started from. `starts` has the rows by that."""
    befores = (copy.balance - copy.amount for copy in seen.copies.values() if copy.balance is not None)
    return any(before in starts and starts[before].date > seen.line.date for before in befores)


def _could_drop(period: Period, seen: SeenLine) -> bool:
    """An older download may simply have been made before the line was booked."""
    is_older = seen.listed_until is not None and seen.listed_until > period[1]
    return seen.has_banks_date and not (is_older or seen.is_rejected or seen.dropped or seen.repeats)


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
