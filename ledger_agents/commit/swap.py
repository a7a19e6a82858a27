"""Replaces one file so that the displaced one is kept, and an edit that raced the write can be found and saved.

The new bytes wait in a spare file beside the target, and then the two trade places. The spare's name gives both
versions. So even after a crash, whatever else is found in it is known to be somebody's edit.
"""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

from ledger_agents.commit.filesystem import Disk
from ledger_agents.domain.errors import Refusal, Stale
from ledger_agents.domain.record import sha256

_PREFIX = ".ledger-agents-"
_PARTIAL, _LINKED = ".partial", ".linked"
_SHORT = 16


class Version(NamedTuple):
    size: int
    hash: str  # or its beginning

    @classmethod
    def of(cls, data: bytes | None) -> Self | None:
        return None if data is None else cls(len(data), sha256(data))

    def begins(self, data: bytes) -> bool:
        return len(data) >= self.size and sha256(data[: self.size]).startswith(self.hash)


def is_version(data: bytes | None, version: Version | None) -> bool:
    if data is None or version is None:
        return data is None and version is None
    return len(data) == version.size and version.begins(data)


def stale(path: str) -> Stale:
    return Stale("stale", f"{path} was changed between the review and the write.")


@dataclass(frozen=True)
class Swap:
    disk: Disk
    tag: str  # names the commit and its file
    target: str  # no symbolic link
    old: Version | None  # None: the file is created
    new: Version | None  # None: the file is removed

    @classmethod
    def left_behind(cls, disk: Disk, tag: str, target: str) -> list[Self]:
        pattern = re.compile(re.escape(f"{_PREFIX}{tag}") + r"-(\d*)_(\w*)-(\d*)_(\w*)")
        found = {match.groups() for name in disk.names(os.path.dirname(target)) if (match := pattern.match(name))}
        return [cls(disk, tag, target, _version(*parts[:2]), _version(*parts[2:])) for parts in sorted(found)]

    @property
    def folder(self) -> str:
        return os.path.dirname(self.target)

    @property
    def spare(self) -> str:
        old, new = (f"{v.size}_{v.hash[:_SHORT]}" if v else "_" for v in (self.old, self.new))
        return os.path.join(self.folder, f"{_PREFIX}{self.tag}-{old}-{new}")

    def stage(self, data: bytes, like: str) -> None:
        """Writes the new bytes durably to the spare file."""
        if self.new is not None:
            self.disk.create(self.spare + _PARTIAL, data, like)
            self.disk.sync(self.spare + _PARTIAL)
            self.disk.replace(self.spare + _PARTIAL, self.spare)
            self.disk.sync_folder(self.folder)

    def publish(self, recheck: Callable[[], object] = tuple) -> None:
        """Swaps the spare file with the target. After an error they may be swapped already; `put_back` checks that.

        `recheck` runs again after each wait for a held file.
        """
        try:
            if self.old is None:
                self.disk.move(self.spare, self.target, recheck)
            elif self.new is None:
                self.disk.move(self.target, self.spare, recheck)
            elif not self._exchange(recheck):
                remedy = "Close it there, and run the command again."
                raise Refusal("file-in-use", f"Another program has {self.target} open for writing. {remedy}")
        except (FileExistsError, FileNotFoundError):
            raise stale(self.target) from None
        if not self.displaced_what_was_reviewed():
            raise stale(self.target)
        self.disk.sync_folder(self.folder)

    def displaced_what_was_reviewed(self) -> bool:
        return is_version(self.disk.read(self.spare), self.old)

    def still_waiting(self) -> bool:
        """Whether the spare file still has the new bytes, which proves that they were never published."""
        return self.new is not None and is_version(self.disk.read(self.spare), self.new)

    def put_back(self) -> None:
        """Returns the displaced file to its place, unless that would take away an edit which `clear` cannot redo."""
        self._finish_exchange()
        displaced, current = self.disk.read(self.spare), self.disk.read(self.target)
        if displaced is None:
            return
        if self.new is None:
            if current is None:
                self.disk.move(self.spare, self.target)
        elif current is not None and self._base(current) == self.new != self._base(displaced):
            self._exchange()
            if self._base(self.disk.read(self.spare) or b"") != self.new:  # it was saved just now, so that save stays
                self._exchange()
        self.disk.sync_folder(self.folder)

    def raced(self) -> bool:
        """Whether the displaced file holds an edit that the review never saw."""
        self._finish_exchange()
        displaced = self.disk.read(self.spare)
        return displaced is not None and not is_version(displaced, self.old) and self._base(displaced) != self.new

    def clear(self) -> list[str]:
        """Removes the spare files, saves any edit that is in them, and returns notes for the user."""
        self.disk.remove(self.spare + _PARTIAL)
        self._finish_exchange()
        if (data := self.disk.read(self.spare)) is None:
            return []
        base = self._base(data)
        if (base and base.size == len(data)) or self._carry_over(data, base):
            self.disk.remove(self.spare)
            return []
        copy = os.path.join(self.folder, f".{os.path.basename(self.target)}.saved-{sha256(data)[:8]}")
        self.disk.replace(self.spare, copy)
        return [
            f"{self.target} was saved twice while it was being written. The other version is kept as {copy}. "
            "Compare the two, and then delete that one."
        ]

    def _exchange(self, recheck: Callable[[], object] = tuple) -> bool:
        """Swaps the two files.

        Returns False if a program keeps the displaced file open, so that its writes would be lost.
        """
        if self.disk.exchange(self.spare, self.target):
            return self.disk.writers_finish(self.spare)
        linked = self.spare + _LINKED

        def require_still_linked() -> None:
            recheck()
            if self.disk.read(linked) != self.disk.read(self.target):  # saved by rename, so the link would not keep it
                raise stale(self.target)

        self.disk.link(self.target, linked)
        self.disk.replace(self.spare, self.target, require_still_linked)
        self.disk.replace(linked, self.spare)
        return True

    def _finish_exchange(self) -> None:
        """Completes an interrupted exchange by link if it replaced the target, and otherwise discards it."""
        linked = self.spare + _LINKED
        if self.disk.read(linked) is None:
            return
        if self.disk.read(self.spare) is None:
            self.disk.replace(linked, self.spare)
        else:
            self.disk.remove(linked)

    def _base(self, data: bytes) -> Version | None:
        """Returns the version that `data` starts with."""
        longest_first = sorted((version for version in (self.old, self.new) if version), reverse=True)
        return next((version for version in longest_first if version.begins(data)), None)

    def _carry_over(self, data: bytes, base: Version | None) -> bool:
        """Copies text that was appended to the spare file to the target.

        Returns whether the target has the whole edit.
        """
        current = self.disk.read(self.target)
        if current is None or base is None:
            return current == data
        tail = data[base.size :]
        if current.count(tail) <= data.count(tail, 0, base.size):  # else it was carried over before a crash
            self.disk.append(self.target, tail if current.endswith(b"\n") or not current else b"\n" + tail)
        self.disk.sync(self.target)
        return True


def _version(size: str, short_hash: str) -> Version | None:
    return Version(int(size), short_hash) if size else None
