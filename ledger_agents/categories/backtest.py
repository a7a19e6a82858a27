"""Turns a ledger's past entries back into statement lines, to measure the suggestions against the user's choices."""

import datetime as dt
from bisect import bisect, bisect_left
from collections.abc import Collection, Iterator, Sequence
from operator import attrgetter

import msgspec
from msgspec import Struct

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Line
from ledger_agents.history.owed_accounts import owed_accounts
from ledger_agents.history.postings import Example, example_of, is_confirmed, payee_of, postings_to

_DATE = attrgetter("date")


class PastPeriod(Struct, frozen=True):
    books: Books  # as they stood before it, with the invoices and bills that came during it
    examples: Sequence[Example]  # what the user went on to book

    @property
    def lines(self) -> list[Line]:
        return [_line(example, str(number)) for number, example in enumerate(self.examples)]


def _line(example: Example, key: str) -> Line:
    """Returns the example's bank line. Where no bank text was kept, the payee stands in, which is easier to place."""
    entry, bank = example.entry, example.bank
    text = example.bank_text or payee_of(entry)
    return Line(entry.date, bank.number, bank.currency, text, bank.account, key=key)


def examples_on(account: str, books: Books, rules: Rules) -> list[Example]:
    """Returns the account's confirmed examples, oldest first."""
    postings = postings_to(books, account)
    found = (example_of(entry, bank) for entry, bank in postings if is_confirmed(entry, rules.is_placeholder))
    return [example for example in found if example]


def periods(books: Books, examples: Sequence[Example], first_days: Sequence[dt.date]) -> Iterator[PastPeriod]:
    """Yields a period from each of the days to the next. The last runs to the end."""
    cuts = [bisect_left(examples, day, key=lambda example: example.entry.date) for day in first_days]
    owed = owed_accounts(books)
    for day, start, end in zip(first_days, cuts, [*cuts[1:], len(examples)], strict=True):
        if start < end:
            last = examples[end - 1]
            first, stop = (
                bisect_left(books.transactions, day, key=_DATE),
                bisect(books.transactions, last.entry.date, key=_DATE),
            )
            # The period's invoices and bills were typed before its statement came.
            typed = (entry for entry in books.transactions[first:stop] if _is_item(entry, owed, last.bank.account))
            known = (*books.transactions[:first], *typed)
            before = msgspec.structs.replace(books, transactions=known, generated=(), superseded=frozenset())
            yield PastPeriod(before, examples[start:end])


def _is_item(entry: Transaction, owed: Collection[str], replayed: str) -> bool:
    """Whether the entry changes what is owed, and is none of the entries that are to be predicted."""
    accounts = {posting.account for posting in entry.postings}
    return replayed not in accounts and not accounts.isdisjoint(owed)
