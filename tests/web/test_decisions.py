"""Decisions that pile up, are taken back, meet a change made elsewhere, or cannot reach the server."""

import pytest
from playwright.sync_api import expect

from tests.web.helpers import GROCER, GROCER_AGAIN, LEDGER, RENT, STRANGER

pytestmark = pytest.mark.browser


def test_undo_gives_back_the_very_bytes_even_after_a_reload(tab, books):
    tab.review(RENT, GROCER).press("A").saved()
    assert len(books.booked()) == 2
    tab.review().shows("LARCH", "Written")
    tab.press("u").saved().shows("LARCH", "Sure")
    expect(tab.difference).to_have_text("−548.20")
    assert books.main.read_text() == LEDGER


def test_undo_takes_back_a_rejection_and_an_edit(tab, books):
    tab.review(GROCER).type("cgif\nr").saved().shows("PLUM", "Rejected")
    tab.press("u").saved().press("u").saved().press("a").saved()
    assert books.booked() == ["Expenses:Food:Groceries 48.20"]


def test_keys_do_not_wait_for_writes_and_undo_takes_one_decision_out_of_a_batch(tab, books):
    release = tab.hold_requests()
    tab.review(RENT, GROCER, GROCER_AGAIN)
    tab.press("a", "a", "a")
    expect(tab.page.locator("tr .state:visible")).to_have_text(["Writing"] * 3)
    expect(tab.saving).to_have_text("3 decisions not saved yet")
    assert books.main.read_text() == LEDGER
    release()
    tab.saved()
    assert len(books.api.get("/commits").json()["commits"]) == 2

    tab.press("u").saved()
    assert books.booked() == ["Expenses:Rent 500.00", "Expenses:Food:Groceries 48.20"]
    tab.press("u", "u").saved()
    assert books.main.read_text() == LEDGER


def test_a_write_of_someone_else_is_taken_back_after_a_question(tab, new_tab, books):
    tab.review(RENT, GROCER).press("A").saved()
    other = new_tab().sign_in().review().press("t")
    expect(other.dialog).to_contain_text("2 rows")
    other.press("Enter").saved()
    assert books.main.read_text() == LEDGER


def test_decisions_outlive_a_lost_answer_and_a_reload_and_are_written_once(tab, books):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    tab.page.route("**/approvals", lose_the_answer)
    tab.review(RENT, GROCER).press("a")
    expect(tab.notices).to_contain_text("cannot be reached")
    tab.press("a")
    expect(tab.saving).to_have_text("2 decisions not confirmed")

    tab.page.on("dialog", lambda leaving: leaving.accept())
    tab.page.goto("/")
    tab.page.unroute_all(behavior="ignoreErrors")
    tab.review().saved()
    expect(tab.notices).to_be_empty()
    assert books.booked() == ["Expenses:Rent 500.00", "Expenses:Food:Groceries 48.20"]


def test_of_two_tabs_in_conflict_the_stale_one_is_told_and_its_other_decisions_stand(tab, new_tab, books):
    tab.review(RENT, GROCER, "2026-05-20,LARCH GARAGE,-70.00")
    stale = new_tab().sign_in().review()
    tab.go_to("LETTINGS").press("a").go_to("PLUM").type("cgif\n").saved()

    stale.press("A").saved()
    expect(stale.notices).to_contain_text("LARCH LETTINGS · −500.00 was already written elsewhere")
    expect(stale.notices).to_contain_text("PLUM GROCER · −48.20 has changed since you saw it")
    expect(stale.row("PLUM")).to_contain_text("Expenses:Gifts")
    assert books.booked() == ["Expenses:Rent 500.00", "Expenses:Rent 70.00"]


def test_a_ledger_edited_meanwhile_gets_a_notice_and_no_double(tab, books):
    tab.review(GROCER)
    books.append('\n; typed meanwhile\n2026-05-09 * "Plum Grocer" ""\n  Assets:Bank  -48.20 USD\n  Expenses:Home\n')
    tab.press("a").saved()
    expect(tab.notices).to_contain_text("has changed since you saw it")
    expect(tab.row("PLUM").locator(".action")).to_have_text("Match")
    tab.press("a").saved()
    assert len(books.may()) == 1
    assert books.booked() == ["Expenses:Home 48.20"]
    assert "; typed meanwhile" in books.main.read_text()


def test_a_written_line_that_was_deleted_by_hand_is_not_called_written(tab, books):
    tab.review(GROCER).press("a").saved()
    books.main.write_text(LEDGER)
    tab.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(tab.notices).to_contain_text("changed elsewhere")
    tab.shows("PLUM", "Not in ledger")
    expect(tab.difference).to_have_text("−48.20")


def test_an_approval_falls_with_the_edit_that_it_counted_on(tab, books):
    release = tab.hold_requests()
    tab.review(GROCER)
    with tab.page.expect_file_chooser() as chooser:
        tab.page.get_by_role("button", name="Receipt").click()
    chooser.value.set_files({"name": "blank.pdf", "mimeType": "application/pdf", "buffer": b""})
    tab.press("a")
    release()
    tab.saved()
    expect(tab.notices).to_contain_text("blank.pdf is empty")
    assert books.main.read_text() == LEDGER


def test_a_viewer_can_look_but_no_key_decides(new_tab, books):
    tab = new_tab().sign_in("viewer").review(RENT, STRANGER).go_to("LARCH").press("a", "A", "Enter", "r", "c", "d")
    expect(tab.page.locator("#diff")).to_contain_text("Expenses:Rent")
    expect(tab.dialog).to_have_count(0)
    tab.saved().shows("LARCH", "Sure")
    assert books.main.read_text() == LEDGER


def test_a_decision_made_after_the_session_ended_is_written_once_signed_in_again(tab, books):
    tab.review(RENT).page.context.clear_cookies()
    tab.press("a")
    expect(tab.notices).to_contain_text("signed out")
    assert books.main.read_text() == LEDGER
    tab.sign_in().review().saved()
    assert books.booked() == ["Expenses:Rent 500.00"]


def test_an_edit_that_the_reviewer_holds_can_be_taken_back(tab, books):
    books.append('include "absent.beancount"\n')  # which holds every line
    tab.review(GROCER).type("cgif\n").saved().shows("PLUM", "Held")
    expect(tab.page.locator("button:visible", has_text="Take back")).to_have_attribute("aria-disabled", "false")
