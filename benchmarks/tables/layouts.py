"""The layouts that the reader was developed on."""

from benchmarks.tables.month import Month, Rows, layout, money, sides


@layout("en")
def plain(month: Month) -> Rows:
    yield ["Date", "Description", "Amount"]
    yield from ([x.date, x.text, x.amount] for x in month.movements)


@layout("en", balances=True)
def summary_above(month: Month) -> Rows:
    yield ["Description", "", "Summary Amt."]
    yield [f"Beginning balance as of {month.start:%m/%d/%Y}", "", money(month.opening, ".", ",")]
    yield ["Total credits", "", money(month.money_in, ".", ",")]
    yield ["Total debits", "", money(-month.money_out, ".", ",")]
    yield [f"Ending balance as of {month.end:%m/%d/%Y}", "", money(month.closing, ".", ",")]
    yield []
    yield ["Date", "Description", "Amount", "Running Bal."]
    yield from ([f"{x.date:%m/%d/%Y}", x.text, money(x.amount, ".", ","), x.balance] for x in month.movements)


@layout("en", balances=True)
def date_and_balance_once_a_day(month: Month) -> Rows:
    yield ["Date", "Details", "Paid out", "Paid in", "Balance"]
    yield [f"{month.start:%d %b %Y}", "Balance brought forward", "", "", month.opening]
    day = None
    for x in month.movements:
        yield [f"{x.date:%d %b %Y}" if x.date != day else "", x.text, *sides(x.amount), x.balance if x.ends_day else ""]
        day = x.date
    yield [f"{month.end:%d %b %Y}", "Balance carried forward", "", "", month.closing]


@layout("en", card=True)
def card_with_positive_purchases(month: Month) -> Rows:
    yield ["Trans. Date", "Post Date", "Description", "Amount", "Category"]
    yield from ([f"{x.bought:%m/%d/%Y}", f"{x.date:%m/%d/%Y}", x.text, -x.amount, "Other"] for x in month.movements)


@layout("en", card=True, balances=True)
def card_with_credit_marks(month: Month) -> Rows:
    yield ["Previous balance", -month.opening]
    yield ["New balance", -month.closing]
    yield ["Date", "Merchant", "Amount"]
    for x in month.movements:
        yield [f"{x.date:%d/%m/%Y}", x.text, f"{abs(x.amount)}{' CR' if x.amount > 0 else ''}"]


@layout("en", balances=True)
def totals_and_count_below(month: Month) -> Rows:
    yield ["Posted", "Payee", "Withdrawals", "Deposits"]
    yield from ([x.date, x.text, *sides(x.amount, empty="0.00")] for x in month.movements)
    yield ["Total", "", month.money_out, month.money_in]
    yield ["Number of transactions", month.count]


@layout("en", balances=True)
def wallet_with_other_funds(month: Month) -> Rows:
    yield ["Opening balance", month.opening]
    yield ["Closing balance", month.closing]
    yield ["Date", "Note", "Amount", "Paid with"]
    yield from ([x.date, x.text, x.amount, "Wallet" if x.amount < 0 else ""] for x in month.movements)
    yield [month.reserved.date, month.reserved.text, month.reserved.amount, "Linked card"]


@layout("en")
def no_header(month: Month) -> Rows:
    yield from ([f"{x.date:%m/%d/%Y}", x.amount, "*", "", x.text] for x in reversed(month.movements))


@layout("en", separator="\t", encoding="utf-16", balances=True)
def brackets_and_wrapped_text(month: Month) -> Rows:
    yield ["Date", "Narrative", "Amount", "Balance"]
    for x in month.movements:
        yield [f"{x.date:%b %d, %Y}", x.text, f"(${-x.amount:,})" if x.amount < 0 else f"${x.amount:,}", x.balance]
        yield ["", "Ref 7731", "", ""]


@layout("en", balances=True)
def unsigned_with_balance(month: Month) -> Rows:
    yield ["Date", "Particulars", "Amount", "Balance"]
    yield [month.start, "Opening balance", "", month.opening]
    yield from ([x.date, x.text, abs(x.amount), x.balance] for x in month.movements)


@layout("de", separator=";", encoding="cp1252", balances=True)
def soll_haben(month: Month) -> Rows:
    def row(date: str, other: str, text: str, number: object) -> list[object]:
        return [date, other, text, "EUR", str(number).lstrip("-").replace(".", ","), "S" if "-" in str(number) else "H"]

    yield ["Buchungstag", "Valuta", "Verwendungszweck", "Währung", "Umsatz", ""]
    yield from (row(f"{x.date:%d.%m.%Y}", f"{x.bought:%d.%m.%Y}", x.text, x.amount) for x in reversed(month.movements))
    yield row(f"{month.start:%d.%m.%Y}", "", "Anfangssaldo", month.opening)
    yield row(f"{month.end:%d.%m.%Y}", "", "Endsaldo", month.closing)


@layout("de", separator=";", encoding="utf-8-sig")
def status_column(month: Month) -> Rows:
    yield ["Buchungsdatum", "Status", "Zahlungsempfänger", "Betrag (€)"]
    for x in (month.reserved, *reversed(month.movements)):
        yield [f"{x.date:%d.%m.%y}", "Vorgemerkt" if x is month.reserved else "Gebucht", x.text, money(x.amount, ",")]


