"""Scores amounts: how likely an amount is by chance, and how likely as a mistyped or changed amount."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from rapidfuzz.distance import Levenshtein

from ledger_agents.history.text import folded
from ledger_agents.matching.constants import (
    AMOUNT_LOG_RANGE,
    CENT,
    EXTRA_DIGIT_SHARE,
    GUESSED_AMOUNT_SHARE,
    GUESSED_AMOUNT_SPREAD,
    LARGEST_TIP,
    OTHER_DIFFERENCE_SHARE,
    OTHER_DIFFERENCE_SPREAD,
    RATE_SPREAD,
    ROUND_STEP_SHARES,
    ROUNDED_SHARE,
    SHIFTED_POINT_SHARE,
    SWAPPED_DIGITS_SHARE,
    TIPPED_ELSEWHERE_SHARE,
    TIPPED_SHARE,
    UNUSUAL_TIP_FACTOR,
    USUAL_TIP_RANGE,
    WRONG_DIGIT_SHARE,
)

# Payees who are usually tipped. At other payees a tip is still possible, but needs more evidence.
_TIPPING = re.compile(
    r"restaur|ristor|dining|dinner|lunch|eating|meal|bistr|brasser|trattor|osteri|pizz|grill|diner|gastst|gastron|"
    r"taxi|barber|hair|salon|friseur|coiff|\b(?:bars?|pubs?|cabs?|cafes?|tips?|essen|uiteten)\b"
)


class AmountFrequencies:
    """The amounts that an account has seen, smoothed with a preference for small and round ones."""

    def __init__(self, amounts: Sequence[Decimal]) -> None:
        self.counts = Counter(amounts)
        self._size = len(amounts)
        self._novelty = len(self.counts) + 5
        self._whole = (sum(amount % 1 == 0 for amount in self.counts) + 1) / self._novelty
        self._inflows = (sum(amount > 0 for amount in self.counts) + 2) / self._novelty
        self._unseen: dict[Decimal, float] = {}

    def share(self, amount: Decimal, without: int = 0) -> float:
        """Returns the share of lines that have this amount, leaving out `without` of those seen."""
        if amount not in self._unseen:
            side = self._inflows if amount > 0 else 1 - self._inflows
            self._unseen[amount] = min(side * self.step(amount) / (AMOUNT_LOG_RANGE * max(abs(float(amount)), 1)), 0.1)
        seen = max(self.counts[amount] - without, 0)
        return (seen + self._novelty * self._unseen[amount]) / (self._size + self._novelty)

    def step(self, amount: Decimal) -> float:
        """Returns the factor that turns a density over amounts into the probability of exactly this amount."""
        if amount % 1:
            return (1 - self._whole) * CENT
        return self._whole * round_step(amount)


def round_step(amount: Decimal) -> float:
    """Returns the factor from a density over whole amounts to this amount's probability. Rounder amounts get more."""
    return sum(step * share for step, share in ROUND_STEP_SHARES if int(amount) % step == 0)


def takes_tips(text: str) -> bool:
    """Whether the text suggests a payee who is usually tipped."""
    return bool(_TIPPING.search(folded(text)))


def _digits(one: Decimal, other: Decimal) -> tuple[str, str]:
    """Returns the digits of both numbers, written with the same decimal places and without the point."""
    places = max(0, *(-int(number.as_tuple().exponent) for number in (one, other)))
    first, second = (str(int(abs(number).scaleb(places))) for number in (one, other))
    return first, second


def is_swap(one: Decimal, other: Decimal) -> bool:
    """Whether two neighbouring digits have changed places."""
    if (one - other).as_integer_ratio()[0] % 9:  # a swap changes a number by a multiple of nine
        return False
    return other in swaps(one) or one in swaps(other)


def swaps(amount: Decimal) -> list[Decimal]:
    """Returns each number that results from swapping two neighbouring digits."""
    sign, digits, exponent = amount.as_tuple()
    spots = [i for i in range(len(digits) - 1) if digits[i] != digits[i + 1]]
    return [Decimal((sign, (*digits[:i], digits[i + 1], digits[i], *digits[i + 2 :]), int(exponent))) for i in spots]


def bell(ratio: float, spread: float) -> float:
    """Returns the density of a ratio that is expected to be near 1. The curve is Laplace's, whose tails are wide."""
    return math.exp(-abs(math.log(ratio)) / spread) / (2 * spread)


def adjustments(typed: Decimal, bank: Decimal, step: float, *, tipping: bool, foreign: bool) -> dict[str, float]:
    """Returns, by cause, the probability that an entry with the `typed` amount is charged the `bank` amount."""
    ratio, relative_step = float(bank / typed), step / abs(float(bank))
    causes = {"the amounts differ": OTHER_DIFFERENCE_SHARE * bell(ratio, OTHER_DIFFERENCE_SPREAD) * relative_step}
    if 1 < ratio <= 1 + LARGEST_TIP and bank < 0:
        usual = 1 if USUAL_TIP_RANGE[0] <= ratio - 1 <= USUAL_TIP_RANGE[1] else UNUSUAL_TIP_FACTOR
        density = usual / (USUAL_TIP_RANGE[1] - USUAL_TIP_RANGE[0]) * ratio
        causes["a tip was added"] = (TIPPED_SHARE if tipping else TIPPED_ELSEWHERE_SHARE) * density * relative_step
    if typed % 1 == 0 and bank % 1:
        causes["the typed amount was an estimate"] = (
            GUESSED_AMOUNT_SHARE * bell(ratio, GUESSED_AMOUNT_SPREAD) * relative_step
        )
    if foreign:
        causes["the exchange rate differs"] = bell(ratio, RATE_SPREAD) * relative_step
    return causes


def slips(typed: Decimal, bank: Decimal) -> dict[str, float]:
    """Returns, by kind of typing error, the probability that the `bank` amount is typed as `typed`."""
    first, second = _digits(typed, bank)
    causes = {}
    if is_swap(typed, bank):
        causes["two digits were swapped"] = SWAPPED_DIGITS_SHARE / max(len(first) - 1, 1)
    elif len(first) == len(second) and sum(a != b for a, b in zip(first, second, strict=True)) == 1:
        causes["one digit was mistyped"] = WRONG_DIGIT_SHARE / (9 * len(first))
    elif first.rstrip("0") == second.rstrip("0"):
        causes["the decimal point slipped"] = SHIFTED_POINT_SHARE / 4
    elif abs(len(first) - len(second)) == 1 == Levenshtein.distance(first, second):
        causes["a digit was added or left out"] = EXTRA_DIGIT_SHARE / (
            len(second) * (10 if len(first) > len(second) else 1)
        )
    if typed % 1 == 0 and abs(bank - typed) < 1:
        causes["the amount was rounded"] = ROUNDED_SHARE
    return causes
