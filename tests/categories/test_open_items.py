import datetime as dt
from decimal import Decimal

import pytest

from ledger_agents.checks.run import screen
from ledger_agents.domain.entries import Money
from ledger_agents.domain.rules import Rules
from ledger_agents.history.open_items import OpenItems
from tests.categories.helpers import BANK, HABITS, TODAY, books, categoriser, entry, line, others, propose

OWED = "Assets:Receivable"
OPENS = "".join(
    f"2015-01-01 open {name}\n"
    for name in (OWED, "Assets:Kunden", "Liabilities:Payable", "Liabilities:VAT", "Income:Design", "Expenses:Bank:Fees")
)
DISCOUNTS = "2015-01-01 open Expenses:Discounts\n"


def invoice(date, party, number, amount, account=OWED, other="Income:Design", currency="EUR"):
    link = f" ^inv-{number}" if number else ""
    return f'{date} * "{party}" ""{link}\n  {account} {amount} {currency}\n  {other}\n\n'


def payment(date, party, number, amount, text, *legs, narration=""):
    paid = entry(date, text, amount, *(legs or [OWED]), payee=party, narration=narration)
    return paid.replace("\n", f" ^inv-{number}\n", 1) if number else paid


PAST = "".join(
    invoice(f"2024-0{n}-02", "Moss Studio", n, f"{n}10.00")
    + payment(f"2024-0{n}-20", "Moss Studio", n, f"{n}10.00", f"M S HOLDINGS {n}", narration=f"Invoice {n} paid")
    for n in (1, 2, 3)
)
FERN = invoice("2024-06-01", "Fern Ltd", 41, "600.00") + invoice("2024-06-10", "Fern Ltd", 42, "350.00")
BOOKS = HABITS + OPENS + PAST + FERN


def left(text):
    return [(item.entry.links, str(item.amount)) for item in OpenItems(books(OPENS, text))]


def test_a_payment_goes_by_link_then_by_party_then_to_the_oldest():
    moss = invoice("2024-05-01", "Moss", 40, "600.00")
    assert left(moss + FERN + payment("2024-06-20", "", 42, "100.00", "X")) == [
        (("inv-40",), "600.00"),
        (("inv-41",), "600.00"),
        (("inv-42",), "250.00"),
    ]
    by_party = left(moss + FERN + payment("2024-06-20", "Fern Ltd", 0, "600.00", "X"))
    assert by_party == [(("inv-40",), "600.00"), (("inv-42",), "350.00")]
    assert left(moss + FERN + payment("2024-06-20", "", 0, "1300.00", "X")) == [(("inv-42",), "250.00")]


def test_links_reveal_a_receivable_of_any_name_but_not_a_bank_account():
    assert left(invoice("2024-06-01", "Fern", 1, "5.00", "Assets:Kunden")) == [(("inv-1",), "5.00")]
    assert left(payment("2024-06-01", "Fern", 1, "5.00", "FERN", "Income:Design")) == []


@pytest.mark.parametrize(
    ("text", "amount", "postings", "links", "sure"),
    [
        ("FERN LTD INV 41", "600.00", {OWED: "-600.00"}, ("inv-41",), True),
        ("FERN", "950.00", {OWED: "-950.00"}, ("inv-41", "inv-42"), True),
        ("PARENT GROUP INVOICE 42", "350.00", {OWED: "-350.00"}, ("inv-42",), True),
        ("FERN LTD 42", "100.00", {OWED: "-100.00"}, ("inv-42",), False),
        ("FERN LTD", "700.00", {OWED: "-700.00"}, ("inv-41", "inv-42"), False),
        ("FERN LTD INV 41", "588.00", {OWED: "-600.00", "Expenses:Discounts": "12.00"}, ("inv-41",), False),
        ("FERN LTD INV 41", "592.50", {OWED: "-600.00", "Expenses:Bank:Fees": "7.50"}, ("inv-41",), False),
        ("FERN LTD PART PAYMENT 41", "588.00", {OWED: "-588.00"}, ("inv-41",), False),
        ("DEPOSIT", "350.00", {OWED: "-350.00"}, ("inv-42",), False),
    ],
)
def test_a_payment_settles_invoices_and_takes_their_links(text, amount, postings, links, sure):
    proposal = propose(BOOKS + DISCOUNTS, line(text, amount))
    assert (others(proposal), proposal.new_entry.links, proposal.sure) == (postings, links, sure)


