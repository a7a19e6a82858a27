"""Layouts that a model wrote with no sight of the reader's code: `python -m benchmarks.tables --only third_batch`."""

import datetime as dt
from decimal import Decimal

from benchmarks.tables.month import Month, Rows, cells, layout, money, sides


@layout("en", balances=True)
def credit_union_with_five_decimals(month: Month) -> Rows:
    yield cells(
        "Transaction ID|Posting Date|Effective Date|Transaction Type|Amount|Check Number|Reference Number|"
        "Description|Transaction Category|Type|Balance|Memo|Extended Description"
    )
    for n, x in enumerate(reversed(month.movements)):
        dates = [f"{day.month}/{day.day}/{day.year}" for day in (x.date, x.bought)]
        side, group, kind = ("Debit", "Shopping", "Card") if x.amount < 0 else ("Credit", "Paychecks", "ACH")
        longer = f"{'Withdrawal' if x.amount < 0 else 'Deposit'} {kind} {x.text.upper()} Date {x.bought:%m/%d/%y}"
        figures = [f"{x.amount:.5f}", "", 770441700 - 83 * n, x.text, group, kind, f"{x.balance:.5f}"]
        yield [f"{x.date:%Y%m%d} 441712 {9120 - n:,}", *dates, side, *figures, "", longer]


@layout("en", card=True)
def charge_card_with_addresses(month: Month) -> Rows:
    yield cells(
        "Date|Description|Card Member|Account #|Amount|Extended Details|Appears On Your Statement As|Address|"
        "City/State|Zip Code|Country|Reference|Category"
    )
    for n, x in enumerate(reversed(month.movements)):
        text, details, place = x.text.upper(), x.text.upper(), ["", "", "", ""]
        if x.amount < 0:
            text, place = f"{text:<25}DAYTON      OH", ["410 ELM ST\nSTE 2", "DAYTON\nOH", "45402", "UNITED STATES"]
            details = f"{7100441 + n} 937-555-0142\n{x.text.upper()}\nDAYTON\nOH\nDescription : GOODS Price : 0.00"
        rest = [details, text, *place, f"'3202{x.date:%y%j}0{441712000 + n}'", "Merchandise-Retail" * (x.amount < 0)]
        yield [f"{x.date:%m/%d/%Y}", text, "DANA WHITLOCK", "-41007", -x.amount, *rest]


@layout("en", balances=True)
def wallet_with_balances_in_their_own_columns(month: Month) -> Rows:
    def dollars(value: Decimal) -> str:
        return f"{'-' * (value < 0)}${abs(value):,}"

    yield ["Account Statement - (@Dana-Whitlock) ", *[""] * 16]
    yield ["Account Activity", *[""] * 16]
    yield cells(
        "|ID|Datetime|Type|Status|Note|From|To|Amount (total)|Amount (tip)|Amount (fee)|Funding Source|Destination|"
        "Beginning Balance|Ending Balance|Statement Period Fees|Disclaimer"
    )
    yield [*[""] * 13, dollars(month.opening), "", "", ""]
    for n, x in enumerate(month.movements):
        out = x.amount < 0
        people = ["Dana Whitlock", "Sam Ortega"] if out else ["Lee Marsh", "Dana Whitlock"]
        funds = ["Wallet balance", ""] if out else ["", "Wallet balance"]
        first = [4170044171200000000 + 7919 * n, f"{x.date}T{8 + n // 3:02}:{n % 3 * 19:02}:05", "Payment", "Complete"]
        yield ["", *first, x.text, *people, f"{'-' if out else '+'} ${abs(x.amount):,}", "", "", *funds, "", "", "", ""]
    notice = "In case of errors or questions about your\nelectronic transfers, write to us within 60 days."
    yield [*[""] * 14, dollars(month.closing), "$0.00", notice]


