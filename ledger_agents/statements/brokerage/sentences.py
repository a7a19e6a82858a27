"""Finds a trade that a row gives in words instead of columns.

    Bought 12 Bolt 500 Fund (BOLT) @ 20.25 USD      -243.00

Both 12 and 500 stand before the price. 12 is the units, because 12 times 20.25 gives the cash.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from ledger_agents.domain.trades import ZERO, Security
from ledger_agents.history.trade_words import kinds_in
from ledger_agents.statements.amounts import amount
from ledger_agents.statements.brokerage.headers import ISIN
from ledger_agents.statements.text import clean
from ledger_agents.statements.vocabulary import currency_of

_FIGURE = r"\d(?:[\d.,]*\d)?"
_UNITS = re.compile(rf"(?<![\w.,/$£€-]){_FIGURE}(?=(?:/{_FIGURE})?(?: |@|$))")
_PRICE = re.compile(
    rf"(?:@|\b(?:at|zu(?: je)?|à|a)\b) ?(?:[A-Z]{{3}} ?|\W{{1,2}})?({_FIGURE})(?![\d.,]*[-/:\d])(?: ?([A-Z]{{3}})\b)?"
)
_TICKER = re.compile(r"\(([A-Z][A-Z0-9.]{0,6})\)|^([A-Z][A-Z0-9.]{0,6}) - ")
_UNIT_WORD = re.compile(r"^(?:shares?|units?|stück|stk\.?)(?: of)?(?: |$)", re.IGNORECASE)
_NEAR = Decimal("0.2")  # of the cash; charges may be inside it


class Said(NamedTuple):
    units: Decimal
    price: Decimal  # zero if the text gives none
    currency: str  # of the price
    name: str  # the words that are left for the security
    proved: bool  # units times price comes near the cash


def trade_in(text: str, cash: Decimal, mark: str) -> Said | None:
    """Returns the figures that give the cash, or else the units that follow a word for buying or selling."""
    readings = [said for each in dict.fromkeys((mark, ".", ",")) for said in _readings(text, cash, each)]
    return next((said for said in readings if said.proved), next(iter(readings), None))


def _readings(text: str, cash: Decimal, mark: str) -> Iterator[Said]:
    quote = next(reversed(list(_PRICE.finditer(text))), None)
    head = text[: quote.start()] if quote else text
    price = (amount(quote[1], mark) or ZERO) if quote else ZERO
    currency = (currency_of((quote[2] or "").replace("GBX", "GBP")) or "") if quote else ""
    for found in _UNITS.finditer(head):
        if not (units := amount(found[0], mark)):
            continue
        before, after = head[: found.start()].split(), head[found.end() :].strip()
        follows_verb = bool(before) and kinds_in(before[-1])[:1] in (("buy",), ("sell",), ("reinvest",))
        proved = bool(price) and any(abs(units * price / by - abs(cash)) <= abs(cash) * _NEAR for by in (1, 100))
        if proved or follows_verb or (quote and not after):
            name = _UNIT_WORD.sub("", after) or " ".join(before[: -1 if follows_verb else None])
            yield Said(units, price, currency, clean(name).rstrip(":"), proved)


def security_in(text: str) -> Security | None:
    """Returns the security that the text names by its ISIN, or by a ticker in brackets or before a dash."""
    words = (bracketed or leading for bracketed, leading in _TICKER.findall(text))
    ticker = next((word for word in words if currency_of(word) is None and not kinds_in(word)), "")
    code = next(iter(ISIN.findall(text)), "")
    return Security(ticker, code) if ticker or code else None
