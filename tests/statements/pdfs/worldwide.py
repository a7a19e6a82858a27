"""Layouts after further banks and card issuers. Each showed something that the reader could not do."""

from decimal import Decimal

from tests.statements.pdfs.abroad import BARE, DAY, TRAILING, days, sums
from tests.statements.pdfs.generator import Layout, number

WORLDWIDE = []


def layout(**options):
    return lambda draw: WORLDWIDE.append(Layout(f"worldwide, {draw.__name__.replace('_', ' ')}", draw, **options))


def columns(sheet, *places, header=""):
    """Returns a function that prints a row whose cells are parted by bars. The header is printed on each page."""

    def row(text, space=1.6):
        sheet.row(*zip(places, text.split("|"), strict=False), space=space)

    if header:
        row(header, 3)
        sheet.on_new_page = lambda: row(header)
    return row


def sides(move, marks=",.", empty=""):
    """Returns the cells for money out and money in."""
    size = number(move.amount, marks, BARE)
    return f"{size}|{empty}" if move.amount < 0 else f"{empty}|{size}"


def n(value, signs="-{}|{}"):
    return number(value, signs=signs)


def eu(value, signs="-{}|{}"):
    return number(value, ".,", signs)


def spaced(value, signs="-{}|{}"):
    return number(value, " ,", signs)


@layout()
def days_without_a_month(sheet, month):
    sheet.row((40, f"Estado de cuenta del {month.start:%d/%m/%Y} al {month.end:%d/%m/%Y}"))
    sheet.row((40, "Saldo Anterior"), (-250, n(month.opening, "$ -{}|$ {}")))
    sheet.row((40, "Saldo al Corte"), (-250, n(month.closing, "$ -{}|$ {}")))
    row = columns(sheet, 40, 70, 260, -400, -470, -550, header="Día|Descripción|Referencia|Retiros|Depósitos|Saldo")
    for move in month.moves:
        row(f"{move.date:%d}|{move.text}|0412|{sides(move)}|{n(move.balance)}")


@layout()
def month_and_day_in_columns(sheet, month):
    sheet.row((40, f"Statement from {month.start:%-d %B} to {month.end:%-d %B %Y}"))
    row = columns(sheet, 40, -330, -410, 425, 445, -550, header="Details|Debits|Credits|Date||Balance")
    row(f"BALANCE BROUGHT FORWARD|||{month.start:%m|%d}|{n(month.opening, TRAILING)}")
    for move in month.moves:
        row(f"{move.text}|{sides(move)}|{move.date:%m|%d}|{n(move.balance, TRAILING)}")
    row(f"Month-end Balance|||||{n(month.closing, TRAILING)}", 3)


@layout()
def month_once_above_its_days(sheet, month):
    sheet.row((40, f"Account statement {month.start:%d %b %Y} - {month.end:%d %b %Y}"))
    row, last = columns(sheet, 40, 100, -400, -470, -550, header="Date|Details|Out|In|Balance"), None
    row(f"|Opening balance|||{n(month.opening)}")
    for move in month.moves:
        if move.date.month != last:
            row(f"{move.date:%B %Y}", 2.5)
        row(f"{move.date:%a %-d}|{move.text}|{sides(move)}|{n(move.balance)}")
        last = move.date.month
    row(f"|Closing balance|||{n(month.closing)}")


@layout()
def unknown_language(sheet, month):
    out, into = sums(month)
    sheet.row((40, f"Taarifa {month.start:%d.%m.%Y} - {month.end:%d.%m.%Y}"))
    for label, value in ("Salio la mwanzo", month.opening), ("Zilizoingia", into), ("Zilizotoka", out):
        sheet.row((300, label), (-550, n(value)))
    sheet.row((300, "Salio la mwisho"), (-550, n(month.closing)))
    sheet.row((40, "Asante kwa kutumia huduma zetu"), space=3)
    row = columns(sheet, 40, 110, -470, -550, header="Tarehe|Maelezo|Kutoka|Kuingia")
    for move in month.moves:
        row(f"{move.date:%d.%m.%Y}|{move.text}|{sides(move)}")


@layout()
def unknown_words_on_dated_balances(sheet, month):
    sheet.row((40, f"Cyfriflen {month.start:%d/%m/%Y} - {month.end:%d/%m/%Y}"))
    row = columns(sheet, 40, 110, -550, header="Dyddiad|Manylion|Swm")
    row(f"{month.start:%d/%m/%Y}|Gweddill agoriadol|{n(month.opening)}")
    for move in month.moves:
        row(f"{move.date:%d/%m/%Y}|{move.text}|{n(move.amount)}")
    row(f"{month.end:%d/%m/%Y}|Gweddill terfynol|{n(month.closing)}")


@layout(card=True)
def canadian_card_with_a_side_panel(sheet, month):
    out, into = sums(month)
    owed = "{}|-{}".replace("{}", "${}")
    sheet.row((40, f"STATEMENT FROM {month.start:%b %d} TO {month.end:%b %d, %Y}".upper()))
    sheet.row((40, "PREVIOUS STATEMENT BALANCE"), (-350, n(month.opening, owed)), space=3)
    row = columns(sheet, 30, 100, 150, -350, header="TRANSACTION|POSTING|ACTIVITY DESCRIPTION|AMOUNT ($)")
    panel = [
        ("PAYMENTS & INTEREST RATES", ""),
        ("Minimum payment", "$10.00"),
        ("Payment due date", f"{month.end + 21 * DAY:%b %d, %Y}".upper()),
        ("Credit limit", "$9,000.00"),
        ("Available credit", "$1,200.00"),
        ("CALCULATING YOUR BALANCE", ""),
        ("Previous Statement Balance", n(month.opening, owed)),
        ("Payments & credits", n(into, owed)),
        ("Purchases & debits", n(-out, owed)),
        ("Interest", "$0.00"),
        ("NEW BALANCE", n(month.closing, owed)),
    ]
    for index, (label, value) in enumerate(panel):
        sheet.put(385, sheet.y + 11 * index, label)
        sheet.put(-570, sheet.y + 11 * index, value or " ")
    for move in month.moves:
        row(f"{move.date:%b %d|%b %d}|{move.text}|{n(move.amount, owed)}".upper())
        row("||74510204123400017788", 1.1)
    row(f"||TOTAL ACCOUNT BALANCE|{n(month.closing, owed)}", 3)


