"""What a night writes, and what it leaves alone."""

import os
import time

import pytest

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.nightly import process_inbox
from ledger_agents.service import approve, undo
from ledger_agents.service.reconcile import reconcile
from ledger_agents.statements import read
from tests.nightly.helpers import COFFEE, FUEL, JUNE, STRANGER, fates
from tests.service.helpers import LEDGER, entry

BOTH = ["COMET FUEL 77", "JUNIPER COFFEE 12"]


def test_nothing_is_written_by_default_and_nothing_is_queued_twice(office, client):
    client.drop(JUNE, COFFEE, FUEL)
    first, second = office.report(), office.report()
    assert client.main.read_text() == LEDGER
    assert (first.booked, first.waiting, first.loaded, fates(first)) == (0, 2, True, {JUNE: "waiting"})
    assert (second.waiting, second.loaded, second.run, fates(second)) == (2, False, None, {JUNE: "waiting"})


def test_what_waits_is_written_once_a_night_is_allowed_to(office, client):
    client.drop(JUNE, COFFEE, FUEL, STRANGER)
    office.night()
    report = office.report("sure")
    assert client.cleared() == BOTH
    assert (report.booked, report.waiting) == (2, 1)
    assert [line.note for line in report.booked_lines] == ["Expenses:Coffee", "Expenses:Fuel"]
    assert not office.report("sure").loaded


def test_the_ledgers_own_setting_applies_unless_the_option_overrides_it(office, client):
    client.set_rules("nightly_apply: sure")
    client.drop(JUNE, COFFEE)
    assert office.report("none").booked == 0
    assert office.report().booked == 1


def test_a_ledger_that_wants_a_second_person_gets_proposals_only(office, client):
    client.set_rules("separate_approver: true")
    client.drop(JUNE, COFFEE)
    report = office.report("all")
    assert (report.state, report.booked, report.waiting) == ("done", 0, 1)
    assert "separate_approver" in report.notes[0]
    assert client.approve_all().commit


def test_the_two_sides_of_a_transfer_become_one_entry(office, client):
    client.drop(JUNE, "2025-06-12,TRANSFER TO SAVINGS,-250.00")
    client.drop("Assets/Savings/june.csv", "2025-06-13,TRANSFER FROM CURRENT,250.00")
    assert office.report("all").booked == 2
    (transfer,) = [e for e in client.entries() if hasattr(e, "postings") and e.date.month == 6]
    assert {posting.account for posting in transfer.postings} == {"Assets:Bank", "Assets:Savings"}


def test_a_night_with_nothing_new_loads_no_ledger(office, tmp_path):
    plugin = "__plugins__ = ['count']\ndef count(entries, _):\n    open(__file__ + '.ran', 'w')\n    return entries, []"
    client = office.add("home", 'option "insert_pythonpath" "TRUE"\nplugin "witness"\n' + LEDGER)
    (client.folder / "witness.py").write_text(plugin)
    ran = client.folder / "witness.py.ran"
    office.night()
    assert not ran.exists()

    client.drop(JUNE, COFFEE, STRANGER)
    client.drop("Assets/Bank/junk.csv", content=b"\x00\x01")
    office.night("sure")
    ran.unlink()
    assert fates(office.report("sure"))[JUNE] == "waiting"
    assert not ran.exists()


def test_a_file_that_is_still_arriving_is_left_for_next_time(office, client):
    path = client.drop(JUNE, COFFEE)
    os.utime(path)
    client.drop("Assets/Bank/may.csv.crdownload", FUEL)
    client.drop("Assets/Bank/.DS_Store", content=b"\0")
    report = office.report("all")
    assert (report.loaded, report.state, set(fates(report).values()), len(report.files)) == (
        False,
        "done",
        {"arriving"},
        2,
    )

    os.utime(path, (time.time() + 86_400,) * 2)  # the clock of the machine that copied it is wrong
    assert fates(office.report("all"))[JUNE] == "filed"


def test_a_file_that_was_replaced_is_read_again(office, client):
    client.drop(JUNE, COFFEE)
    office.night()
    client.drop(JUNE, COFFEE, FUEL)
    assert office.report().waiting == 2


def test_bad_files_are_named_every_night_and_stop_nothing_else(office, client, tmp_path):
    client.drop(JUNE, COFFEE)
    client.drop("Assets/Bank/torn.csv", FUEL, "2025-06-10,HALF A ROW,twelve")
    client.drop("Assets/Bnak/typo.csv", FUEL)
    (client.inbox / "link.csv").symlink_to(client.main)
    os.utime(client.inbox / "link.csv", (0, 0), follow_symlinks=False)
    digest = office.night("sure")
    failed = {file.name: file.error.message for file in digest.ledgers[0].files if file.error}
    assert (digest.ok, client.cleared()) == (False, ["JUNIPER COFFEE 12"])
    assert set(failed) == {"Assets/Bank/torn.csv", "Assets/Bnak/typo.csv", "link.csv"}
    assert "twelve" in failed["Assets/Bank/torn.csv"]

    again = office.report("sure")
    assert (again.loaded, again.state) == (False, "failed")
    assert {file.name: file.error.message for file in again.files} == failed


