"""Finds the open items that bank lines pay.

    FERN LTD INV 7    600.00      invoice 7, of 600.00: its number, its party and its amount
    FERN LTD          950.00      invoices 7 and 8, which add up to that
    FERN LTD          588.00      invoice 7 with a difference of 12.00, which may be a discount or a fee
    FERN LTD INV 7    250.00      a part of invoice 7

The lines with the best evidence choose first, and what a line has settled is gone for the others.
"""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property
from itertools import islice

from ledger_agents.domain.statement import Line
from ledger_agents.history.item_names import BankText, numbers_of
from ledger_agents.history.open_items import OpenItem, OpenItems, adding_up
from ledger_agents.history.postings import GUESS_FLAG, main_account, payee_key, payee_of
from ledger_agents.history.prices import PriceTable
from ledger_agents.history.text import folded, stem

MAX_DIFFERENCE = Decimal("0.05")  # of the items, for a discount or a fee
MAX_FEE, MAX_FEE_SHARE = 40, Decimal("0.15")  # a flat fee may be a larger share of a small item
MAX_RATE_CHANGE = Decimal("0.08")
MAX_UNNAMED_DAYS = 180  # an older item is not paid by a line that only has its amount
_BALANCE_DAYS = 140  # a quarter's tax is paid within this time
_LATEST_LINES = 1_000
_IN_PART = re.compile(r"on account|\bpart(?:ial)?\b|instal+ment|teilzahl|anzahl|abschlag|acompte|acconto|anticipo")


@dataclass(frozen=True, slots=True)
class Settlement:
    parts: Sequence[tuple[OpenItem, Decimal]]  # each item, and how much of it the line pays
    is_named: bool  # the text has the party or the number
    is_clear: bool = False  # it is named and paid exactly, and no other items fit as well
    difference: Decimal = Decimal(0)  # the items less the line: a discount or a fee
    left: Decimal = Decimal(0)  # of the items, after a payment in part; below zero if they are overpaid

    def __str__(self) -> str:
        return " and ".join(str(item) for item, _ in self.parts)


