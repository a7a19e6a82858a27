import re

import pytest

from ledger_agents.bundled import bundled
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.service import approve, propose, undo, withdraw
from tests.investments.helpers import CASH, HISTORY, NEW, event, ofx, rules_of, table

SALE = "2025-06-16,Sell,ACME,12,80.00,5.00,955.00"
BOLT = [
    "2025-06-13,Buy,BOLT,4,25.00,,-100.00",
    "2025-06-16,Buy,BOLT,2,30.00,,-60.00",
    "2025-06-18,Sell,BOLT,5,40.00,,200.00",
]
OLD_LOTS = {("2024-01-10", 50): 10, ("2024-02-12", 70): 10}


def test_a_sale_shows_its_lots_and_gain_and_follows_the_booking_method(investor):
    [line] = investor.reconcile(table(SALE), apply="sure").lines
    assert "10 bought 2024-01-10 at 50.00, 2 bought 2024-02-12 at 70.00. Gain: 320.00 USD" in line.reason
    assert "-12 ACME {} @ 80.00 USD" in investor.text
    assert investor.lots() == {("2024-02-12", 70): 8}


def test_lots_are_named_as_the_user_names_them_and_the_choice_is_held(investor):
    investor.main.write_text(HISTORY.replace(' "FIFO"', "").replace("{} @", "{2024-01-10} @"))
    [line] = investor.reconcile(table("2025-06-16,Sell,ACME,3,80.00,,240.00"), apply="sure").lines
    assert rules_of(line) == ["chosen-lots"]
    investor.approve(investor.edit(investor.the("Sell"), bought="2024-02-12"))
    assert "-3 ACME {2024-02-12} @ 80.00 USD" in investor.text


def test_a_split_keeps_each_lots_date_and_cost_and_a_repeat_changes_nothing(investor, tmp_path_factory, monkeypatch):
    source = table("2025-06-13,Stock Split,ACME,40,,,", "2025-06-16,Sell,ACME,31,30.00,,930.00")
    investor.reconcile(source, apply="all")
    assert investor.lots() == {("2024-02-12", 23.3333): 29}
    written = investor.text
    monkeypatch.setenv("LEDGER_AGENTS_HOME", str(tmp_path_factory.mktemp("other")))
    investor.ledger = type(investor.workspace).open().at(investor.main)
    assert {line.status for line in investor.reconcile(source, apply="all").lines} == {"known"}
    assert investor.text == written


def test_a_fund_bought_for_a_round_sum_balances_exactly(investor):
    investor.reconcile(table("2025-06-16,Buy,ACME,1.234,81.04,,-100.00"), apply="sure")
    assert "1.234 ACME {{100.00 USD}}" in investor.text


def test_fees_go_into_the_cost_where_the_ledger_puts_them_there(investor):
    apart = "{50.00 USD}\n  Expenses:Commissions  5.00 USD"
    investor.main.write_text(HISTORY.replace(apart, "{50.00 # 5.00 USD}"))
    investor.reconcile(table("2025-06-16,Buy,ACME,2,80.00,4.00,-164.00"), apply="sure")
    assert investor.lots()["2025-06-16", 82] == 2


def test_a_security_is_found_by_its_isin_and_keeps_the_currency_of_its_lots(investor):
    investor.type_in('\n2020-01-01 commodity ACME\n  isin: "US00100ACM14"\n')
    text = "Date,Type,ISIN,Shares,Price (USD),Exchange rate,Fees,Amount (EUR)\n"
    text += "2025-06-16,Sell,US00100ACM14,2,88.00,1.10,2.00,158.00\n"
    investor.reconcile(Source("euros.csv", text.encode(), CASH), apply="all")
    assert investor.lots()["2024-01-10", 50] == 8
    assert investor.balance("Income:Gains") == "-86.00"


