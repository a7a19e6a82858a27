from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger_agents.domain.errors import Conflict, NotFound, Refusal
from ledger_agents.service import approve, review
from ledger_agents.service import undo as withdraw
from ledger_agents.service.audit_trace import trace
from ledger_agents.service.edit import open_account
from ledger_agents.service.propose import propose
from ledger_agents.service.save_rule import pattern_for, save_rule
from ledger_agents.service.status import account_statuses
from ledger_agents.service.workspace import Workspace
from tests.service.helpers import BANK, COFFEE, FUEL, LEDGER, entry, statement

WITH_BALANCES = statement(COFFEE + ",796.00", FUEL + ",766.00")
TYPED_COFFEE = entry("2025-06-02", "Juniper Coffee", "-4.00", "Expenses:Coffee")


def accounts_of(proposal):
    return [posting.account for posting in proposal.entries[0].postings[1:]]


def test_approval_works_after_a_restart_and_the_last_line_brings_the_assertion(client):
    client.reconcile(WITH_BALANCES)
    coffee, fuel = client.waiting()
    with closing(Workspace.open()) as restarted:
        approve.approve(restarted.at(client.main), {fuel.id: None}, "ann")
    assert "2025-06-10 balance" not in client.text
    diff = review.diff_of(client.ledger, coffee.id)
    assert client.approve(coffee).diff == diff
    assert "2025-06-10 balance Assets:Bank" in client.text
    (standing,) = account_statuses(client.ledger)
    assert (str(standing.reconciled_through), standing.written.difference) == ("2025-06-09", 0)


def test_a_line_that_was_typed_in_meanwhile_is_not_booked_twice(client):
    client.reconcile(statement(COFFEE))
    (seen,) = client.waiting()
    client.type_in(TYPED_COFFEE)
    with pytest.raises(Conflict, match="changed"):
        client.approve(seen)
    client.approve(*client.waiting())
    assert client.balance(BANK) == "796.00"


def test_an_unrelated_edit_meanwhile_is_kept_and_stops_nothing(client):
    client.type_in(TYPED_COFFEE)
    client.reconcile(statement(COFFEE))
    (seen,) = client.waiting()
    client.main.write_text("; a new heading\n" + client.text)
    assert client.approve(seen).commit
    assert client.text.startswith("; a new heading")


def test_nothing_is_decided_twice_and_no_one_approves_a_block(client):
    client.set_rules("chart:\n  - {accounts: Expenses:Fuel, max_amount: 20 USD}\n")
    client.reconcile(statement(COFFEE, FUEL))
    coffee, fuel = client.waiting()
    client.approve(coffee)
    for proposal, words in ((coffee, "already applied by ann"), (fuel, "no one can approve")):
        with pytest.raises(Conflict, match=words):
            client.approve(proposal)
    client.set_rules("")
    assert client.waiting()[0].status == "waiting"


def test_a_rejection_is_remembered_until_it_is_taken_back(client):
    client.reconcile(statement(COFFEE, FUEL))
    coffee, _ = client.waiting()
    approve.reject(client.ledger, {coffee.id: coffee.version}, "ann")
    run = client.reconcile(statement(COFFEE, FUEL, name="again.csv"), apply="all")
    assert [line.status for line in run.lines] == ["rejected", "applied"]
    client.approve(*approve.reopen(client.ledger, [coffee.id], "ann").proposals)
    assert client.balance(BANK) == "766.00"


def test_a_discarded_statement_leaves_no_trace_and_can_be_handed_in_again(client):
    first = client.reconcile(statement(COFFEE))
    client.reconcile(statement(FUEL, name="other.csv"))
    withdraw.discard(client.ledger, first.run, "ann")
    assert [proposal.lines[0].description for proposal in client.waiting()] == ["COMET FUEL 77"]
    assert client.reconcile(statement(COFFEE)).lines[0].status == "waiting"


def test_a_correction_counts_for_similar_lines_and_outlasts_a_new_statement(client):
    client.reconcile(statement("2025-06-04,MARIGOLD FLORIST 1,-21.00", "2025-06-20,MARIGOLD FLORIST 2,-33.00"))
    client.edit(client.waiting()[0], account="expenses:gifts", payee="Marigold", tags=["#party"], meta={"for": "Sam"})
    client.reconcile(statement(FUEL, name="other.csv"))
    assert [accounts_of(p) for p in client.waiting()] == [["Expenses:Gifts"], ["Expenses:Fuel"], ["Expenses:Gifts"]]
    client.approve(client.waiting()[0])
    assert '* "Marigold"' in client.text
    assert '#party\n  for: "Sam"' in client.text


