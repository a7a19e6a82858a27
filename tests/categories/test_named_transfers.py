"""A transfer that the ledger has never seen is suggested by the account that its text names."""

import pytest

from tests.categories.helpers import HABITS, line, others, propose

CHART = """
2015-01-01 open Assets:Savings
2015-01-01 open Assets:Holiday
  number: "DE02 1203 0000 0000 2051 77"
2015-01-01 open Liabilities:CreditCard:Visa
2015-01-01 open Liabilities:CreditCard:Amex
"""


@pytest.mark.parametrize("history", ["", HABITS], ids=["first month", "later"])
@pytest.mark.parametrize(
    ("text", "amount", "expected"),
    [
        ("TRANSFER TO SAVINGS", "-200.00", {"Assets:Savings": "200.00"}),
        ("ONLINE TRANSFER FROM SAV 8841", "60.00", {"Assets:Savings": "-60.00"}),
        ("Umbuchung auf Tagesgeldkonto", "-50.00", {"Assets:Savings": "50.00"}),
        ("TRANSFER TO XXXX5177", "-75.00", {"Assets:Holiday": "75.00"}),
        ("VISA CREDIT CARD PAYMENT THANK YOU", "-300.00", {"Liabilities:CreditCard:Visa": "300.00"}),
    ],
)
def test_the_named_account_is_suggested_and_is_not_sure(history, text, amount, expected):
    proposal = propose(CHART + history, line(text, amount))
    assert (others(proposal), proposal.sure) == (expected, False)


@pytest.mark.parametrize(
    "text",
    ["TRANSFER TO NOOR HADDAD SAVINGS", "SAVINGS TRANSFER FEE", "VISA DEBIT 4410", "CREDIT CARD PAYMENT", "TRANSFER"],
)
def test_a_text_that_names_more_or_less_than_one_account_is_no_transfer(text):
    assert not [name for name in others(propose(CHART + HABITS, line(text))) if not name.startswith("Expenses:")]
