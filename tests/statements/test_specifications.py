"""The parts of each format's specification that few banks use."""

from decimal import Decimal

import pytest

from ledger_agents.domain.entries import Money
from tests.statements.helpers import amounts, days, numbers, read, rules, statement, zipped


def ofx(*transactions, head="", after="", number="4411"):
    rows = "".join(f"<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>20250514{tags}</STMTTRN>" for tags in transactions)
    body = f"<CURDEF>USD<ACCTID>{number}<BANKTRANLIST>{rows}</BANKTRANLIST>"
    return f"{head}<OFX><STMTTRNRS><STMTRS>{body}</STMTRS></STMTTRNRS>{after}</OFX>"


def camt(details, more="", declaration=""):
    entry = f'<Amt Ccy="EUR">8.00</Amt><CdtDbtInd>CRDT</CdtDbtInd>{more}<BookgDt><Dt>2025-05-14</Dt></BookgDt>'
    entry += f"<NtryDtls><TxDtls>{details}</TxDtls></NtryDtls>"
    return f"{declaration}<Document><BkToCstmrStmt><Stmt><Ntry>{entry}</Ntry></Stmt></BkToCstmrStmt></Document>"


@pytest.mark.parametrize(
    ("tag", "booked", "abroad"), [("CURRENCY", "-12.50", "-10.00"), ("ORIGCURRENCY", "-10.00", "-8.00")]
)
def test_an_ofx_amount_is_foreign_under_currency_and_converted_under_origcurrency(tag, booked, abroad):
    (line,) = statement(ofx(f"<TRNAMT>-10.00<NAME>Inn<{tag}><CURRATE>1.25<CURSYM>GBP</{tag}>")).lines
    assert (line.amount, line.currency, line.original) == (Decimal(booked), "USD", Money(Decimal(abroad), "GBP"))


def test_an_ofx_loan_is_read_and_a_payment_with_interest_is_held():
    payments = "".join(
        f"<LOANSTMTTRN><LOANTRNTYPE>PAYMENT<DTPOSTED>20250514<TRNAMT>90.00{parts}</LOANSTMTTRN>"
        for parts in ("", "<LOANTRNAMT><PRINAMT>70.00<INTAMT>20.00</LOANTRNAMT>")
    )
    text = f"<OFX><LOANSTMTRS><CURDEF>USD<LOANACCTID>808<LOANTRANLIST>{payments}</LOANTRANLIST></LOANSTMTRS></OFX>"
    found = statement(text, "Liabilities:Loan")
    assert (found.number, amounts(found), found.lines[0].description) == ("808", numbers("90 90"), "PAYMENT")
    assert [rules(line) for line in found.lines] == [[], ["statement-reading"]]


def test_an_ofx_error_for_another_account_is_shown():
    error = "<STMTTRNRS><STATUS><CODE>2004<SEVERITY>ERROR<MESSAGE>Account closed</STATUS></STMTTRNRS>"
    (warning,) = read(ofx("<TRNAMT>-1.00", after=error)).warnings
    assert "error 2004 Account closed" in warning


@pytest.mark.parametrize("encoding", ["cp1250", "utf-8"])
def test_an_ofx_header_names_the_code_page_unless_the_bytes_are_utf8(encoding):
    text = ofx("<TRNAMT>-1.00<NAME>ČAJ", head="OFXHEADER:100\nCHARSET:1250\n\n")
    assert statement(text.encode(encoding)).lines[0].description == "ČAJ"


def test_an_xml_declaration_names_the_encoding():
    text = camt("<AddtlTxInf>Čaj 3</AddtlTxInf>", declaration='<?xml version="1.0" encoding="ISO-8859-2"?>')
    assert statement(text.encode("iso-8859-2")).lines[0].description == "Čaj 3"


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(("cp1252", name) for name in ("BÄCKEREI LERCHE", "Crèmerie Noël", "AÇOUGUE SÃO BENTO", "Peña’s Deli")),
        *(("cp1251", "Аптека"), ("cp932", "給与振込 ①"), ("cp874", "ค่าธรรมเนียม"), ("cp949", "편의점 결제")),
        *(("utf-16", "Café"), ("utf-16-be", "Café"), ("utf-8-sig", "Café")),
    ],
)
def test_a_single_name_in_a_file_of_ascii_is_decoded(encoding, name):
    text = "Date,Text,Amount\n" + "2025-05-14,ORBIT BOOKS,-1.00\n" * 30 + f"2025-05-15,{name},-2.00\n"
    assert statement(text.encode(encoding)).lines[-1].description == name


