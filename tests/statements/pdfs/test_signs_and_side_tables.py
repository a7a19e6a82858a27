import datetime as dt
from dataclasses import replace

import pytest

from tests.statements.helpers import BANK, CARD, amounts, read, rules, saved_answers, statement
from tests.statements.pdfs.disguises import in_unknown_words, overdrawn
from tests.statements.pdfs.generator import Layout, invent, printed, spoilt
from tests.statements.pdfs.judge import judged
from tests.statements.pdfs.layouts import LAYOUTS
from tests.statements.pdfs.second_batch import SECOND_BATCH
from tests.statements.pdfs.surroundings import SIDE_TABLES, SURROUNDINGS, rates, side_table, surrounded
from tests.statements.pdfs.third_batch import THIRD_BATCH
from tests.support import books_from

pytestmark = pytest.mark.usefixtures("no_child")
NAMED = {layout.name: layout for layout in (*LAYOUTS, *SECOND_BATCH, *THIRD_BATCH)}


def plain(amount=str, balance=str, labels=("Opening balance", "Closing balance"), order=1, text=None):
    """Returns a layout with a single column, in which functions write the amounts and the balances."""

    def draw(sheet, month):
        sheet.row((40, f"{month.start:%d %b %Y} - {month.end:%d %b %Y}"))
        for label, end in list(zip(labels, (month.opening, month.closing), strict=True))[::order]:
            sheet.row((40, label), (-300, balance(end)))
        sheet.row((40, "Date"), (120, "Description"), (-550, "Amount"), space=3)
        for move in month.moves:
            sheet.row((40, f"{move.date:%d %b %Y}"), (120, text or move.text), (-550, amount(move.amount)))

    return Layout("plain", draw)


def negated(value):
    return str(-value)


def true_amounts(months):
    return [move.amount for month in months for move in month.moves]


@pytest.mark.parametrize("name", [name for name, layout in NAMED.items() if layout.card])
def test_a_card_is_never_reversed_in_silence(name):
    months = invent(layout := NAMED[name], 0, count=9)
    data = printed(layout, months)
    assert judged(layout, months, data) == ("right", "")
    assert judged(layout, months, data, account="")[0] in ("right", "held")


@pytest.mark.parametrize("name", ["Mexican card", "card with side boxes", "card in sections"])
def test_a_card_in_unknown_words_is_held_if_no_account_shows_that_it_is_a_card(name):
    months = invent(layout := NAMED[name], 0, count=9)
    assert judged(layout, months, printed(in_unknown_words(layout), months), account="")[0] == "held"


def test_sides_that_the_other_evidence_contradicts_are_held():
    layout = replace(plain(lambda x: f"{abs(x)} {'CR' if x < 0 else 'DR'}", negated), card=True)
    assert rules(statement(printed(layout, invent(layout, 0, count=9)), CARD)) == ["statement-sign"]


def test_an_overdraft_without_a_sign_is_held_once_and_keeps_its_printed_signs():
    layout = plain(balance=negated)
    months = overdrawn(invent(layout, 0, count=9))
    first = read(printed(layout, months))
    assert (rules(first.statements[0]), amounts(first.statements[0])) == (["statement-sign"], true_amounts(months))
    saved_answers().save(first.confirmations)
    months = overdrawn(invent(layout, 1, count=9))
    assert (rules(later := statement(printed(layout, months))), amounts(later)) == ([], true_amounts(months))


def test_a_bank_that_prints_spending_as_positive_is_flipped():
    months = overdrawn(invent(layout := plain(amount=negated), 0, count=9))
    assert judged(layout, months, printed(layout, months)) == ("right", "")


def test_the_ledgers_balance_decides_a_sign_that_the_file_leaves_open():
    (month,) = invent(layout := replace(plain(), card=True), 0, count=2)
    data = printed(layout, [month])
    opens = f"2000-01-01 open {BANK} USD\n2000-01-01 open Equity:Start\n"
    entry = f'{month.start - dt.timedelta(9)} * "Start"\n  {BANK} {{}} USD\n  Equity:Start\n'
    assert rules(statement(data, BANK, books_from(opens + entry.format(-month.opening)))) == ["statement-sign"]
    assert rules(statement(data, BANK, books_from(opens + entry.format(month.opening)))) == []


@pytest.mark.parametrize(("text", "outcome"), [(None, "right"), ("Ad-daliad", "held")])
def test_a_nameless_closing_balance_may_come_first_where_the_lines_are_purchases(text, outcome):
    layout = replace(plain(negated, negated, ("Blaenorol", "Dyledus"), order=-1, text=text), card=True)
    months = invent(layout, 0, count=9)
    assert judged(layout, months, printed(layout, months))[0] == outcome


def test_a_spoilt_card_in_unknown_words_is_held_as_not_adding_up():
    months = invent(layout := NAMED["card in unknown words"], 0, count=9)
    assert "statement-balance" in rules(statement(printed(layout, spoilt(layout, months, "dropped", 0)), CARD))


@pytest.mark.parametrize("kind", SIDE_TABLES)
@pytest.mark.parametrize("name", ["signed", "sections", "card with CR", "day totals, newest first"])
def test_a_side_table_is_left_out_only_if_the_statement_then_adds_up(name, kind):
    months = invent(layout := side_table(NAMED[name], *SIDE_TABLES[kind]), 0, count=9)
    assert judged(layout, months, printed(layout, months)) == ("right", "")
    assert judged(layout, months, printed(layout, spoilt(layout, months, "changed", 0)))[0] == "held"


def test_a_table_of_interest_on_each_days_balance_is_left_out():
    months = invent(layout := NAMED["Italian with the text last"], 0, count=9)
    assert judged(layout, months, printed(layout, months)) == ("right", "")


@pytest.mark.parametrize(
    "table",
    [
        pytest.param(("Cynilo", "Dyddiad|Swm|Gweddill", (-300, -400), lambda n: f"1.11|50{n}.{n}{n}"), id="balance"),
        pytest.param(("Account number 55012345", "Date|Amount", (-300,), lambda n: f"{n}.17"), id="number"),
        pytest.param(("Cynilo", "Date|Description|Amount", (120, -550), lambda n: f"Gas|-{n}.17"), id="same look"),
    ],
)
def test_the_lines_of_another_account_are_no_side_table(table):
    months = invent(layout := side_table(plain(), *table), 0, count=9)
    assert judged(layout, months, printed(layout, months))[0] == "held"


@pytest.mark.parametrize(
    "name", ["worldwide, card with plans and rewards", "American card with a coupon", "side by side under headers"]
)
def test_sums_of_lines_do_not_pass_for_lines_in_unknown_words(name):
    months = invent(layout := NAMED[name], 0, count=9)
    assert judged(layout, months, printed(in_unknown_words(layout), months))[0] != "misread"


def test_a_page_with_a_wrong_digit_is_no_side_table():
    months = invent(layout := NAMED["Irish with balance forward"], 3)
    assert judged(layout, months, printed(layout, spoilt(layout, months, "changed", 3)))[0] == "held"


def test_the_lines_beneath_each_days_total_are_no_side_tables():
    months = invent(layout := NAMED["day totals above dated lines"], 1)
    data = printed(surrounded(layout, SURROUNDINGS.index(rates)), spoilt(layout, months, "dropped", 1))
    assert judged(layout, months, data)[0] == "held"


def test_a_second_month_with_a_wrong_digit_is_no_list_of_upcoming_payments():
    months = invent(layout := NAMED["German savings bank"], 5, count=9)
    assert judged(layout, months, printed(layout, spoilt(layout, months, "changed", 5)))[0] == "held"
