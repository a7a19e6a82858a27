import datetime as dt

import pytest

from benchmarks.invented_spending import CARD, invented_books
from ledger_agents.categories.backtest import examples_on, periods
from ledger_agents.categories.categorize import Categoriser
from ledger_agents.domain.rules import Rules
from tests.categories.helpers import HABITS, TODAY, account, entry, line, propose, weekly


def test_a_long_habit_is_sure():
    assert propose(HABITS, line("FENWICK LARDER 5", "-36.12")).sure


def test_a_tiny_ledger_is_sure_of_nothing():
    proposal = propose(weekly(30, "QUAVER", "-9.00", "Expenses:Music"), line("QUAVER", "-9.00"))
    assert account(proposal) == "Expenses:Music" and not proposal.sure


@pytest.mark.parametrize(
    ("history", "bank_line"),
    [
        pytest.param(weekly(4, "KITE LOFT", "-10.00", "Expenses:Hobby"), line("KITE LOFT"), id="a short habit"),
        pytest.param("", line("FENWICK LARDER 5", "-310.00"), id="a far larger amount"),
        pytest.param("", line("FENWICK LARDER 5", "31.00"), id="the other direction"),
        pytest.param("", line("FENWICK LARDER 5", "-31.00", account="Assets:Reserve"), id="another statement"),
        pytest.param("", line("FENWICK LARDER 5", "-31.00", TODAY + dt.timedelta(500)), id="a long silence"),
        pytest.param("", line("FENWICK LARDER CATERING HIRE", "-31.00"), id="another text"),
        pytest.param(
            entry("2024-06-28", "FENWICK LARDER 4", "-31.00", "Expenses:House"),
            line("FENWICK LARDER 5", "-31.00"),
            id="a habit just broken",
        ),
        pytest.param(
            weekly(30, "CHEQUE {}", "-50.00", "Expenses:House"), line("CHEQUE 881", "-55.00"), id="a cheque to anyone"
        ),
        pytest.param(
            weekly(30, "POLICY 55210 REF {}", "-50.00", "Expenses:House"),
            line("POLICY 90417 REF 1", "-50.00"),
            id="another contract",
        ),
    ],
)
def test_a_doubt_keeps_a_line_from_being_sure(history, bank_line):
    assert not propose(HABITS + history, bank_line).sure


def test_the_same_contract_is_sure():
    history = HABITS + weekly(30, "POLICY 55210 REF {}", "-50.00", "Expenses:House")
    assert propose(history, line("POLICY 55210 REF 1", "-50.00")).sure


TYPED = weekly(30, "", "-50.00", "Expenses:House", payee="Harrow Lettings")
CLEARED = weekly(
    2, "HARROW LETTINGS FLAT 5521", "-50.00", "Expenses:House", until=TODAY + dt.timedelta(3), payee="Harrow Lettings"
)


@pytest.mark.parametrize("history", [TYPED, TYPED + CLEARED], ids=["at first use", "after two statements"])
def test_a_typed_habit_is_sure_where_the_bank_spells_out_its_payee(history):
    assert propose(HABITS + history, line("HARROW LETTINGS FLAT 5521", "-50.00")).sure


@pytest.mark.parametrize(
    ("history", "text"),
    [
        pytest.param(TYPED, "HARROW LETTINGSHAUS FLAT", id="part of a word"),
        pytest.param(TYPED + CLEARED, "HARROW LETTINGS FLAT 7730", id="another contract"),
        pytest.param(TYPED + CLEARED, "HARROW LETTINGS GARAGE DEPOSIT 5521", id="another text"),
        pytest.param(
            TYPED + entry("2024-05-02", "", "-50.00", "Expenses:Hobby", payee="Harrow Lettings"),
            "HARROW LETTINGS FLAT 5521",
            id="a second account",
        ),
        pytest.param(weekly(30, "", "-45.00", "Expenses:House", payee="Harrow"), "HARROW EATS", id="one word"),
    ],
)
def test_a_doubt_keeps_a_typed_habit_from_being_sure(history, text):
    assert not propose(HABITS + history, line(text, "-50.00")).sure


def test_a_fixed_price_is_sure_at_a_payee_with_other_uses():
    history = HABITS + weekly(40, "OMNISTORE", "-4.99", "Expenses:Music")
    history += entry("2024-06-27", "OMNISTORE", "-61.00", "Expenses:House")
    assert propose(history, line("OMNISTORE", "-4.99")).sure
    assert not propose(history, line("OMNISTORE", "-6.20")).sure


@pytest.mark.parametrize("fickle", [0.05, 0.3, 0.7])
def test_confidence_is_calibrated_and_sure_lines_are_right_on_books_it_was_not_fitted_to(fickle):
    books = invented_books(3_000, shops=300, accounts=30, years=4, fickle=fickle, seed=11)
    examples = examples_on(CARD, books, Rules())
    outcomes = [
        (proposal, account(proposal) == example.account)
        for period in periods(books, examples, [example.entry.date for example in examples[1_000::200]])
        for proposal, example in zip(
            Categoriser(period.books, Rules()).propose(period.lines), period.examples, strict=True
        )
    ]
    sure = [right for proposal, right in outcomes if proposal.sure]
    assert len(sure) > len(outcomes) / 20 and sure.count(False) <= len(sure) / 100
    assert abs(sum(proposal.confidence - right for proposal, right in outcomes)) < len(outcomes) * 0.06