def test_a_refused_file_is_tried_again_once_the_ledger_has_changed(office, client):
    client.drop("Assets/Wallet/june.csv", COFFEE)
    assert office.report().state == "failed"
    client.type_in("2025-01-01 open Assets:Wallet USD\n")
    assert fates(office.report()) == {"Assets/Wallet/june.csv": "waiting"}


def test_a_question_that_was_answered_once_at_the_terminal_holds_for_the_night(office, client):
    content = b"date,description,amount\n06/07/2025,QUOKKA WORKSHOP,-19.00\n"
    client.drop(JUNE, content=content)
    assert fates(office.report()) == {JUNE: "ambiguous"}
    reconcile(client.ledger, [Source("june.csv", content, "Assets:Bank", {"dates": "day-first"})], "all", "ann")
    client.drop("Assets/Bank/august.csv", content=content.replace(b"/07/", b"/08/"))
    report = office.report()
    assert (report.state, [str(line.date) for line in report.waiting_lines][-1]) == ("done", "2025-08-06")


def test_a_readers_own_fault_fails_one_file_and_quotes_no_bank(office, client, monkeypatch):
    def read(source, *rest, real=process_inbox.read_source):
        return {}["COMET FUEL"] if "odd" in source.name else real(source, *rest)

    monkeypatch.setattr(process_inbox, "read_source", read)
    client.drop(JUNE, COFFEE)
    client.drop("Assets/Bank/odd.csv", FUEL)
    report = office.report("sure")
    assert fates(report) == {JUNE: "filed", "Assets/Bank/odd.csv": "failed"}
    assert "KeyError" in report.model_dump_json() and "COMET" not in report.model_dump_json()


def test_a_file_whose_name_is_not_utf8_is_still_reconciled(office, client):
    client.drop(os.fsdecode(b"Assets/Bank/m\xe4rz.csv"), COFFEE)
    assert list(fates(office.report("sure")).values()) == ["filed"]


def test_ledgers_in_one_folder_do_not_take_each_others_statements(office):
    mine, shop = office.add("mine", file="books/mine.beancount"), office.add("shop", file="books/shop.beancount")
    mine.drop(f"shop/{JUNE}", COFFEE)
    mine.drop(JUNE, FUEL)
    of_mine, of_shop = office.night("all").ledgers
    assert (mine.cleared(), shop.cleared()) == ([], ["JUNIPER COFFEE 12"])
    assert fates(of_mine) == {JUNE: "shared-inbox"}
    assert fates(of_shop) == {JUNE: "shared-inbox", f"shop/{JUNE}": "filed"}


@pytest.mark.parametrize("apply", ["sure", "all"])
@pytest.mark.parametrize("by_hand", [False, True], ids=["undone", "deleted"])
def test_what_a_person_took_out_is_not_written_again(office, client, apply, by_hand):
    client.drop(JUNE, COFFEE)
    commit = office.report(apply).commit
    client.main.write_text(LEDGER) if by_hand else undo.undo(client.ledger, commit, "ann")
    client.drop("Assets/Bank/later.csv", COFFEE, FUEL)
    report = office.report(apply)
    assert (client.cleared(), report.booked, report.waiting) == (["COMET FUEL 77"], 1, 1)
    client.approve_all()
    assert client.cleared() == BOTH


def test_a_rejected_line_stays_out_and_counts_as_settled(office, client):
    client.drop(JUNE, COFFEE)
    office.night()
    approve.reject(client.ledger, {client.waiting()[0].id: None}, "ann")
    client.drop("Assets/Bank/later.csv", COFFEE, FUEL)
    assert set(fates(office.report("all")).values()) == {"filed"}
    assert client.cleared() == ["COMET FUEL 77"]


def test_a_discarded_file_is_neither_filed_nor_queued_again(office, client):
    client.drop(JUNE, COFFEE)
    undo.discard(client.ledger, office.report().run, "ann")
    for report in office.report("all"), office.report("all"):
        assert (fates(report), report.waiting, client.cleared()) == ({JUNE: "discarded"}, 0, [])
        assert report.silent == []


def test_an_entry_typed_in_meanwhile_shows_in_the_next_digest(office, client):
    client.drop(JUNE, STRANGER)
    before = office.report().waiting_lines[0].note
    client.type_in(entry("2025-06-11", "Quokka Workshop", "-19.00", "Expenses:Gifts"))
    assert office.report().waiting_lines[0].note != before
    assert [proposal.action for proposal in client.waiting()] == ["match"]


def test_a_file_that_only_the_reader_agent_refuses_stops_no_other(office, client, monkeypatch):
    def read_source(source, *rest, real=read.read_source):
        if "odd" in source.name:
            raise Refusal("ambiguous", "This message names no file.")
        return real(source, *rest)

    monkeypatch.setattr(read, "read_source", read_source)
    client.drop(JUNE, COFFEE)
    client.drop("Assets/Bank/odd.csv", FUEL)
    assert fates(office.report("sure")) == {JUNE: "filed", "Assets/Bank/odd.csv": "ambiguous"}