def test_a_new_security_waits_and_gets_its_accounts_by_the_ledgers_pattern(investor):
    run = investor.reconcile(table(*BOLT, "2025-06-20,Dividend,BOLT,,,,1.00"), apply="sure")
    assert all("new-security" in rules_of(line) for line in run.lines)
    assert investor.text == HISTORY
    approve.approve_every(investor.ledger, "all", "ann")
    assert investor.text.count('open Assets:Broker:BOLT BOLT "FIFO"') == 1
    assert investor.balance("Income:Dividends:BOLT") == "-1.00"


def test_purchases_are_approved_in_any_order_and_a_sale_after_them(investor):
    investor.reconcile(table(*BOLT))
    first, second, sale = investor.the("Buys 4"), investor.the("Buys 2"), investor.the("Sells")
    investor.approve(second)
    with pytest.raises(Refusal, match=f"needs the lots of {first.id}"):
        investor.approve(sale)
    investor.approve(first)
    investor.approve(sale)
    assert investor.lots("BOLT") == {("2025-06-16", 30): 1}


def test_a_sure_sale_waits_with_a_purchase_that_is_held(investor):
    rows = "2025-06-13,Buy,ACME,5,80.00,,-450.00", "2025-06-16,Sell,ACME,22,80.00,,1760.00"
    assert [line.status for line in investor.reconcile(table(*rows), apply="sure").lines] == ["waiting", "waiting"]
    assert investor.text == HISTORY


def test_rejecting_a_purchase_blocks_the_sale_of_its_units(investor):
    investor.reconcile(table(*BOLT))
    approve.reject(investor.ledger, {investor.the("Buys 4").id: None}, "ann")
    approve.reject(investor.ledger, {investor.the("held 3 BOLT").id: None}, "ann")  # they were no opening lot
    assert (investor.the("Sell").status, rules_of(investor.the("Sell"))) == ("blocked", ["oversold"])


def test_a_purchase_cannot_be_undone_from_under_its_sale(investor):
    bought = investor.reconcile(table(*BOLT[:2]), apply="all").commit
    sold = investor.reconcile(table(BOLT[2], name="later.csv"), apply="all").commit
    with pytest.raises(Refusal, match="cannot be undone"):
        undo.undo(investor.ledger, bought, "ann")
    for commit in (sold, bought):
        undo.undo(investor.ledger, commit, "ann")
    assert investor.text == HISTORY


def typed(cash="-160.00", symbol="ACME"):
    return f'\n2025-06-14 * "Typed"\n  Assets:Broker:ACME  2 {symbol} {{{{{cash[1:]} USD}}}}\n  {CASH}  {cash} USD\n'


def test_a_typed_trade_is_cleared_and_another_security_for_the_same_sum_is_not(investor):
    investor.type_in(typed())
    run = investor.reconcile(table("2025-06-14,Buy,BOLT,2,80.00,,-160.00", "2025-06-16,Buy,ACME,2,80.00,,-160.00"))
    assert [line.action for line in run.lines] == ["new", "match"]


def test_a_trade_typed_with_another_sum_is_never_booked_twice(investor):
    investor.type_in(typed())
    [line] = investor.reconcile(table("2025-06-16,Buy,ACME,2,80.00,5.00,-165.00"), apply="all").lines
    assert (line.status, rules_of(line)) == ("waiting", ["may-be-typed"])
    investor.approve(investor.edit(investor.the("Buy"), unmatch=True))
    assert investor.lots()["2025-06-16", 80] == 2


def test_a_reinvestment_typed_without_cash_clears_both_of_its_lines(investor):
    investor.type_in(
        '\n2025-06-16 * "Drip"\n  Assets:Broker:ACME  0.15 ACME {80.00 USD}\n  Income:Dividends:ACME -12.00 USD\n'
    )
    run = investor.reconcile(ofx(event("REINVEST", TOTAL="-12.00", UNITS="0.15", UNITPRICE="80")), apply="sure")
    assert [(line.action, line.status) for line in run.lines] == [("match", "applied")] * 2
    assert investor.lots()["2025-06-16", 80] == 0.15


