"""Overlapping files, statements and runs share what they repeat, and come back exactly as they were stored."""

import datetime as dt
import json
import random
from decimal import Decimal

import pytest
from sqlmodel import select

from ledger_agents.domain.record import sha256
from ledger_agents.domain.statement import Line, Statement, Suspicion
from ledger_agents.store import files, packed, pieces, readings, runs, statements
from ledger_agents.store.pieces import PiecesRow
from ledger_agents.store.statements import Received, id_of

MAY = dt.date(2025, 5, 1)


def download(night, days=30, **more):
    """A line for each of the days from `night` on."""
    lines = tuple(
        Line(MAY + dt.timedelta(day), Decimal(-day), "USD", f"SHOP {day}.", "Assets:Bank", row=row, key=f"k{day}")
        for row, day in enumerate(range(night, night + days), 2)
    )
    fields = {"source": f"hash{night}", "order": night + 1, "relation": "overlaps"} | more
    return Statement(f"{night}.csv", "Assets:Bank", "USD", lines).replace(**fields)


def receive(store, *given):
    with store.writing() as session:
        for each in given:
            statements.receive(session, "main", Received(id_of(each), each, "run", "ann"))


def stored_text(store):
    with store.reading() as session:
        return b"".join(map(packed.unpack, session.exec(select(PiecesRow.data))))


def test_any_list_comes_back_after_others_are_added_and_erased(store, monkeypatch):
    monkeypatch.setattr(pieces, "_PIECES_IN_A_ROW", 7)
    rng, kept = random.Random(1), []
    with store.writing() as session:
        for turn in range(60):
            wanted = [b"%d" % rng.randint(4 * turn, 4 * turn + 30) for _ in range(rng.randint(0, 40))]
            kept.append((pieces.put(session, "s", wanted), wanted))
            if turn % 5 == 4:
                kept = rng.sample(kept, len(kept) // 2)
                pieces.keep_only(session, "s", [spans for spans, _ in kept])
            assert [pieces.get(session, "s", spans) for spans, _ in kept] == [wanted for _, wanted in kept]


def test_a_line_is_stored_once_and_goes_with_the_last_statement_that_lists_it(store):
    given = [download(night) for night in range(3)]
    receive(store, *given)
    assert [each.statement for each in statements.every(store, "main")] == given
    assert stored_text(store).count(b"SHOP 9.") == 1
    with store.writing() as session:
        statements.remove(session, "main", [id_of(given[0])])
    assert [each.statement for each in statements.every(store, "main")] == given[1:]
    assert b"SHOP 0." not in stored_text(store)


def test_files_keep_their_bytes_and_a_removed_file_leaves_no_text_of_its_own(store):
    rows = [b"<T>\r\n<ID>%d;\r\n</T>\n" % number for number in range(9)]
    given = [b"".join(rows[:6]), b"".join(rows[2:]), b"", b"\n\n", random.Random(1).randbytes(9000)]
    with store.writing() as session:
        for number, data in enumerate(given):
            files.keep(session, "main", "Assets:Bank", data)
            readings.keep(session, "main", str(number), sha256(data), "{}")
    assert stored_text(store).count(b"<ID>4;") == 1
    with store.writing() as session:
        readings.remove(session, "main", ["0"])
    assert [files.content(store, sha256(data)) for data in given] == [None, *given[1:]]
    assert b"<ID>1;" not in stored_text(store)


def test_a_runs_document_comes_back_whole_though_its_known_lines_are_stored_once(store):
    states = [("A", "known"), ("A", "applied"), ("A", "known"), ("B", "known"), ("B", "waiting"), ("A", "known")]
    lines = [{"account": name, "status": state, "description": f"Čaj {n}"} for n, (name, state) in enumerate(states)]
    for run in "one", "two":
        document = json.dumps({"run": run, "lines": lines, "notes": []}, ensure_ascii=False, separators=(",", ":"))
        runs.begin(store, run, "main", "reconcile", "ann")
        runs.finish(store, run, "done", "", document)
        assert runs.get(store, run).document == document
    assert stored_text(store).count("Čaj 2".encode()) == 1


def evidence(store, current):
    return sorted(each.order - 1 for each in statements.evidence_near(store, "main", [current]))


def test_a_night_is_compared_with_few_downloads_that_still_list_every_line(store):
    receive(store, *map(download, range(30)))
    assert evidence(store, download(30, order=0)) == [0, 15, 29]
    assert evidence(store, download(27, order=0, source="an older download")) == [0, 15, 27, 28, 29]


@pytest.mark.parametrize(
    "odd",
    [
        download(2, dropped=(Suspicion("k9", 0.5),)),
        download(2, lines=download(2).lines[:5] + download(2).lines[6:]),
        download(2, lines=tuple(line.replace(description="OTHER") for line in download(2).lines)),
        download(2, file="5.csv"),
        download(2, source="hash5"),
    ],
    ids=["drops a line", "lacks a line", "has other words", "is saved over", "is handed in again"],
)
def test_a_download_that_says_more_than_its_neighbours_stays_evidence(store, odd):
    receive(store, download(0), download(1), odd, download(3), download(4))
    assert 2 in evidence(store, download(5, order=0))


def test_the_dictionary_that_stored_records_need_never_changes():
    assert sha256(packed._DICTIONARY)[:16] == "2fb29665d5c50d34"
