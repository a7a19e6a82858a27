from contextlib import closing

import pytest

from ledger_agents.cli.summary import show_decision, show_run
from ledger_agents.service.approve import approve_every
from ledger_agents.service.workspace import Workspace
from tests.service.helpers import Client, entry, statement

SURE = [f"2025-06-{1 + n % 28:02},JUNIPER COFFEE {n},-4.{n:02}" for n in range(50)]
SHOPS = ["ALDER", "BIRCH", "CEDAR", "DAMSON", "ELM", "FIR", "GORSE", "HAZEL", "IVY", "KAURI"]
UNSURE = [f"2025-06-{2 + n:02},{name} STORE,-{20 + n}.00" for n, name in enumerate(SHOPS)]


@pytest.fixture
def client(tmp_path):
    with closing(Workspace.open()) as workspace:
        client = Client(workspace, tmp_path)
        client.set_rules("categorize:\n  - {description: 'JUNIPER*', account: 'Expenses:Coffee'}\n")
        yield client


def test_a_month_of_sixty_lines_prints_the_ten_that_need_a_person_and_counts_the_rest(client, capsys):
    run = client.reconcile(statement(*sorted(SURE + UNSURE)))
    show_run(run, "main")
    printed = capsys.readouterr().out
    assert len(printed.splitlines()) < 60
    assert all(f"{name} STORE" in printed for name in SHOPS)
    assert "50 sure: 50 new" in printed and "JUNIPER COFFEE 7" not in printed and "+++" not in printed
    show_run(run, "main", diff=True, verbose=True)
    printed = capsys.readouterr().out
    assert "JUNIPER COFFEE 7 " in printed and "+++" in printed


def test_every_posting_and_the_change_to_a_typed_entry_are_shown(client, capsys):
    client.type_in(entry("2025-06-05", "Alder", "-20.00", "Expenses:Fuel").replace('""', '"" ^bill-7'))
    client.reconcile(statement("2025-06-05,ALDER,-20.00"))
    client.edit(*client.waiting(), splits=[{"account": "Expenses:Fuel", "amount": 12}, {"account": "Expenses:Gifts"}])
    show_run(client.reconcile(statement("2025-06-05,ALDER,-20.00")), "main")
    printed = " ".join(capsys.readouterr().out.split())
    assert "match Alder ^bill-7 Expenses:Fuel 12 USD Expenses:Gifts 8.00 USD" in printed
    assert "In your entry: Expenses:Fuel 20.00 USD → 12 USD; adds Expenses:Gifts 8.00 USD" in printed


def test_a_statements_hold_is_said_once(client, capsys):
    run = client.reconcile(statement(*(f"{row},{500 + n % 7}" for n, row in enumerate(sorted(SURE)))))
    show_run(run, "main")
    printed = capsys.readouterr().out
    assert printed.count(f"hold {run.lines[0].findings[0].rule}:") == 1
    assert "On 50 lines" in printed and len(printed.splitlines()) < 25


def test_approving_all_is_summed_up(client, capsys):
    client.reconcile(statement(*sorted(SURE)))
    show_decision(approve_every(client.ledger, "all", "ann"))
    assert capsys.readouterr().out.splitlines()[0] == "50 written: 50 new"


def test_a_run_of_many_unsure_lines_lists_fifty_and_says_how_to_see_the_rest(client, capsys):
    rows = [f"2025-06-{1 + n % 28:02},{SHOPS[n % 10]} STORE,-{20 + n}.00" for n in range(70)]
    run = client.reconcile(statement(*sorted(rows)))
    show_run(run, "main")
    printed = capsys.readouterr().out
    assert printed.count("(Assets:Bank)") == 50 and "And 20 more" in printed and "--verbose lists them" in printed
    show_run(run, "main", verbose=True)
    assert capsys.readouterr().out.count("(Assets:Bank)") == 70
