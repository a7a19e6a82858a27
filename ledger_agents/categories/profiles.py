"""Describes each account by its use, its usual amounts and its name, for lines that are like no earlier entry."""

from collections.abc import Sequence

import numpy as np

from ledger_agents.categories.arrays import Array, owners, ranges, shares, squash, table
from ledger_agents.categories.neighbours import ExampleIndex, Movements
from ledger_agents.categories.text_index import TextIndex
from ledger_agents.history.text import account_gist

_SIZE_BANDS, _BANDS_PER_UNIT = 64, 3
_EQUAL_AMOUNTS = 50
_ENDINGS = 7


def _band(movements: Movements) -> Array:
    return np.asarray(np.minimum(movements.size * _BANDS_PER_UNIT, _SIZE_BANDS - 1), dtype=np.intp)


def _ending(movements: Movements) -> Array:
    """Returns the number of each amount's ending: a fee is round, a price ends in 99, and a till's sum in anything."""
    cents = np.rint(np.abs(movements.amount) % 5 * 100).astype(np.intp)
    tests = [cents == 0, cents % 100 == 0, cents % 100 >= 95, cents % 10 == 0, cents % 10 == 9, cents % 5 == 0]
    return np.select(tests, range(len(tests)), _ENDINGS - 1)


class Profiles:
    def __init__(self, index: ExampleIndex) -> None:
        self._index = index
        past, account, width = index.past, index.account, len(index.accounts)
        age = index.age
        fading = 1 / (1 + age / 365)
        self.used = np.bincount(account, minlength=width) > 0

        was_new = np.zeros(len(age))
        was_new[len(age) - 1 - np.unique(index.payee[::-1], return_index=True)[1]] = 1
        _, month, in_month = np.unique(age // 30 * width + account, return_inverse=True, return_counts=True)
        weights = {
            "use": fading**2,
            "use this month": np.exp(-age / 30),
            "use for new payees": was_new * fading**2,
            "months of use": fading**2 / in_month[month],
        }
        self._use = {
            name: np.log(0.001 + shares(table(past.incoming, account, weight, (2, width)), 1))
            for name, weight in weights.items()
        }
        self._typed_use = squash(shares(table(past.incoming, account, index.typed * fading**2, (2, width)), 5))
        typed = np.flatnonzero(index.typed)
        self._typed_by_amount = typed[np.argsort(past.amount[typed], kind="stable")]
        self._typed_amounts, self._fading = past.amount[self._typed_by_amount], fading
        self._size = self._usual_sizes(table(_band(past), account, fading, (_SIZE_BANDS, width)))
        self._endings = self._usual_endings(table(_ending(past), account, fading, (_ENDINGS, width)))

        names = [account_gist(name) for name in index.accounts]
        self._names = TextIndex(names, np.zeros(width, dtype=bool))

    @staticmethod
    def _usual_endings(counts: Array) -> Array:
        """Returns the logarithm of how much more common each ending is in each account than overall."""
        overall = (counts.sum(axis=1, keepdims=True) + 0.5) / (counts.sum() + _ENDINGS / 2)
        return np.asarray(np.log((counts + 5 * overall) / (counts.sum(axis=0) + 5) / overall))

    @staticmethod
    def _usual_sizes(counts: Array) -> Array:
        """Returns the logarithm of how much more common each band of amounts is in each account than overall."""
        bands = np.arange(_SIZE_BANDS)
        smooth = shares(np.exp(-np.abs(bands[:, None] - bands) / 1.2), 0).T @ counts
        overall = smooth.sum(axis=1, keepdims=True) / (smooth.sum() + 1) + 0.0001
        return np.asarray(np.log((smooth + 2 * overall) / (smooth.sum(axis=0) + 2) / overall))

    def _typed_at_this_amount(self, lines: Movements) -> Array:
        """Returns the accounts' shares of typed entries with each line's amount, which tells a fare or a rent."""
        first, end = (np.searchsorted(self._typed_amounts, lines.amount, side) for side in ("left", "right"))
        counts = np.minimum(end - first, _EQUAL_AMOUNTS)
        example, shape = self._typed_by_amount[ranges(first, counts)], (len(first), len(self.used))
        return squash(shares(table(owners(counts), self._index.account[example], self._fading[example], shape), 3))

    def signals(self, gists: Sequence[str], lines: Movements) -> dict[str, Array]:
        """Returns a table of lines by accounts for each signal."""
        return {name: by_direction[lines.incoming] for name, by_direction in self._use.items()} | {
            "typed use": self._typed_use[lines.incoming],
            "typed amount": self._typed_at_this_amount(lines),
            "usual size": self._size[_band(lines)],
            "name": self._names.likeness(gists),
            "usual ending": self._endings[_ending(lines)],
        }