@layout("en", balances=True)
def app_with_started_and_completed_dates(month: Month) -> Rows:
    yield cells("Type|Product|Started Date|Completed Date|Description|Amount|Fee|Currency|State|Balance")
    for n, x in enumerate(month.movements):
        times = [f"{x.bought} 07:{n:02}:12", f"{x.date} {9 + n // 3:02}:{n % 3 * 19:02}:48"]
        kind = "CARD_PAYMENT" if x.amount < 0 else "TRANSFER"
        yield [kind, "Current", *times, x.text, float(x.amount), 0, "EUR", "COMPLETED", float(x.balance)]
        if n == 2:
            yield ["CARD_PAYMENT", "Current", f"{x.date} 21:03:55", "", "Metro Cabs", -1, 0, "EUR", "REVERTED", ""]
    x = month.reserved
    yield ["CARD_PAYMENT", "Current", f"{x.date} 18:20:31", "", x.text, float(x.amount), 0, "EUR", "PENDING", ""]


@layout("en", balances=True)
def british_with_sort_codes(month: Month) -> Rows:
    yield cells(
        "Transaction Date|Transaction Type|Sort Code|Account Number|Transaction Description|Debit Amount|"
        "Credit Amount|Balance"
    )
    for n, x in enumerate(reversed(month.movements)):
        kind = ("DEB", "DD", "DEB", "FPO")[n % 4] if x.amount < 0 else "BGC"
        yield [f"{x.date:%d/%m/%Y}", kind, "'30-00-17", "04417123", x.text.upper(), *sides(x.amount), x.balance]


@layout("en", card=True)
def british_card_with_a_flag(month: Month) -> Rows:
    yield cells(
        "Transaction Date|Posting Date|Billing Amount|Merchant|Merchant City|Merchant State|Merchant Postcode|"
        "Reference Number|Debit/Credit Flag|SICMCC Code"
    )
    for n, x in enumerate(month.movements):
        place, flag = (["YORK", "", "YO1 7HH"], ["D", 5411 + n % 3]) if x.amount < 0 else (["", "", ""], ["C", "0000"])
        dates = [f"{x.bought:%d/%m/%Y}", f"{x.date:%d/%m/%Y}"]
        yield [*dates, f"£{abs(x.amount):,}", x.text.upper(), *place, f"7440{x.date:%y%j}{5512340000 + 71 * n}", *flag]


@layout("en", balances=True)
def australian_with_an_authorisation(month: Month) -> Rows:
    yield cells(
        "Date|Amount|Account Number||Transaction Type|Transaction Details|Balance|Category|Merchant Name|Processed On"
    )
    x = month.reserved
    details = f"POS {x.date:%d/%m} {x.text.upper()} PENDING"
    yield [f"{x.date:%d %b %y}", x.amount, "441712345", "", "PURCHASE AUTHORISATION", details, "", "", x.text, ""]
    for n, x in enumerate(reversed(month.movements)):
        kind, text, labels = "INTER-BANK CREDIT", x.text.upper(), ["Income", ""]
        if x.amount < 0:
            kind, labels = "EFTPOS DEBIT", ["Other shopping", x.text]
            text = f"V4417 {x.bought:%d/%m} {text} HOBART 7455{1200340 + n}"
        yield [f"{x.date:%d %b %y}", x.amount, "441712345", "", kind, text, x.balance, *labels, f"{x.date:%d %b %y}"]


@layout("en", separator="\t", balances=True)
def indian_with_a_long_preamble(month: Month) -> Rows:
    def day(date: dt.date) -> str:
        return f"{date.day} {date:%b %Y}"

    yield ["Account Name       :", "Ms. ANITA RAO"]
    yield ["Address            :", "14, 2ND CROSS, JAYANAGAR"]
    yield ["", "BENGALURU-560011"]
    yield ["Date               :", day(month.end)]
    yield ["Account Number     :", "_00000030441712345"]
    yield ["Drawing Power      :", "0.00"]
    yield ["Interest Rate(% p.a.):", "2.7000"]
    yield ["MOD Balance      :", "0.00"]
    yield ["IFS Code         :", "LRCH0004417"]
    yield [f"Balance on {day(month.start)} :", money(month.opening, ".", ",")]
    yield ["Start Date          :", day(month.start)]
    yield ["End Date            :", day(month.end)]
    yield cells("Txn Date|Value Date|Description|Ref No./Cheque No.|        Debit|Credit|Balance|")
    for n, x in enumerate(month.movements):
        way, side = ("TO", "DR") if x.amount < 0 else ("BY", "CR")
        text = f"   {way} TRANSFER-UPI/{side}/{512044170000 + 977 * n}/{x.text}/LRCH/Payment--"
        figures = [*sides(x.amount, ".", ",", " "), money(x.balance, ".", ",")]
        yield [day(x.date), day(x.date), text, f"TRANSFER {'TO' if x.amount < 0 else 'FROM'} 4897690162095", *figures]
    yield []
    yield ["**This is a computer generated statement and does not require a signature"]


