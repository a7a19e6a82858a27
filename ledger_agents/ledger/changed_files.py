"""Checks that the files on disk are still the files that were reviewed."""

from pathlib import Path

from ledger_agents.domain.books import Books
from ledger_agents.domain.draft import Basis
from ledger_agents.domain.record import sha256
from ledger_agents.files.held import retried
from ledger_agents.ledger import includes


def basis_of(books: Books) -> Basis:
    return Basis(dict(books.hashes), books.options.includes)


def hash_on_disk(path: str) -> str | None:
    try:
        return sha256(retried(Path(path).read_bytes))
    except FileNotFoundError:
        return None


def first_change(basis: Basis) -> str | None:
    """Returns the path of a file that was edited, removed or newly included since `basis` was taken."""
    for path, expected in basis.hashes.items():
        if hash_on_disk(path) != expected:
            return path
    return newly_included(basis)


def is_current(books: Books) -> bool:
    """Whether the files on disk are the loaded files. Comparing bytes takes a third of the time of hashing them."""
    try:
        is_same = all(Path(path).read_bytes() == content for path, content in books.files.items())
    except FileNotFoundError:
        return False
    return is_same and not newly_included(basis_of(books))


def newly_included(basis: Basis) -> str | None:
    """Returns the path of a file that an `include` names now, and did not when `basis` was taken."""
    included = (path for pattern in basis.includes for path in includes.on_disk(pattern))
    return next((path for path in included if path not in basis.hashes), None)