@pytest.mark.parametrize("written", ["true", "1"])
def test_a_camt_reversal_names_the_party_that_was_paid(written):
    parties = "<RltdPties><Dbtr><Nm>Holder</Nm></Dbtr><Cdtr><Nm>Pool Club</Nm></Cdtr></RltdPties>"
    (line,) = statement(camt(parties, f"<RvslInd>{written}</RvslInd>")).lines
    assert (line.amount, line.counterparty) == (8, "Pool Club")


def test_a_camt_line_keeps_its_ultimate_party_and_structured_reference():
    details = "<RltdPties><Dbtr><Nm>Gateway</Nm></Dbtr><UltmtDbtr><Nm>Ida Fenn</Nm></UltmtDbtr></RltdPties>"
    details += "<RmtInf><Strd><CdtrRefInf><Ref>RF4471</Ref></CdtrRefInf></Strd></RmtInf>"
    assert statement(camt(details)).lines[0].description == "Gateway Ida Fenn RF4471"


@pytest.mark.parametrize("minute", ["13", "20", "21", "25", "28"])
def test_a_time_that_wraps_in_mt940_text_is_no_tag(minute):
    found = statement(f"""
        :20:A
        :25:4411
        :60F:C250513EUR9,00
        :61:250514D4,00NMSC
        :86:Paid at 09
        :{minute}:41 Fern Cafe
        :62F:C250514EUR5,00
    """)
    assert (found.number, found.closing_balance) == ("4411", 5) and "Fern Cafe" in found.lines[0].description


@pytest.mark.parametrize("kind", ["Payee", "Budget", "Invitem", "Template", "Memorized"])
def test_a_qif_list_holds_no_lines(kind):
    assert amounts(statement(f"!Type:{kind}\nNRent\nT-5.00\n^\n!Type:Bank\nD05/14/2025\nT-2.00\nPInn\n^\n")) == [-2]


@pytest.mark.parametrize("written", ["R01.05.14", "R1/5/14", "令和元年5月14日", "H31.5.14", "平成31年05月14日"])
def test_a_japanese_era_gives_the_year(written):
    assert days(statement(f"日付,摘要,金額\n{written},電気,-500\n")) == ["2019-05-14"]


def test_a_column_of_filler_does_not_hide_the_text():
    found = statement("Date,Action,Description,Amount\n2025-05-14,WATER BILL,No Description,-5.00\n")
    assert found.lines[0].description == "WATER BILL"


def test_each_file_of_a_zip_gives_what_it_gives_unzipped():
    files = {
        "a.ofx": ofx("<TRNAMT>4.00<NAME>Inn", "<TRNAMT>5.00<NAME>Bar").encode(),
        "b.ofx": ofx("<TRNAMT>-6.00<NAME>Inn").encode(),
        "c.csv": b"Date,Text,Amount,Balance\n2025-05-14,Inn,7.00,93.00\n2025-05-15,Bar,3.00,90.00\n",
        "d.csv": b"Zib,Vorn,Plek\n2025-05-14,Inn,-8.00\n",
    }

    def shown(statements):
        return [(each.lines, each.closing_balance, rules(each)) for each in statements]

    unzipped = shown(statement(content) for content in files.values())
    assert shown(read(zipped(files)).statements) == unzipped
    assert [found for _, _, found in unzipped] == [["statement-sign"], [], [], ["statement-reading"]]


@pytest.mark.parametrize(("header", "day"), [("Purchase date", "2025-05-16"), ("Transaction date", "2025-05-14")])
def test_a_value_date_is_nearer_to_the_booking_date_than_the_day_of_purchase(header, day):
    assert days(statement(f"{header},Value date,Text,Amount\n2025-05-14,2025-05-16,Inn,-5.00\n")) == [day]
