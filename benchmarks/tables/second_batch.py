"""Layouts that a model wrote with no sight of the reader's code: `python -m benchmarks.tables --only second_batch`."""

import datetime as dt
from decimal import Decimal

from benchmarks.tables.month import Month, Rows, cells, layout, money, sides


@layout("en", balances=True)
def american_checking_with_a_trailing_comma(month: Month) -> Rows:
    yield cells("Details|Posting Date|Description|Amount|Type|Balance|Check or Slip #")
    for x in reversed(month.movements):
        if x.amount < 0:
            side, text, kind = "DEBIT", f"{x.text.upper():<28} PORTLAND OR   {x.bought:%m/%d}", "DEBIT_CARD"
        else:
            side, text, kind = "CREDIT", f"{x.text.upper():<28} PPD ID: 9111111101", "ACH_CREDIT"
        yield [side, f"{x.date:%m/%d/%Y}", text, x.amount, kind, x.balance, "", ""]


@layout("en", card=True)
def american_card_with_debit_and_credit(month: Month) -> Rows:
    yield cells("Transaction Date|Posted Date|Card No.|Description|Category|Debit|Credit")
    for n, x in enumerate(reversed(month.movements)):
        kind = ("Merchandise", "Dining", "Gas/Automotive")[n % 3] if x.amount < 0 else "Payment/Credit"
        yield [x.bought, x.date, "0912" if n % 4 == 3 else "4417", x.text.upper(), kind, *sides(x.amount)]
    yield []


@layout("en", encoding="cp1252", balances=True)
def building_society_with_pound_signs(month: Month) -> Rows:
    def pounds(value: Decimal) -> str:
        return f"{'-' * (value < 0)}£{abs(value)}"

    yield ["Account Name:", "Everyday Current ****04417"]
    yield ["Account Balance:", pounds(month.closing)]
    yield ["Available Balance: ", pounds(month.closing + month.reserved.amount + 250)]
    yield []
    yield cells("Date|Transaction type|Description|Paid out|Paid in|Balance")
    for n, x in enumerate(month.movements):
        kind = ("Contactless Payment", "Visa purchase", "Direct debit")[n % 3] if x.amount < 0 else "Bank credit"
        figures = [side and f"£{side}" for side in sides(x.amount)]
        yield [f"{x.date:%d %b %Y}", kind, x.text.upper(), *figures, pounds(x.balance)]


@layout("en")
def british_app_with_local_amounts(month: Month) -> Rows:
    yield cells(
        "Transaction ID|Date|Time|Type|Name|Emoji|Category|Amount|Currency|Local amount|Local currency|"
        "Notes and #tags|Address|Receipt|Description|Category split|Money Out|Money In"
    )
    for n, x in enumerate(month.movements):
        out = x.amount < 0
        local = [round(x.amount * 117 / 100, 2), "EUR"] if out and n % 5 == 1 else [x.amount, "GBP"]
        kind = ["Card payment", x.text, "🛍", "Shopping"] if out else ["Bacs (Direct Credit)", x.text, "", "Income"]
        when = [f"{x.date:%d/%m/%Y}", f"{7 + n // 3:02}:{n * 19 % 60:02}:41"]
        notes = ["#holiday" * (local[1] == "EUR"), "12 Mill Lane" * out, "", f"{x.text.upper():<23}LEEDS    GBR", ""]
        split = [x.amount, ""] if out else ["", x.amount]
        yield [f"tx_0000Aq{n * 7919:06X}Zk", *when, *kind, x.amount, "GBP", *local, *notes, *split]


@layout("en", encoding="utf-8-sig", balances=True)
def payment_service_with_gross_fee_and_net(month: Month) -> Rows:
    yield cells(
        "Date|Time|TimeZone|Name|Type|Status|Currency|Gross|Fee|Net|From Email Address|To Email Address|"
        "Transaction ID|Item Title|Balance|Balance Impact"
    )
    for n, x in enumerate([*month.movements, month.reserved]):
        kind = ["Express Checkout Payment", "Completed", "Debit"]
        emails = ["dana@example.org", "orders@example.com"]
        if x is month.reserved:
            kind = ["General Authorization", "Pending", "Memo"]
        elif x.amount > 0:
            kind, emails = ["Mass Pay Payment", "Completed", "Credit"], emails[::-1]
        figures = [money(x.amount, ".", ","), "0.00", money(x.amount, ".", ",")]
        when = [f"{x.date:%m/%d/%Y}", f"{8 + n // 3:02}:{n % 3 * 17:02}:09", "PST"]
        rest = [f"{n + 11}K{40213 + 97 * n}HB552031L", "", money(x.balance, ".", ","), kind[2]]
        yield [*when, x.text, *kind[:2], "USD", *figures, *emails, *rest]


