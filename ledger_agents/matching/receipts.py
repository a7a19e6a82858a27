"""Finds the bank lines whose amount, date and name a receipt's text holds."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal

from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.statement import Line
from ledger_agents.history.text import folded, words

DAYS_BEFORE, DAYS_AFTER = 45, 3  # an invoice is paid weeks later; a receipt may be printed just after the payment
_AMOUNT = re.compile(r"(?<![\d.,])(?:\d{1,3}(?:[ .,'\u00a0]\d{3})+|\d+)(?:[.,]\d{1,3})?(?![\d]|[./-]\d)")
_MONTHS = (
    "jan|ene",
    "feb|fev",
    "mar|mrt",
    "apr|avr|abr",
    "may|mai|mei",
    "jun|juin",
    "jul|juil",
    "aug|aou|ago",
    "sep",
    "oct|okt",
    "nov",
    "dec|dez|dic",
)
_DATE = re.compile(
    r"(?=\b(\d{1,4}|[a-z]{3,10})(?:st|nd|rd|th)?[ ./-]+(\d\d?|[a-z]{3,10})(?:st|nd|rd|th)?[ .,/-]+(\d{1,4})\b)"
)
_BANK_WORDS = frozenset(
    ("the", "card", "visa", "debit", "credit", "pos", "purchase", "payment", "paypal", "sepa", "ach")
)
_SHORTEST_NAME = _GROUP_DIGITS = 3


def fitting(text: str, proposals: Sequence[Proposal]) -> list[Proposal]:
    """Returns the proposals that fit the receipt. Of several, only those nearest to its date are kept."""
    text = folded(text)
    amounts, dates, names = set(_amounts(text)), set(_dates(text)), set(words(text))
    lags = {
        proposal.id: abs(lag)
        for proposal in proposals
        for line in proposal.lines
        if abs(line.amount) in amounts
        and any(word.startswith(name) for name in _names(line, proposal) for word in names)
        for lag in sorted(((line.date - date).days for date in dates), key=abs, reverse=True)
        if -DAYS_AFTER <= lag <= DAYS_BEFORE
    }
    return [proposal for proposal in proposals if proposal.id in lags and lags[proposal.id] == min(lags.values())]


def _amounts(text: str) -> Iterator[Decimal]:
    """Yields each number in every way in which it could be read."""
    for found in _AMOUNT.findall(text):
        for number in {found, found.rpartition(" ")[2]}:  # a count may stand before a price
            digits = Decimal(re.sub(r"\D", "", number))
            places = len(fraction[1]) if (fraction := re.search(r"[.,](\d+)$", number)) else 0
            yield digits.scaleb(-places)
            if places == _GROUP_DIGITS:
                yield digits


def _dates(text: str) -> Iterator[dt.date]:
    """Yields each date with its day and month in either order."""
    for first, second, third in _DATE.findall(text):
        for year, month, day in ((first, second, third), (third, second, first), (third, first, second)):
            named = next((str(n) for n, starts in enumerate(_MONTHS, 1) if re.match(starts, month)), month)
            with suppress(ValueError):
                yield dt.date(int(year) + (2000 if int(year) < 100 else 0), int(named), int(day))


def _names(line: Line, proposal: Proposal) -> Iterator[str]:
    """Yields the first word of the bank's text and of the payee. Later words are often just a town."""
    payees = (getattr(change.entry, "payee", "") for change in proposal.changes)
    for text in (line.description, *payees):
        yield from [word for word in words(text) if len(word) >= _SHORTEST_NAME and word not in _BANK_WORDS][:1]