class Settlements:
    def __init__(self, items: OpenItems) -> None:
        self.items, self._books = items, items.books
        self._past_lines = cache(self._past_lines_of)

    def of(self, lines: Sequence[Line]) -> dict[str, Settlement]:
        """Returns the settlement of each line that has any, by the line's key, and takes it off the open items."""
        found: dict[str, Settlement] = {}
        if not any(self.items):
            return found
        ordered = sorted((line for line in lines if line.amount), key=lambda line: line.date)
        named = {line.key: _Named(line, self.items, self._parties) for line in ordered}
        for step in (self._cited, self._exact, self._converted, self._inexact, self._by_balance, self._by_amount):
            for line in ordered:
                if line.key not in found and (settlement := step(line, named[line.key])):
                    found[line.key] = settlement
                    for item, amount in settlement.parts:
                        self.items.reduce(item, amount)
        return found

    def _cited(self, line: Line, named: "_Named") -> Settlement | None:
        cited = _payable(named.cited, line)
        if settlement := _exactly(cited, line):
            return settlement
        # A text may cite only some of the invoices that it pays.
        sets = adding_up(dict.fromkeys(_payable([*named.cited, *named.by_party], line)), line.amount) if cited else ()
        chosen = next((items for items in sets if set(cited) <= set(items)), None)
        return Settlement(_in_full(chosen), is_named=True) if chosen else None

    def _exact(self, line: Line, named: "_Named") -> Settlement | None:
        if _payable(named.cited, line) or not (settlement := _exactly(_payable(named.by_party, line), line)):
            return None
        # An employer who owes an outlay also pays wages, and a shop that sent a bill also takes cards.
        is_clear = settlement.is_clear and not self._is_booked_otherwise(line, named)
        return Settlement(settlement.parts, is_named=True, is_clear=is_clear)

    def _converted(self, line: Line, named: "_Named") -> Settlement | None:
        """Returns the settlement of an item in another currency, by the bank's own figure or the latest price."""
        for item in (*named.cited, *named.by_party):
            if item.currency == line.currency or item.amount * line.amount <= 0:
                continue
            if line.original and line.original.currency == item.currency:
                fits = abs(line.original.number) == abs(item.amount)
            else:
                rate = self._prices.latest(item.currency, line.currency, line.date)
                fits = bool(rate and abs(line.amount / item.amount / rate - 1) <= MAX_RATE_CHANGE)
            if fits:
                return Settlement(_in_full([item]), is_named=True)
        return None

    def _inexact(self, line: Line, named: "_Named") -> Settlement | None:
        """Returns a settlement with a discount or a fee, or else one in part."""
        cited, of_party = (
            [item for item in _payable(items, line) if item.amount * line.amount > 0]
            for items in (named.cited, named.by_party)
        )
        items = cited or of_party
        if not items or (not (cited and of_party) and self._is_booked_otherwise(line, named)):
            return None
        sets = [*([item] for item in items), *(items[:count] for count in range(2, len(items) + 1))]
        nearest = min(sets, key=lambda chosen: abs(_total(chosen) - line.amount))
        if _is_difference(_total(nearest), line):
            return Settlement(_in_full(nearest), is_named=True, difference=_total(nearest) - line.amount)
        if abs(line.amount) > abs(_total(items)) and not (cited or self._parties.get(stem(line.description))):
            return None
        parts, rest = [], line.amount
        for item in items:
            if rest:
                parts.append((item, rest if item is items[-1] else min(item.amount, rest, key=abs)))
                rest -= parts[-1][1]
        return Settlement(parts, is_named=True, left=abs(_total([item for item, _ in parts])) - abs(line.amount))

    def _by_balance(self, line: Line, named: "_Named") -> Settlement | None:
        """Returns the settlement of an account's whole balance, as it is now or as it was at the end of a month."""
        for items in named.by_account.values():
            items = [item for item in items if item.amount]
            if not items or _total(items) * line.amount <= 0:
                continue
            account = items[0].account
            ends = _month_ends(line.date) if items[0].is_balance else ()
            balances = (self._books.balance(account, line.currency, day) for day in ends)
            if line.amount != _total(items) and (abs(line.amount) > abs(_total(items)) or line.amount not in balances):
                continue
            is_named = named.text.names_account(account) or account in self._booked_to(line, named)
            if is_named or (_is_telling(line) and not self._booked_to(line, named)):
                return Settlement([(items[0], line.amount)] if items[0].is_balance else _in_full(items), is_named)
        return None

    def _by_amount(self, line: Line, named: "_Named") -> Settlement | None:
        """Returns the settlement of items that have the line's amount, where nothing says that it is something else."""
        for (account, _), its in named.by_account.items():
            items = [i for i in its if i.amount and not i.is_balance]
            items = [item for item in items if (line.date - item.entry.date).days <= MAX_UNNAMED_DAYS]
            hinted = [item for item in items if named.text.shares_a_word(item.entry)]
            chosen = next(adding_up(hinted, line.amount), None)
            if not chosen and any(abs(item.amount) <= abs(line.amount) for item in items):
                if account in self._booked_to(line, named):
                    chosen = next(adding_up(items, line.amount), None)
                elif _is_telling(line):
                    chosen = next(([item] for item in items if item.amount == line.amount), None)
            if chosen and not self._is_booked_otherwise(line, named):
                return Settlement(_in_full(chosen), is_named=False)
        return None

    def _is_booked_otherwise(self, line: Line, named: "_Named") -> bool:
        """Whether lines like this one have been booked before, and never as payments of open items."""
        accounts = self._booked_to(line, named)
        return bool(accounts) and accounts.isdisjoint(self.items.accounts)

    def _booked_to(self, line: Line, named: "_Named") -> set[str]:
        """Returns the main accounts of earlier lines with this text, or else of entries whose payee it spells."""
        if named.booked_to is None:
            by_text, by_payee = self._past_lines(line.account, line.amount > 0)
            spelt = (accounts for payee, accounts in by_payee.items() if named.text.spells(payee))
            named.booked_to = by_text.get(stem(line.description)) or set().union(*spelt)
        return named.booked_to

    def _past_lines_of(self, account: str, incoming: bool) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
        by_text, by_payee = defaultdict(set), defaultdict(set)
        for entry, at in self._books.postings.get(account, [])[-_LATEST_LINES:]:
            if (entry.postings[at].number > 0) == incoming and entry.flag != GUESS_FLAG:
                by_payee[payee_of(entry)].add(main := main_account(entry, account))
                for mark in entry.postings[at].marks:
                    by_text[stem(mark.text)].add(main)
        return by_text, by_payee

    @cached_property
    def _parties(self) -> dict[str, set[str]]:
        """The parties whose payments have had each bank text. A bank may know a client by another name."""
        found = defaultdict(set)
        for payments in self.items.payments.values():
            for entry in (entry for entry in payments[-_LATEST_LINES:] if entry.flag != GUESS_FLAG):
                for mark in (mark for posting in entry.postings for mark in posting.marks):
                    found[stem(mark.text)].add(payee_key(entry))
        return found

    @cached_property
    def _prices(self) -> PriceTable:
        return PriceTable(self._books)


