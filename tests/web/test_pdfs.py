import datetime as dt

import pytest
from playwright.sync_api import expect

from tests.statements.pdfs.generator import Layout, invent, printed
from tests.statements.pdfs.layouts import Table

pytestmark = pytest.mark.browser


def test_the_page_asks_for_a_password_and_shows_a_line_as_it_is_printed(tab):
    layout = Layout("plain", Table())
    may, june = (invent(layout, 0, count=3, start=dt.date(2026, month, 1)) for month in (5, 6))
    tab.page.get_by_label("Account of the statements").select_option("Assets:Bank")
    chooser = tab.page.locator("input[type=file]").first
    chooser.set_input_files({"name": "june.pdf", "mimeType": "", "buffer": printed(layout, june, password="tern")})
    tab.page.get_by_label("The PDF's password").fill("tern")
    tab.press("Enter")
    expect(tab.page.locator(".outcome")).to_contain_text("3 lines for Assets:Bank")

    tab.books.api.post("/runs", files={"files": ("may.pdf", printed(layout, may))}, data={"account": "Assets:Bank"})
    tab.review().page.locator("tr[data-printed]", has_text="May").first.locator(".sum").click()
    expect(tab.page.locator("tr.current .printed img")).not_to_have_js_property("naturalWidth", 0)
