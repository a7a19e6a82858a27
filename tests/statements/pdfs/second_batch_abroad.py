"""The layouts of `second_batch.py` that are not in English."""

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
    named,
    room,
    sides,
    small_print,
    style,
    sums,
    table,
)
from tests.statements.pdfs.generator import Layout, number

_COMMA = style(".,")


def german_direct_bank(sheet, month):
    block(sheet, 40, 70, "Lerchen Direktbank AG · 60000 Frankfurt am Main", 6)
    block(sheet, 40, 90, "Frau|Jana Vogt|Lindenweg 4|34117 Kassel")
    labels = "Datum|Auszugsnummer|Eingeräumte Kontoüberziehung|Alter Saldo|Neuer Saldo|IBAN"
    box(
        sheet,
        320,
        -555,
        70,
        labels,
        f"{month.end:%d.%m.%Y}",
        f"{month.end.month}",
        "2.500,00 Euro",
        f"{_COMMA(month.opening)} Euro",
        f"{_COMMA(month.closing)} Euro",
        f"DE00 5000 0000 54{month.number}",
    )
    heading(sheet, f"Girokonto Nummer 54{month.number}")
    sheet.put(20, 600, "34GKKA5404417123_T", 6, 90)
    row = table(
        sheet,
        (40, 115, -555),
        "Buchung|Buchung / Verwendungszweck|Betrag (EUR)",
        "Valuta",
        again=f"Girokonto Nummer 54{month.number}",
    )
    for index, move in enumerate(month.moves):
        room(sheet, 5)
        row(
            f"{move.date:%d.%m.%Y}",
            f"{'Lastschrift' if money_out(move) else 'Gutschrift'} {move.text}",
            _COMMA(move.amount),
            space=2,
        )
        if move.cheque:
            row(f"{move.date:%d.%m.%Y}", f"Rechnung {move.cheque} vom {bought(move):%d.%m.%Y}", space=1.2)
            row("", "Mandat: M-88120-01", space=1.2)
            row("", f"Referenz: {6512004417 + index}", space=1.2)
        elif money_out(move):
            row(
                f"{bought(move):%d.%m.%Y}",
                f"NR XXXX 4417 KASSEL DE KAUFUMSATZ {bought(move):%d.%m} {-move.amount}",
                space=1.2,
            )
            row("", f"ARN7420{441712000 + 31 * index}", space=1.2)
        else:
            row(f"{move.date:%d.%m.%Y}", f"Abrechnung {move.date:%m/%Y}", space=1.2)
    row("", "Neuer Saldo", _COMMA(month.closing), space=2.5)
    small_print(
        sheet,
        "Kunden-Information: Der Sollzins für die eingeräumte Kontoüberziehung beträgt 9,99 % p.a. "
        "Einwendungen gegen diesen Auszug erheben Sie bitte innerhalb von 6 Wochen.",
    )
    footers(sheet, "Lerchen Direktbank AG · Sitz: Frankfurt am Main · HRB 4417", "Seite {} von {}")


def austrian_with_the_date_after_the_text(sheet, month):
    out, into = sums(month)
    trailing = style(".,", "{}-|{} ")
    block(sheet, 40, 45, "Almtaler Regionalbank", 13)
    block(
        sheet,
        340,
        45,
        f"KONTOAUSZUG {month.end.month:03}/{month.end.year}|vom {month.end:%d.%m.%Y}|"
        f"IBAN AT00 3400 0000 {month.number[:4]} {month.number[4:]}",
    )
    block(sheet, 40, 85, "Herrn Florian Gruber|Marktplatz 3|4644 Scharnstein")
    sheet.row((300, f"Alter Kontostand per {eve(month):%d.%m.%Y}"), (-555, trailing(month.opening)), space=3)
    row = table(sheet, (40, 370, 425, -555), "Buchungstext|Buchung|Wert|Betrag EUR")
    for index, move in enumerate(month.moves):
        room(sheet, 3)
        text = (
            f"POS {_COMMA(-move.amount)} AT K1 {bought(move):%d.%m.} 12:41"
            if money_out(move)
            else f"Gutschrift REF {88120 + index}"
        )
        row(text, f"{move.date:%d.%m.}", f"{bought(move):%d.%m.}", trailing(move.amount))
        row(f"  {move.text.upper()}" + " GMUNDEN 4810" * money_out(move), space=1.15)
    sheet.on_new_page = None
    across(
        sheet,
        (-260, -400, -555),
        "Summe Gutschriften|Summe Lastschriften|Neuer Kontostand EUR",
        trailing(into),
        trailing(-out),
        trailing(month.closing),
    )
    small_print(sheet, "Dieses Konto ist bis EUR 100.000,00 durch die gesetzliche Einlagensicherung geschützt.", 120)
    footers(sheet, "Reklamationen bitte binnen 2 Monaten", "Blatt {}/{}")


