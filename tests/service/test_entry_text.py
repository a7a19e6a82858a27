"""Editing a whole entry as text, attaching receipts, and the rules that come from a line."""

from decimal import Decimal

import pytest
from beancount import loader

from ledger_agents.domain.errors import Refusal
from ledger_agents.service import approve, undo
from ledger_agents.service.check import check_ledger
from ledger_agents.service.editor import entry_text, tried_text
from ledger_agents.service.propose import propose
from ledger_agents.service.receipts import attach
from ledger_agents.service.review_rows import sheet_of
from ledger_agents.service.save_rule import preview_rule, save_rule
from tests.service.helpers import BANK, COFFEE, FUEL, LEDGER, entry, statement

PDF = b"%PDF-1.4\n\x00\xff a receipt"
HEAD = '2025-06-09 * "Comet" "Trip" #car ^bill-7\n  Assets:Bank -30.00 USD\n'


def fuel(client):
    client.reconcile(statement(FUEL))
    return client.waiting()[0]


def last_entry(client):
    entries, errors, _ = loader.load_file(str(client.main))
    assert not errors
    return [each for each in entries if hasattr(each, "postings")][-1]


def test_text_sets_postings_prices_lots_links_and_metadata_and_the_line_stays_cleared(client):
    client.type_in("2025-01-01 open Assets:Shares\n2025-01-01 open Expenses:Travel\n")
    proposal = fuel(client)
    assert "source_desc" not in entry_text(client.ledger, proposal.id).text
    legs = (
        '  Expenses:Travel 10.00 EUR @ 1.10 USD\n    trip: "Oslo"\n  Assets:Shares 2 ACME {5.00 USD}\n  Expenses:Fuel\n'
    )
    client.approve(client.edit(proposal, text=HEAD + legs))
    written = last_entry(client)
    bank, travel, shares, rest = sorted(written.postings, key=lambda posting: posting.meta["lineno"])
    assert (written.links, bank.meta["source_desc"], travel.meta["trip"]) == ({"bill-7"}, "COMET FUEL 77", "Oslo")
    assert (travel.price.number, shares.cost.number, rest.units.number) == (Decimal("1.10"), 5, 9)
    assert client.reconcile(statement(FUEL)).lines[0].status == "known"


def test_comments_and_typed_metadata_outlast_later_edits(client):
    edited = client.edit(fuel(client), text=HEAD + "  Expenses:Fuel ; half a tank\n    litres: 17.5\n")
    assert "source_desc" not in entry_text(client.ledger, edited.id).text
    edited = client.edit(client.edit(edited, payee="Comet Fuel", meta={"car": "van"}), account="Expenses:Gifts")
    client.approve(edited)
    assert "Expenses:Gifts ; half a tank" in client.text
    assert (last_entry(client).postings[1].meta["litres"], last_entry(client).payee) == (Decimal("17.5"), "Comet Fuel")
    assert client.reconcile(statement(FUEL)).lines[0].status == "known"


def test_an_estimate_stays_marked_until_its_amount_is_typed(client):
    mark = '    estimate: "not on the statement"\n'
    client.type_in(f"{HEAD}  Expenses:Fuel 20.00 USD\n{mark}  Expenses:Gifts 6.00 USD\n{mark}  Expenses:Coffee\n")
    proposal = fuel(client)
    text = entry_text(client.ledger, proposal.id).text.replace("20.00", "21.00").replace(" 4.00", " 3.00")
    client.approve(client.edit(proposal, text=text))
    assert ["estimate" in posting.meta for posting in last_entry(client).postings] == [False, False, True, False]


def test_text_changes_a_typed_entry_in_place(client):
    client.type_in(entry("2025-06-09", "Comet", "-30.00", "Expenses:Fuel  30.00 USD ; diesel"))
    edited = client.edit(fuel(client), text=HEAD + "  Expenses:Gifts 5.00 USD\n  Expenses:Fuel\n")
    assert "adds ^bill-7" in edited.entries[0].changes
    client.approve(edited)
    assert "Expenses:Fuel  25.00 USD ; diesel" in client.text
    assert (client.balance(BANK), client.balance("Expenses:Gifts")) == ("770.00", "5.00")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (HEAD.replace("30.00", "31.00") + "  Expenses:Fuel\n", "The bank shows -30.00 USD"),
        (HEAD + "  Expenses:Fuel 1 2\n", "Line 3"),
        (HEAD + '  Expenses:Fuel\n    source_desc: "X"\n', "are the bank's"),
        (HEAD + '  Expenses:Fuel\nplugin "os"\n', "changes how the ledger is read"),
        (HEAD + "  Expenses:Fuel\n2025-06-09 close Expenses:Gifts\n", "is no transaction"),
        (2 * (HEAD + "  Expenses:Fuel\n"), "the text has 2"),
    ],
)
def test_text_that_cannot_be_the_lines_entry_is_refused_and_changes_nothing(client, text, said):
    proposal = fuel(client)
    with pytest.raises(Refusal, match=said):
        client.edit(proposal, text=text)
    assert client.waiting() == [proposal]


