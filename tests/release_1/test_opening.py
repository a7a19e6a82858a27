"""What release 0.1.0 stored opens whole. Only the API and the command line are used, so no refactoring changes this."""

import datetime as dt
import json
import shutil
from collections import Counter
from pathlib import Path

import httpx
import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from beancount import loader
from beancount.core.data import filter_txns

from tests.cli.program import document
from tests.postgres import empty_database, shared_server
from tests.release_1.place import BOOKS, MAIN, PLACE, STATE, STORED, needs_real_tmp, reserved
from tests.server import serving

pytestmark = needs_real_tmp

ROWS = json.loads((STORED / "rows.json").read_text())
SHOWN = json.loads((STORED / "shown.json").read_text())
OLD_FILES = {
    "bank.csv": "Assets:Bank",
    "bank.ofx": "Assets:Bank",
    "savings.csv": "Assets:Savings",
    "card.csv": "Liabilities:Card",
}


@pytest.fixture
def url(request):
    """The PostgreSQL database's address, or nothing for SQLite."""
    if request.param == "sqlite":
        yield None
    else:
        with empty_database(shared_server()) as address:
            yield address


@pytest.fixture
def api(url, monkeypatch):
    """A client with the old token, for today's server on the old state."""
    settings = {"schedule": "off", "settle_seconds": "0"} | ({"database_url": url} if url else {})
    for name, value in {"home": str(STATE), **settings}.items():
        monkeypatch.setenv(f"LEDGER_AGENTS_{name.upper()}", value)
    with reserved():
        for folder in (BOOKS, STATE):
            shutil.copytree(STORED / folder.name, folder)
        load_rows(url.replace(":", "+psycopg:", 1) if url else f"sqlite:///{STATE}/ledger-agents.db")
        headers = {"Authorization": f"Bearer {SHOWN['token']}"}
        with (
            serving(PLACE, **settings) as server,
            httpx.Client(
                base_url=f"{server.url}/api/v1/ledgers/home", headers=headers, timeout=90, trust_env=False, verify=False
            ) as client,
        ):
            yield client
        print(server.log.read_text())  # shown if the test fails


def migrate(connection, revision):
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parents[2] / "alembic"))
    command.upgrade(config, revision)


def load_rows(url):
    engine = sa.create_engine(url, poolclass=sa.NullPool)
    with engine.begin() as connection:
        migrate(connection, ROWS["alembic_version"][0]["version_num"])
        schema = sa.MetaData()
        schema.reflect(connection)
        for table in schema.sorted_tables:
            if table.name == "alembic_version" or not ROWS[table.name]:
                continue
            rows = [{name: typed(table.c[name], value) for name, value in row.items()} for row in ROWS[table.name]]
            connection.execute(table.insert(), rows)
            if engine.name == "postgresql" and "seq" in table.c:  # as if the database had numbered the rows
                sequence = sa.func.pg_get_serial_sequence(table.name, "seq")
                connection.execute(sa.select(sa.func.setval(sequence, sa.func.max(table.c.seq))))


def typed(column, value):
    if isinstance(column.type, sa.LargeBinary):
        return bytes.fromhex(value["hex"])
    if isinstance(column.type, sa.JSON) and value is not None:
        return json.loads(value)
    if isinstance(column.type, sa.DateTime):
        return dt.datetime.fromisoformat(value).replace(tzinfo=dt.UTC)
    return value


def call(api, method, path, **options):
    answer = api.request(method, path, **options)
    assert answer.is_success, answer.text
    return answer.json()


def queue(api):
    return call(api, "GET", "proposals")["proposals"]


def outline(proposals):
    """What a person saw and decided. Reasons and guessed accounts are free to improve."""
    return {
        p["id"]: (
            p["action"],
            p["status"],
            p["text"],
            p["edited_by"],
            p.get("question"),
            [(line["account"], line["date"], line["amount"]) for line in p["lines"]],
            [(e["payee"], e["narration"], [(x["account"], x["amount"]) for x in e["postings"]]) for e in p["entries"]]
            if p["edited_by"]
            else None,
        )
        for p in proposals
    }


def send(api, name, content, account=None):
    fields = {"account": account} if account else {}
    return call(api, "POST", "runs", files={"files": (name, content)}, data=fields)


def send_old_files(api):
    """Returns each line's amount and status."""
    runs = [send(api, name, (BOOKS / name).read_bytes(), account) for name, account in OLD_FILES.items()]
    return {(line["amount"], line["status"]) for run in runs for line in run["lines"]}


def amounts(account):
    entries, errors, _ = loader.load_string(MAIN.read_text())
    assert not errors
    return Counter(str(p.units.number) for e in filter_txns(entries) for p in e.postings if p.account == account)


