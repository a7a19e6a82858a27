"""The reviewer's proof, in whole runs. Most tests make the reconciler err, so that the reviewer stands alone."""

from dataclasses import replace

import msgspec
import pytest

from ledger_agents.agents import planning
from ledger_agents.agents.work import Backlog
from ledger_agents.domain.reconciliation import Reconciliation
from ledger_agents.service.check import check_ledger
from ledger_agents.service.review_rows import sheet_of
from ledger_agents.service.status import account_statuses
from tests.service.helpers import ACCOUNTS, BANK, entry, statement


def cleared(date, payee, amount, other, marked=None, more=""):
    mark = f'    date: {marked or date}\n    source_desc: "{payee.upper()}"\n{more}'
    return f'\n{date} * "{payee}" ""\n  {BANK}  {amount} USD\n{mark}  {other}\n'


def coffee(date, **mark):
    return cleared(date, "Wren Cafe", "-3.50", "Expenses:Coffee", **mark)


def fuel(date, amount, **mark):
    return cleared(date, "Comet Fuel", amount, "Expenses:Fuel", **mark)


def gift(date, **mark):
    return cleared(date, "Harbour Trust", "-50.00", "Expenses:Gifts", **mark)


HABITS = (
    "".join(f"2025-01-01 open {account} USD\n" for account in ACCOUNTS)
    + entry("2025-01-01", "Opening", "1000.00", "Equity:Opening")
    + "".join(
        gift(f"2025-0{month}-02")
        + "".join(coffee(f"2025-0{month}-{day}") + fuel(f"2025-0{month}-{day}", f"-{day}.{month}0") for day in (10, 20))
        + coffee(f"2025-0{month}-28")
        for month in range(1, 6)
    )
)  # leaves 544.50
RULES = """categorize:
  - {description: "*HARBOUR*", account: Expenses:Gifts}
  - {description: "*WREN*", account: Expenses:Coffee}
  - {description: "*COMET*", account: Expenses:Fuel}
"""
GIFT, COFFEE, FUEL = "2025-06-02,HARBOUR TRUST,-50.00", "2025-06-10,WREN CAFE,-3.50", "2025-06-20,COMET FUEL,-41.37"
JUNE = statement(GIFT, COFFEE, FUEL)
WITH_BALANCES = statement(f"{GIFT},494.50", f"{COFFEE},491.00", f"{FUEL},449.63")


@pytest.fixture(autouse=True)
def habits(client):
    client.main.write_text(HABITS)
    client.set_rules(RULES)


@pytest.fixture
def all_new(monkeypatch):
    """Gives a function that makes the reconciler call every line new and sure, whatever the books hold."""

    def first_plan(facts, learnt):
        return [proposal.replace(sure=True) for proposal in learnt.get(facts).propose(facts.statement_lines.lines)]

    def blind():
        monkeypatch.setattr("ledger_agents.agents.reconciler.first_plan", first_plan)
        _change_identity(monkeypatch, lambda found: replace(found, known=frozenset(), open=found.lines))

    return blind


def _change_identity(monkeypatch, change):
    deduplicate = Backlog.deduplicate
    monkeypatch.setattr(Backlog, "deduplicate", lambda *args, **more: change(deduplicate(*args, **more)))


def held(run):
    return {line.description: [finding.rule for finding in line.findings] for line in run.lines if line.findings}


def written(run):
    return [line.description for line in run.lines if line.status == "applied"]


def test_a_month_of_habits_is_written_unattended_and_reconciled(client):
    run = client.reconcile(WITH_BALANCES, apply="sure")
    assert len(written(run)) == 3
    assert (run.accounts[0].proved, run.accounts[0].unproved) == (True, ())
    assert "2025-06-21 balance" in client.text
    assert sheet_of(client.ledger, "ann").is_reconciled
    assert str(account_statuses(client.ledger)[0].reconciled_through) == "2025-06-20"


def test_a_statement_without_balances_proves_its_lines_and_says_so(client):
    (account,) = client.reconcile(JUNE, apply="sure").accounts
    assert (account.proved, account.lines_proved) == (False, True)
    assert account.unproved == ("The lines are proved, but not the balance: the statement gives none.",)
    assert not sheet_of(client.ledger, "ann").is_reconciled
    assert account_statuses(client.ledger)[0].reconciled_through is None


