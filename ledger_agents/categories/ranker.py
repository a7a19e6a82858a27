"""Turns a line's features into a confidence for each account, with weights that were fitted once and are shipped."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from msgspec import Struct

from ledger_agents.categories.arrays import Array, shares
from ledger_agents.categories.features import Features

WEIGHTS_FILE = Path(__file__).with_name("data") / "weights.json"
_MAX_SCORE = 50


class Weights(Struct, frozen=True):
    ranking: Mapping[str, float]
    trust: Mapping[str, float]


@cache
def fitted_weights() -> Weights:
    return Weights(**json.loads(WEIGHTS_FILE.read_bytes()))


def _odds(signals: Mapping[str, Array], weights: Mapping[str, float]) -> Array:
    return np.asarray(np.exp(np.minimum(sum(weights[name] * signal for name, signal in signals.items()), _MAX_SCORE)))


def chances(features: Features, weights: Weights) -> Array:
    """Returns the chance of each line and account. The rest of a row is the chance of a new account or split."""
    ranked = shares(_odds(features.signals, weights.ranking) * features.candidates, 1)
    return _raised(ranked, features.trades.best_named, features.least_for_named)


def _raised(ranked: Array, named: Array, least: Array) -> Array:
    """Returns the chances with at least `least` of each row on its `named` accounts, at the cost of the others.

    The weights come from books whose accounts' names say little. They would give a first hotel to the busiest account.
    """
    has = (ranked * named).sum(axis=1, keepdims=True)
    due = np.maximum(has, least[:, None] * (has > 0))
    tiny = np.finfo(float).tiny
    return np.asarray(ranked * np.where(named, due / (has + tiny), (1 - due) / (1 - has + tiny)))


def confidences(features: Features, weights: Weights) -> Array:
    """Returns the chances, calibrated by how steady this ledger's habits have been. The accounts' order stays."""
    raw = chances(features, weights)
    first = raw.max(axis=1)
    odds = _odds(features.trust_signals(raw.argmax(axis=1), first), weights.trust)
    calibrated = odds / (1 + odds)
    tiny = np.finfo(float).eps
    others = np.minimum(calibrated / (first + tiny), (1 - calibrated) / (1 - first + tiny))
    scaled: Array = raw * others[:, None]
    scaled[np.arange(len(raw)), raw.argmax(axis=1)] = calibrated * (first > 0)
    return scaled
