import datetime as dt
from contextlib import closing
from decimal import Decimal
from itertools import pairwise

import pytest

from benchmarks.invented_years import MONTHS, freelancer, household
from benchmarks.whole_entries import play
from ledger_agents.categories.abroad import stated_in
from ledger_agents.service.workspace import Workspace
from tests.categories.helpers import HABITS, TODAY, categoriser, entry, line, others, propose, weekly


def monthly(make, count=6):
    """`make` is given each month's first day, up to June 2024, and its place in the series."""
    return "".join(make(MONTHS[18 - count + n], n) for n in range(count))


def opens(*accounts):
    return "".join(f"2015-01-01 open {account}\n" for account in accounts)


def estimates(proposal):
    return {posting.account for posting in proposal.new_entry.postings if posting.is_estimate}


def test_a_flat_fee_stays_flat():
    history = monthly(lambda day, _: entry(day, "ATM", "-103.00", "Assets:Reserve", "Expenses:House 3.00 EUR"))
    assert others(propose(history, line("ATM", "-203.00"))) == {"Assets:Reserve": "200.00", "Expenses:House": "3.00"}


def test_a_share_that_has_always_been_exact_is_no_estimate_but_is_not_sure():
    def bill(day, n):
        return entry(
            day,
            "TELCO",
            f"-{(n + 5) * Decimal('11.90')}",
            "Expenses:House",
            f"Expenses:Tax {(n + 5) * Decimal('1.90')} EUR",
        )

    proposal = propose(HABITS + monthly(bill), line("TELCO", "-77.77"))
    assert (others(proposal)["Expenses:Tax"], estimates(proposal), proposal.sure) == ("12.42", set(), False)


def slip(day, *more, net="800.00", tax="Expenses:Tax"):
    return entry(day, "ACME PAY", net, "Income:Wages -1000.00 EUR", f"{tax} 200.00 EUR", *more)


def test_one_month_with_overtime_does_not_lose_the_tax_and_the_amounts_are_estimates():
    history = opens("Income:Overtime") + monthly(lambda day, _: slip(day))
    history += slip("2024-06-20", "Income:Overtime -90.00 EUR", net="890.00")
    proposal = propose(HABITS + history, line("ACME PAY", "840.00"))
    assert others(proposal) == {"Income:Wages": "-1050.00", "Expenses:Tax": "210.00"}
    assert (estimates(proposal), proposal.sure) == ({"Income:Wages", "Expenses:Tax"}, False)


def test_estimates_that_no_one_has_corrected_never_become_sure():
    tax = 'Expenses:Tax 200.00 EUR\n    estimate: "not on the statement"'
    proposal = propose(HABITS + weekly(30, "ACME PAY", "800.00", "Income:Wages", tax), line("ACME PAY", "800.00"))
    assert (estimates(proposal), proposal.sure) == ({"Expenses:Tax"}, False)


@pytest.mark.parametrize(
    ("chart", "account"),
    [
        (opens("Expenses:Tax:Y2025"), "Expenses:Tax:Y2025"),
        (opens("Expenses:Tax:Y2025") + "2024-12-31 close Expenses:Tax:Y2024\n", "Expenses:Tax:Y2025"),
        ("", "Expenses:Tax:Y2024"),
    ],
)
def test_an_account_named_for_a_year_follows_the_date_and_is_not_sure(chart, account):
    history = HABITS + opens("Expenses:Tax:Y2024") + chart + weekly(20, "COUNTY", "-50.00", "Expenses:Tax:Y2024")
    proposal = propose(history, line("COUNTY", "-50.00", dt.date(2025, 1, 3)))
    assert (others(proposal), proposal.sure) == ({account: "50.00"}, False)


def test_a_financial_year_changes_when_its_account_opens():
    history = opens("Expenses:Tax:2023-24") + "2024-07-01 open Expenses:Tax:2024-25\n"
    history += monthly(lambda day, _: slip(day, tax="Expenses:Tax:2023-24"))
    assert "Expenses:Tax:2024-25" in others(propose(history, line("ACME PAY", "800.00")))


@pytest.mark.parametrize("by_day", [False, True])
def test_a_loans_interest_comes_from_its_balance_also_for_two_instalments_in_a_run(by_day):
    owed, entries, interests = Decimal(90_000), [], []
    for before, day in pairwise(MONTHS[11:20]):
        interests.append(
            round(owed * Decimal("0.0385") * (Decimal((day - before).days) / 365 if by_day else 1 / Decimal(12)), 2)
        )
        entries.append(entry(day, "LOAN 7", "-700.00", "Liabilities:Loan", f"Expenses:Interest {interests[-1]} EUR"))
        owed -= 700 - interests[-1]
    opening = entry(MONTHS[11], "", "90000.00", "Liabilities:Loan")
    proposals = categoriser(opening, *entries[:6]).propose([line("LOAN 7", "-700.00", day) for day in MONTHS[18:20]])
    assert [others(proposal)["Expenses:Interest"] for proposal in proposals] == list(map(str, interests[6:]))
    assert estimates(proposals[0]) == {"Liabilities:Loan", "Expenses:Interest"}


