"""A statement that an assistant typed is its author's word, and not a bank's."""

import datetime as dt

from ledger_agents.service import decide
from tests.service.desk import COFFEE, LEDGER, entry, statement

RULE = "categorize: [{description: 'JUNIPER*', account: Expenses:Coffee}]\n"


def typed(*rows):
    return statement(*rows, name="typed.csv").but(typed=True)


def rules_of(line):
    return {finding.rule for finding in line.findings}


def test_its_lines_are_never_sure_however_they_are_planned_again(desk):
    desk.set_rules(RULE)
    desk.type_in(entry("2025-06-08", "Comet Fuel", "-30.00", "Expenses:Fuel"))
    desk.reconcile(typed(COFFEE, "2025-06-09,COMET FUEL 77,-30.00"), apply="sure")
    desk.type_in("; planned again\n")
    before = desk.text
    assert not decide.approve_every(desk.ledger, "sure", "ann").commit
    assert [(p.action, rules_of(p)) for p in desk.waiting()] == [(x, {"typed-statement"}) for x in ("new", "match")]
    assert desk.text == before


def test_its_entries_get_the_checks_on_text_together(desk):
    desk.set_rules(RULE)
    rows = [COFFEE, COFFEE, "2025-06-12,JUNIPER COFFEE 12,-400.00", "2025-06-20,JUNIPER COFFEE 12,4.00"]
    found = [rules_of(line) - {"typed-statement"} for line in desk.reconcile(typed(*rows)).lines]
    assert found == [set(), {"duplicate"}, {"slipped-decimal"}, {"swapped-sign"}]


def test_its_balance_is_never_asserted(desk):
    desk.reconcile(typed(COFFEE + ",796.00"), apply="all")
    assert "JUNIPER" in desk.text
    assert "balance" not in desk.text.removeprefix(LEDGER)


def test_a_banks_balance_for_a_day_that_has_not_come_is_not_asserted(desk):
    desk.reconcile(statement(f"{dt.date.today() + dt.timedelta(9)},JUNIPER COFFEE 12,-4.00,796.00"), apply="all")
    assert "JUNIPER" in desk.text
    assert "balance" not in desk.text.removeprefix(LEDGER)
