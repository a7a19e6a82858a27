"""A full Beancount load, with edited bytes laid over the files on disk. It runs in the child process.

It follows `beancount.loader.load_file` stage by stage instead of calling it. That goes around the pickle cache (which
runs code and can be stale), keeps the very bytes that were parsed, and shows the entries before plugins change them.
"""

import glob
import os
import re
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from beancount import loader
from beancount.core import data
from beancount.ops import validation

from ledger_agents.domain.books import KINDS, Books, LoadError, Options
from ledger_agents.domain.entries import Directive, Pad, Transaction, in_order
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.record import digest
from ledger_agents.files.held import retried
from ledger_agents.ledger import conflict_copies, convert, includes
from ledger_agents.ledger.booking import book
from ledger_agents.ledger.load_inputs import document_paths, documents_digest, is_pure
from ledger_agents.ledger.parse import Parser
from ledger_agents.ledger.plugins import run_plugins
from ledger_agents.ledger.subprocess_messages import Overlay

# Such metadata would replace an entry's real place, and the writer would splice the wrong lines.
_PLACE_KEY = re.compile(rb"(\n(?:pushmeta|popmeta)?[ \t]+(?:filename|lineno)):")
_DERIVED_OPTIONS = ("filename", "include", "input_hash", "dcontext", "commodities")
_E = TypeVar("_E", Transaction, Directive)


def load_books(main: str, overlay: Overlay | None = None) -> Books:
    books, find_errors = load_unchecked(main, overlay or {})
    return books.with_errors(find_errors())


def load_unchecked(
    main: str, overlay: Overlay, plugins: Collection[str] | None = None, starting: Callable[[str], object] = str
) -> tuple[Books, Callable[[], tuple[LoadError, ...]]]:
    """Returns the books without their errors, and a function that finds the errors. Planning can start before it.

    Only `plugins` may run. `starting` is called with each file and stage, so that a crash can be located.
    """
    parser = Parser()
    files, entries, errors, options, patterns = _parse_all(main, overlay, parser, starting)
    if plugins is not None and any(name not in plugins for name, _ in options["plugin"]):
        raise Refusal("new-plugin", "The edited ledger would run a plugin that it does not run now.")
    starting("booking")
    entries.sort(key=data.entry_sortkey)
    entries, booking_errors = book(entries, options, parser.consulted)
    written = {id(e): convert.transaction(e, parser) for e in entries if isinstance(e, data.Transaction)}
    directives = [convert.directive(e) for e in entries if not isinstance(e, data.Transaction)]
    books = Books(
        main,
        files,
        _options(main, options, patterns),
        in_order(written.values()),
        in_order(directives),
        infers_currencies=parser.has_bare_number,
    )
    # Taken before Beancount looks, so that a document that arrives in between makes cached books outdated.
    books = msgspec.structs.replace(books, documents_digest=documents_digest(document_paths(books)))

    @cache
    def transformed() -> tuple[list[Any], list[Any]]:
        starting("plugins")
        return run_plugins(list(entries), errors + booking_errors, options)

    # Without any of these, all that is left of Beancount's own plugins is to check the balances.
    if options["plugin"] or options["documents"] or books.of_kind(Pad):
        # A plugin may change a transaction in place. Pads never do.
        books = _after_plugins(books, transformed()[0], {} if options["plugin"] else written, parser)
    return books, lambda: _all_errors(*transformed(), options)


def _after_plugins(books: Books, final: list[Any], unchanged: Mapping[int, Transaction], parser: Parser) -> Books:
    booked = [unchanged.get(id(e)) or convert.transaction(e, parser) for e in final if isinstance(e, data.Transaction)]
    generated, superseded = _plugins_work(books.transactions, booked)
    directives = [convert.directive(e) for e in final if not isinstance(e, data.Transaction)]
    added, _ = _plugins_work(books.directives, directives)
    return msgspec.structs.replace(
        books, directives=in_order([*books.directives, *added]), generated=tuple(generated), superseded=superseded
    )


