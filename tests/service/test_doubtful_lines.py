"""Lines that come again, change or vanish, from the statement to the ledger."""

from decimal import Decimal
from itertools import accumulate

import pytest

from ledger_agents.domain.errors import Conflict, Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.service import approve
from ledger_agents.service import undo as withdraw
from ledger_agents.service.answer import answer
from ledger_agents.service.propose import propose
from tests.service.helpers import BANK, entry, statement

RULES = """categorize:
  - {description: "*COFFEE*", account: Expenses:Coffee}
  - {description: "*FUEL*", account: Expenses:Fuel}
  - {description: "*BISTRO*", account: Expenses:Gifts}
"""
WEEK = (
    "2025-06-02,COMET FUEL,-41.37",
    "2025-06-03,JUNIPER COFFEE,-4.00",
    "2025-06-04,COMET FUEL,-38.12",
    "2025-06-05,JUNIPER COFFEE,-4.00",
    "2025-06-08,COMET FUEL,-44.71",
)
DINNER, WITH_TIP, LATER = "2025-06-09,ELM BISTRO,-52.30", "2025-06-10,ELM BISTRO,-60.00", "2025-06-16,COMET FUEL,-33.33"


@pytest.fixture(autouse=True)
def rules(client):
    client.set_rules(RULES)


def ofx(*rows, period=("01", "20"), balance=None):
    """Each row is "DAY AMOUNT ID TEXT", and may end in more tags."""
    lines = "".join(
        "<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>202506{}<TRNAMT>{}<FITID>{}<NAME>{}</STMTTRN>".format(*row.split(maxsplit=3))
        for row in rows
    )
    closing = f"<LEDGERBAL><BALAMT>{balance}<DTASOF>202506{period[1]}</LEDGERBAL>" if balance else ""
    text = (
        "<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>USD<BANKACCTFROM><ACCTID>5501</BANKACCTFROM><BANKTRANLIST>"
        f"<DTSTART>202506{period[0]}<DTEND>202506{period[1]}{lines}</BANKTRANLIST>{closing}"
        "</STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>"
    )
    return Source("june.ofx", text.encode(), BANK)


def june(client):
    """The amounts of June's postings on the bank account."""
    books = client.ledger.books()
    assert not books.errors
    return sorted(str(e.postings[i].number) for e, i in books.postings[BANK] if e.date.month == 6)


def amounts(*rows):
    return sorted(row.split(",")[2] for row in rows)


def asked(client):
    (proposal,) = [each for each in client.waiting() if each.question]
    return proposal


def say(client, word):
    proposal = asked(client)
    answer(client.ledger, proposal.id, proposal.version, word, "ann")
    return proposal


def approve_all(client):
    return approve.approve_every(client.ledger, "all", "ann")


def cut_between_twins(client):
    client.reconcile(statement(*WEEK[:4]), apply="sure")
    client.reconcile(statement(WEEK[3], WEEK[4], LATER), apply="sure")


def test_a_twin_on_the_day_where_two_downloads_meet_waits_beside_its_entry(client):
    cut_between_twins(client)
    question = asked(client).question
    assert [each.answer for each in question.answers] == ["same", "different"]
    assert str(question.entry.date) == "2025-06-05"
    assert june(client) == amounts(*WEEK, LATER)


def test_writing_the_rest_of_its_file_does_not_settle_a_doubtful_line(client):
    cut_between_twins(client)
    client.type_in("\n; an edit, so that what waits is planned again\n")
    client.reconcile(statement(WEEK[3], WEEK[4], LATER), apply="sure")
    assert asked(client).status == "waiting"


@pytest.mark.parametrize(("word", "added"), [("same", []), ("different", [WEEK[3]])])
def test_an_answer_is_kept_when_the_file_comes_again(client, word, added):
    cut_between_twins(client)
    say(client, word)
    client.reconcile(statement(WEEK[3], WEEK[4], LATER), apply="sure")
    approve_all(client)
    again = client.reconcile(statement(WEEK[3], WEEK[4], LATER), apply="all")
    assert {line.status for line in again.lines} == {"known"}
    assert june(client) == amounts(*WEEK, LATER, *added)


@pytest.mark.parametrize("word", ["same", "different"])
def test_an_answer_can_be_taken_back(client, word):
    cut_between_twins(client)
    before = say(client, word)
    approve.reopen(client.ledger, [before.id], "ann")
    assert (asked(client).id, asked(client).version) == (before.id, before.version)


def test_the_reviewer_does_not_hold_a_line_for_the_doubt_that_a_person_has_settled(client):
    cut_between_twins(client)
    say(client, "different")
    assert [(each.action, each.findings) for each in client.waiting()] == [("new", ())]


