"""Works out what is still owed to the user and by the user: invoices, bills, outlays and balances.

    2025-03-02 * "Fern Ltd" "Invoice 7" ^inv-7        2025-03-20 * "Fern Ltd" ^inv-7
      Assets:Receivable   600.00 USD                    Assets:Bank         250.00 USD
      Income:Design                                     Assets:Receivable

These leave one open item, of 350.00 USD. A payment goes to the items with its link, or else to its party's, or else
to the account's oldest. So an account's open items always add up to its balance.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, combinations

from msgspec import Struct

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Money, Posting, Transaction
from ledger_agents.history.owed_accounts import owed_accounts
from ledger_agents.history.postings import GUESS_FLAG, payee_key, postings_to

MOST_COMBINED = 10  # items whose every combination is tried


class OpenItem(Struct, eq=False):
    entry: Transaction  # the invoice, bill or outlay; for a balance, the account's latest entry
    account: str
    currency: str
    amount: Decimal  # what is left: positive if it is owed to the user
    is_balance: bool = False  # the account is paid as a whole, as VAT is
    is_guess: bool = False  # what is left depends on an entry that no one has confirmed

    def __str__(self) -> str:
        return f"the balance of {self.account}" if self.is_balance else str(self.entry)

    @property
    def owed(self) -> Money:
        return Money(abs(self.amount), self.currency)


class OpenItems:
    """A ledger's open items. `post` adds an entry that is not written yet."""

    def __init__(self, books: Books) -> None:
        self.books, self.accounts = books, owed_accounts(books)
        self.payments: dict[str, list[Transaction]] = defaultdict(list)  # by account: the entries that settled items
        self.paid_by: dict[int, list[Transaction]] = defaultdict(list)  # by a payment's `id`: its items' entries
        self._filed: dict[Hashable, dict[OpenItem, None]] = defaultdict(dict)  # each key's items, oldest first
        self._open: dict[OpenItem, list[Hashable]] = {}
        self._balances: dict[tuple[str, str], OpenItem] = {}
        for account in self.accounts:
            for entry, posting in postings_to(books, account):
                self._post(entry, posting)

    def __iter__(self) -> Iterator[OpenItem]:
        return (item for item in (*self._open, *self._balances.values()) if item.amount)

    def post(self, entry: Transaction, *, is_guess: bool = False) -> None:
        for posting in entry.postings:
            if posting.account in self.accounts:
                self._post(entry, posting, is_guess=is_guess)

    def reduce(self, item: OpenItem, amount: Decimal, *, is_guess: bool) -> None:
        item.amount -= amount
        item.is_guess |= is_guess
        if not item.amount:
            for key in self._open.pop(item, ()):
                del self._filed[key][item]

    def _post(self, entry: Transaction, posting: Posting, *, is_guess: bool = False) -> None:
        new = OpenItem(entry, posting.account, posting.currency, posting.number, is_guess=is_guess)
        if self.accounts[new.account] == "balance":
            new.is_balance = True
            if old := self._balances.get((new.account, new.currency)):
                new.amount += old.amount
            self._balances[new.account, new.currency] = new
            return
        for item in self._settled_by(new):
            part = min(item.amount, -new.amount, key=abs)
            self.reduce(item, part, is_guess=is_guess or entry.flag == GUESS_FLAG)
            new.is_guess |= item.is_guess
            new.amount += part
            self.paid_by[id(entry)].append(item.entry)
            if not new.amount:
                break
        if (
            new.amount != posting.number
            and self.is_payment(posting.account, posting.number)
            and self._moves_money(entry)
        ):
            self.payments[new.account].append(entry)
        if new.amount:
            self._open[new] = _keys(new, new.amount > 0)
            for key in self._open[new]:
                self._filed[key][new] = None

    def is_payment(self, account: str, amount: Decimal) -> bool:
        """Whether a posting of the amount lowers what is owed on the account."""
        return (amount < 0) == (self.books.kind_of(account) == "assets")

    def is_outlay(self, item: OpenItem) -> bool:
        """Whether the user paid the item's money out, and did not earn it."""
        kinds = {self.books.kind_of(posting.account) for posting in item.entry.postings}
        return item.amount > 0 and not item.is_balance and "income" not in kinds

    def _moves_money(self, entry: Transaction) -> bool:
        """Whether the entry is a payment, and no credit note or write-off."""
        return any(self.books.is_own(p.account) and p.account not in self.accounts for p in entry.postings)

    def _settled_by(self, new: OpenItem) -> Iterator[OpenItem]:
        """Yields the items that a posting may settle, best first. The caller uses each up before it takes the next."""
        *links, party, everyone = _keys(new, new.amount < 0)
        linked = list(dict.fromkeys(item for key in links for item in self._filed.get(key, ())))
        yield from next(adding_up(linked, -new.amount), linked)
        is_payment = self.is_payment(new.account, new.amount)
        if new.entry.links and not is_payment:
            return  # a new invoice stays whole, whatever its party has paid too much
        yield from next(adding_up(self._filed.get(party, ()), -new.amount), ())
        if new.entry.links and not self._moves_money(new.entry):
            is_payment = False  # a credit note is its own party's, even if that party owes nothing
        if is_payment and not self._filed.get(party):
            yield from next(adding_up(self._filed.get(everyone, ()), -new.amount), ())
        for key in (party, everyone) if is_payment and not linked else (party,):
            while items := self._filed.get(key):
                yield next(iter(items))


def _keys(item: OpenItem, is_debit: bool) -> list[Hashable]:
    """Returns the keys under which an item is filed: one for each link, then its party's, then its account's."""
    side = item.account, item.currency, is_debit
    return [*((side, "link", link) for link in item.entry.links), (side, "party", payee_key(item.entry)), side]


def adding_up(items: Iterable[OpenItem], amount: Decimal) -> Iterator[Sequence[OpenItem]]:
    """Yields the sets of items whose amounts make the given amount: single items first, and older before newer."""
    several: list[OpenItem] = []
    for item in items:
        several.append(item)
        if item.amount == amount:
            yield (item,)
    totals = list(accumulate(item.amount for item in several))
    if len(several) <= MOST_COMBINED:
        yield from (chosen for chosen in combinations_of(several) if sum(item.amount for item in chosen) == amount)
        return
    if amount in totals[1:]:
        yield several[: totals.index(amount, 1) + 1]
    oldest: dict[Decimal, OpenItem] = {}
    for item in several:
        if partner := oldest.get(amount - item.amount):
            yield partner, item
        oldest.setdefault(item.amount, item)


def combinations_of(items: Sequence[OpenItem]) -> Iterator[Sequence[OpenItem]]:
    """Yields every set of two or more of the oldest items."""
    oldest = items[:MOST_COMBINED]
    return (chosen for size in range(2, len(oldest) + 1) for chosen in combinations(oldest, size))
