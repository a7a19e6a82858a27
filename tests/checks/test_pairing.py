"""Statements' rows against marks, as the proof pairs them."""

import datetime as dt
from decimal import Decimal

import pytest

from ledger_agents.checks.proof.holds import holds
from ledger_agents.checks.proof.reconciled import Evidence, proved
from ledger_agents.domain.books import Account, Books, Options
from ledger_agents.domain.entries import Mark, Posting, Transaction
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.reconciliation import Outstanding, Reconciliation
from ledger_agents.domain.statement import Line, Statement

CARD = "Liabilities:Card"


def day(number):
    return dt.date(2025, 5, 31) + dt.timedelta(number)


def row(number, amount, text="WREN CAFE", **more):
    return Line(day(number), Decimal(amount), "EUR", text, CARD, **more)


def file(*rows, **more):
    return Statement("june.csv", CARD, "EUR", rows, **more)


def entry(number, amount, *marks, meta=()):
    legs = Posting(CARD, Decimal(amount), "EUR", marks), Posting("Expenses:Food", -Decimal(amount), "EUR")
    return Transaction(day(number), "*", "Wren Cafe", "", legs, meta=meta)


def booked(*rows):
    return [entry((line.date - day(0)).days, line.amount, line.mark()) for line in rows]


def books_of(entries):
    placed = (each.replace(file="main", line=n) for n, each in enumerate(sorted(entries, key=lambda e: e.date), 1))
    return Books("main", {}, Options(), tuple(placed), ())


def proof(entries, statement, *earlier, outstanding=(), books=None):
    end = max(line.date for line in statement.lines)
    report = Reconciliation(CARD, "EUR", day(1), end, statement.closing_balance, Decimal(0), outstanding, Decimal(0))
    return proved(report, Evidence([statement], earlier), books or books_of(entries))


def held(entries, new, statement, *earlier):
    proposals = [Proposal(str(n), "new", (x,), (Change(None, *booked(x)),), "", sure=True) for n, x in enumerate(new)]
    found = holds(proposals, Evidence([statement], earlier), books_of(entries))
    return [new[int(name)] for name in found]


@pytest.mark.parametrize(
    "entries",
    [
        [entry(n, amount, row(10, 0).mark().replace(total=Decimal(-9))) for n, amount in ((8, -4), (9, -5))],
        [entry(8, -20, row(10, 0).mark().replace(part=Decimal(-9)))],
        [entry(8, -9, Mark())],
        [entry(8, -9, Mark(text="WREN CAFE"))],
        [entry(-40, -9, Mark(bank_id="A1"))],
        [entry(8, -9, meta=(("import-id", "june.csv:1"),))],
    ],
    ids=["several postings", "a part", "a flag", "a text", "an id", "an importer's id"],
)
def test_every_kind_of_mark_accounts_for_one_line_and_no_more(entries):
    line = row(10, -9, bank_id="A1")
    assert proof(entries, file(line)).lines_proved
    assert not proof(entries, file(line, line.replace(bank_id="A2"))).lines_proved


def test_postings_that_do_not_add_up_to_their_line_prove_nothing():
    assert not proof([entry(8, -4, row(10, 0).mark().replace(total=Decimal(-9)))], file(row(10, -9))).lines_proved


def test_lines_before_cleared_before_need_no_marks():
    books = books_of(booked(row(12, -5)))
    books.accounts[CARD] = Account(CARD, day(-99), meta=(("cleared_before", str(day(11))),))
    assert proof([], file(row(10, -9), row(12, -5)), books=books).lines_proved
    assert not proof([], file(row(11, -9), row(12, -5)), books=books).lines_proved


@pytest.mark.parametrize("shift", [-2, 2])
def test_daily_coffees_pair_with_marks_of_another_format(shift):
    marks = booked(*(row(n + shift, "-3.50", "CARD WREN") for n in range(1, 21)))
    assert proof(marks, file(*(row(n, "-3.50") for n in range(1, 21)))).lines_proved


HERS = row(1, -11, "KITES"), row(5, "-3.50"), row(9, -12, "BOOKS"), row(12, -13, "SHOES"), row(20, -14, "FUEL")
HIS = row(2, -21, "TOOLS"), row(6, "-3.50"), row(10, -22, "PAINT"), row(15, -23, "SEEDS"), row(19, -24, "TYRES")
COFFEES = booked(*(row(n, "-3.50") for n in range(-30, -5, 5)))


def test_two_cardholders_files_together_account_for_the_cleared_postings():
    assert held([*COFFEES, *booked(*HERS)], HIS, file(*HIS), file(*HERS)) == []
    assert held([*COFFEES, *booked(*HERS)], HIS, file(*HIS)) == [HIS[1]]
    assert proof(booked(*HERS, *HIS), file(*HIS), file(*HERS)).lines_proved
    assert not proof(booked(*HERS, *HIS), file(*HIS)).lines_proved


def test_one_cardholders_coffee_does_not_stand_for_the_others():
    assert not proof(booked(*HERS, HIS[0], *HIS[2:]), file(*HIS), file(*HERS)).lines_proved


