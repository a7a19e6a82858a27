"""An investor at the review page."""

import pytest
from playwright.sync_api import expect

from tests.investments.helpers import CASH, event, ofx

pytestmark = pytest.mark.browser


def test_an_opening_lot_gets_its_cost_and_the_sale_then_shows_its_gain(tab, books):
    books.append(f"\n2020-01-01 open {CASH}\n")
    source = ofx(event("SELLSTOCK", UNITS=-4, UNITPRICE=80, TOTAL=320), [6], "320.00")
    assert books.api.post("/runs", files={"files": (source.name, source.data)}, data={"account": CASH}).is_success
    lot = tab.review().row("Opening lot").locator(".bank")
    lot.click()
    tab.press("e")
    tab.dialog.get_by_label("What the units cost").fill("450.00")
    tab.dialog.get_by_label("When they were bought").fill("2021-03-01")
    tab.dialog.get_by_role("button", name="Save").click()
    expect(tab.saved().row("Sell ACME")).to_contain_text("4 bought 2021-03-01 at 45.00. Gain: 140.00 USD")
    lot.click()
    tab.press("a").saved().go_to("Sell ACME").press("a").saved()
    assert "10 ACME {{450.00 USD, 2021-03-01}}" in books.main.read_text()
    tab.page.locator(".balance a").first.click()
    expect(tab.page.locator(".holdings td")).to_have_text(["6", "6", "None"])
