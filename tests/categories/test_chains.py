"""Lines from shops that the ledger has never seen."""

import tomllib
from pathlib import Path

import pytest

from ledger_agents.categories.categorize import Categoriser
from ledger_agents.domain.rules import Rules
from tests.categories.helpers import BANK, HABITS, account, categoriser, line, propose, weekly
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
    assert proposal.reason == "No similar entry. It looks like a grocer, and you have booked others to Expenses:Hobby"


def test_the_users_own_habit_beats_the_chains_kind():
    assert (
        account(propose(HABITS + weekly(8, "LIDL {}", "-20.00", "Expenses:Music"), line("LIDL 9"))) == "Expenses:Music"
    )


@pytest.mark.parametrize("text", ["JOHN NEXT 4471", "WAGES SHELL COMPANY", "KROGER 0418"])
def test_a_short_name_is_no_chain_inside_a_text_or_in_another_country(text):
    assert "looks like" not in propose(HABITS, line(text)).reason


def test_a_guess_without_evidence_says_so():
    assert propose(HABITS, line("ZIRBENHOF OBERGURGL")).reason.endswith("is only a guess")


def opened(*names):
    return "".join(f"2015-01-01 open Expenses:{name}\n" for name in names)


BUSY = HABITS + "".join(weekly(2, name, "-25.00", "Expenses:House") for name in ("ABLEX", "BORKUM", "CRUMB", "DAXO"))
UNUSED = categoriser(BUSY, opened("Travel", "EatingOut", "Health", "Car", "Insurance:Health", "Insurance:Travel"))


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("HOTEL ALPENBLICK ISCHGL", "Travel"),
        ("SPORTHOTEL SONNE", "Travel"),
        ("PARK HOTEL LINDAU", "Travel"),
        ("HOSTAL LA PLAZA", "Travel"),
        ("Café des Tilleuls", "EatingOut"),
        ("GASTHOF ZUR POST", "EatingOut"),
        ("MARKET STREET CAFE", "EatingOut"),
        ("PHARMACIE DU PORT", "Health"),
        ("STADTAPOTHEKE ULM", "Health"),
        ("PARKHAUS AM DOM", "Car"),
        ("PARCHEGGIO DUOMO", "Car"),
    ],
)
def test_a_trades_word_finds_an_unused_account_by_name_in_a_busy_ledger(text, meant):
    (proposal,) = UNUSED.propose([line(text, "-25.00")])
    assert (account(proposal), proposal.sure) == (f"Expenses:{meant}", False)
    assert "It looks like" in proposal.reason


def test_an_insurance_account_takes_no_shop_that_its_name_mentions():
    proposal = propose(BUSY + opened("Insurance:Health", "Reiseversicherung"), line("PHARMACIE DU PORT"))
    assert "Insurance" not in account(proposal) and proposal.reason.endswith("is only a guess")


def test_an_accounts_name_yields_to_where_the_ledger_books_the_trade():
    hotels = "".join(weekly(2, f"HOTEL {name}", "-90.00", "Expenses:Hobby") for name in ("ASTRA", "BELVUE", "CORSO"))
    assert account(propose(BUSY + opened("Travel") + hotels, line("SPORTHOTEL SONNE", "-90.00"))) == "Expenses:Hobby"


def test_a_shared_town_is_no_similar_entry():
    history = HABITS + weekly(3, "ZIMBA NORTH WALSHAM", "-10.00", "Expenses:Hobby")
    (hobby,) = (s for s in propose(history, line("KOLT NORTH WALSHAM")).suggestions if s.account == "Expenses:Hobby")
    assert hobby.reason.endswith("is only a guess")
    assert "ZIMBA NORTH WALSHAM" in propose(history, line("ZIMBA NORTH ELMHAM")).reason


def test_an_accounts_name_is_a_reason_only_if_a_word_is_shared():
    chart = opened("Pottery")
    assert propose(chart, line("VALE POTTERY")).reason.endswith('"pottery" in its text suggests Expenses:Pottery')
    assert propose(chart, line("LOTTERY")).reason.endswith("Expenses:Pottery is only a guess")
