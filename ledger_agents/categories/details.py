"""Carries a payee's tags, links, metadata and wording over to a new entry. A month or a year in them follows the date.

2025-02-01 * "Oak Lettings" "Rent February" #home-2025
2025-03-01 * "Oak Lettings" "Rent March" #home-2025         so on 2026-01-01: "Rent January" #home-2026
"""

import datetime as dt
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice, takewhile

from ledger_agents.categories.choice import AccountChoice
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import PLAIN_VALUE, Meta, Posting, Transaction
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import Example

LATEST, FEWEST = 3, 2  # entries that must agree
_USUAL = 5
_TRIP_DAYS = 21  # entries within so few days may share a tag that has ended since
_MONTHS = [
    names.split()
    for names in (
        "January February March April May June July August September October November December",
        "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec",
        "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        "Janvier Février Mars Avril Mai Juin Juillet Août Septembre Octobre Novembre Décembre",
        "Enero Febrero Marzo Abril Mayo Junio Julio Agosto Septiembre Octubre Noviembre Diciembre",
    )
]
_NUMBERED = (
    "{y}-{m:02}",
    "{y}/{m:02}",
    "{m:02}/{y}",
    "{m:02}.{y}",
    "{m}/{y}",
    "{m:02}/{yy:02}",
    "Q{q}",
    "q{q}",
    "{y}",
    "FY{yy}",
    "fy{yy}",
)
# These say something of one entry alone, even where two entries have the same value.
_OWN_KEYS = re.compile(
    r"estimate|document.*|statement.*|receipt.*|import.id|.*fitid|bank_.*|cleared.*|check|source_desc.*"
)


def with_details(choice: AccountChoice, examples: Sequence[Example], line: Line) -> AccountChoice:
    """Returns the choice with all that the latest examples have in common. They are one payee's, newest first."""
    latest, date = examples[:LATEST], line.date
    if len(latest) < FEWEST or not any(map(_has_details, latest[:FEWEST])):
        return choice
    newest, oldest = latest[0].entry.date, examples[-1].entry.date
    if (newest - oldest).days < _TRIP_DAYS < (date - newest).days:
        return choice

    def carried(texts: Callable[[Example], Iterable[str]], count: int = LATEST) -> list[str]:
        return _carried([(tuple(texts(example)), example.entry.date) for example in latest[:count]], date)

    def meta(pairs: Callable[[Example], Meta]) -> Meta:
        found = (text.partition(": ") for text in carried(lambda example: map(": ".join, pairs(example))))
        return tuple((key, text) for key, _, text in found if text and not _OWN_KEYS.fullmatch(key))

    def with_meta(posting: Posting) -> Posting:
        own = meta(lambda e: next((p.meta for p in e.others if p.account == posting.account), ()))
        return posting.replace(meta=(*own, *posting.meta)) if own else posting

    narrations = carried(lambda e: [e.entry.narration] if e.entry.payee and e.entry.narration != e.bank_text else [], 2)
    # A narration that never changes is left to the naming of payees.
    is_dated = narrations and (narrations[0] != latest[0].entry.narration or narrations[0] != latest[1].entry.narration)
    choice = replace(
        choice,
        postings=tuple(map(with_meta, choice.postings)),
        narration=narrations[0] if is_dated else choice.narration,
        tags=tuple(sorted({*carried(lambda example: example.entry.tags), *_usual_tags(examples)})),
        links=tuple(sorted(carried(lambda example: example.entry.links))),
        meta=tuple((_from_bank_text(latest, line) | dict(meta(lambda example: example.entry.meta))).items()),
    )
    # A year in a tag may be a date, or a part of a name.
    is_moved = newest.year < date.year and set(latest[0].entry.tags) - set(choice.tags)
    return choice.doubted("Its tags follow the new year") if is_moved and choice.sure else choice


def _usual_tags(examples: Sequence[Example]) -> set[str]:
    """Returns the tags that have just become a habit, or that only one of the latest entries has forgotten."""
    tags = [set(example.entry.tags) for example in examples[:_USUAL]]
    usual = {tag for tag in tags[0] | tags[1] if sum(tag in its for its in tags) >= _USUAL - 1}
    is_new = len(tags) > FEWEST and (tags[0] & tags[1]) - set().union(*tags[FEWEST:])
    return {tag for tag in usual | (is_new or set()) if not re.search(r"\d", tag)}  # a dated tag has to follow the date


def _from_bank_text(latest: Sequence[Example], line: Line) -> dict[str, str]:
    """Returns the metadata whose values the user copies from the bank's text, such as an order's number."""
    found: dict[str, str] = {}
    for key, value in latest[0].entry.meta:
        copies = [(dict(example.entry.meta).get(key), example.bank_text.split()) for example in latest]
        if len({text for text, _ in copies}) > 1 and all(text in words for text, words in copies):
            alike = [word for word in line.description.split() if _shape(word) == _shape(value)]
            found |= {key: alike[0]} if len(alike) == 1 and not _OWN_KEYS.fullmatch(key) else {}
    return found


