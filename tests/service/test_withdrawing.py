"""Withdrawing a statement, or reading it again, takes back all that came of it."""

import pytest
from beancount import loader

from ledger_agents.domain.errors import Ambiguous, Conflict
from ledger_agents.domain.record import sha256
from ledger_agents.domain.statement import Source
from ledger_agents.service import approve, audit, undo
from ledger_agents.service.answer import answer_and_write
from ledger_agents.service.statement_detail import statement_detail
from ledger_agents.service.statement_list import list_statements
from ledger_agents.service.status import account_statuses
from ledger_agents.service.withdraw import reread, withdraw
from ledger_agents.statements.saved_answers import NewAnswers, SavedAnswers
from ledger_agents.store import files, readings
from tests.service.helpers import BANK, CARD, COFFEE, FUEL, LEDGER, SAVINGS, entry, statement

JUNE = statement(f"{COFFEE},796.00", f"{FUEL},766.00")
JULY = statement("2025-07-03,JUNIPER COFFEE 12,-4.00,762.00", "2025-07-09,COMET FUEL 77,-32.00,730.00", name="july.csv")


def undated(name, month, **answers):
    """A file in which only the user knows the day from the month."""
    rows = f"date,description,amount\n07/{month:02}/2025,JUNIPER COFFEE 12,-4.00\n"
    return Source(name, rows.encode(), BANK, answers)


def id_of(client, file, account=""):
    return next(each.id for each in list_statements(client.ledger, account).statements if each.file == file)


def take_back(client, file, account=""):
    return withdraw(client.ledger, id_of(client, file, account), "ann", written=True)


def days(client):
    return [str(proposal.lines[0].date) for proposal in client.waiting()]


def test_what_was_written_goes_only_after_a_confirmation_and_with_its_assertion(client):
    client.reconcile(JUNE, apply="all")
    written, detail = client.text, statement_detail(client.ledger, id_of(client, "june.csv"))
    assert [each.effect for each in detail.written] == ["removed"] * 3
    with pytest.raises(Conflict, match="3 entries"):
        withdraw(client.ledger, detail.id, "ann")
    assert client.text == written
    take_back(client, "june.csv")
    assert (client.text, client.waiting(), account_statuses(client.ledger)) == (LEDGER, [], [])
    assert [line.status for line in client.reconcile(JUNE, apply="all").lines] == ["applied"] * 2


def test_the_file_is_kept_once_and_goes_with_its_last_statement(client):
    client.reconcile(JUNE, apply="all")
    client.reconcile(JUNE.replace(account=SAVINGS))
    name = sha256(JUNE.data)
    take_back(client, "june.csv", SAVINGS)
    assert files.content(client.ledger.store, name) == JUNE.data
    take_back(client, "june.csv")
    assert files.content(client.ledger.store, name) is None


def test_a_typed_entry_that_was_marked_and_amended_goes_back_to_what_it_was(client):
    client.type_in('\n2025-06-08 ! "Comet Fuel" "" ; mine\n  Assets:Bank  -26.00 USD\n  Expenses:Fuel  26.00 USD\n')
    typed = client.text
    assert client.reconcile(JUNE, apply="all").lines[1].action == "amend"
    take_back(client, "june.csv")
    assert client.text == typed


def test_an_opening_balance_goes_too(client):
    client.reconcile(statement(f"{COFFEE},96.00", f"{FUEL},66.00", account=SAVINGS), apply="all")
    assert client.balance(SAVINGS) == "66.00"
    take_back(client, "june.csv")
    assert client.text == LEDGER


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("typed", ["", entry("2025-06-10", "Move", "-75.31", SAVINGS).replace("*", "!")])
def test_a_transfer_keeps_the_side_that_stays_and_goes_with_the_last_side(client, together, typed):
    client.type_in(typed)
    out = statement("2025-06-10,TRANSFER TO SAVINGS,-75.31", name="out.csv")
    into = statement("2025-06-10,TRANSFER FROM BANK,75.31", account=SAVINGS, name="in.csv")
    if together:
        client.reconcile(out, into, apply="all")
    else:
        client.reconcile(out)
        client.approve(*(client.waiting() if typed else [client.edit(client.waiting()[0], account=SAVINGS)]))
        client.reconcile(into, apply="all")
    take_back(client, "out.csv")
    assert ('desc: "TRANSFER TO' in client.text, 'desc: "TRANSFER FROM' in client.text) == (False, True)
    assert client.balance(SAVINGS) == "75.31"
    take_back(client, "in.csv")
    assert client.text == LEDGER + typed


