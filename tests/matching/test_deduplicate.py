from decimal import Decimal

import pytest

from ledger_agents.matching.deduplicate import Decided, deduplicate
from tests.matching.helpers import CHART, GIRO, SampleLedger, day, entry, line, statement

TRAM = "03-03 -2.80 TRAM TICKET"


def open_rows(sample, *statements, **options):
    return [
        f"{x.date:%m-%d} {x.amount} {x.description}"
        for x in deduplicate(statements, sample.books, Decided(**options)).open
    ]


def both_ways(first, second):
    """The number of distinct lines, which must not depend on whether the first file was written or still waits."""
    sample = SampleLedger()
    together = len(open_rows(sample, first, second))
    sample.run(first)
    assert len(first.lines) + len(open_rows(sample, second)) == together
    return together


def test_identical_rows_in_one_file_are_separate_lines():
    found = deduplicate([statement(TRAM, TRAM)], SampleLedger().books)
    assert len({line.key for line in found.open}) == 2


def test_a_later_download_adds_only_its_late_row_and_its_second_twin():
    first = statement(TRAM, "03-06 -9.00 KIOSK")
    assert both_ways(first, statement("03-02 -31.00 CHEMIST", TRAM, TRAM, "03-06 -9.00 KIOSK")) == 4


def test_the_next_days_equal_row_is_another_line():
    assert both_ways(statement(TRAM), statement("03-04 -2.80 TRAM TICKET")) == 2


def test_a_file_that_begins_on_the_last_ones_final_day_need_not_repeat_it():
    assert both_ways(statement(TRAM), statement("03-04 -2.80 TRAM TICKET", start=day("03-03"))) == 2
    assert both_ways(statement(TRAM), statement("03-03 -9.00 KIOSK", "03-04 -2.80 TRAM TICKET")) == 3


def test_another_shop_with_the_same_amount_on_the_shared_day_is_another_line():
    assert both_ways(statement("03-01 -5.00 KIOSK", TRAM), statement("03-03 -2.80 BAKERY", "03-08 -1.00 FEE")) == 4


def test_two_formats_with_other_texts_hold_the_same_lines():
    ofx = statement(
        line("03-02 -14.20 LINDEN GROCER", bank_id="77", ofx=True), line("03-04 -80.00 Cheque", bank_id="78")
    )
    table = statement("03-02 -14.20 CARD 0203 LINDEN GROCERS LEEDS", "03-04 -80.00 000412", "03-09 -3.00 FEE")
    assert both_ways(ofx, table) == 3


def test_two_formats_with_other_dates_hold_the_same_lines():
    bought = statement("03-01 -14.20 GROCER", "03-04 -7.00 KIOSK", "03-08 -61.00 GARAGE")
    booked = statement("03-03 -14.20 GROCER", "03-05 -7.00 KIOSK", "03-10 -61.00 GARAGE")
    assert both_ways(bought, booked) == 3


def numbered(*rows):
    return statement(*(line(row, bank_id=name) for name, row in rows))


def test_renumbered_ids_double_nothing():
    first = numbered(("1", TRAM), ("2", "03-04 -2.80 TRAM TICKET"))
    assert both_ways(first, numbered(("1", "03-04 -2.80 TRAM TICKET"), ("2", "03-05 -2.80 TRAM TICKET"))) == 3
    assert both_ways(first, numbered(("1", TRAM), ("9", "03-04 -2.80 TRAM TICKET"))) == 2


def test_a_fee_that_shares_its_purchases_id_is_another_line():
    assert both_ways(numbered(("TX900001", TRAM)), numbered(("TX900001", "03-03 -0.10 FOREIGN FEE"))) == 2


def test_a_lasting_id_follows_a_line_whose_date_and_text_change():
    assert both_ways(numbered(("TX900001", TRAM)), numbered(("TX900001", "03-05 -2.80 CITY TRAM LINES"))) == 1


def test_an_id_that_comes_again_at_another_shop_is_another_line():
    assert both_ways(numbered(("TX900001", TRAM)), numbered(("TX900001", "03-05 -2.80 CORNER BAKERY"))) == 2


def test_ids_tell_twins_apart_when_a_file_begins_in_the_middle_of_a_day():
    assert both_ways(numbered(("T101", TRAM), ("T102", TRAM)), numbered(("T102", TRAM), ("T103", TRAM))) == 3
    assert both_ways(numbered(("T1001", "03-03 -9.00 KIOSK"), ("T1002", TRAM)), numbered(("T1003", TRAM))) == 3


