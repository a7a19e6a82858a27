"""The pages around the review, in a browser."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from ledger_agents.store.database import SQLITE_FILE
from tests.server import PROGRAM, environment, serving
from tests.web.helpers import GROCER, LEDGER, RENT, STRANGER, Books, statement

pytestmark = pytest.mark.browser

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.querySelector(".drop").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
UNNAMED = """() => [...document.querySelectorAll("a, button, input, select, textarea, dialog, svg[role]")]
  .filter((e) => !(e.textContent.trim() || e.ariaLabel || e.labels?.length || e.hidden))
  .map((e) => e.outerHTML)"""


def test_the_demo_prints_a_link_that_signs_in_once_and_leaves_no_trace(new_tab, tmp_path):
    command = [PROGRAM, "demo", "--serve", "--port", "0"]
    settings = environment(tmp_path / "home") | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as demo:
        try:
            lines = [demo.stdout.readline() for _ in range(3)]
            assert all(lines), demo.stderr.read()
            folder, _, link = (line.split()[-1] for line in lines)
            tab, late = new_tab(), new_tab()
            tab.page.goto(link)
            tab.page.get_by_role("link", name="Review").click()
            tab.ready().press("]", "A").saved()
            expect(tab.difference).to_have_text("✓ 0.00")
            assert "QUILLFEATHER PRESS PAYROLL 2046" in Path(folder, "2026.beancount").read_text()
            history = tab.page.context.new_cdp_session(tab.page).send("Page.getNavigationHistory")
            assert not [entry for entry in history["entries"] if "#" in entry["url"]]
            late.page.goto(link)
            expect(late.page.get_by_role("alert")).to_contain_text("used already")
        finally:
            demo.terminate()
        assert link.partition("#")[2] not in demo.stderr.read()


def test_the_readers_question_is_answered_from_a_preview_of_each_choice(tab, books):
    tab.page.get_by_label("Account of the statements").select_option("Assets:Bank")
    tab.page.evaluate(DROP, ["may.csv", "When,What,Amount\n05/06/2026,PLUM GROCER,-4.00\n06/06/2026,PLUM DELI,-5.00\n"])
    expect(tab.page.get_by_role("button", name="Day first")).to_contain_text("2026-06-05")
    tab.page.get_by_role("button", name="2026-05-06").click()
    tab.page.locator(".outcome").get_by_role("link", name="Review").click()
    tab.ready().go_to("GROCER").press("a").saved()
    assert [str(entry.date) for entry in books.may()] == ["2026-05-06"]


def test_an_unreadable_file_is_named_and_a_wrong_one_can_be_withdrawn(tab, books):
    books.hand_in(RENT)
    tab.page.evaluate(DROP, ["letter.txt", "Dear customer,\nthank you.\n"])
    expect(tab.page.locator(".upload .bad")).to_contain_text("letter.txt")
    tab.page.get_by_text("1 proposal waits").wait_for()
    tab.page.get_by_text("Latest runs").click()
    tab.page.get_by_role("button", name="Withdraw").click()
    tab.page.get_by_text("Nothing waits.").wait_for()
    expect(tab.review().page.get_by_role("heading", name="Nothing to review")).to_be_visible()
    assert books.main.read_text() == LEDGER


def test_the_statement_shows_the_day_on_which_bank_and_books_part(tab, books):
    tab.review(RENT, GROCER, STRANGER).go_to("ZINNIA").press("r", "A").saved()
    expect(tab.page.locator(".done")).to_contain_text("still differs by −60.00")
    tab.press("b")
    expect(tab.page.locator(".final td")).to_have_text("−60.00")
    expect(tab.page.locator("figcaption")).to_contain_text("12 May 2026")
    tab.page.emulate_media(media="print")
    expect(tab.page.get_by_text("Approved by, and date")).to_be_visible()
    expect(tab.page.locator(".masthead")).to_be_hidden()


def test_every_page_fits_a_phone_and_names_its_controls(new_tab, books):
    run = books.hand_in(RENT, f"2026-05-12,{'ZINNIA' * 20},-1234567.00")["run"]
    tab = new_tab(viewport={"width": 360, "height": 700}, color_scheme="dark").sign_in()
    review = f"/ledgers/{books.name}"
    for url in (
        "/",
        review,
        f"{review}/statement?account=Assets:Bank&currency=USD",
        f"/runs/{run}",
        "/audit",
        "/night",
    ):
        assert tab.page.goto(url).ok
        assert tab.page.evaluate("document.documentElement.scrollWidth") == 360, url
        assert tab.page.evaluate(UNNAMED) == []
    tab.review().go_to("LARCH")
    expect(tab.difference).to_be_in_viewport(ratio=1)
    tab.page.get_by_role("button", name="Approve", exact=True).click()
    tab.saved()
    assert books.booked() == ["Expenses:Rent 500.00"]


def test_the_question_mark_lists_every_key_of_the_page(tab):
    tab.review(RENT).press("?")
    listed = set(tab.dialog.locator("kbd").all_text_contents())
    assert listed >= set(tab.page.locator("[data-key]").evaluate_all("all => all.map(each => each.dataset.key)"))


def test_the_pages_tell_how_the_night_went_and_whether_its_log_is_intact(new_tab, tmp_path):
    (tmp_path / "own").mkdir()
    with serving(tmp_path / "own") as server:
        books = Books(server, tmp_path / "own")
        inbox = tmp_path / "own/inbox/Assets/Bank"
        inbox.mkdir(parents=True)
        for name, data in {"may.csv": statement(RENT, STRANGER), "letter.txt": b"Dear customer,\n"}.items():
            (inbox / name).write_bytes(data)
            os.utime(inbox / name, (0, 0))
        subprocess.run([PROGRAM, "nightly", "--apply", "sure"], env=environment(server.home), capture_output=True)
        page = new_tab().page
        page.goto(server.sign_in_link)
        expect(page.locator(".heading")).to_contain_text("Had failures")
        page.get_by_role("link", name="Nightly run").click()
        expect(page.locator(".callout.bad")).to_contain_text("letter.txt")
        expect(page.get_by_role("table", name="Waiting")).to_contain_text("ZINNIA")
        expect(page.get_by_role("table", name="Booked")).to_contain_text("LARCH")
        page.get_by_role("link", name="Audit log").click()
        expect(page.locator("#chain")).to_contain_text("The chain is intact")
        with closing(sqlite3.connect(server.home / SQLITE_FILE)) as database, database:
            for (trigger,) in database.execute("select name from sqlite_master where type = 'trigger'").fetchall():
                database.execute(f"drop trigger {trigger}")
            database.execute("update audit set said = 'Something else' where seq = 2")
        page.reload()
        expect(page.locator("#chain")).to_contain_text("The chain is broken")
    assert books.booked() == ["Expenses:Rent 500.00"]
