"""Lets the examples that are worded like a line vote for their accounts, weighted by likeness, age and amount."""

import numpy as np

from ledger_agents.categories.arrays import Array, places, shares, squash, starts, table
from ledger_agents.categories.neighbours import ExampleIndex, Movements, Neighbours

OTHER_DIRECTION, OTHER_SOURCE = 0.1, 0.3  # what such an example's vote is worth
CLOSE = 0.8  # of the best likeness: probably the same payee


class Votes:
    def __init__(self, index: ExampleIndex, lines: Movements, near: Neighbours) -> None:
        self._past, self._lines, self.near = index.past, lines, near
        self._shape = len(lines.day), len(index.accounts)
        self.account = index.account[near.example]
        self.same_way = index.past.incoming[near.example] == lines.incoming[near.line]
        self.same_source = index.past.source[near.example] == lines.source[near.line]
        self.age = np.abs(lines.day[near.line] - index.past.day[near.example])
        amount = lines.amount[near.line]
        self.same_amount = index.past.amount[near.example] == amount
        self.repaid = (amount > 0) & (index.past.amount[near.example] == -amount)
        self.standing = near.likeness * np.where(self.same_way, 1, CLOSE)
        self.likest = self.highest(self.standing)
        self.best = self.likest.max(axis=1, initial=0)
        self._relative = np.minimum(near.likeness / self.best[near.line], 1)
        self.close = (self._relative > CLOSE) & self.same_way
        self._worth = np.where(self.same_way, 1, OTHER_DIRECTION) * np.where(self.same_source, 1, OTHER_SOURCE)
        self._sharp = self._worth * near.likeness**2 * np.square(self._relative**2)
        self._lately = self._sharp / (1 + self.age / 365)
        self._count = self.total(self._lately)
        self.share = shares(self._count, 0.2)

    def total(self, weights: Array) -> Array:
        """Returns the neighbours' weights summed by line and account."""
        return table(self.near.line, self.account, weights, self._shape)

    def highest(self, values: Array) -> Array:
        """Returns the neighbours' highest value by line and account."""
        found = np.zeros(self._shape[0] * self._shape[1])
        np.maximum.at(found, self.near.line * self._shape[1] + self.account, values)
        return found.reshape(self._shape)

    def _share(self, weights: Array, unseen: float) -> Array:
        return squash(shares(self.total(weights), unseen))

    def signals(self) -> dict[str, Array]:
        """Returns a table of lines by accounts for each signal. Ages are in days; gaps are between logarithms."""
        past, lines, near, age = self._past, self._lines, self.near, self.age
        amount, past_amount = lines.amount[near.line], past.amount[near.example]
        gap = np.abs(past.size[near.example] - lines.size[near.line])
        worth, sharp, lately, count = self._worth, self._sharp, self._lately, self._count
        broad = worth * near.likeness**2 * np.sqrt(near.share) / (1 + age / 730)
        rank = np.zeros(len(age))
        rank[self.close] = places(starts(near.line[self.close]))
        pull = near.pull * np.where(self.same_source, 1, OTHER_SOURCE)
        fresh_pull = self.total(pull / (1 + age / 60))
        returned = ~self.same_way & (amount > 0) & (-past_amount >= amount)
        return {
            "regression": squash(self.total(pull)),
            "recent regression": squash(fresh_pull / (np.abs(fresh_pull.sum(axis=1, keepdims=True)) + 0.1)),
            "likeness": self.likest,
            "broad vote": self._share(broad, 0.05),
            "broad vote by amount": self._share(broad * np.exp(-gap / 0.6), 0.02),
            "vote": squash(self.share),
            "count": np.log1p(count),
            "count against": np.log1p(np.maximum(count.sum(axis=1, keepdims=True) - count, 0)),
            "recent vote": self._share(sharp / (1 + age / 20) ** 2, 0.02),
            "this week": self.highest(sharp / (1 + age / 7)),
            "last few": self._share(self.close * worth * near.likeness * 0.75**rank, 0.3),
            "this season": self._share(sharp * (age > 182) * np.exp(-np.abs((age + 182) % 365 - 182) / 20), 0.2),
            "like amount": self._share(lately * np.exp(-gap / 0.4), 0.1),
            "near amount": self._share(lately * np.exp(-gap / 0.05), 0.1),
            "same amount": self._share(worth * near.likeness * self.same_amount / (1 + age / 90), 0.1),
            "same text": self._share(worth * (past.text[near.example] == lines.text[near.line]) / (1 + age / 180), 0.5),
            "refund": self.highest(near.likeness * (past_amount == -amount) / (1 + age / 60)),
            "part refund": self.highest(near.likeness**2 * returned / (1 + age / 30)),
        }
