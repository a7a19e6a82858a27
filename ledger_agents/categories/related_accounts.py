"""Learns which accounts share payees, and so where a payee may go next that it has never gone before.

If the shops that were booked to Tools now go to Workshop, then Workshop is likely for any other shop of Tools.
"""

import numpy as np

from ledger_agents.categories.arrays import Array, shares, squash, starts, table
from ledger_agents.categories.neighbours import ExampleIndex

LATEST = 3_000  # examples; the user's ways of long ago say little


class RelatedAccounts:
    def __init__(self, index: ExampleIndex) -> None:
        self._width = len(index.accounts)
        self._accounts, account = np.unique(index.account[:LATEST], return_inverse=True)
        payees, payee = np.unique(index.payee[:LATEST], return_inverse=True)
        age, shape = index.age[:LATEST], (len(payees), len(self._accounts))
        # Square roots keep a daily payee from speaking for all the others.
        ever, lately = (
            np.sqrt(table(payee, account, weight, shape), dtype=np.float32)
            for weight in (1 / (1 + age / 1000), 1 / (1 + age / 120) ** 2)
        )
        self._related = shares(ever.T @ shares(lately, 0.3), 0.5)

        order = np.argsort(payee, kind="stable")[::-1]  # by payee, and oldest first
        moved = order[starts(account[order]) & ~starts(payee[order])]
        self._moves = np.log(0.3 + np.bincount(index.account[moved], np.exp(-age[moved] / 45), self._width))

    def signals(self, votes: Array) -> dict[str, Array]:
        """Returns a table of lines by accounts for each signal, given each account's share of each line's votes."""
        related = np.zeros(votes.shape)
        related[:, self._accounts] = squash(votes[:, self._accounts] @ self._related)
        return {"related": related, "payees moved here": np.broadcast_to(self._moves, votes.shape)}