def test_a_persons_edit_is_reviewed_and_a_missing_account_is_opened_deliberately(client):
    client.reconcile(statement(COFFEE))
    assert client.edit(*client.waiting(), account="Expenses:Tea").status == "blocked"
    open_account(client.ledger, "Expenses:Tea", None, "ann")
    client.approve(*client.waiting())
    assert client.balance("Expenses:Tea") == "4.00"


def test_a_split_must_add_up(client):
    client.reconcile(statement(FUEL))
    legs = [{"account": "Expenses:Coffee", "amount": "4.50"}, {"account": "Expenses:Fuel"}]
    with pytest.raises(Refusal, match=r"sum to 30\.00 USD"):
        client.edit(*client.waiting(), splits=legs[:1])
    client.approve(client.edit(*client.waiting(), splits=legs))
    assert client.balance("Expenses:Fuel") == "205.50"


def test_a_line_can_be_unmatched_and_matched_by_hand(client):
    client.type_in(TYPED_COFFEE)
    client.reconcile(statement(COFFEE))
    unmatched = client.edit(*client.waiting(), unmatch=True)
    assert unmatched.action == "new"
    best = review.candidates_for(client.ledger, unmatched.id)[0]
    client.approve(client.edit(unmatched, match=[best.id]))
    assert client.balance(BANK) == "796.00"


def test_always_saves_a_rule_that_makes_the_next_line_sure(client):
    client.set_rules("# mine\n")
    client.reconcile(statement("2025-06-04,MARIGOLD FLORIST 1,-21.00"))
    chosen = client.edit(*client.waiting(), account="Expenses:Gifts")
    save_rule(client.ledger, chosen.id, chosen.version, "ann")
    (line,) = client.reconcile(statement("2025-07-04,MARIGOLD FLORIST 9,-5.00", name="july.csv")).lines
    assert (line.sure, line.accounts) == (True, ["Expenses:Gifts"])


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("SQ *CAFE #12 OSLO", "SQ [*]CAFE*OSLO"),
        ("SHOP [A]", "SHOP [[]A]"),
        ("7-ELEVEN 34521 SEATTLE WA", "7-ELEVEN*SEATTLE WA"),
        ("O2 UK", "O2 UK"),
        ("PAYPAL *1AND1", "PAYPAL [*]1AND1"),
        ("76 GAS 0042", "76 GAS*"),
        ("03/14 BOOKS US*2K4LL09X2", "*BOOKS US[*]*"),
        ("004412", "004412"),
    ],
)
def test_a_rules_pattern_leaves_out_reference_numbers(text, pattern):
    assert pattern_for(text) == pattern


def test_proposed_text_waits_in_the_same_queue_and_is_matched_by_the_line_that_it_is_about(client):
    client.reconcile(statement(COFFEE))
    assert propose(client.ledger, TYPED_COFFEE, False, "robot").verdict == "pass"
    assert len(client.waiting()) == 2
    approve.approve_every(client.ledger, "all", "ann")
    assert (client.waiting(), client.text.count("source_desc")) == ([], 1)
    assert client.balance(BANK) == "796.00"


def test_a_hold_that_appears_after_the_review_is_not_approved_unseen(client):
    propose(client.ledger, TYPED_COFFEE, False, "robot")
    (seen,) = client.waiting()
    client.type_in(TYPED_COFFEE)
    with pytest.raises(Conflict, match="something new"):
        client.approve(seen)
    assert [finding.rule for finding in client.waiting()[0].findings] == ["duplicate"]
    assert client.approve(*client.waiting()).commit


def test_blocked_text_is_not_queued_and_held_text_is_not_written(client):
    assert propose(client.ledger, TYPED_COFFEE.replace("Coffee\n", "Cofee\n"), True, "robot").proposal is None
    held = propose(client.ledger, entry("2025-06-02", "Plug", "-5.00", "Equity:Opening"), True, "robot")
    assert (held.verdict, client.text, [p.id for p in client.waiting()]) == ("hold", LEDGER, [held.proposal])


