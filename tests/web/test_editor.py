"""The editor and receipts, in the browser. Each test ends at the ledger file."""

import base64

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from tests.web.helpers import GROCER, RENT, STRANGER

pytestmark = pytest.mark.browser
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
DEDUCTIONS = ["Federal", "State", "City", "Social", "Medicare", "Dental", "Vision", "Union"]


def test_a_pay_slip_of_ten_postings_is_typed_in_the_form_and_shown_whole(tab, books):
    books.append("".join(f"2026-01-01 open Expenses:Pay:{name}\n" for name in DEDUCTIONS))
    tab.review("2026-05-28,ACORN PAYROLL,2640.00").press("e")
    tab.dialog.get_by_label("Account of posting 2").fill("sal")
    tab.dialog.get_by_label("Amount of posting 2").fill("")
    tab.type("".join(f"\t{name[:4].lower()}\t{10 * n}" for n, name in enumerate(DEDUCTIONS, 1)))
    expect(tab.dialog.get_by_label("Amount of posting 2")).to_have_attribute("placeholder", "-3000.00 USD")
    tab.press("Enter").saved()
    expect(tab.row("ACORN").locator(".legs > span")).to_have_count(9)
    expect(tab.row("ACORN").locator(".legs > span").last).to_have_text("Expenses:Pay:Union 80.00 USD")
    tab.press("a").saved()
    assert books.booked()[:2] == ["Income:Salary -3000.00", "Expenses:Pay:Federal 10.00"]


def test_text_completes_accounts_and_findings_follow_the_keys(tab, books):
    tab.review(STRANGER).press("e").dialog.get_by_role("button", name="Text").click()
    area, verdict = tab.dialog.get_by_label("The entry as Beancount text"), tab.dialog.get_by_role("status")
    area.fill('2026-05-12 * "Zinnia" "" ^order-4\n  Assets:Bank -60.00 USD')
    tab.type("\ngif\t 50.00 EUR @ 1.10 USD")
    expect(verdict).to_contain_text("The legs sum to -5.00")
    tab.type("\nExpenses:Hom")
    expect(verdict).to_contain_text("Did you mean Expenses:Home?")
    tab.type("\t")
    expect(verdict).not_to_contain_text("Blocked")
    tab.dialog.get_by_role("button", name="Form").click()
    expect(tab.dialog.get_by_label("Amount of posting 2")).to_have_value("50.00 EUR @ 1.10 USD")
    tab.press("Enter").saved().press("a").saved()
    assert books.may()[0].links == {"order-4"}
    assert sorted(books.booked()) == ["Expenses:Gifts 50.00", "Expenses:Home 5.00"]


def test_a_dropped_receipt_and_one_from_the_inbox_are_shown_and_filed(tab, books):
    inbox = books.main.with_name("inbox") / "receipts"
    inbox.mkdir(parents=True)
    (inbox / "may.txt").write_text("Larch Lettings Ltd\n1 May 2026\nRent due 500.00")
    tab.review(RENT, GROCER)
    make = "(b) => { const d = new DataTransfer(); d.items.add(new File([new Uint8Array(b)], 'a.png')); return d }"
    tab.row("PLUM").dispatch_event("drop", {"dataTransfer": tab.page.evaluate_handle(make, list(PNG))})
    expect(tab.saved().row("PLUM").locator(".receipts img")).to_have_js_property("naturalWidth", 1)
    tab.row("LARCH").get_by_role("button", name="Attach").click()
    expect(tab.saved().row("LARCH").locator(".receipts")).to_contain_text(".may.")
    tab.press("Home", "J", "a").saved()
    filed = sorted(path for path in books.main.with_name("documents").rglob("*.*"))
    assert [(path.parent.name, path.suffix) for path in filed] == [("Groceries", ".png"), ("Rent", ".txt")]
    assert (filed[0].read_bytes(), books.main.read_text().count(f'document: "{filed[0].name}"')) == (PNG, 1)


def serious_findings(page):
    page.evaluate(AXE_SCRIPT)
    found = page.evaluate("axe.run()")["violations"]
    return [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]


@pytest.mark.parametrize("options", [{}, {"color_scheme": "dark", "viewport": {"width": 375, "height": 740}}])
def test_axe_finds_nothing_serious_on_any_page_or_dialog(new_tab, books, options):
    tab = new_tab(**options)
    tab.page.goto("/")
    found = {"sign-in": serious_findings(tab.page)}
    books.append('\n2026-05-08 * "Plum Grocer" ""\n  Assets:Bank  -48.20 USD\n  Expenses:Home\n')
    run = books.hand_in(RENT, GROCER, STRANGER)["run"]
    tab.sign_in().review().go_to("LARCH").press("a").saved().go_to("PLUM")
    for key, shown in {"e": ".good", "c": "li", "s": ".part", "m": "li", "w": "li", "o": "input", "p": "li"}.items():
        tab.press(key).dialog.locator(shown).first.wait_for()
        found[key] = serious_findings(tab.page)
        tab.press("Escape")
    pages, links = ["/", f"/ledgers/{books.name}", "/night", "/audit", f"/runs/{run}", "/nowhere"], "main a, #dock a"
    for url in pages:  # and one page of each further kind that these lead to
        tab.page.goto(url)
        found[url] = serious_findings(tab.page)
        for link in tab.page.locator(links).evaluate_all(
            "(all) => all.map((a) => a.hasAttribute('download') ? '' : a.pathname + a.search)"
        ):
            kind = link.partition("?")[0]
            is_page = kind.startswith(f"/ledgers/{books.name}/") and kind.count("/") == 3 and "." not in kind
            if is_page and not any(each.partition("?")[0] == kind for each in pages):
                pages.append(link)
    assert any("/statement?" in url for url in pages)
    assert {place: findings for place, findings in found.items() if findings} == {}
