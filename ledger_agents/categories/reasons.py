"""Words the reason for a suggested account."""

from functools import lru_cache

from ledger_agents.categories.features import SAME
from ledger_agents.categories.merchant_kinds import is_named_for
from ledger_agents.categories.payees import telling_words
from ledger_agents.categories.predict import RELATED, Guess
from ledger_agents.domain.category_rule import CategoryRule
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import Example
from ledger_agents.history.text import abbreviated, account_gist, gist

_LONGEST_RUN = 50  # a longer one may not have been looked at in full
_SAME_PAYEE = 0.6  # in likeness
_STEM = 5  # letters in which two forms of a word agree
_NO_NAMES = frozenset({"the", "www", "der", "die", "das", "les", "los", "las", "and", "und"})

Words = tuple[str, ...]


def for_guess(line: Line, guess: Guess) -> str:
    return evidence_for(line, guess) or f"No similar entry. {guess.account} is only a guess"


def evidence_for(line: Line, guess: Guess) -> str:
    """Returns what speaks for the account, or nothing if it is only a guess."""
    account = guess.account
    if guess.purchase:
        return f"Pays back {guess.purchase.entry}, which was booked to {account}"
    if example := _precedent(line, guess):
        latest = str(example.entry)
        if not (example.entry.payee or example.entry.narration):
            latest += f' "{example.text}"'
        if guess.run > 1:
            return f"Booked to {account} the last {min(guess.run, _LONGEST_RUN)} times, as in {latest}"
        if guess.price_run > 1:
            return f"Booked to {account} the last {min(guess.price_run, _LONGEST_RUN)} times it was for this amount"
        if guess.likeness >= _SAME_PAYEE and guess.times and guess.out_of > 1:
            return f"{guess.times} of {guess.out_of} similar entries went to {account}, such as {latest}"
        return f"Similar to {latest}, which was booked to {account}"
    if guess.named_for_kind:
        return f"No similar entry. It looks like {guess.kind}, which suits {account}"
    if guess.usual_for_kind:
        return f"No similar entry. It looks like {guess.kind}, and you have booked others to {account}"
    if guess.named and (word := _word_in_name(line, account)):
        return f'No similar entry, but "{word}" in its text suggests {account}'
    return ""


def _precedent(line: Line, guess: Guess) -> Example | None:
    """Returns the latest past entry that is evidence for the guess. A shared town or bank's wording is none."""
    if guess.likeness < RELATED or not guess.precedents:
        return None
    if guess.likeness >= SAME:
        return guess.precedents[0]
    ours = telling_words(line.counterparty or line.description)
    return next((e for e in guess.precedents if _shares_name(ours, telling_words(e.text), e.entry.payee)), None)


@lru_cache(maxsize=1_000)  # an account's precedents are mostly worded alike
def _shares_name(ours: Words, theirs: Words, payee: str) -> bool:
    """Returns whether the name that begins either text is in the other, or the payee is there abbreviated."""
    return any(
        _begins_in(ours, words) or _begins_in(words, ours)
        for words in (theirs, telling_words(payee), telling_words(abbreviated(payee)))
    )


def _begins_in(text: Words, other: Words) -> bool:
    """Returns whether the other text has the start of the text's name. Banks drop spaces and cut words short."""
    name = [word for word in text if word not in _NO_NAMES]
    if not name:
        return False
    start = "".join(name)[:_STEM]
    return (len(name[0]) > 2 and name[0] in other) or any(
        "".join(other[at:]).startswith(start) for at, word in enumerate(other) if word[0] == start[0]
    )


def _word_in_name(line: Line, account: str) -> str:
    """Returns a word of the line that the account's name has too, or that is of the trade that the name tells."""
    stems = {word[:_STEM].removesuffix("s") for word in account_gist(account).split()} - _NO_NAMES
    for word in gist(line.description).split():
        if (len(word) > 2 and word[:_STEM].removesuffix("s") in stems) or is_named_for(word, account):
            return word
    return ""


def for_rule(rule: CategoryRule) -> str:
    tests = ", ".join(f"{name}: {value}" for name, value in rule.tests().items())
    return f"Your rule ({tests}) says {rule.account}"
