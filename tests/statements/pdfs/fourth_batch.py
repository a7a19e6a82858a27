"""Layouts that a model wrote with no sight of the reader's code: `python -m benchmarks.pdfs --only fourth_batch`."""

import textwrap

from tests.statements.pdfs.fourth_batch_cards import CARDS
from tests.statements.pdfs.fourth_batch_europe import EUROPE
from tests.statements.pdfs.fourth_batch_overseas import OVERSEAS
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

_DOLLARS = style(signs="-${}|${}")


def american_with_ending_daily_balances(sheet, month):
    def day(date):
        return f"{date.month}/{date.day}"

    out, into = sums(month)
    block(sheet, 40, 45, "Tamarack Everyday Checking", 15)
    block(sheet, 40, 62, f"{month.end:%B} {month.end.day}, {month.end:%Y}")
    block(sheet, 40, 100, "JORDAN A REYES|2210 ALDER CT APT 4|BOISE ID 83702-4417")
    block(
        sheet, 390, 85, "Questions?|Available by phone 24 hours a day:|1-800-555-0142|Write: P.O. Box 6417, Boise, ID"
    )
    heading(sheet, "Statement period activity summary")
    labels = f"Beginning balance on {day(month.start)}|Deposits/Additions|Withdrawals/Subtractions|"
    labels += f"Ending balance on {day(month.end)}"
    box(
        sheet, 50, -320, 162, labels, _DOLLARS(month.opening), number(into), f"- {number(out)}", _DOLLARS(month.closing)
    )
    block(sheet, 370, 162, f"Account number: 61{month.number}|Idaho account terms and conditions apply")
    block(sheet, 370, 190, "For Direct Deposit use|Routing Number (RTN): 124000417")
    heading(sheet, "Transaction history")
    row = table(
        sheet,
        (45, -120, 130, -420, -490, -555),
        "|Check||Deposits/|Withdrawals/|Ending daily",
        "Date|Number|Description|Additions|Subtractions|balance",
        again="Transaction history (continued)",
    )
    for index, move in enumerate(month.moves):
        room(sheet, 3)
        if move.cheque:
            text = "Check"
        elif money_in(move):
            text = f"{move.text} Direct Dep {move.date:%y%m%d} 00{4417 + index} Jordan Reyes"
        else:
            text = f"Purchase authorized on {bought(move):%m/%d} {move.text} Boise ID "
            text += f"S38{4417120933 + 977 * index} Card 4417"
        first, *rest = textwrap.wrap(text, 58)
        row(day(move.date), move.cheque, first, *sides(move)[::-1], number(move.balance) * ends_day(month, move))
        for line in rest:
            row("", "", line, space=1.15)
    row(f"Ending balance on {day(month.end)}", "", "", "", "", number(month.closing))
    row("Totals", "", "", _DOLLARS(into), _DOLLARS(out), space=2)
    small_print(
        sheet,
        "The Ending Daily Balance does not reflect any pending withdrawals or holds on deposited funds "
        "that may have been outstanding on your account when your transactions posted.",
    )
    heading(sheet, "Monthly service fee summary")
    sheet.row(
        (40, f"Fee period {month.start:%m/%d/%Y} - {month.end:%m/%d/%Y}"),
        (230, "Standard monthly service fee $10.00"),
        (-555, "You paid $0.00"),
    )
    row = table(sheet, (40, -420, -555), "How to avoid the monthly service fee|Minimum required|This fee period")
    row("Minimum daily balance", "$500.00", _DOLLARS(min(move.balance for move in month.true_moves)))
    row("Total amount of qualifying electronic deposits", "$500.00", _DOLLARS(into))
    footers(sheet, "Tamarack Bank, N.A. Member FDIC.")


