"""Reads where Fava and the review page are served, from the ledger's line that turns the Fava extension on."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from unicodedata import normalize
from urllib.parse import quote

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Custom

EXTENSION = "ledger_agents.fava_extension"
_DEFAULTS = {"fava": "http://localhost:5000", "review": "http://127.0.0.1:8750"}


def config_in(values: Sequence[Any]) -> object:
    """Returns the settings among the values of the extension's line, or None if it has none that can be read."""
    with suppress(IndexError, ValueError, SyntaxError, TypeError):
        return ast.literal_eval(values[1])
    return None


def address_in(config: object, key: str) -> str:
    """Returns a configured address, or its default. Only http and https count, because the address becomes a link."""
    given = config.get(key) if isinstance(config, dict) else None
    return given.rstrip("/") if isinstance(given, str) and re.match(r"https?://", given) else _DEFAULTS[key]


def fava_address(books: Books) -> str | None:
    """Returns the address of this ledger in Fava, or None if the ledger does not use the extension."""
    for line in books.of_kind(Custom):
        if line.name == "fava-extension" and line.values[:1] == (EXTENSION,):
            config = config_in(line.values)
            return f"{address_in(config, 'fava')}/{quote(_slug(books.options.title) or _slug(books.main))}"
    return None


def _slug(title: str) -> str:
    """Returns the part of the address by which Fava knows a ledger."""
    return "-".join(re.split(r"[\s-]+", re.sub(r"[^\w\s-]", "", normalize("NFKC", title)).strip().lower()))