@pytest.mark.parametrize(
    "again",
    [
        (GIFT, COFFEE, FUEL),
        ("2025-06-03,POS HARBOUR,-50.00", "2025-06-12,POS WREN,-3.50", "2025-06-21,POS COMET,-41.37"),
        (GIFT, "2025-06-11,WREN CAFE,-3.50", "2025-06-21,COMET FUEL,-41.37"),
        (GIFT, COFFEE, "2025-06-20,COMET FUEL,-47.37"),
    ],
    ids=["the same", "another format", "redated", "with a tip"],
)
def test_the_reviewer_alone_stops_cleared_lines_that_are_called_new(client, all_new, again):
    client.reconcile(JUNE, apply="sure")
    all_new()
    run = client.reconcile(statement(*again, "2025-06-27,COMET FUEL,-19.06", name="again.csv"), apply="sure")
    assert [str(line.amount) for line in run.lines if line.status == "applied"] == ["-19.06"]
    assert all("may-be-cleared" in [f.rule for f in line.findings] for line in run.lines if line.status != "applied")


def test_the_reviewer_alone_stops_a_line_that_two_files_list(client, monkeypatch):
    plan = planning.first_plan

    def doubled(facts, learnt):
        proposals = plan(facts, learnt)
        return [*proposals, *(p.replace(id=f"{p.id}-again") for p in proposals if p.lines)]

    monkeypatch.setattr("ledger_agents.agents.reconciler.first_plan", doubled)
    client.reconcile(JUNE, statement(COFFEE, FUEL, name="again.csv"), apply="sure")
    assert client.balance(BANK) == "449.63"


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        (entry("2025-06-19", "Comet Fuel", "-41.37", "Expenses:Fuel"), "COMET FUEL"),
        (entry("2025-02-19", "Comet Fuel", "-41.37", "Expenses:Fuel"), "COMET FUEL"),
        (entry("2025-05-30", "Petrol", "-41.37", "Expenses:Gifts"), "COMET FUEL"),
        (entry("2025-06-19", "Comet Fuel", "-36.00", "Expenses:Fuel"), "COMET FUEL"),
        (entry("2025-06-08", "Latte", "-3.50", "Expenses:Coffee"), "WREN CAFE"),
    ],
    ids=["the day before", "months before", "by another name", "without the tip", "a habit"],
)
def test_the_reviewer_alone_stops_typed_entries_from_being_doubled(client, all_new, typed, line):
    client.type_in(typed)
    all_new()
    run = client.reconcile(JUNE, apply="sure")
    assert held(run) == {line: ["may-be-typed"]}
    assert typed.split()[0] in next(each for each in run.lines if each.findings).findings[0].message
    assert len(written(run)) == 2


@pytest.mark.parametrize(
    ("date", "payee", "holds"),
    [
        ("2025-06-19", "Comet Fuel", {"COMET FUEL": ["may-be-typed"]}),
        ("2025-06-19", "Harbour Trust", {}),
        ("2025-05-19", "Comet Fuel", {}),
    ],
    ids=["its shop", "another shop", "a month before"],
)
def test_a_line_waits_beside_its_entry_that_was_typed_with_the_wrong_sign(client, date, payee, holds):
    client.type_in(entry(date, payee, "41.37", "Expenses:Fuel"))
    assert held(client.reconcile(JUNE, apply="sure")) == holds


def test_the_reviewer_stops_a_match_that_passes_over_a_better_entry(client, monkeypatch):
    client.type_in(entry("2025-06-17", "Petrol", "-41.37", "Expenses:Fuel"))
    client.reconcile(JUNE)
    wrong = next(p for p in planning_of(client) if p.action == "match").replace(sure=True)
    client.type_in(entry("2025-06-19", "Comet Fuel", "-41.37", "Expenses:Fuel"))
    plan = planning.first_plan
    monkeypatch.setattr(
        "ledger_agents.agents.reconciler.first_plan",
        lambda *args: [wrong if proposal.id == wrong.id else proposal for proposal in plan(*args)],
    )
    assert held(client.reconcile(JUNE, apply="sure")) == {"COMET FUEL": ["may-be-typed"]}


def planning_of(client):
    return [row.item.proposal for row in sheet_of(client.ledger, "ann").rows if row.item]


def test_an_equal_odd_amount_just_before_the_statement_holds_a_line_and_a_daily_coffee_does_not(client, all_new):
    client.type_in(coffee("2025-06-17") + fuel("2025-06-17", "-41.37"))
    all_new()
    run = client.reconcile(statement("2025-06-18,WREN CAFE,-3.50", FUEL), apply="sure")
    assert (held(run), written(run)) == ({"COMET FUEL": ["may-be-cleared"]}, ["WREN CAFE"])