def american_payment_app(sheet, month):
    out, into = sums(month)
    block(sheet, 40, 50, "Pocketwren", 16)
    block(sheet, -555, 46, f"Account Statement|{month.start:%B %d, %Y} - {month.end:%B %d, %Y}", 9)
    block(sheet, 40, 85, "Casey Lindgren|88 Juniper Ave, Tacoma, WA 98402")
    across(
        sheet,
        (40, 240, 440),
        f"Balance on {month.start:%b} {month.start.day}|Change this month|Balance on {month.end:%b} {month.end.day}",
        *map(_DOLLARS, (month.opening, month.closing - month.opening, month.closing)),
    )
    box(sheet, 40, -555, 175, "Money In|Money Out|Fees", f"+ {_DOLLARS(into)}", _DOLLARS(out), "$0.00")
    heading(sheet, "Transactions")
    row = table(sheet, (40, 100, 310, -470, -555), "Date|Description|Details|Fee|Amount", again="Transactions")
    for move in month.moves:
        if money_in(move):
            text, kind = f"From {move.text}", "Direct Deposit" if move.text[0] != "A" else "Pocketwren payment"
        else:
            text, kind = (
                ("To Robin Achterberg", "Pocketwren payment")
                if move.cheque
                else (f"{move.text} Tacoma WA", "Debit Card")
            )
        row(f"{move.date:%b} {move.date.day}", text, kind, "$0.00", number(move.amount, signs="${}|+ ${}"), space=2.5)
    small_print(
        sheet,
        "All transactions are shown in Pacific Time. In case of errors or questions about your account, "
        "call 1-800-555-0142. We must hear from you no later than 60 days after the date you electronically access "
        "your account. If we need more time, we may take up to 45 days to investigate.",
    )
    footers(sheet, "Pocketwren is a financial services platform, not a bank.", "{} / {}")


def british_with_amounts_on_the_last_line(sheet, month):
    def balance(value):
        return number(abs(value)), "D" * (value < 0)

    def top():
        block(sheet, 40, 45, "Wendleford Bank", 15)
        block(sheet, -555, 45, "Contact tel 03457 000 417|Text phone 03457 000 418")
        block(sheet, 40, 75, f"{month.start.day} {month.start:%B %Y} to {month.end.day} {month.end:%B %Y}", 10)
        across(
            sheet,
            (40, 330, 400, 490),
            "Account Name|Sortcode|Account Number|Sheet Number",
            "Miss Eleanor Voss",
            "40-00-17",
            month.number,
            f"{211 + len(sheet.pages)}",
        )

    def header():
        heading(sheet, "Your Bank Account details")
        return table(
            sheet, (40, 100, 130, -380, -460, -540, 544), "Date|Payment type and details||Paid out|Paid in|Balance"
        )

    out, into = sums(month)
    top()
    block(sheet, 40, 150, "Miss E Voss|14 Cobden Terrace|Leeds|LS6 2QT")
    marked = style(signs="{} D|{}")
    box(
        sheet,
        350,
        -555,
        150,
        "Account Summary|Opening Balance|Payments In|Payments Out|Closing Balance|Overdraft Limit",
        "",
        marked(month.opening),
        number(into),
        number(out),
        marked(month.closing),
        "1,500.00",
    )
    row, last = header(), month.opening
    row(f"{eve(month):%d %b %y}", "", "BALANCE BROUGHT FORWARD", "", "", *balance(last))
    for index, (move, new) in enumerate(with_new_days(month.moves)):
        if turned := sheet.y > 690:
            row("", "", "BALANCE CARRIED FORWARD", "", "", *balance(last))
            sheet.on_new_page = None
            sheet.new_page()
            top()
            row = header()
            row("", "", "BALANCE BROUGHT FORWARD", "", "", *balance(last))
        last, name = move.balance, move.text.upper()
        if money_in(move):
            kind, lines = "CR", [name, f"REF {88120 + index}"]
        elif move.cheque:
            kind, lines = "DD", [name]
        elif index % 10 == 4:
            kind, lines = (
                "VIS",
                [
                    f"INT'L 00{44171200 + index}",
                    name,
                    f"EUR {round(-move.amount * 116 / 100, 2)} @ 1.1600",
                    "Visa Rate",
                ],
            )
        else:
            kind, lines = ("VIS", ")))")[index % 2], [name, "LEEDS"]
        for at, line in enumerate(lines):
            start = ("", "") if at else (f"{move.date:%d %b %y}" * (new or turned), kind)
            figures = (*sides(move), *(balance(last) if ends_day(month, move) else ()))
            row(*start, line, *(figures if at == len(lines) - 1 else ()), space=1.35)
    row(f"{month.end:%d %b %y}", "", "BALANCE CARRIED FORWARD", "", "", *balance(month.closing))
    row = table(
        sheet,
        (40, -230, -290, 330, -490, -555),
        "||AER|||EAR",
        "Credit Interest Rates|balance|variable|Overdraft Interest Rates|balance|variable",
    )
    row("Credit interest is not paid", "", "", "up to", "25.00", "0.00%")
    row("", "", "", "over", "25.00", "39.90%")
    footers(sheet, "PO Box 417 Leeds LS1 1ZZ. A balance marked D is overdrawn.")