@layout("en", balances=True)
def south_african_with_record_types(month: Month) -> Rows:
    yield cells("0|4417|BRANCH|0||ROSEBANK|0|0")
    yield cells("|0000270441712|ACC-NO|0|||0|0")
    yield ["", 0, "OPEN", f"{month.opening:+016}", "OPEN BALANCE", "", 0, 0]
    for x in month.movements:
        kind, code = ("CHEQUE CARD PURCHASE", 6076) if x.amount < 0 else ("CREDIT TRANSFER", 6088)
        text = f"{x.text} 5222*4417 {x.bought:%d %b}" if x.amount < 0 else x.text
        yield ["HIST", f"{x.date:%Y%m%d}", "", f"{x.amount:+016}", kind, text.upper(), code, 0]
    yield ["", 0, "CLOSE", f"{month.closing:+016}", "CLOSE BALANCE", "", 0, 0]


@layout("en", balances=True)
def brokerage_checking_with_pending_above(month: Month) -> Rows:
    def dollars(value: Decimal) -> str:
        return f"{'-' * (value < 0)}${abs(value):,}"

    yield [f"Transactions  for Checking account XXXXXX4417 as of {month.end:%m/%d/%Y} 07:42:10 PM ET"]
    yield cells("Date|Type|Check #|Description|Withdrawal (-)|Deposit (+)|RunningBalance")
    yield ["Pending Transactions are not reflected within this sort criteria."]
    yield [f"{month.end:%m/%d/%Y}", "", "", month.reserved.text.upper(), dollars(-month.reserved.amount), "", ""]
    yield ["Total Pending Check and other Credit(s)", "", "", "", "", "$0.00", ""]
    yield ["Posted Transactions"]
    for x in reversed(month.movements):
        figures = [side and f"${side}" for side in sides(x.amount, ".", ",")]
        yield [
            f"{x.date:%m/%d/%Y}",
            "VISA" if x.amount < 0 else "ACH",
            "",
            x.text.upper(),
            *figures,
            dollars(x.balance),
        ]


@layout("de", separator=";", encoding="cp1252", balances=True)
def german_direct_bank_with_balance_before_amount(month: Month) -> Rows:
    yield ["Umsatzanzeige", f"Datei erstellt am: {month.end:%d.%m.%Y} 19:42"]
    yield []
    yield ["IBAN", "DE00 5000 0000 5404 4171 23"]
    yield ["Kontoname", "Girokonto"]
    yield ["Kunde", "Jana Vogt"]
    yield ["Zeitraum", f"{month.start:%d.%m.%Y} - {month.end:%d.%m.%Y}"]
    yield ["Saldo", money(month.closing, ",", "."), "EUR"]
    yield []
    yield ["Sortierung", "Datum absteigend"]
    yield []
    yield ["In der CSV-Datei finden Sie alle bereits gebuchten Umsätze. Vorgemerkte Umsätze sind nicht enthalten."]
    yield []
    yield cells(
        "Buchung|Wertstellungsdatum|Auftraggeber/Empfänger|Buchungstext|Verwendungszweck|Saldo|Währung|Betrag|Währung"
    )
    for n, x in enumerate(reversed(month.movements)):
        card = f"NR XXXX 4417 KASSEL DE KAUFUMSATZ {x.bought:%d.%m} {-x.amount} ARN7420{44171200 + n}"
        texts = ["Lastschrift", card] if x.amount < 0 else ["Gehalt/Rente", f"LOHN / GEHALT {x.date:%m/%y}"]
        figures = [money(x.balance, ",", "."), "EUR", money(x.amount, ",", "."), "EUR"]
        yield [f"{x.date:%d.%m.%Y}", f"{x.date:%d.%m.%Y}", x.text, *texts, *figures]


