"""Layouts that a model wrote with no sight of the reader's code, from its memory of what banks export.

The reader has since been mended on them. A new figure for first contact needs new layouts.
"""

from benchmarks.tables.month import Month, Rows, layout, money, sides


@layout("de", separator=";", encoding="cp1252", balances=True)
def german_giro_with_footer_balance(month: Month) -> Rows:
    yield ["Umsätze Girokonto (00)", "", "", "", "Kundennummer: 123 4567890"]
    yield [f"{month.start:%d.%m.%Y} - {month.end:%d.%m.%Y}"]
    yield ["Letzter Kontostand", "", "", "", money(month.opening, ",", "."), "EUR"]
    yield ["Vorgemerkte und noch nicht gebuchte Umsätze sind nicht Bestandteil dieser Übersicht."]
    yield ["Buchungstag", "Wert", "Umsatzart", "Begünstigter / Auftraggeber", "Verwendungszweck", "IBAN", "BIC",
           "Kundenreferenz", "Fremde Gebühren", "Betrag", "Anzahl der Schecks", "Soll", "Haben", "Währung"]  # fmt: skip
    for n, x in enumerate(month.movements):
        signed = money(x.amount, ",", ".")
        kind, cells = ("Kartenzahlung", [signed, ""]) if x.amount < 0 else ("SEPA-Gutschrift", ["", signed])
        dates = [f"{x.date:%d.%m.%Y}", f"{x.bought:%d.%m.%Y}"]
        yield [*dates, kind, x.text, f"Beleg {7100 + n}", "", "", "NOTPROVIDED", "", "", "", *cells, "EUR"]
    yield ["Kontostand", f"{month.end:%d.%m.%Y}", "", "", money(month.closing, ",", "."), "EUR"]


@layout("fr", separator=";", encoding="cp1252", balances=True)
def french_postal_account(month: Month) -> Rows:
    yield ["Numéro Compte   ", "0123456X020"]
    yield ["Type         ", "CCP"]
    yield ["Compte tenu en  ", "euros"]
    yield ["Date            ", f"{month.end:%d/%m/%Y}"]
    yield ["Solde (EUROS)   ", money(month.closing, ",")]
    yield ["Solde (FRANCS)  ", money(round(month.closing * 655957 / 100000, 2), ",")]
    yield []
    yield ["Date", "Libellé", "Montant(EUROS)", "Montant(FRANCS)"]
    for x in reversed(month.movements):
        text = f"ACHAT CB {x.text} {x.bought:%d.%m.%y}" if x.amount < 0 else f"VIREMENT DE {x.text}"
        yield [f"{x.date:%d/%m/%Y}", text, money(x.amount, ","), money(round(x.amount * 655957 / 100000, 2), ",")]


@layout("es", separator=";", encoding="cp1252", balances=True)
def spanish_sheet_with_margin(month: Month) -> Rows:
    yield ["", "", "", "Últimos movimientos"]
    yield ["", "", "", f"Fecha de generación del informe: {month.end:%d/%m/%Y}"]
    yield []
    yield [
        "",
        "F.Valor",
        "Fecha",
        "Concepto",
        "Movimiento",
        "Importe",
        "Divisa",
        "Disponible",
        "Divisa",
        "Observaciones",
    ]
    for x in reversed(month.movements):
        kind = "Pago con tarjeta" if x.amount < 0 else "Transferencia recibida"
        figures = [money(x.amount, ",", "."), "EUR", money(x.balance, ",", "."), "EUR"]
        yield ["", f"{x.bought:%d/%m/%Y}", f"{x.date:%d/%m/%Y}", x.text, kind, *figures, x.text.upper()]


