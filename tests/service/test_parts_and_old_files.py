"""Two cardholders' files, discarded statements and old downloads, from the statement to the ledger."""

import pytest

from ledger_agents.service import undo
from tests.service.helpers import statement
from tests.service.test_doubtful_lines import LATER, RULES, WEEK, amounts, approve_all, asked, june, ofx, say

COFFEE = WEEK[3]
HIS = (WEEK[0], WEEK[2], WEEK[4], LATER)
HERS = tuple(
    f"2025-06-{day},ELM BISTRO,-{cost}" for day, cost in (("01", 19.22), ("06", 71.13), ("11", 8.47), (17, 130.59))
)
HOLD = "2025-06-07,PUMP HOLD FUEL,-99.17"


@pytest.fixture(autouse=True)
def rules(client):
    client.set_rules(RULES)


def hand_in(client, *rows, apply="sure"):
    return client.reconcile(statement(*sorted(rows)), apply=apply)


def test_a_line_that_neither_cardholders_later_file_lists_is_asked_about(client):
    hand_in(client, HOLD)
    hand_in(client, *HIS)
    assert not client.waiting()
    hand_in(client, *HERS)
    assert [each.answer for each in asked(client).question.answers] == ["keep", "remove"]
    say(client, "remove")
    approve_all(client)
    assert june(client) == amounts(*HIS, *HERS)


def test_the_only_other_line_of_a_file_of_coffees_is_asked_about_when_it_is_gone(client):
    coffees = ("2025-06-03,JUNIPER COFFEE,-4.00", "2025-06-04,JUNIPER COFFEE,-4.00")
    first, gone = "2025-06-01,COMET FUEL,-16.37", "2025-06-02,Elm Bistro Leeds,-80.85"
    hand_in(client, first, *coffees)
    hand_in(client, gone, *(row.replace("JUNIPER COFFEE", "Juniper Coffee Leeds") for row in coffees))
    hand_in(client, *coffees, *HERS[1:])
    hand_in(client, first, *coffees, WEEK[4], "2025-06-10,COMET FUEL,-85.17", LATER, "2025-06-20,COMET FUEL,-89.31")
    assert [str(p.lines[0].amount) for p in client.waiting() if p.question and "take it back" in p.question.text] == [
        "-80.85"
    ]


def test_a_twin_that_begins_a_file_is_asked_about_although_a_later_coffee_could_be_that_days(client):
    coffee, twin = "2025-06-{:02},JUNIPER COFFEE,-4.00".format, "2025-06-03,ELM BISTRO,-72.09"
    earlier = ("2025-06-01,COMET FUEL,-56.31", "2025-06-02,COMET FUEL,-70.03", coffee(2), coffee(2), coffee(3), twin)
    client.reconcile(statement(*earlier), apply="all")
    client.reconcile(statement(twin, "2025-06-03,HARBOUR TRUST,-76.53", coffee(4), name="new.csv"), apply="sure")
    assert "-72.09" in [str(each.lines[0].amount) for each in client.waiting() if each.question]


def test_a_coffee_does_not_become_the_other_cardholders_discarded_coffee(client):
    hand_in(client, *HIS, COFFEE, apply="none")
    client.approve(client.waiting()[0])
    undo.discard(client.ledger, None, "ann")
    hand_in(client, *HERS, COFFEE)
    hand_in(client, *HIS, COFFEE)
    approve_all(client)
    assert june(client) == amounts(*HIS, *HERS, COFFEE, COFFEE)


def test_a_coffee_is_compared_with_its_own_cardholders_and_not_with_the_others(client):
    second = "2025-06-12,JUNIPER COFFEE,-4.00"
    hand_in(client, COFFEE, "2025-06-09,JUNIPER COFFEE,-4.00")
    hand_in(client, *HERS[:3])
    hand_in(client, *HIS, COFFEE, second, "2025-06-14,JUNIPER COFFEE,-4.00", apply="none")
    hand_in(client, *HERS, COFFEE, "2025-06-09,JUNIPER COFFEE,-4.00", second, "2025-06-14,JUNIPER COFFEE,-4.00")
    questions = [each.question for each in client.waiting() if each.question and each.lines[0].date.day == 5]
    assert questions and all(question.entry for question in questions)


def test_a_file_of_one_coffee_from_the_middle_of_another_file_is_asked_about(client):
    hand_in(client, *HIS, COFFEE)
    hand_in(client, COFFEE)
    say(client, "different")
    approve_all(client)
    assert june(client) == amounts(*HIS, COFFEE, COFFEE)


