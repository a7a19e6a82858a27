"""The current accounts of the fifth batch from Britain, Ireland, Australia, India and South Africa."""

import textwrap

from tests.statements.pdfs.furniture import (
    across,
    block,
    bought,
    box,
    count,
    ends_day,
    eve,
    footers,
    heading,
    money_in,
    money_out,
    room,
    sides,
    small_print,
    style,
    sums,
    table,
    with_new_days,
)
from tests.statements.pdfs.generator import HEIGHT, Layout, number


def british_with_payment_type_codes(sheet, month):
    balance_of, pounds = style(signs="{} D|{}"), style(signs="£{} D|£{}")
    out, into = sums(month)
    block(sheet, 40, 50, "Aldermoor Bank", 17)
    block(
        sheet, 400, 45, "Contact tel 03457 960 417|Text phone 03457 960 418|used by deaf or speech impaired customers"
    )
    block(sheet, 400, 100, "Your Statement", 14)
    block(sheet, 60, 125, "Mr Callum J Thackery|Flat 3, 62 Orchard Terrace|Leeds|LS6 2PD", 9)
    box(
        sheet,
        370,
        -555,
        130,
        "Account Summary|Opening Balance|Payments In|Payments Out|Closing Balance|Arranged Overdraft Limit",
        "",
        pounds(month.opening),
        pounds(into),
        pounds(out),
        pounds(month.closing),
        "£1,500.00",
    )
    block(sheet, 40, 215, f"{month.start.day} {month.start:%B %Y} to {month.end.day} {month.end:%B %Y}", 10)
    across(
        sheet,
        (40, 300, 380, 480),
        "Account Name|Sortcode|Account Number|Sheet Number",
        "Mr Callum James Thackery",
        "40-71-26",
        month.number,
        "214",
    )
    heading(sheet, "Your Bank Account details")
    row = table(
        sheet,
        (40, 98, 128, -400, -475, -555),
        "Date|Payment type and details||Paid out|Paid in|Balance",
        again="Your Bank Account details",
    )
    row(f"{eve(month):%d %b %y}", "", "BALANCE BROUGHT FORWARD", "", "", balance_of(month.opening))
    balance = month.opening
    for index, (move, new_day) in enumerate(with_new_days(month.moves)):
        if turned := sheet.y > HEIGHT - 125:
            row("", "", "BALANCE CARRIED FORWARD", "", "", balance_of(balance))
            sheet.new_page()
            row("", "", "BALANCE BROUGHT FORWARD", "", "", balance_of(balance))
        date = f"{move.date:%d %b %y}" * (new_day or turned)
        figures = (*sides(move), balance_of(move.balance) * ends_day(month, move))
        if move.cheque:
            row(date, "DD", move.text, *figures)
        elif money_in(move):
            row(date, "CR", move.text, *figures)
        else:
            row(date, "VIS" if index % 2 else ")))", move.text)
            row("", "", "LEEDS", *figures, space=1.2)
        balance = move.balance
    row(f"{month.end:%d %b %y}", "", "BALANCE CARRIED FORWARD", "", "", balance_of(month.closing))
    heading(sheet, "Information about the Financial Services Compensation Scheme")
    sheet.row((40, "Your deposit is eligible for protection under the Financial Services Compensation Scheme (FSCS)."))
    row = table(
        sheet,
        (40, -260, 310, -555),
        "Credit Interest Rates|AER variable|Arranged Overdraft Interest Rates|EAR variable",
    )
    row("Credit interest is not paid", "", "up to £25", "0.00%")
    row("", "", "over £25", "39.90%")
    footers(sheet, "Aldermoor Bank plc, 33 Corn Exchange Street, Leeds LS1 7BR")


