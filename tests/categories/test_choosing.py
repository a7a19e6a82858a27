import datetime as dt
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger_agents.categories.categorize import Categoriser
from ledger_agents.domain.rules import Rules
from tests.categories.helpers import BANK, HABITS, TODAY, account, categoriser, entry, line, others, propose, weekly
from tests.support import books_from

LEARNT = categoriser(HABITS)


def test_a_proposal_has_the_marked_bank_posting_and_cites_a_past_entry():
    bank_line = line("FENWICK LARDER 99120", "-28.40", bank_id="77")
    (proposal,) = LEARNT.propose([bank_line])
    bank, other = proposal.new_entry.postings
    assert (proposal.id, proposal.action, proposal.lines) == (bank_line.key, "new", (bank_line,))
    assert (bank.account, bank.number, bank.marks) == (BANK, Decimal("-28.40"), (bank_line.mark(),))
    assert (other.account, other.number) == ("Expenses:Food", Decimal("28.40"))
    assert proposal.reason == 'Booked to Expenses:Food the last 40 times, as in 2024-06-24 "Fenwick\'s"'


@pytest.mark.parametrize(
    "text", ["POS TINDER BOX CRAFTS 0412 LEEDS", "tinder box cra", "TINDERBOX*8F3K2", "TNDR BX CRFTS"]
)
def test_typed_history_is_found_from_the_banks_spelling(text):
    history = HABITS + weekly(3, "", "-14.00", "Expenses:Hobby", payee="Tinder Box Crafts")
    assert account(propose(history, line(text, "-22.15"))) == "Expenses:Hobby"


def test_a_typed_nickname_is_found_by_its_amount():
    history = HABITS + weekly(9, "", "-640.00", "Expenses:House", payee="Old Tom")
    assert account(propose(history, line("SO 2291 BRACKWELL", "-640.00"))) == "Expenses:House"


def test_the_name_outweighs_the_words_that_many_lines_share():
    shared = "CARD PAYMENT CONTACTLESS TO "
    history = "".join(weekly(6, shared + name, "-10.00", "Expenses:Food") for name in ("ALDER", "BIRCH", "CEDAR"))
    history += weekly(2, shared + "ZEPHYR KITES", "-10.00", "Expenses:Hobby")
    assert account(propose(history, line(shared + "ZEPHYR KITES"))) == "Expenses:Hobby"


def test_the_amount_tells_one_payees_accounts_apart():
    history = weekly(8, "OMNISTORE", "-4.99", "Expenses:Music") + weekly(8, "OMNISTORE", "-61.00", "Expenses:House")
    proposals = categoriser(history).propose([line("OMNISTORE", "-4.99"), line("OMNISTORE", "-58.00")])
    assert [account(p) for p in proposals] == ["Expenses:Music", "Expenses:House"]


def test_the_direction_tells_one_payees_accounts_apart():
    history = weekly(5, "INTEREST", "-3.00", "Expenses:Interest") + weekly(5, "INTEREST", "8.00", "Income:Wages")
    proposals = categoriser(history).propose([line("INTEREST", "-7.00"), line("INTEREST", "4.00")])
    assert [account(p) for p in proposals] == ["Expenses:Interest", "Income:Wages"]


def test_a_changed_habit_is_followed():
    old = weekly(20, "MARLOW DEPOT", "-20.00", "Expenses:House", until=TODAY - dt.timedelta(days=300))
    history = old + weekly(6, "MARLOW DEPOT", "-20.00", "Expenses:Hobby")
    assert account(propose(history, line("MARLOW DEPOT", "-20.00"))) == "Expenses:Hobby"


def test_an_account_that_shares_payees_with_the_usual_one_comes_second():
    history = weekly(6, "MARLOW DEPOT", "-20.00", "Expenses:House", until=TODAY - dt.timedelta(weeks=30))
    for shop, other in (("ABLEX", "KORRIN"), ("BORKUM", "LUMLEY"), ("CRUMB", "NESTOR")):
        history += weekly(3, shop, "-20.00", "Expenses:House", until=TODAY - dt.timedelta(weeks=30))
        history += weekly(3, other, "-20.00", "Expenses:Food", until=TODAY - dt.timedelta(weeks=30))
        history += weekly(3, shop, "-20.00", "Expenses:Tax") + weekly(3, other, "-20.00", "Expenses:Hobby")
    suggested = [s.account for s in propose(history, line("MARLOW DEPOT", "-20.00")).suggestions]
    assert set(suggested[:2]) == {"Expenses:House", "Expenses:Tax"}


