"""The fixed folder that holds the stored books, both when they are made and when they are tested.

A ledger's real path is its key in the database and is covered by the audit log's hashes. So the books go back to the
path where they were made, and no stored byte is rewritten. A link would not do, because the program resolves links.
"""

import fcntl
import os
import shutil
from contextlib import contextmanager
from pathlib import Path

PLACE = Path("/tmp/ledger-agents-release-1")
BOOKS, STATE = PLACE / "books", PLACE / "home"
MAIN = BOOKS / "main.beancount"
STORED = Path(__file__).with_name("stored")


@contextmanager
def reserved():
    """Keeps other processes out of the folder, and removes it afterwards."""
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
