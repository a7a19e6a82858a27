"""An invented statement in each format: 900.00 comes in on 14 May 2025, and 18.40 goes out the next day."""

import datetime as dt
import io

import openpyxl
import xlwt

from tests.statements.helpers import zipped

CSV = """\
Account:;77-120034
Opening balance;100,00

Booking date;Value date;Payee;Purpose;Debit;Credit;Balance;Currency;Status
15.05.2025;15.05.2025;Larch Bakery;"rolls; cake";18,40;;981,60;EUR;Booked
14.05.2025;14.05.2025;Quill Works;Salary;;900,00;1.000,00;EUR;Booked
"""

OFX = """\
OFXHEADER:100

<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>EUR<BANKACCTFROM><ACCTID>77120034</BANKACCTFROM><BANKTRANLIST>
<STMTTRN><TRNTYPE>CREDIT<DTPOSTED>20250514233000[-8:PST]<TRNAMT>900.00<FITID>A1<NAME>Quill Works</STMTTRN>
<STMTTRN><TRNTYPE>CHECK<DTPOSTED>20250515<DTUSER>20250512<TRNAMT>-18.40<FITID>A1<CHECKNUM>311
<NAME>Larch &amp; Co<MEMO>rolls < cake<ORIGCURRENCY><CURRATE>0.92<CURSYM>USD</ORIGCURRENCY></STMTTRN>
</BANKTRANLIST><LEDGERBAL><BALAMT>981.60<DTASOF>20250520</LEDGERBAL><AVAILBAL><BALAMT>1.00</AVAILBAL>
</STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>
"""

QIF = "!Type:Bank\nD5/14'25\nT900.00\nPQuill Works\n^\n"
QIF += "D5/15'25\nT-18.40\nPLarch Bakery\nN311\nSFood\n$-10.00\nSGifts\n$-8.40\n^\n"

MT940 = """\
:20:STATEMENT
:25:77120034
:28C:5/1
:60F:C250513EUR100,00
:61:2505140514CR900,NTRFNONREF//B0514
:86:166?00TRANSFER?20Sal?21ary?32Quill Works
:61:250515D18,40NCHK311
:86:Larch
Bakery
:62F:C250515EUR981,60
-
"""


def camt_entry(amount, side, day, more="", status="<Sts>BOOK</Sts>"):
    dates = f"<BookgDt><Dt>2025-05-{day}</Dt></BookgDt>"
    return f'<Ntry><Amt Ccy="EUR">{amount}</Amt><CdtDbtInd>{side}</CdtDbtInd>{status}{dates}{more}</Ntry>\n'


def camt(*entries):
    def balance(code, amount):
        kind = f"<Tp><CdOrPrtry><Cd>{code}</Cd></CdOrPrtry></Tp>"
        return f'<Bal>{kind}<Amt Ccy="EUR">{amount}</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2025-05-15</Dt></Dt></Bal>'

    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08">'
        "<BkToCstmrStmt><Stmt><Acct><Id><IBAN>DE00000000000077120034</IBAN></Id></Acct>"
        f"{balance('PRCD', '100.00')}{balance('CLBD', '981.60')}{''.join(entries)}</Stmt></BkToCstmrStmt></Document>"
    )


_BAKERY = "<NtryDtls><TxDtls><RltdPties><Cdtr><Pty><Nm>Larch Bakery</Nm></Pty></Cdtr></RltdPties></TxDtls></NtryDtls>"
CAMT = camt(
    camt_entry("900.00", "CRDT", 14, "<AddtlNtryInf>Quill Works</AddtlNtryInf>"),
    camt_entry("18.40", "DBIT", 15, _BAKERY),
)

HTML = """<html><body><table><tr><td colspan="3">Movements</td></tr><tr><th>Date</th><th>Text</th><th>Amount</th></tr>
<tr><td>14 May 2025</td><td>Quill<br>Works</td><td>900.00</td></tr>
<tr><td>15 May 2025</td><td>Larch Bakery</td><td>-18.40</td></tr></table></body></html>"""

BLOCKS = "Date: 14/05/2025\nText: Quill Works\nAmount: 900.00\n\nDate: 15/05/2025\nText: Larch\nAmount: -18.40\n"

ROWS = [
    ["Date", "Text", "Amount"],
    [dt.datetime(2025, 5, 14, 9, 30), "Quill Works", 900],
    [dt.date(2025, 5, 15), "Larch Bakery", -18.1 - 0.3],
]


def xlsx(rows=ROWS, far_cell=None):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Your statement"])
    sheet = book.create_sheet("Lines")
    for row in rows:
        sheet.append(row)
    if far_cell:
        sheet[far_cell] = 1
    book.save(buffer)
    return buffer.getvalue()


def xls(rows=ROWS):
    book, buffer = xlwt.Workbook(), io.BytesIO()
    sheet, dated = book.add_sheet("Lines"), xlwt.easyxf(num_format_str="MM/DD/YY")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell, dated if isinstance(cell, dt.date) else xlwt.XFStyle())
    book.save(buffer)
    return buffer.getvalue()


def ods(repeat_rows=1, repeat_cells=1):
    def row(*cells, rows=1, each=1):
        cell = f'<table:table-cell table:number-columns-repeated="{each}" office:value-type="string"><text:p>'
        content = "".join(f"{cell}{text}</text:p></table:table-cell>" for text in cells)
        return f'<table:table-row table:number-rows-repeated="{rows}">{content}</table:table-row>'

    spaces = (f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    rows = row("Date", "Text", "Amount") + row("2025-05-14", "Quill Works", "900.00")
    rows += row("2025-05-15", "Larch Bakery", "-18.40", rows=repeat_rows, each=repeat_cells)
    rows += '<table:table-row table:number-rows-repeated="1048000">'
    rows += '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
    sheet = f'<office:spreadsheet><table:table table:name="Lines">{rows}</table:table></office:spreadsheet>'
    content = (
        f"<office:document-content {' '.join(spaces)}><office:body>{sheet}</office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


TEXTS = {"CSV": CSV, "OFX": OFX, "QIF": QIF, "MT940": MT940, "CAMT": CAMT, "HTML": HTML, "labelled": BLOCKS}
FILES = {name: text.encode() for name, text in TEXTS.items()}
FILES |= {"XLSX": xlsx(), "XLS": xls(), "ODS": ods()}
FILES |= {"CAMT.053, zipped": zipped({"a/may.xml": CAMT, "__MACOSX/._may.xml": "x"})}
