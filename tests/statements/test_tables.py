from decimal import Decimal

import pytest

from ledger_agents.domain.entries import Money
from ledger_agents.statements.amounts import amount
from ledger_agents.statements.text import fold
from ledger_agents.statements.vocabulary import data, phrases
from tests.statements.helpers import CARD, amounts, days, numbers, read, refusal, rules, statement

# In each, 900.00 comes in on 14 May 2025 and 18.40 goes out the next day. A slash with spaces ends a row.
LAYOUTS = {
    "debits already negative": "Data;Entrate;Uscite;Descrizione / 14/05/2025;900;;a / 15/05/2025;;-18,4;b",
    "credits negative": "Date,Text,Debit,Credit / 05/14/2025,a,,-900.00 / 05/15/2025,b,18.40,",
    "a column of sides": "Datum,Naam,Af Bij,Bedrag / 20250514,a,Bij,900.00 / 20250515,b,Af,18.40",
    "deposits and withdrawals": "Date,Text,Amount,T / 2025-05-14,a,900,D / 2025-05-15,b,18.40,W",
    "sides in the cells": "Date,Text,Amount / 14 May 25,a,900.00 CR / 15 May 25,b,18.40",
    "sides in the kinds": "Date,Type,Text,Amount / 2025-05-14,Direct Deposit,a,900 / 2025-05-15,POS Sale,b,18.40",
    "sides in the balance": "Date,Text,Amount,Balance / 2025-05-13,Opening balance,,5 / 2025-05-14,a,900,905 / "
    "2025-05-15,b,18.40,886.60",
    "unknown sides": "Tarih;Aciklama;Tutar;B/A;Bakiye / 14.05.2025;a;900,00;A;900,00 / 15.05.2025;b;18,40;B;881,60",
    "unknown language": "Zib;Vorn;Plek;Tam / 2025-05-14;ab;1000.00;900.00 / 2025-05-15;cd;981.60;-18.40",
    "no header": "4400123456,2025-05-14,0,Quill,0,900.00,900.00 / 4400123456,2025-05-15,311,Larch,18.40,0,881.60",
    "a balance at the end": "14/05/2025;900;VIR;;Quill;; / 15/05/2025;-18,4;CB;;Larch;; / 31/05/2025;5;;0123456A",
    "a fee on top": "Date,Text,Amount,Fee,Balance / 2025-05-14,a,900,0,900 / 2025-05-15,b,-18,0.40,881.60",
    "a fee included": "Date,Text,Amount,Fee,Balance / 2025-05-14,a,900,0,900 / 2025-05-15,b,-18.40,0.40,881.60",
    "a fee alone": "Date,Text,In,Out,Fee,Balance / 2025-05-14,a,900,,,900 / 2025-05-15,b,,,-18.40,881.60",
    "one header twice": "Date,Text,Ccy,Amount,Rate,Amount,Ccy / 2025-05-14,a,EUR,900,1,900,EUR / "
    "2025-05-15,b,USD,-20,0.92,-18.40,EUR",
    "three decimals": "Date,Text,Amount,Currency,Rate / 2025-05-14,a,900.000,CHF,1.0 / 2025-05-15,b,-18.400,CHF,1.0",
    "gross and net": "Date,Name,Gross,Fee,Net / 2025-05-14,a,910,-10,900 / 2025-05-15,b,-18.40,0,-18.40",
    "foreign first": "Date,Text,Original amount,Amount / 2025-05-14,a,1000,900 / 2025-05-15,b,-20,-18.40",
    "texts that are numbers": "Date,Text,Amount / 2025-05-14,4471,900 / 2025-05-15,12.50,-18.40",
    "cents": "Date,Text,Amount in cents / 2025-05-14,a,90000 / 2025-05-15,b,-1840",
    "two dates": "Date,Posted,Text,Amount / 2025-05-01,2025-05-14,a,900 / 2025-05-02,2025-05-15,b,-18.4",
    "a header in two rows": "Date,Text,Amount, / ,,Debit,Credit / 2025-05-14,a,,900 / 2025-05-15,b,18.40,",
    "a header on each page": "Date,Text,Amount / 2025-05-14,a,900 / Page 2 / Date,Text,Amount / 2025-05-15,b,-18.40",
    "no years": "Period:,01 May 2025 to 31 May 2025 / Date,Text,Amount / 14 May,a,900 / 15 May,b,-18.40",
    "no years, and a start": "From 01 May 2025 / Date,Text,Amount / 14 May,a,900 / 15 May,b,-18.40",
    "guarded cells": 'sep=; / Date;Text;Amount / ="2025-05-14";a;="900" / \'2025-05-15;b;\'-18.40',
    "rows saved as one cell": '"Date,""Text"",Amount" / "2025-05-14,""a"",900" / "2025-05-15,""b"",-18.40"',
    "a total": "Date,Text,Amount / 2025-05-14,a,900 / 2025-05-15,b,-18.40 / 2025-05-15,Total,881.60",
    "a total with no label": "Date,Text,Amount / 2025-05-14,a,900 / 2025-05-15,b,-18.40 / ,,881.60",
    "sections": "Date,Text,Amount / Pending / 2025-05-16,c,-1 / Posted / 2025-05-15,b,-18.4 / 2025-05-14,a,900",
    "sides under unknown words": "Date,Text,Amount zib,Amount vorn,Tam / 2025-05-14,a,0,900.00,950.00 / "
    "2025-05-15,b,18.40,0,931.60",
    "an unused column of amounts": "Date,Text,Zib amount,Amount / 2025-05-14,a,0,900 / 2025-05-15,b,0,-18.40",
    "Unix seconds": "Timestamp,Text,Amount / 1747267199,a,900 / 1747267200,b,-18.40",
    "Unix milliseconds": "Created;Text;Amount / 1747215000000;a;900,00 / 1747301400000;b;-18,40",
    "a date in three columns": "Year,Month,Day,Text,Amount / 2025,5,14,a,900 / 2025,05,15,b,-18.40 / ,,,Total,881.60",
    "a split date and a footer": "Year,Month,Day,Text,Amount / 2025.0,5.0,14.0,a,900 / 2025,5,15,b,-18.40 / End",
    "a month's name in its own column": "Tag;Monat;Jahr;Text;Betrag / 14;Mai;25;a;900,00 / 15;Mai;25;b;-18,40",
    "no years, in Japanese": "2025年5月31日 / 日付,摘要,金額 / 5月14日,a,900 / 5月15日,b,-18.40",
    "a total in a script with no spaces": "日期,摘要,金额 / 2025-05-14,a,900 / 2025-05-15,b,-18.40 / 合计金额,,7.00",
    "a header one column off": ",Date,,Text,Debit,Credit / 2025-05-14,,a,,900 / 2025-05-15,,b,18.40,",
    "pending in brackets": "Date,Text,Amount / 2025-05-14,a,900 / 2025-05-15,b,-18.40 / 2025-05-16,(Pending) c,-1",
    "Chinese": "交易日期,摘要,收/支,金额 / 2025年5月14日,工资,收入,¥900.00 / 2025年5月15日,面包,支出,¥18.40",
    "Thai years": "วันที่,รายการ,ถอน,ฝาก / 14/05/2568,a,,900.00 / 15/05/2568,b,18.40,",
    "Russian": "Дата;Описание;Приход;Расход / 14 мая 2025 г.;a;900,00; / 15 мая 2025 г.;b;;18,40",
}