class _Named:
    """The open items that a line could pay, by how its text names them."""

    def __init__(self, line: Line, items: OpenItems, parties: dict[str, set[str]]) -> None:
        self.text = text = BankText.of(line)
        self.booked_to: set[str] | None = None
        self.by_account: dict[tuple[str, str], list[OpenItem]] = defaultdict(list)
        self.by_party: list[OpenItem] = []
        self.cited: list[OpenItem] = []
        known, spells = parties.get(stem(line.description), set()), cache(text.spells)
        for item in items:
            if item.account == line.account or (item.entry.date > line.date and not item.is_balance):
                continue
            if item.currency == line.currency:
                self.by_account[item.account, item.currency].append(item)
            if item.is_balance:
                continue
            is_party = spells(payee_of(item.entry)) or text.names_account(item.account)
            if is_party := is_party or known == {payee_key(item.entry)}:
                self.by_party.append(item)
            if text.numbers and numbers_of(item.entry) & (text.numbers if is_party else text.announced):
                self.cited.append(item)
        if self.by_party:  # two suppliers may each have a bill with this number
            self.cited = [item for item in self.cited if item in self.by_party]


def _payable(items: Sequence[OpenItem], line: Line) -> list[OpenItem]:
    return [item for item in items if item.amount and item.currency == line.currency]


def _exactly(items: Sequence[OpenItem], line: Line) -> Settlement | None:
    sets = list(islice(adding_up(items, line.amount), 2))
    return Settlement(_in_full(sets[0]), is_named=True, is_clear=len(sets) == 1) if sets else None


def _in_full(items: Sequence[OpenItem]) -> list[tuple[OpenItem, Decimal]]:
    return [(item, item.amount) for item in items]


def _total(items: Sequence[OpenItem]) -> Decimal:
    return sum((item.amount for item in items), Decimal(0))


def is_discount(difference: Decimal, total: Decimal) -> bool:
    """Whether the difference is a whole or half percentage of the total, to the cent."""
    halves = round(difference / total * 200)
    return halves > 0 and abs(total * halves / 200 - difference) <= Decimal("0.01")


def _is_difference(total: Decimal, line: Line) -> bool:
    """Whether the line is so near the total that a discount or a fee explains the rest. A round sum is a part."""
    difference = abs(total - line.amount)
    if _IN_PART.search(folded(line.description)):
        return False
    if not line.amount % 50 and abs(line.amount) < abs(total) and not is_discount(total - line.amount, total):
        return False
    return difference <= max(abs(total) * MAX_DIFFERENCE, min(Decimal(MAX_FEE), abs(total) * MAX_FEE_SHARE))


def _is_telling(line: Line) -> bool:
    """Whether the amount alone is evidence. Few lines bring money in, but many spend a round sum."""
    return line.amount > 0 or bool(line.amount % 1) or bool(line.cheque)


def _month_ends(date: dt.date) -> Iterator[dt.date]:
    """Yields the first days of the latest months, latest first."""
    day = date.replace(day=1)
    while (date - day).days <= _BALANCE_DAYS:
        yield day
        day = (day - dt.timedelta(1)).replace(day=1)