@pytest.mark.parametrize(
    ("legs", "rule"),
    [
        ("  Expenses:Fuell\n", "unknown-account"),
        ("  Expenses:Fuel 29.00 USD\n", "unbalanced"),
        ("  Expenses:Fuel 30030.00 USD\n  Income:Pay\n", "unusual-amount"),
        ('  Expenses:Fuel\n    document: "gone.pdf"\n', "missing-document"),
    ],
)
def test_trying_a_text_gives_the_findings_of_the_edit_and_stores_nothing(client, legs, rule):
    proposal = fuel(client)
    tried = tried_text(client.ledger, proposal.id, HEAD + legs, "ann")
    assert client.waiting() == [proposal]
    assert rule in [finding.rule for finding in tried.findings]
    assert rule in [finding.rule for finding in client.edit(proposal, text=HEAD + legs).findings]


def test_a_part_of_nothing_is_refused(client):
    with pytest.raises(Refusal, match="is zero"):
        client.edit(
            fuel(client), splits=[{"account": "Expenses:Gifts", "amount": "0.00"}, {"account": "Expenses:Fuel"}]
        )


@pytest.mark.parametrize("header", ["", 'option "documents" "papers"\nplugin "fava.plugins.link_documents"\n'])
def test_a_receipt_is_filed_in_the_entrys_commit_and_leaves_with_its_undo(client, header):
    client.main.with_name("papers").mkdir()
    client.main.write_text(before := header + LEDGER)
    client.reconcile(statement(COFFEE, FUEL))
    coffee, proposal = client.waiting()
    (attached, *_) = attach(client.ledger, proposal.id, proposal.version, "../Pump 4.PDF", PDF, "ann").proposals
    edited = client.edit(attached, account="Expenses:Gifts", meta={"trip": "Oslo"})
    assert not edited.findings and not list(client.main.parent.rglob("*.pdf"))
    commit = client.approve(edited).commit

    (filed,) = client.main.parent.rglob("*.pdf")
    assert filed.parent == client.main.parent / ("papers" if header else "documents") / "Expenses/Gifts"
    assert (filed.read_bytes(), last_entry(client).meta["document"]) == (PDF, filed.name)
    assert [e.filename for e in loader.load_file(str(client.main))[0] if hasattr(e, "filename")] == [str(filed)]
    later = client.approve(*client.waiting())
    assert later.proposals[0].id == coffee.id and not check_ledger(client.ledger, None).findings

    undo.undo(client.ledger, later.commit, "ann")
    undo.undo(client.ledger, commit, "ann")
    assert (client.text, filed.exists()) == (before, False)
    assert not client.main.with_name("documents").exists()
    assert not list(client.main.with_name("papers").iterdir())
    client.approve(*client.waiting())
    filed.unlink()
    assert "missing-document" in [finding.rule for finding in check_ledger(client.ledger, None).findings]


def test_taking_the_link_out_takes_the_receipt_off(client):
    proposal = fuel(client)
    (attached,) = attach(client.ledger, proposal.id, None, "a.pdf", PDF, "ann").proposals
    client.approve(client.edit(attached, meta={"document": ""}))
    assert "document" not in client.text and not list(client.main.parent.rglob("*.pdf"))


def test_a_rule_is_previewed_refused_where_it_would_not_work_and_saved_from_a_written_line(client):
    client.set_rules("chart:\n  - {accounts: 'Expenses:Gifts', max_amount: 5.00 USD}\n")
    client.reconcile(statement(COFFEE, FUEL), apply="all")
    client.reconcile(statement("2025-07-01,COMET FUEL 78,-20.00", name="july.csv"))
    blocked = client.edit(*client.waiting(), account="Expenses:Gifts")
    with pytest.raises(Refusal, match="blocks Expenses:Gifts"):
        save_rule(client.ledger, blocked.id, None, "ann")
    (written,) = client.approve(client.edit(blocked, account="Expenses:Coffee")).proposals
    with pytest.raises(Refusal, match="does not match this line"):
        save_rule(client.ledger, written.id, None, "ann", "SHELL*")
    rule = preview_rule(client.ledger, written.id)
    assert (rule.pattern, rule.payee, rule.past, rule.elsewhere) == ("COMET FUEL*", None, 2, 1)
    save_rule(client.ledger, written.id, None, "ann")
    assert client.ledger.rules().categorize[0].account == "Expenses:Coffee"