def test_a_deposit_and_the_banks_line_are_one_transfer(investor):
    bank = Source("bank.csv", b"Date,Description,Amount\n2025-06-13,TRANSFER TO BROKER,-700.00\n", "Assets:Bank")
    run = investor.reconcile(table("2025-06-16,Funds Received,,,,,700.00"), bank, apply="all")
    assert {line.action for line in run.lines} == {"transfer"}
    assert investor.balance("Assets:Bank") == "-5700.00"


def test_a_first_deposit_is_not_guessed_to_be_a_gain(investor):
    investor.main.write_text(NEW)
    trades = "2025-06-13,Buy (Cash),BOLT,8,50.00,,-400.00", "2025-06-18,Sell (Cash),BOLT,5,130.00,,650.00"
    source = table("2025-06-12,Funds Received (Cash),,,,,700.00", *trades)
    investor.reconcile(source)
    investor.approve(investor.the("Buy"), investor.the("Sell"))
    deposit = investor.reconcile(source, apply="all").lines[0]
    assert (deposit.status, rules_of(deposit)) == ("waiting", ["no-account"])
    assert investor.balance("Income:Broker:Gains") == "-400.00"


MERGER = f"""2025-06-16 * "Merger"
  {CASH}  1800.00 USD
  Assets:Broker:ACME  -20 ACME {{}} @ 90.00 USD
  Income:Gains  -600.00 USD
"""


@pytest.mark.parametrize("in_ledger", [True, False])
def test_a_merger_waits_by_itself_and_is_completed_by_hand(investor, in_ledger):
    rows = "2025-06-13,Dividend,ACME,,,,3.00", "2025-06-16,Cash Merger,ACME,-20,,,1800.00"
    run = investor.reconcile(table(*rows), apply="all")
    assert [(line.status, rules_of(line)) for line in run.lines] == [("applied", []), ("waiting", ["cannot-book"])]
    if in_ledger:
        investor.type_in("\n" + MERGER)
    else:
        investor.edit(investor.the("Merger"), text=MERGER)
    approve.approve_every(investor.ledger, "all", "ann")
    assert (investor.lots(), investor.waiting()) == ({}, [])


def test_an_opening_lots_cost_is_asked_for_and_its_sale_waits_for_it(investor):
    investor.main.write_text(NEW)
    investor.reconcile(ofx(event("SELLSTOCK", UNITS=-4, UNITPRICE=80, TOTAL=320), [6], "420.00"), apply="all")
    assert "{" not in investor.text
    assert rules_of(investor.the("Sell")) == ["needs-earlier"]
    investor.edit(investor.the("held 10 ACME"), cost="450", bought="2021-03-01")
    approve.approve_every(investor.ledger, "all", "ann")
    assert investor.lots() == {("2021-03-01", 45): 6}
    assert investor.balance("Income:Broker:Gains") == "-140.00"
    assert "6 ~ 0 ACME" in investor.text


def test_units_that_are_transferred_out_keep_their_lots(investor):
    investor.type_in("2020-01-01 open Assets:Other\n")
    investor.reconcile(ofx(event("TRANSFER", UNITS=12, TFERACTION="OUT")), apply="all")
    investor.approve(investor.edit(investor.the("Transfer"), account="Assets:Other"))
    assert (investor.lots(), investor.balance("Assets:Other")) == (OLD_LOTS, "12")


@pytest.mark.parametrize(("units", "agrees"), [(20, True), (21, False)])
def test_holdings_are_asserted_only_when_they_agree_and_prices_are_offered(investor, units, agrees):
    [account] = investor.reconcile(ofx(positions=[units], cash="3809.00"), apply="sure").accounts
    assert [(each.security, each.broker_units, each.book_units) for each in account.holdings] == [("ACME", units, 20)]
    assert (account.proved, "balance Assets:Broker:ACME" in investor.text) == (agrees, agrees)
    investor.approve(investor.the("prices"))
    assert "2025-06-30 price ACME 80.00 USD" in investor.text


