"""The fourth batch's layouts from continental Europe."""

from decimal import Decimal

from tests.statements.pdfs.furniture import (
    across,
    block,
    bought,
    box,
    count,
    due,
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
    with_new_days,
)
from tests.statements.pdfs.generator import Layout

_FRENCH = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"


def german_card_with_currency_columns(sheet, month):
    signed, euros = style(".,", "{} -|{} +"), style(".,")
    block(sheet, 40, 45, "Isartal Kartenservice", 14)
    block(sheet, 40, 80, "Isartal Bank AG, Postfach 44 17, 80010 München", 6)
    block(sheet, 40, 95, "Frau|Katrin Obermeier|Ahornweg 12|85354 Freising")
    box(
        sheet,
        340,
        -555,
        80,
        "Kartennummer|Abrechnungsdatum|Verfügungsrahmen|Sollzinssatz p.a.",
        f"5310 00XX XXXX {month.number[4:]}",
        f"{month.end:%d.%m.%Y}",
        "40.000,00 EUR",
        "14,90 %",
    )
    heading(sheet, f"Ihre Kreditkartenabrechnung vom {month.start:%d.%m.%Y} bis {month.end:%d.%m.%Y}")
    row = table(
        sheet,
        (40, 88, 140, 335, -425, -475, -555),
        "Beleg-|Buchungs-|Angabe des Unternehmens /|Währung|Betrag|Kurs|Betrag in",
        "datum|datum|Verwendungszweck||||EUR",
    )
    row("", "", f"Saldo letzte Abrechnung vom {eve(month):%d.%m.%y}", "", "", "", signed(last := month.opening))
    for index, move in enumerate(month.moves):
        if sheet.y > 725:
            row("", "", "Zwischensumme", "", "", "", signed(last), space=2)
            sheet.new_page()
            row("", "", f"Übertrag von Seite {len(sheet.pages) - 1}", "", "", "", signed(last))
        abroad, last = money_out(move) and index % 7 == 4, move.balance
        foreign = ("CHF", euros(round(-move.amount * 108 / 100, 2)), "1,0800") if abroad else ("", "", "")
        text = "Einzahlung, vielen Dank" if money_in(move) else f"{move.text}, {'Basel' if abroad else 'Freising'}"
        row(f"{bought(move):%d.%m.%y}", f"{move.date:%d.%m.%y}", text, *foreign, signed(move.amount))
        if abroad:
            row("", "", "inkl. 1,75 % für Auslandseinsatz", space=1.15)
    row("", "", "Neuer Saldo", "", "", "", signed(month.closing), space=2.4)
    if month.closing < 0:
        sheet.row(
            (
                40,
                f"Den Mindestbetrag von {euros(round(-month.closing / 20, 2))} EUR buchen wir am "
                f"{due(month):%d.%m.%Y} von Ihrem Konto DE00 7000 0000 0000 4417 12 ab.",
            ),
            space=3,
        )
    heading(sheet, "Ihre Prämienmeilen")
    across(sheet, (40, 200, 360), "Meilen bisher|Meilen in diesem Monat|Meilen gesamt", "14.210", "612", "14.822")
    small_print(
        sheet,
        "Bitte prüfen Sie die Abrechnung. Einwendungen müssen Sie innerhalb von sechs Wochen nach Zugang "
        "erheben. Das Unterlassen rechtzeitiger Einwendungen gilt als Genehmigung.",
    )
    footers(sheet, "Isartal Bank AG, Sitz München, HRB 44170, USt-IdNr. DE 004 417 120", "Seite {} von {}")


