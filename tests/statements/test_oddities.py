"""What some banks and spreadsheets do that would otherwise be misread."""

import datetime as dt

import pytest

from tests.statements.helpers import BANK, CARD, amounts, days, numbers, read, refusal, rules, statement
from tests.statements.samples import CAMT, OFX, QIF, xlsx
from tests.support import books_from

HEADER = "Date,Text,Amount\n"
UNSIGNED = HEADER + "2025-05-14,Kiosk,4\n2025-05-15,Cinema,30\n2025-05-16,PAYMENT THANK YOU,90"


def ofx_with(amount, texts):
    entry = f"<STMTTRN><TRNTYPE>OTHER<DTPOSTED>20250513<TRNAMT>{amount}{texts}</STMTTRN>"
    return OFX.replace("<BANKTRANLIST>", "<BANKTRANLIST>" + entry)


@pytest.mark.parametrize(
    "content",
    [
        ofx_with("100.00", "<MEMO>Previous balance"),
        ofx_with(" . ", "<NAME>Tagessaldo"),
        QIF + "D5/15'25\nT981.60\nMClosing balance\n^\n",
    ],
)
def test_a_balance_listed_as_a_transaction_is_no_line(content):
    reading = read(content)
    assert (amounts(reading.statements[0]), reading.skipped) == (numbers("900 -18.40"), {"summary": 1})


@pytest.mark.parametrize("texts", ["<NAME>TOTAL 4410", "<NAME>Quill Works<MEMO>Final balance"])
def test_a_payment_named_like_a_balance_is_a_line(texts):
    assert amounts(statement(ofx_with("-7.00", texts))) == numbers("-7 900 -18.40")


def test_an_interim_balance_closes_a_report_only_if_the_lines_lead_to_it():
    interim = CAMT.replace("CLBD", "ITBD")
    assert str(statement(interim).closing_balance) == "981.60"
    assert statement(interim.replace("981.60", "1000.00")).closing_balance is None


def test_unnamed_qif_sections_of_different_types_are_different_accounts():
    found = read(QIF + "!Type:CCard\nD5/16'25\nT-4.00\nPKiosk\n^\n").statements
    assert [(each.number, len(each.lines)) for each in found] == [("bank", 2), ("ccard", 1)]


def test_thousands_grouped_in_two_ways_are_refused():
    table = "Date;Text;Amount\n2025-05-14;a;-3.400.000\n2025-05-15;b;75,000"
    assert '"75,000"' in refusal(table).message
    assert amounts(statement(table, decimal="comma")) == numbers("-3400000 75")


def test_words_in_a_pending_rows_balance_leave_the_column_a_balance():
    table = "Date,Text,Amount,Balance,Status\n2025-05-15,a,-4,not yet,Pending\n2025-05-14,b,-5,95,Booked"
    assert statement(table).closing_balance == 95


def test_text_runs_on_through_unnamed_columns_but_not_into_a_side():
    table = "Date,Amount,Text,,,\n2025-05-14,4,Card 17,Larch Bakery,,DR\n2025-05-15,9,Transfer,Quill Works,May,CR"
    assert [(line.amount, line.description) for line in statement(table).lines] == [
        (-4, "Card 17 Larch Bakery"),
        (9, "Transfer Quill Works May"),
    ]


@pytest.mark.parametrize(
    ("table", "closing"),
    [
        ("Amount,D/C,Balance,D/C\n2025-05-14,a,10,D,40,D\n2025-05-15,b,5,D,45,D", -45),
        ("Amount,D/C,Balance,D/C\n2025-05-14,a,10,D,40,C\n2025-05-15,b,55,D,15,D", -15),
        ("Debit,Credit,Balance,D/C\n2025-05-14,a,10,,40,D\n2025-05-15,b,,5,35,D", -35),
        ("Debit,Credit,Balance,D/C\n2025-05-14,a,,10,40,C\n2025-05-15,b,5,,35,D", 35),
    ],
    ids=["overdrawn", "becoming overdrawn", "two columns", "the lines' own marks"],
)
def test_a_balance_may_have_its_side_in_the_next_column(table, closing):
    found = statement("Date,Text," + table)
    assert (found.closing_balance, rules(found)) == (closing, [])


def test_a_summary_may_have_its_figures_under_its_labels():
    table = "Date,Text,Debit,Credit,Balance\n2025-05-14,a,5,,95\nOpening balance,Count,Debits,Credits,Closing balance\n"
    reading = read(table + "100.00,1,5.00,0.00,95.00")
    assert (amounts(reading.statements[0]), reading.skipped) == ([-5], {"summary": 2})


