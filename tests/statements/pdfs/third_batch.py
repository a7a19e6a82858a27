"""Layouts that a model wrote with no sight of the reader's code: `python -m benchmarks.pdfs --only third_batch`."""

from tests.statements.pdfs.furniture import (
    across,
    block,
    bought,
    box,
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
from tests.statements.pdfs.third_batch_abroad import ABROAD

_DOLLARS = style(signs="-${}|${}")
_POUNDS = style(signs="-£{}|£{}")


def american_with_a_worksheet(sheet, month):
    def by_card(move):
        return money_out(move) and not move.cheque

    def by_check(move):
        return bool(move.cheque)

    block(sheet, 40, 45, "Spindrift Point Bank", 15)
    block(sheet, 360, 45, "STATEMENT OF ACCOUNT", 10)
    block(sheet, 40, 85, "SAM ORTEGA|19 HARBOR RD|PORTLAND ME 04101")
    box(
        sheet,
        360,
        -555,
        75,
        "Statement Period:|Cust Ref #:|Primary Account #:",
        f"{month.start:%b %d %Y}-{month.end:%b %d %Y}",
        f"{month.number}-717-E",
        f"24-{month.number}",
    )
    heading(sheet, "ACCOUNT SUMMARY")
    figures = month.opening, month.total(money_in), -month.total(by_check), -month.total(by_card), month.closing
    box(
        sheet,
        40,
        -250,
        150,
        "Beginning Balance|Electronic Deposits|Checks Paid|Electronic Payments|Ending Balance",
        *map(number, figures),
    )
    box(
        sheet,
        320,
        -555,
        150,
        "Average Collected Balance|Interest Earned This Period|Annual Percentage Yield Earned|Days in Period",
        "2,417.08",
        "0.00",
        "0.00%",
        f"{(month.end - eve(month)).days}",
    )
    heading(sheet, "DAILY ACCOUNT ACTIVITY")
    for title, wanted in (
        ("Electronic Deposits", money_in),
        ("Checks Paid", by_check),
        ("Electronic Payments", by_card),
    ):
        label = "SERIAL NO." if wanted is by_check else "DESCRIPTION"
        row = table(
            sheet,
            (40, 120, 420, -555),
            title,
            f"POSTING DATE|{label}||AMOUNT",
            again="DAILY ACCOUNT ACTIVITY (continued)",
        )
        for move in filter(wanted, month.moves):
            room(sheet, 2)
            text = (
                f"DEBIT CARD PURCHASE, *****04417, AUT {bought(move):%m%d%y} VISA DDA PUR"
                if by_card(move)
                else f"ACH DEPOSIT, {move.text.upper()}"
            )
            row(f"{move.date:%m/%d}", move.cheque or text, "", number(abs(move.amount)))
            if by_card(move):
                row("", f"   {move.text.upper()}     PORTLAND   * ME", space=1.15)
        row("", "", "Subtotal:", number(abs(month.total(wanted))))
    sheet.on_new_page = None
    sheet.new_page()
    heading(sheet, "How to Balance your Account")
    labels = (
        "1. Ending Balance|2. Total Deposits not shown (+)|3. Sub Total|4. Total Withdrawals not shown (-)|"
        "5. Adjusted Balance"
    )
    box(sheet, 320, -555, 100, labels, number(month.closing), *["__________"] * 4)
    small_print(
        sheet,
        "In case of errors or questions about your electronic fund transfers, we must hear from you no later "
        "than 60 days after we sent the first statement on which the error appeared. If we take more than 10 "
        "business days, we will credit your account.",
    )
    footers(sheet, "Call 1-800-555-0142 for 24-hour service. Bank deposits FDIC insured.", "Page: {} of {}")


def online_bank_with_two_accounts(sheet, month):
    out, into = sums(month)
    first = len(sheet.pages) - 1
    block(sheet, 40, 45, "COMBINED CUSTOMER STATEMENT", 12)
    block(sheet, -555, 45, f"Statement Date|{month.end:%m/%d/%Y}|Customer Care 1-877-555-0142")
    heading(sheet, "Bills Account" if first else "Spending Account")
    sheet.row(
        (40, "Summary For: Lee Marsh"), (220, f"Account Number: xx{month.number}"), (420, "Open Date: 03/14/2012")
    )
    labels = (
        f"Beginning Balance, as of {month.start:%m/%d/%Y}|Deposits and Other Credits|Withdrawals and Other Debits|"
        f"Ending Balance, as of {month.end:%m/%d/%Y}"
    )
    box(sheet, 40, -290, 130, labels, *map(_DOLLARS, (month.opening, into, -out, month.closing)))
    box(
        sheet,
        330,
        -555,
        130,
        "Annual Percentage Yield Earned|Average Daily Balance This Period|Interest Paid Year to Date",
        "0.00%",
        "$3,204.55",
        "$0.00",
    )
    heading(sheet, "Activity")
    row = table(sheet, (40, 105, -400, -475, -555), "Date|Description|Credits|Debits|Balance")
    row(f"{month.start:%m/%d/%Y}", "Beginning Balance", "", "", _DOLLARS(month.opening))
    for move in month.moves:
        room(sheet, 3)
        kind, figures = (
            ("Check Card Purchase", ("$0.00", _DOLLARS(move.amount)))
            if money_out(move)
            else ("ACH Deposit", (_DOLLARS(move.amount), "-$0.00"))
        )
        row(f"{move.date:%m/%d/%Y}", kind, *figures, _DOLLARS(move.balance), space=2)
        row("", move.text.upper() + " 88 STATE ST SALEM, OR, US" * money_out(move), space=1.15)
    row(f"{month.end:%m/%d/%Y}", "Ending Balance", "", "", _DOLLARS(month.closing), space=2)
    footers(sheet, "Alder Online Bank Member FDIC   441712-07/15", "Page {}", first)


def american_card_with_cash_back(sheet, month):
    out, into = sums(month)
    block(sheet, 40, 50, "Flintwick Card", 16)
    block(sheet, -555, 50, "Statement", 14)
    block(sheet, 40, 78, f"Flintwick Card Customer|Dana Whitlock, card ending {month.number[4:]}")
    block(sheet, -555, 78, f"{month.start:%b} {month.start.day} — {month.end:%b} {month.end.day}, {month.end:%Y}")
    across(
        sheet,
        (40, 240, 420),
        f"Your {month.end:%B} Balance|Minimum Payment Due|Payment Due By",
        _DOLLARS(-month.closing),
        "$25.00",
        f"{due(month):%b %d, %Y}",
    )
    sheet.row((40, f"as of {month.end:%b %d, %Y}"))
    box(
        sheet,
        40,
        -300,
        170,
        f"Previous Total Balance|as of {eve(month):%b %d, %Y}|Total Balance|as of {month.end:%b %d, %Y}",
        _DOLLARS(-month.opening),
        "",
        _DOLLARS(-month.closing),
        "",
    )
    heading(sheet, "Payments")
    row = table(sheet, (40, 110, -555), "Date|Description|Amount")
    for move in filter(money_in, month.moves):
        row(f"{move.date:%m/%d/%Y}", f"{move.text} - account ending in 0912", _DOLLARS(-move.amount), space=2)
    row("Total payments for this period", "", _DOLLARS(-into), space=2)
    heading(sheet, "Transactions")
    row = table(sheet, (40, 110, -430, -480, -555), "Date|Description||Cash Back|Amount")
    for move in filter(money_out, month.moves):
        row(
            f"{move.date:%m/%d/%Y}",
            f"{move.text.upper()} 410 ELM ST DAYTON 45402 OH USA",
            "2%",
            _DOLLARS(round(-move.amount / 50, 2)),
            _DOLLARS(-move.amount),
            space=2,
        )
    earned = sum(round(-move.amount / 50, 2) for move in month.true_moves if money_out(move))
    row("Total Cash Back earned this month", "", "", _DOLLARS(earned), space=2)
    row("Total charges, credits and returns", "", "", "", _DOLLARS(out))
    heading(sheet, "Interest Charged")
    sheet.row((40, "Total interest for this month"), (-555, "$0.00"))
    sheet.row((40, "Annual Percentage Rate (APR)"), (-555, "19.24% (variable)"))
    small_print(sheet, "Cash Back is paid to your savings account each day, and does not reduce your card balance.")
    footers(sheet, "Flintwick Card is issued by Wasatch Ridge Bank, Salt Lake City.", "Page {} /{}")


def british_with_type_codes(sheet, month):
    out, into = sums(month)
    block(sheet, 40, 45, "THORNBURY & WEST BANK", 13)
    block(sheet, 40, 80, "Mr T Okafor|7 Abbey Row|Bath|BA1 1AA")
    block(sheet, 400, 70, "Your Account", 10)
    box(sheet, 400, -555, 86, "Sort Code|Account Number", "30-00-17", month.number)
    heading(sheet, "CLASSIC")
    sheet.put(-555, sheet.y, f"{month.start:%d %B %Y} to {month.end:%d %B %Y}", 10)
    box(sheet, 40, -200, 160, "Money In|Money Out", _POUNDS(into), _POUNDS(out))
    box(
        sheet,
        320,
        -555,
        160,
        f"Balance on {month.start:%d %B %Y}|Balance on {month.end:%d %B %Y}",
        _POUNDS(month.opening),
        _POUNDS(month.closing),
    )
    heading(sheet, "Your Transactions")
    row = table(
        sheet,
        (40, 100, 280, -400, -480, -555),
        "Date|Description|Type|Money In (£)|Money Out (£)|Balance (£)",
        again="CLASSIC (Continued)",
    )
    for index, move in enumerate(month.moves):
        kind = "CHQ" if move.cheque else ("DEB", "DD", "DEB")[index % 3] if money_out(move) else "FPI"
        row(
            f"{move.date:%d %b %y}",
            move.cheque.zfill(6) if move.cheque else move.text.upper(),
            kind,
            *sides(move)[::-1],
            number(move.balance),
            space=2.2,
        )
    heading(sheet, "Transaction types")
    for line in ("BGC|Bank Giro Credit|CHG|Charge|CHQ|Cheque", "DD|Direct Debit|DEB|Debit Card|FPI|Faster Payment In"):
        sheet.row(*zip((40, 70, 210, 240, 380, 410), line.split("|"), strict=True))
    small_print(
        sheet, "If you think something is incorrect, please contact us on 0345 000 0417. Calls may be recorded."
    )
    footers(sheet, "Thornbury & West Bank plc. Registered in England and Wales no. 4417.")


def irish_with_balance_forward(sheet, month):
    def balance(value):
        return number(abs(value), "."), "dr" * (value < 0)

    def top():
        block(sheet, 40, 45, "Corrib Bank", 14)
        block(sheet, 40, 75, "MS NIAMH BYRNE|3 QUAY LANE|GALWAY")
        block(sheet, 300, 45, "Statement of Account|Personal Bank Account", 10)
        box(
            sheet,
            300,
            -555,
            80,
            "National Sort Code|Account Number|Date of Statement|Authorised Limit",
            "93-00-17",
            f"{month.number[:5]}-{month.number[5:]}",
            f"{month.end:%d %b %Y}",
            "€500.00",
        )
        return table(sheet, (40, 105, -380, -455, -535, 538), "Date|Details|Debit €|Credit €|Balance €")

    row, last, day = top(), month.opening, month.start
    row(f"{day.day} {day:%b %Y}", "BALANCE FORWARD", "", "", *balance(last))
    row("", "Interest Rate")
    row("", "Lending @ 11.850%", space=1.2)
    for index, (move, new) in enumerate(with_new_days(month.moves)):
        if new and sheet.y > 660:
            sheet.on_new_page = None
            sheet.new_page()
            top()
            row(f"{day.day} {day:%b %Y}", "BALANCE FORWARD", "", "", *balance(last))
        last, day = move.balance, move.date
        text = f"CHEQUE 50{move.cheque}" if move.cheque else "VDP-" * money_out(move) + move.text.upper()
        row(f"{day.day} {day:%b %Y}" * new, text, *sides(move, "."), *(balance(last) if ends_day(month, move) else ()))
        if money_in(move):
            row("", f"IE{day:%y%m%d}{44171200 + index}", space=1.2)
        elif index % 10 == 1:
            row("", f"{round(-move.amount * 85 / 100, 2)} GBP@", space=1.2)
            row("", "0.850000", space=1.2)
    footers(
        sheet, "This is an eligible deposit under the Deposit Guarantee Scheme. Overdrawn balances are marked dr.", "{}"
    )


def new_zealand_with_particulars(sheet, month):
    out, into = sums(month)
    marked = style(signs="{} OD|{}")
    block(sheet, 40, 45, "Totara Bank", 15)
    block(sheet, 40, 80, "MR H PARATA|21 RIMU STREET|NELSON 7010")
    heading(sheet, "Account at a glance")
    labels = "Account name|Account number|Statement number|Statement period|Opening balance|Closing balance"
    box(
        sheet,
        40,
        150,
        145,
        labels,
        "H PARATA",
        f"06-0417-{month.number[1:]}-00",
        "112",
        f"{month.start:%d %b %Y} - {month.end:%d %b %Y}",
        marked(month.opening),
        marked(month.closing),
    )
    row = table(
        sheet,
        (40, 75, 98, 200, 262, 310, -425, -485, -555),
        "Date|Type|Other party|Particulars|Code|Reference|Withdrawals|Deposits|Balance",
        again="Everyday - continued",
    )
    row(f"{month.start:%d %b}", "", "Opening balance", "", "", "", "", "", marked(balance := month.opening))
    seen = 0
    for index, move in enumerate(month.moves):
        if sheet.y > 730:
            reached = [m.balance for m in month.true_moves].index(balance) + 1
            page, seen = month.true_moves[seen:reached], reached
            totals = (_DOLLARS(abs(sum(m.amount for m in page if wanted(m)))) for wanted in (money_out, money_in))
            row("", "", "Totals at end of page", "", "", "", *totals, f"${marked(balance)}")
            sheet.new_page()
            row("", "", "Balance brought forward from previous page", "", "", "", "", "", marked(balance))
        details = (
            ("EP", move.text, "4835****", "4417", f"{bought(move):%y%m%d}1241")
            if money_out(move)
            else ("DC", move.text, "Payment", "", f"{3100 + index}")
        )
        row(f"{move.date:%d %b}", *details, *sides(move), marked(balance := move.balance))
    row(
        "",
        "",
        "Totals at end of period",
        "",
        "",
        "",
        _DOLLARS(out),
        _DOLLARS(into),
        f"${marked(month.closing)}",
        space=2.2,
    )
    sheet.row(
        (40, f"Your available credit is $500.00 as at the closing date of this statement, {month.end:%d %b %Y}."),
        space=2.5,
    )
    footers(sheet, "AP Automatic Payment   BP Bill Payment   DC Direct Credit   DD Direct Debit   EP EFTPOS")


def canadian_card_beside_its_summary(sheet, month):
    out, into = sums(month)

    def day(date):
        return f"{date:%b} {date.day}".upper()

    block(sheet, 40, 45, "Boreal Rewards Visa", 14)
    block(
        sheet,
        40,
        66,
        f"PRIYA NAIR 4520 00XX XXXX {month.number[4:]}|STATEMENT DATE: {month.end:%B %d, %Y}|"
        f"PREVIOUS STATEMENT: {eve(month):%B %d, %Y}|"
        f"STATEMENT PERIOD: {month.start:%B %d, %Y} to {month.end:%B %d, %Y}",
    )
    box(
        sheet,
        400,
        -565,
        66,
        "CONTACT INFORMATION|Customer Service|REWARD POINTS|Previous Points Balance|Points Earned|New Points Balance",
        "",
        "1-800-555-0142",
        "",
        "12,480",
        "+ 1,204",
        "13,684",
    )
    box(
        sheet,
        400,
        -565,
        160,
        "PAYMENT INFORMATION|Minimum Payment|Payment Due Date|Credit Limit|Annual Interest Rate",
        "",
        "$10.00",
        f"{due(month):%b. %d, %Y}",
        "$40,000",
        "20.99%",
    )
    labels = (
        "CALCULATING YOUR BALANCE|Previous Balance|Payments & Credits|Purchases & Other Charges|Interest|Fees|"
        "NEW BALANCE"
    )
    box(
        sheet,
        400,
        -565,
        240,
        labels,
        "",
        *map(_DOLLARS, (-month.opening, into, out)),
        "$0.00",
        "$0.00",
        _DOLLARS(-month.closing),
    )
    sheet.y = 110
    row = table(sheet, (40, 105, 150, -375), "TRANSACTION|POSTING", "DATE|DATE|ACTIVITY DESCRIPTION|AMOUNT($)")
    row("", "", "PREVIOUS STATEMENT BALANCE", _DOLLARS(-month.opening))
    for index, move in enumerate(month.moves):
        if sheet.y > 735:
            row("", "", "", "Continued")
            sheet.new_page()
        abroad = money_out(move) and index % 8 == 4
        row(
            day(bought(move)),
            day(move.date),
            move.text.upper() + (" BUFFALO" if abroad else " GUELPH" * money_out(move)),
            _DOLLARS(-move.amount),
            space=1.9,
        )
        if abroad:
            row("", "", f"FOREIGN CURRENCY {number(round(-move.amount * 100 / 138, 2))} USD", space=1.15)
            row("", "", "@ EXCHANGE RATE 1.38000", space=1.15)
    row("", "", "TOTAL NEW BALANCE", _DOLLARS(-month.closing), space=2.2)
    footers(sheet, "Boreal Trust Company, P.O. Box 4417, Agincourt ON", "{} OF {}")


def australian_card_with_the_amount_second(sheet, month):
    out, into = sums(month)
    owed = style(signs="{}|{} -")
    block(sheet, 40, 45, "Low Rate Mastercard Statement", 14)
    block(sheet, 40, 80, "MS J TRAN|4/18 WATTLE ST|HOBART TAS 7000")
    box(
        sheet,
        340,
        -555,
        70,
        "Account Number|Statement From|Statement To|Payment Due Date|Minimum Payment Due",
        f"5163 0000 {month.number[:4]} {month.number[4:]}",
        *(f"{day:%d %b %y}" for day in (month.start, month.end, due(month))),
        "$30.00",
    )
    labels = "Opening Balance|Payments and Credits|New Purchases|Cash Advances|Fees and Interest|Closing Balance"
    across(
        sheet,
        (-110, -210, -295, -380, -470, -555),
        labels,
        _DOLLARS(-month.opening),
        f"- {_DOLLARS(into)}",
        f"+ {_DOLLARS(out)}",
        "+ $0.00",
        "+ $0.00",
        f"= {_DOLLARS(-month.closing)}",
    )
    heading(sheet, "Minimum Repayment Warning")
    row = table(
        sheet,
        (40, 230, 400),
        "If each month you pay...|You will pay off the balance in about|And pay estimated interest of",
    )
    row("Only the minimum payment", "14 years 2 months", "$3,417.20")
    row("$220.00", "2 years", "$612.08, a saving of $2,805.12")
    heading(sheet, "Your transactions")
    row = table(sheet, (40, -170, 195, 410, 460), "Date|Amount A$|Details|Card|Reference")
    for index, move in enumerate(month.moves):
        row(
            f"{move.date:%d/%m/%y}",
            owed(move.amount),
            move.text.upper() + "  HOBART  AUS" * money_out(move),
            f"M{month.number[4:]}",
            f"7455{44171200 + 389 * index}",
        )
    small_print(
        sheet,
        "A minus sign after an amount marks a payment or a credit. Annual percentage rates: purchases 13.74%, "
        "cash advances 21.99%.",
    )
    footers(sheet, "Derwent Banking Corporation ABN 00 000 441 712")


def malaysian_in_two_languages(sheet, month):
    out, into = sums(month)
    marked = style(signs="{}DR|{}")
    block(sheet, 40, 45, "Bank Kenari Berhad (4417-K)", 12)
    block(sheet, 40, 80, "NUR AINA BINTI HASSAN|12 JALAN MELATI 3|47300 PETALING JAYA")
    box(
        sheet,
        300,
        -555,
        80,
        "TARIKH PENYATA / STATEMENT DATE :|NOMBOR AKAUN / ACCOUNT NUMBER :",
        f"{month.end:%d/%m/%Y}",
        f"1140{month.number}",
    )
    heading(sheet, "URUSNIAGA AKAUN / ACCOUNT TRANSACTIONS", 170)
    row = table(
        sheet,
        (40, 120, -445, -555),
        "TARIKH MASUK|BUTIR URUSNIAGA|JUMLAH URUSNIAGA|BAKI PENYATA",
        "ENTRY DATE|TRANSACTION DESCRIPTION|TRANSACTION AMOUNT|STATEMENT BALANCE",
    )
    row("", "BEGINNING BALANCE", "", marked(month.opening))
    for move in month.moves:
        row(
            f"{move.date:%d/%m/%y}",
            "SALE DEBIT" if money_out(move) else "TRANSFER TO A/C",
            number(move.amount, signs="{}-|{}+"),
            marked(move.balance),
        )
        row("", f"   {move.text.upper():<20}*", space=1.15)
        row("", "   PETALING JAYA, MY" if money_out(move) else "   Bayaran", space=1.15)
    row("", "ENDING BALANCE :", marked(month.closing), space=2.2)
    row("", "TOTAL CREDIT :", number(into))
    row("", "TOTAL DEBIT :", number(out))
    small_print(
        sheet,
        "Semua maklumat dan baki yang dinyatakan di sini akan dianggap betul melainkan Bank dimaklumkan dalam "
        "tempoh 21 hari. "
        "All items and balances shown will be considered correct unless the Bank is notified within 21 days.",
        125,
    )
    footers(
        sheet, "Wang yang terlebih dikeluarkan ditandakan DR / Overdrawn balances are denoted by DR", "MUKA / PAGE {}"
    )


def kenyan_mobile_money(sheet, month):
    out, into = sums(month)
    block(sheet, 200, 50, "KORONGO MONEY STATEMENT", 14)
    box(
        sheet,
        40,
        140,
        80,
        "Customer Name:|Mobile Number:|Statement Period:|Request Date:",
        "WANJIRU KAMAU",
        f"07{month.number}",
        f"{month.start:%d %b %Y} - {month.end:%d %b %Y}",
        f"{due(month):%d %b %Y}",
    )
    heading(sheet, "SUMMARY", 270)
    row = table(sheet, (100, -380, -490), "TRANSACTION TYPE|PAID IN|PAID OUT")
    row("RECEIVED MONEY:", number(into), "0.00")
    row("AGENT WITHDRAWAL:", "0.00", "0.00")
    row("BUY GOODS:", "0.00", number(out))
    row("TOTAL:", number(into), number(out))
    heading(sheet, "DETAILED STATEMENT", 240)
    row = table(
        sheet,
        (40, 105, 190, 335, -435, -495, -555),
        "Receipt No.|Completion Time|Details|Transaction|Paid In|Withdrawn|Balance",
        "|||Status",
    )
    for index, move in reversed(list(enumerate(month.moves))):
        room(sheet, 3)
        text, figures = (
            (f"Merchant Payment to {604417 + index} -", ("", number(move.amount)))
            if money_out(move)
            else ("Funds received from - 07******417", (number(move.amount), ""))
        )
        row(
            f"SK{index:02}H{4417 + 7 * index}Q",
            f"{move.date} {7 + index // 5:02}:{index % 5 * 11:02}:36",
            text,
            "Completed",
            *figures,
            number(move.balance),
            space=1.9,
        )
        row("", "", move.text.upper(), space=1.15)
    small_print(
        sheet, "Disclaimer: this record is produced for your personal use. Statement verification code: 7KQ4417Z."
    )
    footers(sheet, "For self-help dial *417#")


THIRD_BATCH = [
    Layout("American with a worksheet", american_with_a_worksheet),
    Layout("online bank with two accounts", online_bank_with_two_accounts, accounts=2),
    Layout("American card with cash back", american_card_with_cash_back, card=True),
    Layout("British with type codes", british_with_type_codes),
    Layout("Irish with balance forward", irish_with_balance_forward, closes=False),
    Layout("New Zealand with particulars", new_zealand_with_particulars),
    Layout("Canadian card beside its summary", canadian_card_beside_its_summary, card=True),
    Layout("Australian card with the amount second", australian_card_with_the_amount_second, card=True),
    Layout("Malaysian in two languages", malaysian_in_two_languages, font="Courier"),
    Layout("Kenyan mobile money", kenyan_mobile_money),
    *ABROAD,
]
