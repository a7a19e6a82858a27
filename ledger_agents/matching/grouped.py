"""Options in which one line covers several postings, or several lines clear one."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, product

from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import main_account
from ledger_agents.history.text import folded, stem
from ledger_agents.matching.amount_score import PRICE_STEP
from ledger_agents.matching.candidates import NEGLIGIBLE, Evidence, MatchCandidate, Shelf
from ledger_agents.matching.clear import settle, total, weight_of
from ledger_agents.matching.one_to_one import IN_PARTS, PARCEL_DAYS, Namesakes
from ledger_agents.matching.uncleared import UnclearedPosting, shifted

POOL = 12  # postings or lines among which any subset is tried
LONGEST_RUN = 60  # postings in date order, of which only unbroken runs are tried
MAX_SUBSETS = 12  # that are kept for one target
ROUND_SUM = 0.05  # list prices add up to a given one this often, by chance
MAX_PARTS = 5
LAGS = range(-2, 46)  # days from an entry to its line
SAME_DAYS = 10  # within which the parts of a sum mostly lie
# The shares of typed entries that reach the bank together with others.
RECEIPTS_TOGETHER, PAYMENTS_TOGETHER, STRANGERS_TOGETHER = 0.1, 0.02, 0.0005
RUN_SHARE = 0.3  # of the groups: those that take every receipt between two days
NETTED, NET_POOL = 0.3, 7  # of the groups: those with a fee or a return taken off; among so many postings
BY_LEGS = 0.1  # of the split entries: those for which the bank lists each leg by itself
LINES_PER_LEG = 2
WAITS = 0.1  # a lag as likely as this is no objection to a posting's joining a group
DEPOSIT_RATIO = 4  # only a prior, for a text that speaks of paying in
_DEPOSIT = re.compile(r"(?<!direct )deposit|paid in|pay.?out|einzahl|einreich|remise|versament|ingreso|storting")


def subsets(numbers: Sequence[Decimal], target: Decimal) -> list[tuple[int, ...]]:
    """The positions of numbers that add up to the target, smallest sets first: any two, or more of the first few."""
    places: dict[Decimal, int] = {}
    pairs: list[tuple[int, ...]] = []
    for position, number in enumerate(numbers):
        if position >= POOL and target - number in places:
            pairs.append((places[target - number], position))
        places.setdefault(number, position)
    numbers = numbers[:POOL]
    half = len(numbers) // 2  # the search meets in the middle
    left: dict[Decimal, list[tuple[int, ...]]] = {}
    for number, positions in _sums(numbers, range(half), target):
        left.setdefault(number, []).append(positions)
    right = _sums(numbers, range(half, len(numbers)), target)
    found = [first + rest for number, rest in right for first in left.get(target - number, ())]
    return sorted([*(positions for positions in found if len(positions) > 1), *pairs], key=len)[:MAX_SUBSETS]


def _sums(numbers: Sequence[Decimal], positions: range, limit: Decimal) -> list[tuple[Decimal, tuple[int, ...]]]:
    sums: list[tuple[Decimal, tuple[int, ...]]] = [(Decimal(0), ())]
    for position in positions:
        number = numbers[position]
        room = limit - number
        sums += [(so_far + number, (*chosen, position)) for so_far, chosen in sums if so_far <= room]
    return sums


def _runs(numbers: Sequence[Decimal], target: Decimal) -> Iterator[tuple[int, ...]]:
    first, so_far = 0, Decimal(0)
    for last, number in enumerate(numbers):
        so_far += number
        while so_far > target:
            so_far -= numbers[first]
            first += 1
        if so_far == target and last > first:
            yield tuple(range(first, last + 1))


def group_options(
    evidence: Evidence, lines: Sequence[Line], items: Sequence[UnclearedPosting]
) -> Iterator[MatchCandidate]:
    """One line, several postings: a deposit of several cheques, or one charge for several purchases."""
    shelf = Shelf(items, lambda item: [item.amount > 0])
    for line in lines:
        target, receipt = abs(line.amount), line.amount > 0
        near = shelf.near(receipt, shifted(line.date, -SAME_DAYS), line.date, LONGEST_RUN if receipt else 2 * POOL)
        near = [item for item in near if abs(item.amount) < target and (line.date - item.date).days in LAGS]
        if len(near) < 2 or sum(abs(item.amount) for item in near) < target:
            continue
        pool = sorted(near, key=lambda item: abs((line.date - item.date).days))
        groups = {frozenset(pool[i] for i in its): False for its in subsets([abs(x.amount) for x in pool], target)}
        if receipt:
            groups |= {frozenset(near[i] for i in its): True for its in _runs([x.amount for x in near], target)}
        for group, is_run in groups.items():
            members = tuple(item for item in near if item in group)
            if (odds := _group_odds(evidence, line, members, near, is_run=is_run)) > NEGLIGIBLE:
                yield _group(evidence, line, members, odds)


def hidden_group_options(
    evidence: Evidence, lines: Sequence[Line], items: Sequence[UnclearedPosting], matched: Sequence[UnclearedPosting]
) -> Iterator[MatchCandidate]:
    """A deposit of some open receipts and one that is `matched` already, perhaps with a later payer's equal amount."""
    open_ones, others = (Shelf(its, lambda item: [item.amount > 0]) for its in (items, matched))
    for line in (line for line in lines if line.amount > 0):
        window = shifted(line.date, -SAME_DAYS), line.date
        near, extra = (
            [item for item in shelf.near(True, *window, count) if window[0] <= item.date <= window[1]]
            for shelf, count in ((open_ones, NET_POOL), (others, POOL))
        )
        sums = dict(_sums([item.amount for item in near], range(len(near)), line.amount)) if extra else {}
        for item in extra:
            if positions := sums.get(line.amount - item.amount):
                group = (*(near[i] for i in positions), item)
                if (odds := _group_odds(evidence, line, group, near + extra, is_run=False)) > NEGLIGIBLE:
                    yield _group(evidence, line, group, odds)


