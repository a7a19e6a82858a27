import pytest

from ledger_agents.domain.statement import Source
from ledger_agents.service.withdraw import withdraw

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


@pytest.mark.parametrize(
    ("postings", "rule"),
    [
        ("Expenses:Gifts  35.00 USD\n  Expenses:Fuel  1.00 USD", "unbalanced"),
        ("Expenses:Gifts  35.00 USD", "unbalanced"),
        ("Expenses:Gifts  35.00 USD\n  Expenses:Lamps", "unknown-account"),
    ],
)
def test_an_importers_faulty_entry_is_blocked_with_the_cause_until_a_person_mends_it(client, hand_in, postings, rule):
    (line,) = hand_in(f'2025-06-03 * "Mart"\n  Assets:Bank  -50.00 USD\n  {postings}\n').lines
    assert (line.status, [finding.rule for finding in line.findings]) == ("blocked", [rule])
    client.approve(client.edit(*client.waiting(), account="Expenses:Gifts"))
    assert client.balance("Expenses:Gifts") == "50.00"


def test_metadata_keeps_its_types(client, hand_in):
    meta = '  paid: 2025-06-01\n  count: 3\n  gift: TRUE\n  net: 41.50 USD\n  code: "007"\n'
    hand_in(ORDER.replace('  order_id: "A-17"\n', meta).replace('item: "lamp"', "weight: 1.20"))
    assert meta in client.text and "    weight: 1.20\n" in client.text


OTHERS = [
    "2025-06-01 open Expenses:Lamps USD\n  since: 2020-01-01",
    "2025-06-01 open Expenses:Spare",
    "2025-06-01 commodity FUND",
    "2025-06-02 price FUND 100.123456 USD",
    '2025-06-02 note Assets:Bank "The \\"gold\\" card came"',
    '2025-06-02 event "location" "Oslo"',
    '2025-06-02 custom "budget" Expenses:Fuel "monthly" 40.00 USD',
    "2025-06-02 pad Assets:Savings Equity:Opening",
    "2025-06-03 balance Assets:Savings 7.00 USD",
    '2025-06-05 * "Not on the bank"\n  Liabilities:Card -2.00 USD\n  Expenses:Lamps 2.00 USD',
    "2025-06-30 close Expenses:Coffee",
]


@pytest.mark.parametrize("lines", [ORDER.replace("Gifts", "Lamps"), ""], ids=["with a line", "alone"])
def test_every_other_entry_is_written_once(client, hand_in, lines):
    (paper := client.main.with_name("paper.pdf")).touch()
    text = "\n".join([lines, *OTHERS, f'2025-06-02 document Assets:Bank "{paper}"\n'])
    ending = 'Text.account = lambda *_: "Assets:Bank"\nCONFIG = [Text()]'
    hand_in(text, ending)
    assert not hand_in(text, ending).other_proposals and not client.waiting()
    for entry in (*OTHERS, 'document Assets:Bank "paper.pdf"'):
        assert " ".join(client.text.split()).count(" ".join(entry.split())) == 1, entry
    assert not client.ledger.books().errors


def test_only_harmless_directives_are_written_unattended(client, hand_in):
    hand_in("\n".join([ORDER, *OTHERS, ""]), apply="sure")
    assert "price FUND" in client.text and "Oslo" in client.text
    assert not any(word in client.text for word in ("pad", "Lamps", "close", "Not on the bank"))
    assert {"pad", "chart-change"} <= {finding.rule for each in client.waiting() for finding in each.findings}


def test_lines_that_need_an_importers_new_account_are_approved_in_turn(client, hand_in):
    lamp = '2025-06-0{0} * "Lamp"\n  Assets:Bank  -{0}.00 USD\n  Expenses:Lamps\n'
    hand_in(f"{OTHERS[0]}\n{lamp.format(3)}{lamp.format(4)}", apply="none")
    for proposal in client.waiting():
        client.approve(proposal)
    assert client.balance("Expenses:Lamps") == "7.00"


