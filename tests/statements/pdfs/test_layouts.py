from dataclasses import replace
from decimal import Decimal

import pytest

from tests.statements.pdfs.fifth_batch import FIFTH_BATCH
from tests.statements.pdfs.fourth_batch import FOURTH_BATCH
from tests.statements.pdfs.generator import Layout, invent, printed, spoilt
from tests.statements.pdfs.judge import judged
from tests.statements.pdfs.layouts import LAYOUTS
from tests.statements.pdfs.second_batch import SECOND_BATCH
from tests.statements.pdfs.surroundings import SURROUNDINGS, rates, surrounded

# `python -m benchmarks.pdfs` tries each layout with both producers and many more months.
NUMBERED = [pytest.param(seed, layout, id=layout.name) for seed, layout in enumerate(LAYOUTS)]
pytestmark = pytest.mark.usefixtures("no_child")


@pytest.mark.parametrize(("seed", "layout"), NUMBERED)
def test_a_layout_is_read_with_no_doubt(seed, layout):
    months = invent(layout, seed, count=(4, 9, 25, 9, 60)[seed % 5])
    producer = layout.producers[seed % len(layout.producers)]
    assert judged(layout, months, printed(surrounded(layout, seed), months, producer)) == ("right", "")


@pytest.mark.parametrize(("seed", "layout"), NUMBERED[::2])
def test_a_dropped_row_or_a_changed_digit_never_passes(seed, layout):
    months = invent(layout, seed, count=9)
    data = printed(layout, spoilt(layout, months, ("dropped", "changed")[seed // 2 % 2], seed))
    assert judged(layout, months, data)[0] in ("held", "refused")


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        pytest.param("south african cheque", 1, id="an overdraft has no mark, and a credit has Cr"),
        pytest.param("finnish day headings", 4, id="a day's heading ends a page"),
        pytest.param("american regional", 60, id="a row starts with an amount that could be a day"),
        pytest.param("day headings with balances", 10, id="a shop called Total has no date under its day"),
        pytest.param("day totals in unknown words", 10, id="such a shop ends its day"),
        pytest.param("day headings with balances", 21, id="such a shop ends the running balance"),
        pytest.param("app with pockets", 72, id="foreign amounts stand beneath the lines of several pages"),
    ],
)
def test_a_month_that_few_seeds_give_is_read_with_no_doubt(name, seed):
    layout = next(layout for layout in LAYOUTS if name in layout.name)
    months = invent(layout, seed)
    assert judged(layout, months, printed(layout, months)) == ("right", "")


def named(name):
    return next(layout for layout in (*LAYOUTS, *SECOND_BATCH, *FOURTH_BATCH, *FIFTH_BATCH) if layout.name == name)


def test_a_balance_after_a_day_and_month_is_not_their_year():
    months = invent(layout := named("canadian_chequing_with_date_after_amounts"), 0)
    assert judged(layout, months, printed(layout, months)) == ("right", "")


def test_a_closing_box_on_the_next_page_shows_that_the_last_row_is_missing():
    (month,) = invent(layout := named("spanish_extracto_mensual_with_concept_lines"), 0)
    assert judged(layout, [month], printed(layout, [month])) == ("right", "")
    assert judged(layout, [month], printed(layout, [replace(month, moves=month.moves[:-1])]))[0] == "held"


@pytest.mark.parametrize("name", ["Italian card", "Brazilian app with day totals"])
def test_a_summary_overrules_a_label_that_seems_to_give_another_closing_balance(name):
    months = invent(layout := named(name), 0, count=9)
    assert judged(layout, months, printed(layout, months)) == ("right", "")


@pytest.mark.parametrize("name", ["Japanese online bank", "summary in unknown words", "Spanish monthly extract"])
def test_a_closing_balance_in_unknown_words_shows_that_the_last_row_is_missing(name):
    (month,) = invent(layout := named(name), 0, count=9)
    assert judged(layout, [month], printed(layout, [replace(month, moves=month.moves[:-1])]))[0] == "held"


@pytest.mark.parametrize("name", ["side by side under headings", "side by side, headed once"])
def test_tables_that_stand_side_by_side_may_run_over_pages(name):
    months = invent(layout := named(name), 0, count=300)
    assert judged(layout, months, printed(layout, months)) == ("right", "")


@pytest.mark.parametrize(("fee", "outcome"), [("2.00", "held"), ("2.37", "right")])
def test_a_stray_row_proves_nothing_where_a_wrong_digit_would_explain_it(fee, outcome):
    """The last line is printed apart, like a rate. A round fee there could make up for a misread digit above."""

    def draw(sheet, month):
        *moves, last = month.moves
        sheet.row((40, f"Statement from {month.start:%d %b %Y} to {month.end:%d %b %Y}"))
        sheet.row((40, "Opening balance"), (-550, f"{month.opening}"))
        sheet.row((40, "Closing balance"), (-550, f"{month.closing}"))
        sheet.row((40, "Date"), (120, "Description"), (-550, "Amount"), space=3)
        for move in moves:
            sheet.row((40, f"{move.date:%d %b %Y}"), (120, move.text), (-550, f"{move.amount}"))
        sheet.row((40, "Your overdraft"), space=4)
        sheet.row((40, f"{last.date:%d %b %Y}"), (300, "1.25%"), (-550, f"{last.amount}"))

    (month,) = invent(layout := Layout("a fee among rates", draw), 0, count=9)
    moves = [*month.moves, replace(month.moves[-1], amount=-Decimal(fee))]
    months = [replace(month, moves=moves, true_moves=moves, closing=month.closing - Decimal(fee))]
    assert judged(layout, months, printed(layout, months))[0] == outcome


def test_a_total_still_checks_its_column_when_a_list_of_rates_follows():
    months = invent(layout := named("totals alone"), 6)
    data = printed(surrounded(layout, SURROUNDINGS.index(rates)), spoilt(layout, months, "dropped", 6))
    assert judged(layout, months, data)[0] == "held"


def test_a_sections_total_does_not_stand_in_for_its_lines():
    months = invent(layout := named("card in unknown words, in sections"), 7)
    assert judged(layout, months, printed(layout, spoilt(layout, months, "dropped", 7)))[0] in ("held", "refused")


@pytest.mark.parametrize("seed", [11, 21])
def test_a_days_total_does_not_stand_in_for_its_missing_lines(seed):
    months = invent(layout := named("Brazilian app with day totals"), seed)
    assert judged(layout, months, printed(layout, spoilt(layout, months, "dropped", seed)))[0] == "held"


@pytest.mark.parametrize(
    ("name", "seed", "count"),
    [
        pytest.param("building society by the quarter", 1, 4, id="totals share a row with the closing balance"),
        pytest.param("South African with accrued charges", 1, 9, id="an overdraft has Dr in the summary alone"),
        pytest.param("British card in newspaper columns", 0, 4, id="a foreign amount starts a row of text"),
        pytest.param("British card in newspaper columns", 8, 70, id="a list goes on in a second column"),
        pytest.param("Brazilian card with categories", 0, 9, id="a summary has a subtotal"),
    ],
)
def test_a_layout_is_read_whole_and_held_without_a_row(name, seed, count):
    months = invent(layout := named(name), seed, count=count)
    assert judged(layout, months, printed(layout, months)) == ("right", "")
    assert judged(layout, months, printed(layout, spoilt(layout, months, "dropped", seed)))[0] == "held"


@pytest.mark.parametrize("lost", range(4))
def test_an_undated_figure_below_a_total_does_not_stand_in_for_a_lost_line(lost):
    """The fourth line is also printed as the next instalment."""
    (month,) = invent(layout := named("Brazilian card with categories"), 0, count=4)
    moves = [move for index, move in enumerate(month.moves) if index != lost]
    assert judged(layout, [month], printed(layout, [replace(month, moves=moves)]))[0] == "held"


def test_two_columns_run_over_pages_between_balances_that_span_the_page():
    def draw(sheet, month):
        sheet.row((40, f"Statement from {month.start:%d %b %Y} to {month.end:%d %b %Y}"))
        sheet.row((40, "Opening balance"), (-555, f"{month.opening}"))
        for index, move in enumerate(month.moves):
            if index and not index % 20:
                sheet.new_page()
            left, y = (40, 315)[index // 10 % 2], 100 + 14 * (index % 10)
            for x, text in ((left, f"{move.date:%d %b}"), (left + 40, move.text), (-left - 240, f"{move.amount}")):
                sheet.put(x, y, text)
        sheet.y = 250
        sheet.row((40, "Closing balance"), (-555, f"{month.closing}"))

    months = invent(layout := Layout("two columns", draw), 0, count=33)
    assert judged(layout, months, printed(layout, months)) == ("right", "")
    assert judged(layout, months, printed(layout, spoilt(layout, months, "dropped", 0)))[0] == "held"


@pytest.mark.parametrize(
    ("name", "seed", "how"),
    [
        pytest.param("American card with two holders", 4, "dropped", id="the holders' subtotals are no lines"),
        pytest.param("Swedish card invoice", 4, "dropped", id="the only payment is lost"),
        pytest.param("Swedish card invoice", 6, "changed", id="the payments are not left out"),
    ],
)
def test_the_total_of_the_purchases_does_not_prove_a_spoilt_card(name, seed, how):
    months = invent(layout := named(name), seed)
    assert judged(layout, months, printed(layout, spoilt(layout, months, how, seed)))[0] == "held"


def test_a_total_beside_an_address_that_reads_as_a_date_does_not_stand_in_for_a_lost_line():
    months = invent(layout := named("Australian with dot leaders"), 4)
    assert judged(layout, months, printed(layout, spoilt(layout, months, "dropped", 4)))[0] == "held"
