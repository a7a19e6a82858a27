"""Layouts after banks and card issuers of many countries, written with no sight of the reader."""

import datetime as dt
from decimal import Decimal
from itertools import groupby

from tests.statements.pdfs.generator import Layout, number

DAY = dt.timedelta(1)
BARE, TRAILING = "{}|{}", "{}-|{}"
SPANISH = ["ENE", "FEB", "MAR", "ABR", "MAY", "JUN", "JUL", "AGO", "SEP", "OCT", "NOV", "DIC"]
FRENCH = ["JAN", "FÉV", "MAR", "AVR", "MAI", "JUN", "JUL", "AOÛ", "SEP", "OCT", "NOV", "DÉC"]


def sums(month):
    """Returns the money out and the money in, both positive."""
    return -month.total(lambda move: move.amount < 0), month.total(lambda move: move.amount > 0)


def sided(amount, out, into, marks=",."):
    return (-out if amount < 0 else -into, number(amount, marks, BARE))


def head(sheet, *cells):
    """Prints a table's header, here and on each further page."""
    sheet.row(*cells, space=3)
    sheet.on_new_page = lambda: sheet.row(*cells)


def days(month):
    return [(day, list(moves)) for day, moves in groupby(month.moves, lambda move: move.date)]


def british_high_street(sheet, month):
    out, into = sums(month)
    sheet.row(
        (40, f"{month.start:%-d %B} to {month.end:%-d %B %Y}"), (350, f"Sortcode 40-11-62 Account {month.number}")
    )
    for label, value in ("Opening Balance", month.opening), ("Payments In", into), ("Payments Out", out):
        sheet.row((350, label), (-550, number(value, signs="{} D|{}")))
    sheet.row((350, "Closing Balance"), (-550, number(month.closing, signs="{} D|{}")))
    sheet.row((350, "Arranged Overdraft Limit"), (-550, "500.00"))
    head(
        sheet,
        (40, "Date"),
        (95, "Payment type and details"),
        (-400, "£Paid out"),
        (-470, "£Paid in"),
        (-550, "£Balance"),
    )
    sheet.row((40, f"{month.start - DAY:%d %b %y}"), (125, "BALANCE BROUGHT FORWARD"), (-550, number(month.opening)))
    for day, moves in days(month):
        for move in moves:
            sheet.row(
                (40, f"{day:%d %b %y}" * (move is moves[0])), (95, "VIS" if move.amount < 0 else "CR"), (125, move.text)
            )
            balance = number(move.balance, signs="{} D|{}") * (move is moves[-1])
            sheet.row((125, "LONDON EC1"), sided(move.amount, 400, 470), (-550, balance))
    sheet.row(
        (40, f"{month.end:%d %b %y}"), (125, "BALANCE CARRIED FORWARD"), (-550, number(month.closing, signs="{} D|{}"))
    )
    sheet.row((40, "Arranged overdraft interest"), (300, "over 25.00"), (-550, "39.90%"), space=4)


def german_cooperative(sheet, month):
    def marked(value):
        return number(value, ".,", "{} S|{} H")

    sheet.row((40, "Volksbank am Fluss eG"), (380, f"Kontonummer {month.number}"))
    sheet.row((380, f"Kontoauszug Nr. {month.end.month}/{month.end.year}"))
    sheet.row((380, f"erstellt am {month.end:%d.%m.%Y} 22:14"))
    head(sheet, (40, "Bu-Tag"), (80, "Wert"), (120, "Vorgang"))
    sheet.row((250, f"alter Kontostand vom {month.start - DAY:%d.%m.%Y}"), (-550, marked(month.opening)))
    for move in month.moves:
        kind, x = ("Kartenzahlung girocard PN:931", -480) if move.amount < 0 else ("Gutschrift PN:931", -550)
        sheet.row((40, f"{move.date:%d.%m.}"), (80, f"{move.date:%d.%m.}"), (120, kind), (x, marked(move.amount)))
        sheet.row((130, move.text))
        sheet.row((130, f"{move.date - DAY:%d.%m.%Y} 12.41.07 EUR {number(move.amount, '.,', BARE)} EC 6541"))
    sheet.row((250, f"neuer Kontostand vom {month.end:%d.%m.%Y}"), (-550, marked(month.closing)))


