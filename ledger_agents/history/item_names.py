"""Tells whether a bank's text names an open item: by its party, or by its number."""

import re
from functools import lru_cache
from typing import Self

from msgspec import Struct

from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.statement import Line
from ledger_agents.history.owed_accounts import INVOICE_NUMBER, is_named_owed
from ledger_agents.history.text import CACHED_TEXTS, account_gist, folded, words

_SHORTEST_CUT = 4  # letters that a bank leaves of a word
_SHORTEST_JOINED = 7  # letters of a name that is found without its spaces
_LONG_NUMBER = 5  # digits that name an item with no word such as "invoice" before them
_COUNTER = 3  # last digits in which the numbers of a series differ
_COMMON = re.compile(
    r"ltd|limited|llc|llp|inc|corp|co|company|plc|gmbh|ag|kg|ug|bv|sa|sas|sarl|srl|ab|oy|pty|mrs?|ms|dr|and|und|the|of|"
    r"to|for|from|with|inv|invoices?|bills?|rechnung|fa[ck]tur[ae]?|payments?|paid|transfer|accounts?|clients?|"
    r"customers?|suppliers?|vendors?|trade|other|current|expenses?|us|uk|de"
)
_DATE_OR_AMOUNT = re.compile(r"\b\d{4}-\d\d-\d\d\b|\b\d\d?[./]\d\d?(?:[./]\d{2,4})?(?![\d/-])|\d+[.,]\d\d\b")
_NUMBER = re.compile(r"\d+(?:[-/_.]\d+)*")
_YEAR = re.compile(r"20\d\d")


class BankText(Struct, frozen=True):
    words: frozenset[str]
    joined: str
    numbers: frozenset[str]
    announced: frozenset[str]  # the numbers that are called an invoice's, or are too long to be chance
    called: frozenset[str]  # the first kind alone

    @classmethod
    def of(cls, line: Line) -> Self:
        return cls.of_text(f"{line.counterparty} {line.description}")

    @classmethod
    def of_text(cls, text: str) -> Self:
        text = folded(text)
        cited = INVOICE_NUMBER.findall(text)
        # "INV 32/33" cites two invoices, and is no date.
        cited += [number for each in cited if len(set(map(len, its := each.split("/")))) == 1 for number in its]
        numbers = _numbers(text) | (called := _numbers(" ".join(cited)))
        announced = called | {number for number in numbers if len(number) >= _LONG_NUMBER}
        return cls(frozenset(words(text)), "".join(words(text)), numbers, announced, called)

    def spells(self, name: str) -> bool:
        """Whether each word of a name is in the text. A bank may join the words, or cut the last short."""
        if not (parts := _telling_words(name)):
            return False
        *first, last = parts
        if len(joined := "".join(parts)) >= _SHORTEST_JOINED and joined in self.joined:
            return True
        if not self.words.issuperset(first):
            return False
        return last in self.words or any(last.startswith(w) for w in self.words if first and len(w) >= _SHORTEST_CUT)

    def names_account(self, account: str) -> bool:
        """Whether the text has the party that an account is named for, as in Assets:Receivable:Fern."""
        return self.spells(_party_in(account))

    def cites_another(self, own: frozenset[str]) -> bool:
        """Whether the text has an invoice's number, or one of the same series, that is none of these numbers."""
        series = {_series_of(number) for number in own if len(number) >= _LONG_NUMBER}
        return bool(own) and any(n in self.called or _series_of(n) in series for n in self.numbers - own)

    def shares_a_word(self, entry: Transaction) -> bool:
        return any(len(word) >= _SHORTEST_CUT and word in self.words for word in _telling_words(_all_text(entry)))


def numbers_of(entry: Transaction) -> frozenset[str]:
    """Returns the numbers by which a payment may cite the entry."""
    return _numbers(" ".join([*entry.links, entry.narration, *(value for _, value in entry.meta)]))


def _series_of(number: str) -> tuple[int, str]:
    return len(number), number[:-_COUNTER]


def _all_text(entry: Transaction) -> str:
    return " ".join([entry.payee, entry.narration, *(value for _, value in entry.meta)])


@lru_cache(CACHED_TEXTS)
def _party_in(account: str) -> str:
    leaf = f":{account.rpartition(':')[2]}"
    return " ".join(word for word in account_gist(leaf).split() if not is_named_owed(f":{word}"))


@lru_cache(CACHED_TEXTS)
def _telling_words(name: str) -> tuple[str, ...]:
    return tuple(word for word in words(name) if not _COMMON.fullmatch(word))


@lru_cache(CACHED_TEXTS)
def _numbers(text: str) -> frozenset[str]:
    """Returns the numbers in a text, without dates and amounts. 2025-007 gives both 2025007 and 7."""
    found = set()
    for number in _NUMBER.findall(_DATE_OR_AMOUNT.sub(" ", text)):
        groups = re.split(r"\D", number)
        found |= {"".join(groups), *[group for group in groups if not _YEAR.fullmatch(group)][-1:]}
    return frozenset(number.lstrip("0") for number in found if not _YEAR.fullmatch(number)) - {""}