def irish_with_balance_forward_and_margin_notes(sheet, month):
    def day(date):
        return f"{date.day} {date:%b %Y}"

    def notes(y):
        sheet.put(475, y, "Interest Rate", 7)
        for index, line in enumerate(
            (
                "Lending @ 11.85%",
                "",
                "This is an eligible deposit",
                "under the Deposit",
                "Guarantee Scheme.",
                "",
                "Overdrawn balances",
                "are marked dr",
            ),
            1,
        ):
            if line:
                sheet.put(475, y + 9 * index, line, 7)

    balance_of = style(".", "{}dr|{}")
    block(sheet, 40, 50, "Bank of Corrib", 17)
    block(sheet, 330, 45, "Statement of Account|Personal Bank Account", 11)
    box(
        sheet,
        330,
        430,
        85,
        "Branch|National Sort Code|Telephone|Account Name|Account Number|Date of Statement|Statement Number",
        "18 Quay Lane, Galway",
        "93-71-42",
        "091 555 417",
        "AOIFE M KILBRIDE",
        f"{month.number[:5]}-{month.number[5:]}",
        day(month.end),
        "87",
    )
    block(sheet, 60, 105, "MS AOIFE M KILBRIDE|4 CNOC NA GREINE|ORANMORE|CO GALWAY", 9)
    block(
        sheet,
        40,
        182,
        f"IBAN: IE29 CORB 9371 42{month.number[:2]} {month.number[2:6]} {month.number[6:]} (BIC: CORBIE2D)",
    )
    notes(216)
    row = table(
        sheet,
        (40, 100, -330, -390, -460),
        "Date|Details|Debit €|Credit €|Balance €",
        again="Statement of Account, Personal Bank Account",
    )
    row(day(eve(month)), "BALANCE FORWARD", "", "", balance_of(month.opening))
    balance = month.opening
    for index, (move, new_day) in enumerate(with_new_days(month.moves)):
        if turned := sheet.y > HEIGHT - 110:
            sheet.new_page()
            notes(sheet.y + 13)
            row(day(move.date), "BALANCE FORWARD", "", "", balance_of(balance))
        prefix = "" if money_in(move) else "D/D " if move.cheque else ("VDP-", "VDC-")[index % 2]
        row(
            day(move.date) * (new_day or turned),
            prefix + move.text,
            *sides(move, "."),
            balance_of(move.balance) * ends_day(month, move),
        )
        if money_in(move) or move.cheque:
            row("", f"IE{move.date:%y%m%d}{41720931 + 37 * index}", space=1.15)
        balance = move.balance
    sheet.y = max(sheet.y, 300)
    small_print(
        sheet,
        "Thank you for banking with us. Please check your statement and report any discrepancy to your branch. For "
        "important information about standard conditions, fees and charges, see our website.",
    )
    footers(sheet, "Bank of Corrib p.l.c. Registered in Ireland, No. 41729.")


def australian_with_cr_balances_and_reconciliation(sheet, month):
    balance_of, dollars = style(signs="${} DR|${} CR"), style(signs="${}|${}")
    out, into = sums(month)
    block(sheet, 40, 50, "Banksia Mutual Bank", 16)
    block(sheet, 350, 50, "Your Statement", 16)
    box(
        sheet,
        350,
        -555,
        72,
        "Statement|Account Number|Statement Period|Closing Balance|Enquiries",
        "46",
        f"06 4172 {month.number}",
        f"{month.start.day} {month.start:%b %Y} - {month.end.day} {month.end:%b %Y}",
        balance_of(month.closing),
        "13 4417",
    )
    block(sheet, 60, 105, "MISS T R OYELARAN|12/48 WATTLEBIRD PDE|COBURG VIC 3058", 9)
    sheet.y += 15
    heading(sheet, "Everyday Access")
    block(
        sheet,
        40,
        sheet.y + 14,
        "Enjoy the convenience of withdrawing what you need, when you need it. Your monthly account fee is waived "
        "when you|deposit at least $2,000 each calendar month.||Name: TEMI RUTH OYELARAN|"
        "Note: Please check that the entries listed on this statement are correct. If there are any errors, contact "
        "us immediately.",
    )
    row = table(
        sheet,
        (40, 75, -400, -470, -555),
        "Date|Transaction|Debit|Credit|Balance",
        again=f"Account Number 06 4172 {month.number}",
    )
    row(f"{month.start:%d %b}", f"{month.start:%Y} OPENING BALANCE", "", "", balance_of(month.opening))
    for move in month.moves:
        room(sheet, 4)
        if money_in(move):
            lines = [f"Direct Credit 141728 {move.text}", f"PAY {move.date:%d%m%y}"]
        elif move.cheque:
            lines = [f"Direct Debit 002217 {move.text}", f"6041{move.cheque}"]
        else:
            lines = [f"{move.text} COBURG VI AUS", "Card xx4417", f"Value Date: {bought(move):%d/%m/%Y}"]
        debit, credit = sides(move)
        for index, line in enumerate(lines):
            figures = (debit, credit and f"${credit}", balance_of(move.balance)) * (index == len(lines) - 1)
            row(f"{move.date:%d %b}" * (not index), line, *figures, space=1.15 if index else 1.8)
    row(f"{month.end:%d %b}", f"{month.end:%Y} CLOSING BALANCE", "", "", balance_of(month.closing), space=1.8)
    sheet.on_new_page = None
    across(
        sheet,
        (110, 200, 230, 310, 340, 425, 460),
        "Opening balance|-|Total debits|+|Total credits|=|Closing balance",
        balance_of(month.opening),
        "",
        dollars(out),
        "",
        dollars(into),
        "",
        balance_of(month.closing),
    )
    small_print(
        sheet,
        "Proceeds of cheques are not available until cleared. The date of a transaction may differ from the day on "
        "which you made it. If you have a complaint, call 1800 555 417.",
    )
    footers(sheet, "Banksia Mutual Bank Ltd ABN 41 087 417 209 AFSL and Australian credit licence 241729")