def french_mutual(sheet, month):
    out, into = sums(month)
    sheet.row((40, "RELEVÉ DE COMPTE EN EUROS"), (350, f"Compte chèques n° {month.number}"))
    sheet.row((40, f"Date d'arrêté : {month.end:%d/%m/%Y}"))
    head(sheet, (40, "Date"), (80, "Date"), (120, "Libellé des opérations"), (-470, "Débit"), (-550, "Crédit"))
    sheet.row((40, "opé."), (80, "valeur"), space=1.1)
    label = "créditeur" if month.opening >= 0 else "débiteur"
    sheet.row((200, f"Ancien solde {label} au {month.start - DAY:%d.%m.%Y}"), sided(month.opening, 470, 550, " ,"))
    for move in month.moves:
        text = f"Carte X4412 {move.text} {move.date - DAY:%d/%m}" if move.amount < 0 else f"Virement {move.text}"
        sheet.row(
            (40, f"{move.date:%d.%m}"), (80, f"{move.date:%d.%m}"), (120, text), sided(move.amount, 470, 550, " ,")
        )
    sheet.row((200, "Total des opérations"), (-470, number(out, " ,")), (-550, number(into, " ,")))
    label = "créditeur" if month.closing >= 0 else "débiteur"
    sheet.row((200, f"Nouveau solde {label} au {month.end:%d.%m.%Y}"), sided(month.closing, 470, 550, " ,"))


def dutch_newest_first(sheet, month):
    out, into = sums(month)
    sheet.row((40, "Afschrift Betaalrekening"), (350, f"Periode {month.start:%d-%m-%Y} t/m {month.end:%d-%m-%Y}"))
    sheet.row(
        (40, "Beginsaldo (EUR)"), (170, "Eindsaldo (EUR)"), (300, "Totaal bij (EUR)"), (430, "Totaal af (EUR)"), space=3
    )
    sheet.row(
        *zip((40, 170, 300, 430), (number(v, ".,") for v in (month.opening, month.closing, into, out)), strict=True)
    )
    head(sheet, (40, "Geboekt op"), (110, "Naam / Omschrijving / Mededeling"), (380, "Type"), (-550, "Bedrag (EUR)"))
    for move in reversed(month.moves):
        amount = number(move.amount, ".,", "- {}|+ {}")
        sheet.row((40, f"{move.date:%d-%m-%Y}"), (110, move.text), (380, "Betaalautomaat"), (-550, amount))
        sheet.row((110, f"Pasvolgnr: 003 {move.date:%d-%m-%Y} 14:02"), space=1.2)
        sheet.row((110, f"Valutadatum: {move.date:%d-%m-%Y}"), space=1.2)


def swiss_postal(sheet, month):
    out, into = sums(month)
    sheet.row(
        (40, f"Kontoauszug {month.start:%d.%m.%Y} - {month.end:%d.%m.%Y}"), (400, f"Privatkonto {month.number} CHF")
    )
    head(
        sheet,
        (40, "Datum"),
        (90, "Text"),
        (-350, "Gutschrift"),
        (-420, "Lastschrift"),
        (440, "Valuta"),
        (-550, "Saldo"),
    )
    sheet.row((40, f"{month.start - DAY:%d.%m.%y}"), (90, "Kontostand"), (-550, number(month.opening, "'.", TRAILING)))
    for day, moves in days(month):
        for move in moves:
            sheet.row(
                (40, f"{day:%d.%m.%y}" * (move is moves[0])),
                (90, "KAUF/DIENSTLEISTUNG" if move.amount < 0 else "GUTSCHRIFT"),
                sided(move.amount, 420, 350, "'."),
                (440, f"{day:%d.%m.%y}"),
                (-550, number(move.balance, "'.", TRAILING) * (move is moves[-1])),
            )
            sheet.row((90, f"VOM {day - DAY:%d.%m.%Y} {move.text}"), space=1.2)
    sheet.row((90, "Total"), (-350, number(into, "'.")), (-420, number(out, "'.")))
    sheet.row((40, f"{month.end:%d.%m.%y}"), (90, "Kontostand"), (-550, number(month.closing, "'.", TRAILING)))


