"""Layouts that a model wrote with no sight of the reader's code: `python -m benchmarks.pdfs --only second_batch`."""

from decimal import Decimal

from tests.statements.pdfs.furniture import (
    across,
    block,
    bought,
    box,
    count,
    due,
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
from tests.statements.pdfs.generator import Layout, number
from tests.statements.pdfs.second_batch_abroad import ABROAD

_DOLLARS = style(signs="-${}|${}")
_POUNDS = style(signs="-£{}|£{}")


def american_history_with_daily_balances(sheet, month):
    out, into = sums(month)
    start, end = (f"{day.month}/{day.day}" for day in (month.start, month.end))
    block(sheet, 40, 45, "Tallgrass Hollow Checking", 16)
    block(sheet, 40, 62, f"{month.end:%B %d, %Y}")
    block(sheet, 40, 100, "DANA WHITLOCK|410 ELM ST APT 2|DAYTON OH 45402-1180")
    block(sheet, 380, 90, "Questions?|Available by phone 24 hours a day, 7 days a week|1-800-555-0142|TTY: 711")
    heading(sheet, "Statement period activity summary")
    labels = f"Beginning balance on {start}|Deposits/Additions|Withdrawals/Subtractions|Ending balance on {end}"
    box(
        sheet, 50, -300, 168, labels, _DOLLARS(month.opening), number(into), f"- {number(out)}", _DOLLARS(month.closing)
    )
    block(sheet, 380, 168, f"Account number: {month.number}|Ohio account terms apply|Routing Number (RTN): 000000417")
    heading(sheet, "Transaction history")
    headers = "|Check||Deposits/|Withdrawals/|Ending daily", "Date|Number|Description|Additions|Subtractions|balance"
    row = table(sheet, (40, 75, 115, -420, -490, -555), *headers, again="Transaction history (continued)")
    for index, move in enumerate(month.moves):
        card = money_out(move) and not move.cheque
        text = f"Purchase authorized on {bought(move):%m/%d} {move.text}" if card else f"{move.text} Direct Dep"
        room(sheet, 2)
        figures = *sides(move)[::-1], number(move.balance) * ends_day(month, move)
        row(f"{move.date.month}/{move.date.day}", move.cheque, "Check" if move.cheque else text, *figures)
        if card:
            row("", "", f"Dayton OH S38{4417120000 + 811 * index} Card 4417", space=1.15)
    row(f"Ending balance on {end}", "", "", "", "", number(month.closing))
    row("Totals", "", "", _DOLLARS(into), _DOLLARS(out))
    heading(sheet, "Monthly service fee summary")
    period = f"Fee period {month.start:%m/%d/%Y} - {month.end:%m/%d/%Y}"
    sheet.row((40, period), (260, "Standard monthly service fee $10.00"), (-555, "You paid $0.00"))
    small_print(
        sheet,
        "The Ending Daily Balance does not reflect any pending withdrawals or holds on deposited funds. "
        "To avoid the monthly service fee, keep a minimum daily balance of $500.00 or make 10 card purchases.",
    )
    footers(sheet, "Tallgrass Hollow Bank, N.A. Member FDIC.")


def credit_union_shares(sheet, month):
    out, into = sums(month)
    first, trailing = len(sheet.pages) - 1, style(signs="{}-|{}")
    block(sheet, 40, 45, "Millrace Community Credit Union", 13)
    period = f"{month.start:%m/%d/%y} - {month.end:%m/%d/%y}"
    box(sheet, 380, -555, 60, "Account Number|Statement Period", month.number, period)
    block(sheet, 60, 100, "LEE MARSH|88 QUARRY RD|SALEM OR 97301")
    block(sheet, 330, 100, "Auto loans as low as 5.24% APR for 60 months.|Join us at the annual meeting at 6:30 pm.")
    heading(sheet, "SHARE DRAFT CHECKING (ID 0080)")
    headers = "Posting|Eff.", "Date|Date|Transaction Description|Withdrawal|Deposit|Balance"
    row = table(sheet, (40, 80, 120, -415, -485, -555), *headers, again="SHARE DRAFT CHECKING (ID 0080) Continued")
    row(f"{month.start:%m/%d}", "", "Balance Forward", "", "", trailing(month.opening))
    for move in month.moves:
        kind = "Withdrawal Debit Card" if money_out(move) else "Deposit ACH"
        figures = (trailing(move.amount), "") if money_out(move) else ("", number(move.amount))
        effective = f"{bought(move):%m/%d}" * (bought(move) != move.date)
        row(
            f"{move.date:%m/%d}",
            effective,
            f"Draft {move.cheque}" if move.cheque else kind,
            *figures,
            trailing(move.balance),
        )
        if not move.cheque:
            row(
                "",
                "",
                f"{move.text.upper()} {'SALEM OR' if money_out(move) else 'TYPE: PPD ID: 1930044171'}",
                space=1.15,
            )
    row(f"{month.end:%m/%d}", "", "Ending Balance", "", "", trailing(month.closing))
    sheet.on_new_page = None
    totals = (
        f"{count(month, money_out)} Withdrawals = {number(out)}",
        f"{count(month, money_in)} Deposits = {number(into)}",
    )
    sheet.row((120, totals[0]), (320, totals[1]), space=2.5)
    row = table(sheet, (120, -380, -490), "|Total For This Period|Total Year-to-Date")
    row("Total Overdraft Fees", "$0.00", "$28.00")
    row("Total Returned Item Fees", "$0.00", "$0.00")
    footers(sheet, "Your savings are federally insured to at least $250,000.", first=first)


def american_card_with_a_coupon(sheet, month):
    out, into = sums(month)
    block(sheet, 40, 45, "Corniche Cash Rewards Visa", 14)
    block(
        sheet,
        -555,
        40,
        f"Account # 4400 0000 {month.number[:4]} {month.number[4:]}|{month.start:%B %d} - {month.end:%B %d, %Y}",
    )
    block(sheet, 40, 85, "Account Summary", 10)
    labels = (
        "Previous Balance|Payments and Other Credits|Purchases and Adjustments|Fees Charged|Interest Charged|"
        "New Balance Total|Total Credit Line|Statement Closing Date"
    )
    values = map(_DOLLARS, (-month.opening, -into, out, Decimal("0.00"), Decimal("0.00"), -month.closing))
    box(sheet, 40, -270, 100, labels, *values, "$45,000.00", f"{month.end:%m/%d/%Y}")
    block(sheet, 310, 85, "Payment Information", 10)
    payment = _DOLLARS(-month.closing), "$35.00", f"{due(month):%m/%d/%Y}"
    box(sheet, 310, -555, 100, "New Balance Total|Total Minimum Payment Due|Payment Due Date", *payment)
    block(
        sheet,
        310,
        145,
        "Late Payment Warning: If we do not receive your minimum payment|by the date listed above, "
        "you may have to pay a late fee of up to|$40.00 and your APRs may be increased up to 29.99%.",
        7,
    )
    block(sheet, 40, 660, "Detach here and return with your payment|DANA WHITLOCK|410 ELM ST|DAYTON OH 45402")
    box(
        sheet,
        340,
        -555,
        670,
        "New Balance Total|Minimum Payment Due|Payment Due Date|Enter payment amount $",
        *payment,
        "",
    )
    block(sheet, 120, 750, f"0004417 0003500 0000000 44000000{month.number}", 10)
    sheet.new_page()
    heading(sheet, "Transactions")
    headers = "Transaction|Posting||Reference|Account", "Date|Date|Description|Number|Number|Amount|Total"
    row = table(sheet, (40, 92, 132, 350, 400, -495, -555), *headers, again="Transactions Continued")
    for title, wanted in (("Payments and Other Credits", money_in), ("Purchases and Adjustments", money_out)):
        row("", "", title, space=2.4)
        for index, move in enumerate(filter(wanted, month.moves)):
            text = move.text.upper() + "    DAYTON    OH" * money_out(move)
            row(
                f"{bought(move):%m/%d}",
                f"{move.date:%m/%d}",
                text,
                f"{1204 + 97 * index}",
                month.number[4:],
                number(-move.amount),
            )
        row("", "", f"TOTAL {title.upper()} FOR THIS PERIOD", "", "", "", _DOLLARS(-month.total(wanted)))
    heading(sheet, "Interest Charge Calculation")
    row = table(
        sheet,
        (40, -260, -420, -555),
        "Type of Balance|Annual Percentage Rate|Balance Subject to Interest Rate|Interest Charges",
    )
    row("Purchases", "21.24% V", "$0.00", "$0.00")
    row("Cash Advances", "29.24% V", "$0.00", "$0.00")
    footers(sheet, "Corniche Card Services, PO Box 4417, Wilmington DE 19850")


def building_society_with_a_side_panel(sheet, month):
    block(sheet, 40, 45, "Wharfedale Vale Building Society", 14)
    block(sheet, 40, 85, "Ms R Holt|12 Mill Lane|Otley|LS21 1AA")
    block(sheet, 250, 90, "Your Current Account|statement", 12)
    labels = "Statement date|Statement no|Sort code|Account no|Start balance|End balance"
    box(
        sheet,
        440,
        -565,
        85,
        labels,
        f"{month.end:%d %b %Y}",
        "42",
        "07-00-17",
        month.number,
        _POUNDS(month.opening),
        _POUNDS(month.closing),
    )
    row = table(
        sheet, (40, 80, -300, -355, -415), "Date|Description|£ Out|£ In|£ Balance", again="Transactions (continued)"
    )
    top, year = sheet.y, month.start.year
    box(
        sheet,
        440,
        -565,
        top + 14,
        "Average credit balance|Average debit balance|Overdraft limit",
        "£1,204.17",
        "£0.00",
        "£250.00",
    )
    block(
        sheet,
        440,
        top + 70,
        "Receiving an international|payment?|BIC WVBSGB21|Arranged overdraft rate|39.9% a year (variable)",
        7,
    )
    sheet.y = top
    row(f"{year}", f"Balance from statement 41 dated {eve(month):%d/%m/%Y}", "", "", number(month.opening))
    for move, new in with_new_days(month.moves):
        room(sheet, 3)
        if move.date.year != year:
            row(f"{(year := move.date.year)}")
        text = f"Contactless Payment {move.text}" if money_out(move) else f"Bank credit {move.text}"
        row(f"{move.date:%d %b}" * new, text, *sides(move), number(move.balance) * ends_day(month, move))
        if bought(move) != move.date:
            row("", f"Effective Date {bought(move):%d %b %Y}", space=1.15)
    small_print(
        sheet,
        "Please check your statement and tell us at once of anything that looks wrong. Eligible deposits are "
        "protected up to £85,000.",
    )
    footers(sheet, "Head Office: 1 Market Place, Otley LS21 3AQ", "{} of {}")


def british_app_newest_first(sheet, month):
    out, into = sums(month)
    block(sheet, 40, 50, "pipwick", 20)
    block(sheet, -555, 50, f"Personal Account statement|{month.start:%d/%m/%Y} - {month.end:%d/%m/%Y}", 11)
    block(sheet, 40, 100, "Rowan Holt|Flat 3, 12 Mill Lane|Leeds|LS1 4AB|United Kingdom")
    figures = _POUNDS(month.closing), "£1,250.00", f"-£{number(out)}", f"+£{number(into)}"
    labels = "Personal Account balance", "Balance in Pots", "Total outgoings", "Total deposits"
    for index, (figure, label) in enumerate(zip(figures, labels, strict=True)):
        block(sheet, -555, 100 + 32 * index, figure, 12)
        block(sheet, -555, 111 + 32 * index, label, 7)
    block(sheet, 40, 175, f"Sort code: 04-00-17|Account number: {month.number}|IBAN: GB00 PIPW 0400 17{month.number}")
    row = table(sheet, (40, 120, -470, -555), "Date|Description|(GBP) Amount|(GBP) Balance")
    for index, move in enumerate(reversed(month.moves)):
        day, figures = f"{move.date:%d/%m/%Y}", (number(move.amount), number(move.balance))
        room(sheet, 4)
        if money_in(move):
            row("", f"{move.text} (Faster Payments)", space=2.4)
            row(day, "", *figures, space=0.6)
            row("", f"Reference: INV {2200 + index}", space=0.6)
        elif index % 6 == 1:
            row("", f"{move.text.upper()} LISBOA PRT", space=2.4)
            row(day, "", *figures, space=0.6)
            row("", f"Amount: EUR {number(round(move.amount * 117 / 100, 2))}. Conversion rate: 1.17.", space=0.6)
        else:
            row(day, f"{move.text.upper()} LEEDS GBR", *figures, space=2.4)
    footers(sheet, "Pipwick Bank Limited is a company registered in England No. 00441712.", "{}")


def british_card_with_two_dates(sheet, month):
    out, into = sums(month)
    owed = style(signs="£{}|£{} CR")
    block(sheet, 40, 45, "Your Kestrel Mastercard statement", 14)
    block(sheet, 40, 80, "MR T OKAFOR|7 ABBEY ROW|BATH BA1 1AA")
    block(sheet, 330, 70, f"Card number 5400 00** **** {month.number[4:]}|Statement date {month.end:%d %B %Y}")
    labels = (
        "Your credit limit|Previous balance|Payments received|New transactions, fees and charges|"
        "Your new balance|Minimum payment due|To reach your account by"
    )
    box(
        sheet,
        330,
        -555,
        105,
        labels,
        "£40,000",
        owed(month.opening),
        owed(into),
        _POUNDS(out),
        owed(month.closing),
        "£25.00",
        f"{due(month):%d %B %Y}",
    )
    small_print(
        sheet,
        "If you make only the minimum payment each month, it will take you longer and cost you more to clear "
        "your balance. Next month's estimated interest is £14.62.",
    )
    row = table(sheet, (40, 125, 210, 420, -535, 539), "Date of transaction|Date entered|Description||Amount £")
    row("", "", "BALANCE FROM PREVIOUS STATEMENT", "", number(abs(month.opening)), "CR" * (month.opening > 0))
    for index, move in enumerate(month.moves):
        abroad = money_out(move) and index % 7 == 1
        dates = f"{bought(move):%d %B}".upper(), f"{move.date:%d %B}".upper()
        row(
            *dates,
            move.text.upper(),
            "LYON FR" if abroad else "BATH" * money_out(move),
            number(abs(move.amount)),
            "CR" * money_in(move),
        )
        if abroad:
            row("", "", f"{number(round(-move.amount * 116 / 100, 2))} EUR @ 1.1600", space=1.15)
    row("", "", "New balance", "", number(abs(month.closing)), "CR" * (month.closing > 0), space=2.5)
    heading(sheet, "Breakdown of balance")
    row = table(sheet, (40, -300, -430, -555), "Balance type|Simple annual rate|Outstanding balance|Interest charged")
    row("Purchases (standard)", "22.13%", owed(month.closing), "£0.00")
    row("Cash transactions (standard)", "27.95%", "£0.00", "£0.00")
    footers(sheet, "Lost or stolen card? Call 0800 000 0417, 24 hours a day.")


def canadian_chequing(sheet, month):
    out, into = sums(month)
    block(sheet, 40, 45, "Loon Narrows Bank|P.O. Box 4417 Terminal A|Toronto ON M5W 0A0")
    block(sheet, -555, 48, "Your personal banking account statement", 13)
    block(sheet, -555, 66, f"From {month.start:%B %d, %Y} to {month.end:%B %d, %Y}")
    block(sheet, 60, 110, "PRIYA NAIR|55 BIRCH AVE|GUELPH ON N1H 0A1")
    box(sheet, 340, -555, 110, "Your account number:|How to reach us:", f"04417-{month.number}", "1-800-555-0142")
    heading(sheet, "Summary of your account for this period")
    labels = (
        f"Your opening balance on {month.start:%B %d, %Y}|Total deposits into your account|"
        f"Total withdrawals from your account|Your closing balance on {month.end:%B %d, %Y}"
    )
    box(
        sheet,
        40,
        -330,
        176,
        labels,
        _DOLLARS(month.opening),
        f"+ {number(into)}",
        f"- {number(out)}",
        f"= {_DOLLARS(month.closing)}",
    )
    block(
        sheet,
        370,
        176,
        "Save a little with every purchase.|Earn 4.50% for the first 3 months|on balances up to $100,000.",
    )
    heading(sheet, "Details of your account activity")
    row = table(
        sheet,
        (40, 85, -385, -470, -555),
        "Date|Description|Withdrawals ($)|Deposits ($)|Balance ($)",
        again="Details of your account activity - continued",
    )
    row("", "Opening Balance", "", "", number(month.opening))
    for index, (move, new) in enumerate(with_new_days(month.moves)):
        day, figures = (
            f"{move.date.day} {move.date:%b}" * new,
            (*sides(move), number(move.balance) * ends_day(month, move)),
        )
        room(sheet, 2)
        if move.cheque:
            row(day, f"Cheque - {move.cheque}", *figures)
        elif money_in(move):
            row(day, f"e-Transfer received {move.text.upper()}", *figures)
        else:
            row(day, f"Contactless debit purchase - {1000 + 373 * index % 9000}")
            row("", move.text.upper(), *figures, space=1.15)
    row("", "Closing Balance", "", "", _DOLLARS(month.closing))
    small_print(sheet, "Please check this Account Statement without delay and advise us of any error within 45 days.")
    footers(sheet, "GST Registration Number: R000441712", "{} of {}")


def australian_with_dot_leaders(sheet, month):
    out, into = sums(month)
    marked = style(signs="{} Dr|{} Cr")
    block(sheet, 40, 45, "Quollridge Transaction Account", 14)
    block(sheet, 40, 90, "MS J TRAN|4/18 WATTLE ST|HOBART TAS 7000")
    block(sheet, 350, 70, "Account Balance Summary", 10)
    box(
        sheet,
        350,
        -555,
        86,
        "Opening balance|Total credits|Total debits|Closing balance",
        f"${marked(month.opening)}",
        _DOLLARS(into),
        _DOLLARS(out),
        f"${marked(month.closing)}",
    )
    block(sheet, 350, 145, f"Statement starts {month.start:%d %B %Y}|Statement ends {month.end:%d %B %Y}")
    box(sheet, 40, 130, 145, "BSB number|Account number", "087-000", month.number)
    heading(sheet, "Transaction Details")
    row = table(
        sheet,
        (40, 100, -410, -480, -555),
        "Date|Particulars|Debits|Credits|Balance",
        again="Transaction Details (continued)",
    )
    row(f"{month.start.day} {month.start:%b %Y}", "Brought forward", "", "", marked(balance := month.opening))
    for index, (move, new) in enumerate(with_new_days(month.moves)):
        if new and sheet.y > 690:
            row("", "Carried forward", "", "", marked(balance))
            sheet.new_page()
            row("", "Brought forward", "", "", marked(balance))
        text = f"V4417 {bought(move):%d/%m} {move.text} Hobart" if money_out(move) else f"Direct Credit {move.text}"
        row(f"{move.date.day} {move.date:%b %Y}" * new, text, space=1.4)
        row(
            "",
            f"Ref: {74417120000 + 59 * index}" + "." * 85,
            *sides(move),
            marked(balance := move.balance) * ends_day(month, move),
            space=1.15,
        )
    heading(sheet, "Summary of Government Charges")
    row = table(sheet, (40, -280, -400), "|From 1 July to date|Last year to 30 June")
    row("Withholding tax", "$0.00", "$0.00")
    footers(sheet, "Quollridge Bank Limited ABN 00 000 441 712", "Statement number 57  Page {} of {}")


def indian_with_a_summary_below(sheet, month):
    out, into = sums(month)
    block(sheet, 40, 45, "NEELAM BANK LTD", 14)
    block(sheet, 40, 75, "ANITA RAO|14, 2ND CROSS, JAYANAGAR|BENGALURU 560011|Joint Holder :-")
    box(
        sheet,
        360,
        440,
        62,
        "Customer ID|IFSC Code|MICR Code|Nominee|Scheme",
        ": 844171203",
        ": NEEL0000417",
        ": 560000017",
        ": Registered",
        ": SB-EASY ACCESS",
    )
    heading(
        sheet,
        f"Statement of Account No : 9120100{month.number} for the period (From : {month.start:%d-%m-%Y} To : "
        f"{month.end:%d-%m-%Y})",
    )
    row = table(
        sheet,
        (40, 92, 130, -385, -450, -520, 530),
        "Tran Date|Chq No|Particulars|Debit|Credit|Balance|Init.",
        "||||||Br",
        repeats=False,
    )
    row("", "", "OPENING BALANCE", "", "", number(month.opening, "."))
    for index, move in enumerate(month.moves):
        text = (
            f"UPI/P2M/{512044170000 + 977 * index}/{move.text}"
            if money_out(move)
            else f"NEFT/N{44171200 + index}/{move.text}"
        )
        text = f"BRN-CLG-CHQ PAID TO {move.text}" if move.cheque else text
        room(sheet, 3)
        row("", "", text.upper()[:36], space=1.8)
        row(
            f"{move.date:%d-%m-%Y}",
            move.cheque,
            f"{text.upper()[36:]}/LARCH BANK LTD",
            *sides(move, "."),
            number(move.balance, "."),
            "417",
            space=1.15,
        )
    row("", "", "TRANSACTION TOTAL", number(out, "."), number(into, "."))
    row("", "", "CLOSING BALANCE", "", "", number(month.closing, "."))
    small_print(
        sheet,
        "Unless the constituent notifies the bank immediately of any discrepancy found in this statement, it "
        "will be taken that the account is correct. The closing balance includes funds under clearing. Deposits are "
        "insured up to Rs 5,00,000. Legends: BRN - Branch, CLG - Clearing, P2M - Person to merchant.",
    )
    sheet.row((230, "++++ End of Statement ++++"), space=3)


def wallet_with_descriptions_first(sheet, month):
    block(sheet, 40, 45, "Farway Payments Inc.|30 West Dock Street, New York NY 10010")
    block(sheet, 40, 95, "USD statement", 16)
    block(
        sheet,
        40,
        115,
        f"{month.start.day} {month.start:%B %Y} [GMT-05:00] - {month.end.day} {month.end:%B %Y} [GMT-05:00]",
        10,
    )
    block(sheet, 40, 130, f"Generated on: {due(month):%d %B %Y}")
    across(
        sheet,
        (40, 220, 400),
        "Account Holder|Account number|Routing number",
        "Sam Ortega",
        f"83{month.number}",
        "000000417",
    )
    heading(sheet, f"USD balance on {month.end.day} {month.end:%B %Y} [GMT-05:00]")
    sheet.put(-555, sheet.y, f"{number(month.closing)} USD", 10.5)
    row = table(sheet, (40, -420, -490, -555), "Description|Incoming|Outgoing|Balance")
    for index, move in enumerate(reversed(month.moves)):
        room(sheet, 3)
        price = f"{number(round(-move.amount * 92 / 100, 2))} EUR" if index % 4 == 1 else f"{number(-move.amount)} USD"
        day = f"{move.date.day} {move.date:%B %Y}"
        if money_in(move):
            row(
                f"Received money from {move.text} with reference {3100 + index}",
                number(move.amount),
                "",
                number(move.balance),
                space=2.6,
            )
            row(f"{day}  |  Transaction: TRANSFER-{944171200 - 613 * index}", space=1.3)
        else:
            row(
                f"Card transaction of {price} issued by {move.text}",
                "",
                number(move.amount),
                number(move.balance),
                space=2.6,
            )
            row(f"{day}  |  Card ending in 4417  |  Transaction: CARD-{144171200 - 613 * index}", space=1.3)
    footers(sheet, "Need help? Visit the help centre in the app.", "{} / {}")


SECOND_BATCH = [
    Layout("American history with daily balances", american_history_with_daily_balances),
    Layout("credit union shares", credit_union_shares, months=2),
    Layout("American card with a coupon", american_card_with_a_coupon, card=True),
    Layout("building society with a side panel", building_society_with_a_side_panel),
    Layout("British app, newest first", british_app_newest_first),
    Layout("British card with two dates", british_card_with_two_dates, card=True),
    Layout("Canadian chequing", canadian_chequing, font="Times"),
    Layout("Australian with dot leaders", australian_with_dot_leaders),
    Layout("Indian with a summary below", indian_with_a_summary_below, font="Times"),
    Layout("wallet with descriptions first", wallet_with_descriptions_first, opens=False),
    *ABROAD,
]