@layout("pt", encoding="cp1252", balances=True)
def brazilian_with_daily_balances(month: Month) -> Rows:
    yield ["Data", "Lançamento", "Detalhes", "Nº documento", "Valor", "Tipo Lançamento"]
    yield [f"{month.start:%d/%m/%Y}", "Saldo Anterior", "", "", money(month.opening, ",", "."), ""]
    for n, x in enumerate(month.movements):
        kind, side = ("Compra com Cartão", "Saída") if x.amount < 0 else ("Pix - Recebido", "Entrada")
        detail = f"{x.bought:%d/%m} 12:{n:02} {x.text}"
        yield [f"{x.date:%d/%m/%Y}", kind, detail, 140021 + 37 * n, money(x.amount, ",", "."), side]
        if x.ends_day:
            yield ["00/00/0000", "Saldo do dia", "", "", money(x.balance, ",", "."), ""]
    yield [f"{month.end:%d/%m/%Y}", "S A L D O", "", "", money(month.closing, ",", "."), ""]


@layout("sv", separator=";", encoding="utf-8-sig", balances=True)
def swedish_with_reservation(month: Month) -> Rows:
    own = "3300 12 34567"
    yield ["Bokföringsdag", "Belopp", "Avsändare", "Mottagare", "Namn", "Rubrik", "Saldo", "Valuta", ""]
    yield ["Reserverat", money(month.reserved.amount, ","), own, "", "", month.reserved.text, "", "SEK", ""]
    for x in reversed(month.movements):
        parties = [own, ""] if x.amount < 0 else ["", own]
        yield [f"{x.date:%Y/%m/%d}", money(x.amount, ","), *parties, "", x.text, money(x.balance, ","), "SEK", ""]


@layout("pl", separator=";", encoding="cp1250", balances=True)
def polish_with_summary_block(month: Month) -> Rows:
    debits = sum(x.amount < 0 for x in month.movements)
    yield ["Elektroniczne zestawienie operacji", ""]
    yield ["#Za okres:", ""]
    yield [f"{month.start:%d.%m.%Y}", f"{month.end:%d.%m.%Y}", ""]
    yield ["#Waluta", ""]
    yield ["PLN", ""]
    yield ["#Numer rachunku", ""]
    yield ["00 1140 0000 0000 3002 0123 4567", ""]
    yield []
    yield ["#Podsumowanie obrotów na rachunku", "#Liczba operacji", "#Wartość operacji"]
    yield ["Uznania", month.count - debits, f"{money(month.money_in, ',', ' ')} PLN", ""]
    yield ["Obciążenia", debits, f"{money(month.money_out, ',', ' ')} PLN", ""]
    yield ["Łącznie", month.count, f"{money(month.closing - month.opening, ',', ' ')} PLN", ""]
    yield []
    yield ["#Saldo początkowe", f"{money(month.opening, ',', ' ')} PLN", ""]
    yield []
    yield ["#Data księgowania", "#Data operacji", "#Opis operacji", "#Tytuł", "#Nadawca/Odbiorca", "#Numer konta",
           "#Kwota", "#Saldo po operacji", ""]  # fmt: skip
    for x in month.movements:
        kind = "ZAKUP PRZY UŻYCIU KARTY" if x.amount < 0 else "PRZELEW PRZYCHODZĄCY"
        yield [x.date, x.bought, kind, x.text, "  ", "''", money(x.amount, ",", " "), money(x.balance, ",", " "), ""]
    yield []
    yield ["", "", "", "", "", "", "#Saldo końcowe", f"{money(month.closing, ',', ' ')} PLN", ""]
    yield ["Niniejszy dokument sporządzono na podstawie art. 7 Ustawy Prawo Bankowe."]


@layout("ru", separator=";", encoding="cp1251")
def russian_with_failed_payment(month: Month) -> Rows:
    yield ["Дата операции", "Дата платежа", "Номер карты", "Статус", "Сумма операции", "Валюта операции",
           "Сумма платежа", "Валюта платежа", "Кэшбэк", "Категория", "MCC", "Описание",
           "Бонусы (включая кэшбэк)"]  # fmt: skip
    for x in [month.reserved, *reversed(month.movements)]:
        booked, status = ("", "FAILED") if x is month.reserved else (f"{x.date:%d.%m.%Y}", "OK")
        figures = [money(x.amount, ","), "RUB"] * 2
        kind, bonus = (["Супермаркеты", "5411"], int(-x.amount / 100)) if x.amount < 0 else (["Пополнения", ""], 0)
        yield [f"{x.bought:%d.%m.%Y} 14:07:31", booked, "*4417", status, *figures, "", *kind, x.text, f"{bonus},00"]


