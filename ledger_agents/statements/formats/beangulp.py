"""Reads a file with the user's own beangulp importers. Importers are code, so only the operator may name them.

They are not in the registry: they are tried before every format, and only when they are named.
"""

import contextlib
import runpy
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path, PurePath
from typing import Any
from unittest import mock

import beangulp
from beancount.core import data

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Line, Source, Statement
from ledger_agents.statements.file import FileContext, StatementFile
from ledger_agents.statements.limits import check_count
from ledger_agents.statements.parsed import Parsed
from ledger_agents.statements.text import clean, excerpt, joined

_ONE_AT_A_TIME = threading.Lock()  # loading changes the import path and standard output


class _Configured(Exception):
    """Stops an import script where it would start beangulp's own command line."""


def read_with_importers(script: Path, source: Source) -> Parsed:
    """Returns the statements from the first of the script's importers that knows the file, if any does."""
    context = FileContext(StatementFile(source.name, source.data, source.answers))
    with _ONE_AT_A_TIME, contextlib.redirect_stdout(sys.stderr), tempfile.TemporaryDirectory() as folder:
        try:
            # Importers often go by the file's name.
            path = Path(folder, PurePath(source.name.replace("\\", "/")).name.strip(".") or "statement")
            path.write_bytes(source.data)
            importer = next((each for each in _load(script) if _knows(each, path, context)), None)
            if importer is None:
                return context.result(Parsed())
            account, entries = importer.account(str(path)), importer.extract(str(path), [])
        except Refusal:
            raise
        except (Exception, SystemExit) as error:
            message = (
                f"The importers in {script} failed on {source.name}: {type(error).__name__}: {excerpt(str(error))}."
            )
            raise Refusal("importer-failed", f"{message} Correct them, or read the file without importers.") from None
    context.format = context.layout = f"importer {clean(str(importer.name))}"
    check_count(source.name, len(entries))
    return context.result(Parsed(statements=tuple(_statements(entries, account, context))))


def _knows(importer: Any, path: Path, context: FileContext) -> bool:
    try:
        return bool(importer.identify(str(path)))
    except Exception as error:  # many choke on another bank's file
        context.warn(f"The importer {importer.name} could not look at {context.name}: {excerpt(str(error))}")
        return False


def _load(script: Path) -> list[Any]:
    """Returns the importers that the script hands to `beangulp.Ingest`, or else the importers in its lists."""

    def ingest(importers: Iterable[Any], *_: object, **__: object) -> None:
        raise _Configured(*importers)

    try:
        with mock.patch("beangulp.Ingest", ingest), mock.patch("sys.path", [str(script.parent), *sys.path]):
            names = runpy.run_path(str(script), run_name="__main__")
        listed = [each for value in names.values() if isinstance(value, list | tuple) for each in value]
    except _Configured as configured:
        listed = list(configured.args)
    found = [each for each in listed if not isinstance(each, type) and hasattr(each, "identify")]
    if not found:
        raise Refusal("importer-failed", f"{script} has no importers. Put them in a list, as for beangulp or Fava.")
    return [each if hasattr(each, "account") else beangulp.Adapter(each) for each in found]


def _statements(entries: list[Any], account: str, context: FileContext) -> Iterator[Statement]:
    lines = [line for row, entry in enumerate(entries, 1) for line in _lines(entry, row, account, context)]
    balances = [entry for entry in entries if isinstance(entry, data.Balance) and entry.account == account]
    for currency in dict.fromkeys(line.currency for line in lines) or [""]:
        own = tuple(line for line in lines if line.currency == currency)
        statement = Statement(context.name, account, currency, own)
        later = [b for b in balances if b.amount.currency == currency and all(line.date < b.date for line in own)]
        if later:  # an assertion is about the start of its day
            last = max(later, key=lambda balance: balance.date)
            statement = statement.replace(
                closing_balance=last.amount.number, closing_date=last.date - last.date.resolution
            )
        yield statement


def _lines(entry: Any, row: int, account: str, context: FileContext) -> Iterator[Line]:
    if not isinstance(entry, data.Transaction):
        context.skip(
            row, "summary" if isinstance(entry, data.Balance) else "note", f"{entry.date} {type(entry).__name__}"
        )
        return
    if any(posting.cost for posting in entry.postings):
        raise context.brokerage()
    text = joined(entry.payee or "", entry.narration or "")
    sums: dict[str, Decimal] = {}
    for posting in (posting for posting in entry.postings if posting.account == account):
        number = getattr(posting.units, "number", None)
        if posting.units is None or not isinstance(number, Decimal):
            sums.clear()
            break
        sums[posting.units.currency] = sums.get(posting.units.currency, 0) + number
    if not sums:
        raise context.bad_row(
            row, f'the importer gave "{excerpt(text)}" no amount on {account}', "Correct the importer."
        )
    others = tuple(dict.fromkeys(posting.account for posting in entry.postings if posting.account != account))
    for currency, number in sums.items():
        yield Line(entry.date, number, currency, text, counterparty=clean(entry.payee or ""), suggested=others, row=row)