def test_a_line_that_a_later_statement_drops_is_unproved_until_it_is_taken_out():
    later = file(*HERS[:2], *HERS[3:], row(25, -15))
    assert "does not list" in proof(booked(*HERS, row(25, -15)), later, file(*HERS)).unproved[0]
    assert proof(booked(*later.lines), later, file(*HERS)).lines_proved
    assert proof(booked(*later.lines), file(*HERS), later).lines_proved
    assert held(booked(*later.lines), [HERS[2]], file(*HERS), later) == [HERS[2]]


@pytest.mark.parametrize(
    ("before", "after", "is_held"),
    [
        ({"bank_id": "A1"}, {"bank_id": "A2"}, False),
        ({"balance": Decimal(10)}, {"balance": Decimal("6.50")}, False),
        ({"bank_id": "A1"}, {"bank_id": "A1"}, True),
        ({"balance": Decimal(10)}, {"balance": Decimal(10)}, True),
        ({}, {}, True),
    ],
)
def test_a_file_may_be_cut_between_identical_rows_that_ids_or_balances_tell_apart(before, after, is_held):
    first, second = row(5, "-3.50", **before), row(5, "-3.50", **after)
    entries = [*COFFEES, *booked(HERS[0], first)]
    assert held(entries, [second], file(second, HERS[2]), file(HERS[0], first)) == [second] * is_held


def test_new_ids_tell_nothing_where_the_bank_renumbers_its_rows():
    old, new = ([line.replace(bank_id=f"{batch}{n}") for n, line in enumerate(HERS)] for batch in "AB")
    assert held([*COFFEES, *booked(*old)], new[1:], file(*new[1:]), file(*old)) == new[1:]


def test_the_balances_must_add_up_and_agree_with_the_books():
    line, entries = row(10, -9), [entry(-20, -30), *booked(row(10, -9))]
    assert proof(entries, file(line, opening_balance=Decimal(-30), closing_balance=Decimal(-39))).proved
    assert "miss its closing" in proof(entries, file(line, opening_balance=0, closing_balance=-39)).unproved[0]
    assert "differ" in proof(entries, file(line, closing_balance=Decimal(-40))).unproved[0]


def test_only_an_uncleared_posting_counts_as_outstanding():
    statement, claimed = file(row(10, -9), closing_balance=Decimal(-9)), (Outstanding(day(-20), Decimal(-30)),)
    assert proof([entry(-20, -30), *booked(row(10, -9))], statement, outstanding=claimed).proved
    assert not proof(booked(row(-20, -30), row(10, -9)), statement, outstanding=claimed).proved


def test_an_amendment_is_not_held_for_the_cleared_posting_that_it_changes():
    early, final = row(9, -40, bank_id="A1"), row(9, -46, bank_id="A1")
    books = books_of(booked(early))
    amendment = Proposal("1", "amend", (final,), (Change(books.transactions[0], *booked(final)),), "", sure=True)
    assert holds([amendment], Evidence([file(HERS[0], final, HERS[4])]), books) == {}


def test_a_statement_that_an_assistant_typed_proves_nothing():
    assert not proof(booked(row(10, -9)), file(row(10, -9), closing_balance=Decimal(-9), typed=True)).proved


def test_new_ids_tell_nothing_where_several_rows_of_one_shared_day_return():
    old = row(5, "-3.50", bank_id="A1"), row(5, -11, "KITES", bank_id="A2")
    new = [line.replace(bank_id=f"B{n}") for n, line in enumerate(old)]
    assert held([*COFFEES, *booked(HERS[0], *old)], new, file(*new, HERS[2]), file(HERS[0], *old)) == new


def test_a_fare_that_two_waiting_files_list_under_new_ids_is_held_once():
    older, newer = (
        (
            row(1, "-77.45", "PLUM BAKERY", bank_id=f"{n}001"),
            row(2, -3, bank_id=f"{n}002"),
            row(3, -3, bank_id=f"{n}003"),
        )
        for n in (14, 15)
    )
    past = booked(*(row(-n, -3) for n in range(1, 6)))
    assert held(past, [*older, *newer], file(*newer, order=2), file(*older, order=1)) == list(newer)


@pytest.mark.parametrize(("opening", "is_repeat"), [(493, True), (460, False)])
def test_balances_that_a_late_line_has_moved_do_not_make_a_days_rows_new(opening, is_repeat):
    def rows(balance):
        return row(5, -3, balance=Decimal(balance - 3)), row(5, -37, "ODEON", balance=Decimal(balance - 40))

    past = booked(*(row(-n, -3) for n in range(1, 6)), *rows(500))
    fare, _ = again = rows(opening)
    assert (fare in held(past, again, file(*again, order=2), file(*rows(500), order=1))) == is_repeat


def test_twins_that_both_return_with_moved_balances_are_no_cut_between_twins():
    older, newer = ([row(5, -3, balance=Decimal(start - n)) for n in (3, 6)] for start in (500, 562))
    past = booked(*(row(-n, -3) for n in range(1, 6)), *older)
    assert held(past, newer, file(*newer, order=2), file(*older, order=1)) == newer
