"""Candidate readings are judged by what can be checked."""

import datetime as dt
from dataclasses import replace
from decimal import Decimal

import pytest

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.file import FileContext, StatementFile
from ledger_agents.statements.parsed import Parsed
from ledger_agents.statements.scoring.candidate import Candidate, Guess, OtherAmount, PrintedTotal
from ledger_agents.statements.scoring.choose import choose
from tests.statements.helpers import amounts, numbers, read, rules, statement


def candidate(moves, opening=None, closing=None, **fields):
    lines = tuple(Line(dt.date(2025, 3, row), x, "EUR", "Shop", row=row) for row, x in enumerate(numbers(moves), 1))
    ends = [balance and Decimal(balance) for balance in (opening, closing)]
    return Candidate(Parsed(statements=(Statement("file", "", "EUR", lines, *ends),)), moves, **fields)


def chosen(*candidates, in_ledger=None):
    return choose(candidates, FileContext(StatementFile("file", b"", {}, in_ledger=in_ledger)))


def outcome(*candidates, **options):
    return chosen(*candidates, **options).assessments[0].outcome


def test_arithmetic_beats_headers():
    best = chosen(candidate("-5 -7", "100", "90", headers=9), candidate("-4 -6", "100", "90"))
    assert (amounts(best), best.assessments[0].outcome) == (numbers("-4 -6"), "proved")


def test_a_guess_is_held_unless_arithmetic_or_the_ledger_bears_it_out():
    guesses = (Guess("the amounts are in column 3"),)
    assert outcome(candidate("-4 -5 -1")) == "plain"
    assert outcome(candidate("-4 -5 -1", guesses=guesses)) == "held"
    assert outcome(candidate("-4 -5 -1", "100", "90", guesses=guesses)) == "proved"
    assert outcome(candidate("-4 -5 -1", guesses=guesses), in_ledger=lambda parsed: 3) == "plain"
    assert outcome(candidate("-4 -5 -1", "100", "90", guesses=(Guess("dates", about_money=False),))) == "held"


def test_the_ledger_breaks_a_tie_that_is_otherwise_held():
    both = candidate("-4 -5 -1"), candidate("-3 -2 -8")
    assert outcome(*both) == "held"
    assert amounts(chosen(*both, in_ledger=lambda parsed: 3 * (parsed.lines[0].amount == -3))) == numbers("-3 -2 -8")


def test_printed_totals_prove_a_reading_or_hold_it():
    totals = (PrintedTotal("row 8", "out", Decimal(9), count=2), PrintedTotal("row 9", "in", Decimal(20)))
    assert outcome(candidate("-4 -5 20", totals=totals)) == "proved"
    assert outcome(candidate("-4 -5 20", totals=totals[:1])) == "plain"
    for moves, problem in (("-4 -6 20", "row 8 has a total of 9, but"), ("-9 20", "row 8 counts 2 lines, but")):
        assert problem in chosen(candidate(moves, totals=totals)).statements[0].findings[0].message


def test_an_amount_that_nothing_explains_refuses_a_reading_that_is_not_proved():
    proved = candidate("-4 -6", "100", "90", others=(OtherAmount("page 2", "3 May 7.00", "unexplained"),))
    assert outcome(proved) == "proved"
    with pytest.raises(Refusal, match=r"page 2.*3 May 7\.00"):
        chosen(replace(candidate("-4 -6"), others=proved.others))


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize(("place", "balance"), [(3, ""), (2, ""), (1, ""), (2, "90.00"), (3, "70.00")])
def test_a_row_that_the_balance_passes_over_moved_no_money(place, balance, newest_first):
    rows = ["2025-03-03,Aa,-6.00,94.00", "2025-03-05,Bb,-4.00,90.00", "2025-03-07,Cc,-20.00,70.00"]
    rows.insert(place, f"2025-03-0{2 + 2 * place},Varaus,-42.50,{balance}")
    reading = read("\n".join(["Date,Text,Amount,Balance", *(rows[::-1] if newest_first else rows), ""]))
    (found,) = reading.statements
    assert (amounts(found), found.closing_balance, rules(found)) == (numbers("-6 -4 -20"), 70, [])
    assert reading.skipped == {"pending": 1}


def test_a_refund_whose_payment_is_missing_is_not_proved():
    reading = read("""
        Date,Text,Amount,Balance
        2025-03-01,Opening balance,,100.00
        2025-03-03,Aa,-6.00,94.00
        2025-03-04,Refund,30.00,94.00
        2025-03-05,Bb,-4.00,90.00
        2025-03-06,Closing balance,,90.00
    """)
    assert (reading.assessment.outcome, reading.skipped["pending"]) == ("plain", 1)


def test_a_column_of_zeros_proves_nothing():
    best = chosen(candidate("0 0", "50", "50"), candidate("-4 -6", "50", "50", headers=1))
    assert amounts(best) == numbers("-4 -6")


@pytest.mark.parametrize(("first", "last", "kept"), [("100", "90", "-1 -2 -3 -4"), ("-5", "-15", "-5 -1 -2 -3 -4")])
def test_sums_under_unknown_labels_are_no_lines_unless_a_person_says_so(first, last, kept):
    cells = [first, "-1", "-2", "-3", "-4", last]
    text = "Date,Text,Amount\n" + "".join(f"2025-03-1{day},Zib {day},{cell}\n" for day, cell in enumerate(cells))
    found = statement(text)
    assert (amounts(found), rules(found)) == (numbers(kept), ["statement-reading"])
    assert amounts(statement(text, columns="amount=3")) == numbers(" ".join(cells))


def test_a_row_before_the_first_balance_is_held_as_it_may_be_reserved():
    found = statement("""
        Date,Text,Amount,Balance
        2025-03-01,Varaus,-42.50,
        2025-03-03,Aa,-6.00,94.00
        2025-03-05,Bb,-4.00,90.00
    """)
    assert [rules(line) for line in found.lines] == [["statement-reading"], [], []]


def test_no_balance_is_given_to_lines_that_the_bank_gave_none():
    found = statement("""
        Date,Text,Amount,Balance
        2025-03-03,Aa,-6.00,94.00
        2025-03-05,Bb,-4.00,
        2025-03-05,Cc,-10.00,80.00
        2025-03-06,Dd,-1.00,
    """)
    assert ([line.balance for line in found.lines], found.closing_balance) == ([94, None, 80, None], None)


def test_a_long_table_is_read_with_the_columns_that_its_last_row_proves():
    rows = "2025-03-14,Inn,-3.00,-2.00\n" * 700
    found = statement(f"Opening balance,2000.00\nDate,Text,Amount,Plek\n{rows}Closing balance,600.00\n")
    assert (set(amounts(found)), rules(found)) == ({-2}, [])


def test_balances_under_a_row_of_labels_prove_the_lines():
    text = """
        Date,Description,Amount,Balance
        2025-05-14,Larch Bakery,-4.50,95.50
        2025-05-15,Orbit Books,-9.00,86.50
        Opening balance,Closing balance
        100.00,86.50
    """
    assert read(text).assessment.outcome == "proved"


@pytest.mark.parametrize("text", ["£ shop", "Fee £5", "ŁADA"])
def test_a_lone_pound_sign_is_told_from_a_polish_letter(text):
    content = f"Date,Description,Amount\n2025-05-14,{text},-4.50\n".encode("cp1252" if "£" in text else "cp1250")
    assert statement(content).lines[0].description == text
