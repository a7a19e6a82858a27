"""What no balance checks is shown in some other way, or held: the text, the date, the currency and the status."""

import pytest

from tests.statements.helpers import amounts, days, numbers, read, refusal, rules, saved_answers, statement

SHOPS = ("Larch Bakery", "Orbit Books", "Cedar Pharmacy", "Comet Fuel")


def table(header, row, head="", foot=""):
    """Returns four lines, of -1.50 to -4.50, that were booked from May 21 on."""
    rows = (row.format(day=f"2025-05-2{n}", shop=shop, amount=f"-{n}.50", n=n) for n, shop in enumerate(SHOPS, 1))
    return "\n".join(filter(None, [head, header, *rows, foot])) + "\n"


@pytest.mark.parametrize("header", ["Zork", "Reference", "Code", "Transaction type", "Category", "Payee account", ""])
def test_a_column_with_the_shops_is_kept_whatever_its_header(header):
    found = statement(table(f"Date,{header},Description,Amount", "{day},{shop},Card payment 7{n},{amount}"))
    assert all(shop in line.description for shop, line in zip(SHOPS, found.lines, strict=True))
    assert not found.findings


def test_words_that_say_nothing_more_stay_out_of_the_text():
    text = table("Date,Text,Zork,Type,Plek,Amount", "{day},{shop},Ann Holder,Card payment,AB12C{n},{amount}")
    assert tuple(line.description for line in statement(text).lines) == SHOPS


def test_further_words_follow_the_kind_of_a_line_that_has_no_text_unless_the_text_is_named():
    text = table("Date,Type,Text,Zork,Amount", "{day},Transfer,,{shop},{amount}", foot="2025-05-25,Card,Inn,,-1.00")
    assert statement(text).lines[0].description == "Transfer Larch Bakery"
    assert statement(text, columns="description=Text").lines[0].description == "Transfer"


def test_the_counterparty_is_a_name_rather_than_an_account_number():
    text = table("Date,Counterparty,Counterparty name,Amount", "{day},NL00BANK000000000{n},{shop},{amount}")
    assert tuple(line.counterparty for line in statement(text).lines) == SHOPS


def dated(headers, *pairs):
    rows = "".join(f"2025-05-{one},2025-05-{other},Larch Bakery,-4.50\n" for one, other in pairs)
    return f"{headers},Description,Amount\n{rows}"


MIXED, BOTH_IN_ORDER = [(14, 15), (13, 16), (17, 17)], [(14, 15), (15, 16), (17, 17)]


@pytest.mark.parametrize(
    ("headers", "pairs", "column", "held"),
    [
        ("Transaction date,Payment date", MIXED, 1, False),
        ("Transaction date,Payment date", BOTH_IN_ORDER, 1, True),
        ("Transaction date,Value date", MIXED, 1, False),
        ("Transaction date,Value date", BOTH_IN_ORDER, 0, True),
        ("Transaction date,Value date", [(15, 14), (16, 16)], 0, False),
        ("Date,Transaction date", BOTH_IN_ORDER, 0, False),
        ("Booking date,Value date", BOTH_IN_ORDER, 0, False),
        ("Booking date,Value date", MIXED, 0, True),
        ("Zib,Vorn", BOTH_IN_ORDER, 0, True),
        ("Zib,Vorn", [(15, 14), (16, 13), (17, 17)], 0, False),
        ("Transaction date,Charge date", [(11, 30), (10, 30), (12, 30)], 0, False),
    ],
)
def test_the_booking_date_is_shown_or_held(headers, pairs, column, held):
    found = statement(dated(headers, *pairs))
    assert days(found) == sorted(f"2025-05-{pair[column]}" for pair in pairs)
    assert rules(found) == ["statement-reading"] * held


