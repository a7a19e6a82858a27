from tests.nightly.helpers import fates
from tests.service.helpers import LEDGER
from tests.service.test_imported_entries import ORDER, SCRIPT


def test_a_night_writes_an_invoices_payment_and_leaves_a_part_payment_to_a_person(office, client):
    client.type_in("\n2025-01-01 open Assets:Receivable\n")
    for n in range(1, 6):
        client.type_in(f'\n2025-06-0{n} * "Fern" "" ^inv-{n}\n  Assets:Receivable  {n}10.00 USD\n  Income:Pay\n')
    for n in range(1, 4):
        client.type_in(
            f'\n2025-06-1{n} * "Fern" "" ^inv-{n}\n  Assets:Bank  {n}10.00 USD\n    date: 2025-06-1{n}\n'
            f'    source_desc: "FERN INV {n}"\n  Assets:Receivable\n'
        )
    client.drop("Assets/Bank/july.csv", "2025-07-03,FERN INV 4,410.00", "2025-07-09,FERN INV 5,200.00")
    office.night("sure")
    assert [set(entry.links) for entry in client.entries() if entry.date.month == 7] == [{"inv-4"}]
    assert [proposal.entries[0].links for proposal in client.waiting()] == [("inv-5",)]


def test_a_night_runs_favas_importers_and_tries_a_file_again_once_they_are_mended(open_office, monkeypatch):
    monkeypatch.setenv("LEDGER_AGENTS_FAVA_IMPORTERS", "true")
    office = open_office()
    client = office.add("home", LEDGER + '2025-01-01 custom "fava-option" "import-config" "import.py"\n')
    (script := client.folder / "import.py").write_text("1 / 0")
    client.drop("bank.txt", content=f"{ORDER}2025-06-03 price FUND 3.00 USD\n2025-06-03 commodity FUND\n".encode())
    assert fates(office.report("sure")) == {"bank.txt": "importer-failed"}
    script.write_text(SCRIPT + "CONFIG = [Text()]")
    office.night("sure")
    assert "price FUND" in client.main.read_text() and len(client.waiting()) == 2
    client.approve_all()
    office.night("sure")
    assert [client.main.read_text().count(part) for part in ("^order-17", "price FUND", "commodity FUND")] == [1, 1, 1]
    assert not client.waiting() and not client.files("inbox")
