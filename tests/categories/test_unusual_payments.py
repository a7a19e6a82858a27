"""Payments that their payee's usual entry does not fit, and the details that go with a payment or a trip."""

import datetime as dt
from decimal import Decimal
from itertools import pairwise

import pytest

from tests.categories.helpers import HABITS, TODAY, categoriser, entry, line, others, propose
from tests.categories.test_open_items import BOOKS, OPENS, OWED, invoice, payment
from tests.categories.test_whole_entries import estimates, monthly, opens

LOAN = "Liabilities:Loan"


def day(number):
    return TODAY.replace(day=number)


def loan(count=6, *, by_day=False):
    """Returns a loan whose last instalment was on 1 June, and what is still owed."""
    owed, dates = Decimal(90_000), [dt.date(2024 - (month < 1), month or 12, 1) for month in range(6 - count, 7)]
    text = entry(dates[0], "", "90000.00", LOAN)
    for before, date in pairwise(dates):
        interest = round(
            owed * Decimal("0.04") * (Decimal((date - before).days) / 365 if by_day else 1 / Decimal(12)), 2
        )
        text += entry(date, "LOAN 7", "-750.00", LOAN, f"Expenses:Interest {interest} EUR", "Assets:Reserve 50.00 EUR")
        owed -= 700 - interest
    return text, owed


@pytest.mark.parametrize(
    ("text", "amount", "date"),
    [
        ("LOAN 7", "-3217.45", dt.date(2024, 6, 12)),
        ("LOAN 7", "-200.00", dt.date(2024, 6, 28)),
        ("LOAN 7", "-5000.00", TODAY),
        ("LOAN 7 EXTRA", "-1234.56", TODAY),
    ],
)
def test_an_extra_repayment_goes_to_the_loan_alone(text, amount, date):
    proposal = propose(loan()[0], line(text, amount, date))
    assert (others(proposal), proposal.sure) == ({LOAN: amount[1:]}, False)


@pytest.mark.parametrize("amount", ["-771.30", "-1050.00"])
def test_a_changed_instalment_keeps_its_interest(amount):
    assert "Expenses:Interest" in others(propose(loan()[0], line("LOAN 7", amount)))


@pytest.mark.parametrize("by_day", [False, True])
def test_an_extra_repayment_lowers_the_next_interest(by_day):
    history, owed = loan(by_day=by_day)
    _, instalment = categoriser(history).propose(
        [line("LOAN 7", "-5000.00", dt.date(2024, 6, 11)), line("LOAN 7", "-750.00")]
    )
    base = (owed * 30 - 5000 * 20) / 365 if by_day else (owed - 5000) / 12
    assert others(instalment)["Expenses:Interest"] == str(round(base * Decimal("0.04"), 2))


def test_a_loans_first_instalment_gives_its_rate():
    proposal = propose(loan(1)[0], line("LOAN 7", "-750.00"))
    assert others(proposal)["Expenses:Interest"] == "298.67" and "Expenses:Interest" in estimates(proposal)


PAY = monthly(lambda date, n: entry(date, "NORVIK", f"24{n}0.00", f"Expenses:Tax 6{n}0.00 EUR", "Income:Wages"))


@pytest.mark.parametrize(
    ("evidence", "account"),
    [
        (entry("2024-06-10", "TIMBER YARD", "-86.40", "Expenses:House"), "Expenses:House"),
        (entry("2024-03-10", "NORVIK", "31.00", "Expenses:Hobby"), "Expenses:Hobby"),
        (opens("Income:Reimbursements"), "Income:Reimbursements"),
    ],
)
def test_a_small_payment_from_the_employer_repays_an_expense(evidence, account):
    proposal = propose(PAY + evidence, line("NORVIK", "86.40"))
    assert (others(proposal), proposal.sure) == ({account: "-86.40"}, False)


def test_an_outlay_is_repaid_with_the_pay():
    outlay = opens(OWED) + entry("2024-06-10", "RAIL", "-86.40", OWED)
    proposal = propose(PAY + outlay, line("NORVIK", "2536.40"))
    assert others(proposal) == {"Expenses:Tax": "650.00", "Income:Wages": "-3100.00", OWED: "-86.40"}


def abroad(terms, *legs, text="LARK INC"):
    """Returns two paid invoices in dollars, and an open one of 1000 dollars. All were booked at 0.90."""
    bills = [invoice(f"2024-0{n}-02", "Lark Inc", n, "1000.00", currency=f"USD {terms}") for n in (4, 5, 6)]
    paid = [
        payment(f"2024-0{n}-20", "Lark Inc", n, amount, text, *(legs or [f"{OWED} -1000.00 USD {terms}", account]))
        for n, amount, account in ((4, "910.00", "Income:Rates"), (5, "880.00", "Expenses:Rates"))
    ]
    return OPENS + opens("Income:Rates", "Expenses:Rates") + "".join(bills + paid)


