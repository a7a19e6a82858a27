"""An edit changes the entry that a line clears, gets the checks on what it types, and can be taken back."""

import pytest

from ledger_agents.domain.errors import Refusal
from ledger_agents.service import approve, review
from ledger_agents.service import undo as withdraw
from ledger_agents.service.edit import open_account
from ledger_agents.service.save_rule import save_rule
from tests.service.helpers import BANK, CARD, COFFEE, LEDGER, SAVINGS, entry, ofx, statement

GIFTS, FUEL, CUPS = "Expenses:Gifts", "Expenses:Fuel", "Expenses:Coffee"
HEAD = '\n2025-06-04 * "Marigold" "Roses" ; for Sam\n  receipt: 17\n'
PAID = "\tAssets:Bank   -48.00 USD ; by card\n"
LINE = "2025-06-05,MARIGOLD FLORIST,-48.00"
TWO = [{"account": GIFTS, "amount": "40.00"}, {"account": FUEL}]
OUT, IN = "2025-06-10,TRANSFER TO SAVINGS,-250.00", "2025-06-11,TRANSFER FROM BANK,250.00"


def typed_lines(client):
    """What follows the first ledger, without the marks and with single spaces."""
    lines = (" ".join(line.split()) for line in client.text.removeprefix(LEDGER).splitlines())
    return [line for line in lines if line and not line.startswith(("date", "source_desc", "bank_"))]


def rules_of(proposal):
    return {finding.rule for finding in proposal.findings}


@pytest.mark.parametrize(
    ("legs", "fields", "after"),
    [
        ([f"{FUEL} 48.00 USD ; oops"], {"account": GIFTS}, [f"{GIFTS} 48.00 USD ; oops"]),
        ([f"{FUEL} ; oops"], {"account": GIFTS}, [f"{GIFTS} ; oops"]),
        ([f"{FUEL} ; oops"], {"splits": TWO}, [f"{FUEL} ; oops", f"{GIFTS} 40.00 USD"]),
        ([f"{CUPS} 48.00 USD ; a"], {"splits": TWO}, [f"{GIFTS} 40.00 USD ; a", f"{FUEL} 8.00 USD"]),
        ([f"{FUEL} 8.00 USD ; a", f"{GIFTS} 40.00 USD ; b"], {"account": GIFTS}, [f"{GIFTS} 48.00 USD ; b"]),
        ([f"{FUEL} 8.00 USD ; a", f"{CUPS} ; b"], {"account": GIFTS}, [f"{GIFTS} ; b"]),
        ([f"{FUEL} 8.00 USD", f"{CUPS}"], {"account": FUEL}, [f"{FUEL} 48.00 USD"]),
        ([f"{FUEL} 9.00 USD", f"{CUPS} 39.00 USD"], {"splits": TWO}, [f"{FUEL} 8.00 USD", f"{GIFTS} 40.00 USD"]),
        ([f"{CARD} -2.00 USD", f"{FUEL} 50.00 USD"], {"account": GIFTS}, [f"{CARD} -2.00 USD", f"{GIFTS} 50.00 USD"]),
        ([f"{SAVINGS} 48.00 USD"], {"account": GIFTS}, [f"{GIFTS} 48.00 USD"]),
    ],
)
def test_another_account_changes_the_typed_entry_and_undo_restores_it(client, legs, fields, after):
    client.type_in(HEAD + PAID + "".join(f"\t{leg}\n" for leg in legs))
    client.reconcile(statement(LINE))
    assert client.edit(*client.waiting(), **fields).action == "match"
    client.main.write_text(client.text + "; planned again\n")
    before = client.text
    for _ in range(2):
        client.approve(*client.waiting())
        assert typed_lines(client)[2:] == ["Assets:Bank -48.00 USD ; by card", *after, "; planned again"]
        assert (client.balance(BANK), HEAD in client.text) == ("752.00", True)
        withdraw.undo(client.ledger, None, "ann")
        assert client.text == before


