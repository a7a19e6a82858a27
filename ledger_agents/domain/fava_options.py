"""The options that a ledger sets for Fava, resolved in Fava's own order."""

import os

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Custom


def _named(books: Books, name: str) -> list[Custom]:
    """Returns the options of this name in Beancount's order: by date, and then by line."""
    options = (d for d in books.of_kind(Custom) if d.name == "fava-option" and d.file and d.values)
    return [option for option in options if option.values[0].replace("_", "-") == name]


def insert_rules(books: Books) -> list[Custom]:
    """Returns the `insert-entry` options, latest date first. Of those with one date, the first comes first."""
    return sorted((d for d in _named(books, "insert-entry") if d.values[1:]), key=lambda d: d.date, reverse=True)


def default_file(books: Books) -> str | None:
    """Returns the file that the last `default-file` names, or else stands in."""
    for option in _named(books, "default-file")[-1:]:
        named = "".join(option.values[1:2])
        return os.path.normpath(os.path.join(os.path.dirname(option.file), named)) if named else option.file
    return None


def import_config(books: Books) -> str | None:
    """Returns the script that the last `import-config` names, which Fava looks for beside the main file."""
    named = "".join(value for option in _named(books, "import-config")[-1:] for value in option.values[1:2])
    return os.path.normpath(os.path.join(os.path.dirname(books.main), named)) if named else None