def test_dates_that_a_spreadsheet_half_converted_are_refused():
    def sheet(date):
        return xlsx([["Date", "Text", "Amount"], [date, "a", -1], ["14/05/2025", "b", -2]])

    assert "swapped day and month" in refusal(sheet(dt.date(2025, 9, 5))).message
    assert days(statement(sheet(dt.date(2025, 5, 9)))) == ["2025-05-09", "2025-05-14"]


def test_a_card_with_no_signs_at_all_is_refused_with_the_cause():
    refused = refusal(UNSIGNED, CARD)
    assert refused.code == "unreadable"
    assert 'row 4: "PAYMENT THANK YOU" looks like money in' in refused.message


def test_a_remembered_flip_does_not_pass_a_payment_off_as_a_purchase():
    read(HEADER + "2025-04-14,Kiosk,4", CARD, sign="flipped")
    assert rules(statement(UNSIGNED, CARD)) == ["statement-sign"]


def test_a_short_card_file_that_is_mostly_positive_is_flipped_and_held():
    found = statement(HEADER + "2025-05-14,Kiosk,4\n" * 3 + "2025-05-15,Giro,-90", CARD)
    assert (amounts(found), rules(found)) == (numbers("-4 -4 -4 90"), ["statement-sign"])


@pytest.mark.parametrize(
    ("postings", "line", "held"),
    [
        (50, "Orbit,12", ["statement-sign"]),
        (50, "Quill Works,12", []),
        (50, "Orbit refund,12", []),
        (50, "Orbit,-12", []),
        (3, "Orbit,12", []),
    ],
)
def test_a_lone_positive_line_is_held_if_a_full_ledger_knows_nothing_of_it(postings, line, held):
    opens = "2024-01-01 open Assets:Bank EUR\n2024-01-01 open Income:Pay\n"
    books = books_from(opens + '2025-01-20 * "Quill Works" ""\n  Assets:Bank  9.00 EUR\n  Income:Pay\n' * postings)
    assert rules(statement(f"{HEADER}2025-05-14,{line}", BANK, books)) == held


@pytest.mark.parametrize(
    ("header", "booked", "pending"), [("Activity status", "Approved", "Pending"), ("Gebucht", "Ja", "Nein")]
)
def test_pending_rows_are_found_under_other_headers(header, booked, pending):
    reading = read(f"Date,Text,Amount,{header}\n2025-05-14,Kiosk,-4,{booked}\n2025-05-15,Cinema,-9,{pending}")
    assert [line.description for line in reading.statements[0].lines] == ["Kiosk"]
    assert reading.skipped == {"pending": 1}


@pytest.mark.parametrize(("header", "code"), [("Amount (₱)", "PHP"), ("Summa euroa", "EUR"), ("סכום בש''ח", "ILS")])
def test_a_header_names_the_currency_by_its_sign_or_name(header, code):
    assert statement(f"Date,Text,{header}\n2025-05-14,Kiosk,-4").currency == code


def test_a_row_with_no_booking_date_that_calls_itself_pending_is_so_despite_its_balance():
    rows = ",2025-05-15,Reserved Kiosk,-4,91\n2025-05-14,2025-05-13,Cinema,-5,95"
    found = statement("Booked,Purchase date,Text,Amount,Balance\n" + rows)
    assert (amounts(found), found.closing_balance) == ([-5], 95)


def test_a_comma_groups_thousands_under_east_asian_headers():
    assert amounts(statement("날짜\t내용\t금액\n2025-05-14\t빵집\t-7,000")) == [-7000]


def test_a_balance_may_be_dated_by_a_title_of_its_own():
    assert statement(f"Balance,95.00\nBalance date,2025-05-20\n{HEADER}2025-05-14,a,-5").closing_balance == 95


def test_the_heading_of_a_pending_section_may_name_its_currency():
    reading = read(f"{HEADER}2025-05-14,a,-5\nPending transactions (EUR)\n2025-05-15,b,-7")
    assert (amounts(reading.statements[0]), reading.skipped["pending"]) == ([-5], 1)


def test_words_of_other_languages_name_sides_and_currencies():
    found = statement("Moneda;Soles\nDate;Text;Amount;Πρόσημο\n2025-05-14;a;5;Χ\n2025-05-15;b;9;Π")
    assert (amounts(found), found.currency) == ([-5, 9], "PEN")