@pytest.mark.parametrize("amount", ["-50.00", "-55.00"])
def test_a_copied_entry_with_last_months_mark_holds_this_months_line(client, all_new, amount):
    client.type_in(gift("2025-06-02", marked="2025-05-02").replace("-50.00", amount))
    all_new()
    run = client.reconcile(statement(f"2025-06-02,HARBOUR TRUST,{amount}", COFFEE), apply="sure")
    assert (held(run), written(run)) == ({"HARBOUR TRUST": ["may-be-cleared"]}, ["WREN CAFE"])
    assert "may be a copy" in run.accounts[0].unproved[0]


def test_lines_that_a_typed_lump_sum_counts_already_are_held(client, all_new):
    client.type_in(entry("2025-06-20", "June, in all", "-94.87", "Expenses:Gifts"))
    all_new()
    run = client.reconcile(WITH_BALANCES, apply="sure")
    assert list(held(run).values()) == [["opens-difference"]] * 3


@pytest.mark.parametrize(
    "fault",
    [
        '\n2025-06-02 * "Harbour Trust" #my tag\n  Assets:Bank  -50.00 USD\n  Expenses:Gifts\n',
        '\n2025-06-02 * "Harbour Trust"\n  Assets:Bank\n  Expenses:Gifts\n',
        '\n2025-06-02 * "Harbour" "Trust" "June"\n  Assets:Bank  -50.00 USD\n  Expenses:Gifts\n',
        '\ninclude "june.beancount"\n',
    ],
    ids=["syntax", "booking", "grammar", "include"],
)
def test_nothing_is_sure_or_proved_while_a_part_of_the_ledger_did_not_load(client, fault):
    client.type_in(fault)
    run = client.reconcile(JUNE, apply="sure")
    assert list(held(run).values()) == [["partly-loaded"]] * 3
    assert "failed to load" in run.accounts[0].unproved[0]


@pytest.mark.parametrize(
    "fault",
    [
        "\n2025-02-01 balance Assets:Savings 5.00 USD\n",
        '\n2025-02-02 * "Slip"\n  Assets:Savings\n  Expenses:Gifts\n',
        '\n2025-02-02 * "Slip"\n  Assets:Savings  1.00 USD\n  Expenses:Unopened\n',
    ],
)
def test_an_unrelated_old_error_holds_nothing(client, fault):
    client.type_in(fault)
    run = client.reconcile(WITH_BALANCES, apply="sure")
    assert len(written(run)) == 3 and run.accounts[0].proved


def test_new_lines_that_are_called_known_get_no_assertion_even_if_they_cancel_out(client, monkeypatch):
    def overlooking(found):
        lost = {line.key for line in found.lines if "KITE" in line.description}
        return replace(found, known=found.known | lost, open=tuple(x for x in found.open if x.key not in lost))

    _change_identity(monkeypatch, overlooking)
    rows = f"{GIFT},494.50", "2025-06-05,KITE SHOP,-20.00,474.50", "2025-06-07,KITE REFUND,20.00,494.50"
    run = client.reconcile(statement(*rows), apply="sure")
    (account,) = run.accounts
    assert (written(run), account.difference, account.proved) == (["HARBOUR TRUST"], 0, False)
    assert "KITE SHOP" in account.unproved[0] and "No balance assertion" in run.notes[0]
    assert " balance " not in client.text
    assert not sheet_of(client.ledger, "ann").is_reconciled
    assert not client.reconcile(statement(*rows), apply="all").commit and not client.waiting()


def test_cleared_postings_that_no_statement_lists_get_no_assertion_even_if_they_cancel_out(client):
    client.type_in(fuel("2025-06-05", "-90.00") + fuel("2025-06-06", "90.00"))
    (account,) = client.reconcile(WITH_BALANCES, apply="sure").accounts
    assert not account.proved and " balance " not in client.text
    (written_,) = (each.written for each in account_statuses(client.ledger))
    assert "2025-06-05" in written_.unproved[0] and "does not list" in written_.unproved[0]


