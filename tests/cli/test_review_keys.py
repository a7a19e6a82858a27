import os
import subprocess

import pytest

from tests.cli.program import PROGRAM, document

pty = pytest.importorskip("pty")


def typed_in_a_terminal(*answers):
    ours, theirs = pty.openpty()
    with subprocess.Popen([PROGRAM, "review", "main.beancount"], stdin=theirs, stdout=theirs, stderr=theirs) as program:
        os.close(theirs)
        os.write(ours, "".join(f"{answer}\n" for answer in answers).encode())
        shown = b""
        while chunk := read(ours):
            shown += chunk
    os.close(ours)
    assert program.returncode == 0, shown
    return shown.decode()


def read(terminal):
    try:
        return os.read(terminal, 4096)
    except OSError:  # the program has ended
        return b""


def test_review_walks_through_what_waits_and_changes_an_account(folder):
    document("reconcile", "main.beancount", "Assets:Bank=june.csv")
    shown = typed_in_a_terminal("always", "?", "d", "r", "c", "99", "bank", "gift", "a")
    text = (folder / "main.beancount").read_text()
    assert "JUNIPER COFFEE 12" not in text
    assert text.endswith('"COMET FUEL 77"\n  Expenses:Gifts  30.00 USD\n')
    assert "Nothing waits." in shown
    assert shown.count("Type just the letter") == 2
    assert "No other account is like '99'" in shown and "No other account is like 'bank'" in shown


def test_review_and_edit_change_a_typed_entry_and_take_an_unmatch_back(folder):
    main = folder / "main.beancount"
    main.write_text(main.read_text() + '\n2025-06-02 * "Juniper Coffee" ""\n  Assets:Bank -4.00 USD\n  Expenses:Fuel\n')
    name = document("reconcile", "main.beancount", "Assets:Bank=june.csv")["lines"][0]["proposal"]
    edits = [document("edit", "main.beancount", name, option) for option in ("--unmatch", "--reset", "--unmatch")]
    assert [edit["proposals"][0]["action"] for edit in edits] == ["new", "match", "new"]
    typed_in_a_terminal("t", "c", "gift", "p", "Juniper", "Beans", "a", "q")
    typed = main.read_text().partition("2025-06-02")[2]
    assert (typed.count("-4.00"), typed.split()[1:3], typed.split()[-1]) == (
        1,
        ['"Juniper"', '"Beans"'],
        "Expenses:Gifts",
    )


def hand_in_a_line_twice(folder):
    for name, day, apply in (("one.csv", 20, "all"), ("two.csv", 21, "none")):
        (folder / name).write_text(f"date,description,amount\n2025-06-{day},JUNIPER COFFEE 12,-5.35\n")
        run = document("reconcile", "main.beancount", f"Assets:Bank={name}", "--apply", apply)
    return run["lines"][0]


def test_review_shows_the_entry_beside_a_doubtful_line_and_one_key_settles_it(folder):
    assert hand_in_a_line_twice(folder)["question"]["answers"][0]["answer"] == "different"
    (folder / "three.csv").write_text("date,description,amount\n2025-06-28,COMET FUEL 77,-30.00\n")
    document("reconcile", "main.beancount", "Assets:Bank=three.csv")
    shown = typed_in_a_terminal("2", "o", "1", "q")
    assert shown.count("Another line: book it too") == 2 and "main.beancount:" in shown
    assert (folder / "main.beancount").read_text().count("-5.35") == 2


def test_the_command_answers_a_doubtful_line(folder):
    document("answer", "main.beancount", hand_in_a_line_twice(folder)["proposal"], "same")
    assert document("review", "main.beancount")["total"] == 0
    assert (folder / "main.beancount").read_text().count("-5.35") == 1