def test_round_and_odd_amounts_tell_accounts_apart_for_a_new_payee():
    history = "".join(
        entry(TODAY - dt.timedelta(days), "ABLEX", f"-{15 + days % 3 * 5}.00", "Expenses:Tax")
        + entry(TODAY - dt.timedelta(days), "BORKUM", f"-{15 + days % 3 * 5}.{days % 7}3", "Expenses:Hobby")
        for days in range(1, 30)
    )
    assert account(propose(history, line("XYZZY", "-30.00"))) == "Expenses:Tax"
    assert account(propose(history, line("XYZZY", "-30.47"))) == "Expenses:Hobby"


def test_a_shops_trade_suggests_an_account_that_was_never_used():
    lodging, hotel = "2015-01-01 open Expenses:Lodging\n", line("HOTEL ASTRAEA", "-90")
    assert account(propose(lodging, hotel)) == "Expenses:Lodging"
    assert "Expenses:Lodging" in [s.account for s in propose(HABITS + lodging, hotel).suggestions[:2]]


def test_unknown_text_gets_a_weak_guess_that_says_so():
    (proposal,) = LEARNT.propose([line("XYZZY 12")])
    assert proposal.suggestions and proposal.confidence < 0.6 and proposal.reason.endswith("is only a guess")


def test_with_no_history_a_line_waits_or_goes_to_the_placeholder():
    waiting, parked = propose("", line("XYZZY")), propose("", line("XYZZY"), placeholder="Expenses:Unsorted")
    assert (waiting.needs_account, others(waiting), waiting.suggestions) == (True, {}, ())
    assert (parked.needs_account, account(parked), parked.sure) == (False, "Expenses:Unsorted", False)


def test_an_empty_file_is_a_ledger_too():
    (proposal,) = Categoriser(books_from(""), Rules()).propose([line("XYZZY")])
    assert proposal.needs_account


def test_guesses_and_placeholders_teach_nothing():
    history = weekly(9, "XYZZY", "-10.00", "Expenses:Hobby", flag="!") + weekly(
        9, "XYZZY", "-10.00", "Expenses:Unsorted"
    )
    assert propose(history, line("XYZZY"), placeholder="Expenses:Unsorted").suggestions == ()


@pytest.mark.parametrize(
    ("text", "rules", "details"),
    [
        ("2024-06-30 close Expenses:Music\n", {}, {}),
        ("", {"chart": [{"accounts": "Expenses:Music", "postable": False}]}, {}),
        ("", {}, {"account": "Expenses:Music"}),
    ],
)
def test_an_account_that_cannot_be_posted_to_is_not_offered(text, rules, details):
    proposal = propose(HABITS + text, line("QUAVER STREAMING 1", "-9.00", **details), **rules)
    assert proposal.suggestions and "Expenses:Music" not in {s.account for s in proposal.suggestions}
    assert proposal.confidence < 0.5 and not proposal.sure


def test_an_account_in_another_currency_is_not_offered():
    history = "2015-01-01 open Expenses:Tolls EUR\n" + weekly(5, "BRIDGE TOLL", "-3.00", "Expenses:Tolls")
    assert propose(history, line("BRIDGE TOLL").replace(currency="CHF")).suggestions == ()


def test_a_transfer_is_guessed_only_from_an_entry_like_it():
    learnt = categoriser(weekly(30, "MOVE TO RESERVE", "-50.00", "Assets:Reserve"))
    known, unknown = learnt.propose([line("MOVE TO RESERVE", "-50.00"), line("RESTORE OVEN CO", "-50.00")])
    assert account(known) == "Assets:Reserve" and unknown.needs_account


def test_a_refund_goes_to_its_purchases_account():
    history = weekly(20, "OMNISTORE", "-20.00", "Expenses:House") + entry(
        "2024-05-02", "OMNISTORE", "-77.31", "Expenses:Hobby"
    )
    proposal = propose(HABITS + history, line("REFUND OMNISTORE", "77.31"))
    assert others(proposal) == {"Expenses:Hobby": "-77.31"} and proposal.reason.startswith("Pays back 2024-05-02")


def test_a_refund_follows_a_purchase_in_the_same_statement():
    learnt = categoriser(HABITS, categorize=[{"description": "KITE*", "account": "Expenses:Hobby"}])
    refund, _ = learnt.propose(
        [line("RETURN KITE LOFT", "45.00", TODAY + dt.timedelta(2)), line("KITE LOFT", "-45.00")]
    )
    assert others(refund) == {"Expenses:Hobby": "-45.00"} and not refund.sure