def rows(text):
    return text.replace(" / ", "\n")


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_is_worked_out(name):
    found = statement(rows(LAYOUTS[name]))
    assert (days(found), amounts(found)) == (["2025-05-14", "2025-05-15"], numbers("900 -18.40"))
    assert all(line.description for line in found.lines)
    guessed = name == "sides in the kinds"  # and no arithmetic bears the guess out
    assert [finding.rule for finding in found.findings] == ["statement-reading"] * guessed


@pytest.mark.parametrize(
    ("cell", "mark", "value"),
    [
        ("($1,250.00)", ".", "-1250"),
        ("1.250,5-", ",", "-1250.5"),
        ("−1\u202f250,00 zł", ",", "-1250"),
        ("-CHF1'250.50", ".", "-1250.5"),
        ("Rs. 1,25,000.00 Dr", ".", "-125000"),
        ("-,05", ",", "-0.05"),
        ("▲１，２５０円", ".", "-1250"),
        ("1.25E+03", ".", "1250"),
        ("1,25.00", ".", None),
        ("12 apples", ".", None),
        ("1.2.3", ".", None),
    ],
)
def test_amounts_as_banks_write_them(cell, mark, value):
    assert amount(cell, mark) == (value and Decimal(value))


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("2025-05-15,b,-1B.40", 'row 3: "-1B.40" is not an amount'),
        ("2025-05-35,b,-18.40", 'row 3: "2025-05-35" is not a date'),
        ("soon,b,-18.40", 'row 3: "soon" is not a date'),
        (",b,-18.40", "has an amount but no date"),
        ("2025-05-15,b,", "has a date but no amount"),
        ("2025-05-15,b", "has a date but no amount"),
        ("2025-05-35,b,", 'row 3: "2025-05-35" is not a date'),
        ("15 May,b,", 'row 3: "15 May" has no year'),
        ("2025-05-15,b,-1,840.00", "more cells than there are columns"),
        ('2025-05-15,"b,-18.40', "never closed"),
    ],
)
def test_a_row_that_cannot_be_read_refuses_the_file(table, said):
    assert said in refusal(rows(f"Date,Text,Amount / 2025-05-14,a,900.00 / {table} / 2025-05-16,c,-2.00")).message


