"""Turns a ledger's past entries back into statement lines, to measure the suggestions against the user's choices."""

import datetime as dt
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec

from ledger_agents.domain.books import Books
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import Example, example_of, is_confirmed, payee_of, postings_to


@dataclass(frozen=True, slots=True)
class PastPeriod:
    books: Books  # as they stood before it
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
    for day, start, end in zip(first_days, cuts, [*cuts[1:], len(examples)], strict=True):
        if start < end:
            known = books.transactions[: bisect_left(books.transactions, day, key=lambda entry: entry.date)]
            before = msgspec.structs.replace(books, transactions=known, generated=(), superseded=frozenset())
            yield PastPeriod(before, examples[start:end])