@layout("fr", separator=";", encoding="cp1252", balances=True)
def belgian_with_statement_numbers(month: Month) -> Rows:
    yield cells(
        "Numéro de compte|Nom de la rubrique|Nom|Devise|Numéro de l'extrait|Date|Description|Valeur|Montant|Solde|"
        "crédit|débit|numéro de compte contrepartie|BIC contrepartie|Nom contrepartie|communication structurée|"
        "Communication libre"
    )
    for n, x in enumerate(month.movements):
        signed = money(x.amount, ",")
        if x.amount < 0:
            text = f"PAIEMENT PAR CARTE DE DEBIT {x.bought:%d-%m-%Y} A 12.41 HEURES {x.text} BE5000 NAMUR"
            rest = ["", signed, "", "", "", "", ""]
        else:
            text = f"VIREMENT EUROPEEN DE BE00 0011 2233 4455 {x.text}"
            rest = [signed, "", "BE00 0011 2233 4455", "LARKBEBB", "PLUME SA", "***044/1712/00088***", ""]
        own = ["BE00732044171234", " " * 12, "ROUX CAMILLE", "EUR", f"  0{x.date:%Y}{40 + n // 4:03}"]
        yield [*own, f"{x.date:%d/%m/%Y}", text, f"{x.bought:%d/%m/%Y}", signed, money(x.balance, ","), *rest]


@layout("no", separator=";", encoding="cp1252", balances=True)
def norwegian_with_a_summary_across(month: Month) -> Rows:
    yield cells("Konto|Kontonavn")
    yield cells("1200.44.17123|Brukskonto")
    yield cells("Inngående saldo|Utgående saldo|Sum inn på konto|Sum ut av konto")
    yield [money(value, ",", ".") for value in (month.opening, month.closing, month.money_in, -month.money_out)]
    yield cells("Bokført dato|Forklarende tekst|Status|Transaksjonstype|Rentedato|Ut|Inn|Arkivref.|Referanse")
    for n, x in enumerate(reversed(month.movements)):
        signed = money(x.amount, ",", ".")
        kind, figures = ("Varekjøp", [signed, ""]) if x.amount < 0 else ("Lønn", ["", signed])
        text = f"{x.text} Dato {x.bought:%d.%m} kl. 12.41" if x.amount < 0 else x.text
        yield [f"{x.date:%d.%m.%Y}", text, "B", kind, f"{x.date:%d.%m.%Y}", *figures, 179004417 - 53 * n, 4400 - n]


@layout("pt", separator=";", encoding="cp1252", balances=True)
def portuguese_with_two_balances(month: Month) -> Rows:
    yield [f"Consultar saldos e movimentos à ordem - {month.end:%d-%m-%Y}"]
    yield []
    yield ["Conta ", "0441712345600 - EUR - Conta à ordem"]
    yield ["Data de início ", f"{month.start:%d-%m-%Y}"]
    yield ["Data de fim ", f"{month.end:%d-%m-%Y}"]
    yield []
    yield cells(
        "Data mov. |Data valor |Descrição |Débito |Crédito |Saldo contabilístico |Saldo disponível |Categoria |"
    )
    for x in reversed(month.movements):
        text, kind = (f"COMPRA {x.text} ", "COMPRAS ") if x.amount < 0 else (f"TRF {x.text} ", "Diversos ")
        free = x.balance + (month.reserved.amount if x.date.day > 14 else 0)
        balances = [money(x.balance, ",", "."), money(free, ",", ".")]
        yield [f"{x.date:%d-%m-%Y}", f"{x.bought:%d-%m-%Y}", text, *sides(x.amount, ",", "."), *balances, kind, ""]
    yield [" ", " ", " ", " ", "Saldo contabilístico ", f"{money(month.closing, ',', '.')} EUR", "", "", ""]