KNOWING = """
class Knowing(Text):
    def extract(self, path, existing):
        known = {entry.meta.get("ref") for entry in existing}
        payees = [entry.payee for entry in existing if getattr(entry, "payee", None)]
        new = [entry for entry in parser.parse_file(path)[0] if entry.meta["ref"] not in known]
        return [entry._replace(payee=payees[-1] if payees else None) for entry in new]
CONFIG = [Knowing()]
"""
BUN = '\n2025-06-03 * "BUN"\n  ref: {}\n  Assets:Bank  -3.00 USD\n  Expenses:Coffee\n'


def test_an_importer_sees_the_ledger_and_what_it_leaves_out_is_neither_lost_nor_taken_back(client, hand_in):
    hand_in(BUN.format(1), KNOWING)
    assert '"Comet Fuel" "BUN"' in client.text
    document = hand_in(BUN.format(1) + BUN.format(2), KNOWING)
    assert sorted(line.action for line in document.lines) == ["known", "new"] and not client.waiting()
    assert (client.text.count("ref: 1"), client.text.count("ref: 2")) == (1, 1)


def test_a_line_that_only_the_importer_finds_in_the_ledger_is_held(client, hand_in):
    client.type_in(BUN.format(1).replace("06-03", "06-02").replace("Assets:Bank  -3", "Liabilities:Card  -8"))
    (line,) = hand_in(BUN.format(1), KNOWING, apply="sure").lines
    assert line.status == "waiting" and "Your importer takes" in line.findings[0].message


def test_favas_configuration_is_loaded_as_fava_loads_it(client, hand_in):
    ending = """
import shops
def typed(files: "list[tuple[str, list, str, Importer]]", existing):
    return [(path, [e._replace(payee=f"{shops.NAME} {account} {bool(existing)}") for e in entries], account, importer)
            for path, entries, account, importer in files]
CONFIG, HOOKS = [Text()], [typed]
if __name__ == "__main__":
    raise SystemExit("usage")
"""
    for name, day in (("Mart", "03"), ("Bazaar", "20")):  # a module beside the script is read afresh
        client.main.with_name("shops.py").write_text(f"NAME = {name!r}")
        hand_in(ORDER.replace("06-03", f"06-{day}").replace("f1", day), ending)
        assert f'"{name} Assets True"' in client.text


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


def test_withdrawing_a_statement_takes_its_other_entries_back(client, hand_in):
    before = client.text
    document = hand_in("\n".join([ORDER.replace("Gifts", "Lamps"), *OTHERS[:6], ""]))
    withdraw(client.ledger, document.statements[0], "ann", written=True)
    assert client.text == before


def test_an_exchange_within_the_account_is_written_once_with_its_fee(client, hand_in):
    client.type_in("2025-01-01 open Assets:Purse\n")
    postings = "Assets:Purse -100.00 USD", "Assets:Purse 90.00 EUR @@ 99.00 USD", "Expenses:Gifts 1.00 USD"
    for _ in range(2):
        hand_in("\n  ".join(['2025-06-03 * "Swap" #fx', *postings]) + "\n")
    assert (client.balance("Expenses:Gifts"), client.text.count("#fx"), client.waiting()) == ("1.00", 1, [])
    assert client.text.count("source_desc") == 2


def test_a_transfer_between_two_imported_files_keeps_the_importers_fee_and_labels(client, hand_in):
    hand_in(
        "; empty\n",
        'Text.account = lambda _, path: "Assets:" + ("Savings" if "b.txt" in path else "Bank")\nCONFIG = [Text()]',
    )
    out = '2025-06-03 * "Transfer to savings" #save\n  Assets:Bank -101.00 USD\n  Assets:Savings 100.00 USD\n'
    out += "  Expenses:Gifts\n"
    into = '2025-06-04 * "Transfer from bank" ^t-1\n  Assets:Savings 100.00 USD\n'
    client.reconcile(Source("a.txt", out.encode()), Source("b.txt", into.encode()), apply="all")
    assert (client.balance("Assets:Savings"), client.balance("Expenses:Gifts")) == ("100.00", "1.00")
    assert "#save ^t-1" in client.text and client.text.count("source_desc") == 2
