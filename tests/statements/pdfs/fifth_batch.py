"""Layouts that a model wrote with no sight of the reader's code: `python -m benchmarks.pdfs --only fifth_batch`."""

import textwrap
from itertools import zip_longest

from tests.statements.pdfs.fifth_batch_cards import CARDS
from tests.statements.pdfs.fifth_batch_europe import EUROPE
from tests.statements.pdfs.fifth_batch_other_cards import OTHER_CARDS
from tests.statements.pdfs.fifth_batch_overseas import OVERSEAS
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
)
from tests.statements.pdfs.generator import HEIGHT, Layout, number

_DOLLARS = style(signs="-${}|${}")


def _long(date):
    return f"{date:%B} {date.day}, {date.year}"


def american_with_cover_page_and_sections(sheet, month):
    out, into = sums(month)
    account = f"4830 {month.number[:4]} {month.number[4:]}"
    top = f"DANA K OSTRANDER  |  Account # {account}  |  {_long(month.start)} to {_long(month.end)}"
    block(sheet, 40, 52, "GRANITE HARBOR BANK", 16)
    block(sheet, 40, 70, "P.O. Box 15417|Wilmington, DE 19850")
    block(
        sheet,
        380,
        85,
        "Customer service information|Customer service: 1.800.555.0132|En Español: 1.800.555.0186|"
        "Granite Harbor Bank, N.A.|P.O. Box 25417, Tampa, FL 33622",
    )
    block(sheet, 60, 135, "DANA K OSTRANDER|7716 MAGNOLIA BEND DR|RALEIGH, NC 27613-4402", 9)
    block(sheet, 40, 215, "Your Harbor Plus Checking", 15)
    sheet.row((40, f"for {_long(month.start)} to {_long(month.end)}"), (-555, f"Account number: {account}"), space=2)
    heading(sheet, "Account summary")
    box(
        sheet,
        40,
        -360,
        sheet.y + 16,
        f"Beginning balance on {_long(month.start)}|Deposits and other additions|Withdrawals and other subtractions|"
        f"Checks|Service fees|Ending balance on {_long(month.end)}",
        _DOLLARS(month.opening),
        number(into),
        number(-out),
        "-0.00",
        "-0.00",
        _DOLLARS(month.closing),
    )
    heading(sheet, "Make saving automatic")
    sheet.row(
        (
            40,
            "Set aside as little as $25 a month with a recurring transfer. Enroll in Online Banking or visit a "
            "financial center.",
        )
    )
    small_print(
        sheet,
        "In case of errors or questions about your electronic transfers: telephone or write us as soon as you can. "
        "We must hear from you no later than 60 days after we sent you the FIRST statement on which the error "
        "appeared. If we take more than 10 business days to investigate, we will credit your account for the amount "
        "you think is in error.",
    )
    sheet.new_page()
    sheet.row((40, top))
    for title, wanted in (
        ("Deposits and other additions", money_in),
        ("Withdrawals and other subtractions", money_out),
    ):
        heading(sheet, title)
        row = table(sheet, (40, 95, -555), "Date|Description|Amount", again=f"{title} - continued")
        for index, move in enumerate(filter(wanted, month.moves)):
            room(sheet, 3)
            if money_in(move) or move.cheque:
                kind = "DIRECT DEP" if money_in(move) else "PAYMENT"
                text = f"{move.text} DES:{kind} ID:{90417220 + 61 * index} INDN:OSTRANDER,DANA K CO ID:9111417209 PPD"
            else:
                text = (
                    f"CHECKCARD {bought(move):%m%d} {move.text} RALEIGH NC "
                    f"2469216{move.date:%j}1004{417209331 + 877 * index}"
                )
            first, *rest = textwrap.wrap(text, 76)
            row(f"{move.date:%m/%d/%y}", first, number(move.amount), space=2)
            for line in rest:
                row("", line, space=1.15)
        row(f"Total {title.lower()}", "", _DOLLARS(month.total(wanted)), space=2.2)
    footers(sheet, "Granite Harbor Bank, N.A. Member FDIC. Equal Housing Lender.")


