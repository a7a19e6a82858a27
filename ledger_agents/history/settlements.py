"""Finds the open items that bank lines pay.

    FERN LTD INV 7    600.00      invoice 7, of 600.00: its number, its party and its amount
    FERN LTD          950.00      invoices 7 and 8, which add up to that
    FERN LTD          588.00      invoice 7 with a difference of 12.00, which may be a discount or a fee
    FERN LTD INV 7    250.00      a part of invoice 7

The lines with the best evidence choose first, and what a line has settled is gone for the others.
"""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import islice, product
from operator import itemgetter

from msgspec import Struct

from ledger_agents.domain.statement import Line
from ledger_agents.history.differences import is_discount
from ledger_agents.history.item_index import ItemIndex, Named, PastLines
from ledger_agents.history.open_items import MOST_COMBINED, OpenItem, OpenItems, adding_up, combinations_of
from ledger_agents.history.owed_accounts import is_named_tax
from ledger_agents.history.prices import PriceTable
from ledger_agents.history.text import folded

MAX_RATE_CHANGE = Decimal("0.08")
MAX_UNNAMED_DAYS = 180  # an older item is not paid by a line that only has its amount
_BALANCE_DAYS = 140  # a quarter's tax is paid within this time
_RETURNED = re.compile(r"return|revers|unpaid|bounce|charge ?back|rucklast|ruckbuch|retour|rejet|devol|storn")
_IN_PART = re.compile(r"on account|\bpart(?:ial)?\b|instal+ment|teilzahl|anzahl|abschlag|acompte|acconto|anticipo")


class Settlement(Struct, frozen=True):
    parts: Sequence[tuple[OpenItem, Decimal]]  # each item, and how much of it the line pays
    is_named: bool  # the text has the party or the number
    is_clear: bool = False  # it is named and paid exactly, and no other items fit as well
    difference: Decimal = Decimal(0)  # the items less the line: a discount or a fee
    left: Decimal = Decimal(0)  # of the items, after a payment in part; below zero if they are overpaid
    is_return: bool = False  # the line takes back a payment, which stands as its item
    cites_another: bool = False  # the text has another invoice's number, so the line may pay that one, even again

    def __str__(self) -> str:
        return " and ".join(str(item) for item, _ in self.parts)

    @property
    def links(self) -> set[str]:
        return {link for item, _ in self.parts if not item.is_balance for link in item.entry.links}


