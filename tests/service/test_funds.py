"""One bank account that is kept as sub-accounts."""

import datetime as dt
import random
from decimal import Decimal

import pytest

from ledger_agents.domain.statement import Source
from ledger_agents.service import approve, review
from tests.service.helpers import BANK, SAVINGS, entry, statement

GENERAL, ROOF = f"{BANK}:General", f"{BANK}:Roof"
OTHERS = (SAVINGS, "Equity:Opening", "Income:Gifts", "Expenses:Rent", "Expenses:Repairs", "Expenses:Food")


def chart(*names, **meta):
    """`meta` has, by an account's last name, a line below its `open`."""
    return "".join(
        f"2025-01-01 open {name} USD\n" + (f"  {meta[leaf]}\n" if (leaf := name.rpartition(":")[2]) in meta else "")
        for name in (BANK, *names, *OTHERS)
    )


def split(date, payee, *legs):
    return f'\n{date} * "{payee}" ""\n' + "".join(f"  {leg}{' USD' * leg[-1].isdigit()}\n" for leg in legs)


OPENING = split("2025-01-01", "Opening", f"{GENERAL} 900.00", f"{ROOF} 400.00", "Equity:Opening")
GIFT = split("2025-02-04", "Ada Whitlock", f"{GENERAL} 41.30", f"{ROOF} 80.00", "Income:Gifts")
GIFT_LINE = "2025-02-05,ADA WHITLOCK,121.30,1421.30"


@pytest.fixture
def charity(client):
    client.main.write_text(chart(GENERAL, ROOF) + OPENING)
    return client


def legs(proposal):
    return [(leg.account, str(leg.amount)) for entry in proposal.entries for leg in entry.postings]


def test_one_line_surely_clears_an_entry_that_is_split_over_funds(charity):
    charity.type_in(GIFT + split("2025-02-05", "Set aside", f"{GENERAL} -121.30", f"{ROOF} 121.30"))
    run = charity.reconcile(statement(GIFT_LINE), apply="sure")
    assert [(line.action, line.status) for line in run.lines] == [("match", "applied")]
    assert charity.text.count("source_desc") == charity.text.count("bank_total") == 2
    assert (run.accounts[0].difference, list(run.accounts[0].outstanding)) == (0, [])
    assert f"2025-02-06 balance {BANK}" in charity.text
    assert (charity.balance(GENERAL), charity.balance(ROOF), charity.waiting()) == ("820.00", "601.30", [])


def test_a_split_entry_is_outstanding_as_one_amount(charity):
    charity.type_in(GIFT)
    run = charity.reconcile(statement("2025-02-04,CORNER SHOP,-5.00,1295.00"))
    assert [str(item.amount) for item in run.accounts[0].outstanding] == ["121.30"]
    assert run.accounts[0].difference == 0


def test_two_lines_clear_a_fund_each(charity):
    charity.type_in(GIFT)
    lines = statement("2025-02-05,ADA WHITLOCK,80.00,1380.00", GIFT_LINE.replace("121.30", "41.30"))
    charity.reconcile(lines, apply="all")
    assert (charity.balance(GENERAL), charity.balance(ROOF)) == ("941.30", "480.00")
    assert {line.status for line in charity.reconcile(lines).lines} == {"known"}


def test_the_largest_fund_takes_up_an_amendment(charity):
    charity.type_in(GIFT)
    run = charity.reconcile(statement("2025-02-05,ADA WHITLOCK,112.30,1412.30"), apply="all")
    assert run.lines[0].action == "amend"
    assert (charity.balance(GENERAL), charity.balance(ROOF)) == ("941.30", "471.00")


def test_the_banks_correction_of_a_line_amends_its_split_entry(charity):
    charity.type_in(GIFT)
    others = "2025-02-03,CORNER SHOP,-5.00", "2025-02-09,SLATE AND SON,-60.00"
    for gift in ("121.30", "112.30"):
        lines = statement(others[0], f"2025-02-05,ADA WHITLOCK,{gift}", others[1])
        charity.reconcile(lines)
        for proposal in charity.waiting():
            if proposal.action == "new" and not proposal.question:
                charity.edit(proposal, account="Expenses:Food")
        for proposal in charity.waiting():
            charity.approve(proposal)
    assert (charity.balance("Income:Gifts"), charity.text.count("Ada Whitlock")) == ("-112.30", 1)
    assert {line.status for line in charity.reconcile(lines).lines} == {"known"}


def test_a_person_matches_a_split_entry_by_hand(charity):
    charity.type_in(GIFT)
    charity.reconcile(statement("2025-02-20,COUNTER CREDIT,125.00"))
    (proposal,) = charity.waiting()
    best = review.candidates_for(charity.ledger, proposal.id)[0]
    assert best.amount == Decimal("121.30")
    charity.approve(charity.edit(proposal, match=[best.id]))
    assert (charity.balance(GENERAL), charity.balance(ROOF)) == ("941.30", "483.70")