def test_an_importers_account_goes_first_unless_it_is_a_placeholder():
    told = propose(HABITS, line("FENWICK LARDER", suggested=("Expenses:House",)))
    assert [s.account for s in told.suggestions[:2]] == ["Expenses:House", "Expenses:Food"] and not told.sure
    parked = propose(HABITS, line("FENWICK LARDER", suggested=("Expenses:Unsorted",)), placeholder="Expenses:Unsorted")
    assert account(parked) == "Expenses:Food"


def test_a_revision_takes_the_next_account_and_says_why():
    bank_line = line("FENWICK LARDER 1", "-31.00")
    (proposal,) = LEARNT.propose([bank_line], avoid={bank_line.key: frozenset({"Expenses:Food"})})
    assert account(proposal) != "Expenses:Food" and not proposal.sure
    assert proposal.reason.startswith("The reviewer refused Expenses:Food. ")


def test_a_line_is_judged_the_same_alone_as_in_a_long_statement():
    lines = [line(f"FENWICK {'LARDER' * (n % 2)} {n}", f"-{n + 1}.00") for n in range(150)]
    assert LEARNT.propose(lines)[-3:] == [LEARNT.propose([each])[0] for each in lines[-3:]]


@given(st.text(max_size=300), st.decimals(-(10**12), 10**12, places=2), st.dates())
def test_any_line_gets_a_balanced_entry_and_ranked_confidences(text, amount, date):
    (proposal,) = LEARNT.propose([line(text, amount, date)])
    confidences = [s.confidence for s in proposal.suggestions]
    assert proposal.needs_account or sum(leg.number for leg in proposal.new_entry.postings) == 0
    assert confidences == sorted(confidences, reverse=True) and 0 <= sum(confidences) <= 1.003


def test_an_importers_account_is_more_than_a_guess_when_the_guess_agrees():
    guessed = account(propose(HABITS, line("XQZ")))
    told = propose(HABITS, line("XQZ", suggested=(guessed,)))
    assert (told.reason, told.confidence) == (f"Your importer chose {guessed}", 0.8)


def test_the_reason_names_an_importers_account_that_cannot_be_posted_to():
    assert "Expenses:Kites, which cannot" in propose(HABITS, line("XQZ", suggested=("Expenses:Kites",))).reason


def test_a_cash_machine_fills_a_cash_account_that_has_no_entries_yet():
    assert account(propose("2015-01-01 open Assets:Cash\n", line("ATM WITHDRAWAL", "-100.00"))) == "Assets:Cash"


def test_a_returned_debit_pays_back_the_latest_one_though_that_is_not_written_yet():
    _, returned = LEARNT.propose([line("QUAVER STREAMING", "-9.00"), line("QUAVER STREAMING RETURNED", "9.00")])
    assert returned.reason.startswith("Pays back 2024-07-01")


SPENDING = weekly(9, "BRKWL EST {}", "-2000.00", "Expenses:House")


def test_money_from_a_stranger_is_not_guessed_to_an_expense():
    assert propose(SPENDING, line("OTTO KRANZ", "2000.00")).needs_account
    assert [s.account for s in propose(HABITS + SPENDING, line("OTTO KRANZ", "2000.00")).suggestions] == [
        "Income:Wages"
    ]


def test_money_to_a_stranger_is_not_guessed_to_income():
    assert propose(weekly(9, "ORBIT LABS {}", "700.00", "Income:Wages"), line("OTTO KRANZ", "-700.00")).needs_account


def test_money_from_a_known_shop_goes_to_its_expense():
    assert account(propose(HABITS + SPENDING, line("BRKWL EST 7", "55.00"))) == "Expenses:House"


def test_money_from_a_stranger_is_a_refund_on_an_account_that_mostly_gets_refunds():
    history = SPENDING + weekly(3, "MARLOW DEPOT {}", "20.00", "Expenses:House")
    assert account(propose(history, line("OTTO KRANZ", "25.00"))) == "Expenses:House"


def test_a_reason_counts_an_entry_with_two_of_the_users_accounts_once():
    history = weekly(4, "", "700.00", "Assets:Reserve 50.00 EUR", "Income:Wages", payee="Orbit Labs")
    assert propose(history, line("ORBIT LABS PAYROLL LEEDS", "700.00")).reason.startswith("4 of 4 similar entries")
