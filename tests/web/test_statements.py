"""Statements, their status and taking them back, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.web.helpers import GROCER, LEDGER, RENT, statement
from tests.web.test_pages import DROP, UNNAMED

pytestmark = pytest.mark.browser

MAY = statement(RENT, GROCER).decode()
JUNE = "date,description,amount,balance\n2026-06-03,LARCH LETTINGS,-500.00,951.80\n"
AUGUST = "date,description,amount,balance\n2026-08-09,PLUM GROCER,-41.80,910.00\n"
SAVINGS = "2026-01-01 open Assets:Savings USD\n"
UNDATED = "Date,Description,Amount\n{}/06/2026,PLUM GROCER,-4.00\n"
MIXED = "Date;Text;Amount\n2026-05-13;PLUM GROCER;-1.250.000\n2026-05-14;PLUM DELI;-250,000\n"
OFX = (
    "OFXHEADER:100\n\n<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>USD<BANKACCTFROM><ACCTID>5512090</BANKACCTFROM>"
    "<BANKTRANLIST><STMTTRN><DTPOSTED>{0}<TRNAMT>-7.15<FITID>{0}<NAME>WREN BAKERY</STMTTRN></BANKTRANLIST>"
    "</STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>"
)


def send(books, name, text, role="approver", **data):
    """Hands a file in through the API. By default, all of it is written."""
    data = {"account": "Assets:Bank", "apply": "all" if role == "approver" else "none"} | data
    client = books.server.client(role, path=f"/api/v1/ledgers/{books.name}")
    client.post("/runs", files={"files": (name, text)}, data=data).raise_for_status()


def drop(tab, name, text, account=""):
    tab.page.goto("/")
    tab.page.get_by_label("Account of the statements").select_option(account)
    tab.page.evaluate(DROP, [name, text])
    return tab.page.locator(".upload")


def open_statement(tab, file):
    tab.page.goto("/")
    tab.page.get_by_role("link", name="Statements").click()
    tab.page.get_by_role("link", name=file).click()
    tab.page.get_by_role("heading", name="How it was read").wait_for()
    tab.page.wait_for_load_state()


def withdraw(tab, file):
    open_statement(tab, file)
    tab.page.get_by_role("button", name="Withdraw").click()
    tab.dialog.get_by_role("button", name="Take it back").click()
    expect(tab.page.get_by_role("status")).to_contain_text(file)


def through(tab):
    tab.page.goto("/")
    return tab.page.locator("[data-label='Reconciled through']").all_text_contents()


def months(tab):
    return tab.page.locator(".months li").evaluate_all("all => all.map(each => each.title)")


def test_a_file_that_was_withdrawn_from_the_wrong_account_sends_no_later_file_there(tab, books):
    books.append(SAVINGS)
    expect(drop(tab, "may.ofx", OFX.format("20260511"), "Assets:Savings")).to_contain_text("1 to review")
    withdraw(tab, "may.ofx")
    expect(drop(tab, "june.ofx", OFX.format("20260611"))).to_contain_text("Which account is this statement for?")


def test_a_withdrawn_answer_and_a_proposers_answer_serve_no_later_file(tab, books):
    drop(tab, "a.csv", UNDATED.format("05"), "Assets:Bank").get_by_role("button", name="Day first").click()
    tab.page.get_by_role("link", name="Change or withdraw").click()
    expect(tab.page.locator(".reading")).to_contain_text("Remembered for later files")
    withdraw(tab, "a.csv")
    send(books, "b.csv", UNDATED.format("07"), "proposer", dates="day-first")
    upload = drop(tab, "c.csv", UNDATED.format("08"), "Assets:Bank")
    expect(upload).to_contain_text("more than one order")
    expect(upload).not_to_contain_text("--")


def test_withdrawing_shows_what_was_written_and_leaves_the_earlier_month_reconciled(tab, books):
    send(books, "may.csv", MAY)
    before = books.main.read_text()
    send(books, "june.csv", JUNE)
    open_statement(tab, "june.csv")
    tab.page.get_by_role("button", name="Withdraw").click()
    expect(tab.dialog.locator("li")).to_contain_text(["Larch Lettings", "balance"])
    tab.dialog.get_by_role("button", name="Cancel").click()
    assert through(tab) == ["3 Jun 2026"]
    withdraw(tab, "june.csv")
    assert (through(tab), books.main.read_text()) == (["9 May 2026"], before)


def test_a_file_that_is_read_again_for_the_right_account_leaves_nothing_on_the_wrong_one(tab, books):
    books.append(SAVINGS)
    send(books, "may.csv", MAY, account="Assets:Savings")
    open_statement(tab, "may.csv")
    tab.page.get_by_label("Account").select_option("Assets:Bank")
    tab.page.get_by_role("button", name="Read again").click()
    tab.dialog.get_by_role("button", name="Take it back").click()
    expect(tab.page.get_by_role("status")).to_contain_text("may.csv")
    tab.page.goto("/")
    expect(tab.page.locator(".accounts th a")).to_have_text(["Assets:Bank"])
    assert books.main.read_text() == LEDGER + SAVINGS


def test_every_month_can_be_opened_in_whatever_order_its_statement_came(tab, books):
    for name, text in (("august.csv", AUGUST), ("may.csv", MAY), ("june.csv", JUNE)):
        send(books, name, text)
    assert through(tab) == ["9 Aug 2026"]
    assert months(tab) == ["May 2026: proved", "June 2026: proved", "July 2026: no statement", "August 2026: proved"]
    for month, balance in (("August", "910.00"), ("May", "1,451.80")):
        tab.page.get_by_role("link", name=f"{month} 2026").click()
        expect(tab.page.locator(".total td").first).to_have_text(balance)


def test_a_changed_entry_shows_at_once_and_is_named_and_corrected(tab, books):
    send(books, "may.csv", MAY)
    send(books, "june.csv", JUNE)
    assert through(tab) == ["3 Jun 2026"]
    right = books.main.read_text()
    books.main.write_text(right.replace("48.20", "42.80"))
    assert (through(tab), months(tab)) == (["Not yet"], ["May 2026: differs", "June 2026: differs"])
    expect(tab.page.locator("[data-label=Difference]")).to_have_text("−5.40")
    tab.page.get_by_role("link", name="Assets:Bank").click()
    expect(tab.page.locator(".repair")).to_contain_text('2026-05-09 "Plum Grocer"')
    expect(tab.page.locator(".repair")).to_contain_text("has −42.80, but it cleared as −48.20")
    tab.page.wait_for_load_state()
    tab.page.get_by_role("button", name="Propose the correction").click()
    tab.ready().go_to("GROCER").press("a").saved()
    assert (books.main.read_text(), through(tab)) == (right, ["3 Jun 2026"])


def test_a_file_without_a_balance_is_not_called_reconciled(tab, books):
    send(books, "may.csv", f"date,description,amount\n{RENT}\n")
    assert (through(tab), months(tab)) == (["No balance to prove"], ["May 2026: lines proved, no bank balance"])


def test_the_account_question_offers_every_account_and_the_counts_are_the_files_own(tab, books):
    books.append("".join(f"2026-01-01 open Assets:Pot:N{number} USD\n" for number in range(30)))
    books.hand_in(RENT, GROCER)
    upload = drop(tab, "may.ofx", OFX.format("20260511"))
    expect(upload.locator("option")).to_have_count(31)
    upload.get_by_role("combobox").select_option("Assets:Pot:N9")
    upload.get_by_role("button", name="Answer").click()
    expect(upload).to_contain_text("1 line for Assets:Pot:N9: 1 to review.")
    expect(upload).not_to_contain_text("3")


def test_a_refusal_that_an_answer_can_mend_offers_a_field_for_it(tab):
    upload = drop(tab, "may.csv", MIXED, "Assets:Bank")
    expect(upload.locator(".bad")).not_to_contain_text("--")
    upload.get_by_role("textbox").fill("comma")
    upload.get_by_role("button", name="Answer").click()
    expect(upload).to_contain_text("2 lines")


def test_the_reference_is_linked_and_asks_a_stranger_to_sign_in(tab, new_tab):
    expect(tab.page.get_by_role("link", name="API reference")).to_have_attribute("href", "/docs")
    stranger = new_tab().page
    stranger.goto("/docs")
    stranger.get_by_label("Token").fill(tab.books.server.token("viewer"))
    stranger.keyboard.press("Enter")
    expect(stranger.get_by_text("Take back all that came of it")).to_be_visible()


def test_the_statement_pages_fit_a_phone_and_name_their_controls(new_tab, books):
    send(books, f"{'may' * 30}.csv", MAY)
    tab = new_tab(viewport={"width": 360, "height": 700}).sign_in()
    for link in ("Statements", "maymay"):
        tab.page.get_by_role("link", name=link).click()
        tab.page.wait_for_load_state()
        assert tab.page.evaluate("document.documentElement.scrollWidth") == 360
        assert tab.page.evaluate(UNNAMED) == []


@pytest.mark.parametrize("lines", [1, 3])  # three rows share their finding, above the table
def test_a_held_reading_links_to_its_statement(tab, books, lines):
    rows = [f"2026-05-1{day},PLUM GROCER,-4.00,{900 - 7 * day}.00\n" for day in range(lines + 1)]
    send(books, "gaps.csv", "date,description,amount,balance\n" + "".join(rows), role="proposer")
    tab.page.goto(f"/ledgers/{books.name}")
    tab.page.get_by_role("link", name="See how gaps.csv was read").first.click()
    expect(tab.page.get_by_role("heading", name="How it was read")).to_be_visible()
