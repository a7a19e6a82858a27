import pytest

from tests.firefox import eventually, firefox
from tests.web.helpers import GROCER, RENT, STRANGER

pytestmark = pytest.mark.firefox


def test_a_month_is_edited_and_reconciled_in_firefox(books, tmp_path):
    books.hand_in(RENT, GROCER, STRANGER)
    with firefox(tmp_path / "profile") as browser:
        browser.send("Navigate", url=books.server.url)
        browser.type(books.server.token("approver", f"fox-{books.name}", [books.name]) + "\n")
        eventually(lambda: browser.send("GetCookies"))
        browser.send("Navigate", url=f"{books.server.url}/ledgers/{books.name}")
        browser.wait_for("#sheet[data-ready]")
        browser.type("sgif\t12.50\thome\n")
        browser.wait_for("tr.current .legs", "47.50")
        browser.type("eZinnia\tTulips\tgift")
        browser.wait_for("#editor .verdict", "No findings")
        browser.type("\n")
        browser.wait_for("tr.current .entry", "#gift")
        browser.wait_for("#saving", "Every decision is saved")
        browser.type("aA")
        browser.wait_for(".done", "Reconciled")
    assert books.booked()[2:] == ["Expenses:Gifts 12.50", "Expenses:Home 47.50"]
    assert books.may()[2].narration == "Tulips"
