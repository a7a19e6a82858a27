import logging
import re
from contextlib import closing

import pytest

from ledger_agents.domain.errors import Forbidden, Refusal
from ledger_agents.service import approve
from ledger_agents.service import run as run_module
from ledger_agents.service.reconcile import reconcile
from ledger_agents.service.workspace import Workspace
from ledger_agents.settings import Settings
from ledger_agents.store import audit, runs
from tests.service.helpers import BANK, COFFEE, FUEL, LEDGER, SAVINGS, Client, entry, statement

COFFEE_RULE = 'categorize:\n  - {description: "JUNIPER*", account: Expenses:Coffee}\n'


def test_a_preview_writes_nothing_and_shows_what_would_be_written(client):
    client.type_in(entry("2025-06-08", "Comet Fuel", "-30.00", "Expenses:Fuel"))
    before = client.text
    run = client.reconcile(statement(COFFEE, FUEL))
    assert [(line.action, line.status) for line in run.lines] == [("new", "waiting"), ("match", "waiting")]
    assert '+    source_desc: "COMET FUEL 77"' in run.diff
    assert (client.text, [path.name for path in client.main.parent.iterdir()]) == (before, ["main.beancount"])
    assert client.speakers(run.run) == ["reader", "reconciler", "writer", "reviewer"]


def test_a_write_is_approved_committed_and_confirmed_in_the_log(client):
    run = client.reconcile(statement(COFFEE), apply="all")
    assert client.speakers(run.run)[4:] == ["person", "reviewer", "writer", "reviewer"]
    assert client.balance("Expenses:Coffee") == "24.00"


def test_a_repeat_changes_no_byte_even_with_another_database(client, tmp_path_factory):
    source = statement(COFFEE + ",796.00", COFFEE + ",792.00", FUEL + ",762.00")
    client.reconcile(source, apply="all")
    written = client.text
    with closing(Workspace.open(Settings(home=tmp_path_factory.mktemp("other")))) as other:
        for ledger in (client.ledger, other.at(client.main)):
            again = reconcile(ledger, [source], "all", "ann")
            assert ({line.status for line in again.lines}, again.commit, client.text) == ({"known"}, None, written)


def test_apply_sure_writes_the_sure_lines_and_leaves_the_rest(client):
    client.set_rules(COFFEE_RULE)
    run = client.reconcile(statement(COFFEE, "2025-06-04,SOMEWHERE NEW,-9.99"), apply="sure")
    assert [(line.sure, line.status) for line in run.lines] == [(True, "applied"), (False, "waiting")]
    assert "SOMEWHERE" not in client.text


def test_a_guess_is_flagged_only_when_no_person_looked_at_it(client):
    client.reconcile(statement("2025-06-04,SOMEWHERE NEW,-9.99"), apply="all")
    client.reconcile(statement("2025-06-05,ELSEWHERE,-7.77"))
    client.approve(*client.waiting())
    assert "2025-06-04 !" in client.text
    assert "2025-06-05 *" in client.text


def test_one_blocked_line_does_not_stop_the_others(client):
    client.set_rules("chart:\n  - {accounts: Expenses:Fuel, max_amount: 20 USD}\n")
    run = client.reconcile(statement(COFFEE, FUEL), apply="all")
    assert [line.status for line in run.lines] == ["applied", "blocked"]
    assert client.balance(BANK) == "796.00"


def test_a_line_that_breaks_the_users_assertion_is_blocked_by_the_trial_load(client):
    run = client.reconcile(statement("2025-05-20,COMET FUEL 1,-11.00", COFFEE), apply="all")
    assert [line.status for line in run.lines] == ["blocked", "applied"]
    assert client.balance(BANK) == "796.00"


def test_the_reconciler_revises_an_account_that_is_closed_and_is_not_sure_of_it(client):
    client.type_in("2025-06-01 close Expenses:Gifts\n")
    client.set_rules(COFFEE_RULE.replace("Coffee}", "Gifts}"))
    run = client.reconcile(statement(COFFEE))
    assert (run.lines[0].accounts, run.lines[0].sure, run.lines[0].status) == (["Expenses:Coffee"], False, "waiting")
    assert client.speakers(run.run)[3:] == ["reviewer", "reconciler", "writer", "reviewer"]


def test_overlapping_downloads_wait_once_and_apply_covers_only_its_own_files(client):
    client.reconcile(statement(COFFEE, FUEL))
    client.reconcile(statement(FUEL, "2025-06-12,COMET FUEL 78,-12.00", name="later.csv"), apply="all")
    assert [proposal.lines[0].description for proposal in client.waiting()] == ["JUNIPER COFFEE 12"]
    assert client.balance(BANK) == "758.00"


