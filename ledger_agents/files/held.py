"""Waits for a file that another program holds.

Windows refuses to rename, remove or open a file that is open elsewhere. Virus scanners, indexers and sync clients open
every file that changes, for a moment.
"""

import sys
import time
from collections.abc import Callable
from typing import TypeVar

WAIT_SECONDS = 5.0
# Windows also reports a held file as "access denied", so a lasting denial is waited for too.
HELD: tuple[type[OSError], ...] = (PermissionError,) if sys.platform == "win32" else ()
_POLL_SECONDS = 0.02
_T = TypeVar("_T")


def retried(call: Callable[[], _T], recheck: Callable[[], object] = tuple) -> _T:
    """Returns the call's result, and repeats the call while a file is held, for `WAIT_SECONDS` at most.

    `recheck` runs before each repeat, and raises if the wait has outdated the caller's checks.
    """
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            return call()
        except HELD:
            if time.monotonic() >= deadline:
                raise
        time.sleep(_POLL_SECONDS)
        recheck()
