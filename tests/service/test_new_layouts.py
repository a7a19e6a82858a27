"""A layout that nothing proves is held once, until a person confirms or corrects it."""

from ledger_agents.domain.statement import Source
from ledger_agents.service import undo
from tests.service.helpers import BANK


def download(day, **answers):
    text = f"Zib,Vorn,Plek\n2025-06-{day},JUNIPER COFFEE 12,-4.00\n2025-06-{day + 1},COMET FUEL 77,-{day}.00\n"
    return Source(f"{day}.csv", text.encode(), BANK, answers)


def held(document):
    return [any(finding.rule == "statement-reading" for finding in line.findings) for line in document.lines]


def test_a_guessed_layout_waits_until_its_lines_are_approved(client):
    before = client.text
    first = client.reconcile(download(10), download(13), apply="sure")
    assert held(first) == [True] * 4 and "Read as: date=Zib,amount=Plek" in first.lines[0].findings[0].message
    assert held(client.reconcile(download(16), apply="sure")) == [True, True]
    assert client.text == before
    client.approve(*client.waiting())
    assert held(client.reconcile(download(20))) == [False, False]


def test_undoing_the_approval_takes_the_confirmation_back(client):
    client.reconcile(download(10))
    undo.undo(client.ledger, client.approve(*client.waiting()).commit, "ann")
    assert held(client.reconcile(download(20))) == [True, True]


def test_naming_the_columns_confirms_the_layout(client):
    assert held(client.reconcile(download(10, columns="date=Zib,amount=Plek"))) == [False, False]
    assert held(client.reconcile(download(20))) == [False, False]


def test_a_wrong_guess_is_corrected_by_handing_the_file_in_again(client):
    data = b"2025-06-14,2025-06-16,JUNIPER COFFEE 12,-4.00\n2025-06-17,2025-06-19,COMET FUEL 77,-30.00\n"
    assert held(client.reconcile(Source("june.csv", data, BANK), apply="sure")) == [True, True]
    corrected = client.reconcile(Source("june.csv", data, BANK, {"columns": "date=2"}), apply="all")
    assert [line.date.day for line in corrected.lines] == [16, 19] and held(corrected) == [False, False]
    assert (client.balance(BANK), client.waiting()) == ("766.00", [])