def test_a_person_chooses_the_fund_and_similar_lines_follow(charity):
    charity.type_in(entry("2025-01-10", "Slate and Son", "-20.00", "Expenses:Repairs", GENERAL))
    lines = statement("2025-02-05,SLATE AND SON,-60.00", "2025-02-19,SLATE AND SON,-35.00")
    charity.reconcile(lines)
    first = min(charity.waiting(), key=lambda proposal: proposal.lines[0].date)
    assert legs(first) == [(GENERAL, "-60.00"), ("Expenses:Repairs", "60.00")]
    first = charity.edit(first, account=ROOF)
    assert {legs(proposal)[0][0] for proposal in charity.waiting()} == {ROOF}
    charity.edit(first, funds=[{"account": ROOF, "amount": "-45.00"}, {"account": GENERAL}])
    approve.approve_every(charity.ledger, "all", "ann")
    assert (charity.balance(GENERAL), charity.balance(ROOF)) == ("865.00", "320.00")
    assert {line.status for line in charity.reconcile(lines).lines} == {"known"}


@pytest.mark.parametrize("order", ["together", "bank first", "savings first"])
@pytest.mark.parametrize("typed", [False, True])
def test_a_transfer_with_another_account_is_written_once(charity, order, typed):
    if typed:
        charity.type_in(split("2025-02-10", "To savings", f"{GENERAL} -100.00", f"{ROOF} -57.25", SAVINGS))
    out = statement("2025-02-10,TRANSFER TO SAVINGS,-157.25,1142.75")
    into = statement("2025-02-11,TRANSFER FROM BANK,157.25,157.25", account=SAVINGS, name="savings.csv")
    for files in {"together": [[out, into]], "bank first": [[out], [into]], "savings first": [[into], [out]]}[order]:
        charity.reconcile(*files)
        for proposal in charity.waiting():
            if proposal.action == "new":
                charity.edit(proposal, account=SAVINGS if files == [out] else GENERAL)
        approve.approve_every(charity.ledger, "all", "ann")
    assert (charity.balance(SAVINGS), charity.balance(BANK)) == ("157.25", "0")
    assert Decimal(charity.balance(GENERAL)) + Decimal(charity.balance(ROOF)) == Decimal("1142.75")
    assert {line.status for line in charity.reconcile(out, into).lines} == {"known"}


def test_a_first_opening_balance_goes_to_a_fund(client):
    client.main.write_text(chart(GENERAL, ROOF) + GIFT)
    client.reconcile(statement(GIFT_LINE), apply="all")
    assert (client.balance("Equity:Opening"), client.balance(BANK)) == ("-1300.00", "0")


def test_a_padded_fund_gets_no_second_opening_balance(client):
    pad = f"2025-01-01 pad {GENERAL} Equity:Opening\n2025-01-02 balance {GENERAL} 1300.00 USD\n"
    client.main.write_text(chart(GENERAL, ROOF) + pad + GIFT)
    client.reconcile(statement(GIFT_LINE), apply="all")
    assert client.balance("Equity:Opening") == "-1300.00"


REAL = f"{BANK}:Savings"
TWO_ACCOUNTS = entry("2025-01-01", "Opening", "900.00", "Equity:Opening") + entry("2025-01-09", "Save", "-200.00", REAL)


@pytest.mark.parametrize(
    ("ledger", "funds"),
    [
        (chart(GENERAL, ROOF) + OPENING, (GENERAL, ROOF)),
        (chart(GENERAL, ROOF, Roof="fund: FALSE") + OPENING, (GENERAL,)),
        (chart(GENERAL, ROOF, Roof='iban: "GB00 1234 5678"') + OPENING, (GENERAL,)),
        (chart(GENERAL, ROOF, Bank="funds: FALSE") + OPENING, ()),
        (chart(REAL) + TWO_ACCOUNTS, ()),
        (chart(REAL, Savings="fund: TRUE") + TWO_ACCOUNTS, (REAL,)),
        (chart(REAL, Bank="funds: TRUE") + TWO_ACCOUNTS, (REAL,)),
        (chart(REAL, f"{BANK}:Checking") + OPENING.replace("General", "Checking").replace("Roof", "Savings"), ()),
        (chart(GENERAL, ROOF, REAL) + TWO_ACCOUNTS + GIFT, (GENERAL, ROOF)),
    ],
)
def test_the_ledger_shows_which_sub_accounts_are_funds(client, ledger, funds):
    client.main.write_text(ledger)
    assert client.ledger.books().funds_of(BANK) == funds


def test_a_sub_account_with_its_own_statements_stays_apart(client):
    client.main.write_text(chart(REAL) + TWO_ACCOUNTS)
    bank = statement("2025-01-09,TRANSFER TO SAVINGS,-200.00,700.00")
    savings = statement("2025-01-09,TRANSFER IN,200.00,200.00", account=REAL, name="savings.csv")
    for source in (bank, savings):
        run = client.reconcile(source, apply="all")
        assert (run.lines[0].status, run.accounts[0].difference) == ("applied", 0)
    assert (client.balance(BANK), client.balance(REAL)) == ("700.00", "200.00")


