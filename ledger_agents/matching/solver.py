"""Weighs options that compete for lines and items, and picks a set in which none is used twice.

A set of options is as likely as the product of their odds. Belief propagation gives each option's chance over all
such sets, in time linear in the number of options. An assignment solver would give only the best set, could not say
how sure it is, and could not take options with three or more members.
"""

import math
from collections.abc import Hashable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ledger_agents.matching.candidates import MatchCandidate

MAX_SWEEPS = 60
MAX_ROUNDS = 12
SETTLED = 0.01  # the largest change of a message, as a logarithm, at which sweeping stops
DAMPING = 0.3


def weigh(options: Sequence[MatchCandidate]) -> None:
    """Sets each option's `chance`."""
    for option, chance in zip(options, _chances(options), strict=True):
        option.chance = chance


def choose(options: Sequence[MatchCandidate]) -> list[MatchCandidate]:
    """Of weighed options, takes the likeliest first. Those that gain by a rival's fall are weighed again."""
    chosen: list[MatchCandidate] = []
    used: set[Hashable] = set()
    left = [option for option in options if option.odds > 1]
    chances = [option.chance for option in left]
    for rounds_left in reversed(range(MAX_ROUNDS)):
        bereft: set[Hashable] = set()  # members that have lost their first choice in this round
        for position in sorted(range(len(left)), key=lambda i: -chances[i]):
            members = left[position].members
            if used.isdisjoint(members) and (bereft.isdisjoint(members) or not rounds_left):
                chosen.append(left[position])
                used.update(members)
            else:
                bereft.update(members)
        left = [option for option in left if used.isdisjoint(option.members)]
        chances = _chances(left)
    return chosen


def odds_of_exchange(
    option: MatchCandidate,
    chosen: Mapping[Hashable, MatchCandidate],
    options: Mapping[Hashable, Sequence[MatchCandidate]],
) -> float:
    """How likely the choice would be with the option in it, against the choice as it is. Both maps are by member.

    Among many overlapping sums, belief propagation settles on one and gives the rest no chance. This is exact for one
    other choice: the option displaces its rivals, and each member that they leave takes the best partner that is free.
    """
    displaced = dict.fromkeys(chosen[member] for member in option.members if member in chosen)
    odds, used = option.odds / math.prod(rival.odds for rival in displaced), set(option.members)
    for member in (member for rival in displaced for member in rival.members if member not in used):
        pairs = (x for x in options[member] if x.kind == "exact" and x.odds > 1 and used.isdisjoint(x.members))
        free = (x for x in pairs if all(its not in chosen or chosen[its] in displaced for its in x.members))
        if best := max(free, key=lambda pair: pair.odds, default=None):
            odds *= best.odds
            used.update(best.members)
    return odds


def _chances(options: Sequence[MatchCandidate]) -> list[float]:
    if not options:
        return []
    numbers: dict[Hashable, int] = {}
    members = [[numbers.setdefault(member, len(numbers)) for member in option.members] for option in options]
    member = np.array([number for its in members for number in its])
    owner = np.repeat(np.arange(len(options)), [len(its) for its in members])
    log_odds = np.log([option.odds for option in options])
    # For each member of each option: the logarithm of how much its other options want it.
    wanted = np.zeros(len(member))
    for _ in range(MAX_SWEEPS):
        belief = log_odds - np.bincount(owner, wanted)
        offers = np.exp(np.minimum(belief[owner] + wanted, 200))
        change = np.log1p(_sum_of_others(offers, member)) - wanted
        wanted += (1 - DAMPING) * change
        if np.abs(change).max() < SETTLED:
            break
    belief = np.clip(log_odds - np.bincount(owner, wanted), -200, 200)
    return list(map(float, 1 / (1 + np.exp(-belief))))


def _sum_of_others(values: NDArray[np.float64], groups: NDArray[np.int64]) -> NDArray[np.float64]:
    """Subtracting a value that dwarfs the rest of its group would leave only rounding error."""
    totals = np.bincount(groups, values)[groups]
    dwarfs = values > 0.75 * totals
    return np.where(dwarfs, np.bincount(groups, np.where(dwarfs, 0, values))[groups], totals - values)