@pytest.mark.parametrize(
    ("posting", "rule"),
    [("Assets:Broker:ACME -2 ACME @ 60.00 USD", "missing-cost"), ("Assets:Bank -2 ACME {60.00 USD}", "oversold")],
)
def test_the_reviewer_blocks_what_beancount_lets_pass_by_the_lots(investor, posting, rule):
    document = propose.propose(investor.ledger, f'2024-04-02 * "Sale"\n  {posting}\n  {CASH} 120.00 USD\n', True, "ann")
    assert (document.verdict, rule in rules_of(document)) == ("block", True)


def test_apply_all_leaves_a_change_to_a_booked_gain_to_a_person(investor):
    [line] = investor.reconcile(table("2024-01-05,Buy,ACME,2,40.00,,-80.00"), apply="all").lines
    assert (line.status, "changed-gains" in rules_of(line)) == ("waiting", True)
    investor.approve(investor.the("Buy"))
    assert investor.balance("Income:Gains") == "-20.00"


def test_the_sample_investor_reconciles_in_cash_and_in_every_holding(investor):
    folder = bundled("sample_ledgers") / "investor"
    investor.main.write_text((folder / "main.beancount").read_text())
    source = Source("october.ofx", next(folder.rglob("*.ofx")).read_bytes(), CASH)
    [account] = investor.reconcile(source, apply="all").accounts
    assert (account.proved, len(account.holdings)) == (True, 3)
    assert investor.lots("FERN") == {("2026-04-14", 48): 16}


def test_withdrawing_a_statement_takes_out_its_trades_prices_and_assertions(investor):
    investor.main.write_text(NEW)
    buy, sale = (
        event("BUYSTOCK", 12, UNITS=5, UNITPRICE=80, TOTAL=-400),
        event("SELLSTOCK", UNITS=-2, UNITPRICE=90, TOTAL=180),
    )
    investor.reconcile(ofx(buy + sale, [3], "-220.00"), apply="all")
    assert investor.lots() == {("2025-06-12", 80): 3}
    withdraw.withdraw(investor.ledger, withdraw.listed(investor.ledger)[0].id, "ann", written=True)
    assert investor.text.strip() == NEW.strip()


def test_an_account_statement_in_two_currencies_books_its_trade_fee_and_exchange(investor):
    text = """Date,Time,Product,ISIN,Description,FX,Change,,Balance,
15-06-2025,18:00,,,"Transfer to your cash account: 9,00 EUR",,,,EUR,"9,00"
15-06-2025,18:00,CASH ACCOUNT,NL00CASHACCT,Cash Sweep Transfer,,EUR,"-9,00",EUR,"0,00"
14-06-2025,16:55,BOLT INC,US00BOLT0019,Zmiana,"1,1000",USD,"99,00",USD,"0,00"
14-06-2025,16:55,BOLT INC,US00BOLT0019,Zmiana,,EUR,"-90,00",EUR,"9,00"
14-06-2025,16:55,BOLT INC,US00BOLT0019,Transaction fee,,EUR,"-1,00",EUR,"99,00"
14-06-2025,16:55,BOLT INC,US00BOLT0019,"Buy 8 Bolt 500 Inc@12,375 USD",,USD,"-99,00",USD,"-99,00"
"""
    investor.main.write_text(NEW)
    run = investor.reconcile(Source("account.csv", text.encode(), CASH), apply="all")
    assert sorted(line.action for line in run.lines if line.status == "applied") == ["new"] * 4 + ["transfer"] * 2
    assert investor.lots("US00BOLT0019") == {("2025-06-14", 12.375): 8}
    assert investor.balance("Expenses:Broker:Commissions") == "1.00"