def test_approving_takes_the_likelier_answer_and_can_be_taken_back(client):
    cut_between_twins(client)
    text, proposal = client.text, asked(client)
    client.approve(proposal)
    assert (client.waiting(), client.text) == ([], text)
    approve.reopen(client.ledger, [proposal.id], "ann")
    assert asked(client).id == proposal.id


def test_an_answer_must_fit_its_question(client):
    cut_between_twins(client)
    with pytest.raises(Refusal, match="Answer same or different"):
        say(client, "remove")


def test_a_later_statement_that_lists_both_twins_answers_the_question(client):
    cut_between_twins(client)
    client.reconcile(statement(*WEEK[:4], *WEEK[3:], LATER), apply="sure")
    assert not any(each.question for each in client.waiting())
    approve_all(client)
    assert june(client) == amounts(*WEEK, WEEK[3], LATER)


def test_running_balances_show_that_a_twin_is_new_even_without_the_earlier_statement(client):
    client.type_in(
        '\n2025-06-05 * "Juniper Coffee" ""\n  Assets:Bank  -4.00 USD\n    date: 2025-06-05\n'
        '    source_desc: "JUNIPER COFFEE"\n  Expenses:Coffee\n'
    )
    run = client.reconcile(statement(f"{WEEK[3]},792.00", f"{WEEK[4]},747.29"), apply="sure")
    assert [(line.action, line.question) for line in run.lines] == [("new", None)] * 2


@pytest.mark.parametrize("written", [True, False])
def test_a_tip_that_comes_later_ends_as_one_entry_at_the_banks_amount(client, written):
    client.reconcile(statement(*WEEK, DINNER), apply="sure" if written else "none")
    client.reconcile(statement(*WEEK[2:], WITH_TIP, LATER), apply="sure")
    assert asked(client).question.answers[0].answer == "same"
    assert not {"-52.30", "-60.00"} <= set(june(client))
    approve_all(client)
    assert (june(client), client.waiting()) == (amounts(*WEEK, WITH_TIP, LATER), [])
    assert client.balance("Expenses:Gifts") == "60.00"


def test_two_dinners_stay_two_if_a_person_says_so(client):
    client.reconcile(statement(*WEEK, DINNER), apply="sure")
    client.reconcile(statement(*WEEK[2:], WITH_TIP, LATER), apply="sure")
    say(client, "different")
    approve_all(client)
    assert june(client) == amounts(*WEEK, DINNER, WITH_TIP, LATER)


def test_undoing_an_approved_amendment_asks_its_question_again(client):
    client.reconcile(statement(*WEEK, DINNER), apply="sure")
    client.reconcile(statement(*WEEK[2:], WITH_TIP, LATER), apply="sure")
    text = client.text
    withdraw.undo(client.ledger, client.approve(asked(client)).commit, "ann")
    assert (client.text, asked(client).action) == (text, "amend")


def test_an_older_download_does_not_take_the_tip_off_again(client):
    client.reconcile(statement(*WEEK[2:], WITH_TIP.replace("06-10", "06-09"), LATER), apply="all")
    client.reconcile(statement(*WEEK, DINNER), apply="all")
    assert june(client) == amounts(*WEEK, WITH_TIP, LATER)


def test_an_id_proves_a_new_amount_without_a_question(client):
    client.reconcile(ofx("09 -52.30 A900001 ELM BISTRO", period=("01", "09")), apply="sure")
    (line,) = client.reconcile(ofx("09 -60.00 A900001 ELM BISTRO"), apply="sure").lines
    assert (line.action, line.status, line.question) == ("amend", "waiting", None)
    approve_all(client)
    assert june(client) == ["-60.00"]


@pytest.mark.parametrize("row", ["2025-06-10,ELM BISTRO,-52.30", "2025-06-09,ELM BISTRO LEEDS,-52.30"])
def test_a_new_date_or_text_goes_into_the_mark_unattended(client, row):
    client.reconcile(statement(*WEEK, DINNER), apply="sure")
    client.reconcile(statement(*WEEK, row, LATER), apply="sure")
    date, text, _ = row.split(",")
    assert f'date: {date}\n    source_desc: "{text}"' in client.text
    assert (june(client), client.waiting()) == (amounts(*WEEK, row, LATER), [])


