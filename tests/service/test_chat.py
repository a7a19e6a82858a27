"""Drafts, edits and approvals are the agents' work."""

from concurrent.futures import ThreadPoolExecutor

from ledger_agents.commit.lock import ledger_lock
from ledger_agents.service import review
from ledger_agents.store import audit
from tests.service.helpers import COFFEE, FUEL, statement


def turns(client, run):
    rows = audit.turns(client.ledger.store, run)
    return [(row.agent, row.kind) for row in rows if row.kind not in ("prepare", "commit")]


def test_a_preview_needs_no_lock_and_leaves_no_audit_row(client):
    client.reconcile(statement(COFFEE))
    (coffee,) = client.waiting()
    newest = list(audit.stream(client.ledger.store))
    with ThreadPoolExecutor(1) as other, ledger_lock(client.ledger.main):
        diff = other.submit(review.diff_of, client.ledger, coffee.id).result(timeout=30)
    assert list(audit.stream(client.ledger.store)) == newest
    assert diff
    assert diff == client.approve(coffee).diff


def test_the_reviewer_passes_the_draft_that_it_has_just_tried_without_another_draft(client):
    run = client.reconcile(statement(COFFEE, FUEL), apply="all")
    assert turns(client, run.run)[4:] == [
        ("person", "approve"),
        ("reviewer", "cleared"),
        ("writer", "written"),
        ("reviewer", "confirmed"),
    ]


def test_approving_a_part_of_the_tried_draft_gets_a_new_draft_and_trial(client):
    client.set_rules("categorize:\n  - description: JUNIPER*\n    account: Expenses:Coffee\n")
    run = client.reconcile(statement(COFFEE, FUEL), apply="sure")
    assert turns(client, run.run)[5:8] == [("reviewer", "planned"), ("writer", "drafted"), ("reviewer", "cleared")]
    assert [line.status for line in run.lines] == ["applied", "waiting"]
