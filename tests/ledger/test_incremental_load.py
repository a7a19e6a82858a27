"""The shortcut may give way whenever it likes, but what it says must be what a full load says."""

import datetime as dt
from decimal import Decimal

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger_agents.domain.draft import Draft, FileEdit
from ledger_agents.domain.entries import Balance, Mark, Money, Open
from ledger_agents.domain.proposal import Change
from ledger_agents.ledger.draft import draft_of
from ledger_agents.ledger.incremental_load import load_incrementally
from ledger_agents.ledger.load import load_books
from ledger_agents.ledger.source_text import LedgerText
from tests.ledger.helpers import CHART, drafted, overlay_of, purchase, with_posting
from tests.support import books_from

ACCOUNTS = ["Assets:Bank", "Assets:Bank:Sub", "Liabilities:Card", "Expenses:Food", "Expenses:Fuel", "Assets:Fund"]
OPENS = CHART + '2024-01-01 open Assets:Bank:Sub\n2024-01-01 open Assets:Fund "FIFO"\n'

days = st.integers(1, 9).map(lambda day: f"2025-01-0{day}")
accounts = st.sampled_from(ACCOUNTS)
openable = st.sampled_from(["Assets:Bank", "Assets:Bank:New", "Expenses:Nowhere"])
amounts = st.sampled_from(["0.00", "1.00", "2.00", "-1.00", "1.005"])
ordinary = st.builds('{} * "shop"\n  {}  {} USD\n  {}\n'.format, days, accounts, amounts, accounts)
unusual = st.one_of(
    st.builds("{} balance {} {} USD\n".format, days, accounts, amounts),
    st.builds("{} balance {} {} USD\n".format, days, accounts, st.just("0.00")),
    st.builds("{} pad {} Expenses:Food\n".format, days, accounts),
    st.builds("{} close {}\n".format, days, accounts),
    st.builds("{} open {}\n".format, days, openable),
    st.builds(
        '{} * "lot"\n  Assets:Fund  {} X {{{} USD}}\n  Assets:Bank\n'.format, days, st.sampled_from([2, -1]), amounts
    ),
    st.builds('{} * "fx"\n  Assets:Bank  3 EUR @@ 10.00 USD\n  {}\n'.format, days, accounts),
    st.builds('{} * "bare"\n  {}  3\n  Expenses:Food\n'.format, days, accounts),
    st.builds('{} * "two\noption lines"\n  {}  1 USD\n  Expenses:Nowhere\n'.format, days, accounts),
    st.sampled_from(["pushtag #t\n", "poptag #t\n", "; note\n", "* Heading\n", '"\n', "garbage\n", "  indented\n"]),
)
headers = st.sampled_from(
    [OPENS, OPENS, 'plugin "beancount.plugins.auto"\n', 'plugin "beancount.plugins.noduplicates"\n' + OPENS]
)


@st.composite
def ledgers(draw):
    blocks = draw(
        st.permutations(draw(st.lists(ordinary, min_size=1, max_size=6)) + draw(st.lists(unusual, max_size=3)))
    )
    text = draw(headers) + draw(st.sampled_from(["", "\n"])).join(blocks)
    return books_from(text.rstrip() if draw(st.booleans()) else text)


@st.composite
def drafts(draw, books):
    text = LedgerText(books)
    file = text[books.main]
    if file.entries and draw(st.integers(0, 3)) == 0:  # as undo does, and as no one should
        first = draw(st.sampled_from(file.starts)) + draw(st.sampled_from([0, 0, 1]))
        stop = draw(st.sampled_from([first, first + 1, file.after_entry(first)]))
        splice = file.replacing(first, stop, draw(st.one_of(st.just(""), ordinary, unusual)).encode())
        return Draft((FileEdit(books.main, file.content, (splice,)),))
    changes = draw(st.lists(st.builds(purchase, days, amounts, account=accounts, other=accounts), max_size=3))
    for entry in books.transactions:
        if entry.postings and draw(st.integers(0, 3)) == 0:
            changes.append(Change(entry, with_posting(entry, 0, marks=(Mark(entry.date, "TEXT"),))))
        elif draw(st.integers(0, 7)) == 0:
            changes.append(Change(entry, draw(st.sampled_from([None, entry.replace(payee="Other", tags=("new",))]))))
    if draw(st.integers(0, 4)) == 0:
        changes.append(Change(None, Open(dt.date.fromisoformat(draw(days)), draw(openable))))
    if draw(st.booleans()):
        account, day = draw(accounts), dt.date.fromisoformat(draw(days))
        amount = Money(books.balance(account, "USD", day, children=True), "USD")
        changes.append(Change(None, Balance(day, account, amount, Decimal(0))))
    return draft_of(changes, text)[0]


def quickly(books, draft):
    return load_incrementally(LedgerText(books), draft, lambda overlay: load_books(books.main, overlay))


def comparable(books):
    return msgspec.structs.replace(
        books, errors=sorted(books.errors, key=repr), generated=sorted(books.generated, key=repr)
    )


def test_the_shortcut_agrees_with_a_full_load():
    taken = []

    @settings(max_examples=700)
    @given(st.data())
    def agrees(data):
        books = data.draw(ledgers())
        draft = data.draw(drafts(books))
        if draft.edits and (quick := quickly(books, draft)):
            taken.append(draft)
            assert comparable(quick) == comparable(load_books(books.main, overlay_of(draft)))

    agrees()
    assert len(taken) > 100


SHOP = '\n2025-01-01 * "shop"\n  Assets:Bank  -1.00 USD\n  Expenses:Food\n'


@pytest.mark.parametrize(
    ("ledger", "is_taken"),
    [
        (SHOP, True),
        ("2024-06-01 pad Assets:Bank Expenses:Fuel\n2024-06-02 balance Assets:Bank 9 USD\n" + SHOP, True),
        ('2024-02-01 * "old error"\n  Assets:Gone  1 USD\n  Expenses:Food\n' + SHOP, True),
        ("2024-06-01 pad Assets:Bank Expenses:Fuel\n2025-06-02 balance Assets:Bank 9 USD\n" + SHOP, False),
        (SHOP + "2025-06-02 balance Assets:Bank -1.00 USD\n", False),
        ('plugin "beancount.plugins.noduplicates"\n' + SHOP, False),
        ('2024-02-01 * "lot"\n  Assets:Bank  1 X {2 USD}\n  Expenses:Fuel\n' + SHOP, False),
    ],
)
def test_it_gives_way_only_where_more_could_matter(ledger, is_taken):
    books = books_from(CHART + ledger)
    assert (quickly(books, drafted(books, purchase("2025-02-01"))) is not None) == is_taken


def test_an_assertion_that_is_corrected_with_the_entry_needs_no_full_load():
    books = books_from(CHART + SHOP + "2025-06-02 balance Assets:Bank -1.00 ~ 0 USD\n")
    assertion = books.directives[-1]
    corrected = Change(assertion, assertion.replace(amount=Money(Decimal("-5.50"), "USD")))
    assert quickly(books, drafted(books, purchase("2025-02-01"), corrected)).errors == ()
