"""How likely an amount is by chance, and how likely as a slip or a change of a typed one."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from rapidfuzz.distance import Levenshtein

from ledger_agents.history.text import folded

SPREAD = 3.0  # the natural logarithm of the range over which an account's amounts lie
CENT = 0.01
PRICE_STEP = 5  # list prices and round sums are multiples of this
# Of whole amounts: the share that is chosen as a multiple of each step.
ROUND_STEPS = ((1, 0.5), (5, 0.2), (10, 0.15), (50, 0.08), (100, 0.07))

# The shares of typed entries that differ from the bank's amount in each way.
SWAPPED, WRONG_DIGIT, SHIFTED_POINT, EXTRA_DIGIT, ROUNDED, OTHERWISE = 0.01, 0.004, 0.001, 0.001, 0.003, 0.002
TIPPED, TIPPED_ELSEWHERE = 0.3, 0.002
USUAL_TIP, LARGEST_TIP = (0.08, 0.26), 0.4
UNUSUAL_TIP = 0.25  # as likely as a usual one
RATE_SPREAD = 0.03  # between a guessed exchange rate and the bank's
OTHER_SPREAD = 0.2
ESTIMATED, ESTIMATE_SPREAD = 0.05, 0.04  # of the typed amounts that are whole, where the bank's is not

# Only a prior: elsewhere a tip needs more evidence.
_TIPPING = re.compile(
    r"restaur|ristor|dining|dinner|lunch|eating|meal|bistr|brasser|trattor|osteri|pizz|grill|diner|gastst|gastron|"
    r"taxi|barber|hair|salon|friseur|coiff|\b(?:bars?|pubs?|cabs?|cafes?|tips?|essen|uiteten)\b"
)


class Amounts:
    """The amounts that an account has seen, smoothed with a preference for small and round ones."""

    def __init__(self, amounts: Sequence[Decimal]) -> None:
        self.counts = Counter(amounts)
        self._size = len(amounts)
        self._novelty = len(self.counts) + 5
        self._whole = (sum(amount % 1 == 0 for amount in self.counts) + 1) / self._novelty
        self._inflows = (sum(amount > 0 for amount in self.counts) + 2) / self._novelty
        self._unseen: dict[Decimal, float] = {}

    def share(self, amount: Decimal, without: int = 0) -> float:
        if amount not in self._unseen:
            side = self._inflows if amount > 0 else 1 - self._inflows
            self._unseen[amount] = min(side * self.step(amount) / (SPREAD * max(abs(float(amount)), 1)), 0.1)
        seen = max(self.counts[amount] - without, 0)
        return (seen + self._novelty * self._unseen[amount]) / (self._size + self._novelty)

    def step(self, amount: Decimal) -> float:
        """Turns a density over amounts into the probability of this very one."""
        if amount % 1:
            return (1 - self._whole) * CENT
        return self._whole * round_step(amount)


def round_step(amount: Decimal) -> float:
    """Turns a density over whole amounts into the probability of this amount, which is higher the rounder it is."""
    return sum(step * share for step, share in ROUND_STEPS if int(amount) % step == 0)


def takes_tips(text: str) -> bool:
    return bool(_TIPPING.search(folded(text)))


def _digits(one: Decimal, other: Decimal) -> tuple[str, str]:
    places = max(0, *(-int(number.as_tuple().exponent) for number in (one, other)))
    first, second = (str(int(abs(number).scaleb(places))) for number in (one, other))
    return first, second


def is_swap(one: Decimal, other: Decimal) -> bool:
    """Whether two neighbouring digits have changed places."""
    if (one - other).as_integer_ratio()[0] % 9:  # a swap changes a number by a multiple of nine
        return False
    return other in swaps(one) or one in swaps(other)


def swaps(amount: Decimal) -> list[Decimal]:
    sign, digits, exponent = amount.as_tuple()
    spots = [i for i in range(len(digits) - 1) if digits[i] != digits[i + 1]]
    return [Decimal((sign, (*digits[:i], digits[i + 1], digits[i], *digits[i + 2 :]), int(exponent))) for i in spots]


def bell(ratio: float, spread: float) -> float:
    """The density of a ratio near one, with tails that forgive."""
    return math.exp(-abs(math.log(ratio)) / spread) / (2 * spread)


def adjustments(typed: Decimal, bank: Decimal, step: float, *, tipping: bool, foreign: bool) -> dict[str, float]:
    """By cause, the probability that an entry typed with one amount is charged with another."""
    ratio, relative_step = float(bank / typed), step / abs(float(bank))
    causes = {"the amounts differ": OTHERWISE * bell(ratio, OTHER_SPREAD) * relative_step}
    if 1 < ratio <= 1 + LARGEST_TIP and bank < 0:
        usual = 1 if USUAL_TIP[0] <= ratio - 1 <= USUAL_TIP[1] else UNUSUAL_TIP
        density = usual / (USUAL_TIP[1] - USUAL_TIP[0]) * ratio
        causes["a tip was added"] = (TIPPED if tipping else TIPPED_ELSEWHERE) * density * relative_step
    if typed % 1 == 0 and bank % 1:
        causes["the typed amount was an estimate"] = ESTIMATED * bell(ratio, ESTIMATE_SPREAD) * relative_step
    if foreign:
        causes["the exchange rate differs"] = bell(ratio, RATE_SPREAD) * relative_step
    return causes


def slips(typed: Decimal, bank: Decimal) -> dict[str, float]:
    """By cause, the probability that the bank's amount is typed as the other."""
    first, second = _digits(typed, bank)
    causes = {}
    if is_swap(typed, bank):
        causes["two digits were swapped"] = SWAPPED / max(len(first) - 1, 1)
    elif len(first) == len(second) and sum(a != b for a, b in zip(first, second, strict=True)) == 1:
        causes["one digit was mistyped"] = WRONG_DIGIT / (9 * len(first))
    elif first.rstrip("0") == second.rstrip("0"):
        causes["the decimal point slipped"] = SHIFTED_POINT / 4
    elif abs(len(first) - len(second)) == 1 == Levenshtein.distance(first, second):
        causes["a digit was added or left out"] = EXTRA_DIGIT / (len(second) * (10 if len(first) > len(second) else 1))
    if typed % 1 == 0 and abs(bank - typed) < 1:
        causes["the amount was rounded"] = ROUNDED
    return causes
