import shutil
import stat
import subprocess
from contextlib import closing

import pytest

from ledger_agents.domain.errors import Refusal
from ledger_agents.service import approve, review
from ledger_agents.service.answer import answer
from ledger_agents.service.workspace import Workspace
from ledger_agents.settings import Settings
from ledger_agents.store import queue
from tests.service.helpers import COFFEE, FUEL, LEDGER, Client, ofx, statement

JUNE = statement(COFFEE, FUEL)


@pytest.fixture
def partner(client, tmp_path_factory):
    """A second person with the same folder and a database of their own."""
    with closing(Workspace.open(Settings(home=tmp_path_factory.mktemp("partner")))) as workspace:
        yield Client(workspace, client.main.parent)


def file_of(client):
    return client.main.with_name("main.decisions.jsonl")


def reject_coffee(client):
    name = client.reconcile(JUNE).lines[0].proposal
    approve.reject(client.ledger, {name: None}, "ann")
    return name


def statuses(run):
    return [line.status for line in run.lines]


def test_a_rejection_stands_in_a_moved_folder_and_leaves_the_ledger_alone(client, tmp_path_factory):
    client.main.chmod(0o600)
    reject_coffee(client)
    assert client.text == LEDGER and stat.S_IMODE(file_of(client).stat().st_mode) == 0o600
    moved = Client(client.workspace, tmp_path_factory.mktemp("moved"))
    shutil.copy(file_of(client), file_of(moved))
    assert statuses(moved.reconcile(JUNE, apply="all")) == ["rejected", "applied"]


def test_a_second_person_gets_a_rejection_and_can_take_it_back_without_a_trace(client, partner):
    name = reject_coffee(client)
    assert statuses(partner.reconcile(JUNE, apply="all")) == ["rejected", "applied"]
    (rejected,) = review.list_proposals(partner.ledger, "ben", ["rejected"]).proposals
    assert (rejected.id, rejected.decided_by) == (name, "ann")

    assert [each.id for each in approve.reopen(partner.ledger, [name], "ben").proposals] == [name]
    assert not file_of(client).exists()
    assert [each.id for each in client.waiting()] == [name]


def test_a_line_that_waits_for_one_person_goes_when_another_rejects_it(client, partner):
    partner.reconcile(JUNE)
    shown = partner.waiting()
    reject_coffee(client)
    with pytest.raises(Refusal, match="already rejected by ann"):
        partner.approve(*shown)
    approve.reject(partner.ledger, {shown[1].id: None}, "ben")
    assert client.waiting() == [] and len(file_of(client).read_text().splitlines()) == 2


def test_a_rejection_holds_for_another_download_of_the_line(client, partner):
    reject_coffee(client)
    run = partner.reconcile(ofx("june.ofx", "<TRNAMT>-4.00<FITID>a1<NAME>JUNIPER COFFEE 12"), apply="all")
    assert statuses(run) == ["rejected"]


def test_an_answer_about_a_doubtful_line_travels_too(client, partner):
    client.reconcile(ofx("a.ofx", "<TRNAMT>-4.00<FITID>a1<NAME>JUNIPER COFFEE"), apply="all")
    again = ofx("b.ofx", "<TRNAMT>-4.50<FITID>b1<NAME>JUNIPER COFFEE")
    asked = client.reconcile(again).lines[0]
    answer(client.ledger, asked.proposal, None, "different", "ann")
    assert asked.question and partner.reconcile(again).lines[0].question is None
    approve.reopen(client.ledger, [asked.proposal], "ann")
    assert partner.waiting()[0].question and not file_of(client).exists()


def test_a_rejection_that_only_the_database_has_is_written_by_the_next_job(client):
    name = client.reconcile(JUNE).lines[0].proposal
    with client.ledger.store.writing() as session:
        queue.decide(session, client.ledger.main, [name], "rejected", "ann")
    assert statuses(client.reconcile(JUNE)) == ["rejected", "waiting"] and name in file_of(client).read_text()


def test_a_faulty_file_stops_the_job_and_not_the_ledger(client):
    reject_coffee(client)
    kept = file_of(client).read_text()
    file_of(client).write_text(f"{kept}<<<<<<< HEAD\n")
    with pytest.raises(Refusal, match=r"main.decisions.jsonl:2 .* conflict markers"):
        client.reconcile(JUNE, apply="all")
    assert client.balance("Assets:Bank") == "800.00"
    file_of(client).write_text("\ufeff" + kept.replace("\n", "\r\n\r\n") * 2)
    assert statuses(client.reconcile(JUNE)) == ["rejected", "waiting"]


def test_a_rejection_stands_while_the_file_cannot_be_written(client):
    name = client.reconcile(JUNE).lines[0].proposal
    obstacle = client.main.with_name(".main.decisions.jsonl.new")
    obstacle.mkdir()
    assert "only this database" in approve.reject(client.ledger, {name: None}, "ann").notes[-1]
    obstacle.rmdir()
    assert statuses(client.reconcile(JUNE)) == ["rejected", "waiting"] and name in file_of(client).read_text()


def test_the_file_is_committed_where_writes_are(client):
    def git(*arguments):
        return subprocess.run(["git", *arguments], cwd=client.main.parent, check=True, capture_output=True).stdout

    git("init"), git("config", "user.name", "Ann"), git("config", "user.email", "ann@example.org")
    client.set_rules("git_commit: true\n")
    name = reject_coffee(client)
    assert git("ls-files") == b"main.decisions.jsonl\n"
    approve.reopen(client.ledger, [name], "ann")
    assert git("ls-files") == b""


@pytest.mark.parametrize("which", [0, 1])
def test_one_rejected_twin_keeps_just_one_line_out(client, partner, which):
    twins = statement(COFFEE, COFFEE, FUEL)
    approve.reject(client.ledger, {client.reconcile(twins).lines[which].proposal: None}, "ann")
    approve.approve_every(client.ledger, "all", "ann")
    written, run = client.text, partner.reconcile(twins, apply="all")
    assert client.text == written and statuses(run).count("rejected") == 1
