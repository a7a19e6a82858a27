import json

from tests.cli.program import run
from tests.service.helpers import LEDGER


def test_a_wrong_answer_is_seen_changed_and_withdrawn_at_the_terminal(tmp_path):
    main, file = tmp_path / "main.beancount", tmp_path / "july.csv"
    main.write_text(LEDGER)
    file.write_text("date,description,amount\n07/08/2025,JUNIPER COFFEE 12,-4.00\n")

    assert "--dates day-first" in run("reconcile", main, f"Assets:Bank={file}").stderr
    done = run("reconcile", main, f"Assets:Bank={file}", "--dates", "month-first", "--apply", "all", "--json")
    (name,) = json.loads(done.stdout)["statements"]
    assert f"{name}  Assets:Bank  2025-07-08 to 2025-07-08" in run("statements", "list", main).stdout
    assert "Remembered  dates: month-first" in run("statements", "show", main, name).stdout
    refused = run("statements", "reread", main, name, "--dates", "day-first")
    assert (refused.returncode, "--written" in refused.stderr) == (1, True)
    assert "2025-08-07" in run("statements", "reread", main, name, "--dates", "day-first", "--written").stdout
    assert run("statements", "withdraw", main, name).returncode == 0
    assert (run("statements", "list", main).stdout, main.read_text()) == ("No statement was handed in.\n", LEDGER)


def test_a_folders_file_that_was_not_read_shows_in_the_summary_and_the_exit_status(tmp_path):
    (main := tmp_path / "main.beancount").write_text(LEDGER)
    (folder := tmp_path / "bank").mkdir()
    (folder / "july.csv").write_text("date,description,amount\n2025-07-18,JUNIPER COFFEE 12,-4.00\n")
    (folder / "august.txt").write_text("18 Aug    JUNIPER COFFEE    4.00\n")
    done = run("reconcile", main, f"Assets:Bank={folder}")
    assert (done.returncode, "Lines: 1 " in done.stdout) == (3, True)
    assert "august.txt" in done.stdout.partition("Not read")[2]
