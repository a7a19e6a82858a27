"""NumPy idioms for ragged data, which stand in for SciPy's sparse matrices: those take too long to import."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
_T = TypeVar("_T", bound=Hashable)


def numbered(values: Iterable[_T], numbers: dict[_T, int]) -> Array:
    """Returns each value's number. New values are added to `numbers`."""
    growing = defaultdict(count(len(numbers)).__next__, numbers)
    found = np.fromiter(map(growing.__getitem__, values), np.intp)
    numbers.update(growing)
    return found


def ranges(firsts: Array, counts: Array) -> Array:
    """Returns `counts[i]` whole numbers from each `firsts[i]` on: [5, 9] and [2, 1] give [5, 6, 9]."""
    numbers = np.repeat(firsts - np.cumsum(counts) + counts, counts)
    numbers += np.arange(len(numbers))
    return numbers


def owners(counts: Array) -> Array:
    """Returns each index as often as its count says: [2, 1] gives [0, 0, 1]."""
    return np.repeat(np.arange(len(counts)), counts)


def starts(values: Array) -> Array:
    """Returns whether each value differs from the one before."""
    changed = np.ones(len(values), dtype=bool)
    changed[1:] = values[1:] != values[:-1]
    return changed


def places(begins: Array) -> Array:
    """Returns each value's place within its run, given which values begin a run."""
    index = np.arange(len(begins))
    return np.subtract(index, np.maximum.accumulate(index * begins))


def distinct(values: Array) -> Array:
    """Returns the sorted distinct values. `np.unique` is several times slower on integers, and imports `numpy.ma`."""
    ordered = np.sort(values)
    return ordered[starts(ordered)]


def top(scores: Array, most: int) -> Array:
    """Returns the columns of each row's highest scores, best first."""
    most = min(most, scores.shape[1])
    best = np.argpartition(-scores, most - 1, axis=1)[:, :most]
    order = np.argsort(-np.take_along_axis(scores, best, axis=1), axis=1, kind="stable")
    return np.take_along_axis(best, order, axis=1)


def table(rows: Array, columns: Array, weights: Array, shape: tuple[int, int]) -> Array:
    """Returns the weights summed by row and column."""
    return np.bincount(rows * shape[1] + columns, weights, shape[0] * shape[1]).astype(float).reshape(shape)


def shares(counts: Array, unseen: float) -> Array:
    """Returns each cell's share of its row, with the weight `unseen` added to the row's sum."""
    return np.asarray(counts / (counts.sum(axis=1, keepdims=True) + unseen))


def squash(share: Array) -> Array:
    """Returns a logarithm of the share that is 0 at 0, and ignores differences far below one in fifty."""
    return np.asarray(np.log1p(50 * np.maximum(share, 0)))