def test_running_balances_tell_twins_apart():
    first, second = (statement(line(TRAM, balance=Decimal(balance))) for balance in ("97.20", "94.40"))
    assert len(open_rows(SampleLedger(), first, second)) == 2


def test_a_key_is_not_that_of_a_twin_cleared_earlier():
    sample = SampleLedger()
    written = sample.run(numbered(("a", "03-03 -9.00 KIOSK"), ("b", TRAM)))
    assert sample.plan(numbered(("c", TRAM)))[0].id not in {proposal.id for proposal in written}


@pytest.mark.parametrize("approved", [0, 1])
def test_the_twin_that_still_waits_keeps_its_key(approved):
    sample, twins = SampleLedger(), statement(TRAM, TRAM)
    proposals = sample.plan(twins)
    sample.write([proposals.pop(approved)])
    assert (
        deduplicate(sample.statement_lines.to_store, sample.books, Decided(waiting={proposals[0].id})).open
        == proposals[0].lines
    )


def test_a_rejection_outlives_its_file_and_spares_the_twin():
    sample = SampleLedger()
    rejected = deduplicate([statement(TRAM, TRAM)], sample.books).open[:1]
    assert open_rows(sample, statement(TRAM, TRAM), rejected=rejected) == [TRAM]
    rejected = deduplicate([statement("03-03 -43.17 LINDEN GROCER")], sample.books).open
    assert open_rows(sample, statement("03-03 -43.17 CARD LINDEN GROCER LEEDS"), rejected=rejected) == []


def test_a_line_keeps_its_key_and_takes_the_fuller_wording_of_a_later_copy():
    books, table = SampleLedger().books, statement("03-03 -43.17 LINDEN GROCER")
    first = deduplicate([table], books)
    (alone,) = first.lines
    found = deduplicate([*first.to_store, numbered(("x", "03-03 -43.17 CARD LINDEN GROCER 55"))], books)
    assert (found.lines[0].key, found.lines[0].bank_id) == (alone.key, "x")
    assert {s.lines[0].key for s in found.statements} == {found.lines[0].key}


@pytest.mark.parametrize(
    "written",
    [
        '2026-03-03 * "Fare"\n  import-id: "march.csv:4"\n  Assets:Giro -2.80 EUR\n  Expenses:Travel\n',
        '2026-03-02 * "Fare"\n  Assets:Giro -2.80 EUR\n    cleared: TRUE\n  Expenses:Travel\n',
        '2026-02-20 * "Fare"\n  Assets:Giro -2.80 EUR\n    ofx_fitid: "k"\n  Expenses:Travel\n',
        '2026-02-20 * "Fare"\n  Assets:Giro -2.80 EUR\n    date: 2026-03-03\n  Expenses:Travel\n',
        entry("03-01 -2.00 Fare", cleared="03-03", text="TRAM")
        + entry("03-01 -0.80 Dog", cleared="03-03", text="TRAM"),
    ],
)
def test_other_tools_marks_are_honoured(written):
    rows = numbered(("j", "03-01 -9.00 KIOSK"), ("k", TRAM), ("l", "03-04 -2.80 TRAM TICKET"))
    sample = SampleLedger(written)
    assert open_rows(sample, rows) == ["03-01 -9.00 KIOSK", "03-04 -2.80 TRAM TICKET"]
    assert sample.actions(rows) == ["new", "new"]


def test_nothing_before_cleared_before_is_open_or_can_be_taken():
    chart = CHART.replace(f"open {GIRO}\n", f"open {GIRO}\n  cleared_before: 2026-03-03\n")
    sample = SampleLedger(entry("03-02 -2.80 Tram"), chart=chart)
    assert sample.actions(statement("03-01 -9.00 KIOSK", TRAM)) == ["new"]


def test_a_crowd_of_one_amount_is_known_by_its_references_in_another_format():
    def crowd(prefix, lag):
        return statement(*(f"03-{n % 8 + 1 + lag:02} -25.00 {prefix}GYM {n * 37 + 1000}" for n in range(160)))

    def with_others(of, prefix, lag):
        others = (line(f"03-{n + lag:02} -{n}1.37 {prefix}GARAGE") for n in range(1, 9))
        return of.replace(lines=tuple(sorted((*of.lines, *others), key=lambda x: x.date)))

    sample = SampleLedger()
    sample.run(with_others(crowd("", 0), "", 0))
    found = deduplicate([with_others(crowd("POS ", 1), "POS ", 1)], sample.books)
    assert (found.open, len(found.known)) == ((), 168)
