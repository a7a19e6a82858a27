"""The indexed parts of an account's postings give the same answers as a walk over all of them."""

import datetime as dt
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from ledger_agents.domain.books import Books, Options
from ledger_agents.domain.entries import Mark, Posting, Transaction, in_order
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.matching.outstanding import cleared_across
from ledger_agents.matching.projected_books import ProjectedBooks
from ledger_agents.matching.uncleared import uncleared_postings

BANK = "Assets:Bank"
days = st.dates(dt.date(2025, 1, 1), dt.date(2025, 1, 20))
marks = st.lists(st.builds(Mark, st.none() | days, part=st.sampled_from([None, Decimal(1)])), max_size=2).map(tuple)


def entry(date, its_marks, line=0):
    postings = Posting(BANK, Decimal(5), "USD", its_marks, row=1), Posting("Income:Pay", Decimal(-5), "USD", row=2)
    return Transaction(date, "*", f"payee {line}", "", postings, file="main" if line else "", line=line)


@st.composite
def projections(draw):
    written = in_order(entry(draw(days), draw(marks), line) for line in range(1, draw(st.integers(1, 7))))
    changes = [Change(None, entry(draw(days), draw(marks))) for _ in range(draw(st.integers(0, 2)))]
    for old in (old for old in written if draw(st.booleans())):
        changes.append(Change(old, draw(st.sampled_from([None, entry(old.date, draw(marks), old.line)]))))
    proposals = [Proposal(str(number), "text", (), (change,), "") for number, change in enumerate(changes)]
    return ProjectedBooks(Books("main", {}, Options(), written, ()), proposals)


def amounts(postings):
    return [(posting.place, posting.date, posting.amount) for posting in postings]


@settings(max_examples=120)
@given(projections(), days)
def test_the_index_misses_no_posting_and_no_mark(projected, day):
    every, books = projected.refs_of(BANK), projected.books
    marked = [mark.date or its.date for its, index in every for mark in its.postings[index].marks]
    assert (projected.marked_days(BANK), projected.first_marked_day(BANK)) == (set(marked), next(iter(marked), None))
    near, unmarked = projected.refs_near(BANK, day, day), projected.unmarked_refs(BANK)
    assert amounts(cleared_across(near, "USD", day)) == amounts(cleared_across(every, "USD", day))
    assert amounts(uncleared_postings(books, unmarked, BANK, "USD")) == amounts(
        uncleared_postings(books, every, BANK, "USD")
    )