def indian_savings_with_upi_narrations(sheet, month):
    out, into = sums(month)
    block(sheet, 40, 50, "NILGIRI BANK", 16)
    block(
        sheet,
        40,
        90,
        "MR. ARJUN VENKATARAGHAVAN|FLAT 304 SAI RESIDENCY|7TH CROSS, JP NAGAR|BENGALURU 560078|KARNATAKA INDIA||"
        "Nomination : Registered",
    )
    box(
        sheet,
        340,
        420,
        55,
        "Account Branch|City|Phone no.|OD Limit|Currency|Cust ID|Account No|A/C Open Date|RTGS/NEFT IFSC",
        ": JP NAGAR",
        ": BENGALURU 560078",
        ": 1800 555 4417",
        ": 25,000.00",
        ": INR",
        ": 71204417",
        f": 501002{month.number}",
        ": 14/03/2013",
        ": NLGB0000417",
    )
    period = f"From : {month.start:%d/%m/%Y}     To : {month.end:%d/%m/%Y}"
    sheet.row((40, period), (280, "Statement of account"), space=3.5)
    sheet.size = 7
    row = table(
        sheet,
        (30, 66, 245, 322, -425, -490, -565),
        "Date|Narration|Chq./Ref.No.|Value Dt|Withdrawal Amt.|Deposit Amt.|Closing Balance",
        again=f"Account No : 501002{month.number}     {period}",
    )
    for index, move in enumerate(month.moves):
        room(sheet, 4)
        reference = f"{move.date:%y%j}{4172093 + 911 * index}"
        if money_in(move):
            text = f"NEFT CR-KVRB0001204-{move.text}-ARJUN VENKATARAGHAVAN-N{reference}"
        elif move.cheque:
            text = f"POS 416021XXXXXX4417 {move.text}"
        else:
            text = f"UPI-{move.text}-Q{41720 + index}@NLG-NLGB0MERUPI-{reference}-PAYMENT FROM PHONE"
        first, *rest = textwrap.wrap(text, 38)
        row(
            f"{move.date:%d/%m/%y}",
            first,
            reference.zfill(16),
            f"{move.date:%d/%m/%y}",
            *sides(move),
            number(move.balance),
            space=1.9,
        )
        for line in rest:
            row("", line, space=1.3)
    heading(sheet, "STATEMENT SUMMARY :-")
    across(
        sheet,
        (60, 160, 230, 300, 390, 480),
        "Opening Balance|Dr Count|Cr Count|Debits|Credits|Closing Bal",
        number(month.opening),
        f"{count(month, money_out)}",
        f"{count(month, money_in)}",
        number(out),
        number(into),
        number(month.closing),
    )
    small_print(
        sheet,
        "This is a computer generated statement and does not require signature. Contents of this statement will be "
        "considered correct if no error is reported within 30 days of receipt. Closing balance includes funds "
        "earmarked for hold and uncleared funds.",
    )
    footers(
        sheet,
        "NILGIRI BANK LIMITED. Registered Office: Nilgiri House, Race Course Road, Coimbatore 641018",
        "Page No .: {}",
    )


