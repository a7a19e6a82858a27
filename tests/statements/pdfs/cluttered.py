"""Invented layouts with the clutter of real statements: side boxes, notices, stacked cells and foreign amounts."""

import datetime as dt
from decimal import Decimal

from tests.statements.pdfs.generator import Layout, number


def _in(move):
    return move.amount > 0


def _out(move):
    return move.amount < 0


def _dollars(value):
    return number(value, signs="-${}|${}")


def card_with_side_boxes(sheet, month):
    due = month.end + dt.timedelta(25)
    sheet.row((40, "Juniper Card"), (350, f"Closing Date {month.end:%m/%d/%y}"), (470, "Account Ending 7-21004"))
    sheet.row(
        (40, "Payment Due Date"), (-200, f"{due:%m/%d/%y}"), (320, "Previous Balance"), (-550, _dollars(-month.opening))
    )
    sheet.row(
        (40, "Minimum Payment Due"), (-200, "$35.00"), (320, "Payments/Credits"), (-550, _dollars(-month.total(_in)))
    )
    sheet.row((40, "Late fee of up to $40.00"), (320, "New Charges"), (-550, "+" + _dollars(-month.total(_out))))
    sheet.row((40, "Credit Limit"), (-200, "$9,000"), (320, "New Balance"), (-550, _dollars(-month.closing)))
    sheet.row((40, "Cashback Summary"), space=3)
    sheet.row((40, "Previous Balance"), (-200, "$12.10"))
    sheet.row((40, "New Balance"), (-200, "$19.55"))
    for heading, wanted in (("Payments and Credits", _in), ("New Charges", _out)):
        sheet.row((40, heading), space=3)
        sheet.row((40, "Detail"), (-330, "Foreign Spend"), (-400, "Amount"))
        for index, move in enumerate(filter(wanted, month.moves)):
            box = [(430, "Total cashback"), (-560, "$7.45")] * (index == 1)
            foreign = number(abs(move.amount) * 3, ".,") * (index % 3 == 2)
            sheet.row(
                (40, f"{move.date:%m/%d/%y}*"), (100, move.text), (-330, foreign), (-400, _dollars(-move.amount)), *box
            )
            sheet.row((100, "800-555-0100 CA"), (-330, "Pesos" * bool(foreign)), space=1.2)
    sheet.row((40, "Interest Charged"), space=3)
    sheet.row((40, f"{month.end:%m/%d/%y}"), (100, "Interest Charge on Purchases"), (-400, "$0.00"))
    sheet.row((40, "Total Interest Charged for this Period"), (-400, "$0.00"))
    sheet.row((40, "Type"), (150, "From"), (-300, "Annual Rate"), (-400, "Balance Subject"), (-480, "Charge"), space=3)
    sheet.row((40, "Purchases"), (150, "03/02/2014"), (-300, "19.24% (v)"), (-400, "$310.00"), (-480, "$0.00"))


def card_closed_by_a_total(sheet, month):
    def owed(value):
        return number(-value, signs="({})|{}")

    sheet.row((40, "STATEMENT DATE"), (160, "CREDIT LIMIT"), (280, "MINIMUM PAYMENT"), (420, "PAYMENT DUE DATE"))
    sheet.row(
        (40, f"{month.end:%d %b %Y}"),
        (160, "$9,000.00"),
        (280, "$50.00"),
        (420, f"{month.end + dt.timedelta(25):%d %b %Y}"),
    )
    sheet.row((40, "DATE"), (120, "DESCRIPTION"), (-550, "AMOUNT (S$)"), space=4)
    sheet.row((120, "LAST MONTH'S BALANCE"), (-550, owed(month.opening)))
    for index, move in enumerate(month.moves):
        if index == 2:
            sheet.row((120, "NEW TRANSACTIONS A. OKAFOR"))
        sheet.row((40, f"{move.date:%d %b}".upper()), (120, move.text), (-550, owed(move.amount)))
        if index % 4 == 1:
            sheet.row((120, f"U. S. DOLLAR {number(abs(move.amount) + 3)}"), space=1.2)
    sheet.row((400, "SUB-TOTAL:"), (-550, owed(month.closing)))
    sheet.row((400, "TOTAL:"), (-550, owed(month.closing)))