@layout(card=True)
def card_summary_as_an_equation(sheet, month):
    out, into = sums(month)
    sheet.row((40, "Card statement"), (400, f"Date {month.end:%d/%m/%y}"))
    box = columns(sheet, 40, 125, 150, 235, 260, 345, 370, 480)
    box("Previous Closing Balance||New Credits||New Debits||Closing Balance|Minimum Repayment", 3)
    box(f"£{n(-month.opening)}|-|£{n(into)}|+|£{n(out)}|=|£{n(-month.closing, '{}CR|{}')}|£25.00")
    row = columns(sheet, 40, 90, 140, -450, -550, header="Transaction|Process|Details|Foreign Spend|Amount £")
    for move in month.moves:
        row(f"{move.date:%b%-d|%b%-d}|{move.text}||{n(move.amount, BARE)}", 2)
        if move.amount > 0:
            row("||||CR", 1.1)
    row(f"Total new spend transactions for A OKAFOR||||{n(out)}", 2)


@layout()
def wallet_of_cards(sheet, month):
    out, into = sums(month)
    sheet.row((40, "Transaction statement"), (300, f"{month.start:%d %B %Y} - {month.end:%d %B %Y}"))
    box = columns(sheet, 300, 420)
    box("Sent|Received")
    box(f"Rs.{n(out)}|Rs.{n(into)}")
    row = columns(sheet, 40, 140, 400, -550, header="Date & time|Transaction details|Type|Amount")
    for move in reversed(month.moves):
        kind = "DEBIT" if move.amount < 0 else "CREDIT"
        size = f"{abs(move.amount):,}".rstrip("0").rstrip(".")
        row(f"{move.date:%b %d, %Y}|{move.text}|{kind}|Rs.{size}", 3.5)
        row("07:41 PM|Transaction ID T2401051941", 1.4)
        row("|UTR No. 400512345678", 1.4)


@layout(opens=False)
def date_beneath_the_text(sheet, month):
    sheet.row((40, f"EUR statement {month.start:%-d %B %Y} [GMT] - {month.end:%-d %B %Y} [GMT]"))
    sheet.row((40, f"EUR on {month.end:%-d %B %Y} [GMT]"), (-550, f"{n(month.closing)} EUR"), space=3)
    row = columns(sheet, 40, -400, -470, -550, header="Description|Incoming|Outgoing|Amount")
    for move in reversed(month.moves):
        size = n(move.amount)
        cells = f"|{size}" if move.amount < 0 else f"{size}|"
        row(f"Card transaction of {n(abs(move.amount))} EUR issued by {move.text}|{cells}|{n(move.balance)}", 2.8)
        row(f"{move.date:%-d %B %Y} Card ending in 4412 Transaction: CARD-88121", 1.3)


@layout()
def brazilian_app_with_day_totals(sheet, month):
    out, into = sums(month)
    sheet.row((40, f"Extrato {month.start:%d/%m/%Y} a {month.end:%d/%m/%Y}"), (400, "VALORES EM R$"))
    box = columns(sheet, 300, -550)
    box(f"Saldo inicial|{eu(month.opening)}")
    box(f"Total de entradas|+{eu(into)}")
    box(f"Total de saídas|-{eu(out)}")
    box(f"Saldo final do período|{eu(month.closing)}")
    row = columns(sheet, 40, 120, 270, -550, header="Movimentações")
    for day, moves in days(month):
        date = f"{day:%d %b %Y}".upper()
        for label, sign in ("entradas", 1), ("saídas", -1):
            if own := [move for move in moves if move.amount * sign > 0]:
                total = month.total(lambda move, d=day, s=sign: move.date == d and move.amount * s > 0)
                row(f"{date}|Total de {label}||{eu(total, '- {}|+ {}')}", 2.4)
                date = ""
                for move in own:
                    row(f"|Transferência pelo Pix|{move.text}|{eu(move.amount, BARE)}", 2)
        row(f"|Saldo do dia||{eu(moves[-1].balance)}", 2)


@layout()
def cents_in_a_ruled_column(sheet, month):
    def cut(value):
        return number(value, ", ", "{} OD|{}")

    sheet.row((40, "Statement of account"), (400, f"{month.end:%d %B %Y}"))
    row = columns(sheet, 40, 100, -400, -470, -550, header="Date|Particulars|Debit|Credit|Balance")
    row(f"{month.start:%d %b}|Brought forward|||{cut(month.opening)}")
    for move in month.moves:
        row(f"{move.date:%d %b}|{move.text}|{sides(move, ', ')}|{cut(move.balance)}")
    row(f"{month.end:%d %b}|Closing balance|||{cut(month.closing)}")


@layout(opens=False)
def balance_before_the_amount(sheet, month):
    sheet.row((40, f"Account statement {month.start:%Y/%m/%d} ~ {month.end:%Y/%m/%d}"))
    row = columns(sheet, 40, 110, -380, -460, -550, header="Date|Details|Balance before|Amount|Balance after")
    for move in month.moves:
        before = n(move.balance - move.amount)
        row(f"{move.date:%Y/%m/%d}|{move.text}|{before}|{n(move.amount, BARE)}|{n(move.balance)}")
    row(f"|Closing balance|||{n(month.closing)}")


