"""What a file leaves open is settled by the file itself, by saved answers, by the ledger, or by asking."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from ledger_agents.domain.statement import Source
from ledger_agents.statements.read import read_sources
from ledger_agents.statements.saved_answers import NewAnswers, SavedAnswers
from tests.statements.helpers import BANK, CARD, amounts, days, numbers, read, refusal, rules, saved_answers, statement
from tests.support import books_from

LEDGER = """
    option "operating_currency" "EUR"
    2024-01-01 open Assets:Bank
    2024-01-01 open Liabilities:Card USD
    2024-01-01 open Expenses:Food

    2025-01-20 * "Larch Bakery" ""
      Liabilities:Card  -6.00 USD
      Expenses:Food
    2025-01-21 * "Tidewater Fuel" ""
      Liabilities:Card  -40.00 USD
      Expenses:Food
    2025-03-03 * "Orbit Books" ""
      Assets:Bank  -18.40 CHF
      Expenses:Food
    """
HEADER = "Date,Text,Amount\n"
UNSURE = HEADER + "03/04/2025,Orbit,-18.40"


@pytest.fixture(scope="module")
def books():
    return books_from(LEDGER)


def test_an_open_order_of_day_and_month_is_asked_with_previews():
    asked = refusal(UNSURE)
    assert (asked.code, asked.question.topic) == ("ambiguous", "dates")
    previews = {choice.value: choice.preview[0][:10] for choice in asked.question.choices}
    assert previews == {"day-first": "2025-04-03", "month-first": "2025-03-04"}
    assert "month-first (" in asked.message
    assert "--" not in asked.message


def test_monthly_lines_are_not_taken_for_daily_ones():
    assert refusal(HEADER + "".join(f"01/0{month}/2025,Interest,-1\n" for month in range(1, 7))).code == "ambiguous"


@pytest.mark.parametrize(
    ("table", "first"),
    [
        (HEADER + "03.04.2025,a,-1", "2025-04-03"),
        (HEADER + "15/02/25,a,-1\n15/03/25,a,-1", "2025-02-15"),
        (UNSURE + "\n03/24/2025,a,-1", "2025-03-04"),
        ("Until 30/04/2025\n" + UNSURE, "2025-04-03"),
        (UNSURE.replace("Date", "Date (MM/DD/YYYY)"), "2025-03-04"),
        ("Posted,Purchase date,Text,Amount\n03/04/2025,01/04/2025,a,-1", "2025-04-03"),
        (HEADER + "".join(f"{day}/2025,a,-1\n" for day in ("03/04", "09/04", "02/05", "07/05")), "2025-04-03"),
        (HEADER + "".join(f"25/04/{day},a,-1\n" for day in ("03", "09", "17", "22")), "2025-04-03"),
    ],
    ids=[
        "dots",
        "short years",
        "another row",
        "a title",
        "the header",
        "the other date",
        "the order",
        "years in front",
    ],
)
def test_the_file_settles_the_order(table, first):
    assert days(statement(table))[0] == first


def test_the_ledger_settles_the_order(books):
    assert days(statement(UNSURE, books=books)) == ["2025-03-04"]


def test_an_answer_is_remembered_for_the_layout_and_account():
    read(UNSURE, dates="Day-First")
    assert days(statement(UNSURE)) == ["2025-04-03"]
    assert refusal(UNSURE, "Assets:Other").code == refusal(UNSURE.replace("Text", "Memo")).code == "ambiguous"
    assert days(statement(UNSURE + "\n03/24/2025,a,-1"))[0] == "2025-03-04"


def test_what_one_download_proved_settles_the_next(books):
    read(HEADER + "23/04/2025,a,-1", books=books)
    assert days(statement(HEADER + "05/06/2025,a,-1", books=books)) == ["2025-06-05"]


def test_the_user_can_edit_what_is_remembered():
    read(UNSURE, dates="day-first")
    path = saved_answers().path
    path.write_text(path.read_text().replace("day-first", "month-first"))
    assert days(statement(UNSURE)) == ["2025-03-04"]
    for broken in (path.read_text().replace("month-first", "moon-first"), "layouts: ["):
        path.write_text(broken)
        assert str(path) in refusal(UNSURE).message


def test_nothing_is_written_when_nothing_is_new(books):
    read(UNSURE, books=books)
    before = saved_answers(books).path.stat()
    read(UNSURE, books=books)
    assert saved_answers(books).path.stat().st_mtime_ns == before.st_mtime_ns


def test_reading_saves_nothing_yet_a_later_file_gains_from_an_earlier_one(books):
    sources = [Source("a", (HEADER + "23/02/2025,Orbit,-1.00").encode(), BANK), Source("b", UNSURE.encode(), BANK)]
    first, second = read_sources(sources, books, saved_answers(books))
    assert days(second.statements[0]) == ["2025-04-03"]
    assert [new.answers["dates"] for new in first.new_answers] == ["day-first"]
    assert not saved_answers(books).path.parent.exists()


def test_processes_that_remember_at_once_lose_nothing(home):
    shared = SavedAnswers(home, "books")
    with ProcessPoolExecutor(4, get_context("spawn")) as pool:
        list(pool.map(shared.save, [[NewAnswers("OFX", BANK, {}, {f"{number:04}": BANK})] for number in range(24)]))
    assert len(shared.numbers()) == 24


@pytest.mark.parametrize(
    ("lines", "signed", "held"),
    [
        ("LARCH BAKERY 12,4 / TIDEWATER 9,30", "-4 -30", []),
        ("Kiosk,4 / Cinema,30 / PAYMENT THANK YOU,-90", "-4 -30 90", []),
        ("Kiosk,-4 / Cinema,-30 / LARCH BAKERY,6", "-4 -30 6", []),
        ("Kiosk,-4", "-4", []),
        ("PAYMENT THANK YOU,90", "90", []),
        ("LARCH BAKERY REFUND,6", "6", []),
        ("LARCH BAKERY,6", "6", ["statement-sign"]),
    ],
)
def test_a_cards_sign(books, lines, signed, held):
    found = statement(HEADER + "2025-05-14," + lines.replace(" / ", "\n2025-05-14,"), CARD, books)
    assert (amounts(found), rules(found)) == (numbers(signed), held)


@pytest.mark.parametrize("account", [BANK, CARD])
def test_amounts_that_are_all_positive_are_asked_about_once(account):
    table = HEADER + "".join(f"2025-05-1{day},Kiosk,4\n" for day in range(4))
    assert refusal(table, account).question.topic == "sign"
    read(table, account, sign="flipped")
    assert set(amounts(statement(table, account))) == {-4}


def test_a_bank_balance_that_moves_against_the_amounts_flips_them():
    found = statement("Date,Text,Amount,Balance\n2025-05-14,a,5,95\n2025-05-15,b,-20,115")
    assert (amounts(found), found.closing_balance) == (numbers("-5 20"), 115)


def test_a_mark_before_three_digits_is_asked_about():
    table = "Date;Text;Amount\n2025-05-14;a;-1.250"
    assert refusal(table).question.topic == "decimal"
    assert (
        amounts(statement(table + "\n2025-05-15;b;-3,50"))[0] == amounts(statement(table, decimal="comma"))[0] == -1250
    )


def test_a_fee_that_nothing_explains_is_asked_about_or_held():
    assert refusal("Date,Text,Amount,Fee\n2025-05-14,a,-18,0.40").question.topic == "columns"
    found = statement("Date,Text,Amount,Fee,Balance\n2025-05-14,a,-18,0.40,50")
    assert (amounts(found), rules(found)) == (numbers("-18.40"), ["statement-reading"])


def test_columns_can_be_named_and_are_remembered():
    table = "Zib,Vorn,Plek,Tam\n2025-05-14,ab,-1.00,-2.00"
    assert [choice.value for choice in refusal(table).question.choices] == ["amount=3", "amount=4"]
    assert amounts(statement(table, columns="amount=tam")) == amounts(statement(table)) == [-2]


@pytest.mark.parametrize(
    "answers",
    [
        {"dates": "soon"},
        {"currency": 'EUR"\n'},
        {"columns": "size=1"},
        {"columns": "amount=9"},
        {"colour": "red"},
        {"encoding": "zlib"},
    ],
)
def test_a_bad_answer_is_refused_and_not_remembered(answers):
    assert refusal(UNSURE, **answers).code == "bad-answer"
    assert not saved_answers().path.exists()


@pytest.mark.parametrize(("purchase", "payment"), ["+-", "-+"])
def test_a_cards_column_of_plus_and_minus_does_not_name_the_sides(purchase, payment):
    rows = [f"2025-01-1{day},Shop {day},{purchase},{day}.10\n" for day in (3, 4, 5)]
    found = statement(f"Date,Description,Sign,Amount\n{''.join(rows)}2025-01-17,Thank you,{payment},50.00\n", CARD)
    assert (amounts(found), rules(found)) == (numbers("-3.10 -4.10 -5.10 50.00"), [])
