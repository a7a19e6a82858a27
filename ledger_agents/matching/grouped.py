"""Finds candidates in which one line covers several postings."""

import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations

from ledger_agents.domain.days import shifted
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import main_account
from ledger_agents.history.text import folded
from ledger_agents.matching.candidates import MatchCandidate
from ledger_agents.matching.clear import total
from ledger_agents.matching.constants import (
    DEPOSIT_WORD_FACTOR,
    GROUP_DAYS,
    GROUP_LAGS,
    MAX_SUBSETS,
    NEGLIGIBLE_ODDS,
    NET_POOL,
    NETTED_SHARE,
    PAYMENTS_TOGETHER_SHARE,
    RECEIPTS_TOGETHER_SHARE,
    RUN_POOL,
    SUBSET_POOL,
    UNBROKEN_RUN_SHARE,
    UNNAMED_TOGETHER_SHARE,
    USUAL_LAG_CHANCE,
)
from ledger_agents.matching.date_index import DateIndex
from ledger_agents.matching.evidence import MatchEvidence
from ledger_agents.matching.uncleared import UnclearedPosting

_DEPOSIT = re.compile(r"(?<!direct )deposit|paid in|pay.?out|einzahl|einreich|remise|versament|ingreso|storting")


def subsets(numbers: Sequence[Decimal], target: Decimal) -> list[tuple[int, ...]]:
    """Returns the indexes of sets of numbers that add up to the target, smallest sets first.

    Pairs are sought among all the numbers, and larger sets among the first `SUBSET_POOL`.
    """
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
    """Returns each subset of the indexes with its sum, as far as the sum stays within the limit."""
    sums: list[tuple[Decimal, tuple[int, ...]]] = [(Decimal(0), ())]
    for index in indexes:
        number = numbers[index]
        room = limit - number
        sums += [(so_far + number, (*chosen, index)) for so_far, chosen in sums if so_far <= room]
    return sums


def _runs(numbers: Sequence[Decimal], target: Decimal) -> Iterator[tuple[int, ...]]:
    """Yields the indexes of each unbroken run of positive numbers that adds up to the target."""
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
    """Yields lines that cover several postings: a deposit of cheques, or one charge for several purchases."""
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
    """Yields deposits of open receipts together with one receipt that is `matched` already.

    That receipt's match may really be a later payer's equal amount.
    """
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
    """Yields lines that cover postings of both signs: a payout less its fee, or a purchase less a return."""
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
    """Returns the odds that the line covers the group.

    The more sets could be made of the postings `near` the line, the less it means that one has the right sum.
    """
    timing = evidence.timing
    joining = {
        posting: min(timing.odds(posting, line) * timing.chances(posting).unmatched / USUAL_LAG_CHANCE, 1)
        for posting in near
    }
    others = max(round(sum(joining.values())) - 1, len(group) - 1)
    this_set = 0.5 ** (len(group) - 1) / math.comb(others, len(group) - 1)
    if is_run:
        this_set += UNBROKEN_RUN_SHARE / (others + 1)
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
    """Returns how much likelier lines with this text are to cover several entries than other lines are."""
    grouped, lines = evidence.base_rates.habit(line).grouped_lines
    prior = DEPOSIT_WORD_FACTOR if line.amount > 0 and _DEPOSIT.search(folded(line.description)) else 1
    return (grouped / RECEIPTS_TOGETHER_SHARE + 2 * prior) / (lines + 2)
