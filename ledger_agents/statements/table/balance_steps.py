"""Compares a column of amounts with the steps of a column of balances, to test a guess about the columns."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate, pairwise

Numbers = Sequence[Decimal | None]


def explained_steps(amounts: Numbers, balances: Numbers) -> tuple[int, int]:
    """Returns how many steps of the balance the amounts explain, in their best order and sign, and the total."""
    totals = list(accumulate((amount or 0 for amount in amounts), initial=Decimal(0)))
    known = [(index, balance) for index, balance in enumerate(balances) if balance is not None]
    held: Counter[tuple[int, int]] = Counter()
    steps = 0
    for (one, before), (other, after) in pairwise(known):
        moves = (totals[other + 1] - totals[one + 1], totals[other] - totals[one])
        steps += after != before or all(moves)
        held.update(
            (way, sign) for way, move in enumerate(moves) for sign in (1, -1) if move and sign * move == after - before
        )
    return max(held.values(), default=0), steps


def steps_by_size(sizes: Numbers, balances: Numbers, opening: Decimal | None = None) -> list[Decimal | None]:
    """Returns the balance's step at each unsigned amount, or None where the step is of another size."""

    def steps(sizes: Numbers, balances: Numbers) -> list[Decimal | None]:
        moves = (None if old is None or new is None else new - old for old, new in pairwise([opening, *balances]))
        return [
            move if move is not None and abs(move) == size else None for move, size in zip(moves, sizes, strict=True)
        ]

    return min(steps(sizes, balances), steps(sizes[::-1], balances[::-1])[::-1], key=lambda way: way.count(None))
