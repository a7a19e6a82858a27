"""The disk operations of a commit, in one class that the fault simulation replaces. Each waits for a held file."""

import errno
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ledger_agents.files import native, write
from ledger_agents.files.held import retried

_NO_HARD_LINKS = {*native.UNSUPPORTED, errno.EPERM}
_WRITER_POLLS, _POLL_SECONDS = 200, 0.005


class Disk:
    def read(self, path: str) -> bytes | None:
        try:
            return retried(Path(path).read_bytes)
        except FileNotFoundError:
            return None

    def names(self, folder: str) -> list[str]:
        try:
            return sorted(os.listdir(folder))
        except FileNotFoundError:
            return []

    def create(self, path: str, data: bytes, like: str) -> None:
        write.create(path, data, like)

    def append(self, path: str, data: bytes) -> None:
        """Appends all of the data or none of it."""
        with retried(lambda: open(path, "ab", buffering=0)) as file:
            if (written := file.write(data)) < len(data):
                file.truncate(file.tell() - written)
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), path)

    def sync(self, path: str) -> None:
        write.sync(path)

    def sync_folder(self, folder: str) -> None:
        write.sync_folder(folder)

    def make_folder(self, folder: str) -> None:
        os.mkdir(folder)
        with suppress(PermissionError):
            write.copy_owner(os.stat(os.path.dirname(folder)), folder)

    def remove_folder(self, folder: str) -> None:
        retried(lambda: os.rmdir(folder))

    def remove(self, path: str) -> None:
        if os.path.lexists(path):  # a read-only disk refuses even to remove what is not there
            retried(lambda: os.unlink(path))

    def replace(self, source: str, target: str, recheck: Callable[[], object] = tuple) -> None:
        retried(lambda: os.replace(source, target), recheck)

    def move(self, source: str, target: str, recheck: Callable[[], object] = tuple) -> None:
        """Renames a file, and raises `FileExistsError` if the target exists."""
        if not retried(lambda: native.rename(source, target, "no-replace"), recheck):
            if os.path.lexists(target):
                raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target)
            os.rename(source, target)

    def exchange(self, source: str, target: str) -> bool:
        """Swaps two files atomically. Returns False, with nothing done, where the system cannot."""
        return native.rename(source, target, "exchange")

    def link(self, source: str, target: str) -> None:
        try:
            retried(lambda: os.link(source, target))
        except OSError as error:
            if error.errno not in _NO_HARD_LINKS:
                raise
            retried(lambda: shutil.copy2(source, target))

    def writers_finish(self, path: str) -> bool:
        """Waits a moment for programs that have the file open for writing. Returns False if the file stays open."""
        for _ in range(_WRITER_POLLS):
            if not native.open_for_writing(path):
                return True
            time.sleep(_POLL_SECONDS)
        return False


DISK = Disk()
