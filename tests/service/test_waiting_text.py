"""Proposed text that still waits when its bank line arrives."""

import pytest

from ledger_agents.domain.errors import Forbidden
from ledger_agents.service import approve, review
from ledger_agents.service import undo as withdraw
from ledger_agents.service.propose import propose
from ledger_agents.service.reconcile import reconcile
from tests.service.helpers import BANK, LEDGER, entry, statement

RECEIPT = f"""2025-06-08 * "Comet Fuel" "Receipt"
  {BANK}  -41.37 USD
  Expenses:Coffee  3.00 USD
  Expenses:Fuel
"""
LINE = statement("2025-06-09,COMET FUEL 77,-41.37,758.63")


def offer(client, text=RECEIPT, actor="ann"):
    return propose(client.ledger, text, False, actor)


def line_and_text(client):
    waiting = client.waiting()
    return next(p for p in waiting if p.lines), next(p for p in waiting if p.action == "text")


def assert_one_entry(client, bank="758.63"):
    assert (client.balance(BANK), client.balance("Expenses:Coffee")) == (bank, "23.00")
    assert (client.text.count("Receipt"), client.text.count("source_desc"), client.waiting()) == (1, 1, [])


@pytest.fixture(params=["text first", "line first"])
def both(client, request):
    if request.param == "text first":
        offer(client)
    client.reconcile(LINE)
    if request.param == "line first":
        offer(client)
    return client


def test_the_line_waits_and_names_the_text(both):
    run = both.reconcile(LINE, apply="sure")
    line, text = line_and_text(both)
    assert (line.action, line.sure, [f.rule for f in line.findings]) == ("match", False, ["waiting-text"])
    assert text.id in line.findings[0].message
    assert (both.text, run.accounts[0].difference) == (LEDGER, 0)
    assert all(word in review.diff_of(both.ledger, line.id) for word in ("Receipt", "source_desc", "balance"))


@pytest.mark.parametrize("way", ["text, line", "line, text", "line", "at once", "all", "apply all"])
def test_every_way_of_approving_ends_with_one_entry(both, way):
    shown = dict(zip(("line", "text"), line_and_text(both), strict=True))
    if way == "at once":
        both.approve(*shown.values())
    elif way == "all":
        approve.approve_every(both.ledger, "all", "ann")
    elif way == "apply all":
        assert "Receipt" in both.reconcile(LINE, apply="all").diff
    else:
        for name in way.split(", "):
            assert {proposal.status for proposal in both.approve(shown[name]).proposals} == {"applied"}
    assert_one_entry(both)
    assert f"2025-06-10 balance {BANK}" in both.text


@pytest.mark.parametrize("way", ["reject", "discard"])
def test_withdrawing_the_text_frees_the_line(both, way):
    _, text = line_and_text(both)
    if way == "reject":
        approve.reject(both.ledger, {text.id: text.version}, "ann")
    else:
        withdraw.discard(both.ledger, text.run, "ann")
    (line,) = both.waiting()
    assert (line.action, line.findings) == ("new", ())
    both.approve(line)
    assert (both.balance(BANK), both.text.count("Receipt")) == ("758.63", 0)


def test_a_tip_on_top_amends_the_text(client):
    offer(client, RECEIPT.replace("Comet Fuel", "Harbour Restaurant").replace("41.37", "40.00"))
    client.reconcile(statement("2025-06-09,HARBOUR RESTAURANT,-46.00"))
    line, _ = line_and_text(client)
    assert line.action == "amend"
    client.approve(line)
    assert_one_entry(client, "754.00")


def test_a_text_of_several_entries_is_written_once_for_all_its_lines(client):
    offer(client, RECEIPT + entry("2025-06-10", "Tansy Flowers", "-18.21", "Expenses:Gifts"))
    client.reconcile(statement("2025-06-09,COMET FUEL 77,-41.37", "2025-06-11,TANSY FLOWERS,-18.21"))
    for line in [proposal for proposal in client.waiting() if proposal.lines]:
        client.approve(line)
    assert (client.balance(BANK), client.text.count("source_desc"), client.waiting()) == ("740.42", 2, [])


def test_held_text_is_written_only_by_a_person_who_is_told_why_it_is_held(client):
    held = offer(client, RECEIPT + "\n2025-06-01 open Expenses:Stamps\n")
    (outcome,) = client.reconcile(LINE, apply="all").lines
    assert (held.verdict, outcome.status, client.text) == ("hold", "waiting", LEDGER)
    assert held.findings[0].message in outcome.findings[0].message
    client.approve(line_and_text(client)[0])
    assert_one_entry(client)


def test_text_that_is_blocked_on_approval_frees_its_line(both):
    line, _ = line_and_text(both)
    both.type_in("\n2025-06-02 close Expenses:Coffee\n")
    with pytest.raises(Exception, match="nothing was written"):
        both.approve(line)
    line, text = line_and_text(both)
    assert (line.action, text.status) == ("new", "blocked")


def test_a_line_shown_with_one_text_cannot_write_another(both):
    line, text = line_and_text(both)
    approve.reject(both.ledger, {text.id: text.version}, "ann")
    offer(both, RECEIPT + entry("2025-06-10", "Tansy Flowers", "-18.21", "Expenses:Gifts"))
    with pytest.raises(Exception, match="has changed"):
        both.approve(line)


def test_an_unattended_run_never_writes_the_text(both):
    (outcome,) = reconcile(both.ledger, [LINE], "all", "nightly", unattended=True).lines
    assert (outcome.status, both.text) == ("waiting", LEDGER)


def test_a_line_is_no_way_to_approve_ones_own_text(client):
    client.set_rules("separate_approver: true\n")
    offer(client, actor="bob")
    client.reconcile(LINE, actor="ann")
    line, _ = line_and_text(client)
    for actor in ("ann", "bob"):
        with pytest.raises(Forbidden):
            client.approve(line, actor=actor)
    assert client.text == LEDGER
    client.approve(line, actor="cy")
    assert_one_entry(client)


def test_a_person_matches_a_line_to_waiting_text_by_hand(client):
    offer(client)
    client.reconcile(statement("2025-06-20,POS 5512,-50.00"))
    line, _ = line_and_text(client)
    (receipt,) = [found for found in review.candidates_for(client.ledger, line.id) if found.narration == "Receipt"]
    client.approve(client.edit(line, match=[receipt.id]))
    assert_one_entry(client, "750.00")