def south_african_with_accrued_charges_and_notices(sheet, month):
    balance_of = style(signs="{} Dr|{} Cr")
    out, into = sums(month)
    block(sheet, 40, 50, "Karoo National Bank", 16)
    block(
        sheet,
        380,
        45,
        "P O Box 4417, Rosebank, 2121|Universal Branch Code 250417|Lost Cards 087-555-9406|"
        "Bank VAT Registration Number 4210417209",
    )
    block(sheet, 60, 100, "MS NOMVULA P DLAMANE|17 PROTEA CRESCENT|RANDPARK RIDGE|2169", 9)
    block(
        sheet,
        330,
        125,
        f"Gold Cheque Account : 624{month.number}|Tax Invoice/Statement Number : 112|"
        f"Statement Period : {month.start:%d %B %Y} to {month.end:%d %B %Y}|Statement Date : {month.end:%d %B %Y}",
    )
    box(
        sheet,
        40,
        -210,
        185,
        "Statement Balances|Opening Balance|Closing Balance|Total VAT (ZAR)",
        "",
        balance_of(month.opening),
        balance_of(month.closing),
        "0.00",
    )
    box(sheet, 235, -380, 185, "Bank Charges|Service Fees|Cash Deposit Fees|Other Fees", "", "0.00", "0.00", "0.00")
    box(sheet, 405, -555, 185, "Interest Rate|Credit Rate|Debit Rate", "", "Tiered", "21.00%")
    heading(sheet, "Transactions in RAND (ZAR)")
    row = table(
        sheet,
        (40, 75, 275, -425, 427, -495, 497, -560),
        "|||||||Accrued",
        "Date|Description||Amount||Balance||Bank Charges",
        again="Transactions in RAND (ZAR)",
    )
    for move in month.moves:
        if money_in(move):
            text, reference = f"Magtape Credit {move.text}", ""
        elif move.cheque:
            text, reference = f"Internet Pmt To {move.text}", f"Inv {move.cheque}"
        else:
            text, reference = f"POS Purchase {move.text}", f"479012*4417 {bought(move):%d %b}"
        row(
            f"{move.date:%d %b}",
            text,
            reference,
            number(abs(move.amount)),
            "Cr" * money_in(move),
            number(abs(move.balance)),
            "Cr" * (move.balance > 0),
            "3.50" * bool(move.cheque),
        )
    row("", "Closing Balance", "", "", "", number(abs(month.closing)), "Cr" if month.closing > 0 else "Dr", space=2.2)
    heading(sheet, "Turnover for Statement Period")
    box(
        sheet,
        40,
        -300,
        sheet.y + 15,
        f"No. Credit Transactions {count(month, money_in)}|No. Debit Transactions {count(month, money_out)}",
        balance_of(into),
        balance_of(-out),
    )
    small_print(
        sheet,
        "Accrued bank charges will be debited in your next statement period. Please contact us within 30 days from "
        "your statement date should you wish to query an entry on this statement.",
    )
    footers(
        sheet,
        "Karoo National Bank Limited. Reg No. 1971/004417/06. An Authorised Financial Services and Credit Provider.",
    )


OVERSEAS = [
    # The Irish one ends on its last row's balance, with no closing balance or totals.
    Layout(draw.__name__, draw, closes=draw is not irish_with_balance_forward_and_margin_notes)
    for draw in (
        british_with_payment_type_codes,
        irish_with_balance_forward_and_margin_notes,
        australian_with_cr_balances_and_reconciliation,
        indian_savings_with_upi_narrations,
        south_african_with_accrued_charges_and_notices,
    )
]
