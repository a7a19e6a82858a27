"""No row is dropped unseen, and no sign or balance is a guess."""

import pytest

from ledger_agents.domain.entries import Money
from tests.statements.helpers import CARD, amounts, numbers, read, refusal, rules, statement

TRANSFERS = (
    "Status,Direction,Date,Source fee amount,Source fee currency,Source name,Source amount (after fees),"
    "Source currency,Target name,Target amount (after fees),Target currency\n"
)


def table(header, rows):
    """Each row starts with its day of May 2025."""
    return "\n".join([header, *(f"2025-05-{row}" for row in rows)])


@pytest.mark.parametrize("lost", ["NaN", "n/a", "null", "-", ""])
@pytest.mark.parametrize("place", [0, 1, 2], ids=["oldest", "between", "newest"])
@pytest.mark.parametrize("balances", [("9", "7", "4"), ("", "", ""), ("9", "", "")], ids=["running", "none", "one"])
def test_a_lost_amount_refuses_the_file_wherever_it_stands(lost, place, balances):
    rows = [f"{14 + at},Shop {at},{lost if at == place else -1 - at},{balances[at]}" for at in range(3)]
    said = refusal(table("Date,Text,Amount,Balance", rows)).message
    assert f"row {place + 2}" in said and (lost or f"Shop {place}") in said


@pytest.mark.parametrize("lost", ["NaN", ""])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_lost_amount_refuses_a_file_with_no_header(lost, place):
    rows = [f"2025-05-{14 + at},Shop,{lost if at == place else '-1.50'}" for at in range(3)]
    assert f"row {place + 1}" in refusal("\n".join(rows)).message


def test_a_lost_amount_before_the_next_table_is_not_taken_for_its_title():
    first = table("Date,Text,Amount", ["14,a,-1", "15,b,NaN"])
    assert "row 3" in refusal(first + "\n" + table("Date,Payee,Amount", ["16,c,-3"])).message


def test_a_pending_row_before_the_next_table_is_counted():
    text = table("Date,Text,Amount", ["14,a,-1"]) + "\nPending,b,-2\n" + table("Date,Payee,Amount", ["16,c,-3"])
    assert read(text).skipped == {"pending": 1}


@pytest.mark.parametrize(("title", "held"), [("Gold card", ["statement-reading"]), ("Posted transactions", [])])
def test_a_second_table_that_may_be_another_accounts_is_held(title, held):
    text = table("Date,Text,Amount", ["14,a,-1"]) + f"\n{title}\n" + table("Date,Payee,Amount", ["16,c,-3"])
    assert rules(read(text).statements[-1]) == held


def test_a_notice_is_left_out_where_the_balance_shows_that_nothing_is_missing():
    rows = ["13,Balance at the start,,10", "14,a,-1,9", "15,New rates,,", "16,b,-2,{}"]
    text = table("Date,Text,Amount,Balance", rows)
    assert read(text.format(7)).skipped == {"summary": 1, "note": 1}
    assert "row 4" in refusal(text.format(5)).message


@pytest.mark.parametrize("first", [True, False], ids=["above", "below"])
def test_the_lines_of_a_table_whose_header_is_not_understood_are_not_dropped(first):
    known = "Bought,Date,Description,Amount\n2025-05-12,2025-05-14,a,-1.00\n"
    unknown = "Zib,Description,Amount\n2025-05-15,b,-2.00\n"
    assert '"2025-05-15 | b | -2.00"' in refusal(unknown + known if first else known + unknown).message


def test_a_side_with_only_zeros_does_not_hide_the_other():
    found = statement(table("Date,Text,Credit,Zib", ["14,a,0.00,1.50", "15,b,0.00,2.50"]))
    assert amounts(found) == numbers("-1.50 -2.50")


def test_an_empty_column_beside_unnamed_amounts_may_be_the_other_side():
    assert refusal("14 May 2025,Larch,18.40,,").question.topic == "sign"


