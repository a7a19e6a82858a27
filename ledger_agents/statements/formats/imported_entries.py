"""Turns the entries that a beangulp importer returns into a statement's lines, each with the importer's whole entry."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

from beancount.core import data
from beancount.parser import printer

from ledger_agents.domain.entries import Directive, Event, Meta, Money, Note, Posting, Price, Transaction, within
from ledger_agents.domain.lots import PostingPrice
from ledger_agents.domain.statement import Imported, Line, Statement
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.text import clean, excerpt, joined

# An entry's place, and the keys that would say that a posting has cleared. The line's own mark says that.
_PLACE = ("filename", "lineno")
_MARK = (*_PLACE, "date", "source_desc", "ofx_fitid", "bank_id", "check", "cleared", "bank_total", "bank_part")


def text_of(entry: Any) -> str:
    return joined(entry.payee or "", entry.narration or "")


def statements(entries: Sequence[Any], texts: Sequence[str], account: str, context: FileContext) -> Iterator[Statement]:
    """Yields a statement for each currency. `texts` has each transaction's text as the bank's line is to have it."""
    account = _cash_account(entries, account)
    lines: list[Line] = []
    directives: list[Directive] = []
    for row, (entry, text) in enumerate(zip(entries, texts, strict=True), 1):
        if isinstance(entry, data.Transaction):
            lines += _lines(entry, text, row, account, context)
        elif directive := _directive(entry):
            directives.append(directive)
        else:
            kind = "summary" if isinstance(entry, data.Balance) else "note"
            context.skip(row, kind, f"{entry.date} {type(entry).__name__}")
    lines = _with_directives(lines, directives)
    balances = [entry for entry in entries if isinstance(entry, data.Balance) and entry.account == account]
    for currency in dict.fromkeys(line.currency for line in lines) or [""]:
        own = tuple(line for line in lines if line.currency == currency)
        statement = Statement(context.name, account, currency, own)
        later = [b for b in balances if b.amount.currency == currency and all(line.date < b.date for line in own)]
        if later:  # an assertion is about the start of its day
            last = max(later, key=lambda balance: balance.date)
            statement = statement.replace(
                closing_balance=last.amount.number, closing_date=last.date - last.date.resolution
            )
        yield statement


def _cash_account(entries: Sequence[Any], filed_under: str) -> str:
    """Returns the statement's account. An importer names the account that it files under, which may be a parent."""
    used = Counter(p.account for e in entries for p in getattr(e, "postings", ()) if p.cost is None)
    below = [name for name, _ in used.most_common() if not filed_under or within(name, filed_under)]
    return filed_under if filed_under in used or not below else below[0]


def _lines(entry: Any, text: str, row: int, account: str, context: FileContext) -> Iterator[Line]:
    has_costs = any(posting.cost is not None for posting in entry.postings)
    postings = _postings([posting for posting in entry.postings if posting.cost is None], is_whole=not has_costs)
    own = [posting for posting in postings if posting.account == account]
    stated = [posting for posting in entry.postings if posting.account == account and posting.cost is None]
    if len(own) < len(stated):
        problem = f'the importer gave "{excerpt(text)}" no amount on {account}'
        raise context.bad_row(row, problem, "Correct the importer.")
    if not own:
        context.skip(row, "note", f"{entry.date} {text}")
        context.warn(f'{context.name}: {entry.date} "{excerpt(text)}" moves no money on {account}, and is left out.')
        return
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for posting in own:
        sums[posting.currency] += posting.number
    imported = None
    if len(sums) == 1:
        first = own[0].replace(number=sums[own[0].currency]) if len(own) > 1 else own[0]
        others = () if has_costs else tuple(posting for posting in postings if posting.account != account)
        imported = Imported(_transaction(entry, (first, *others)), unbooked=_as_text(entry) if has_costs else "")
    meta = stated[0].meta or {}
    for currency, number in sums.items():
        yield Line(
            entry.date,
            number,
            currency,
            text,
            bank_id=clean(str(meta.get("ofx_fitid") or meta.get("bank_id") or "")),
            ofx=bool(meta.get("ofx_fitid")),
            cheque=clean(str(meta.get("check") or "")),
            counterparty=clean(entry.payee or ""),
            suggested=()
            if has_costs
            else tuple(dict.fromkeys(p.account for p in entry.postings if p.account != account)),
            imported=imported,
            row=row,
        )