def italian_current(sheet, month):
    out, into = sums(month)
    sheet.row(
        (40, f"ESTRATTO CONTO N. 003/{month.end.year} AL {month.end:%d.%m.%Y}"), (400, f"C/C N. 1000/{month.number}")
    )
    for label, value in (
        (f"Saldo iniziale al {month.start - DAY:%d.%m.%Y}", month.opening),
        ("Totale accrediti", into),
        ("Totale addebiti", -out),
        (f"Saldo finale al {month.end:%d.%m.%Y}", month.closing),
    ):
        sheet.row((40, label), (-300, number(value, ".,", "- {} €|+ {} €")))
    head(
        sheet,
        (40, "Data Operazione"),
        (115, "Data Valuta"),
        (180, "Descrizione"),
        (-470, "Addebiti"),
        (-550, "Accrediti"),
    )
    for move in month.moves:
        dates = (40, f"{move.date:%d.%m.%Y}"), (115, f"{move.date - 2 * DAY:%d.%m.%Y}")
        sheet.row(*dates, (180, f"* Pagamento POS {move.text}"), sided(move.amount, 470, 550, ".,"))
        sheet.row((180, "COMM. 0,00 SPESE 0,00"), space=1.2)
    sheet.row((180, "Totali"), (-470, number(out, ".,")), (-550, number(into, ".,")))


def mexican_two_balances(sheet, month):
    out, into = sums(month)
    sheet.row((40, "Estado de Cuenta"), (330, f"Periodo DEL {month.start:%d/%m/%Y} AL {month.end:%d/%m/%Y}"))
    sheet.row((40, "Saldo Promedio"), (-250, "4,120.55"), (330, "Saldo Anterior"), (-550, number(month.opening)))
    count = sum(move.amount > 0 for move in month.true_moves)
    sheet.row(
        (40, "Días del Periodo"),
        (-250, "30"),
        (330, "Depósitos / Abonos (+)"),
        (-470, f"{count}"),
        (-550, number(into)),
    )
    count = len(month.true_moves) - count
    sheet.row(
        (40, "ISR Retenido (-)"), (-250, "0.00"), (330, "Retiros / Cargos (-)"), (-470, f"{count}"), (-550, number(out))
    )
    sheet.row((330, "Saldo Final"), (-550, number(month.closing)))
    sheet.row((60, "FECHA"), (470, "SALDO"), space=3)
    sheet.row(
        (40, "OPER"),
        (80, "LIQ"),
        (120, "DESCRIPCIÓN"),
        (-360, "CARGOS"),
        (-420, "ABONOS"),
        (-485, "OPERACIÓN"),
        (-555, "LIQUIDACIÓN"),
    )
    for day, moves in days(month):
        date = f"{day:%d}/{SPANISH[day.month - 1]}"
        for move in moves:
            balance = number(move.balance) * (move is moves[-1])
            sheet.row(
                (40, date), (80, date), (120, move.text), sided(move.amount, 360, 420), (-485, balance), (-555, balance)
            )
            sheet.row((120, "RFC: LBA 010203XY1 13:22 AUT: 482913"), space=1.2)


def brazilian_day_balances(sheet, month):
    def marked(value):
        return number(value, ".,", "{} D|{} C")

    sheet.row((40, "Extrato de Conta Corrente"), (300, f"Agência 1234-5 Conta {month.number}-X"))
    sheet.row((40, f"Período: {month.start:%d/%m/%Y} a {month.end:%d/%m/%Y}"))
    head(sheet, (40, "Dia"), (110, "Histórico"), (340, "Documento"), (-550, "Valor R$"))
    sheet.row((40, f"{month.start - DAY:%d/%m/%Y}"), (110, "Saldo Anterior"), (-550, marked(month.opening)))
    for day, moves in days(month):
        for move in moves:
            sheet.row(
                (40, f"{day:%d/%m/%Y}"),
                (110, f"Pix - {move.text}"),
                (340, f"{day.day}.502"),
                (-550, marked(move.amount)),
            )
        sheet.row((40, f"{day:%d/%m/%Y}"), (110, "Saldo do dia"), (-550, marked(moves[-1].balance)))
    sheet.row((40, f"{month.end:%d/%m/%Y}"), (110, "S A L D O"), (-550, marked(month.closing)))


