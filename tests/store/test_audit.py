import datetime as dt
import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from sqlalchemy import exc, text
from typer.testing import CliRunner

from ledger_agents.cli.audit import app
from ledger_agents.domain.errors import NotFound
from ledger_agents.service import audit as service
from ledger_agents.settings import Settings
from ledger_agents.store import audit, audit_heads
from ledger_agents.store.database import SQLITE_FILE, Store


def event(**fields):
    return audit.Event(**{"run": "r1", "ledger": "/books/main", "agent": "reader", "kind": "facts"} | fields)


def fill(store, rows=5):
    for number in range(1, rows + 1):
        audit.append(store, event(said=f"turn {number}"))


def tamper(store, *statements):
    unguard = ["DROP TRIGGER audit_no_change ON audit"]
    if store.is_sqlite:
        unguard = ["DROP TRIGGER audit_no_update", "DROP TRIGGER audit_no_delete"]
    with store.writing() as session:
        for statement in (*unguard, *statements):
            session.exec(text(statement))


def faults(store):
    return [(fault.code, fault.row) for fault in service.verify(store).faults]


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_an_event_comes_back_as_it_went_in(store):
    detail = {"amount": Decimal("4.50"), "date": dt.date(2030, 1, 5), "payee": "Čaj\0"}
    audit.append(store, event(said="one\ntwo\0\udc80", detail=detail, hashes={"draft": "ab"}, seconds=1 / 3))
    (row,) = audit.turns(store, "r1")
    assert row.detail == {"amount": "4.50", "date": "2030-01-05", "payee": "Čaj\0"}
    assert (row.said, row.hashes, row.seconds) == ("one\ntwo\N{REPLACEMENT CHARACTER}?", {"draft": "ab"}, 0.3333)
    assert faults(store) == []


def test_a_live_run_can_be_followed(store):
    seen = audit.append(store, event())
    audit.append(store, event(run="other"))
    audit.append(store, event(said="next"))
    assert [row.said for row in audit.rows_after(store, "r1", seen)] == ["next"]


def test_search_pages_filters_and_takes_its_text_literally(store):
    fill(store)
    audit.append(store, event(said="100% Tea", agent="writer", ledger="/other"))
    first = service.search(store, "TURN", limit=3)
    second = service.search(store, "TURN", limit=3, before=first.before)
    assert ([turn.seq for turn in first.turns + second.turns], second.before) == ([5, 4, 3, 2, 1], None)
    for narrowed in ({"text": "%"}, {"agent": "writer"}, {"ledgers": ["/other"]}):
        assert [turn.seq for turn in service.search(store, **narrowed).turns] == [6]
    assert service.search(store, ledgers=[]).turns == []
    with pytest.raises(NotFound):
        service.transcript(store, "r1", ledgers=[])


@pytest.mark.parametrize("statement", ["UPDATE audit SET said = ''", "DELETE FROM audit"])
def test_the_database_itself_refuses_to_change_a_row(store, statement):
    fill(store, 1)
    with pytest.raises(exc.IntegrityError, match="append-only"), store.writing() as session:
        session.exec(text(statement))


SWAP = [f"UPDATE audit SET seq = {to} WHERE seq = {was}" for was, to in ((2, 9), (3, 2), (9, 3))]


@pytest.mark.parametrize(
    ("statements", "first_fault"),
    [
        (["UPDATE audit SET actor = 'eve' WHERE seq = 3"], ("changed-row", 3)),
        (["UPDATE audit SET detail = '{' WHERE seq = 5"], ("changed-row", 5)),
        (["DELETE FROM audit WHERE seq = 3"], ("missing-rows", 3)),
        (["DELETE FROM audit WHERE seq < 3"], ("missing-rows", 1)),
        (SWAP, ("changed-row", 2)),
        (["DELETE FROM audit WHERE seq > 3"], ("lost-tail", 5)),
        (["DELETE FROM audit"], ("lost-tail", 5)),
    ],
)
def test_verify_finds_tampering_and_later_rows_do_not_hide_it(store, statements, first_fault):
    fill(store)
    tamper(store, *statements)
    assert faults(store)[0] == first_fault
    fill(store, 6)
    assert faults(store)[0] == first_fault
    assert audit.turns(store, "r1")


