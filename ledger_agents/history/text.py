"""Text as it is compared: people and banks spell one name with other capitals, accents and apostrophes."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from rapidfuzz.distance import LCSseq, Levenshtein

_DROPPED = re.compile("[\u0300-\u036f'\u2019]")


@lru_cache(1 << 15)
def folded(text: str) -> str:
    text = text.casefold()
    return text.replace("'", "") if text.isascii() else _DROPPED.sub("", unicodedata.normalize("NFKD", text))


MAX_LENGTH = 160  # what follows is the bank's own bookkeeping

_CODE = re.compile(r"\b[a-z]*\d+[a-z]+\d\w*|\b[a-z]{1,3}\d\w*|\d[a-z]{1,2}\b")
_WORD = re.compile(r"[^\W\d_]+")
_INNER_VOWEL = re.compile(r"\B[aeiou]")
_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")


def gist(text: str) -> str:
    """The words in lower case, without accents, dates, numbers and reference codes."""
    text = folded(text)
    words = [word if word.isalpha() else _without_codes(word) for word in text.split()]
    return " ".join([*filter(None, words)] or _WORD.findall(text))[:MAX_LENGTH]


@lru_cache(maxsize=10_000)
def _without_codes(word: str) -> str:
    return " ".join(_WORD.findall(_CODE.sub(" ", word)))


def gists_of(texts: Iterable[str]) -> list[str]:
    """The gist of each. Most of a ledger's texts differ only in their digits, and those are worked out once."""
    of_pattern = cache(lambda pattern: gist(pattern.decode()))
    return [of_pattern(text.encode(errors="replace").translate(_ZEROS)) for text in texts]


def abbreviated(text: str) -> str:
    """The gist as a bank may shorten it: amazon becomes amzn."""
    return _INNER_VOWEL.sub("", gist(text))


def account_gist(account: str) -> str:
    return gist(_CAMEL.sub(" ", account.partition(":")[2]))


_CACHED_TEXTS = 1 << 15
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_PLAIN_WORD = re.compile(r"\b[^\W\d_]{2,}\b")  # not the letters of a reference such as 7QX2
_NUMBER = re.compile(r"(?<![\d.,])0*([1-9]\d{2,})(?![.,]?\d)")
_DIGITS = re.compile(r"\d+")
_YEAR = re.compile(r"20\d\d")
_CHEQUE = re.compile(
    r"\b(?:cheque|check|chq|scheck|assegno|czek)(?:\W+(?:no|nr|n|num|number|paid)\b)?[\s#.:\xb0-]*(\d*)(?!\w)"
)
_SHORTEST_PREFIX = 3
_SHORTEST_PART = 4
_FIRST_IDEOGRAPH = "\u2e80"  # from here on, scripts put no spaces between words, and two characters make a name


@lru_cache(_CACHED_TEXTS)
def words(text: str) -> tuple[str, ...]:
    return tuple(_LETTERS.findall(folded(text)))


@lru_cache(_CACHED_TEXTS)
def without_digits(text: str) -> str:
    return _DIGITS.sub("", text)


@lru_cache(_CACHED_TEXTS)
def stem(text: str) -> str:
    """What stays the same from one payment to a shop to the next."""
    return " ".join(_PLAIN_WORD.findall(folded(text)) or words(text))


@lru_cache(_CACHED_TEXTS)
def references(text: str) -> frozenset[str]:
    """The numbers in a text that are long enough to name a cheque or an invoice, and are not years."""
    return frozenset(number for number in _NUMBER.findall(text) if not _YEAR.fullmatch(number))


@lru_cache(_CACHED_TEXTS)
def cheque_in(text: str) -> str | None:
    """The number of the cheque that a text speaks of, "" if it gives none, and None if it speaks of no cheque."""
    found = _CHEQUE.search(folded(text))
    return found[1].lstrip("0") if found else None


@lru_cache(_CACHED_TEXTS)
def presence(word: str, text: str) -> float:
    """How clearly a word stands in a bank's text, which may cut it short, abbreviate it or run it into the next."""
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
    """The share of the shorter text's letters that the longer one has too."""
    short, long = sorted((one, other), key=lambda text: (len(stem(text)), text))
    if not (wanted := words(short)):
        return float(not words(long))
    return sum(len(word) * presence(word, long) for word in wanted) / sum(map(len, wanted))
