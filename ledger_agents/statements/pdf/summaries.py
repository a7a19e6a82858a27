"""Finds the summaries that add up by themselves, such as: previous balance, payments, purchases, new balance.

Such a run of figures opens with the opening balance and ends with the closing balance, whatever they are called.
It also gives the closing balance its sign.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from ledger_agents.statements.pdf.labels import Figure

_MOST_FIGURES = 20
_MOST_BETWEEN = 7
_ALIGNED = 8  # points


class Summary(NamedTuple):
    first: Figure
    last: Figure
    crosses: bool  # the balances are on different sides of zero
    subtotals: Sequence[Figure]  # balances on the way, as after the payments and before the purchases
    steps: Sequence[Figure]  # all figures between the first and the last


def summaries_in(figures: Sequence[Figure]) -> Iterator[Summary]:
    """Yields the summaries among figures, which may follow each other in print or stand beneath each other."""
    figures = [figure for figure in figures if figure.kind != "beside"][:_MOST_FIGURES]
    columns: dict[int, list[Figure]] = defaultdict(list)
    for figure in figures:
        columns[round(figure.token.right / _ALIGNED)].append(figure)
    for run in (figures, *(column for column in columns.values() if len(column) < len(figures))):
        for index, first in enumerate(run):
            if first.kind in ("", "opening", "balance"):
                yield from _from(first, run[index + 1 : index + _MOST_BETWEEN + 2])


def _from(first: Figure, following: Sequence[Figure]) -> Iterator[Summary]:
    """Yields the summaries that open with a figure. Each adds a figure and takes another away, unlike a mere total."""
    # A balance, the signs of the figures that led to it, and the indexes of the subtotals that were passed.
    reached: set[tuple[Decimal, frozenset[int], tuple[int, ...]]] = {(abs(first.token.value), frozenset(), ())}
    for index, figure in enumerate(following):
        size = abs(figure.token.value)
        ends = {(balance, passed) for balance, signs, passed in reached if len(signs) == 2 and abs(balance) == size}
        if ends and size and figure.kind != "opening":
            balance, passed = max(ends)
            yield Summary(first, figure, balance < 0, [following[each] for each in passed], following[:index])
        if figure.kind in ("opening", "closing"):
            return
        restated = {(b, signs, (*passed, index)) for b, signs, passed in reached if len(signs) == 1 and abs(b) == size}
        if size:
            reached = {(b + sign * size, signs | {sign}, passed) for b, signs, passed in reached for sign in (1, -1)}
        reached |= restated