def french_in_sections_by_kind(sheet, month):
    spaced, signed = style(" ,"), style(" ,", "- {}|+ {}")
    block(sheet, 40, 45, "Caisse du Val d'Ormes", 14)
    block(sheet, -555, 45, f"RELEVÉ DE VOS COMPTES|au {month.end:%d/%m/%Y} - N° 87")
    block(sheet, 40, 85, "Votre agence : Blois Centre|Votre conseiller : M. Petit|Tél. : 02 00 00 44 17")
    block(sheet, 340, 95, "MME CAMILLE ROUX|8 RUE DES TILLEULS|41000 BLOIS")
    heading(sheet, f"COMPTE DE DÉPÔT N° 040{month.number}")
    row = table(
        sheet,
        (40, 100, 160, -555),
        "Date|Date de|Détail des opérations|Montant",
        "d'opération|valeur||en euros",
        again="COMPTE DE DÉPÔT (suite)",
    )
    row("", "", f"SOLDE PRÉCÉDENT AU {eve(month):%d/%m/%Y}", signed(month.opening))
    for title, wanted, text in (
        ("VIREMENTS REÇUS", money_in, lambda m: f"VIR SEPA {m.text.upper()}"),
        ("PAIEMENTS CHÈQUES", lambda m: m.cheque, lambda m: f"CHEQUE N°000{m.cheque}"),
        (
            "PAIEMENTS CARTE BANCAIRE N° 4417",
            lambda m: money_out(m) and not m.cheque,
            lambda m: f"CB {m.text.upper()} FACT {bought(m):%d%m%y}",
        ),
    ):
        room(sheet, 4)
        row("", "", title, space=2.5)
        for move in filter(wanted, month.moves):
            row(f"{move.date:%d/%m/%Y}", f"{move.date:%d/%m/%Y}", text(move), signed(move.amount))
            if money_in(move):
                row("", "", f"-Réf. donneur d'ordre : {move.date:%Y%m}0042", space=1.15)
        row("", "", f"Sous-total : {spaced(month.total(wanted))} €")
    row("", "", f"NOUVEAU SOLDE AU {month.end:%d/%m/%Y}", signed(month.closing), space=2.5)
    small_print(
        sheet,
        "Vous bénéficiez d'une autorisation de découvert de 400,00 € au TAEG de 14,20 %. Ce document est à "
        "conserver 5 ans.",
    )
    footers(sheet, "Société coopérative au capital de 44 170 000 euros - RCS Blois 000 441 712", "Page {} / {}")


def spanish_monthly_extract(sheet, month):
    block(sheet, 40, 45, "Caja del Moncayo", 14)
    block(sheet, -555, 45, "EXTRACTO MENSUAL DE CUENTAS PERSONALES", 10)
    block(sheet, 40, 80, f"IBAN ES00 0000 4417 1202 {month.number[:4]} {month.number[4:]}|Titulares: MARTA GIL SOTO")
    block(
        sheet,
        340,
        80,
        f"Periodo: {month.start:%d/%m/%Y} a {month.end:%d/%m/%Y}|Fecha de emisión: {due(month):%d/%m/%Y}",
    )
    row = table(sheet, (40, 80, 120, -450, -520, 530), "F.Oper.|F.Valor|Concepto|Importe|Saldo|Divisa")
    row("", "", "SALDO ANTERIOR - - - - - - - - - - - - - -", "", _COMMA(month.opening), "EUR")
    for move in month.moves:
        room(sheet, 3)
        kind = "PAGO CON TARJETA EN COMERCIOS" if money_out(move) else "TRANSFERENCIAS"
        kind, lead = (
            ("ADEUDO A SU CARGO", f"N {move.date:%Y}00{move.cheque} ")
            if move.cheque
            else (kind, "4940000000004417 " * money_out(move))
        )
        row(f"{move.date:%d/%m}", f"{bought(move):%d/%m}", kind, _COMMA(move.amount), _COMMA(move.balance), "EUR")
        row("", "", f"   {lead}{move.text.upper()}", space=1.15)
    sheet.on_new_page = None
    closing = _COMMA(abs(month.closing))
    across(
        sheet,
        (40, -420, -555),
        "Todos los importes se expresan en|SALDO A NUESTRO FAVOR|SALDO A SU FAVOR",
        "EURO",
        closing * (month.closing < 0),
        closing * (month.closing >= 0),
    )
    sheet.put(20, 700, "Caja del Moncayo, S.C.C. - Inscrita en el Registro Mercantil, tomo 4.417, folio 12", 6, 90)
    footers(sheet, "Depósitos garantizados hasta 100.000,00 euros por titular.", "Hoja {} de {}")


