"""The layouts of `third_batch.py` that are not in English."""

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
)
from tests.statements.pdfs.generator import Layout, number

_COMMA = style(".,")


def german_savings_bank(sheet, month):
    out, into = sums(month)
    first = len(sheet.pages) - 1
    block(sheet, 40, 45, "Stadtkasse Erlenbrück", 14)
    block(sheet, 40, 85, "Herrn|Jonas Brandt|Am Wall 7|37000 Erlenbrück")
    block(sheet, 400, 85, f"Ihre Ansprechpartnerin:|Frau Keller|Telefon 0551 000-4417|{month.end:%d.%m.%Y}")
    title = f"Kontoauszug {month.end.month}/{month.end.year}"
    heading(sheet, title)
    sheet.row((40, f"GiroKomfort {month.number}, DE00 2600 0000 00{month.number}"))
    row = table(sheet, (40, 100, -465, -555), "Datum|Erläuterung|Betrag Soll EUR|Betrag Haben EUR", again=title)

    def sided(value):
        return (_COMMA(value), "") if value < 0 else ("", _COMMA(value))

    row("", f"Kontostand am {eve(month):%d.%m.%Y}, Auszug Nr. {eve(month).month}", *sided(month.opening))
    for index, move in enumerate(month.moves):
        room(sheet, 4)
        kind = "Lastschrift" if move.cheque else "Kartenzahlung" if money_out(move) else "Gutschrift Überweisung"
        row(
            f"{move.date:%d.%m.%Y}",
            kind + f" / Wert: {bought(move):%d.%m.%Y}" * (bought(move) != move.date),
            *sided(move.amount),
            space=1.9,
        )
        row(
            "",
            move.text
            + (
                f"//Erlenbrück/DE {bought(move)}T12:41:07 Debitk.1"
                if kind == "Kartenzahlung"
                else f" Beleg {88120 + index}"
            ),
            space=1.15,
        )
        if move.cheque:
            row("", "Gläubiger-ID: DE00ZZZ00000012345", space=1.15)
    row("", f"Kontostand am {month.end:%d.%m.%Y} um 20:04 Uhr", *sided(month.closing), space=2.2)
    sheet.on_new_page = None
    sheet.row(
        (40, "Gesamtumsatzsummen"),
        (200, "Summe Soll EUR"),
        (-360, _COMMA(-out)),
        (400, f"Anzahl {count(month, money_out)}"),
        space=3,
    )
    sheet.row((200, "Summe Haben EUR"), (-360, _COMMA(into)), (400, f"Anzahl {count(month, money_in)}"))
    small_print(
        sheet, "Der Kontostand kann Beträge mit späterer Wertstellung enthalten. Ihr Dispositionskredit: 3.000,00 EUR."
    )
    footers(sheet, "Anstalt des öffentlichen Rechts · HRA 4417 · USt-IdNr. DE000441712", "Seite {} von {}", first)


def swiss_in_french(sheet, month):
    out, into = sums(month)
    francs = style("'.")
    block(sheet, 40, 45, "Banque des Trois Lacs", 14)
    block(
        sheet,
        40,
        80,
        f"Compte privé CHF|IBAN CH00 0076 7000 {month.number[:4]} {month.number[4:]} 1|N° de client 441-712",
    )
    block(sheet, 350, 90, "Madame|Aline Favre|Rue du Seyon 4|2000 Neuchâtel")
    heading(sheet, f"Extrait de compte {month.start:%d.%m.%Y} - {month.end:%d.%m.%Y}")
    box(
        sheet,
        40,
        -260,
        170,
        "Solde initial|Total des crédits|Total des débits|Solde final",
        *map(francs, (month.opening, into, out, month.closing)),
    )
    row = table(sheet, (40, 90, -360, -430, 445, -555), "Date|Informations|Débits|Crédits|Valeur|Solde")
    row(f"{month.start:%d.%m.%y}", "Solde initial", "", "", "", francs(month.opening))
    for index, move in enumerate(month.moves):
        room(sheet, 5)
        kind = "ORDRE E-BANKING" if move.cheque else "PAIEMENT CARTE DE DÉBIT" if money_out(move) else "CRÉDIT"
        row(
            f"{move.date:%d.%m.%y}", kind, *sides(move, "'."), f"{bought(move):%d.%m.%y}", francs(move.balance), space=2
        )
        row("", move.text, space=1.15)
        if move.cheque:
            row("", f"Référence QR 00 00000 04417 12000 0{move.cheque}", space=1.15)
        elif money_out(move) and index % 4 == 1:
            row("", f"Montant d'origine EUR {francs(round(-move.amount * 100 / 95, 2))}   Cours 0.9500", space=1.15)
    row("", "Total des mouvements", francs(out), francs(into), space=2.2)
    row(f"{month.end:%d.%m.%y}", "Solde final", "", "", "", francs(month.closing))
    small_print(
        sheet,
        "Veuillez vérifier cet extrait et nous signaler toute divergence dans les 30 jours. Formule sans signature.",
    )
    footers(sheet, f"Établi le {due(month):%d.%m.%Y}", "Page {}/{}")


