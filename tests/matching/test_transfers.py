from decimal import Decimal

import pytest

from ledger_agents.domain.entries import Balance
from tests.matching.helpers import GIRO, GUESS, RESERVE, SampleLedger, day, entry, opening, statement

OUT = statement("02-27 -350.00 STANDING ORDER 7710")
IN = statement("03-02 350.00 CREDIT 0042", account=RESERVE)
RUNS = pytest.mark.parametrize("runs", [[(OUT, IN)], [(OUT,), (IN,)], [(IN,), (OUT,)]], ids=["together", "out", "in"])


def marks(sample):
    return [{p.account: [mark.date for mark in p.marks] for p in t.postings} for t in sample.books.transactions]


@RUNS
@pytest.mark.parametrize(
    "sample",
    [
        SampleLedger,
        lambda: SampleLedger(known={"STANDING": RESERVE, "CREDIT": GIRO}),
        lambda: SampleLedger(entry("02-26 -350.00 Saving up", RESERVE)),
    ],
    ids=["guessed", "known", "typed"],
)
def test_a_transfer_is_one_entry_with_each_leg_cleared_by_its_own_statement(sample, runs):
    sample = sample()
    for run in runs:
        sample.run(*run)
    assert marks(sample) == [{GIRO: [day("02-27")], RESERVE: [day("03-02")]}]
    assert sample.books.transactions[0].flag == "*"


@RUNS
@pytest.mark.parametrize("known", [("STANDING", "CREDIT"), ("STANDING",)])
def test_a_transit_account_is_kept_and_emptied(runs, known):
    if len(known) == 1 and runs[0] == (IN,):
        known = ("CREDIT",)
    sample = SampleLedger(known=dict.fromkeys(known, "Assets:Underway"))
    for run in runs:
        sample.run(*run)
    assert len(sample.books.transactions) == 2
    assert [sample.balance(account) for account in (GIRO, RESERVE, "Assets:Underway", GUESS)] == [-350, 350, 0, 0]


@pytest.mark.parametrize("together", [True, False])
def test_a_transfer_crosses_currencies(together):
    sample = SampleLedger("2026-02-01 price CHF 1.05 EUR\n")
    out = statement("02-27 -350.00 TRANSFER ABROAD")
    into = statement("03-02 331.18 TRANSFER RECEIVED", "03-02 18.00 REFUND", account="Assets:Zurich", currency="CHF")
    for run in [(out, into)] if together else [(out,), (into,)]:
        sample.run(*run)
    assert (sample.balance(GUESS), sample.balance(GUESS, "CHF")) == (0, -18)


def test_only_a_transfer_that_both_texts_speak_for_is_sure():
    assert not SampleLedger().plan(OUT, IN)[0].sure
    assert SampleLedger(known={"STANDING": RESERVE, "CREDIT": GIRO}).plan(OUT, IN)[0].sure


def test_a_known_purchase_and_a_known_receipt_of_one_amount_are_no_transfer():
    past = [entry(f"01-{n} -350.00 Order", cleared=f"01-{n}", text="STANDING ORDER") for n in range(10, 16)]
    past += [
        entry(f"01-{n} 350.00 Pay", "Income:Work", RESERVE, cleared=f"01-{n}", text="CREDIT") for n in range(10, 16)
    ]
    assert SampleLedger(*past).actions(OUT, IN) == ["new", "new"]


def test_a_confirmed_first_side_is_mended_rather_than_booked_twice():
    first = entry("02-27 -350.00 Transfer", GUESS, cleared="02-27")
    (mend,) = SampleLedger(first, known={"CREDIT": GIRO}).plan(IN)
    assert (mend.action, mend.sure) == ("transfer", False)


def test_a_first_side_that_is_locked_is_left_alone_but_casts_doubt():
    first = entry("02-27 -350.00 Transfer", GUESS, cleared="02-27", flag="!")
    (new,) = SampleLedger(first, known={"CREDIT": GIRO}, locked_through=day("02-28")).plan(IN)
    assert (new.action, new.sure) == ("new", False)
    assert "Transfer" in new.reason


def test_a_transfer_that_the_other_statement_does_not_show_is_not_sure():
    other = statement("02-20 0.40 INTEREST", "03-20 0.40 INTEREST", account=RESERVE)
    sample = SampleLedger(known={"STANDING": RESERVE})
    assert (sample.plan(OUT)[0].sure, sample.plan(OUT, other)[0].sure) == (True, False)


def test_a_mistyped_transfer_is_amended_once_for_both_statements():
    sample = SampleLedger(entry("02-26 -530.00 Saving up", RESERVE))
    (amend,) = sample.run(OUT, IN)
    assert (amend.action, sample.balance(RESERVE), len(sample.books.transactions)) == ("amend", 350, 1)


def test_a_typed_transfer_is_not_doubled_where_such_transfers_are_routine():
    def past(date):
        leg = '  {}  {} EUR\n    date: 2026-{}\n    source_desc: "{}"\n'.format
        return f'2026-{date} * ""\n' + leg(GIRO, -350, date, "STANDING ORDER") + leg(RESERVE, 350, date, "CREDIT")

    sample = SampleLedger(*(past(f"02-{n:02}") for n in range(1, 22, 3)), entry("02-26 -350.00 Saving up", RESERVE))
    (transfer,) = sample.run(OUT, IN)
    assert (transfer.action, sample.balance(RESERVE)) == ("transfer", 8 * 350)


@pytest.mark.parametrize("order", [[0, 1], [1, 0], None])
def test_a_typed_transfer_takes_the_banks_exchange_rate(order):
    sample = SampleLedger(
        '2026-02-27 * "Transfer"\n  Assets:Giro -350.00 EUR\n  Assets:Zurich 333.00 CHF @@ 350.00 EUR\n'
    )
    sides = (
        statement("02-27 -350.00 TRANSFER"),
        statement("02-28 331.18 TRANSFER", account="Assets:Zurich", currency="CHF"),
    )
    for run in [[sides[position]] for position in order] if order else [sides]:
        sample.run(*run)
    assert (len(sample.books.transactions), sample.balance("Assets:Zurich", "CHF")) == (1, Decimal("331.18"))


def test_a_transfer_in_transit_corrects_the_other_accounts_assertion():
    sample = SampleLedger(opening("1000.00"), known={"STANDING": RESERVE})
    sample.run(statement("02-28 0.40 INTEREST", account=RESERVE, closing="0.40"))
    sample.run(OUT)
    assert sample.assertions() == [("03-01", RESERVE, "350.40")]
    assert dict(sample.books.of_kind(Balance)[0].meta)["bank_balance"] == "0.40 EUR"
    assert sample.report(IN.replace(closing_balance=Decimal("350.40"))).difference == 0
