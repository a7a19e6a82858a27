"""The journal: the plan of the commit under way, kept beside the ledger so that a run with any database can recover."""

import os
import secrets
import zlib
from collections.abc import Iterator
from typing import Self

import msgspec

from ledger_agents.commit.filesystem import Disk
from ledger_agents.commit.locate_entries import Traces, traces_of
from ledger_agents.commit.swap import Version
from ledger_agents.domain.draft import FileEdit, Splice
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.record import Record
from ledger_agents.files.write import hidden_sibling

_ID_BYTES = 6
_FASTEST = 1


class FilePlan(Record, frozen=True):
    path: str  # as the ledger includes it
    target: str  # with symbolic links followed
    old: Version | None
    new: Version | None
    splices: tuple[Splice, ...]
    traces: Traces
    is_attachment: bool = False

    @classmethod
    def of_attachment(cls, edit: FileEdit) -> Self:
        """Returns the plan for a receipt. Its bytes are kept only if it is removed, so that recovery can restore it."""
        splices = (Splice(0, edit.before, b""),) if edit.before else ()
        old, new = Version.of(edit.before), Version.of(None if edit.remove else edit.after)
        return cls(edit.path, os.path.realpath(edit.path), old, new, splices, Traces((), {}), is_attachment=True)

    @classmethod
    def of(cls, edit: FileEdit, after: bytes) -> Self:
        before = edit.before or b""
        splices, left = ((Splice(0, before, b""),), b"") if edit.remove else (edit.splices, after)
        old, new = Version.of(edit.before), Version.of(None if edit.remove else after)
        return cls(edit.path, os.path.realpath(edit.path), old, new, splices, traces_of(before, splices, left))


class WritePlan(Record, frozen=True):
    id: str
    main: str  # with symbolic links followed
    files: tuple[FilePlan, ...]
    folders: tuple[str, ...]  # the folders that the commit creates, outermost first
    undoes: str | None = None

    @classmethod
    def of(cls, main: str, files: tuple[FilePlan, ...], undoes: str | None) -> Self:
        folders = sorted({folder for file in files for folder in _missing_folders(file.target)})
        return cls(secrets.token_hex(_ID_BYTES), os.path.realpath(main), files, tuple(folders), undoes)

    @classmethod
    def decode(cls, data: bytes) -> Self:
        """Reads a stored plan. Raises `zlib.error` if the data was cut short."""
        return msgspec.msgpack.decode(zlib.decompress(data), type=cls)

    def encode(self) -> bytes:
        return zlib.compress(msgspec.msgpack.encode(self), _FASTEST)

    @property
    def hashes(self) -> dict[str, str | None]:
        return {file.path: file.new.hash if file.new else None for file in self.files}

    def tagged(self) -> list[tuple[str, FilePlan]]:
        """Returns each file's plan with the tag that names its spare files."""
        return [(f"{self.id}-{index}", file) for index, file in enumerate(self.files)]

    def moved_to(self, main: str) -> Self:
        """Returns the plan for a ledger whose folder was copied, moved or mounted elsewhere."""
        if main == self.main:
            return self

        def moved(path: str) -> str:
            relative = os.path.relpath(path, os.path.dirname(self.main))
            return os.path.normpath(os.path.join(os.path.dirname(main), relative))

        files = tuple(file.replace(path=moved(file.target), target=moved(file.target)) for file in self.files)
        return self.replace(main=main, files=files, folders=tuple(map(moved, self.folders)))


def _missing_folders(path: str) -> Iterator[str]:
    while not os.path.lexists(folder := os.path.dirname(path)) and folder != path:
        yield (path := folder)


def path_of(main: str) -> str:
    return hidden_sibling(main, "journal")


def write(disk: Disk, plan: WritePlan) -> None:
    path = path_of(plan.main)
    disk.create(path, plan.encode(), like=plan.main)
    disk.sync(path)
    disk.sync_folder(os.path.dirname(path))


def read(disk: Disk, main: str) -> WritePlan | None:
    path = path_of(main)
    if (data := disk.read(path)) is None:
        return None
    try:
        return WritePlan.decode(data).moved_to(os.path.realpath(main))
    except zlib.error:  # it was never finished, so no other file was touched
        remove(disk, main)
        return None
    except msgspec.DecodeError:
        raise Refusal(
            "unknown-journal",
            f"{path} was left by an interrupted write of another version of ledger-agents. Run that version once more.",
        ) from None


def remove(disk: Disk, main: str) -> None:
    path = path_of(main)
    disk.remove(path)
    disk.sync_folder(os.path.dirname(path))