class Settlements:
    def __init__(self, items: OpenItems) -> None:
        self.items, self._books = items, items.books
        self._index, self._past = ItemIndex(items), PastLines(items)

    def of(self, lines: Sequence[Line]) -> dict[str, Settlement]:
        """Returns the settlement of each line that has any, by the line's key, and takes it off the open items."""
        found: dict[str, Settlement] = {}
        if not any(self.items) and not self.items.payments:
            return found
        ordered = sorted((line for line in lines if line.amount), key=lambda line: line.date)
        named = {line.key: self._index.named(line) for line in ordered}
        unnamed = self._by_amount, self._less_usual_fee, self._returned
        rounds = (
            (self._cited,),
            (self._cited, self._with_outlays, self._cited_inexactly),
            (self._clear,),
            (self._exact, self._converted, self._outlay, self._with_outlays, self._with_difference),
            (self._exact, self._in_part),
            (self._again,),
            (self._cited, self._exact, self._by_balance, self._by_net_tax, *unnamed),
        )
        for steps, line in product(rounds, ordered):
            tries = (step(line, named[line.key]) for step in steps if line.key not in found)
            if settlement := next(filter(None, tries), None):
                found[line.key] = settlement
                for item, amount in settlement.parts:
                    self.items.reduce(item, amount, is_guess=not settlement.is_clear)
        return found

    def _cited(self, line: Line, named: Named) -> Settlement | None:
        cited = _payable(named.cited, line)
        if settlement := _exactly(cited, line):
            return settlement
        # A text may cite only some of the invoices that it pays.
        sets = adding_up(dict.fromkeys(_payable([*named.cited, *named.by_party], line)), line.amount) if cited else ()
        chosen = next((items for items in sets if set(cited) <= set(items)), None)
        return Settlement(_in_full(chosen), is_named=True) if chosen else None

    def _cited_inexactly(self, line: Line, named: Named) -> Settlement | None:
        if not _payable(named.cited, line):
            return None
        return self._with_difference(line, named) or self._in_part(line, named)

    def _clear(self, line: Line, named: Named) -> Settlement | None:
        settlement = self._exact(line, named)
        return settlement if settlement and settlement.is_clear else None

    def _exact(self, line: Line, named: Named) -> Settlement | None:
        if _payable(named.cited, line) or not (settlement := _exactly(_payable(named.by_party, line), line)):
            return None
        # An employer who owes an outlay also pays wages, and a shop that sent a bill also takes cards.
        is_clear = settlement.is_clear and not self._past.is_booked_otherwise(line)
        other = self._index.cites_another(named.text, [item for item, _ in settlement.parts])
        return Settlement(settlement.parts, is_named=True, is_clear=is_clear and not other, cites_another=other)

    def _converted(self, line: Line, named: Named) -> Settlement | None:
        """Returns the settlement of items in another currency, by the bank's own figure or the latest price."""
        for items in (named.cited, named.by_party):
            abroad = [item for item in items if item.currency != line.currency and item.amount * line.amount > 0]
            abroad = [
                item for item in abroad if (item.account, item.currency) == (abroad[0].account, abroad[0].currency)
            ]
            if not abroad:
                continue
            currency = abroad[0].currency
            if line.original and line.original.currency == currency:
                paid = line.original.number.copy_sign(line.amount)
                if chosen := next(adding_up(abroad, paid), None):
                    return Settlement(_in_full(chosen), is_named=True)
                if abs(paid) < abs(abroad[0].amount):
                    return Settlement([(abroad[0], paid)], is_named=True, left=abs(abroad[0].amount - paid))
            elif rate := self._prices.latest(currency, line.currency, line.date):
                sets = [*([item] for item in abroad), *combinations_of(abroad)]
                miss, chosen = min(
                    ((abs(line.amount / _total(its) / rate - 1), its) for its in sets), key=itemgetter(0)
                )
                if miss <= MAX_RATE_CHANGE * (2 if items is named.cited else 1):
                    return Settlement(_in_full(chosen), is_named=True)
        return None

    def _outlay(self, line: Line, named: Named) -> Settlement | None:
        """Returns the outlays that a party pays back exactly, which is likelier than a part of its invoices."""
        if not _payable(named.by_party, line) or _payable(named.cited, line):
            return None
        chosen = self._outlays_of(line.amount, line, named)
        return Settlement(_in_full(chosen), is_named=False) if chosen else None

    def _with_outlays(self, line: Line, named: Named) -> Settlement | None:
        """Returns the invoices that a line pays and the outlays that make up what it has on top of them."""
        items = self._candidates(line, named)
        if not items or (rest := line.amount - _total(items)) <= 0 or line.amount < 0:
            return None
        chosen = self._outlays_of(rest, line, named)
        is_apart = chosen and set(chosen).isdisjoint(items)
        return Settlement(_in_full([*items, *chosen]), is_named=True) if is_apart else None

    def _outlays_of(self, amount: Decimal, line: Line, named: Named) -> Sequence[OpenItem]:
        """Returns outlays of the amount that share a word with the line, or else one that has its odd cents."""
        for _, items in self._index.latest(line):
            outlays = [item for item in items if self.items.is_outlay(item) and 0 < item.amount / amount <= 1]
            mentioned = adding_up((item for item in outlays if named.text.shares_a_word(item.entry)), amount)
            odd = ([item] for item in outlays if item.amount == amount and amount % 1)
            if chosen := next(mentioned, None) or next(odd, None):
                return chosen
        return ()

    def _again(self, line: Line, named: Named) -> Settlement | None:
        """Returns a second payment of an item that the line cites and that another line has settled."""
        for item in named.cited:
            whole = [p.number for p in item.entry.postings if (p.account, p.currency) == (item.account, line.currency)]
            if not item.amount and whole == [line.amount]:
                return Settlement([(item, line.amount)], is_named=True, left=-abs(line.amount))
        return None

    def _candidates(self, line: Line, named: Named) -> list[OpenItem]:
        """Returns the items that a line may pay with another amount: those that it cites, or else its party's."""
        cited, of_party = (
            [item for item in _payable(items, line) if item.amount * line.amount > 0]
            for items in (named.cited, named.by_party)
        )
        items = cited or of_party
        return items if items and ((cited and of_party) or not self._past.is_booked_otherwise(line)) else []

    def _with_difference(self, line: Line, named: Named) -> Settlement | None:
        """Returns a settlement with a discount or a fee. A round percentage or the party's usual fee is likeliest."""
        if not (items := self._candidates(line, named)) or _IN_PART.search(folded(line.description)):
            return None
        usual = self._index.differences_of(items[0])
        sets = [*([item] for item in items), *combinations_of(items)]
        near = [(total - line.amount, total, its) for its in sets if usual.is_near(total := _total(its), line.amount)]
        if not near:
            return None
        difference, _, chosen = min(
            near, key=lambda x: (not usual.explain(x[1], line.amount), not is_discount(x[0], x[1]), abs(x[0]))
        )
        return Settlement(_in_full(chosen), is_named=True, difference=difference)

    def _in_part(self, line: Line, named: Named) -> Settlement | None:
        """Returns a payment towards the oldest items. Only a known payer may pay more than all of them."""
        if not (items := self._candidates(line, named)):
            return None
        if abs(line.amount) > abs(_total(items)) and not (named.cited or self._index.parties_of(line)):
            return None
        parts, rest = [], line.amount
        for item in items:
            if rest:
                parts.append((item, rest if item is items[-1] else min(item.amount, rest, key=abs)))
                rest -= parts[-1][1]
        return Settlement(parts, is_named=True, left=abs(_total([item for item, _ in parts])) - abs(line.amount))

    def _by_balance(self, line: Line, named: Named) -> Settlement | None:
        """Returns the settlement of an account's whole balance, as it is now or as it was at the end of a month."""
        for account, items in self._index.latest(line):
            if (total := _total(items)) * line.amount <= 0 or abs(line.amount) > abs(total):
                continue
            ends = _month_ends(line.date) if items[0].is_balance else ()
            if line.amount != total and all(
                self._books.balance(account, line.currency, d) != line.amount for d in ends
            ):
                continue
            booked = self._past.accounts(line)
            is_named = named.text.names_account(account) or account in booked
            if is_named or (_is_telling(line) and not booked):
                return Settlement([(items[0], line.amount)] if items[0].is_balance else _in_full(items), is_named)
        return None

    def _by_net_tax(self, line: Line, named: Named) -> Settlement | None:
        """Returns the settlement of the tax collected less the tax paid, where each has an account of its own."""
        for account, items in self._index.latest(line):
            if not items or not items[0].is_balance or account not in self._tax_accounts:
                continue
            others = [name for name in self._tax_accounts if name not in (account, line.account)]
            groups = [*([name] for name in others), *([others] if others[1:] else [])]
            for day, group in product([line.date + dt.timedelta(1), *_month_ends(line.date)], groups):
                due = {name: self._books.balance(name, line.currency, day) for name in (account, *group)}
                owed = due.pop(account)
                if owed + sum(due.values()) != line.amount or not 0 < owed / items[0].amount <= 1:
                    continue
                booked = self._past.accounts(line)
                is_named = account in booked or is_named_tax(f":{line.description}") or bool(due.keys() & booked)
                if is_named or (_is_telling(line) and not booked):
                    rest = [OpenItem(items[0].entry, name, line.currency, n, True) for name, n in due.items() if n]
                    return Settlement([(items[0], owed), *_in_full(rest)], is_named)
        return None

    def _by_amount(self, line: Line, named: Named) -> Settlement | None:
        """Returns the settlement of items that have the line's amount, where nothing says that it is something else."""
        for account, its in self._index.latest(line):
            since = line.date - dt.timedelta(MAX_UNNAMED_DAYS)
            items = [i for i in its if not i.is_balance and i.entry.date >= since and 0 < i.amount / line.amount <= 1]
            if not items or self._past.is_booked_otherwise(line):
                continue
            chosen = next(
                adding_up((item for item in items if named.text.shares_a_word(item.entry)), line.amount), None
            )
            if not chosen and account in self._past.accounts(line):
                chosen = next(adding_up(items, line.amount), None)
            if not chosen and _is_telling(line):
                chosen = next(([item] for item in items if item.amount == line.amount), None)
            if chosen:
                return Settlement(_in_full(chosen), is_named=False)
        return None

    def _less_usual_fee(self, line: Line, _: Named) -> Settlement | None:
        """Returns the item that a card processor pays out under its own name, less the fee that it always takes."""
        for account, items in self._index.latest(line):
            if items and not items[0].is_balance and account in self._past.accounts(line):
                usual = self._index.differences_like(line, account)
                for item in items:
                    if item.amount * line.amount > 0 and usual.explain(item.amount, line.amount):
                        return Settlement(_in_full([item]), is_named=False, difference=item.amount - line.amount)
        return None

    def _returned(self, line: Line, named: Named) -> Settlement | None:
        """Returns the payment that the bank has sent back, whose items are then open again."""
        is_worded = _RETURNED.search(folded(line.description))
        for account, payment in self._index.reversed_by(line, named.text) if is_worded else ():
            item = OpenItem(payment, account, line.currency, line.amount)
            return Settlement(_in_full([item]), is_named=True, is_return=True)
        return None

    @cached_property
    def _tax_accounts(self) -> list[str]:
        return [name for name in self._books.accounts if self._books.is_own(name) and is_named_tax(name)]

    @cached_property
    def _prices(self) -> PriceTable:
        return PriceTable(self._books)


