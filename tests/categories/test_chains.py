"""Lines from shops that the ledger has never seen."""

import tomllib
from pathlib import Path

import pytest

from ledger_agents.categories.categorize import Categoriser
from ledger_agents.domain.rules import Rules
from tests.categories.helpers import BANK, HABITS, account, line, propose, weekly
from tests.support import books_from

COUNTRIES = tomllib.loads(Path(__file__).with_name("chain_lines.toml").read_text())


def wrong_lines(country):
    chart = [BANK, *country["others"], *country["lines"]]
    categoriser = Categoriser(books_from("".join(f"2020-01-01 open {name}\n" for name in chart)), Rules())
    meant = {text: name for name, texts in country["lines"].items() for text in texts}
    proposals = categoriser.propose([line(text).replace(currency=country["currency"]) for text in meant])
    assert not any(proposal.sure for proposal in proposals)
    first = {p.lines[0].description: p.suggestions[0].account if p.suggestions else None for p in proposals}
    return {text: first[text] for text in meant if first[text] != meant[text]}


@pytest.mark.parametrize("country", COUNTRIES)
def test_a_usual_chart_without_history_takes_four_in_five_lines_from_chains(country):
    assert len(wrong := wrong_lines(COUNTRIES[country])) <= 8, wrong


def test_a_new_chain_goes_where_the_ledger_books_its_kind_whatever_the_account_is_called():
    shops = ("LIDL {}", "ALDI {}", "REWE {}")
    history = HABITS + "".join(weekly(4, shop, "-20.00", "Expenses:Hobby") for shop in shops)
    proposal = propose(history, line("EDEKA 4412", "-21.00"))
    assert (account(proposal), proposal.sure) == ("Expenses:Hobby", False)
    assert proposal.reason == "No similar entry. It looks like a grocer, which suits Expenses:Hobby"


def test_the_users_own_habit_beats_the_chains_kind():
    assert (
        account(propose(HABITS + weekly(8, "LIDL {}", "-20.00", "Expenses:Music"), line("LIDL 9"))) == "Expenses:Music"
    )


@pytest.mark.parametrize("text", ["JOHN NEXT 4471", "WAGES SHELL COMPANY", "KROGER 0418"])
def test_a_short_name_is_no_chain_inside_a_text_or_in_another_country(text):
    assert "looks like" not in propose(HABITS, line(text)).reason


def test_a_guess_without_evidence_says_so():
    assert propose(HABITS, line("ZIRBENHOF OBERGURGL")).reason.endswith("is only a guess")