@layout()
def mobile_money(sheet, month):
    out, into = sums(month)
    sheet.row((40, f"Statement Period: {month.start:%-dth %B %Y} - {month.end:%-dth %B %Y}"))
    box = columns(sheet, 40, -400, -550, header="TRANSACTION TYPE|PAID IN|PAID OUT")
    box(f"SEND MONEY:|0.00|{n(out)}")
    box(f"RECEIVED MONEY:|{n(into)}|0.00")
    box(f"TOTAL:|{n(into)}|{n(out)}")
    places = (40, 105, 190, 330, -430, -490, -560)
    row = columns(sheet, *places, header="Receipt No.|Completion Time|Details|Status|Paid In|Withdrawn|Balance")
    for move in reversed(month.moves):
        cells = f"|{n(move.amount)}" if move.amount < 0 else f"{n(move.amount)}|"
        row(f"SAB4KX91QZ|{move.date} 09:14:55|{move.text}|Completed|{cells}|{n(move.balance)}")


@layout(card=True)
def card_with_plans_and_rewards(sheet, month):
    out, into = sums(month)
    owed = "${}|-${}"
    sheet.row((40, "Card Statement"), (400, f"{month.start:%b %-d} — {month.end:%b %-d, %Y}"))
    box = columns(sheet, 40, -300)
    box(f"Previous Monthly Balance|{n(month.opening, owed)}", 3)
    box(f"as of {month.start - DAY:%b %-d, %Y}", 1.1)
    box(f"Total Balance|{n(month.closing, owed)}", 2)
    box(f"as of {month.end:%b %-d, %Y}", 1.1)
    sheet.row((40, "Payments"), space=3)
    row = columns(sheet, 40, 110, -550, header="Date|Description|Amount")
    for move in (move for move in month.moves if move.amount > 0):
        row(f"{move.date:%m/%d/%Y}|{move.text}|{n(move.amount, owed)}")
    row(f"Total payments for this period||{n(into, owed)}")
    sheet.row((40, "Transactions"), space=3)
    row = columns(sheet, 40, 110, 400, -460, -550, header="Date|Description|Daily Cash||Amount")
    for move in (move for move in month.moves if move.amount < 0):
        row(f"{move.date:%m/%d/%Y}|{move.text}|2%|${n(round(-move.amount / 50, 2))}|{n(move.amount, owed)}")
    row(f"Total Daily Cash this month|||${n(round(out / 50, 2))}")
    row(f"Total charges, credits and returns||||{n(-out, owed)}")
    sheet.row((40, "Monthly Installments"), space=3)
    row(f"{month.start - 200 * DAY:%m/%d/%Y}|Online Store|||$999.00")
    row("|This month's installment: $41.62")


@layout()
def letter_month_codes(sheet, month):
    out, into = sums(month)
    sheet.row((400, f"{month.start:%b %-d/%y} - {month.end:%b %-d/%y}".upper()))
    sheet.row((40, "Statement of Account"))
    row = columns(sheet, 40, -280, -370, 385, -550, header="Description|Withdrawals|Deposits|Date|Balance")
    row(f"STARTING BALANCE|||{month.start:%b%d}|{n(month.opening, '{}OD|{}')}".upper())
    for day, moves in days(month):
        for move in moves:
            row(f"{move.text}|{sides(move)}|{day:%b%d}|{n(move.balance, '{}OD|{}') * (move is moves[-1])}".upper())
    row(f"|{n(out)}|{n(into)}", 3)
    row("Account/Transaction Type|Fees|Rebate||Waived Fees", 3)
    row("MONTHLY FEE|$16.95|$16.95||$16.95")


@layout(card=True)
def card_with_spend_categories(sheet, month):
    out, into = sums(month)
    sheet.row((40, f"{month.start:%B %-d} to {month.end:%B %-d, %Y}"), (400, "Credit Limit $5,000.00"))
    box = columns(sheet, 40, -220, 240, -330)
    box(f"Previous balance|||${n(-month.opening)}")
    box(f"Payments|${n(into)}")
    box(f"Total credits||-|${n(into)}")
    box(f"Purchases|{n(out)}")
    box(f"Total charges||+|${n(out)}")
    box(f"Total balance||=|{n(-month.closing, '${} CR|${}')}")
    sheet.row((40, "Your payments"), space=3)
    row = columns(sheet, 40, 85, 130, 330, -550, header="Trans date|Post date|Description||Amount($)")
    for move in (m for m in month.moves if m.amount > 0):
        row(f"{move.date - DAY:%b %d}|{move.date:%b %d}|{move.text}||{n(move.amount)}")
    row(f"Total payments||||${n(into)}")
    sheet.row((40, "Your new charges and credits"), space=3)
    row = columns(sheet, 40, 85, 130, 330, -550, header="Trans date|Post date|Description|Spend Categories|Amount($)")
    row("Card number 4500 XXXX XXXX 1234")
    for move in (m for m in month.moves if m.amount < 0):
        row(f"{move.date - DAY:%b %d}|{move.date:%b %d}|{move.text}|Retail and Grocery|{n(-move.amount)}")
    row(f"Total for 4500 XXXX XXXX 1234||||${n(out)}")
    row = columns(
        sheet, 40, -250, -330, -450, -550, header="Spend Categories|Transactions|Amount($)|Transactions|Amount($)"
    )
    row(f"Retail and Grocery|12|{n(out)}|88|9,120.44")
    row(f"Total|12|{n(out)}|88|9,120.44")


