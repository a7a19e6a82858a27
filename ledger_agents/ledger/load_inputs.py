"""What a load depends on besides the ledger's text: documents, plugins and the program itself."""

import ast
import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Document
from ledger_agents.domain.record import digest

LOADING_PACKAGES = ("domain", "files", "ledger")
"""The packages that hold the records and all code that makes them."""

# Beancount's plugins that were read, and use no clock, file or variable. The second kind evaluates its configuration.
_PURE = (
    "auto",
    "auto_accounts",
    "check_closing",
    "check_drained",
    "close_tree",
    "coherent_cost",
    "currency_accounts",
    "implicit_prices",
    "leafonly",
    "noduplicates",
    "nounused",
    "onecommodity",
    "sellgains",
    "unique_prices",
)
_EVALUATING = ("check_average_cost", "check_commodity", "commodity_attr", "pedantic")


def is_pure(plugin: str, configuration: str | None) -> bool:
    """Whether the plugin's result is known to depend on the ledger's text alone."""
    package, _, name = plugin.rpartition(".")
    return package == "beancount.plugins" and (name in _PURE or (name in _EVALUATING and _is_literal(configuration)))


def _is_literal(configuration: str | None) -> bool:
    try:
        ast.literal_eval(configuration or "None")
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return False
    return True


def document_paths(books: Books) -> tuple[str, ...]:
    """Returns the `documents` folders, and the files that written `document` directives name."""
    return *books.options.documents, *sorted({each.path for each in books.of_kind(Document) if each.file})


def documents_digest(paths: tuple[str, ...]) -> str:
    """Returns a digest of which paths exist, and of the names of the files under them. Beancount reads no content."""
    walks = (os.walk(path, followlinks=True) for path in paths if os.path.isdir(path))
    found = [os.fsencode(os.path.join(root, name)) for walk in walks for root, _, names in walk for name in names]
    return digest([list(map(os.path.exists, paths)), sorted(found)]) if paths else ""


@cache
def program_digest() -> str:
    """Returns a digest of the loading code, and of the versions of Beancount, msgspec and Python."""
    beancount, root = find_spec("beancount"), Path(__file__).parents[1]
    assert beancount and beancount.origin
    sources = [path for name in LOADING_PACKAGES for path in sorted((root / name).rglob("*.py"))]
    contents = [path.read_bytes() for path in (Path(beancount.origin).with_name("VERSION"), *sources)]
    return digest([contents, msgspec.__version__, sys.version])
