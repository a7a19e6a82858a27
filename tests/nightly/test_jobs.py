"""The queue and the schedule on SQLite, as the server runs them."""

import datetime as dt
import json
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.jobs import worker
from ledger_agents.jobs.jobs import Jobs
from ledger_agents.jobs.schedule import Schedule
from ledger_agents.nightly.digest import last_digest
from ledger_agents.store import nightly as nights
from ledger_agents.store import runs, workers
from tests.cli.program import run
from tests.nightly.helpers import COFFEE, FUEL, JUNE, PATIENCE_SECONDS, eventually, table


@contextmanager
def serving(office):
    jobs = Jobs(office.workspace)
    jobs.start()
    try:
        assert jobs.ready.wait(PATIENCE_SECONDS)
        yield jobs
    finally:
        jobs.stop()


def upload(*rows):
    return [Source("june.csv", table(*rows).encode(), "Assets:Bank")]


def ended(office, run_id):
    return eventually(lambda: (row := runs.get(office.store, run_id)).state in ("done", "failed") and row)


def test_queued_runs_outlast_a_restart_keep_their_order_and_leave_no_bank_text_behind(office, client, home, capfd):
    before = Jobs(office.workspace)
    queued = [before.submit(str(client.main), upload(COFFEE), "sure", "ann") for _ in range(4)]
    assert runs.get(office.store, queued[0]).state == "queued"
    with serving(office) as jobs:
        bad = jobs.submit(str(client.main), upload(FUEL, "2025-06-10,SECRET CLINIC,twelve"), "sure", "ann")
        assert [ended(office, each).summary for each in queued] == ["1 applied", "1 known", "1 known", "1 known"]
        assert "twelve" in json.loads(ended(office, bad).document)["error"]["message"]
    assert (client.cleared(), workers.runs_with_files(office.store)) == (["JUNIPER COFFEE 12"], [])
    assert capfd.readouterr() == ("", "")
    assert b"CLINIC" not in (home / worker.SQLITE_FILE).read_bytes()


def test_a_job_that_kills_every_worker_fails_and_frees_its_ledger(office, client):
    """The workers share a state folder, so each knows at once that the last is dead, with no minute to wait."""
    deadly = Jobs(office.workspace).submit(str(client.main), upload(COFFEE), "sure", "ann")
    command = [sys.executable, "-m", "tests.nightly.faulty_worker", "SIGKILL", "before"]
    for _ in range(worker.workflows.MOST_TAKE_OVERS + 1):
        subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, timeout=PATIENCE_SECONDS)
    with serving(office) as jobs:
        next_one = jobs.submit(str(client.main), upload(FUEL), "sure", "ann")
        assert ended(office, next_one).state == "done"
        jobs.submit(str(client.main), upload(FUEL), "none", "ann")  # sets off its rounds
        assert json.loads(ended(office, deadly).document)["error"]["code"] == "job-crashed"
    assert client.cleared() == ["COMET FUEL 77"]


def test_nights_that_were_missed_are_caught_up_once(office, client, monkeypatch, chat):
    hour = (dt.datetime.now(dt.UTC).hour + 12) % 24
    monkeypatch.setenv("LEDGER_AGENTS_SCHEDULE", f"0 {hour} * * *")
    monkeypatch.setenv("LEDGER_AGENTS_TIME_ZONE", "UTC")
    client.drop(JUNE, COFFEE)
    with serving(office) as jobs:
        ended(office, jobs.submit(str(client.main), upload(FUEL), "none", "ann"))
        assert last_digest(office.store) is None  # a new schedule has missed nothing
        stored = worker.DBOS.get_schedule("nights")
        same = {key: stored[key] for key in ("schedule_name", "schedule", "cron_timezone")}
        a_week_ago = time.time() - 7 * 86_400
        queue = {"queue_name": stored["queue_name"], "queue_partition_key": "nights"}
        worker.DBOS.apply_schedules([{**same, **queue, "workflow_fn": worker.workflows.tick, "context": a_week_ago}])

    with serving(office):
        eventually(lambda: (digest := last_digest(office.store)) and digest.finished)
    with serving(office) as jobs:
        ended(office, jobs.submit(str(client.main), upload(FUEL), "none", "ann"))
    night = nights.latest(office.store)
    assert (night.seq, night.id[9:], len(chat.messages)) == (1, f"{hour:02}0000Z", 1)


@pytest.mark.parametrize(
    ("cron", "now", "due"),
    [
        ("0 4 * * *", "2026-01-10T12:00", "2026-01-10T03:00"),
        ("0 4 * * *", "2026-07-10T02:00", "2026-07-10T02:00"),
        ("0 4 * * *", "2026-07-10T01:59", "2026-07-09T02:00"),
        ("30 2 * * *", "2026-03-29T12:00", "2026-03-29T01:00"),  # the clocks skip 02:30 that night
    ],
)
def test_the_schedule_is_in_the_users_time_zone(cron, now, due):
    moment = dt.datetime.fromisoformat(now + "Z")
    assert Schedule(cron, "Europe/Oslo").last_due(moment) == dt.datetime.fromisoformat(due + "Z")


@pytest.mark.parametrize(
    ("name", "value"), [("SCHEDULE", "at night"), ("SCHEDULE", "0 4 31 2 *"), ("TIME_ZONE", "Mars/Olympus")]
)
def test_a_bad_schedule_is_refused_at_the_start(office, monkeypatch, name, value):
    monkeypatch.setenv("LEDGER_AGENTS_SCHEDULE", "0 4 * * *")
    monkeypatch.setenv(f"LEDGER_AGENTS_{name}", value)
    with pytest.raises(Refusal, match=f"LEDGER_AGENTS_{name}"):
        Jobs(office.workspace)


def test_a_night_is_not_handed_to_workers_that_are_not_there():
    done = run("nightly", "--on-workers")
    assert (done.returncode, "No worker is running" in done.stderr) == (1, True)


def test_other_commands_import_neither_dbos_nor_apprise():
    modules = "ledger_agents.cli.main, ledger_agents.jobs.jobs, ledger_agents.nightly.night"
    check = f"import sys, {modules}; sys.exit(bool({{'dbos', 'apprise', 'numpy'}} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
