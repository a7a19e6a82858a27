"""Costs, prices and directives are read and written exactly, and pass the trial."""

import datetime as dt
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger_agents.checks.trial import verify
from ledger_agents.domain import entries
from ledger_agents.domain.entries import Mark, Money, Posting, Transaction
from ledger_agents.domain.lots import Cost, Lot, PostingPrice
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.rebase import rebase
from ledger_agents.domain.rules import Rules
from ledger_agents.ledger import render
from ledger_agents.ledger.draft import draft_of
from ledger_agents.ledger.load import load_books
from ledger_agents.ledger.source_text import LedgerText
from ledger_agents.ledger.style import Style
from tests.ledger.helpers import CHART, drafted, lay_out, overlay_of, with_posting, written

DAY = dt.date(2024, 3, 1)
HOLDINGS = f"""{CHART}2024-01-01 open Assets:Broker "FIFO"
2024-01-01 open Income:Gains
2024-01-05 * "Buy"
  Assets:Broker  10 ACME {{100.00 USD}}
  Assets:Bank
2024-02-05 * "Buy"
  Assets:Broker  10 ACME {{{{1100.00 USD, "second"}}}}
  Assets:Bank
"""
SALE = """\
2024-03-01 * "Sell"
  Assets:Broker  -15 ACME {} @@ 1800.00 USD
  Assets:Bank  1800.00 USD
  Income:Gains  -250.00 USD
"""
PLAIN = Style(align="gap")


def load(text):
    books = load_books("/books/main.beancount", {"/books/main.beancount": text.encode()})
    assert not books.errors
    return books


def text_of(entry):
    return "".join(line + "\n" for line in render.entry_lines(entry, PLAIN))


def findings(books, *changes):
    return verify(changes, books, load_books(books.main, overlay_of(drafted(books, *changes))), Rules())


figures = st.builds(lambda digits, places: Decimal(digits).scaleb(-places), st.integers(1, 10**7), st.integers(0, 5))
labels = st.none() | st.text(st.sampled_from('aé "\\\n\t,;{}@#'), max_size=8)
costs = st.builds(
    lambda numbers, date, label: Cost(*numbers, "USD", date, label),
    st.tuples(figures, st.none() | figures) | st.tuples(st.none(), figures),
    st.none() | st.dates(dt.date(1990, 1, 1), DAY),
    labels,
)
prices = st.builds(PostingPrice, figures, st.just("USD"), st.booleans())


@settings(max_examples=150, derandomize=True, deadline=None)
@given(figures, st.sampled_from([1, -1]), st.none() | costs, st.none() | prices)
def test_a_posting_is_loaded_as_it_was_rendered(size, sign, cost, price):
    posting = Posting("Assets:Broker", sign * size, "NEWCO")
    if cost:
        posting = posting.with_lot(cost.new_lot(posting.number, DAY), cost)
    if price:
        posting = posting.with_price(price)
    text = text_of(Transaction(DAY, "*", "", "Trade", (posting,)))
    loaded = load(HOLDINGS + text + "  Assets:Bank\n").transactions[-1]
    assert loaded.postings[0].replace(row=0) == posting
    assert text_of(loaded.replace(postings=loaded.postings[:1])) == text


@pytest.mark.parametrize(
    "amount",
    ["-5 ACME {} @ 120 USD", "-5 ACME {2024-02-05}", '-5 ACME {"second"}', "-15 ACME {USD}", "-5 ACME {{550 USD}}"],
)
def test_a_sale_keeps_the_words_that_chose_its_lots(amount):
    sale = load(f'{HOLDINGS}2024-03-01 * "Sell"\n  Assets:Broker  {amount}\n  Assets:Bank\n').transactions[-1]
    assert text_of(sale).splitlines()[1] == f"  Assets:Broker  {amount}"


def test_a_sale_from_two_lots_is_two_postings_and_one_line():
    sale = load(HOLDINGS + SALE).transactions[-1]
    assert [(p.number, p.lot, p.weight.number) for p in sale.postings[:2]] == [
        (-10, Lot(Decimal(100), "USD", dt.date(2024, 1, 5)), -1000),
        (-5, Lot(Decimal(110), "USD", dt.date(2024, 2, 5), "second"), -550),
    ]
    assert text_of(sale) == SALE


def test_the_trial_passes_a_sale_only_with_the_proposed_lots_and_price(tmp_path):
    books = lay_out(tmp_path, {"main.beancount": HOLDINGS})
    sale = load(HOLDINGS + SALE).transactions[-1].replace(file="", line=0)
    assert not findings(books, Change(None, sale))
    for wrong in ({"lot": sale.postings[0].lot}, {"price": PostingPrice(Decimal(1), "USD")}):
        found = findings(books, Change(None, with_posting(sale, 1, **wrong)))
        assert [finding.rule for finding in found[""]] == ["unintended-change"]


def test_a_new_price_on_a_written_sale_is_refused_and_not_dropped(tmp_path):
    books = lay_out(tmp_path, {"main.beancount": HOLDINGS + SALE})
    sale = books.transactions[-1]
    change = Change(sale, with_posting(sale, 0, price=PostingPrice(Decimal(1), "USD")))
    _, [(_, refusal)] = draft_of(rebase([Proposal("a", "amend", (), (change,), "")], books).changes, LedgerText(books))
    assert refusal.code == "cannot-amend"


def test_a_change_that_lacks_the_spelling_of_a_cost_leaves_it_alone(tmp_path):
    books = lay_out(tmp_path, {"main.beancount": HOLDINGS})
    bought = books.transactions[-1]
    stored = bought.replace(postings=(bought.postings[0].with_lot(bought.postings[0].lot), bought.postings[1]))
    change = Change(stored, with_posting(stored, 0, marks=(Mark(DAY),)))
    changes = rebase([Proposal("a", "match", (), (change,), "")], books).changes
    assert '{{1100.00 USD, "second"}}\n    date: 2024-03-01\n' in written(books, *changes)["main.beancount"]


def test_directives_are_added_through_the_trial(tmp_path):
    books = lay_out(tmp_path, {"main.beancount": CHART, "papers/a; b.pdf": b"%PDF"})
    directives = [
        entries.Open(DAY, "Assets:Broker", ("ACME", "USD"), "LIFO", meta=(("number", "12"),)),
        entries.Close(DAY, "Expenses:Fuel"),
        entries.Pad(DAY, "Assets:Bank", "Liabilities:Card"),
        entries.Balance(dt.date(2024, 3, 2), "Assets:Bank", Money(Decimal("5.00"), "USD"), Decimal("0.01")),
        entries.Commodity(DAY, "ACME"),
        entries.Price(DAY, "ACME", Money(Decimal("0.00000012"), "USD")),
        entries.Document(DAY, "Assets:Bank", str(tmp_path / "papers/a; b.pdf"), ("tax",), ("bill-7",)),
        entries.Note(DAY, "Assets:Bank", 'Said "no"\\', ("call",)),
        entries.Event(DAY, "location", "Oslo"),
        entries.Query(DAY, "cash", "SELECT 1"),
    ]
    changes = [Change(None, directive) for directive in directives]
    assert 'document Assets:Bank "papers/a; b.pdf" #tax ^bill-7\n' in written(books, *changes)["main.beancount"]
    assert [(f.rule, f.verdict) for f in findings(books, *changes)[""]] == [("moved-pad", "hold")]  # as for any pad