def building_society_by_the_quarter(sheet, month):
    out, into = sums(month)
    pounds = style(signs="-£{}|£{}")
    first = len(sheet.pages) - 1
    block(sheet, 40, 45, "Calder Vale Building Society", 14)
    block(sheet, 40, 85, "Mr D and Mrs P Hartley|2 Mill Fold|Hebden Bridge|HX7 8AB")
    box(
        sheet,
        330,
        420,
        85,
        "Account type|Roll number|Period|Date issued",
        "Everyday Access (Issue 4)",
        f"H{month.number}-HAR",
        f"{month.start:%d/%m/%Y} to {month.end:%d/%m/%Y}",
        f"{due(month):%d/%m/%Y}",
    )
    sheet.row((40, "Dear Mr and Mrs Hartley"), space=4)
    sheet.row(
        (
            40,
            f"Here is your statement. On {month.end:%d %B %Y} the balance of your account was {pounds(month.closing)}.",
        )
    )
    sheet.row((40, "Please check it, and tell us within 30 days if anything looks wrong."))
    row = table(sheet, (40, 110, -400, -475, -555), "Date|Transaction details|Receipts|Payments|Balance", "||£|£|£")
    row(f"{month.start:%d/%m/%Y}", "Balance b/f", "", "", number(month.opening))
    for move in month.moves:
        kind = (
            "Bank credit" if money_in(move) else f"Cheque withdrawal {move.cheque}" if move.cheque else "Faster payment"
        )
        row(f"{move.date:%d/%m/%Y}", f"{kind} - {move.text}", *sides(move)[::-1], number(move.balance))
    row("", "Totals and balance c/f", number(into), number(out), number(month.closing), space=2.2)
    heading(sheet, "Interest rates that applied to your account")
    row = table(sheet, (40, 130, -330, -400), "Effective from|Balance|Gross p.a.|AER")
    row(f"{month.start:%d/%m/%Y}", "£1.00 to £9,999.99", "1.35%", "1.35%")
    row(f"{month.start:%d/%m/%Y}", "£10,000.00 and over", "1.60%", "1.60%")
    small_print(
        sheet,
        "Interest is paid each year to your nominated account. Your eligible deposits are protected up to "
        "a total of £85,000. AER stands for Annual Equivalent Rate.",
    )
    footers(sheet, "Calder Vale Building Society, Principal Office, Halifax. Register number 204417.", first=first)


def transfer_app_with_dates_beneath(sheet, month):
    def day(date):
        return f"{date.day} {date:%B %Y}"

    block(sheet, 40, 45, "Farthingale Payments Ltd.", 11)
    block(sheet, 40, 60, "6th Floor, 41 Tabard Street, London, E1 6ZZ, United Kingdom")
    block(sheet, 40, 100, "GBP statement", 17)
    block(sheet, 40, 120, f"{day(month.start)} [GMT] - {day(month.end)} [GMT]", 10)
    sheet.row((40, f"Generated on: {day(due(month))}"))
    across(
        sheet, (40, 240, 400), "Account Holder|Account number|UK sort code", "Ines Marlowe", month.number, "23-00-17"
    )
    heading(sheet, f"GBP balance on {day(month.end)} [GMT]")
    sheet.put(-555, sheet.y, f"{number(month.closing)} GBP", 10.5)
    row = table(sheet, (40, -420, -485, -555), "Description|Incoming|Outgoing|Amount")
    for index, move in reversed(list(enumerate(month.moves))):
        room(sheet, 4)
        if money_in(move):
            text, figures = (
                f"Received money from {move.text} with reference INV-{310 + index}",
                (number(move.amount), ""),
            )
            more = f"Transaction: TRANSFER-{904417120 + 31 * index}"
        else:
            paid = (
                f"{number(round(-move.amount * 117 / 100, 2))} EUR" if index % 4 == 1 else f"{number(-move.amount)} GBP"
            )
            text, figures = f"Card transaction of {paid} issued by {move.text}", ("", number(move.amount))
            more = f"Card ending in 4417  |  Transaction: CARD-{1204417000 + 613 * index}"
        row(text, *figures, number(move.balance), space=2.6)
        sheet.y += 10
        sheet.put(40, sheet.y, f"{day(move.date)}  |  {more}", 6.5)
    small_print(
        sheet,
        "Farthingale Payments Ltd. is authorised to issue electronic money, firm reference 904417. "
        "Need help? Visit our Help Centre.",
    )
    footers(sheet, "ref:7c4417e2-90b1", "{} / {}")


