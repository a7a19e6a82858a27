"""Options in which one line covers several postings, or several lines clear one."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, product

from ledger_agents.domain.days import shifted
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import main_account
from ledger_agents.history.text import folded, stem
from ledger_agents.matching.candidates import MatchCandidate
from ledger_agents.matching.clear import clear_postings, total, weight_of
from ledger_agents.matching.constants import (
    CHARGED_IN_PARTS_SHARE,
    DEPOSIT_WORD_FACTOR,
    GROUP_DAYS,
    GROUP_LAGS,
    LATER_PART_DAYS,
    LINES_PER_POSTING,
    LISTED_APART_SHARE,
    MAX_PARTS,
    MAX_SUBSETS,
    NEGLIGIBLE_ODDS,
    NET_POOL,
    NETTED_SHARE,
    PAYMENTS_TOGETHER_SHARE,
    PRICE_STEP,
    RECEIPTS_TOGETHER_SHARE,
    ROUND_SUM_CHANCE,
    RUN_POOL,
    SUBSET_POOL,
    UNBROKEN_RUN_SHARE,
    UNNAMED_TOGETHER_SHARE,
    USUAL_LAG_CHANCE,
)
from ledger_agents.matching.date_index import DateIndex
from ledger_agents.matching.evidence import MatchEvidence
from ledger_agents.matching.one_to_one import LinesByName
from ledger_agents.matching.uncleared import UnclearedPosting

_DEPOSIT = re.compile(r"(?<!direct )deposit|paid in|pay.?out|einzahl|einreich|remise|versament|ingreso|storting")


def subsets(numbers: Sequence[Decimal], target: Decimal) -> list[tuple[int, ...]]:
    """The positions of numbers that add up to the target, smallest sets first: any two, or more of the first few."""
    places: dict[Decimal, int] = {}
    pairs: list[tuple[int, ...]] = []
    for index, number in enumerate(numbers):
        if index >= SUBSET_POOL and target - number in places:
            pairs.append((places[target - number], index))
        places.setdefault(number, index)
    numbers = numbers[:SUBSET_POOL]
    half = len(numbers) // 2  # the search meets in the middle
    left: dict[Decimal, list[tuple[int, ...]]] = {}
    for number, indexes in _sums(numbers, range(half), target):
        left.setdefault(number, []).append(indexes)
    right = _sums(numbers, range(half, len(numbers)), target)
    found = [first + rest for number, rest in right for first in left.get(target - number, ())]
    return sorted([*(indexes for indexes in found if len(indexes) > 1), *pairs], key=len)[:MAX_SUBSETS]


def _sums(numbers: Sequence[Decimal], indexes: range, limit: Decimal) -> list[tuple[Decimal, tuple[int, ...]]]:
    sums: list[tuple[Decimal, tuple[int, ...]]] = [(Decimal(0), ())]
    for index in indexes:
        number = numbers[index]
        room = limit - number
        sums += [(so_far + number, (*chosen, index)) for so_far, chosen in sums if so_far <= room]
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


def group_candidates(
    evidence: MatchEvidence, lines: Sequence[Line], postings: Sequence[UnclearedPosting]
) -> Iterator[MatchCandidate]:
    """One line, several postings: a deposit of several cheques, or one charge for several purchases."""
    by_date = DateIndex(postings, lambda posting: [posting.amount > 0])
    for line in lines:
        target, receipt = abs(line.amount), line.amount > 0
        near = by_date.near(
            receipt, shifted(line.date, -GROUP_DAYS), line.date, RUN_POOL if receipt else 2 * SUBSET_POOL
        )
        near = [
            posting
            for posting in near
            if abs(posting.amount) < target and (line.date - posting.date).days in GROUP_LAGS
        ]
        if len(near) < 2 or sum(abs(posting.amount) for posting in near) < target:
            continue
        pool = sorted(near, key=lambda posting: abs((line.date - posting.date).days))
        groups = {frozenset(pool[i] for i in its): False for its in subsets([abs(x.amount) for x in pool], target)}
        if receipt:
            groups |= {frozenset(near[i] for i in its): True for its in _runs([x.amount for x in near], target)}
        for group, is_run in groups.items():
            members = tuple(posting for posting in near if posting in group)
            if (odds := _group_odds(evidence, line, members, near, is_run=is_run)) > NEGLIGIBLE_ODDS:
                yield _group(evidence, line, members, odds)


def hidden_group_candidates(
    evidence: MatchEvidence,
    lines: Sequence[Line],
    postings: Sequence[UnclearedPosting],
    matched: Sequence[UnclearedPosting],
) -> Iterator[MatchCandidate]:
    """A deposit of some open receipts and one that is `matched` already, perhaps with a later payer's equal amount."""
    open_ones, others = (DateIndex(its, lambda posting: [posting.amount > 0]) for its in (postings, matched))
    for line in (line for line in lines if line.amount > 0):
        window = shifted(line.date, -GROUP_DAYS), line.date
        near, extra = (
            [posting for posting in by_date.near(True, *window, count) if window[0] <= posting.date <= window[1]]
            for by_date, count in ((open_ones, NET_POOL), (others, SUBSET_POOL))
        )
        sums = dict(_sums([posting.amount for posting in near], range(len(near)), line.amount)) if extra else {}
        for posting in extra:
            if indexes := sums.get(line.amount - posting.amount):
                group = (*(near[i] for i in indexes), posting)
                if (odds := _group_odds(evidence, line, group, near + extra, is_run=False)) > NEGLIGIBLE_ODDS:
                    yield _group(evidence, line, group, odds)