def test_a_shared_commit_is_taken_back_in_part_and_a_later_assertion_that_counted_its_lines_goes(client):
    client.reconcile(JUNE, JULY, apply="all")
    take_back(client, "june.csv")
    assert client.balance(BANK) == "764.00"
    assert [each.written.difference for each in account_statuses(client.ledger)] == [-34]
    assert "bank_balance" not in client.text
    client.reconcile(JUNE, apply="sure")
    assert not any(finding.rule == "opens-difference" for each in client.waiting() for finding in each.findings)


def test_lines_that_another_statement_lists_stay_until_that_goes_too(client):
    client.reconcile(statement(f"{COFFEE},796.00", name="early.csv"), apply="all")
    client.reconcile(JUNE, apply="all")
    take_back(client, "early.csv")
    assert client.balance(BANK) == "766.00"
    take_back(client, "june.csv")
    assert client.text == LEDGER


def test_a_banks_correction_goes_with_the_statement_that_brought_it(client):
    week = (COFFEE, FUEL, "2025-06-10,COMET FUEL 77,-41.17")
    client.reconcile(statement(*week, "2025-06-12,JUNIPER COFFEE 12,-20.00"), apply="all")
    before = client.text
    later = statement(*week, "2025-06-12,JUNIPER COFFEE 12,-23.00", "2025-06-20,COMET FUEL 77,-9.10", name="later.csv")
    client.reconcile(later, apply="all")
    assert ("-23.00" in client.text, "-20.00" in client.text) == (True, False)
    take_back(client, "later.csv")
    assert (client.text, client.waiting()) == (before, [])


def test_a_doubt_about_a_withdrawn_statements_line_goes_with_it(client):
    week = (COFFEE, FUEL, "2025-06-10,COMET FUEL 77,-41.17")
    client.reconcile(statement(*week, "2025-06-12,JUNIPER COFFEE 12,-20.00"))
    client.reconcile(statement(*week, "2025-06-12,JUNIPER COFFEE 12,-23.00", name="later.csv"))
    assert any(proposal.question for proposal in client.waiting())
    take_back(client, "june.csv")
    assert [proposal.question for proposal in client.waiting()] == [None] * 4


def test_a_rejection_goes_with_its_statement(client):
    client.reconcile(JUNE)
    approve.reject(client.ledger, {client.waiting()[0].id: None}, "ann")
    take_back(client, "june.csv")
    assert [line.status for line in client.reconcile(JUNE).lines] == ["waiting"] * 2


def test_a_locked_period_is_not_taken_back(client):
    client.reconcile(JUNE, apply="all")
    written = client.text
    client.set_rules("locked_through: 2025-06-30")
    with pytest.raises(Conflict, match="cannot be taken back"):
        take_back(client, "june.csv")
    assert (client.text, list_statements(client.ledger).total) == (written, 1)


def test_a_file_that_relied_on_a_withdrawn_answer_asks_again_and_can_be_answered(client):
    client.reconcile(undated("a.csv", 8, dates="month-first"))
    client.reconcile(undated("b.csv", 9))
    (used,) = statement_detail(client.ledger, id_of(client, "b.csv")).used
    assert (used.topic, used.value, used.origin) == ("dates", "month-first", "a.csv")
    take_back(client, "a.csv")
    detail = statement_detail(client.ledger, id_of(client, "b.csv"))
    assert (detail.question.topic, client.waiting()) == ("dates", [])
    reread(client.ledger, detail.id, "ann", "", {"dates": "day-first"})
    assert days(client) == ["2025-09-07"]


