"""Finds a well-known chain in a bank's text. `scripts/make_chains.py` derives the table from OpenStreetMap's index."""

from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ledger_agents.categories.bank_words import BANK_WORDS
from ledger_agents.history.text import gist

CHAINS_FILE = Path(__file__).with_name("data") / "chains.tsv"
SHORT_NAME = 7  # letters; such a name counts only where the name begins, and in the chain's own countries
CUT_NAME = 9  # letters from which a word may be a chain's name cut short
_MOST_WORDS = 4  # of a name
_LATEST_START = 6  # words before it
_JOINING = frozenset({"and", "und", "et", "the"})


class Chain(NamedTuple):
    kind: str
    rest: list[str]  # the text's words after its name


def chain_key(name: str) -> str:
    """Returns a name as the table spells it: banks drop and add spaces, and write `&` in several ways."""
    return "".join(word for word in gist(name).split() if word not in _JOINING)


@cache
def _rows() -> list[str]:
    """Returns the table's rows, which are sorted by their keys."""
    return CHAINS_FILE.read_text(encoding="utf-8").splitlines()[1:]


def _row_from(key: str) -> list[str]:
    """Returns the cells of the key's row, or else of the next row: its key, and then its chains."""
    rows = _rows()
    return rows[min(bisect_left(rows, key), len(rows) - 1)].split("\t")


@lru_cache(maxsize=50_000)
def find_chain(text: str, currency: str) -> Chain | None:
    """Returns the chain with the earliest and longest name in a gist."""
    words = [word for word in text.split() if word not in _JOINING]
    begins_name = True
    for start in range(min(len(words), _LATEST_START)):
        for stop in range(min(start + _MOST_WORDS, len(words)), start, -1):
            key = "".join(words[start:stop])
            may_count = len(key) > SHORT_NAME or (begins_name and key not in BANK_WORDS)
            if may_count and _row_from(key)[0] == key and (kind := _kind(key, currency)):
                return Chain(kind, words[stop:])
        if begins_name and len(words[start]) >= CUT_NAME and (whole := _completed(words[start])):
            return Chain(_kind(whole, currency), words[start + 1 :])
        begins_name &= words[start] in BANK_WORDS
    return None


def _kind(key: str, currency: str) -> str:
    """Returns the kind of the chain of that name where the currency is used. A long name is a chain's anywhere."""
    chains = [chain.split() for chain in _row_from(key)[1:]]
    local = next((kind for kind, *currencies in chains if currency in currencies or "*" in currencies), "")
    return local or (chains[0][0] if len(key) > SHORT_NAME else "")


def _completed(word: str) -> str:
    """Returns the chain's name that the word lacks at most three letters of."""
    found = _row_from(word)[0]
    return found if found.startswith(word) and len(found) <= len(word) + 3 else ""
