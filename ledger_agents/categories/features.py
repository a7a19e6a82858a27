"""All that the ledger says about a batch of lines, as named signals for the ranker to weigh."""

from collections.abc import Sequence

import numpy as np

from ledger_agents.categories.arrays import Array, owners, places, ranges, shares, squash, starts, table
from ledger_agents.categories.merchant_words import TRADES, trades_in
from ledger_agents.categories.neighbours import Memory, Movements, Neighbours, TextIndex
from ledger_agents.domain.books import Books
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import latest_examples
from ledger_agents.history.text import account_gist, gist

LATEST = 3_000  # examples; the user's ways of long ago say little
RECENT = 400


class Habits:
    """A run is counted among the examples with equal `keys`. Examples are newest first."""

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
        """How seldom runs at least half as long as these broke. One break is assumed: a short record earns little."""
        shorter = np.minimum(np.maximum(runs - 1, 0) // 2, len(self._tests) - 1)
        breaks, tests = (counts[-1] - counts[shorter] for counts in (self._breaks, self._tests))
        return np.asarray(np.log((tests + 4) / (breaks + 1)))


OTHER_DIRECTION, OTHER_SOURCE = 0.1, 0.3  # what such an example's vote is worth
CLOSE = 0.8  # of the best likeness: probably the same payee


class Votes:
    def __init__(self, memory: Memory, lines: Movements, near: Neighbours) -> None:
        self._past, self._lines, self.near = memory.past, lines, near
        self._shape = len(lines.day), len(memory.accounts)
        self.account = memory.account[near.example]
        self.same_way = memory.past.incoming[near.example] == lines.incoming[near.line]
        self.same_source = memory.past.source[near.example] == lines.source[near.line]
        self.age = np.abs(lines.day[near.line] - memory.past.day[near.example])
        amount = lines.amount[near.line]
        self.same_amount = memory.past.amount[near.example] == amount
        self.repaid = (amount > 0) & (memory.past.amount[near.example] == -amount)
        self.standing = near.likeness * np.where(self.same_way, 1, CLOSE)
        self.likest = self.highest(self.standing)
        self.best = self.likest.max(axis=1, initial=0)
        self._relative = np.minimum(near.likeness / self.best[near.line], 1)
        self.close = (self._relative > CLOSE) & self.same_way

    def total(self, weights: Array) -> Array:
        return table(self.near.line, self.account, weights, self._shape)

    def highest(self, values: Array) -> Array:
        found = np.zeros(self._shape[0] * self._shape[1])
        np.maximum.at(found, self.near.line * self._shape[1] + self.account, values)
        return found.reshape(self._shape)

    def _share(self, weights: Array, unseen: float) -> Array:
        return squash(shares(self.total(weights), unseen))

    def signals(self) -> dict[str, Array]:
        """A table of lines by accounts for each signal. Ages are in days, and gaps are between amounts' logarithms."""
        past, lines, near, age = self._past, self._lines, self.near, self.age
        amount, past_amount = lines.amount[near.line], past.amount[near.example]
        gap = np.abs(past.size[near.example] - lines.size[near.line])
        worth = np.where(self.same_way, 1, OTHER_DIRECTION) * np.where(self.same_source, 1, OTHER_SOURCE)
        broad = worth * near.likeness**2 * np.sqrt(near.share) / (1 + age / 730)
        sharp = worth * near.likeness**2 * np.square(self._relative**2)
        lately = sharp / (1 + age / 365)
        count = self.total(lately)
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
            "vote": self._share(lately, 0.2),
            "count": np.log1p(count),
            "count against": np.log1p(np.maximum(count.sum(axis=1, keepdims=True) - count, 0)),
            "recent vote": self._share(sharp / (1 + age / 20) ** 2, 0.02),
            "this week": self.highest(sharp / (1 + age / 7)),
            "last few": self._share(self.close * worth * near.likeness * 0.75**rank, 0.3),
            "this season": self._share(sharp * (age > 182) * np.exp(-np.abs((age + 182) % 365 - 182) / 20), 0.2),
            "like amount": self._share(lately * np.exp(-gap / 0.4), 0.1),
            "near amount": self._share(lately * np.exp(-gap / 0.05), 0.1),
            "same amount": self._share(worth * near.likeness * self.same_amount / (1 + age / 90), 0.1),
            "same cents": self._share(sharp * (np.rint((past_amount - amount) * 100) % 100 == 0), 0.5),
            "same text": self._share(worth * (past.text[near.example] == lines.text[near.line]) / (1 + age / 180), 0.5),
            "refund": self.highest(near.likeness * (past_amount == -amount) / (1 + age / 60)),
            "part refund": self.highest(near.likeness**2 * returned / (1 + age / 30)),
        }


_SIZE_BANDS, _BANDS_PER_UNIT = 64, 3
_EQUAL_AMOUNTS = 50
_STRAY_DATES = 4  # so many entries may be dated far ahead without making all the others look old


def _band(movements: Movements) -> Array:
    return np.asarray(np.minimum(movements.size * _BANDS_PER_UNIT, _SIZE_BANDS - 1), dtype=np.intp)