def test_tags_metadata_and_wording_follow_the_date():
    def rent(day, n):
        text = entry(day, "OAK", "-900.00", "Expenses:House", payee="Oak", narration=f"Rent {day:%B %Y}")
        once = " #late" if n == 5 else ""
        return text.replace("\n", f' #home-{day.year}{once} ^rent-{day:%Y-%m}\n  flat: "2b"\n  ref: "{n}"\n', 1)

    written = propose(monthly(rent), line("OAK", "-900.00", dt.date(2025, 1, 1))).new_entry
    assert (written.narration, written.tags, written.links) == ("Rent January 2025", ("home-2025",), ("rent-2025-01",))
    assert written.meta == (("flat", "2b"),)


def test_a_trips_tag_ends_with_the_trip():
    trip = "".join(
        entry(f"2024-03-0{n}", "KIOSK", "-4.00", "Expenses:Food").replace("\n", " #oslo\n", 1) for n in (1, 2, 3)
    )
    assert propose(trip, line("KIOSK", date=dt.date(2024, 3, 5))).new_entry.tags == ("oslo",)
    assert propose(trip, line("KIOSK")).new_entry.tags == ()


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("SHOP 11.99 USD", "11.99 USD"),
        ("SHOP 4410 CHF 1'211,50 KURS 0,95", "1211.50 CHF"),
        ("INN JPY 12,000", "12000 JPY"),
        ("SHOP 11.99 EUR", "None"),
        ("USD SHOP 12", "None"),
    ],
)
def test_an_amount_abroad_is_read_from_the_banks_text(text, stated):
    assert str(stated_in(text, "EUR")) == stated


def test_a_purchase_abroad_gets_a_price_where_the_ledger_writes_prices():
    priced = entry("2024-06-29", "INN 9.00 CHF", "-9.40", "Expenses:Hobby 9.00 CHF @@ 9.40 EUR")
    abroad = line("FENWICK LARDER 30.00 GBP", "-35.10")
    (posting,) = propose(HABITS + priced, abroad).new_entry.postings[1:]
    assert (posting.number, posting.currency, str(posting.weight), posting.is_estimate) == (
        30,
        "GBP",
        "35.10 EUR",
        False,
    )
    assert others(propose(HABITS, abroad)) == {"Expenses:Food": "35.10"}


TOP_UPS = "2015-01-01 open Assets:Dollars USD\n" + monthly(
    lambda day, n: entry(
        day, "FX TOPUP", "-100.00", f"Assets:Dollars 10{n}.00 USD @@ 100.00 EUR", narration="To the US"
    )
)


def test_a_transfer_into_another_currency_is_estimated_from_either_side():
    sent = propose(HABITS + TOP_UPS, line("FX TOPUP", "-200.00"))
    assert (others(sent), estimates(sent), sent.sure) == ({"Assets:Dollars": "210.00"}, {"Assets:Dollars"}, False)
    received = propose(
        HABITS + TOP_UPS, line("INCOMING TRANSFER", "52.50", account="Assets:Dollars").replace(currency="USD")
    )
    assert (others(received), received.new_entry.narration) == ({"Assets:Current": "-50.00"}, "To the US")


def test_a_cards_payment_is_recognised_from_the_cards_statement_but_a_refund_is_not():
    history = HABITS + opens("Liabilities:Card")
    history += monthly(
        lambda day, n: entry(day, "CRD 4410", f"-8{n}.00", "Liabilities:Card", payee="Visa", narration="Bill")
    )
    paid, refund = (
        propose(history, line(text, "55.00", TODAY, account="Liabilities:Card"))
        for text in ("PAYMENT RECEIVED", "ELM SHOES")
    )
    assert (others(paid), paid.new_entry.payee, paid.new_entry.narration) == (
        {"Assets:Current": "-55.00"},
        "Visa",
        "Bill",
    )
    assert "Assets:Current" not in others(refund)


@pytest.mark.parametrize("invent", [freelancer, household])
def test_months_of_invented_books_end_at_their_true_balances_with_nothing_sure_and_wrong(invent, tmp_path):
    with closing(Workspace.open()) as workspace:
        counts, wrong_balances = play(invent(0), workspace, tmp_path, checked=False, months=MONTHS[12:16])
    assert (counts["sure_wrong"], wrong_balances) == (0, [])
    assert counts["sure"] > counts["lines"] / 2


def test_a_line_far_below_the_usual_pay_is_no_pay_slip():
    slip = "Assets:Reserve 200.00 EUR", "Income:Wages"
    history = "".join(entry(f"2024-0{month}-25", "NORVIK", f"2{month}00.00", *slip) for month in (3, 4, 5, 6))
    small = propose(history, line("NORVIK", "43.20"))
    assert small.needs_account and small.reason.startswith("Too small for a pay slip")
    assert others(propose(history, line("NORVIK", "900.00")))["Assets:Reserve"] == "200.00"


def test_a_shop_of_a_past_trip_is_not_priced_in_that_trips_currency():
    lunch = "Expenses:Food 10.00 GBP @@ 11.70 EUR"
    trip = "".join(entry(f"2024-02-1{day}", "", "-11.70", lunch, payee="Crumb Corner") for day in (1, 2, 3))
    assert propose(trip, line("CRUMB CORNER", "-8.40")).new_entry.postings[1].currency == "EUR"


def test_the_currency_of_a_purchase_abroad_is_no_part_of_the_payee():
    assert propose(HABITS, line("HOTEL SAKURA JPY 12000", "-75.10")).new_entry.payee == "Hotel Sakura"
