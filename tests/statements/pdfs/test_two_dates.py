import datetime as dt
from decimal import Decimal

import pytest

from tests.statements.helpers import days, read, refusal, rules, saved_answers, statement
from tests.statements.pdfs.generator import Sheet, by_reportlab

pytestmark = pytest.mark.usefixtures("no_child")
MIXED, BOTH_IN_ORDER = [(14, 15), (13, 16), (17, 17)], [(14, 15), (15, 16), (17, 17)]
UNKNOWN = "Zib,Vorn"


def dated(headers, pairs, month=5):
    """Returns a PDF that adds up, with a line for each pair of days."""
    sheet, balance = Sheet(), Decimal(100)
    sheet.row((40, f"Statement from {dt.date(2025, month, 1):%d %b %Y} to {dt.date(2025, month, 30):%d %b %Y}"))
    sheet.row((40, "Opening balance"), (-550, "100.00"))
    cells = (*headers.split(","), "Description", "Money out", "Balance")
    sheet.row(*zip((40, 130, 220, -470, -550), cells, strict=True), space=3)
    for pair in pairs:
        one, other = (f"{dt.date(2025, month, day):%d %b %Y}" for day in pair)
        balance -= Decimal("4.50")
        sheet.row((40, one), (130, other), (220, "Larch Bakery"), (-470, "4.50"), (-550, f"{balance}"))
    sheet.row((40, "Closing balance"), (-550, f"{balance}"), space=3)
    return by_reportlab(sheet)


def column(pairs, index, month=5):
    return sorted(str(dt.date(2025, month, pair[index])) for pair in pairs)


@pytest.mark.parametrize(
    ("headers", "pairs", "index", "held"),
    [
        (UNKNOWN, MIXED, 1, False),
        (UNKNOWN, BOTH_IN_ORDER, 0, True),
        (UNKNOWN, [(15, 14), (16, 13), (17, 17)], 0, False),
        (UNKNOWN, [(14, 14), (15, 15), (17, 17)], 0, False),
        ("Transaction date,Posting date", BOTH_IN_ORDER, 1, False),
        ("Transaction date,Date entered", BOTH_IN_ORDER, 1, False),
        ("Booking date,Value date", BOTH_IN_ORDER, 0, False),
        ("Booking date,Value date", MIXED, 0, True),
    ],
)
def test_the_booking_date_is_shown_or_held(headers, pairs, index, held):
    found = statement(dated(headers, pairs))
    assert (days(found), rules(found)) == (column(pairs, index), ["statement-reading"] * held)


def test_a_confirmed_date_is_not_held_again():
    first = read(dated(UNKNOWN, BOTH_IN_ORDER))
    assert '"Zib" is taken for the booking date, and not "Vorn"' in first.statements[0].findings[0].message
    saved_answers().save(first.confirmations)
    later = statement(dated(UNKNOWN, BOTH_IN_ORDER, month=6))
    assert (days(later), rules(later)) == (column(BOTH_IN_ORDER, 0, month=6), [])


@pytest.mark.parametrize(
    ("headers", "answer", "index"),
    [
        (UNKNOWN, "date=2", 1),
        (UNKNOWN, "date=vorn,balance=2", 1),
        (UNKNOWN, "date=1", 0),
        ("Transaction date,Posting date", "date=1", 0),
    ],
)
def test_the_user_chooses_the_date_once(headers, answer, index):
    found = statement(dated(headers, BOTH_IN_ORDER), columns=answer)
    assert (days(found), rules(found)) == (column(BOTH_IN_ORDER, index), [])
    later = statement(dated(headers, MIXED, month=6))
    assert (days(later), rules(later)) == (column(MIXED, index, month=6), [])


def test_a_date_column_that_the_file_lacks_is_refused():
    assert 'has no column for "date=3"' in refusal(dated(UNKNOWN, MIXED), columns="date=3").message


@pytest.mark.parametrize("text_row", [0, 1])
@pytest.mark.parametrize(("headers", "index"), [("Booking date,Value date", 0), ("Value date,Booking date", 1)])
def test_stacked_dates_above_their_amount_follow_their_headers(headers, index, text_row):
    sheet, (upper, lower) = Sheet(), headers.split(",")
    sheet.row((40, "Statement from 01 May 2025 to 30 May 2025"))
    sheet.row((40, "Opening balance"), (-550, "100.00"))
    sheet.row((40, upper), (220, "Description"), (-550, "Amount"), space=3)
    sheet.row((40, lower), space=1.2)
    for one, other in BOTH_IN_ORDER:
        text = [[(220, "Larch Bakery")] * (row == text_row) for row in (0, 1)]
        sheet.row((40, f"{one} May 2025"), *text[0], space=2)
        sheet.row((40, f"{other} May 2025"), *text[1], (-550, "-4.50"), space=1.2)
    sheet.row((40, "Closing balance"), (-550, "86.50"), space=3)
    found = statement(by_reportlab(sheet))
    assert (days(found), rules(found)) == (column(BOTH_IN_ORDER, index), [])
    assert [line.description for line in found.lines] == ["Larch Bakery"] * 3
