"""Finds candidates in which several lines clear one posting."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from ledger_agents.domain.days import shifted
from ledger_agents.domain.statement import Line
from ledger_agents.history.text import stem
from ledger_agents.matching.candidates import MatchCandidate
from ledger_agents.matching.clear import clear_postings, total, weight_of
from ledger_agents.matching.constants import (
    CHARGED_IN_PARTS_SHARE,
    GROUP_LAGS,
    LATER_PART_DAYS,
    LINES_PER_POSTING,
    LISTED_APART_SHARE,
    MAX_PARTS,
    NEGLIGIBLE_ODDS,
    PRICE_STEP,
    ROUND_SUM_CHANCE,
    SUBSET_POOL,
)
from ledger_agents.matching.date_index import DateIndex
from ledger_agents.matching.evidence import MatchEvidence
from ledger_agents.matching.grouped import subsets
from ledger_agents.matching.one_to_one import LinesByName
from ledger_agents.matching.uncleared import UnclearedPosting


def part_candidates(
    evidence: MatchEvidence, lines: Sequence[Line], postings: Sequence[UnclearedPosting], lines_by_name: LinesByName
) -> Iterator[MatchCandidate]:
    """Yields postings that several lines clear, such as an order that is charged as its parcels leave."""
    by_date = DateIndex(lines, lambda line: [line.amount > 0])
    for posting in postings:
        named = [line for line in _smaller(lines_by_name.of(posting), posting) if evidence.names.fit(posting, line).why]
        shops = defaultdict(list)  # lines by their text, for an entry that names no shop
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
    """Yields amendments that reduce an entry to its last parts, where the first parts were booked as purchases."""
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
    """Yields split entries with a line for each other posting, as when the bank lists a wire and its fee apart."""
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
    """Returns the lines that could be a part of the posting, nearest first."""
    parts = [
        line
        for line in lines
        if abs(line.amount) < abs(posting.amount) and (line.date - posting.date).days in GROUP_LAGS
    ]
    return sorted(parts, key=lambda line: (abs((line.date - posting.date).days), line.key))


def _parts_odds(evidence: MatchEvidence, posting: UnclearedPosting, parts: Sequence[Line]) -> float:
    """Returns the odds that the lines are the parts of the posting.

    Each part looks like any purchase at that payee. The evidence is that the parts add up to the typed amount.
    """
    first, base_rates = parts[0], evidence.base_rates
    fit = evidence.names.fit(posting, first)
    odds = (
        CHARGED_IN_PARTS_SHARE
        * evidence.timing.odds(posting, first)
        * evidence.text_weight(first, fit.named + (0 if fit.rival else fit.unnamed))
    )
    for part in parts[1:]:
        delay = math.exp(-(part.date - first.date).days / LATER_PART_DAYS) / LATER_PART_DAYS
        same_shop = stem(part.description) == stem(first.description)
        named = 1 / base_rates.share_of_text(part) if same_shop else evidence.names.fit(posting, part).named
        odds *= delay / 2 * evidence.text_weight(part, named)
    list_prices = all(part.amount % PRICE_STEP == 0 for part in parts)
    return odds / max(base_rates.share_of_amount(first, posting.amount), ROUND_SUM_CHANCE if list_prices else 0)