def test_another_format_of_the_same_lines_changes_no_mark(client):
    client.reconcile(statement(*WEEK), apply="sure")
    text = client.text
    rows = (row.split(",") for row in WEEK)
    run = client.reconcile(ofx(*(f"{int(d[-2:]) + 2:02} {a} B7{d[-2:]}000 POS {t}" for d, t, a in rows)), apply="all")
    assert ({line.status for line in run.lines}, client.text) == ({"known"}, text)


@pytest.mark.parametrize("written", [True, False])
def test_a_line_that_a_later_statement_no_longer_lists_is_removed_once_approved(client, written):
    client.reconcile(statement(*WEEK, DINNER), apply="sure" if written else "none")
    run = client.reconcile(statement(*WEEK, LATER), apply="sure")
    assert [(each.action, str(each.lines[0].amount)) for each in run.other_proposals] == [("remove", "-52.30")]
    assert ("-52.30" in june(client)) == written
    approve_all(client)
    client.reconcile(statement(*WEEK, DINNER), apply="all")
    assert (june(client), client.waiting()) == (amounts(*WEEK, LATER), [])


def test_a_line_that_was_not_changed_after_all_is_asked_about_as_no_longer_listed(client):
    other_dinner = "2025-06-10,ELM BISTRO,-17.45"
    client.reconcile(statement(*WEEK, DINNER), apply="sure")
    client.reconcile(statement(*WEEK, other_dinner, LATER), apply="sure")
    say(client, "different")
    say(client, "remove")
    approve_all(client)
    assert june(client) == amounts(*WEEK, other_dinner, LATER)


@pytest.mark.parametrize("how", ["keep", "reject"])
def test_a_line_that_a_person_keeps_is_not_asked_about_again(client, how):
    client.reconcile(statement(*WEEK, DINNER), apply="sure")
    client.reconcile(statement(*WEEK, LATER), apply="sure")
    say(client, "keep") if how == "keep" else approve.reject(client.ledger, {asked(client).id: None}, "ann")
    client.reconcile(statement(*WEEK, LATER), apply="all")
    assert (june(client), client.waiting()) == (amounts(*WEEK, DINNER, LATER), [])


def test_a_written_removal_is_taken_back_by_undo_and_not_by_reopen(client):
    client.reconcile(statement(*WEEK, DINNER), apply="sure")
    client.reconcile(statement(*WEEK, LATER), apply="sure")
    text, proposal = client.text, asked(client)
    commit = client.approve(proposal).commit
    with pytest.raises(Conflict, match="Undo its commit"):
        approve.reopen(client.ledger, [proposal.id], "ann")
    withdraw.undo(client.ledger, commit, "ann")
    assert (client.text, asked(client).id) == (text, proposal.id)


def test_two_cardholders_who_always_have_coffee_together_lose_none_unattended(client):
    coffees = [f"2025-06-{day},JUNIPER COFFEE,-4.00" for day in ("03", "11", "18", "26")]
    client.reconcile(statement(*sorted([*coffees, WEEK[0], WEEK[2], LATER])), apply="sure")
    run = client.reconcile(statement(*sorted([*coffees, DINNER, "2025-06-27,COMET FUEL,-29.94"])), apply="sure")
    assert [line.status for line in run.lines if "COFFEE" in line.description] == ["waiting"] * 4


def test_a_file_that_begins_within_a_day_may_begin_between_twins_of_an_odd_amount(client):
    client.reconcile(statement(*WEEK, "2025-06-09,JUNIPER COFFEE,-4.00", DINNER), apply="sure")
    client.reconcile(statement(DINNER, LATER), apply="sure")
    assert str(asked(client).lines[0].amount) == "-52.30"


def test_a_second_cardholders_file_removes_nothing_and_loses_no_equal_purchase(client):
    hers = ("2025-06-01,ELM BISTRO,-71.19", WEEK[1], "2025-06-06,ELM BISTRO,-23.48", "2025-06-09,COMET FUEL,-29.94")
    client.reconcile(statement(*WEEK), apply="sure")
    client.reconcile(statement(*hers), apply="sure")
    assert asked(client).question.answers[0].answer == "different"
    approve_all(client)
    assert june(client) == amounts(*WEEK, *hers)


@pytest.mark.parametrize("written", [True, False])
def test_a_later_files_corrections_replace_and_delete_earlier_lines(client, written):
    first = ofx("02 -41.37 A900001 COMET FUEL", "03 -52.30 A900002 ELM BISTRO", period=("01", "05"))
    client.reconcile(first, apply="sure" if written else "none")
    corrections = (
        "18 -14.37 A900007 COMET FUEL<CORRECTFITID>A900001<CORRECTACTION>REPLACE",
        "19 -52.30 A900008 ELM BISTRO<CORRECTFITID>A900002<CORRECTACTION>DELETE",
    )
    client.reconcile(ofx(*corrections, period=("17", "20")))
    assert not any(each.question for each in client.waiting())
    approve_all(client)
    client.reconcile(first, apply="all")
    assert (june(client), client.waiting()) == (["-14.37"], [])


