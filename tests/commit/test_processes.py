"""The real program, in real processes, while real things go wrong."""

import json
import subprocess
import sys
from contextlib import suppress

import pytest
from beancount import loader

from ledger_agents.domain.errors import Stale
from tests.commit.support import appending, lines, tea
from tests.support import posix_only

RUN = "from ledger_agents.cli.startup import main; main()"
KILLED = """
import os
from ledger_agents.commit.filesystem import DISK
from ledger_agents.commit.swap import Swap
step, calls = {step}, []
def then_die(*arguments, **options):
    result = step(*arguments, **options)
    calls.append(arguments)
    if len(calls) == {call}:
        os.kill(os.getpid(), 9)  # on Windows too, no handler runs
    return result
{step} = then_die
"""
APPEND = """
import sys, time
for number in range(1500):
    with open(sys.argv[1], "a") as ledger:
        ledger.write(f"; line {number}\\n")
    time.sleep(0.03 if number % 50 == 0 else 0.0005)
"""
BANK_TEXTS = ["KIOSK 12", "KIOSK 34", "KIOSK 56"]
PADDING = 1_000_000


@pytest.fixture
def folder(tmp_path):
    """The statement clears an entry in one file, and adds two to the other."""
    (tmp_path / "main.beancount").write_bytes(
        lines("""
            include "old.beancount"
            2024-01-01 open Assets:Bank EUR
            2024-01-01 open Expenses:Tea

            2024-03-10 * "Kiosk" "Tea"
              Assets:Bank  -20.00 EUR
              Expenses:Tea
        """)
    )
    (tmp_path / "old.beancount").write_bytes(
        lines("""
            2024-02-28 * "Kiosk" "Tea"
              Assets:Bank  -3.00 EUR
              Expenses:Tea
        """)
    )
    rows = ["2024-02-28,KIOSK 12,-3.00", "2024-03-20,KIOSK 34,-4.00", "2024-03-25,KIOSK 56,-5.00"]
    (tmp_path / "bank.csv").write_text("\n".join(["Date,Description,Amount", *rows]))
    return tmp_path


def start(folder, *arguments, first="", **options):
    command = [sys.executable, "-c", first + RUN, *arguments, "--json"]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True, **options)


def reconcile(folder, **options):
    return start(folder, "reconcile", "main.beancount", "Assets:Bank=bank.csv", "--apply", "all", **options)


def finished(process):
    document = json.loads(process.communicate()[0])
    return process.returncode, document


def booked(folder):
    """The bank texts in the ledger, which must load without an error."""
    entries, errors, _ = loader._load([(str(folder / "main.beancount"), True)], None, None, None)  # no cache file
    assert errors == []
    postings = [posting for entry in entries for posting in getattr(entry, "postings", ())]
    return sorted(posting.meta["source_desc"] for posting in postings if "source_desc" in posting.meta)


def assert_done(folder):
    assert booked(folder) == BANK_TEXTS
    assert sorted(path.name for path in folder.iterdir()) == ["bank.csv", "main.beancount", "old.beancount"]
    status, check = finished(start(folder, "audit", "verify"))
    assert (status, check["faults"]) == (0, []) and check["rows"]


@pytest.mark.parametrize(
    ("step", "call", "written"),
    [("DISK.create", 2, [0]), ("Swap._exchange", 1, [1, 2]), ("Swap._exchange", 2, [3])],
    ids=["while staging", "between two files", "before the database hears of it"],
)
def test_kill_9_during_the_write(folder, step, call, written):
    assert reconcile(folder, first=KILLED.format(step=step, call=call)).wait() in (-9, 9)
    assert len(booked(folder)) in written
    assert finished(reconcile(folder))[0] == 0
    assert_done(folder)


@posix_only("Windows has no limit on a process's file size")
@pytest.mark.parametrize(("limit", "code"), [(8192, "database-failed"), (PADDING, "write-failed")])
def test_a_file_size_limit(folder, limit, code):
    import resource

    main = folder / "main.beancount"
    before = main.read_bytes() + b"; ten byte\n" * (PADDING // 10)
    main.write_bytes(before)

    limited = reconcile(folder, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    status, document = finished(limited)
    assert (status, document["error"]["code"]) == (1, code)
    assert (main.read_bytes(), booked(folder)) == (before, [])
    assert finished(reconcile(folder))[0] == 0
    assert_done(folder)


def test_four_runs_at_once(folder):
    results = list(map(finished, [reconcile(folder) for _ in range(4)]))
    assert [status for status, _ in results] == [0] * 4
    assert sum(line["status"] == "applied" for _, document in results for line in document["lines"]) == 3
    assert_done(folder)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can tell that a file is still open")
def test_no_rapid_outside_append_is_lost(shelf):
    acknowledged = []
    with subprocess.Popen([sys.executable, "-c", APPEND, shelf.main]) as appender:
        while appender.poll() is None or not acknowledged:
            with suppress(Stale):
                entry = tea(f"Tea {len(acknowledged)}")
                shelf.commit(appending(shelf.main, entry))
                acknowledged.append(entry)
    content = shelf.main.read_bytes()
    assert {content.count(b"; line %d\n" % number) for number in range(1500)} == {1}
    assert {content.count(entry) for entry in acknowledged} == {1}
    assert content.count(b"Expenses") == 1 + len(acknowledged)