def french_with_a_column_in_francs(sheet, month):
    def placed(value):
        return (euros(-value), "") if value < 0 else ("", euros(value))

    out, into = sums(month)
    euros, signed = style(" ,"), style(" ,", "- {}|+ {}")
    edited = f"{month.end.day} {named(month.end, _FRENCH)} {month.end.year}"
    block(sheet, 40, 45, "La Banque des Coteaux", 14)
    block(sheet, -555, 45, f"Relevé de votre compte - n° {month.end.month}|Relevé édité le {edited}", 9)
    block(sheet, 40, 85, "Vos contacts|Votre Centre Financier|45900 ORLEANS CEDEX 9|Tél. : 09 00 00 44 17")
    block(sheet, 340, 95, "MME CLAIRE FONTANEL|8 RUE DES TANNEURS|37000 TOURS")
    heading(sheet, "Situation de votre compte")
    sheet.row(
        (40, f"Compte courant n° {month.number} K 033"),
        (330, f"Solde au {month.end:%d/%m/%Y}"),
        (-555, f"{signed(month.closing)} €"),
    )
    sheet.row((40, "Découvert autorisé : 800,00 € au TAEG de 16,00 %"))
    heading(sheet, "Vos opérations")
    row = table(
        sheet,
        (40, 80, -400, -475, -555),
        "Date|Opération|Débit (€)|Crédit (€)|Soit en francs",
        again="Vos opérations (suite)",
    )
    row("", f"Ancien solde au {eve(month):%d/%m/%Y}", *placed(month.opening))
    for index, move in enumerate(month.moves):
        room(sheet, 4)
        if money_in(move):
            first, *rest = f"VIREMENT DE {move.text.upper()}", f"REFERENCE : 0190{441712000 + 53 * index}"
        elif move.cheque:
            first, rest = f"CHEQUE N° 441{move.cheque}", []
        else:
            first, *rest = (
                f"ACHAT CB {move.text.upper()} {bought(move):%d.%m.%y}",
                f"EUR {euros(-move.amount)} CARTE NUMERO 417",
            )
        row(f"{move.date:%d/%m}", first, *sides(move, " ,"), signed(round(move.amount * 655957 / 100000, 2)))
        for line in rest:
            row("", line, space=1.15)
    row("", "Total des opérations", euros(out), euros(into), space=2.2)
    row(
        "",
        f"Nouveau solde au {month.end:%d/%m/%Y}",
        *placed(month.closing),
        signed(round(month.closing * 655957 / 100000, 2)),
    )
    small_print(
        sheet,
        "La contre-valeur en francs est donnée à titre indicatif : 1 euro = 6,55957 francs. Votre compte est "
        "éligible à la garantie des dépôts, dans la limite de 100 000 €. Il vous est conseillé de conserver ce relevé.",
    )
    footers(sheet, "La Banque des Coteaux, S.A. au capital de 404 417 595 €, RCS Tours 400 004 417", "Page {}/{}")


def norwegian_with_the_date_in_the_middle(sheet, month):
    def balance(label, value):
        written = kroner(abs(value))
        favour = "vår" if value < 0 else "Deres"
        row(f"{label} i {favour} favør", "", *((written, "") if value < 0 else ("", written)), space=2)

    out, into = sums(month)
    kroner, account = style(".,"), f"120{month.number[0]}.{month.number[1:3]}.{month.number[3:]}"
    block(sheet, 40, 45, "Fjellvik Sparebank", 14)
    block(sheet, 40, 85, "Ingrid Solheim|Bjørkeveien 17|7030 TRONDHEIM")
    box(
        sheet,
        350,
        -555,
        70,
        "Telefon|Foretaksregisteret|Utskrift nr.|Dato",
        "915 04 417",
        "NO 900 441 712",
        f"{month.end.month}",
        f"{month.end:%d.%m.%Y}",
    )
    heading(sheet, f"Kontoutskrift for {account} Brukskonto i perioden {month.start:%d.%m.%Y} - {month.end:%d.%m.%Y}")
    row = table(
        sheet, (40, 270, -375, -450, 462, -555), "Forklaring|Bokført|Ut av konto|Inn på konto|Rentedato|Arkivref."
    )
    balance("Saldo fra forrige utskrift", month.opening)
    for index, move in enumerate(month.moves):
        room(sheet, 3)
        text = (
            f"Overføring Fra: {move.text}"
            if money_in(move)
            else f"Giro Til: {move.text}"
            if move.cheque
            else (f"Varekjøp {move.text} Trondheim")
        )
        row(text, f"{move.date:%d.%m.%y}", *sides(move, ".,"), f"{move.date:%d.%m.%y}", f"{790441712 + 211 * index}")
        if money_out(move):
            row(
                f"  KID 00{month.number[:5]}{move.cheque}"
                if move.cheque
                else f"  Dato {bought(move):%d.%m} kl. 14.{index % 60:02}",
                space=1.15,
            )
    row("Sum omsetning", "", kroner(out), kroner(into), space=2)
    balance("Saldo", month.closing)
    small_print(
        sheet,
        "Gjeldende rente: 0,10 % p.a. Overtrekksrente: 18,00 % p.a. Innskudd inntil 2 000 000 kroner er dekket "
        "av innskuddsgarantien. Vennligst kontroller utskriften og meld fra om eventuelle feil.",
    )
    footers(sheet, "Fjellvik Sparebank, Postboks 4417, 7400 Trondheim", "Side {} av {}")


