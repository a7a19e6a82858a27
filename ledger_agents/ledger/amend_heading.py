"""Splices that change a written transaction's flag, payee, narration, tags and links."""

import re
from collections.abc import Iterator

from ledger_agents.domain.draft import Splice
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.errors import Refusal
from ledger_agents.ledger import render
from ledger_agents.ledger.source_text import FileText

STRING = r'"(?:[^"\\]|\\.)*"'
_LABEL = r"[#^][\w/.-]+"
_HEAD = re.compile(
    rf"(?P<date>[\d/-]+[ \t]*)(?P<flag>txn|\S)(?P<payee>[ \t]*{STRING}(?=[ \t]*{STRING}))?"
    rf"(?:(?P<gap>[ \t]*)(?P<narration>{STRING}))?(?P<labels>(?:[ \t]*{_LABEL})*)",
    re.DOTALL,
)
_LABELS_BELOW = re.compile(rf"([ \t]+)((?:[ \t]*{_LABEL})+)")
_SPACED_LABEL = re.compile(rf"[ \t]*({_LABEL})")


def heading_splices(file: FileText, before: Transaction, after: Transaction, stop: int) -> Iterator[Splice]:
    """Yields the splices for a transaction's first line, and for any lines of tags above the posting at line `stop`."""
    if _heading(before) == _heading(after):
        return
    (first, below), *others = file.logical_lines(before.line, stop)
    text = file.text(first, below)
    found = _HEAD.match(text)
    assert found, "Beancount has read it as a transaction"
    dropped, written = _labels(before) - _labels(after), set(_SPACED_LABEL.findall(found["labels"]))
    added = (f" {label[0]}{render.word('tag', label[1:])}" for label in sorted(_labels(after) - _labels(before)))
    head = found["date"] + (found["flag"] if before.flag == after.flag else render.word("flag", after.flag))
    head += _texts(found, before, after) + _without(found["labels"], dropped) + "".join(added)
    if head != found[0]:
        yield file.rewriting(first, below, head + text[found.end() :])
    for first, below in others:
        text = file.text(first, below)
        if (found := _LABELS_BELOW.match(text)) and (kept := _without(found[2], dropped)) != found[2]:
            written.update(_SPACED_LABEL.findall(found[2]))
            rest = kept + text[found.end() :]
            yield file.rewriting(first, below, found[1] + rest.lstrip() if rest.strip() else "")
    if pushed := dropped - written:
        raise Refusal("cannot-amend", f"{min(pushed)} comes from a pushtag, and cannot be taken off one entry.")


def _heading(entry: Transaction) -> tuple[object, ...]:
    return entry.flag, entry.payee, entry.narration, entry.tags, entry.links


def _labels(entry: Transaction) -> set[str]:
    return {*("#" + tag for tag in entry.tags), *("^" + link for link in entry.links)}


def _without(labels: str, dropped: set[str]) -> str:
    return _SPACED_LABEL.sub(lambda found: "" if found[1] in dropped else found[0], labels)


def _texts(old: re.Match[str], before: Transaction, after: Transaction) -> str:
    """Returns the payee and the narration as text. A single string is a narration, so a payee needs two strings."""
    payee, narration = old["payee"] or "", old["narration"] or ""
    if before.payee != after.payee:
        payee = f" {render.quoted(after.payee)}" if after.payee else ""
    if before.narration != after.narration or (payee and not narration):
        narration = render.quoted(after.narration)
    gap = old["gap"]
    if gap is None:
        gap = " " if narration else ""
    return payee + gap + narration
