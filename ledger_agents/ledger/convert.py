"""Converts Beancount's entries and errors to the domain's records."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from operator import attrgetter
from typing import Any

from beancount.core import convert, data, position
from beancount.core.amount import Amount

from ledger_agents.domain.books import LoadError
from ledger_agents.domain.entries import (
    Balance,
    Close,
    Commodity,
    Custom,
    Directive,
    Document,
    Event,
    Meta,
    Money,
    Note,
    Open,
    Pad,
    Posting,
    Price,
    Query,
    Transaction,
)
from ledger_agents.domain.lots import Cost, Lot, PostingPrice, without_noise
from ledger_agents.ledger.marks import take_marks
from ledger_agents.ledger.parse import Parser

DISARMED = "-as-written"  # the ending given to `filename` and `lineno` keys before a file is parsed
_BOOKKEEPING = {"filename", "lineno", "__automatic__", "__tolerances__", "__residual__", "__implicit_prices__"}
_ROW = attrgetter("row")


def _own(meta: Mapping[str, Any] | None) -> dict[str, Any]:
    if not meta or _BOOKKEEPING.issuperset(meta):
        return {}
    return {key: value for key, value in meta.items() if key not in _BOOKKEEPING}


def _as_text(meta: Mapping[str, Any]) -> Meta:
    return tuple([(key.removesuffix(DISARMED), "" if value is None else str(value)) for key, value in meta.items()])


def money(amount: Any) -> Money:
    return Money(amount.number, amount.currency)


def _weight(posting: data.Posting) -> Money:
    number, currency = convert.get_weight(posting)
    assert number is not None
    return Money(without_noise(number), currency)


def _posting(posting: Any, first_line: int, parser: Parser) -> Posting:
    meta = posting.meta or {}
    own = _own(meta)
    marks = take_marks(own) if own else ()
    converted = posting.cost is not None or posting.price is not None
    elided = "__automatic__" in meta and not converted
    number, currency = posting.units
    meant = without_noise(number) if elided else number
    plain = Posting(
        posting.account,
        meant,
        currency,
        marks,
        _as_text(own) if own else (),
        elided=elided,
        inexact=meant != number,
        row=meta.get("lineno", first_line) - first_line,
    )
    return _with_cost_and_price(plain, posting, parser) if converted else plain


def _with_cost_and_price(plain: Posting, booked: Any, parser: Parser) -> Posting:
    """Adds the lot, cost, price and weight. A posting that a plugin made has no written cost, and gets its lot's."""
    meta, lot, price = booked.meta or {}, booked.cost, booked.price
    place = meta.get("filename", ""), meta.get("lineno", 0)
    if isinstance(lot, position.Cost) and isinstance(lot.number, Decimal):
        plain = plain.with_lot(Lot(lot.number, lot.currency, lot.date, lot.label), parser.costs.get(place))
    elif lot is not None:  # booking failed
        plain = plain.replace(cost=parser.costs.get(place, Cost()))
    if price is not None and isinstance(price.number, Decimal):
        total = parser.total_prices.get(place)
        price = PostingPrice(price.number if total is None else total, price.currency, is_total=total is not None)
        return plain.replace(price=price, weight=_weight(booked))
    return plain.replace(weight=_weight(booked))


def _is_complete(posting: Any) -> bool:
    """Whether the posting has an amount. Where booking fails, it leaves a placeholder and reports an error."""
    return isinstance(posting.units, Amount) and isinstance(posting.units.number, Decimal)


def transaction(entry: data.Transaction, parser: Parser) -> Transaction:
    line = entry.meta.get("lineno", 0)
    postings = [_posting(posting, line, parser) for posting in entry.postings if _is_complete(posting)]
    postings.sort(key=_ROW)  # booking groups them by currency
    return Transaction(
        entry.date,
        entry.flag or "",
        entry.payee or "",
        entry.narration or "",
        tuple(postings),
        tuple(sorted(entry.tags)) if entry.tags else (),
        tuple(sorted(entry.links)) if entry.links else (),
        _as_text(own) if (own := _own(entry.meta)) else (),
        entry.meta.get("filename", ""),
        line,
    )


def directive(entry: Any) -> Directive:
    place = {"file": entry.meta.get("filename", ""), "line": entry.meta.get("lineno", 0)}
    return _DIRECTIVES[type(entry).__name__](entry).replace(meta=_as_text(_own(entry.meta)), **place)


def _sorted(labels: Iterable[str] | None) -> tuple[str, ...]:
    return tuple(sorted(labels or ()))


_DIRECTIVES: dict[str, Callable[[Any], Directive]] = {
    "Open": lambda e: Open(e.date, e.account, tuple(e.currencies or ()), e.booking.name if e.booking else ""),
    "Close": lambda e: Close(e.date, e.account),
    "Balance": lambda e: Balance(e.date, e.account, money(e.amount), e.tolerance),
    "Pad": lambda e: Pad(e.date, e.account, e.source_account),
    "Note": lambda e: Note(e.date, e.account, str(e.comment), _sorted(e.tags), _sorted(e.links)),
    "Document": lambda e: Document(e.date, e.account, str(e.filename), _sorted(e.tags), _sorted(e.links)),
    "Commodity": lambda e: Commodity(e.date, e.currency),
    "Price": lambda e: Price(e.date, e.currency, money(e.amount)),
    "Event": lambda e: Event(e.date, str(e.type), str(e.description)),
    "Query": lambda e: Query(e.date, str(e.name), str(e.query_string)),
    "Custom": lambda e: Custom(e.date, str(e.type), tuple(str(value.value) for value in e.values)),
}


def load_error(error: Any, excesses: Mapping[tuple[str, int], Money]) -> LoadError:
    source = error.source or {}
    place = str(source.get("filename", "")), int(source.get("lineno") or 0)
    account = error.entry.account if isinstance(error.entry, data.Balance) else ""
    return LoadError(type(error).__name__, str(error.message), *place, account, excesses.get(place))
