"""Learns how a ledger books one brokerage account: its accounts, its charges and its lots.

An account that names its security is learnt as a pattern. From `Income:Dividends:ACME`, the dividends of a new
security BOLT go to `Income:Dividends:BOLT`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from ledger_agents.domain.books import KINDS, Books, Kind
from ledger_agents.domain.entries import Open, Posting, Transaction, within
from ledger_agents.domain.lots import Cost
from ledger_agents.history.trade_words import kinds_in, words_of
from ledger_agents.investments.inventory import CHOICES, Lots, add, take
from ledger_agents.investments.labels import Labelled, Labels
from ledger_agents.investments.securities import as_component

_CASH = re.compile(r"cash|core|settlement|sweep|geld|verrechnung|konto|especes|liquid|efectivo|^[a-z]{3}$")
_GAINS = re.compile(r"gain|pn ?l|profit|gewinn|plus ?val|realis|realiz")
COMMISSION = re.compile(r"commis|provision|courtage|trading|brokerage")
_SYMBOL = "{}"
_RECENT_SALES = 20
_CONVENTIONS: dict[str, tuple[Kind, str]] = {
    "gains": ("income", "Gains"),
    "dividend": ("income", "Dividends"),
    "distribution": ("income", "Distributions"),
    "interest": ("income", "Interest"),
    "commission": ("expenses", "Commissions"),
    "fee": ("expenses", "Fees"),
    "tax": ("expenses", "Taxes"),
}
_STAND_INS = {"distribution": "dividend", "commission": "fee", "fee": "commission"}


class Choice(NamedTuple):
    account: str
    learnt: bool  # the ledger's own entries for this broker show it


class Habits:
    def __init__(self, books: Books, cash: str) -> None:
        self.books, self.cash = books, cash
        parent, _, leaf = cash.rpartition(":")
        is_leaf = (
            ":" in parent
            and _CASH.search(words_of(leaf))
            and (leaf in books.options.operating_currencies or len(leaf) > 3)
        )
        self.root = parent if is_leaf else cash
        self._opens = {entry.account: entry for entry in books.of_kind(Open)}
        own = {id(entry): entry for entry, _ in books.postings.get(cash, ())}
        # Beside `Assets:Broker:Cash` are its holdings. Elsewhere, only trades against the cash show them.
        traded = {p.account for entry in own.values() for p in entry.postings if p.lot and _pays(entry, cash)}
        self.holdings: dict[str, list[str]] = defaultdict(list)  # each commodity's accounts, latest last
        for account in (name for name in books.postings if name in traded or within(name, self.root)):
            for entry, index in books.postings[account]:
                if _is_holding(posting := entry.postings[index], books):
                    own[id(entry)] = entry
                    if account not in self.holdings[posting.currency]:
                        self.holdings[posting.currency].append(account)
        self._entries = sorted(own.values(), key=lambda entry: (entry.date, entry.file, entry.line))
        self._accounts = {account for accounts in self.holdings.values() for account in accounts}
        self._components = {as_component(symbol): symbol for symbol in self.holdings}
        self._shared_parts = {*self.root.split(":"), *self._components}
        self._patterns: dict[str, Counter[str]] = defaultdict(Counter)  # by role
        self._latest: dict[tuple[str, str], str] = {}  # by role and commodity
        self._purchases: list[tuple[Transaction, Posting]] = []
        self._sales: list[tuple[Transaction, Posting]] = []
        for entry in self._entries:
            self._learn(entry)

    def _learn(self, entry: Transaction) -> None:
        held = [p for p in entry.postings if p.account in self._accounts and _is_holding(p, self.books)]
        named = (*(part for p in entry.postings for part in p.account.split(":")), *entry.narration.split())
        symbol = held[0].currency if held else next(filter(None, map(self._components.get, named)), "")
        if len({posting.number > 0 for posting in held}) == 1 and _pays(entry, self.cash):
            trades = self._purchases if held[0].number > 0 else self._sales
            trades += [(entry, posting) for posting in held if posting.lot]
        for role, account in self._roles(entry, held):
            parts = [_SYMBOL if symbol and part == as_component(symbol) else part for part in account.split(":")]
            self._patterns[role][":".join(parts)] += 1
            self._latest[role, symbol] = account

    def _roles(self, entry: Transaction, held: list[Posting]) -> Iterator[tuple[str, str]]:
        """Yields the role and account of each posting that shows a habit."""
        yield from (("holding", posting.account) for posting in held)
        others = [p for p in entry.postings if p.account != self.cash and p.account not in self._accounts]
        if not held and any(self.books.is_own(p.account) and "tax" not in kinds_in(p.account) for p in others):
            if len(others) == 1:  # more postings are a payslip, whose taxes are not the broker's
                yield "deposit" if others[0].number < 0 else "withdrawal", others[0].account
            return
        for account in (posting.account for posting in others):
            kind, words = self.books.kind_of(account), kinds_in(account.partition(":")[2])
            words += kinds_in(f"{entry.narration} {entry.payee}") if len(others) == 1 else ()
            if "tax" in words[:1] or (kind == "expenses" and "tax" in words):
                yield "trade tax" if held else "tax", account
            elif kind == "expenses" and (held or "fee" in words):
                yield "commission" if held else "fee", account
            elif kind == "income" and any(p.number < 0 for p in held) and "interest" not in words[:1]:
                yield "gains", account
            elif kind == "income":
                said = next((word for word in words if word in ("dividend", "distribution", "interest")), "")
                if said or not self._components.keys().isdisjoint([*account.split(":"), *entry.narration.split()]):
                    yield said or "dividend", account

    def holding(self, symbol: str, source: str = "") -> Choice:
        """Returns the account for a security. A pension may have an account for each source of its money."""
        opened = [
            name
            for name, account in self.books.accounts.items()
            if within(name, self.root) and (symbol in account.currencies or name.endswith(f":{as_component(symbol)}"))
        ]
        accounts = [name for name in (*opened, *self.holdings.get(symbol, ())) if not self._is_closed(name)]
        if of_source := [name for name in accounts if self._is_for(name, source)]:
            return Choice(of_source[-1], True)
        if beside := self._beside_others(symbol, source):
            return Choice(beside, True)
        if accounts:
            latest = self._latest.get(("holding", symbol), "")
            return Choice(latest if latest in accounts else accounts[-1], len(set(accounts)) == 1)
        return self._by_pattern("holding", symbol) or Choice(f"{self.root}:{as_component(symbol)}", False)

    def _is_for(self, account: str, source: str) -> bool:
        """Whether a part of the account's name is the source, as `PreTax` is of `Employee Pre-Tax`."""
        wanted = words_of(source).replace(" ", "")
        parts = (words_of(part).replace(" ", "") for part in account.split(":") if part not in self._shared_parts)
        return bool(wanted) and any(wanted in part or (len(part) > 3 and part in wanted) for part in parts)

    def _beside_others(self, symbol: str, source: str) -> str:
        """Returns an account for a source's first units of a security, named like those of its other securities."""
        for other, accounts in self.holdings.items() if source else ():
            for account in (name for name in accounts if self._is_for(name, source) and not self._is_closed(name)):
                parent, _, leaf = account.rpartition(":")
                return f"{parent}:{as_component(symbol)}" if leaf == as_component(other) else account
        return ""

    def account(self, role: str, symbol: str = "") -> Choice:
        """Returns the account for a role: as for this security before, by the ledger's pattern, or by convention."""
        if role == "trade tax":
            return self.learnt(role, symbol) or self.account("commission" if self._patterns["commission"] else "tax")
        if found := self.learnt(role, symbol):
            return found
        kind, leaf = _CONVENTIONS[role]
        stand_in = self.learnt(_STAND_INS.get(role, ""), symbol)
        usual = ":".join([self.books.options.roots[KINDS.index(kind)], *self.root.split(":")[1:], leaf])
        return Choice(self._in_chart(role, kind, symbol) or (stand_in.account if stand_in else usual), False)

    def learnt(self, role: str, symbol: str = "") -> Choice | None:
        latest = self._latest.get((role, symbol))
        if latest and not self._is_closed(latest) and (symbol or len(self._patterns[role]) == 1):
            return Choice(latest, True)
        return self._by_pattern(role, symbol)

    def _by_pattern(self, role: str, symbol: str) -> Choice | None:
        for pattern, _ in self._patterns[role].most_common():
            account = pattern.replace(_SYMBOL, as_component(symbol))
            known = self.books.accounts.get(account)
            fits = not known or (not known.closed and (role != "holding" or known.takes(symbol)))
            if fits and (symbol or _SYMBOL not in pattern):
                return Choice(account, len(self._patterns[role]) == 1)
        return None

    def _in_chart(self, role: str, kind: Kind, symbol: str) -> str:
        """Returns the open account that is named for the role, and best for this broker and security."""
        ours = {*self.root.split(":")[1:], as_component(symbol)}

        def fits(name: str) -> bool:
            if self.books.kind_of(name) != kind or self._is_closed(name):
                return False
            if any(part in self._components for part in set(name.split(":")) - ours):
                return False
            if role in ("gains", "commission"):
                return bool((_GAINS if role == "gains" else COMMISSION).search(words_of(name)))
            is_general = role != "tax" or ours & set(name.split(":")) or name not in self.books.postings
            return role in kinds_in(name.partition(":")[2]) and bool(is_general)

        names = filter(fits, self.books.accounts)
        return max(names, key=lambda name: (len(ours & set(name.split(":"))), -name.count(":")), default="")

    def is_for_trades(self, account: str) -> bool:
        """Whether the account takes this broker's holdings, income or charges, and so is no home for a deposit."""
        return any(account == its for (role, _), its in self._latest.items() if role not in ("deposit", "withdrawal"))

    def _is_closed(self, name: str) -> bool:
        return name in self.books.accounts and bool(self.books.accounts[name].closed)

    def opening(self, account: str, symbol: str) -> tuple[tuple[str, ...], str]:
        """Returns the currencies and booking method for a new holding account: those of the ledger's others."""
        if account in self._opens:
            return self._opens[account].currencies, self._opens[account].booking
        model = next((self._opens[name] for name in sorted(self._accounts) if name in self._opens), None)
        if model is None:
            return (symbol,), "FIFO" if self.books.options.booking == "STRICT" else ""
        return (symbol,) * (len(model.currencies) == 1), model.booking

    def method(self, account: str) -> str:
        return self.opening(account, "")[1] or self.books.options.booking

    def is_at_price(self, account: str, symbol: str) -> bool:
        """Whether the ledger holds the security without a cost, as some do with money funds."""
        postings = (entry.postings[index] for entry, index in self.books.postings.get(account, ()))
        first = next((posting for posting in postings if posting.currency == symbol), None)
        return first is not None and not first.cost

    @cached_property
    def charges_apart(self) -> dict[str, bool | None]:
        """Whether purchases and sales book charges as expenses. None: they never have, but may have had none."""

        def apart(trades: list[tuple[Transaction, Posting]]) -> bool | None:
            if any(self.books.kind_of(p.account) == "expenses" for entry, _ in trades for p in entry.postings):
                return True
            return False if any(_hides_charges(trade) for trade in trades if not _is_ours(trade[0])) else None

        buy, sell = apart(self._purchases), apart(self._sales)
        # Without a sign either way, only a ledger with trades and no account for charges is taken to keep them in.
        # Trades that were written from a statement show no habit: they may just have had no charges.
        typed = any(not _is_ours(entry) for entry, _ in self._purchases)
        unshown = None if typed and not self._in_chart("commission", "expenses", "") else True
        either = next((each for each in (buy, sell) if each is not None), unshown)
        return {"buy": either if buy is None else buy, "sell": either if sell is None else sell}

    @cached_property
    def purchase_cost(self) -> Cost:
        """The cost as the latest purchase writes it."""
        return next((posting.cost for _, posting in reversed(self._purchases) if posting.cost), Cost())

    @cached_property
    def labels(self) -> Labels:
        lots = ((entry, posting.currency, posting.lot) for entry, posting in self._purchases if posting.lot)
        return Labels(Labelled(symbol, lot.date or entry.date, lot.label or "") for entry, symbol, lot in lots)

    @cached_property
    def rounds_costs(self) -> bool:
        """Whether a purchase for a round sum is written at its price, and balances only within the tolerance."""
        totals = sum(bool(posting.cost and posting.cost.total) for _, posting in self._purchases)
        return sum(bool(sum((p.weight or p).number for p in e.postings)) for e, _ in self._purchases) > totals

    @cached_property
    def sale_cost(self) -> Cost | None:
        """The cost as the latest sale writes it: empty where the booking method chooses the lots."""
        return next((posting.cost for _, posting in reversed(self._sales)), None)

    @cached_property
    def sells_lots(self) -> bool:
        """Whether there are sales, and each was at the cost of a purchase. Under NONE, they may be at the average."""
        bought, sold = (
            {(p.currency, p.lot.per_unit) for _, p in each if p.lot} for each in (self._purchases, self._sales)
        )
        return bool(sold) and sold <= bought

    @cached_property
    def lot_choice(self) -> str:
        """The way of choosing lots that explains the most of the recent sales."""
        recent = set(list(dict.fromkeys(id(entry) for entry, _ in self._sales))[-_RECENT_SALES:])
        held: dict[tuple[str, str], Lots] = defaultdict(dict)
        votes: Counter[str] = Counter()
        for entry in self._entries:
            postings = [posting for posting in entry.postings if posting.lot]
            if id(entry) in recent:
                lots, sold = held[postings[0].account, postings[0].currency], {p.lot: -p.number for p in postings}
                price = postings[0].price.number if postings[0].price else Decimal(0)
                units = sum(sold.values(), Decimal(0))
                votes.update(choice for choice in CHOICES if dict(take(lots, units, choice, price)) == sold)
            for posting in postings:
                assert posting.lot
                add(held[posting.account, posting.currency], posting.lot, posting.number)
        # Taking whole lots falls back on the oldest, so it ties with FIFO unless a sale shows the difference.
        return max(CHOICES, key=lambda choice: (votes[choice], choice == "FIFO" and bool(votes)))


def _pays(entry: Transaction, cash: str) -> bool:
    return any(posting.account == cash and not posting.cost and posting.number for posting in entry.postings)


def _is_ours(entry: Transaction) -> bool:
    """Whether the entry was made from a broker's line, whose text it still has."""
    return any(mark.text == entry.narration for mark in entry.postings[0].marks)


def _is_holding(posting: Posting, books: Books) -> bool:
    """Whether a posting holds a security: at cost, or at a price in an account that is named for the security."""
    is_named = posting.account.endswith(f":{posting.currency}") and posting.price is not None
    return bool(posting.lot) or (is_named and posting.currency not in books.options.operating_currencies)


def _hides_charges(trade: tuple[Transaction, Posting]) -> bool:
    """Whether a trade shows that its charges are in the cost, or were taken off the gain."""
    entry, posting = trade
    cost, price = posting.cost, posting.price
    if posting.number > 0:
        return bool(cost and cost.per_unit and cost.total)
    proceeds = sum(-p.price.value_of(p.number) for p in entry.postings if p.lot and p.price)
    cash = sum(p.number for p in entry.postings if not p.lot and p.marks) or max(p.number for p in entry.postings)
    return bool(price) and proceeds - cash > Decimal("0.02")