@layout("et", separator=";", balances=True)
def estonian_with_turnover_rows(month: Month) -> Rows:
    def row(kind: int, date: dt.date, party: str, text: str, value: Decimal, code: str, key: str = "") -> list[object]:
        figures = [money(abs(value), ","), "EUR", "D" if value < 0 else "K"]
        return ["EE002200221044171234", kind, f"{date:%d.%m.%Y}", party, text, *figures, key, code, "", "", ""]

    yield cells(
        "Kliendi konto|Reatüüp|Kuupäev|Saaja/Maksja|Selgitus|Summa|Valuuta|Deebet/Kreedit|Arhiveerimistunnus|"
        "Tehingu tüüp|Viitenumber|Dokumendi number|"
    )
    yield row(10, month.start, "", "Algsaldo", month.opening, "AS")
    for n, x in enumerate(month.movements):
        text, code = (f"516737******4417 {x.bought:%d.%m.%y} {x.text} TARTU", "K") if x.amount < 0 else (x.text, "MK")
        yield row(20, x.date, x.text.upper(), text, x.amount, code, f"{x.date:%Y%m%d}{441700 + 17 * n:08}")
    yield row(82, month.end, "", "Käive", -month.money_out, "K2")
    yield row(82, month.end, "", "Käive", month.money_in, "K2")
    yield row(86, month.end, "", "Lõppsaldo", month.closing, "LS")


@layout("tr", separator=";", encoding="cp1254", balances=True)
def turkish_with_times_and_receipts(month: Month) -> Rows:
    yield ["Ad Soyad", "DENİZ YILDIZ"]
    yield ["Hesap", "417 - 6441712 TL"]
    yield ["IBAN", "TR00 0000 0000 4170 0006 4417 12"]
    yield ["Bakiye", f"{money(month.closing, ',', '.')} TL"]
    yield ["Tarih Aralığı", f"{month.start:%d/%m/%Y} - {month.end:%d/%m/%Y}"]
    yield [f"Aşağıdaki tabloda {month.count} adet kayıt listelenmiştir."]
    yield []
    yield cells("Tarih/Saat|Kanal|Açıklama|Etiket|İşlem Tutarı|Bakiye|Dekont No")
    for n, x in reversed(list(enumerate(month.movements))):
        way, label = ("POS", "Alışveriş") if x.amount < 0 else ("Sistem", "Maaş")
        figures = [money(x.amount, ",", "."), money(x.balance, ",", ".")]
        when = f"{x.date:%d/%m/%Y}-{8 + n // 3:02}:{n % 3 * 19:02}:14"
        yield [when, way, x.text.upper(), label, *figures, f"{x.date}-12.41.07.{441700 + n}"]
    yield []
    yield ["Banka kayıtları ile bu belge arasında fark olması halinde banka kayıtları esas alınır."]


@layout("es", separator=";", encoding="cp1252", balances=True, decimals=0)
def chilean_with_dates_that_lack_a_year(month: Month) -> Rows:
    yield cells("|Cartola Histórica Cuenta Corriente")
    yield cells("|Sr(a).:|Paula Rojas Vidal")
    yield cells("|Cuenta N°:|00-441-71234-05|Moneda:|Pesos chilenos")
    yield ["", "Desde:", f"{month.start:%d/%m/%Y}", "Hasta:", f"{month.end:%d/%m/%Y}"]
    yield []
    yield cells("|Saldo Inicial|Total Cargos|Total Abonos|Saldo Final|Línea de Crédito")
    summary = (month.opening, month.money_out, month.money_in, month.closing)
    yield ["", *(money(value, ",", ".") for value in summary), "500.000"]
    yield []
    yield cells("|Fecha|Descripción|Canal o Sucursal|N° Docto.|Cargos (CLP)|Abonos (CLP)|Saldo (CLP)")
    for x in month.movements:
        text, way = (f"Pago:{x.text}", "Oficina Central") if x.amount < 0 else (f"Traspaso De:{x.text}", "Internet")
        yield ["", f"{x.date:%d/%m}", text, way, 0, *sides(x.amount, ",", "."), money(x.balance, ",", ".")]
    yield []
    yield cells("|Infórmese sobre la garantía estatal de los depósitos en su banco.")