def net_options(
    evidence: Evidence, lines: Sequence[Line], items: Sequence[UnclearedPosting]
) -> Iterator[MatchCandidate]:
    """One line, postings of both signs: a payout less its fee, or a purchase less a return."""
    shelf = Shelf(items, lambda item: [item.amount > 0])
    for line in lines if shelf.count(True) and shelf.count(False) else ():
        window = shifted(line.date, -SAME_DAYS), line.date
        gross, taken_off = (
            [item for item in shelf.near(side, *window, NET_POOL) if window[0] <= item.date <= window[1]]
            for side in (line.amount > 0, line.amount < 0)
        )
        if not taken_off or abs(total(gross)) <= abs(line.amount):
            continue
        deductions = {abs(total(its)): its for count in (2, 1) for its in combinations(taken_off, count)}
        for number, positions in _sums([abs(item.amount) for item in gross], range(len(gross)), abs(total(gross))):
            # What is taken off is the lesser part. Otherwise any large entries of both signs would do.
            if (its := deductions.get(number - abs(line.amount))) and number < 2 * abs(line.amount):
                group = (*(gross[i] for i in positions), *its)
                if (odds := NETTED * _group_odds(evidence, line, group, gross + taken_off, is_run=False)) > NEGLIGIBLE:
                    yield _group(evidence, line, group, odds)


def _group(evidence: Evidence, line: Line, group: tuple[UnclearedPosting, ...], odds: float) -> MatchCandidate:
    return MatchCandidate(
        "sum", (line,), group, odds, rival=any(evidence.names.fit(item, line).rival for item in group)
    )


def _group_odds(
    evidence: Evidence, line: Line, group: Sequence[UnclearedPosting], near: Sequence[UnclearedPosting], *, is_run: bool
) -> float:
    """The more sets there were to choose from, the less it means that one of them has the right sum."""
    timing = evidence.timing
    joining = {item: min(timing.odds(item, line) * timing.prospect(item).unmatched / WAITS, 1) for item in near}
    others = max(round(sum(joining.values())) - 1, len(group) - 1)
    this_set = 0.5 ** (len(group) - 1) / math.comb(others, len(group) - 1)
    this_set += RUN_SHARE / (others + 1) * is_run
    # Receipts wait for the trip to the bank, so a long lag says less against them.
    patience = 1 / len(group) if is_run else 0.5 if line.amount > 0 else 1
    fits = [evidence.names.fit(item, line) for item in group]
    named = min(fit.named for fit in fits)
    if line.amount > 0:
        accounts = {main_account(item.entry, line.account) for item in group}
        usual = max(_grouping_ratio(evidence, line), *(evidence.names.account_ratio(line, a) for a in accounts))
        if not all(fit.why for fit in fits) and not evidence.history.habit(line).grouped_lines[0]:
            usual *= evidence.names.stranger_chance(line) ** (len(group) - sum(bool(fit.why) for fit in fits))
        surprise = RECEIPTS_TOGETHER * evidence.surprise(line, named, usual)
    else:
        surprise = evidence.surprise(
            line, PAYMENTS_TOGETHER * named, STRANGERS_TOGETHER * _grouping_ratio(evidence, line)
        )
    lags = math.prod(joining[item] ** patience / timing.prospect(item).unmatched for item in group)
    return float(WAITS * this_set * lags * surprise)


def _grouping_ratio(evidence: Evidence, line: Line) -> float:
    """How much likelier than others the lines with this text are to cover several entries."""
    grouped, lines = evidence.history.habit(line).grouped_lines
    prior = DEPOSIT_RATIO if line.amount > 0 and _DEPOSIT.search(folded(line.description)) else 1
    return (grouped / RECEIPTS_TOGETHER + 2 * prior) / (lines + 2)