def french_app_with_long_dates(sheet, month):
    out, into = sums(month)
    euros = style(" ,", "-{} €|{} €")

    def day(date):
        return f"{date.day} {named(date, 'janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.')} {date.year}"

    block(sheet, 40, 50, "Roitelet", 20)
    block(sheet, -555, 50, "Relevé en EUR", 15)
    block(sheet, -555, 66, f"Généré le {day(due(month))}")
    block(sheet, 40, 100, "CAMILLE ROUX|8 rue des Tilleuls|41000 Blois")
    box(sheet, 340, 380, 100, "IBAN|BIC", f"FR00 2800 0000 01{month.number} 417", "ROITFRP2")
    heading(sheet, "Résumé du solde")
    across(
        sheet,
        (40, 240, 325, 410, -555),
        "Produit|Solde d'ouverture|Argent sortant|Argent entrant|Solde de clôture",
        "Compte (Compte courant)",
        *map(euros, (month.opening, out, into, month.closing)),
    )
    heading(sheet, f"En attente du {day(month.start)} au {day(month.end)}")
    row = table(sheet, (40, 115, 325, 410), "Date de début|Description|Argent sortant|Argent entrant")
    row(day(month.end), "Hôtel du Quai", "84,00 €")
    heading(sheet, f"Transactions du compte du {day(month.start)} au {day(month.end)}")
    row = table(sheet, (40, 115, 325, 410, -555), "Date|Description|Argent sortant|Argent entrant|Solde")
    for move in month.moves:
        room(sheet, 4)
        row(
            day(move.date),
            "Paiement de " * money_in(move) + move.text,
            *sides(move, " ,", "{} €"),
            euros(move.balance),
            space=2.2,
        )
        block(
            sheet,
            115,
            sheet.y + 8,
            f"À : {move.text}, Blois|Carte : 535456******4417" if money_out(move) else "Référence : virement",
            6,
        )
    footers(sheet, "Carte perdue ou volée : +33 1 00 00 44 17", "Page {} sur {}")