def _postings(given: Sequence[Any], *, is_whole: bool) -> list[Posting]:
    """Returns the postings that have an amount. If they are the whole entry, one without gets what the rest leave."""
    postings = [_posting(each, each.units.number, each.units.currency) for each in given if _has_amount(each)]
    elided = [each for each in given if not _has_amount(each)]
    if is_whole and len(elided) == 1:
        rest: dict[str, Decimal] = defaultdict(Decimal)
        for weight in (posting.weight or posting for posting in postings):
            rest[weight.currency] -= weight.number
        at = next(index for index, each in enumerate(given) if each is elided[0])
        postings[at:at] = [_posting(elided[0], number, currency) for currency, number in rest.items() if number]
    return postings


def _has_amount(posting: Any) -> bool:
    return isinstance(getattr(posting.units, "number", None), Decimal)


def _posting(given: Any, number: Decimal, currency: str) -> Posting:
    posting = Posting(given.account, number, currency, meta=_meta(given.meta, _MARK))
    if isinstance(getattr(given.price, "number", None), Decimal):
        return posting.with_price(PostingPrice(given.price.number, given.price.currency))
    return posting


def _own(meta: Mapping[str, Any] | None, without: Sequence[str]) -> dict[str, Any]:
    return {k: v for k, v in (meta or {}).items() if k not in without and not k.startswith("_") and v is not None}


def _meta(meta: Mapping[str, Any] | None, without: Sequence[str] = _PLACE) -> Meta:
    return tuple((key, str(value)) for key, value in _own(meta, without).items())


def _transaction(entry: Any, postings: tuple[Posting, ...]) -> Transaction:
    flag, payee, narration = "!" if entry.flag == "!" else "*", clean(entry.payee or ""), clean(entry.narration or "")
    tags, links = tuple(sorted(entry.tags or ())), tuple(sorted(entry.links or ()))
    return Transaction(entry.date, flag, payee, narration, postings, tags, links, _meta(entry.meta))


def _as_text(entry: Any) -> str:
    """Returns the entry's date and postings as text for Beancount to book."""
    postings = [posting._replace(meta=dict(_meta(posting.meta, _MARK)), flag=None) for posting in entry.postings]
    return printer.format_entry(data.Transaction({}, entry.date, "*", None, "", frozenset(), frozenset(), postings))


def _directive(entry: Any) -> Directive | None:
    if isinstance(entry, data.Price):
        amount = Money(Decimal(str(entry.amount.number)), entry.amount.currency)
        return Price(entry.date, entry.currency, amount, meta=_meta(entry.meta))
    if isinstance(entry, data.Note):
        return Note(entry.date, entry.account, clean(entry.comment), meta=_meta(entry.meta))
    if isinstance(entry, data.Event):
        return Event(entry.date, clean(entry.type), clean(entry.description), meta=_meta(entry.meta))
    return None


def _with_directives(lines: list[Line], directives: Sequence[Directive]) -> list[Line]:
    """Gives each directive to a line of its day, or else to the last line."""
    carriers: dict[dt.date, int] = {line.date: at for at, line in enumerate(lines) if line.imported}
    carried = defaultdict(list)
    for directive in dict.fromkeys(directives) if carriers else ():
        carried[carriers[directive.date if directive.date in carriers else max(carriers)]].append(directive)
    return [
        line.replace(imported=line.imported.replace(directives=tuple(carried[at]))) if line.imported else line
        for at, line in enumerate(lines)
    ]