@layout("ja", encoding="cp932", card=True, balances=True, decimals=0)
def japanese_card_without_header(month: Month) -> Rows:
    yield ["山田　花子　様", "4980-00**-****-****", "ひばりカードＶＩＳＡ"]
    for x in month.movements:
        yield [f"{x.date:%Y/%m/%d}", x.text, -x.amount, "１", "１", -x.amount, ""]
    yield ["", "", "", "", "", month.money_out - month.money_in, ""]


@layout("en", balances=True)
def indian_with_starred_rules(month: Month) -> Rows:
    yield ["LARCH BANK Ltd.", "", "Page No .: 1", "", "Statement of accounts", "", ""]
    yield ["MS A RAO", "", "", "", "Account No :50100012345678", "", ""]
    yield [
        f"Statement From : {month.start:%d/%m/%Y} To : {month.end:%d/%m/%Y}",
        "",
        "",
        "",
        "Currency :INR",
    ]
    yield ["*" * 60]
    yield ["Date", "Narration", "Chq./Ref.No.", "Value Dt", "Withdrawal Amt.", "Deposit Amt.", "Closing Balance"]
    yield ["*" * 8] * 7
    for n, x in enumerate(month.movements):
        day = f"{x.date:%d/%m/%y}"
        yield [day, f"UPI-{x.text.upper()}", f"{512345670000 + 913 * n:016}", day, *sides(x.amount), x.balance]
    yield ["*" * 8] * 7
    yield ["STATEMENT SUMMARY :-"]
    yield ["Opening Balance", "", "", "", "Debits", "Credits", "Closing Bal"]
    yield [month.opening, "", "", "", month.money_out, month.money_in, month.closing]
    yield [
        "Generated On:",
        f"{month.end:%d-%b-%Y} 10:15",
        "Generated By:",
        "41234567",
        "Requesting Branch Code:",
        "NET",
    ]
    yield ["--- End Of Statement ---"]


@layout("nl", separator="\t", balances=True)
def dutch_tabs_without_header(month: Month) -> Rows:
    for x in month.movements:
        balances = [money(x.balance - x.amount, ","), money(x.balance, ",")]
        text = f"BEA, Betaalpas   {x.text},PAS041   NR:CT4471, {x.bought:%d.%m.%y}/12:41"
        yield ["412345678", "EUR", f"{x.date:%Y%m%d}", *balances, f"{x.date:%Y%m%d}", money(x.amount, ","), text]


@layout("it", separator=";", balances=True)
def italian_with_authorised_row(month: Month) -> Rows:
    yield ["Conto Corrente: 1234567"]
    yield [f"Periodo Dal: {month.start:%d/%m/%Y} Al: {month.end:%d/%m/%Y}"]
    yield [f"Saldo Iniziale: {money(month.opening, ',', '.')} - Saldo Finale: {money(month.closing, ',', '.')}"]
    yield []
    yield ["Data_Operazione", "Data_Valuta", "Entrate", "Uscite", "Descrizione", "Descrizione_Completa", "Stato"]
    x = month.reserved
    yield ["-", f"{x.date:%d/%m/%Y}", "", money(x.amount, ","), "VISA DEBIT", x.text, "Autorizzato"]
    for x in reversed(month.movements):
        signed = money(x.amount, ",")
        cells = ["", signed, "Pagamento Visa Debit"] if x.amount < 0 else [signed, "", "Bonifico SEPA"]
        yield [f"{x.date:%d/%m/%Y}", f"{x.bought:%d/%m/%Y}", *cells, x.text, "Contabilizzato"]


@layout("en", encoding="utf-8-sig", card=True)
def canadian_card_with_item_numbers(month: Month) -> Rows:
    yield [f"Following data is valid as of {month.end:%Y%m%d}093012:"]
    yield []
    yield ["Item #", "Card #", "Transaction Date", "Posting Date", "Transaction Amount", "Description"]
    for n, x in enumerate(month.movements, 1):
        yield [n, "'5191230000004417'", f"{x.bought:%Y%m%d}", f"{x.date:%Y%m%d}", float(-x.amount), x.text]
