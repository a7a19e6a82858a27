"""Tells a text's kind of merchant, and which accounts are named for that kind. The words are in `data/`."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from ledger_agents.categories.arrays import Array
from ledger_agents.categories.chains import find_chain
from ledger_agents.history.text import words_of_account

WIDER = 0.6  # how well the account of the next wider kind fits, and so on
IN_PARENT = 0.5  # how well an account fits whose parent is named for the kind
_SHORTEST_STEM = 3


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    called: str
    words: list[str]
    accounts: list[str]
    wider: list[str]
    osm: list[str]
    chains: list[str]


KINDS = tuple(
    Kind(
        name,
        its["called"],
        its.get("words", "").split(),
        its.get("accounts", "").split(),
        its.get("wider", []),
        its.get("osm", "").split(),
        [chain for chain in its.get("chains", "").split(",") if chain],
    )
    for name, its in tomllib.loads((Path(__file__).with_name("data") / "merchant_kinds.toml").read_text()).items()
)
_NUMBERS = {kind.name: number for number, kind in enumerate(KINDS)}
_IN_TEXTS = {word: number for number, kind in enumerate(KINDS) for word in kind.words}
_IN_ACCOUNTS = _IN_TEXTS | {word: number for number, kind in enumerate(KINDS) for word in kind.accounts}
_STEM_STARTS = {word[:_SHORTEST_STEM] for word in _IN_ACCOUNTS}


@lru_cache(maxsize=50_000)
def _kind_of_word(word: str, in_account: bool = False) -> int | None:
    known = _IN_ACCOUNTS if in_account else _IN_TEXTS
    stems = (word[:end] + "-" for end in range(len(word), _SHORTEST_STEM - 1, -1))
    return next((known[form] for form in (word, *stems) if form in known), None)


def _kinds_of_words(words: Sequence[str], *, in_account: bool = False) -> list[int]:
    found = (_kind_of_word(word, in_account) for word in words if word[:_SHORTEST_STEM] in _STEM_STARTS)
    return [number for number in found if number is not None]


def kinds_by_words(gists: Sequence[str]) -> Array:
    """Returns a table of texts by kinds, true where the text has one of the kind's words."""
    found = np.zeros((len(gists), len(KINDS)), dtype=bool)
    for row, text in enumerate(gists):
        for number in _kinds_of_words(text.split()):
            found[row, number] = True
    return found


def kind_of_chain(text: str, currency: str) -> int | None:
    """Returns the kind of the chain that a gist names. A supermarket's filling station is a filling station."""
    if (chain := find_chain(text, currency)) is None:
        return None
    has_pump = chain.kind == "groceries" and _NUMBERS["fuel"] in _kinds_of_words(chain.rest)
    return _NUMBERS["fuel" if has_pump else chain.kind]


def kinds_by_chain(gists: Sequence[str], currency: str) -> Array:
    """Returns a table of texts by kinds, true for the kind of the chain that the text names."""
    found = np.zeros((len(gists), len(KINDS)), dtype=bool)
    for row, text in enumerate(gists):
        if (number := kind_of_chain(text, currency)) is not None:
            found[row, number] = True
    return found


def is_named_cash(account: str) -> bool:
    return _NUMBERS["cash"] in _kinds_of_words(words_of_account(account.rpartition(":")[2]), in_account=True)


def fit_of_names(accounts: Sequence[str]) -> Array:
    """Returns a table of kinds by accounts: how well the account's name fits the kind, from 0 to 1."""
    named = np.zeros((len(KINDS), len(accounts)))
    for column, account in enumerate(accounts):
        # The last part that names a kind decides, so Food:Coffee is no account for groceries.
        for depth, part in enumerate(reversed(account.split(":")[1:])):
            if numbers := _kinds_of_words(words_of_account(part), in_account=True):
                named[numbers, column] = IN_PARENT if depth else 1.0
                break
    fit = named.copy()
    for number, kind in enumerate(KINDS):
        for steps, wider in enumerate(kind.wider, 1):
            fit[number] = np.maximum(fit[number], named[_NUMBERS[wider]] * WIDER**steps)
    return fit