def test_instalments_with_one_date_and_id_are_separate_lines(client):
    for number in (1, 2, 3):
        client.reconcile(ofx(f"02 -83.33 A900001 ELM BISTRO PART {number}/6", period=("02", f"1{number}")), apply="all")
    assert june(client) == ["-83.33"] * 3


def test_a_cleared_amount_that_was_edited_by_hand_is_offered_its_correction(client):
    client.reconcile(statement(*WEEK, DINNER, LATER), apply="sure")
    client.main.write_text(client.text.replace("52.30", "25.30"))
    client.reconcile(statement(*WEEK, DINNER, LATER), apply="sure")
    assert [(each.action, each.sure) for each in client.waiting()] == [("amend", False)]
    approve_all(client)
    assert june(client) == amounts(*WEEK, DINNER, LATER)


def test_a_discarded_statement_corrects_nothing(client):
    client.reconcile(statement(*WEEK, DINNER))
    before = client.waiting()
    withdraw.discard(client.ledger, client.reconcile(statement(*WEEK, WITH_TIP, LATER)).run, "ann")
    client.reconcile(statement(*WEEK, DINNER))
    assert [(each.id, each.version) for each in client.waiting()] == [(each.id, each.version) for each in before]


def test_discarding_takes_an_answer_back(client):
    files = statement(*WEEK[:4]), statement(WEEK[3], WEEK[4], LATER, name="later.csv")
    client.reconcile(*files)
    say(client, "different")
    withdraw.discard(client.ledger, None, "ann")
    client.reconcile(*files, apply="sure")
    assert asked(client).status == "waiting"
    approve_all(client)
    assert june(client) == amounts(*WEEK, LATER)


def test_a_receipt_that_comes_after_its_tipped_line_is_held(client):
    client.reconcile(statement(WITH_TIP), apply="sure")
    run = propose(client.ledger, entry("2025-06-09", "Elm Bistro", "-52.30", "Expenses:Gifts"), True, "ann")
    assert ("duplicate" in {finding.rule for finding in run.findings}, run.applied) == (True, False)


def test_nothing_is_written_wholesale_while_a_cleared_entry_cannot_be_read(client):
    client.reconcile(statement(*WEEK), apply="sure")
    client.main.write_text(client.text.replace("-38.12 USD", "-38.12 USD oops"))
    text = client.text
    client.reconcile(statement(*WEEK, LATER), apply="all")
    approve_all(client)
    assert client.text == text


def test_a_line_from_before_a_proved_balance_is_held(client):
    client.reconcile(statement("2025-06-16,COMET FUEL,-33.33,766.67"), apply="sure")
    (line,) = client.reconcile(statement(DINNER), apply="sure").lines
    assert [finding.rule for finding in line.findings] == ["opens-difference"]


def balanced(*rows):
    balances = accumulate((Decimal(row.split(",")[2]) for row in rows), initial=Decimal("800.00"))
    return statement(*(f"{row},{balance}" for row, balance in zip(rows, list(balances)[1:], strict=True)))


@pytest.mark.parametrize("order", [1, -1], ids=["in order", "newest first"])
def test_a_hold_that_vanishes_and_moves_the_running_balances_ends_out_of_the_books(client, order):
    files = balanced(WEEK[0], "2025-06-03,BISTRO HOLD,-199.00", WEEK[3]), balanced(WEEK[0], WEEK[3], WEEK[4])
    for each in files[::order]:
        client.reconcile(each, apply="sure")
    assert asked(client).action == "remove"
    approve_all(client)
    assert june(client) == amounts(WEEK[0], WEEK[3], WEEK[4])


def test_corrections_that_come_before_their_originals_keep_them_out(client):
    corrections = (
        "18 -14.37 A900007 COMET FUEL<CORRECTFITID>A900001<CORRECTACTION>REPLACE",
        "19 -52.30 A900008 ELM BISTRO<CORRECTFITID>A900002<CORRECTACTION>DELETE",
    )
    client.reconcile(ofx(*corrections, period=("17", "20")), apply="all")
    client.reconcile(
        ofx("02 -41.37 A900001 COMET FUEL", "03 -52.30 A900002 ELM BISTRO", period=("01", "05")), apply="all"
    )
    assert (june(client), client.waiting()) == (["-14.37"], [])


