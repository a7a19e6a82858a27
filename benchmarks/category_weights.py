"""Fits the weights with which `ledger_agents.categories` ranks accounts and states its confidence.

    python -m benchmarks.category_weights ACCOUNT=LEDGER... [--write]

It learns from the first four fifths of each account's entries, walking forward, and reports on the last fifth: first
with each ledger left out of the fit, then with the weights that `--write` saves.
"""

import argparse
import json
import os
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from string import ascii_lowercase

import msgspec
import numpy as np

from benchmarks.invented_spending import CARD, invented_books
from ledger_agents.categories.arrays import Array, shares
from ledger_agents.categories.backtest import examples_on, periods
from ledger_agents.categories.features import SAME, Features, LedgerModel
from ledger_agents.categories.ranker import WEIGHTS_FILE, Weights, chances, confidences
from ledger_agents.categories.tidy import tidy
from ledger_agents.domain.books import Books
from ledger_agents.domain.rules import Rules
from ledger_agents.history.text import gist
from ledger_agents.ledger.load import load_books

PERIODS, FITTED = 40, 32
NICKNAMES = 0.25
TYPED_EVERY = 4  # of the periods, each so many is also fitted with a history that was typed in
RIDGE = 0.002
LENIENCE = 0.4  # more than this ranks no better on a book that is left out, and calibrates worse
NEWTON_STEPS, STEP_HALVINGS = 30, 10


@dataclass
class Batch:
    evidence: Features
    right: Array  # lines by accounts; a split has no right account


def typed_in(books: Books) -> Books:
    """The same books as kept by hand: short names in place of the bank's texts, and some of them nicknames."""

    @cache
    def name(text: str) -> str:
        words = gist(tidy(text)).split() or [""]
        rng = random.Random(words[0])
        if rng.random() < NICKNAMES:
            return "".join(rng.choices(ascii_lowercase, k=7))
        return " ".join(words[: rng.choice([1, 2, 2, 3])])

    entries = tuple(
        entry.replace(payee=entry.payee or name(entry.narration), narration="") for entry in books.transactions
    )
    return msgspec.structs.replace(books, transactions=entries)