@pytest.mark.parametrize(
    ("ledger", "row", "answer"),
    [
        (
            chart(REAL) + TWO_ACCOUNTS + entry("2025-01-20", "Corner Shop", "-20.00", "Expenses:Food", REAL),
            "2025-02-05,CORNER SHOP,-5.00,875.00",
            "TRUE",
        ),
        (
            chart(REAL) + TWO_ACCOUNTS + entry("2025-02-04", "Corner Shop", "-5.17", "Expenses:Food", REAL),
            "2025-02-05,CORNER SHOP,-5.17",
            "TRUE",
        ),
        (chart(GENERAL, REAL) + OPENING.replace("Roof", "Savings"), "2025-02-05,CORNER SHOP,-5.00,895.00", "FALSE"),
    ],
)
def test_a_statement_that_contradicts_the_ledger_is_blocked_until_the_ledger_says(client, ledger, row, answer):
    client.main.write_text(ledger)
    (line,) = client.reconcile(statement(row), apply="all").lines
    assert (line.status, line.findings[0].rule, client.text) == ("blocked", "fund-or-account", ledger)
    client.main.write_text(ledger.replace(f"open {REAL} USD\n", f"open {REAL} USD\n  fund: {answer}\n"))
    (proposal,) = client.waiting()
    assert proposal.status == "waiting"


def test_a_statement_for_a_fund_is_sent_to_its_account(charity):
    charity.type_in(GIFT)
    charity.reconcile(statement(GIFT_LINE), apply="sure")
    (line,) = charity.reconcile(statement("2025-03-05,CORNER SHOP,-5.00", account=GENERAL), apply="all").lines
    assert line.status == "blocked"
    assert f"Give the statement to {BANK}" in line.findings[0].remedy


HABITS = {  # the payee, the account of its bank leg, the other account, and its usual amount
    "charity": [
        ("Parish Hall Lettings", GENERAL, "Expenses:Rent", -310),
        ("Slate and Son", ROOF, "Expenses:Repairs", -85),
        ("Standing Gifts", GENERAL, "Income:Gifts", 420),
    ],
    "household": [
        ("Birch Lettings", GENERAL, "Expenses:Rent", -310),
        ("Slate and Son", ROOF, "Expenses:Repairs", -85),
        ("Marlow Pay", BANK, "Income:Gifts", 620),
    ],
}


@pytest.mark.parametrize("kind", HABITS)
def test_months_of_statements_end_as_the_books_were_meant(client, kind):
    """The first two months are typed in. Then only split gifts and moves between funds are."""
    dice, source = random.Random(7), BANK if kind == "household" else GENERAL
    client.main.write_text(chart(GENERAL, ROOF) + OPENING)
    meant = {BANK: Decimal(0), GENERAL: Decimal(900), ROOF: Decimal(400)}
    files = []
    for month in range(2, 8):
        rows = []

        def report(day, payee, shares, month=month, rows=rows):
            for account, amount in shares.items():
                meant[account] += amount
            rows.append(f"{dt.date(2025, month, day + 1)},{payee.upper()},{sum(shares.values())},{sum(meant.values())}")

        for day, (payee, fund, other, usual) in enumerate(HABITS[kind] * 2, start=2):
            amount = usual + Decimal(dice.randrange(1, 900)) / 100
            report(2 * day, payee, {fund: amount})
            if month < 4:
                client.type_in(entry(dt.date(2025, month, 2 * day), payee, amount, other, fund))
        gift = {GENERAL: Decimal(dice.randrange(1000, 9000)) / 100, ROOF: Decimal("50.00")}
        client.type_in(
            split(dt.date(2025, month, 20), "Ada Whitlock", *(f"{a} {n:.2f}" for a, n in gift.items()), "Income:Gifts")
        )
        report(20, "Ada Whitlock", gift)
        client.type_in(split(dt.date(2025, month, 21), "Set aside", f"{source} -150.00", f"{ROOF} 150.00"))
        meant[source] -= 150
        meant[ROOF] += 150
        files.append(statement(*rows, name=f"{month}.csv"))
        # From the third month on, the product finds the account itself.
        run = client.reconcile(Source(files[-1].name, files[-1].data, BANK * (month < 4)), apply="sure")
        approve.approve_every(client.ledger, "all", "ann")
        assert (run.accounts[0].account, run.accounts[0].difference, list(run.accounts[0].outstanding)) == (BANK, 0, [])
        assert {account: Decimal(client.balance(account)) for account in meant} == meant
    assert client.text.count(f"balance {BANK} ") == len(files)
    written, fresh = client.text, client.main.with_name("copy.beancount")
    fresh.write_text(written)  # a ledger of which the database knows nothing
    client.main, client.ledger = fresh, client.workspace.at(fresh)
    assert {line.status for line in client.reconcile(*files, apply="all").lines} == {"known"}
    assert client.text == written
