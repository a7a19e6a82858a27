"""What a ledger's past says is usual. Each index is built when a check first asks for it."""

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
NAME_WORDS = 2  # a bank or a typist seldom changes the first two
CENT_PLACES = 2
MOSTLY = 20  # to one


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
        self.currencies_of = cache(lambda account: Counter(leg.currency for _, leg in postings_to(self.books, account)))
        self.partners = cache(self._partners)
        self._spellings = cache(self._names_by_start)
        self.prices = PriceTable(books).prices
        self.counts_in_cents = cache(self._counts_in_cents)

    def name(self, entry: Transaction) -> str:
        """Who the entry is with, without the digits and letter case that differ from one entry to the next."""
        return self._name(payee_of(entry))

    def known_name(self, entry: Transaction, account: str) -> str:
        """Returns the entry's name. A new spelling counts as the account's known one that starts the same."""
        name = self.name(entry)
        if name and name not in self.by_name:
            return self._spellings(account).get(tuple(name.split()[:NAME_WORDS]), name)
        return name

    def with_payee(self, entry: Transaction, leg: Posting) -> Series:
        """The payee's amounts in the leg's account."""
        return self.of_payee(self.known_name(entry, leg.account)).get((leg.account, leg.currency)) or Series()

    def amounts(self, account: str, currency: str, name: str) -> Series:
        """Returns the account's amounts; with a name, only that payee's."""
        return self.of_payee(name).get((account, currency), Series()) if name else self.of_account(account, currency)

    def _unconfirmed(self, account: str, currency: str, name: str) -> Series:
        """Returns those of `amounts` whose entries no bank has cleared."""
        named = ((entry, leg) for entry in self.by_name.get(name, ()) for leg in entry.postings)
        return Series(
            (entry.date, leg.number)
            for entry, leg in (named if name else postings_to(self.books, account))
            if (leg.account, leg.currency) == (account, currency) and not any(p.marks for p in entry.postings)
        )

    def _names_by_start(self, account: str) -> dict[tuple[str, ...], str]:
        counts = Counter(self.name(entry) for entry, _ in postings_to(self.books, account))
        return {tuple(name.split()[:NAME_WORDS]): name for name, _ in reversed(counts.most_common())}

    def purpose_postings(self, entry: Transaction) -> list[Posting]:
        """The legs that say what the money was for; in a transfer, all. A gain can go either way and be any size."""
        if any(leg.cost and leg.number < 0 and (leg.account, leg.currency) in self.at_cost for leg in entry.postings):
            return []
        legs = [leg for leg in net_legs(entry) if not leg.cost or not self.books.is_own(leg.account)]
        far = [self._in_known_currency(leg) for leg in legs if not self.books.is_own(leg.account)]
        return far or ([] if any(leg.cost for leg in entry.postings) else legs)

    def _in_known_currency(self, leg: Posting) -> Posting:
        if leg.weight and not self.of_account(leg.account, leg.currency):
            return Posting(leg.account, leg.weight.number, leg.weight.currency)
        return leg

    @cached_property
    def at_cost(self) -> set[tuple[str, str]]:
        """The accounts and currencies that are held in lots."""
        return {(leg.account, leg.currency) for entry in self.books.transactions for leg in entry.postings if leg.cost}

    def _partners(self, account: str) -> set[str]:
        return {leg.account for entry, _ in postings_to(self.books, account) for leg in entry.postings}

    def _of_account(self, account: str, currency: str) -> Series:
        return Series(
            (entry.date, leg.number) for entry, leg in postings_to(self.books, account) if leg.currency == currency
        )

    @cached_property
    def by_name(self) -> dict[str, list[Transaction]]:
        found = defaultdict(list)
        for entry in self.books.transactions:
            found[self.name(entry)].append(entry)
        found.pop("", None)
        return dict(found)

    def _of_payee(self, name: str) -> dict[tuple[str, str], Series]:
        """A payee's amounts, by account and currency."""
        found: dict[tuple[str, str], list[Dated]] = defaultdict(list)
        for entry in self.by_name.get(name, ()):
            for leg in entry.postings:
                found[leg.account, leg.currency].append((entry.date, leg.number))
        return {key: Series(amounts) for key, amounts in found.items()}

    def latest(self, today: dt.date) -> dt.date | None:
        """The date of the latest transaction that is not in the future."""
        count = bisect_right(self.books.transactions, today, key=DATE)
        return self.books.transactions[count - 1].date if count else None

    def _all_legs(self, currency: str) -> Iterator[Posting]:
        return (leg for entry in self.books.transactions for leg in entry.postings if leg.currency == currency)

    def _sizes(self, currency: str) -> list[Decimal]:
        """Returns the sizes of all the currency's postings, largest first."""
        return sorted((abs(leg.number) for leg in self._all_legs(currency)), reverse=True)

    def _counts_in_cents(self, currency: str) -> bool:
        """Whether the currency's typed amounts hardly ever have more than two decimal places."""
        counts = Counter(in_cents(leg.number) for leg in self._all_legs(currency) if not leg.elided)
        return counts[True] > counts[False] * MOSTLY

    @cached_property
    def currencies(self) -> set[str]:
        books = self.books
        declared = {d.currency for d in books.directives if isinstance(d, Commodity | Price)}
        declared |= {currency for d in books.of_kind(Open) for currency in d.currencies}
        used = {leg.currency for entry in books.transactions for leg in entry.postings}
        return declared | used | set(books.options.operating_currencies)


def net_legs(entry: Transaction) -> list[Posting]:
    """The legs with a plain amount added up by account, so that splitting one changes nothing. None is zero."""
    merged: dict[object, Posting] = {}
    for leg in entry.postings:
        key = leg if leg.weight else (leg.account, leg.currency)
        merged[key] = leg.replace(number=leg.number + merged[key].number) if key in merged else leg
    return [leg for leg in merged.values() if leg.number]
