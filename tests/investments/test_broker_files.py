"""Invented exports in the styles of several countries' brokers."""

import os
from pathlib import Path

import pytest

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.statements.read import read_source
from ledger_agents.statements.saved_answers import SavedAnswers
from tests.investments.helpers import CASH, event, ofx, table

LAYOUTS = {
    "British, with debits, credits and pence": (
        """Trade date,Settlement date,Type,Epic,Investment,Quantity,Price (p),Dealing charge,Stamp duty,Debit,Credit
14/05/2025,16/05/2025,Purchase,OAKL,Oakley Income plc,200,312.50,9.95,3.13,£638.08,
19/05/2025,21/05/2025,Sale,OAKL,Oakley Income plc,50,320.00,9.95,,,£150.05
23/05/2025,23/05/2025,Dividend,OAKL,Oakley Income plc,,,,,,£6.00
27/05/2025,27/05/2025,Management fee,,,,,,,£3.75,""",
        ["buy OAKL 200 -638.08", "sell OAKL -50 150.05", "dividend OAKL 0 6.00", "fee None 0 -3.75"],
    ),
    "German, with no signs": (
        """Buchungstag;Geschäftsart;Wertpapier;ISIN;Stück;Kurs;Kurswert;Provision;Steuern;Ausmachender Betrag;Währung
02.05.2025;Einzahlung;;;;;;;;2.000,00;EUR
05.05.2025;Kauf;Lindner AG;DE000LND0017;12;101,50;1.218,00;4,90;;1.222,90;EUR
19.05.2025;Verkauf;Lindner AG;DE000LND0017;2;110,00;220,00;4,90;3,10;212,00;EUR
21.05.2025;Ausschüttung;Lindner AG;DE000LND0017;10;1,20;12,00;;3,16;8,84;EUR
30.05.2025;Depotgebühr;;;;;;;;1,50;EUR""",
        [
            "deposit None 0 2000.00",
            "buy Lindner AG 12 -1222.90",
            "sell Lindner AG -2 212.00",
            "dividend Lindner AG 0 8.84",
            "fee None 0 -1.50",
        ],
    ),
    "French, with a bond": (
        """Date opération;Opération;Valeur;Code ISIN;Quantité;Cours;Coupon couru;Frais;Montant net
13/05/2025;ACHAT COMPTANT;OBLIG RIVE 3%;FR00RIVE0031;2 000;98,50 %;12,30;5,00;-1 987,30
20/05/2025;VENTE COMPTANT;MISTRAL SA;FR00MIST0012;3;41,20;;1,99;121,61
22/05/2025;COUPON;OBLIG RIVE 3%;FR00RIVE0031;;;;;60,00""",
        ["buy OBLIG RIVE 3% 2000 -1987.30", "sell MISTRAL SA -3 121.61", "interest OBLIG RIVE 3% 0 60.00"],
    ),
    "a pension, whose amounts follow its units": (
        """Date,Investment,Source,Transaction Type,Amount,Shares,Share Price
05/15/2025,Target 2055 Fund,Pre-Tax,Contribution,"$400.00",12.903,$31.00
05/28/2025,Target 2055 Fund,Pre-Tax,Dividend,$6.20,0.200,$31.00
05/30/2025,Target 2055 Fund,Pre-Tax,Recordkeeping Fee,($3.10),-0.100,$31.00""",
        [
            "buy Target 2055 Fund 12.903 -400.00",
            "dividend Target 2055 Fund 0 6.20",
            "buy Target 2055 Fund 0.2 -6.20",
            "fee Target 2055 Fund 0 -3.10",
            "sell Target 2055 Fund -0.1 3.10",
        ],
    ),
    "proceeds before commission": (
        """Symbol,Date/Time,Quantity,T. Price,Proceeds,Comm/Fee
BOLT,"2025-05-14, 10:31:07",10,20.50,-205.00,-1.00
BOLT,"2025-05-20, 15:02:44",-4,22.00,88.00,-1.02""",
        ["buy BOLT 10 -206.00", "sell BOLT -4 86.98"],
    ),
    "prices in another currency": (
        """Action,Time,ISIN,No. of shares,Price / share,Currency (Price / share),Exchange rate,Total,Currency (Total)
Market buy,2025-05-14 14:30:02,US00BOLT0019,2.5,110.00,USD,1.10,250.00,EUR
Dividend (Ordinary),2025-05-20 09:00:00,US00BOLT0019,2.5,0.44,USD,1.10,1.00,EUR""",
        ["buy US00BOLT0019 2.5 -250.00", "dividend US00BOLT0019 0 1.00"],
    ),
    "an unknown language": (
        """Päivä;Tapahtuma;Tunnus;Hinta;Määrä;Kulut;Yhteensä
14.05.2025;Osto;KIVI;12,40;30;3,00;-375,00
19.05.2025;Myynti;KIVI;13,10;10;3,00;128,00""",
        ["buy KIVI 30 -375.00", "sell KIVI -10 128.00"],
    ),
    "a sweep, an option and a split in two rows": (
        """Date,Activity,Symbol,Quantity,Price,Amount
2025-05-13,Sweep in,MMFXX,,,-90.00
2025-05-14,Buy,BOLT250620C00020000,1,1.50,-150.00
2025-05-15,Reverse Split,BOLT,-40,,
2025-05-15,Reverse Split,BOLT,4,,""",
        ["buy MMFXX 90.00 -90.00", "other BOLT250620C00020000 1 -150.00", "split BOLT -36 0.00", "note BOLT 0 0.00"],
    ),
    "units and price in a sentence": (
        "Date,Description,Symbol,Amount\n2025-05-13,Bought 12 Bolt Inc @ 20.25,BOLT,-243.00",
        ["buy BOLT 12 -243.00"],
    ),
    "short codes beside tickers": (
        "Date,Code,Ticker,Units,Price,Money In,Money Out\n13 May 2025,B,BOLT,3,10.00,,30.00\n"
        "14 May 2025,S,BOLT,1,11.00,11.00,",
        ["buy BOLT 3 -30.00", "sell BOLT -1 11.00"],
    ),
    "a commission beside the total of the fees": (
        """Date,Action,Symbol,Quantity,Price,Total fees,Amount,Commission,FX fee
2025-05-13,Buy,BOLT,20,254.00,19.00,-5099.00,19.00,
2025-05-14,Sell,BOLT,5,284.50,22.00,1400.50,19.00,3.00""",
        ["buy BOLT 20 -5099.00", "sell BOLT -5 1400.50"],
    ),
    "reinvestments without units": (
        """Date,Type,Symbol,Shares,Price,Amount
2025-05-30,Dividend,MMFXX,0.00000,1.0,12.51
2025-05-30,Reinvestment,MMFXX,0.00000,1.0,-12.51
2025-05-30,Dividend,BOLT,0.00000,1.0,4.00
2025-05-30,Reinvestment,BOLT,,,-4.00""",
        ["dividend MMFXX 0 12.51", "buy MMFXX 12.51 -12.51", "dividend BOLT 0 4.00", "other BOLT 0 -4.00"],
    ),
    "a money fund that the balance counts as cash": (
        """Date,Action,Symbol,Quantity,Price,Amount,Cash Balance
2025-05-13,Buy,BOLT,2,10.00,-20.00,80.00
2025-05-30,Dividend,MMFXX,,,0.30,80.30
2025-05-30,Reinvestment,MMFXX,0.3,1,-0.30,80.30""",
        ["buy BOLT 2 -20.00", "dividend MMFXX 0 0.30", "note MMFXX 0 0.00"],
    ),
    "a money fund that the balance leaves out": (
        """Date,Action,Symbol,Quantity,Price,Amount,Cash Balance
2025-05-13,Buy,BOLT,2,10.00,-20.00,80.00
2025-05-30,Dividend,MMFXX,,,0.30,80.30
2025-05-30,Reinvestment,MMFXX,0.3,1,-0.30,80.00""",
        ["buy BOLT 2 -20.00", "dividend MMFXX 0 0.30", "buy MMFXX 0.3 -0.30"],
    ),
    "holdings before the activity": (
        """Account Number,Investment Name,Symbol,Shares,Share Price,Total Value,
555,BOLT INC,BOLT,3,11.00,33.00,
555,MONEY FUND,MMFXX,70.5,unpriced,70.5,
2025-05-31

Account Number,Trade Date,Transaction Type,Investment Name,Symbol,Shares,Share Price,Net Amount,
555,2025-05-13,Buy,BOLT INC,BOLT,3.00000,10.0,-30.0,""",
        ["buy BOLT 3 -30.00"],
    ),
    "a report in sections": (
        """Statement,Header,Field Name,Field Value
Statement,Data,Period,"May 1, 2025 - May 31, 2025"
Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price,Proceeds,Comm/Fee
Trades,Data,Order,Stocks,USD,BOLT,"2025-05-14, 10:31:07",10,20.5,-205,-1
Trades,Data,Order,Stocks,USD,BOLT,"2025-05-20, 15:02:44",-4,22,88,-1.02
Trades,Data,ClosedLot,Stocks,USD,BOLT,2025-05-14,4,20.6,,
Trades,SubTotal,,Stocks,USD,BOLT,,6,,-117,-2.02
Trades,Data,Order,Equity and Index Options,USD,BOLT 20JUN25 25 C,"2025-05-21, 09:00:00",1,1.1,-110,0
Corporate Actions,Header,Asset Category,Currency,Report Date,Date/Time,Description,Quantity,Proceeds,Value
Corporate Actions,Data,Stocks,USD,2025-05-29,"2025-05-28, 20:25:00",BOLT(US00BOLT0019) Split 2 for 1,6,0,0
Deposits & Withdrawals,Header,Currency,Settle Date,Description,Amount
Deposits & Withdrawals,Data,USD,2025-05-13,Electronic Fund Transfer,500
Deposits & Withdrawals,Data,Total,,,500
Dividends,Header,Currency,Date,Description,Amount
Dividends,Data,USD,2025-05-22,BOLT(US00BOLT0019) Cash Dividend USD 0.40 per Share,2.4
Withholding Tax,Header,Currency,Date,Description,Amount,Code
Withholding Tax,Data,USD,2025-05-22,BOLT(US00BOLT0019) Cash Dividend USD 0.40 per Share - US Tax,-0.36,
Change in Dividend Accruals,Header,Currency,Symbol,Date,Quantity,Gross Amount,Net Amount
Change in Dividend Accruals,Data,USD,BOLT,2025-05-22,6,-2.4,-2.04""",
        [
            "deposit None 0 500.00",
            "buy BOLT 10 -206.00",
            "sell BOLT -4 86.98",
            "other BOLT 20JUN25 25 C 1 -110.00",
            "dividend BOLT 0 2.40",
            "tax BOLT 0 -0.36",
            "split BOLT 6 0.00",
        ],
    ),
    "trades in words, with no column for securities": (
        """date,transaction,description,amount,balance
2025-05-13,CONT,Contribution,500.00,500.00
2025-05-14,BUY,BOLT - Bolt 500 Fund: Bought 4.0000 shares (executed at 2025-05-13),-81.00,419.00
2025-05-15,SELL,BOLT - Bolt 500 Fund: Sold 1.5 shares at $22.00 per share,33.00,452.00
2025-05-16,DIV,BOLT - Bolt 500 Fund: Cash dividend on 2.5 shares at 0.40,1.00,453.00""",
        ["deposit None 0 500.00", "buy BOLT 4 -81.00", "sell BOLT -1.5 33.00", "dividend BOLT 0 1.00"],
    ),
    "a table of cash whose trades a second table repeats": (
        """Date,Details,Amount,Balance
13/05/2025,Deposit,900.00,900.00
14/05/2025,Bought 20 Oakley Funds plc,-625.00,275.00
Date,Investment,Details,Quantity,Price,Cost
16/05/2025,Oakley Income (OAKL),,20,31.25,625.00""",
        ["deposit None 0 900.00", "buy OAKL 20 -625.00"],
    ),
    "pence, and a name before the figures": (
        """Trade date,Reference,Description,Unit cost (p),Quantity,Value (£)
14/05/2025,B71,Oakley Income 20 @ 312.5,312.5,20,-62.50
19/05/2025,S72,Oakley Income 5 @ 320,320,5,16.00""",
        ["buy Oakley Income 20 -62.50", "sell Oakley Income -5 16.00"],
    ),
    "a purchase that is taken back, and an order that is cancelled": (
        """Datum;Status;Typ;ISIN;Stück;Kurs;Betrag
13.05.2025;Ausgeführt;Kauf;DE000LND0017;2;100,00;200,00
14.05.2025;Ausgeführt;Kauf;DE000LND0017;-2;100,00;-200,00
15.05.2025;Abgelehnt;Kauf;DE000LND0017;3;100,00;300,00""",
        ["buy DE000LND0017 2 -200.00", "other DE000LND0017 -2 200.00"],
    ),
    "options under the share's ticker, and a change of name": (
        """Date,Instrument,Description,Trans Code,Quantity,Price,Amount
2025-05-13,BOLT,Bolt Inc,Buy,2,20.00,-40.00
2025-05-14,BOLT,BOLT 6/20/2025 Put $18.00,Buy,1,1.10,-110.04
2025-05-15,BOLT,Contract,Sell,1,1.30,129.96
2025-05-16,BOLT,New name,Sell,2,20.00,0.00""",
        ["buy BOLT 2 -40.00", "other BOLT 1 -110.04", "other BOLT -1 129.96", "other BOLT 2 0.00"],
    ),
    "a letter for the side, and units with another decimal mark": (
        """Data;Descrizione;Isin;Segno;Quantita;Prezzo;Controvalore
13/05/2025;Compravendita titoli;IT00LAGO0015;A;2.5;10,40;26,00
14/05/2025;Compravendita titoli;IT00LAGO0015;V;1;11,50;11,50""",
        ["buy IT00LAGO0015 2.5 -26.00", "sell IT00LAGO0015 -1 11.50"],
    ),
    "a value that explains a dividend better than the cash does": (
        """Datum;Type;Isin;Aantal;Koers;Waarde;Bedrag
13-05-2025;Storting;;0;0,00;0,00;250,00
14-05-2025;Koop;NL00DUIN0013;2;80,00;160,00;-160,00
15-05-2025;Dividend;NL00DUIN0013;2;1,00;2,00;1,70""",
        ["deposit None 0 250.00", "buy NL00DUIN0013 2 -160.00", "dividend NL00DUIN0013 0 1.70"],
    ),
    "splits in two rows without signs, and a corporate action": (
        """Date,Category,Type,Symbol,Quantity,Price,Amount
2025-05-13,Events,Split out,BOLT,10,,
2025-05-13,Events,Split in,BOLT,40,,
2025-05-14,Events,Split,ACME,10,,
2025-05-14,Events,Split,ACME,20,,
2025-05-15,Corporate actions,Redeem,FERN,2,5.00,10.00""",
        ["split BOLT 30 0.00", "note BOLT 0 0.00", "other ACME 10 0.00", "other ACME 20 0.00", "other FERN 2 10.00"],
    ),
    "a report with a single section for everything": (
        """Statement,Header,Field Name,Field Value
Statement,Data,Title,History
History,Header,Date,Description,Type,Symbol,Quantity,Price,Commission,Net Amount
History,Data,2025-05-13,Bolt Inc,Buy,BOLT,2,10.00,-1.00,-21.00
History,Data,2025-05-14,Bolt Inc,Dividend,BOLT,-,-,-,0.40""",
        ["buy BOLT 2 -21.00", "dividend BOLT 0 0.40"],
    ),
    "a letter, units and a ticker in the text": (
        "Date,Details,Debit,Credit\n13/05/2025,B 10 BOLT @ 9.50,95.00,\n14/05/2025,S 4 BOLT @ 10.00,,40.00",
        ["buy BOLT 10 -95.00", "sell BOLT -4 40.00"],
    ),
    "shares that are opened and closed, and a payment in lieu": (
        """Date,Action,Symbol,Instrument Type,Quantity,Price,Amount
2025-05-13,BUY_TO_OPEN,BOLT,Equity,2,10.00,-20.00
2025-05-14,SELL_TO_OPEN,ACME,Equity,2,10.00,20.00
2025-05-15,Payment In Lieu Of Dividend,BOLT,Equity,,,0.40""",
        ["buy BOLT 2 -20.00", "other ACME 2 20.00", "dividend BOLT 0 0.40"],
    ),
    "cash alone": (
        "Date,Action,Symbol,Quantity,Price,Amount\n2025-05-13,Bank Interest,,,,0.42\n2025-05-14,Wire,,,,-20.00",
        ["interest None 0 0.42", "deposit None 0 -20.00"],
    ),
}