def centred_cells(sheet, month):
    def header():
        sheet.row((75, "Txn"), (135, "Value"), (-410, "Withdrawal"), (-480, "Deposit"), space=3)
        sheet.row((40, "S No."), (200, "Remarks"), (290, "Cheque No"), (-555, "Balance (INR)"), space=0.6)
        sheet.row((75, "Date"), (135, "Date"), (-410, "Amount"), (-480, "Amount"), space=0.6)

    sheet.row((40, f"Transactions from {month.start:%d/%m/%Y} to {month.end:%d/%m/%Y}"))
    header()
    for index, move in enumerate(month.moves, 1):
        if sheet.y > 720:
            sheet.new_page()
        day, size = f"{move.date:%d/%m/%Y}", number(abs(move.amount), ".")
        sheet.row((200, f"UPI/40{index}12/"), space=2)
        sides = (-410, size if _out(move) else "0.0"), (-480, size if _in(move) else "0.0")
        sheet.row(
            (40, str(index)),
            (75, day),
            (135, day),
            (290, move.cheque or "-"),
            *sides,
            (-555, number(move.balance, ".")),
            space=0.6,
        )
        sheet.row((200, move.text), space=0.6)


def a_column_of_sides(sheet, month):
    sheet.row((40, f"Account statement {month.start:%Y-%m-%d} to {month.end:%Y-%m-%d}"))
    sheet.row((40, f"Opening Balance: {number(month.opening)} | Closing Balance: {number(month.closing)}"))
    sheet.row((40, "Date"), (110, "Type"), (170, "Details"), (400, "Amount"), (480, "Reference"), space=3)
    for index, move in enumerate(month.moves):
        kind = "Credit" if _in(move) else "Debit"
        sheet.row(
            (40, f"{move.date} 10:2{index % 10}"),
            (110, kind),
            (170, move.text),
            (400, str(abs(move.amount))),
            (480, f"88{index}"),
        )


def stacked_dates(sheet, month):
    def euros(value):
        return number(value, ".,")

    sheet.row((40, f"Kontoauszug {month.end:%m/%Y}"), (380, "Alter Saldo"), (-550, f"{euros(month.opening)} Euro"))
    sheet.row(
        (40, "Eingeräumte Kontoüberziehung 500,00 Euro"), (380, "Neuer Saldo"), (-550, f"{euros(month.closing)} Euro")
    )
    sheet.row((40, "Buchung"), (120, "Buchung / Verwendungszweck"), (-550, "Betrag (EUR)"), space=3)
    sheet.row((40, "Valuta"), space=1.2)
    for move in month.moves:
        if sheet.y > 720:
            sheet.new_page()
        sheet.row((40, f"{move.date:%d.%m.%Y}"), (120, move.text), (-550, euros(move.amount)), space=1.8)
        sheet.row(
            (40, f"{move.date - dt.timedelta(2):%d.%m.%Y}"), (120, f"Abschlag {euros(abs(move.amount))} EUR"), space=1.2
        )
    sheet.row((120, "Neuer Saldo"), (-550, euros(month.closing)))
    sheet.row((40, "Abschluss für Konto"), space=4)
    sheet.row((40, f"{month.start:%d.%m.%Y} bis {month.end:%d.%m.%Y}"), (250, "9,990% Dispokredit"), (-550, "0,00"))


def day_above_year(sheet, month):
    sheet.row((40, f"Statement period {month.start:%d %b %Y} to {month.end:%d %b %Y}"))
    sheet.row((40, "Date"), (100, "Narration"), (-400, "Debit"), (-470, "Credit"), (-555, "Balance"), space=3)
    sheet.row((100, "Balance B/F"), (-555, number(month.opening)))
    for move in month.moves:
        if sheet.y > 720:
            sheet.new_page()
        sides = (-400 if _out(move) else -470, number(abs(move.amount))), (-470 if _out(move) else -400, "--")
        sheet.row((40, f"{move.date:%d-%b-}"), (100, move.text), *sides, (-555, number(move.balance)), space=1.8)
        sheet.row((40, f"{move.date:%Y}"), (100, "via mobile"), space=1.2)
    sheet.row(
        (100, "Totals"),
        (-400, number(-month.total(_out))),
        (-470, number(month.total(_in))),
        (-555, number(month.closing)),
    )