def test_two_cardholders_short_files_are_followed_apart(client):
    fare, later_fare = WEEK[3], "2025-06-12,JUNIPER COFFEE,-4.00"
    his, hers = (WEEK[0], fare, WEEK[4]), ("2025-06-03,COMET FUEL,-19.22", fare, DINNER)
    client.reconcile(statement(*his), apply="sure")
    client.reconcile(statement(*hers), apply="sure")
    (twin,) = [each for each in client.waiting() if each.question and str(each.lines[0].amount) == "-4.00"]
    answer(client.ledger, twin.id, twin.version, "different", "ann")
    for rows in (hers, (*his[1:], later_fare, LATER), (DINNER, later_fare, "2025-06-17,ELM BISTRO,-40.11")):
        client.reconcile(statement(*rows), apply="all")
    assert june(client) == amounts(*his, *hers, later_fare, later_fare, LATER, ",,-40.11")


def test_pages_that_come_as_files_in_any_order_lose_no_equal_line(client):
    def page(number, opening, closing, *lines):
        rows = "".join(f":61:2506{day}06{day}D{amount}NMSCNONREF\n:86:{text}\n" for day, amount, text in lines)
        text = f":20:X\n:25:5501\n:28C:6/{number}\n:60{opening}\n{rows}:62{closing}\n-\n"
        return Source(f"{number}.sta", text.encode(), BANK)

    coffee = "05", "4,00", "JUNIPER COFFEE"
    for each in (
        page(1, "F:C250601USD800,00", "M:C250605USD754,63", ("02", "41,37", "COMET FUEL"), coffee),
        page(3, "M:C250605USD750,63", "F:C250608USD701,92", coffee, ("08", "44,71", "COMET FUEL")),
        page(2, "M:C250605USD754,63", "M:C250605USD750,63", coffee),
    ):
        client.reconcile(each, apply="sure")
    assert "broken-off" not in {finding.rule for each in client.waiting() for finding in each.findings}
    approve_all(client)
    assert june(client) == amounts(WEEK[0], *[WEEK[3]] * 3, WEEK[4])
    assert "balance Assets:Bank  701.92" in client.text


def test_a_line_that_was_rejected_because_it_broke_off_comes_again_whole(client):
    whole = statement(*WEEK, DINNER)
    client.reconcile(whole.replace(data=whole.data[:-3]), apply="sure")
    approve.reject(client.ledger, {each.id: None for each in client.waiting()}, "ann")
    client.reconcile(statement(*WEEK, DINNER, LATER), apply="all")
    assert june(client) == amounts(*WEEK, DINNER, LATER)


def test_an_equal_amount_days_later_is_new_where_the_running_balances_go_on(client):
    client.reconcile(statement("2025-06-10,COMET FUEL,-200.00,600.00", "2025-06-10,JUNIPER COFFEE,-4.00,596.00"))
    client.reconcile(statement("2025-06-10,ELM BISTRO,-40.65,555.35", "2025-06-12,COMET FUEL,-200.00,355.35"))
    approve_all(client)
    assert june(client).count("-200.00") == 2


@pytest.mark.parametrize("first_rows", [(DINNER,), ("2025-06-09,JUNIPER COFFEE,-4.00", DINNER)])
def test_a_file_that_repeats_only_a_part_of_the_day_on_which_it_begins_is_asked_about(client, first_rows):
    client.reconcile(statement(*WEEK, *first_rows, "2025-06-09,COMET FUEL,-77.91"), apply="sure")
    client.reconcile(statement(*first_rows, LATER), apply="sure")
    assert len([each for each in client.waiting() if each.question and each.question.other_line]) == len(first_rows)


@pytest.mark.parametrize("passed_on", ["2025-06-10", "2025-06-11"])
@pytest.mark.parametrize("apply", ["none", "all"])
def test_a_balance_that_comes_back_to_an_earlier_figure_drops_no_line(client, apply, passed_on):
    there_and_back = "2025-06-10,JUNIPER COFFEE,100.00,900.00", f"{passed_on},COMET FUEL,-100.00,800.00"
    overlap = "2025-06-14,COMET FUEL,-41.37,758.63", "2025-06-15,COMET FUEL,-17.21,741.42"
    client.reconcile(statement(*there_and_back, *overlap), apply=apply)
    client.reconcile(statement(*overlap, "2025-06-18,JUNIPER COFFEE,-4.00,737.42"), apply=apply)
    assert not any(proposal.question for proposal in client.waiting())
    approve_all(client)
    assert sorted(june(client)) == sorted(["100.00", "-100.00", "-41.37", "-17.21", "-4.00"])