@layout()
def year_on_its_own_row(sheet, month):
    sheet.row((40, "Your FlexAccount statement"), (420, f"Statement date {month.end:%d %B %Y}"))
    sheet.put(450, 110, "Start balance")
    sheet.put(-585, 110, f"£{n(month.opening)}")
    sheet.put(450, 123, "End balance")
    sheet.put(-585, 123, f"£{n(month.closing)}")
    sheet.put(450, 141, "Average credit")
    sheet.put(450, 150, "balance")
    sheet.put(-585, 150, "£1,020.11")
    sheet.put(450, 170, "Receiving an International Payment?")
    row = columns(sheet, 40, 80, -300, -360, -430, header="Date|Description|£Out|£In|£Balance")
    row(f"{month.start:%Y}|Balance from statement 41 dated {month.start - DAY:%d/%m/%Y}|||{n(month.opening)}")
    for day, moves in days(month):
        for move in moves:
            date, balance = f"{day:%d %b}" * (move is moves[0]), n(move.balance) * (move is moves[-1])
            row(f"{date}|{move.text}|{sides(move)}|{balance}")
            if move.cheque:
                row(f"|Effective Date {day - DAY:%d %b %Y}", 1.2)


@layout(card=True)
def card_with_letters_for_kinds(sheet, month):
    out, into = sums(month)
    sheet.row((40, "Credit Limit"), (200, "Statement Date"), (350, "*Total Amount Due"))
    sheet.row((40, "1,00,000.00"), (200, f"{month.end:%d %b %Y}"), (350, n(-month.closing, "{} CR|{}")))
    box = columns(sheet, 40, 150, 270, 370, 470)
    box("Previous Balance|Payments, Reversals|Purchases &|Fee, Taxes &|Total Outstanding", 3)
    box("(Rs)|& other Credits|Other Debits|Interest Charges|(Rs)", 1.1)
    box(f"{n(-month.opening)}|{n(into)}|{n(out)}|0.00|{n(-month.closing, '{} CR|{}')}")
    row = columns(sheet, 40, 110, -520, 535, header="Date|Transaction Details|Amount (Rs)")
    for move in month.moves:
        letter = "C" if move.amount > 0 else "M" if move.cheque else "D"
        row(f"{move.date:%d %b %y}|{move.text}|{n(move.amount, BARE)}|{letter}")


@layout()
def trade_app_with_stacked_dates(sheet, month):
    out, into = sums(month)
    sheet.row((350, f"DATUM {month.start:%d %b. %Y} - {month.end:%d %b. %Y}"))
    box = columns(sheet, 40, 150, 270, 390, 500, header="PRODUKT|ANFANGSSALDO|ZAHLUNGSEINGANG|ZAHLUNGSAUSGANG|ENDSALDO")
    box(f"Cashkonto|{eu(month.opening)} €|{eu(into)} €|{eu(out)} €|{eu(month.closing)} €")
    row = columns(
        sheet, 40, 85, 150, 340, 425, -560, header="DATUM|TYP|BESCHREIBUNG|ZAHLUNGSEINGANG|ZAHLUNGSAUSGANG|SALDO"
    )
    for move in month.moves:
        if sheet.y > 730:
            sheet.new_page()
        size = f"{eu(move.amount, BARE)} €"
        row(f"{move.date:%d}", 2.4)
        row(
            f"{move.date:%b.}|Karte|{move.text}|{f'|{size}' if move.amount < 0 else f'{size}|'}|{eu(move.balance)} €",
            1.1,
        )
        row(f"{move.date:%Y}", 1.1)


@layout(opens=False)
def turkish_balances_beside_the_address(sheet, month):
    sheet.row((40, "Hesap Hareketleri"), (350, f"Bakiye : {eu(month.closing)} TL"))
    sheet.row(
        (40, f"Tarih Araligi : {month.start:%d.%m.%Y} - {month.end:%d.%m.%Y}"),
        (350, f"Kullanilabilir Bakiye : {eu(month.closing + 500)} TL"),
    )
    row = columns(sheet, 40, 130, 330, -470, -550, header="Tarih|Aciklama|Etiket|Tutar|Bakiye")
    for move in reversed(month.moves):
        row(f"{move.date:%d.%m.%Y}-14.22.01|{move.text}|Diger|{eu(move.amount, '-{}|+{}')} TL|{eu(move.balance)} TL")


@layout()
def czech_blocks(sheet, month):
    out, into = sums(month)
    sheet.row((40, f"Výpis za období {month.start:%-d. %-m. %Y} - {month.end:%-d. %-m. %Y}"))
    box = columns(sheet, 40, -250, 300, -550)
    box(f"Pocátecní zustatek:|{spaced(month.opening)}|Celkem prišlo:|{spaced(into)}")
    box(f"Konecný zustatek:|{spaced(month.closing)}|Celkem odešlo:|{spaced(-out)}")
    row = columns(sheet, 40, 110, 300, 400, -550, header="Zaúctováno|Položka|Císlo protiúctu|Variabilní symbol|Cástka")
    for move in month.moves:
        row(f"{move.date:%-d. %-m.}|Platba kartou|19-2000145399/0800|20240112|{spaced(move.amount, '-{}|+{}')}", 2.2)
        row(f"{move.date - DAY:%-d. %-m.}|{move.text}||0308", 1.2)
        row(f"|CZK {spaced(abs(move.amount))} d.tran.{move.date - DAY:%d.%m.%Y}", 1.2)