def italian_card(sheet, month):
    out, into = sums(month)
    block(sheet, 40, 45, "Carta Airone Classic", 14)
    block(
        sheet,
        40,
        70,
        f"Milano, {month.end:%d/%m/%Y}|Carta n. 4539 **** **** {month.number[4:]}|Limite di utilizzo: Euro 40.000,00",
    )
    block(sheet, 340, 80, "GIULIA FERRI|VIA DEI GLICINI 8|40121 BOLOGNA BO")
    heading(sheet, f"ESTRATTO CONTO dal {month.start:%d/%m/%Y} al {month.end:%d/%m/%Y}")
    across(
        sheet,
        (-130, -270, -410, -555),
        "Saldo precedente|Pagamenti e accrediti|Le sue spese|Nuovo saldo a debito",
        *map(_COMMA, (-month.opening, -into, out, -month.closing)),
    )
    sheet.row(
        (40, f"La rata minima di Euro 50,00 sarà addebitata in data {due(month):%d/%m/%Y}. TAN 14,50% TAEG 15,50%"),
        space=2.5,
    )
    heading(sheet, "DETTAGLIO DEI SUOI MOVIMENTI")
    row = table(
        sheet,
        (40, 95, 155, -405, -495, -555),
        "Data|Data|Descrizione|Importo|Importo in|Cambio",
        "acquisto|registrazione||in Euro|altre valute",
    )
    for index, move in enumerate(month.moves):
        abroad = money_out(move) and index % 6 == 1
        foreign = (f"{_COMMA(round(-move.amount * 108 / 100, 2))} USD", "1,0800") if abroad else ()
        row(
            f"{bought(move):%d/%m/%y}",
            f"{move.date:%d/%m/%y}",
            move.text + (" Seattle" if abroad else " Bologna" * money_out(move)),
            _COMMA(-move.amount),
            *foreign,
        )
    row("", "", "TOTALE MOVIMENTI", _COMMA(out - into), space=2.2)
    small_print(
        sheet,
        "Imposta di bollo di Euro 2,00 assolta in modo virtuale dall'emittente per importi superiori a Euro 77,47.",
    )
    footers(sheet, "Servizio Clienti 02 0000 4417 - Blocco carta 800 000 417", "Pag. {} di {}")


def belgian_numbered_entries(sheet, month):
    signed = style(".,", "{} -|{} +")
    block(sheet, 40, 45, "Scheldebank", 14)
    block(
        sheet,
        40,
        70,
        f"Zichtrekening BE00 7320 {month.number[:4]} {month.number[4:]}  EUR|PEETERS LOTTE|Kerkstraat 14, 9000 Gent",
    )
    block(sheet, -555, 70, f"Rekeninguittreksel nr. {month.end:%Y}/{month.end.month:03}|BIC SCHLBEBB")
    row = table(sheet, (40, 70, 130, 420, -555), "Nr.|Datum|Omschrijving|Valuta|Bedrag")
    row("", "", f"Saldo op {eve(month):%d-%m-%Y}", "", signed(month.opening))
    for index, move in enumerate(month.moves):
        room(sheet, 5)
        kind = "Betaling met debetkaart" if money_out(move) else "Overschrijving in euro van"
        row(f"{index + 112:04}", f"{move.date:%d-%m-%Y}", kind, f"{bought(move):%d-%m}", signed(move.amount), space=2.2)
        row("", "", move.text.upper() + " 9000 GENT" * money_out(move), space=1.15)
        detail = f"{bought(move):%d-%m-%Y} om 12.41 uur met kaart 6703 XXXX XXXX 4417"
        row("", "", detail if money_out(move) else "Mededeling: +++044/1712/00088+++", space=1.15)
    row("", "", f"Saldo op {month.end:%d-%m-%Y}", "", signed(month.closing), space=2.2)
    footers(sheet, "Scheldebank NV - BTW BE 0000.441.712 - Deposito's zijn beschermd tot 100.000 EUR", "Blad {}/{}")


