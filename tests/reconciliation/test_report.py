from decimal import Decimal

import pytest

from ledger_agents.matching.deduplicate import deduplicate
from ledger_agents.reconciliation.report import daily_balances
from tests.matching.helpers import GIRO, SampleLedger, day, entry, line, opening, statement

START = opening("1000.00")


def month(closing, **fields):
    return statement("03-02 -20.00 GROCER", "03-30 -5.00 FEE", closing=closing, **fields)


def outstanding(report):
    return [(f"{item.date:%m-%d}", str(item.amount)) for item in report.outstanding]


def test_outstanding_items_bring_the_difference_to_zero():
    report = SampleLedger(START, entry("03-29 -300.00 Roofer"), entry("04-02 -1.00 Later")).report(month("975.00"))
    assert (report.bank_balance, report.book_balance, report.difference) == (975, 675, 0)
    assert (outstanding(report), report.hints) == ([("03-29", "-300.00")], ())
    assert (report.start, report.end) == (day("03-02"), day("03-30"))


def test_on_first_use_the_balance_picks_the_outstanding_items_from_the_past():
    past = [entry(f"02-{n} -{n}.{n} Shop") for n in range(10, 29)]
    cheque = entry("01-20 -312.00 Roofer", narration="cheque 77")
    cleared = sum(Decimal(f"{n}.{n}") for n in range(10, 28))
    report = SampleLedger(START, cheque, *past).report(month(str(975 - cleared)))
    assert (outstanding(report), report.difference) == ([("01-20", "-312.00"), ("02-28", "-28.28")], 0)


def test_a_cheque_stays_outstanding_from_month_to_month_until_it_is_stale():
    sample = SampleLedger(START, entry("03-05 -300.00 Roofer", narration="cheque 77"))
    sample.run(month("975.00"))
    reports = []
    for number in (4, 5, 6):
        rows = statement(f"0{number}-01 -1.00 FEE", f"0{number}-29 1.00 INTEREST", closing="975.00")
        reports.append(sample.report(rows))
        sample.run(rows)
    assert [(r.difference, r.outstanding[0].stale) for r in reports] == [(0, False), (0, False), (0, True)]
    assert "116 days" in reports[-1].hints[0]


def test_an_old_statement_still_reconciles_after_its_outstanding_item_has_cleared():
    report = SampleLedger(START, entry("03-29 -300.00 Roofer", cleared="04-06")).report(month("975.00"))
    assert (outstanding(report), report.difference) == ([("03-29", "-300.00")], 0)


def test_an_entry_dated_after_the_day_it_cleared_counts_in_reverse():
    report = SampleLedger(START, entry("03-31 -5.00 Fee")).report(month("975.00"))
    assert (outstanding(report), report.difference) == ([("03-31", "5.00")], 0)


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        (entry("01-10 -47.30 Tailor") * 2, "equals the difference"),
        (entry("01-10 47.30 Tailor"), "sign may be wrong"),
        (entry("01-10 -74.30 Tailor"), "digits were swapped"),
    ],
)
def test_a_difference_points_at_the_entry_that_would_explain_it(typed, hint):
    report = SampleLedger(START, typed).report(month("927.70"))
    assert report.difference and report.parted_on == day("03-01")
    assert any("Tailor" in text and hint in text for text in report.hints)


def test_a_gap_between_statements_is_named():
    march, may = month("975.00", file="march.csv"), statement("05-04 -5.00 FEE", closing="900.00", file="may.csv")
    report = SampleLedger(START).report(march, may)
    assert report.difference == -70
    assert any("-70.00 between march.csv" in hint and "may.csv" in hint for hint in report.hints)


def test_the_day_on_which_the_running_balances_part_is_found():
    rows = [("03-02 -20.00 GROCER", 980), ("03-09 -10.00 KIOSK", 963), ("03-30 -5.00 FEE", 958)]
    gappy = statement(*(line(r, balance=Decimal(b)) for r, b in rows), closing="958", opening_balance=Decimal(1000))
    sample = SampleLedger(START, entry("03-01 -20.00 Grocer"))
    assert sample.report(gappy).parted_on == day("03-09")
    days = daily_balances(sample.statement_lines, sample.books, sample.proposals)[GIRO, "EUR"]
    assert [(d.bank, d.book, d.cleared) for d in days] == [
        (1000, 980, 1000),
        (980,) * 3,
        (963, 970, 970),
        (958, 965, 965),
    ]


def test_a_rejected_line_is_named_as_the_difference():
    sample = SampleLedger(START)
    report = sample.report(month("975.00"), rejected=deduplicate([month("975.00")], sample.books).lines[:1])
    assert report.difference == -20
    assert len(report.hints) == 1 and "1 rejected" in report.hints[0]


def test_without_a_usable_balance_there_is_no_difference():
    sample = SampleLedger(START, entry("03-29 -300.00 Roofer"))
    unstated, later = sample.report(month(None)), sample.report(month("12.00", closing_date=day("04-09")))
    assert (unstated.difference, later.difference) == (None, None)
    assert outstanding(unstated) == outstanding(later) == [("03-29", "-300.00")]


def test_a_month_without_lines_reconciles():
    quiet = statement(closing="1000.00", start=day("03-01"), end=day("03-31"))
    assert SampleLedger(START).report(quiet).difference == 0
