"""Whether an entry's accounts and date are likely to be the ones that were meant."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cache

from ledger_agents.checks.levels import hold
from ledger_agents.checks.usual import Usual
from ledger_agents.domain.books import Account
from ledger_agents.domain.entries import Directive, Entry, Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.rules import Rules
from ledger_agents.history.postings import postings_to

_CHECK_DATE = "Check the date, above all its year."
_PLUG = re.compile(r"opening|adjust|retained|balanc|discrepan|correction", re.IGNORECASE)


class Accounts:
    def __init__(self, history: Usual, rules: Rules) -> None:
        self.history = history
        self.books = history.books
        self.rules = rules
        self._stands_in = cache(self._as_stand_in)
        self._children = cache(self._children_if_unused)

    def check(self, account: str, entry: Transaction) -> Iterator[Finding]:
        if finding := self._stands_in(account):
            yield finding
        child = next((child for child in self._children(account) if child.is_open(entry.date)), None)
        # Whoever uses a child in the same entry has seen the children.
        if child and not any(leg.account.startswith(account + ":") for leg in entry.postings):
            message = f"{account} has never had a posting of its own, only children such as {child.name}."
            yield hold("parent-account", message, "Choose one of them, or approve it.", account)

    def _as_stand_in(self, account: str) -> Finding | None:
        if self.rules.is_placeholder(account):
            remedy = "Choose the real account, or approve it."
            return hold("placeholder", f"{account} is a placeholder.", remedy, account)
        if self.books.kind_of(account) == "equity" and not self._is_routine(account):
            message = f"{account} would take up an amount that nothing explains."
            return hold("equity-plug", message, "Book it to what it was, or approve it.", account)
        return None

    def _children_if_unused(self, account: str) -> list[Account]:
        if account in self.books.postings or account not in self.books.accounts:
            return []
        return [child for name, child in self.books.accounts.items() if name.startswith(account + ":")]

    def _is_routine(self, account: str) -> bool:
        """Like an owner's drawings, or the first entry of a ledger."""
        days = {entry.date for entry, _ in postings_to(self.books, account)}
        routine = len(days) >= self.rules.thresholds["habit_entries"] and not _PLUG.search(account)
        return routine or not self.books.transactions


def check_effect(entry: Transaction) -> Iterator[Finding]:
    totals: dict[object, Decimal] = defaultdict(Decimal)
    for leg in entry.postings:
        totals[leg.account, leg.currency, leg.cost] += leg.number
    if totals and not any(totals.values()):
        yield hold("no-effect", "The entry leaves every account as it was.", "Check its accounts and amounts.")


def check_future(entry: Entry, today: dt.date, rules: Rules) -> Iterator[Finding]:
    if (days := (entry.date - today).days) > rules.thresholds["future_days"]:
        yield hold("far-date", f"{entry.date} is {days:,} days from today.", _CHECK_DATE)
    elif days > 0 and isinstance(entry, Directive) and entry.kind == "balance":
        message = f"It asserts a balance for {entry.date}, which has not come. Entries until then would break it."
        yield hold("far-date", message, "Check the date, or assert the balance on that day.", entry.account)


class Period:
    """The dates that one text may use: from a little before the ledger's end, for as long as no long gap opens."""

    def __init__(self, history: Usual, dates: Iterable[dt.date], today: dt.date, rules: Rules) -> None:
        self.today = today
        self.thresholds = rules.thresholds
        self.end = history.latest(today)
        self.reach = self.end
        entries = history.books.transactions
        self.start = entries[0].date if len(entries) > self.thresholds["habit_entries"] else dt.date.min
        for date in sorted(dates):
            if self.reach and 0 < (date - self.reach).days <= self.thresholds["gap_days"]:
                self.reach = date

    def check(self, date: dt.date) -> Iterator[Finding]:
        if not self.end or not self.reach:
            return
        if (days := (self.end - date).days) > self.thresholds["past_days"]:
            yield hold("far-date", f"{date} is {days:,} days before the latest entry, of {self.end}.", _CHECK_DATE)
        elif date < self.start:
            yield hold("far-date", f"{date} is before the ledger's first entry, of {self.start}.", _CHECK_DATE)
        elif date > self.reach and (self.today - date).days > self.thresholds["future_days"]:
            days = (date - self.reach).days
            yield hold("far-date", f"{date} is {days:,} days after the latest entry, of {self.reach}.", _CHECK_DATE)
