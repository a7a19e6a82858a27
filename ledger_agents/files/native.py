"""The file operations that differ between Linux, macOS and Windows."""

import ctypes
import errno
import os
import sys
from contextlib import suppress
from typing import Literal

Rename = Literal["exchange", "no-replace"]
UNSUPPORTED = {errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP}


def _check(result: int, path: str) -> None:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), path)


def rename(source: str, target: str, how: Rename) -> bool:
    """Renames atomically. Returns False, with nothing done, where the system lacks this kind of rename."""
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


def require_unheld(path: str) -> None:
    """Raises `PermissionError` while another program's hold on the file would stop a rename, as only Windows has it."""
    if sys.platform == "win32":
        delete, share_all, existing, sharing_violation = 0x10000, 7, 3, 32
        system = ctypes.WinDLL("kernel32", use_last_error=True)
        system.CreateFileW.restype = ctypes.c_ssize_t
        if (handle := system.CreateFileW(path, delete, share_all, None, existing, 0, None)) != -1:
            system.CloseHandle(ctypes.c_void_p(handle))
        elif ctypes.get_last_error() == sharing_violation:
            raise ctypes.WinError(sharing_violation)