@layout(closes=False, cents=False, font="HeiseiMin-W3")
def japanese_era_passbook(sheet, month):
    sheet.row((40, "入出金明細"), (300, f"{month.start:%Y年%m月%d日}～{month.end:%Y年%m月%d日}"))
    row = columns(sheet, 40, 110, -380, -460, -550, header="年月日|摘要|お支払金額|お預り金額|差引残高")
    row(f"|繰越|||*{n(month.opening)}")
    for move in month.moves:
        era = f"R{move.date.year - 2018:02}" if move.date.year > 2019 else f"H{move.date.year - 1988}"
        size = f"*{n(move.amount, BARE)}"
        row(f"{era}.{move.date:%m.%d}|振込|{f'{size}|' if move.amount < 0 else f'|{size}'}|*{n(move.balance)}")


@layout(closes=False, opens=False)
def day_headings_with_balances(sheet, month):
    sheet.row((40, f"Extrato Período: {month.start:%d/%m/%Y} a {month.end:%d/%m/%Y}"))
    sheet.row((40, "Saldo total"), (200, "Saldo disponível:"), (350, "Saldo bloqueado:"))
    money = "-R$ {}|R$ {}"
    sheet.row((40, eu(month.closing, money)), (200, eu(month.closing, money)), (350, "R$ 0,00"))
    names = [
        "Janeiro",
        "Fevereiro",
        "Março",
        "Abril",
        "Maio",
        "Junho",
        "Julho",
        "Agosto",
        "Setembro",
        "Outubro",
        "Novembro",
        "Dezembro",
    ]
    row = columns(sheet, 40, 170, -450, -550)
    for day, moves in days(month):
        row(f"{day.day} de {names[day.month - 1]} de {day.year}|Saldo do dia: {eu(moves[-1].balance, money)}", 3)
        for move in moves:
            row(f"Pix: {move.text}||{eu(move.amount, money)}|{eu(move.balance, money)}")


@layout()
def day_balances_on_headings_only(sheet, month):
    sheet.row((40, f"Account statement {month.start:%d %b %Y} - {month.end:%d %b %Y}"))
    sheet.row((40, "Opening balance"), (-250, n(month.opening)))
    sheet.row((40, "Closing balance"), (-250, n(month.closing)))
    row = columns(sheet, 40, 90, -550)
    for day, moves in reversed(days(month)):
        row(f"{day:%A, %-d %B}||{n(moves[-1].balance, '-${}|${}')}", 3)
        for move in reversed(moves):
            row(f"9:14am|{move.text}|{n(move.amount, '-${}|+${}')}")


@layout()
def gross_fee_net(sheet, month):
    sheet.row((40, f"Merchant statement {month.start:%m/%d/%Y} - {month.end:%m/%d/%Y}"))
    box = columns(sheet, 40, -300, -450, header="Balance Summary|Available beginning|Available ending")
    box(f"USD|{n(month.opening)}|{n(month.closing)}")
    row = columns(sheet, 40, 110, -400, -470, -550, header="Date|Description|Gross|Fee|Net")
    for move in month.moves:
        fee = Decimal("0.35") * (move.amount > 0)
        row(f"{move.date:%-m/%-d/%y}|{move.text}|{n(move.amount + fee)}|{n(-fee)}|{n(move.amount)}", 2)
        row("|ID: 8XY12345AB678901C", 1.2)


@layout(card=True)
def card_with_reference_first(sheet, month):
    out, into = sums(month)
    sheet.row((40, f"Billing Cycle {month.start:%m/%d/%Y} to {month.end:%m/%d/%Y}"), (400, "Minimum Payment $25.00"))
    box = columns(sheet, 40, 50, -250)
    box(f"|Previous Balance|${n(-month.opening)}")
    box(f"-|Payments|${n(into)}")
    box(f"+|Purchases, Balance Transfers & Other Charges|${n(out)}")
    box(f"=|New Balance|{n(-month.closing, '-${}|${}')}")
    row = columns(
        sheet, 40, 75, 110, 145, 250, -480, -550, header="Card|Trans|Post|Reference Number|Description|Credits|Charges"
    )
    for heading, sign in ("Payments", 1), ("Purchases, Balance Transfers & Other Charges", -1):
        row(heading, 2)
        for move in (m for m in month.moves if m.amount * sign > 0):
            size = n(move.amount, BARE)
            row(f"1204|{move.date:%m/%d|%m/%d}|2469216D12X4T|{move.text}|{f'{size}|' if sign > 0 else f'|{size}'}")
        row(f"TOTAL {heading.upper()} FOR THIS PERIOD|||||{f'${n(into)}|' if sign > 0 else f'|${n(out)}'}")
    row("Interest Charged", 2)
    row("||||INTEREST CHARGE ON PURCHASES||0.00")
    row(f"{month.end:%Y} Totals Year-to-Date", 3)
    row(f"TOTAL FEES CHARGED IN {month.end:%Y}|||||$39.00")


@layout()
def russian_style_amounts_without_sign(sheet, month):
    out, into = sums(month)
    sheet.row((40, f"Account statement for {month.start:%d.%m.%Y} — {month.end:%d.%m.%Y}"))
    box = columns(sheet, 40, 180, 320, 460)
    box(f"BALANCE ON {month.start:%d.%m.%Y}|TOTAL DEPOSITS|TOTAL WITHDRAWALS|BALANCE ON {month.end:%d.%m.%Y}", 3)
    box(f"{spaced(month.opening)}|{spaced(into)}|{spaced(out)}|{spaced(month.closing)}")
    row = columns(sheet, 40, 95, 130, 180, -550, header="DATE|||CATEGORY|AMOUNT")
    for move in reversed(month.moves):
        row(f"{move.date:%d.%m.%Y}|12:04|281140|Other|{spaced(move.amount, '{}|+{}')}", 2.2)
        row(f"{move.date:%d.%m.%Y}|||{move.text}", 1.2)


