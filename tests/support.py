"""Helpers that tests of every layer share."""

import os
import sys
from contextlib import nullcontext, suppress
from textwrap import dedent

import pytest

from ledger_agents.ledger.load import load_books


def books_from(text):
    """A ledger shown inline, loaded by Beancount."""
    main = os.path.abspath("/books/main.beancount")
    return load_books(main, {main: dedent(text).encode()})


def posix_only(reason):
    return pytest.mark.skipif(sys.platform == "win32", reason=reason)


def symlink(link, target):
    """Makes a symbolic link, or skips the test: Windows asks for a privilege, and Wine makes none."""
    with suppress(OSError) if sys.platform == "win32" else nullcontext():
        os.symlink(target, link)
    if not os.path.islink(link):
        pytest.skip("symbolic links cannot be made here")


def missing(what):
    """Skips a test that needs a program which is not installed. CI must have everything."""
    if os.environ.get("CI"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed")
