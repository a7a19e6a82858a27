"""A broker's table is trusted only as far as its arithmetic, its balances and known words go."""

import pytest

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.statements.file import FileContext, StatementFile
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.table.read import read_tables
from tests.investments.helpers import CASH, rules_of, table
from tests.investments.test_broker_files import LAYOUTS, lines_of, reading_of, summary

BUY = "2025-06-13,Buy,ACME,10,5.00,1.00,-51.00"
START = "Date,Action,Symbol,Quantity,Price"


def export(*rows, **answers):
    return Source("export.csv", "\n".join([*rows, ""]).encode(), CASH, answers=answers)


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("Receive,ACME,2,5.00,,-10.00", "no known word for what it does. It is read as a purchase"),
        ("Reward,ACME,0.01,,,", "no known word for what it does. It is read as a split"),
        ("Lending,ACME,,,,0.40", "no known word for what it does. It is read as a dividend"),
        ("Forex,GBP.USD,2,1.25,,-2.50", "names a currency exchange"),
        ("Buy,ACME,2,5.00,,", "gives no cash"),
        ("Contribution,ACME,500,,,500.00", "units but no price"),
        ("Buy,ACME,2,5.00,,10.00", "the other sign"),
        ("Fee,ACME,0.2,,,-30.00", "0.2 units, which are not booked"),
        ("Deposit,,,,2.00,100.00", "charges of 2.00, which are not booked"),
        ("Withdrawal,,,,,100.00", "is read as money that comes in"),
        ("Dividend,ACME,,,,-4.00", "is read as money that goes out"),
        ("Dividend after tax $1.20,ACME,,,,4.00", "names a tax of 1.20"),
        ("Dividend reversal,ACME,,,,4.00", "take a payment back"),
    ],
)
def test_a_row_that_nothing_bears_out_is_held_alone(row, problem):
    *right, odd = lines_of(
        table(BUY, BUY, "2025-06-14,Interest,,,,,1.00", "2025-06-15,Fee,,,,,-1.00", f"2025-06-16,{row}")
    )
    assert problem in odd.findings[0].message
    assert not any(line.findings for line in right)


def test_a_running_balance_bears_out_an_unknown_word_for_a_trade_and_a_refund():
    rows = f"{BUY},49.00", "2025-06-16,Autoplan,ACME,2,5.00,,-10.00,39.00", "2025-06-17,Fee,,,,,1.00,40.00"
    assert not any(line.findings for line in lines_of(export(f"{START},Fees,Amount,Balance", *rows)))


def test_a_word_in_a_securitys_name_does_not_explain_an_unknown_action():
    rows = f"{BUY},Acme", "2025-06-16,Adjustment,HDF,,,,3.00,High Dividend Fund"
    assert [len(x.findings) for x in lines_of(export(f"{START},Fees,Amount,Description", *rows))] == [0, 1]


def test_units_without_a_price_still_pay_a_fee_and_reinvest_a_dividend():
    rows = "2025-06-13,Oak Fund,Contribution,100.00,4.000", "2025-06-16,Oak Fund,Dividend,2.60,0.100"
    lines = lines_of(export("Date,Investment,Type,Amount,Shares", *rows, "2025-06-17,Oak Fund,Fee,-1.30,-0.050"))
    assert summary(lines)[1:] == [
        *("dividend Oak Fund 0 2.60", "buy Oak Fund 0.1 -2.60", "fee Oak Fund 0 -1.30", "sell Oak Fund -0.05 1.30")
    ]