@layout("en", balances=True)
def australian_with_plus_signs_and_no_header(month: Month) -> Rows:
    for x in reversed(month.movements):
        text = f"{x.text.upper()} GEELONG VI AUS Card xx4417 Value Date: {x.bought:%d/%m/%Y}"
        text = text if x.amount < 0 else f"Direct Credit 128594 {x.text}"
        yield [f"{x.date:%d/%m/%Y}", f"{x.amount:+}", text, f"{x.balance:+}"]


@layout("en", balances=True)
def new_zealand_with_sentences_above(month: Month) -> Rows:
    yield [f"Created date / time : {month.end:%d %B %Y} / 19:42:10"]
    yield ["Bank 12; Branch 3011; Account 0441700-00 (Everyday)"]
    yield [f"From date {month.start:%Y%m%d}"]
    yield [f"To date {month.end:%Y%m%d}"]
    yield [f"Avail Bal : {month.closing + month.reserved.amount} as of {month.end:%Y%m%d}"]
    yield [f"Ledger Balance : {month.closing} as of {month.end:%Y%m%d}"]
    yield cells("Date|Unique Id|Tran Type|Cheque Number|Payee|Memo|Amount")
    yield []
    for n, x in enumerate(month.movements, 1):
        kind, memo = ("EFTPOS", "EFTPOS") if x.amount < 0 else ("D/C", "Wages 00417")
        yield [f"{x.date:%Y/%m/%d}", f"{x.date:%Y%m%d}{n:02}", kind, "", x.text.upper(), memo, x.amount]


@layout("en")
def canadian_with_a_column_for_each_currency(month: Month) -> Rows:
    yield cells("Account Type|Account Number|Transaction Date|Cheque Number|Description 1|Description 2|CAD$|USD$")
    for n, x in enumerate(month.movements):
        kind = f"IDP PURCHASE - {1204 + 313 * n % 8000}" if x.amount < 0 else "PAYROLL DEPOSIT"
        day = f"{x.date.month}/{x.date.day}/{x.date.year}"
        yield ["Chequing", "04417-5012345", day, "", kind, f"{x.text.upper()} ", x.amount, "", ""]


@layout("en", balances=True)
def irish_with_a_balance_a_day(month: Month) -> Rows:
    yield cells(
        "Posted Account| Posted Transactions Date| Description1| Description2| Description3| Debit Amount|"
        " Credit Amount|Balance|Posted Currency|Transaction Type|Local Currency Amount|Local Currency"
    )
    for n, x in enumerate(month.movements):
        texts, local = [f"VDC-{x.text.upper()}" if x.amount < 0 else x.text.upper(), "", ""], [abs(x.amount), "EUR"]
        if x.amount < 0 and n % 6 == 4:
            local = [round(-x.amount * 85 / 100, 2), "GBP"]
            texts[1:] = f"{local[0]} GBP@", "0.850000"
        figures = [*sides(x.amount, ".", ","), x.balance if x.ends_day else "", "EUR"]
        yield ["930000 - 04417123", f"{x.date:%d/%m/%Y}", *texts, *figures, ("Credit", "Debit")[x.amount < 0], *local]