def test_a_client_is_known_by_the_text_of_earlier_payments_and_the_wording_follows_them():
    written = propose(
        BOOKS + invoice("2024-06-02", "Moss Studio", 44, "80.00"), line("M S HOLDINGS", "80.00")
    ).new_entry
    assert (written.payee, written.narration, written.links) == ("Moss Studio", "Invoice 44 paid", ("inv-44",))


def test_wages_of_an_invoices_amount_stay_wages():
    proposal = propose(BOOKS + invoice("2024-06-02", "Moss", 44, "700.00"), line("ORBIT LABS PAY 1", "700.00"))
    assert (others(proposal), proposal.sure) == ({"Income:Wages": "-700.00"}, True)


def test_two_lines_do_not_settle_one_invoice_and_the_line_that_cites_it_wins():
    lines = [line("FERN LTD", "600.00"), line("FERN LTD INV 41", "600.00", TODAY + dt.timedelta(1))]
    first, second = categoriser(BOOKS, invoice("2024-06-11", "Fern Ltd", 43, "600.00")).propose(lines)
    assert (first.new_entry.links, second.new_entry.links) == (("inv-43",), ("inv-41",))
    first, second = categoriser(BOOKS).propose(lines)
    assert ("inv-41" in first.new_entry.links, first.sure, second.new_entry.links) == (False, False, ("inv-41",))


def test_a_line_that_cites_an_invoice_keeps_it_from_an_earlier_line_of_about_its_amount():
    lines = [line("FERN LTD", "595.00"), line("FERN LTD INV 41", "585.00", TODAY + dt.timedelta(1))]
    first, second = categoriser(BOOKS, invoice("2024-06-11", "Fern Ltd", 43, "610.00")).propose(lines)
    assert (first.new_entry.links, second.new_entry.links) == (("inv-43",), ("inv-41",))


def test_the_rest_of_an_invoice_is_not_sure_after_a_payment_that_was_a_guess():
    part = payment("2024-06-20", "Fern Ltd", 41, "100.00", "FERN LTD")
    checked, guessed = (propose(BOOKS + text, line("FERN LTD", "500.00")) for text in (part, part.replace("*", "!")))
    assert (checked.sure, guessed.sure, guessed.new_entry.links) == (True, False, ("inv-41",))


def test_one_of_two_equal_invoices_is_not_sure():
    proposal = propose(BOOKS + invoice("2024-06-11", "Fern Ltd", 43, "600.00"), line("FERN LTD", "600.00"))
    assert (proposal.new_entry.links, proposal.sure) == (("inv-41",), False)


def test_an_invoice_is_no_model_for_a_line():
    history = HABITS + OPENS + FERN + payment("2024-06-20", "Other", 0, "950.00", "X")
    assert not any("Fern" in each.reason for each in propose(history, line("FERN LTD", "600.00")).suggestions)


def test_a_bill_an_outlay_and_a_quarters_tax_are_paid():
    history = (
        invoice("2024-06-01", "Slate Print", 7, "-80.50", "Liabilities:Payable", "Expenses:House")
        + entry("2024-06-02", "INN", "-90.00", "Expenses:Food", "Assets:Receivable:Noor 30.00 EUR", payee="Inn")
        + "2015-01-01 open Assets:Receivable:Noor\n"
        + "".join(invoice(f"2024-0{month}-05", "", 0, "-41.00", "Liabilities:VAT") for month in (2, 3, 4))
    )
    lines = [line("SLATE PRINT", "-80.50"), line("FROM NOOR K", "30.00"), line("REVENUE VAT", "-82.00")]
    assert list(map(others, categoriser(HABITS, OPENS, history).propose(lines))) == [
        {"Liabilities:Payable": "80.50"},
        {"Assets:Receivable:Noor": "-30.00"},
        {"Liabilities:VAT": "82.00"},
    ]


