import datetime as dt

import pytest

from tests.statements.helpers import BANK, amounts, numbers, read, refusal, statement
from tests.statements.samples import OFX

SCRIPT = '''
import datetime
import beangulp
from beancount.parser import parser

class Letters(beangulp.Importer):
    def identify(self, filepath):
        return open(filepath, "rb").read().startswith(b"%PDF")

    def account(self, filepath):
        return "Assets:Bank"

    def extract(self, filepath, existing):
        print("reading")
        return parser.parse_string("""
2025-05-15 * "Larch Bakery" "rolls"
  Assets:Bank  -18.40 EUR
  Expenses:Food
2025-05-16 balance Assets:Bank 81.60 EUR
""")[0]
'''
PDF = b"%PDF-1.7"


@pytest.fixture
def script(tmp_path):
    def write(text):
        (tmp_path / "import.py").write_text(text)
        return tmp_path / "import.py"

    return write


@pytest.mark.parametrize(
    "ending", ["CONFIG = [Letters()]", 'if __name__ == "__main__":\n    beangulp.Ingest([Letters()])()']
)
def test_an_importer_gives_lines_their_account_and_suggestions(script, ending, capsys):
    found = statement(PDF, "", importers=script(SCRIPT + ending))
    assert (found.account, amounts(found), found.lines[0].suggested) == (BANK, numbers("-18.40"), ("Expenses:Food",))
    assert (str(found.closing_balance), found.closing_date) == ("81.60", dt.date(2025, 5, 15))
    assert capsys.readouterr().out == ""


def test_a_file_that_no_importer_knows_is_read_as_usual(script):
    assert read(OFX, importers=script(SCRIPT + "CONFIG = [Letters()]")).format == "OFX"


@pytest.mark.parametrize(
    ("text", "said"), [("1 / 0", "ZeroDivisionError"), ("raise SystemExit", "SystemExit"), ("", "no importers")]
)
def test_a_broken_script_is_named(script, text, said):
    assert said in refusal(PDF, importers=script(text)).message