def reading_of(source):
    return read_source(source, None, SavedAnswers(Path(os.environ["LEDGER_AGENTS_HOME"]), ""))


def lines_of(source):
    [statement] = reading_of(source).statements
    return statement.lines


def summary(lines):
    return [f"{x.trade.kind} {x.trade.security} {x.trade.units:f} {x.amount:f}" for x in lines]


@pytest.mark.parametrize(("text", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_layout_is_read_and_proved_with_no_settings(text, expected):
    lines = lines_of(Source("export.csv", text.encode() + b"\n", CASH))
    assert summary(lines) == expected
    assert not any(line.findings for line in lines)


def test_a_fuel_cards_quantities_and_prices_are_no_trades():
    text = "Date,Description,Product,Quantity,Unit price,Amount\n2025-05-13,Purchase Hill Road,Diesel,40,1.50,-60.00\n"
    assert [line.trade for line in lines_of(Source("fuel.csv", text.encode(), CASH))] == [None]


def test_a_bank_line_that_buys_shares_does_not_make_a_brokers_file():
    text = "Date,Text,Amount,Balance\n2025-05-13,Bought 3 shares (BOLT),-60.00,40.00\n2025-05-14,Bakery,-4.00,36.00\n"
    assert [line.trade for line in lines_of(Source("bank.csv", text.encode(), CASH))] == [None, None]


@pytest.mark.parametrize(
    ("columns", "cells", "tax", "is_held"),
    [
        ("Tax,Currency (Tax),Exchange rate", "1.50,USD,1.25", "1.20", False),
        ("Tax,Currency (Tax),Exchange rate", "1.50,USD,Not available", "0", True),
        ("Tax,Currency (Tax),Exchange rate", "1.50,EUR,1.25", "1.50", False),
        ("Gross dividend,Net dividend,Tax percentage,Tax amount", "10.00,8.50,15,1.50", "1.20", False),
    ],
)
def test_tax_that_is_withheld_in_another_currency_is_converted_or_held(columns, cells, tax, is_held):
    text = f"Date,Action,Ticker,Shares,Price,Total (EUR),{columns}\n2025-05-13,Buy,BOLT,10,30.00,300.00\n"
    text += f"2025-05-20,Dividend,BOLT,10,1.00,6.80,{cells}\n"
    line = lines_of(Source("export.csv", text.encode(), CASH))[1]
    assert (str(line.amount), str(line.trade.tax), bool(line.findings)) == ("6.80", tax, is_held)


def test_fees_that_no_column_lists_are_worked_out_and_held():
    text = "Date,Event,Symbol,Amount\n2025-05-13,Buy 3 @ 40.00 USD,BOLT:xnas,-122.50\n"
    [line] = lines_of(Source("export.csv", text.encode(), CASH))
    assert (summary([line]), str(line.trade.fees), len(line.findings)) == (["buy BOLT 3 -122.50"], "2.50", 1)


def test_the_securitys_currency_is_not_that_of_converted_cash():
    text = "Date,Event,Symbol,Instrument currency,Amount,Conversion rate\n2025-05-13,Dividend,BOLT,EUR,2.20,1.10\n"
    assert lines_of(Source("export.csv", text.encode(), CASH))[0].currency == ""


GERMAN_REPORT = """Statement,Header,Feldname,Feldwert
Statement,Data,Period,"May 1, 2025 - May 31, 2025"
Positionen,Header,DataDiscriminator,Währung,Konto,Symbol,Menge,Einstandskurs,Schlusskurs,Wert
Positionen,Data,Summary,USD,K1,BOLT,10,20.6,21,210
Positionen,Data,Lot,USD,K1,BOLT,10,20.6,21,210
Transaktionen,Header,DataDiscriminator,Kategorie,Währung,Konto,Symbol,Datum/Zeit,Menge,Kurs,Erlös,Prov./Gebühr
Transaktionen,Data,Order,Aktien,USD,K1,BOLT,"2025-05-14, 10:31:07",10,20.5,-205,-1
Transaktionen,Header,DataDiscriminator,Kategorie,Währung,Konto,Symbol,Datum/Zeit,Menge,Kurs,Erlös,Provision in EUR
Transaktionen,Data,Order,Devisen,USD,K1,EUR.USD,"2025-05-13, 09:00:00",-200,1.1,220,-2
Quellensteuer,Header,Währung,Konto,Datum,Beschreibung,Betrag
Quellensteuer,Data,USD,K2,2025-05-22,BOLT(US00BOLT0019) Bardividende,-0.36
Quellensteuer,Data,Gesamt,,,,-0.36
"""


def test_a_report_in_another_language_gives_each_account_its_currencies_and_holdings():
    statements = reading_of(Source("report.csv", GERMAN_REPORT.encode(), CASH)).statements
    found = {(s.number, s.currency): [f"{x.trade and x.trade.kind} {x.amount}" for x in s.lines] for s in statements}
    assert found == {
        ("K1", "EUR"): ["None -200.00", "fee -2.00"],
        ("K1", "USD"): ["None 220.00", "buy -206.00"],
        ("K2", "USD"): ["tax -0.36"],
    }
    [position] = [position for statement in statements for position in statement.positions or ()]
    assert f"{position.date} {position.units} {position.security} {position.price}" == "2025-05-31 10 BOLT 21.00 USD"


def test_qif_gives_trades_income_and_the_transfers_that_pay_for_them():
    records = [
        "NBuyX|YBolt Inc|I20.25|Q4|O1.00|T82.00|L[Checking]",
        "NReinvLg|YBolt Inc|I20|Q0.1|T2.00",
        "NSell|YBolt Inc|I25|Q1|T25.00",
        "NMiscExp|T3.00",
        "NStkSplit|YBolt Inc|Q20",
        "NRtrnCap|YBolt Inc|T5.00",
    ]
    text = "!Type:Security|NBolt Inc|SBOLT|TStock|^|!Type:Invst|" + "".join(f"D5/13/2025|{r}|^|" for r in records)
    lines = lines_of(Source("quicken.qif", text.replace("|", "\n").encode(), CASH))
    assert summary(lines) == [
        *("buy BOLT 4 -82.00", "deposit None 0 82.00", "distribution BOLT 0 2.00", "buy BOLT 0.1 -2.00"),
        *("sell BOLT -1 25.00", "fee None 0 -3.00", "split BOLT 0 0.00", "other BOLT 0 5.00"),
    ]
    assert lines[6].trade.ratio == 2


def test_a_trade_that_does_not_add_up_is_held_alone():
    wrong, right = lines_of(table("2025-06-13,Buy,ACME,10,5.00,1.00,-61.00", "2025-06-16,Buy,ACME,2,5.00,1.00,-11.00"))
    assert "10 at 5.00" in wrong.findings[0].message
    assert not right.findings


def test_a_deposit_without_its_amount_is_held():
    [line, _] = lines_of(table("2025-06-13,Deposit,,,,,n/a", "2025-06-16,Buy,ACME,2,5.00,1.00,-11.00"))
    assert "has no amount" in line.findings[0].message


def test_a_refund_among_charges_that_the_amount_leaves_out_is_held():
    lines = lines_of(table("2025-06-13,Buy,ACME,10,5.00,1.00,50.00", "2025-06-16,Sell,ACME,2,5.00,-1.00,10.00"))
    assert [len(line.findings) for line in lines] == [0, 1]


def test_the_worth_of_distributed_shares_is_no_income():
    text = """Date,Action,Symbol,Type,Quantity,Price,Amount
2025-05-13,YOU BOUGHT,BOLT,Cash,8,500.00,-4000.00
2025-05-20,DISTRIBUTION,BOLT,Shares,72,,3650.40
2025-05-27,DISTRIBUTION,BOLT,Cash,80,,8.00
"""
    lines = lines_of(Source("export.csv", text.encode(), CASH))
    assert summary(lines) == ["buy BOLT 8 -4000.00", "split BOLT 72 0.00", "dividend BOLT 0 8.00"]
    assert "3650.40 is taken to be their worth" in lines[1].findings[0].message


def test_a_section_that_is_not_read_is_named():
    text = LAYOUTS["a report in sections"][0] + "\nGrants,Header,Date,Amount\nGrants,Data,2025-05-23,9.00\n"
    [warning] = reading_of(Source("export.csv", text.encode(), CASH)).warnings
    assert '"Grants"' in warning


def test_a_table_below_another_is_read_by_its_own_header():
    text = """Date,Action,Symbol,Quantity,Price,Amount
2025-05-13,Buy,BOLT,3,10.00,-30.00
Plan,Fund name,Shares,Price,Total value
Pension,Target 2055,10.0,40.0,400.0
Date,Activity,Symbol,Price,Shares,Fees,Amount
2025-05-14,Buy,ACME,40.00,10,1.00,-401.00
"""
    statements = reading_of(Source("export.csv", text.encode(), CASH)).statements
    lines = [line for statement in statements for line in statement.lines]
    assert summary(lines) == ["buy BOLT 3 -30.00", "buy ACME 10 -401.00"]


def test_a_trade_with_a_bad_date_is_refused_by_its_row():
    with pytest.raises(Refusal, match='row 3: "soon" is not a date'):
        lines_of(table("2025-06-13,Buy,ACME,10,5.00,,-50.00", "soon,Buy,ACME,2,5.00,,-10.00"))


def test_ofx_gives_a_reinvestment_as_its_income_and_its_purchase():
    source = ofx(event("REINVEST", INCOMETYPE="CGLONG", TOTAL="-12.00", UNITS="0.150", UNITPRICE="80"))
    assert summary(lines_of(source)) == ["distribution ACME 0 12.00", "buy ACME 0.15 -12.00"]


def test_a_bonds_price_is_for_one_unit_and_leaves_out_its_interest():
    [line] = lines_of(ofx(event("BUYDEBT", UNITS=5000, UNITPRICE="99.1", TOTAL="-4975.00", ACCRDINT="20.00")))
    assert (str(line.trade.price), str(line.trade.value(line.amount))) == ("0.991", "4955.00")