def _shape(word: str) -> str:
    return re.sub(r"\d", "0", word)


def with_payment_details(
    choice: AccountChoice,
    invoices: Sequence[Transaction],
    past: Sequence[tuple[Transaction, Sequence[Transaction]]],
    books: Books,
) -> AccountChoice:
    """Returns the choice with the tags and metadata that the latest payments share, or have taken from their invoices.

    `past` has each payment with the entries that it paid, newest first.
    """
    latest = past[:LATEST]
    if len(latest) < FEWEST:
        return choice
    tags = set.intersection(*(set(payment.tags) for payment, _ in latest))
    offered = [(set(payment.tags), {tag for each in paid for tag in each.tags}) for payment, paid in latest]
    if any(theirs for _, theirs in offered) and all(theirs <= ours for ours, theirs in offered):
        tags = set.intersection(*(ours - theirs for ours, theirs in offered))
        tags |= {tag for invoice in invoices for tag in invoice.tags}
    meta = {}
    for key, value in (pair for pair in latest[0][0].meta if not _OWN_KEYS.fullmatch(pair[0])):
        if all(_values(key, [payment]) == _values(key, paid) != "" for payment, paid in latest):
            meta[key] = _values(key, invoices)
        elif all((key, value) in payment.meta for payment, _ in latest):
            meta[key] = value
    choice = replace(choice, tags=tuple(sorted(tags)), meta=tuple(pair for pair in meta.items() if pair[1]))
    unquoted = unquoted_keys(choice, latest[0][0], lambda file: books.files.get(file, b"").split(b"\n"))
    return replace(choice, unquoted=unquoted)


def _values(key: str, entries: Sequence[Transaction]) -> str:
    return ", ".join(dict.fromkeys(value for entry in entries for name, value in entry.meta if name == key))


def _has_details(example: Example) -> bool:
    entry = example.entry
    is_worded = entry.payee and entry.narration not in ("", example.bank_text)
    return bool(is_worded or entry.tags or entry.links or entry.meta or any(p.meta for p in example.others))


def unquoted_keys(choice: AccountChoice, model: Transaction, lines_of: Callable[[str], list[bytes]]) -> tuple[str, ...]:
    """Returns the choice's metadata keys that the model entry has without quotes. Loaded values are all text."""
    pairs = (*choice.meta, *(pair for posting in choice.postings for pair in posting.meta))
    if not (keys := [key for key, text in pairs if PLAIN_VALUE.fullmatch(text)]):
        return ()
    body = takewhile(lambda line: line[:1] in (b" ", b"\t"), islice(lines_of(model.file), model.line, None))
    written = dict(line.strip().partition(b":")[::2] for line in body)
    return tuple(key for key in keys if not written.get(key.encode(), b'"').lstrip().startswith(b'"'))


def _carried(past: Sequence[tuple[Sequence[str], dt.date]], date: dt.date) -> list[str]:
    """Returns the texts that every entry has, as they read on the date."""
    (texts, written), *earlier = past
    found = []
    for text in texts:
        readings = [
            (shift, pattern) for shift in (0, -1, 1, -3, -12) for pattern in _patterns(text, _month(written, shift))
        ]
        for shift, pattern in readings:
            if all(_filled(pattern, _month(day, shift)) in its for its, day in earlier):
                found.append(_filled(pattern, _month(date, shift)))
                break
        else:
            found += [text] if all(text in its for its, _ in earlier) else []
    return found


def _month(date: dt.date, shift: int) -> int:
    return date.year * 12 + date.month - 1 + shift


@lru_cache(200)
def _spellings(month: int) -> tuple[str, ...]:
    year, index = divmod(month, 12)
    names = [names[index] for names in _MONTHS]
    numbered = (form.format(y=year, yy=year % 100, m=index + 1, q=index // 3 + 1) for form in _NUMBERED)
    return *names, *map(str.lower, names), *numbered


@lru_cache(4_000)
def _patterns(text: str, month: int) -> list[tuple[str | int, ...]]:
    """Returns each way to read the text as words and spellings of the month. A spelling is given by its place."""
    spellings = _spellings(month)
    if not (present := [spelling for spelling in spellings if spelling in text]):
        return []
    pieces = re.split(rf"(?:(?<![^\W_])|(?<!\d)(?=20\d\d))({'|'.join(map(re.escape, present))})(?![^\W_])", text)
    patterns: list[tuple[str | int, ...]] = [()]
    for at, piece in enumerate(pieces[:9]):
        readings: Sequence[str | int] = [n for n, its in enumerate(spellings) if its == piece] if at % 2 else [piece]
        patterns = [(*pattern, reading) for pattern in patterns for reading in readings]
    return patterns if 1 < len(pieces) <= 9 else []


def _filled(pattern: Sequence[str | int], month: int) -> str:
    return "".join(piece if isinstance(piece, str) else _spellings(month)[piece] for piece in pattern)
