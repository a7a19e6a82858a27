"""Checks what a typed entry says besides its figures: hidden text, paths to files, and claims to have cleared."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PureWindowsPath

from ledger_agents.checks.levels import IF_MEANT, hold
from ledger_agents.domain.entries import Entry, Transaction
from ledger_agents.domain.findings import Finding

# Control characters, and text that runs backwards or takes no space.
_INVISIBLE = (
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\U000e0000-\U000e007f]|\r(?!\n)"
)
_LEDGER_LINE = r"(?:\d{4}[-/]\d\d?[-/]\d\d? [*!a-z]|[A-Z][\w-]*:[A-Z0-9][\w:-]* +-?\d)"
_IN_STRING = re.compile(rf"\n[ \t]*{_LEDGER_LINE}")
# Beancount skips a line that starts with one of these signs, so a posting that lost its indent would be lost.
_IN_TEXT = re.compile(rf"{_INVISIBLE}|^[!&#?%:*] ?{_LEDGER_LINE}", re.MULTILINE)
_PATH_KEYS = ("document", "statement", "invoice", "receipt")  # Fava and its plugins open the files that these name
_CLAIMS = {
    "import-id": "it came from a bank, which could hide a real bank line",
    "cleared_before": "all earlier bank lines are in the books, which could hide some",
    "asserted_by": "it comes from a reconciliation, so it would be corrected instead of failing",
    "bank_balance": "a statement proved this balance",
}


def check_wording(spelling: str, strings: Sequence[str], meta: Iterable[tuple[str, str]]) -> Iterator[Finding]:
    """Holds hidden text, file paths and reserved metadata. `spelling` is the entry as typed, with its comments."""
    hidden = [*map(_IN_TEXT.search, [spelling, *strings]), *map(_IN_STRING.search, strings)]
    if found := next(filter(None, hidden), None):
        message = f"Its text holds {found[0]!a}, so it may not read as what it is."
        yield hold("hidden-text", message, "Take that out, or check the quotes and the indents around it.")
    for key, value in meta:
        path = PureWindowsPath(value)  # it knows both kinds of slash
        if key.startswith(_PATH_KEYS) and "://" not in value and (path.anchor or ".." in path.parts):
            yield file_reference(value)
        if key in _CLAIMS:
            yield hold("claims-cleared", f"Its {key} says that {_CLAIMS[key]}.", "Take that metadata out.")


def check_marks(entry: Entry) -> Iterator[Finding]:
    """Holds the marks of an entry that comes with no bank line."""
    for posting in entry.postings if isinstance(entry, Transaction) else ():
        if posting.marks:
            message = f"It marks {posting.account} as cleared by the bank, which could hide a real bank line."
            yield hold("claims-cleared", message, "Take that metadata out; reconcile adds it.", posting.account)


def file_reference(path: str) -> Finding:
    message = f"It attaches {path!r}, which anyone who can browse the ledger could then read."
    return hold("file-reference", message, IF_MEANT)