def dutch_card_with_af_and_bij(sheet, month):
    out, into = sums(month)

    def day(date):
        return f"{date:%d} {named(date, 'jan feb mrt apr mei jun jul aug sep okt nov dec')}"

    def marked(value):
        return f"€ {_COMMA(abs(value))} {'Af' if value < 0 else 'Bij'}"

    block(sheet, 40, 45, "Reiger Card Services", 14)
    block(sheet, 340, 70, "Mevrouw S. de Wit|Lindelaan 12|3500 AA UTRECHT")
    across(
        sheet,
        (40, 180, 320, 460),
        "Datum|Klantnummer|Volgnummer|Valuta",
        f"{day(month.end)} {month.end.year}",
        f"650{month.number}",
        f"{month.end.month}",
        "EUR",
    )
    across(
        sheet,
        (40, 180, 320, 460),
        "Vorig openstaand saldo|Totaal ontvangen betalingen|Totaal nieuwe uitgaven|Nieuw openstaand saldo",
        *map(marked, (month.opening, into, -out, month.closing)),
    )
    row = table(
        sheet,
        (40, 88, 132, 290, 355, -445, -530, 538),
        "Datum|Datum|Omschrijving|||Bedrag in|Bedrag",
        "transactie|boeking||||vreemde valuta|in euro's",
    )
    row(f"Uw Card met als laatste vier cijfers {month.number[4:]}", space=2)
    for index, move in enumerate(month.moves):
        abroad = money_out(move) and index % 6 == 4
        place = (
            ("LONDON", "GB", f"{_COMMA(round(-move.amount * 85 / 100, 2))} GBP")
            if abroad
            else ("UTRECHT" * money_out(move), "NL" * money_out(move), "")
        )
        row(
            day(bought(move)),
            day(move.date),
            move.text.upper(),
            *place,
            _COMMA(abs(move.amount)),
            "Af" if money_out(move) else "Bij",
        )
        if abroad:
            row("", "", "Wisselkoers GBP 1,17647", space=1.15)
    sheet.on_new_page = None
    across(sheet, (40, 320), "Bestedingslimiet|Minimaal te betalen bedrag", "€ 40.000", "€ 50,00")
    small_print(
        sheet,
        f"Het minimaal te betalen bedrag ontvangen wij graag voor {day(due(month))} {due(month).year} op rekening "
        "NL00 REIG 0844 1712 00.",
    )
    footers(sheet, "Reiger Card Services BV, KvK Amsterdam nr. 00.441.712", "Blad {} van {}")


def portuguese_with_the_month_first(sheet, month):
    spaced = style(" .")
    block(sheet, 40, 45, "Banco do Mondego", 14)
    block(
        sheet,
        40,
        75,
        f"EXTRATO COMBINADO N. {month.end:%Y}/{month.end.month:03}|CONTA: 452{month.number}|MOEDA BASE: EURO",
    )
    block(sheet, 340, 85, "RUI MATOS|R DAS FLORES 12 2 ESQ|3000-100 COIMBRA")
    heading(sheet, "RESUMO DAS CONTAS")
    box(
        sheet,
        40,
        -300,
        150,
        "DEPÓSITOS À ORDEM|DEPÓSITOS A PRAZO|TOTAL DE ATIVOS",
        spaced(month.closing),
        "5 000.00",
        spaced(month.closing + 5000),
    )
    heading(sheet, f"CONTA À ORDEM - EXTRATO DE {month.start:%Y/%m/%d} A {month.end:%Y/%m/%d}")
    row = table(sheet, (-62, -98, 110, -405, -480, -555), "DATA|DATA", "LANC.|VALOR|DESCRITIVO|DÉBITO|CRÉDITO|SALDO")
    row("", "", "SALDO INICIAL", "", "", spaced(balance := month.opening))
    for move in month.moves:
        if sheet.y > 735:
            row("", "", "A TRANSPORTAR", "", "", spaced(balance))
            sheet.new_page()
            row("", "", "TRANSPORTE", "", "", spaced(balance))
        text = f"COMPRA 4417 {move.text} COIMBRA" if money_out(move) else f"TRF DE {move.text}"
        row(
            *(f"{day.month}.{day:%d}" for day in (move.date, bought(move))),
            text.upper(),
            *sides(move, " ."),
            spaced(balance := move.balance),
        )
    row("", "", "SALDO FINAL", "", "", spaced(month.closing))
    row("", "", "SALDO DISPONÍVEL", "", "", spaced(month.closing - 42))
    small_print(
        sheet, "Ultrapassagem de crédito: TAN 15.200%. Os depósitos estão garantidos até 100 000.00 EUR por titular."
    )
    footers(sheet, "Banco do Mondego, S.A. - Capital social 44 170 000.00 euros", "Pág. {}/{}")


