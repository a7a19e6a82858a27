import pytest
from playwright.sync_api import expect
from sqlalchemy import text

from ledger_agents.service.ledgers import remove_ledger
from ledger_agents.store.audit import TABLE
from tests.web.helpers import GROCER, RENT

pytestmark = pytest.mark.browser


def approved_rent(books):
    run = books.hand_in(RENT, GROCER)
    ben = books.server.client("approver", "ben", path=f"/api/v1/ledgers/{books.name}")
    rent = run["lines"][0]
    assert ben.post(f"/proposals/{rent['proposal']}/approve", json={"version": rent["version"]}).is_success
    return run["run"]


def set_actor(store, seq, actor):
    """Changes a row behind the guard's back, and puts the guard up again for the server's other tests."""
    with store.writing() as session:
        guard = session.exec(text("SELECT sql FROM sqlite_master WHERE name = 'audit_no_update'")).scalar()
        session.exec(text("DROP TRIGGER audit_no_update"))
        session.connection().execute(TABLE.update().where(TABLE.c.seq == seq).values(actor=actor))
        session.exec(text(guard))


def test_a_search_leads_to_the_approver_and_a_changed_row_is_marked(tab, books):
    approved_rent(books)
    page, store = tab.page, books.server.store
    page.goto("/audit")
    page.get_by_label("Search the log").fill("larch 500,0")
    tab.press("Enter")
    expect(page.locator(".found tbody tr")).to_contain_text(["Written, approved by ben"])
    page.locator(".found a").click()
    for fact in ("2026-05-03 -500.00 LARCH LETTINGS", "may.csv", "LARCH*", "pass", "approved by ben"):
        expect(page.locator(".facts")).to_contain_text(fact)
    expect(page.locator(".callout.bad")).to_have_count(0)

    approval = page.locator("li", has_text="Approves it").get_by_role("link")
    seq = int(approval.inner_text().split()[1])
    set_actor(store, seq, "eve")
    try:
        page.reload()
        expect(page.locator(".callout.bad")).to_contain_text(["may not be genuine", f"Row {seq} was changed"])
        approval.click()
        expect(page.locator(f"#turn-{seq}")).to_contain_text("was changed after it was written")
    finally:
        set_actor(store, seq, "ben")


def test_the_owner_sees_tokens_and_removed_ledgers(tab, new_tab, books):
    run = approved_rent(books)
    remove_ledger(books.server.store, books.name, "ann")
    owner = new_tab()
    owner.page.set_extra_http_headers({"Authorization": f"Bearer {books.server.token('viewer', 'owner-of-all')}"})
    owner.page.goto("/audit?text=owner-of-all")
    expect(owner.page.locator(".log")).to_contain_text("Creates")
    assert owner.page.goto(f"/runs/{run}").ok
    expect(owner.page.locator("main header")).to_contain_text(str(books.main))
    tab.page.goto("/audit?text=owner-of-all")
    expect(tab.page.locator("main")).to_contain_text("Nothing matches")
