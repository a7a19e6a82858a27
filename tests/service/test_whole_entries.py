import pytest

from ledger_agents.service.propose import propose
from tests.service.helpers import BANK, statement

INVOICE = """
2025-01-01 open Assets:Receivable
2025-06-02 * "Fern Ltd" "Invoice 7" ^inv-7
  Assets:Receivable  600.00 USD
  Income:Pay
"""


def test_a_payment_that_a_person_books_as_income_loses_the_link_and_is_held(client):
    client.type_in(INVOICE)
    client.reconcile(statement("2025-06-20,FERN LTD,600.00\n"))
    (proposal,) = client.waiting()
    assert (proposal.entries[0].links, proposal.findings) == (("inv-7",), ())
    edited = client.edit(proposal, account="Income:Pay")
    assert (edited.entries[0].links, [finding.rule for finding in edited.findings]) == ((), ["open-item"])
    client.approve(edited)
    assert client.balance("Assets:Receivable") == "600.00"


def test_a_second_payment_can_be_approved_as_income_while_the_first_still_waits(client):
    client.type_in(INVOICE)
    client.reconcile(statement("2025-06-20,FERN LTD INV 7,600.00", "2025-06-24,FERN LTD,600.00"))
    second = next(proposal for proposal in client.waiting() if not proposal.entries[0].links)
    client.approve(client.edit(second, account="Income:Pay"))
    client.approve(*client.waiting())
    assert (client.balance("Assets:Receivable"), client.balance("Income:Pay")) == ("0.00", "-1200.00")


def test_repeated_metadata_keeps_its_type(client):
    meta = '  deductible: TRUE\n  share: 40\n  room: "12"\n'
    for month in (3, 4, 5):
        client.type_in(f'\n2025-0{month}-05 * "Cumulus" ""\n{meta}  Liabilities:Card  -9.00 USD\n  Expenses:Gifts\n')
    client.reconcile(statement("2025-06-28,CUMULUS,-9.00"), apply="all")
    assert client.text.count(meta) == 4


def test_an_estimate_is_marked_until_the_other_bank_gives_the_amount(client):
    client.type_in("\n2025-01-01 open Assets:Euros EUR\n")
    for day in ("02", "09", "16"):
        client.type_in(
            f'\n2025-06-{day} * "Top-up"\n  {BANK}  -110.00 USD\n    source_desc: "FX TOPUP"\n'
            f'  Assets:Euros  100.{day} EUR @@ 110.00 USD\n    source_desc: "RECEIVED"\n'
        )
    client.reconcile(statement("2025-07-20,FX TOPUP,-220.00"))
    (proposal,) = client.waiting()
    assert [posting.estimate for posting in proposal.entries[0].postings] == [False, True]
    client.approve(proposal)
    assert 'estimate: "not on the statement"' in client.text
    client.reconcile(statement("2025-07-21,RECEIVED,199.10", account="Assets:Euros", name="euros.csv"), apply="all")
    assert (client.balance("Assets:Euros"), "estimate" in client.text) == ("499.37", False)


def test_amounts_that_a_person_gives_are_no_estimates(client):
    for month in (6, 7):
        client.type_in(
            f'\n2025-0{month}-02 * "Acme" ""\n  {BANK}  {month}00.00 USD\n    source_desc: "ACME PAY"\n'
            f"  Expenses:Fuel  {month}0.00 USD\n  Income:Pay\n"
        )
    client.reconcile(statement("2025-08-02,ACME PAY,800.00"))
    (proposal,) = client.waiting()
    assert any(posting.estimate for posting in proposal.entries[0].postings)
    client.approve(
        client.edit(proposal, splits=[{"account": "Expenses:Fuel", "amount": 81}, {"account": "Income:Pay"}])
    )
    assert (client.balance("Income:Pay"), "estimate" in client.text) == ("-2311.00", False)


def test_a_payment_that_is_booked_back_to_the_receivable_gets_its_link_again(client):
    client.type_in(INVOICE.replace("inv-7", "inv-6").replace("Invoice 7", "Invoice 6"))
    client.type_in(INVOICE.replace("2025-01-01 open Assets:Receivable", ""))
    client.reconcile(statement("2025-06-20,FERN LTD INV 7,600.00"))
    as_income = client.edit(*client.waiting(), account="Income:Pay")
    assert client.edit(as_income, account="Assets:Receivable").entries[0].links == ("inv-7",)


def test_a_payment_that_is_given_another_invoices_link_no_longer_claims_to_pay_the_first(client):
    client.type_in(INVOICE)
    client.reconcile(statement("2025-06-20,FERN LTD,600.00"))
    text = f'2025-06-20 * "Fern Ltd" "" ^inv-8\n  {BANK}  600.00 USD\n  Assets:Receivable  -600.00 USD\n'
    assert client.edit(*client.waiting(), text=text).reason.startswith("Chosen by")


@pytest.mark.parametrize(
    ("payee", "account", "held"),
    [("Fern Ltd", "Income:Pay", True), ("Fern Ltd", "Assets:Receivable", False), ("Acme", "Income:Pay", False)],
)
def test_proposed_text_that_books_an_open_invoice_as_income_is_held(client, payee, account, held):
    client.type_in(INVOICE)
    document = propose(client.ledger, f'2025-06-20 * "{payee}" ""\n  {BANK}  600.00 USD\n  {account}\n', False, "ann")
    assert ("open-item" in [finding.rule for finding in document.findings]) == held


def test_an_edited_line_is_warned_of_a_written_entry_once(client):
    client.type_in(f'\n2025-06-01 * "Birch" ""\n  {BANK}  -600.00 USD\n  Expenses:Gifts\n')
    client.reconcile(statement("2025-06-08,BIRCH,-800.00"))
    for narration in ("one", "two", "three"):
        edited = client.edit(*client.waiting(), narration=narration)
    assert edited.reason.count("It may instead") == 1


def test_an_edit_changes_or_removes_the_links(client):
    client.type_in(INVOICE)
    client.reconcile(statement("2025-06-20,FERN LTD,600.00"))
    edited = client.edit(*client.waiting(), links=["^inv-8", "job-2"])
    assert edited.entries[0].links == ("inv-8", "job-2") and edited.reason.startswith("Chosen by")
    with pytest.raises(Exception, match="not a valid"):
        client.edit(edited, links=["two words"])
    client.edit(edited, account="Income:Pay")
    client.approve(client.edit(*client.waiting(), account="Assets:Receivable", links=[]))
    assert client.text.count("^") == 1


@pytest.mark.parametrize(("narration", "after"), [("Payment 7", "Payment 8"), ("Room 17", "Room 17")])
def test_a_narration_that_cites_the_invoice_follows_a_new_link(client, narration, after):
    client.type_in(INVOICE)
    client.reconcile(statement("2025-06-20,FERN LTD,600.00"))
    worded = client.edit(*client.waiting(), narration=narration)
    assert client.edit(worded, links=["inv-8"]).entries[0].narration == after