def test_undo_keeps_later_edits_and_puts_the_lines_back_in_the_queue(client):
    client.reconcile(WITH_BALANCES, apply="all")
    client.type_in("\n; later\n")
    assert len(withdraw.undo(client.ledger, None, "ann").proposals) == 2
    assert client.text == LEDGER + "\n; later\n"
    with pytest.raises(NotFound):
        withdraw.undo(client.ledger, None, "ann")
    assert client.approve(*client.waiting()).commit


def test_undo_corrects_a_later_assertion_of_ours_and_never_breaks_the_users(client):
    june = client.reconcile(WITH_BALANCES, apply="all")
    client.reconcile(statement("2025-07-03,JUNIPER COFFEE 13,-4.00,762.00", name="july.csv"), apply="all")
    ours = client.text
    client.type_in("\n2025-08-01 balance Assets:Bank 762.00 USD\n")
    with pytest.raises(Conflict, match="cannot be undone"):
        withdraw.undo(client.ledger, june.commit, "ann")
    client.main.write_text(ours)
    withdraw.undo(client.ledger, june.commit, "ann")
    assert client.balance(BANK) == "796.00"


def test_any_statement_is_written_once_and_undo_restores_the_bytes(client):
    texts = st.text(st.sampled_from('AB "\\;#é東\t*'), min_size=1, max_size=12).filter(str.strip)
    rows = st.lists(st.tuples(st.integers(13, 16), texts, st.sampled_from(["-4.00", "-30.00"])), min_size=1, max_size=4)
    client.type_in(TYPED_COFFEE.replace("06-02", "06-13").rstrip())
    before = client.text

    @settings(max_examples=12)
    @given(rows)
    def holds(lines):
        source = statement(*('2025-06-{},"{}",{}'.format(day, text.replace('"', '""'), n) for day, text, n in lines))
        assert client.reconcile(source, apply="all").commit
        assert client.reconcile(source, apply="all").commit is None
        withdraw.undo(client.ledger, None, "ann")
        withdraw.discard(client.ledger, None, "ann")
        assert client.text == before

    holds()


def test_an_entry_is_traced_to_its_bank_line_verdict_and_approver(client):
    client.reconcile(statement(COFFEE))
    client.approve(*client.waiting(), actor="bob")
    (origin,) = trace(client.ledger, "main.beancount", client.text.count("\n")).origins
    proposal = origin.proposal
    assert (proposal.lines[0].description, origin.files) == ("JUNIPER COFFEE 12", ["june.csv"])
    assert (proposal.verdict, proposal.proposers, proposal.decided_by) == ("pass", ("ann",), "bob")


def test_undo_may_bring_back_an_error_that_the_commit_had_mended_and_says_so(client):
    client.type_in("\n2025-07-01 balance Assets:Bank 766.00 USD\n")
    before = client.text
    client.reconcile(statement(COFFEE, FUEL), apply="all")
    assert "With this undo" in withdraw.undo(client.ledger, None, "ann").notes[1]
    assert client.text == before


def test_either_of_two_identical_lines_can_be_approved_first(client):
    client.reconcile(statement(COFFEE, COFFEE, COFFEE))
    for proposal in reversed(client.waiting()):
        client.type_in("; an edit, so that the lines are planned again\n")
        assert client.approve(proposal).commit
    assert (client.balance(BANK), client.waiting()) == ("788.00", [])


def test_an_account_whose_sum_beancount_has_wrong_in_the_28th_digit_still_gets_its_assertion(client):
    exchange = '2025-06-02 * "Abroad"\n  Expenses:Abroad  3 EUR @@ 10.00 USD\n  Assets:Savings\n    date: 2025-06-02\n'
    client.type_in("2025-01-01 open Expenses:Abroad\n" + exchange)
    client.reconcile(statement("2025-06-20,JUNIPER COFFEE,-4.00,-14.00", account="Assets:Savings"), apply="all")
    assert "-14.00 ~ 0.000000001 USD" in client.text
    assert client.balance(BANK) == "800.00"


def test_approving_everything_flags_the_guesses_and_approving_one_does_not(client):
    client.reconcile(statement("2025-06-03,ZIRBENHOF,-14.00", "2025-06-04,OKTAVE,-17.00"))
    client.approve(client.waiting()[0])
    approve.approve_every(client.ledger, "all", "ann")
    assert '2025-06-03 * "Zirbenhof"' in client.text
    assert '2025-06-04 ! "Oktave"' in client.text
