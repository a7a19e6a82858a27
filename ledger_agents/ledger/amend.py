"""Splices that change a written entry. Only the words that differ are touched; the entry is never printed again."""

import datetime as dt
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise, zip_longest

from ledger_agents.domain.draft import Splice
from ledger_agents.domain.entries import Balance, Entry, Meta, Posting, Transaction, successors
from ledger_agents.domain.errors import Refusal
from ledger_agents.ledger import render
from ledger_agents.ledger.amend_heading import STRING, heading_splices
from ledger_agents.ledger.marks import mark_keys, mark_meta
from ledger_agents.ledger.source_text import FileText
from ledger_agents.ledger.style import Style

_Edits = dict[str, str | dt.date | Decimal | None]  # metadata by key; None takes the key out
_META = re.compile(
    rf"(?P<indent>[ \t]+)(?P<key>[a-z][\w-]*):[ \t]*(?P<value>{STRING}|[^;\r\n]*?(?=[ \t]*(?:[;\r\n]|\Z)))", re.DOTALL
)
_POSTING = re.compile(
    r"(?P<lead>[ \t]+(?:\S[ \t]+)?)(?P<account>[^\s;]+)(?P<gap>[ \t]*)(?P<amount>[^;\r\n]*?)(?=\s*(?:;|\Z))"
)
_ASSERTED = re.compile(r"\S+\s+balance\s+\S+(?P<gap>\s+)(?P<amount>[-+]?[\d,.]+)")


def amendment(file: FileText, before: Entry, after: Entry, style: Style) -> list[Splice]:
    """Returns the splices that turn the written entry `before` into `after`."""
    if isinstance(before, Balance) and isinstance(after, Balance):
        return [_new_assertion(file, after, style), *_new_metadata(file, before, after)]
    if not isinstance(before, Transaction) or not isinstance(after, Transaction):
        raise Refusal("cannot-amend", f"`{before}` cannot be changed in place.")
    stop = file.after_entry(before.line)
    starts = sorted({before.line + posting.row for posting in before.postings} | {stop})
    stops = dict(pairwise(starts))
    splices = list(heading_splices(file, before, after, starts[0]))
    if edits := _meta_edits(before.meta, after.meta):
        splices += _meta_splices(file, before.line, starts[0], edits, style.indent)
    meant, added = successors(before, after)
    for was, posting in zip(before.postings, meant, strict=True):
        line = before.line + was.row
        if posting:
            splices += _posting_splices(file, line, stops[line], was, posting, style)
        elif sum(other.row == was.row for other in before.postings) > 1:  # booked as several currencies or lots
            raise Refusal("cannot-amend", f"A part of the posting `{file.text(line).strip()}` cannot be removed.")
        else:
            splices.append(file.replacing(line, file.above_comments(line, stops[line]), b""))
    if added:
        lines = [line for posting in added for line in render.posting_lines(posting, style)]
        splices.append(file.replacing(stop, stop, render.encoded(lines, file.newline)))
    return splices


def _posting_splices(
    file: FileText, line: int, stop: int, was: Posting, meant: Posting, style: Style
) -> Iterator[Splice]:
    text = file.text(line)
    if (new_text := _reworded(text, was, meant, style)) != text:
        yield file.rewriting(line, line + 1, new_text)
    if edits := _posting_edits(was, meant):
        own_indent = text[: len(text) - len(text.lstrip())]
        indent = own_indent + style.posting_meta_indent.removeprefix(style.indent)
        yield from _meta_splices(file, line, stop, edits, indent)


def _posting_edits(was: Posting, meant: Posting) -> _Edits:
    """Returns the edits to a posting's metadata and marks. An unchanged value keeps its spelling."""
    edits = _meta_edits(was.meta, meant.meta)
    for position, (old, new) in enumerate(zip_longest(was.marks, meant.marks), 1):
        if old != new:
            olds, news = (dict(mark_meta(mark, position)) if mark else {} for mark in (old, new))
            for key in mark_keys(position):
                if key in news and news[key] != olds.get(key):
                    edits[key] = news[key]
                elif old and key not in news:
                    edits.setdefault(key, None)
    if _cheque(was) == _cheque(meant):  # it only moves between the metadata and the first mark
        edits.pop("check", None)
    return edits