def day_balances_between_the_lines(sheet, month):
    sheet.row((40, f"Extrato de {month.start:%d/%m/%Y} a {month.end:%d/%m/%Y}"))
    sheet.row((40, "data"), (110, "lançamentos"), (-450, "valor (R$)"), (-550, "saldo (R$)"), space=3)
    sheet.row(
        (40, f"{month.start - dt.timedelta(1):%d/%m/%Y}"), (110, "SALDO ANTERIOR"), (-550, number(month.opening, ".,"))
    )
    for day, balance in {move.date: move.balance for move in month.true_moves}.items():
        for move in (move for move in month.moves if move.date == day):
            sheet.row((40, f"{day:%d/%m/%Y}"), (110, move.text), (-450, number(move.amount, ".,")))
        sheet.row((40, f"{day:%d/%m/%Y}"), (110, "SALDO DO DIA"), (-550, number(balance, ".,")))


def signed_sections(sheet, month):
    sheet.row((40, f"Your checking statement for {month.start:%B %d, %Y} to {month.end:%B %d, %Y}"))
    sheet.row(
        (40, f"Beginning balance on {month.start:%B %d, %Y}"),
        (-330, _dollars(month.opening)),
        (360, "# of deposits: 4"),
    )
    sheet.row((40, "Deposits and other additions"), (-330, number(month.total(_in))))
    sheet.row(
        (40, f"Ending balance on {month.end:%B %d, %Y}"),
        (-330, _dollars(month.closing)),
        (360, "Average ledger balance: $510.22"),
    )
    for heading, wanted in (("Deposits and other additions", _in), ("Withdrawals and other subtractions", _out)):
        sheet.row((40, heading), space=3)
        sheet.row((40, "Date"), (100, "Description"), (-550, "Amount"))
        for move in filter(wanted, month.moves):
            sheet.row((40, f"{move.date:%m/%d/%y}"), (100, f"{move.text} 06/12 BAL 20.00"), (-550, number(move.amount)))
        sheet.row((40, f"Total {heading.lower()}"), (-550, _dollars(month.total(wanted))))
    sheet.row((40, "Daily ledger balances"), space=3)
    sheet.row((40, "Date"), (-200, "Balance ($)"))
    for day, balance in {move.date: move.balance for move in month.true_moves}.items():
        sheet.row((40, f"{day:%m/%d}"), (-200, number(balance)))


def amount_before_the_text(sheet, month):
    sheet.row((40, f"Statement for the period {month.start:%m/%d/%Y} to {month.end:%m/%d/%Y}"))
    sheet.row((-120, "Beginning"), (-240, "Deposits and"), (-360, "Checks and other"), (-480, "Ending"), space=3)
    sheet.row((-120, "balance"), (-240, "other additions"), (-360, "deductions"), (-480, "balance"), space=1.2)
    figures = (month.opening, month.total(_in), -month.total(_out), month.closing)
    sheet.row(*((-120 * place, number(value, signs="{}-|{}")) for place, value in enumerate(figures, 1)))
    for heading, wanted in (("Deposits and Other Additions", _in), ("Online and Electronic Banking Deductions", _out)):
        sheet.row((40, heading), (380, "There were some of these"), space=3)
        sheet.row(
            (40, "Date"),
            (-130, "Amount"),
            (140, "Description"),
            (380, f"totaling {_dollars(abs(month.total(wanted)))}."),
        )
        for move in filter(wanted, month.moves):
            sheet.row((40, f"{move.date:%m/%d}"), (-130, number(abs(move.amount))), (136, move.text))


def fees_in_a_column(sheet, month):
    sheet.row((40, "Account statement"), (300, f"Generated on {month.end + dt.timedelta(400):%b %d, %Y}"))
    sheet.row((40, "Date"), (120, "Description"), (-400, "Amount"), (-470, "Fee"), (-555, "Balance"), space=3)
    sheet.row((120, "Opening balance"), (-555, number(month.opening)))
    for index, move in enumerate(month.moves):
        fee = Decimal("0.50") * (index % 2)
        cells = (-400, number(move.amount + fee)), (-470, number(fee)), (-555, number(move.balance))
        sheet.row((40, f"{move.date:%b %d, %Y}"), (120, move.text), *cells)
    sheet.row((120, "Closing balance"), (-555, number(month.closing)))


