"""What a night says, and to whom."""

import datetime as dt
import json
from decimal import Decimal

import pytest

from ledger_agents.nightly.digest import last_digest
from ledger_agents.nightly.overdue_statements import overdue_accounts
from ledger_agents.store import nightly as nights
from tests.cli.program import run
from tests.nightly.helpers import COFFEE, FUEL, JUNE


def test_it_has_what_is_blocked_and_each_difference(office, client):
    client.set_rules("chart:\n  - {accounts: Expenses:Fuel, max_amount: 10.00 USD}")
    client.drop(JUNE, COFFEE + ",796.00", FUEL + ",766.00")
    report = office.report("sure")
    assert (report.booked, report.blocked) == (1, 1)
    assert "10.00" in report.blocked_lines[0].note
    assert [(each.account, each.difference) for each in report.differences] == [("Assets:Bank", Decimal("-30.00"))]


def test_an_account_is_silent_until_it_is_closed(office, client):
    client.drop(JUNE, COFFEE)
    office.night("sure")
    assert [(each.account, str(each.last)) for each in office.report().silent] == [("Assets:Bank", "2025-06-03")]
    client.type_in("\n2025-07-01 close Assets:Bank\n")
    assert office.report().silent == []


@pytest.mark.parametrize(
    ("gap", "count", "on_time", "late"),
    [(1, 9, 6, 10), (7, 9, 14, 17), (30, 9, 40, 46), (91, 2, 110, 125), (1, 1, 45, 46)],
)
def test_each_account_is_judged_by_its_own_rhythm(gap, count, on_time, late):
    ends = [dt.date(2025, 1, 1) + dt.timedelta(days=gap * number) for number in range(count)]

    def is_silent(days):
        return bool(overdue_accounts({"Assets:Bank": ends}, [], ends[-1] + dt.timedelta(days=days)))

    assert (is_silent(on_time), is_silent(late)) == (False, True)


def test_a_reader_sees_only_their_own_ledgers(office, client):
    assert last_digest(office.store) is None
    office.add("secret").main.unlink()
    whole = office.night()
    own = last_digest(office.store, [str(client.main)])
    assert (last_digest(office.store), whole.ok) == (whole, False)
    assert own.ok and "secret" not in own.model_dump_json()


def test_a_night_that_was_cut_off_shows_and_the_next_one_says_so(office, client, chat, monkeypatch):
    monkeypatch.setenv("LEDGER_AGENTS_NOTIFY_ON", "failure")
    nights.begin(office.store, "cut-off", {"home": str(client.main)})
    cut_off = last_digest(office.store)
    assert (cut_off.ok, cut_off.finished, cut_off.ledgers[0].state) == (False, None, "unfinished")
    office.night()
    office.night()
    assert ["did not finish" in message["message"] for message in chat.messages] == [True]


def test_the_message_has_the_counts_and_failures_and_quotes_no_bank(office, client, chat):
    client.drop(JUNE, COFFEE)
    client.drop("Assets/Bank/@everyone.csv", FUEL, "2025-06-10,SECRET CLINIC,twelve")
    office.night("sure")
    (message,) = chat.messages
    assert (message["type"], "FAILED" in message["title"]) == ("failure", True)
    assert "home: 1 booked, 1 filed, 1 failed" in message["message"] and "everyone.csv failed" in message["message"]
    assert not any(word in json.dumps(message) for word in ("JUNIPER", "SECRET", "twelve", "@everyone"))


def test_a_message_that_cannot_be_sent_fails_the_night_and_shows_no_password(office, client, chat, monkeypatch, caplog):
    monkeypatch.setenv("LEDGER_AGENTS_NOTIFY", f"{chat.url} nonsense://robot:hunter2@")
    chat.status = 500
    digest = office.night()
    assert not digest.ok
    assert "address 1 did not take it, address 2 is not an Apprise URL" in digest.notes[0]
    assert "hunter2" not in digest.model_dump_json() + caplog.text


def test_a_night_without_its_database_still_raises_the_alarm(home, chat):
    (home / "ledger-agents.db").write_text("not a database")
    done = run("nightly", "--json")
    assert (done.returncode, json.loads(done.stdout)["error"]["code"]) == (1, "database-failed")
    assert [message["type"] for message in chat.messages] == ["failure"]


def test_broken_ledgers_are_named_after_all_the_others_are_done(office, tmp_path, monkeypatch):
    clients = {name: office.add(name) for name in ("crash", "fatal", "gone", "good", "idle", "rules", "well")}
    for name in "crash", "good", "well":
        clients[name].drop(JUNE, COFFEE.replace("12", "\x1b[2J"))
    clients["crash"].type_in('2025-06-02 * "Oops"\n  Assets:Bank  10/0 USD\n  Expenses:Fuel\n')
    clients["fatal"].drop("Assets/Bank/fatal.csv", FUEL)
    clients["gone"].main.unlink()
    clients["rules"].set_rules("no_such_key: 1")
    (tmp_path / "importers.py").write_text(_DEADLY_IMPORTER)
    monkeypatch.setenv("LEDGER_AGENTS_IMPORTERS", str(tmp_path / "importers.py"))

    done = run("nightly", "--apply", "sure", "--processes", "2")
    digest = json.loads(run("nightly", "--last", "--json").stdout)
    codes = {ledger["name"]: ledger["error"]["code"] for ledger in digest["ledgers"] if ledger["error"]}
    assert codes == {"crash": "ledger-crashed", "fatal": "job-crashed", "gone": "no-file", "rules": "bad-rules"}
    assert (done.returncode, len(clients["good"].cleared()), len(clients["well"].cleared())) == (1, 1, 1)
    assert [line.partition(":")[0] for line in done.stderr.splitlines()] == list(codes)
    assert "division by zero" in done.stdout and "4 of 7 ledgers FAILED; 2 booked" in done.stdout
    assert "\x1b" not in done.stdout


_DEADLY_IMPORTER = """
import os
import beangulp

class Deadly(beangulp.Importer):
    def identify(self, path):
        return path.endswith("fatal.csv") and os._exit(1)

    def account(self, path):
        return "Assets:Bank"

importers = [Deadly()]
"""