GUESSED = {
    'figures in "Duty"': (f"{START},Amount,Duty", "2025-06-13,Buy,ACME,10,5.00,-50.00,0.25"),
    'figures in "Net amount"': (f"{START},Principal,Net amount", "2025-06-13,Buy,ACME,10,5.00,-50.00,-54.95"),
    "no column gives the cash": (START, "2025-06-13,Buy,ACME,10,5.00"),
    'on top of "Value"': (f"{START},Value,Fees", "2025-06-13,Buy,ACME,10,5.00,50.00,1.00"),
    "to be after charges": (f"{START},Tax,Amount", "2025-06-13,Dividend,ACME,,,1.50,10.00"),
    "to be those held": (f"{START},Amount", "2025-06-13,Dividend,ACME,0.5,25.00,12.50"),
    "the account's currency": (f"{START},Amount,Exchange rate", "2025-06-13,Buy,ACME,10,5.00,-40.00,1.25"),
    "prices are converted": (f"{START},Amount (EUR),Exchange rate", "2025-06-13,Buy,ACME,10,5.00,-40.00,1.25"),
    '"Osto" is taken to mean buy': tuple(LAYOUTS["an unknown language"][0].splitlines()),
    'to be named in "Segment"': (
        "Date,Action,Segment,Paper,Shares,Price,Amount",
        "2025-06-13,Buy,Spot,Acme,2,5,-10.00",
    ),
    "a deposit with units": (f"{START},Amount", "2025-06-13,Deposit,ACME,10,5.00,50.00"),
    '"Working" in "Status"': (f"{START},Amount,Status", "2025-06-13,Buy,ACME,10,5.00,-50.00,Working"),
    'and not "Trade date"': (f"{START},Amount,Trade date", "2025-08-30,Buy,ACME,10,5.00,-50.00,2025-06-13"),
    'the section "Grants"': (
        LAYOUTS["a report in sections"][0],
        *("Grants,Header,Date,Amount", "Grants,Data,2025-05-23,9.00"),
    ),
}


@pytest.mark.parametrize(("guess", "rows"), GUESSED.items(), ids=GUESSED)
def test_a_layout_that_rests_on_a_guess_is_held_and_shows_its_reading(guess, rows):
    [finding] = reading_of(export(*rows)).statements[0].findings
    assert guess in finding.message
    assert "Read as: date=" in finding.message


def test_a_sheet_of_dated_amounts_that_is_not_read_holds_the_layout():
    sheets = [f"{START},Fees,Amount", BUY], ["Paid,Text,Sum", "2025-06-20,Dividend,4.00"]
    grids = [[Row(number, row.split(",")) for number, row in enumerate(rows, 1)] for rows in sheets]
    [assessment] = read_tables(grids, FileContext(StatementFile("book.xlsx", b"", {}))).assessments
    assert assessment.reason == 'the sheet that starts "Paid" is left out'


def test_most_layouts_are_not_held():
    held = {name for name, (text, _) in LAYOUTS.items() if reading_of(export(text)).assessment.outcome == "held"}
    assert held == {
        "an unknown language",
        "pence, and a name before the figures",
        "a table of cash whose trades a second table repeats",
        "a letter for the side, and units with another decimal mark",
    }


def test_approving_a_line_confirms_its_guess_and_no_other(investor):
    def hand_in(month, status="Executed"):
        source = export(f"{START},Status", f"2025-0{month}-13,Buy,ACME,{month},5.00,{status}")
        return rules_of(investor.reconcile(source.replace(name=f"{month}.csv"), apply="sure").lines[0])

    assert hand_in(5) == ["statement-reading"]
    assert len(investor.lots()) == 2
    investor.approve(investor.the("Buys 5"))
    assert hand_in(6) == []
    assert len(investor.lots()) == 4
    assert hand_in(7, "Working") == ["statement-reading"]
    assert len(investor.lots()) == 4


def test_named_columns_replace_the_guess():
    rows = f"{START},Value,Duty,Settled for", "2025-06-13,Buy,ACME,10,5.00,-50.00,0.25,-50.25"
    [statement] = reading_of(export(*rows, columns="amount=Settled for,tax=Duty")).statements
    assert (summary(statement.lines), str(statement.lines[0].trade.tax)) == (["buy ACME 10 -50.25"], "0.25")
    assert not statement.findings
    with pytest.raises(Refusal, match="Its columns are: 1 Date, 2 Action"):
        reading_of(export(*rows, columns="amount=Cash"))


def test_a_printed_total_proves_the_lines_or_shows_a_missing_row():
    assert reading_of(table(BUY, "Total,,,,,,-51.00")).assessment.outcome == "proved"
    [finding] = reading_of(table(BUY, "Total,,,,,,-61.00")).statements[0].findings
    assert "has a total of 61.00, but its lines come to 51.00" in finding.message


def test_cash_without_a_date_is_not_dropped():
    with pytest.raises(Refusal, match="amount in row 3 that is no line, balance or total"):
        reading_of(table(BUY, ",,,,,,-7.00"))


def test_a_spreadsheets_day_numbers_are_dates():
    lines = lines_of(table("45821,Buy,ACME,10,5.00,,-50.00", "45824.625,Sell,ACME,2,5.00,,10.00"))
    assert [str(line.date) for line in lines] == ["2025-06-13", "2025-06-16"]
