import sys

from tests.cli.program import document, run

EDITOR = """
import pathlib, sys
path = pathlib.Path(sys.argv[1])
path.write_bytes(path.read_bytes().replace(b"Expenses:Coffee", b"Expenses:Gifts"))
"""


def test_edit_opens_the_editor_and_takes_the_same_text_and_a_receipt(folder, monkeypatch):
    name = document("reconcile", "main.beancount", "Assets:Bank=june.csv")["lines"][0]["proposal"]
    (folder / "my editor.py").write_text(EDITOR)
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{folder / "my editor.py"}"')
    (edited,) = document("edit", "main.beancount", name)["proposals"]
    assert edited["entries"][0]["postings"][1]["account"] == "Expenses:Gifts"

    text = run("edit", "main.beancount", name, "--print").stdout.replace('""', '"" ^till-4')
    (folder / "till.pdf").write_bytes(b"%PDF-1.4")
    (edited,) = document("edit", "main.beancount", name, "--text", "-", "--receipt", "till.pdf", text=text)["proposals"]
    assert (edited["entries"][0]["links"], len(edited["receipts"])) == (["till-4"], 1)