def _payable(items: Sequence[OpenItem], line: Line) -> list[OpenItem]:
    return [item for item in items if item.amount and item.currency == line.currency]


def _exactly(items: Sequence[OpenItem], line: Line) -> Settlement | None:
    sets = list(islice(adding_up(items, line.amount), 2))
    is_clear = len(sets) == 1 and not any(item.is_guess for item in sets[0])
    is_clear = is_clear and (len(sets[0]) in (1, len(items)) or len(items) <= MOST_COMBINED)  # or others may fit too
    return Settlement(_in_full(sets[0]), is_named=True, is_clear=is_clear) if sets else None


def _in_full(items: Sequence[OpenItem]) -> list[tuple[OpenItem, Decimal]]:
    return [(item, item.amount) for item in items]


def _total(items: Sequence[OpenItem]) -> Decimal:
    return sum((item.amount for item in items), Decimal(0))


def _is_telling(line: Line) -> bool:
    """Whether the amount alone is evidence. Few lines bring money in, but many spend a round sum."""
    return line.amount > 0 or bool(line.amount % 1) or bool(line.cheque)


def _month_ends(date: dt.date) -> Iterator[dt.date]:
    """Yields the first days of the latest months, latest first."""
    day = date.replace(day=1)
    while (date - day).days <= _BALANCE_DAYS:
        yield day
        day = (day - dt.timedelta(1)).replace(day=1)
