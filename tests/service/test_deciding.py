from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger_agents.domain.errors import Conflict, NotFound, Refusal
from ledger_agents.service import approve as decide
from ledger_agents.service import review
from ledger_agents.service import undo as withdraw
from ledger_agents.service.audit_trace import trace
from ledger_agents.service.edit import open_account
from ledger_agents.service.propose import propose
from ledger_agents.service.save_rule import pattern_for, save_rule
from ledger_agents.service.workspace import Workspace
from ledger_agents.store import statements
from tests.service.helpers import BANK, COFFEE, FUEL, LEDGER, entry, statement

WITH_BALANCES = statement(COFFEE + ",796.00", FUEL + ",766.00")
TYPED_COFFEE = entry("2025-06-02", "Juniper Coffee", "-4.00", "Expenses:Coffee")


def accounts_of(proposal):
    return [posting.account for posting in proposal.entries[0].postings[1:]]


def test_approval_works_after_a_restart_and_the_last_line_brings_the_assertion(desk):
    desk.reconcile(WITH_BALANCES)
    coffee, fuel = desk.waiting()
    with closing(Workspace.open()) as restarted:
        decide.approve(restarted.at(desk.main), {fuel.id: None}, "ann")
    assert "2025-06-10 balance" not in desk.text
    diff = review.diff_of(desk.ledger, coffee.id)
    assert desk.approve(coffee).diff == diff
    assert "2025-06-10 balance Assets:Bank" in desk.text
    (standing,) = statements.account_statuses(desk.ledger.store, desk.ledger.main)
    assert (str(standing.reconciled_through), standing.written.difference) == ("2025-06-09", 0)


def test_a_line_that_was_typed_in_meanwhile_is_not_booked_twice(desk):
    desk.reconcile(statement(COFFEE))
    (seen,) = desk.waiting()
    desk.type_in(TYPED_COFFEE)
    with pytest.raises(Conflict, match="changed"):
        desk.approve(seen)
    desk.approve(*desk.waiting())
    assert desk.balance(BANK) == "796.00"


def test_an_unrelated_edit_meanwhile_is_kept_and_stops_nothing(desk):
    desk.type_in(TYPED_COFFEE)
    desk.reconcile(statement(COFFEE))
    (seen,) = desk.waiting()
    desk.main.write_text("; a new heading\n" + desk.text)
    assert desk.approve(seen).commit
    assert desk.text.startswith("; a new heading")


def test_nothing_is_decided_twice_and_no_one_approves_a_block(desk):
    desk.set_rules("chart:\n  - {accounts: Expenses:Fuel, max_amount: 20 USD}\n")
    desk.reconcile(statement(COFFEE, FUEL))
    coffee, fuel = desk.waiting()
    desk.approve(coffee)
    for proposal, words in ((coffee, "already applied by ann"), (fuel, "no one can approve")):
        with pytest.raises(Conflict, match=words):
            desk.approve(proposal)
    desk.set_rules("")
    assert desk.waiting()[0].status == "waiting"


def test_a_rejection_is_remembered_until_it_is_taken_back(desk):
    desk.reconcile(statement(COFFEE, FUEL))
    coffee, _ = desk.waiting()
    decide.reject(desk.ledger, {coffee.id: coffee.version}, "ann")
    run = desk.reconcile(statement(COFFEE, FUEL, name="again.csv"), apply="all")
    assert [line.status for line in run.lines] == ["rejected", "applied"]
    desk.approve(*decide.reopen(desk.ledger, [coffee.id], "ann").proposals)
    assert desk.balance(BANK) == "766.00"


def test_a_discarded_statement_leaves_no_trace_and_can_be_handed_in_again(desk):
    first = desk.reconcile(statement(COFFEE))
    desk.reconcile(statement(FUEL, name="other.csv"))
    withdraw.discard(desk.ledger, first.run, "ann")
    assert [proposal.lines[0].description for proposal in desk.waiting()] == ["COMET FUEL 77"]
    assert desk.reconcile(statement(COFFEE)).lines[0].status == "waiting"