@pytest.mark.parametrize(("seq", "fault"), [(3, ("broken-chain", 4)), (5, ("lost-tail", 5))])
def test_a_changed_row_shows_even_with_a_fresh_hash(store, seq, fault):
    fill(store)
    columns = ["forged" if value == f"turn {seq}" else value for value in list(audit.stream(store))[seq - 1]]
    tamper(store, f"UPDATE audit SET said = 'forged', hash = '{audit.row_hash(columns[:-1])}' WHERE seq = {seq}")
    assert faults(store) == [fault]


def test_a_crash_between_the_row_and_its_head_is_no_fault(store, monkeypatch):
    fill(store, 2)
    with monkeypatch.context() as crashed:
        crashed.setattr(audit_heads, "advance", lambda *_: None)
        fill(store, 1)
    assert faults(store) == []
    fill(store, 1)
    assert ([head.seq for head in audit_heads.read(store)], faults(store)) == ([4], [])


def test_concurrent_writers_make_one_chain(store, database, tmp_path):
    elsewhere = database if store.is_sqlite else database.model_copy(update={"home": tmp_path})  # another machine
    stores = [store, Store.open(elsewhere)] * 2
    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(fill, each, 25) for each in stores]
        assert faults(store) == []
    assert [writer.result() for writer in writers] == [None] * 4
    assert [(check.ok, check.rows) for check in map(service.verify, stores)] == [(True, 100)] * 4


@pytest.mark.postgres
def test_each_database_has_its_own_head(postgres_url):
    stores = [Store.open(Settings(database_url=url)) for url in (None, postgres_url)]
    fill(stores[0])
    fill(stores[1], 2)
    assert [faults(store) for store in stores] == [[], []]


def test_work_goes_on_after_the_database_is_deleted_and_verify_says_what_was_lost(home):
    store = Store.open(Settings.read())
    fill(store)
    store.close()
    (home / SQLITE_FILE).unlink()
    fill(Store.open(Settings.read()), 1)

    failed = run("verify")
    assert failed.exit_code == 1 and "once ended with a row 5" in failed.stdout
    assert run("verify", "--accept-loss").exit_code == 0
    passed = run("verify")
    assert passed.exit_code == 0 and "once ended with a row 5" in passed.stdout


def test_accepting_a_loss_excuses_no_changed_row(store):
    fill(store)
    tamper(store, "UPDATE audit SET said = '' WHERE seq = 2", "DELETE FROM audit WHERE seq = 5")
    assert [fault.code for fault in service.verify(store, loss_accepted_by="ada").faults] == ["changed-row"]


def test_the_export_can_be_checked_without_this_program(store):
    audit.append(store, event(said="Čaj\n", detail={"b": [1], "a": None}, seconds=0.25))
    fill(store, 2)

    def compact(value):
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    previous, rows = "0" * 64, [json.loads(line) for line in run("export").stdout.splitlines()]
    for row in rows:
        *columns, own = (compact(value) if isinstance(value, dict) else value for value in row.values())
        assert (row["previous"], own) == (previous, hashlib.sha256(compact(columns).encode()).hexdigest())
        previous = own
    assert len(rows) == 3 and json.loads(run("export", "--json").stdout) == {"turns": rows}


