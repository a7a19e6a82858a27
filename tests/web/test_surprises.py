"""No click does more than, or something other than, what the page showed."""

import pytest
from playwright.sync_api import expect

from tests.web.helpers import GROCER, GROCER_AGAIN, LEDGER, RENT, RULES, STRANGER
from tests.web.test_reviewing import typed_in

pytestmark = pytest.mark.browser
PHONE = {"viewport": {"width": 375, "height": 740}}


def action(tab, name):
    return tab.page.locator("#dock").get_by_role("button", name=name, exact=True)


def test_a_double_click_decides_one_row_and_does_not_fall_through_a_dialog(tab, books):
    tab.review(RENT, GROCER, *(f"2026-05-2{n},PLUM GROCER {n},-{n}.00" for n in range(1, 8)))
    action(tab, "Approve").dblclick()
    action(tab, "Reject").dblclick()
    tab.saved()
    assert books.booked() == ["Expenses:Rent 500.00"]
    expect(tab.page.locator('tr[data-state="rejected"]')).to_have_count(1)
    tab.press("c").dialog.get_by_role("option", name="Income:Salary").dblclick()
    expect(tab.saved().page.locator("tr.current")).to_contain_text("PLUM GROCER 1")


def test_every_action_goes_to_the_ticked_rows_and_the_bar_names_them(tab, books):
    tab.review(RENT, GROCER, GROCER_AGAIN).go_to("LARCH").press("j", "J").go_to("LARCH")
    expect(tab.page.locator("#target")).to_have_text("2 ticked rows")
    tab.press("e")
    expect(tab.notices).to_contain_text("That takes one row")
    tab.type("ccof\n").saved().press("u").saved()
    expect(tab.page.locator(".legs", has_text="Coffee")).to_have_count(0)
    tab.type("cgif\n").saved().press("d")
    expect(tab.page.locator("#diff .added", has_text="Expenses:Gifts")).to_have_count(2)
    expect(tab.page.locator("#diff")).not_to_contain_text("2026-05-03")
    tab.press("a").saved()
    assert books.booked() == ["Expenses:Gifts 48.20", "Expenses:Gifts 51.35"]


def test_always_keeps_the_name_shows_what_it_takes_and_works_on_a_written_row(tab, books):
    tab.review("2026-05-12,7-ELEVEN 34521 SEATTLE WA,-6.00", "2026-05-13,BRIGHT DENTAL SEATTLE WA,-90.00")
    tab.go_to("ELEVEN").type("ccof\na").saved().go_to("ELEVEN").press("w")
    pattern = tab.dialog.get_by_role("textbox")
    expect(pattern).to_have_value("7-ELEVEN*SEATTLE WA")
    expect(tab.dialog.locator("output")).to_contain_text("1 past line and 0 waiting")
    pattern.fill("*SEATTLE WA")
    expect(tab.dialog.get_by_role("listitem").filter(has_text="BRIGHT DENTAL")).to_contain_text("Waits")
    pattern.fill("SHELL*")
    tab.press("Enter").saved()
    expect(tab.dialog.get_by_role("alert")).to_contain_text("does not match this line")
    assert books.rules.read_text() == RULES
    pattern.fill("7-ELEVEN*")
    tab.press("Enter").saved()
    assert "7-ELEVEN*" in books.rules.read_text() and "payee" not in books.rules.read_text()


def test_a_new_name_is_opened_and_never_taken_for_another_account(tab, books):
    books.append("".join(f"2026-01-01 open Expenses:Misc:Kind{n}\n" for n in range(40)))
    tab.review(STRANGER).press("c")
    expect(tab.dialog.get_by_role("option")).to_have_count(49)
    tab.type("Expenses:Fees\n")
    name = tab.dialog.get_by_label("Name")
    expect(name).to_have_value("Expenses:Fees")
    name.fill("Expenses:bank fees")
    tab.press("Enter")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("as in Expenses:Bank-Fees")
    name.fill("Expenses:Gift")
    tab.saved().press("Enter").dialog.get_by_role("button", name="Use Expenses:Gifts").click()
    tab.saved().press("s").type("\t50\tExpenses:Fees\n")
    expect(tab.page.locator("#open")).to_be_visible()
    tab.press("Enter").saved().press("Enter").saved().press("a").saved()
    assert books.booked() == ["Expenses:Gifts 50.00", "Expenses:Fees 10.00"]
    expect(action(tab, "New account")).to_be_visible()