@pytest.mark.parametrize(("units", "agrees"), [(22, True), (23, False)])
def test_a_tables_holdings_are_compared_with_the_books(investor, units, agrees):
    source = table("2025-06-16,Buy,ACME,2,80.00,,-160.00")
    held = f"Investment,Symbol,Shares,Price,Value\nAcme,ACME,{units},81.00,{81 * units}\nCASH,,9,1,9\n\n"
    [account] = investor.reconcile(source.replace(data=held.encode() + source.data), apply="sure").accounts
    assert [(each.security, each.broker_units, each.book_units) for each in account.holdings] == [("ACME", units, 22)]
    assert ("balance Assets:Broker:ACME" in investor.text) == agrees


def test_a_fee_that_is_paid_in_units_is_a_sale_at_that_days_price(investor):
    fee = event("TRANSFER", MEMO="Plan fee", UNITS="-0.5", TFERACTION="OUT", UNITPRICE=80)
    investor.type_in("2020-01-01 open Expenses:Broker:Fees\n")
    investor.reconcile(ofx(fee), apply="all")
    assert (investor.balance("Expenses:Broker:Fees"), investor.balance("Income:Gains")) == ("40.00", "-25.00")


@pytest.mark.parametrize(("approved", "gains"), [(["Buys 0.5", "Buys 2"], "-25.00"), (["Buys 0.5"], "-20.00")])
def test_a_backdated_purchase_frees_a_written_gain_once_a_person_has_seen_it(investor, approved, gains):
    investor.main.write_text(HISTORY.replace("  Income:Gains\n", "  Income:Gains  -10.00 USD  ; mine\n"))
    before = investor.text
    rows = "2024-01-04,Buy,ACME,0.5,30.00,,-15.00", "2024-01-05,Buy,ACME,2,40.00,,-80.00"
    lines = investor.reconcile(table(*rows), apply="all").lines
    assert [(line.status, "changed-gains" in rules_of(line)) for line in lines] == [("waiting", True)] * 2
    assert investor.text == before
    said = [change for entry in investor.the("Buys 0.5").entries for change in entry.changes]
    assert said == ["takes -10.00 USD off Income:Gains, for Beancount to work out"]
    commits = [investor.approve(investor.the(words)).commit for words in approved]
    assert "  Income:Gains  ; mine\n" in investor.text
    assert investor.balance("Income:Gains") == gains
    for commit in reversed(commits):
        undo.undo(investor.ledger, commit, "ann")
    assert investor.text == before


def test_an_older_statement_can_follow_a_sale_that_was_written_from_a_newer(investor):
    investor.main.write_text(NEW)
    investor.reconcile(table(*BOLT[1:2], "2025-06-18,Sell,BOLT,2,40.00,,80.00"), apply="all")
    before = investor.text
    investor.reconcile(table("2025-05-13,Buy,BOLT,4,25.00,,-100.00", name="may.csv"), apply="all")
    investor.approve(investor.the("Buys 4"))
    assert investor.lots("BOLT") == {("2025-05-13", 25): 2, ("2025-06-16", 30): 2}
    assert investor.balance("Income:Broker:Gains") == "-30.00"
    withdraw.withdraw(
        investor.ledger, next(s.id for s in withdraw.listed(investor.ledger) if "may" in s.file), "ann", written=True
    )
    assert (investor.lots("BOLT"), investor.text.count("Buy")) == ({}, before.count("Buy"))


def test_a_sales_fee_is_an_expense_whether_or_not_a_free_purchase_was_approved_first(investor):
    investor.main.write_text(NEW)
    investor.reconcile(table(BOLT[0], "2025-06-18,Sell,BOLT,4,40.00,5.00,155.00"))
    investor.approve(investor.the("Buys"))
    investor.approve(investor.the("Sells"))
    assert (investor.balance("Expenses:Broker:Commissions"), investor.balance("Income:Broker:Gains")) == (
        "5.00",
        "-60.00",
    )


