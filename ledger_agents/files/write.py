"""Writes a file so that a crash leaves its old or its new content, with its owner and permissions."""

import os
import stat
import sys
from pathlib import Path

from ledger_agents.files import native
from ledger_agents.files.held import retried


def hidden_sibling(path: str | Path, ending: str) -> str:
    """Returns a name beside the real file. The name starts with a dot, so that no `include` pattern matches it."""
    folder, name = os.path.split(os.path.realpath(path))
    return os.path.join(folder, f".{name}.{ending}")


def replace_file(path: str | Path, data: bytes, like: str | None = None) -> None:
    """Replaces or creates a file atomically and durably, through any symbolic link. The caller holds a lock on it.

    A new file gets the owner and permissions of `like`.
    """
    real, temporary = Path(os.path.realpath(path)), Path(hidden_sibling(path, "new"))
    try:
        remove(temporary)
        if real.exists():
            retried(lambda: real.open("ab")).close()  # fails on a read-only file, which the rename would replace
            create(str(temporary), data, like=str(real), needs_group=False)
        elif like:
            create(str(temporary), data, like=like, needs_group=False)
        else:
            with temporary.open("xb") as file:
                file.write(data)
        sync(str(temporary))
        retried(lambda: temporary.replace(real))
        sync_folder(str(real.parent))
    finally:
        remove(temporary)


def remove(path: Path) -> None:
    """Removes the file, if it is there."""
    retried(lambda: path.unlink(missing_ok=True))


def create(path: str, data: bytes, like: str, *, needs_group: bool = True) -> None:
    """Creates a file with the owner, mode and attributes of `like`. The file is private until it has them."""
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
    model = os.stat(like)
    try:
        copy_owner(model, path)
    except PermissionError:
        if needs_group:
            raise
    native.copy_attributes(like, path)
    mode = stat.S_IMODE(model.st_mode)
    if not mode & 0o222:
        mode |= stat.S_IWUSR
    if stat.S_IMODE(os.stat(path).st_mode) != mode:  # some file systems have one mode for all files, and refuse
        os.chmod(path, mode)


def copy_owner(model: os.stat_result, path: str) -> None:
    """Gives a file the model's owner and group. Only root can change the owner, so other users copy just the group."""
    made = os.stat(path)
    if sys.platform != "win32" and (made.st_uid, made.st_gid) != (model.st_uid, model.st_gid):
        try:
            os.chown(path, model.st_uid, model.st_gid)
        except PermissionError:
            os.chown(path, -1, model.st_gid)


def sync(path: str) -> None:
    """Flushes a file's content to the drive."""
    _flush(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)


def sync_folder(folder: str) -> None:
    """Flushes a folder's list of names to the drive, so that a rename survives a crash."""
    if sys.platform == "win32":  # Windows cannot open a folder
        return
    try:
        _flush(folder, os.O_RDONLY)
    except OSError as error:
        if error.errno not in native.UNSUPPORTED:
            raise


def _flush(path: str, flags: int) -> None:
    descriptor = retried(lambda: os.open(path, flags))
    try:
        native.flush(descriptor)
    finally:
        os.close(descriptor)