def walk(books: Books, account: str, history: Books | None = None) -> list[Batch]:
    examples = examples_on(account, books, Rules())
    days = sorted({examples[len(examples) * number // PERIODS].entry.date for number in range(1, PERIODS)})
    batches = []
    for period in periods(history or books, examples, days):
        learnt = LedgerModel(period.books, Rules())
        right = [[example.accounts == {name} for name in learnt.index.accounts] for example in period.examples]
        batches.append(Batch(Features(learnt, period.lines), np.array(right)))
    return batches


def fit_softmax(blocks: Sequence[tuple[dict[str, Array], Array, Array]], lenience: float = 0) -> dict[str, float]:
    """Each block has signals, the options that are open, and the right one. "None of them" always scores 0.

    A line counts by its chance to the power of `lenience`, so that a bookkeeper's odd choices teach little.
    """
    names = list(blocks[0][0])
    data = [(np.stack(list(signals.values()), axis=-1, dtype=np.float32), *rest) for signals, *rest in blocks]
    lines = sum(len(right) for *_, right in data)
    ridge = RIDGE * lines * np.concatenate([x[open_] for x, open_, _ in data]).var(axis=0) + 0.01

    def chance(x: Array, open_: Array, weights: Array) -> Array:
        return shares(np.exp(np.minimum(x @ weights, 50)) * open_, 1)

    def of_truth(p: Array, right: Array) -> Array:
        return np.asarray(np.where(right.any(axis=1), (p * right).sum(axis=1), 1 - p.sum(axis=1)).clip(1e-12))

    def loss(weights: Array) -> float:
        truths = np.concatenate([of_truth(chance(x, open_, weights), right & open_) for x, open_, right in data])
        losses = (1 - truths**lenience) / lenience if lenience else -np.log(truths)
        return float(ridge @ weights**2 / 2 + losses.sum())

    weights = np.array(list(fit_softmax(blocks).values())) if lenience else np.zeros(len(names))
    for _ in range(NEWTON_STEPS):
        slope, curve = ridge * weights, np.diag(ridge)
        for x, open_, right in data:
            p = chance(x, open_, weights)
            counts, mean = of_truth(p, right & open_)[:, None] ** lenience, np.einsum("la,lan->ln", p, x)
            slope += (counts * mean).sum(axis=0) - np.einsum("la,lan->n", counts * (right & open_), x)
            curve += (x[open_].T * (counts * p)[open_]) @ x[open_] - (counts * mean).T @ mean
        step, before = np.linalg.solve(curve, slope), loss(weights)
        tried = (weights - step / 2**halvings for halvings in range(STEP_HALVINGS))
        better = next((each for each in tried if loss(each) < before - 0.01), None)
        if better is None:
            break
        weights = better
    return dict(zip(names, weights.round(4).tolist(), strict=True))


def fit_ranking(batches: Sequence[Batch]) -> dict[str, float]:
    """A lenient fit ranks better but overstates its chances, so a plain fit then scales it. The order stays."""
    lenient = fit_softmax([(b.evidence.signals, b.evidence.candidates, b.right) for b in batches], LENIENCE)
    blocks = []
    for batch in batches:
        signals = batch.evidence.signals
        score = sum(lenient[name] * signal for name, signal in signals.items())
        scaled = {"score": np.asarray(score), "new": signals["new"], "constant": signals["constant"]}
        blocks.append((scaled, batch.evidence.candidates, batch.right))
    scale = fit_softmax(blocks)
    return {name: round(weight * scale["score"] + scale.get(name, 0), 4) for name, weight in lenient.items()}


def fit(real: Sequence[Batch], invented: Sequence[Batch]) -> Weights:
    """Invented ledgers teach only how far steady habits may be trusted, which noisy books cannot show."""
    ranking = fit_ranking(real)
    blocks = []
    for batch, least_likeness in [*((b, 0.0) for b in real), *((b, SAME) for b in invented)]:
        chance = chances(batch.evidence, Weights(ranking, {}))
        signals = batch.evidence.trust_signals(chance.argmax(axis=1), chance.max(axis=1))
        right = np.take_along_axis(batch.right, chance.argmax(axis=1)[:, None], axis=1)
        counted = batch.evidence.votes.best[:, None] >= least_likeness  # an invented new name says nothing
        blocks.append(({name: signal[:, None] for name, signal in signals.items()}, counted, right))
    return Weights(ranking, fit_softmax(blocks))


def report(title: str, batches: Sequence[Batch], weights: Weights) -> None:
    found = [(confidences(batch.evidence, weights), batch.right) for batch in batches]
    stated = np.concatenate([table.max(axis=1) for table, _ in found])
    right = np.concatenate([truth[np.arange(len(table)), table.argmax(axis=1)] for table, truth in found])
    tenth = (stated * 10).astype(int)
    off = np.abs(np.bincount(tenth, stated - right)).sum() / len(right)
    print(f"{title:50} {len(right):6} lines, {right.mean():.1%} right, {stated.mean():.1%} stated, {off:.1%} off")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ledgers", nargs="+", metavar="ACCOUNT=LEDGER")
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    walks, typed = {}, {}
    for account, _, path in (given.partition("=") for given in arguments.ledgers):
        name, books = os.path.basename(path), load_books(os.path.abspath(path))
        walks[name], typed[name] = walk(books, account), walk(books, account, typed_in(books))
    invented = [
        batch
        for seed, fickle in enumerate((0.02, 0.15, 0.5, 0.9))
        for batch in walk(invented_books(1_000, 150, 25, 2, fickle, seed), CARD)
    ]
    held_out = FITTED - PERIODS
    fitted = {name: walks[name][:held_out] + typed[name][:held_out:TYPED_EVERY] for name in walks}
    for name, batches in walks.items() if len(walks) > 1 else ():
        weights = fit([b for other, its in fitted.items() if other != name for b in its], invented)
        report(f"{name}, left out, first four fifths", batches[:held_out], weights)
        report(f"{name}, left out, last fifth", batches[held_out:], weights)
    weights = fit([batch for batches in fitted.values() for batch in batches], invented)
    for name, batches in walks.items():
        report(f"{name}, last fifth", batches[held_out:], weights)
        report(f"{name}, last fifth, typed history", typed[name][held_out:], weights)
    if arguments.write:
        WEIGHTS_FILE.write_text(json.dumps(msgspec.structs.asdict(weights), indent=2) + "\n")


if __name__ == "__main__":
    main()
