"""Builds the model of a ledger, and from it the named signals that the ranker weighs for each line and account."""

from collections.abc import Sequence

import numpy as np

from ledger_agents.categories.arrays import Array, places, starts
from ledger_agents.categories.merchant_kinds import KINDS
from ledger_agents.categories.neighbours import ExampleIndex
from ledger_agents.categories.profiles import Profiles
from ledger_agents.categories.related_accounts import LATEST, RelatedAccounts
from ledger_agents.categories.trades import RELIABLE, Trades
from ledger_agents.categories.votes import Votes
from ledger_agents.domain.books import Books
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import latest_examples
from ledger_agents.history.text import gist

RECENT = 400  # examples


class Habits:
    """Counts how often a run of one account broke, among examples with equal `keys`. Examples are newest first."""

    def __init__(self, accounts: Array, *keys: Array) -> None:
        order = np.lexsort(keys)[::-1]  # by key, and oldest first
        first = np.logical_or.reduce([starts(key[order]) for key in keys])
        changed = starts(accounts[order])
        run_before = (places(first | changed) + 1)[:-1]
        tested = (~first & (order < LATEST))[1:]
        _, firsts = np.unique(np.cumsum(first) * (accounts.max(initial=0) + 1) + accounts[order], return_index=True)
        known = ~first & (order < RECENT)
        # How often a known payee has lately gone to an account that it never had before.
        self.surprise = float(np.log((known[firsts].sum() + 1) / (known.sum() + 10)))
        self._tests = np.cumsum(np.bincount(run_before[tested], minlength=1))
        self._breaks = np.cumsum(np.bincount(run_before[tested & changed[1:]], minlength=len(self._tests)))

    def steadiness(self, runs: Array) -> Array:
        """Returns how seldom runs at least half as long as these broke. One break is assumed, for short records."""
        shorter = np.minimum(np.maximum(runs - 1, 0) // 2, len(self._tests) - 1)
        breaks, tests = (counts[-1] - counts[shorter] for counts in (self._breaks, self._tests))
        return np.asarray(np.log((tests + 4) / (breaks + 1)))


SAME = 0.9  # the likeness of texts that are taken to be from one payee
NAMED = 0.3  # the likeness at which a text names an account


class LedgerModel:
    def __init__(self, books: Books, rules: Rules) -> None:
        chart = [name for name in books.accounts if not rules.is_placeholder(name)]
        self.index = index = ExampleIndex(latest_examples(books, rules), chart)
        self.profiles = Profiles(self.index)
        self.payee_habits = Habits(index.account, index.payee)
        self.price_habits = Habits(index.account, index.payee, index.past.amount)
        kinds = np.array([books.kind_of(name) for name in index.accounts], dtype=object)
        self.expenses = kinds == "expenses"
        self.categories = self.expenses | (kinds == "income")
        self.related = RelatedAccounts(index)
        self.trades = Trades(index, self.expenses, kinds == "income")


class Features:
    def __init__(self, model: LedgerModel, lines: Sequence[Line]) -> None:
        self._model = model
        gists, movements = [gist(line.description) for line in lines], model.index.movements(lines)
        self.votes = Votes(model.index, movements, model.index.neighbours(gists, movements))
        self.same = (self.votes.near.likeness >= SAME) & self.votes.same_way & self.votes.same_source
        self.same_price = self.same & self.votes.same_amount
        self.trades = trades = model.trades.of(lines, gists, movements.incoming)
        votes, profiles = self.votes.signals(), model.profiles.signals(gists, movements) | trades.signals
        self.named = ((profiles["name"] > NAMED) | (profiles["chain in name"] > 0)) & model.categories
        self.named |= profiles["trade in name"] > 0
        self.candidates = self.named | trades.best_named | model.profiles.used

        # The less a text is like any before it, the more the accounts' profiles must decide.
        novelty = 1 - self.votes.best[:, None] ** 2
        self.least_for_named = novelty[:, 0] * trades.agreement * (trades.agreement > RELIABLE)
        self.signals = {
            **votes,
            **model.related.signals(self.votes.share),
            **profiles,
            **{f"{name}, if new": novelty * signal for name, signal in profiles.items()},
            "vote, if in use": votes["vote"] * profiles["use this month"],
            "named, if new and unused": novelty * self.named * ~model.profiles.used,
            "best named, if new": novelty * trades.best_named,
            "new": np.broadcast_to(novelty, self.named.shape),
            "constant": np.ones(self.named.shape),
        }

    def kind_for(self, row: int) -> str:
        """Returns what the line's kind of merchant is called, if it has one."""
        kind = self.trades.kinds[row]
        return "" if kind is None else KINDS[kind].called

    def runs(self, chosen: Array, among: Array) -> Array:
        """Returns how many of each line's latest neighbours `among` these went to its chosen account in a row."""
        line, account = self.votes.near.line[among], self.votes.account[among]
        runs, broken = np.bincount(line, minlength=len(chosen)), account != chosen[line]
        np.minimum.at(runs, line[broken], places(starts(line))[broken])
        return runs

    def trust_signals(self, chosen: Array, chance: Array) -> dict[str, Array]:
        """Returns the signals for whether each line's first choice is right, with the ranker's chance among them."""
        chance, best = np.clip(chance, 0.001, 0.999), self.votes.best
        signals = {"chance": np.log(chance / (1 - chance)), "likeness": best, "constant": np.ones(len(chosen))}
        share = self.votes.share[np.arange(len(chosen)), chosen]
        signals["share of the vote"] = -np.log(1.01 - share)
        signals["surprise"] = self._model.payee_habits.surprise * best**2
        for name, habits, among in (
            ("payee", self._model.payee_habits, self.votes.close & self.votes.same_source),
            ("price", self._model.price_habits, self.same_price),
        ):
            runs = self.runs(chosen, among)
            steadiness = habits.steadiness(runs) * (runs > 0) * best
            unbroken = runs == np.bincount(self.votes.near.line[among], minlength=len(chosen))
            signals |= {
                f"{name}'s run": np.log1p(runs) * best,
                f"{name}'s steadiness": steadiness,
                f"{name}'s steadiness, if unbroken": steadiness * unbroken,
            }
        return signals
