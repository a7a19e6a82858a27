"""Writes entries as Beancount text. Beancount's own printer rounds, turns `@@` into `@`, and does not escape labels."""

import datetime as dt
import re
from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal

from ledger_agents.domain.entries import (
    PLAIN_VALUE,
    Balance,
    Commodity,
    Custom,
    Directive,
    Document,
    Entry,
    Event,
    Money,
    Note,
    Open,
    Pad,
    Posting,
    Price,
    Query,
    Transaction,
)
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.lots import Cost, PostingPrice
from ledger_agents.ledger.marks import mark_meta
from ledger_agents.ledger.style import Style

# These stand in the ledger without quotes, so nothing else may get through.
_WORDS = {
    "account": re.compile(r"[^\W_][\w-]*(?::[^\W_][\w-]*)+"),
    "currency": re.compile(r"/?[A-Z0-9][A-Z0-9'._-]*"),
    "tag": re.compile(r"[A-Za-z0-9_/.-]+"),
    "metadata key": re.compile(r"[a-z][A-Za-z0-9_-]+"),
    "flag": re.compile(r"[*!]"),
}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")


def word(kind: str, text: str) -> str:
    """Returns text that is written without quotes, and refuses text that is no valid word of that kind."""
    if not _WORDS[kind].fullmatch(text):
        raise Refusal("syntax", f"{text!r} is not a valid {kind} in Beancount.")
    return text


def quoted(text: str) -> str:
    if _UNWRITABLE.search(text):
        raise Refusal("syntax", f"{text!r} holds a character that a ledger cannot.")
    return f'"{text.translate(_ESCAPES)}"'


def number(value: Decimal, currency: str, style: Style) -> str:
    """Returns the number with the currency's usual decimal places, or with its own where those would round it."""
    places = max(-int(value.as_tuple().exponent), 0)
    if (usual := style.places.get(currency)) is not None and -int(value.normalize().as_tuple().exponent) <= usual:
        places = max(usual, 0)
    return f"{value + 0 if value.is_zero() else value:{',' if style.thousands else ''}.{places}f}"


def units(posting: Posting, style: Style) -> str:
    """Returns the text after a posting's account: its amount, cost and price."""
    parts = [number(posting.number, posting.currency, style), word("currency", posting.currency)]
    if posting.cost:
        parts.append(_cost(posting.cost))
    if price := _price_of(posting):
        figure = number(price.number, price.currency, style) if price.is_total else f"{price.number:f}"
        parts += ["@@" if price.is_total else "@", figure, word("currency", price.currency)]
    return " ".join(parts)


def _cost(cost: Cost) -> str:
    amount = [" # ".join(f"{figure:f}" for figure in (cost.per_unit, cost.total) if figure is not None)]
    if cost.currency:
        amount.append(word("currency", cost.currency))
    parts = [" ".join(amount).strip(), str(cost.date or ""), "" if cost.label is None else quoted(cost.label)]
    text = "{" + ", ".join(filter(None, parts)) + "}"
    return "{" + text + "}" if cost.per_unit is None and cost.total is not None else text


def _price_of(posting: Posting) -> PostingPrice | None:
    """Returns the price to write. Without a cost, that is a price which gives the posting's weight."""
    price, weight = posting.price, posting.weight
    if posting.cost or (price and weight == Money(price.value_of(posting.number), price.currency)):
        return price
    return PostingPrice(abs(weight.number), weight.currency, is_total=True) if weight else None


def _as_written(postings: Iterable[Posting]) -> list[Posting]:
    """Joins the postings that booking made of one sale from several lots."""
    joined: list[Posting] = []
    for posting in postings:
        if joined and posting.row and posting.cost and (joined[-1].row, joined[-1].cost) == (posting.row, posting.cost):
            joined[-1] = joined[-1].replace(number=joined[-1].number + posting.number)
        else:
            joined.append(posting)
    return joined


def aligned(head: str, amount: str, style: Style) -> str:
    if style.align == "gap":
        return head + style.gap + amount
    start = style.column - (amount.index(" ") if style.align == "end" else 0)
    return f"{head.ljust(start - 2)}  {amount}"


def value(given: str | dt.date | Decimal) -> str:
    return quoted(given) if isinstance(given, str) else f"{given:f}" if isinstance(given, Decimal) else str(given)


def metadata(
    pairs: Iterable[tuple[str, str | dt.date | Decimal]], indent: str, unquoted: Collection[str] = ()
) -> Iterator[str]:
    for key, given in pairs:
        is_plain = key in unquoted and PLAIN_VALUE.fullmatch(str(given))
        yield f"{indent}{word('metadata key', key)}: {str(given).upper() if is_plain else value(given)}"


def posting_lines(posting: Posting, style: Style, unquoted: Collection[str] = ()) -> Iterator[str]:
    yield aligned(style.indent + word("account", posting.account), units(posting, style), style)
    yield from metadata(posting.meta, style.posting_meta_indent, unquoted)
    for position, mark in enumerate(posting.marks, 1):
        yield from metadata(mark_meta(mark, position), style.posting_meta_indent)


def entry_lines(entry: Entry, style: Style) -> list[str]:
    postings, unquoted = (_as_written(entry.postings), entry.unquoted) if isinstance(entry, Transaction) else ([], ())
    below = (line for posting in postings for line in posting_lines(posting, style, unquoted))
    return [first_line(entry, style), *metadata(entry.meta, style.indent, unquoted), *below]


def first_line(entry: Entry, style: Style) -> str:
    if isinstance(entry, Transaction):
        texts = [entry.payee, entry.narration] if entry.payee else [entry.narration]
        return " ".join([str(entry.date), word("flag", entry.flag), *map(quoted, texts), *_labels(entry)])
    head = f"{entry.date} {entry.kind}"
    if entry.account:
        head += " " + word("account", entry.account)
    if isinstance(entry, Balance):
        currency = word("currency", entry.amount.currency)
        tolerance = "" if entry.tolerance is None else f" ~ {entry.tolerance:f}"
        return aligned(head, f"{number(entry.amount.number, currency, style)}{tolerance} {currency}", style)
    return " ".join(filter(None, [head, *_arguments(entry)]))


def _arguments(entry: Directive) -> list[str]:
    """Returns the words that follow a directive's keyword and account."""
    words = []
    match entry:
        case Open():
            words = [",".join(word("currency", currency) for currency in entry.currencies)]
            if entry.booking:
                words.append(quoted(entry.booking))
        case Pad():
            words = [word("account", entry.source)]
        case Note():
            words = [quoted(entry.comment), *_labels(entry)]
        case Document():
            words = [quoted(entry.path), *_labels(entry)]
        case Commodity():
            words = [word("currency", entry.currency)]
        case Price():
            amount = entry.amount
            words = [word("currency", entry.currency), f"{amount.number:f}", word("currency", amount.currency)]
        case Event():
            words = [quoted(entry.name), quoted(entry.value)]
        case Query():
            words = [quoted(entry.name), quoted(entry.query)]
        case Custom():
            raise Refusal("syntax", f"The custom entry {entry.name!r} can only be proposed as Beancount text.")
    return words


def _labels(entry: Transaction | Note | Document) -> list[str]:
    return [*("#" + word("tag", tag) for tag in entry.tags), *("^" + word("tag", link) for link in entry.links)]


def encoded(lines: Iterable[str], newline: bytes) -> bytes:
    return b"".join(line.encode() + newline for line in lines)