def test_a_transfer_pairs_with_a_line_that_still_waits(client):
    client.reconcile(statement("2025-06-10,TRANSFER TO SAVINGS,-200.00"))
    client.reconcile(statement("2025-06-11,TRANSFER FROM BANK,200.00", account=SAVINGS, name="s.csv"), apply="all")
    assert (client.balance(BANK), client.balance(SAVINGS), client.waiting()) == ("600.00", "200.00", [])


def test_a_file_handed_in_again_for_another_account_replaces_the_mistake(client):
    client.reconcile(statement(COFFEE, account=SAVINGS))
    client.reconcile(statement(COFFEE))
    assert [proposal.lines[0].account for proposal in client.waiting()] == [BANK]


def test_an_editors_save_between_review_and_write_is_kept_and_the_draft_made_again(client, monkeypatch):
    door, saves = run_module.commit, [entry("2025-06-02", "Juniper Coffee", "-4.00", "Expenses:Coffee")]

    def door_after_a_save(*arguments, **options):
        if saves:
            client.type_in(saves.pop())
        return door(*arguments, **options)

    monkeypatch.setattr(run_module, "commit", door_after_a_save)
    run = client.reconcile(statement(COFFEE), apply="all")
    assert (run.lines[0].action, client.balance(BANK)) == ("match", "796.00")
    assert "reviewed again" in run.notes[0]


def test_a_turn_that_cannot_be_logged_stops_the_run(client, monkeypatch):
    append = audit.append

    def failing_for_the_reviewer(store, event):
        if event.agent == "reviewer":
            raise Refusal("database-failed", "The disk is full.")
        return append(store, event)

    monkeypatch.setattr(audit, "append", failing_for_the_reviewer)
    with pytest.raises(Refusal, match="disk is full"):
        client.reconcile(statement(COFFEE), apply="all")
    assert client.text == LEDGER


def test_a_refusal_keeps_its_type_and_is_recorded_with_the_run(client):
    with pytest.raises(Refusal, match="Assets:Bnak") as refused:
        client.reconcile(statement(COFFEE, account="Assets:Bnak"), apply="all")
    (row,) = runs.recent(client.ledger.store, client.ledger.main)
    assert (row.state, row.summary, client.speakers(row.id)) == ("failed", refused.value.message, ["reader"])


def test_no_bank_text_reaches_pythons_logging(client, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "autogen_core")
    client.reconcile(statement(COFFEE), apply="all")
    assert caplog.records
    assert "JUNIPER" not in caplog.text.upper()


def test_a_ledger_can_demand_a_second_person(client):
    client.set_rules("separate_approver: true\n")
    with pytest.raises(Forbidden):
        client.reconcile(statement(COFFEE), apply="all")
    client.reconcile(statement(COFFEE))
    with pytest.raises(Forbidden):
        client.approve(*client.waiting())
    assert client.approve(*client.waiting(), actor="bob").proposals[0].decided_by == "bob"


def test_an_assertion_that_is_due_waits_by_itself_and_rejecting_it_rejects_no_later_one(client):
    client.reconcile(statement(COFFEE, FUEL), apply="all")
    (due,) = client.reconcile(statement(COFFEE + ",796.00", name="a.csv")).other_proposals
    approve.reject(client.ledger, {due.id: None}, "ann")
    assert client.reconcile(statement(FUEL + ",766.00", name="b.csv"), apply="sure").commit
    assert "2025-06-10 balance" in client.text
    assert "2025-06-04 balance" not in client.text


def test_a_ledger_that_is_pushed_out_of_memory_lets_go_of_its_books_at_once(tmp_path):
    with closing(Workspace.open(Settings(loaded_ledgers=1))) as workspace:
        first = Client(workspace, tmp_path)
        first.reconcile(statement(COFFEE))
        books = first.ledger.books()
        workspace.at(tmp_path / "other.beancount")
        assert first.ledger.books() is not books
        assert first.approve(*first.waiting()).commit


def test_one_purchase_typed_in_another_currency_does_not_make_the_statements_currency_a_question(client):
    abroad = entry("2025-05-20", "Hotel", "-90.00", "Expenses:Gifts").replace("USD", "EUR")
    client.main.write_text(re.sub(r"(open \S+) USD", r"\1", LEDGER) + abroad)
    assert client.reconcile(statement(COFFEE)).lines[0].currency == "USD"