def indian_savings(sheet, month):
    out, into = sums(month)
    sheet.row((40, f"Account No : 501000{month.number}"), (350, "OD Limit : 0.00 Currency : INR"))
    sheet.row(
        (40, f"From : {month.start:%d/%m/%Y}"), (160, f"To : {month.end:%d/%m/%Y}"), (350, "Statement of account")
    )
    sheet.row(
        (30, "Date"),
        (75, "Narration"),
        (215, "Chq./Ref.No."),
        (300, "Value Dt"),
        (-410, "Withdrawal Amt."),
        (-480, "Deposit Amt."),
        (-560, "Closing Balance"),
        space=3,
    )
    for move in month.moves:
        date = f"{move.date:%d/%m/%y}"
        sheet.row(
            (30, date),
            (75, f"UPI-{move.text.upper()}"),
            (215, f"00004{move.date:%j}18273645"),
            (300, date),
            sided(move.amount, 410, 480),
            (-560, number(move.balance)),
        )
        sheet.row((75, "9876501234@OKBANK-PAYMENT"))
    sheet.row((40, "STATEMENT SUMMARY :-"), space=3)
    places, count = (-130, -210, -280, -370, -460, -550), sum(move.amount < 0 for move in month.true_moves)
    sheet.row(
        *zip(places, ("Opening Balance", "Dr Count", "Cr Count", "Debits", "Credits", "Closing Bal"), strict=True)
    )
    figures = number(month.opening), f"{count}", f"{len(month.true_moves) - count}", number(out), number(into)
    sheet.row(*zip(places, (*figures, number(month.closing)), strict=True))


def australian_everyday(sheet, month):
    def marked(value):
        return number(value, signs="${} DR|${} CR")

    out, into = sums(month)
    sheet.row((350, "Statement Period"), (-550, f"{month.start:%-d %b %Y} - {month.end:%-d %b %Y}"))
    sheet.row((350, "Closing Balance"), (-550, marked(month.closing)))
    head(sheet, (40, "Date"), (80, "Transaction"), (-390, "Debit"), (-460, "Credit"), (-550, "Balance"))
    sheet.row((40, f"{month.start:%d %b %Y} OPENING BALANCE"), (-550, marked(month.opening)))
    for move in month.moves:
        sheet.row((40, f"{move.date:%d %b}"), (80, f"{move.text} SYDNEY AUS"))
        sheet.row((80, "Card xx4821"), space=1.2)
        amount = (-390 if move.amount < 0 else -460, number(move.amount, signs="{}|${}"))
        sheet.row((80, f"Value Date: {move.date - 2 * DAY:%d/%m/%Y}"), amount, (-550, marked(move.balance)), space=1.2)
    sheet.row((40, f"{month.end:%d %b %Y} CLOSING BALANCE"), (-550, marked(month.closing)))
    sheet.on_new_page = None
    sheet.row(
        (100, "Opening balance"),
        (190, "-"),
        (220, "Total debits"),
        (300, "+"),
        (330, "Total credits"),
        (410, "="),
        (440, "Closing balance"),
        space=3,
    )
    sheet.row(
        (100, marked(month.opening)), (220, f"${number(out)}"), (330, f"${number(into)}"), (440, marked(month.closing))
    )


def quebec_caisse(sheet, month):
    sheet.row((40, "RELEVÉ DE COMPTE"), (350, f"Pour la période du {month.start:%Y-%m-%d} au {month.end:%Y-%m-%d}"))
    sheet.row((40, "EOP COMPTE D'OPÉRATIONS COURANTES"), (350, f"Folio {month.number}"))
    head(
        sheet,
        (40, "Date"),
        (80, "Code"),
        (115, "Description"),
        (-340, "Frais"),
        (-410, "Retrait"),
        (-480, "Dépôt"),
        (-550, "Solde"),
    )
    sheet.row((115, "Solde reporté"), (-550, number(month.opening, " .", TRAILING)))
    for move in month.moves:
        date = f"{move.date.day} {FRENCH[move.date.month - 1]}"
        sheet.row(
            (-70, date),
            (80, "ACH"),
            (115, f"Achat / {move.text}"),
            sided(move.amount, 410, 480, " ."),
            (-550, number(move.balance, " .", TRAILING)),
        )


def american_regional(sheet, month):
    out, into = sums(month)
    sheet.row(
        (40, f"for {month.start:%B %-d, %Y} to {month.end:%B %-d, %Y}"), (400, f"Account number: 0044 {month.number}")
    )
    for label, value in (
        (f"Beginning balance on {month.start:%B %-d, %Y}", month.opening),
        ("Deposits and other additions", into),
        ("Withdrawals and other subtractions", -out),
        ("Service fees", Decimal("0.00")),
        (f"Ending balance on {month.end:%B %-d, %Y}", month.closing),
    ):
        sheet.row((40, label), (-330, number(value, signs="-${}|${}")))
    sheet.row((40, "Annual Percentage Yield Earned 0.01%. Interest Paid Year To Date: $0.42."))
    for title, sign, total in ("Deposits", 1, into), ("Withdrawals", -1, out):
        sheet.row((40, title), space=3)
        sheet.row((-100, "Amount"), (120, "Date"), (170, "Description"))
        for move in (move for move in month.moves if move.amount * sign > 0):
            text = f"CHECKCARD {move.date - DAY:%m%d} {move.text} 24492150"
            sheet.row((-100, number(move.amount, signs=BARE)), (120, f"{move.date:%m-%d}"), (170, text))
        sheet.row((-100, f"${number(total)}"), (170, f"Total {title.lower()}"))


