"""Decides when a learnt account may be written unattended. The aim is at most one wrong in a hundred."""

import re
from collections.abc import Sequence
from decimal import Decimal

from ledger_agents.categories.features import SAME
from ledger_agents.categories.payees import names_no_payee
from ledger_agents.categories.predict import Prediction
from ledger_agents.categories.splits import Postings
from ledger_agents.domain.entries import Posting
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import Example
from ledger_agents.history.text import gist

MIN_CONFIDENCE = 0.97  # the least sure of the sure; most lie far above it
MIN_RUN = 6
MIN_EXAMPLES = 50  # in the whole ledger
MAX_SILENCE_DAYS = 400
AMOUNT_FACTOR = 2  # how far outside the payee's past amounts a line may lie

_NUMBER = re.compile(r"\d{3,}")


def is_sure(line: Line, prediction: Prediction, postings: Postings, examples: int) -> bool:
    """Returns whether the line continues a steady run. A confidence is not enough: it is fitted to other books."""
    guess = prediction.guesses[0]
    if guess.confidence < MIN_CONFIDENCE or examples < MIN_EXAMPLES:
        return False
    same_price = [example for example in guess.precedents if example.bank.number == line.amount]
    if _continues(line, postings, same_price[: guess.price_run]):
        return True
    if names_no_payee(line):
        return False
    return _continues(line, postings, guess.precedents[: guess.run]) or _continues(
        line, postings, _typed_run(line, prediction)
    )


def _typed_run(line: Line, prediction: Prediction) -> list[Example]:
    """Returns the entries, newest first, of a typed payee that the bank's text spells out and that has one account."""
    guess, text = prediction.guesses[0], f" {gist(line.description)} "
    spelt = {name for name in {e.entry.payee for e, _ in prediction.alike} if gist(name) and f" {gist(name)} " in text}
    named = [(example, likeness) for example, likeness in prediction.alike if example.entry.payee in spelt]
    if guess.times < guess.out_of or any(example.account != guess.account for example, _ in named):
        return []
    cleared = [likeness for example, likeness in named if example.bank.marks]
    if len(cleared) >= MIN_RUN or min(cleared, default=SAME) < SAME:  # the bank's own texts are better evidence
        return []
    run = [e for e, _ in named if e.bank.account == line.account and e.bank.number * line.amount > 0]
    # One word may be a platform, or part of another name, so it counts only with the very amount.
    run = [e for e in run if e.bank.number == line.amount or " " in gist(e.entry.payee)]
    return sorted(run, key=lambda example: example.entry.date, reverse=True)


def _continues(line: Line, postings: Postings, run: Sequence[Example]) -> bool:
    """Returns whether the run is long and recent, and the line is like its entries in size, split and numbers."""
    if len(run) < MIN_RUN:
        return False
    latest, sizes = run[:MIN_RUN], [abs(example.bank.number) for example in run]
    return (
        abs((line.date - run[0].entry.date).days) <= MAX_SILENCE_DAYS
        and min(sizes) <= abs(line.amount) * AMOUNT_FACTOR
        and abs(line.amount) <= max(sizes) * AMOUNT_FACTOR
        and all(_books_alike(example, postings) for example in latest)
        and _has_their_numbers(line, latest)
    )


def _books_alike(example: Example, postings: Postings) -> bool:
    """Returns whether the example has these postings. A bank reports no split, so only a constant split is sure."""
    if any(posting.is_estimate for posting in (*postings, *example.others)):
        return False
    if len(postings) == 1:
        return {(p.account, p.currency) for p in example.others} == {(postings[0].account, postings[0].currency)}
    return sorted(map(_figures, example.others)) == sorted(map(_figures, postings))


def _figures(posting: Posting) -> tuple[str, Decimal, str]:
    return posting.account, posting.number, posting.currency


def _has_their_numbers(line: Line, examples: Sequence[Example]) -> bool:
    """Returns whether the line has each number that all the examples have. It may tell two contracts apart."""
    printed = [example.bank_text for example in examples if example.bank_text]
    texts = printed if len(printed) > 1 else [example.text for example in examples]
    constant = set.intersection(*(set(_NUMBER.findall(text)) for text in texts))
    return constant <= set(_NUMBER.findall(line.description))