def test_an_employer_pays_back_outlays_beside_the_wages():
    outlays = "".join(entry(f"2024-06-0{n}", shop, f"-{n}1.40", OWED) for n, shop in ((1, "RAIL"), (2, "INN")))
    lines = [line("ORBIT LABS EXPENSES", "32.80"), line("ORBIT LABS PAY 1", "700.00")]
    proposals = categoriser(HABITS, OPENS, outlays).propose(lines)
    assert list(map(others, proposals)) == [{OWED: "-32.80"}, {"Income:Wages": "-700.00"}]


def test_vat_that_falls_due_on_payment_moves_with_it():
    legs = "Liabilities:VAT -20.00 EUR", "Liabilities:Loan 20.00 EUR", f"{OWED} -120.00 EUR"
    paid = "".join(
        invoice(f"2024-0{n}-02", "Moss", n, "120.00") + payment(f"2024-0{n}-20", "Moss", n, "120.00", "MOSS", *legs)
        for n in (1, 2, 3)
    )
    proposal = propose(HABITS + OPENS + paid + FERN, line("FERN LTD", "600.00"))
    assert others(proposal) == {OWED: "-600.00", "Liabilities:VAT": "-100.00", "Liabilities:Loan": "100.00"}
    assert not proposal.sure


def test_an_invoice_in_another_currency_is_settled_in_that_currency():
    history = BOOKS + invoice("2024-06-02", "Lark Inc", 50, "500.00", currency="USD")
    written = propose(history, line("LARK INC", "461.20", original=Money(Decimal("500.00"), "USD"))).new_entry
    _, settled = written.postings
    assert (settled.number, settled.currency, str(settled.weight)) == (-500, "USD", "-461.20 EUR")


def test_the_reviewer_holds_income_while_an_invoice_fits_it():
    rules = {"categorize": [{"description": "FERN*", "account": "Income:Design"}]}
    proposal = propose(BOOKS, line("FERN LTD", "600.00"), **rules)
    (finding,) = screen([proposal], books(BOOKS), Rules(), TODAY)[proposal.id]
    assert (finding.rule, finding.verdict, "2024-06-01" in finding.message) == ("open-item", "hold", True)
    paid = BOOKS + entry("2024-06-20", "F", "950.00", OWED, payee="Fern Ltd", source=BANK)
    assert screen([proposal], books(paid), Rules(), TODAY) == {proposal.id: []}


OUTLAYS = "Assets:Reimbursable"
OPEN_OUTLAYS = f"2015-01-01 open {OUTLAYS}\n"


@pytest.mark.parametrize(
    ("narration", "amount", "paid"), [("for Fern", "90.00", OUTLAYS), ("", "90.40", OUTLAYS), ("", "90.00", OWED)]
)
def test_a_client_who_owes_an_invoice_pays_back_an_outlay(narration, amount, paid):
    outlay = entry("2024-06-12", "RAIL", f"-{amount}", OUTLAYS, payee="Rail", narration=narration)
    proposal = propose(BOOKS + OPEN_OUTLAYS + outlay, line("FERN LTD", amount))
    assert (others(proposal), proposal.sure) == ({paid: f"-{amount}"}, False)


def test_the_first_outlay_is_paid_back_within_its_own_statement():
    rules = [{"description": "RAIL*", "account": OUTLAYS}]
    lines = [line("FERN LTD", "59.90", TODAY + dt.timedelta(9)), line("RAIL", "-59.90")]
    repaid, laid_out = categoriser(BOOKS, OPEN_OUTLAYS, categorize=rules).propose(lines)
    assert (others(laid_out), others(repaid), repaid.sure) == ({OUTLAYS: "59.90"}, {OUTLAYS: "-59.90"}, False)