def net_candidates(
    evidence: MatchEvidence, lines: Sequence[Line], postings: Sequence[UnclearedPosting]
) -> Iterator[MatchCandidate]:
    """One line, postings of both signs: a payout less its fee, or a purchase less a return."""
    by_date = DateIndex(postings, lambda posting: [posting.amount > 0])
    for line in lines if by_date.count(True) and by_date.count(False) else ():
        window = shifted(line.date, -GROUP_DAYS), line.date
        gross, taken_off = (
            [posting for posting in by_date.near(side, *window, NET_POOL) if window[0] <= posting.date <= window[1]]
            for side in (line.amount > 0, line.amount < 0)
        )
        if not taken_off or abs(total(gross)) <= abs(line.amount):
            continue
        deductions = {abs(total(its)): its for count in (2, 1) for its in combinations(taken_off, count)}
        for number, indexes in _sums([abs(posting.amount) for posting in gross], range(len(gross)), abs(total(gross))):
            # What is taken off is the lesser part. Otherwise any large entries of both signs would do.
            if (its := deductions.get(number - abs(line.amount))) and number < 2 * abs(line.amount):
                group = (*(gross[i] for i in indexes), *its)
                if (
                    odds := NETTED_SHARE * _group_odds(evidence, line, group, gross + taken_off, is_run=False)
                ) > NEGLIGIBLE_ODDS:
                    yield _group(evidence, line, group, odds)


def _group(evidence: MatchEvidence, line: Line, group: tuple[UnclearedPosting, ...], odds: float) -> MatchCandidate:
    return MatchCandidate(
        "sum", (line,), group, odds, rival=any(evidence.names.fit(posting, line).rival for posting in group)
    )


def _group_odds(
    evidence: MatchEvidence,
    line: Line,
    group: Sequence[UnclearedPosting],
    near: Sequence[UnclearedPosting],
    *,
    is_run: bool,
) -> float:
    """The more sets there were to choose from, the less it means that one of them has the right sum."""
    timing = evidence.timing
    joining = {
        posting: min(timing.odds(posting, line) * timing.chances(posting).unmatched / USUAL_LAG_CHANCE, 1)
        for posting in near
    }
    others = max(round(sum(joining.values())) - 1, len(group) - 1)
    this_set = 0.5 ** (len(group) - 1) / math.comb(others, len(group) - 1)
    this_set += UNBROKEN_RUN_SHARE / (others + 1) * is_run
    # Receipts wait for the trip to the bank, so a long lag says less against them.
    lag_exponent = 1 / len(group) if is_run else 0.5 if line.amount > 0 else 1
    fits = [evidence.names.fit(posting, line) for posting in group]
    named = min(fit.named for fit in fits)
    if line.amount > 0:
        accounts = {main_account(posting.entry, line.account) for posting in group}
        usual = max(_grouping_ratio(evidence, line), *(evidence.names.account_ratio(line, a) for a in accounts))
        if not all(fit.why for fit in fits) and not evidence.base_rates.habit(line).grouped_lines[0]:
            usual *= evidence.names.stranger_chance(line) ** (len(group) - sum(bool(fit.why) for fit in fits))
        weight = RECEIPTS_TOGETHER_SHARE * evidence.text_and_amount_weight(line, named, usual)
    else:
        weight = evidence.text_and_amount_weight(
            line, PAYMENTS_TOGETHER_SHARE * named, UNNAMED_TOGETHER_SHARE * _grouping_ratio(evidence, line)
        )
    lags = math.prod(joining[posting] ** lag_exponent / timing.chances(posting).unmatched for posting in group)
    return float(USUAL_LAG_CHANCE * this_set * lags * weight)


def _grouping_ratio(evidence: MatchEvidence, line: Line) -> float:
    """How much likelier than others the lines with this text are to cover several entries."""
    grouped, lines = evidence.base_rates.habit(line).grouped_lines
    prior = DEPOSIT_WORD_FACTOR if line.amount > 0 and _DEPOSIT.search(folded(line.description)) else 1
    return (grouped / RECEIPTS_TOGETHER_SHARE + 2 * prior) / (lines + 2)


