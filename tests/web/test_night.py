import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from playwright.sync_api import expect

from ledger_agents.nightly.ledger_night import begin_night
from ledger_agents.nightly.settings import NightSettings
from ledger_agents.service.workspace import Workspace
from ledger_agents.settings import Settings
from ledger_agents.store import runs
from tests.web.helpers import LEDGER, RENT, statement

pytestmark = pytest.mark.browser


def night(tab, apply=None):
    """Runs this ledger's part of a night, since the server has other tests' ledgers too, and opens its page."""
    server = tab.books.server
    with closing(Workspace(Settings(home=server.home, database_url=None), server.store)) as workspace:
        for ledger in begin_night(server.store, runs.new_id(), apply):
            if ledger.name == tab.books.name:
                with ThreadPoolExecutor(1) as pool:  # Playwright holds this thread's event loop
                    pool.submit(ledger.run, workspace, NightSettings(settle_seconds=0)).result()
    tab.page.goto("/night")
    return tab.page.locator("main")


def drop(books, name, content):
    path = books.main.parent / "inbox" / name
    os.makedirs(path.parent, exist_ok=True)
    path.write_bytes(content)


def test_a_file_is_answered_on_the_page_and_a_neighbours_file_is_not_named(tab, books):
    books.main.with_name("other.beancount").write_text(LEDGER)
    books.server.add(f"secret-{books.name}", books.main.with_name("other.beancount"))
    drop(books, "secret.csv", statement(RENT))
    drop(books, f"{books.name}/loose.csv", b"date,description,amount\n2026-05-20,ZINNIA AND CO,-60.00\n")
    main = night(tab)
    expect(main).to_contain_text("may be anyone's")
    assert "secret" not in tab.page.content() and "--account" not in main.inner_text()
    main.get_by_role("button", name="Assets:Bank").click()
    expect(main).to_contain_text("1 line read.")
    tab.page.reload()
    expect(main).to_contain_text("has been answered since")
    expect(night(tab).locator(".digest tr")).to_contain_text(["20 May 2026"])
    for part in ("Assets:Bank", "−60.00 USD"):
        expect(main.locator(".digest tr")).to_contain_text(part)


def test_a_restored_and_then_a_missing_ledger_fail_with_what_waits(tab, books):
    drop(books, "Assets/Bank/may.csv", statement(RENT))
    expect(night(tab, "sure")).to_contain_text("1 booked")
    books.main.write_text(LEDGER)
    expect(night(tab, "sure")).to_contain_text("1 bank line was written once")
    books.main.rename(away := books.main.with_name("away"))
    main = night(tab)
    away.rename(books.main)
    expect(main).to_contain_text("is missing")
    expect(main).not_to_contain_text("0 waiting")
