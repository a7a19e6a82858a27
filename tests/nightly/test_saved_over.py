"""An inbox file is saved over another of its name: corrected, rolled on, or simply the next."""

import pytest

from ledger_agents.service import approve
from ledger_agents.service.edit import Edit, edit
from tests.nightly.helpers import COFFEE, FUEL, JUNE, STRANGER, table

WRONG, RIGHT = "2025-06-05,COMET FUEL 12,-1200.00", "2025-06-05,COMET FUEL 12,-120.00"
LATER = "2025-06-14,JUNIPER COFFEE 12,-4.60"


def nights(office, client, *versions, apply=None):
    for rows in versions:
        client.drop(JUNE, *rows)
        report = office.report(apply)
        assert not [file.error for file in report.files if file.error]


def waits(client):
    return sorted(str(line.amount) for proposal in client.waiting() for line in proposal.lines)


def written(client):
    postings = [posting for entry in client.entries() for posting in getattr(entry, "postings", ())]
    return sorted(str(p.units.number) for p in postings if p.meta and "source_desc" in p.meta)


def amounts(*rows):
    return sorted(row.rpartition(",")[2] for row in rows)


def proposal_of(client, row):
    return next(each for each in client.waiting() if [str(line.amount) for line in each.lines] == amounts(row))


CORRECTIONS = {
    "an amount": [(COFFEE, WRONG, FUEL), (COFFEE, RIGHT, FUEL)],
    "the only line": [(WRONG,), (RIGHT,)],
    "the first line of a file that has grown": [(WRONG, FUEL, STRANGER), (RIGHT, FUEL, STRANGER, LATER)],
    "a text": [(COFFEE, RIGHT.replace("COMET FUEL", "ELM BISTRO"), FUEL), (COFFEE, RIGHT, FUEL)],
    "a line taken out": [(COFFEE, WRONG, FUEL), (COFFEE, FUEL)],
    "twice": [(COFFEE, WRONG, FUEL), (COFFEE, WRONG.replace("1200", "12"), FUEL), (COFFEE, RIGHT, FUEL)],
    "taken back": [(COFFEE, RIGHT, FUEL), (COFFEE, WRONG, FUEL), (COFFEE, RIGHT, FUEL)],
    "taken back and made again": [(COFFEE, WRONG, FUEL), (COFFEE, RIGHT, FUEL)] * 2,
}


@pytest.mark.parametrize("versions", CORRECTIONS.values(), ids=CORRECTIONS)
def test_only_the_corrected_files_lines_wait_and_are_written(office, client, versions):
    nights(office, client, *versions)
    assert waits(client) == amounts(*versions[-1])
    assert not any(proposal.question for proposal in client.waiting())
    client.approve_all()
    office.report()
    assert (written(client), client.waiting(), client.files("inbox")) == (amounts(*versions[-1]), [], [])


SAME_DAY = "2025-06-03,COMET FUEL 3,-51.20"
OTHER_FILES = {
    "a rolling window": [(COFFEE, RIGHT, FUEL), (RIGHT, FUEL, STRANGER), (STRANGER, LATER)],
    "a window that begins mid-day": [(COFFEE, SAME_DAY, FUEL), (SAME_DAY, FUEL, STRANGER)],
    "the next month": [(COFFEE, FUEL), (COFFEE.replace("-06-", "-07-"), FUEL.replace("-06-", "-07-"))],
    "another card's": [(COFFEE, RIGHT, STRANGER), (SAME_DAY, FUEL, LATER)],
}


@pytest.mark.parametrize("versions", OTHER_FILES.values(), ids=OTHER_FILES)
def test_a_file_that_is_no_correction_loses_no_waiting_line(office, client, versions):
    nights(office, client, *versions)
    client.approve_all()
    assert written(client) == amounts(*{row for rows in versions for row in rows})


def test_a_file_that_breaks_off_replaces_nothing(office, client):
    nights(office, client, (COFFEE, RIGHT, FUEL, STRANGER))
    client.drop(JUNE, content=table(COFFEE, FUEL, STRANGER).encode()[:-3])
    office.report()
    assert waits(client) == amounts(COFFEE, RIGHT, FUEL, STRANGER)


def test_edits_and_rejections_of_unchanged_lines_stay(office, client):
    nights(office, client, (COFFEE, WRONG, FUEL, STRANGER))
    edit(client.ledger, proposal_of(client, STRANGER).id, None, Edit(account="Expenses:Gifts"), "ann")
    approve.reject(client.ledger, {proposal_of(client, COFFEE).id: None}, "ann")
    nights(office, client, (COFFEE, RIGHT, FUEL, STRANGER))
    client.approve_all()
    assert written(client) == amounts(RIGHT, FUEL, STRANGER)
    quokka = next(entry for entry in client.entries() if "QUOKKA" in str(entry))
    assert "Expenses:Gifts" in [posting.account for posting in quokka.postings]


def test_a_written_line_that_is_corrected_waits_and_then_amends_its_entry(office, client):
    slip = RIGHT.replace("120", "21")
    nights(office, client, (COFFEE, slip, FUEL, STRANGER), (COFFEE, RIGHT, FUEL, STRANGER), apply="sure")
    assert written(client) == amounts(COFFEE, slip, FUEL)
    client.approve_all()
    assert written(client) == amounts(COFFEE, RIGHT, FUEL, STRANGER)


def test_a_repeat_that_is_left_out_does_not_count_as_booked(office, client):
    dinner, fuel = "2025-06-09,ELM BISTRO,-40.65", "2025-06-09,COMET FUEL,-77.91"
    nights(office, client, (COFFEE, dinner, fuel), apply="all")
    client.drop(JUNE.replace(".csv", " 2.csv"), dinner, LATER)
    report = office.report("all")
    assert written(client) == amounts(COFFEE, dinner, fuel, LATER)
    assert report.booked == len(report.booked_lines) == 1
