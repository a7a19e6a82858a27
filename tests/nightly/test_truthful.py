import pytest

from ledger_agents.cli.digest import show_digest
from ledger_agents.domain.errors import Ambiguous, NotFound
from ledger_agents.nightly.answer import answer_file
from ledger_agents.nightly.digest import without_others_files
from ledger_agents.nightly.digest_text import summary
from ledger_agents.service import approve
from ledger_agents.service.ledgers import remove_ledger
from tests.nightly.helpers import COFFEE, FUEL, JUNE, STRANGER, fates
from tests.service.helpers import LEDGER

QUOKKA = '  - {description: "QUOKKA*", account: "Expenses:Gifts"}\n'


@pytest.fixture
def neighbours(office):
    return office.add("mine", file="both/mine.beancount"), office.add("shop", file="both/shop.beancount")


def test_a_reader_of_one_ledger_learns_nothing_of_its_neighbour(office, neighbours):
    neighbours[0].drop("shop-secret.csv", COFFEE)
    digest = office.night()
    assert fates(digest.ledgers[0]) == {"shop-secret.csv": "shared-inbox"}
    shown = without_others_files(digest).ledgers[0]
    assert fates(shown) == {"inbox/": "shared-inbox"} and "shop" not in shown.model_dump_json()


@pytest.mark.parametrize("has_files", [True, False])
def test_removing_a_ledger_leaves_its_neighbours_inbox_as_it_was(office, neighbours, has_files):
    mine, shop = neighbours
    shop.drop(f"shop/{JUNE}", FUEL)
    if has_files:
        mine.drop(f"mine/{JUNE}", COFFEE)
    remove_ledger(office.store, "shop", "ann")
    assert fates(office.report("all")) == ({f"mine/{JUNE}": "filed"} if has_files else {})
    assert shop.files("inbox") == [f"shop/{JUNE}"]


def test_a_failed_ledger_still_says_what_waits(office, client):
    client.drop(JUNE, COFFEE, FUEL)
    office.night()
    client.main.unlink()
    report = office.report()
    assert (summary(report), len(report.waiting_lines)) == ("failed; 2 waiting", 2)


def test_a_line_that_a_new_rule_made_sure_is_written(office, client):
    client.drop(JUNE, COFFEE, STRANGER)
    assert office.report("sure").waiting == 1
    client.set_rules(QUOKKA)
    report = office.report("sure")
    assert (report.booked, report.waiting, fates(report)) == (1, 0, {JUNE: "filed"})


def test_a_line_whose_rejection_is_gone_is_left_to_a_person(office, client):
    client.drop(JUNE, COFFEE, STRANGER)
    office.night()
    approve.reject(client.ledger, {client.waiting()[0].id: None}, "ann")
    (client.folder / "main.decisions.jsonl").unlink()
    assert (office.report("sure").waiting, client.cleared()) == (2, [])


def test_the_night_fails_until_lines_that_a_restored_ledger_lacks_are_decided(office, client):
    client.drop(JUNE, COFFEE, FUEL)
    assert fates(office.report("sure")) == {JUNE: "filed"}
    client.type_in("; a harmless edit\n")
    assert office.report("sure").state == "done"
    client.main.write_text(LEDGER)
    for _ in range(2):
        report = office.report("sure")
        assert (report.state, report.error.code, report.waiting, report.booked) == ("failed", "lines-missing", 2, 0)
    approve.reject(client.ledger, {client.waiting()[1].id: None}, "ann")
    client.approve_all()
    assert (office.report("sure").state, client.cleared()) == ("done", ["JUNIPER COFFEE 12"])


def test_putting_the_newer_ledger_back_ends_the_failure(office, client):
    client.drop(JUNE, COFFEE)
    office.night("sure")
    newer = client.main.read_text()
    client.main.write_text(LEDGER)
    assert office.report().state == "failed"
    client.main.write_text(newer)
    assert summary(office.report()) == "nothing new"


def test_a_file_that_was_answered_is_written_and_filed_by_the_next_night(office, client):
    client.set_rules(QUOKKA)
    client.drop("loose.csv", "06/07/2025,QUOKKA WORKSHOP,-19.00")
    question, answers = office.report("sure").files[0].error.question, {}
    with pytest.raises(NotFound):
        answer_file(client.ledger, "home", "../main.beancount", "", {}, "ann")
    while question:
        answers[question.topic] = {"account": "Assets:Bank", "dates": "day-first"}[question.topic]
        dates = {topic: value for topic, value in answers.items() if topic != "account"}
        try:
            run, question = (
                answer_file(client.ledger, "home", "loose.csv", answers.get("account", ""), dates, "ann"),
                None,
            )
        except Ambiguous as refusal:
            question = refusal.question
    assert "account" in answers and run.lines[0].status == "waiting"
    assert fates(office.report("sure")) == {"loose.csv": "filed"} and client.cleared() == ["QUOKKA WORKSHOP"]


def test_the_digest_has_account_currency_and_the_configured_zone(office, client, capsys, monkeypatch):
    monkeypatch.setenv("LEDGER_AGENTS_TIME_ZONE", "Asia/Tokyo")
    client.drop(JUNE, COFFEE)
    show_digest(office.night())
    shown = " ".join(capsys.readouterr().out.split())
    assert "2025-06-03 Assets:Bank -4.00 USD" in shown and "JST" in shown
