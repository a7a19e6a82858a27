"""Indexes a ledger's past by account, payee and currency. Each index is built when a check first asks for it."""

import datetime as dt
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, cached_property
from operator import attrgetter

from ledger_agents.checks.series import Series
from ledger_agents.checks.validity import places
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Commodity, Open, Posting, Price, Transaction
from ledger_agents.history.postings import payee_of, postings_to
from ledger_agents.history.prices import Dated, PriceTable
from ledger_agents.history.text import all_words

DATE = attrgetter("date")
NAME_WORDS = 2  # a bank or a typist seldom changes a name's first two words
CENT_PLACES = 2
MOSTLY = 20  # amounts in cents for each that has more places, in a currency that counts in cents


def in_cents(number: Decimal) -> bool:
    return places(number.normalize()) <= CENT_PLACES


class Usual:
    def __init__(self, books: Books) -> None:
        self.books = books
        self._name = cache(lambda text: " ".join(all_words(text)))
        self.of_account = cache(self._of_account)
        self.of_payee = cache(self._of_payee)
        self.unconfirmed = cache(self._unconfirmed)
        self.sizes = cache(self._sizes)
        self.currencies_of = cache(
            lambda account: Counter(posting.currency for _, posting in postings_to(self.books, account))
        )
        self.partners = cache(self._partners)
        self._spellings = cache(self._names_by_start)
        self.prices = PriceTable(books).prices
        self.counts_in_cents = cache(self._counts_in_cents)

    def name(self, entry: Transaction) -> str:
        """Returns the payee's words. Unlike `payee_key` it keeps single letters, so that Flat A is not Flat B."""
        return self._name(payee_of(entry))

    def known_name(self, entry: Transaction, account: str) -> str:
        """Returns the entry's name. A new spelling counts as the account's known one that starts the same."""
        name = self.name(entry)
        if name and name not in self.by_name:
            return self._spellings(account).get(tuple(name.split()[:NAME_WORDS]), name)
        return name

    def with_payee(self, entry: Transaction, posting: Posting) -> Series:
        """Returns the payee's amounts in the posting's account."""
        return (
            self.of_payee(self.known_name(entry, posting.account)).get((posting.account, posting.currency)) or Series()
        )

    def amounts(self, account: str, currency: str, name: str) -> Series:
        """Returns the account's amounts; with a name, only that payee's."""
        return self.of_payee(name).get((account, currency), Series()) if name else self.of_account(account, currency)

    def _unconfirmed(self, account: str, currency: str, name: str) -> Series:
        """Returns the part of `amounts` whose entries no bank has cleared."""
        named = ((entry, posting) for entry in self.by_name.get(name, ()) for posting in entry.postings)
        return Series(
            (entry.date, posting.number)
            for entry, posting in (named if name else postings_to(self.books, account))
            if (posting.account, posting.currency) == (account, currency) and not any(p.marks for p in entry.postings)
        )

    def _names_by_start(self, account: str) -> dict[tuple[str, ...], str]:
        counts = Counter(self.name(entry) for entry, _ in postings_to(self.books, account))
        return {tuple(name.split()[:NAME_WORDS]): name for name, _ in reversed(counts.most_common())}

    def purpose_postings(self, entry: Transaction) -> list[Posting]:
        """Returns the postings that say what the money was for: all in a transfer, and none in a sale of lots."""
        if any(
            posting.cost and posting.number < 0 and (posting.account, posting.currency) in self.books.held_at_cost
            for posting in entry.postings
        ):
            return []
        postings = [
            posting for posting in net_postings(entry) if not posting.cost or not self.books.is_own(posting.account)
        ]
        far = [self._in_known_currency(posting) for posting in postings if not self.books.is_own(posting.account)]
        return far or ([] if any(posting.cost for posting in entry.postings) else postings)

    def _in_known_currency(self, posting: Posting) -> Posting:
        if posting.weight and not self.of_account(posting.account, posting.currency):
            return Posting(posting.account, posting.weight.number, posting.weight.currency)
        return posting

    def _partners(self, account: str) -> set[str]:
        return {posting.account for entry, _ in postings_to(self.books, account) for posting in entry.postings}

    def _of_account(self, account: str, currency: str) -> Series:
        return Series(
            (entry.date, posting.number)
            for entry, posting in postings_to(self.books, account)
            if posting.currency == currency
        )

    @cached_property
    def by_name(self) -> dict[str, list[Transaction]]:
        found = defaultdict(list)
        for entry in self.books.transactions:
            found[self.name(entry)].append(entry)
        found.pop("", None)
        return dict(found)

    def _of_payee(self, name: str) -> dict[tuple[str, str], Series]:
        """Returns a payee's amounts, by account and currency."""
        found: dict[tuple[str, str], list[Dated]] = defaultdict(list)
        for entry in self.by_name.get(name, ()):
            for posting in entry.postings:
                found[posting.account, posting.currency].append((entry.date, posting.number))
        return {key: Series(amounts) for key, amounts in found.items()}

    def latest(self, today: dt.date) -> dt.date | None:
        """Returns the date of the latest transaction that is not in the future."""
        count = bisect_right(self.books.transactions, today, key=DATE)
        return self.books.transactions[count - 1].date if count else None

    def _all_postings(self, currency: str) -> Iterator[Posting]:
        return (
            posting for entry in self.books.transactions for posting in entry.postings if posting.currency == currency
        )

    def _sizes(self, currency: str) -> list[Decimal]:
        """Returns the sizes of all the currency's postings, largest first."""
        return sorted((abs(posting.number) for posting in self._all_postings(currency)), reverse=True)

    def _counts_in_cents(self, currency: str) -> bool:
        """Returns whether the currency's typed amounts hardly ever have more than two decimal places."""
        counts = Counter(in_cents(posting.number) for posting in self._all_postings(currency) if not posting.elided)
        return counts[True] > counts[False] * MOSTLY

    @cached_property
    def currencies(self) -> set[str]:
        books = self.books
        declared = {d.currency for d in books.directives if isinstance(d, Commodity | Price)}
        declared |= {currency for d in books.of_kind(Open) for currency in d.currencies}
        used = {posting.currency for entry in books.transactions for posting in entry.postings}
        return declared | used | set(books.options.operating_currencies)


def net_postings(entry: Transaction) -> list[Posting]:
    """Returns the postings added up by account, without zeros, so that splitting a posting changes no check."""
    merged: dict[object, Posting] = {}
    for posting in entry.postings:
        key = posting if posting.weight else (posting.account, posting.currency)
        merged[key] = posting.replace(number=posting.number + merged[key].number) if key in merged else posting
    return [posting for posting in merged.values() if posting.number]