def italian_with_the_text_last(sheet, month):
    out, into = sums(month)

    def sided(value):
        return (_COMMA(-value), "") if value < 0 else ("", _COMMA(value))

    block(sheet, 40, 45, "Cassa del Reno", 14)
    block(
        sheet,
        40,
        75,
        f"ESTRATTO CONTO N. {month.end.month}|AL {month.end:%d/%m/%Y}|Conto corrente n. 0010{month.number}",
    )
    block(sheet, 340, 85, "FERRI GIULIA|VIA DEI GLICINI 8|40121 BOLOGNA BO")
    heading(sheet, "Riepilogo")
    signed = style(".,", "- {} €|+ {} €")
    box(
        sheet,
        40,
        -300,
        150,
        f"Saldo iniziale al {eve(month):%d/%m/%Y}|Totale entrate|Totale uscite|Saldo finale al {month.end:%d/%m/%Y}",
        *map(signed, (month.opening, into, -out, month.closing)),
    )
    row = table(sheet, (40, 88, -200, -275, 295), "Data|Valuta|Addebiti|Accrediti|Descrizione delle operazioni")
    row(f"{eve(month):%d/%m/%y}", "", *sided(month.opening), "SALDO INIZIALE")
    for index, move in enumerate(month.moves):
        room(sheet, 4)
        text = f"PAGAMENTO POS {move.text}" if money_out(move) else f"BONIFICO A VOSTRO FAVORE DA {move.text}"
        row(f"{move.date:%d/%m/%y}", f"{bought(move):%d/%m/%y}", *sided(move.amount), text.upper(), space=1.9)
        detail = f"{bought(move):%d/%m/%Y} 12.41 BOLOGNA OP. {664417 + index} CARTA ****4417"
        row(
            "",
            "",
            "",
            "",
            detail if money_out(move) else f"TRN 0306{441712000 + index} PER SALDO FATTURA {index}",
            space=1.15,
        )
    row("", "", _COMMA(out), "", "TOTALE USCITE", space=2.2)
    row("", "", "", _COMMA(into), "TOTALE ENTRATE")
    row(f"{month.end:%d/%m/%y}", "", *sided(month.closing), "SALDO FINALE")
    heading(sheet, "Riassunto scalare")
    row = table(sheet, (40, -220, -300, -430), "Valuta|Saldi per valuta|Giorni|Numeri")
    balance, days = month.opening, sorted({bought(move) for move in month.true_moves})
    for day, following in zip(days, [*days[1:], month.end], strict=True):
        balance += month.total(lambda m, day=day: bought(m) == day)
        row(f"{day:%d/%m/%y}", _COMMA(balance), f"{(following - day).days}", _COMMA(balance * (following - day).days))
    footers(sheet, "L'estratto conto si intende approvato trascorsi 60 giorni dal ricevimento.", "Pag. {} di {}")


def colombian_savings(sheet, month):
    out, into = sums(month)
    block(sheet, 40, 45, "Banco del Guadual", 14)
    block(
        sheet,
        360,
        45,
        f"ESTADO DE CUENTA|DESDE: {eve(month):%Y/%m/%d}   HASTA: {month.end:%Y/%m/%d}|CUENTA DE AHORROS|"
        f"NÚMERO 417{month.number}|SUCURSAL LAURELES",
    )
    block(sheet, 40, 80, "CAMILO RESTREPO DÍAZ|CL 44 17 12 AP 301|MEDELLÍN ANTIOQUIA")
    heading(sheet, "RESUMEN", 270)
    box(
        sheet,
        40,
        -280,
        146,
        "SALDO ANTERIOR|TOTAL ABONOS|TOTAL CARGOS|SALDO ACTUAL",
        *map(number, (month.opening, into, out, month.closing)),
    )
    box(
        sheet,
        310,
        -555,
        146,
        "SALDO PROMEDIO|CUENTAS X COBRAR|VALOR INTERESES PAGADOS|RETEFUENTE",
        "3,417",
        ".00",
        ".00",
        ".00",
    )
    for x in (170, 460):
        block(sheet, x, 146, "$|$|$|$", 8.89)
    row = table(sheet, (-65, 80, 290, 370, -480, -555), "FECHA|DESCRIPCIÓN|SUCURSAL|DCTO.|VALOR|SALDO")
    for move in month.moves:
        text = f"COMPRA EN {move.text}" if money_out(move) else f"PAGO INTERBANC {move.text}"
        row(
            f"{move.date.day}/{move.date:%m}",
            text.upper(),
            "LAURELES" * bool(move.cheque),
            move.cheque,
            number(move.amount),
            number(move.balance),
            space=1.35,
        )
    row("", "FIN ESTADO DE CUENTA")
    sheet.put(22, 520, "VIGILADO  Entidad sujeta a inspección financiera", 6, 90)
    footers(sheet, "Defensor del consumidor financiero: línea 01 8000 004 417", "PÁGINA: {}")


