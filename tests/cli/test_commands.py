import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from ledger_agents.cli.main import build_app
from tests.cli.program import PROGRAM, document, run
from tests.service.helpers import LEDGER, entry

JUNE = ("reconcile", "main.beancount", "Assets:Bank=june.csv")
DOCS = Path(__file__).parents[2] / "docs"


def test_the_demo_shows_a_match_a_new_entry_a_block_and_a_revision(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    shown = run("demo", "--verbose").stdout
    for expected in ("    match ", "→ Expenses:Car:Fuel", "block max-amount", "Revises 1"):
        assert expected in shown
    assert len(re.findall(r"Difference +0\.00", shown)) == 2


def test_the_business_sample_reconciles_under_its_rules(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    lines = document("demo", "--sample", "bakery", "--apply", "all")["lines"]
    assert [(line["amount"], line["status"]) for line in lines if line["findings"]] == [
        ("-1180.40", "applied"),
        ("-265.00", "blocked"),
    ]


def test_a_month_end_from_preview_to_undo(folder):
    preview = run(*JUNE, "--diff").stdout
    assert '+    source_desc: "COMET FUEL 77"' in preview
    assert "Nothing was written" in preview
    coffee, fuel = (proposal["id"] for proposal in document("review", "main.beancount")["proposals"])
    document("edit", "main.beancount", fuel, "--split", "Expenses:Gifts=10", "--split", "Expenses:Fuel")
    assert "Written as commit" in run("approve", "main.beancount", coffee, fuel).stdout
    text = (folder / "main.beancount").read_text()
    assert "Expenses:Gifts  10.00 USD" in text
    line = text[: text.index("JUNIPER COFFEE 12")].count("\n")
    assert "Verdict: pass. Written, approved by" in run("audit", "trace", "main.beancount", line).stdout
    document("undo", "main.beancount")
    assert (folder / "main.beancount").read_text() == LEDGER


def test_a_ledger_is_reached_by_its_name_from_anywhere(folder, tmp_path_factory):
    document("ledger", "add", "home", "main.beancount")
    text = entry("2025-06-03", "Juniper Coffee", "-4.00", "Expenses:Coffee")
    assert document("propose", "home", "-", "--apply", text=text, cwd=tmp_path_factory.mktemp("elsewhere"))["applied"]
    assert (folder / "main.beancount").read_text() == LEDGER + text


@pytest.mark.parametrize(
    ("arguments", "spoil", "words"),
    [
        (("reconcile", "other.beancount", "june.csv"), None, "other.beancount"),
        (("reconcile", "main.beancount", "Assets:Bank=july.csv"), None, "july.csv"),
        (("reconcile", "main.beancount", "Assets:Bnak=june.csv"), None, "Assets:Bank"),
        (JUNE, ("main.beancount", "open Assets:Bank", "opne Assets:Bank"), "The first: main.beancount:1"),
        (JUNE, ("june.csv", "-30.00", "-3O.OO"), "3O.OO"),
        (JUNE, ("main.beancount", "-36.00", "-36/0"), "main.beancount:19"),
    ],
)
def test_bad_input_is_refused_by_place_and_nothing_is_written(folder, arguments, spoil, words):
    if spoil:
        (folder / spoil[0]).write_text((folder / spoil[0]).read_text().replace(*spoil[1:]))
    before = (folder / "main.beancount").read_bytes()
    done = run(*arguments, "--apply", "all", "--json")
    assert (done.returncode, done.stderr, (folder / "main.beancount").read_bytes()) == (1, "", before)
    assert words in json.loads(done.stdout)["error"]["message"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_names_that_are_not_utf8_and_a_pipe_that_is_ascii_cause_no_crash(folder, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    (folder / "june.csv").rename("caf\udce9.csv")
    assert "Coffee ? Expenses:Coffee" in run("reconcile", "main.beancount", "Assets:Bank=caf\udce9.csv").stdout
    (folder / "main.beancount").rename("caf\udce9.beancount")
    assert "is not UTF-8" in run("review", "caf\udce9.beancount").stderr


def test_old_errors_stop_nothing_and_are_mentioned(folder):
    (folder / "main.beancount").write_text(LEDGER + "2025-01-02 balance Assets:Savings 1.00 USD\n")
    result = document(*JUNE, "--apply", "all")
    assert result["commit"]
    assert "already finds 1 error" in result["notes"][-1]


def test_a_wildcard_names_statements_and_other_text_stays_as_typed(folder):
    coffee = document("reconcile", "main.beancount", "Assets:Bank=j*.csv")["lines"][0]["proposal"]
    document("edit", "main.beancount", coffee, "--payee", "j*", "--narration", "$$5 %PATH% 日本")
    assert '"j*" "$$5 %PATH% 日本"' in run("edit", "main.beancount", coffee, "--print").stdout


def test_a_printed_command_runs_in_the_systems_shell(folder, monkeypatch):
    (books := folder / "Ann's R&D books").mkdir()
    main = (folder / "main.beancount").rename(books / "main.beancount")
    shown = run("reconcile", main, "Assets:Bank=june.csv", "--apply", "all").stdout
    monkeypatch.setenv("PATH", os.path.dirname(PROGRAM), prepend=os.pathsep)
    assert "JUNIPER" in main.read_text()
    subprocess.run(re.search("To take it back: (.*)", shown)[1], shell=True, check=True, capture_output=True)
    assert main.read_text() == LEDGER


def test_wrong_usage_exits_2(folder):
    assert run("approve", "main.beancount").returncode == 2


def test_a_ledgers_text_cannot_drive_the_terminal(folder):
    shown = run("propose", "main.beancount", "-", text=entry("2025-06-03", "\x1b[2J[red]", "-4.00", "Expenses:Coffee"))
    assert "[red]" in shown.stdout
    assert "\x1b" not in shown.stdout


def test_help_imports_nothing_heavy():
    code = "import sys, ledger_agents.cli.main as app; app.build_app(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pydantic", "sqlalchemy", "numpy", "beancount", "autogen_core"}.intersection(modules)


def commands(group, prefix=""):
    for name, command in group.commands.items():
        yield from commands(command, f"{name} ") if hasattr(command, "commands") else [prefix + name]


def test_every_command_is_documented():
    page = (DOCS / "commands.md").read_text(encoding="utf-8")
    assert [name for name in commands(get_command(build_app())) if f"`{name}" not in page] == []
