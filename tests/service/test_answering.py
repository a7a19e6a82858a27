"""One step from a doubtful line's question to the books."""

import pytest

from ledger_agents.domain.errors import Refusal
from ledger_agents.nightly.digest_text import concerns
from ledger_agents.nightly.inbox_state import InboxState
from ledger_agents.nightly.ledger_report import ledger_digest
from ledger_agents.service import approve
from ledger_agents.service import undo as withdraw
from ledger_agents.service.answer import answer_and_write
from tests.service.helpers import BANK, COFFEE, FUEL, statement

REST = ("2025-06-12,COMET FUEL 78,-41.17", "2025-06-20,JUNIPER COFFEE 12,-5.35")
CORRECTED = (COFFEE, FUEL.replace("30.00", "33.00"), *REST)
DROPPED = (COFFEE, *REST)
NEXT_DAY = ("2025-06-21,JUNIPER COFFEE 12,-5.35",)


def asked(client, rows):
    client.reconcile(statement(COFFEE, FUEL, *REST), apply="all")
    client.reconcile(statement(*rows, name="again.csv"))
    (proposal,) = client.waiting()
    return proposal


@pytest.mark.parametrize(
    ("rows", "answer", "balance", "left"),
    [
        (CORRECTED, "same", "716.48", []),
        (CORRECTED, "different", "719.48", ["new"]),  # no one has seen that entry yet
        (DROPPED, "remove", "749.48", []),
        (DROPPED, "keep", "719.48", []),
        (NEXT_DAY, "different", "714.13", []),
        (NEXT_DAY, "same", "719.48", []),
    ],
)
def test_an_answer_writes_what_was_shown_and_can_be_taken_back(client, rows, answer, balance, left):
    proposal, before = asked(client, rows), client.text
    commit = answer_and_write(client.ledger, proposal.id, proposal.version, answer, "ann").commit
    assert client.balance(BANK) == balance
    assert [each.action for each in client.waiting() if not each.question] == left
    if commit:
        withdraw.undo(client.ledger, commit, "ann")
    approve.reopen(client.ledger, [proposal.id], "ann")
    assert client.text == before
    assert [each.question for each in client.waiting()] == [proposal.question]


def test_the_question_shows_the_entry_and_the_correction(client):
    proposal = asked(client, CORRECTED)
    assert [each.answer for each in proposal.question.answers] == ["same", "different"]
    assert list(map(str, proposal.corrections)) == ["amount -30.00 → -33.00"]
    line = int(proposal.question.entry.place.rpartition(":")[2])
    assert client.text.splitlines()[line - 1].startswith('2025-06-09 ! "Comet Fuel"')


def test_an_answer_is_kept_where_a_second_person_must_approve(client):
    proposal = asked(client, DROPPED)
    client.set_rules("separate_approver: true")
    document = answer_and_write(client.ledger, proposal.id, proposal.version, "remove", "ann")
    assert document.commit is None and "separate_approver" in document.notes[-1]
    client.approve(*client.waiting(), actor="bob")
    assert client.balance(BANK) == "749.48"


def test_an_answer_to_another_question_is_refused(client):
    proposal = asked(client, DROPPED)
    with pytest.raises(Refusal, match="remove or keep"):
        answer_and_write(client.ledger, proposal.id, proposal.version, "same", "ann")


def test_the_digest_asks_for_the_answer(client):
    proposal = asked(client, DROPPED)
    digest = ledger_digest("home", client.ledger, proposal.run, InboxState())
    assert digest.waiting_lines[0].note == f"{proposal.question.text} Likelier: remove."
    assert "1 bank line needs an answer that only you can give." in concerns(digest)