@layout()
def cheques_with_marks_and_a_summary_of_counts(sheet, month):
    out, into = sums(month)
    sheet.row((40, "Statement Period:"), (400, f"{month.start:%b %-d, %Y}"))
    sheet.row((400, "through"))
    sheet.row((400, f"{month.end:%b %-d, %Y}"))
    box = columns(sheet, 40, -200, 215, -300)
    box("Account Summary|# Items")
    box(f"Beginning Balance on {month.start:%b %-d}||$|{n(month.opening, TRAILING)}")
    box(f"Other Deposits|3||{n(into)}")
    box(f"Card Withdrawals|11||{n(-out, TRAILING)}")
    box(f"Ending Balance on {month.end:%b %-d, %Y}||$|{n(month.closing, TRAILING)}")
    for heading, wanted in (
        ("Other Deposits", lambda m: m.amount > 0),
        ("Card Withdrawals", lambda m: m.amount < 0 and not m.cheque),
    ):
        sheet.row((40, heading), space=3)
        row = columns(sheet, 40, 60, 80, 380, 480, -550, header="Date||Description of Transaction|Ref Number||Amount")
        for index, move in enumerate(filter(wanted, month.moves)):
            row(f"{move.date:%b|%-d}|{move.text}|1400012234|{'$' * (not index)}|{n(move.amount, TRAILING)}")
            row(f"||On {move.date:%m%d%y} MINNEAPOLIS MN", 1.2)
        row(f"|||Total {heading}|$|{n(month.total(wanted), TRAILING)}")
    sheet.row((40, "Checks Presented Conventionally"), space=3)
    row = columns(
        sheet,
        40,
        90,
        140,
        -270,
        310,
        360,
        410,
        -550,
        header="Check|Date|Ref Number|Amount|Check|Date|Ref Number|Amount",
    )
    cells = [f"{m.cheque}*|{m.date:%b %-d}|8054412290|{n(-m.amount)}" for m in month.moves if m.cheque]
    half = (len(cells) + 1) // 2
    for index in range(half):
        row("|".join(cells[index::half]))
    sheet.row((40, "Balance Summary"), space=3)
    row = columns(sheet, 40, -170, 220, -350, header="Date|Ending Balance|Date|Ending Balance")
    cells = [f"{day:%b %-d}|{n(moves[-1].balance, TRAILING)}" for day, moves in days(month)]
    for index in range(0, len(cells), 2):
        row("|".join(cells[index : index + 2]))


@layout(card=True)
def card_with_a_panel_on_the_left(sheet, month):
    out, into = sums(month)
    sheet.row((40, f"Statement Date: {month.end:%B %d, %Y}"))
    for index, (label, value) in enumerate(
        (
            ("Previous Balance", -month.opening),
            ("Payments", into),
            ("Purchases", out),
            ("New Balance", -month.closing),
            ("Minimum Payment", 10),
            ("Credit Limit", 9000),
        )
    ):
        sheet.put(20, 100 + 15 * index, label)
        sheet.put(-160, 100 + 15 * index, f"${value:,.2f}")
    row = columns(sheet, 200, 250, -550, header="Date|Transaction Details|Amount")
    for move in month.moves:
        row(f"{move.date:%d/%m/%Y}|{move.text}|{n(move.amount, '{}|{} CR')}")


@layout(card=True)
def deferred_card_with_a_single_total(sheet, month):
    sheet.row((40, f"Relevé de carte arrêté au {month.end:%d/%m/%Y}"))
    row = columns(sheet, 40, 100, 300, -550, header="Date|Commerce|Ville|Montant euros")
    for move in month.moves:
        row(f"{move.date:%d/%m/%Y}|{move.text}|PARIS 15|{spaced(move.amount)}")
    row(f"|Montant prélevé le {month.end + 4 * DAY:%d/%m/%Y}||{spaced(month.closing - month.opening)}", 2)


@layout(accounts=2)
def consolidated_accounts(sheet, month):
    out, into = sums(month)
    sheet.row((40, f"Transaction Details as at {month.end:%d %b %Y}"))
    sheet.row((40, "Multiplier Account"), (400, f"Account No. 120-{month.number}"), space=2)
    row = columns(sheet, 40, 110, -390, -470, -550, header="Date|Description|Withdrawal (-)|Deposit (+)|Balance")
    row("CURRENCY: SINGAPORE DOLLAR")
    row(f"|Balance Brought Forward|||SGD {n(month.opening)}")
    for move in month.moves:
        row(f"{move.date:%d/%m/%Y}|Debit Card Transaction|{sides(move)}|{n(move.balance)}", 2)
        row(f"|{move.text} SI NG {move.date - DAY:%d%b}".upper(), 1.2)
        row("|4628-4500-1234-5678", 1.2)
    row(f"|Total Balance Carried Forward in SGD:|{n(out)}|{n(into)}|{n(month.closing)}")


@layout()
def german_savings_with_the_amount_beneath(sheet, month):
    sheet.row((40, f"Kontoauszug {month.end:%-m/%Y}"), (350, f"{month.end:%-d. %B %Y}"))
    row = columns(sheet, 40, 95, 150, -470, -550, header="Datum|Wert|Erläuterung|Betrag Soll EUR|Betrag Haben EUR")

    def placed(value):
        return f"{eu(value, TRAILING)}|" if value < 0 else f"|{eu(value)}+"

    row(f"||Kontostand am {month.start - DAY:%d.%m.%Y}, Auszug Nr. 3|{placed(month.opening)}")
    for move in month.moves:
        row(f"{move.date:%d.%m.%Y|%d.%m.%Y}|Lastschrift")
        row(f"|||{placed(move.amount)}", 0.6)
        row(f"||{move.text} {move.date:%Y-%m-%d}T12:01 Debitk.1 2027-12", 0.7)
    row(f"||Kontostand am {month.end:%d.%m.%Y} um 20:03 Uhr|{placed(month.closing)}")
    sheet.on_new_page = None
    sheet.row(
        (150, f"Rechnungsabschluss: Kontostand in EUR am {month.end:%d.%m.%Y}"),
        (-550, eu(month.closing, "{} -|{} +")),
        space=3,
    )
    sheet.row((150, f"Abrechnungszeitraum vom {month.start:%d.%m.%Y} bis {month.end:%d.%m.%Y}"))
    sheet.row((150, "Entgelte"), (-550, "8,90-"))
    sheet.row((150, f"Abrechnung {month.end:%d.%m.%Y}"), (-550, "8,90-"))


