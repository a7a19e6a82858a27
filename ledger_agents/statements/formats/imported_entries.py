"""Turns the entries that a beangulp importer returns into a statement's lines, each with the importer's whole entry."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from beancount.core import data
from beancount.core.amount import Amount
from beancount.parser import printer
from beangulp.extract import DUPLICATE

from ledger_agents.domain.entries import Meta, Posting, Transaction, within
from ledger_agents.domain.lots import PostingPrice
from ledger_agents.domain.statement import Imported, Line, Statement
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.text import clean, excerpt, joined

# An entry's place, and the keys that would say that a posting has cleared. The line's own mark says that.
_PLACE = ("filename", "lineno")
_MARK = (*_PLACE, "date", "source_desc", "ofx_fitid", "bank_id", "check", "cleared", "bank_total", "bank_part")
# Each group is approved or rejected as a whole. Any other kind of entry is a group of its own.
_GROUPS: dict[type, type] = {
    data.Note: data.Price,
    data.Event: data.Price,
    data.Query: data.Price,
    data.Commodity: data.Open,
    data.Pad: data.Balance,
}


def text_of(entry: Any) -> str:
    return joined(entry.payee or "", entry.narration or "") if isinstance(entry, data.Transaction) else ""


def statements(
    entries: Sequence[Any], texts: Sequence[str], account: str, context: FileContext, scratch: Path
) -> Iterator[Statement]:
    """Yields a statement for each currency. The first has the entries that are no bank lines.

    `texts` has each transaction's text as the bank's line is to have it. `scratch` is the folder of the file's copy.
    """
    lines: list[Line] = []
    others = []
    opened = {entry.account for entry in entries if isinstance(entry, data.Open)}
    for row, (entry, text) in enumerate(zip(entries, texts, strict=True), 1):
        if isinstance(entry, data.Transaction) and (made := list(_lines(entry, text, row, account, opened, context))):
            lines += made
        elif isinstance(entry, data.Document) and Path(entry.filename).is_relative_to(scratch):
            context.warn(f"{context.name}: the importer's `document` names a temporary copy of it, and is left out.")
        elif not (entry.meta or {}).get(DUPLICATE):
            others.append(entry)
    balances = [entry for entry in entries if isinstance(entry, data.Balance) and entry.account == account]
    is_padded = any(isinstance(entry, data.Pad) and entry.account == account for entry in others)
    found = []
    for currency in dict.fromkeys(line.currency for line in lines) or [""]:
        own = tuple(line for line in lines if line.currency == currency)
        statement = Statement(context.name, account, currency, own)
        later = [b for b in balances if b.amount.currency == currency and all(line.date < b.date for line in own)]
        if later:  # an assertion is about the start of its day
            last = max(later, key=lambda balance: balance.date)
            statement = statement.replace(closing_balance=last.amount.number, closing_date=last.date - dt.timedelta(1))
            others = [entry for entry in others if entry is not last or is_padded]
        found.append(statement)
    yield from (found[0].replace(other_entries=_grouped(others)), *found[1:])


def _grouped(entries: Sequence[Any]) -> tuple[str, ...]:
    """Returns the Beancount text of each group of entries."""
    groups = defaultdict(list)
    for entry in entries:
        meta = {key: Decimal(str(v)) if type(v) in (int, float) else v for key, v in _own(entry.meta, _PLACE).items()}
        groups[_GROUPS.get(type(entry), type(entry))].append(_printed(entry._replace(meta=meta)))
    return tuple("\n".join(texts) for texts in groups.values())


def _printed(entry: Any) -> str:
    """Returns the entry as text. Beancount's printer rounds a price, and does not escape these strings."""
    if isinstance(entry, data.Price):
        head = f"{entry.date} price {entry.currency} {Decimal(str(entry.amount.number)):f} {entry.amount.currency}\n"
        return head + printer.format_entry(entry._replace(amount=Amount(Decimal(0), "X"))).partition("\n")[2]
    names = {"comment", "description", "query_string"}.intersection(entry._fields)
    escaped = {name: getattr(entry, name).replace("\\", "\\\\").replace('"', '\\"') for name in names}
    return printer.format_entry(entry._replace(**escaped))


def cash_account(entries: Sequence[Any], filed_under: str) -> str:
    """Returns the statement's account. An importer names the account that it files under, which may be a parent."""
    used = Counter(p.account for e in entries for p in getattr(e, "postings", ()) if p.cost is None)
    below = [name for name, _ in used.most_common() if not filed_under or within(name, filed_under)]
    return filed_under if filed_under in used or not below else below[0]


def _lines(entry: Any, text: str, row: int, account: str, opened: set[str], context: FileContext) -> Iterator[Line]:
    has_costs = any(posting.cost is not None for posting in entry.postings)
    postings = _postings([posting for posting in entry.postings if posting.cost is None], is_whole=not has_costs)
    own = [posting for posting in postings if posting.account == account]
    stated = [posting for posting in entry.postings if posting.account == account and posting.cost is None]
    if len(own) < len(stated):
        problem = f'the importer gave "{excerpt(text)}" no amount on {account}'
        raise context.bad_row(row, problem, "Correct the importer.")
    if not own:
        return
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for posting in own:
        sums[posting.currency] += posting.number
    main = own[0].currency
    first = own[0].replace(number=sums[main]) if sums[main] != own[0].number else own[0]
    others = () if has_costs else tuple(p for p in postings if (p.account, p.currency) != (account, main))
    imported = Imported(
        _transaction(entry, (first, *others)),
        unbooked=_as_text(entry) if has_costs else "",
        opens=any(posting.account in opened for posting in others),
        is_duplicate=bool((entry.meta or {}).get(DUPLICATE)),
    )
    # An exchange within the account is one entry. Its other currency's line clears it once it is written.
    waits = Imported(
        _transaction(entry, (first,)), problem=f"Your importer books it with the {main} line. Approve that one"
    )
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
            imported=imported if currency == main else waits,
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
    flag = "!" if any(each.flag == "!" for each in (entry, *entry.postings)) else "*"
    payee, narration = clean(entry.payee or ""), clean(entry.narration or "")
    pairs = [pair for each in (entry, *entry.postings) for pair in _own(each.meta, _PLACE).items()]
    unquoted = tuple(sorted({key for key, value in pairs if not isinstance(value, str)}))
    tags, links = tuple(sorted(entry.tags or ())), tuple(sorted(entry.links or ()))
    return Transaction(entry.date, flag, payee, narration, postings, tags, links, _meta(entry.meta), unquoted=unquoted)


def _as_text(entry: Any) -> str:
    """Returns the entry's date and postings as text for Beancount to book."""
    postings = [posting._replace(meta=dict(_meta(posting.meta, _MARK)), flag=None) for posting in entry.postings]
    return printer.format_entry(data.Transaction({}, entry.date, "*", None, "", frozenset(), frozenset(), postings))
