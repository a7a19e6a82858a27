"""Checks for accounts that were probably not meant: placeholders, parents, equity plugs, and entries with no effect."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from ledger_agents.checks.levels import hold
from ledger_agents.checks.usual import Usual
from ledger_agents.domain.books import Account
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.rules import Rules
from ledger_agents.history.postings import postings_to

_PLUG = re.compile(r"opening|adjust|retained|balanc|discrepan|correction", re.IGNORECASE)


class AccountCheck:
    def __init__(self, history: Usual, rules: Rules) -> None:
        self.history = history
        self.books = history.books
        self.rules = rules
        self._as_placeholder = cache(self._placeholder_or_plug)
        self._children = cache(self._children_if_unused)

    def check(self, account: str, entry: Transaction) -> Iterator[Finding]:
        if finding := self._as_placeholder(account):
            yield finding
        child = next((child for child in self._children(account) if child.is_open(entry.date)), None)
        # Whoever uses a child in the same entry has seen the children.
        if child and not any(posting.account.startswith(account + ":") for posting in entry.postings):
            message = f"{account} has never had a posting of its own, only children such as {child.name}."
            yield hold("parent-account", message, "Choose one of them, or approve it.", account)

    def _placeholder_or_plug(self, account: str) -> Finding | None:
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
        """Returns whether an equity account is in regular use, as for drawings, or the ledger is still empty."""
        days = {entry.date for entry, _ in postings_to(self.books, account)}
        routine = len(days) >= self.rules.thresholds["habit_entries"] and not _PLUG.search(account)
        return routine or not self.books.transactions


def check_effect(entry: Transaction) -> Iterator[Finding]:
    totals: dict[object, Decimal] = defaultdict(Decimal)
    for posting in entry.postings:
        totals[posting.account, posting.currency, posting.lot] += posting.number
    if totals and not any(totals.values()):
        yield hold("no-effect", "The entry leaves every account as it was.", "Check its accounts and amounts.")
