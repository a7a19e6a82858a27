"""Whether the books may lack entries that the ledger's files hold."""

import os
from collections.abc import Collection

from ledger_agents.checks.load_errors import PLUGIN_FAILURE, by_place
from ledger_agents.domain.books import Books, LoadError

_UNREAD = ("LexerError", "ParserSyntaxError")
_MISSING_FILE = "File glob"
_LONGEST = 160


def unloaded(books: Books, accounts: Collection[str]) -> str:
    """Names a part of the ledger that failed to load and could hold postings of these accounts. Empty if none did."""
    errors = [error for error in books.errors if not error.excess]
    loaded = by_place([*books.transactions, *books.directives]) if errors else {}
    texts: dict[str, list[bytes]] = {}
    for error in errors:
        if error.kind in _UNREAD or error.message.startswith((_MISSING_FILE, PLUGIN_FAILURE)):
            return _described(error)
        if error.file in books.files and (error.file, error.line) not in loaded:
            if error.file not in texts:
                texts[error.file] = books.files[error.file].split(b"\n")
            first, words = _entry_at(texts[error.file], error.line)
            if (error.file, first) not in loaded and any(account.encode() in words for account in accounts):
                return _described(error)
    return ""


def _entry_at(lines: list[bytes], number: int) -> tuple[int, list[bytes]]:
    """The first line's number and the words of the entry around a line."""
    first = stop = min(max(number, 1), len(lines))
    while first > 1 and lines[first - 1][:1].isspace():
        first -= 1
    while stop < len(lines) and lines[stop][:1] in (b" ", b"\t"):
        stop += 1
    return first, b" ".join(lines[first - 1 : stop]).split()


def _described(error: LoadError) -> str:
    place = f"{os.path.basename(error.file)}:{error.line}: " if error.line else ""
    cause = error.message.strip().partition("\n")[0][:_LONGEST].rstrip(".:")
    return f"A part of the ledger failed to load ({place}{cause})."