def danish_with_signs_behind(sheet, month):
    out, into = sums(month)
    signed = style(".,", "{} -|{} +")
    block(sheet, -555, 45, "Fjordkyst Sparekasse|Havnegade 4, 8000 Aarhus C|Telefon 70 00 44 17")
    block(sheet, 40, 90, "Mette Holm|Skovvej 12, 2. th.|8000 Aarhus C")
    block(sheet, -555, 100, f"{month.end:%d.%m.%Y}|Reg.nr. 4417|Konto 36{month.number}")
    heading(sheet, "Kontoudskrift nr. 42 - Lønkonto - DKK")
    sheet.row((40, f"Perioden fra {month.start:%d.%m.%Y} til {month.end:%d.%m.%Y}"))
    row = table(
        sheet,
        (40, 80, 120, -390, -470, -555),
        "Bogført|Rente-||Hævet|Indsat|Saldo",
        "dato|dato|||| + Indestående",
        "|||||- Gæld",
    )
    row("", "", f"Saldo pr. {eve(month):%d.%m.%Y}", "", "", signed(month.opening))
    for move in month.moves:
        figures = (signed(move.amount), "") if money_out(move) else ("", signed(move.amount))
        row(
            f"{move.date:%d.%m}",
            f"{move.date:%d.%m}",
            "Kortkøb " * money_out(move) + move.text,
            *figures,
            signed(move.balance),
        )
    row("", "", f"Saldo pr. {month.end:%d.%m.%Y}", "", "", signed(month.closing), space=2.2)
    sheet.on_new_page = None
    sheet.row((40, f"I perioden er der hævet {_COMMA(out)} kr. og indsat {_COMMA(into)} kr."), space=3)
    footers(sheet, "CVR-nr. 00 44 17 12. Indskud er dækket af garantiordningen.", "Side {} af {}")


def brazilian_app_with_day_totals(sheet, month):
    out, into = sums(month)
    signed = style(".,", "- {}|+ {}")

    def day(date):
        return f"{date:%d} {named(date, 'JAN FEV MAR ABR MAI JUN JUL AGO SET OUT NOV DEZ')} {date:%Y}"

    block(sheet, -555, 45, f"Ana Paula Souza|CPF •••.441.712-•• Agência 0001 Conta {month.number}-4")
    heading(sheet, f"{day(month.start)} a {day(month.end)}")
    sheet.put(-555, sheet.y, "VALORES EM R$")
    block(sheet, 40, 120, "Saldo final do período")
    block(sheet, 40, 140, f"R$ {_COMMA(month.closing)}", 15)
    box(
        sheet,
        320,
        -555,
        110,
        "Saldo inicial|Rendimento líquido|Total de entradas|Total de saídas|Saldo final do período",
        _COMMA(month.opening),
        "+0,00",
        f"+{_COMMA(into)}",
        f"-{_COMMA(out)}",
        _COMMA(month.closing),
    )
    heading(sheet, "Movimentações")
    for date, balance in {move.date: move.balance for move in month.true_moves}.items():
        label = day(date)
        for title, wanted in (("Total de entradas", money_in), ("Total de saídas", money_out)):
            if total := month.total(lambda m, date=date, wanted=wanted: m.date == date and wanted(m)):
                room(sheet, 4)
                sheet.row((40, label), (120, title), (-555, signed(total)), space=2.2)
                label = ""
            for move in (move for move in month.moves if move.date == date and wanted(move)):
                kind = "Compra no débito" if money_out(move) else "Transferência recebida pelo Pix"
                sheet.row((120, kind), (270, move.text), (-555, _COMMA(abs(move.amount))))
                if money_in(move):
                    sheet.row((270, "BCO SABIÁ (0417) Agência: 12 Conta: 4417-1"), space=1.15)
        sheet.row((120, "Saldo do dia"), (-555, _COMMA(balance)))
    footers(sheet, f"Ouvidoria: 0800 000 4417. Extrato gerado dia {due(month):%d/%m/%Y} às 19:42", "{} de {}")


