import pytest
from sqlalchemy import text
from sqlmodel import select

from ledger_agents.domain.search_terms import has_all, terms_of
from ledger_agents.service import approve, audit
from ledger_agents.service.audit_trace import trace
from ledger_agents.service.undo import undo
from ledger_agents.store.queue_tables import ProposalRow
from tests.service.helpers import COFFEE, statement

LINE = "Assets:Bank 2025-06-05 -1250.50 HILL LETTINGS 00731"


@pytest.mark.parametrize(
    "search",
    [
        *("hill lettings", "LETTINGS Hill", "1250.5", "1,250.50", "1.250,50", "1 250,5", "1'250.50", "−1250.50"),
        *("$1,250.50", "1250,50 EUR", "(1250.50)", "2025-06-05", "2025/6/5", "5.6.2025", "6/5/25", "20250605"),
        *("5 Jun", "June 5th, 2025", "5-JUN-2025", "june 2025", "2025-06", "2025", "00731", "hill 1250,50 5 june"),
    ],
)
def test_a_line_is_found_in_any_spelling(search):
    assert has_all(terms_of(search), LINE)


@pytest.mark.parametrize("search", ["250.50", "50", "1250", "6", "5 July", "2024-06-05", "hill farm", "1.2.3.4"])
def test_a_part_of_a_number_or_another_day_finds_nothing(search):
    assert not has_all(terms_of(search), LINE)


@pytest.fixture
def rent(client):
    """Ann hands the line in, Cy edits it and Ben approves it."""
    client.reconcile(statement(COFFEE, "2025-06-05,HILL LETTINGS,-250.50"))
    edited = client.edit(client.waiting()[1], actor="cy", account="Expenses:Gifts")
    client.approve(edited, actor="ben")
    client.approve(*client.waiting(), actor="dee")
    return edited.id


def test_a_search_leads_to_the_one_entry_and_its_approver(client, rent):
    for search in ("Hill Lettings", "250,5", "5 June 2025"):
        page = audit.search(client.ledger.store, search)
        (entry,) = page.entries
        assert (entry.proposal, entry.outcome, entry.decided.who, entry.verdict) == (rent, "written", "ben", "pass")
        assert [turn.actor for turn in page.turns if turn.kind == "approve"] == ["ben"]
    assert (entry.lines, entry.files) == (["Assets:Bank 2025-06-05 -250.50 HILL LETTINGS"], ["june.csv"])
    assert "Expenses:Gifts 250.50 USD" in entry.postings and entry.reason
    people = [(step.who, step.said) for step in entry.steps if step.who in ("ann", "ben", "cy", "dee")]
    assert people == [
        ("ann", "Hands in june.csv."),
        ("cy", "Edits it: account Expenses:Gifts."),
        ("ben", "Approves it."),
    ]
    assert audit.search(client.ledger.store, "hill", ledgers=["/other"]).entries == []


def test_the_history_names_only_the_fields_that_an_edit_changed(client):
    client.reconcile(statement(COFFEE))
    client.edit(client.waiting()[0], actor="cy", account="Expenses:Gifts", payee=None, unmatch=False)
    (entry,) = audit.search(client.ledger.store, COFFEE.split(",")[1]).entries
    assert [step.said for step in entry.steps if step.who == "cy"] == ["Edits it: account Expenses:Gifts."]


def test_the_history_follows_an_undo_a_rejection_and_a_reopening(client, rent):
    def state():
        entry = audit.history(client.ledger.store, client.ledger.main, rent)
        return entry.outcome, entry.decided and entry.decided.who

    undo(client.ledger, None, "eve")
    assert state() == ("written", "ben")
    undo(client.ledger, None, "eve")
    assert state() == ("undone", "eve")
    approve.reject(client.ledger, {rent: None}, "fay")
    assert state() == ("rejected", "fay")
    approve.reopen(client.ledger, [rent], "gil")
    assert state() == ("proposed", None)


def test_a_trace_takes_nothing_from_tables_outside_the_chain(client, rent):
    with client.ledger.store.writing() as session:
        session.exec(text("UPDATE proposals SET decided_by = 'eve'"))
        for row in session.exec(select(ProposalRow)):
            row.body = row.body.replace('"ann"', '"eve"')
        session.exec(text("UPDATE commits SET actor = 'eve', run = 'eve'"))
    line = client.text[: client.text.index("2025-06-05")].count("\n") + 1
    traced = trace(client.ledger, client.ledger.main, line)
    assert [origin.proposal.decided_by for origin in traced.origins] == ["ben"]
    assert '"eve"' not in traced.model_dump_json()


def test_a_line_that_waits_through_later_runs_is_described_once_and_keeps_its_history(client):
    client.reconcile(statement("2025-06-05,HILL LETTINGS,-250.50"))
    client.reconcile(statement("2025-06-05,HILL LETTINGS,-250.50", COFFEE))
    page = audit.search(client.ledger.store, "Hill Lettings")
    (entry,) = page.entries
    assert [turn.agent for turn in page.turns].count("reconciler") == 1
    assert (entry.outcome, entry.verdict) == ("proposed", "pass")
    assert entry.steps[-1].run != entry.steps[0].run  # the verdict is the later run's
