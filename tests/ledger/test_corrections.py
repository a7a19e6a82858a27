"""Changes that take something out of an entry or reword it."""

import datetime as dt
from decimal import Decimal

import pytest

from ledger_agents.domain.entries import Mark
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.rebase import rebase
from ledger_agents.ledger.draft import draft_of
from ledger_agents.ledger.source_text import LedgerText
from tests.ledger.helpers import CHART, purchase, with_posting, written
from tests.support import books_from

MARK = Mark(dt.date(2025, 1, 4), "JUNIPER 12")
LEGS = "  Assets:Bank  -5.00 USD\n{}  Expenses:Food\n"


def meal(name, meta="", day=1):
    return f'2025-01-{day:02} * "{name}"\n' + LEGS.format(meta)


def proposals(*changes):
    return [Proposal(str(number), "amend", (), (change,), "") for number, change in enumerate(changes)]


def text_after(books, *changes):
    resolved = rebase(proposals(*changes), books)
    assert not resolved.lost
    return written(books, *resolved.changes)["main.beancount"].removeprefix(CHART)


def changed(text, edit):
    books = books_from(CHART + text)
    return text_after(books, Change(books.transactions[-1], edit(books.transactions[-1])))


@pytest.mark.parametrize(
    ("before", "marks", "after"),
    [
        (
            '    date: 2025-01-02 ; late\n    source_desc:  "two\n; lines"\n    bank_id: "7"\n    note: "mine"\n',
            (MARK,),
            '    date: 2025-01-04 ; late\n    source_desc:  "JUNIPER 12"\n    note: "mine"\n',
        ),
        (
            '    date: "2025-01-04"\n    source_desc: "X"\n',
            (MARK,),
            '    date: "2025-01-04"\n    source_desc: "JUNIPER 12"\n',
        ),
        ('    ofx_fitid: "1"\n', (Mark(bank_id="2"),), '    bank_id: "2"\n'),
        ('    date: 2025-01-02 ; rang them\n    source_desc: "X"\n', (), "    ; rang them\n"),
        ("    cleared: TRUE\n", (), ""),
        ('    cleared: "yes"\n    date: 2025-01-02\n', (), ""),
        ('    date: 2025-01-02\n    check: 104\n    note: "mine"\n', (), '    check: 104\n    note: "mine"\n'),
        ("    date: 2025-01-02\n    check: 104\n", (Mark(MARK.date),), "    date: 2025-01-04\n    check: 104\n"),
    ],
)
def test_a_mark_is_replaced_or_taken_off_and_what_the_user_typed_stays(before, marks, after):
    assert changed(meal("Tea", before), lambda entry: with_posting(entry, 0, marks=marks)) == meal("Tea", after)


TWO_MARKS = "    date: 2025-01-02\n    bank_part: -2.00\n    date_2: 2025-01-03\n    bank_part_2: -3.00\n"


def test_a_second_mark_moves_up_when_the_first_is_taken_off():
    text = changed(meal("Tea", TWO_MARKS), lambda e: with_posting(e, 0, marks=e.postings[0].marks[1:]))
    assert text == meal("Tea", "    date: 2025-01-03\n    bank_part: -3.00\n")


def test_two_lines_each_correct_their_own_mark_and_an_edit_renames_the_entry():
    books = books_from(CHART + meal("Tea", TWO_MARKS))
    (entry,) = books.transactions
    first, second = entry.postings[0].marks
    edits = [(first.replace(date=MARK.date), second), (first, second.replace(date=MARK.date))]
    changes = [Change(entry, with_posting(entry, 0, marks=marks)) for marks in edits]
    text = text_after(books, Change(entry, entry.replace(narration="Chai")), *changes)
    assert text == meal("Chai", TWO_MARKS.replace("01-02", "01-04").replace("01-03", "01-04"))


@pytest.mark.parametrize(
    ("before", "fields", "after"),
    [
        ('txn  "Tea"  #a ; "no" #b', {"payee": 'Jo "J"'}, 'txn "Jo \\"J\\""  "Tea"  #a ; "no" #b'),
        ('* "Jo" "two\nlines" ^l', {"payee": "", "tags": ("x",)}, '* "two\nlines" ^l #x'),
        ('! "Jo"  "#a" #a #ab', {"narration": "Tea", "tags": ("ab",), "flag": "*"}, '* "Jo"  "Tea" #ab'),
        ("*", {"payee": "Jo"}, '* "Jo" ""'),
        ('* "Tea"\n  #a #b ; why\n  #c', {"tags": ("b",)}, '* "Tea"\n  #b ; why'),
        ('* "Tea"\n  old: 1\n  kept: 2', {"meta": (("new", "x"), ("kept", "2"))}, '* "Tea"\n  kept: 2\n  new: "x"'),
    ],
)
def test_only_the_changed_words_of_a_heading_are_touched(before, fields, after):
    text = "2025-01-01 {}\n" + LEGS.format("")
    assert changed(text.format(before), lambda entry: entry.replace(**fields)) == text.format(after)


def test_a_pushed_tag_cannot_be_taken_off_one_entry():
    books = books_from(CHART + "pushtag #trip\n" + meal("Tea") + "poptag #trip\n")
    (entry,) = books.transactions
    draft, ((_, refusal),) = draft_of([Change(entry, entry.replace(tags=()))], LedgerText(books))
    assert not draft.edits and "pushtag" in refusal.message


def test_a_removed_posting_takes_its_metadata_and_leaves_the_next_postings_comment():
    fuel = '  Expenses:Fuel  2.00 USD\n    note: "x"\n'

    def without_fuel(entry):
        bank, _, food = entry.postings
        return entry.replace(postings=(bank, food.replace(number=Decimal("5.00"))))

    assert changed(meal("Tea", fuel + "  ; the rest\n"), without_fuel) == meal("Tea", "  ; the rest\n")


A, B, C = meal("A"), meal("B", day=2), meal("C", day=3)


@pytest.mark.parametrize(
    ("before", "names", "after"),
    [
        (f"\n{A}\n{B}\n{C}", "B", f"\n{A}\n{C}"),
        (f"\n{A}\n{B}\n{C}".rstrip(), "BC", f"\n{A}"),
        (f"{A}{B}{C}", "B", f"{A}{C}"),
        (f"{A}\n; above\n{B}  ; inside\n; below\n\n{C}", "B", f"{A}\n; above\n; below\n\n{C}"),
    ],
)
def test_a_removed_entry_leaves_no_gap_and_the_comments_around_it(before, names, after):
    books = books_from(CHART + before)
    assert text_after(books, *(Change(e, None) for e in books.transactions if e.narration in names)) == after


def test_a_new_entry_takes_the_place_of_a_removed_one():
    books = books_from(f"{CHART}\n{A}\n{B}\n{C}")
    text = text_after(books, Change(books.transactions[1], None), purchase("2025-01-02"))
    assert [block.split('"')[1] for block in text.split("\n\n")] == ["A", "Juniper", "C"]


def test_an_entry_that_gains_a_mark_is_not_removed():
    books = books_from(CHART + A)
    (entry,) = books.transactions
    marking, removal = Change(entry, with_posting(entry, 1, marks=(MARK,))), Change(entry, None)
    assert rebase(proposals(removal), books_from(CHART + text_after(books, marking))).lost
    for changes in ((marking, removal), (removal, marking)):
        assert [proposal.id for proposal in rebase(proposals(*changes), books).lost] == ["1"]
