"""Moves a statement file out of the inbox once all its lines are decided. No file is lost or overwritten."""

import datetime as dt
import errno
import itertools
import secrets
import shutil
from collections.abc import Sequence
from pathlib import Path

from ledger_agents.commit.filesystem import DISK
from ledger_agents.domain.books import Books
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Statement, period_of
from ledger_agents.nightly.inbox import INBOX, InboxFile

ARCHIVE = "archive"
_LONGEST_STEM = 200  # bytes; most file systems allow a name 255


def archive(file: InboxFile, statements: Sequence[Statement], books: Books) -> Path:
    """Moves the file to its account's folder, with a date before its name as Beancount expects. Returns the path."""
    account = next((statement.account for statement in statements), file.account)
    folder = folder_of(account, books)
    prefix, name = f"{_date(statements, account, books)}.", Path(file.name)
    stem = prefix + name.stem.removeprefix(prefix).encode()[:_LONGEST_STEM].decode(errors="ignore")
    file.source()  # refuses if it is no longer the file that was reconciled
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return move(file.path, folder, stem, name.suffix)
    except OSError as error:
        raise Refusal(
            "cannot-file",
            f"{file.name} is settled, but cannot be moved to {folder}: {error.strerror}. "
            "Check that folder and the inbox; the next night tries again.",
        ) from None


def folder_of(account: str, books: Books) -> Path:
    return _root(books).joinpath(*account.split(":"))


def _root(books: Books) -> Path:
    """Returns the ledger's first documents folder, or else `archive`.

    A folder inside the inbox is skipped, because its files would be read again every night.
    """
    beside = Path(books.main).parent
    inbox = (beside / INBOX).resolve()
    folders = [Path(folder) for folder in books.options.documents]
    return next((folder for folder in folders if not folder.resolve().is_relative_to(inbox)), beside / ARCHIVE)


def _date(statements: Sequence[Statement], account: str, books: Books) -> dt.date:
    """Returns the statements' last day, but no day before the account's opening, which Beancount would refuse."""
    ends = [end for statement in statements if (end := period_of(statement)[1]) != dt.date.min]
    opened = books.accounts[account].opened if account in books.accounts else dt.date.min
    return max(opened, max(ends, default=dt.date.today()))


def move(source: Path, folder: Path, stem: str, suffix: str) -> Path:
    """Moves the file into the folder, also across disks, and returns its new path."""
    try:
        return _rename(source, folder, stem, suffix)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
    copy = folder / f".{secrets.token_hex(6)}.copy"  # on another disk; the original goes once the copy is safe
    try:
        shutil.copy2(source, copy)
        DISK.sync(str(copy))
        target = _rename(copy, folder, stem, suffix)
    finally:
        DISK.remove(str(copy))
    try:
        DISK.remove(str(source))
    except OSError:
        DISK.remove(str(target))  # or each night would add a copy
        raise
    return target


def _rename(source: Path, folder: Path, stem: str, suffix: str) -> Path:
    """Renames the file to the first free name of `stem`, `stem-2` and so on, and returns that path."""
    for number in itertools.count(1):
        target = folder / (f"{stem}{suffix}" if number == 1 else f"{stem}-{number}{suffix}")
        try:
            DISK.move(str(source), str(target))
        except FileExistsError:
            continue
        DISK.sync_folder(str(folder))
        break
    return target
