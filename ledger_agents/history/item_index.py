"""Looks up, for a bank line, the open items that its text names and the accounts that such lines have gone to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache, cached_property
from itertools import chain

from msgspec import Struct

from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.statement import Line
from ledger_agents.history.differences import UsualDifferences
from ledger_agents.history.item_names import BankText, numbers_of
from ledger_agents.history.open_items import OpenItem, OpenItems
from ledger_agents.history.postings import GUESS_FLAG, main_account, payee_key, payee_of
from ledger_agents.history.text import stem

_LATEST_LINES = 1_000
_LATEST_ITEMS = 50  # of an account, for a line that names none of them
_AMOUNT_FACTOR = 2
_RETURN_DAYS = 60
_ADVANCE_DAYS = 31  # an invoice may be dated after the payment that cites it

_Booked = dict[str, list[tuple[str, Decimal]]]  # by text or payee: the main account and amount of each line


class Named(Struct, frozen=True):
    """The open items that a line's text names, oldest first."""

    text: BankText
    by_party: list[OpenItem]
    cited: list[OpenItem]  # by their numbers


class ItemIndex:
    def __init__(self, items: OpenItems) -> None:
        self._payments, self._paid_by = items.payments, items.paid_by
        self._by_account: dict[tuple[str, str], list[OpenItem]] = defaultdict(list)
        self._by_party: dict[tuple[str, str], list[OpenItem]] = defaultdict(list)
        self._by_number: dict[str, list[OpenItem]] = defaultdict(list)
        self._spelt: dict[tuple[str, str], list[OpenItem]] = {}
        for item in items:
            self._by_account[item.account, item.currency].append(item)
            if not item.is_balance:
                self._by_party[payee_key(item.entry), item.account].append(item)
                for number in numbers_of(item.entry):
                    self._by_number[number].append(item)

    def named(self, line: Line) -> Named:
        text = BankText.of(line)
        if (key := (text.joined, stem(line.description))) not in self._spelt:
            self._spelt[key] = list(self._of_parties(line, text))
        by_party = _before(line, self._spelt[key])
        # Two suppliers may each have a bill with this number.
        cited = [item for item in by_party if text.numbers and numbers_of(item.entry) & text.numbers]
        later = [item for item in self._spelt[key] if 0 < (item.entry.date - line.date).days <= _ADVANCE_DAYS]
        if later := [
            item for item in later if numbers_of(item.entry) & text.announced and item.account != line.account
        ]:
            return Named(text, [*by_party, *later], [*cited, *later])
        announced = [item for number in sorted(text.announced) for item in self._by_number.get(number, ())]
        return Named(text, by_party, cited if by_party else _before(line, announced))

    def _of_parties(self, line: Line, text: BankText) -> Iterator[OpenItem]:
        known = self.parties_of(line)
        for (party, account), items in self._by_party.items():
            if text.spells(party) or text.names_account(account) or known == {party}:
                yield from items

    def latest(self, line: Line) -> Iterator[tuple[str, list[OpenItem]]]:
        """Yields each account with its latest items that are still open."""
        for (account, currency), items in self._by_account.items():
            if currency == line.currency and account != line.account:
                latest = items[-_LATEST_ITEMS:]
                yield account, [i for i in latest if i.amount and (i.is_balance or i.entry.date <= line.date)]

    def parties_of(self, line: Line) -> set[str]:
        """Returns the parties whose payments have had the line's text. A bank may know a client by another name."""
        return self._parties.get(stem(line.description), set())

    def cites_another(self, text: BankText, items: Sequence[OpenItem]) -> bool:
        """Whether the text cites an invoice other than these items, such as one of their party's that is paid."""
        own = frozenset(number for item in items for number in numbers_of(item.entry))
        if not (others := text.numbers - own):
            return False
        party, account = payee_key(items[0].entry), items[0].account
        paid = (entry for payment in self._confirmed(account) for entry in self._paid_by[id(payment)])
        known = chain(paid, (item.entry for item in self._by_party[party, account]))
        return text.cites_another(own) or any(payee_key(e) == party and numbers_of(e) & others for e in known)

    def differences_of(self, item: OpenItem) -> UsualDifferences:
        """Returns what the latest payments of the item's party have left unpaid, such as a bank's fee."""
        latest = self._confirmed(item.account)
        return UsualDifferences((entry for entry in latest if entry.payee == item.entry.payee), item.account)

    def differences_like(self, line: Line, account: str) -> UsualDifferences:
        """Returns what the latest payments with the line's text have left unpaid, whoever the party was."""
        text, latest = stem(line.description), self._confirmed(account)
        alike = (e for e in latest if any(stem(mark.text) == text for p in e.postings for mark in p.marks))
        return UsualDifferences(alike, account)

    def reversed_by(self, line: Line, text: BankText) -> Iterator[tuple[str, Transaction]]:
        """Yields the recent payments of the line's party that moved its amount the other way, with their accounts."""
        for account in self._payments:
            for entry in reversed(self._confirmed(account)):
                amounts = {(p.account, p.number, p.currency) for p in entry.postings}
                wanted = {(line.account, -line.amount, line.currency), (account, line.amount, line.currency)}
                if (
                    amounts == wanted
                    and 0 <= (line.date - entry.date).days <= _RETURN_DAYS
                    and text.spells(entry.payee)
                ):
                    yield account, entry

    def _confirmed(self, account: str) -> list[Transaction]:
        return [entry for entry in self._payments.get(account, [])[-_LATEST_ITEMS:] if entry.flag != GUESS_FLAG]

    @cached_property
    def _parties(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for payments in self._payments.values():
            for entry in (entry for entry in payments[-_LATEST_LINES:] if entry.flag != GUESS_FLAG):
                for mark in (mark for posting in entry.postings for mark in posting.marks):
                    found[stem(mark.text)].add(payee_key(entry))
        return found


def _before(line: Line, items: list[OpenItem]) -> list[OpenItem]:
    earlier = (item for item in dict.fromkeys(items) if item.entry.date <= line.date and item.account != line.account)
    return sorted(earlier, key=lambda item: item.entry.date)


class PastLines:
    def __init__(self, items: OpenItems) -> None:
        self._books, self._owed = items.books, items.accounts
        self._booked = cache(self._booked_on)
        self._like = cache(self._lines_like)

    def is_booked_otherwise(self, line: Line) -> bool:
        """Whether such lines have been booked before, and never as payments of open items."""
        accounts = self.accounts(line)
        return bool(accounts) and accounts.isdisjoint(self._owed)

    def accounts(self, line: Line) -> set[str]:
        """Returns the main accounts of earlier lines with this text, or else of entries whose payee it spells.

        An employer also pays back outlays, so an odd amount counts only with lines of about its size.
        """
        like = self._like(line.account, line.amount > 0, stem(line.description), stem(line.counterparty))
        is_odd, size = line.amount > 0 and line.amount % 50, abs(line.amount)
        return {
            account
            for account, (least, most) in like.items()
            if not is_odd or account in self._owed or least / _AMOUNT_FACTOR <= size <= most * _AMOUNT_FACTOR
        }

    def _lines_like(self, account: str, incoming: bool, text: str, party: str) -> dict[str, tuple[Decimal, Decimal]]:
        """Returns the least and the greatest amount of such lines, by their main account."""
        (by_text, by_payee), spelt = self._booked(account, incoming), BankText.of_text(f"{party} {text}")
        sizes = defaultdict(list)
        lines = by_text.get(text) or [each for payee, its in by_payee.items() if spelt.spells(payee) for each in its]
        for main, amount in lines:
            sizes[main].append(abs(amount))
        return {main: (min(its), max(its)) for main, its in sizes.items()}

    def _booked_on(self, account: str, incoming: bool) -> tuple[_Booked, _Booked]:
        by_text, by_payee = defaultdict(list), defaultdict(list)
        for entry, at in self._books.postings.get(account, [])[-_LATEST_LINES:]:
            bank = entry.postings[at]
            if (bank.number > 0) == incoming and entry.flag != GUESS_FLAG:
                by_payee[payee_of(entry)].append(booked := (main_account(entry, account), bank.number))
                for mark in bank.marks:
                    by_text[stem(mark.text)].append(booked)
        return by_text, by_payee