def test_a_removal_that_was_discarded_is_proposed_again_by_the_next_statement(client):
    hand_in(client, *WEEK, HOLD)
    hand_in(client, *WEEK, LATER)
    undo.discard(client.ledger, None, "ann")
    hand_in(client, *WEEK, LATER, HERS[3])
    assert asked(client).action == "remove"
    approve_all(client)
    assert june(client) == amounts(*WEEK, LATER, HERS[3])


def test_a_line_that_is_gone_from_the_first_day_is_asked_about_if_the_line_before_it_returns(client):
    client.reconcile(
        statement("2025-06-02,Comet Fuel Leeds,-41.37", "2025-06-02,Elm Bistro Leeds,-10.45"), apply="sure"
    )
    hand_in(client, *WEEK)
    assert [str(p.lines[0].amount) for p in client.waiting() if p.question and "take it back" in p.question.text] == [
        "-10.45"
    ]


def test_fares_keep_their_days_in_a_format_that_dates_other_purchases_later(client):
    def fares(text, *days):
        return [f"2025-06-{day:02},{text},-2.80" for day in days]

    def purchases(text, lag):
        return [f"2025-06-{day + lag:02},{text},-{day}1.37" for day in range(1, 9)]

    days = (3, 4, 5, 5, 6, 7, 7, 8, 8, 9)
    hand_in(client, *purchases("Comet Fuel Leeds", 0), *fares("Tram Coffee Leeds", *days))
    run = hand_in(client, *purchases("COMET FUEL", 1), *fares("TRAM COFFEE", *days, 11, 11, 12), LATER, apply="all")
    assert [line.date.day for line in run.lines if line.action == "new"] == [11, 11, 12, 16]


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize(("balance", "is_explained"), [("706.33", True), ("700.00", False)])
def test_an_old_file_shows_no_difference_for_what_the_bank_has_corrected(client, is_first, balance, is_explained):
    old = ofx("02 -41.37 A900001 COMET FUEL", "03 -52.30 A900002 ELM BISTRO", period=("01", "05"), balance=balance)
    corrections = (
        "18 -14.37 A900007 COMET FUEL<CORRECTFITID>A900001<CORRECTACTION>REPLACE",
        "19 -52.30 A900008 ELM BISTRO<CORRECTFITID>A900002<CORRECTACTION>DELETE",
    )
    for each in [old] * is_first + [ofx(*corrections, period=("17", "20"))]:
        client.reconcile(each, apply="all")
    text = client.text
    (account,) = client.reconcile(old, apply="all").accounts
    assert (account.difference is None, account.proved, client.text) == (is_explained, False, text)
    assert ("corrected since" in " ".join(account.unproved)) == is_explained


def test_a_coffee_is_asked_about_if_the_only_other_line_of_its_file_returns_with_another_amount(client):
    hand_in(client, "2025-06-05,ELM BISTRO,-52.11", COFFEE)
    hand_in(client, *HIS, "2025-06-05,ELM BISTRO,-58.87", COFFEE)
    assert "-4.00" in [str(each.lines[0].amount) for each in client.waiting() if each.question]


def download(rows, series="", *, has_ids=True):
    """Rows are `DAY AMOUNT TEXT`. Gives OFX whose ids begin with `series`, or CSV without ids."""
    fields = [row.split(" ", 2) for row in rows]
    if not has_ids:
        return statement(*(f"2025-06-{day},{text},{amount}" for day, amount, text in fields))
    numbered = (f"{day} {amount} {series}{day}{amount[1:].replace('.', '')}0 {text}" for day, amount, text in fields)
    return ofx(*numbered, period=(fields[0][0], fields[-1][0]))


COFFEES = ("07 -4.00 JUNIPER COFFEE", "09 -4.00 JUNIPER COFFEE")


def booked_or_waiting(client):
    return june(client) + [str(line.amount) for each in client.waiting() for line in each.lines]


def discard_all_but(client, text):
    client.approve(next(each for each in client.waiting() if text in each.lines[0].description))
    undo.discard(client.ledger, None, "ann")


@pytest.mark.parametrize("has_ids", [True, False])
def test_daily_coffees_do_not_make_a_short_discarded_file_the_other_cardholders(client, has_ids):
    his = sorted((*COFFEES, "08 -82.43 COMET FUEL", "12 -32.87 LINDEN GROCER"))
    hers = sorted((*COFFEES, "04 -12.55 OAK PHARMACY", "12 -68.05 PLUM BAKERY"))
    client.reconcile(download(his, "H", has_ids=has_ids), apply="none")
    discard_all_but(client, "COMET")
    client.reconcile(download(hers, "S", has_ids=has_ids), apply="all")
    client.reconcile(download([*his, "15 -73.71 LINDEN GROCER"], "H", has_ids=has_ids), apply="sure")
    assert booked_or_waiting(client).count("-4.00") == 4


