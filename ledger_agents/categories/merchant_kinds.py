"""Tells a text's kind of merchant, and which accounts are named for that kind. The words are in `data/`."""

import tomllib
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from msgspec import Struct

from ledger_agents.categories.arrays import Array
from ledger_agents.categories.chains import find_chain
from ledger_agents.history.text import words_of_account

WIDER = 0.6  # how well the account of the next wider kind fits, and so on
IN_PARENT = 0.5  # how well an account fits whose parent is named for the kind
_SHORTEST_STEM = 3


class Kind(Struct, frozen=True):
    name: str
    called: str
    words: list[str]
    hints: list[str]
    accounts: list[str]
    wider: list[str]
    only: bool
    osm: list[str]
    chains: list[str]


KINDS = tuple(
    Kind(
        name,
        its["called"],
        its.get("words", "").split(),
        its.get("hints", "").split(),
        its.get("accounts", "").split(),
        its.get("wider", []),
        its.get("only", False),
        its.get("osm", "").split(),
        [chain for chain in its.get("chains", "").split(",") if chain],
    )
    for name, its in tomllib.loads(
        (Path(__file__).with_name("data") / "merchant_kinds.toml").read_text("utf-8")
    ).items()
)
_NUMBERS = {kind.name: number for number, kind in enumerate(KINDS)}
_IN_SUPERMARKETS = {_NUMBERS[name] for name in ("fuel", "pharmacy", "coffee", "restaurant")}


class _Vocabulary:
    def __init__(self, words_of: Callable[[Kind], list[str]]) -> None:
        self._kinds = {word: number for number, kind in enumerate(KINDS) for word in words_of(kind)}
        self._endings = tuple(word[1:] for word in self._kinds if word.startswith("-"))
        self._stems: dict[str, tuple[str, ...]] = {}  # by their first letters
        for stem in (word[:-1] for word in self._kinds if word.endswith("-")):
            self._stems[stem[:_SHORTEST_STEM]] = (*self._stems.get(stem[:_SHORTEST_STEM], ()), stem)

    def known(self, words: Iterable[str]) -> list[str]:
        kinds, stems, endings = self._kinds, self._stems, self._endings
        return [
            w for w in words if w in kinds or w.endswith(endings) or w.startswith(stems.get(w[:_SHORTEST_STEM], ()))
        ]

    def kinds(self, words: Iterable[str]) -> list[int]:
        return [self._kind(word) for word in self.known(words)]

    def _kind(self, word: str) -> int:
        """Returns a known word's kind. A compound's last part decides: a Sporthotel is a hotel."""
        endings = [f"-{ending}" for ending in self._endings if word.endswith(ending)]
        stems = [f"{word[:end]}-" for end in range(len(word), _SHORTEST_STEM - 1, -1)]
        return next(self._kinds[form] for form in (word, *endings, *stems) if form in self._kinds)


_WORDS = _Vocabulary(lambda kind: kind.words)
_WORDS_AND_HINTS = _Vocabulary(lambda kind: kind.words + kind.hints)
_IN_ACCOUNTS = _Vocabulary(lambda kind: kind.words + kind.hints + kind.accounts)


def kinds_by_words(gists: Sequence[str]) -> Array:
    """Returns a table of texts by kinds, true where the text has a word of the kind, or no word but a hint."""
    found = np.zeros((len(gists), len(KINDS)), dtype=bool)
    known = set(_WORDS_AND_HINTS.known(set(" ".join(gists).split())))
    for row, words in enumerate(map(str.split, gists)):
        if not known.isdisjoint(words):
            found[row, _WORDS.kinds(words) or _WORDS_AND_HINTS.kinds(words)] = True
    return found


def kind_of_chain(text: str, currency: str) -> int | None:
    """Returns the kind of the chain that a gist names. A supermarket's filling station is a filling station."""
    if (chain := find_chain(text, currency)) is None:
        return None
    counters = _WORDS_AND_HINTS.kinds(chain.rest) if chain.kind == "groceries" else []
    return next((number for number in counters if number in _IN_SUPERMARKETS), _NUMBERS[chain.kind])


def kind_of_trade(text: str) -> int | None:
    """Returns the kind that a gist's words tell, if they agree. A hint is not enough."""
    numbers = set(_WORDS.kinds(text.split()))
    return numbers.pop() if len(numbers) == 1 else None


def kinds_by_chain(gists: Sequence[str], currency: str) -> Array:
    """Returns a table of texts by kinds, true for the kind of the chain that the text names."""
    found = np.zeros((len(gists), len(KINDS)), dtype=bool)
    for row, text in enumerate(gists):
        if (number := kind_of_chain(text, currency)) is not None:
            found[row, number] = True
    return found


@lru_cache(maxsize=4_000)
def _kinds_of_account(account: str) -> list[int]:
    return _IN_ACCOUNTS.kinds(words_of_account(account.rpartition(":")[2]))


def is_named_cash(account: str) -> bool:
    return _NUMBERS["cash"] in _kinds_of_account(account)


def is_named_for(word: str, account: str) -> bool:
    """Returns whether the word tells or hints at the very kind that the account's own name tells."""
    return any(number in _kinds_of_account(account) for number in _WORDS_AND_HINTS.kinds([word]))


def fit_of_names(accounts: Sequence[str]) -> Array:
    """Returns a table of kinds by accounts: how well the account's name fits the kind, from 0 to 1."""
    named = np.zeros((len(KINDS), len(accounts)))
    for column, account in enumerate(accounts):
        parts = [_IN_ACCOUNTS.kinds(words_of_account(part)) for part in reversed(account.split(":")[1:])]
        only = {number for numbers in parts for number in numbers if KINDS[number].only}
        # The last part that names a kind decides, so Food:Coffee is no account for groceries.
        for depth, part in enumerate(parts):
            if numbers := [number for number in part if number in only or not only]:
                named[numbers, column] = IN_PARENT if depth else 1.0
                break
    fit = named.copy()
    for number, kind in enumerate(KINDS):
        for steps, wider in enumerate(kind.wider, 1):
            fit[number] = np.maximum(fit[number], named[_NUMBERS[wider]] * WIDER**steps)
    return fit
