import datetime as dt

import pytest

from tests.categories.helpers import HABITS, TODAY, entry, line, others, propose, weekly


def slip(date, net, gross, tax):
    return entry(
        date, "ACME PAY", net, f"Income:Wages -{gross} EUR", f"Expenses:Tax {tax} EUR", "Expenses:Food 40.00 EUR"
    )


def instalment(date, interest):
    return entry(date, "LOAN 7", "-500.00", "Liabilities:Loan", f"Expenses:Interest {interest} EUR")


def test_an_unchanging_pay_slip_is_proposed_whole_and_is_sure():
    history = HABITS + weekly(30, "ACME PAY", "800.00", "Income:Wages -1000.00 EUR", "Expenses:Tax 200.00 EUR")
    same, other = propose(history, line("ACME PAY", "800.00")), propose(history, line("ACME PAY", "880.00"))
    assert (others(same), same.sure) == ({"Income:Wages": "-1000.00", "Expenses:Tax": "200.00"}, True)
    assert (others(other), other.sure) == ({"Income:Wages": "-1100.00", "Expenses:Tax": "220.00"}, False)


def test_a_fixed_posting_stays_while_the_others_scale():
    history = slip("2024-05-01", "760.00", "1000.00", "200.00") + slip("2024-06-01", "840.00", "1100.00", "220.00")
    assert others(propose(history, line("ACME PAY", "920.00"))) == {
        "Income:Wages": "-1200.00",
        "Expenses:Tax": "240.00",
        "Expenses:Food": "40.00",
    }


def test_a_loans_interest_goes_on_falling_and_is_never_sure():
    history = HABITS + "".join(instalment(f"2024-0{month}-01", 100 - 2 * month) for month in range(1, 7))
    july, august = (propose(history, line("LOAN 7", "-500.00", TODAY + dt.timedelta(days))) for days in (0, 31))
    assert others(july) == {"Liabilities:Loan": "414.00", "Expenses:Interest": "86"} and not july.sure
    assert others(august)["Expenses:Interest"] == "84"


def test_a_split_that_happened_once_is_not_repeated():
    once = entry("2024-06-29", "FENWICK LARDER", "-50.00", "Expenses:Food", "Expenses:House 8.00 EUR")
    proposal = propose(HABITS + once, line("FENWICK LARDER", "-33.00"))
    assert (others(proposal), proposal.sure) == ({"Expenses:Food": "33.00"}, False)


def test_postings_in_other_units_are_repeated():
    leave = "Assets:Reserve 2 HOURS", "Income:Wages -2 HOURS"
    proposal = propose(weekly(3, "ACME PAY", "800.00", *leave, "Income:Wages -800.00 EUR"), line("ACME PAY", "810.00"))
    assert [f"{leg.number} {leg.currency}" for leg in proposal.new_entry.postings[1:]] == [
        "2 HOURS",
        "-2 HOURS",
        "-810.00 EUR",
    ]


def test_a_split_with_a_closed_account_is_not_proposed():
    history = (
        weekly(3, "ACME PAY", "800.00", "Income:Wages", "Expenses:Tax 200.00 EUR") + "2024-06-30 close Expenses:Tax"
    )
    assert others(propose(history, line("ACME PAY", "800.00"))) == {"Income:Wages": "-800.00"}


def test_a_purchase_at_cost_is_not_repeated_as_money():
    history = weekly(9, "FUND PLAN", "-100.00", "Assets:Reserve 4 FUND {25.00 EUR}")
    assert propose(history, line("FUND PLAN", "-100.00")).needs_account


def test_pay_that_returns_to_an_earlier_amount_gets_the_earlier_postings():
    history = slip("2024-04-01", "760.00", "1000.00", "200.00")
    history += weekly(3, "ACME PAY", "800.00", "Income:Wages -1000.00 EUR", "Expenses:Tax 200.00 EUR")
    assert others(propose(history, line("ACME PAY", "760.00")))["Expenses:Food"] == "40.00"


def test_a_refund_in_part_of_a_price_that_never_changed_gives_back_its_tax_as_an_estimate():
    history = weekly(4, "QUAVER {}", "-24.00", "Expenses:Music 20.00 EUR", "Expenses:Tax 4.00 EUR")
    proposal = propose(history, line("QUAVER 9", "6.00"))
    assert others(proposal) == {"Expenses:Music": "-5.00", "Expenses:Tax": "-1.00"}
    assert all(posting.is_estimate for posting in proposal.new_entry.postings[1:])


@pytest.mark.parametrize("purchases", [1, 4])
def test_a_refund_in_part_with_a_long_text_gives_back_its_tax(purchases):
    legs = "Expenses:House 100.00 EUR", "Expenses:Tax 20.00 EUR"
    history = HABITS + weekly(purchases, "", "-120.00", *legs, payee="Paperworks", narration="Supplies")
    text = "PAPERWORKS REFUND CARD 4421 STORE 2231 HAUPTSTRASSE BERLIN RETURNED GOODS CREDIT NOTE 9912"
    proposal = propose(history, line(text, "24.00"))
    assert (others(proposal), proposal.sure) == ({"Expenses:House": "-20.00", "Expenses:Tax": "-4.00"}, False)