def part_candidates(
    evidence: MatchEvidence, lines: Sequence[Line], postings: Sequence[UnclearedPosting], lines_by_name: LinesByName
) -> Iterator[MatchCandidate]:
    """Several lines, one posting: an order that is charged as its parcels leave."""
    by_date = DateIndex(lines, lambda line: [line.amount > 0])
    for posting in postings:
        named = [line for line in _smaller(lines_by_name.of(posting), posting) if evidence.names.fit(posting, line).why]
        shops = defaultdict(list)  # for an entry that names none
        if not named or not posting.entry.payee:
            near = by_date.near(
                posting.amount > 0, posting.date, shifted(posting.date, LATER_PART_DAYS), 2 * SUBSET_POOL
            )
            for line in _smaller(near, posting):
                shops[stem(line.description)].append(line)
        for line in named:
            shops.pop(stem(line.description), None)
        yield from _last_parts(evidence, posting, named)
        for pool in (pool for pool in (named, *shops.values()) if len(pool) > 1):
            for indexes in subsets([abs(line.amount) for line in pool], abs(posting.amount)):
                parts = tuple(sorted((pool[i] for i in indexes), key=lambda line: (line.date, line.key)))
                if len(parts) <= MAX_PARTS and (odds := _parts_odds(evidence, posting, parts)) > NEGLIGIBLE_ODDS:
                    yield MatchCandidate("sum", parts, (posting,), odds)


def _last_parts(evidence: MatchEvidence, posting: UnclearedPosting, named: Sequence[Line]) -> Iterator[MatchCandidate]:
    """An earlier statement had the first parts, and they were booked as purchases. The entry keeps only the rest."""
    booked = [
        line.replace(date=precedent.entry.date, amount=precedent.amount, key="")
        for line in {stem(line.description): line for line in named}.values()
        for precedent in evidence.base_rates.by_label.get(stem(line.description), [])[-SUBSET_POOL:]
        if precedent.mark and posting.date <= precedent.entry.date == precedent.mark.date
        if precedent.amount * posting.amount > 0
    ]
    pool = _smaller([*booked, *named], posting) if booked else []
    for indexes in subsets([abs(line.amount) for line in pool], abs(posting.amount)):
        parts = sorted((pool[i] for i in indexes), key=lambda line: (line.date, line.key))
        rest = tuple(line for line in parts if line.key)
        if 0 < len(rest) < len(parts) <= MAX_PARTS and clear_postings(rest, [posting]):
            odds = _parts_odds(evidence, posting, [part.replace(key=part.key or rest[0].key) for part in parts])
            why = f"the other {posting.amount - total(rest):f} was charged by itself, and is booked already"
            if odds > NEGLIGIBLE_ODDS:
                yield MatchCandidate("amend", rest, (posting,), odds, why)


def listed_apart_candidates(
    evidence: MatchEvidence, lines: Sequence[Line], postings: Sequence[UnclearedPosting]
) -> Iterator[MatchCandidate]:
    """A line for each of an entry's other legs, as when the bank lists a wire and its fee apart."""
    by_date = DateIndex(lines, lambda line: [line.amount])
    for posting in (posting for posting in postings if 2 < len(posting.entry.postings) <= MAX_PARTS + 1):
        window = posting.date, shifted(posting.date, LATER_PART_DAYS)
        for picked in product(
            *(by_date.near(-weight_of(other).number, *window, LINES_PER_POSTING) for other in posting.others)
        ):
            parts = sorted({line.key: line for line in picked}.values(), key=lambda line: (line.date, line.key))
            if (
                len(parts) > 1
                and total(parts) == posting.amount
                and (parts[-1].date - parts[0].date).days <= LATER_PART_DAYS
            ):
                fits = (evidence.names.fit(posting, part) for part in parts)
                texts = math.prod(max(fit.named, 1) for fit in fits)
                by_chance = math.prod(min(evidence.base_rates.rate_of_amount(part), 1) for part in parts)
                if (
                    odds := LISTED_APART_SHARE * evidence.timing.odds(posting, parts[0]) * texts / by_chance
                ) > NEGLIGIBLE_ODDS:
                    yield MatchCandidate("sum", tuple(parts), (posting,), odds)


def _smaller(lines: Sequence[Line], posting: UnclearedPosting) -> list[Line]:
    """Those that could be a part of the item, nearest first."""
    parts = [
        line
        for line in lines
        if abs(line.amount) < abs(posting.amount) and (line.date - posting.date).days in GROUP_LAGS
    ]
    return sorted(parts, key=lambda line: (abs((line.date - posting.date).days), line.key))


def _parts_odds(evidence: MatchEvidence, posting: UnclearedPosting, parts: Sequence[Line]) -> float:
    """Each part looks like any purchase there. What needs explaining is that they add up to the typed amount."""
    first, base_rates = parts[0], evidence.base_rates
    fit = evidence.names.fit(posting, first)
    odds = (
        CHARGED_IN_PARTS_SHARE
        * evidence.timing.odds(posting, first)
        * evidence.text_weight(first, fit.named + fit.unnamed * (not fit.rival))
    )
    for part in parts[1:]:
        delay = math.exp(-(part.date - first.date).days / LATER_PART_DAYS) / LATER_PART_DAYS
        same_shop = stem(part.description) == stem(first.description)
        named = 1 / base_rates.share_of_text(part) if same_shop else evidence.names.fit(posting, part).named
        odds *= delay / 2 * evidence.text_weight(part, named)
    list_prices = all(part.amount % PRICE_STEP == 0 for part in parts)
    return odds / max(base_rates.share_of_amount(first, posting.amount), ROUND_SUM_CHANCE * list_prices)
