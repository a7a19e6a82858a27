"""Reads a ledger's past postings: the payee of each, and the account at the other end of the money.

2025-03-28 * "Acme Ltd" "Pay 03/25"         payee key: acme ltd
  Assets:Bank       2240.00 USD             the posting that a statement shows
  Income:Salary    -3000.00 USD             its main account
  Expenses:Tax       760.00 USD
"""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import islice

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Posting, Transaction
from ledger_agents.domain.record import Record
from ledger_agents.domain.rules import Rules
from ledger_agents.history.owed_accounts import owed_accounts
from ledger_agents.history.text import stem

MAX_EXAMPLES = 40_000  # older examples would cost time and change next to nothing
GUESS_FLAG = "!"


def postings_to(books: Books, account: str) -> Iterator[tuple[Transaction, Posting]]:
    """Yields the account's written postings with their entries, oldest first."""
    return ((entry, entry.postings[index]) for entry, index in books.postings.get(account, ()))


def payee_of(entry: Transaction) -> str:
    """Returns the payee, or else the narration: Beancount takes a lone string for that, and people name the shop."""
    return entry.payee or entry.narration


def payee_key(entry: Transaction) -> str:
    """Returns the payee without the case, accents and references that differ from one entry to the next."""
    return stem(payee_of(entry))


def main_account(entry: Transaction, account: str) -> str:
    """Returns the account that most of `account`'s money in the entry went to or came from."""
    others = _other_postings(entry, account)
    if len(others) < 2:
        return others[0].account if others else account
    return _main_among(others, sum((p.number for p in entry.postings if p.account == account), Decimal(0)))


def _other_postings(entry: Transaction, account: str) -> tuple[Posting, ...]:
    postings = entry.postings
    if len(postings) == 2 and postings[0].account != postings[1].account:  # nearly all, so worth a short cut
        return postings[1:] if postings[0].account == account else postings[:1]
    return tuple(posting for posting in postings if posting.account != account)


def _main_among(others: Sequence[Posting], amount: Decimal) -> str:
    """Returns the account of the posting that weighs most against the amount."""
    if len(others) == 1:
        return others[0].account
    return min(others, key=lambda posting: (posting.weight or posting).number * amount).account


class Example(Record, frozen=True):
    """A past entry as a lesson in how to book a bank line."""

    entry: Transaction
    bank: Posting  # the posting that a statement shows
    others: tuple[Posting, ...]  # the postings to other accounts
    account: str  # the main account

    @property
    def bank_text(self) -> str:
        return self.bank.marks[0].text if self.bank.marks else ""

    @property
    def text(self) -> str:
        return self.bank_text or self.entry.narration

    @property
    def accounts(self) -> frozenset[str]:
        return frozenset(posting.account for posting in self.others)


def is_confirmed(entry: Transaction, is_placeholder: Callable[[str], bool]) -> bool:
    """Returns whether a person stands behind the entry's accounts. To learn from our own guesses would harden them."""
    for posting in entry.postings:
        if is_placeholder(posting.account):
            return False
    return entry.flag != GUESS_FLAG


def example_of(entry: Transaction, bank: Posting) -> Example | None:
    """Returns the entry as seen from one of its postings, or None if no money moves to another account."""
    others = _other_postings(entry, bank.account)
    return Example(entry, bank, others, _main_among(others, bank.number)) if others and bank.number else None


def latest_examples(books: Books, rules: Rules) -> list[Example]:
    """Returns the examples of all the user's own accounts, newest first."""
    return list(islice(_examples(books, rules), MAX_EXAMPLES))


def _examples(books: Books, rules: Rules) -> Iterator[Example]:
    # An invoice moves no money, so it is no model for a bank line.
    owed, is_placeholder = owed_accounts(books), cache(rules.is_placeholder)
    is_own = cache(lambda account: books.is_own(account) and account not in owed)
    for entry in reversed(books.transactions):
        for bank in entry.postings if is_confirmed(entry, is_placeholder) else ():
            if is_own(bank.account) and not bank.cost and (example := example_of(entry, bank)):
                yield example
