"""Chooses a new entry's payee and narration, in the user's own words where the ledger has them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Self

from msgspec import Struct

from ledger_agents.categories.abroad import without_stated
from ledger_agents.categories.bank_words import BANK_WORDS
from ledger_agents.categories.printed_names import is_inside_a_name, is_other_trade, is_printed
from ledger_agents.categories.tidy import tidy
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import Example
from ledger_agents.history.text import digit_pattern, gist

_STYLE_SAMPLE = 200

_RAW = re.compile(r"\d{4}|\*|#\d")
_ANONYMOUS = re.compile(r"(cheque|check|chq|scheck|deposit|mobile|remote|counter|no|nr|number|paid|id| )*")


def names_no_payee(line: Line) -> bool:
    """Returns whether the line names no one, like a cheque or a deposit."""
    return not line.counterparty and bool(_ANONYMOUS.fullmatch(gist(line.description)))


def _is_bank_text(example: Example) -> bool:
    """Returns whether the narration is the text that the bank printed."""
    narration = example.entry.narration
    if example.bank_text:
        return narration == example.bank_text
    return narration.isupper() or bool(_RAW.search(narration))


class NamingStyle(Struct, frozen=True):
    payees: bool  # entries have a payee, and not a narration alone
    bank_text: bool  # the narration is the bank's text

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Self:
        sample = examples[:_STYLE_SAMPLE]
        payees, raw = sum(bool(e.entry.payee) for e in sample), sum(map(_is_bank_text, sample))
        return cls(payees * 2 >= len(sample), raw * 2 > len(sample))

    def texts(self, line: Line, alike: Sequence[tuple[Example, float]], account: str) -> tuple[str, str]:
        """Returns the payee and the narration."""
        namesakes = namesakes_of(line, alike)
        payee = namesakes[0].entry.payee if namesakes else ""
        if self.bank_text:
            return payee or (_new_name(line) if self.payees else ""), line.description
        if payee:
            narrations = [e.entry.narration for e in namesakes if e.entry.payee == payee and e.account == account][:2]
            return payee, narrations[0] if len(narrations) > 1 and narrations[0] == narrations[1] else ""
        name = namesakes[0].entry.narration if namesakes else _new_name(line)
        return (name, "") if self.payees and not namesakes else ("", name)


def _new_name(line: Line) -> str:
    return tidy(line.counterparty or without_stated(line.description, line.currency))


def _name(example: Example) -> str:
    return example.entry.payee or ("" if _is_bank_text(example) else example.entry.narration)


def namesakes_of(line: Line, alike: Sequence[tuple[Example, float]]) -> list[Example]:
    """Returns the past entries that bear the name of this line's payee. A text that is merely similar names no one."""
    is_anonymous = names_no_payee(line)
    examples = [example for example, _ in alike if not is_anonymous or example.bank.number == line.amount]
    text = gist(line.counterparty or line.description)
    named = ((name, example) for example in examples if (name := _name(example)) and is_printed(name, text))
    printed = next((name for name, example in named if not _is_another_name(name, line, example, examples)), "")
    # A name that the bank does not print is safe only if this very text has always meant it.
    parties = (_name(example) for example in examples if _is_same_party(line, example))
    latest = next(parties, "")
    same = [latest, *parties] if latest not in ("", printed) else []
    is_nickname = len(set(same[:3])) == 1 and (not printed or printed in same)
    name = latest if is_nickname else printed
    return [example for example in examples if name and _name(example) == name]


def _is_another_name(name: str, line: Line, example: Example, alike: Sequence[Example]) -> bool:
    """Returns whether the example's name, which the line prints, is only a word of another merchant's name."""
    text = line.counterparty or line.description
    same_way = (e for e in alike if e.bank.account == line.account and e.bank.number * line.amount > 0)
    usual = {e.bank_text for e in same_way if e.bank_text}
    return is_other_trade(name, gist(text), example) or is_inside_a_name(name, text, usual)


def _is_same_party(line: Line, example: Example) -> bool:
    """Returns whether the example's bank text names the line's counterparty or, without one, has the line's words."""
    ours, theirs = telling_words(line.counterparty or line.description), telling_words(example.text)
    if line.counterparty:
        return bool(ours) and set(ours) <= set(theirs)
    short, long = (ours, theirs) if len(ours) <= len(theirs) else (theirs, ours)
    return short == long or (len(short) > 1 and short == long[: len(short)])  # a format may leave the town out


@lru_cache(maxsize=10_000)  # each line is compared with a few dozen examples, which recur
def telling_words(text: str) -> tuple[str, ...]:
    """Returns the text's words without those that the bank adds."""
    return _telling_words_of(digit_pattern(text))


@lru_cache(maxsize=10_000)
def _telling_words_of(pattern: bytes) -> tuple[str, ...]:
    return tuple(word for word in gist(pattern.decode()).split() if word not in BANK_WORDS)
