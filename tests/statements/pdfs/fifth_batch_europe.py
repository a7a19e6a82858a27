"""The continental European current accounts of the fifth batch."""

import datetime as dt
import textwrap

from tests.statements.pdfs.furniture import (
    across,
    block,
    bought,
    box,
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
from tests.statements.pdfs.generator import HEIGHT, Layout, number


def german_cooperative_with_uebertrag(sheet, month):
    marked = style(".,", "{} S|{} H")

    def letterhead():
        block(sheet, 40, 48, "Genossenschaftsbank Lindenau eG", 13)
        block(
            sheet,
            350,
            45,
            f"Kontokorrent|EUR-Konto   Kontonummer {month.number}|Kontoauszug Nr. {month.end.month}/{month.end:%Y}|"
            f"erstellt am {month.end:%d.%m.%Y} 22:14   Blatt {len(sheet.pages)}",
        )

    def header():
        row("Bu-Tag", "Wert", "Vorgang", space=3)

    def row(*texts, space=1.6):
        sheet.row(*zip((40, 78, 118, -470, -555), texts, strict=False), space=space)

    letterhead()
    block(
        sheet,
        40,
        64,
        f"IBAN: DE41 6709 2300 00{month.number[:2]} {month.number[2:6]} {month.number[6:]}   BIC: GENODE61LDN",
    )
    block(sheet, 60, 112, "Genossenschaftsbank Lindenau eG, Marktplatz 3, 69469 Lindenau", 6)
    block(sheet, 60, 128, "Frau|Annegret Vollmüller|Am Schlehenhang 12|69469 Lindenau", 9)
    block(
        sheet,
        350,
        128,
        "Ihr Berater: Herr Tobias Rehbein|Telefon 06201 4471-28|Eingeräumte Kontoüberziehung: 5.000,00 EUR",
    )
    header()
    row("", "", f"alter Kontostand vom {eve(month):%d.%m.%Y}", "", marked(month.opening))
    balance = month.opening
    for index, move in enumerate(month.moves):
        if sheet.y > HEIGHT - 145:
            row("", "", f"Übertrag auf Blatt {len(sheet.pages) + 1}", "", marked(balance), space=2)
            sheet.new_page()
            letterhead()
            header()
            row("", "", f"Übertrag von Blatt {len(sheet.pages) - 1}", "", marked(balance))
        if money_in(move):
            kind, more = "Überweisungsgutschr. PN:931", [f"Zahlung {move.date:%m/%Y} EREF: {7740012 + index}"]
        elif move.cheque:
            kind, more = (
                "Basislastschrift PN:931",
                [f"Kd-Nr. 40417 Rechnung {move.cheque} MREF: M-220{index}", "CRED: DE27ZZZ00000417209"],
            )
        else:
            kind, more = (
                "Kartenzahlung girocard PN:931",
                [
                    f"{bought(move):%d.%m.%Y} um {9 + index % 10:02}:{index * 7 % 60:02}:18 Uhr "
                    f"6541{2200 + index}/ECTL/NPIN"
                ],
            )
        cells = (marked(move.amount), "") if money_out(move) else ("", marked(move.amount))
        row(f"{move.date:%d.%m.}", f"{move.date:%d.%m.}", kind, *cells)
        for line in (move.text, *more):
            row("", "", line, space=1.15)
        balance = move.balance
    row("", "", f"neuer Kontostand vom {month.end:%d.%m.%Y}", "", marked(month.closing), space=2.2)
    small_print(
        sheet,
        "Sehr geehrte Kundin, sehr geehrter Kunde, bitte prüfen Sie diesen Auszug und erheben Sie Einwendungen "
        "unverzüglich. Rechnungsabschlüsse gelten als genehmigt, wenn Sie nicht innerhalb von sechs Wochen "
        "widersprechen. Guthaben sind als Einlagen nach Maßgabe des Einlagensicherungsgesetzes entschädigungsfähig.",
    )
    footers(sheet, "Bitte beachten Sie die Hinweise am Ende des Kontoauszugs", "{}/{}")


def french_releve_with_totaux_des_mouvements(sheet, month):
    def long(date):
        months = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"
        return f"{date.day} {named(date, months)} {date.year}"

    def side(value):
        written = number(value, " ,", "{}|{}")
        return (written, "") if value < 0 else ("", written)

    out, into = sums(month)
    block(sheet, 40, 50, "Banque des Trois Vallées", 15)
    block(sheet, 340, 48, "RELEVÉ DE COMPTE", 13)
    block(
        sheet,
        340,
        64,
        f"COMPTE DE PARTICULIER - en euros|n° 30417 01240 000{month.number} 62|"
        f"du {long(month.start)} au {long(month.end)}|Envoi n° {month.end.month}",
    )
    block(
        sheet,
        40,
        112,
        "VOS CONTACTS|Votre agence : Annecy Centre|14 rue des Tanneurs, 74000 Annecy|Téléphone : 04 65 71 20 17|"
        "Votre conseillère : Mme Solène Darbois",
    )
    block(sheet, 340, 130, "M. GASPARD LEVASSIER|8 ALLÉE DES CHARMILLES|74960 CRAN GEVRIER", 9)
    heading(sheet, "RELEVÉ DES OPÉRATIONS")
    row = table(
        sheet,
        (40, 92, 148, -480, -555),
        "Date|Valeur|Nature de l'opération|Débit|Crédit",
        again="RELEVÉ DES OPÉRATIONS (suite)",
    )
    row("", "", f"SOLDE PRÉCÉDENT AU {eve(month):%d/%m/%Y}", *side(month.opening))
    for index, move in enumerate(month.moves):
        room(sheet, 4)
        if money_in(move):
            lines = [f"VIR RECU {9041722310 + 83 * index}S", f"DE: {move.text}", f"MOTIF: REGLEMENT {move.date:%m/%Y}"]
        elif move.cheque:
            lines = [f"PRELEVEMENT EUROPEEN 550417{move.cheque}", f"DE: {move.text}", "ID: FR35ZZZ418323"]
        else:
            lines = [f"CARTE X4417 {bought(move):%d/%m} {move.text}"]
        row(f"{move.date:%d/%m/%Y}", f"{move.date:%d/%m/%Y}", lines[0], *sides(move, " ,"))
        for line in lines[1:]:
            row("", "", line, space=1.15)
    room(sheet, 4)
    row("", "", "TOTAUX DES MOUVEMENTS", number(out, " ,"), number(into, " ,"), space=2.2)
    row("", "", f"NOUVEAU SOLDE AU {month.end:%d/%m/%Y}", *side(month.closing))
    small_print(
        sheet,
        "Montant de votre facilité de caisse : 800,00 EUR au TAEG de 17,45 %. Votre compte est éligible à la "
        "garantie des dépôts. En cas de réclamation, adressez-vous à votre agence puis, à défaut d'accord, au "
        "médiateur de la banque, dont la saisine est gratuite.",
    )
    footers(
        sheet, "Banque des Trois Vallées, S.A. au capital de 48 417 200,00 EUR. 412 087 339 R.C.S. Annecy", "Page {}/{}"
    )


def dutch_afschrift_newest_first(sheet, month):
    euros = style(".,", "€ -{}|€ {}")
    out, into = sums(month)
    block(sheet, 40, 50, "Waddenbank", 18)
    block(sheet, 340, 48, "Afschrift Betaalrekening", 13)
    block(sheet, 40, 100, "Mevr. F.J. van Oosterzee|Lijsterbeslaan 41|8024 KM  ZWOLLE", 9)
    block(sheet, 340, 100, "Vragen? Kijk in de app of bel 020 555 04 17")
    sheet.y = 135
    across(
        sheet,
        (40, 220, 400),
        "Periode|Rekeningnummer|BIC",
        f"{month.start:%d-%m-%Y} t/m {month.end:%d-%m-%Y}",
        f"NL62 WADN 00{month.number[:2]} {month.number[2:6]} {month.number[6:]}",
        "WADNNL2A",
    )
    across(
        sheet,
        (40, 160, 280, 400),
        "Beginsaldo|Totaal bij|Totaal af|Eindsaldo",
        euros(month.opening),
        euros(into),
        euros(out),
        euros(month.closing),
    )
    sheet.y += 8
    row = table(
        sheet,
        (40, 110, 400, -555),
        "Geboekt op|Naam / Omschrijving / Mededeling|Type|Bedrag (EUR)",
        again=f"Afschrift Betaalrekening {month.start:%d-%m-%Y} t/m {month.end:%d-%m-%Y}",
    )
    for index, move in enumerate(reversed(month.moves)):
        room(sheet, 5)
        if money_in(move):
            kind, more = "Overschrijving", [f"Omschrijving: Betaling {88120 + index}", "IBAN: NL18 VELU 0417 2209 31"]
        elif move.cheque:
            kind, more = "Incasso", [f"Kenmerk: 70041{move.cheque} Machtiging ID: 4417-02", "Doorlopende incasso"]
        else:
            kind, more = (
                "Betaalautomaat",
                [
                    f"Pasvolgnr: 004 {bought(move):%d-%m-%Y} {9 + index % 10:02}:{index * 7 % 60:02}",
                    f"Transactie: K{417 + index}T2 Term: CT60{9120 + index}",
                ],
            )
        row(f"{move.date:%d-%m-%Y}", move.text, kind, number(move.amount, ".,", "- {}|+ {}"), space=2)
        for line in (*more, f"Valutadatum: {move.date:%d-%m-%Y}"):
            row("", line, space=1.15)
    small_print(
        sheet,
        "Dit product valt onder het depositogarantiestelsel. Klopt er iets niet? Laat het ons zo snel mogelijk weten.",
    )
    footers(sheet, "Waddenbank N.V., statutair gevestigd te Leeuwarden, handelsregister nr. 33041729", "Pagina {}/{}")


def spanish_extracto_mensual_with_concept_lines(sheet, month):
    euros = style(".,")
    months = "ENERO FEBRERO MARZO ABRIL MAYO JUNIO JULIO AGOSTO SEPTIEMBRE OCTUBRE NOVIEMBRE DICIEMBRE"
    block(sheet, 40, 50, "Banco Almenara", 17)
    block(sheet, 300, 48, "EXTRACTO MENSUAL DE CUENTAS PERSONALES", 10)
    block(
        sheet,
        300,
        66,
        f"EXTRACTO DE {named(month.end, months)} {month.end:%Y}|"
        f"Fecha de emisión: {month.end + dt.timedelta(1):%d/%m/%Y}",
    )
    block(
        sheet,
        40,
        105,
        f"IBAN ES71 0417 2209 4102 {month.number[:4]} {month.number[4:]}|BIC: ALMNESMM|"
        "Titulares: NURIA CASTELLANOS IBARZ|Oficina: 2209 ZARAGOZA - DELICIAS",
    )
    block(sheet, 340, 105, "NURIA CASTELLANOS IBARZ|CL DEL OLIVAR 23, 4º B|50010 ZARAGOZA", 9)
    sheet.y += 16
    row = table(
        sheet,
        (40, 80, 122, -480, -555),
        "F.Oper.|F.Valor|Concepto|Importe|Saldo",
        again="EXTRACTO MENSUAL DE CUENTAS PERSONALES (continuación)",
    )
    row("", "", "SALDO ANTERIOR - - - - - - - - - - - - - - - -", "", euros(month.opening))
    for move in month.moves:
        room(sheet, 3)
        if money_in(move):
            kind, detail = "TRANSFERENCIAS", move.text
        elif move.cheque:
            kind, detail = "ADEUDO A SU CARGO", f"N {move.date:%Y%j}000{move.cheque} {move.text}"
        else:
            kind, detail = "PAGO CON TARJETA EN COMERCIOS", f"4940 **** **** 4417 {move.text} ZARAGOZA ES"
        row(f"{move.date:%d/%m}", f"{bought(move):%d/%m}", kind, euros(move.amount), euros(move.balance), space=1.8)
        row("", "", detail, space=1.15)
    sheet.on_new_page = None
    closing = euros(abs(month.closing))
    across(
        sheet,
        (40, -440, -555),
        "Todos los importes de este extracto se expresan en:|SALDO A NUESTRO FAVOR|SALDO A SU FAVOR",
        "EURO",
        closing * (month.closing < 0),
        closing * (month.closing >= 0),
    )
    small_print(
        sheet,
        "Depósito garantizado por el Fondo de Garantía de Depósitos de Entidades de Crédito hasta un máximo de "
        "100.000 euros por titular. Si no está conforme con algún apunte, comuníquelo a su oficina.",
    )
    footers(sheet, "Banco Almenara, S.A. Paseo de la Ribera 4, 50014 Zaragoza. C.I.F. A-50417209", "HOJA {:03}")


def italian_estratto_conto_with_riepilogo(sheet, month):
    def side(value):
        written = number(value, ".,", "{}|{}")
        return (written, "") if value < 0 else ("", written)

    signed = style(".,", "- {}|+ {}")
    out, into = sums(month)
    block(sheet, 40, 50, "Banca Popolare del Montefosco", 15)
    block(
        sheet,
        40,
        82,
        f"ESTRATTO CONTO N. {month.end.month:03}/{month.end:%Y}|AL {month.end:%d.%m.%Y}|"
        f"CONTO CORRENTE N. 1000/{month.number}",
        9,
    )
    block(
        sheet,
        40,
        128,
        "Filiale di Parma, Via dei Cordai 18|Coordinate bancarie|"
        f"IBAN IT38 K054 1712 7001 0000 {month.number[:4]} {month.number[4:7]}|Servizio clienti 800 555 417",
    )
    block(sheet, 340, 115, "Gent.mo Sig.|BELLANDINI ORESTE|VIA DEI GELSI 7|43123 PARMA PR", 9)
    heading(sheet, "Riepilogo conto corrente")
    box(
        sheet,
        40,
        -340,
        sheet.y + 16,
        f"Saldo iniziale al {eve(month):%d.%m.%Y}|Totale accrediti|Totale addebiti|"
        f"Saldo finale al {month.end:%d.%m.%Y}",
        signed(month.opening),
        signed(into),
        signed(-out),
        signed(month.closing),
    )
    heading(sheet, "Dettaglio movimenti del conto corrente")
    row = table(
        sheet,
        (40, 102, 160, -485, -555),
        "Data contabile|Data valuta|Descrizione|Addebiti|Accrediti",
        again="Dettaglio movimenti del conto corrente (segue)",
    )
    row(f"{eve(month):%d.%m.%Y}", "", "Saldo iniziale", *side(month.opening))
    for index, move in enumerate(month.moves):
        room(sheet, 4)
        if money_in(move):
            text = (
                f"Bonifico a Vostro favore disposto da: {move.text} COD. DISP. 01{move.date:%y%m%d}{40417 + index} "
                "BENEF. Bellandini Oreste"
            )
        elif move.cheque:
            text = f"Addebito diretto SDD {move.text} mandato 7K417{move.cheque}"
        else:
            text = (
                f"Pagamento POS effettuato il {bought(move):%d/%m/%Y} alle ore "
                f"{9 + index % 10:02}:{index * 7 % 60:02} mediante la carta 5167 XXXX XXXX XX17 presso {move.text} "
                "PARMA"
            )
        first, *rest = textwrap.wrap(text, 58)
        row(f"{move.date:%d.%m.%Y}", f"{bought(move):%d.%m.%Y}", first, *sides(move, ".,"))
        for line in rest:
            row("", "", line, space=1.15)
    room(sheet, 4)
    row("", "", "Totali", number(out, ".,"), number(into, ".,"), space=2.2)
    row(f"{month.end:%d.%m.%Y}", "", "Saldo finale", *side(month.closing))
    small_print(
        sheet,
        "L'estratto conto si intende approvato trascorsi 60 giorni dal ricevimento senza che sia pervenuto un "
        "reclamo scritto. La banca aderisce al Fondo Interbancario di Tutela dei Depositi, che copre fino a "
        "100.000,00 euro per depositante.",
    )
    footers(
        sheet,
        "Banca Popolare del Montefosco S.p.A. Sede legale: Piazza del Grano 2, Parma. P. IVA 04172209341",
        "Pagina {} di {}",
    )


EUROPE = [
    Layout(draw.__name__, draw)
    for draw in (
        german_cooperative_with_uebertrag,
        french_releve_with_totaux_des_mouvements,
        dutch_afschrift_newest_first,
        spanish_extracto_mensual_with_concept_lines,
        italian_estratto_conto_with_riepilogo,
    )
]