@pytest.mark.parametrize("terms", ["@ 0.90 EUR", "@@ 900.00 EUR", "{0.90 EUR}"])
@pytest.mark.parametrize(
    ("amount", "rest"), [("925.00", ("Income:Rates", "-25.00")), ("893.00", ("Expenses:Rates", "7.00"))]
)
def test_a_foreign_invoice_leaves_at_its_own_rate_with_a_gain_or_a_loss(terms, amount, rest):
    proposal = propose(abroad(terms), line("LARK INC", amount))
    assert (others(proposal), proposal.new_entry.links) == (dict([(OWED, "-1000.00"), rest]), ("inv-6",))
    assert proposal.new_entry.postings[1].weight.number == -900 and not proposal.sure


def test_a_part_of_a_foreign_invoice_is_read_from_the_banks_text():
    proposal = propose(abroad("@ 0.90 EUR"), line("LARK INC USD 400.00", "370.00"))
    assert others(proposal) == {OWED: "-400.00", "Income:Rates": "-10.00"}


def test_a_ledger_that_books_no_exchange_gains_gets_none():
    history = abroad("@ 0.90 EUR", f"{OWED} -1000.00 USD @ EUR") + opens("Income:Exchange")
    assert others(propose(history, line("LARK INC", "925.00"))) == {OWED: "-1000.00"}


@pytest.mark.parametrize(("text", "flat", "share"), [("CARDPAY PAYOUT", "0.30", "0.029"), ("SORIA", "0", "0.15")])
def test_a_payers_usual_deduction_is_taken_from_a_new_invoice(text, flat, share):
    def net(total):
        return total - round(total * Decimal(share) + Decimal(flat), 2)

    def paid(date, n):
        legs = f"{OWED} -{500 + 70 * n}.00 EUR", "Expenses:Tax"
        return invoice(date, "Soria", n + 1, f"{500 + 70 * n}.00") + payment(
            date, text.title(), n + 1, net(500 + 70 * n), text, *legs
        )

    history = OPENS + monthly(paid) + invoice("2024-06-20", "Soria", 9, "1310.00")
    proposal = propose(history, line(text, net(1310)))
    assert (others(proposal)[OWED], proposal.new_entry.links) == ("-1310.00", ("inv-9",))


def test_a_credit_note_stays_with_its_own_party():
    proposal = propose(BOOKS + invoice("2024-06-20", "Moss Studio", 90, "-200.00"), line("MOSS STUDIO", "-200.00"))
    assert (others(proposal), proposal.new_entry.links) == ({OWED: "200.00"}, ("inv-90",))


def test_a_returned_payment_opens_its_invoice_again():
    proposal = propose(BOOKS, line("RETURNED ITEM MOSS STUDIO", "-310.00", dt.date(2024, 3, 25)))
    assert (others(proposal), proposal.new_entry.links, proposal.sure) == ({OWED: "310.00"}, ("inv-3",), False)


def test_two_of_many_open_invoices_are_found_but_are_not_sure():
    many = "".join(invoice("2024-06-02", "Ash", 50 + n, f"{2**n}.00") for n in range(14))
    proposal = propose(BOOKS + many, line("ASH", f"{2**12 + 2**13}.00"))
    assert (proposal.new_entry.links, proposal.sure) == (("inv-62", "inv-63"), False)


def test_invoice_numbers_with_a_slash_between_them_are_no_date():
    equal = "".join(invoice("2024-06-02", "Ash", 10 + n, "100.00") for n in range(4))
    assert propose(BOOKS + equal, line("ASH INV 11/12", "200.00")).new_entry.links == ("inv-11", "inv-12")


def test_a_payment_may_cite_an_invoice_that_is_dated_later():
    history = BOOKS + invoice("2024-07-03", "Ash", 77, "80.00")
    assert propose(history, line("ASH INV 77", "80.00")).new_entry.links == ("inv-77",)


@pytest.mark.parametrize("account", ["Assets:Clientes", "Assets:Naleznosci", "Assets:1200"])
def test_an_invoice_without_a_link_is_found_in_other_charts(account):
    history = opens(account) + entry(
        "2024-06-10", "", "119.00", "Income:Wages", payee="Weber", narration="Re 14", source=account
    )
    assert others(propose(history, line("WEBER", "119.00"))) == {account: "-119.00"}