def american_credit_union_with_two_shares(sheet, month):
    minus = style(signs="{}-|{}")
    first_page = len(sheet.pages) - 1
    out, into = sums(month)
    name = "SECOND CHECKING" if first_page else "EVERYDAY CHECKING"
    block(sheet, 40, 50, "Prairie Educators Credit Union", 14)
    block(sheet, 40, 66, "PO Box 2417, Lincoln, NE 68501   (402) 555-0161")
    box(
        sheet,
        360,
        -555,
        48,
        "Statement of Account|Member No.|Statement Period",
        "",
        "XXXXXX4172",
        f"{month.start:%m/%d/%y} - {month.end:%m/%d/%y}",
    )
    if not first_page:
        block(sheet, 60, 110, "WENDELL P ARCHULETA|JOYCE M ARCHULETA|3305 S COTTONWOOD ST|LINCOLN NE 68506", 9)
        block(
            sheet,
            340,
            110,
            "Thinking about a new ride? Auto loan rates are as low as|"
            "5.49% APR for up to 60 months. Apply online or stop by|any branch. Federally insured by NCUA.",
        )
    heading(sheet, f"{name} - Account {month.number}")
    across(
        sheet,
        (40, 180, 320, 470),
        f"Beginning Balance|Deposits ({count(month, money_in)})|Withdrawals ({count(month, money_out)})|Ending Balance",
        minus(month.opening),
        minus(into),
        minus(out),
        minus(month.closing),
    )
    row = table(
        sheet,
        (40, 78, -470, -555),
        "Date|Transaction Detail|Amount($)|Balance($)",
        again=f"{name} - Account {month.number} (Continued from previous page)",
    )
    row(f"{month.start:%m-%d}", "Beginning Balance", "", minus(month.opening))
    for move in month.moves:
        room(sheet, 3)
        if money_in(move):
            text, more = f"Deposit ACH {move.text}", "TYPE: DIR DEP  ID: 1470417209"
        elif move.cheque:
            text, more = f"Withdrawal Bill Payment #{move.cheque} {move.text}", ""
        else:
            text, more = f"Withdrawal Debit Card {move.text}", f"LINCOLN NE Date {bought(move):%m/%d/%y} Card 4417"
        row(f"{move.date:%m-%d}", text, minus(move.amount), minus(move.balance))
        if more:
            row("", more, space=1.15)
    row(f"{month.end:%m-%d}", "Ending Balance", "", minus(month.closing))
    sheet.on_new_page = None
    sheet.row((78, "Dividends Paid Year to Date"), (-300, "0.00"), space=2.4)
    row = table(sheet, (78, -380, -500), "|Total For This Period|Total Year-to-Date")
    row("Total Overdraft Fees", "$0.00", "$28.00")
    row("Total Returned Item Fees", "$0.00", "$0.00")
    footers(sheet, "Report errors within 60 days to the address above.", first=first_page)