@pytest.mark.parametrize(
    ("earlier", "written", "gain"),
    [("{59.5238 USD}", "-12 ACME {59.52381 USD", "245.71"), ("{50.00 USD}", "-2 ACME {70.00 USD", "320.00")],
)
def test_without_a_booking_method_a_sale_is_at_the_average_or_by_lots_as_before(investor, earlier, written, gain):
    investor.main.write_text(HISTORY.replace('"FIFO"', '"NONE"').replace("{} @", f"{earlier} @"))
    [line] = investor.reconcile(table(SALE), apply="all").lines
    assert (line.status, f"Gain: {gain} USD" in line.reason, written in investor.text) == ("applied", True, True)
    investor.reconcile(table("2025-07-14,Split,ACME,8,,,", name="july.csv"), apply="all")
    assert sum(investor.lots().values()) == pytest.approx(16)


@pytest.mark.parametrize(
    ("first", "second", "new"),
    [
        ("ACME-2024-01-10", "ACME-2024-02-12", ["BOLT-2025-06-13", "BOLT-2025-06-16"]),
        ("lot 008", "lot 009", ["lot 010", "lot 011"]),
        ("acme-1", "acme-2", ["bolt-1", "bolt-2"]),
        ("gift", "bonus 2024", []),
    ],
)
def test_new_lots_are_labelled_as_the_ledger_labels_them(investor, first, second, new):
    text = HISTORY.replace("{50.00 USD}", f'{{50.00 USD, "{first}"}}').replace(
        "{70.00 USD}", f'{{70.00 USD, "{second}"}}'
    )
    investor.main.write_text(text)
    investor.reconcile(table(*BOLT[:2]))
    investor.approve(investor.the("Buys 2"))
    investor.approve(investor.the("Buys 4"))
    assert sorted(re.findall(r'BOLT {.*"(.*)"}', investor.text)) == new


def test_each_source_of_a_pension_has_its_own_accounts(investor):
    opening = "".join(
        f'2020-01-01 open Assets:Broker:{source}:{fund} {fund} "FIFO"\n2024-01-10 * "Buy"\n'
        f"  Assets:Broker:{source}:{fund}  2 {fund} {{{cost} USD}}\n  {CASH}\n"
        for source, fund, cost in (("PreTax", "ACME", "50.00"), ("Match", "ACME", "60.00"), ("PreTax", "BOLT", "9.00"))
    )
    investor.main.write_text(NEW + opening)
    text = """Date,Type,Source,Symbol,Shares,Price,Amount
2025-06-13,Buy,Employee Pre-Tax,ACME,3,80.00,-240.00
2025-06-13,Sell,Employer Match,ACME,1,80.00,80.00
2025-06-13,Buy,Employer Match,BOLT,4,10.00,-40.00
"""
    investor.reconcile(Source("plan.csv", text.encode(), CASH), apply="all")
    names = "PreTax:ACME", "Match:ACME", "PreTax:BOLT", "Match:BOLT"
    assert [investor.balance(f"Assets:Broker:{name}") for name in names] == ["5", "1", "2", "4"]
    assert investor.balance("Income:Broker:Gains") == "-20.00"


def test_a_security_with_another_isin_is_not_found_by_its_name(investor):
    investor.type_in('\n2020-01-01 commodity ACME\n  isin: "US00100ACM14"\n  name: "Acme"\n')
    text = "Date,Type,Name,ISIN,Shares,Price,Amount\n2025-06-16,Buy,Acme,US00100ACM22,2,8.00,-16.00\n"
    investor.reconcile(Source("classes.csv", text.encode(), CASH), apply="all")
    assert investor.lots() == OLD_LOTS
    assert investor.lots("US00100ACM22") == {("2025-06-16", 8): 2}
