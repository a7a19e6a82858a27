"""The forms of a ledger's past that several packages share."""

import datetime as dt
from decimal import Decimal

import pytest

from ledger_agents.history.postings import main_account
from ledger_agents.history.prices import PriceTable
from ledger_agents.history.text import all_words, folded, gist, stem
from tests.support import books_from

TRADES = """
2024-01-01 open Assets:Cash
2024-01-01 open Assets:Broker
2024-01-01 open Expenses:Fees
2024-01-01 open Income:Gains
2024-01-02 * "Buy"
  Assets:Cash    -21.00 USD
  Assets:Broker    1 ACME {16.00 USD}
  Expenses:Fees    5.00 USD
2024-03-01 price ACME 20.00 USD
2024-06-03 * "Sell"
  Assets:Broker   -1 ACME {16.00 USD}
  Assets:Cash     40.00 USD
  Income:Gains
"""


@pytest.mark.parametrize("fold", [folded, stem, gist, all_words])
def test_a_name_is_the_same_without_its_strokes_and_accents(fold):
    assert fold("Løkken Małpka Café") == fold("LOKKEN MALPKA CAFE")


def test_a_sold_lots_cost_is_no_price():
    table = PriceTable(books_from(TRADES))
    bought, quoted = dt.date(2024, 1, 2), dt.date(2024, 3, 1)
    assert table.prices("ACME", "USD") == [(bought, 16), (quoted, 20)]
    assert table.prices("USD", "ACME") == [(bought, Decimal("0.0625")), (quoted, Decimal("0.05"))]


def test_the_main_account_is_the_one_that_takes_most_money_and_not_most_units():
    assert main_account(books_from(TRADES).transactions[0], "Assets:Cash") == "Assets:Broker"