def _all_errors(final: list[Any], errors: list[Any], options: Any) -> tuple[LoadError, ...]:
    failing = (e for e in final if isinstance(e, data.Balance) and e.diff_amount is not None)
    excesses = {(e.meta["filename"], e.meta["lineno"]): convert.money(e.diff_amount) for e in failing}
    return tuple(convert.load_error(error, excesses) for error in errors + validation.validate(final, options))


def _parse_all(
    main: str, overlay: Overlay, parser: Parser, starting: Callable[[str], object]
) -> tuple[dict[str, bytes], list[Any], list[Any], Any, list[str]]:
    files: dict[str, bytes] = {}
    entries, errors, options, patterns = [], [], [], []
    queue, by_wildcard = deque([main]), []
    while queue:
        path = queue.popleft()
        if path in files:
            errors.append(_include_error(f'Duplicate filename parsed: "{path}"'))
            continue
        starting(path)
        files[path] = drafted if (drafted := overlay.get(path)) is not None else _read(path)
        file_entries, file_errors, file_options = parser.parse(_disarmed(files[path]), path)
        entries += file_entries
        errors += file_errors
        options.append(file_options)
        for include in file_options["include"]:
            patterns.append(os.path.join(os.path.dirname(path), include))
            found = [p for p in includes.expand(patterns[-1], overlay) if overlay.get(p, b"") is not None]
            queue += found
            if not overlay and glob.escape(include) != include:  # a trial's files have passed these checks
                conflict_copies.refuse_evicted(patterns[-1])
                by_wildcard += found
            if not found:
                errors.append(_include_error(f'File glob "{include}" does not match any files'))
    conflict_copies.refuse_included(files, by_wildcard)
    options[0]["include"] = sorted(files)
    return files, entries, errors, loader.aggregate_options_map(options[0], options[1:]), patterns


def _include_error(message: str) -> Any:
    return loader.LoadError(data.new_metadata("<load>", 0), message)


def _read(path: str) -> bytes:
    if path.endswith((".gpg", ".asc")):
        raise Refusal("encrypted-ledger", f"{path} is encrypted, so it cannot be edited. Work on a decrypted copy.")
    try:
        return retried(Path(path).read_bytes)
    except OSError as error:
        raise Refusal("unreadable-ledger", f"{path}: {error.strerror}. Check the path and its permissions.") from None


def _disarmed(content: bytes) -> bytes:
    """Renames the metadata keys `filename` and `lineno`, which would replace an entry's real place."""
    if b"filename:" in content or b"lineno:" in content:
        return _PLACE_KEY.sub(rb"\1" + convert.DISARMED.encode() + b":", content)
    return content


def _plugins_work(written: Iterable[_E], final: list[_E]) -> tuple[list[_E], frozenset[int]]:
    """Returns the entries that plugins added, without a place, and the indexes of the written entries that they
    removed.
    """
    shared = {id(entry) for entry in final}
    rest = [(index, entry) for index, entry in enumerate(written) if id(entry) not in shared]
    shared &= {id(entry) for entry in written}
    added = Counter(entry for entry in final if id(entry) not in shared)
    lacking = []
    for index, entry in rest:
        if added[entry]:
            added[entry] -= 1
        else:
            lacking.append(index)
    return [entry.content() for entry in added.elements()], frozenset(lacking)


def _options(main: str, options: Any, patterns: list[str]) -> Options:
    return Options(
        options["title"],
        tuple(options[f"name_{kind}"] for kind in KINDS),
        tuple(options["operating_currency"]),
        tuple(os.path.normpath(os.path.join(os.path.dirname(main), folder)) for folder in options["documents"]),
        tuple(name for name, _ in options["plugin"]) + (("raw",) if options["plugin_processing_mode"] == "raw" else ()),
        tuple(patterns),
        digest([f"{name} {value!r}" for name, value in sorted(options.items()) if name not in _DERIVED_OPTIONS]),
        options["booking_method"].name,
        reads_anything=not all(is_pure(*plugin) for plugin in options["plugin"]),
    )
