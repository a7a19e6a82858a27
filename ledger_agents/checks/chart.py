"""Checks that an account exists, is open on the day and takes the currency, and finds the account that was meant."""

import datetime as dt
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property

from ledger_agents.checks.levels import block, hold
from ledger_agents.domain.books import Account, Books
from ledger_agents.domain.entries import Close, Directive, Open
from ledger_agents.domain.findings import Finding

_OPENING_PLUGINS = ("auto_accounts", "auto")
MAX_TYPOS = 2
LETTERS_PER_TYPO = 4


class ChartOfAccounts:
    def __init__(self, books: Books, proposed: Iterable[Directive] = ()) -> None:
        self.books = books
        self.accounts = books.accounts
        if changes := [d for d in proposed if isinstance(d, Open | Close)]:
            self.accounts = dict(books.accounts)
            for directive in sorted(changes, key=lambda d: isinstance(d, Close)):
                self._apply(directive)

    def _apply(self, directive: Open | Close) -> None:
        known = self.accounts.get(directive.account)
        if isinstance(directive, Open) and (known is None or known.automatic):
            self.accounts[directive.account] = Account(
                directive.account, directive.date, currencies=directive.currencies
            )
        elif isinstance(directive, Close) and known and not known.closed:
            self.accounts[known.name] = known.replace(closed=directive.date)

    @cached_property
    def opens_itself(self) -> bool:
        """Returns whether a plugin opens any account that is used, so that Beancount accepts a typo."""
        by_name = any(plugin.rpartition(".")[2] in _OPENING_PLUGINS for plugin in self.books.options.plugins)
        return by_name or any(account.automatic for account in self.accounts.values())

    def check_use(
        self, name: str, date: dt.date, currency: str = "", *, after_close: bool = False
    ) -> Iterator[Finding]:
        account = self.accounts.get(name)
        if account is None:
            yield self._unknown(name)
            return
        if date < account.opened and not account.automatic:
            remedy = "Correct the date, choose another account, or move the account's open directive back."
            yield block("not-yet-open", f"{name} opens on {account.opened}, after {date}.", remedy, name)
        if account.closed and date > account.closed and not after_close:
            remedy = "Choose an account that is open, or correct the date."
            yield block("closed-account", f"{name} was closed on {account.closed}.", remedy, name)
        if currency and not account.takes(currency):
            message = f"{name} takes {', '.join(account.currencies)}, not {currency}."
            yield block("wrong-currency", message, "Correct the currency, or choose an account that takes it.", name)

    def _unknown(self, name: str) -> Finding:
        if self.opens_itself and self.books.kind_of(name):
            message = f"{name} has never been used, and a plugin would open it."
            return self.look_alike(name) or hold("new-account", message, "Approve it if you mean to add it.", name)
        twin = nearest(name, self.books.accounts)
        remedy = f"Did you mean {twin}?" if twin else "Choose an account of the chart, or open this one first."
        return block("unknown-account", f"{_spelt(name)} is not in the chart.", remedy, name)

    def look_alike(self, name: str) -> Finding | None:
        if not (twin := nearest(name, self.books.accounts)):
            return None
        message = f"{_spelt(name)} is new, and looks like {twin}."
        return hold("look-alike-account", message, f"Use {twin}, or approve it if they really differ.", name)


def nearest(name: str, names: Iterable[str]) -> str | None:
    """Returns the name of which `name` is probably a misspelling."""
    from rapidfuzz.distance import OSA  # only a finding needs it

    plain = _plain(name)
    allowed = min(MAX_TYPOS, max(1, len(plain.rpartition(":")[2]) // LETTERS_PER_TYPO))
    others = ((OSA.distance(plain, _plain(other), score_cutoff=allowed), other) for other in names if other != name)
    distance, twin = min(others, default=(allowed + 1, ""))
    return twin if distance <= allowed else None


def _plain(name: str) -> str:
    """Returns an account's name without letter case, accents, hyphens and invisible characters."""
    if name.isascii():
        return name.lower().replace("-", "")
    return "".join(c for c in unicodedata.normalize("NFKD", name).casefold() if c.isalnum() or c == ":")


def _spelt(name: str) -> str:
    """Returns the name, with its escapes if it has foreign or invisible characters that could pass for others."""
    return name if name.isascii() else f"{name} (spelt {name!a})"
