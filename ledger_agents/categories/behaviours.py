"""Learns how each posting of a recurring split behaves, and works out the split for a new amount.

    net pay    Income:Salary   Expenses:Tax   Assets:Pension
    760.00       -1000.00         200.00          40.00
    840.00       -1100.00         220.00          40.00
                the remainder    a share of it    fixed

A posting is fixed, a share of the line, a share of the remainder, or the remainder. `loans.py` adds a loan's interest.
"""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from msgspec import Struct

from ledger_agents.history.owed_accounts import is_named_tax
from ledger_agents.history.text import account_gist

Slot = tuple[str, str, int]
"""A posting's account and currency, and how many postings with both stand before it."""

_USUAL = 5  # the latest splits, which decide what postings there are
_LATEST = 12  # those from which behaviour is learnt
_PROOF_AMOUNTS = 3
_RATE_PLACES = 7
_FEE = re.compile(r"fee|charge|gebuhr|frais|comisi")


@dataclass(frozen=True, slots=True)
class Split:
    """A past entry's other postings. A posting with a price counts with its weight, in the line's currency."""

    date: dt.date
    amount: Decimal  # the line's
    parts: dict[Slot, Decimal]
    main: Slot
    estimated: frozenset[Slot] = frozenset()

    @property
    def shape(self) -> frozenset[Slot]:
        return frozenset(self.parts)


class Behaviour(Struct, frozen=True):
    fixed: Decimal = Decimal(0)
    of_line: Decimal = Decimal(0)
    of_remainder: Decimal = Decimal(0)

    @property
    def is_fixed(self) -> bool:
        return not (self.of_line or self.of_remainder)


def usual(splits: Sequence[Split], amount: Decimal) -> list[Split]:
    """Returns the splits, newest first, that have the postings to expect for a new amount."""
    counts = Counter(split.shape for split in splits[:_USUAL])
    is_new_habit = len(splits) > 1 and splits[0].shape == splits[1].shape
    shape = counts.most_common(1)[0][0]
    if is_new_habit and not splits[0].shape > shape:
        shape = splits[0].shape
    if counts[shape] < 2:
        return []
    chosen = [split for split in splits if split.shape == shape][:_LATEST]
    amounts = {split.amount for split in chosen[:_USUAL]}
    if len(amounts) == 1 and amount not in amounts:
        # Plain pay never varies, so another amount has the posting that came with other amounts, such as overtime.
        wider = [split for split in splits[:_LATEST] if split.shape > shape]
        wider = [split for split in wider if split.shape == wider[0].shape]
        if len(wider) > 1 and (wider[0].amount > chosen[0].amount) == (amount > chosen[0].amount):
            return wider
    return chosen


def fitted(splits: Sequence[Split], amount: Decimal, places: int) -> Split:
    """Returns the split for a new amount. The splits have one shape."""
    splits = [split for split in splits if not split.estimated] or splits
    last, rest = splits[0], _remainder(splits)
    behaviours = {slot: _behaviour(splits, slot, rest, amount, places) for slot in last.parts if slot != rest}
    parts = _worked_out(behaviours, rest, amount, places)
    # A rule that has divided every line to the cent is a fact. Gross pay is not a part of the line, so it never is.
    is_proved = (
        len({split.amount for split in splits[:_USUAL]}) >= _PROOF_AMOUNTS
        and not last.estimated
        and all(number * amount <= 0 for number in parts.values())
        and all(_worked_out(behaviours, rest, split.amount, places) == split.parts for split in splits[:_USUAL])
    )
    constant = {slot for slot in behaviours if _is_fixed(splits, slot) and _is_constant(splits[:3], slot)}
    estimated = frozenset() if is_proved else last.shape - (constant - last.estimated)
    return Split(last.date, amount, {slot: parts[slot] for slot in last.parts}, rest, estimated)


def _is_constant(splits: Sequence[Split], slot: Slot) -> bool:
    return len({split.parts[slot] for split in splits}) == 1


def _is_fixed(splits: Sequence[Split], slot: Slot) -> bool | None:
    """Returns whether the posting mostly stayed when the amount changed, or None if the amount never did."""
    stayed = [one.parts[slot] == other.parts[slot] for one, other in pairwise(splits) if one.amount != other.amount]
    # A small share also stays, when the amount moves by less than would change it by a cent.
    pairs = [(split.parts[slot], split.amount) for split in splits]
    is_share = len({part for part, _ in pairs}) > 2 and common_rate(pairs, 2) is not None
    return sum(stayed) * 2 >= len(stayed) and not is_share if stayed else None