def test_a_line_above_the_header_is_not_taken_for_a_title():
    assert "above the header" in refusal(rows("2025-05-14,a,900 / Date,Text,Amount / 2025-05-15,b,-18.40")).message


def test_a_lost_amount_is_told_from_a_notice_by_the_balance():
    table = "Date,Text,Amount,Balance / 2025-05-14,a,900,900 / 2025-05-15,New rates,,{}"
    assert read(rows(table.format(900))).skipped == {"summary": 1}
    assert "no amount" in refusal(rows(table.format(800))).message


def test_rows_that_are_no_lines_are_counted():
    reading = read("""
        Date,Text,Amount,Status
        2025-05-13,Opening balance,100.00,
        2025-05-14,TOTAL,-40.00,Posted
        ,Station 12,,
        2025-05-14,NEW BALANCE 0412,-50.00,Posted
        2025-05-15,Kiosk,-3.00,Declined: no funds
        2025-05-16,Kiosk,-4.00,Payment pending
        Pending,Kiosk,-5.00,
        Closing balance,,10.00,
        Thank you for banking with us
        """)
    (found,) = reading.statements
    assert [line.description for line in found.lines] == ["TOTAL Station 12", "NEW BALANCE 0412"]
    assert reading.skipped == {"summary": 2, "cancelled": 1, "pending": 2, "note": 1}
    assert (found.opening_balance, found.closing_balance, found.findings) == (100, 10, ())


def test_a_pending_top_up_that_later_lines_build_on_is_booked():
    table = "Date,Text,Status,Amount,Balance / 2025-05-14,a,Completed,-9,-9 / 2025-05-14,b,Pending,9,0 / "
    assert amounts(statement(rows(table + "2025-05-15,c,Completed,5,5"))) == numbers("-9 9 5")


def test_what_matching_can_use_is_kept():
    (line,) = statement("""
        IBAN,Trans date,Booking date,Payee,Memo,Cheque,Transaction ID,Amount,Currency,Foreign amount,Foreign currency
        DE0012,2025-05-12,2025-05-15,Larch,rolls,311,TX-90001,-18.40,EUR,20.00,USD
        """).lines
    assert (str(line.other_date), line.counterparty, line.description) == ("2025-05-12", "Larch", "Larch rolls")
    assert (line.cheque, line.bank_id, line.currency) == ("311", "TX-90001", "EUR")
    assert line.original == Money(Decimal(-20), "USD")


def test_each_account_and_currency_gets_a_statement():
    reading = read("Account,Date,Text,CAD$,USD$\n11,2025-05-14,a,-1,\n11,2025-05-15,b,-2,\n22,2025-05-15,c,,-3")
    assert [(s.number, s.currency, len(s.lines)) for s in reading.statements] == [("11", "CAD", 2), ("22", "USD", 1)]