class Profiles:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        past, account, width = memory.past, memory.account, len(memory.accounts)
        age = np.abs(past.day - past.day[: _STRAY_DATES + 1].min(initial=np.iinfo(np.intp).max))
        fading = 1 / (1 + age / 365)
        self.used = np.bincount(account, minlength=width) > 0

        was_new = np.zeros(len(age))
        was_new[len(age) - 1 - np.unique(memory.payee[::-1], return_index=True)[1]] = 1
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
        self._typed_use = squash(shares(table(past.incoming, account, memory.typed * fading**2, (2, width)), 5))
        typed = np.flatnonzero(memory.typed)
        self._typed_by_amount = typed[np.argsort(past.amount[typed], kind="stable")]
        self._typed_amounts, self._fading = past.amount[self._typed_by_amount], fading
        self._size = self._usual_sizes(table(_band(past), account, fading, (_SIZE_BANDS, width)))

        names = [account_gist(name) for name in memory.accounts]
        self._names = TextIndex(names, np.zeros(width, dtype=bool))
        self._named_trades = trades_in(names).T.astype(float)
        pair, trade = np.nonzero(trades_in(memory.gists)[memory.wording])
        example, share = memory.worded[pair], 1 / np.bincount(memory.wording)[memory.wording[pair]]
        self._booked_trades = table(trade, account[example], share * fading[example], (len(TRADES), width))

    @staticmethod
    def _usual_sizes(counts: Array) -> Array:
        """How much more common each band of amounts is in each account than in the whole ledger, as a logarithm."""
        bands = np.arange(_SIZE_BANDS)
        smooth = shares(np.exp(-np.abs(bands[:, None] - bands) / 1.2), 0).T @ counts
        overall = smooth.sum(axis=1, keepdims=True) / (smooth.sum() + 1) + 0.0001
        return np.asarray(np.log((smooth + 2 * overall) / (smooth.sum(axis=0) + 2) / overall))

    def _typed_at_this_amount(self, lines: Movements) -> Array:
        """The user's name for a payee may be nothing like the bank's. A fare or a rent still tells which it is."""
        first, end = (np.searchsorted(self._typed_amounts, lines.amount, side) for side in ("left", "right"))
        counts = np.minimum(end - first, _EQUAL_AMOUNTS)
        example, shape = self._typed_by_amount[ranges(first, counts)], (len(first), len(self.used))
        return squash(shares(table(owners(counts), self._memory.account[example], self._fading[example], shape), 3))

    def signals(self, gists: Sequence[str], lines: Movements) -> dict[str, Array]:
        """A table of lines by accounts for each signal."""
        trades = trades_in(gists).astype(float)
        return {name: by_direction[lines.incoming] for name, by_direction in self._use.items()} | {
            "typed use": self._typed_use[lines.incoming],
            "typed amount": self._typed_at_this_amount(lines),
            "usual size": self._size[_band(lines)],
            "name": self._names.likeness(gists),
            "trade in name": np.minimum(trades @ self._named_trades, 1),
            "trade booked": squash(shares(trades @ self._booked_trades, 1)),
        }


SAME = 0.9  # the likeness of texts that are taken to be from one payee
NAMED = 0.3  # the likeness at which a text names an account


class LedgerModel:
    def __init__(self, books: Books, rules: Rules) -> None:
        chart = [name for name in books.accounts if not rules.is_placeholder(name)]
        self.memory = memory = Memory(latest_examples(books, rules), chart)
        self.profiles = Profiles(self.memory)
        self.payee_habits = Habits(memory.account, memory.payee)
        self.price_habits = Habits(memory.account, memory.payee, memory.past.amount)
        kinds = np.array([books.kind_of(name) for name in memory.accounts], dtype=object)
        self.expenses = kinds == "expenses"
        self.categories = self.expenses | (kinds == "income")


class Features:
    def __init__(self, learnt: LedgerModel, lines: Sequence[Line]) -> None:
        self._learnt = learnt
        gists, movements = [gist(line.description) for line in lines], learnt.memory.movements(lines)
        self.votes = Votes(learnt.memory, movements, learnt.memory.neighbours(gists, movements))
        self.same = (self.votes.near.likeness >= SAME) & self.votes.same_way & self.votes.same_source
        self.same_price = self.same & self.votes.same_amount
        votes, profiles = self.votes.signals(), learnt.profiles.signals(gists, movements)
        self.named = (profiles["name"] > NAMED) & learnt.categories | (profiles["trade in name"] > 0)
        self.candidates = self.named | learnt.profiles.used

        # The less a text is like any before it, the more the accounts' profiles must decide.
        novelty = 1 - self.votes.best[:, None] ** 2
        self.signals = {
            **votes,
            **profiles,
            **{f"{name}, if new": novelty * signal for name, signal in profiles.items()},
            "vote, if in use": votes["vote"] * profiles["use this month"],
            "named, if new and unused": novelty * self.named * ~learnt.profiles.used,
            "new": np.broadcast_to(novelty, self.named.shape),
            "constant": np.ones(self.named.shape),
        }

    def runs(self, chosen: Array, among: Array) -> Array:
        """How many of each line's latest neighbours `among` these went to its chosen account without a break."""
        line, account = self.votes.near.line[among], self.votes.account[among]
        runs, broken = np.bincount(line, minlength=len(chosen)), account != chosen[line]
        np.minimum.at(runs, line[broken], places(starts(line))[broken])
        return runs

    def trust_signals(self, chosen: Array, chance: Array) -> dict[str, Array]:
        """What bears on whether each line's first choice is right, beside the chance that the ranker gave it."""
        chance, best = np.clip(chance, 0.001, 0.999), self.votes.best
        signals = {"chance": np.log(chance / (1 - chance)), "likeness": best, "constant": np.ones(len(chosen))}
        signals["surprise"] = self._learnt.payee_habits.surprise * best**2
        for name, habits, among in (
            ("payee", self._learnt.payee_habits, self.votes.close & self.votes.same_source),
            ("price", self._learnt.price_habits, self.same_price),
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
