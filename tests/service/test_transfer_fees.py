import pytest

from tests.service.helpers import BANK, SAVINGS, entry, statement

SENT = statement("2025-06-03,WIRE TO SAVINGS,-600.00")
RECEIVED = statement("2025-06-05,WIRE FROM BANK,592.00", account=SAVINGS, name="savings.csv")
TYPED = pytest.mark.parametrize(
    "typed", ["", entry("2025-06-02", "Saving up", "-600.00", SAVINGS)], ids=["new", "typed"]
)


@TYPED
@pytest.mark.parametrize("runs", [[(SENT, RECEIVED)], [(SENT,), (RECEIVED,)], [(RECEIVED,), (SENT,)]])
def test_a_transfers_fee_is_written_to_the_account_for_bank_fees(client, typed, runs):
    client.type_in("2025-01-01 open Expenses:Bank-Charges USD\n" + typed)
    client.set_rules("placeholder: Expenses:Gifts")
    for sources in runs:
        client.reconcile(*sources, apply="all")
    assert [client.balance(a) for a in (BANK, SAVINGS, "Expenses:Bank-Charges")] == ["200.00", "592.00", "8.00"]
    assert not client.waiting()


@TYPED
def test_a_person_chooses_the_account_for_a_fee_where_the_ledger_has_none(client, typed):
    client.type_in(typed)
    client.reconcile(SENT, RECEIVED, apply="all")
    (transfer,) = client.waiting()
    assert transfer.needs_account
    client.approve(client.edit(transfer, account="Expenses:Gifts"))
    assert [client.balance(a) for a in (BANK, SAVINGS, "Expenses:Gifts")] == ["200.00", "592.00", "8.00"]