def test_the_other_partys_account_does_not_split_a_statement():
    assert statement("Date,Payee,Account,Amount\n2025-05-14,a,1111,-1\n2025-05-15,b,2222,-2").number == ""


@pytest.mark.parametrize(
    "table",
    [
        "14,a,-1,9 / 15,b,-2,7 / 15,c,-3,4",
        "15,c,-3,4 / 15,b,-2,7 / 14,a,-1,9",
        "14,a,-1,10 / 15,b,-2,9 / 15,c,-3,7",
        "15,b,-2,7 / 15,c,-3,4 / 14,a,-1,9",
        "14,a,-1,9 / 15,b,-2, / 15,c,-3,4",
        "14,a,-1,9 / 15,b,-2,4 / 15,c,-3,4",
    ],
    ids=["oldest first", "newest first", "before the line", "days newest first", "sparse", "at the day's end"],
)
def test_lines_come_oldest_first_with_the_balance_after_each(table):
    found = statement("Date,Text,Amount,Balance\n2025-05-" + table.replace(" / ", "\n2025-05-"))
    middle = 7 if ",7" in table else None  # only if the bank states it
    assert [(line.description, line.balance) for line in found.lines] == [("a", 9), ("b", middle), ("c", 4)]
    assert (found.opening_balance, found.closing_balance, found.findings) == (10, 4, ())


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("Date,Text,Amount,Balance / 2025-05-14,a,-1,9 / 2025-05-15,b,-2,7 / 2025-05-16,c,-3,1", "row 4"),
        ("Opening balance: 10.00 / Closing balance: 5.00 / Date,Text,Amount / 2025-05-14,a,-1", "from 10.00 to 9.00"),
    ],
)
def test_lines_that_do_not_add_up_are_held(table, said):
    found = statement(rows(table))
    assert rules(found) == ["statement-balance"] and said in found.findings[0].message


def test_a_cards_balance_is_a_debt():
    found = statement(rows("Date,Text,Debit,Credit,Balance / 2025-05-14,a,5,,105 / 2025-05-15,b,,50,55"), CARD)
    assert (amounts(found), found.opening_balance, found.closing_balance) == (numbers("-5 50"), -100, -55)


def test_a_cards_two_unnamed_columns_prove_no_sign():
    table = "14 May 25,Larch,,4.50 / 15 May 25,Orbit,,20.00 / 16 May 25,Payment - thank you,-90.00,"
    assert amounts(statement(rows(table), CARD)) == numbers("-4.50 -20 90")


def test_a_code_page_is_found_and_control_characters_are_taken_out():
    table = "Дата;Описание;Сумма\n14.05.2025;Оплата в пекарне у дома;-18,40\n"
    assert statement(table.encode("cp1251")).lines[0].description == "Оплата в пекарне у дома"
    assert statement("Date,Text,Amount\n2025-05-14,a\x1b[2J\u202e b,-1").lines[0].description == "a[2J b"


def test_every_phrase_of_the_vocabulary_can_match():
    lists = [*data("headers").values(), *data("cells")["whole"].values(), *data("cells")["within"].values()]
    bare = [phrase.strip("=*") for listed in lists for phrase in phrases(listed)]
    assert [phrase for phrase in bare if not phrase or fold(phrase) != phrase] == []


@pytest.mark.parametrize("text", ["@SUM(A1)", "=SUM(B2)", "Total A7"])
def test_a_line_with_a_reference_is_no_summary(text):
    assert amounts(statement(f"Date,Text,Amount\n2025-05-14,a,-1.00\n2025-05-15,{text},-2.00\n")) == numbers("-1 -2")


def test_a_payee_named_like_a_summary_is_a_line_if_the_balance_builds_on_it():
    rows = "2025-05-14,a,-1.00,9.00\n2025-05-15,Saldo,-2.00,7.00\n2025-05-16,b,-3.00,4.00\n"
    assert amounts(statement("Date,Text,Amount,Balance\n" + rows)) == numbers("-1 -2 -3")


def test_a_footer_under_the_column_of_sides_does_not_hide_that_all_lines_go_out():
    assert amounts(statement("Type,Date,Text,Amount\nDR,2025-05-14,a,18.40\n\nEnd of the list\n")) == numbers("-18.40")
