"""Chooses a new entry's payee and narration, in the user's own words where the ledger has them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from rapidfuzz import fuzz

from ledger_agents.categories.features import SAME
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import Example
from ledger_agents.history.text import gist

_STYLE_SAMPLE = 200
_MAX_WORDS = 6
_SHORT_NAME = 6  # letters; a shorter name must stand in the text as a whole word
_SAME_SPELLING = 85  # of 100

# What banks and payment services put before the name.
_PREAMBLE = re.compile(
    r"^(?:(?:pos|visa|debit card|card|checkcard|contactless|recurring|ach|sepa|zelle|faster|bill)"
    r"(?: (?:debit|credit|purchase|payments?))+(?: to| from)?|pos|checkcard|purchase(?: authorized on)?"
    r"|direct debit(?: payment)?(?: to)?|standing order(?: to)?|kartenzahlung|(?:sepa[ -])?lastschrift"
    r"|paiement(?: par)? (?:carte|cb)|prlv sepa|orig co name)\b[\s:/.,\d-]*"
    r"|^(?:sq|tst|sp|in|pp|paypal|sumup|zettle_?|izettle|iz) ?\* *|^[\d\W]{4,} ",
    re.IGNORECASE,
)
_REFERENCE = re.compile(r"[*#]|\d.*\d|^\W*\d\W*$|\w:|[/.].*/")
_VOWEL = re.compile("[aeiouy]|[^\x00-\x7f]", re.IGNORECASE)
_RAW = re.compile(r"\d{4}|\*|#\d")
_ANONYMOUS = re.compile(r"(cheque|check|chq|scheck|deposit|mobile|remote|counter|no|nr|number|paid|id| )*")


def names_no_payee(line: Line) -> bool:
    """Returns whether the line names no one, like a cheque or a deposit."""
    return not line.counterparty and bool(_ANONYMOUS.fullmatch(gist(line.description)))


def tidy(text: str) -> str:
    """Returns the name in a bank's text: the words between the preamble and the first reference."""
    words = _PREAMBLE.sub("", _PREAMBLE.sub("", text)).replace("*", " * ").split()
    name = words[:1]
    for at, word in enumerate(words[1:_MAX_WORDS], 1):
        if word == "*" and at == 1 and "".join(words[2:3]).isalpha():  # a platform, then its product
            continue
        if _REFERENCE.search(word):
            break
        name.append(word)
    found = " ".join(name).strip(" -,;:/*")
    if not gist(found):
        return text
    shouted = found.isupper() or found.islower()
    return " ".join(w.capitalize() if shouted and _VOWEL.search(w) else w for w in found.split())


def _is_bank_text(example: Example) -> bool:
    """Returns whether the narration is the text that the bank printed."""
    narration = example.entry.narration
    if example.bank_text:
        return narration == example.bank_text
    return narration.isupper() or bool(_RAW.search(narration))


@dataclass(frozen=True, slots=True)
class NamingStyle:
    payees: bool  # entries have a payee, and not a narration alone
    bank_text: bool  # the narration is the bank's text

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Self:
        sample = examples[:_STYLE_SAMPLE]
        payees, raw = sum(bool(e.entry.payee) for e in sample), sum(map(_is_bank_text, sample))
        return cls(payees * 2 >= len(sample), raw * 2 > len(sample))

    def texts(self, line: Line, alike: Sequence[tuple[Example, float]], account: str) -> tuple[str, str]:
        """Returns the payee and the narration."""
        namesakes = _namesakes(line, alike)
        payee = namesakes[0].entry.payee if namesakes else ""
        if self.bank_text:
            return payee or (_new_name(line) if self.payees else ""), line.description
        if payee:
            narrations = [e.entry.narration for e in namesakes if e.entry.payee == payee and e.account == account][:2]
            return payee, narrations[0] if len(narrations) > 1 and narrations[0] == narrations[1] else ""
        name = namesakes[0].entry.narration if namesakes else _new_name(line)
        return (name, "") if self.payees and not namesakes else ("", name)


def _new_name(line: Line) -> str:
    return tidy(line.counterparty or line.description)


def _name(example: Example) -> str:
    return example.entry.payee or ("" if _is_bank_text(example) else example.entry.narration)


def _namesakes(line: Line, alike: Sequence[tuple[Example, float]]) -> list[Example]:
    """Returns the past entries that bear the name of this line's payee."""
    if names_no_payee(line):
        alike = [(example, likeness) for example, likeness in alike if example.bank.number == line.amount]
    text, names = gist(f"{line.counterparty} {line.description}"), [_name(example) for example, _ in alike]
    name = next((name for name in dict.fromkeys(names) if name and _stands_in(name, text)), "")
    # A name that the bank does not print is safe only if this text has always meant it.
    same = [name for name, (_, likeness) in zip(names, alike, strict=True) if likeness >= SAME]
    if same and same[0] and len(set(same[:3])) == 1 and (not name or name in same):
        name = same[0]
    if not name and names and names[0] and tidy(alike[0][0].text) == tidy(line.description) and not same:
        name = names[0]
    return [example for example, _ in alike if name and _name(example) == name]


@lru_cache(maxsize=4_000)  # a statement repeats its payees
def _stands_in(payee: str, text: str) -> bool:
    name = gist(payee)
    letters, printed = name.replace(" ", ""), text.replace(" ", "")
    if min(len(letters), len(printed)) < _SHORT_NAME:
        return bool(name) and f" {name} " in f" {text} "
    first, second, *_ = [*name.split(), ""]
    printed_second = f" {text} ".partition(f" {first} ")[2].partition(" ")[0]
    if len(printed_second) > 1 and second.startswith(printed_second) and second != printed_second:
        return True  # cut short
    return bool(fuzz.partial_ratio(letters, printed, score_cutoff=_SAME_SPELLING))
