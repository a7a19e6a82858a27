import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from ledger_agents.cli.main import build_app
from ledger_agents.cli.statement_options import sources_from
from ledger_agents.domain.errors import Refusal
from ledger_agents.statements.limits import MAX_FILE_BYTES
from tests.statements.samples import CSV

UNSURE = "Date,Text,Amount\n03/04/2025,Orbit,-18.40\n"


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(text, name="may.csv"):
        (tmp_path / name).write_text(text)
        return name

    return save


def run(*arguments):
    return CliRunner().invoke(build_app(), ["read", *arguments])


def test_read_shows_how_the_file_was_understood(saved):
    output = run(saved(CSV + "Total;;;;18,40;900,00\n")).stdout
    for said in (
        "CSV with semicolons",
        "Debit = debit",
        "day-first",
        "as-written",
        "1 summary",
        "-18.40  Larch Bakery",
    ):
        assert said in output


def test_balances_that_do_not_add_up_are_only_a_warning(saved):
    result = run(saved(CSV.replace("981,60", "900,00")), "--json")
    (found,) = json.loads(result.stdout)["statements"]
    assert (result.exit_code, found["closing_balance"], found["lines"][1]["amount"]) == (0, "900.00", "-18.40")
    assert "does not add up" in result.stderr


def test_without_a_terminal_a_question_is_a_refusal(saved):
    result = run(saved(UNSURE), "--json")
    assert (result.exit_code, json.loads(result.stdout)["error"]["code"]) == (1, "ambiguous")
    assert "2025-04-03" in run("may.csv", "--dates", "day-first").stdout


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_in_a_terminal_a_question_is_a_prompt(saved):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"7\n2\n")
    command = [
        sys.executable,
        "-c",
        "from ledger_agents.cli.startup import main; main()",
        "read",
        saved(UNSURE),
        "--json",
    ]
    done = subprocess.run(command, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE, timeout=60, check=True)
    shown = os.read(keyboard, 10_000)
    os.close(keyboard)
    os.close(terminal)
    assert b"2025-04-03" in shown and b"Month first" in shown
    assert json.loads(done.stdout)["statements"][0]["lines"][0]["date"] == "2025-03-04"


def test_a_files_name_may_hold_an_equals_sign(saved):
    sources = sources_from([saved("x", "id=1.csv"), "Assets:Bank=id=1.csv"], {})
    assert [(source.account, source.name) for source in sources] == [("", "id=1.csv"), ("Assets:Bank", "id=1.csv")]


def test_a_missing_file_a_folder_and_a_huge_file_are_refused(saved):
    os.truncate(saved("", "huge.csv"), MAX_FILE_BYTES + 1)
    for argument, said in (("Assets:Bank=gone.csv", "^gone.csv cannot"), (".", "folder"), ("huge.csv", "100 MB")):
        with pytest.raises(Refusal, match=said):
            sources_from([argument], {})


def test_an_override_is_never_applied_to_another_accounts_file(saved):
    assert len(sources_from([f"Assets:Bank={saved(CSV)}"] * 2, {"sign": "flipped"})) == 2
    with pytest.raises(Refusal, match="on sign is about one account"):
        sources_from(["Assets:Bank=may.csv", "Liabilities:Card=may.csv"], {"sign": "flipped"})


def test_a_plain_file_loads_no_heavy_library(home):
    script = f"""
import sys
from pathlib import Path
from ledger_agents.statements.read import SavedAnswers, Source, read_source
read_source(Source("a", b"date,description,amount\\n2025-05-14,a,-1"), None, SavedAnswers(Path({str(home)!r}), ""))
print(sorted(sys.modules.keys() & {{"lxml", "python_calamine", "beangulp", "rs_chardet", "yaml"}}))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
