"""The credit cards of the fifth batch from Sweden and Brazil."""

import datetime as dt
from decimal import Decimal

from tests.statements.pdfs.fifth_batch_cards import minimum_payment
from tests.statements.pdfs.furniture import (
    across,
    block,
    bought,
    box,
    due,
    footers,
    heading,
    money_in,
    money_out,
    named,
    room,
    small_print,
    style,
    sums,
    table,
)
from tests.statements.pdfs.generator import Layout


def swedish_card_invoice_and_notices(sheet, month):
    kronor = style(" ,")
    out, into = sums(month)
    block(sheet, 40, 50, "Norrsken Kort", 18)
    block(sheet, 340, 48, "Faktura / Kontoutdrag", 13)
    box(
        sheet,
        340,
        -555,
        66,
        "Fakturadatum|Kontonummer|Period|Beviljad kredit",
        f"{month.end}",
        f"9150 {month.number}",
        f"{month.start} - {month.end}",
        "50 000,00",
    )
    block(sheet, 60, 115, "Linnea Ekströmer|Rönnbärsvägen 14 lgh 1102|752 41 Uppsala", 9)
    across(
        sheet,
        (40, 150, 280, 390, 470),
        "Förfallodag|Lägsta belopp att betala|Totalt saldo|Bankgiro|OCR-nummer",
        f"{due(month)}",
        f"{kronor(minimum_payment(month, 150, '0.03'))} kr",
        f"{kronor(-month.closing)} kr",
        "5417-2209",
        f"9150{month.number}4",
    )
    heading(sheet, "Kontoöversikt")
    box(
        sheet,
        40,
        -300,
        sheet.y + 15,
        "Saldo från föregående faktura|Inbetalningar|Köp och uttag|Ränta och avgifter|Nytt saldo",
        kronor(-month.opening),
        kronor(-into),
        kronor(out),
        "0,00",
        kronor(-month.closing),
    )
    heading(sheet, "Transaktioner")
    row = table(
        sheet,
        (40, 98, 158, 310, 400, -490, -555),
        "Köpdatum|Bokfört|Specifikation|Ort|Valuta|Utl. belopp|Belopp SEK",
        again="Transaktioner, forts.",
    )
    for move in filter(money_in, month.moves):
        row(f"{move.date}", f"{move.date}", move.text, "", "", "", kronor(-move.amount))
    row("", "", "Summa inbetalningar", "", "", "", kronor(-into))
    room(sheet, 4)
    row(f"Kort nr 5226 XXXX XXXX {month.number[-4:]} Linnea Ekströmer", space=2.6)
    for index, move in enumerate(filter(money_out, month.moves)):
        room(sheet, 2)
        abroad = index % 9 == 2
        euros = (-move.amount / Decimal("10.8412")).quantize(Decimal("0.01"))
        where = ("HELSINKI", "EUR", kronor(euros)) if abroad else ("UPPSALA", "SEK", "")
        row(f"{bought(move)}", f"{move.date}", move.text, *where, kronor(-move.amount))
        if abroad:
            row("", "", "Växelkurs 10,8412 inkl. valutapåslag 1,65 %", space=1.15)
    row("", "", "Summa köp och uttag", "", "", "", kronor(out))
    row("", "", "Nytt saldo", "", "", "", kronor(-month.closing), space=2.4)
    small_print(
        sheet,
        "Betalar du hela saldot senast på förfallodagen är krediten räntefri. Vid delbetalning är årsräntan för "
        "närvarande 15,40 %. Vid försenad betalning tas en påminnelseavgift på 60,00 kr ut. Reklamation ska göras "
        "utan dröjsmål.",
    )
    footers(
        sheet,
        "Norrsken Kort AB, Box 7214, 103 88 Stockholm. Org.nr 556412-0937. Kundservice 08-465 004 12",
        "Sida {} ({})",
    )


def brazilian_fatura_with_instalment_offer(sheet, month):
    def day(date):
        return f"{date:%d} {named(date, 'JAN FEV MAR ABR MAI JUN JUL AGO SET OUT NOV DEZ')}"

    reais = style(".,", "-R$ {}|R$ {}")
    out, into = sums(month)
    pay_by = month.end + dt.timedelta(7)
    block(sheet, 40, 55, "Banco Jatobá", 18)
    block(sheet, 40, 105, f"Olá, Thiago.|Esta é a sua fatura,|no valor de {reais(-month.closing)}", 16)
    block(
        sheet,
        40,
        180,
        f"Data de vencimento: {day(pay_by)} {pay_by:%Y}|Período vigente: {day(month.start)} a {day(month.end)}|"
        "Limite total do cartão de crédito: R$ 30.000,00",
        9,
    )
    heading(sheet, "RESUMO DA FATURA ATUAL")
    box(
        sheet,
        40,
        -380,
        sheet.y + 18,
        f"Fatura anterior|Pagamentos recebidos|Total de compras, {day(month.start)} a {day(month.end)}|Total a pagar|"
        "Pagamento mínimo para não ficar em atraso",
        reais(-month.opening),
        reais(-into),
        reais(out),
        reais(-month.closing),
        reais(minimum_payment(month, 0, "0.15")),
    )
    if month.closing < 0:
        heading(sheet, "Alternativas de pagamento para a sua fatura")
        row = table(sheet, (40, -270, -380), "|Parcelar em 3 meses|Parcelar em 6 meses")
        three, six = minimum_payment(month, 0, "0.39"), minimum_payment(month, 0, "0.22")
        row("Valor da parcela", reais(three), reais(six))
        row("Total a pagar", reais(3 * three), reais(6 * six))
        row("Juros ao mês", "8,28%", "8,56%")
    small_print(
        sheet,
        "Pagando menos que o total, o restante entra no crédito rotativo, com juros de 14,90% ao mês e IOF. Em caso "
        "de atraso há ainda multa de 2% e juros de mora de 1% ao mês.",
    )
    top = (
        f"THIAGO VALADARES PRADO     FATURA {day(pay_by)} {pay_by:%Y}     EMISSÃO E ENVIO {day(month.end)} "
        f"{month.end:%Y}"
    )
    sheet.new_page()
    sheet.row((40, top))
    row = table(
        sheet, (40, 125, 190, -555), f"TRANSAÇÕES|DE {day(month.start)} A {day(month.end)}||VALORES EM R$", again=top
    )
    for move in month.moves:
        row(day(move.date), f"•••• {month.number[-4:]}" * money_out(move), move.text, reais(-move.amount), space=2.5)
    footers(sheet, "Banco Jatobá S.A. CNPJ 12.408.771/0001-09. SAC 0800 555 0417. Ouvidoria 0800 555 0463", "{} de {}")


OTHER_CARDS = [
    Layout(draw.__name__, draw, card=True)
    for draw in (swedish_card_invoice_and_notices, brazilian_fatura_with_instalment_offer)
]
