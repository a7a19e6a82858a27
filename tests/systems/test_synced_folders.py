import pytest

from ledger_agents.domain.errors import Refusal
from ledger_agents.ledger.load import load_books
from ledger_agents.service.check import check_ledger
from ledger_agents.service.conflict_copies import conflict_notes
from ledger_agents.service.reconcile import reconcile
from tests.nightly.helpers import COFFEE, FUEL, JUNE, fates
from tests.service.helpers import LEDGER, entry, statement

SYNCTHING = ".sync-conflict-20250612-101500-ABCDEF7"
TAGS = [
    SYNCTHING,
    " (Ann's conflicted copy 2025-06-12)",
    " (Anns in Konflikt stehende Kopie 2025-06-12)",
    " (conflicted copy 2025-06-12 101500)",
    "_conflict-20250612-101500",
    " 2",
    " (1)",
    "-DESKTOP-4F7K2",
    "-Ann's MacBook Air",
]


def gifts(*days):
    return "".join(entry(f"2025-06-{day:02}", "Florist", "-9.00", "Expenses:Gifts") for day in days)


def ledger(folder, include, files):
    for name, text in {"main.beancount": f'{LEDGER}include "{include}"\n', **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return str(folder / "main.beancount")


@pytest.mark.parametrize("tag", [*TAGS, "-laptop"])
@pytest.mark.parametrize("copy", ["years/bank/2025{}.beancount", "years/bank{}/2025.beancount"])
def test_a_copy_that_a_wildcard_includes_is_refused(tmp_path, tag, copy):
    files = {"years/bank/2025.beancount": gifts(2, 3, 4), copy.format(tag): gifts(2, 3, 5)}
    with pytest.raises(Refusal) as refusal:
        load_books(ledger(tmp_path, "years/*/*.beancount", files))
    assert refusal.value.code == "conflict-copy" and str(tmp_path / copy.format(tag)) in refusal.value.message


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("2025 2", gifts(7, 8)),
        ("2025-06", gifts(7, 8)),
        ("2025-card", gifts(2, 7, 8)),
        ("2025-EUR", "2025-06-02 price EUR 1.10 USD\n"),
    ],
)
def test_a_file_that_only_has_such_a_name_is_loaded(tmp_path, name, text):
    own = gifts(2, 3, 4) + "2025-06-02 price EUR 1.10 USD\n"
    main = ledger(tmp_path, "years/*.beancount", {"years/2025.beancount": own, f"years/{name}.beancount": text})
    books = load_books(main)
    assert (len(books.files), conflict_notes(main, books.files)) == (3, [])


def test_a_file_that_icloud_has_taken_off_the_disk_is_missed(tmp_path):
    main = ledger(tmp_path, "years/*.beancount", {"years/2025.beancount": "", "years/.2024.beancount.icloud": ""})
    with pytest.raises(Refusal, match=r"stands for 2024\.beancount"):
        load_books(main)


@pytest.mark.parametrize("tag", TAGS)
@pytest.mark.parametrize("copy", ["main{}.beancount", "2025{}.bean", "ledger-agents{}.yaml", "main.decisions{}.jsonl"])
def test_a_copy_that_nothing_reads_is_named(tmp_path, tag, copy):
    others = {"2025.bean": gifts(2), "main-old.beancount": LEDGER, f"notes{tag}.yaml": ""}
    main = ledger(tmp_path, "2025.bean", {copy.format(tag): LEDGER + gifts(2), **others})
    (note,) = conflict_notes(main, [str(tmp_path / "2025.bean")])
    assert note.startswith(
        f"{tmp_path / copy.format(tag)} looks like a sync client's copy of {tmp_path / copy.format('')}"
    )


def test_nothing_is_written_from_the_arrival_of_an_included_copy_until_it_is_gone(client):
    ledger(client.folder, "years/*.beancount", {"years/2025.beancount": gifts(2)})
    reconcile(client.ledger, [statement(COFFEE)], "none", "ann")
    (copy := client.folder / f"years/2025{SYNCTHING}.beancount").write_text(gifts(2))
    with pytest.raises(Refusal, match="count twice"):
        client.approve_all()
    assert not any("JUNIPER" in path.read_text() for path in client.folder.rglob("*.beancount"))
    copy.unlink()
    assert client.approve_all().commit


def test_a_run_a_check_and_a_quiet_night_name_a_copy(office, client):
    (client.folder / f"main{SYNCTHING}.beancount").write_text(LEDGER)
    quiet = office.report()
    said = (
        quiet.notes,
        check_ledger(client.ledger).notes,
        reconcile(client.ledger, [statement(COFFEE)], "all", "a").notes,
    )
    assert not quiet.loaded and [sum(SYNCTHING in note for note in notes) for notes in said] == [1, 1, 1]


def test_an_exact_copy_that_is_handed_in_with_its_original_adds_no_line(client):
    files = [statement(COFFEE, COFFEE, name=name) for name in ("june.csv", "june 2.csv")]
    assert [line.action for line in reconcile(client.ledger, files, "none", "ann").lines] == ["new", "new"]


@pytest.mark.parametrize("same_night", [True, False])
@pytest.mark.parametrize(
    "rows", [(COFFEE, COFFEE), (COFFEE, COFFEE, FUEL), (COFFEE,)], ids=["same", "longer", "shorter"]
)
def test_a_copy_in_the_inbox_doubles_no_line(office, client, rows, same_night):
    client.drop(JUNE, COFFEE, COFFEE)
    if not same_night:
        office.night("all")
    client.drop(f"Assets/Bank/june{SYNCTHING}.csv", *rows)
    assert set(fates(office.report("all")).values()) == {"filed"}
    assert client.cleared() == ["COMET FUEL 77"] * (FUEL in rows) + ["JUNIPER COFFEE 12"] * 2