def south_african_cheque(sheet, month):
    def marked(value):
        return number(value, signs="{}|{}Cr")

    sheet.row((40, f"Gold Cheque Account : 620{month.number}"))
    sheet.row((40, f"Statement Period : {month.start:%-d %B %Y} to {month.end:%-d %B %Y}"))
    sheet.row(
        (40, "Opening Balance"),
        (-220, number(month.opening, signs="{} Dr|{} Cr")),
        (300, "Service Fees"),
        (-450, "0.00"),
    )
    sheet.row(
        (40, "Closing Balance"),
        (-220, number(month.closing, signs="{} Dr|{} Cr")),
        (300, "Credit Rate"),
        (-450, "Tiered"),
    )
    head(sheet, (40, "Date"), (80, "Description"), (-420, "Amount"), (-490, "Balance"), (-565, "Accrued Charges"))
    for move in month.moves:
        card = f"479012*3344 {move.date - 2 * DAY:%d %b}" * (move.amount < 0)
        sheet.row(
            (40, f"{move.date:%d %b}"),
            (80, move.text),
            (250, card),
            (-420, marked(move.amount)),
            (-490, marked(move.balance)),
            (-565, "3.50" * bool(move.cheque)),
        )
    sheet.row((300, "Closing Balance"), (-490, marked(month.closing)))


def swedish_newest_first(sheet, month):
    sheet.row((40, "Kontoutdrag"), (300, f"Privatkonto 8327-9, {month.number}"))
    sheet.row((40, f"Period {month.start} till {month.end}"), (300, "Valuta SEK"))
    sheet.row((40, "Ingående saldo"), (-220, number(month.opening, " ,")))
    sheet.row((40, "Utgående saldo"), (-220, number(month.closing, " ,")))
    head(
        sheet,
        (40, "Referens"),
        (200, "Bokföringsdag"),
        (270, "Transaktionsdag"),
        (345, "Valutadag"),
        (-470, "Belopp"),
        (-550, "Bokfört saldo"),
    )
    for move in reversed(month.moves):
        dates = (200, f"{move.date}"), (270, f"{move.date}"), (345, f"{move.date + DAY}")
        sheet.row((40, move.text), *dates, (-470, number(move.amount, " ,")), (-550, number(move.balance, " ,")))


def norwegian_compact_dates(sheet, month):
    period = f"{month.start:%d.%m.%Y} - {month.end:%d.%m.%Y}"
    sheet.row(
        (
            40,
            f"Kontoutskrift nr. 4 for konto 1503.{month.number} i perioden {period}",
        )
    )
    head(sheet, (40, "Forklaring"), (280, "Rentedato"), (-400, "Ut av konto"), (-480, "Inn på konto"), (510, "Bokført"))
    sheet.row((40, "Saldo fra forrige utskrift"), sided(month.opening, 400, 480, ".,"))
    for move in month.moves:
        sheet.row(
            (40, f"Varekjøp {move.text}"),
            (280, f"{move.date:%d%m}"),
            sided(move.amount, 400, 480, ".,"),
            (510, f"{move.date:%d%m}"),
        )
    sheet.row(
        (40, "Saldo i Deres favør" if month.closing >= 0 else "Saldo i vår favør"), sided(month.closing, 400, 480, ".,")
    )