@layout("en", balances=True)
def singaporean_with_references(month: Month) -> Rows:
    yield []
    yield ["Account Details For:", "Harbour Savings Account 120-4-041712"]
    yield ["Statement as at:", f"{month.end:%d %b %Y}"]
    yield ["Available Balance:", month.closing + month.reserved.amount]
    yield ["Ledger Balance:", month.closing]
    yield []
    yield []
    yield cells(
        "Transaction Date|Reference|Debit Amount|Credit Amount|Transaction Ref1|Transaction Ref2|Transaction Ref3"
    )
    yield []
    for x in reversed(month.movements):
        notes = [f"{x.text.upper()} SI NG {x.bought:%d%b}".upper(), "5264-XXXX-XXXX-4417", ""]
        code, notes = ("MST", notes) if x.amount < 0 else ("GR", ["SALA", x.text.upper(), "PAYROLL"])
        yield [f"{x.date:%d %b %Y}", code, *(f" {side}" for side in sides(x.amount)), *notes, ""]


@layout("de", separator=";", encoding="cp1252")
def german_savings_bank_with_mandates(month: Month) -> Rows:
    yield cells(
        "Auftragskonto|Buchungstag|Valutadatum|Buchungstext|Verwendungszweck|Glaeubiger ID|Mandatsreferenz|"
        "Kundenreferenz (End-to-End)|Sammlerreferenz|Lastschrift Ursprungsbetrag|Auslagenersatz Ruecklastschrift|"
        "Beguenstigter/Zahlungspflichtiger|Kontonummer/IBAN|BIC (SWIFT-Code)|Betrag|Waehrung|Info"
    )
    for n, x in enumerate([month.reserved, *reversed(month.movements)]):
        kind = ["KARTENZAHLUNG", f"{x.bought}T12:41 Debitk.1 2028-12", "", ""]
        if x.amount > 0:
            kind = ["GUTSCHR. UEBERWEISUNG", f"Abrechnung {x.date:%m/%Y} Pers.Nr. 0417", "", ""]
        elif n % 3 == 2:
            kind = ["FOLGELASTSCHRIFT", f"Kd.-Nr. 88120 Rechnung {5100 + n}", "DE00ZZZ00000012345", "M-88120-01"]
        dates = [f"{x.date:%d.%m.%y}", f"{x.date:%d.%m.%y}"]
        party = [x.text, "DE00500000000098765432", "LERCDEFFXXX"]
        state = "Umsatz vorgemerkt" if x is month.reserved else "Umsatz gebucht"
        end = [money(x.amount, ","), "EUR", state]
        yield ["DE00120000000004417123", *dates, *kind, f"6512{n:08}", "", "", "", *party, *end]


@layout("nl", separator=";", balances=True)
def dutch_with_af_and_bij(month: Month) -> Rows:
    yield cells(
        "Datum|Naam / Omschrijving|Rekening|Tegenrekening|Code|Af Bij|Bedrag (EUR)|Mutatiesoort|Mededelingen|"
        "Saldo na mutatie|Tag"
    )
    for n, x in enumerate(reversed(month.movements)):
        if x.amount < 0:
            kind, name = ["", "BA", "Af"], "Betaalautomaat"
            note = f"Pasvolgnr: 003 {x.bought:%d-%m-%Y} 13:{n:02} Transactie: P4{n:03}7 Term: CT4471"
        else:
            kind, name = ["NL00REIG0123456789", "OV", "Bij"], "Overschrijving"
            note = f"Naam: {x.text} Omschrijving: Periode {x.date:%m} IBAN: NL00REIG0123456789"
        figures = [money(abs(x.amount), ","), name, f"{note} Valutadatum: {x.date:%d-%m-%Y}", money(x.balance, ",")]
        yield [f"{x.date:%Y%m%d}", x.text, "NL00LARK0004417123", *kind, *figures, ""]


@layout("fr", separator=";", encoding="cp1252", balances=True)
def french_with_line_breaks_in_cells(month: Month) -> Rows:
    yield []
    yield [f"Téléchargement du {month.end:%d/%m/%Y}", ""]
    yield []
    yield ["MME CAMILLE ROUX"]
    yield ["Compte de Dépôt carte n° 04417123001", ""]
    yield [f"Solde au {month.end:%d/%m/%Y} {money(month.closing, ',', ' ')} €"]
    yield []
    yield [f"Liste des opérations du compte entre le {month.start:%d/%m/%Y} et le {month.end:%d/%m/%Y}", ""]
    yield []
    yield cells("Date|Libellé|Débit euros|Crédit euros|")
    for x in reversed(month.movements):
        card = f"PAIEMENT PAR CARTE\nX4417 {x.text} {x.bought:%d/%m}\n\n"
        text = card if x.amount < 0 else f"VIREMENT EN VOTRE FAVEUR\n{x.text}\nREF {x.date:%Y%m}0042\n"
        yield [f"{x.date:%d/%m/%Y}", text, *sides(x.amount, ",", " "), ""]


