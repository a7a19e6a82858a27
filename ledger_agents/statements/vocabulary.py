"""Looks up the words of statements in many languages. The words are kept in `data/`."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ledger_agents.history.text import plain
from ledger_agents.statements.text import fold

SUMMARIES = ("opening", "closing", "balance", "total", "count")
LONGEST_LABEL = 100
_UNSPACED = "\u0e00"  # the scripts from Thai on that the vocabulary holds set no spaces between words
_DIGITS = re.compile(r"\d+")
_CODE = re.compile(r"\b[A-Za-z]{1,2}\d|[@=]\w")  # a label may hold a date, but a reference belongs to a line
_CURRENCY_WORD = re.compile(
    r"(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])|[A-Z]{1,2}\$|[€£₹₽₪₦₱₩฿₺₴₫円]|(?<=\()원|(?i:\beuro[sa]?\b)|Kč|zł"
    r'|ש"ח|\b(?:TL|руб|грн)\b|บาท'
)
_SPACED_OUT = re.compile(r"(?<=[\u2e80-\u9fff])\s+(?=[\u2e80-\u9fff])")


@cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data" / f"{name}.toml").read_text(encoding="utf-8"))


def phrases(listed: str) -> list[str]:
    return [phrase.strip() for phrase in plain(listed).split(",")]


@cache
def _currencies() -> dict[str, str]:
    locales = data("locales")
    signs = {sign: code for code, signs in locales["signs"].items() for sign in signs.split()}
    return signs | {code.lower(): code for code in locales["currencies"].split()}


def currency_of(word: str) -> str | None:
    """Returns the code for a currency's code or sign; empty for a shared sign, and None for any other word."""
    return _currencies().get(word.lower())


def currency_in(text: str) -> str:
    """Returns the currency that a header or a title names, or an empty string unless there is exactly one."""
    words = _CURRENCY_WORD.findall(text.replace("''", '"').replace("״", '"'))
    codes = {currency_of(word) for word in words if word not in ("ALL", "TOP")} - {None, ""}  # also English words
    return str(codes.pop()) if len(codes) == 1 else ""


@cache
def _months() -> dict[str, int]:
    """Returns the months by each start of a name that only a single month has."""
    found: dict[str, set[int]] = {}
    for month, names in enumerate(data("locales")["months"], 1):
        for name in plain(names).split():
            for length in range(3, len(name) + 1):
                found.setdefault(name[:length], set()).add(month)
    return {start: months.pop() for start, months in found.items() if len(months) == 1} | {"mar": 3}


def month_of(word: str) -> int | None:
    return _months().get(plain(word))


def _search_string(phrase: str) -> str:
    """Returns the substring that finds a phrase in a text which is padded as `^ text $`."""
    if phrase.startswith("="):
        return f"^ {phrase[1:]} $"
    if phrase >= _UNSPACED:
        return phrase
    return f" {phrase} ".replace(" *", "").replace("* ", "")


@cache
def _search_strings(name: str) -> dict[str, list[str]]:
    lists = data(name) if name in ("headers", "printed") else data("cells")[name]
    return {meaning: [_search_string(phrase) for phrase in phrases(listed)] for meaning, listed in lists.items()}


def _found(words: str, name: str) -> frozenset[str]:
    holds = f"^ {words} $".__contains__
    return frozenset(meaning for meaning, strings in _search_strings(name).items() if any(map(holds, strings)))


@lru_cache(maxsize=2048)
def header_meanings(header: str) -> frozenset[str]:
    """Returns the keys of `data/headers.toml` that apply to a header."""
    if len(header) > LONGEST_LABEL:
        return frozenset()
    words = _DIGITS.sub(" ", fold(_SPACED_OUT.sub("", header))).split()
    named = [word for word in words if len(word) != 3 or not currency_of(word)]
    if words and not named:  # a currency alone heads its amounts
        return frozenset({"amount"})
    found = _found(" ".join(words), "headers") | _found(" ".join(named), "headers")
    return found | {"billed"} if {"account", "currency"} <= found else found


@lru_cache(maxsize=4096)
def printed_meanings(text: str) -> frozenset[str]:
    """Returns the keys of `data/printed.toml`, and the summaries, whose words a page's label or heading holds."""
    words = " ".join(_DIGITS.sub(" ", fold(_SPACED_OUT.sub("", text))).split())
    return _found(words, "printed") | (_found(words, "whole") & {*SUMMARIES, "pending"})


def hints(text: str) -> frozenset[str]:
    """Returns the keys under `within` in `data/cells.toml` that apply to a text."""
    return _found(fold(text), "within")


@cache
def _cells() -> dict[str, str]:
    lists = data("cells")["whole"]
    meanings = [meaning for meaning in lists if meaning not in ("filler", "shop")]
    return {phrase: meaning for meaning in meanings for phrase in phrases(lists[meaning])}


@cache
def _listed(key: str) -> frozenset[str]:
    return frozenset(phrases(data("cells")["whole"][key]))


def is_summary(*texts: str) -> bool:
    """Returns whether a dated row with these texts states a balance or a total, and names no shop."""
    return any(texts) and all(map(_is_summary_label, filter(None, texts)))


def _is_summary_label(text: str) -> bool:
    if not may_start_label(text[:4]) or cell_meaning(text) not in SUMMARIES or _CODE.search(text):
        return False
    return " ".join(_DIGITS.sub(" ", fold(text)).split()) not in _listed("shop")


@lru_cache(maxsize=4096)
def cell_meaning(cell: str) -> str:
    """Returns the key under `whole` in `data/cells.toml` that applies to a cell, or an empty string."""
    if cell in ("+", "-"):
        return "money_in" if cell == "+" else "money_out"
    if len(cell) > LONGEST_LABEL:
        return ""
    folded = fold(cell)
    if folded in _cells():
        return _cells()[folded]
    words = [word for word in _DIGITS.sub(" ", folded).split() if word not in _listed("filler")]
    label = " ".join(word for word in words if not currency_of(word) and not month_of(word))
    meaning = _cells().get(label, "")
    return meaning if meaning in SUMMARIES else ""  # only their labels hold dates and numbers


@cache
def _label_starts() -> frozenset[str]:
    return frozenset(phrase[:3].strip() for phrase in _cells())


@lru_cache(maxsize=16384)
def may_start_label(start: str) -> bool:
    """Returns whether a cell's first letters may start a known label, as a quick test before `cell_meaning`."""
    return fold(start)[:3].strip() in _label_starts()
