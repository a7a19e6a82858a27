"""The fixed folder that holds the stored books, both when they are made and when they are tested.

A ledger's real path is its key in the database and is covered by the audit log's hashes. So the books go back to the
path where they were made, and no stored byte is rewritten. A link would not do, because the program resolves links.
"""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

PLACE = Path("/tmp/ledger-agents-release-1")
BOOKS, STATE = PLACE / "books", PLACE / "home"
MAIN = BOOKS / "main.beancount"
STORED = Path(__file__).with_name("stored")


needs_real_tmp = pytest.mark.skipif(
    not os.environ.get("CI") and not (PLACE.parent.is_dir() and PLACE.parent.resolve() == PLACE.parent),
    reason="the stored books must go back under /tmp, which is missing or a link here, as on Windows and macOS",
)


@contextmanager
def reserved():
    """Keeps other processes out of the folder, and removes it afterwards."""
    import fcntl  # Windows lacks it, and must be able to import this module to skip the tests

    parent = os.open(PLACE.parent, os.O_RDONLY)  # any user can lock this, and no lock file is left behind
    try:
        fcntl.flock(parent, fcntl.LOCK_EX)
        shutil.rmtree(PLACE, ignore_errors=True)  # left by a killed run
        PLACE.mkdir(mode=0o700)
        try:
            yield
        finally:
            shutil.rmtree(PLACE)
    finally:
        os.close(parent)