def test_a_correction_counts_for_similar_lines_and_outlasts_a_new_statement(desk):
    desk.reconcile(statement("2025-06-04,MARIGOLD FLORIST 1,-21.00", "2025-06-20,MARIGOLD FLORIST 2,-33.00"))
    desk.edit(desk.waiting()[0], account="expenses:gifts", payee="Marigold", tags=["#party"], meta={"for": "Sam"})
    desk.reconcile(statement(FUEL, name="other.csv"))
    assert [accounts_of(p) for p in desk.waiting()] == [["Expenses:Gifts"], ["Expenses:Fuel"], ["Expenses:Gifts"]]
    desk.approve(desk.waiting()[0])
    assert '* "Marigold"' in desk.text
    assert '#party\n  for: "Sam"' in desk.text


def test_a_persons_edit_is_reviewed_and_a_missing_account_is_opened_deliberately(desk):
    desk.reconcile(statement(COFFEE))
    assert desk.edit(*desk.waiting(), account="Expenses:Tea").status == "blocked"
    open_account(desk.ledger, "Expenses:Tea", None, "ann")
    desk.approve(*desk.waiting())
    assert desk.balance("Expenses:Tea") == "4.00"


def test_a_split_must_add_up(desk):
    desk.reconcile(statement(FUEL))
    legs = [{"account": "Expenses:Coffee", "amount": "4.50"}, {"account": "Expenses:Fuel"}]
    with pytest.raises(Refusal, match=r"sum to 30\.00 USD"):
        desk.edit(*desk.waiting(), splits=legs[:1])
    desk.approve(desk.edit(*desk.waiting(), splits=legs))
    assert desk.balance("Expenses:Fuel") == "205.50"


def test_a_line_can_be_unmatched_and_matched_by_hand(desk):
    desk.type_in(TYPED_COFFEE)
    desk.reconcile(statement(COFFEE))
    unmatched = desk.edit(*desk.waiting(), unmatch=True)
    assert unmatched.action == "new"
    best = review.candidates_for(desk.ledger, unmatched.id)[0]
    desk.approve(desk.edit(unmatched, match=[best.id]))
    assert desk.balance(BANK) == "796.00"


def test_always_saves_a_rule_that_makes_the_next_line_sure(desk):
    desk.set_rules("# mine\n")
    desk.reconcile(statement("2025-06-04,MARIGOLD FLORIST 1,-21.00"))
    chosen = desk.edit(*desk.waiting(), account="Expenses:Gifts")
    save_rule(desk.ledger, chosen.id, chosen.version, "ann")
    (line,) = desk.reconcile(statement("2025-07-04,MARIGOLD FLORIST 9,-5.00", name="july.csv")).lines
    assert (line.sure, line.accounts) == (True, ["Expenses:Gifts"])


@pytest.mark.parametrize(
    ("text", "pattern"),
    [("SQ *CAFE #12 OSLO", "SQ [*]CAFE*OSLO"), ("SHOP [A]", "SHOP [[]A]"), ("7-ELEVEN 1", "7-ELEVEN 1")],
)
def test_a_rules_pattern_leaves_out_reference_numbers(text, pattern):
    assert pattern_for(text) == pattern


def test_proposed_text_waits_in_the_same_queue_and_is_matched_by_the_line_that_it_is_about(desk):
    desk.reconcile(statement(COFFEE))
    assert propose(desk.ledger, TYPED_COFFEE, False, "robot").verdict == "pass"
    assert len(desk.waiting()) == 2
    decide.approve_every(desk.ledger, "all", "ann")
    assert (desk.waiting(), desk.text.count("source_desc")) == ([], 1)
    assert desk.balance(BANK) == "796.00"


def test_a_hold_that_appears_after_the_review_is_not_approved_unseen(desk):
    propose(desk.ledger, TYPED_COFFEE, False, "robot")
    (seen,) = desk.waiting()
    desk.type_in(TYPED_COFFEE)
    with pytest.raises(Conflict, match="something new"):
        desk.approve(seen)
    assert [finding.rule for finding in desk.waiting()[0].findings] == ["duplicate"]
    assert desk.approve(*desk.waiting()).commit


def test_blocked_text_is_not_queued_and_held_text_is_not_written(desk):
    assert propose(desk.ledger, TYPED_COFFEE.replace("Coffee\n", "Cofee\n"), True, "robot").proposal is None
    held = propose(desk.ledger, entry("2025-06-02", "Plug", "-5.00", "Equity:Opening"), True, "robot")
    assert (held.verdict, desk.text, [p.id for p in desk.waiting()]) == ("hold", LEDGER, [held.proposal])