@layout("de", separator=";", encoding="utf-8-sig", balances=True)
def swiss_with_four_dates(month: Month) -> Rows:
    yield ["Kontonummer:", "0230 00441712.40", ""]
    yield ["IBAN:", "CH00 0000 0230 4417 1240 A", ""]
    yield ["Von:", month.start, ""]
    yield ["Bis:", month.end, ""]
    yield ["Anfangssaldo:", month.opening, ""]
    yield ["Schlusssaldo:", month.closing, ""]
    yield ["Bewertet in:", "CHF", ""]
    yield ["Anzahl Transaktionen in diesem Zeitraum:", month.count, ""]
    yield []
    yield cells(
        "Abschlussdatum|Abschlusszeit|Buchungsdatum|Valutadatum|Währung|Belastung|Gutschrift|Einzelbetrag|Saldo|"
        "Transaktions-Nr.|Beschreibung1|Beschreibung2|Beschreibung3|Fussnoten|"
    )
    for n, x in enumerate(reversed(month.movements)):
        out, code = x.amount < 0, f"9930{n:03}BN{4417000 + 61 * n}"
        figures = [x.amount, ""] if out else ["", x.amount]
        texts = [f"{x.text};8004 Zürich", "Zahlung Debitkarte" if out else "Gutschrift", f"Transaktions-Nr. {code}"]
        yield [x.bought, "12:41:07" * out, x.date, x.bought, "CHF", *figures, "", x.balance, code, *texts, "", ""]


@layout("cs", separator=";", encoding="utf-8-sig", balances=True)
def czech_with_payment_symbols(month: Month) -> Rows:
    yield [f'Výpis č. {month.start.month}/{month.start.year} z účtu "2900441712/0000"']
    yield [f"Období: {month.start:%d.%m.%Y} - {month.end:%d.%m.%Y}"]
    yield [f"Počáteční stav účtu k {month.start:%d.%m.%Y}: {money(month.opening, ',')} CZK"]
    yield [f"Koncový stav účtu k {month.end:%d.%m.%Y}: {money(month.closing, ',')} CZK"]
    yield [f"Suma příjmů: +{money(month.money_in, ',')} CZK"]
    yield [f"Suma výdajů: -{money(month.money_out, ',')} CZK"]
    yield []
    yield cells("ID operace|Datum|Objem|Měna|Protiúčet|Název protiúčtu|Kód banky|KS|VS|SS|Zpráva pro příjemce|Typ")
    for n, x in enumerate(month.movements):
        note = f"Nákup: {x.text}, Brno, CZ, dne {x.bought.day}.{x.bought.month}.{x.bought.year}, částka {-x.amount} CZK"
        rest = ["", "", "", "", "4417", "", note, "Platba kartou"]
        if x.amount > 0:
            rest = ["1234567890", "Brko s.r.o.", "0000", "0138", f"{x.date:%Y%m}", "", x.text, "Bezhotovostní příjem"]
        yield [26104417000 + 1733 * n, f"{x.date:%d.%m.%Y}", money(x.amount, ",").removesuffix(",00"), "CZK", *rest]


@layout("da", separator=";", encoding="cp1252", balances=True)
def danish_with_a_waiting_row(month: Month) -> Rows:
    yield cells("Dato|Kategori|Underkategori|Tekst|Beløb|Saldo|Status|Afstemt")
    for x in [*month.movements, month.reserved]:
        kinds = ["Dagligvarer", "Øvrige indkøb"] if x.amount < 0 else ["Indtægter", "Løn"]
        state = ["", "Venter"] if x is month.reserved else [money(x.balance, ",", "."), "Udført"]
        yield [f"{x.date:%d.%m.%Y}", *kinds, f"{x.text} ))))", money(x.amount, ",", "."), *state, "Nej"]


