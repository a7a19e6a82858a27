"""A real Chromium, driven by Playwright. Import the `browser` fixture where it is needed."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import missing

PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")  # the first takes half the CPU time
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, PROGRAMS)), None) or missing("chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as launched:
        yield launched


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright keeps an event loop running, and `asyncio.run` cannot start inside one."""
    with chromium() as launched:
        yield launched
