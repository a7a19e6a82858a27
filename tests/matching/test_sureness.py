"""Lines that would be written unattended, and wrongly, if only the likeliest reading counted."""

import pytest

from tests.matching.helpers import CHART, GIRO, VISA, SampleLedger, day, entry, statement

LATER = "03-28 -1.00 ACCOUNT FEE"  # so that a typed entry has had time to clear
CASH, DUE = "Assets:Cash", "Assets:Receivable"
WIDER = CHART + f"2020-01-01 open {CASH}\n2020-01-01 open {DUE}\n"
KNOWN = {"LINDEN": "Expenses:Food", "SUBS": "Income:Work"}
PAST = [entry(f"02-{n:02} -{n}.15 Linden Grocer", cleared=f"02-{n:02}") for n in range(3, 28, 4)]


def desk_with(*texts, **rules):
    return SampleLedger(*PAST, *texts, chart=WIDER, known=KNOWN, **rules)


def unnamed(date, amount, other="Expenses:Food", narration=""):
    return f'\n{day(date)} * "{narration}"\n  {GIRO}  {amount} EUR\n  {other}\n'


def test_a_known_line_with_no_entry_near_it_is_sure():
    assert desk_with(unnamed("03-02", "-143.17", "Expenses:Car")).plan(statement("03-03 -43.17 LINDEN", LATER))[0].sure


@pytest.mark.parametrize("account", [CASH, VISA])
def test_an_entry_typed_on_another_account_is_moved_rather_than_booked_twice(account):
    sample = desk_with(entry("03-02 -43.17 Linden Grocer", account=account))
    (moved,) = sample.run(statement("03-03 -43.17 LINDEN GROCER"))
    assert (moved.action, moved.sure, sample.balance(account)) == ("amend", False, 0)
    assert len(sample.books.transactions) == len(PAST) + 1


def test_an_entry_that_its_own_accounts_line_clears_is_not_moved():
    sample = desk_with(entry("03-02 -43.17 Linden Grocer", account=VISA))
    lines = statement("03-03 -43.17 LINDEN GROCER"), statement("03-03 -43.17 LINDEN GROCER", account=VISA)
    assert sample.actions(*lines) == ["new", "match"]


@pytest.mark.parametrize(
    ("text", "rules"), [(f"2026-03-05 balance {CASH} -43.17 EUR\n", {}), ("", {"locked_through": day("03-02")})]
)
def test_an_asserted_or_locked_entry_on_another_account_only_casts_doubt(text, rules):
    sample = desk_with(entry("03-02 -43.17 Linden Grocer", account=CASH), text, **rules)
    (new,) = sample.plan(statement("03-03 -43.17 LINDEN GROCER"))
    assert (new.action, new.sure) == ("new", False)


def test_an_invoice_is_not_taken_for_a_receipt_on_the_wrong_account():
    sample = desk_with(entry("03-02 812.43 Quill Press", "Income:Work", DUE))
    assert sample.actions(statement("03-03 812.43 QUILL PRESS")) == ["new"]


@pytest.mark.parametrize("typed", ["-48.17", "-143.17", "-3.17"])
def test_a_slip_in_an_entry_without_a_name_is_amended(typed):
    assert desk_with(unnamed("03-02", typed)).actions(statement("03-03 -43.17 LINDEN GROCER", LATER))[0] == "amend"


def test_an_overdue_entry_of_the_same_account_keeps_a_line_of_another_amount_from_being_sure():
    new, _ = desk_with(unnamed("03-02", "-39.80")).plan(statement("03-03 -43.17 LINDEN GROCER", LATER))
    assert (new.action, new.sure) == ("new", False)


def test_a_round_first_part_of_an_entry_without_a_name_is_not_sure():
    (new,) = desk_with(unnamed("03-02", "-143.17")).plan(statement("03-03 -50.00 LINDEN GROCER"))
    assert (new.action, new.sure) == ("new", False)


def test_an_entry_typed_some_days_after_the_statement_keeps_its_line_from_being_sure():
    past = [entry(f"02-{n:02} -20.00 Linden Grocer", cleared=f"02-{n:02}") for n in range(2, 28, 5)]
    sample = desk_with(*past, entry("03-12 -20.00 Linden Grocer"))
    early, late = sample.plan(statement("03-01 -20.00 LINDEN GROCER", "03-04 -20.00 LINDEN GROCER"))
    assert (early.sure, late.sure) == (True, False)


def members():
    names = ("Ada Frost", "Ben Frost", "Cleo Frost", "Dev Frost", "Eli Frost")
    dates = ("01-05", "01-20", "02-05", "02-20")
    return names, [entry(f"{d} 30.00 {x}", "Income:Work", cleared=d, text=f"SUBS {x}") for x in names for d in dates]


def test_a_slip_is_found_among_many_lines_of_the_usual_amount():
    names, past = members()
    rows = [f"03-0{2 + n} 30.00 SUBS {name}" for n, name in enumerate(names)]
    proposals = desk_with(*past, entry("03-02 30.30 Eli Frost", "Income:Work")).plan(statement(*rows, LATER))
    assert [p.lines[0].description for p in proposals if p.action == "amend"] == ["SUBS Eli Frost"]


def test_a_receipt_that_a_deposit_needs_is_not_surely_a_later_payment_of_its_amount():
    typed = entry("03-02 61.37 Oda Brink", "Income:Work"), entry("03-02 25.10 Ben Carr", "Income:Work")
    proposals = desk_with(*typed).plan(statement("03-03 86.47 DEPOSIT", "03-04 61.37 ODA BRINK", LATER))
    assert [(p.action, p.sure) for p in proposals[:2]] == [("match", False), ("new", False)]