def test_show_reads_like_a_transcript_and_cannot_drive_the_terminal():
    store = Store.open(Settings.read())
    audit.append(store, event(given="march.csv", said="Read 2 lines.\n\x1b[2JKIOSK", seconds=0.5))
    audit.append(store, event(agent="person", actor="ada", kind="approve", said="Approved."))
    assert run("show").stdout.splitlines()[3:] == [
        "1. reader (facts, 0.50 s)",
        "   given: march.csv",
        "   > Read 2 lines.",
        "   >  [2JKIOSK",
        "",
        "2. ada (approve)",
        "   > Approved.",
    ]
    assert [turn["agent"] for turn in json.loads(run("show", "r1", "--json").stdout)["turns"]] == ["reader", "person"]
    assert json.loads(run("show", "r9", "--json").stdout)["error"]["code"] == "unknown-run"
    assert "Approved." in run("search", "--actor", "ada", "--ledger", "/books/main").stdout


def rewrite(store, *added):
    """Gives every row another actor and a fresh hash, as someone could who has only the database."""
    rows, last = [*map(list, audit.stream(store))], audit.START.hash
    rows += [[len(rows) + n, rows[-1][1], "", "", *row, "", "{}", "{}", 0.0, "", ""] for n, row in enumerate(added, 1)]
    tamper(store, "DELETE FROM audit")
    with store.writing() as session:
        for row in rows:
            row[6], row[-2] = "eve", last
            last = row[-1] = audit.row_hash(row[:-1])
            session.connection().execute(audit.TABLE.insert(), dict(zip(audit.COLUMNS, row, strict=True)))


def test_rows_in_the_database_cannot_accept_a_loss(store):
    fill(store)
    (head,) = audit_heads.read(store)
    rewrite(store, ("writer", "log-gap", "", str(head)), ("person", "loss-accepted", "ada", ""))
    for _ in range(2):
        (fault,) = service.verify(store).faults
        assert "may have been rewritten" in fault.message and "not from this state folder" in fault.message
        assert "may not be genuine" in service.transcript(store, "r1").warning
        fill(store, 1)


def test_a_loss_that_the_first_release_accepted_stays_accepted(store):
    fill(store, 2)
    audit.append(store, event(run="", kind="log-gap", given=f"7-{'a' * 64}"))
    audit.append(store, event(run="", kind="loss-accepted", actor="ada"))
    check = service.verify(store)
    assert check.ok and "Rows 3 to 7 were lost" in check.notes[0] and "ada accepted" in check.notes[0]


def test_the_lost_rows_are_named_after_others_took_their_numbers(store):
    fill(store)
    tamper(store, "DELETE FROM audit WHERE seq > 2")
    for _ in range(2):
        (fault,) = service.verify(store).faults
        assert "Rows 3 to 5 were lost" in fault.message
        fill(store, 6)
    assert service.verify(store, loss_accepted_by="ada").ok and service.transcript(store, "r1").warning is None


def test_each_machine_accepts_the_loss_of_its_own_head(store, tmp_path):
    other = Store(tmp_path, store.engine)
    fill(store, 3)
    fill(other, 2)
    tamper(store, "DELETE FROM audit WHERE seq > 1")
    assert service.verify(store, loss_accepted_by="ada").ok and faults(other) == [("lost-tail", 5)]
    assert service.verify(other, loss_accepted_by="ben").ok and faults(store) == []


@pytest.mark.parametrize(
    "change", ["actor = 'eve'", "detail = '[1]'", "hashes = '{\"a\": 1}'", "at = 'x'", "detail = 'null', kind = 'x'"]
)
def test_a_changed_row_is_shown_and_marked(store, change):
    fill(store, 3)
    tamper(store, f"UPDATE audit SET {change} WHERE seq = 2")
    shown = service.transcript(store, "r1")
    assert [turn.changed for turn in shown.turns] == [False, True, False] and "row 2" in shown.warning
    assert [turn.changed for turn in service.search(store, "turn").turns] == [False, True, False]


def test_search_ignores_the_case_of_any_letter(store):
    audit.append(store, event(detail={"line": 'BÄCKEREI "ÖZ"'}))
    fill(store, audit.PAGE + 2)
    assert [turn.seq for turn in service.search(store, "bäckerei öz").turns] == [1]
    assert service.search(store, "böckerei").turns == []
    assert len(service.search(store, "turn", limit=100).turns) == audit.PAGE + 2
