"""Finds the commodity that stands for a broker's security."""

import datetime as dt
import re
from collections.abc import Iterable

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Commodity
from ledger_agents.domain.trades import Security
from ledger_agents.history.text import plain

_NAMING_KEY = re.compile(r"isin|cusip|sedol|wkn|ticker|symbol|^name$", re.IGNORECASE)
_ISIN = re.compile(r"[A-Z]{2}[A-Z0-9]{9}\d")
_CUSIP = re.compile(r"[A-Z0-9]{8}\d")
_LONGEST = 24


class Securities:
    def __init__(self, books: Books, listed: Iterable[Security] = ()) -> None:
        """`listed` are the statements' securities. A row that gives a name alone gets the others' ticker."""
        self._by_alias: dict[str, str] = {}
        self._declared = {commodity.currency for commodity in books.of_kind(Commodity)}
        self._with_isin = {each.currency for each in books.of_kind(Commodity) if dict(each.meta).get("isin")}
        for commodity in books.of_kind(Commodity):
            for value in (value for key, value in commodity.meta if _NAMING_KEY.search(key)):
                self._by_alias |= dict.fromkeys(_aliases(value), commodity.currency)
        self.known = self._declared | {posting.currency for entry in books.booked for posting in entry.postings}
        self._found: dict[Security, str] = {}
        for security in sorted(set(listed), key=lambda s: (not s.ticker, not s.code, s.ticker, s.code, s.name)):
            for alias in (*_aliases(security.code), *_aliases(security.name)):
                self._by_alias.setdefault(alias, self.symbol(security))

    def symbol(self, security: Security) -> str:
        """Returns the ledger's commodity for the security, or else a name for a new commodity."""
        if security not in self._found:
            ticker = _as_commodity(security.ticker)
            # Share classes can have one name, so a name counts only where nothing else is given or known.
            named = "" if security.ticker else self._alias(security.name)
            if named in self._with_isin and _ISIN.fullmatch(security.code):  # the same ISIN is found by itself
                named = ""
            self._found[security] = (
                self._alias(security.code)
                or (ticker if ticker in self.known else self._alias(security.ticker))
                or (named if not security.code or named in self.known else "")
                or ticker
                or _as_commodity(security.code or security.name)
                or "SECURITY"
            )
        return self._found[security]

    def _alias(self, text: str) -> str:
        return next((self._by_alias[alias] for alias in _aliases(text) if alias in self._by_alias), "")

    def declaration(self, security: Security, date: dt.date) -> Commodity | None:
        """Returns a `commodity` entry for a security that is new to the ledger, by which later files find it."""
        if (symbol := self.symbol(security)) in self.known:
            return None
        key = "isin" if _ISIN.fullmatch(security.code) else "cusip" if _CUSIP.fullmatch(security.code) else "symbol"
        meta = [("name", security.name), (key, security.code if security.code != security.ticker else "")]
        meta = [pair for pair in meta if pair[1]]
        return Commodity(date, symbol, meta=tuple(meta)) if meta or self._declared else None


def _aliases(text: str) -> list[str]:
    """Returns the spellings under which a name is looked up. A North American ISIN holds the CUSIP."""
    text = text.upper().strip()
    return [text, text[2:11]] if _ISIN.fullmatch(text) and text.startswith(("US", "CA")) else [text] * bool(text)


def _as_commodity(text: str) -> str:
    name = re.sub(r"[^A-Z0-9.]+", "-", plain(text).upper()).strip("-.")
    return (f"C{name}" if name[:1].isdigit() else name)[:_LONGEST].rstrip("-.")


def as_component(symbol: str) -> str:
    """Returns the commodity as a part of an account's name."""
    return re.sub(r"[^A-Z0-9]", "-", symbol)
