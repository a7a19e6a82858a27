"""The learnt model's answer for each line: accounts in order, each with the past entries that speak for it."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ledger_agents.categories.arrays import Array, shares
from ledger_agents.categories.features import Features, LedgerModel
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import Example

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_MAX_SCORE = 50


@dataclass(frozen=True, slots=True)
class Weights:
    ranking: Mapping[str, float]
    trust: Mapping[str, float]


@cache
def fitted_weights() -> Weights:
    return Weights(**json.loads(WEIGHTS_FILE.read_bytes()))


def _odds(signals: Mapping[str, Array], weights: Mapping[str, float]) -> Array:
    return np.asarray(np.exp(np.minimum(sum(weights[name] * signal for name, signal in signals.items()), _MAX_SCORE)))


def chances(evidence: Features, weights: Weights) -> Array:
    """For each line and account. What a row lacks to 1 is the chance of a new account or a new split."""
    return shares(_odds(evidence.signals, weights.ranking) * evidence.candidates, 1)


def confidences(evidence: Features, weights: Weights) -> Array:
    """The chances, calibrated by how steady this ledger's habits have been. The accounts' order stays."""
    raw = chances(evidence, weights)
    first = raw.max(axis=1)
    odds = _odds(evidence.trust_signals(raw.argmax(axis=1), first), weights.trust)
    calibrated = odds / (1 + odds)
    tiny = np.finfo(float).eps
    others = np.minimum(calibrated / (first + tiny), (1 - calibrated) / (1 - first + tiny))
    scaled: Array = raw * others[:, None]
    scaled[np.arange(len(raw)), raw.argmax(axis=1)] = calibrated * (first > 0)
    return scaled


MAX_GUESSES = 5
MIN_CONFIDENCE = 0.01  # of a guess that is not the first
MAX_PRECEDENTS = 24
RELATED = 0.4  # the likeness from which a text is more than a chance resemblance
REFUND_DAYS = 120
_BATCH = 64  # lines; it bounds the memory


@dataclass(frozen=True, slots=True)
class Guess:
    account: str
    confidence: float
    precedents: Sequence[Example] = ()  # the account's examples that are most like the line, newest first
    likeness: float = 0.0  # of those
    times: int = 0  # how many of the examples closest to the line went to this account
    out_of: int = 0
    run: int = 0  # how many of the payee's latest entries went to it without a break
    price_run: int = 0  # likewise, of those for the line's very amount
    used: bool = True  # the account has entries at all
    named: bool = False  # the text suggests the account's name
    purchase: Example | None = None  # what the line pays back


@dataclass(frozen=True, slots=True)
class Opinion:
    guesses: Sequence[Guess]
    alike: Sequence[tuple[Example, float]]  # whatever their accounts: the most alike first, with their likeness


Admits = Callable[[Line, Guess], bool]


def opinions(learnt: LedgerModel, lines: Sequence[Line], admits: Admits) -> list[Opinion]:
    if not learnt.memory.accounts:
        return [Opinion((), ())] * len(lines)
    batches = (_Batch(learnt, lines[start : start + _BATCH]) for start in range(0, len(lines), _BATCH))
    return [batch.opinion(row, admits) for batch in batches for row in range(len(batch.lines))]


class _Batch:
    def __init__(self, learnt: LedgerModel, lines: Sequence[Line]) -> None:
        self.lines, self._memory, self._used = lines, learnt.memory, learnt.profiles.used
        self._evidence = evidence = Features(learnt, lines)
        self._votes, self._near = votes, near = evidence.votes, evidence.votes.near
        self._confidence = confidences(evidence, fitted_weights())
        self._order = np.argsort(-self._confidence, axis=1, kind="stable")
        self._runs = evidence.runs(self._order[:, 0], evidence.same)
        self._price_runs = evidence.runs(self._order[:, 0], evidence.same_price)
        self._bounds = np.searchsorted(near.line, np.arange(len(lines) + 1))
        self._times = votes.total(votes.close).astype(int)
        self._out_of = self._times.sum(axis=1)
        # The line's own payee if it has used the account, and otherwise whatever is most like it.
        self._cited = np.where(
            votes.total(evidence.same)[near.line, votes.account] > 0,
            evidence.same,
            votes.standing >= 0.9 * votes.likest[near.line, votes.account],
        )
        self._repaid = votes.repaid & (near.likeness >= RELATED) & (votes.age <= REFUND_DAYS)
        self._repaid &= learnt.expenses[votes.account]

    def opinion(self, row: int, admits: Admits) -> Opinion:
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
        return Opinion(guesses, list(zip(self._examples(alike), self._near.likeness[alike].tolist(), strict=True)))

    def _guess(self, row: int, account: int, cited: Array, purchase: Example | None) -> Guess:
        is_first = account == self._order[row, 0]
        return Guess(
            self._memory.accounts[account],
            float(self._confidence[row, account]),
            self._examples(cited[:MAX_PRECEDENTS]),
            float(self._votes.likest[row, account]),
            int(self._times[row, account]),
            int(self._out_of[row]),
            int(self._runs[row]) if is_first else 0,
            int(self._price_runs[row]) if is_first else 0,
            bool(self._used[account]),
            bool(self._evidence.named[row, account]),
            purchase,
        )

    def _examples(self, pairs: Array) -> list[Example]:
        return [self._memory.examples[number] for number in self._near.example[pairs].tolist()]
