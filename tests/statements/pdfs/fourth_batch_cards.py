"""The fourth batch's cards in English."""

from decimal import Decimal

from tests.statements.pdfs.furniture import (
    across,
    block,
    box,
    due,
    footers,
    heading,
    money_in,
    money_out,
    room,
    small_print,
    style,
    sums,
    table,
)
from tests.statements.pdfs.generator import Layout, number

_DOLLARS = style(signs="-${}|${}")


def _minimum(month, floor):
    debt = max(-month.closing, Decimal(0))
    return round(min(debt, max(debt / 40, Decimal(floor))), 2)


def american_card_with_two_holders(sheet, month):
    def second(move):
        return money_out(move) and len(move.text) % 2 == 0

    def first(move):
        return money_out(move) and not second(move)

    out, into = sums(month)
    ending, least = f"7-{month.number[3:]}", _DOLLARS(_minimum(month, 40))
    holders = (("MORGAN T ELLERY", ending, first), ("ALEX ELLERY", "7-41017", second))
    block(sheet, 40, 45, "Corbel Arch Everyday Card", 14)
    block(sheet, 40, 62, f"MORGAN T ELLERY|Closing Date {month.end:%m/%d/%y}|Account Ending {ending}")
    box(
        sheet,
        40,
        -300,
        120,
        "New Balance|Minimum Payment Due|Payment Due Date",
        _DOLLARS(-month.closing),
        least,
        f"{due(month):%m/%d/%y}",
    )
    block(
        sheet,
        40,
        170,
        "Late Payment Warning: If we do not receive your Minimum Payment Due by|"
        f"the Payment Due Date of {due(month):%m/%d/%y}, you may have to pay a late fee of up to|"
        "$40.00 and your APRs may be increased to the Penalty APR of 29.99%.",
    )
    box(
        sheet,
        380,
        -555,
        105,
        "Account Summary|Previous Balance|Payments/Credits|New Charges|Fees|Interest Charged|"
        "New Balance|Credit Limit|Available Credit|Days in Billing Period",
        "",
        _DOLLARS(-month.opening),
        _DOLLARS(-into),
        f"+{_DOLLARS(out)}",
        "+$0.00",
        "+$0.00",
        _DOLLARS(-month.closing),
        "$45,000.00",
        _DOLLARS(45000 + month.closing),
        f"{(month.end - month.start).days + 1}",
    )
    block(
        sheet,
        40,
        660,
        "Payment Coupon|Do not staple or use paper clips||MORGAN T ELLERY|52 BIRCH HOLLOW RD|ALBANY NY 12203",
    )
    box(
        sheet,
        380,
        -555,
        660,
        "Payment Due Date|New Balance|Minimum Payment Due|Amount Enclosed",
        f"{due(month):%m/%d/%y}",
        _DOLLARS(-month.closing),
        least,
        "$ __________",
    )
    sheet.new_page()
    heading(sheet, "Payments and Credits")
    row = table(sheet, (40, 100, -555), "Detail|*Indicates posting date|Amount")
    for move in filter(money_in, month.moves):
        row(f"{move.date:%m/%d/%y}*", f"MORGAN T ELLERY    {move.text.upper()}", _DOLLARS(-move.amount))
    row("Total Payments and Credits", "", _DOLLARS(-into), space=2)
    heading(sheet, "New Charges")
    row = table(sheet, (40, -555), "Summary|Total")
    for name, card, wanted in holders:
        row(f"{name} {card}", f"${abs(month.total(wanted)):,.2f}")
    row("Total New Charges", _DOLLARS(out))
    for name, card, wanted in holders:
        if not any(map(wanted, month.true_moves)):
            continue
        heading(sheet, f"{name}   Card Ending {card}")
        row = table(sheet, (40, 100, 270, 370, -480, -555), "||||Foreign", "||||Spend|Amount", again="Detail Continued")
        for index, move in enumerate(filter(wanted, month.moves)):
            room(sheet, 3)
            abroad = index % 7 == 3
            place = (
                ("LISBOA", "PT", number(round(-move.amount * 92 / 100, 2), ".,")) if abroad else ("ALBANY", "NY", "")
            )
            row(f"{move.date:%m/%d/%y}", move.text.upper(), *place, _DOLLARS(-move.amount), space=2)
            row("", "MERCHANDISE" if abroad else f"518-555-01{index:02}", "", "", "Euro" * abroad, space=1.15)
    heading(sheet, f"{month.end:%Y} Fees and Interest Totals Year-to-Date")
    sheet.row((40, f"Total Fees in {month.end:%Y}"), (-555, "$95.00"))
    sheet.row((40, f"Total Interest in {month.end:%Y}"), (-555, "$0.00"))
    heading(sheet, "Interest Charge Calculation")
    row = table(
        sheet,
        (40, 170, -350, -460, -555),
        "|Transactions Dated|Annual|Balance Subject|Interest",
        "|From|Percentage Rate|to Interest Rate|Charge",
    )
    row("Purchases", "06/01/2015", "19.49% (v)", "$0.00", "$0.00")
    row("Cash Advances", "06/01/2015", "28.24% (v)", "$0.00", "$0.00")
    footers(sheet, f"Account Ending {ending}", "p. {}/{}")