def test_one_line_of_a_plan_can_be_approved_without_the_match_that_explains_its_twin(client):
    client.type_in(entry("2025-06-10", "Wren Cafe", "-3.50", "Expenses:Coffee"))
    client.reconcile(statement(GIFT, COFFEE, "2025-06-16,WREN CAFE,-3.50", FUEL))
    new = next(p for p in client.waiting() if p.action == "new" and p.lines[0].description == "WREN CAFE")
    assert not new.findings
    assert client.approve(new).commit


def test_a_rule_can_make_a_finding_of_the_proof_block(client):
    client.set_rules(RULES + "checks:\n  may-be-cleared: block\n")
    client.type_in(gift("2025-06-02", marked="2025-05-02"))
    run = client.reconcile(JUNE, apply="all")
    assert [line.status for line in run.lines] == ["blocked", "applied", "applied"]


def test_a_reconciliation_that_was_stored_without_a_proof_opens_as_not_proved():
    stored = (
        '{"account": "Assets:Bank", "currency": "USD", "start": "2025-06-01", "end": "2025-06-30", '
        '"bank_balance": "1", "book_balance": "1", "outstanding": [], "difference": "0"}'
    )
    assert not msgspec.json.decode(stored, type=Reconciliation).proved


def marked_twice(client):
    return [finding.entry[:10] for finding in check_ledger(client.ledger).findings if finding.rule == "marked-twice"]


ID = '    ofx_fitid: "T-{}"\n'
SHARED = "    bank_total: -7.00\n"


@pytest.mark.parametrize(
    ("text", "accused"),
    [
        (coffee("2025-06-03", more=ID.format(1)) * 2, ["2025-06-03"]),
        (coffee("2025-06-04", marked="2025-05-28"), ["2025-06-04"]),
        (fuel("2025-06-20", "-77.00", marked="2025-05-20"), ["2025-06-20"]),
        ((coffee("2025-06-03") + coffee("2025-06-04")) * 2, ["2025-06-03", "2025-06-04"]),
        (gift("2025-06-02") * 2, ["2025-06-02"]),
        (coffee("2025-06-03") * 2 + "\n2025-06-09 balance Assets:Bank 541.00 USD\n", ["2025-06-03"]),
        (coffee("2025-06-03", more=SHARED) * 3, ["2025-06-03"]),
    ],
    ids=["one id", "copied", "copied and changed", "a block", "a bill", "an assertion fails", "a part of a sum"],
)
def test_check_finds_a_line_that_is_marked_twice(client, text, accused):
    client.type_in(text)
    assert marked_twice(client) == accused


@pytest.mark.parametrize(
    "text",
    [
        coffee("2025-06-03") * 2 + coffee("2025-06-04") * 2,
        coffee("2025-06-03", more=ID.format(1)) + coffee("2025-06-03", more=ID.format(2)),
        coffee("2025-06-03", more=ID.format(1)) + coffee("2025-06-04", more=ID.format(1)),
        coffee("2025-06-07", marked="2025-06-09") + coffee("2025-06-08", marked="2025-06-09"),
        coffee("2025-06-03", more=SHARED + ID.format(1)) * 2,
        "".join(cleared("2025-06-03", f"Sofa {n}/2", "-80.00", "Expenses:Gifts", more=ID.format(1)) for n in (1, 2)),
    ],
    ids=["two a day", "two ids", "a reused id", "a weekend", "one line for two", "instalments"],
)
def test_check_leaves_real_equal_purchases_alone(client, text):
    client.type_in(text)
    assert marked_twice(client) == []


@pytest.mark.parametrize(
    ("last", "again"),
    [
        ("2025-06-21,WREN CAFE,-3.50", "2025-06-21,Wren Cafe Springfield,-3.50"),
        ("2025-06-21,COMET FUEL,-20.00", "2025-06-23,Comet Fuel Springfield,-23.00"),
        ("2025-06-21,COMET FUEL,-23.00", "2025-06-21,COMET FUEL,-20.00"),
    ],
    ids=["a habit in other words", "with a tip and another date", "without its tip"],
)
def test_the_reviewer_alone_stops_a_changed_line_where_two_files_meet(client, all_new, last, again):
    days = [f"2025-06-{day},WREN CAFE,-3.50" for day in (11, 12, 13)]
    client.reconcile(statement(GIFT, COFFEE, *days, last), apply="all")
    all_new()
    run = client.reconcile(statement(again, "2025-06-30,HARBOUR TRUST,-19.06", name="again.csv"), apply="sure")
    assert written(run) == ["HARBOUR TRUST"]
