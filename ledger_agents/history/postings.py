"""What the ledger teaches: each time that money left or reached one of the user's accounts, and why."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Posting, Transaction
from ledger_agents.domain.record import Record
from ledger_agents.domain.rules import Rules

MAX_EXAMPLES = 40_000  # older ones would cost time and change next to nothing
GUESS_FLAG = "!"


class Example(Record, frozen=True):
    entry: Transaction
    bank: Posting  # the leg that a statement shows
    legs: tuple[Posting, ...]  # the others
    account: str  # the one that takes most of the money

    @property
    def bank_text(self) -> str:
        return self.bank.marks[0].text if self.bank.marks else ""

    @property
    def text(self) -> str:
        return self.bank_text or self.entry.narration

    @property
    def accounts(self) -> frozenset[str]:
        return frozenset(leg.account for leg in self.legs)


def teaches(entry: Transaction, is_placeholder: Callable[[str], bool]) -> bool:
    """Whether a person stands behind its accounts. To learn from our own guesses would harden them."""
    for leg in entry.postings:
        if is_placeholder(leg.account):
            return False
    return entry.flag != GUESS_FLAG


def example_of(entry: Transaction, bank: Posting) -> Example | None:
    postings = entry.postings
    legs: tuple[Posting, ...]
    if len(postings) == 2 and postings[0].account != postings[1].account:  # nearly all, so worth a short cut
        legs = postings[1:] if postings[0].account == bank.account else postings[:1]
    else:
        legs = tuple(leg for leg in postings if leg.account != bank.account)
    if not legs or not bank.number:
        return None
    if len(legs) == 1:
        return Example(entry, bank, legs, legs[0].account)
    main = min(legs, key=lambda leg: (leg.weight or leg).number * bank.number)
    return Example(entry, bank, legs, main.account)


def latest_examples(books: Books, rules: Rules) -> list[Example]:
    """Newest first."""
    return list(islice(_examples(books, rules), MAX_EXAMPLES))


def _examples(books: Books, rules: Rules) -> Iterator[Example]:
    is_own, is_placeholder = cache(books.is_own), cache(rules.is_placeholder)
    for entry in reversed(books.transactions):
        for bank in entry.postings if teaches(entry, is_placeholder) else ():
            if is_own(bank.account) and not bank.cost and (example := example_of(entry, bank)):
                yield example
