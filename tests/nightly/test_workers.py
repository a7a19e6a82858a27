"""Worker processes on PostgreSQL. Each has a state folder of its own, as on another machine."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
import sqlalchemy as sa

from ledger_agents.commit.lock import ledger_lock
from ledger_agents.domain.statement import Source
from ledger_agents.files.write import hidden_sibling
from ledger_agents.jobs import queued_runs
from ledger_agents.nightly.digest import last_digest
from ledger_agents.store import commits, runs
from tests.cli.program import PROGRAM, document
from tests.nightly.helpers import COFFEE, FUEL, JUNE, eventually, fates, table
from tests.postgres import postgres_url  # noqa: F401

pytestmark = pytest.mark.postgres
BOTH = ["COMET FUEL 77", "JUNIPER COFFEE 12"]


class Worker:
    def __init__(self, command, home, settings):
        home.mkdir()
        self.log = home / "log"
        environment = os.environ | {f"LEDGER_AGENTS_{key}": value for key, value in settings.items()}
        environment |= {"LEDGER_AGENTS_HOME": str(home)}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, env=environment, stdout=log, stderr=log, cwd=Path(__file__).parents[2]
            )

    def says(self, words):
        return eventually(lambda: words in self.log.read_text(), f"the worker says {words}")

    def is_frozen(self):
        return psutil.Process(self.process.pid).status() == psutil.STATUS_STOPPED

    def stop(self):
        self.process.terminate()
        assert self.process.wait() == 0
        assert not any(word in self.log.read_text() for word in ("Traceback", "JUNIPER", "COMET")), self.log.read_text()


@pytest.fixture
def office(open_office, postgres_url, monkeypatch):  # noqa: F811
    monkeypatch.setenv("LEDGER_AGENTS_DATABASE_URL", postgres_url)
    return open_office()


@pytest.fixture
def start(office, tmp_path):
    started = []

    def start_worker(*fault, **settings):
        command = [sys.executable, "-m", "tests.nightly.faulty_worker", *fault] if fault else [PROGRAM, "worker"]
        started.append(
            Worker(command, tmp_path / f"worker-{len(started)}", {"WORKER_TIMEOUT_SECONDS": "2", **settings})
        )
        return started[-1]

    yield start_worker
    for worker in started:
        worker.process.kill()
        worker.process.wait()
        print(worker.log.read_text())


def rows(store, query):
    with store.reading() as session:
        return session.connection().execute(sa.text(query)).all()


def finished_night(store):
    return eventually(lambda: (digest := last_digest(store)) and digest.finished and digest, "a night ends")


def queue_a_run(office, client):
    source = Source("june.csv", table(COFFEE, FUEL).encode(), "Assets:Bank")
    return queued_runs.accept(office.store, str(client.main), [source], "sure", "ann")


def ended(store, run):
    return eventually(lambda: (row := runs.get(store, run)).state in ("done", "failed") and row, "the run ends")


def test_three_workers_fire_each_night_once_and_book_each_line_once(office, start, chat):
    clients = [office.add(f"client-{number}") for number in range(6)]
    workers = [start(SCHEDULE="*/3 * * * * *", WORKER_TIMEOUT_SECONDS="60") for _ in range(3)]
    for worker in workers:
        worker.says("is ready")
    for client in clients:
        client.set_rules("nightly_apply: sure")
        client.drop(JUNE, COFFEE, FUEL)
    eventually(lambda: not any(client.files("inbox") for client in clients) and len(chat.messages) >= 2)
    for worker in workers:
        worker.stop()

    nights = rows(office.store, "SELECT id, finished FROM nights")
    assert all(int(night[-3:-1]) % 3 == 0 for night, _ in nights)
    assert len(chat.messages) == sum(bool(finished) for _, finished in nights)
    assert len(rows(office.store, "SELECT id FROM runs")) == len(clients)
    assert [client.cleared() for client in clients] == [BOTH] * len(clients)


def test_workers_share_a_night_even_after_they_lost_their_connections(office, start):
    clients = [office.add(f"client-{number}") for number in range(6)]
    for client in clients:
        client.drop(JUNE, COFFEE, FUEL)
    for worker in [start(WORKER_TIMEOUT_SECONDS="60") for _ in range(2)]:
        worker.says("is ready")
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    assert rows(office.store, f"SELECT pg_terminate_backend(pid) {others}")
    at_work = "SELECT DISTINCT executor_id FROM dbos.workflow_status WHERE name = 'visit' AND status = 'PENDING'"
    with ThreadPoolExecutor() as thread, ExitStack() as locks:
        for client in clients:  # so that neither can finish before the other has begun
            locks.enter_context(ledger_lock(str(client.main)))
        asked = thread.submit(document, "nightly", "--on-workers", "--apply", "sure")
        eventually(lambda: len(rows(office.store, at_work)) == 2, "both workers have a ledger")
    assert [ledger["booked"] for ledger in asked.result()["ledgers"]] == [2] * len(clients)


@pytest.mark.parametrize("moment", ["before", "after"])
def test_the_night_of_a_worker_killed_in_mid_commit_is_taken_over(office, client, start, moment):
    client.drop(JUNE, COFFEE, FUEL)
    doomed = start("SIGKILL", moment)
    doomed.says("is ready")
    with subprocess.Popen([PROGRAM, "nightly", "--on-workers", "--apply", "sure"], stdout=subprocess.DEVNULL) as asking:
        assert doomed.process.wait(120) == -signal.SIGKILL
        asking.kill()
    assert client.cleared() == (BOTH if moment == "after" else [])

    heir = start()
    (report,) = finished_night(office.store).ledgers
    assert (client.cleared(), report.booked, fates(report)) == (BOTH, 2, {JUNE: "filed"})
    assert len(commits.history(office.store, str(client.main))) == 1
    heir.says("is taken over")
    heir.stop()


@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize("keeps_its_lock", [True, False], ids=["lock kept", "lock lapsed"])
def test_a_worker_frozen_in_mid_commit_and_woken_writes_nothing_twice(office, client, start, moment, keeps_its_lock):
    run = queue_a_run(office, client)
    sleeper = start("SIGSTOP", moment)
    eventually(sleeper.is_frozen)
    if not keeps_its_lock:  # as a network volume drops the locks of a machine that has fallen silent
        os.unlink(hidden_sibling(str(client.main), "lock"))
    heir = start()
    heir.says("is taken over")
    if not keeps_its_lock:
        assert (row := ended(office.store, run)).state == "done", row.summary

    sleeper.process.send_signal(signal.SIGCONT)
    ended(office.store, run)
    sleeper.stop()
    heir.stop()
    assert (client.cleared(), runs.get(office.store, run).state) == (BOTH, "done")
    assert len(commits.history(office.store, str(client.main))) == 1