def test_edits_of_an_amended_line_build_on_each_other(client):
    client.type_in(HEAD + f"  {FUEL}  42.00 USD\n  {BANK}\n")
    client.reconcile(statement(LINE))
    proposal = client.edit(*client.waiting(), splits=TWO)
    proposal = client.edit(proposal, splits=[{"account": CUPS, "amount": "3.00"}, {"account": GIFTS}])
    client.approve(client.edit(proposal, payee="Marigold & Co", tags=["party"], meta={"for": "Sam"}))
    assert proposal.action == "amend"
    assert typed_lines(client) == [
        '2025-06-04 * "Marigold & Co" "Roses" #party ; for Sam',
        "receipt: 17",
        'for: "Sam"',
        f"{CUPS} 3.00 USD",
        BANK,
        f"{GIFTS} 45.00 USD",
    ]
    assert client.balance(BANK) == "752.00"


def test_a_split_of_a_purchase_abroad_divides_both_amounts(client):
    client.type_in("2025-01-01 open Expenses:Trip\n2025-01-01 open Expenses:Maps\n")
    client.type_in(HEAD + PAID + "  Expenses:Trip  40.00 EUR @@ 48.00 USD\n")
    client.reconcile(statement(LINE))
    legs = [{"account": "Expenses:Maps", "amount": "12.00"}, {"account": "Expenses:Trip"}]
    client.approve(client.edit(*client.waiting(), splits=legs))
    assert typed_lines(client)[-2:] == ["Expenses:Trip 30.00 EUR @@ 36.00 USD", "Expenses:Maps 10.00 EUR @@ 12.00 USD"]


def test_a_sum_of_entries_goes_to_one_account_and_cannot_be_split(client):
    client.type_in(entry("2025-06-03", "Marigold", "-30.00", FUEL) + entry("2025-06-04", "Marigold", "-18.00", CUPS))
    client.reconcile(statement(LINE))
    (proposal,) = client.waiting()
    proposal = client.edit(
        proposal, match=[found.id for found in review.candidates_for(client.ledger, proposal.id)[:2]]
    )
    with pytest.raises(Refusal, match="Split that entry in the ledger"):
        client.edit(proposal, splits=TWO)
    client.approve(client.edit(proposal, account=GIFTS))
    assert (client.balance(GIFTS), client.balance(BANK)) == ("48.00", "752.00")


def test_an_entry_that_is_paid_in_parts_is_split_as_a_whole(client):
    client.type_in(entry("2025-06-04", "Marigold", "-48.00", CUPS))
    client.reconcile(statement("2025-06-05,MARIGOLD 1,-30.00", "2025-06-06,MARIGOLD 2,-18.00"))
    first, *others = client.waiting()
    typed = next(found.id for found in review.candidates_for(client.ledger, first.id) if found.payee == "Marigold")
    proposal = client.edit(first, match=[typed], together_with=[other.id for other in others])
    client.approve(client.edit(proposal, splits=TWO))
    assert (client.balance(GIFTS), client.balance(BANK)) == ("40.00", "752.00")


@pytest.mark.parametrize("amount", ["-48.00", "-42.00"])
def test_always_on_a_matched_line_leaves_the_payees_other_typed_entries_matched(client, amount):
    client.type_in(entry("2025-06-04", "Marigold", "-21.37", FUEL) + entry("2025-06-14", "Marigold", amount, FUEL))
    client.reconcile(statement("2025-06-05,MARIGOLD 1,-21.37", "2025-06-15,MARIGOLD 2,-48.00"))
    chosen = client.edit(client.waiting()[0], account=GIFTS)
    save_rule(client.ledger, chosen.id, chosen.version, "ann")
    approve.approve_every(client.ledger, "all", "ann")
    assert (client.balance(GIFTS), client.balance(BANK)) == ("21.37", "730.63")
    assert client.reconcile(statement("2025-07-04,MARIGOLD 9,-5.00", name="july.csv")).lines[0].accounts == [GIFTS]