def test_reading_again_replaces_what_was_written_and_what_relied_on_it(client):
    client.reconcile(undated("a.csv", 8, dates="month-first"), apply="all")
    client.reconcile(undated("b.csv", 9))
    with pytest.raises(Conflict, match="read again"):
        client.reconcile(undated("a.csv", 8, dates="day-first"))
    reread(client.ledger, id_of(client, "a.csv"), "ann", "", {"dates": "day-first"}, written=True)
    assert (client.text, days(client)) == (LEDGER, ["2025-08-07", "2025-09-07"])


@pytest.mark.parametrize("way", ["reread", "hand in"])
def test_a_file_that_moves_to_its_right_account_leaves_nothing_on_the_wrong_one(client, way):
    client.reconcile(JUNE.replace(account=CARD, answers={"sign": "as-written"}))
    if way == "reread":
        reread(client.ledger, id_of(client, "june.csv"), "ann", BANK, {})
    else:
        client.reconcile(JUNE)
    assert [each.written.account for each in account_statuses(client.ledger)] == [BANK]
    assert [each.account for each in list_statements(client.ledger).statements] == [BANK]


def test_a_proposers_answer_counts_only_while_lines_of_its_file_are_approved(client):
    def asks():
        try:
            undo.discard(client.ledger, client.reconcile(undated("b.csv", 9)).run, "ann")
        except Ambiguous:
            return True
        return False

    client.reconcile(undated("a.csv", 8, dates="day-first").replace(by_proposer=True), actor="script")
    assert asks()
    client.approve(*client.waiting())
    assert not asks()
    undo.undo(client.ledger, None, "ann")
    assert asks()


def test_the_yaml_files_answer_stands_until_a_statement_overrides_it_and_an_edit_wins_again(client):
    saved = SavedAnswers(client.ledger.store.home, client.ledger.main)
    saved.save([NewAnswers("date, description, amount", BANK, {"dates": "month-first"})])
    assert str(client.reconcile(undated("a.csv", 8)).lines[0].date) == "2025-07-08"
    client.reconcile(undated("b.csv", 9, dates="day-first"))
    assert str(client.reconcile(undated("c.csv", 10)).lines[0].date) == "2025-10-07"
    take_back(client, "b.csv")
    assert days(client) == ["2025-07-08", "2025-07-10"]
    client.reconcile(undated("d.csv", 11, sign="flipped"))
    saved.path.write_text(saved.path.read_text() + "      sign: as-written\n")
    assert client.reconcile(undated("e.csv", 12)).lines[0].amount < 0


def test_another_answer_for_a_waiting_file_reaches_the_files_that_relied_on_the_first(client):
    client.reconcile(undated("a.csv", 8, dates="month-first"))
    client.reconcile(undated("b.csv", 9))
    client.reconcile(undated("a.csv", 8, dates="day-first"))
    assert days(client) == ["2025-08-07", "2025-09-07"]


def test_a_statement_from_before_files_were_kept_says_so_and_can_be_withdrawn(client):
    (name,) = client.reconcile(JUNE, apply="all").statements
    with client.ledger.store.writing() as session:
        readings.remove(session, client.ledger.main, [name])
    assert not statement_detail(client.ledger, name).file_kept
    with pytest.raises(Conflict, match="before files were kept"):
        reread(client.ledger, name, "ann", SAVINGS, {}, written=True)
    take_back(client, "june.csv")
    assert client.text == LEDGER


def test_a_file_that_came_with_the_entries_goes_with_them(client):
    client.main.with_name("2025.beancount").write_text(LEDGER[LEDGER.index("\n\n") :])
    client.main.write_text(LEDGER[: LEDGER.index("\n\n") + 1] + 'include "2025.beancount"\n')
    before = client.text
    client.reconcile(statement("2026-01-03,JUNIPER COFFEE 12,-4.00"), apply="all")
    assert client.main.with_name("2026.beancount").exists()
    take_back(client, "june.csv")
    assert (client.text, client.main.with_name("2026.beancount").exists()) == (before, False)


