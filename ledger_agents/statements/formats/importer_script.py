"""Loads the importers and hooks of a beangulp script or a Fava configuration, and the ledger's entries for them."""

import contextlib
import inspect
import runpy
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any
from unittest import mock

import beangulp
from beancount import loader
from beancount.core import data
from beancount.parser import booking, parser

from ledger_agents import user_packages
from ledger_agents.domain.books import Books
from ledger_agents.domain.errors import Refusal

Hook = tuple[Callable[..., Any], bool]  # and whether it is also told each file's account and importer


class _Configured(Exception):
    """Stops an import script where it would start beangulp's own command line."""


@contextlib.contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Puts the folder on the import path, and afterwards forgets its modules: another ledger's may have their names."""
    known = set(sys.modules)
    try:
        with mock.patch("sys.path", [str(folder), *sys.path]), user_packages.visible():
            yield
    finally:
        for name in set(sys.modules) - known:
            top = name.partition(".")[0]
            if top not in known and ((folder / top).is_dir() or (folder / f"{top}.py").is_file()):
                del sys.modules[name]


def load_script(script: Path) -> tuple[list[Any], list[Hook]]:
    """Returns the importers and hooks that the script hands to `beangulp.Ingest`, or else those in its lists."""

    def ingest(importers: Iterable[Any], hooks: Iterable[Any] | None = None) -> None:
        raise _Configured(list(importers), list(hooks or ()))

    # Fava does not run a configuration's main block, which may be a command line of its own.
    code = script.read_bytes()
    is_favas = b"CONFIG" in code and b"Ingest" not in code
    try:
        with mock.patch("beangulp.Ingest", ingest):
            names = runpy.run_path(str(script), run_name=None if is_favas else "__main__")
        lists = [names["CONFIG"]] if "CONFIG" in names else names.values()
        listed = [each for value in lists if isinstance(value, list | tuple) for each in value]
        hooks = [(hook, _names_importers(hook)) for hook in names.get("HOOKS", ())]
    except _Configured as configured:
        listed, hooks = configured.args[0], [(hook, True) for hook in configured.args[1]]
    found = [each for each in listed if not isinstance(each, type) and hasattr(each, "identify")]
    if not found:
        raise Refusal("importer-failed", f"{script} has no importers. Put them in a list, as for beangulp or Fava.")
    hooks = [hook for hook in hooks if hook[0] is not beangulp.extract.find_duplicate_entries]  # as `Ingest` does
    return [beangulp.Adapter(each) if _is_old(each) else each for each in found], hooks


def _is_old(importer: Any) -> bool:
    return isinstance(importer, beangulp.ImporterProtocol) and not isinstance(importer, beangulp.Importer)


def _names_importers(hook: Any) -> bool:
    """Whether Fava would hand the hook beangulp's tuples of four, which it tells by the hook's annotations."""
    return "Importer" in str(inspect.signature(hook))


def existing_entries(books: Books | None) -> list[Any]:
    """Returns the ledger's entries as Beancount loads them. Only Beancount's own plugins may run in this process."""
    return list(_loaded(books.main, tuple(books.files.items()))) if books else []


@lru_cache(1)
def _loaded(main: str, files: tuple[tuple[str, bytes], ...]) -> list[Any]:
    parsed = {path: parser.parse_string(content, report_filename=path) for path, content in files}
    options = loader.aggregate_options_map(parsed[main][2], [its[2] for path, its in parsed.items() if path != main])
    options["plugin"] = [plugin for plugin in options["plugin"] if plugin[0].startswith("beancount.")]
    entries = sorted((entry for its in parsed.values() for entry in its[0]), key=data.entry_sortkey)
    return list(loader.run_transformations(booking.book(entries, options)[0], [], options, None)[0])