@pytest.mark.parametrize("header", ["Status", "Zork"])
def test_the_newest_row_with_an_unknown_word_is_taken_to_be_pending_and_held(header):
    text = table(f"Date,Text,{header},Amount", "{day},{shop},Eginda,{amount}", foot="2025-05-25,Inn,Zain,-9.00")
    reading = read(text)
    assert (reading.skipped, reading.assessment.outcome) == ({"pending": 1}, "held")
    assert len(statement(f"Opening balance,30.00\nClosing balance,9.00\n{text}").lines) == 5
    assert len(statement(text, columns="ignore=3").lines) == 5


def test_a_confirmed_layout_is_held_again_for_a_new_status_word():
    def text(word):
        return table("Date,Text,Status,Amount", "{day},{shop},Eginda,{amount}", foot=f"2025-05-11,Inn,{word},-9.00")

    saved_answers().save(read(text("Ordaindua")).confirmations)
    assert [rules(statement(text(word))) for word in ("Ordaindua", "Ukatua")] == [[], ["statement-reading"]]


def with_ends(head="", foot=""):
    return read(table("Date,Text,Amount", "{day},{shop},{amount}", head, foot)).assessment


@pytest.mark.parametrize(
    ("head", "foot", "outcome"),
    [
        ("Hasiera,100.00\nAmaiera,88.00", "", "proved"),
        ("Hasiera: 1 100.00 / Amaiera: 1 088.00", "", "proved"),
        ("Hasiera,100.00\nAmaiera,87.00", "", "held"),
        ("Opening balance,100.00", "Amaiera: 87.00", "held"),
        ("", ",,-12.00", "proved"),
        ("Opening balance,100.00\nClosing balance,88.00\nIrteerak,12.00", "", "proved"),
        ("Opening balance,100.00\nClosing balance,88.00\nIrteerak,13.00", "", "plain"),
        ("Opening balance,100.00\nClosing balance,88.00\nCredit limit,500.00\nAccount,12345", "", "proved"),
        ("Opening balance,100.00", "Total,,-12.00", "plain"),
        ("Amaiera,87.00", "", "plain"),
    ],
)
def test_every_figure_around_the_lines_is_accounted_for(head, foot, outcome):
    assert with_ends(head, foot).outcome == outcome


def test_a_balance_takes_the_date_above_it():
    head = "Date;31/05/2025\nSolde (EUROS);88,00\nSolde (FRANCS);577,24"
    found = statement(table("Date;Libellé;Montant", "{day};{shop};{amount}", head))
    assert (found.closing_balance, str(found.closing_date), rules(found)) == (88, "2025-05-31", [])


def test_the_only_column_of_numbers_needs_no_header_if_it_goes_both_ways():
    found = statement(table("", "{day},{amount},{shop}", foot="2025-05-25,900.00,Quill Works"))
    assert (amounts(found), rules(found)) == (numbers("-1.5 -2.5 -3.5 -4.5 900"), [])


def test_several_currencies_are_held_beside_another_column_of_amounts():
    reading = read("""
        Date,Text,Amount,Currency,Plek amount
        2025-05-14,Inn,-20.00,USD,18.40
        2025-05-15,Larch Bakery,-4.50,EUR,4.50
    """)
    assert "several currencies" in reading.assessment.reason


def test_undated_amounts_around_the_lines_are_left_out_only_if_the_sums_explain_them():
    def text(closing):
        return table("Date,Text,Amount\n,Hasiera,100.00", "{day},{shop},{amount}", foot=f",Amaiera,{closing}")

    assert read(text("88.00")).assessment.outcome == "proved"
    assert "has an amount but no date" in refusal(text("87.00")).message


def test_a_word_that_older_rows_have_too_marks_no_pending_row():
    rows = "".join(f"2025-05-1{n},{word},Shop {n},-1.00\n" for n, word in enumerate(["Aa", "Bb", *["Aa"] * 6]))
    assert len(statement(f"Date,Status,Text,Amount\n{rows}").lines) == 8


@pytest.mark.parametrize(("title", "currency"), [("MR RON LARCH", ""), ("Cont curent RON", "RON")])
def test_a_holders_name_is_no_currency(title, currency):
    assert statement(table("Date,Text,Amount", "{day},{shop},{amount}", title)).currency == currency
