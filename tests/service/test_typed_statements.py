"""A statement that an assistant typed is its author's word, and not a bank's."""

import datetime as dt

import pytest

from ledger_agents.service import approve
from tests.service.helpers import COFFEE, LEDGER, entry, ofx, statement

BEANS = "2025-06-03,JUNIPER COFFEE 12,-17.35"  # an odd amount, so that its second copy is beyond doubt
RULE = "categorize: [{description: 'JUNIPER*', account: Expenses:Coffee}]\n"


def typed(*rows):
    return statement(*rows, name="typed.csv").replace(typed=True)


def rules_of(line):
    return {finding.rule for finding in line.findings}


def test_its_lines_are_never_sure_however_they_are_planned_again(client):
    client.set_rules(RULE)
    client.type_in(entry("2025-06-08", "Comet Fuel", "-30.00", "Expenses:Fuel"))
    client.reconcile(typed(COFFEE, "2025-06-09,COMET FUEL 77,-30.00"), apply="sure")
    client.type_in("; planned again\n")
    before = client.text
    assert not approve.approve_every(client.ledger, "sure", "ann").commit
    assert [(p.action, rules_of(p)) for p in client.waiting()] == [(x, {"typed-statement"}) for x in ("new", "match")]
    assert client.text == before


def test_the_banks_own_file_lifts_the_hold(client):
    client.set_rules(RULE)
    client.reconcile(typed(BEANS))
    run = client.reconcile(statement(BEANS, "2025-06-20,JUNIPER COFFEE 19,-4.00"), apply="sure")
    assert [line.status for line in run.lines] == ["applied", "applied"]


def test_typing_a_banks_waiting_line_again_does_not_change_it(client):
    client.set_rules(RULE)
    client.reconcile(statement(BEANS))
    client.reconcile(typed(BEANS, "2025-06-20,JUNIPER COFFEE 19,-4.00"))
    assert [proposal.sure for proposal in client.waiting()] == [True, False]


def test_its_entries_get_the_checks_on_text_together(client):
    client.set_rules(RULE)
    rows = [COFFEE, COFFEE, "2025-06-12,JUNIPER COFFEE 12,-400.00", "2025-06-20,JUNIPER COFFEE 12,4.00"]
    found = [rules_of(line) - {"typed-statement"} for line in client.reconcile(typed(*rows)).lines]
    assert found == [set(), {"duplicate"}, {"slipped-decimal"}, {"swapped-sign"}]


def test_its_balance_is_never_asserted(client):
    client.reconcile(typed(COFFEE + ",796.00"), apply="all")
    assert "JUNIPER" in client.text
    assert "balance" not in client.text.removeprefix(LEDGER)


def test_a_banks_balance_for_a_day_that_has_not_come_is_not_asserted(client):
    client.reconcile(statement(f"{dt.date.today() + dt.timedelta(9)},JUNIPER COFFEE 12,-4.00,796.00"), apply="all")
    assert "JUNIPER" in client.text
    assert "balance" not in client.text.removeprefix(LEDGER)


@pytest.mark.parametrize("apply", ["none", "all"])
@pytest.mark.parametrize("action", ["DELETE", "REPLACE"])
def test_it_neither_deletes_nor_corrects_a_banks_line_unattended(client, apply, action):
    client.reconcile(ofx("a.ofx", "<TRNAMT>-4.00<FITID>A1<NAME>JUNIPER COFFEE"), apply=apply)
    before = client.text
    correction = f"<TRNAMT>-4.80<FITID>A2<CORRECTFITID>A1<CORRECTACTION>{action}<NAME>JUNIPER COFFEE"
    client.reconcile(ofx("b.ofx", correction).replace(typed=True), apply="sure")
    assert client.text == before
    assert client.waiting() or apply == "all"
