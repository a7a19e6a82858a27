"""Reads a file with the user's own beangulp importers. Importers are code, so only the operator may name them.

They are not in the registry: they are tried before every format, and only when they are named.
"""

import contextlib
import inspect
import runpy
import sys
import tempfile
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path, PurePath
from typing import Any
from unittest import mock

import beangulp
from beancount.core import data

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.statements.file import FileContext, StatementFile
from ledger_agents.statements.formats.imported_entries import statements, text_of
from ledger_agents.statements.limits import check_count
from ledger_agents.statements.parsed import Parsed
from ledger_agents.statements.text import clean, excerpt

_Hook = tuple[Callable[..., Any], bool]  # and whether it is also told each file's account and importer
_ONE_AT_A_TIME = threading.Lock()  # loading changes the import path and standard output


class _Configured(Exception):
    """Stops an import script where it would start beangulp's own command line."""


def read_with_importers(script: Path, source: Source) -> Parsed:
    """Returns the statements from the first of the script's importers that knows the file, if any does."""
    context = FileContext(StatementFile(source.name, source.data, source.answers))
    with (
        _ONE_AT_A_TIME,
        contextlib.redirect_stdout(sys.stderr),
        tempfile.TemporaryDirectory() as folder,
        mock.patch("sys.path", [str(script.parent), *sys.path]),
    ):
        try:
            # Importers often go by the file's name.
            path = Path(folder, PurePath(source.name.replace("\\", "/")).name.strip(".") or "statement")
            path.write_bytes(source.data)
            importers, hooks = _load(script)
            importer = next((each for each in importers if _knows(each, path, context)), None)
            if importer is None:
                return context.result(Parsed())
            entries = list(importer.extract(str(path), []) or ())
            account = importer.account(str(path)) or ""
            check_count(source.name, len(entries))
            context.format = context.layout = f"importer {clean(str(importer.name))}"
            entries, texts = _hooked(hooks, (str(path), entries, account, importer), context)
            return context.result(Parsed(statements=tuple(statements(entries, texts, account, context))))
        except Refusal:
            raise
        except (Exception, SystemExit) as error:
            message = (
                f"The importers in {script} failed on {source.name}: {type(error).__name__}: {excerpt(str(error))}."
            )
            raise Refusal("importer-failed", f"{message} Correct them, or read the file without importers.") from None


def _hooked(hooks: list[_Hook], extracted: tuple[Any, ...], context: FileContext) -> tuple[list[Any], list[str]]:
    """Returns the entries after the hooks, and their texts from before, by which their lines are recognised."""
    path, entries, *more = extracted
    before: dict[Hashable, deque[str]] = defaultdict(deque)
    for entry in entries:
        if isinstance(entry, data.Transaction):
            before[_origin(entry)].append(text_of(entry))
    for hook, is_told_more in hooks:
        try:
            files = hook([(path, list(entries), *(more if is_told_more else ()))], [])
            entries = [entry for file in files for entry in file[1]]
        except Exception as error:  # many need the ledger's entries, which they are not given
            context.warn(f"A hook failed on {context.name}, and was left out: {excerpt(str(error))}")

    def text(entry: Any) -> str:
        return earlier.popleft() if (earlier := before[_origin(entry)]) else text_of(entry)

    return entries, [text(entry) if isinstance(entry, data.Transaction) else "" for entry in entries]


def _origin(entry: Any) -> Hashable:
    return entry.date, (entry.meta or {}).get("lineno"), str([posting.units for posting in entry.postings[:1]])


def _knows(importer: Any, path: Path, context: FileContext) -> bool:
    try:
        return bool(importer.identify(str(path)))
    except Exception as error:  # many choke on another bank's file
        context.warn(f"The importer {importer.name} could not look at {context.name}: {excerpt(str(error))}")
        return False


def _load(script: Path) -> tuple[list[Any], list[_Hook]]:
    """Returns the importers and hooks that the script hands to `beangulp.Ingest`, or else those in its lists."""

    def ingest(importers: Iterable[Any], hooks: Iterable[Any] | None = None) -> None:
        raise _Configured(list(importers), list(hooks or ()))

    try:
        with mock.patch("beangulp.Ingest", ingest):
            names = runpy.run_path(str(script), run_name="__main__")
        lists = [names["CONFIG"]] if "CONFIG" in names else names.values()
        listed = [each for value in lists if isinstance(value, list | tuple) for each in value]
        hooks = [(hook, _names_importers(hook)) for hook in names.get("HOOKS", ())]
    except _Configured as configured:
        listed, hooks = configured.args[0], [(hook, True) for hook in configured.args[1]]
    found = [each for each in listed if not isinstance(each, type) and hasattr(each, "identify")]
    if not found:
        raise Refusal("importer-failed", f"{script} has no importers. Put them in a list, as for beangulp or Fava.")
    return [beangulp.Adapter(each) if _is_old(each) else each for each in found], hooks


def _is_old(importer: Any) -> bool:
    return isinstance(importer, beangulp.ImporterProtocol) and not isinstance(importer, beangulp.Importer)


def _names_importers(hook: Any) -> bool:
    """Whether Fava would hand the hook beangulp's tuples of four, which it tells by the hook's annotations."""
    return "Importer" in str(inspect.signature(hook))
