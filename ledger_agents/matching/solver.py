"""Weighs candidates that compete for lines and postings, and picks a set in which none is used twice.

A set of candidates is as likely as the product of their odds. Belief propagation gives each candidate's chance over
all such sets, in time linear in the number of candidates. An assignment solver would give only the best set, could
not say how sure it is, and could not take candidates with three or more members.
"""

import math
from collections.abc import Hashable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ledger_agents.matching.candidates import MatchCandidate
from ledger_agents.matching.constants import CONVERGED_CHANGE, DAMPING, MAX_CHOICE_ROUNDS, MAX_SWEEPS


def weigh(candidates: Sequence[MatchCandidate]) -> None:
    """Sets each candidate's `chance`."""
    for candidate, chance in zip(candidates, _chances(candidates), strict=True):
        candidate.chance = chance


def choose(candidates: Sequence[MatchCandidate]) -> list[MatchCandidate]:
    """Returns weighed candidates that share no member, taking the likeliest first.

    When a candidate drops out, its rivals are weighed again before any of them is taken.
    """
    chosen: list[MatchCandidate] = []
    used: set[Hashable] = set()
    left = [candidate for candidate in candidates if candidate.odds > 1]
    chances = [candidate.chance for candidate in left]
    for rounds_left in reversed(range(MAX_CHOICE_ROUNDS)):
        outbid: set[Hashable] = set()  # members that have lost their first choice in this round
        for index in sorted(range(len(left)), key=lambda i: -chances[i]):
            members = left[index].members
            if used.isdisjoint(members) and (outbid.isdisjoint(members) or not rounds_left):
                chosen.append(left[index])
                used.update(members)
            else:
                outbid.update(members)
        left = [candidate for candidate in left if used.isdisjoint(candidate.members)]
        chances = _chances(left)
    return chosen


def odds_of_exchange(
    candidate: MatchCandidate,
    chosen: Mapping[Hashable, MatchCandidate],
    candidates: Mapping[Hashable, Sequence[MatchCandidate]],
) -> float:
    """Returns the odds of a choice that includes the candidate, against the present choice.

    Among many overlapping sums, belief propagation settles on one sum and gives the rest no chance. This is exact for
    one other choice: the candidate displaces its rivals, and each member that they leave takes its best free partner.
    `chosen` and `candidates` are both keyed by member.
    """
    displaced = dict.fromkeys(chosen[member] for member in candidate.members if member in chosen)
    odds, used = candidate.odds / math.prod(rival.odds for rival in displaced), set(candidate.members)
    for member in (member for rival in displaced for member in rival.members if member not in used):
        pairs = (x for x in candidates[member] if x.kind == "exact" and x.odds > 1 and used.isdisjoint(x.members))
        free = (x for x in pairs if all(its not in chosen or chosen[its] in displaced for its in x.members))
        if best := max(free, key=lambda pair: pair.odds, default=None):
            odds *= best.odds
            used.update(best.members)
    return odds


def _chances(candidates: Sequence[MatchCandidate]) -> list[float]:
    """Returns each candidate's chance, by belief propagation."""
    if not candidates:
        return []
    numbers: dict[Hashable, int] = {}
    members = [[numbers.setdefault(member, len(numbers)) for member in candidate.members] for candidate in candidates]
    member = np.array([number for its in members for number in its])
    owner = np.repeat(np.arange(len(candidates)), [len(its) for its in members])
    log_odds = np.log([candidate.odds for candidate in candidates])
    # For each member of each candidate: the logarithm of the other candidates' claims on that member.
    wanted = np.zeros(len(member))
    for _ in range(MAX_SWEEPS):
        belief = log_odds - np.bincount(owner, wanted)
        offers = np.exp(np.minimum(belief[owner] + wanted, 200))
        change = np.log1p(_sum_of_others(offers, member)) - wanted
        wanted += (1 - DAMPING) * change
        if np.abs(change).max() < CONVERGED_CHANGE:
            break
    belief = np.clip(log_odds - np.bincount(owner, wanted), -200, 200)
    return list(map(float, 1 / (1 + np.exp(-belief))))


def _sum_of_others(values: NDArray[np.float64], groups: NDArray[np.int64]) -> NDArray[np.float64]:
    """Returns, for each value, the sum of the other values in its group.

    A dominant value is left out of the sum, since subtracting it would leave only rounding error.
    """
    totals = np.bincount(groups, values)[groups]
    is_dominant = values > 0.75 * totals
    return np.where(is_dominant, np.bincount(groups, np.where(is_dominant, 0, values))[groups], totals - values)