@layout("fr", separator=";", encoding="cp1252", balances=True)
def debit_credit_with_spaces(month: Month) -> Rows:
    yield [f"Solde initial au {month.start:%d/%m/%Y}", money(month.opening, ",", "\xa0")]
    yield ["Date", "Libellé", "Débit euros", "Crédit euros"]
    yield from ([f"{x.date:%d/%m/%Y}", x.text, *sides(x.amount, ",", "\xa0")] for x in month.movements)
    yield [f"Solde final au {month.end:%d/%m/%Y}", money(month.closing, ",", "\xa0")]


@layout("es", separator=";", encoding="cp1252", balances=True)
def value_date_first(month: Month) -> Rows:
    yield ["Fecha valor", "Fecha contable", "Concepto", "Saldo", "Importe"]
    for x in reversed(month.movements):
        yield [f"{x.bought:%d/%m/%Y}", f"{x.date:%d/%m/%Y}", x.text, money(x.balance, ",", "."), money(x.amount, ",")]


@layout("pt", encoding="cp1252", balances=True)
def balance_rows_among_lines(month: Month) -> Rows:
    yield ["Data", "Histórico", "Valor"]
    yield [f"{month.start:%d/%m/%Y}", "Saldo Anterior", month.opening]
    for x in month.movements:
        yield [f"{x.date:%d/%m/%Y}", x.text, x.amount]
        if x.ends_day:
            yield [f"{x.date:%d/%m/%Y}", "Saldo do dia", x.balance]
    yield [f"{month.end:%d/%m/%Y}", "Saldo final", month.closing]


@layout("sv", balances=True)
def reserved_row_without_balance(month: Month) -> Rows:
    yield ["Datum", "Transaktion", "Belopp", "Saldo"]
    yield [month.reserved.date, f"Prel. {month.reserved.text}", money(month.reserved.amount, ","), ""]
    yield from ([x.date, x.text, money(x.amount, ","), money(x.balance, ",", ".")] for x in reversed(month.movements))


@layout("pl", separator=";", encoding="cp1250", balances=True)
def currency_in_cells(month: Month) -> Rows:
    yield ["#Saldo początkowe", f"{money(month.opening, ',', ' ')} PLN"]
    yield ["#Data księgowania", "#Opis operacji", "#Kwota", "#Saldo po operacji"]
    for x in month.movements:
        yield [x.date, x.text, f"{money(x.amount, ',', ' ')} PLN", f"{money(x.balance, ',', ' ')} PLN"]
    yield ["", "", "#Saldo końcowe", f"{money(month.closing, ',', ' ')} PLN"]


@layout("ru", separator=";", encoding="cp1251", balances=True)
def turnover_below(month: Month) -> Rows:
    yield ["Дата", "Описание", "Расход", "Приход"]
    yield from ([f"{x.date:%d.%m.%Y}", x.text, *sides(x.amount, ",")] for x in month.movements)
    yield ["Итого", "", money(month.money_out, ","), money(month.money_in, ",")]


@layout("ja", encoding="cp932", balances=True, decimals=0)
def era_dates(month: Month) -> Rows:
    yield ["年月日", "お引出し", "お預入れ", "お取り扱い内容", "残高"]
    yield from (
        [f"R{x.date.year - 2018:02}.{x.date:%m.%d}", *sides(x.amount), x.text, x.balance] for x in month.movements
    )


@layout("zh", encoding="gb18030")
def side_in_a_column(month: Month) -> Rows:
    yield ["交易时间", "交易对方", "收/支", "金额(元)"]
    for x in reversed(month.movements):
        yield [f"{x.date} 12:30:05", x.text, "支出" if x.amount < 0 else "收入", f"¥{abs(x.amount)}"]


@layout("sw", balances=True)
def unknown_headers_with_balance(month: Month) -> Rows:
    yield ["Tarehe", "Maelezo", "Salio", "Kutoa", "Kuweka"]
    yield from ([f"{x.date:%d/%m/%Y}", x.text, x.balance, *sides(x.amount)] for x in month.movements)


@layout("cy", balances=True)
def unknown_status_that_the_balance_passes_over(month: Month) -> Rows:
    yield ["Dyddiad", "Manylion", "Cyflwr", "Swm", "Gweddill"]
    for x in (*month.movements, month.reserved):
        yield [x.date, x.text, "Yn aros" if x is month.reserved else "Wedi talu", x.amount, x.balance]


@layout("eu", separator=";")
def unknown_status_and_no_balance(month: Month) -> Rows:
    yield ["Data", "Kontzeptua", "Egoera", "Importe"]
    for x in (*month.movements, month.reserved):
        yield [f"{x.date:%Y/%m/%d}", x.text, "Zain" if x is month.reserved else "Eginda", money(x.amount, ",")]


@layout("en", balances=True)
def foreign_amount_beside_the_booked(month: Month) -> Rows:
    yield ["Opening balance", month.opening]
    yield ["Date", "Description", "Amount", "Debited to you"]
    yield from ([x.date, x.text, round(x.amount * 9 / 8, 2), x.amount] for x in month.movements)
    yield ["Closing balance", month.closing]