def old_records_open(api):
    assert outline(queue(api)) == outline(SHOWN["queue"])
    (rejected,) = call(api, "GET", "proposals", params={"status": "rejected"})["proposals"]
    assert rejected["lines"][0]["description"] == "LANTERN CASINO REF 4471"
    for run in ROWS["runs"]:
        assert call(api, "GET", f"runs/{run['id']}")["state"] == "done"
    (old,), (now,) = SHOWN["digest"]["ledgers"], document("nightly", "--last")["ledgers"]
    for field in ("name", "commit", "booked", "waiting"):
        assert now[field] == old[field]
    assert [file["status"] for file in now["files"]] == ["waiting", "filed"]


def old_files_change_nothing(api):
    ledger, waiting = MAIN.read_bytes(), outline(queue(api))
    assert {("-75.00", "rejected"), ("-6.80", "known")} <= send_old_files(api)
    assert (MAIN.read_bytes(), outline(queue(api))) == (ledger, waiting)


def old_commit_is_undone(api):
    (proposal,) = call(api, "POST", f"commits/{SHOWN['commit']}/undo")["proposals"]
    assert (proposal["status"], proposal["lines"][0]["description"]) == ("waiting", "MARLOW GREENGROCER")
    assert "MARLOW" not in MAIN.read_text()


def all_that_waits_is_written_once(api):
    MAIN.write_text(MAIN.read_text().replace("2026-03-20 close Expenses:Travel\n", ""))  # lifts the block
    assert {p["id"] for p in queue(api)} >= {p["id"] for p in SHOWN["queue"]}
    for is_text in (True, False):  # written text can change a guessed account, which would have to be seen again
        seen = {p["id"]: p["version"] for p in queue(api) if (p["action"] == "text") == is_text}
        call(api, "POST", "approvals", json={"proposals": seen})
    assert queue(api) == []
    once = ["3000.00", "-18.40", "-22.00", "-60.00", "-6.80", "-250.00", "-9.10", "-140.00", "-41.00", "-12.00"]
    assert amounts("Assets:Bank") == Counter([*once, "-3.50", "-3.50", "-35.00", "-35.00"])  # twins, and the unmatched
    assert amounts("Assets:Savings") == Counter(["250.00"])  # and nothing of the discarded statement
    assert amounts("Liabilities:Card") == Counter(["-14.00", "-8.25"])
    assert amounts("Expenses:Home")["45.00"] == amounts("Expenses:Garden")["15.00"] == 1
    assert amounts("Expenses:Books")["22.00"] == 1


def waiting_inbox_file_is_filed():
    (report,) = document("nightly", "--processes", "1")["ledgers"]
    assert [(file["name"], file["status"]) for file in report["files"]] == [("Assets/Joint/waiting.csv", "filed")]
    assert amounts("Assets:Joint") == Counter(["-54.00"])


def answers_and_rule_apply_to_new_files(api):
    table = "date,description,amount\n06/05/2026,BRAMBLE BAKERY,5.00\n"
    (line,) = send(api, "may.csv", table, "Liabilities:Card")["lines"]
    assert (line["date"], line["amount"], line["sure"]) == ("2026-05-06", "-5.00", True)
    assert line["suggestions"][0]["account"] == "Expenses:Food"
    assert "rule" in line["reason"].lower()
    later = (BOOKS / "bank.ofx").read_text().replace("202603", "202607").replace("77120034-", "july-")
    assert {line["account"] for line in send(api, "july.ofx", later.replace("<NAME>", "<NAME>X"))["lines"]} == {
        "Assets:Bank"
    }


def log_verifies_with_its_old_rows(api):
    document("audit", "verify")
    hashes = {turn["hash"] for turn in call(api, "GET", "audit", params={"limit": 5000})["turns"]}
    assert hashes > {row["hash"] for row in ROWS["audit"] if row["ledger"]}


# Files that are handed in again replace their old readings, so each order of work is tried, on a database of its own.
@pytest.mark.parametrize(
    ("url", "hands_in_first"),
    [("sqlite", False), pytest.param("postgres", True, marks=pytest.mark.postgres)],
    indirect=["url"],
)
def test_what_the_first_release_stored_opens_whole(api, hands_in_first):
    old_records_open(api)
    if hands_in_first:
        old_files_change_nothing(api)
    old_commit_is_undone(api)
    all_that_waits_is_written_once(api)
    old_files_change_nothing(api)
    waiting_inbox_file_is_filed()
    answers_and_rule_apply_to_new_files(api)
    log_verifies_with_its_old_rows(api)


def test_the_stored_queue_holds_a_line_with_copies():
    assert any('"copies":["' in row["body"] for row in ROWS["proposals"])
