"""The credit cards of the fifth batch that are in English."""

from decimal import Decimal

from tests.statements.pdfs.furniture import (
    block,
    bought,
    box,
    due,
    eve,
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


def minimum_payment(month, floor, share="0.02"):
    owed = max(-month.closing, Decimal("0.00"))
    return min(owed, max(Decimal(floor), owed * Decimal(share))).quantize(Decimal("0.01"))


def american_cash_back_card_with_coupon(sheet, month):
    dollars, limit = style(signs="-${}|${}"), Decimal("32000.00")
    out, into = sums(month)
    minimum, last = dollars(minimum_payment(month, 35)), month.number[-4:]
    block(sheet, 40, 48, "Bellhaven Cash Rewards Card", 15)
    block(sheet, 40, 68, f"MARISOL T WHITLOCK|Member Since 2012   Account number ending in: {last}")
    block(sheet, 40, 90, f"Billing Period: {month.start:%m/%d/%y}-{month.end:%m/%d/%y}")
    block(
        sheet,
        360,
        58,
        "Billing Inquiries and Customer Service|BOX 6118 SIOUX FALLS, SD 57117|1-800-555-0173, (TTY: 711)",
    )
    block(sheet, 40, 122, f"{month.end:%B} Statement".upper(), 10)
    labels = f"Minimum payment due:|New balance as of {month.end:%m/%d/%y}:|Payment due date:"
    box(sheet, 40, -290, 138, labels, minimum, dollars(-month.closing), f"{due(month):%m/%d/%y}")
    block(
        sheet,
        40,
        186,
        "Late Payment Warning: If we do not receive your minimum payment by the|"
        "date listed above, you may have to pay a late fee of up to $41 and your APRs|"
        "may be increased up to the Penalty APR of 29.99%.||"
        "Minimum Payment Warning: If you make only the minimum payment each|"
        "period, you will pay more in interest and it will take you longer to pay off|"
        "your balance. For credit counseling services, call 1-877-555-0188.",
        7,
    )
    block(sheet, 360, 122, "Account Summary", 10)
    box(
        sheet,
        360,
        -555,
        138,
        "Previous balance|Payments|Credits|Purchases|Cash advances|Fees|Interest|New balance",
        dollars(-month.opening),
        f"-{dollars(into)}",
        "-$0.00",
        f"+{dollars(out)}",
        "+$0.00",
        "+$0.00",
        "+$0.00",
        dollars(-month.closing),
    )
    box(
        sheet,
        360,
        -555,
        246,
        "Credit limit|Includes $4,000 cash advance limit|Available credit",
        "$32,000",
        "",
        f"${max(int(limit + month.closing), 0):,}",
    )
    block(
        sheet,
        40,
        640,
        "Please detach and return this portion with your payment. Make check payable to Bellhaven Card Services.",
        7,
    )
    box(
        sheet,
        360,
        -555,
        665,
        "Minimum payment due|New balance|Payment due date|Amount enclosed: $",
        minimum,
        dollars(-month.closing),
        f"{due(month):%m/%d/%y}",
        "",
    )
    block(sheet, 60, 730, "MARISOL T WHITLOCK|918 FOXGLOVE LN|DAYTON OH 45429-1180")
    block(sheet, 360, 730, "BELLHAVEN CARD SERVICES|PO BOX 70412|PHILADELPHIA PA 19176-0412")
    sheet.new_page()
    heading(sheet, "ACCOUNT ACTIVITY")
    row = table(
        sheet,
        (40, 80, 125, 300, 385, -555),
        "Sale|Post",
        "Date|Date|Description|||Amount",
        again="ACCOUNT ACTIVITY (cont'd)",
    )
    row("Payments, Credits and Adjustments", space=2.2)
    for move in filter(money_in, month.moves):
        row("", f"{move.date:%m/%d}", move.text, "", "", dollars(-move.amount))
    row("Standard Purchases", space=2.2)
    for move in filter(money_out, month.moves):
        town = ("DAYTON", "KETTERING", "937-555-0114")[len(move.text) % 3]
        row(f"{bought(move):%m/%d}", f"{move.date:%m/%d}", move.text, town, "OH", dollars(-move.amount))
    heading(sheet, "Fees charged")
    sheet.row((40, "TOTAL FEES FOR THIS PERIOD"), (-555, "$0.00"))
    heading(sheet, "Interest charged")
    sheet.row((40, "TOTAL INTEREST FOR THIS PERIOD"), (-555, "$0.00"))
    heading(sheet, f"{month.end:%Y} totals year-to-date")
    sheet.row((40, f"Total fees charged in {month.end:%Y}"), (-300, "$0.00"))
    sheet.row((40, f"Total interest charged in {month.end:%Y}"), (-300, "$18.42"))
    heading(sheet, "Interest charge calculation")
    sheet.row((40, f"Days in billing cycle: {(month.end - eve(month)).days}"))
    row = table(
        sheet,
        (40, -290, -440, -555),
        "Balance type|Annual percentage rate (APR)|Balance subject to interest rate|Interest charge",
    )
    row("Standard Purch", "21.24% (V)", "$0.00 (D)", "$0.00")
    row("Standard Adv", "29.99% (V)", "$0.00 (D)", "$0.00")
    small_print(
        sheet, "APRs followed by (V) may vary. Balances followed by (D) are determined by the daily balance method."
    )
    footers(sheet, "Bellhaven Bank, N.A.")


def canadian_visa_with_side_panel(sheet, month):
    def day(date):
        return f"{date:%b %d}".upper()

    dollars = style(signs="-${}|${}")
    out, into = sums(month)
    card = f"4510 12** **** {month.number[-4:]}"
    period = f"STATEMENT FROM {day(month.start)}, {month.start:%Y} TO {day(month.end)}, {month.end:%Y}"
    block(sheet, 40, 48, "Northgale Bank Voyager Visa", 14)
    block(sheet, 40, 68, f"ETIENNE R MACALLISTER   {card}|{period}")
    block(sheet, 395, 110, "IMPORTANT INFORMATION", 9)
    box(
        sheet,
        395,
        -560,
        126,
        "VOYAGER POINTS|Previous points balance|Points earned this statement|New points balance",
        "",
        "14,208",
        f"{int(out):,}",
        f"{14208 + int(out):,}",
    )
    box(
        sheet,
        395,
        -560,
        190,
        "CONTACT US|Customer Service|Collect Outside North America",
        "",
        "1-800-555-0126",
        "416-555-0178",
    )
    box(
        sheet,
        395,
        -560,
        242,
        "PAYMENTS & INTEREST RATES|Minimum payment|Payment due date|Credit limit|Annual interest rates:|Purchases|"
        "Cash advances",
        "",
        dollars(minimum_payment(month, 10)),
        f"{day(due(month))}, {due(month):%Y}",
        "$30,000.00",
        "",
        "20.99%",
        "22.99%",
    )
    box(
        sheet,
        395,
        -560,
        342,
        "CALCULATING YOUR BALANCE|Previous Statement Balance|Payments & credits|Purchases & debits|Cash advances|"
        "Interest|Fees|NEW BALANCE",
        "",
        dollars(-month.opening),
        dollars(-into),
        dollars(out),
        "$0.00",
        "$0.00",
        "$0.00",
        dollars(-month.closing),
    )
    sheet.y = 97
    sheet.row((40, "PREVIOUS STATEMENT BALANCE"), (-375, dollars(-month.opening)))
    sheet.row((40, f"ETIENNE R MACALLISTER  {card} - PRIMARY"), space=2)
    row = table(
        sheet, (40, 106, 150, -375), "TRANSACTION|POSTING", "DATE|DATE|ACTIVITY DESCRIPTION|AMOUNT ($)", again=period
    )
    for index, move in enumerate(month.moves):
        room(sheet, 2)
        row(day(bought(move)), day(move.date), move.text + " OTTAWA ON" * money_out(move), dollars(-move.amount))
        row("", "", f"7452900{move.date:%j}9200{41877301 + 7919 * index}", space=1.15)
    row("", "", "TOTAL ACCOUNT BALANCE", dollars(-month.closing), space=2.4)
    sheet.y = max(sheet.y, 430) if len(sheet.pages) == 1 else sheet.y
    heading(sheet, "INTEREST RATE CHART")
    row = table(sheet, (40, -230, -320, -375), "Description|Rate (%)|Remaining Balance|Expiry Date")
    row("Purchases & Fees", "20.99", dollars(-month.closing))
    small_print(
        sheet,
        "Please check this statement and tell us of any error within 30 days of the statement date. Payments made "
        "at another financial institution may take several days to reach us.",
    )
    footers(
        sheet, "Northgale Bank, Credit Card Payment Centre, P.O. Box 4116, Station A, Toronto ON M5W 2E8", "{} OF {}"
    )


def british_card_with_payments_marked_cr(sheet, month):
    pounds, plain = style(signs="£{} CR|£{}"), style(signs="{}|{}")
    out, into = sums(month)
    block(sheet, 40, 50, "Wrenfield", 20)
    block(sheet, 380, 45, "Your credit card statement", 13)
    block(
        sheet,
        380,
        62,
        f"{month.end:%d %B %Y}|Mastercard number 5404 **** **** {month.number[-4:]}|Customer services 0345 496 0712",
    )
    block(sheet, 60, 115, "MS H L PENHALIGON|27 CHANDLERS WAY|EXETER|EX2 8QR", 9)
    box(
        sheet,
        340,
        -555,
        115,
        "Your credit limit|Previous balance|Payments received|New transactions, fees and charges|Your new balance|"
        "Minimum payment due|To reach your account by",
        "£25,000.00",
        pounds(-month.opening),
        pounds(-into),
        pounds(out),
        pounds(-month.closing),
        pounds(minimum_payment(month, 5, "0.025")),
        f"{due(month):%d %B %Y}",
    )
    heading(sheet, "Minimum payments")
    block(
        sheet,
        40,
        sheet.y + 14,
        "If you make only the minimum payment each month, it will take you longer and cost you more to clear your "
        "balance.|"
        "If you can't pay the minimum, please call us as soon as you can. Free, independent debt advice is also "
        "available.|"
        f"Next month's estimated interest is {pounds(minimum_payment(month, 0, '0.017'))}.",
    )
    row = table(
        sheet,
        (40, 120, 200, 350, 430, -535, 540),
        "Date of|Date",
        "transaction|entered|Description|||Amount £",
        again="Your transactions continued",
    )
    row("", "", "BALANCE FROM PREVIOUS STATEMENT", "", "", plain(month.opening), "CR" * (month.opening > 0))
    for move in month.moves:
        place = ("EXETER", "GBR") if money_out(move) else ("", "")
        row(
            f"{bought(move):%d %B}".upper(),
            f"{move.date:%d %B}".upper(),
            move.text,
            *place,
            plain(move.amount),
            "CR" * money_in(move),
        )
    row("", "", "New balance", "", "", f"£{plain(month.closing)}", "CR" * (month.closing > 0), space=2.4)
    heading(sheet, "Breakdown of balance")
    row = table(
        sheet,
        (40, -240, -330, -440, -555),
        "|Effective annual|Simple annual|Outstanding|Interest",
        "Balance type|rate (%)|rate (%)|balance (£)|charged (£)",
    )
    row("Purchases (Standard)", "22.94", "20.83", number(-month.closing, signs="{} CR|{}"), "0.00")
    row("Cash Transactions (Standard)", "27.95", "24.90", "0.00", "0.00")
    small_print(
        sheet,
        "We use your payments to pay off the balances with the highest interest rate first. To pay by bank transfer "
        "use sort code 77-61-04, account 00000000, and your card number as the reference.",
    )
    footers(
        sheet,
        "Wrenfield Bank plc. Registered in England and Wales No. 4471902. Registered office: 8 Tanner Row, London "
        "EC2V 7HN.",
    )


CARDS = [
    Layout(draw.__name__, draw, card=True)
    for draw in (
        american_cash_back_card_with_coupon,
        canadian_visa_with_side_panel,
        british_card_with_payments_marked_cr,
    )
]