def test_money_borrowed_from_a_person_is_paid_back():
    history = opens("Liabilities:Loans:Ilse") + entry("2024-03-10", "FROM ILSE", "3000.00", "Liabilities:Loans:Ilse")
    assert others(propose(HABITS + history, line("TO ILSE BRANDT", "-250.00"))) == {"Liabilities:Loans:Ilse": "250.00"}


def test_a_payment_gets_the_tags_and_metadata_that_earlier_payments_took_from_their_invoices():
    def labelled(text, n, more=""):
        return text.replace("\n", f' #job-{n}{more}\n  invoice: "A-{n}"\n', 1)

    def paid(date, n):
        return labelled(invoice(date, "Ash", 0, "90.00"), n) + labelled(
            payment(date, "Ash", 0, "90.00", "ASH"), n, " #paid"
        )

    written = propose(
        OPENS + monthly(paid) + labelled(invoice("2024-06-20", "Ash", 0, "70.00"), 40), line("ASH", "70.00")
    ).new_entry
    assert (written.tags, written.meta) == (("job-40", "paid"), (("invoice", "A-40"),))


def tagged(text, tag):
    return text.replace("\n", f" {tag}\n", 1)


def test_a_trips_tag_goes_to_new_payees_of_its_place_and_is_never_sure():
    rides = "".join(
        tagged(entry(dt.date(2024, 6, n), "RIDE OSLO", "-9.00", "Expenses:Hobby"), "#oslo") for n in range(23, 30)
    )
    history = (
        HABITS + rides + tagged(entry("2024-06-29", "KIOSK OSLO", "-4.00", "Expenses:Food", payee="Kiosk"), "#oslo")
    )
    lines = [
        line("RIDE OSLO"),
        line("KIOSK NORD OSLO"),
        line("FENWICK LARDER", "-31.00"),
        line("RIDE OSLO", date=day(15)),
    ]
    found = [(proposal.new_entry.tags, proposal.sure) for proposal in categoriser(history).propose(lines)]
    assert found == [(("oslo",), False), (("oslo",), False), ((), True), ((), False)]


@pytest.mark.parametrize("months", [(4, 5), (0, 1, 2, 3, 5)], ids=["new", "forgotten once"])
def test_a_tag_that_is_a_habit_need_not_be_on_every_entry(months):
    history = monthly(lambda date, n: tagged(entry(date, "NIMBO", "-19.00", "Expenses:Hobby"), "#biz" * (n in months)))
    assert propose(history, line("NIMBO", "-19.00")).new_entry.tags == ("biz",)


@pytest.mark.parametrize(("was", "now"), [("tax2024", "tax2025"), ("fy24", "fy25")])
def test_a_year_that_is_joined_to_a_tag_follows_the_date(was, now):
    history = HABITS + monthly(lambda date, _: tagged(entry(date, "AID", "-10.00", "Expenses:Hobby"), f"#{was}"))
    proposal = propose(history, line("AID", date=dt.date(2025, 1, 1)))
    assert (proposal.new_entry.tags, proposal.sure) == ((now,), False)


def test_a_tax_accounts_year_may_have_two_digits():
    history = opens("Expenses:Tax24", "Expenses:Tax25") + monthly(
        lambda date, _: entry(date, "REV", "-10.00", "Expenses:Tax24")
    )
    assert others(propose(history, line("REV", date=dt.date(2025, 1, 1)))) == {"Expenses:Tax25": "10.00"}


def test_metadata_that_is_copied_from_the_banks_text_is_copied_again():
    history = monthly(
        lambda date, n: tagged(entry(date, f"NIMBO N41{n}", "-9.00", "Expenses:Hobby"), f'\n  order: "N41{n}"')
    )
    assert propose(history, line("NIMBO N977")).new_entry.meta == (("order", "N977"),)


def test_a_refund_in_part_takes_its_share_of_vat_back():
    history = monthly(
        lambda date, n: entry(date, "PAPYR", f"-{12 * (n + 9)}0.00", f"Expenses:Hobby {n + 9}00.00 EUR", "Expenses:Tax")
    )
    assert others(propose(history, line("PAPYR", "60.00"))) == {"Expenses:Hobby": "-50.00", "Expenses:Tax": "-10.00"}


def test_a_small_share_is_not_taken_for_a_flat_fee():
    def bought(date, n):
        fee = round((price := 13 + Decimal(n) / 10) * Decimal("0.03"), 2)
        return entry(date, "TON", -price - fee, f"Expenses:Music {price:.2f} EUR", "Expenses:Tax")

    assert others(propose(monthly(bought, 12), line("TON", "-30.90")))["Expenses:Tax"] == "0.90"