def finnish_under_booking_days(sheet, month):
    out, into = sums(month)
    signed = style(".,", "{}-|{}+")
    block(sheet, 40, 45, "Kaislan Säästöpankki", 13)
    block(sheet, 330, 45, "TILIOTE", 13)
    block(sheet, 40, 80, "VIRTANEN AINO|KOIVUKATU 4 B 17|33100 TAMPERE")
    box(
        sheet,
        330,
        385,
        68,
        "Nro|Kausi|IBAN|Valuutta",
        f"{month.end.month:03}",
        f"{month.start:%d.%m.%Y} - {month.end:%d.%m.%Y}",
        f"FI00 4417 00{month.number[:2]} {month.number[2:6]} {month.number[6:]}",
        "EUR",
    )
    row = table(
        sheet,
        (40, 160, 210, -470, -555),
        "Arkistointitunnus|Maksup.|Saaja/Maksaja|Tap.|Määrä",
        "Saajan tilinumero|Arvop.|Viesti|nro",
    )
    row("", "", f"SALDO {eve(month):%d.%m.%Y}", "", signed(month.opening), space=2)
    for index, (move, new) in enumerate(with_new_days(month.moves)):
        room(sheet, 5)
        if new:
            row(f"KIRJAUSPÄIVÄ {move.date:%d.%m.%y}", space=2.2)
        row(
            f"{move.date:%y%m%d}5UTZ{441700 + 13 * index}",
            f"{move.date:%d.%m.}",
            move.text.upper(),
            f"{index + 1}",
            signed(move.amount),
        )
        kind = "710 PANO" if money_in(move) else "720 TILISIIRTO" if move.cheque else "721 KORTTIOSTO"
        row("FI00 8000 0044 1712 09" * bool(move.cheque), f"{move.date:%d.%m.}", kind, space=1.15)
        if money_out(move):
            row(
                "",
                "",
                f"Viite 44 17{move.cheque}" if move.cheque else f"492000******4417 OSTOPVM {bought(move):%y%m%d}",
                space=1.15,
            )
    row("", "", f"SALDO {month.end:%d.%m.%Y}", "", signed(month.closing), space=2.4)
    row("", "", f"PANOT YHTEENSÄ {count(month, money_in)} KPL", "", signed(into))
    row("", "", f"OTOT YHTEENSÄ {count(month, money_out)} KPL", "", signed(-out))
    small_print(
        sheet,
        "Pyydämme tarkistamaan tiliotteen ja ilmoittamaan mahdollisista virheistä viipymättä. "
        "Talletussuoja kattaa talletukset 100 000 euroon asti.",
        125,
    )
    footers(sheet, "Kaislan Säästöpankki Oyj, Y-tunnus 0044171-2", "Sivu {} ({})")


def swedish_card_invoice(sheet, month):
    out, into = sums(month)
    kronor = style(" ,")
    least = kronor(round(max(-month.closing, Decimal(0)) / 20, 2))
    block(sheet, 40, 45, "Lingonkortet", 15)
    block(sheet, 340, 45, "Faktura / Kontoutdrag", 12)
    box(
        sheet,
        40,
        130,
        80,
        "Fakturadatum|Kontonummer|Förfallodag|Kreditgräns|Årsränta",
        f"{month.end}",
        month.number,
        f"{due(month)}",
        "50 000,00",
        "15,95 %",
    )
    block(sheet, 340, 85, "Elin Sjöberg|Rönnvägen 17|752 36 Uppsala")
    heading(sheet, "Översikt")
    box(
        sheet,
        40,
        -290,
        172,
        "Skuld från föregående faktura|Inbetalningar|Periodens köp|Ränta och avgifter|Aktuell skuld",
        kronor(-month.opening),
        kronor(-into),
        kronor(out),
        "0,00",
        kronor(-month.closing),
    )
    block(
        sheet,
        340,
        172,
        f"Du väljer själv hur mycket du betalar,|dock lägst {least} kr. Betalar du hela|"
        f"skulden senast {due(month)} blir det räntefritt.",
    )
    heading(sheet, f"Transaktioner {month.start} - {month.end}")
    row = table(sheet, (40, 90, 260, 345, -470, -555), "Datum|Specifikation|Ort|Valuta|Utl. belopp|Belopp SEK")
    for move in filter(money_in, month.moves):
        row(f"{move.date:%y%m%d}", "INBETALNING BANKGIRO", "", "", "", kronor(-move.amount))
    row(f"Kort 5226 00** **** {month.number[4:]}, Elin Sjöberg", space=2.2)
    for index, move in enumerate(filter(money_out, month.moves)):
        room(sheet, 2)
        abroad = index % 6 == 2
        place = ("BERLIN", "EUR", kronor(round(-move.amount * 10 / 112, 2))) if abroad else ("UPPSALA", "SEK", "")
        row(f"{move.date:%y%m%d}", move.text.upper(), *place, kronor(-move.amount))
        if abroad:
            row("", "Kurs 11,2000 inkl. valutapåslag 1,65 %", space=1.15)
    row("", "Summa köp för kortet", "", "", "", kronor(out), space=2)
    heading(sheet, "INBETALNING / GIRERING AVI")
    across(
        sheet,
        (40, 190, 320, 450),
        "OCR-nummer|Lägsta belopp att betala|Oss tillhanda senast|Till bankgiro",
        f"{month.number}04417",
        least,
        f"{due(month)}",
        "5004-4171",
    )
    footers(sheet, "Lingon Finans AB, org.nr 556004-4171. Styrelsens säte: Stockholm.", "Sida {} ({})")


EUROPE = [
    Layout("German card with currency columns", german_card_with_currency_columns, card=True),
    Layout("French with a column in francs", french_with_a_column_in_francs),
    Layout("Norwegian with the date in the middle", norwegian_with_the_date_in_the_middle),
    Layout("Finnish under booking days", finnish_under_booking_days, font="Courier"),
    Layout("Swedish card invoice", swedish_card_invoice, card=True),
]
