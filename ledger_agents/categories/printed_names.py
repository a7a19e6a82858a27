"""Tells whether a bank's text prints a payee's name.

Banks drop spaces and vowels, and cut names short. They never change a letter: THOMAS MAYER is not Thomas Meyer.
"""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import accumulate

from msgspec import Struct

from ledger_agents.categories.bank_words import BANK_WORDS, NAME_OPENERS, OPENING_WORDS
from ledger_agents.categories.merchant_kinds import fit_of_names, kind_of_chain, kind_of_trade
from ledger_agents.categories.tidy import tidy
from ledger_agents.history.postings import Example
from ledger_agents.history.text import folded, gist

_SHORT_NAME = 6  # letters; a shorter name must stand in the text in full
_LONG_NAME = 10  # a longer one may run on into the next word
_STATE_CODE = 2  # letters; PORTLAND WA is no Portland Water that was cut short
_DROPPED_VOWELS = 2  # a single one makes another name: Maria and Mara
_SPLIT_WORDS = 3  # how many more words than the name a bank may make of it
_LEGAL_FORMS = "ltd limited inc llc llp plc corp co gmbh ag kg ug sa sarl sas sl srl spa bv nv ab pty com"
_OPTIONAL = frozenset(f"the and und s {_LEGAL_FORMS}".split())
_UMLAUT = re.compile("(?<=[aou])e")
_GLUED = re.compile("s?|" + _LEGAL_FORMS.replace(" ", "|"))


Words = tuple[str, ...]


class _Text(Struct, frozen=True):
    words: Words
    telling: Words  # without the bank's own
    letters: str  # of those


@lru_cache(maxsize=4_000)  # a statement repeats its payees
def is_printed(payee: str, text: str) -> bool:
    """Returns whether a run of the words of a gist spells the payee."""
    return any(map(_spells, _forms_of_name(payee), _forms_of_text(text)))


def is_other_trade(payee: str, text: str, example: Example) -> bool:
    """Returns whether a name of one word is only a part of another trade's name, as Shell is of SHELL BEACH CAFE."""
    if not (name := _only_word(payee)) or (kind := kind_of_trade(text)) is None:
        return False
    its_kinds = kind_of_trade(name), kind_of_trade(gist(example.text)), kind_of_chain(name, example.bank.currency)
    return kind not in its_kinds and not _suits(kind, example.account)


def is_inside_a_name(payee: str, text: str, usual_texts: Collection[str]) -> bool:
    """Returns whether a name of one word stands in the middle of another, as Target does in ON TARGET ARCHERY.

    An unknown word in front may be the bank's own, unless `usual_texts` show how this bank prints such lines.
    """
    name = _only_word(payee)
    found = re.search(rf"\b([^\W\d_]+) {name} ([^\W\d_]+)\b", folded(text)) if name else None
    if not found or found[2] in _OPTIONAL or gist(tidy(text)).partition(" ")[0] == name:
        return False
    before = found[1]
    if any(before in gist(usual).split() for usual in usual_texts):
        return False
    return before in NAME_OPENERS or (bool(usual_texts) and before not in BANK_WORDS)


def may_be_another(payee: str, text: str) -> bool:
    """Returns whether the text alone suggests that a name of one word belongs to another merchant's name."""
    name, kind = _only_word(payee), kind_of_trade(gist(text))
    return bool(name) and (kind not in (None, kind_of_trade(name)) or is_inside_a_name(payee, text, ()))


def _only_word(payee: str) -> str:
    """Returns the name without its legal form, if that leaves one word."""
    words = [word for word in gist(payee).split() if word not in _OPTIONAL]
    return words[0] if len(words) == 1 else ""


@lru_cache(maxsize=1_000)
def _suits(kind: int, account: str) -> bool:
    return bool(fit_of_names([account])[kind, 0])


def _forms(text: str) -> tuple[Words, Words]:
    """Returns a gist's words with and without those that either side may leave out. A bank may have glued them on."""
    words = tuple(_UMLAUT.sub("", text).split())
    return words, tuple(word for word in words if word not in _OPTIONAL)


@lru_cache(maxsize=4_000)
def _forms_of_name(payee: str) -> tuple[Words, Words]:
    return _forms(" ".join(word for word in gist(payee).split() if word not in OPENING_WORDS))


@lru_cache(maxsize=16)  # a text is compared with a few dozen names in a row
def _forms_of_text(text: str) -> list[_Text]:
    pairs = ((words, tuple(word for word in words if word not in BANK_WORDS)) for words in _forms(text))
    return [_Text(words, telling, "".join(telling)) for words, telling in pairs]


def _spells(name: Words, text: _Text) -> bool:
    if not (letters := "".join(name)):
        return False
    if len(text.letters) >= _SHORT_NAME and text.letters in letters:  # a part of the name, and nothing else
        is_within = len(text.telling) > 1 and f" {' '.join(text.telling)} " in f" {' '.join(name)} "
        if is_within or letters.startswith(text.letters):
            return True
    for at, word in enumerate(text.words):
        if word[0] == letters[0]:
            for run in accumulate(text.words[at : at + len(name) + _SPLIT_WORDS]):
                if _is_spelling(run, name) or _is_cut_short(run, name, begins_text=text.telling[:1] == (word,)):
                    return True
    return False


def _is_spelling(run: str, name: Words) -> bool:
    """Returns whether the letters are the whole name, perhaps with an ending or without some vowels."""
    letters = "".join(name)
    if len(letters) < _SHORT_NAME - 1:
        return run == letters
    if run.startswith(letters):
        return bool(_GLUED.fullmatch(run[len(letters) :])) or (len(name) > 1 and len(letters) >= _LONG_NAME)
    if len(run) < _SHORT_NAME:
        return False
    return f"{run}s" == letters or (len(letters) - len(run) >= _DROPPED_VOWELS and _lacks_only_vowels(run, letters))


def _lacks_only_vowels(run: str, letters: str) -> bool:
    at = 0
    for letter in letters:
        if run[at : at + 1] == letter:
            at += 1
        elif letter not in "aeiou":
            return False
    return at == len(run)


def _is_cut_short(run: str, name: Words, begins_text: bool) -> bool:
    """Returns whether the letters are the name up to the middle of a word other than its first."""
    if len(run) < _SHORT_NAME or not "".join(name).startswith(run):
        return False
    ends = [end for end in accumulate(map(len, name)) if end <= len(run)]
    return bool(ends) and len(run) - ends[-1] >= (_STATE_CODE if begins_text else _STATE_CODE + 1)
