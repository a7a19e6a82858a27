"""The extension and the links, against Fava's own application."""

import pytest
from fava.application import create_app

from ledger_agents.service.fava_links import fava_address
from ledger_agents.service.ledgers import add_ledger
from ledger_agents.service.receipts import attach
from ledger_agents.service.review_rows import sheet_of
from ledger_agents_api.web.row_links import RowLinks
from tests.service.helpers import COFFEE, FUEL, LEDGER, statement

pytestmark = pytest.mark.fava
HEADER = """option "title" "Anna's Bücher - 2025"
option "operating_currency" "USD"
2025-01-01 custom "fava-extension" "ledger_agents.fava_extension" "{'review': 'https://books.example/'}"
"""


def fava_on(client):
    """Returns a client of Fava, and the path of the ledger in it as the review page links to it."""
    app = create_app([str(client.main)], load=True, poll_watcher=True)
    return app.test_client(), fava_address(client.ledger.books()).removeprefix("http://localhost:5000")


def test_the_sidebar_page_counts_what_waits_and_shows_no_line_that_the_ledger_lacks(client):
    client.main.write_text(HEADER + LEDGER)
    add_ledger(client.workspace.store, "home", str(client.main))
    client.reconcile(statement(f"{COFFEE},796.00", f"{FUEL},766.00"), apply="all")
    client.reconcile(statement("2025-07-02,SECRET CLINIC,-81.13,684.87", name="july.csv"))
    fava, base = fava_on(client)
    assert fava.get(f"{base}/api/errors").json["data"] == []
    assert fava.get(f"{base}/api/ledger_data").json["data"]["extensions"][0]["report_title"] == "Reconcile"
    page = fava.get(f"{base}/extension/LedgerAgents/").text
    assert "1 to review" in page and 'href="https://books.example/ledgers/home"' in page
    assert "<td>2025-06-09</td>" in page.partition("Assets:Bank</a>")[2]
    assert "CLINIC" not in page and "81.13" not in page and "<form" not in page


@pytest.mark.parametrize("option", ["", 'option "documents" "."\n'])
def test_fava_opens_a_rows_link_and_the_receipt_of_its_entry(client, option):
    client.main.write_text(HEADER + option + LEDGER)
    client.reconcile(statement(FUEL))
    client.approve(*attach(client.ledger, client.waiting()[0].id, None, "pump.pdf", b"%PDF-1.4 pump", "ann").proposals)
    fava, base = fava_on(client)
    (row,) = sheet_of(client.ledger, "ann").rows
    link = RowLinks("home", base).in_fava(row)
    assert "/account/Assets:Bank/?" in link
    assert fava.get(link).status_code == 200
    journal = fava.get(f"{base}/api/journal?{link.partition('?')[2]}").json["data"]
    (entry,) = (each for each in journal if each["t"] == "Transaction" and "document" in each["meta"])
    assert fava.get(f"{base}/statement/?entry_hash={entry['entry_hash']}&key=document").data == b"%PDF-1.4 pump"


def test_the_button_follows_an_address_that_is_changed_while_fava_runs(client):
    client.main.write_text(HEADER + LEDGER)
    fava, base = fava_on(client)
    assert 'href="https://books.example"' in fava.get(f"{base}/extension/LedgerAgents/").text
    client.main.write_text(HEADER.replace("books.example", "moved.example") + LEDGER)
    assert 'href="https://moved.example"' in fava.get(f"{base}/extension/LedgerAgents/").text