@layout()
def portuguese_month_dot_day(sheet, month):
    sheet.row((40, f"EXTRATO DE {month.start:%Y/%m/%d} A {month.end:%Y/%m/%d}"))
    row = columns(sheet, -60, -95, 110, -400, -470, -550, header="DATA|VALOR|DESCRITIVO|DEBITO|CREDITO|SALDO")
    row(f"||SALDO INICIAL|||{number(month.opening, ' .')}")
    for move in month.moves:
        row(f"{move.date:%-m.%d|%-m.%d}|COMPRA 4412 {move.text}|{sides(move, ' .')}|{number(move.balance, ' .')}")
    row(f"||SALDO FINAL|||{number(month.closing, ' .')}")


@layout()
def running_text(sheet, month):
    sheet.row((40, "BANK STATEMENT"))
    sheet.row((40, f"Period: {month.start:%B %Y}"))
    sheet.row((40, f"Opening balance: {n(month.opening)} USD"))
    for move in month.moves:
        side, balance = "Debit" if move.amount < 0 else "Credit", n(move.balance, "-${}|${}")
        sheet.row((40, f"{move.date} - {move.text} - {side}: ${n(move.amount, BARE)} - Balance: {balance}"))
    sheet.row((40, f"Closing balance: {n(month.closing)} USD"))


@layout(font="Courier")
def piped_mainframe(sheet, month):
    sheet.row((20, f"ESTRATTO CONTO AL {month.end:%d/%m/%Y}"))
    sheet.row((20, f"|{'DATA':8}|{'VALUTA':8}|{'DARE':>12}|{'AVERE':>12}|DESCRIZIONE"))
    sheet.row((20, "+" + "-" * 80 + "+"))

    def row(date, value, text):
        size = eu(value, BARE)
        sheet.row((20, f"|{date:%d/%m/%y}|{date:%d/%m/%y}|{size * (value < 0):>12}|{size * (value >= 0):>12}|{text}"))

    row(month.start - DAY, month.opening, "SALDO INIZIALE A VOSTRO CREDITO")
    for move in month.moves:
        row(move.date, move.amount, move.text)
    row(month.end, month.closing, "SALDO FINALE")


@layout()
def app_with_a_date_after_a_weekday_word(sheet, month):
    names = ["lunedì", "martedì", "mercoledì", "giovedì", "venerdì", "sabato", "domenica"]
    months = [
        "gennaio",
        "febbraio",
        "marzo",
        "aprile",
        "maggio",
        "giugno",
        "luglio",
        "agosto",
        "settembre",
        "ottobre",
        "novembre",
        "dicembre",
    ]
    sheet.row(
        (40, "Lista movimenti"),
        (300, f"Saldo iniziale {eu(month.opening)} €"),
        (440, f"Saldo finale {eu(month.closing)} €"),
    )
    row = columns(sheet, 40, -550)
    for day, moves in reversed(days(month)):
        row(f"{names[day.weekday()]} {day.day} {months[day.month - 1]} {day.year}", 3)
        for move in reversed(moves):
            row(f"{move.text}|{eu(move.amount, '-{}|+{}')} €", 2)
            row("Pagamento con carta", 1.2)


@layout(card=True)
def card_with_the_opening_among_the_lines(sheet, month):
    sheet.row((40, "Kreditkartenabrechnung"), (350, f"Abrechnungsdatum: {month.end:%d.%m.%Y}"))
    row = columns(
        sheet,
        40,
        90,
        140,
        330,
        -400,
        -460,
        -550,
        header="Datum Beleg|Buchung|Angabe des Unternehmens|Währung|Betrag|Kurs|Betrag in EUR",
    )
    row(f"|{month.start - DAY:%d.%m.%y}|Saldo letzte Abrechnung||||{eu(month.opening, '{} -|{} +')}")
    for move in month.moves:
        foreign = f"USD|{eu(abs(move.amount) * 2)}|2,0000" if move.cheque else "||"
        row(f"{move.date - DAY:%d.%m.%y}|{move.date:%d.%m.%y}|{move.text}|{foreign}|{eu(move.amount, '{} -|{} +')}")
        if move is month.moves[2]:
            row(f"||Zwischensumme||||{eu(move.balance, '{} -|{} +')}")
    row(f"||Neuer Saldo||||{eu(month.closing, '{} -|{} +')}")