def card_with_a_far_side(sheet, month):
    def euros(value):
        return number(abs(value), ".,")

    def side(value):
        return "Bij" if value > 0 else "Af"

    sheet.row((40, "Datum"), (200, "Bestedingslimiet"))
    sheet.row((40, f"{month.end:%d %B %Y}"), (200, "€ 2.500,00"))
    sheet.row(
        (40, "Vorig openstaand saldo"), (200, "Totaal ontvangen betalingen"), (400, "Nieuw openstaand saldo"), space=3
    )
    values = ((40, month.opening), (200, month.total(_in)), (400, month.closing))
    sheet.row(*(cell for x, value in values for cell in ((x, f"€ {euros(value)}"), (x + 90, side(value)))))
    sheet.row((40, "Datum"), (90, "Datum"), (140, "Omschrijving"), (-420, "Bedrag in"), (-510, "Bedrag"), space=3)
    sheet.row((40, "transactie"), (90, "boeking"), (-420, "vreemde valuta"), (-510, "in euro's"), space=1.2)
    for index, move in enumerate(month.moves):
        days = [f"{day:%d %b}.".lower() for day in (move.date - dt.timedelta(1), move.date)]
        foreign = f"{euros(move.amount * 2)} USD" * (index % 3 == 0)
        sheet.row(
            (40, days[0]),
            (90, days[1]),
            (140, move.text),
            (-420, foreign),
            (-510, euros(move.amount)),
            (530, side(move.amount)),
        )


def a_plain_list(sheet, month):
    sheet.row((40, f"Bank Statement for {month.end:%B %Y}"))
    sheet.row((40, f"Beginning Balance: {_dollars(month.opening)}"))
    for move in month.moves:
        sheet.row((40, f"{move.date} {move.text} {_dollars(move.amount)} {_dollars(move.balance)}"))
    sheet.row((40, f"Ending Balance: {_dollars(month.closing)}"))


def balances_on_dated_rows(sheet, month):
    def balance(value):
        return number(value, signs="${} DR|${} CR")

    sheet.row((40, "Your Statement"), (350, f"Period {month.start:%d %b} - {month.end:%d %b %Y}"))
    sheet.row((40, "Date"), (80, "Transaction"), (-400, "Debit"), (-470, "Credit"), (-555, "Balance"), space=3)
    sheet.row((40, f"{month.start:%d %b %Y} OPENING BALANCE"), (-555, balance(month.opening)))
    for move in month.moves:
        if sheet.y > 720:
            sheet.new_page()
        sheet.row((40, f"{move.date:%d %b} {move.text}"))
        sheet.row((67, "Card xx4410"), space=1.2)
        figures = (-400, number(-move.amount)) if _out(move) else (-470, _dollars(move.amount))
        sheet.row((67, f"Value Date: {move.date:%d/%m/%Y}"), figures, (-555, balance(move.balance)), space=1.2)
    sheet.row((40, f"{month.end:%d %b %Y} CLOSING BALANCE"), (-555, balance(month.closing)))


CLUTTERED = [
    Layout("card with side boxes", card_with_side_boxes, card=True),
    Layout("card closed by a total", card_closed_by_a_total, card=True),
    Layout("card with a far side", card_with_a_far_side, card=True),
    Layout("centred cells", centred_cells, opens=False, closes=False),
    Layout("a column of sides", a_column_of_sides),
    Layout("stacked dates", stacked_dates),
    Layout("the day above the year", day_above_year),
    Layout("day balances between the lines", day_balances_between_the_lines),
    Layout("signed sections", signed_sections),
    Layout("the amount before the text", amount_before_the_text),
    Layout("fees in a column", fees_in_a_column),
    Layout("a plain list", a_plain_list),
    Layout("balances on dated rows", balances_on_dated_rows),
]
