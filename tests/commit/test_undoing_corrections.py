"""Random corrections of real ledgers: the load shows what was meant, and undo gives the bytes back."""

import datetime as dt
import random
from collections import Counter

import pytest

from ledger_agents.checks.trial import verify
from ledger_agents.domain.entries import Mark
from ledger_agents.domain.errors import Conflict
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.rebase import rebase
from ledger_agents.domain.rules import Rules
from ledger_agents.ledger.load import load_books
from ledger_agents.matching.projected_books import ProjectedBooks
from tests.commit.support import replacing, tea
from tests.ledger.helpers import CHART, drafted, purchase, with_posting

HEADS = ['* "{}"', 'txn "Shop" "{}" #a ; "note', '! "{}\nand; more" ^l', '* "{}"\n  #b\n  kept: "yes"']
MARKS = [
    "",
    "    cleared: TRUE\n",
    '    date: "2025-01-09" ; seen\n    ofx_fitid: "9"\n    check: 12\n',
    '    date: 2025-01-09\n    source_desc: "two\n  lines"\n    date_2: 2025-01-10\n    bank_id_2: "x"\n',
]
GAPS = ["", "\n", "\n", "\n\n", "\n; a comment\n", "; below\n\n", "\n* Heading\n\n", "  ; inside\n\n"]


def ledger(rng):
    entries = "".join(
        f"2025-01-{day:02} {rng.choice(HEADS).format(f'Entry {number}')}\n  Assets:Bank  -{number + 5}.00 USD\n"
        f"{rng.choice(MARKS)}  Expenses:Fuel  1.00 USD ; a can\n  Expenses:Food\n{rng.choice(GAPS)}"
        for number, day in enumerate(sorted(rng.choices(range(1, 9), k=rng.randint(1, 6))))
    )
    text = rng.choice([f"{CHART}\n{entries}", entries + CHART])
    return rng.choice([text, text.rstrip()]).replace("\n", rng.choice(["\n", "\r\n"])).encode()


def correction(rng, entry):
    bank, fuel, food = entry.postings
    mark = Mark(dt.date(2025, 1, 20), rng.choice(["", 'NEW "TEXT"\n']), rng.choice(["", "77"]))
    dearer = bank.replace(number=bank.number - 2, marks=(mark,)), fuel, food.replace(number=food.number + 2)
    return rng.choice(
        [
            None,
            None,
            entry.replace(postings=dearer),
            entry.replace(postings=(bank, food.replace(number=food.number + fuel.number))),
            entry.replace(payee=rng.choice(["", "Other"]), narration="Reworded", tags=rng.choice([(), ("a", "z")])),
            with_posting(entry, 0, marks=(mark, *bank.marks[1:])),
            with_posting(entry, 0, marks=bank.marks[1:]),
        ]
    )


def contents(entries):
    return Counter(entry.content() for entry in entries if entry)


def test_corrections_load_as_meant_and_are_undone(shelf):
    for seed in range(150):
        rng = random.Random(seed)
        shelf.main.write_bytes(original := ledger(rng))
        books = load_books(str(shelf.main))
        wanted = [Change(entry, correction(rng, entry)) for entry in books.transactions if rng.random() < 0.6]
        wanted += [purchase(f"2025-01-0{rng.randint(1, 9)}", f"{n}.25") for n in range(rng.choice([0, 0, 1, 2]))]
        proposals = [Proposal(str(n), "amend", (), (change,), "") for n, change in enumerate(wanted)]
        changes = rebase(proposals, books).changes
        assert len(changes) == len(wanted)
        if not (draft := drafted(books, *changes)).edits:
            continue
        receipt = shelf.commit(*draft.edits)
        after = load_books(books.main)
        meant = contents(books.transactions) - contents(c.before for c in changes) + contents(c.after for c in changes)
        assert not after.errors and contents(after.transactions) == meant, seed
        assert verify(changes, books, after, Rules()) == {}, seed
        for account in ("Assets:Bank", "Expenses:Fuel"):
            foreseen = ProjectedBooks(books, proposals).balance(account, "USD", dt.date(2025, 1, 5))
            assert foreseen == after.balance(account, "USD", dt.date(2025, 1, 5)), seed
        comments = [text.count(b"; a comment") + text.count(b"; below") for text in (original, shelf.main.read_bytes())]
        assert comments[0] == comments[1], seed

        if seed % 2:
            shelf.undo(receipt)
            assert shelf.main.read_bytes() == original, seed
        else:
            shelf.edit(b"open Expenses:Fuel", b"open Expenses:Fuel USD")
            shelf.undo(receipt)
            undone = load_books(books.main)
            assert not undone.errors and contents(undone.transactions) == contents(books.transactions), seed
            assert b"open Expenses:Fuel USD" in shelf.main.read_bytes()


FIRST, SECOND, THIRD = (tea(name, day) for day, name in enumerate(["First", "Second", "Third"], 1))


@pytest.mark.parametrize("edited", [b"First", b"Third"])
def test_a_removed_entry_returns_to_its_place_after_a_neighbour_was_edited(shelf, edited):
    shelf.main.write_bytes(original := b"\n".join([FIRST, SECOND, THIRD]))
    receipt = shelf.commit(replacing(shelf.main, b"\n" + SECOND, b""))
    shelf.edit(edited, b"Edited")
    shelf.undo(receipt)
    assert shelf.main.read_bytes() == original.replace(edited, b"Edited")


def test_a_removed_entry_that_was_typed_again_is_not_doubled(shelf):
    shelf.main.write_bytes(FIRST + SECOND + THIRD)
    receipt = shelf.commit(replacing(shelf.main, SECOND, b""))
    shelf.edit(THIRD, THIRD + SECOND)
    with pytest.raises(Conflict, match="in the ledger again"):
        shelf.undo(receipt)