def _remainder(splits: Sequence[Split]) -> Slot:
    """Returns the posting that takes up the rest: the main posting, or the largest that moves if that is fixed."""
    last = splits[0]
    moving = [slot for slot in last.parts if slot[1] == last.main[1] and not _is_fixed(splits, slot)]
    if last.main in moving or not moving:
        return last.main
    return min(moving, key=lambda slot: last.parts[slot] * last.amount)


def _behaviour(splits: Sequence[Split], slot: Slot, rest: Slot, amount: Decimal, places: int) -> Behaviour:
    last, is_fixed = splits[0], _is_fixed(splits, slot)
    if is_fixed is None:
        is_fixed = not _looks_like_a_share(last, slot, rest, amount, places)
    if is_fixed or slot[1] != rest[1] or not all(split.parts[rest] for split in splits):
        return Behaviour(fixed=last.parts[slot])
    latest = splits[:_USUAL]
    if rate := common_rate(((split.parts[slot], split.parts[rest]) for split in latest), places):
        if not (share := common_rate(((split.parts[slot], split.amount) for split in latest), places)):
            return Behaviour(of_remainder=rate)
        return Behaviour(of_line=share) if len(str(share)) < len(str(rate)) else Behaviour(of_remainder=rate)
    if share := common_rate(((split.parts[slot], split.amount) for split in latest), places):
        return Behaviour(of_line=share)
    # Such as a progressive tax: the line through the two nearest amounts.
    near, *others = sorted(splits, key=lambda split: abs(split.amount - amount))
    far = next((split for split in others if abs(split.amount / near.amount - 1) > Decimal("0.01")), None)
    slope = (far.parts[slot] - near.parts[slot]) / (far.amount - near.amount) if far else Decimal(0)
    if not 0 < slope * near.amount / near.parts[slot] <= 3:
        slope = near.parts[slot] / near.amount
    return Behaviour(fixed=near.parts[slot] - slope * near.amount, of_line=slope)


def _looks_like_a_share(split: Split, slot: Slot, rest: Slot, amount: Decimal, places: int) -> bool:
    """Guesses for a posting whose line has always had one amount: taxes and even shares scale, and fees do not."""
    name = account_gist(slot[0])
    if is_named_tax(slot[0]) or _FEE.search(name):
        return is_named_tax(slot[0])
    percent = split.parts[slot] / split.amount * 100
    return percent < 0 and not percent % 5 and split.parts[rest] * amount < 0 and places > 0


def _worked_out(behaviours: dict[Slot, Behaviour], rest: Slot, amount: Decimal, places: int) -> dict[Slot, Decimal]:
    mine = [its for slot, its in behaviours.items() if slot[1] == rest[1]]
    shared = -amount - sum(its.fixed + its.of_line * amount for its in mine)
    remainder = shared / (1 + sum(its.of_remainder for its in mine) or 1)
    parts = {
        slot: its.fixed
        if its.is_fixed
        else rounded(its.fixed + its.of_line * amount + its.of_remainder * remainder, places)
        for slot, its in behaviours.items()
    }
    return {**parts, rest: -amount - sum(number for slot, number in parts.items() if slot[1] == rest[1])}


def rounded(number: Decimal, places: int) -> Decimal:
    return number.quantize(Decimal(10) ** -places, "ROUND_HALF_UP")


def common_rate(pairs: Iterable[tuple[Decimal, Decimal]], places: int) -> Decimal | None:
    """Returns the rate with the fewest digits that gives each pair's part from its base, if there is such a rate."""
    margin = Decimal("0.61") * Decimal(10) ** -places  # half a cent, and a little more where the base is rounded too
    ranges = [sorted(((part - margin) / base, (part + margin) / base)) for part, base in pairs]
    low, high = max(low for low, _ in ranges), min(high for _, high in ranges)
    if low > high:
        return None
    rates = (round((low + high) / 2, digits) for digits in range(1, _RATE_PLACES))
    return next((rate for rate in rates if low <= rate <= high), (low + high) / 2)
