"""Folds text for comparing: people and banks spell one name with other capitals, accents, numbers and codes.

text      Løkken's CAFÉ 0412 A7QX2
plain     lokken's cafe 0412 a7qx2
folded    lokkens cafe 0412 a7qx2
words     lokkens, cafe, qx
stem      lokkens cafe                (for matching)
gist      lokkens cafe                (for categorising; keeps single letters, and words that touch a number)
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

CACHED_TEXTS = 1 << 15
MAX_LENGTH = 160  # of a gist; the rest of a longer text is the bank's own bookkeeping

_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u0655]")
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "ð": "d", "þ": "th", "œ": "oe"})
_CODE = re.compile(r"\b[a-z]*\d+[a-z]+\d\w*|\b[a-z]{1,3}\d\w*|\d[a-z]{1,2}\b")
_WORD = re.compile(r"[^\W\d_]+")
_INNER_VOWEL = re.compile(r"\B[aeiou]")
_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_PLAIN_WORD = re.compile(r"\b[^\W\d_]{2,}\b")  # not the letters of a reference such as 7QX2
_NUMBER = re.compile(r"(?<![\d.,])0*([1-9]\d{2,})(?![.,]?\d)")
_DIGITS = re.compile(r"\d+")
_YEAR = re.compile(r"20\d\d")
_CHEQUE = re.compile(
    r"\b(?:cheque|check|chq|scheck|assegno|czek)(?:\W+(?:no|nr|n|num|number|paid)\b)?[\s#.:\xb0-]*(\d*)(?!\w)"
)


def plain(text: str) -> str:
    """Returns the text in lower case, without accents, and with letters such as ø and ł as o and l."""
    text = text.casefold()
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).translate(_PLAIN_LETTERS)


@lru_cache(CACHED_TEXTS)
def folded(text: str) -> str:
    """Returns the plain text without apostrophes, which banks drop from names."""
    return plain(text).replace("'", "").replace("\u2019", "")


def all_words(text: str) -> list[str]:
    """Returns every run of letters in the plain text, even a single letter."""
    return _WORD.findall(plain(text))


def gist(text: str) -> str:
    """Returns the words in lower case, without accents, dates, numbers and reference codes."""
    text = folded(text)
    words = [word if word.isalpha() else _without_codes(word) for word in text.split()]
    return " ".join([*filter(None, words)] or _WORD.findall(text))[:MAX_LENGTH]


@lru_cache(maxsize=10_000)
def _without_codes(word: str) -> str:
    return " ".join(_WORD.findall(_CODE.sub(" ", word)))


def digit_pattern(text: str) -> bytes:
    """Returns the text with zeros for its digits. Texts with one pattern have one gist."""
    return text.encode(errors="replace").translate(_ZEROS)


def gists_of(texts: Iterable[str]) -> list[str]:
    """Returns the gist of each text. Texts that differ only in their digits, as most do, are worked out once."""
    of_pattern = cache(lambda pattern: gist(pattern.decode()))
    return [of_pattern(digit_pattern(text)) for text in texts]


def abbreviated(text: str) -> str:
    """Returns the gist as a bank may shorten it: amazon becomes amzn."""
    return _INNER_VOWEL.sub("", gist(text))


def words_of_account(part: str) -> list[str]:
    """Returns the words of a part of an account's name: EatingOut has two."""
    return gist(_CAMEL.sub(" ", part)).split()


def account_gist(account: str) -> str:
    """Returns the words of an account's name, without its root."""
    return gist(_CAMEL.sub(" ", account.partition(":")[2]))


@lru_cache(CACHED_TEXTS)
def words(text: str) -> tuple[str, ...]:
    """Returns the runs of two or more letters in the folded text."""
    return tuple(_LETTERS.findall(folded(text)))


@lru_cache(CACHED_TEXTS)
def without_digits(text: str) -> str:
    return _DIGITS.sub("", text)


@lru_cache(CACHED_TEXTS)
def stem(text: str) -> str:
    """Returns the words that stay the same from one payment to a shop to the next."""
    return " ".join(_PLAIN_WORD.findall(folded(text)) or words(text))


@lru_cache(CACHED_TEXTS)
def references(text: str) -> frozenset[str]:
    """Returns the numbers in a text that are long enough to name a cheque or an invoice, and are not years."""
    return frozenset(number for number in _NUMBER.findall(text) if not _YEAR.fullmatch(number))


@lru_cache(CACHED_TEXTS)
def cheque_in(text: str) -> str | None:
    """Returns the cheque number in a text: "" for a cheque without a number, and None for no cheque."""
    found = _CHEQUE.search(folded(text))
    return found[1].lstrip("0") if found else None
