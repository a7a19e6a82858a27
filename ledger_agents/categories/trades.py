"""Finds the accounts for a kind of merchant: those that are named for it, and those where the ledger books it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from ledger_agents.categories.arrays import Array, shares, squash, table
from ledger_agents.categories.merchant_kinds import (
    KINDS,
    fit_of_names,
    kind_of_chain,
    kind_of_trade,
    kinds_by_chain,
    kinds_by_words,
)
from ledger_agents.categories.neighbours import ExampleIndex
from ledger_agents.domain.statement import Line
from ledger_agents.history.text import gist

ASSUMED_AGREEMENT = 0.8  # how often a merchant goes to the account named for its kind, until a ledger shows otherwise
ASSUMED_MERCHANTS = 3  # how many merchants that assumption is worth
RELIABLE = 0.6  # the agreement from which an account's name outweighs how much the other accounts are used
USUAL = 0.4  # the share of a kind's merchants from which an account is a usual one for that kind


class LineTrades(Struct, frozen=True):
    """The tables are of lines by accounts."""

    kinds: Sequence[int | None]  # of each line: its chain's, or else that of its words
    signals: dict[str, Array]
    named: Array  # the account's name fits the kind; income fits no money that goes out
    best_named: Array  # no name fits better, among the income or the expense accounts
    usual: Array  # the ledger books the kind there
    agreement: Array  # for each line, how often the ledger books its kind to the best named accounts


class Trades:
    def __init__(self, index: ExampleIndex, expenses: Array, income: Array) -> None:
        self._index, self._income = index, income
        self._fit = fit_of_names(index.accounts)
        fit = self._fit * np.stack([expenses, income])[:, None]  # by direction, kind and account
        self._best_named: Array = (fit > 0) & (fit == fit.max(axis=2, keepdims=True, initial=0))
        self._booked_by_words = self._booked_as(kinds_by_words(index.gists))

    @cached_property
    def _booked(self) -> Array:
        index = self._index
        currency = index.examples[0].bank.currency if index.examples else ""
        return np.asarray(self._booked_by_words + self._booked_as(kinds_by_chain(index.gists, currency)))

    def _booked_as(self, kinds: Array) -> Array:
        """Returns how often each kind of merchant was booked to each account, given a table of texts by kinds."""
        index = self._index
        pair, kind = np.nonzero(kinds[index.wording])
        example, share = index.worded[pair], 1 / np.bincount(index.wording)[index.wording[pair]]
        return table(kind, index.account[example], share / (1 + index.age[example] / 365), self._fit.shape)

    def _agreement(self, booked: Array) -> Array:
        """Returns how often each kind went to its best named accounts. A rare kind is taken to be like the others."""
        named = self._best_named[0] | self._best_named[1]
        agreed, total = (booked * named).sum(axis=1), booked.sum(axis=1) * named.any(axis=1)
        overall = (agreed.sum() + ASSUMED_MERCHANTS * ASSUMED_AGREEMENT) / (total.sum() + ASSUMED_MERCHANTS)
        return np.asarray((agreed + overall) / (total + 1))

    def of(self, lines: Sequence[Line], gists: Sequence[str], incoming: Array) -> LineTrades:
        names = [gist(line.counterparty) or text for line, text in zip(lines, gists, strict=True)]
        by_chain = [kind_of_chain(name, line.currency) for name, line in zip(names, lines, strict=True)]
        told = [kind_of_trade(name) if chain is None else chain for name, chain in zip(names, by_chain, strict=True)]
        chains, kinds, words = _marked(by_chain), _marked(told), kinds_by_words(gists).astype(float)
        # Looking for chains in the whole ledger takes a while, so it waits for a line that has a kind.
        booked = self._booked if kinds.any() else self._booked_by_words
        signals = {
            "trade in name": np.minimum(words @ self._fit, 1),
            "trade booked": squash(shares(words @ self._booked_by_words, 1)),
            "chain in name": chains @ self._fit,
            "chain booked": squash(shares(chains @ booked, 1)),
        }
        best_named = self._best_named[incoming, kinds.argmax(axis=1)] & kinds.any(axis=1, keepdims=True)
        named = (kinds @ self._fit > 0) & ~np.outer(incoming == 0, self._income)
        usual = shares(kinds @ booked, 0.5) >= USUAL
        return LineTrades(told, signals, named, best_named, usual, kinds @ self._agreement(booked))


def _marked(kinds: Sequence[int | None]) -> Array:
    """Returns a table of lines by kinds, with 1 for each line's kind."""
    numbers = np.array([-1 if kind is None else kind for kind in kinds])
    return np.asarray(numbers[:, None] == np.arange(len(KINDS)), dtype=float)
