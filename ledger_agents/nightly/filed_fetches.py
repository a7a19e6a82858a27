"""Keeps as few of a feed's filed fetches as show every line.

Each fetch overlaps the last by two weeks, so two or three a month stay. The database keeps a copy of all.
"""

import glob
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ledger_agents.domain.books import Books
from ledger_agents.domain.fetch import origin_of
from ledger_agents.domain.record import sha256
from ledger_agents.domain.statement import Statement
from ledger_agents.nightly.archive import folder_of
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import statements


def filed_copy(statement: Statement, books: Books) -> Path | None:
    """Returns where a fetch is filed, unless it was moved or edited since, or the ledger's text names it."""
    name = PurePosixPath(statement.file).name
    for path in folder_of(statement.account, books).glob(f"????-??-??.{glob.escape(name)}"):
        with suppress(OSError):
            if sha256(path.read_bytes()) == statement.source:
                return None if any(name.encode() in text for text in books.files.values()) else path
    return None


def remove_repeated(ledger: Ledger, new: Sequence[Statement]) -> set[Path]:
    """Deletes each filed fetch of about the same days as the new ones, if other filed fetches list all its lines.

    Returns the deleted paths. Each remote account's latest file stays, for its balance.
    """
    books, removed = ledger.books(), set()
    near = statements.near(ledger.store, ledger.main, new) if new else []
    for origin in {origin_of(each.file) for each in new}:
        filed = _lines_by_file([each for each in near if origin_of(each.file) == origin], books)
        for path in sorted(filed, key=lambda path: path.name)[:-1]:
            lines = filed.pop(path)
            if all(any(other[line] >= count for other in filed.values()) for line, count in lines.items()):
                with suppress(OSError):
                    path.unlink()
                    removed.add(path)
            else:
                filed[path] = lines
    return removed


def _lines_by_file(fetched: Sequence[Statement], books: Books) -> dict[Path, Counter[object]]:
    """Counts the lines of each filed file. A command's file may hold several statements."""
    paths = {each.source: path for each in fetched if (path := filed_copy(each, books))}
    found: dict[Path, Counter[object]] = {path: Counter() for path in paths.values()}
    for each in fetched:
        if each.source in paths:
            found[paths[each.source]].update(
                (each.account, line.date, line.amount, line.currency, line.description, line.bank_id)
                for line in each.lines
            )
    return found
