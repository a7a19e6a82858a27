"""A loaded ledger: its bytes, its entries, its errors, and the indexes that every agent needs."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import Literal, Self, TypeVar

import msgspec

from ledger_agents.domain.balances import Movement, RunningBalance
from ledger_agents.domain.entries import Balance, Close, Directive, Entry, Meta, Money, Open, Transaction, within
from ledger_agents.domain.funds import find_funds, reported
from ledger_agents.domain.mark_index import MarkIndex
from ledger_agents.domain.record import Record, digest, sha256

Kind = Literal["assets", "liabilities", "equity", "income", "expenses"]
KINDS: tuple[Kind, ...] = ("assets", "liabilities", "equity", "income", "expenses")
_D = TypeVar("_D", bound=Directive)


class Options(Record, frozen=True):
    title: str = ""
    roots: tuple[str, ...] = ("Assets", "Liabilities", "Equity", "Income", "Expenses")  # in the order of KINDS
    operating_currencies: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()  # absolute folders
    plugins: tuple[str, ...] = ()
    includes: tuple[str, ...] = ()  # absolute glob patterns
    rest: str = ""  # a digest of all other options
    booking: str = "STRICT"  # how sales choose lots, where an account's `open` does not say
    reads_anything: bool = False  # some plugin may depend on more than the ledger's text


class LoadError(Record, frozen=True):
    kind: str  # the name of Beancount's error class
    message: str
    file: str = ""
    line: int = 0
    account: str = ""  # of a failing balance assertion
    excess: Money | None = None  # by how much that assertion fails


class Account(Record, frozen=True):
    name: str
    opened: dt.date
    closed: dt.date | None = None
    currencies: tuple[str, ...] = ()  # empty: any
    meta: Meta = ()
    automatic: bool = False  # opened by a plugin such as auto_accounts

    def is_open(self, date: dt.date) -> bool:
        return self.opened <= date and (self.closed is None or date <= self.closed)

    def takes(self, currency: str) -> bool:
        return not self.currencies or currency in self.currencies


class Books(msgspec.Struct, frozen=True, dict=True):
    main: str
    files: dict[str, bytes]  # by absolute path: the very bytes that were parsed
    options: Options
    transactions: tuple[Transaction, ...]  # as written, before plugins; by date, file and line
    directives: tuple[Directive, ...]  # likewise, and those that plugins added
    generated: tuple[Transaction, ...] = ()  # what pads and plugins added, or made of a written transaction
    superseded: frozenset[int] = frozenset()  # indexes of the transactions that plugins replaced
    errors: tuple[LoadError, ...] = ()
    infers_currencies: bool = False  # some number has no currency, so booking takes it from the account's balance
    documents_digest: str = ""  # of the `documents` folders and files, as the load found them

    def with_errors(self, errors: tuple[LoadError, ...]) -> Self:
        """Returns the books with these errors. The indexes do not depend on the errors, and are kept."""
        checked = msgspec.structs.replace(self, errors=errors)
        checked.__dict__.update(self.__dict__)
        return checked

    @cached_property
    def hashes(self) -> dict[str, str]:
        return {path: sha256(data) for path, data in self.files.items()}

    @cached_property
    def digest(self) -> str:
        return digest(self.hashes)

    def fingerprint(self) -> str:
        """Returns a digest of everything loaded. The order of errors and generated entries does not count."""
        unordered = [sorted(map(msgspec.msgpack.encode, each)) for each in (self.errors, self.generated)]
        return digest([self.digest, unordered, msgspec.structs.replace(self, files={}, errors=(), generated=())])

    @cached_property
    def booked(self) -> tuple[Transaction, ...]:
        """The transactions that Beancount reports, after pads and plugins, by date."""
        if not self.generated and not self.superseded:
            return self.transactions
        kept = [t for index, t in enumerate(self.transactions) if index not in self.superseded]
        return tuple(sorted([*kept, *self.generated], key=lambda t: t.date))

    @cached_property
    def accounts(self) -> dict[str, Account]:
        closed = {d.account: d.date for d in reversed(self.of_kind(Close))}
        first_opens = {d.account: d for d in reversed(self.of_kind(Open))}
        return {
            name: Account(name, d.date, closed.get(name), d.currencies, d.meta, automatic=not d.file)
            for name, d in sorted(first_opens.items())
        }

    @cached_property
    def postings(self) -> dict[str, list[tuple[Transaction, int]]]:
        """Each account's written postings by date, as a transaction and an index into its postings."""
        found: dict[str, list[tuple[Transaction, int]]] = defaultdict(list)
        for transaction in self.transactions:
            for index, posting in enumerate(transaction.postings):
                found[posting.account].append((transaction, index))
        return dict(found)

    def mark_index(self, account: str) -> MarkIndex:
        if account not in self._mark_indexes:
            self._mark_indexes[account] = MarkIndex(self.postings.get(account, ()))
        return self._mark_indexes[account]

    @cached_property
    def _mark_indexes(self) -> dict[str, MarkIndex]:
        return {}

    @cached_property
    def held_at_cost(self) -> set[tuple[str, str]]:
        """Each account and commodity that has a posting with a lot."""
        return {(p.account, p.currency) for entry in self.transactions for p in entry.postings if p.lot}

    def funds_of(self, account: str) -> tuple[str, ...]:
        """Returns the sub-accounts that a statement for the account covers, because they share its money."""
        if account not in self.known_funds:
            self.known_funds[account] = find_funds(self, account)
        return self.known_funds[account]

    def bank_postings(self, account: str) -> list[tuple[Transaction, int]]:
        """Returns the written postings that a statement for the account reports, by date.

        Its funds' postings are included, except for moves between funds. A line may clear several postings of an entry.
        """
        if not (funds := self.funds_of(account)):
            return self.postings.get(account, [])
        if account not in self._bank_postings:
            names = frozenset((account, *funds))
            self._bank_postings[account] = [(t, index) for t in self.transactions for index in reported(t, names)]
        return self._bank_postings[account]

    def bank_balance(self, account: str, currency: str, before: dt.date) -> Decimal:
        """Returns the booked balance of the account and its funds at the start of a day."""
        return sum((self.balance(name, currency, before) for name in (account, *self.funds_of(account))), Decimal(0))

    @cached_property
    def reconciled_accounts(self) -> set[str]:
        """The accounts that have an assertion with a bank's balance."""
        return {d.account for d in self.of_kind(Balance) if any(key == "bank_balance" for key, _ in d.meta)}

    @cached_property
    def known_funds(self) -> dict[str, tuple[str, ...]]:
        """The cache of `funds_of`. Books that are derived from these books take the cache over."""
        return {}

    @cached_property
    def combined(self) -> dict[tuple[str, ...], "Books"]:
        """A cache of these books with some accounts' funds combined, by those accounts."""
        return {}

    @cached_property
    def _bank_postings(self) -> dict[str, list[tuple[Transaction, int]]]:
        return {}

    def entries(self) -> Iterator[Entry]:
        yield from self.transactions
        yield from self.directives

    def of_kind(self, kind: type[_D]) -> list[_D]:
        return [directive for directive in self.directives if isinstance(directive, kind)]

    def kind_of(self, account: str) -> Kind | None:
        root = account.partition(":")[0]
        return KINDS[self.options.roots.index(root)] if root in self.options.roots else None

    def is_own(self, account: str) -> bool:
        """Whether money can rest in the account, so that a bank could send a statement for it."""
        return self.kind_of(account) in ("assets", "liabilities")

    def balance(self, account: str, currency: str, before: dt.date, *, children: bool = False) -> Decimal:
        """Returns the booked balance at the start of a day. A `balance` assertion counts the `children`."""
        names = [name for name in self._movements if within(name, account)] if children else [account]
        total = Decimal(0)
        for name in names:
            if running := self._running(name).get(currency):
                total += running.at_start_of(before)
        return total

    def closing_balances(self, account: str, day: dt.date) -> dict[str, Decimal]:
        """Returns the account's own balance at the end of a day, in each currency that it has held by then."""
        return {currency: its.at_end_of(day) for currency, its in self._running(account).items() if its.dates[0] <= day}

    def is_exact(self, account: str) -> bool:
        """Whether Beancount's own sum for an assertion on the account equals `balance` to the last digit."""
        return not any(within(name, account) for name in self._inexact)

    @cached_property
    def _inexact(self) -> set[str]:
        return {posting.account for entry in self.booked for posting in entry.postings if posting.inexact}

    @cached_property
    def _movements(self) -> dict[str, list[tuple[Transaction, int]]]:
        if self.booked is self.transactions:
            return self.postings
        return msgspec.structs.replace(self, transactions=self.booked).postings

    @cached_property
    def _running_balances(self) -> dict[str, dict[str, RunningBalance]]:
        return {}

    def _running(self, account: str) -> dict[str, RunningBalance]:
        """Returns the account's running balance in each currency."""
        if account not in self._running_balances:
            movements: dict[str, list[Movement]] = defaultdict(list)
            for entry, index in self._movements.get(account, ()):
                posting = entry.postings[index]
                movements[posting.currency].append((entry.date, posting.number))
            self._running_balances[account] = {currency: RunningBalance(its) for currency, its in movements.items()}
        return self._running_balances[account]
