"""Measures how alike two texts are, when a bank may have cut short, abbreviated or misspelt a name."""

from functools import lru_cache

from rapidfuzz.distance import LCSseq, Levenshtein

from ledger_agents.history.text import CACHED_TEXTS, stem, words

_SHORTEST_PREFIX = 3
_SHORTEST_PART = 4
_FIRST_IDEOGRAPH = "\u2e80"  # from here on, scripts put no spaces between words, and two characters make a name


@lru_cache(CACHED_TEXTS)
def presence(word: str, text: str) -> float:
    """Returns how clearly a word stands in a bank's text, from 0 to 1."""
    others = words(text)
    if word in others:
        return 1.0
    if (len(word) >= _SHORTEST_PART or word[0] >= _FIRST_IDEOGRAPH) and word in "".join(others):
        return 0.9
    return max((_resemblance(word, other) for other in others if other[0] == word[0]), default=0.0)


def _resemblance(one: str, other: str) -> float:
    short, long = sorted((one, other), key=len)
    if len(short) < _SHORTEST_PREFIX:
        return 0.0
    if long.startswith(short):
        return 0.8 if len(short) > _SHORTEST_PREFIX else 0.6
    if len(short) < _SHORTEST_PART:
        return 0.0
    abbreviated = LCSseq.similarity(short, long) == len(short) and 2 * len(short) >= len(long)
    misspelt = len(short) > _SHORTEST_PART and Levenshtein.distance(short, long) <= 1
    return 0.7 if abbreviated or misspelt else 0.0


def likeness(one: str, other: str) -> float:
    """Returns the share of the shorter text's letters that the longer one has too."""
    short, long = sorted((one, other), key=lambda text: (len(stem(text)), text))
    if not (wanted := words(short)):
        return float(not words(long))
    return sum(len(word) * presence(word, long) for word in wanted) / sum(map(len, wanted))