def finnish_day_headings(sheet, month):
    def marked(value):
        return number(value, " ,", "{} -|{} +")

    out, into = sums(month)
    sheet.row((40, "TILIOTE"), (300, f"Kausi {month.start:%d.%m.%Y} - {month.end:%d.%m.%Y}"))
    head(sheet, (40, "Arkistointitunnus"), (170, "Saaja/Maksaja"), (400, "Tap.nro"), (-550, "Määrä EUR"))
    sheet.row((170, f"SALDO {month.start - DAY:%d.%m.%Y}"), (-550, marked(month.opening)))
    for day, moves in days(month):
        sheet.row((40, f"KIRJAUSPÄIVÄ {day:%d.%m.%y}"), space=2)
        for index, move in enumerate(moves, 1):
            sheet.row(
                (40, f"{day:%y%m%d}5937KX{index:04}"), (170, move.text), (400, f"{index}"), (-550, marked(move.amount))
            )
    sheet.row((170, f"SALDO {month.end:%d.%m.%Y}"), (-550, marked(month.closing)), space=2)
    sheet.row((170, "PANOT YHTEENSÄ"), (-450, marked(into)))
    sheet.row((170, "OTOT YHTEENSÄ"), (-450, marked(-out)))


def japanese_passbook(sheet, month):
    sheet.row((40, "普通預金 入出金明細"), (350, f"口座番号 {month.number}"))
    sheet.row((40, f"照会期間 {month.start:%Y年%-m月%-d日}～{month.end:%Y年%-m月%-d日}"))
    head(sheet, (40, "お取引日"), (-200, "お支払金額"), (-290, "お預り金額"), (310, "摘要"), (-550, "差引残高"))
    sheet.row((310, "繰越"), (-550, number(month.opening, signs="-{}円|{}円")))
    for move in month.moves:
        amount = (-200 if move.amount < 0 else -290, number(move.amount, signs="{}円|{}円"))
        text = "カード セブン 0231" if move.amount < 0 else "振込 ヤマダ"
        sheet.row(
            (40, f"{move.date:%-m月%-d日}"), amount, (310, text), (-550, number(move.balance, signs="-{}円|{}円"))
        )


def chinese_debit(sheet, month):
    sheet.row((230, "个人活期账户交易明细"))
    sheet.row((40, f"卡号: 62170000{month.number}"), (330, f"起止日期: {month.start:%Y%m%d}-{month.end:%Y%m%d}"))
    head(
        sheet,
        (40, "序号"),
        (70, "摘要"),
        (130, "币别"),
        (190, "交易日期"),
        (-330, "交易金额"),
        (-410, "账户余额"),
        (430, "对方账号与户名"),
    )
    for index, move in enumerate(month.moves, 1):
        kind = "消费" if move.amount < 0 else "转账存入"
        sheet.row(
            (40, f"{index}"),
            (70, kind),
            (130, "人民币元"),
            (190, f"{move.date:%Y%m%d}"),
            (-330, number(move.amount)),
            (-410, number(move.balance)),
            (430, "215500690/青松书店"),
        )


def indonesian_savings(sheet, month):
    out, into = sums(month)
    sheet.row((40, "REKENING TAHAPAN"), (350, f"NO. REKENING : {month.number}"))
    sheet.row((350, f"PERIODE : {month.start:%d/%m/%Y} - {month.end:%d/%m/%Y}"))
    head(sheet, (40, "TANGGAL"), (95, "KETERANGAN"), (345, "CBG"), (-440, "MUTASI"), (-550, "SALDO"))
    sheet.row((40, f"{month.start:%d/%m}"), (95, "SALDO AWAL"), (-550, number(month.opening)))
    for day, moves in days(month):
        for move in moves:
            amount = (-440, number(move.amount, signs=BARE)), (445, "DB" * (move.amount < 0))
            sheet.row(
                (40, f"{day:%d/%m}"),
                (95, "TRSF E-BANKING"),
                (210, f"{day:%d%m}/FTSCY/WS95031"),
                *amount,
                (-550, number(move.balance) * (move is moves[-1])),
            )
            sheet.row((210, f"{abs(move.amount)}"), space=1.2)
            sheet.row((210, move.text), space=1.2)
    for label, value in (
        ("SALDO AWAL", month.opening),
        ("MUTASI CR", into),
        ("MUTASI DB", out),
        ("SALDO AKHIR", month.closing),
    ):
        sheet.row((200, f"{label} :"), (-380, number(value)))


