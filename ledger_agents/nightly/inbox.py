"""Lists the files of a ledger's `inbox` folder, without loading the ledger."""

import os
import stat
import time
import unicodedata
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from pathlib import Path

from ledger_agents.domain.attachment import RECEIPTS
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.fetch import is_fetched
from ledger_agents.domain.record import sha256
from ledger_agents.domain.statement import Source
from ledger_agents.statements.limits import check_size

INBOX = "inbox"
SHARED = "shared-inbox"  # the code for a file that may be another ledger's
_ROOTS = ("Assets", "Liabilities")
_DOWNLOADING = (".part", ".partial", ".filepart", ".crdownload", ".download", ".tmp")
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "@eadir", "__macosx", "lost+found")


@dataclass(frozen=True)
class InboxFile:
    """A file in the inbox that has stopped changing."""

    path: Path
    name: str
    account: str
    hash: str

    def source(self) -> Source:
        """Reads the file, and refuses if it has changed since the scan."""
        data = _content(self.path, self.name)
        if sha256(data) != self.hash:
            raise Refusal(
                "file-changed", f"{self.name} changed while it was being read. The next night reads it again."
            )
        return Source(self.name, data, self.account, in_place=True)


@dataclass
class Inbox:
    folder: Path
    ready: list[InboxFile] = field(default_factory=list)
    arriving: list[str] = field(default_factory=list)
    unreadable: dict[str, Refusal] = field(default_factory=dict)


def scan(name: str, main: str, sharing: Sequence[str], settle_seconds: float) -> Inbox:
    """Sorts the inbox's files into ready, still arriving and unreadable.

    `sharing` names all ledgers in the main file's folder. If there are several, each has `inbox/NAME/`.
    """
    top = Path(main).with_name(INBOX)
    inbox = Inbox(inbox_folder(name, main, sharing))
    for path in _files(top, inbox, others=set(sharing) - {name}):
        label = _label(path, top)
        if path.is_relative_to(inbox.folder / RECEIPTS):
            continue  # they are offered in the review
        if path.is_relative_to(inbox.folder):
            _add_to(inbox, path, label, settle_seconds)
        else:
            inbox.unreadable[label] = _stray(label, name)
    return inbox


def inbox_folder(name: str, main: str, sharing: Sequence[str]) -> Path:
    top = Path(main).with_name(INBOX)
    has_its_own = name.title() not in _ROOTS and (top / name).is_dir()  # as after its neighbour was removed
    return top / name if len(sharing) > 1 or has_its_own else top


def _stray(label: str, name: str) -> Refusal:
    return Refusal(
        SHARED, f"{label} could belong to any ledger in its folder. If it is {name}'s, move it to {INBOX}/{name}/."
    )


def _files(top: Path, inbox: Inbox, others: Set[str]) -> Iterator[Path]:
    """Yields the files below `top`, but not those of the `others`. A link to a folder is yielded, and not followed."""

    def unlisted(error: OSError) -> None:
        if os.path.lexists(error.filename):
            label = _label(Path(error.filename), top)
            is_own = Path(error.filename) == top or Path(error.filename).is_relative_to(inbox.folder)
            inbox.unreadable[label] = _cannot_read(label, error) if is_own else _stray(label, inbox.folder.name)

    for parent, folders, files in os.walk(top, onerror=unlisted):
        if Path(parent) == top:
            folders[:] = set(folders) - others
        folders[:] = sorted(name for name in folders if not _is_ignored(name) and not name.endswith(_DOWNLOADING))
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        yield from (Path(parent, name) for name in sorted([*files, *links]) if not _is_ignored(name))


def _is_ignored(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _SYSTEM_FILES


def _label(path: Path, top: Path) -> str:
    return os.fsencode(path.relative_to(top).as_posix()).decode(errors="backslashreplace")


def _add_to(inbox: Inbox, path: Path, name: str, settle_seconds: float) -> None:
    try:
        if _is_arriving(path, settle_seconds):
            inbox.arriving.append(name)
        else:
            account = unicodedata.normalize("NFC", _label(path.parent, inbox.folder)).replace("/", ":").strip(".")
            inbox.ready.append(InboxFile(path, name, account, sha256(_content(path, name))))
    except FileNotFoundError:
        pass  # someone has just taken it away
    except OSError as error:
        inbox.unreadable[name] = _cannot_read(name, error)
    except Refusal as refusal:
        inbox.unreadable[name] = refusal


def _is_arriving(path: Path, settle_seconds: float) -> bool:
    """Returns whether the file may still be changing. A time far in the future is a wrong clock, and is ignored."""
    if is_fetched(path.name):
        return False
    is_partial = path.suffix.lower() in _DOWNLOADING or os.path.lexists(f"{path}.part")
    return is_partial or abs(time.time() - path.lstat().st_mtime) < settle_seconds


def _content(path: Path, name: str) -> bytes:
    try:
        status = path.lstat()
        if not stat.S_ISREG(status.st_mode):  # a link could lead to another client's statements
            raise Refusal("not-a-file", f"{name} is a link or a special file. Put the statement itself in the inbox.")
        check_size(name, status.st_size)
        return path.read_bytes()
    except OSError as error:
        raise _cannot_read(name, error) from None


def _cannot_read(name: str, error: OSError) -> Refusal:
    return Refusal("no-file", f"{name} cannot be read: {error.strerror}. Check its permissions.")