def mexican_card(sheet, month):
    out, into = sums(month)

    def day(date):
        return f"{date:%d}-{named(date, 'ene feb mar abr may jun jul ago sep oct nov dic')}-{date:%Y}"

    pesos = style(signs="-${}|${}")
    block(sheet, 40, 45, "Tarjeta Cenzontle Oro - Estado de cuenta", 13)
    block(
        sheet,
        40,
        75,
        "MARIANA LEÓN RUIZ|AV. DEL ROBLE 417, COL. CENTRO|C.P. 44100 GUADALAJARA, JAL.|"
        f"Número de tarjeta: 4152 0000 {month.number[:4]} {month.number[4:]}",
    )
    labels = (
        "TU PAGO REQUERIDO ESTE PERIODO|Periodo:|Fecha de corte:|Fecha límite de pago:|"
        "Pago para no generar intereses:|Pago mínimo:"
    )
    box(
        sheet,
        320,
        -555,
        70,
        labels,
        "",
        f"{day(month.start)} al {day(month.end)}",
        day(month.end),
        day(due(month)),
        pesos(max(-month.closing, month.closing * 0)),
        "$250.00",
    )
    heading(sheet, "RESUMEN DE CARGOS Y ABONOS DEL PERIODO")
    labels = (
        "Adeudo del periodo anterior|Cargos regulares (no a meses)|Monto de intereses|Monto de comisiones|"
        "Pagos y abonos|Saldo deudor total"
    )
    box(
        sheet,
        40,
        -290,
        174,
        labels,
        pesos(-month.opening),
        f"+ {pesos(out)}",
        "+ $0.00",
        "+ $0.00",
        f"- {pesos(into)}",
        pesos(-month.closing),
    )
    box(
        sheet,
        320,
        -555,
        174,
        "CAT sin IVA|Tasa de interés anual variable|Límite de crédito|Crédito disponible",
        "68.4%",
        "52.10%",
        "$60,000.00",
        pesos(60000 + month.closing),
    )
    heading(sheet, "CARGOS, COMPRAS Y ABONOS REGULARES (NO A MESES)")
    row = table(
        sheet, (40, 110, 180, 490, -555), "Fecha de la|Fecha de|Descripción del movimiento||Monto", "operación|cargo"
    )
    for move in month.moves:
        row(
            day(bought(move)),
            day(move.date),
            move.text.upper() + "; RFC PEN950412AB1" * money_out(move),
            "+" if money_out(move) else "-",
            pesos(abs(move.amount)),
        )
    row("", "", "Total cargos", "+", pesos(out), space=2.2)
    row("", "", "Total abonos", "-", pesos(into))
    small_print(
        sheet,
        "Tienes 90 días naturales a partir de la fecha de corte para objetar un cargo. Cifras en pesos mexicanos.",
    )
    footers(sheet, "Banco Cenzontle, S.A., Institución de Banca Múltiple", "Página {} de {}")


