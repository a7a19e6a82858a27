"""A bookkeeper at the review page. Each test ends at the ledger file."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.helpers import GROCER, GROCER_AGAIN, LEDGER, RENT, RULES, STRANGER, statement

pytestmark = pytest.mark.browser


def typed_in(date, payee, amount, account="Expenses:Home"):
    return f'\n{date} * "{payee}" ""\n  Assets:Bank  -{amount} USD\n  {account}  {amount} USD\n'


def test_a_month_goes_from_upload_to_zero_by_keyboard_alone(tab, books):
    books.append(typed_in("2026-05-14", "Tern Plumbing", "120.00") + typed_in("2026-05-19", "Wick Lamps", "33.00"))
    month = statement(RENT, GROCER, STRANGER, "2026-05-15,TERN PLUMBING,-120.00", "2026-05-20,PLUM GROCER,-9.00")
    file = {"name": "may.csv", "mimeType": "text/csv", "buffer": month}
    tab.page.on("filechooser", lambda chooser: chooser.set_files(file))
    tab.page.reload()  # Playwright's hooks are sure to hold only from the next load
    account = tab.page.get_by_label("Account of the statements")
    expect(account).to_contain_text("Assets:Bank")
    tab.press("Shift+Tab", "Shift+Tab", "Shift+Tab", "ArrowDown", "Tab")
    expect(account).to_have_value("Assets:Bank")
    tab.press("f")
    expect(tab.page.locator(".outcome")).to_contain_text("5 lines for Assets:Bank")
    expect(tab.page.locator(".turns .agent")).to_have_text(["reader", "reconciler", "writer", "reviewer"])

    tab.press("v").ready()
    expect(tab.difference).to_have_text("−737.20")
    expect(tab.page.locator("tr.current")).to_contain_text("ZINNIA")  # what needs attention comes first
    tab.type("cgif\naA").saved()

    expect(tab.difference).to_have_text("✓ 0.00")
    expect(tab.page.locator(".balance dd")).to_have_text(["1,262.80", "−33.00", "1,229.80", "✓ 0.00"])
    expect(tab.page.locator(".done")).to_contain_text("Reconciled")
    assert books.booked() == [
        "Expenses:Rent 500.00",
        "Expenses:Food:Groceries 48.20",
        "Expenses:Gifts 60.00",
        "Expenses:Home 120.00",
        "Expenses:Food:Groceries 9.00",
    ]
    assert "balance Assets:Bank" in books.main.read_text()


def test_a_correction_changes_account_texts_tags_and_metadata(tab, books):
    tab.review(GROCER).type("c")
    expect(tab.dialog.get_by_role("option").first).to_contain_text("Expenses:Food:Groceries")  # the suggestion
    tab.type("fo cof\n").type("ePlum Cafe\tBeans\t#trip work\t\treceipt: 0042").press("Control+Enter").saved()
    tab.shows("PLUM", "Edited")
    assert books.main.read_text() == LEDGER

    tab.press("d")
    expect(tab.page.locator("#diff .added").filter(has_text="Expenses:Food:Coffee")).to_be_visible()
    shown = [line[1:].rstrip("\n") for line in tab.page.locator("#diff .added").all_text_contents()]
    tab.press("a").saved()
    (entry,) = books.may()
    assert (entry.payee, entry.narration, entry.tags) == ("Plum Cafe", "Beans", {"trip", "work"})
    assert entry.meta["receipt"] == "0042"
    assert books.booked() == ["Expenses:Food:Coffee 48.20"]
    assert sorted(books.main.read_text().splitlines()) == sorted(LEDGER.splitlines() + shown)


@pytest.mark.parametrize(
    ("line", "keys", "legs"),
    [
        (STRANGER, "gif\t12,5\thome\n", ["Expenses:Gifts 12.50", "Expenses:Home 47.50"]),
        ("2026-05-12,ZINNIA,1300.00", "sal\t1,250.10\tref\n", ["Income:Salary -1250.10", "Income:Refunds -49.90"]),
    ],
)
def test_a_split_gives_the_rest_to_the_part_without_an_amount(tab, books, line, keys, legs):
    tab.review(line).type(f"s{keys}a").saved()
    assert books.booked() == legs


def test_a_split_that_is_ambiguous_or_does_not_add_up_stays_open(tab, books):
    tab.review(STRANGER).type("sgif\t1,250\thome\n")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("could mean two amounts")
    tab.dialog.get_by_label("Amount of part 1").fill("10")
    tab.dialog.get_by_label("Amount of part 2").fill("20")
    tab.press("Enter")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("30.00")
    tab.dialog.get_by_role("button", name="Add a part").click()
    tab.type("cof\na").saved()
    assert books.booked() == ["Expenses:Gifts 10.00", "Expenses:Home 20.00", "Expenses:Food:Coffee 30.00"]


def test_a_line_is_matched_by_hand_to_two_entries(tab, books):
    books.append(typed_in("2026-05-01", "Lamp", "41.00") + typed_in("2026-05-02", "Rug", "17.00", "Expenses:Gifts"))
    tab.review(STRANGER).press("m")
    expect(tab.dialog.get_by_role("option").filter(has_text="Rug")).to_be_visible()
    for payee in ("Lamp", "Rug"):
        tab.dialog.get_by_role("option").filter(has_text=payee).click()
    expect(tab.dialog.locator("output")).to_contain_text("2.00 apart")
    tab.press("Enter").saved().press("a").saved()
    assert books.booked() == ["Expenses:Home 43.00", "Expenses:Gifts 17.00"]


def test_two_selected_lines_are_matched_by_hand_to_one_entry(tab, books):
    books.append(typed_in("2026-05-01", "Lamp", "109.00"))
    tab.review(GROCER, STRANGER).press("J", "m")
    expect(tab.dialog.get_by_role("option").first).to_contain_text("Lamp")
    tab.press(" ", "Enter").saved()
    expect(tab.page.locator("tr[data-id]")).to_have_count(1)
    tab.press("a").saved()
    assert books.booked() == ["Expenses:Home 108.20"]


def test_an_unmatched_line_becomes_a_new_entry_and_undo_matches_it_again(tab, books):
    books.append(typed_in("2026-05-08", "Plum Grocer", "48.20"))
    tab.review(GROCER).press("m")
    expect(tab.dialog.get_by_role("option").first).to_contain_text("Matched now")
    tab.press("u").saved()
    expect(tab.row("PLUM").locator(".action")).to_have_text("New")
    tab.press("u").saved()
    expect(tab.row("PLUM").locator(".action")).to_have_text("Match")
    tab.press("a").saved()
    assert len(books.may()) == 1
    assert books.booked() == ["Expenses:Home 48.20"]


def test_account_texts_and_always_on_a_matched_row_change_the_typed_entry(tab, books):
    books.append(typed_in("2026-05-11", "Zinnia", "60.00").replace('""', '""\n  old: "x"'))
    tab.review(STRANGER).type("cgif\n").saved().press("e")
    tab.dialog.get_by_label("Narration").fill("Tulips")
    tab.dialog.get_by_label("Metadata", exact=True).fill("new: y")
    tab.dialog.get_by_role("button", name="Save").click()
    tab.saved().type("w\n").saved()
    expect(tab.row("ZINNIA").locator(".action")).to_have_text("Match")
    tab.press("p", "Enter").saved()
    (entry,) = books.may()
    assert (entry.date.day, entry.narration, entry.meta["new"], "old" in entry.meta) == (11, "Tulips", "y", False)
    assert books.booked() == ["Expenses:Gifts 60.00"]
    assert "Expenses:Gifts" in books.rules.read_text()


def test_a_split_of_a_matched_row_divides_the_typed_entry_and_undo_steps_back(tab, books):
    books.append(typed_in("2026-05-11", "Zinnia", "60.00"))
    tab.review(STRANGER).press("s")
    expect(tab.dialog.get_by_label("Account of part 1")).to_have_value("Expenses:Home")
    tab.type("\t45\tgif\n").saved().type("ccof\n").saved().press("u").saved().press("a").saved()
    assert len(books.may()) == 1
    assert books.booked() == ["Expenses:Home 45.00", "Expenses:Gifts 15.00"]


@pytest.mark.parametrize("key", ["u", "t"])
def test_the_unmatch_of_a_transfer_is_taken_back(tab, books, key):
    books.append("2026-01-01 open Assets:Savings\n")
    books.hand_in("2026-05-12,TRANSFER TO SAVINGS,-300.00")
    savings = ("savings.csv", b"date,description,amount\n2026-05-13,TRANSFER FROM BANK,300.00\n")
    assert books.api.post("/runs", files={"files": savings}, data={"account": "Assets:Savings"}).is_success
    tab.review().press("m")
    tab.dialog.get_by_role("button", name="Unmatch").click()
    tab.saved()
    expect(tab.page.locator("tr[data-id]")).to_have_count(2)
    tab.press(key).saved()
    expect(tab.page.locator("tr[data-id] .action")).to_have_text(["Transfer"])
    tab.go_to("TO SAVINGS").press("a").saved()
    assert books.booked() == ["Assets:Savings 300.00"]


def test_a_blocked_row_says_why_and_cannot_be_approved_until_it_is_changed(tab, books):
    books.rules.write_text(RULES + "chart:\n  - {accounts: 'Expenses:Gifts', max_amount: 25.00 USD}\n")
    tab.review(STRANGER).type("cgif\na").saved()
    tab.shows("ZINNIA", "Blocked")
    expect(tab.row("ZINNIA").locator(".finding")).to_contain_text("25.00 USD")
    tab.press("Escape", "a")
    expect(tab.notices).to_contain_text("No one can approve this row")
    tab.press("A", "p", "x", "a").saved()
    assert books.main.read_text() == LEDGER

    tab.type("chome\na").saved()
    assert books.booked() == ["Expenses:Home 60.00"]


def test_what_the_reviewer_holds_is_approved_only_after_it_was_shown(tab, books):
    books.rules.write_text(RULES + "chart:\n  - {accounts: 'Expenses:Gifts', max_amount: 25.00 USD, verdict: hold}\n")
    release = tab.hold_requests()
    tab.review(STRANGER)
    tab.type("cgif\na")
    release()
    tab.saved().shows("ZINNIA", "Held")
    assert books.main.read_text() == LEDGER
    tab.press("a").saved()
    assert books.booked() == ["Expenses:Gifts 60.00"]


def test_opening_a_missing_account_is_a_step_of_its_own(tab, books):
    tab.review(STRANGER).type("cExpenses:Garden\n")
    expect(tab.dialog.get_by_role("heading")).to_have_text("Open a new account")
    assert books.main.read_text() == LEDGER
    tab.press("Enter").saved().press("a").saved()
    assert books.booked() == ["Expenses:Garden 60.00"]


def test_all_from_one_payee_a_selection_and_a_filter_limit_what_is_approved(tab, books):
    tab.review(RENT, GROCER, GROCER_AGAIN, "2026-05-20,LARCH GARAGE,-70.00", "2026-05-21,LARCH SHED,-20.00")
    tab.go_to("PLUM").press("p", "Enter").saved()
    assert books.booked() == ["Expenses:Food:Groceries 48.20", "Expenses:Food:Groceries 51.35"]
    tab.go_to("GARAGE").press("x").go_to("SHED").press("a").saved()
    assert books.booked()[2:] == ["Expenses:Rent 70.00"]
    tab.type("/shed\nA").saved()
    assert books.booked()[2:] == ["Expenses:Rent 70.00", "Expenses:Rent 20.00"]


def test_always_saves_a_rule_that_makes_like_lines_sure(tab, books):
    tab.review("2026-05-12,ZINNIA 4411,-60.00", "2026-05-19,ZINNIA 9020,-15.00").go_to("4411").type("cgif\nw")
    expect(tab.dialog.get_by_role("textbox")).to_have_value("ZINNIA*")
    tab.press("Enter").saved().shows("9020", "Sure")
    assert "ZINNIA*" in books.rules.read_text()
    tab.go_to("9020").press("a").saved()
    assert books.booked() == ["Expenses:Gifts 15.00"]


def test_proposed_text_waits_in_the_same_table(tab, books):
    books.api.post("/proposals", json={"text": typed_in("2026-05-02", "Wick Lamps", "33.00")}).raise_for_status()
    tab.review(RENT)
    expect(tab.row("Proposed")).to_contain_text("Wick Lamps")
    tab.go_to("LARCH").press("k", "a").saved().shows("Proposed", "Written")
    assert [entry.payee for entry in books.may()] == ["Wick Lamps"]


def test_markup_in_bank_text_and_payee_stays_text_on_every_page(tab, books):
    markup = "</script><img src=x onerror=alert(1)><b id=bold>"
    run = books.hand_in(f"2026-05-12,PLUM {markup},-60.00")["run"]
    tab.review().type("e")
    tab.dialog.get_by_label("Payee").fill(f'{markup}"')
    tab.press("Enter").saved().press("d")
    for place in ("tr .bank p", "tr .entry bdi", "#diff"):
        expect(tab.page.locator(place)).to_contain_text(markup)
    tab.press("a").saved()
    injected = tab.page.locator("#bold, img[src=x]")
    expect(injected).to_have_count(0)
    for url in (f"/ledgers/{books.name}", f"/runs/{run}", "/audit?text=onerror"):
        tab.page.goto(url)
        expect(tab.page.locator("main")).to_contain_text(markup)
        expect(injected).to_have_count(0)
    assert books.may()[0].payee == f'{markup}"'


def test_a_new_account_shows_its_opening_balance_and_a_transfer_once_under_both_accounts(tab, books):
    books.append("2026-01-01 open Assets:Savings USD\n")
    books.hand_in("2026-05-05,TRANSFER FROM BANK,300.00", account="Assets:Savings")
    tab.review(RENT, "2026-05-04,TRANSFER TO SAVINGS,-300.00").press("[")
    expect(tab.page.locator("tr[data-id]:visible .action")).to_have_text([re.compile("Opening|Transfer")] * 2)
    expect(tab.page.locator(".balance:visible")).to_contain_text("Savings")
    tab.press("J", "a").saved()
    expect(tab.difference).to_have_text("✓ 0.00")
    expect(tab.press("[").difference).to_have_text("−500.00")
    assert [len(entry.postings) for entry in books.may() if "TRANSFER" in str(entry)] == [2]


def test_amounts_are_read_as_people_type_them(tab):
    read = """async (texts) => {
      const { spelt, typed } = await import("/static/js/review/amounts.js");
      return texts.map((text) => { try { return spelt(typed(text, "1.00"), "1.00"); } catch { return null; } });
    }"""
    spellings = {"12": "12.00", "12,5": "12.50", ".5": "0.50", "$ 1,250.10": "1250.10", "1.250,10 €": "1250.10"}
    spellings |= {"1'250.10": "1250.10", "1 250,10": "1250.10", "−3.10": "-3.10", "0.125": "0.125"}
    spellings |= dict.fromkeys(["1,250", "1.250", "1,250,000", "1.2.3", "1e3", "-", "ten"])
    assert tab.review().page.evaluate(read, list(spellings)) == list(spellings.values())


def test_the_current_row_of_a_long_sheet_keeps_the_focus_and_stays_in_view(tab):
    tab.review(*(f"2026-05-{1 + n % 28:02},{'PLUM' if n % 7 else 'LARCH'} {n},-{n}.00" for n in range(1, 121)))
    current = tab.page.locator("tr.current")
    for keys in (["End"], [*"/larch", "Enter", "End"], ["Escape"], ["Home"]):
        tab.press(*keys)
        expect(current).to_be_focused()
        expect(current).to_be_in_viewport()
