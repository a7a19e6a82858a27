"""Notices the copies that a sync client leaves when two machines have changed one file.

    2026 (Ann's conflicted copy 2026-03-01).beancount          Dropbox and Nextcloud
    2026.sync-conflict-20260301-101500-ABCDEFG.beancount       Syncthing
    2026 2.beancount, 2026 (1).beancount                       iCloud, Google Drive
    2026-LAPTOP.beancount                                      OneDrive

People choose names like the last three too. So a ledger file with such a name must also repeat its original's entries.
"""

import glob
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from ledger_agents.domain.errors import Refusal

_CONFLICT = "conflict|konflikt|conflit|конфликт|競合|冲突|衝突|충돌"  # Dropbox translates the word
_SAYS_CONFLICT = re.compile(
    rf"\.sync-conflict-\d{{8}}-\d{{6}}(-\w+)?|_conflict-\d{{8}}-\d{{6}}| \(.*({_CONFLICT}).*\d{{4}}-\d\d-\d\d.*\)",
    re.IGNORECASE,
)
_NUMBER_OR_COMPUTER = re.compile(r" \d+| ?\(\d+\)|-.*([A-Z]{2}|Mac|safeBackup).*")
_TAG_START = re.compile(r"[-_. (]")
_TRANSACTION = re.compile(rb"^\d{4}[-/]\d\d[-/]\d\d\s+(?:txn|[^a-z\s]).*(?:\n[ \t]+\S.*)+", re.MULTILINE)
_DIRECTIVE = re.compile(rb"^\w.*(?:\n[ \t]+\S.*)*", re.MULTILINE)
_REMEDY = "Move anything that only the copy has into the original, and delete the copy."


def refuse_included(files: Mapping[str, bytes], by_wildcard: Iterable[str]) -> None:
    """Refuses a ledger if a wildcard includes a copy of another of its files, or of their folder."""
    transactions = cache(lambda path: _found(_TRANSACTION, files[path]))  # a repeated price does no harm
    for path in by_wildcard:
        for original, tag in _originals(path):
            if original in files and _is_copy(tag, transactions(path), transactions(original)):
                raise Refusal(
                    "conflict-copy",
                    f"{path} looks like a sync client's copy of {original}, and an `include` takes in both, so entries "
                    f"count twice. {_REMEDY} If it is no copy, rename it.",
                )


def refuse_evicted(pattern: str) -> None:
    """Refuses a ledger if iCloud has put a placeholder where a wildcard would find a file."""
    folder, name = os.path.split(pattern)
    for placeholder in glob.glob(os.path.join(folder, f".{name}.icloud"), recursive=True):
        missing = os.path.basename(placeholder)[1:].removesuffix(".icloud")
        remedy = "Download it, and have iCloud keep the ledger's folder downloaded."
        raise Refusal("not-downloaded", f"{placeholder} stands for {missing}, whose entries would be missed. {remedy}")


def notes(ledger_files: Collection[str], other_files: Collection[str]) -> list[str]:
    """Returns a note for each copy beside one of the files. Nothing reads such a copy, so its changes are missed."""
    known, said = {*ledger_files, *other_files}, []
    directives = cache(lambda path: _found(_DIRECTIVE, Path(path).read_bytes()))
    for path in _neighbours(known):
        for original, tag in _tagged(path):
            with suppress(OSError):  # it has just gone, or is a folder
                if (
                    original in known
                    and (_SAYS_CONFLICT.fullmatch(tag) or _NUMBER_OR_COMPUTER.fullmatch(tag))
                    and (original in other_files or _is_copy(tag, directives(path), directives(original)))
                ):
                    said.append(f"{path} looks like a sync client's copy of {original}, and is not read. {_REMEDY}")
                    break
    return said


def _neighbours(paths: Collection[str]) -> Iterator[str]:
    endings = tuple({os.path.splitext(path)[1] for path in paths})
    for folder in sorted({os.path.dirname(path) for path in paths}):
        with suppress(OSError):
            found = (os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name.endswith(endings))
            yield from (path for path in found if path not in paths)


def _originals(path: str) -> Iterator[tuple[str, str]]:
    """Yields each path that is left when a tag is taken from the name of the file or of a folder, and the tag."""
    yield from _tagged(path)
    for folder in map(str, Path(path).parents):
        yield from ((original + path[len(folder) :], tag) for original, tag in _tagged(folder, has_ending=False))


def _tagged(path: str, *, has_ending: bool = True) -> Iterator[tuple[str, str]]:
    """Yields each way to read the path's last name as another name with a tag before its ending."""
    stem, ending = os.path.splitext(path) if has_ending else (path, "")
    for found in _TAG_START.finditer(stem, len(path) - len(os.path.basename(path)) + 1):
        yield stem[: found.start()] + ending, stem[found.start() :]


def _found(entry: re.Pattern[bytes], text: bytes) -> set[bytes]:
    return {b" ".join(each.split()) for each in entry.findall(text)}


def _is_copy(tag: str, ours: set[bytes], theirs: set[bytes]) -> bool:
    """Whether the tag and the shared entries show a copy. The less the tag says, the more entries must be shared."""
    if _SAYS_CONFLICT.fullmatch(tag):
        return True
    shared = len(ours & theirs)
    return shared > 0 if _NUMBER_OR_COMPUTER.fullmatch(tag) else shared > max(1, min(len(ours), len(theirs)) / 2)