@layout("es", separator=";", encoding="utf-8-sig", card=True, balances=True)
def spanish_card_with_a_total(month: Month) -> Rows:
    def euros(value: Decimal) -> str:
        return f"{money(value, ',', '.')} €"

    yield ["Movimientos de la tarjeta", "VISA CLÁSICA **** 4417"]
    yield ["Titular", "MARTA GIL SOTO"]
    yield ["Límite de crédito", "12.000,00 €"]
    yield ["Periodo", f"{month.start:%d/%m/%Y} - {month.end:%d/%m/%Y}"]
    yield []
    yield cells("Fecha|Hora|Comercio / Concepto|Población|Tipo de operación|Situación|Importe")
    for n, x in enumerate([month.reserved, *reversed(month.movements)]):
        kind = ["ZARAGOZA", "Compra"] if x.amount < 0 else ["", "Ingreso en tarjeta"]
        state = "Denegada" if x is month.reserved else "Confirmada"
        yield [f"{x.date:%d/%m/%Y}", f"{21 - n // 3:02}:{50 - n % 3 * 19}", x.text, *kind, state, euros(x.amount)]
    yield ["", "", "", "", "", "Total operaciones confirmadas", euros(month.money_in - month.money_out)]


@layout("zh", encoding="utf-8-sig", balances=True)
def chinese_with_comment_rows_and_tabs(month: Month) -> Rows:
    yield ["# 云雀银行交易记录"]
    yield [f"# 导出时间: [            {month.end} 19:42:10]"]
    yield ["# 账    号: [一卡通:6214********4417   普通卡]"]
    yield ["# 币    种: [                         人民币]"]
    yield [f"# 起始日期: [{month.start:%Y%m%d}]   终止日期: [{month.end:%Y%m%d}]"]
    yield ["# 过滤设置:  无"]
    yield [""]
    yield cells("交易日期|交易时间|收入|支出|余额|交易类型|交易备注")
    for n, x in reversed(list(enumerate(month.movements))):
        when = [f"\t{x.date:%Y%m%d}", f"\t{8 + n // 3:02}:{n % 3 * 19:02}:27"]
        yield [*when, *sides(x.amount)[::-1], x.balance, "快捷支付" if x.amount < 0 else "代发款项", f"\t{x.text}"]
    yield [""]
    yield [f"# 收入合计: {month.money_in}元"]
    yield [f"# 支出合计: {month.money_out}元"]


@layout("id", balances=True)
def indonesian_with_db_and_cr(month: Month) -> Rows:
    yield cells("No. Rekening|=|'0441712345")
    yield cells("Nama|=|SARI WULANDARI")
    yield ["Periode", "=", f"{month.start:%d/%m/%Y} - {month.end:%d/%m/%Y}"]
    yield cells("Mata Uang|=|IDR")
    yield []
    yield cells("Tanggal|Keterangan|Cabang|Jumlah||Saldo")
    for x in month.movements:
        text = f"TRANSAKSI DEBIT TGL: {x.bought:%d/%m} QR 014 00000.00" if x.amount < 0 else "KR OTOMATIS LLG"
        figures = [abs(x.amount), "DB" if x.amount < 0 else "CR", x.balance]
        yield [f"'{x.date:%d/%m}", f"{text} {x.text.upper()}", "'0000", *figures]
    yield []
    yield ["Saldo Awal", "=", month.opening]
    yield ["Kredit", "=", month.money_in]
    yield ["Debet", "=", month.money_out]
    yield ["Saldo Akhir", "=", month.closing]
