import pytest

from ledger_agents.domain.statement import Source

SCRIPT = """
import beangulp
from beancount.parser import parser

class Text(beangulp.Importer):
    def identify(self, path): return True
    def account(self, path): return "Assets"
    def extract(self, path, existing): return parser.parse_file(path)[0] or None

class Old(beangulp.ImporterProtocol):
    account = "Assets:Bank"
    def identify(self, file): return True
    def file_account(self, file): return self.account
    def extract(self, file): return parser.parse_string(file.contents())[0]

def rename(files, existing):
    return [(file[0], [entry._replace(payee="Hooked") for entry in file[1]], *file[2:]) for file in files]
"""
ORDER = """
2025-06-03 * "Mart" "Lamp and petrol" #house ^order-17
  order_id: "A-17"
  Assets:Bank  -50.00 USD
    ofx_fitid: "f1"
  Expenses:Gifts  35.00 USD
    item: "lamp"
  Expenses:Fuel
"""
TRADES = """
2025-06-04 * "Buy"
  Assets:Bank  -201.00 USD
  Assets:Fund  2 FUND {100.00 USD}
  Expenses:Gifts  1.00 USD
2025-06-04 price FUND 100.00 USD
2025-06-20 * "Sell"
  Assets:Bank  110.00 USD
  Assets:Fund  -1 FUND {} @ 110.00 USD
  Income:Pay
"""


@pytest.fixture
def hand_in(client):
    client.type_in("2025-01-01 open Assets:Fund\n")
    script = client.main.with_name("import.py")

    def run(text, ending="CONFIG = [Text()]", apply="all", **settings):
        script.write_text(SCRIPT + ending)
        client.ledger.settings = client.workspace.settings.model_copy(update=settings or {"importers": script})
        return client.reconcile(Source("bank.txt", text.encode()), apply=apply)

    return run


@pytest.mark.parametrize("ending", ["CONFIG = [Text()]", "beangulp.Ingest([Old()])()"])
def test_all_of_an_importers_entry_is_written_once(client, hand_in, ending):
    hand_in(ORDER, ending)
    for part in ('"Mart" "Lamp and petrol" #house ^order-17', 'order_id: "A-17"', 'item: "lamp"', 'ofx_fitid: "f1"'):
        assert client.text.count(part) == 1
    assert (client.balance("Expenses:Gifts"), client.balance("Expenses:Fuel")) == ("35.00", "195.00")
    assert [line.status for line in hand_in(ORDER, ending).lines] == ["known"]


def test_costs_are_booked_against_the_ledger_and_what_waits(client, hand_in):
    hand_in(TRADES, apply="none")
    client.approve(*client.waiting())
    assert (client.balance("Assets:Fund"), client.balance("Income:Pay")) == ("1", "-10.00")
    assert client.text.count("price FUND 100.00 USD") == 1
    assert [line.status for line in hand_in(TRADES).lines] == ["known", "known"]


def test_a_sale_without_its_lot_waits_and_says_why(client, hand_in):
    before = client.text
    (line,) = hand_in(TRADES[TRADES.index("2025-06-20") :]).lines
    assert client.text == before and "cannot book" in line.reason


def test_the_reviewer_stops_an_importers_entry_that_does_not_balance(hand_in):
    (line,) = hand_in(ORDER.replace("Expenses:Fuel", "Expenses:Fuel  1.00 USD")).lines
    assert line.status == "blocked"


@pytest.mark.parametrize("ending", ["CONFIG, HOOKS = [Text()], [rename]", "beangulp.Ingest([Text()], [rename])()"])
def test_a_hook_changes_the_entry_and_not_the_banks_text(client, hand_in, ending):
    assert hand_in(ORDER, ending).lines[0].description == "Mart Lamp and petrol" and '"Hooked"' in client.text


def test_an_importer_may_return_nothing(hand_in):
    assert hand_in("; empty\n", 'Text.account = lambda *_: "Assets:Bank"\nCONFIG = [Text()]').lines == []


def test_favas_import_config_runs_only_where_the_operator_allows_it(client, hand_in):
    client.type_in('2025-01-01 custom "fava-option" "import-config" "import.py"\n')
    with pytest.raises(Exception, match=r"bank\.txt"):
        hand_in(ORDER, fava_importers=False)
    assert hand_in(ORDER, fava_importers=True).lines[0].status == "applied"
