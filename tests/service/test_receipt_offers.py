"""Receipts in the inbox, and what entries tell an assistant."""

import pytest
from reportlab.pdfgen.canvas import Canvas

from ledger_agents.nightly.inbox import scan
from ledger_agents.service.ledger_queries import EntrySearch, search_entries
from ledger_agents.service.receipt_offers import attach_from_inbox, offers
from tests.service.helpers import BANK, FUEL, entry, statement

LINES = (FUEL, "2025-06-16,COMET FUEL 77,-30.00", "2025-06-10,CARD PAYMENT BIRCH TIMBER LEEDS,-1250.50")


@pytest.fixture
def folder(client):
    client.reconcile(statement(*LINES))
    (path := client.main.with_name("inbox") / "receipts").mkdir(parents=True)
    return path


def offered(client):
    dates = {proposal.id: str(proposal.lines[0].date) for proposal in client.waiting()}
    return {offer.file: dates[offer.proposal] for offer in offers(client.ledger).offers}


def test_a_receipt_is_offered_only_where_amount_date_and_name_all_fit(client, folder):
    texts = {
        "us.txt": "Comet Fuel\n06/15/25 14:02\nTOTAL $30.00",
        "de.txt": "Birch Timber GmbH\nRechnung vom 28. Mai 2025\nSumme 1.250,50",
        "words.txt": "COMET\nJune 9th, 2025\n1 30.00",
        "amount.txt": "Comet Fuel 2025-06-09 130.00",
        "date.txt": "Comet Fuel 2024-06-09 30.00",
        "name.txt": "Leeds Paints, card payment 2025-06-10 1,250.50",
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    assert offered(client) == {"us.txt": "2025-06-16", "de.txt": "2025-06-10", "words.txt": "2025-06-09"}
    inbox = scan("home", str(client.main), ["home"], 0)
    assert not inbox.ready and not inbox.unreadable  # the night takes none of them for a statement


def test_a_pdf_is_offered_until_it_is_attached_and_a_broken_file_is_named(client, folder):
    page = Canvas(str(folder / "pump.pdf"))
    for row, text in enumerate(("Comet Fuel, 4 Harbour Road", "Sold on 9 Jun 2025 at pump four", "Total 30.00")):
        page.drawString(70, 700 - 20 * row, text)
    page.save()
    (folder / "torn.pdf").write_bytes(b"%PDF-1.4 torn")
    found = offers(client.ledger)
    assert ([offer.file for offer in found.offers], list(found.unreadable)) == (["pump.pdf"], ["torn.pdf"])
    client.approve(attach_from_inbox(client.ledger, found.offers[0].proposal, None, "pump.pdf", "ann").proposals[0])
    assert offered(client) == {}


def test_entries_tell_what_is_unpaid_and_what_the_bank_has_not_shown(client):
    owed = "Assets:Receivable"
    invoice = entry("2025-06-01", "Fern", "600.00", "Income:Pay", owed) + entry("2025-06-05", "Fern", "250.00", owed)
    client.type_in(f"2025-01-01 open {owed}\n" + invoice.replace('""', '"" ^inv-7'))
    client.reconcile(statement(FUEL), apply="all")
    (unpaid,) = search_entries(client.ledger, EntrySearch(only="unpaid"), 0, 9).entries
    assert (unpaid.links, [str(item.amount) for item in unpaid.open_items]) == (("inv-7",), ["350.00"])
    since = {"account": BANK, "since": "2025-06-01"}
    fuel, payment = search_entries(client.ledger, EntrySearch(**since), 0, 9).entries
    assert fuel.postings[0].marks[0].description == "COMET FUEL 77"
    assert search_entries(client.ledger, EntrySearch(**since, only="uncleared"), 0, 9).entries == [payment]