def south_african_with_accrued_charges(sheet, month):
    def marked(value, debit=""):
        return number(abs(value)), debit if value < 0 else "Cr"

    out, into = sums(month)
    block(sheet, 40, 45, "Karee National Bank", 14)
    block(sheet, 40, 80, "MR S DLAMINI|17 PROTEA CRES|RANDBURG|2194")
    block(
        sheet,
        -555,
        70,
        f"Gold Cheque Account : 620{month.number}|Tax Invoice/Statement Number : 87|"
        f"Statement Period : {month.start:%d %B %Y} to {month.end:%d %B %Y}|Statement Date : {month.end:%d %B %Y}",
    )
    box(
        sheet,
        40,
        -200,
        145,
        "Statement Balances|Opening Balance|Closing Balance|Inclusive of VAT @ 15.00%",
        "",
        " ".join(marked(month.opening, "Dr")),
        " ".join(marked(month.closing, "Dr")),
        "0.00",
    )
    box(sheet, 230, -370, 145, "Bank Charges|Service Fees|Cash Deposit Fees|Other Fees", "", "0.00", "0.00", "0.00")
    box(
        sheet,
        400,
        -555,
        145,
        "Interest Rate|Credit Rate|Debit Rate|Overdraft Limit",
        "",
        "Tiered",
        "21.00%",
        "5,000.00",
    )
    heading(sheet, "Transactions in RAND (ZAR)")
    row = table(
        sheet,
        (40, 75, 270, -420, 421, -495, 496, -555),
        "|||||||Accrued",
        "Date|Description||Amount||Balance||Bank",
        "|||||||Charges",
    )
    for move in month.moves:
        if money_in(move):
            texts = f"Magtape Credit {move.text}", ""
        elif move.cheque:
            texts = f"App Payment To {move.text}", f"Inv {move.cheque}"
        else:
            texts = f"POS Purchase {move.text}", f"400417*9021  {bought(move):%d %b}"
        row(f"{move.date:%d %b}", *texts, *marked(move.amount), *marked(move.balance), "3.50" * bool(move.cheque))
    row("Closing Balance", "", "", "", "", *marked(month.closing, "Dr"), space=2.2)
    heading(sheet, "Turnover for Statement Period")
    sheet.row((40, "No. Credit Transactions"), (-180, f"{count(month, money_in)}"), (-270, f"{number(into)} Cr"))
    sheet.row((40, "No. Debit Transactions"), (-180, f"{count(month, money_out)}"), (-270, f"{number(out)} Dr"))
    small_print(
        sheet,
        "Accrued bank charges are shown for information, and are debited in the next statement period. "
        "Please contact us within 30 days from your statement date should you wish to query an entry.",
    )
    footers(sheet, "Karee National Bank Limited. Reg No. 1929/004417/06. An Authorised Financial Services Provider.")


FOURTH_BATCH = [
    Layout("American with ending daily balances", american_with_ending_daily_balances),
    Layout("American payment app", american_payment_app),
    Layout("British with amounts on the last line", british_with_amounts_on_the_last_line, font="Times"),
    Layout("building society by the quarter", building_society_by_the_quarter, months=3),
    Layout("transfer app with dates beneath", transfer_app_with_dates_beneath, opens=False),
    Layout("South African with accrued charges", south_african_with_accrued_charges),
    *CARDS,
    *EUROPE,
    *OVERSEAS,
]