def part_options(
    evidence: Evidence, lines: Sequence[Line], items: Sequence[UnclearedPosting], namesakes: Namesakes
) -> Iterator[MatchCandidate]:
    """Several lines, one posting: an order that is charged as its parcels leave."""
    shelf = Shelf(lines, lambda line: [line.amount > 0])
    for item in items:
        named = [line for line in _smaller(namesakes.of(item), item) if evidence.names.fit(item, line).why]
        shops = defaultdict(list)  # for an entry that names none
        if not named or not item.entry.payee:
            near = shelf.near(item.amount > 0, item.date, shifted(item.date, PARCEL_DAYS), 2 * POOL)
            for line in _smaller(near, item):
                shops[stem(line.description)].append(line)
        for line in named:
            shops.pop(stem(line.description), None)
        yield from _last_parts(evidence, item, named)
        for pool in (pool for pool in (named, *shops.values()) if len(pool) > 1):
            for positions in subsets([abs(line.amount) for line in pool], abs(item.amount)):
                parts = tuple(sorted((pool[i] for i in positions), key=lambda line: (line.date, line.key)))
                if len(parts) <= MAX_PARTS and (odds := _parts_odds(evidence, item, parts)) > NEGLIGIBLE:
                    yield MatchCandidate("sum", parts, (item,), odds)


def _last_parts(evidence: Evidence, item: UnclearedPosting, named: Sequence[Line]) -> Iterator[MatchCandidate]:
    """An earlier statement had the first parts, and they were booked as purchases. The entry keeps only the rest."""
    booked = [
        line.replace(date=precedent.entry.date, amount=precedent.amount, key="")
        for line in {stem(line.description): line for line in named}.values()
        for precedent in evidence.history.by_label.get(stem(line.description), [])[-POOL:]
        if precedent.mark and item.date <= precedent.entry.date == precedent.mark.date
        if precedent.amount * item.amount > 0
    ]
    pool = _smaller([*booked, *named], item) if booked else []
    for positions in subsets([abs(line.amount) for line in pool], abs(item.amount)):
        parts = sorted((pool[i] for i in positions), key=lambda line: (line.date, line.key))
        rest = tuple(line for line in parts if line.key)
        if 0 < len(rest) < len(parts) <= MAX_PARTS and settle(rest, [item]):
            odds = _parts_odds(evidence, item, [part.replace(key=part.key or rest[0].key) for part in parts])
            why = f"the other {item.amount - total(rest):f} was charged by itself, and is booked already"
            if odds > NEGLIGIBLE:
                yield MatchCandidate("amend", rest, (item,), odds, why)


def leg_options(
    evidence: Evidence, lines: Sequence[Line], items: Sequence[UnclearedPosting]
) -> Iterator[MatchCandidate]:
    """A line for each of an entry's other legs, as when the bank lists a wire and its fee apart."""
    shelf = Shelf(lines, lambda line: [line.amount])
    for item in (item for item in items if 2 < len(item.entry.postings) <= MAX_PARTS + 1):
        window = item.date, shifted(item.date, PARCEL_DAYS)
        for picked in product(*(shelf.near(-weight_of(other).number, *window, LINES_PER_LEG) for other in item.others)):
            parts = sorted({line.key: line for line in picked}.values(), key=lambda line: (line.date, line.key))
            if len(parts) > 1 and total(parts) == item.amount and (parts[-1].date - parts[0].date).days <= PARCEL_DAYS:
                fits = (evidence.names.fit(item, part) for part in parts)
                texts = math.prod(max(fit.named, 1) for fit in fits)
                by_chance = math.prod(min(evidence.history.rate_of_amount(part), 1) for part in parts)
                if (odds := BY_LEGS * evidence.timing.odds(item, parts[0]) * texts / by_chance) > NEGLIGIBLE:
                    yield MatchCandidate("sum", tuple(parts), (item,), odds)


def _smaller(lines: Sequence[Line], item: UnclearedPosting) -> list[Line]:
    """Those that could be a part of the item, nearest first."""
    parts = [line for line in lines if abs(line.amount) < abs(item.amount) and (line.date - item.date).days in LAGS]
    return sorted(parts, key=lambda line: (abs((line.date - item.date).days), line.key))


def _parts_odds(evidence: Evidence, item: UnclearedPosting, parts: Sequence[Line]) -> float:
    """Each part looks like any purchase there. What needs explaining is that they add up to the typed amount."""
    first, history = parts[0], evidence.history
    fit = evidence.names.fit(item, first)
    odds = (
        IN_PARTS * evidence.timing.odds(item, first) * evidence.visit(first, fit.named + fit.unnamed * (not fit.rival))
    )
    for part in parts[1:]:
        delay = math.exp(-(part.date - first.date).days / PARCEL_DAYS) / PARCEL_DAYS
        same_shop = stem(part.description) == stem(first.description)
        named = 1 / history.share_of_text(part) if same_shop else evidence.names.fit(item, part).named
        odds *= delay / 2 * evidence.visit(part, named)
    list_prices = all(part.amount % PRICE_STEP == 0 for part in parts)
    return odds / max(history.share_of_amount(first, item.amount), ROUND_SUM * list_prices)