def british_card_in_newspaper_columns(sheet, month):
    def lines():
        yield "", "Your previous balance", owed(month.opening), 2
        yield "", "Payments towards your account", pounds(into), 2.6
        for move in filter(money_in, month.moves):
            yield f"{move.date:%d %b}", move.text, pounds(move.amount), 1.8
        yield "", "How you've used your card", pounds(out), 2.6
        for index, move in enumerate(filter(money_out, month.moves)):
            abroad = index % 9 == 2
            yield f"{move.date:%d %b}", f"{move.text}, {'Lyon' if abroad else 'Norwich'}", pounds(-move.amount), 1.8
            if abroad:
                yield "", f"{number(round(-move.amount * 115 / 100, 2))} Euro at 1.15, no fee", "", 1.15
        yield "", "Interest and charges", "£0.00", 2.6
        yield "", "Your new balance", owed(month.closing), 2.6

    out, into = sums(month)
    pounds, owed = style(signs="£{}|£{}"), style(signs="£{}|£{} CR")
    block(sheet, 40, 45, "Your Yarecard statement", 15)
    block(sheet, 40, 85, "Ms R Adeyemi|31 Colman Close|Norwich|NR2 4DD")
    block(sheet, 330, 85, f"Issued on {month.end:%d %B %Y}|Card number 4929 00** **** {month.number[4:]}")
    heading(sheet, "At a glance")
    box(
        sheet,
        40,
        -280,
        165,
        "Your previous balance|Payments towards your account|Your new activity|Interest charged|Your new balance",
        owed(month.opening),
        pounds(into),
        pounds(out),
        "£0.00",
        owed(month.closing),
    )
    box(
        sheet,
        330,
        -555,
        165,
        "Minimum payment|Please pay by|Your credit limit|Estimated interest next month",
        pounds(_minimum(month, 5)),
        f"{due(month):%d %B %Y}",
        "£40,000.00",
        "£18.42",
    )
    small_print(
        sheet,
        "If you make only the minimum payment each month, it will take you longer and cost you more to "
        "clear your balance. Simple standard rate p.a.: 21.9% (24.2% compound equivalent).",
    )
    sheet.new_page()
    heading(sheet, "Your transactions")
    left, y = 40, sheet.y
    for date, text, amount, space in lines():
        if y > 700 and amount:
            left, y = 315, sheet.y
            sheet.put(left, y, "Continued")
        y += space * sheet.size
        for x, cell in ((left, date), (left + 36 * (space < 2), text), (-left - 240, amount)):
            if cell:
                sheet.put(x, y, cell, 9 if space >= 2 else 8)
    footers(sheet, "Yarecard is a trading name of Yare Bank UK PLC. Registered in England, number 9744170.")


def singaporean_card_with_a_grand_total(sheet, month):
    def owed(value):
        return number(abs(value)), "CR" * (value > 0)

    out, _ = sums(month)
    block(sheet, 40, 45, "Tembusu Bank", 15)
    block(sheet, -555, 45, "Credit Cards|Statement of Account", 10)
    block(sheet, 40, 85, "TAN WEI LING|BLK 417 BEDOK NORTH AVE 2|#08-112|SINGAPORE 460417")
    across(
        sheet,
        (40, 180, 310, 450),
        "STATEMENT DATE|CREDIT LIMIT|MINIMUM PAYMENT|PAYMENT DUE DATE",
        f"{month.end:%d %b %Y}",
        "$40,000.00",
        _DOLLARS(_minimum(month, 50)),
        f"{due(month):%d %b %Y}",
    )
    small_print(
        sheet,
        "Please settle this statement by the due date. Otherwise a finance charge of 27.80% p.a. and a late "
        "payment charge of $100 will be levied.",
    )
    row = table(sheet, (40, 100, -535, 539), "DATE|DESCRIPTION|AMOUNT (S$)")
    row(f"TEMBUSU VOYAGER VISA CARD NO.: 4119 0000 {month.number[:4]} {month.number[4:]}", space=2.2)
    row("", "PREVIOUS BALANCE", *owed(month.opening))
    for index, move in enumerate(filter(money_in, month.moves)):
        room(sheet, 2)
        row(f"{move.date:%d %b}".upper(), "BILL PAYMENT - INTERNET/WIRELESS", *owed(move.amount))
        row("", f"REF NO: 1174417{20931100 + 713 * index}", space=1.15)
    row("NEW TRANSACTIONS TAN WEI LING", space=2.2)
    for index, move in enumerate(filter(money_out, month.moves)):
        room(sheet, 2)
        abroad = index % 6 == 2
        row(f"{move.date:%d %b}".upper(), move.text.upper() + "   JOHOR BAHRU MY" * abroad, *owed(move.amount))
        if abroad:
            row("", f"MALAYSIAN RINGGIT {number(round(-move.amount * 331 / 100, 2))}", space=1.15)
    for label, x in (("SUB-TOTAL:", 400), ("TOTAL:", 400), ("GRAND TOTAL FOR ALL CARD ACCOUNTS:", 290)):
        sheet.row((x, label), *zip((-535, 539), owed(month.closing), strict=True), space=2)
    heading(sheet, f"POINTS SUMMARY AS OF {month.end:%d %b %Y}".upper())
    across(
        sheet,
        (-180, -280, -420, -535),
        "BALANCE AS OF LAST STATEMENT|EARNED|REDEEMED/EXPIRED|BALANCE",
        "8,412",
        f"{int(out / 5):,}",
        "0",
        f"{8412 + int(out / 5):,}",
    )
    footers(sheet, "Tembusu Bank Ltd. Co. Reg. No. 196804417E", "{} of {}")