@layout("es", encoding="cp1252", balances=True)
def mexican_with_spanish_month_names(month: Month) -> Rows:
    names = cells("Ene|Feb|Mar|Abr|May|Jun|Jul|Ago|Sep|Oct|Nov|Dic")

    def day(date: dt.date) -> str:
        return f"{date:%d}/{names[date.month - 1]}/{date:%Y}"

    def pesos(value: Decimal) -> str:
        return f"{'-' * (value < 0)}${abs(value):,}"

    yield cells("Consulta de movimientos|||||")
    yield cells("Cuenta de cheques M.N.|****4417||||")
    yield ["Periodo", f"Del {day(month.start)} al {day(month.end)}", "", "", "", ""]
    yield [""] * 6
    yield cells("FECHA|CONCEPTO|REFERENCIA|RETIRO|DEPÓSITO|SALDO")
    for n, x in enumerate(month.movements):
        text = f"COMPRA {x.text} RFC PEN 950412AB1" if x.amount < 0 else f"SPEI RECIBIDO {x.text}"
        figures = [side and f"${side}" for side in sides(x.amount, ".", ",")]
        yield [day(x.date), text.upper(), f"{830417 + 211 * n:010}", *figures, pesos(x.balance)]
    yield ["", "TOTALES", "", pesos(month.money_out), pesos(month.money_in), ""]
    yield cells("Este documento es informativo y no es un comprobante fiscal.|||||")


@layout("pt", separator=";", card=True)
def brazilian_card_with_dollars_and_reais(month: Month) -> Rows:
    yield cells(
        "Data de Compra|Nome no Cartão|Final do Cartão|Categoria|Descrição|Parcela|Valor (em US$)|Cotação (em R$)|"
        "Valor (em R$)"
    )
    for n, x in enumerate(month.movements):
        dollars = [round(-x.amount / Decimal("5.62"), 2), "5.62"] if x.amount < 0 and n % 6 == 2 else [0, 0]
        kind, part = ("Varejo", "1/3" if n % 7 == 3 else "Única") if x.amount < 0 else ("-", "Única")
        yield [f"{x.date:%d/%m/%Y}", "ANA P SOUZA", "4417", kind, x.text.upper(), part, *dollars, -x.amount]


@layout("ko", encoding="cp949", balances=True, decimals=0)
def korean_with_zeros_and_a_sum(month: Month) -> Rows:
    yield ["거래내역조회"]
    yield ["계좌번호", "441702-04-123456", "", "총잔액", money(month.closing, ".", ",")]
    yield ["조회기간", f"{month.start:%Y.%m.%d} ~ {month.end:%Y.%m.%d}"]
    yield []
    yield cells("거래일시|적요|보낸분/받는분|송금메모|출금액|입금액|잔액|거래점|구분")
    for n, x in reversed(list(enumerate(month.movements))):
        when, kind = f"{x.date:%Y.%m.%d} {8 + n // 3:02}:{n % 3 * 19:02}:33", "체크카드" if x.amount < 0 else "급여입금"
        yield [when, kind, x.text, "", *sides(x.amount, ".", ",", "0"), money(x.balance, ".", ","), "종로", ""]
    yield ["", "", "", "합계", money(month.money_out, ".", ","), money(month.money_in, ".", ","), "", "", ""]


@layout("ja", encoding="cp932", balances=True, decimals=0)
def japanese_with_money_in_first(month: Month) -> Rows:
    yield ["お客さま口座情報"]
    yield ["現在高：", money(month.closing, ".", ","), "円"]
    yield [f"出力日時：令和 {month.end.year - 2018:02} 年 {month.end:%m} 月 {month.end:%d} 日 19 時 42 分"]
    yield ["お客さま口座番号：10170-04417121"]
    yield [f"照会対象：{month.start:%Y年%m月%d日}～{month.end:%Y年%m月%d日}"]
    yield [f"明細件数：{month.count}"]
    yield cells("取引日|入出金明細ＩＤ|受入金額（円）|払出金額（円）|詳細１|詳細２|現在（貸付）高|")
    for n, x in enumerate(month.movements, 1):
        kind = "自払" if x.amount < 0 else "振込"
        yield [f"{x.date:%Y%m%d}", f"{x.date:%Y%m%d}{n:07}", *sides(x.amount)[::-1], kind, x.text, x.balance, ""]