def test_a_cards_payments_and_purchases_without_signs_are_not_all_money_in():
    rows = ["14,Payment - thank you,90.00", "15,Refund,5.00", "16,Larch,4.50"]
    assert "has the same sign as the purchases" in refusal(table("Date,Text,Amount", rows), CARD).message


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
@pytest.mark.parametrize(
    ("titles", "texts", "closing"),
    [
        ("", ("a", "b"), None),
        ("", ("Transfer", "Transfer"), None),
        ("", ("Wire fee", "Wire fee"), 100),
        ("Opening balance,95\n", ("a", "b"), 95),
        ("Opening balance,100\n", ("a", "b"), 100),
    ],
)
def test_a_day_that_adds_up_in_either_order_has_a_balance_only_if_the_order_shows(step, titles, texts, closing):
    rows = [f"14,{texts[0]},-5,95", f"14,{texts[1]},5,100"][::step]
    found = statement(titles + table("Date,Text,Amount,Balance", rows))
    assert (found.closing_balance, found.lines[-1].balance, found.findings) == (closing, closing, ())


@pytest.mark.parametrize(
    ("rows", "closing"),
    [(["26,b,40,40", "11,a,-35,5"], 40), (["14,a,-1,9", "20,c,-3,77", "15,b,-2,50", "16,d,-2,30"], 77)],
    ids=["linked against their dates", "unsorted"],
)
def test_lines_that_do_not_add_up_close_on_the_latest_days_balance(rows, closing):
    found = statement(table("Date,Text,Amount,Balance", rows))
    assert (found.closing_balance, rules(found)) == (closing, ["statement-balance"])


@pytest.mark.parametrize(
    ("titles", "closing"),
    [
        ("Statement as at:,31 May 2025\nLedger balance:,75.00", 75),
        ("Ledger balance : 75.00 as of 20250531", 75),
        ("Period to:,31 May 2025\nLedger balance:,75.00", None),
    ],
)
def test_a_titles_balance_counts_only_with_its_day(titles, closing):
    assert statement(titles + "\n" + table("Date,Text,Amount", ["14,a,-1"])).closing_balance == closing


def test_digits_that_spell_a_date_and_a_time_are_not_taken_for_a_timestamp():
    assert '"1505140930" is not a date' in refusal("Date,Text,Amount\n1505140930,a,-1.00").message


def test_a_transfer_moves_the_end_that_is_the_accounts_with_its_fee():
    reading = read(
        TRANSFERS
        + "COMPLETED,IN,2025-05-14,1.00,USD,Quill,999.00,USD,Me,900.00,EUR\n"
        + "COMPLETED,OUT,2025-05-15,0.40,EUR,Me,18.00,EUR,Larch,20.00,USD\n"
        + "CANCELLED,OUT,2025-05-15,,,Me,7.00,EUR,Orbit,7.00,EUR\n"
        + "COMPLETED,NEUTRAL,2025-05-16,1.00,EUR,Me,99.00,EUR,Me,85.00,GBP\n"
        + ",,,,,End of the list\n"
    )
    euros, pounds = reading.statements
    assert (euros.currency, amounts(euros)) == ("EUR", numbers("900 -18.40 -100"))
    assert (pounds.currency, amounts(pounds), reading.skipped) == ("GBP", [85], {"cancelled": 1, "note": 1})
    assert (euros.lines[1].counterparty, euros.lines[1].original) == ("Larch", Money(*numbers("-20"), "USD"))


def test_a_transfers_decimal_mark_is_asked_for_like_any_other():
    text = TRANSFERS + "COMPLETED,OUT,2025-05-15,0,EUR,Me,1.250,EUR,Larch,1.250,EUR"
    assert refusal(text).question.topic == "decimal"
    assert amounts(statement(text, decimal="comma")) == [-1250]


@pytest.mark.parametrize(
    ("row", "value"),
    [
        ("REFUNDED,OUT,2025-05-15,0,EUR,Me,18.00,EUR,Larch,18.00,EUR", "REFUNDED"),
        ("COMPLETED,SIDEWAYS,2025-05-15,0,EUR,Me,18.00,EUR,Larch,18.00,EUR", "SIDEWAYS"),
        ("COMPLETED,OUT,2025-05-15,0.40,USD,Me,18.00,EUR,Larch,20.00,USD", "USD"),
        ("COMPLETED,OUT,2025-05-15,0,EUR,Me,NaN,EUR,Larch,18.00,EUR", "NaN"),
    ],
)
def test_a_transfer_that_is_unclear_refuses_the_file(row, value):
    assert f'row 2: "{value}"' in refusal(TRANSFERS + row).message