def test_an_invoice_that_is_paid_twice_leaves_a_credit_which_its_refund_settles():
    paid = [("LARK INC INV 50", "80.00"), ("LARK INC INV 50", "80.00"), ("LARK INC REFUND", "-80.00")]
    lines = [line(text, amount, TODAY + dt.timedelta(day)) for day, (text, amount) in enumerate(paid)]
    proposals = categoriser(BOOKS, invoice("2024-06-02", "Lark Inc", 50, "80.00")).propose(lines)
    assert list(map(others, proposals)) == [{OWED: "-80.00"}, {OWED: "-80.00"}, {OWED: "80.00"}]
    assert [proposal.sure for proposal in proposals] == [True, False, False]


@pytest.mark.parametrize(
    ("text", "sure"),
    [
        ("MOSS STUDIO 3", False),
        ("MOSS STUDIO INV 99", False),
        ("MOSS STUDIO 2024-099", False),
        ("MOSS STUDIO REF 88213307", True),
        ("MOSS STUDIO 2024-044", True),
    ],
)
def test_a_payment_that_cites_another_invoice_is_not_sure_of_the_open_one(text, sure):
    proposal = propose(BOOKS + invoice("2024-06-02", "Moss Studio", "2024-044", "310.00"), line(text, "310.00"))
    assert (proposal.new_entry.links, proposal.sure) == (("inv-2024-044",), sure)
    assert ("cites another invoice" in proposal.reason) != sure


def test_a_payment_that_comes_twice_in_a_run_is_not_sure_of_an_equal_invoice():
    lines = [line("FERN LTD 41", "600.00", TODAY + dt.timedelta(day)) for day in (0, 2)]
    first, second = categoriser(BOOKS, invoice("2024-06-11", "Fern Ltd", 43, "600.00")).propose(lines)
    assert (first.new_entry.links, first.sure, second.sure) == (("inv-41",), True, False)


@pytest.mark.parametrize("text", ["FERN LTD INV 41", "FERN LTD 41 AND TRAIN"])
def test_one_payment_settles_an_invoice_and_an_outlay(text):
    outlay = entry("2024-06-12", "RAIL", "-86.40", OUTLAYS, payee="Rail", narration="Train")
    proposal = propose(BOOKS + OPEN_OUTLAYS + outlay, line(text, "686.40"))
    assert (others(proposal), proposal.new_entry.links) == ({OWED: "-600.00", OUTLAYS: "-86.40"}, ("inv-41",))
    assert not proposal.sure


@pytest.mark.parametrize("paid_before", [0, 2])
@pytest.mark.parametrize(("input_tax", "amount"), [("195.00", "-645.00"), ("900.00", "60.00")])
def test_a_quarters_vat_clears_both_its_accounts(paid_before, input_tax, amount):
    def accrued(day, collected, paid):
        return invoice(day, "", 0, f"-{collected}", "Liabilities:VAT") + invoice(day, "", 0, paid, "Assets:InputVAT")

    history = HABITS + OPENS + "2015-01-01 open Assets:InputVAT\n"
    for n in range(1, paid_before + 1):
        legs = f"Liabilities:VAT {n}60.00 EUR", f"Assets:InputVAT -{n}0.00 EUR"
        history += accrued(f"2023-0{n}-05", f"{n}60.00", f"{n}0.00")
        history += entry(f"2023-0{n}-20", "REVENUE VAT", f"-{60 + n * 90}.00", *legs, payee="Revenue")
    history += accrued("2024-05-05", "840.00", input_tax) + accrued("2024-07-02", "50.00", "7.00")
    proposal = propose(history, line("REVENUE VAT", amount, TODAY + dt.timedelta(6)))
    assert others(proposal) == {"Liabilities:VAT": "840.00", "Assets:InputVAT": f"-{input_tax}"}
    assert not proposal.sure and not any(posting.is_estimate for posting in proposal.new_entry.postings)


@pytest.mark.parametrize(
    ("text", "sure"), [("FERN RESTAURANT REFUND", False), ("THE FERN SHACK", False), ("FERN RESTAURANT INV 41", True)]
)
def test_a_word_of_another_merchants_name_does_not_make_a_payment_sure(text, sure):
    assert propose(BOOKS, line(text, "600.00")).sure == sure
