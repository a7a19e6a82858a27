"""Compares many texts at once by their shared runs of three letters. A rare run counts for more."""

from collections.abc import Sequence

import numpy as np

from ledger_agents.categories.arrays import Array, distinct, owners, ranges, starts

_SKETCH_WIDTH = 512  # wide enough that two texts' runs seldom meet by chance
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def _runs(texts: Sequence[str]) -> tuple[Array, Array]:
    """Returns each distinct pair of a run's hash and the text that has the run, in order of hash."""
    letters = np.frombuffer("".join(f" {text} " for text in texts).encode("utf-32-le"), np.uint32).astype(np.uint64)
    owner = owners(np.fromiter(map(len, texts), np.intp) + 2).astype(np.uint64)
    hashes = ((letters[:-2] * _MIXER ^ letters[1:-1]) * _MIXER ^ letters[2:]) * _MIXER
    pairs = distinct((hashes >> _HALF << _HALF | owner[2:])[owner[:-2] == owner[2:]])
    return (pairs >> _HALF).astype(np.intp), pairs.astype(np.uint32).astype(np.intp)


class TextIndex:
    """An index of texts. `names` marks those that need only stand within a query, as a payee does in a bank's text."""

    def __init__(self, texts: Sequence[str], names: Array) -> None:
        self._size, self._names = len(texts), names
        self._hashes, self._owners = _runs(texts)
        counts = np.diff(np.flatnonzero(starts(self._hashes)), append=len(self._hashes))
        weights = np.repeat(self._weight(counts), counts)
        mass = np.maximum(np.bincount(self._owners, weights, self._size), 1)
        self._scale = (mass ** np.where(names, -0.75, -0.5)).astype(np.float32)

        by_text = np.argsort(self._owners)
        self._lengths = np.bincount(self._owners, minlength=self._size)
        self._first = np.cumsum(self._lengths) - self._lengths
        self._column, sign = self._hashes[by_text] % _SKETCH_WIDTH, self._hashes[by_text] // _SKETCH_WIDTH % 2 * 2 - 1
        self._value = sign * np.sqrt(weights / mass[self._owners])[by_text]

    def _weight(self, counts: Array) -> Array:
        return np.asarray((1 + np.log((1 + self._size) / (1 + counts))) ** 2)

    def likeness(self, queries: Sequence[str]) -> Array:
        """Returns the likeness of each query to each text, from 0 to 1."""
        hashes, asker = _runs(queries)
        first = np.searchsorted(self._hashes, hashes)
        counts = np.searchsorted(self._hashes, hashes, "right") - first
        weights = self._weight(counts)
        cells = np.repeat(asker * self._size, counts) + self._owners[ranges(first, counts)]
        shared = np.bincount(cells, np.repeat(weights, counts), len(queries) * self._size).astype(np.float32)
        mass = np.maximum(np.bincount(asker, weights, len(queries)), 1).astype(np.float32)[:, None]
        likeness: Array = np.where(self._names, mass**-0.25, mass**-0.5)
        likeness *= self._scale
        likeness *= shared.reshape(likeness.shape)
        return likeness

    def mutual_likeness(self, groups: Array) -> Array:
        """Returns, for each row of texts, an estimate of the likeness of each two."""
        texts = groups.ravel()
        lengths = self._lengths[texts]
        runs = ranges(self._first[texts], lengths)
        sketches = np.zeros((len(texts), _SKETCH_WIDTH), np.float32)
        sketches[owners(lengths), self._column[runs]] = self._value[runs]
        stacked = sketches.reshape(*groups.shape, _SKETCH_WIDTH)
        return stacked @ stacked.transpose(0, 2, 1)