def american_card_with_two_holders(sheet, month):
    def owed(value):
        return number(-value, signs="-${}|${}")

    out, into = sums(month)
    sheet.row((40, f"Closing Date {month.end:%m/%d/%y}"), (350, f"Account Ending 7-{month.number[:5]}"))
    sheet.row((40, "New Balance"), (-220, owed(month.closing)), (350, "Previous Balance"), (-550, owed(month.opening)))
    sheet.row((40, "Minimum Payment Due"), (-220, "$40.00"), (350, "Payments/Credits"), (-550, owed(into)))
    sheet.row(
        (40, "Payment Due Date"),
        (-220, f"{month.end + 25 * DAY:%m/%d/%y}"),
        (350, "New Charges"),
        (-550, f"+{owed(-out)}"),
    )
    sheet.row(
        (40, "If you pay late, you may have to pay a fee of up to $40.00."), (350, "Credit Limit"), (-550, "$12,000.00")
    )
    for title, wanted in (
        ("Payments", lambda move: move.amount > 0),
        ("JO LANE Card Ending 7-11004", lambda move: move.amount < 0 and not move.cheque),
        ("SAM LANE Card Ending 7-11012", lambda move: move.amount < 0 and bool(move.cheque)),
    ):
        sheet.row((40, title), space=3)
        sheet.row((-460, "Foreign Spend"), (-550, "Amount"))
        for move in filter(wanted, month.moves):
            foreign = number(round(move.amount * Decimal("0.91"), 2), ".,", BARE) * ("Caf" in move.text)
            sheet.row(
                (40, f"{move.date:%m/%d/%y}" + "*" * (move.amount > 0)),
                (95, move.text),
                (-460, foreign),
                (-550, owed(move.amount)),
            )
            sheet.row((95, "800-555-0142"), (-460, "Euro" * bool(foreign)), space=1.2)
        sheet.row((40, "Total"), (-550, owed(month.total(wanted))))
    sheet.row((40, f"Total Fees in {month.end.year}"), (-550, "$95.00"), space=3)
    sheet.row((40, "Purchases"), (200, "03/14/2015"), (300, "24.99% (v)"), (-460, "$0.00"), (-550, "$0.00"), space=3)


def brazilian_card_in_two_columns(sheet, month):
    out, into = sums(month)
    sheet.row((40, "Resumo da fatura em R$"), (330, f"Vencimento: {month.end + 8 * DAY:%d/%m/%Y}"))
    sheet.row(
        (40, "Total da fatura anterior"), (-270, number(-month.opening, ".,")), (330, f"Emissão: {month.end:%d/%m/%Y}")
    )
    sheet.row((40, "Pagamentos efetuados"), (-270, number(-into, ".,")))
    sheet.row((40, "Lançamentos atuais"), (-270, number(out, ".,")))
    sheet.row((40, "Total desta fatura"), (-270, number(-month.closing, ".,")))
    header = (
        (40, "DATA"),
        (75, "ESTABELECIMENTO"),
        (-280, "VALOR EM R$"),
        (315, "DATA"),
        (350, "ESTABELECIMENTO"),
        (-555, "VALOR EM R$"),
    )
    head(sheet, *header)
    half = (len(month.moves) + 1) // 2
    for index in range(half):
        cells = []
        for x, move in zip((40, 315), month.moves[index::half], strict=False):
            cells += (x, f"{move.date:%d/%m}"), (x + 35, move.text), (-x - 240, number(-move.amount, ".,", "- {}|{}"))
        sheet.row(*cells)
    sheet.row((40, "Limite total de crédito"), (-280, "15.000,00"), space=3)


def singapore_card(sheet, month):
    def owed(value):
        return number(-value, signs="{} CR|{}")

    sheet.row((40, "STATEMENT DATE"), (170, "CREDIT LIMIT"), (300, "MINIMUM PAYMENT"), (430, "PAYMENT DUE DATE"))
    sheet.row(
        (40, f"{month.end:%d %b %Y}"), (170, "$18,000.00"), (300, "$50.00"), (430, f"{month.end + 25 * DAY:%d %b %Y}")
    )
    head(sheet, (40, "DATE"), (100, "DESCRIPTION"), (-535, "AMOUNT (S$)"))
    sheet.row((100, "PREVIOUS BALANCE"), (-535, owed(month.opening)))
    for move in month.moves:
        sheet.row(
            (40, f"{move.date:%d %b}".upper()),
            (100, move.text),
            (-535, number(move.amount, signs=BARE)),
            (540, "CR" * (move.amount > 0)),
        )
        if move.cheque:
            sheet.row((100, f"U. S. DOLLAR {round(move.amount * Decimal('-0.74'), 2)}"), space=1.2)
    for label in "SUB-TOTAL:", "TOTAL:", "GRAND TOTAL FOR ALL CARD ACCOUNTS:":
        sheet.row((-440, label), (-535, owed(month.closing)))