def test_approving_all_is_one_commit_and_says_what_it_left_out(client):
    client.set_rules("chart:\n  - {accounts: 'Expenses:Fuel', max_amount: 5.00 USD}\n")
    client.reconcile(statement(COFFEE, FUEL))
    for text in (
        entry("2025-06-20", "Aunt", "-9.00", "Expenses:Gifts"),
        entry("2025-06-21", "Nan", "-7.00", "Expenses:Gifts"),
    ):
        propose(client.ledger, text, False, "robot")
    done = approve.approve_every(client.ledger, "all", "ann")
    assert [proposal.commit for proposal in done.proposals] == [done.commit] * 3
    assert "over its limit" in done.notes[-1] and "COMET FUEL" in done.notes[-1]


def test_two_texts_in_one_approval_do_not_book_an_entry_twice(client):
    for note in ("", "; again\n"):
        propose(client.ledger, note + entry("2025-06-20", "Aunt", "-9.00", "Expenses:Gifts"), False, "robot")
    approve.approve_every(client.ledger, "all", "ann")
    assert client.balance("Expenses:Gifts") == "9.00"
    assert [finding.rule for finding in client.waiting()[0].findings] == ["duplicate"]


def test_a_second_posting_to_the_lines_own_account_is_held_and_approving_all_says_so(client):
    edited = client.edit(fuel(client), text=HEAD + "  Assets:Bank -30.00 USD\n  Expenses:Fuel\n")
    assert [finding.rule for finding in edited.findings] == ["extra-bank-posting"]
    (note,) = approve.approve_every(client.ledger, "all", "ann").notes
    assert note.startswith("Overruled the hold on 1: It also moves Assets:Bank by -30.00 USD") and edited.id in note


def test_a_written_entrys_own_second_bank_posting_is_not_held(client):
    client.type_in(HEAD + "  Assets:Bank -4.00 USD\n  Expenses:Fuel\n")
    legs = "  Assets:Bank -4.00 USD\n  Expenses:Fuel 20.00 USD\n  Expenses:Gifts\n"
    assert not client.edit(fuel(client), text=HEAD + legs).findings


def test_moving_an_entry_by_a_day_is_no_far_date(client):
    assert not client.edit(fuel(client), text=HEAD.replace("06-09", "06-08") + "  Expenses:Fuel\n").findings


def test_the_same_receipt_under_another_name_is_filed_once(client):
    proposal = fuel(client)
    for name in ("a.pdf", "a (1).pdf"):
        (proposal,) = attach(client.ledger, proposal.id, None, name, PDF, "ann").proposals
    client.approve(proposal)
    (filed,) = client.main.parent.rglob("*.pdf")
    assert [value for key, value in last_entry(client).meta.items() if key.startswith("document")] == [filed.name]


def test_a_row_shows_no_directive_for_its_own_receipt(client):
    attach(client.ledger, fuel(client).id, None, "a.pdf", PDF, "ann")
    (row,) = sheet_of(client.ledger, "ann").rows
    assert len(row.item.proposal.changes) == 2 and [change.after for change in row.shown_changes] == row.entries


@pytest.mark.parametrize("typed", ["", HEAD + "  Expenses:Fuel\n"])
def test_a_lines_own_account_is_refused_as_its_other_side(client, typed):
    client.type_in(typed)
    proposal = fuel(client)
    with pytest.raises(Refusal, match="Assets:Bank is the line's own account"):
        client.edit(proposal, account="Assets:Bank")
    client.approve(client.edit(proposal, account="Expenses:Gifts"))
    assert client.balance("Expenses:Gifts") == "30.00"


def test_an_entry_typed_with_only_the_lines_account_is_not_called_a_transfer(client):
    edited = client.edit(fuel(client), text=HEAD + "  Assets:Bank 30.00 USD\n")
    with pytest.raises(Refusal, match="posts only to the line's own account"):
        client.edit(edited, account="Expenses:Gifts")


def test_undo_of_a_proposals_id_names_its_commit_and_changes_nothing(client):
    client.reconcile(statement(COFFEE, FUEL))
    name = client.waiting()[0].id
    with pytest.raises(Refusal, match="It is not written"):
        undo.undo(client.ledger, name, "ann")
    commit, written = approve.approve_every(client.ledger, "all", "ann").commit, client.text
    with pytest.raises(Refusal, match=f"along with 1 other proposal, undo commit {commit}"):
        undo.undo(client.ledger, name, "ann")
    assert client.text == written


def test_an_exchange_may_stay_in_the_lines_own_account(client):
    edited = client.edit(fuel(client), text=HEAD + "  Expenses:Fuel 25.00 EUR @@ 30.00 USD\n")
    postings = client.edit(edited, account="Assets:Bank").entries[0].postings
    assert [(each.account, each.currency) for each in postings] == [("Assets:Bank", "USD"), ("Assets:Bank", "EUR")]