def argentine_savings(sheet, month):
    out, into = sums(month)
    trailing = style(".,", "{}-|{}")
    block(sheet, 40, 45, "Banco del Ombú", 14)
    block(sheet, 40, 65, "Resumen de Caja de Ahorro en Pesos", 11)
    block(
        sheet,
        40,
        90,
        f"LUCÍA FERREYRA|CUIL 27-00441712-4  Consumidor Final|Número de cuenta: {month.number}-4|"
        f"CBU 00000417300000{month.number}",
    )
    box(
        sheet,
        340,
        -555,
        90,
        "Período de movimientos|Saldo inicial|Saldo final",
        f"{month.start:%d/%m/%Y} al {month.end:%d/%m/%Y}",
        f"${trailing(month.opening)}",
        f"${trailing(month.closing)}",
    )
    heading(sheet, "Movimientos")
    row = table(sheet, (40, 90, 290, -400, -475, -555), "Fecha|Descripción|Origen|Crédito|Débito|Saldo")
    for index, move in enumerate(month.moves):
        room(sheet, 4)
        figures = ("", _COMMA(move.amount)) if money_out(move) else (_COMMA(move.amount), "")
        row(
            f"{move.date:%d/%m/%y}",
            "COMPRA DEBITO" if money_out(move) else "TRANSFERENCIA DE TERCEROS",
            f"{417 + index % 3:04}" * money_out(move),
            *figures,
            trailing(move.balance),
            space=2,
        )
        row("", move.text.upper(), space=1.15)
        row("", "4517XXXXXXXX4417" if money_out(move) else "30004417129", space=1.15)
    row("Total", "", "", f"${_COMMA(into)}", f"-${_COMMA(out)}", f"${trailing(month.closing)}", space=2.5)
    small_print(
        sheet,
        "Los depósitos en pesos y en moneda extranjera cuentan con la garantía de hasta $ 6.000.000. "
        "Se presumirá conformidad con este resumen si no se formula un reclamo dentro de los 60 días corridos.",
    )
    footers(sheet, "Banco del Ombú S.A. - IVA Responsable Inscripto", "Página {} / {}")


def japanese_online_bank(sheet, month):
    out, into = sums(month)
    block(sheet, 240, 50, "お取引明細書", 15)
    block(sheet, 40, 85, "山田　花子　様", 10)
    block(
        sheet,
        -555,
        75,
        f"ひばりネット銀行|さくら支店（417）　普通預金　{month.number[1:]}|発行日　{due(month):%Y年%m月%d日}",
    )
    sheet.row(
        (40, f"対象期間　{month.start:%Y年%m月%d日}～{month.end:%Y年%m月%d日}"), (-555, "（単位：円）"), space=2.5
    )
    across(
        sheet,
        (-150, -280, -410, -555),
        "前月末残高|お支払合計|お預り合計|当月末残高",
        *map(number, (month.opening, out, into, month.closing)),
    )
    sheet.row((-280, f"{count(month, money_out)}件"), (-410, f"{count(month, money_in)}件"))
    row = table(sheet, (40, -170, -250, 270, -555), "年月日|お支払金額|お預り金額|お取引内容|差引残高")
    for move in month.moves:
        kind = "デビット　" if money_out(move) else "振込　"
        row(
            f"{move.date:%Y.%m.%d}",
            *sides(move),
            kind + move.text.replace("é", "e").replace("ü", "u"),
            number(move.balance) * ends_day(month, move),
        )
    row("", "", "", "以下余白")
    small_print(
        sheet, "※本明細書の内容にご不明な点がございましたら、カスタマーセンター（0120-000-417）までご連絡ください。"
    )
    footers(sheet, "株式会社ひばりネット銀行", "{}／{}ページ")


ABROAD = [
    Layout("German direct bank", german_direct_bank),
    Layout("Austrian with the date after the text", austrian_with_the_date_after_the_text, font="Courier"),
    Layout("French in sections by kind", french_in_sections_by_kind),
    Layout("Spanish monthly extract", spanish_monthly_extract),
    Layout("Italian card", italian_card, card=True),
    Layout("Belgian numbered entries", belgian_numbered_entries),
    Layout("Danish with signs behind", danish_with_signs_behind, font="Times"),
    Layout("Brazilian app with day totals", brazilian_app_with_day_totals),
    Layout("Argentine savings", argentine_savings),
    Layout("Japanese online bank", japanese_online_bank, cents=False, font="HeiseiMin-W3"),
]