def test_match_shows_what_is_matched_and_by_which_row_and_takes_only_what_is_ticked(tab, books):
    books.append(typed_in("2026-05-08", "Plum Grocer", "48.20"))
    tab.review(GROCER, STRANGER).go_to("PLUM").press("m")
    expect(tab.dialog.get_by_role("option", selected=True)).to_contain_text("Matched now")
    expect(tab.dialog.get_by_role("button", name="Unmatch")).to_be_visible()
    tab.press("Escape").go_to("ZINNIA").press("m")
    expect(tab.dialog.get_by_role("option", selected=False).first).to_contain_text("Another row holds it: PLUM GROCER")
    tab.press("Enter")
    expect(tab.dialog.get_by_role("alert")).to_have_text("Tick an entry.")


def test_a_banks_correction_offers_no_match(tab, books):
    for name, amount in (("one.ofx", "-48.20"), ("two.ofx", "-52.20")):
        line = f"<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>20260509<TRNAMT>{amount}<FITID>A1<NAME>PLUM GROCER</STMTTRN>"
        body = f"<STMTRS><CURDEF>USD<BANKTRANLIST>{line}</BANKTRANLIST></STMTRS>"
        file = name, f"OFXHEADER:100\n\n<OFX><BANKMSGSRSV1><STMTTRNRS>{body}</STMTTRNRS></BANKMSGSRSV1></OFX>"
        books.api.post("/runs", files={"files": file}, data={"account": "Assets:Bank"}).raise_for_status()
        tab.review().press("A" if name == "one.ofx" else "m").saved()
    expect(tab.page.locator("tr.current .correction")).to_contain_text("-52.20")
    expect(action(tab, "Match")).to_have_attribute("aria-disabled", "true")
    expect(tab.dialog).to_have_count(0)


def test_a_mistake_keeps_the_dialog_and_all_that_was_typed(tab, books):
    tab.review(STRANGER).type("eZinnia\tTulips\tgift!\n").saved()
    expect(tab.dialog.get_by_role("alert")).to_contain_text("cannot be a tag")
    expect(tab.dialog.get_by_label("Narration")).to_have_value("Tulips")
    tab.dialog.get_by_role("button", name="Cancel").click()
    tab.type("sgif\t0.00\thome\n")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("cannot be zero")
    tab.dialog.get_by_label("Amount of part 1").fill("0.005")
    tab.press("Enter")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("more than 2 decimals")


def test_split_divides_a_line_among_funds(tab, books):
    books.append("".join(f"2026-01-01 open Assets:Bank:{name}\n  fund: TRUE\n" for name in ("General", "Roof")))
    tab.review(GROCER).press("s")
    tab.dialog.get_by_label("Account of fund 1").fill("gen")
    tab.type("\t40\troof\n").saved().press("a").saved()
    assert [f"{leg.account} {leg.units.number}" for leg in books.may()[0].postings[:2]] == [
        "Assets:Bank:General -40.00",
        "Assets:Bank:Roof -8.20",
    ]


def test_each_thing_is_said_once_and_a_take_back_lists_its_rows(tab, books):
    books.append('include "absent.beancount"\n')  # which holds every line
    run = books.hand_in(RENT, GROCER, GROCER_AGAIN)
    expect(tab.review().page.get_by_text(run["lines"][0]["findings"][0]["message"])).to_have_count(1)
    tab.press("J", "a").saved().go_to("LARCH").press("t")
    expect(tab.dialog.get_by_role("listitem")).to_contain_text(["LARCH LETTINGS", "PLUM GROCER"])


def test_a_row_without_an_account_says_so_once(tab, books):
    books.main.write_text("2026-01-01 open Assets:Bank USD\n")
    books.rules.unlink()
    assert tab.review(STRANGER).row("ZINNIA").inner_text().lower().count("account") == 1


def test_on_a_phone_split_shows_whole_names_and_all_from_payee_asks_first(new_tab, books):
    tab = new_tab(**PHONE).sign_in().review(GROCER, GROCER_AGAIN)
    action(tab, "Split").click()
    assert tab.dialog.get_by_label("Account of part 1").evaluate("(field) => field.scrollWidth <= field.clientWidth")
    tab.press("Escape")
    approve, payee = (action(tab, name).bounding_box() for name in ("Approve", "All from payee"))
    assert payee["x"] > approve["x"] + approve["width"]
    action(tab, "All from payee").click()
    expect(tab.dialog.get_by_role("listitem")).to_have_count(2)
    assert books.main.read_text() == LEDGER