def german_card(sheet, month):
    def marked(value):
        return number(value, ".,", "{} -|{} +")

    sheet.row(
        (40, f"Ihre Abrechnung vom {month.start:%d.%m.%Y} bis {month.end:%d.%m.%Y}"), (380, "VISA 4998 XXXX XXXX 1204")
    )
    head(
        sheet,
        (40, "Buchung"),
        (90, "Beleg"),
        (140, "Verwendungszweck"),
        (310, "Währung"),
        (-400, "Betrag"),
        (-460, "Kurs"),
        (-550, "Betrag in EUR"),
    )
    sheet.row((40, f"{month.start - DAY:%d.%m.%y}"), (140, "Saldo letzte Abrechnung"), (-550, marked(month.opening)))
    for move in month.moves:
        if sheet.y > 740:
            sheet.row((140, "Zwischensumme"), (-550, marked(move.balance - move.amount)))
            sheet.new_page()
            sheet.row((140, "Übertrag von der Vorseite"), (-550, marked(move.balance - move.amount)))
        foreign = (310, "USD"), (-400, number(round(move.amount * Decimal("1.0842"), 2), ".,", BARE)), (-460, "1,0842")
        date = f"{move.date:%d.%m.%y}"
        sheet.row((40, date), (90, date), (140, move.text), *foreign * bool(move.cheque), (-550, marked(move.amount)))
    sheet.row((140, "Neuer Saldo"), (-550, marked(month.closing)))


def app_with_pockets(sheet, month):
    def euros(value):
        return number(value, signs="-€{}|€{}")

    out, into = sums(month)
    sheet.row((-550, "EUR Statement"))
    sheet.row((40, f"Account number {month.number}"), (-550, f"Generated on the {month.end + 40 * DAY:%b %-d, %Y}"))
    sheet.row(
        (40, "Product"),
        (250, "Opening balance"),
        (335, "Money out"),
        (415, "Money in"),
        (-555, "Closing balance"),
        space=3,
    )
    for label in "Account (Current Account)", "Total":
        sheet.row(
            (40, label),
            (250, euros(month.opening)),
            (335, euros(out)),
            (415, euros(into)),
            (-555, euros(month.closing)),
        )
    sheet.row((40, f"Account transactions from {month.start:%B %-d, %Y} to {month.end:%B %-d, %Y}"), space=3)
    head(sheet, (40, "Date"), (125, "Description"), (335, "Money out"), (415, "Money in"), (-555, "Balance"))
    for move in month.moves:
        amount = (335 if move.amount < 0 else 415, euros(abs(move.amount)))
        sheet.row((40, f"{move.date:%b %-d, %Y}"), (125, move.text), amount, (-555, euros(move.balance)), space=2)
        if move.cheque:
            sheet.row((125, "Rate €1.00 = £0.85"), (335, f"£{round(move.amount * Decimal('-0.85'), 2)}"), space=1.2)
    sheet.on_new_page = None
    sheet.row((40, f"Reverted from {month.start:%B %-d, %Y} to {month.end:%B %-d, %Y}"), space=3)
    sheet.row((40, "Start date"), (125, "Description"), (335, "Money out"), (415, "Money in"))
    sheet.row((40, f"{month.start + 3 * DAY:%b %-d, %Y}"), (125, "Scooter Hire"), (335, "€1.00"))


ABROAD = [
    Layout(f"abroad, {draw.__name__.replace('_', ' ')}", draw, **options)
    for draw, options in (
        (british_high_street, {}),
        (german_cooperative, {}),
        (french_mutual, {}),
        (dutch_newest_first, {}),
        (swiss_postal, {}),
        (italian_current, {"font": "Times"}),
        (mexican_two_balances, {}),
        (brazilian_day_balances, {}),
        (indian_savings, {"font": "Times"}),
        (australian_everyday, {}),
        (quebec_caisse, {"closes": False}),
        (american_regional, {}),
        (south_african_cheque, {}),
        (swedish_newest_first, {}),
        (norwegian_compact_dates, {}),
        (finnish_day_headings, {"font": "Courier"}),
        (japanese_passbook, {"font": "HeiseiMin-W3", "cents": False, "closes": False}),
        (chinese_debit, {"font": "STSong-Light", "opens": False, "closes": False}),
        (indonesian_savings, {}),
        (american_card_with_two_holders, {"card": True}),
        (brazilian_card_in_two_columns, {"card": True}),
        (singapore_card, {"card": True}),
        (german_card, {"card": True}),
        (app_with_pockets, {}),
    )
]