def test_a_matched_line_can_go_to_an_account_that_is_opened_for_it(client):
    client.type_in(entry("2025-06-01", "Marigold", "-48.00", FUEL))
    client.reconcile(statement(LINE))
    assert client.edit(*client.waiting(), account="Expenses:Flowers").status == "blocked"
    open_account(client.ledger, "Expenses:Flowers", None, "ann")
    client.approve(*client.waiting())
    assert (client.balance("Expenses:Flowers"), client.balance(BANK)) == ("48.00", "752.00")


def hand_in_transfer(client):
    """After months in which each side's text has meant the other account."""
    for month in (2, 3, 4):
        client.type_in(
            f'\n2025-0{month}-10 * "Saving"\n  {BANK}  0.00 USD\n    source_desc: "TRANSFER TO SAVINGS"\n'
            f'  {SAVINGS}  0.00 USD\n    source_desc: "TRANSFER FROM BANK"\n'
        )
    client.set_rules(
        f"categorize:\n  - {{description: '*TO SAVINGS', account: {SAVINGS}}}\n"
        f"  - {{description: '*FROM BANK', account: {BANK}}}\n"
    )
    client.reconcile(statement(OUT), statement(IN, account=SAVINGS, name="savings.csv"))
    return client.waiting()


@pytest.mark.parametrize("typed", ["", entry("2025-06-10", "Saving", "-250.00", SAVINGS)])
def test_a_transfer_that_both_banks_show_takes_no_other_account(client, typed):
    client.type_in(typed)
    with pytest.raises(Refusal, match=r"[Uu]nmatch"):
        client.edit(hand_in_transfer(client)[0], account=GIFTS)


def test_an_unmatched_transfer_is_not_written_as_two_transfers(client):
    client.edit(*hand_in_transfer(client), unmatch=True)
    out, into = client.waiting()
    client.edit(out, payee="Someone")
    assert not {BANK, SAVINGS} & {leg.account for p in (out, into) for leg in p.entries[0].postings[1:]}
    client.edit(client.waiting()[0], account=GIFTS)
    client.edit(client.waiting()[1], account="Income:Pay")
    approve.approve_every(client.ledger, "all", "ann")
    assert (client.balance(BANK), client.balance(SAVINGS)) == ("550.00", "250.00")


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("how", ["reset", "account"])
def test_an_unmatched_transfer_comes_together_again_from_either_side(client, side, how):
    client.edit(*hand_in_transfer(client), unmatch=True)
    client.edit(client.waiting()[1 - side], account=GIFTS)
    client.edit(client.waiting()[side], **{how: True if how == "reset" else (SAVINGS, BANK)[side]})
    (transfer,) = client.waiting()
    client.approve(transfer)
    assert (transfer.action, client.balance(BANK), client.balance(SAVINGS)) == ("transfer", "550.00", "250.00")


def test_a_line_is_not_sent_to_an_account_whose_side_of_the_transfer_is_written(client):
    client.edit(*hand_in_transfer(client), unmatch=True)
    client.approve(client.edit(client.waiting()[1], account="Income:Pay"))
    with pytest.raises(Refusal, match="Undo"):
        client.edit(*client.waiting(), account=SAVINGS)


def test_an_unmatch_is_held_as_a_duplicate_and_a_reset_matches_the_line_again(client):
    client.type_in(entry("2025-06-04", "Marigold", "-48.00", GIFTS))
    client.reconcile(statement(LINE))
    (planned,) = client.waiting()
    unmatched = client.edit(planned, unmatch=True, account=GIFTS)
    assert rules_of(unmatched) == {"duplicate"}
    with pytest.raises(Refusal, match="alone"):
        client.edit(unmatched, reset=True, payee="x")
    again = client.edit(unmatched, reset=True)
    assert (again.version, again.edited_by, again.sure) == (planned.version, None, planned.sure)


