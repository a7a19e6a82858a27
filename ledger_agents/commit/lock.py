"""The lock that lets one job at a time work on a ledger, across threads, processes, users and databases."""

import errno
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from ledger_agents.domain.errors import Refusal
from ledger_agents.files.write import hidden_sibling

WAIT_SECONDS = 120.0
_POLL_SECONDS = 0.02
_CANNOT_WRITE_HERE = (errno.EROFS, errno.EACCES, errno.EPERM, errno.ENOENT, errno.ENOTDIR)


@dataclass
class _LockState:
    threads: threading.RLock = field(default_factory=threading.RLock)
    taken: bool = False


_states: WeakValueDictionary[str, _LockState] = WeakValueDictionary()
_states_guard = threading.Lock()


@contextmanager
def ledger_lock(main: str, wait: float = WAIT_SECONDS) -> Iterator[None]:
    """Holds the ledger's lock. The lock is re-entrant within a thread, and is released if the process dies."""
    path, deadline = hidden_sibling(main, "lock"), time.monotonic() + wait
    with _states_guard:
        state = _states.setdefault(path, _LockState())
    if not state.threads.acquire(timeout=wait):
        raise _busy(main)
    try:
        if state.taken:
            yield
            return
        descriptor = _acquire(main, path, deadline)
        state.taken = True
        try:
            yield
        finally:
            state.taken = False
            if descriptor is not None:
                _release(descriptor, path)
    finally:
        state.threads.release()


def _busy(main: str) -> Refusal:
    return Refusal("ledger-busy", f"Another run is still working on {main}. Try again when it has finished.")


def _acquire(main: str, path: str, deadline: float) -> int | None:
    """Returns the locked descriptor, or None if the user cannot create files beside the ledger and so cannot commit."""
    while True:
        try:
            descriptor = _try_once(path)
        except OSError as error:
            if error.errno not in _CANNOT_WRITE_HERE:
                raise Refusal("cannot-lock", f"{path}: {error.strerror}. Check the ledger's disk.") from None
            if not os.path.isfile(main) or not _can_create_beside(path):
                return None
            descriptor = None  # another user is making or removing the file just now
        if descriptor is not None:
            return descriptor
        if time.monotonic() >= deadline:
            raise _busy(main)
        time.sleep(_POLL_SECONDS)


def _can_create_beside(path: str) -> bool:
    """Tries to create a file in the folder. `os.access` cannot tell: on Windows it calls every folder writable."""
    probe = f"{path}.{os.getpid()}"
    try:
        os.close(os.open(probe, os.O_WRONLY | os.O_CREAT))
        os.unlink(probe)
    except OSError:
        return False
    return True


def _try_once(path: str) -> int | None:
    descriptor, held = _open(path), False
    try:
        # The last holder removes the file, and a lock on a removed file excludes no one.
        with suppress(FileNotFoundError):
            held = _try_lock(descriptor) and os.path.samestat(os.fstat(descriptor), os.stat(path))
    finally:
        if not held:
            os.close(descriptor)
    return descriptor if held else None


if sys.platform == "win32":
    import msvcrt

    def _open(path: str) -> int:
        return os.open(path, os.O_RDWR | os.O_CREAT)

    def _try_lock(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

    def _release(descriptor: int, path: str) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)
        os.close(descriptor)
        with suppress(OSError):  # Windows refuses while another run has it open, which is as it should be
            os.unlink(path)

else:
    import fcntl

    def _open(path: str) -> int:
        try:
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL)
        except FileExistsError:
            # NFS locks only what is open for writing. Elsewhere, reading is enough.
            return os.open(path, os.O_NOFOLLOW | (os.O_RDWR if os.access(path, os.W_OK) else os.O_RDONLY))
        with suppress(OSError):  # some file systems have no modes
            os.fchmod(descriptor, 0o666)  # it is empty, and every user of the ledger must be able to lock it
        return descriptor

    def _try_lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _release(descriptor: int, path: str) -> None:
        with suppress(OSError):
            os.unlink(path)
        fcntl.flock(descriptor, fcntl.LOCK_UN)  # a forked child may share the descriptor
        os.close(descriptor)