@layout(card=True)
def brazilian_card_with_instalments(sheet, month):
    out, into = sums(month)
    sheet.row(
        (40, f"Data de vencimento: {month.end + 7 * DAY:%d %b %Y}".upper()),
        (300, f"Período vigente: {month.start:%d %b} a {month.end:%d %b}"),
    )
    box = columns(sheet, 200, -550)
    box("RESUMO DA FATURA ATUAL")
    box(f"Fatura anterior|R$ {eu(-month.opening)}")
    box(f"Pagamento recebido|-R$ {eu(into)}")
    box(f"Total de compras de todos os cartões, {month.start:%d %b} a {month.end:%d %b}|R$ {eu(out)}")
    box(f"Total a pagar|{eu(-month.closing, '-R$ {}|R$ {}')}")
    box("Pagamento mínimo para não ficar em atraso|R$ 120,00")
    sheet.new_page()
    row = columns(
        sheet, 120, 170, 220, -550, header=f"TRANSAÇÕES||DE {month.start:%d %b} A {month.end:%d %b}|VALORES EM R$"
    )
    row(f"|A Okafor||R$ {eu(out)}")
    for move in month.moves:
        text = move.text + " - Parcela 2/10" * bool(move.cheque)
        row(f"{move.date:%d %b}|•••• 4412|{text}|{eu(-move.amount, '-R$ {}|R$ {}')}", 2.5)


@layout()
def south_african_fees_and_categories(sheet, month):
    def r(value):
        return number(value, " .")

    sheet.row(
        (40, "Main Account Statement"),
        (300, f"From Date: {month.start:%d/%m/%Y}"),
        (430, f"Opening Balance: R{r(month.opening)}"),
    )
    sheet.row(
        (300, f"To Date: {month.end:%d/%m/%Y}"), (430, f"Closing Balance: {number(month.closing, ' .', '-R{}|R{}')}")
    )
    box = columns(sheet, 40, 100, -270, 310, -550, header="Scheduled Payments")
    for move in month.moves[:3]:
        box(f"{move.date:%d/%m/%Y}|{move.text}|-R{r(abs(move.amount))}|Groceries|-R120.00")
    sheet.row((40, "Transaction History"), space=3)
    row = columns(
        sheet, 40, 95, 260, -380, -440, -490, -560, header="Date|Description|Category|Money In|Money Out|Fee*|Balance"
    )
    for move in month.moves:
        fee = Decimal("-0.50") * bool(move.cheque)
        cells = f"|{r(move.amount - fee)}" if move.amount < 0 else f"{r(move.amount)}|"
        row(f"{move.date:%d/%m/%Y}|{move.text}|Other|{cells}|{r(fee) * bool(fee)}|{r(move.balance)}")
    row("Pending Card Transactions", 3)
    row(f"{month.end:%d/%m/%Y}|Larch Bakery (Card 4412)|||||-R41.00")


@layout()
def vertical_records(sheet, month):
    sheet.row((40, f"Account statement {month.start:%d/%m/%Y} - {month.end:%d/%m/%Y}"))
    row = columns(sheet, 40, 130, -550)
    row(f"Opening balance||{n(month.opening)}")
    for move in month.moves:
        row(f"Booking date:|{move.date:%d/%m/%Y}", 3)
        row(f"Details:|{move.text}")
        row(f"Amount:||{n(move.amount)}")
    row(f"Closing balance||{n(month.closing)}", 3)


@layout(months=2)
def a_description_that_wraps_before_a_date(sheet, month):
    sheet.row((40, f"Statement {month.start:%d %b %y} to {month.end:%d %b %y}"))
    row = columns(sheet, 40, 110, -400, -470, -550, header="Date|Description|Money out|Money in|Balance")
    row(f"{month.start:%d %b}|Start balance|||{n(month.opening)}")
    for day, moves in days(month):
        for move in moves:
            date = f"{day:%d %b}" * (move is moves[0] and day != month.start)
            row(f"{date}|Card Payment to {move.text} On|{sides(move)}|{n(move.balance) * (move is moves[-1])}", 2)
            row(f"|{day - DAY:%d %b}", 1.2)
    row(f"{month.end:%d %b}|End balance|||{n(month.closing)}", 2)


@layout(card=True)
def headings_with_their_totals(sheet, month):
    out, into = sums(month)
    sheet.row((40, f"Your statement {month.end:%-d %B %Y}"), (400, "Your credit limit: £4,000.00"))
    row = columns(sheet, 40, 85, -300)
    row(f"Your previous balance||£{n(-month.opening)}", 3)
    row(f"Payments towards your account||£{n(into)}", 2)
    for m in month.moves:
        if m.amount > 0:
            row(f"{m.date:%d %b}|{m.text}|£{n(m.amount)}")
    row(f"Transactions, interest and charges||£{n(out)}", 2)
    row(f"How you've used your card||£{n(out)}", 2)
    for m in month.moves:
        if m.amount < 0:
            row(f"{m.date:%d %b}|{m.text}|£{n(-m.amount)}")
    row("Interest and charges||£0.00", 2)
    row(f"Your new balance||£{n(month.closing, '{}|{}CR')}", 2)


@layout()
def points_in_the_descriptions(sheet, month):
    sheet.row((300, "Datum"), (-550, f"{month.end:%d.%m.%Y}"))
    sheet.row((300, "Eingeräumte Kontoüberziehung"), (-550, "1.000,00 Euro"))
    sheet.row((300, "Alter Saldo"), (-550, eu(month.opening) + " Euro"))
    sheet.row((300, "Neuer Saldo"), (-550, eu(month.closing) + " Euro"))
    sheet.row((40, f"Kontoauszug {month.end:%B %Y}"))
    row = columns(sheet, 40, 110, -550, header="Buchung|Buchung / Verwendungszweck|Betrag (EUR)")
    row("Valuta", 1.2)
    for m in month.moves:
        row(f"{m.date:%d.%m.%Y}|Lastschrift {m.text}|{eu(m.amount)}", 2)
        row(f"{m.date + DAY:%d.%m.%Y}|NR XXXX 4412 KAUFUMSATZ {m.date - DAY:%d.%m} {abs(m.amount)}", 1.2)
        row("|Mandat: 12044", 1.2)
    row(f"|Neuer Saldo|{eu(month.closing)}", 2)