@pytest.mark.parametrize("has_ids", [True, False])
def test_discarded_coffees_that_return_under_new_ids_are_not_doubled_unattended(client, has_ids):
    old = download(sorted((*COFFEES, "02 -41.37 COMET FUEL", "08 -50.00 ELM BISTRO")), "A", has_ids=has_ids)
    client.reconcile(old, apply="none")
    discard_all_but(client, "COMET")
    client.reconcile(download(sorted((*COFFEES, "08 -57.50 ELM BISTRO")), "B", has_ids=has_ids), apply="all")
    client.reconcile(old, apply="sure")
    assert june(client).count("-4.00") == 2


def test_one_shared_coffee_does_not_make_a_discarded_day_the_other_cardholders(client):
    his, hers = (COFFEES[0], "07 -82.43 COMET FUEL"), (COFFEES[0], "07 -68.05 PLUM BAKERY")
    client.reconcile(download(his, "H"), apply="none")
    discard_all_but(client, "COMET")
    client.reconcile(download(hers, "S"), apply="all")
    client.reconcile(download(his, "H"), apply="sure")
    assert booked_or_waiting(client).count("-4.00") == 2


def test_a_coffee_that_broke_off_is_not_completed_by_the_other_cardholders_file(client):
    his = ("01 -51.11 COMET FUEL", "02 -82.39 PLUM BAKERY", "05 -40.08 ELM BISTRO", COFFEES[0])
    hers = ("02 -62.91 MILLER HARDWARE", "05 -36.89 MILLER HARDWARE", "07 -26.98 OAK PHARMACY", COFFEES[0])
    hers_later = ("09 -36.67 MILLER HARDWARE", "12 -59.59 HARBOUR BOOKS")
    cut = download(his, has_ids=False)
    client.reconcile(cut.replace(data=cut.data[:-1]), apply="sure")
    client.reconcile(download(hers_later, has_ids=False), apply="sure")
    for rows in ((*hers, *hers_later), (*his, "16 -51.17 OAK PHARMACY")):
        client.reconcile(download(rows, has_ids=False), apply="sure")
    assert booked_or_waiting(client).count("-4.00") == 2


@pytest.mark.parametrize(("stated", "in_table"), [("-50.00", "-57.50"), ("-57.50", "-50.00")])
def test_a_tip_stands_where_a_table_ends_before_the_day_that_an_earlier_file_states(client, stated, in_table):
    rows = ("02 -41.37 A900001 COMET FUEL", f"03 {stated} A900002 ELM BISTRO", "04 -26.29 A900003 OAK PHARMACY")
    client.reconcile(ofx(*rows, period=("01", "05")), apply="all")
    table = ("2025-06-02,COMET FUEL,-41.37", f"2025-06-03,ELM BISTRO,{in_table}", "2025-06-04,OAK PHARMACY,-26.29")
    hand_in(client, *table)
    say(client, "same")
    approve_all(client)
    assert june(client) == ["-26.29", "-41.37", "-57.50"]


def test_the_latest_statement_gives_the_amount_of_two_lines_that_a_person_says_are_one(client):
    def week(cost, *later):
        return ("2025-06-02,COMET FUEL,-41.37", f"2025-06-03,ELM BISTRO,{cost}", "2025-06-04,COMET FUEL,-26.29", *later)

    hand_in(client, *week("-50.00", "2025-06-05,COMET FUEL,-38.12"))
    hand_in(client, *week("-57.50"))  # an earlier week, downloaded later
    hand_in(client, *week("-57.50", "2025-06-05,COMET FUEL,-38.12", LATER))
    say(client, "same")
    approve_all(client)
    assert june(client) == amounts(*week("-57.50", "2025-06-05,COMET FUEL,-38.12", LATER))


def test_an_equal_purchase_with_another_lasting_id_is_asked_about(client):
    earlier = ("01 -13.95 COMET FUEL", "03 -59.87 COMET FUEL", "04 -28.91 OAK PHARMACY", "06 -69.61 ELM BISTRO")
    hers = ofx("09 -39.57 S7024548 CITY CINEMA", "09 -81.19 S7022965 COMET FUEL", period=("02", "09"))
    client.reconcile(hers, apply="all")
    client.reconcile(download(earlier, has_ids=False), apply="all")
    client.reconcile(download((*earlier[1:], "09 -39.57 CITY CINEMA", "10 -54.31 ELM BISTRO"), "H"))
    assert "-39.57" in [str(each.lines[0].amount) for each in client.waiting() if each.question]
