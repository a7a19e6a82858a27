"""Ranks the accounts for each line, each with the past entries that speak for it."""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec import Struct

from ledger_agents.categories.arrays import Array, starts
from ledger_agents.categories.features import Features, LedgerModel
from ledger_agents.categories.ranker import confidences, fitted_weights
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import Example

MAX_GUESSES = 5
MIN_CONFIDENCE = 0.01  # of a guess that is not the first
MAX_PRECEDENTS = 24
RELATED = 0.4  # the likeness from which a text is more than a chance resemblance
REFUND_DAYS = 120
# A batch holds some fifty tables of its lines by all accounts, so these bound the memory in use.
_MOST_LINES, _MOST_CELLS = 64, 32_000


class Guess(Struct, frozen=True):
    account: str
    confidence: float
    precedents: Sequence[Example] = ()  # the account's examples that are most like the line, newest first
    likeness: float = 0.0  # of those
    times: int = 0  # how many of the entries closest to the line went to this account
    out_of: int = 0
    run: int = 0  # how many of the payee's latest entries went to it without a break
    price_run: int = 0  # likewise, of those for the line's very amount
    used: bool = True  # the account has entries at all
    named: bool = False  # the text suggests the account's name
    purchase: Example | None = None  # what the line pays back
    kind: str = ""  # of merchant that the text tells, such as "a grocer"
    named_for_kind: bool = False
    usual_for_kind: bool = False


class Prediction(Struct, frozen=True):
    guesses: Sequence[Guess]
    alike: Sequence[tuple[Example, float]]  # whatever their accounts: the most alike first, with their likeness


Admits = Callable[[Line, Guess], bool]


def predict(model: LedgerModel, lines: Sequence[Line], admits: Admits) -> list[Prediction]:
    if not model.index.accounts:
        return [Prediction((), ())] * len(lines)
    size = max(min(_MOST_LINES, _MOST_CELLS // len(model.index.accounts)), 1)
    batches = (_Batch(model, lines[start : start + size]) for start in range(0, len(lines), size))
    return [batch.prediction(row, admits) for batch in batches for row in range(len(batch.lines))]


class _Batch:
    def __init__(self, model: LedgerModel, lines: Sequence[Line]) -> None:
        self.lines, self._index, self._used = lines, model.index, model.profiles.used
        self._features = features = Features(model, lines)
        self._votes, self._near = votes, near = features.votes, features.votes.near
        self._confidence = confidences(features, fitted_weights())
        self._order = np.argsort(-self._confidence, axis=1, kind="stable")
        self._runs = features.runs(self._order[:, 0], features.same)
        self._price_runs = features.runs(self._order[:, 0], features.same_price)
        self._bounds = np.searchsorted(near.line, np.arange(len(lines) + 1))
        # An entry is an example for each of the user's accounts in it, such as a pay slip's pension, but counts once.
        close, counted = np.flatnonzero(votes.close), np.zeros_like(votes.close)
        keys = near.line[close], model.index.entry[near.example[close]], votes.account[close]
        counted[close] = np.logical_or.reduce([starts(key) for key in keys])
        self._times = votes.total(counted).astype(int)
        self._out_of = self._times.sum(axis=1)
        # The line's own payee if it has used the account, and otherwise whatever is most like it.
        self._cited = np.where(
            votes.total(features.same)[near.line, votes.account] > 0,
            features.same,
            votes.standing >= 0.9 * votes.likest[near.line, votes.account],
        )
        self._repaid = votes.repaid & (near.likeness >= RELATED) & (votes.age <= REFUND_DAYS)
        self._repaid &= model.expenses[votes.account]

    def prediction(self, row: int, admits: Admits) -> Prediction:
        pairs = np.arange(self._bounds[row], self._bounds[row + 1])
        repaid, cited = pairs[self._repaid[pairs]][:1], pairs[self._cited[pairs]]
        refunded = self._votes.account[repaid].tolist()
        guesses: list[Guess] = []
        for account in dict.fromkeys([*refunded, *self._order[row].tolist()]):
            confidence = self._confidence[row, account]
            if len(guesses) == MAX_GUESSES or not confidence:
                break
            if guesses and confidence < MIN_CONFIDENCE:
                break
            purchase = self._examples(repaid)[0] if account in refunded else None
            guess = self._guess(row, account, cited[self._votes.account[cited] == account], purchase)
            if admits(self.lines[row], guess):
                guesses.append(guess)
        alike = pairs[np.argsort(-self._near.likeness[pairs].round(2), kind="stable")[:MAX_PRECEDENTS]]
        return Prediction(guesses, list(zip(self._examples(alike), self._near.likeness[alike].tolist(), strict=True)))

    def _guess(self, row: int, account: int, cited: Array, purchase: Example | None) -> Guess:
        is_first = account == self._order[row, 0]
        return Guess(
            self._index.accounts[account],
            float(self._confidence[row, account]),
            self._examples(cited[:MAX_PRECEDENTS]),
            float(self._votes.likest[row, account]),
            int(self._times[row, account]),
            int(self._out_of[row]),
            int(self._runs[row]) if is_first else 0,
            int(self._price_runs[row]) if is_first else 0,
            bool(self._used[account]),
            bool(self._features.named[row, account]),
            purchase,
            self._features.kind_for(row),
            bool(self._features.trades.named[row, account]),
            bool(self._features.trades.usual[row, account]),
        )

    def _examples(self, pairs: Array) -> list[Example]:
        return [self._index.examples[number] for number in self._near.example[pairs].tolist()]