def indian_card_with_times_and_points(sheet, month):
    def lakhs(value):
        whole, cents = f"{abs(value):.2f}".split(".")
        return ",".join(filter(None, (whole[:-5], whole[-5:-3], whole[-3:]))) + f".{cents}"

    def owed(value):
        return lakhs(value) + " Cr" * (value > 0)

    out, into = sums(month)
    block(sheet, 40, 45, "Neelgiri Bank", 15)
    block(sheet, 300, 45, "Platinum Credit Card Statement", 12)
    block(sheet, 40, 75, "Name : ANANYA RAO|Address : 417, 6TH CROSS, INDIRANAGAR|BENGALURU-560038 KAR")
    block(
        sheet,
        300,
        75,
        f"Statement Date:{month.end:%d/%m/%Y}|Card No: 4375 00XX XXXX {month.number[4:]}|HSN Code : 997113",
    )
    across(
        sheet,
        (300, 390, 470),
        "Payment Due Date|Total Dues|Minimum Amount Due",
        f"{due(month):%d/%m/%Y}",
        owed(month.closing),
        lakhs(_minimum(month, 200)),
    )
    across(
        sheet,
        (300, 370, 470),
        "Credit Limit|Available Credit Limit|Available Cash Limit",
        "3,00,000",
        lakhs(300000 + month.closing),
        "1,20,000",
    )
    heading(sheet, "Account Summary")
    row = table(
        sheet,
        (60, 165, 270, 375, 470),
        "Opening|Payment/|Purchase/|Finance|Total Dues",
        "Balance|Credits|Debits|Charges",
    )
    row(owed(month.opening), lakhs(into), lakhs(out), "0.00", owed(month.closing))
    heading(sheet, "Past Dues (If any)")
    across(sheet, (60, 165, 270, 375), "Overlimit|3 Months+|2 Months|1 Month", *["0.00"] * 4)
    heading(sheet, "Domestic Transactions")
    row = table(
        sheet,
        (40, 140, -450, -535, 538),
        "Date|Transaction Description|Reward Points|Amount (in Rs.)",
        again="Domestic Transactions",
    )
    row("", "ANANYA RAO")
    for index, move in enumerate(month.moves):
        if money_in(move):
            row(
                f"{move.date:%d/%m/%Y}",
                f"NETBANKING TRANSFER (Ref# 000{441712000 + 97 * index})",
                "",
                lakhs(move.amount),
                "Cr",
            )
        else:
            points = int(-move.amount / 150) * 4
            row(
                f"{move.date:%d/%m/%Y} {8 + index // 5:02}:{index % 5 * 12 + 3:02}:41",
                f"{move.text.upper()}  BANGALORE",
                f"{points or ''}",
                lakhs(move.amount),
            )
    heading(sheet, "Reward Points Summary")
    earned = sum(int(-move.amount / 150) * 4 for move in month.true_moves if money_out(move))
    across(
        sheet,
        (60, 190, 320, 450),
        "Opening Balance|Earned|Disbursed|Closing Balance",
        "2,140",
        f"{earned:,}",
        "0",
        f"{2140 + earned:,}",
    )
    small_print(
        sheet,
        "Making only the minimum payment every month would result in the repayment stretching over years "
        "with consequent interest payment on your outstanding balance. GST at 18% applies to all fees and charges.",
    )
    footers(sheet, "Neelgiri Bank Credit Cards GSTIN : 33AAAAN4417H2Z6")


CARDS = [
    Layout("American card with two holders", american_card_with_two_holders, card=True),
    Layout("British card in newspaper columns", british_card_in_newspaper_columns, card=True),
    Layout("Singaporean card with a grand total", singaporean_card_with_a_grand_total, card=True),
    Layout("Indian card with times and points", indian_card_with_times_and_points, card=True),
]