def chinese_card(sheet, month):
    out, into = sums(month)
    yuan = style(signs="-￥{}|￥{}")
    block(sheet, 190, 50, f"云雀银行信用卡对账单（{month.end:%Y年%m月}）", 13)
    block(sheet, 40, 85, "200000|上海市云杉路417号|王小雨 女士")
    box(
        sheet,
        340,
        -555,
        85,
        "账单周期|到期还款日|信用额度|本期应还金额|本期最低还款额",
        f"{month.start:%Y/%m/%d}-{month.end:%Y/%m/%d}",
        f"{due(month):%Y年%m月%d日}",
        "￥60,000.00",
        yuan(-month.closing),
        "￥200.00",
    )
    heading(sheet, "本期账务明细 Transaction Details")
    row = table(
        sheet,
        (40, 90, 145, -400, 425, -555),
        "交易日|记账日|交易摘要|人民币金额|卡号末四位|交易地金额",
        "Trans Date|Post Date|Description|RMB Amount|Card Number|Original Amount",
    )
    for title, wanted in (("还款", money_in), ("消费", money_out)):
        row(title, space=2)
        for move in filter(wanted, month.moves):
            text = f"快捷支付-{move.text}".replace("é", "e").replace("ü", "u") if money_out(move) else "自动还款"
            row(
                f"{bought(move):%m/%d}" * money_out(move),
                f"{move.date:%m/%d}",
                text,
                number(-move.amount),
                month.number[4:],
                number(-move.amount) + "(CN)" * money_out(move),
            )
    sheet.on_new_page = None
    across(
        sheet,
        (40, 130, 220, 310, 400, 490),
        "本期应还金额|= 上期账单金额|- 上期还款金额|+ 本期账单金额|- 本期调整金额|+ 循环利息",
        *map(yuan, (-month.closing, -month.opening, into, out)),
        "￥0.00",
        "￥0.00",
    )
    small_print(sheet, "温馨提示：如对账单有疑问，请于账单日后30天内致电400-000-4417。透支利率为日息0.05%。")
    footers(sheet, "云雀银行信用卡中心", "第{}页 共{}页")


def indonesian_with_numbered_rows(sheet, month):
    out, into = sums(month)

    def day(date):
        return f"{date:%d} {named(date, 'Jan Feb Mar Apr Mei Jun Jul Agu Sep Okt Nov Des')} {date:%Y}"

    block(sheet, 40, 45, "e-Statement", 15)
    block(sheet, -555, 45, "Bank Cempaka|Jl. Kenanga Kav. 44-17, Jakarta 12190")
    box(
        sheet,
        40,
        150,
        85,
        "Nama/Name|Periode/Period|Nomor Rekening/Account No.|Mata Uang/Currency",
        ": SARI WULANDARI",
        f": {day(month.start)} - {day(month.end)}",
        f": 13700{month.number}",
        ": IDR",
    )
    labels = (
        "Saldo Awal/Initial Balance|Dana Masuk/Incoming Transactions|Dana Keluar/Outgoing Transactions|"
        "Saldo Akhir/Closing Balance"
    )
    box(
        sheet,
        340,
        -555,
        85,
        labels,
        _COMMA(month.opening),
        f"+ {_COMMA(into)}",
        f"- {_COMMA(out)}",
        _COMMA(month.closing),
    )
    row = table(
        sheet,
        (40, 65, 150, -455, -555),
        "No|Tanggal|Keterangan|Nominal (IDR)|Saldo (IDR)",
        "No|Date|Remarks|Amount (IDR)|Balance (IDR)",
    )
    for index, move in enumerate(month.moves):
        room(sheet, 4)
        row("", day(move.date), "Pembayaran QR" if money_out(move) else "Transfer antar bank", space=2.4)
        row(f"{index + 1}", "", "", number(move.amount, ".,", "-{}|+{}"), _COMMA(move.balance), space=0.65)
        row(
            "",
            f"{7 + index // 5:02}:{index % 5 * 11:02}:36 WIB",
            f"{'ke' if money_out(move) else 'dari'} {move.text.upper()} {504417120000 + 83 * index}",
            space=0.65,
        )
    sheet.row((220, "ini adalah batas akhir transaksi anda"), space=3)
    footers(sheet, "Bank Cempaka merupakan peserta penjaminan simpanan. Layanan 14417", "{} dari {}")


ABROAD = [
    Layout("German savings bank", german_savings_bank, months=2),
    Layout("Swiss in French", swiss_in_french),
    Layout("French app with long dates", french_app_with_long_dates),
    Layout("Dutch card with Af and Bij", dutch_card_with_af_and_bij, card=True),
    Layout("Portuguese with the month first", portuguese_with_the_month_first),
    Layout("Italian with the text last", italian_with_the_text_last, font="Times"),
    Layout("Colombian savings", colombian_savings),
    Layout("Mexican card", mexican_card, card=True),
    Layout("Chinese card", chinese_card, card=True, font="STSong-Light"),
    Layout("Indonesian with numbered rows", indonesian_with_numbered_rows),
]
