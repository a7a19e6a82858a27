from decimal import Decimal

import pytest

from ledger_agents.domain.entries import Balance
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.matching.deduplicate import StatementLines
from ledger_agents.reconciliation.assertion_corrections import corrections_for_undo, held_corrections
from ledger_agents.reconciliation.assertions import assertion_changes
from tests.matching.helpers import CHART, GIRO, SampleLedger, day, entry, opening, statement

START = opening("1000.00")
MARCH = statement("03-02 -20.00 GROCER", "03-30 -5.00 FEE", closing="975.00")


def reconciled(*texts, **options):
    sample = SampleLedger(START, *texts, **options)
    sample.run(MARCH)
    return sample


def corrections(sample):
    return [
        str(change.after.amount.number)
        for change in assertion_changes(StatementLines(), sample.books, (), sample.rules)
    ]


def test_the_assertion_is_exact_holds_with_outstanding_items_and_keeps_the_banks_figure():
    (assertion,) = reconciled(entry("03-29 -300.00 Roofer")).books.of_kind(Balance)
    assert (assertion.date, assertion.amount.number, assertion.tolerance) == (day("03-31"), 675, 0)
    assert dict(assertion.meta) == {"bank_balance": "975.00 EUR", "asserted_by": "ledger-agents"}


def test_sub_accounts_count():
    sample = reconciled(f"2020-01-01 open {GIRO}:Pot\n", opening("40.00", f"{GIRO}:Pot"))
    assert sample.assertions() == [("03-31", GIRO, "1015.00")]


def test_a_statement_with_both_balances_runs_to_the_day_of_the_second():
    sample = SampleLedger(START)
    sample.run(MARCH.replace(opening_balance=Decimal(1000), closing_date=day("03-31")))
    assert sample.assertions() == [("04-01", GIRO, "975.00")]


@pytest.mark.parametrize(
    ("sample", "rows"),
    [
        (lambda: SampleLedger(START), MARCH.replace(closing_balance=Decimal("974.99"))),
        (lambda: SampleLedger(START), MARCH.replace(closing_date=day("04-09"))),
        (lambda: SampleLedger(START, balance_assertions=False), MARCH),
        (lambda: SampleLedger(START, chart=CHART + f"2026-03-30 close {GIRO}\n"), MARCH),
        (lambda: SampleLedger(START, f"2026-03-31 balance {GIRO} 975.00 EUR\n"), MARCH),
        (
            lambda: SampleLedger(START, f"2026-03-20 pad {GIRO} Income:Work\n2026-05-01 balance {GIRO} 975.50 EUR\n"),
            MARCH.replace(closing_balance=Decimal("975.50")),
        ),
    ],
    ids=["difference", "dated-later", "turned-off", "closed", "asserted", "pad"],
)
def test_none_is_written(sample, rows):
    sample = sample()
    before = sample.assertions()
    sample.run(rows)
    assert sample.assertions() == before


def test_a_pad_that_is_already_served_is_no_obstacle_and_takes_up_earlier_lines():
    sample = SampleLedger(f"2026-01-01 pad {GIRO} Equity:Opening-Balances\n2026-03-10 balance {GIRO} 980.00 EUR\n")
    sample.run(MARCH)
    assert sample.assertions()[-1] == ("03-31", GIRO, "975.00")


def test_it_waits_for_the_last_line_even_if_the_rest_cancel_out():
    sample = SampleLedger(START)
    first, *rest = sample.plan(statement("03-02 -20.00 GROCER", "03-03 -9.00 FEE", "03-04 9.00 UNDO", closing="980.00"))
    assert assertion_changes(sample.statement_lines, sample.books, [first], sample.rules) == []
    assert len(assertion_changes(sample.statement_lines, sample.books, [first, *rest], sample.rules)) == 1


def test_a_late_row_corrects_it():
    sample = reconciled()
    sample.run(statement("03-29 -7.00 LATE", "03-30 -5.00 FEE", "04-10 -1.00 KIOSK", closing="967.00"))
    assert sample.assertions() == [("03-31", GIRO, "968.00"), ("04-11", GIRO, "967.00")]


def test_backdated_entries_found_typed_in_correct_it():
    sample = reconciled(entry("03-29 -300.00 Roofer"))
    sample.type_in(entry("03-28 -12.34 Tailor") + entry("03-22 -1.00 Kiosk"))
    assert corrections(sample) == ["661.66"]


def test_the_correction_for_an_entry_too_old_to_be_outstanding_is_held():
    sample = reconciled(entry("03-29 -300.00 Roofer"))
    sample.type_in(entry("03-28 -12.34 Tailor") + entry("02-11 -1.00 Kiosk"))
    assert corrections(sample) == []
    (held,) = held_corrections(sample.books, [], sample.rules)
    assert ["Kiosk" in finding.message for finding in held.findings] == [True]
    (change,) = assertion_changes(StatementLines(), sample.books, [held], sample.rules)
    assert change.after.amount.number == Decimal("661.66")


def test_taking_out_an_outstanding_entry_corrects_it():
    sample = reconciled(entry("03-29 -300.00 Roofer"))
    sample.retype(sample.text.replace(entry("03-29 -300.00 Roofer").strip(), ""))
    assert corrections(sample) == ["975.00"]


def test_damage_to_a_cleared_posting_keeps_failing_unless_it_is_an_undo():
    sample = reconciled()
    before = sample.books
    sample.retype(sample.text.replace("20.00", "27.13"))
    assert corrections(sample) == []
    (change,) = corrections_for_undo(before, sample.books, sample.rules)
    assert change.after.amount.number == Decimal("967.87")
    assert corrections_for_undo(sample.books, sample.books, sample.rules) == []  # it failed before the undo


def test_a_failing_assertion_stays_when_the_damaged_posting_is_put_right():
    sample = reconciled()
    right = next(each for each in sample.books.transactions if each.date == day("03-02"))
    sample.retype(sample.text.replace("20.00", "27.13"))
    damaged = next(each for each in sample.books.transactions if each.date == day("03-02"))
    repair = Proposal("grocer", "amend", (), (Change(damaged, right),), "")
    assert assertion_changes(StatementLines(), sample.books, [repair], sample.rules) == []


def test_a_users_assertion_is_never_changed():
    sample = SampleLedger(START, f"2026-03-31 balance {GIRO} 1000.00 EUR\n", entry("03-28 -12.34 Tailor"))
    assert corrections(sample) == held_corrections(sample.books, [], sample.rules) == []


def test_the_assertion_follows_the_removal_of_a_cleared_entry():
    sample = reconciled()
    removal = Proposal("fee", "remove", (), (Change(sample.books.transactions[-1], None),), "")
    (change,) = assertion_changes(StatementLines(), sample.books, [removal], sample.rules)
    assert change.after.amount.number == Decimal("980.00")