@pytest.mark.parametrize("typed", ["", entry("2025-06-02", "Juniper Coffee", "-4.00", CUPS)])
@pytest.mark.parametrize(
    ("fields", "rule"),
    [
        ({"narration": "a\u202eb"}, "hidden-text"),
        ({"payee": "a\u200bb"}, "hidden-text"),
        ({"meta": {"note": "a\u2066b"}}, "hidden-text"),
        ({"meta": {"document": "/etc/other.beancount"}}, "file-reference"),
        ({"meta": {"import-id": "x"}}, "claims-cleared"),
        ({"meta": {"filename": "x"}}, "forged-location"),
        ({"account": FUEL}, "unusual-account"),
        ({"splits": [{"account": GIFTS, "amount": "1.005"}, {"account": CUPS}]}, "excess-precision"),
        ({"splits": [{"account": SAVINGS, "amount": "-9000.00"}, {"account": FUEL}]}, "unusual-amount"),
    ],
)
def test_what_an_edit_types_is_checked_as_text_is(client, typed, fields, rule):
    client.type_in(typed)
    client.reconcile(statement(COFFEE))
    assert rule in rules_of(client.edit(*client.waiting(), **fields))


def test_an_edit_does_not_answer_for_what_the_bank_or_the_ledger_says(client):
    client.type_in('\n2025-06-04 * "Mari\u200bgold" ""\n  document: "/scans/a.pdf"\n' + PAID + f"  {FUEL}\n")
    client.reconcile(statement("2025-06-05,MARI GOLD,-48.00", "2025-06-09,COMET FUEL 77,3600.00"))
    assert [rules_of(client.edit(client.waiting()[n], account=GIFTS, narration="x")) for n in (0, 1)] == [set(), set()]


def test_a_banks_correction_takes_another_account_and_cannot_be_unmatched(client):
    client.reconcile(ofx("a.ofx", "<TRNAMT>-4.00<FITID>X7Q20419A1<NAME>JUNIPER COFFEE"), apply="all")
    client.reconcile(ofx("b.ofx", "<TRNAMT>-4.80<FITID>X7Q20419A1<NAME>JUNIPER COFFEE"))
    with pytest.raises(Refusal, match="correction"):
        client.edit(*client.waiting(), unmatch=True)
    client.edit(*client.waiting(), account=GIFTS)
    client.type_in("; planned again\n")
    client.approve(*client.waiting())
    assert (client.balance(GIFTS), client.balance(BANK), client.waiting()) == ("4.80", "795.20", [])


@pytest.mark.parametrize("typed", [("Marigold", "-48.00"), ("Flowers", "-48.00"), ("Marigold", "-42.00")])
def test_always_against_a_long_habit_does_not_double_a_typed_entry(client, typed):
    for month in range(1, 6):
        for day in (11, 21):
            date = f"2025-0{month}-{day}"
            marks = f'    date: {date}\n    source_desc: "MARIGOLD 7"\n'
            client.type_in(f'\n{date} * "Marigold" ""\n  {CARD}  -{day}.{month}3 USD\n{marks}  {FUEL}\n')
    client.type_in(entry("2025-06-14", *typed, FUEL, CARD))
    client.reconcile(statement("2025-06-05,MARIGOLD 1,-21.37", "2025-06-15,MARIGOLD 2,-48.00", account=CARD))
    before = [proposal.action for proposal in client.waiting()]
    chosen = client.edit(client.waiting()[0], account=GIFTS)
    save_rule(client.ledger, chosen.id, chosen.version, "ann")
    assert [proposal.action for proposal in client.waiting()] == before != ["new", "new"]


def test_an_unmatched_typed_transfer_is_not_offered_as_a_second_transfer(client):
    client.type_in(entry("2025-06-10", "Saving", "-250.00", SAVINGS))
    client.edit(hand_in_transfer(client)[0], unmatch=True)
    new = [proposal.entries[0] for proposal in client.waiting() if proposal.action in ("new", "transfer")]
    assert new
    assert not any({BANK, SAVINGS} <= {leg.account for leg in each.postings} for each in new)
