"""Checks that an entry's `document` metadata names a file, in one of the places where Fava looks."""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import PureWindowsPath

from ledger_agents.checks.levels import hold
from ledger_agents.domain.attachment import DOCUMENT_KEY
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Document, Transaction
from ledger_agents.domain.findings import Finding


def check_documents(
    entry: Transaction, meta: Iterable[tuple[str, str]], books: Books, attached: Collection[str] = ()
) -> Iterator[Finding]:
    """Holds each name that leads to no file. `attached` names the files that are written along with the entry."""
    for key, value in meta:
        is_checked = key.startswith(DOCUMENT_KEY) and value not in attached and _is_local(value)
        if is_checked and not any(map(os.path.isfile, _places(value, entry, books))):
            remedy = "Attach the file, correct the name, or take the metadata out."
            yield hold("missing-document", f"Its {key} names {value!r}, and there is no such file.", remedy)


def _is_local(value: str) -> bool:
    """Whether the name stays within the ledger's folders. A verdict must not reveal which other files exist."""
    path = PureWindowsPath(value)
    return "://" not in value and not path.anchor and ".." not in path.parts


def _places(name: str, entry: Transaction, books: Books) -> Iterator[str]:
    accounts = {posting.account for posting in entry.postings}
    yield from (os.path.join(root, *each.split(":"), name) for root in books.options.documents for each in accounts)
    yield from (os.path.join(os.path.dirname(path), name) for path in ([entry.file] if entry.file else books.files))
    yield from (d.path for d in books.of_kind(Document) if d.account in accounts and os.path.basename(d.path) == name)