def american_community_bank_in_courier(sheet, month):
    def grid(header, items):
        """Prints the items in three columns, each read downwards."""
        depth = max(-(-len(items) // 3), 1)
        places = [place + (175 if place > 0 else -175) * column for column in range(3) for place in (40, 75, -195)]
        row = table(sheet, places, "|".join([header] * 3))
        for line in zip_longest(*(items[at : at + depth] for at in range(0, len(items), depth)), fillvalue=()):
            row(*(cell for item in line for cell in item), space=1.3)

    def day(date):
        return f"{date.month}/{date:%d}"

    minus = style(signs="{}-|{}")
    out, into = sums(month)
    block(sheet, 40, 50, "FARMERS & MILLERS STATE BANK", 12)
    block(sheet, 40, 64, "101 N MAIN ST, HARLOW, IA 50126|641-555-0119")
    block(sheet, 370, 64, f"Date {month.end:%m/%d/%y}|Account Number   {month.number}")
    block(sheet, 70, 115, "LOREN D HAUGSTAD|1482 210TH ST|HARLOW IA 50126")
    heading(sheet, "---- CHECKING ACCOUNT ----", 210)
    top = sheet.y + 20
    box(
        sheet,
        40,
        -280,
        top,
        f"HOMETOWN CHECKING|Previous Balance|{count(month, money_in):3} Deposits/Credits|"
        f"{count(month, money_out):3} Checks/Debits|Service Charge|Interest Paid|Current Balance",
        "",
        minus(month.opening),
        minus(into),
        minus(out),
        ".00",
        ".00",
        minus(month.closing),
    )
    box(
        sheet,
        310,
        -555,
        top,
        "Number of Enclosures|Statement Dates|Days in the Statement Period",
        "0",
        f"{month.start:%m/%d/%y} thru {month.end:%m/%d/%y}",
        f"{(month.end - eve(month)).days}",
    )
    for title, wanted in (("DEPOSITS AND ADDITIONS", money_in), ("CHECKS AND WITHDRAWALS", money_out)):
        heading(sheet, title)
        row = table(
            sheet, (40, 90, -480), "Date|Description|Amount", again=f"HOMETOWN CHECKING   {month.number}   (Continued)"
        )
        for index, move in enumerate(filter(wanted, month.moves)):
            room(sheet, 3)
            if money_in(move):
                lines = f"ACH CREDIT {move.text}", f"PPD 0739{41720 + index}"
            elif move.cheque:
                lines = f"CHECKPYMT {move.text}", f"ARC CHECK # {move.cheque}"
            else:
                lines = (
                    f"DBT CRD {900 + 13 * index % 60:04} {bought(move):%m/%d/%y} {41720933 + 71 * index}",
                    f"{move.text} HARLOW IA C#4417",
                )
            row(day(move.date), lines[0], minus(move.amount), space=1.3)
            row("", lines[1], space=1.15)
    heading(sheet, "DAILY BALANCE INFORMATION")
    balances = {month.start: month.opening} | {move.date: move.balance for move in month.true_moves}
    grid("Date||Balance", [(day(date), "", minus(balance)) for date, balance in balances.items()])
    small_print(
        sheet,
        "PLEASE EXAMINE THIS STATEMENT AT ONCE. IF NO ERROR IS REPORTED IN 30 DAYS THE ACCOUNT WILL BE CONSIDERED "
        "CORRECT.",
        120,
    )
    footers(sheet, "MEMBER FDIC")


def american_online_bank_with_categories(sheet, month):
    def day(date):
        return f"{date:%b} {date.day}"

    balance_of = style(signs="- ${}|${}")
    block(sheet, 40, 52, "Lumen Direct", 18)
    block(sheet, 40, 90, "Priya Castellane|540 Juniper St Unit 12|Oakland CA 94610", 9)
    block(sheet, 40, 160, f"Here's your {month.end:%B %Y} bank statement.", 14)
    block(
        sheet, 420, 150, f"STATEMENT PERIOD|{day(month.start)}, {month.start.year} - {day(month.end)}, {month.end.year}"
    )
    block(sheet, 40, 195, balance_of(month.closing), 16)
    block(sheet, 40, 208, "TOTAL ENDING BALANCE IN ALL ACCOUNTS", 7)
    heading(sheet, "Account Summary")
    row = table(sheet, (40, -260, -340), f"ACCOUNT NAME|{day(month.start)}|{day(month.end)}")
    row(f"Everyday Checking...{month.number[-4:]}", balance_of(month.opening), balance_of(month.closing))
    row("All Accounts", balance_of(month.opening), balance_of(month.closing))
    block(sheet, 390, 234, "Cashflow Summary", 10.5)
    box(sheet, 390, -555, 255, "Interest earned this period|Fees this period", "$0.00", "$0.00")
    heading(sheet, f"Everyday Checking - 360{month.number}")
    across(
        sheet,
        (40, 240, 430),
        "0.00%|$0.00|" + f"{(month.end - eve(month)).days}",
        "ANNUAL PERCENTAGE YIELD (APY) EARNED",
        "YTD INTEREST AND BONUSES",
        "DAYS IN STATEMENT CYCLE",
    )
    row = table(sheet, (40, 85, 350, -475, -555), "DATE|DESCRIPTION|CATEGORY|AMOUNT|BALANCE", again="Priya Castellane")
    row(day(month.start), "Opening Balance", "", "", balance_of(month.opening), space=2.4)
    for move in month.moves:
        if money_in(move):
            text = f"Deposit from {move.text}"
        elif move.cheque:
            text = f"Withdrawal from {move.text} WEB PMT"
        else:
            text = f"Debit Card Purchase - {move.text} OAKLAND, CA US"
        row(
            day(move.date),
            text,
            "Credit" if money_in(move) else "Debit",
            number(move.amount, signs="- ${}|+ ${}"),
            balance_of(move.balance),
            space=2.4,
        )
    row(day(month.end), "Closing Balance", "", "", balance_of(month.closing), space=2.4)
    heading(sheet, "If anything in your statement looks incorrect, please let us know immediately.")
    sheet.row(
        (
            40,
            "Call 1-888-555-0164 no later than 60 days after we sent the first statement on which the problem "
            "appeared.",
        )
    )
    footers(sheet, "Lumen Direct Bank, P.O. Box 60417, St. Cloud, MN 56302. Member FDIC.")


def canadian_chequing_with_date_after_amounts(sheet, month):
    def day(date):
        return f"{date:%b%d}".upper()

    balance_of = style(signs="{}OD|{}")
    out, into = sums(month)
    period = f"{month.start:%b %d/%y} - {month.end:%b %d/%y}".upper()
    block(sheet, 40, 50, "Dominion Lakes Trust", 16)
    block(sheet, 40, 68, "KINGSWAY BRANCH|2972 LAKEVIEW ST W, ETOBICOKE, ON M8X 1B9|Tel: 1-866-555-0156")
    block(sheet, 60, 130, "MR NAVDEEP S BRANNIGAN|88 BIRCHCLIFF AVE|ETOBICOKE ON M9A 2K4", 9)
    block(sheet, 350, 100, "Statement of Account", 12)
    box(
        sheet,
        350,
        -555,
        118,
        "Branch No.|Account No.|Account Type|Statement From - To",
        "1417",
        f"{month.number[:4]}-{month.number[4:]}",
        "UNLIMITED CHEQUING",
        period,
    )
    sheet.y += 18
    row = table(
        sheet,
        (40, -320, -410, 430, -555),
        "Description|Withdrawals|Deposits|Date|Balance",
        again=f"Statement of Account   {period}",
    )
    row("STARTING BALANCE", "", "", day(eve(month)), balance_of(month.opening))
    balance = month.opening
    for move in month.moves:
        if sheet.y > HEIGHT - 100:
            sheet.new_page()
            row("BALANCE FORWARD", "", "", day(move.date), balance_of(balance))
        suffix = " PAY" if money_in(move) else " BPY" if move.cheque else " _F"
        row(move.text + suffix, *sides(move), day(move.date), balance_of(move.balance) * ends_day(month, move))
        balance = move.balance
    row("CLOSING BALANCE", "", "", day(month.end), balance_of(month.closing))
    row("", number(out), number(into), space=2.2)
    sheet.on_new_page = None
    row = table(
        sheet,
        (40, -220, -300, -380, -460, -555),
        "Account/Transaction Type|Items|Fees|Rebate Balance|Waived Fees|Paid Fees",
    )
    row("UNLIMITED", f"{count(month, money_out)}", "$16.95", "$4,000", "$16.95", "$0.00")
    row("Fees Paid:", "", "", "", "", "$0.00")
    small_print(
        sheet,
        "Your overdraft limit is $5,000. Please ensure that you report in writing any errors or irregularities "
        "found within this statement within 30 days of the statement date. If you do not, the statement of account "
        "shall be conclusively deemed correct.",
    )
    footers(sheet, "Accounts issued by: The Dominion Lakes Trust Company")


FIFTH_BATCH = [
    Layout("american_with_cover_page_and_sections", american_with_cover_page_and_sections),
    Layout("american_credit_union_with_two_shares", american_credit_union_with_two_shares, accounts=2),
    Layout("american_community_bank_in_courier", american_community_bank_in_courier, font="Courier"),
    Layout("american_online_bank_with_categories", american_online_bank_with_categories),
    Layout("canadian_chequing_with_date_after_amounts", canadian_chequing_with_date_after_amounts),
    *OVERSEAS,
    *EUROPE,
    *CARDS,
    *OTHER_CARDS,
]