def _cheque(posting: Posting) -> str:
    return posting.marks[0].cheque if posting.marks else dict(posting.meta).get("check", "")


def _meta_edits(before: Meta, after: Meta) -> _Edits:
    olds, news = dict(before), dict(after)
    return {key: news.get(key) for key in news | olds if olds.get(key) != news.get(key)}


def _meta_splices(file: FileText, owner: int, stop: int, edits: _Edits, indent: str) -> Iterator[Splice]:
    """Edits the metadata below the line `owner`. A comment beside a value stays, even if the value goes."""
    added = {key: value for key, value in edits.items() if value is not None}
    for first, after in file.logical_lines(file.after_logical_line(owner), stop):
        text = file.text(first, after)
        if (found := _META.match(text)) and found["key"] in edits:
            rest, value = text[found.end() :], edits[found["key"]]
            added.pop(found["key"], None)
            if value is not None:
                yield file.rewriting(first, after, text[: found.start("value")] + render.value(value) + rest)
            else:
                yield file.rewriting(first, after, found["indent"] + rest.lstrip() if rest.strip() else "")
    if added:
        stop = file.above_comments(owner, stop)
        yield file.replacing(stop, stop, render.encoded(render.metadata(added.items(), indent), file.newline))


def _reworded(text: str, was: Posting, meant: Posting, style: Style) -> str:
    """Returns a posting's line with its new account and amount."""
    same_amount = (was.number, was.currency, was.weight) == (meant.number, meant.currency, meant.weight)
    same_lot = not (was.cost or meant.cost) or (was.cost, was.price) == (meant.cost, meant.price)
    is_freed = same_amount and meant.elided and not was.elided
    if same_amount and same_lot and was.account == meant.account and not is_freed:
        return text
    found = _POSTING.match(text)
    if not found or was.cost or meant.cost:
        raise Refusal("cannot-amend", f"The posting `{text.strip()}` cannot be changed in place.")
    # An elided posting follows the others by itself.
    amount = found["amount"] if same_amount or (was.elided and not meant.weight) else render.units(meant, style)
    head = found["lead"] + render.word("account", meant.account)
    if is_freed:
        return head + text[found.end() :]
    if not amount:
        return head + text[found.end("account") :]
    return (_in_place(head, amount, found) if found["amount"] else render.aligned(head, amount, style)) + text[
        found.end() :
    ]


def _in_place(head: str, amount: str, old: re.Match[str]) -> str:
    """Joins an account and its amount so that the new number ends in the old number's column, if there is room."""
    if "\t" in old["gap"] or len(old["gap"]) <= 2:
        return head + old["gap"] + amount
    end = old.start("amount") + len(old["amount"].split()[0])
    return f"{head.ljust(end - len(amount.split()[0]) - 2)}  {amount}"


def _new_assertion(file: FileText, after: Balance, style: Style) -> Splice:
    text = file.text(after.line)
    found = _ASSERTED.match(text)
    if not found:
        raise Refusal("cannot-amend", f"The assertion `{text.strip()}` cannot be changed in place.")
    number = render.number(after.amount.number, after.amount.currency, style)
    head = _in_place(text[: found.start("gap")], number, found)
    return file.rewriting(after.line, after.line + 1, head + text[found.end() :])


def _new_metadata(file: FileText, before: Balance, after: Balance) -> Iterator[Splice]:
    for (key, old), (_, new) in zip(before.meta, after.meta, strict=True):
        for line in range(before.line + 1, file.after_entry(before.line)) if old != new else ():
            if (text := file.text(line)).lstrip().startswith(f"{key}:"):
                yield file.rewriting(line, line + 1, text.replace(old, new, 1))
