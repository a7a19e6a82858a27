"""Doubtful lines on the review page."""

import pytest
from playwright.sync_api import expect

from tests.web.helpers import GROCER, GROCER_AGAIN, RENT

pytestmark = pytest.mark.browser
LAST = "2026-05-23,PLUM GROCER,-17.45"


def hand_in_twice(tab, *again):
    """Four lines are written, and a second statement of the same days differs."""
    for name, lines in (("may.csv", (RENT, GROCER, GROCER_AGAIN, LAST)), ("again.csv", again)):
        file = name, "\n".join(["date,description,amount", *lines])
        assert tab.books.api.post("/runs", files={"files": file}, data={"account": "Assets:Bank"}).is_success
        tab.review()
        if name == "may.csv":
            tab.press("A").saved()
    return tab.page.locator('tr[data-state="question"]')


def test_one_key_corrects_the_entry_and_undo_asks_again(tab, books):
    row = hand_in_twice(tab, RENT, GROCER.replace("48.20", "52.20"), GROCER_AGAIN, LAST)
    before = books.main.read_text()
    expect(row.locator(".compared")).to_contain_text("main.beancount:")
    expect(row.locator(".correction")).to_have_text("Amount -48.20 → -52.20")
    expect(row.locator("button").first).to_contain_text("Same line: correct the entry")

    tab.press("1").saved()
    assert books.booked()[1] == "Expenses:Food:Groceries 52.20" and len(books.booked()) == 4
    expect(tab.page.locator("#progress")).to_contain_text("Nothing waits")
    expect(tab.page.locator("tr[data-id]")).to_have_count(4)  # the line is not shown again with its old amount
    tab.press("u").saved()
    expect(row).to_have_count(1)
    assert books.main.read_text() == before


def test_a_dropped_line_is_kept_by_a_click_or_removed_by_approving(tab, books):
    row = hand_in_twice(tab, RENT, GROCER_AGAIN, LAST)
    row.get_by_role("button", name="keep the entry").click()
    expect(row).to_have_count(0)
    assert len(books.booked()) == 4

    tab.saved().press("u").saved()
    row.locator(".sum").click()
    tab.press("a").saved()
    assert "48.20" not in books.main.read_text() and len(books.booked()) == 3
    expect(tab.review().page.locator("tr[data-id]").filter(has_text="48.20").locator(".state")).to_have_text("Removed")


def test_a_proposer_sees_the_question_and_cannot_answer(tab, new_tab):
    hand_in_twice(tab, RENT, GROCER_AGAIN, LAST)
    other = new_tab().sign_in("proposer").review().press("1")
    expect(other.page.locator("[data-answer]:disabled")).to_have_count(2)
    expect(other.page.locator("#progress")).to_contain_text("1 row waits")
