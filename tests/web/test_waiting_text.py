"""A receipt that waits as text beside its bank line, through the API and on the page."""

import pytest
from playwright.sync_api import expect

from tests.web.helpers import GROCER

pytestmark = pytest.mark.browser
RECEIPT = """2026-05-08 * "Plum Grocer" "Receipt"
  Assets:Bank  -48.20 USD
  Expenses:Home  8.20 USD
  Expenses:Food:Groceries
"""


def test_approving_the_line_writes_the_receipt_with_its_mark(tab, books):
    text = books.api.post("/proposals", json={"text": RECEIPT}).json()["proposal"]
    (line,) = books.hand_in(GROCER)["lines"]
    assert [finding["rule"] for finding in line["findings"]] == ["waiting-text"]
    tab.review().go_to("PLUM GROCER")
    expect(tab.page.get_by_text(f"waits as text in proposal {text}").first).to_be_visible()
    tab.press("a").saved()
    assert books.booked() == ["Expenses:Home 8.20", "Expenses:Food:Groceries 40.00"]
    expect(tab.page.locator("tr .state:visible")).to_have_text(["Written"] * 2)
