"""Mistakes that must not pass for outstanding items, and a damaged download that must not outlive a whole one."""

import pytest

from ledger_agents.service.statement_list import listed
from ledger_agents.service.undo import undo
from tests.service.helpers import BANK, entry, statement
from tests.service.test_proof import COFFEE, FUEL, GIFT, HABITS, RULES

ROWS = (f"{GIFT},494.50", f"{COFFEE},491.00", f"{FUEL},449.63", "2025-06-25,WREN CAFE,-3.50,446.13")
JUNE, JULY = statement(*ROWS), statement("2025-07-02,HARBOUR TRUST,-50.00,396.13", name="july.csv")
ASSERTED = "2025-06-26 balance Assets:Bank 446.13"
COPY = entry("2025-06-21", "Comet Fuel", "-41.37", "Expenses:Fuel")


@pytest.fixture(autouse=True)
def habits(client):
    client.main.write_text(HABITS)
    client.set_rules(RULES)


def asserts_the_banks_balance(client):
    return ASSERTED in " ".join(client.text.split())


@pytest.mark.parametrize(
    ("typed", "apply"), [(COPY, "sure"), (entry("2025-06-05", "Comet Fuel", "-12.34", "Expenses:Fuel"), "all")]
)
def test_an_assertion_follows_an_unlisted_entry_only_when_a_person_approves_that(client, typed, apply):
    client.reconcile(JUNE, apply="sure")
    client.type_in(typed)
    assert client.reconcile(JULY, apply=apply).commit and asserts_the_banks_balance(client)
    (held,) = client.waiting()
    (finding,) = held.findings
    assert not held.sure and finding.rule == "moved-assertion" and f'{typed.split()[0]} "Comet Fuel"' in finding.message
    client.approve(held)
    assert not asserts_the_banks_balance(client) and client.balance(BANK)


def test_a_held_assertion_does_not_go_with_another_approval_and_ends_with_the_copy(client):
    client.reconcile(JUNE, apply="sure")
    client.type_in(COPY)
    client.reconcile(JULY)
    assert client.approve(*(each for each in client.waiting() if each.lines)).commit
    assert asserts_the_banks_balance(client)
    client.main.write_text(client.text.replace(COPY, ""))
    client.reconcile(JULY, apply="sure")
    assert client.balance(BANK) == "396.13" and not client.waiting()


@pytest.mark.parametrize(
    "typed",
    [
        entry("2025-06-23", "Comet Fuel", "-12.34", "Expenses:Fuel"),
        entry("2025-06-05", "Cheque 1042", "-12.34", "Expenses:Fuel"),
    ],
)
def test_an_assertion_follows_a_recent_entry_or_a_cheque_unattended(client, typed):
    client.reconcile(JUNE, apply="sure")
    client.type_in(typed)
    client.reconcile(JULY, apply="sure")
    assert "2025-06-26 balance Assets:Bank 433.79" in " ".join(client.text.split()) and not client.waiting()


def test_an_assertion_follows_an_entry_that_looks_like_a_copy_once_a_line_clears_it(client):
    client.reconcile(JUNE, apply="sure")
    client.type_in(entry("2025-06-25", "Comet Fuel", "-41.37", "Expenses:Fuel"))
    client.reconcile(statement("2025-06-27,COMET FUEL,-41.37,404.76", name="july.csv"), apply="sure")
    (match,) = client.waiting()
    client.approve(match)
    assert "2025-06-26 balance Assets:Bank 404.76" in " ".join(client.text.split()) and not client.waiting()


def test_an_undo_does_not_correct_an_assertion_that_failed_before_it(client):
    client.reconcile(JUNE, apply="sure")
    client.reconcile(JULY, apply="sure")
    client.type_in(COPY)
    undo(client.ledger, None, "ann")
    assert "2025-07-02" not in client.text and asserts_the_banks_balance(client)


def test_a_late_line_does_not_take_a_held_correction_with_it(client):
    client.reconcile(JUNE, apply="sure")
    client.type_in(COPY)
    late = statement(*ROWS, "2025-06-25,HARBOUR TRUST,-50.00,396.13", name="later.csv")
    client.reconcile(late, apply="all")
    assert asserts_the_banks_balance(client)
    client.main.write_text(client.text.replace(COPY, ""))
    client.reconcile(late, apply="all")
    assert "2025-06-26 balance Assets:Bank 396.13" in " ".join(client.text.split()) and not client.waiting()


def test_an_assertion_keeps_failing_when_a_cleared_entry_is_made_to_cancel_out(client):
    client.reconcile(JUNE, apply="sure")
    head, _, tail = client.text.rpartition("Expenses:Fuel")
    client.main.write_text(head + BANK + tail)
    client.reconcile(JULY, apply="all")
    assert asserts_the_banks_balance(client)


def test_an_entry_whose_postings_on_the_account_cancel_is_not_reconciled(client):
    mark = '    date: 2025-06-20\n    source_desc: "COMET FUEL"\n'
    client.type_in(f'\n2025-06-20 * "Comet Fuel" ""\n  {BANK}  -41.37 USD\n{mark}  {BANK}  41.37 USD\n')
    (account,) = client.reconcile(JUNE, apply="sure").accounts
    assert (account.proved, str(account.difference), account.outstanding) == (False, "-41.37", ())
    assert '2025-06-20 "Comet Fuel"' in account.unproved[-1] and "cancel out" in account.unproved[-1]
    assert "asserted_by" not in client.text


LACKING, MISTYPED = (ROWS[0], *ROWS[2:]), (*ROWS[:2], ROWS[2].replace("41.37", "14.37"), ROWS[3])


@pytest.mark.parametrize("rows", [LACKING, MISTYPED])
def test_a_whole_download_replaces_the_file_of_its_name_that_did_not_add_up(client, rows):
    assert not client.reconcile(statement(*rows), apply="sure").commit
    (account,) = client.reconcile(JUNE, apply="sure").accounts
    assert account.proved and client.balance(BANK) == "446.13"
    assert (client.waiting(), len(listed(client.ledger))) == ([], 1)


def test_another_month_of_the_same_name_replaces_nothing(client):
    client.reconcile(statement(*LACKING))
    client.reconcile(JULY.replace(name="june.csv"))
    assert len(listed(client.ledger)) == 2
