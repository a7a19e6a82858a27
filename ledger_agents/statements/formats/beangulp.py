"""Reads a file with the user's own beangulp importers. Importers are code, so only the operator may name them.

They are not in the registry: they are tried before every format, and only when they are named.

An importer is given the ledger's entries, and may leave out or reword what it finds there. A statement must have all
its lines, with texts that never change. So the importer runs a second time, without the ledger's transactions.
"""

import contextlib
import sys
import tempfile
import threading
import traceback
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path, PurePath
from typing import Any

import beangulp
from beancount.core import data
from beangulp.extract import DUPLICATE
from msgspec import Struct

from ledger_agents.domain.books import Books
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.statements.file import FileContext, StatementFile
from ledger_agents.statements.formats.imported_entries import cash_account, statements, text_of
from ledger_agents.statements.formats.importer_script import existing_entries, importing_from, load_script
from ledger_agents.statements.limits import check_count
from ledger_agents.statements.parsed import Parsed
from ledger_agents.statements.text import clean, excerpt
from ledger_agents.user_packages import explain_failed_import

_ONE_AT_A_TIME = threading.Lock()  # loading changes the import path and standard output


class _Extracted(Struct, frozen=True):
    account: str
    entries: list[Any]  # after the hooks
    texts: list[str]  # of the entries before the hooks, by which their lines are recognised


def read_with_importers(script: Path, source: Source, books: Books | None) -> Parsed:
    """Returns the statements from the first of the script's importers that knows the file, if any does."""
    context = FileContext(StatementFile(source.name, source.data, source.answers))
    with _ONE_AT_A_TIME, contextlib.redirect_stdout(sys.stderr), tempfile.TemporaryDirectory() as folder:
        try:
            # Importers often go by the file's name.
            path = Path(folder, PurePath(source.name.replace("\\", "/")).name.strip(".") or "statement")
            path.write_bytes(source.data)
            if not (found := _extracted(script, path, lambda: existing_entries(books), context)):
                return context.result(Parsed())
            if books and books.transactions:
                others = [entry for entry in existing_entries(books) if not isinstance(entry, data.Transaction)]
                with contextlib.suppress(Exception):  # the importer cannot do without the transactions
                    found = _completed(found, _extracted(script, path, lambda: others, context.blank()) or found)
            made = statements(found.entries, found.texts, found.account, context, path.parent)
            return context.result(Parsed(statements=tuple(made)))
        except Refusal:
            raise
        except ImportError:
            why = explain_failed_import(traceback.format_exc(), own_file="put it beside the script")
            raise Refusal("importer-failed", f"The importers in {script} cannot be imported: {why}") from None
        except (Exception, SystemExit) as error:
            message = (
                f"The importers in {script} failed on {source.name}: {type(error).__name__}: {excerpt(str(error))}."
            )
            raise Refusal("importer-failed", f"{message} Correct them, or read the file without importers.") from None


def _extracted(script: Path, path: Path, ledger: Callable[[], list[Any]], context: FileContext) -> _Extracted | None:
    """Loads the script afresh, and runs the importer that knows the file and then the hooks."""
    with importing_from(script.parent):
        importers, hooks = load_script(script)
        importer = next((each for each in importers if _knows(each, path, context)), None)
        if importer is None:
            return None
        existing = ledger()
        entries = list(importer.extract(str(path), existing) or ())
        filed_under = importer.account(str(path)) or ""
        check_count(context.name, len(entries))
        context.format = context.layout = f"importer {clean(str(importer.name))}"
        if _finds_duplicates(importer):
            importer.deduplicate(entries, existing)
        account, texts = cash_account(entries, filed_under), list(map(text_of, entries))
        before = _Extracted(account, list(entries), texts)
        origins = [_origins(entry, text, account) for entry, text in zip(entries, texts, strict=True)]
        for hook, is_told_more in hooks:
            try:
                files = hook([(str(path), list(entries), *((filed_under, importer) if is_told_more else ()))], existing)
                entries = [entry for file in files for entry in file[1]]
            except Exception as error:
                context.warn(f"A hook failed on {context.name}, and was left out: {excerpt(str(error))}")
    places = _places(origins, [_origins(entry, text_of(entry), account) for entry in entries])
    texts = [text_of(entry) if at is None else before.texts[at] for entry, at in zip(entries, places, strict=True)]
    return _Extracted(cash_account(entries, filed_under), entries, texts)


def _finds_duplicates(importer: Any) -> bool:
    """Whether the importer has a way of its own. beangulp's would take today's coffee for yesterday's."""
    return isinstance(importer, beangulp.Importer) and (
        type(importer).deduplicate is not beangulp.Importer.deduplicate or importer.cmp is not beangulp.Importer.cmp
    )


def _completed(found: _Extracted, bare: _Extracted) -> _Extracted:
    """Returns the entries with the bare run's texts. The lines that only the bare run has are marked as duplicates."""
    ours, theirs = (
        [_origins(entry, text, bare.account) for entry, text in zip(each.entries, each.texts, strict=True)]
        for each in (found, bare)
    )
    places = _places(ours, theirs)
    rows = []
    for entry, text, at in zip(bare.entries, bare.texts, places, strict=True):
        if at is not None:
            rows.append((found.entries[at], text))
        elif isinstance(entry, data.Transaction):
            rows.append((entry._replace(meta={**entry.meta, DUPLICATE: True}), text))
    rows += [(found.entries[at], found.texts[at]) for at in sorted(set(range(len(ours))) - set(places))]
    return _Extracted(bare.account if bare.entries else found.account, [e for e, _ in rows], [t for _, t in rows])


def _origins(entry: Any, text: str, account: str) -> list[Hashable]:
    """Returns the keys by which an entry is found again after it was changed, the most telling first."""
    units = [str(posting.units) for posting in getattr(entry, "postings", ()) if posting.account == account]
    least, row = (type(entry), entry.date, *units[:1]), (entry.meta or {}).get("lineno")
    return [(*least, text, row), (*least, text), (*least, row), least]


def _places(among: Sequence[list[Hashable]], sought: Sequence[list[Hashable]]) -> list[int | None]:
    """Returns, for each sought entry, the place of the entry that has its keys. No place is given twice."""
    places: list[int | None] = [None] * len(sought)
    for level in range(len(sought[0]) if sought else 0):
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for at in sorted(set(range(len(among))) - set(places)):
            free[among[at][level]].append(at)
        for at, keys in enumerate(sought):
            if places[at] is None and free[keys[level]]:
                places[at] = free[keys[level]].popleft()
    return places


def _knows(importer: Any, path: Path, context: FileContext) -> bool:
    try:
        return bool(importer.identify(str(path)))
    except Exception as error:  # many choke on another bank's file
        context.warn(f"The importer {importer.name} could not look at {context.name}: {excerpt(str(error))}")
        return False