def test_undo_keeps_later_edits_and_puts_the_lines_back_in_the_queue(desk):
    desk.reconcile(WITH_BALANCES, apply="all")
    desk.type_in("\n; later\n")
    assert len(withdraw.undo(desk.ledger, None, "ann").proposals) == 2
    assert desk.text == LEDGER + "\n; later\n"
    with pytest.raises(NotFound):
        withdraw.undo(desk.ledger, None, "ann")
    assert desk.approve(*desk.waiting()).commit


def test_undo_corrects_a_later_assertion_of_ours_and_never_breaks_the_users(desk):
    june = desk.reconcile(WITH_BALANCES, apply="all")
    desk.reconcile(statement("2025-07-03,JUNIPER COFFEE 13,-4.00,762.00", name="july.csv"), apply="all")
    ours = desk.text
    desk.type_in("\n2025-08-01 balance Assets:Bank 762.00 USD\n")
    with pytest.raises(Conflict, match="cannot be undone"):
        withdraw.undo(desk.ledger, june.commit, "ann")
    desk.main.write_text(ours)
    withdraw.undo(desk.ledger, june.commit, "ann")
    assert desk.balance(BANK) == "796.00"


def test_any_statement_is_written_once_and_undo_restores_the_bytes(desk):
    texts = st.text(st.sampled_from('AB "\\;#é東\t*'), min_size=1, max_size=12).filter(str.strip)
    rows = st.lists(st.tuples(st.integers(13, 16), texts, st.sampled_from(["-4.00", "-30.00"])), min_size=1, max_size=4)
    desk.type_in(TYPED_COFFEE.replace("06-02", "06-13").rstrip())
    before = desk.text

    @settings(max_examples=12)
    @given(rows)
    def holds(lines):
        source = statement(*('2025-06-{},"{}",{}'.format(day, text.replace('"', '""'), n) for day, text, n in lines))
        assert desk.reconcile(source, apply="all").commit
        assert desk.reconcile(source, apply="all").commit is None
        withdraw.undo(desk.ledger, None, "ann")
        withdraw.discard(desk.ledger, None, "ann")
        assert desk.text == before

    holds()


def test_an_entry_is_traced_to_its_bank_line_verdict_and_approver(desk):
    desk.reconcile(statement(COFFEE))
    desk.approve(*desk.waiting(), actor="bob")
    (origin,) = trace(desk.ledger, "main.beancount", desk.text.count("\n")).origins
    proposal = origin.proposal
    assert (proposal.lines[0].description, origin.files) == ("JUNIPER COFFEE 12", ["june.csv"])
    assert (proposal.verdict, proposal.proposers, proposal.decided_by) == ("pass", ("ann",), "bob")


def test_undo_may_bring_back_an_error_that_the_commit_had_mended_and_says_so(desk):
    desk.type_in("\n2025-07-01 balance Assets:Bank 766.00 USD\n")
    before = desk.text
    desk.reconcile(statement(COFFEE, FUEL), apply="all")
    assert "With this undo" in withdraw.undo(desk.ledger, None, "ann").notes[1]
    assert desk.text == before


def test_either_of_two_identical_lines_can_be_approved_first(desk):
    desk.reconcile(statement(COFFEE, COFFEE, COFFEE))
    for proposal in reversed(desk.waiting()):
        desk.type_in("; an edit, so that the lines are planned again\n")
        assert desk.approve(proposal).commit
    assert (desk.balance(BANK), desk.waiting()) == ("788.00", [])


def test_an_account_whose_sum_beancount_has_wrong_in_the_28th_digit_still_gets_its_assertion(desk):
    exchange = '2025-06-02 * "Abroad"\n  Expenses:Abroad  3 EUR @@ 10.00 USD\n  Assets:Savings\n    date: 2025-06-02\n'
    desk.type_in("2025-01-01 open Expenses:Abroad\n" + exchange)
    desk.reconcile(statement("2025-06-20,JUNIPER COFFEE,-4.00,-14.00", account="Assets:Savings"), apply="all")
    assert "-14.00 ~ 0.000000001 USD" in desk.text
    assert desk.balance(BANK) == "800.00"
