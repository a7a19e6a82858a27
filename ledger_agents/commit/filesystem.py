"""Every step that the writer takes on a disk. The fault simulation puts its own disk in this one's place."""

import ctypes
import errno
import os
import shutil
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from ledger_agents.commit import filesystem as native

Rename = Literal["exchange", "no-replace"]
UNSUPPORTED = {errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP}


def _check(result: int, path: str) -> None:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), path)


def rename(source: str, target: str, how: Rename) -> bool:
    """In one atomic step. False, with nothing done, where the system or the file system has no such step."""
    try:
        _rename(source, target, how)
    except OSError as error:
        if error.errno not in UNSUPPORTED:
            raise
        return False
    return True


if sys.platform == "linux":
    import fcntl
    import signal

    _libc = ctypes.CDLL(None, use_errno=True)
    _AT_FDCWD = -100
    _FLAGS = {"no-replace": 1, "exchange": 2}
    _PER_CONTENT = ("security.ima", "security.evm")  # signatures of the old bytes

    def _rename(source: str, target: str, how: Rename) -> None:
        if not hasattr(_libc, "renameat2"):
            raise OSError(errno.ENOSYS, "no renameat2")
        _check(_libc.renameat2(_AT_FDCWD, os.fsencode(source), _AT_FDCWD, os.fsencode(target), _FLAGS[how]), target)

    def flush(descriptor: int) -> None:
        os.fsync(descriptor)

    def open_for_writing(path: str) -> bool:
        """The kernel grants a read lease only on a file that no process has open for writing."""
        with open(path, "rb") as file:
            try:
                fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # a broken lease signals, and SIGIO would kill us
                fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            except OSError as error:
                return error.errno == errno.EAGAIN
        return False

    def _attributes(path: str) -> dict[str, bytes]:
        try:
            return {name: os.getxattr(path, name) for name in os.listxattr(path) if name not in _PER_CONTENT}
        except OSError as error:
            if error.errno not in UNSUPPORTED:
                raise
            return {}

    def copy_attributes(source: str, target: str) -> None:
        """Access control lists are extended attributes here, so one that the folder handed down is removed."""
        wanted, present = _attributes(source), _attributes(target)
        for name in present.keys() - wanted.keys():
            with suppress(PermissionError):  # a security label
                os.removexattr(target, name)
        for name, value in wanted.items() - present.items():
            os.setxattr(target, name, value)

elif sys.platform == "darwin":
    import fcntl

    _libc = ctypes.CDLL(None, use_errno=True)
    _FLAGS = {"exchange": 2, "no-replace": 4}
    _ACL_AND_ATTRIBUTES = 1 | 4

    def _rename(source: str, target: str, how: Rename) -> None:
        _check(_libc.renamex_np(os.fsencode(source), os.fsencode(target), _FLAGS[how]), target)

    def flush(descriptor: int) -> None:
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)  # a plain fsync stops at the drive's cache
        except OSError as error:
            if error.errno not in {*UNSUPPORTED, errno.ENOTTY}:
                raise
            os.fsync(descriptor)

    def open_for_writing(path: str) -> bool:
        return False

    def copy_attributes(source: str, target: str) -> None:
        _check(_libc.copyfile(os.fsencode(source), os.fsencode(target), None, _ACL_AND_ATTRIBUTES), target)

else:
    _ACCESS_LIST = 4
    _LARGEST_DESCRIPTOR = 1 << 17

    def _rename(source: str, target: str, how: Rename) -> None:
        if how == "exchange" or sys.platform != "win32":
            raise OSError(errno.ENOSYS, "no such rename")
        os.rename(source, target)

    def flush(descriptor: int) -> None:
        os.fsync(descriptor)

    def open_for_writing(path: str) -> bool:
        return False  # Windows itself refuses to replace such a file

    def copy_attributes(source: str, target: str) -> None:
        if sys.platform == "win32":
            security, size = ctypes.create_string_buffer(_LARGEST_DESCRIPTOR), ctypes.c_ulong()
            system = ctypes.windll.advapi32
            if system.GetFileSecurityW(source, _ACCESS_LIST, security, len(security), ctypes.byref(size)):
                system.SetFileSecurityW(target, _ACCESS_LIST, security)


_NO_HARD_LINKS = {*native.UNSUPPORTED, errno.EPERM}
_WRITER_POLLS, _POLL_SECONDS = 200, 0.005


class Disk:
    def read(self, path: str) -> bytes | None:
        try:
            return Path(path).read_bytes()
        except FileNotFoundError:
            return None

    def names(self, folder: str) -> list[str]:
        try:
            return sorted(os.listdir(folder))
        except FileNotFoundError:
            return []

    def create(self, path: str, data: bytes, like: str) -> None:
        """A new file with the owner, mode and attributes of `like`. Until it has them, it is private."""
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
        model = os.stat(like)
        _copy_owner(model, path)
        native.copy_attributes(like, path)
        mode = stat.S_IMODE(model.st_mode) | stat.S_IWUSR * (not model.st_mode & 0o222)
        if stat.S_IMODE(os.stat(path).st_mode) != mode:  # some file systems have one mode for all, and refuse
            os.chmod(path, mode)

    def append(self, path: str, data: bytes) -> None:
        """All of it, or none."""
        with open(path, "ab", buffering=0) as file:
            if (written := file.write(data)) < len(data):
                file.truncate(file.tell() - written)
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), path)

    def sync(self, path: str) -> None:
        _flush(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)

    def sync_folder(self, folder: str) -> None:
        if sys.platform == "win32":  # it cannot open a folder
            return
        try:
            _flush(folder, os.O_RDONLY)
        except OSError as error:
            if error.errno not in native.UNSUPPORTED:
                raise

    def make_folder(self, folder: str) -> None:
        os.mkdir(folder)
        with suppress(PermissionError):
            _copy_owner(os.stat(os.path.dirname(folder)), folder)

    def remove_folder(self, folder: str) -> None:
        os.rmdir(folder)

    def remove(self, path: str) -> None:
        if os.path.lexists(path):  # a read-only disk refuses even to remove what is not there
            os.unlink(path)

    def replace(self, source: str, target: str) -> None:
        os.replace(source, target)

    def move(self, source: str, target: str) -> None:
        """Never over another file."""
        if not native.rename(source, target, "no-replace"):
            if os.path.lexists(target):
                raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target)
            os.rename(source, target)

    def exchange(self, source: str, target: str) -> bool:
        """False, with nothing done, where two files cannot trade places in one step."""
        return native.rename(source, target, "exchange")

    def link(self, source: str, target: str) -> None:
        try:
            os.link(source, target)
        except OSError as error:
            if error.errno not in _NO_HARD_LINKS:
                raise
            shutil.copy2(source, target)

    def writers_finish(self, path: str) -> bool:
        """Waits a moment for programs that have the file open for writing. False if one keeps it open."""
        for _ in range(_WRITER_POLLS):
            if not native.open_for_writing(path):
                return True
            time.sleep(_POLL_SECONDS)
        return False


def _flush(path: str, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        native.flush(descriptor)
    finally:
        os.close(descriptor)


def _copy_owner(model: os.stat_result, path: str) -> None:
    """Only root can give a file away. Others must at least keep its group, through which the owner can still write."""
    made = os.stat(path)
    if sys.platform != "win32" and (made.st_uid, made.st_gid) != (model.st_uid, model.st_gid):
        try:
            os.chown(path, model.st_uid, model.st_gid)
        except PermissionError:
            os.chown(path, -1, model.st_gid)


DISK = Disk()