def files_of(client):
    return {path.name: path.read_text() for path in client.main.parent.glob("*.beancount")}


@pytest.mark.parametrize("order", [("june.csv", "july.csv"), ("july.csv", "june.csv")])
@pytest.mark.parametrize("include", ["2025-05.beancount", "2025-*.beancount"])
def test_a_file_made_by_a_shared_commit_goes_with_its_entries(client, include, order):
    client.main.with_name("2025-05.beancount").write_text(entry("2025-05-20", "Thistle", "0.00", "Expenses:Gifts"))
    client.type_in(f'include "{include}"\n')
    before = files_of(client)
    client.reconcile(JUNE, JULY, apply="all")
    assert files_of(client).keys() - before.keys() == {"2025-06.beancount", "2025-07.beancount"}
    take_back(client, order[0])
    assert len(files_of(client).keys() - before.keys()) == 1
    assert not loader.load_file(client.main)[1]
    take_back(client, order[1])
    assert files_of(client) == before


def test_an_emptied_file_of_the_users_own_stays(client):
    client.main.with_name("savings.beancount").write_text("")
    client.type_in('include "savings.beancount"\n')
    client.reconcile(JUNE, statement("2025-06-20,COMET FUEL 90,-21.00", account=SAVINGS, name="saved.csv"), apply="all")
    assert "COMET FUEL 90" in files_of(client)["savings.beancount"]
    take_back(client, "saved.csv")
    assert files_of(client)["savings.beancount"] == ""


@pytest.mark.parametrize("ending", ["; the end", "2025-12-01 open Expenses:Later\n", "2025-12-01 open Expenses:Later"])
def test_no_blank_line_stays_once_all_statements_of_a_commit_have_gone(client, ending):
    client.type_in(ending)
    before = client.text
    client.reconcile(JUNE, JULY, apply="all")
    take_back(client, "june.csv")
    take_back(client, "july.csv")
    assert client.text == before


def outcomes(client, text):
    return [each.outcome for each in audit.search(client.ledger.store, text).entries]


@pytest.mark.parametrize("apply", ["none", "all"])
def test_the_audit_log_says_that_an_entry_was_withdrawn_until_it_comes_again(client, apply):
    client.reconcile(JUNE, apply=apply)
    take_back(client, "june.csv")
    assert outcomes(client, "comet 30.00") == ["withdrawn"]
    client.reconcile(JUNE)
    assert outcomes(client, "comet 30.00") == ["proposed"]


def test_the_audit_log_keeps_an_entry_as_written_if_its_withdrawal_is_refused(client):
    client.reconcile(JUNE, apply="all")
    client.type_in("\n2025-06-20 balance Assets:Bank 766.00 USD\n")
    with pytest.raises(Conflict, match="cannot be taken back"):
        take_back(client, "june.csv")
    assert outcomes(client, "comet 30.00") == ["written"]


@pytest.mark.parametrize("way", ["write all", "reject", 0, 1])
@pytest.mark.parametrize("name", ["wrong.csv", "june.csv"])
@pytest.mark.parametrize("last", ["2025-06-09,COMET FUEL 77,-33.00,763.00", "2025-06-12,THISTLE,-9.00,787.00"])
def test_a_waiting_line_that_a_withdrawn_file_contradicted_comes_back(client, last, name, way):
    client.reconcile(JUNE)
    run = client.reconcile(
        statement(f"{COFFEE},796.00", last, name=name), apply="all" if way == "write all" else "none"
    )
    for asked in (proposal for proposal in client.waiting() if proposal.question):
        if way == "reject":
            approve.reject(client.ledger, {asked.id: None}, "ann")
        elif way != "write all":
            answer_and_write(client.ledger, asked.id, None, asked.question.answers[way].answer, "ann")
    if way in (0, 1):
        approve.approve_every(client.ledger, "all", "ann")
    withdraw(client.ledger, run.statements[0], "ann", written=True)
    approve.approve_every(client.ledger, "all", "ann")
    assert (client.balance(BANK), client.waiting()) == ("766.00", [])
