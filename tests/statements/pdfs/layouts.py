"""Invented layouts of statements. `generator.py` says how to add one."""

import datetime as dt
from dataclasses import dataclass

from tests.statements.pdfs.abroad import ABROAD
from tests.statements.pdfs.cluttered import CLUTTERED
from tests.statements.pdfs.generator import Layout, number
from tests.statements.pdfs.summed_up import SUMMED_UP
from tests.statements.pdfs.worldwide import WORLDWIDE

# The title, the account, the headers (date, text, amount, out, in, balance), opening, closing, carried, total
WORDS = {
    "en": "Statement|Account number|Date|Description|Amount|Paid out|Paid in|Balance|Opening balance|Closing balance|"
    "Balance carried forward|Total",
    "de": "Kontoauszug|Kontonummer|Datum|Vorgang|Betrag|Soll|Haben|Saldo|Alter Kontostand|Neuer Kontostand|"
    "Übertrag|Summe",
    "fr": "Relevé de compte|Compte|Date|Libellé|Montant|Débit|Crédit|Solde|Ancien solde|Nouveau solde|Report|Total",
    "es": "Extracto|Cuenta|Fecha|Concepto|Importe|Cargos|Abonos|Saldo|Saldo anterior|Saldo final|Suma y sigue|Total",
    "it": "Estratto conto|Conto|Data|Descrizione|Importo|Uscite|Entrate|Saldo|Saldo iniziale|Saldo finale|"
    "Riporto|Totale",
    "nl": "Afschrift|Rekening|Datum|Omschrijving|Bedrag|Af|Bij|Saldo|Vorig saldo|Nieuw saldo|Transport|Totaal",
    "pt": "Extrato|Conta|Data|Histórico|Valor|Débito|Crédito|Saldo|Saldo anterior|Saldo final|A transportar|Total",
    "sv": "Kontoutdrag|Konto|Datum|Text|Belopp|Uttag|Insättning|Saldo|Ingående saldo|Utgående saldo|Transport|Summa",
    "ja": "取引明細|口座番号|日付|摘要|金額|出金|入金|残高|前月繰越|残高|繰越|合計",
    "zh": "对账单|账号|交易日期|摘要|金额|支出|收入|余额|期初余额|期末余额|承前|合计",
    # The vocabulary has no Welsh.
    "cy": "Cyfriflen|Rhif|Dyddiad|Manylion|Swm|Allan|Mewn|Gweddill|Gweddill agor|Gweddill cau|Cario ymlaen|Cyfanswm",
}


@dataclass(frozen=True)
class Table:
    """Draws a statement that is a single table."""

    language: str = "en"
    date: str = "%d %b %Y"
    full_date: str = ""  # for the period, where `date` has no year
    marks: str = ",."
    signs: str = "-{}|{}"
    balance_signs: str = "-{}|{}"
    sides: str = ""  # "out in" or "in out" for two columns of amounts
    empty: str = ""  # fills the column of the other side
    running: str = "each"  # each, daily or none
    ends: str = "rows"  # rows, summary, across, totals or none
    owed: bool = False  # purchases and debts are positive
    value_date: bool = False
    date_once: bool = False
    newest_first: bool = False
    wrapped: str = ""  # the text has more rows, and the amount stands on the "first" or the "last"
    header: str = "each"  # on each page, the first or none
    carries: bool = False
    watermark: bool = False
    left: bool = False  # amounts are aligned at the left

    def __call__(self, sheet, month):
        title, account, *_, opening, closing, _, total = WORDS[self.language].split("|")
        full = self.full_date or self.date
        sheet.put(40, 40, f"Juniper Bank  {title}", 14)
        sheet.row((40, f"{month.start:{full}} - {month.end:{full}}"), (380, f"{account}: {month.number}"))
        ends = [(opening, self._balance(month.opening)), (closing, self._balance(month.closing))]
        if self.ends == "summary":
            for label, value in ends:
                sheet.row((40, label), (-220, value))
        if self.ends == "across":
            sheet.row((-140, opening), (-300, closing), space=3)
            sheet.row((-140, ends[0][1]), (-300, ends[1][1]))
        ends = ends[::-1] if self.newest_first else ends
        self._top(sheet, first=True)
        sheet.on_new_page = lambda: self._top(sheet)
        if self.ends == "rows":
            sheet.row((150, ends[0][0]), (self._x(555), ends[0][1]))
        self._moves(sheet, month.moves[::-1] if self.newest_first else month.moves, month)
        if self.ends == "totals":
            sums = {"out": month.total(lambda m: m.amount < 0), "in": month.total(lambda m: m.amount > 0)}
            cells = [(x, number(abs(sums[side]), self.marks)) for x, side in self._sides()]
            sheet.row((150, total), *cells)
        if self.ends == "rows":
            sheet.row((150, ends[1][0]), (self._x(555), ends[1][1]))

    def _x(self, right):
        return right - 55 if self.left else -right

    def _sides(self):
        return list(zip((self._x(410), self._x(480)), self.sides.split(), strict=False))

    def _amount_x(self):
        return self._x(555 if self.running == "none" else 470)

    def _balance(self, value):
        return number(-value if self.owed else value, self.marks, self.balance_signs)

    def _top(self, sheet, first=False):
        date, text, amount, out, into, balance = WORDS[self.language].split("|")[2:8]
        if self.watermark:
            sheet.put(120, 520, "COPY 2024 NOT AN ORIGINAL", 30, 45)
        if self.header == "each" or (first and self.header == "first"):
            sides = [(x, out if side == "out" else into) for x, side in self._sides()] or [(self._amount_x(), amount)]
            last = (self._x(555), balance * (self.running != "none"))
            sheet.row((40, date), (98, "Valuta" * self.value_date), (150, text), *sides, last, space=3)

    def _moves(self, sheet, moves, month):
        day_ends = {move.date: move.balance for move in month.true_moves}
        for index, move in enumerate(moves):
            if self.carries and sheet.y > 730:
                carried = (150, WORDS[self.language].split("|")[10]), (-555, self._balance(move.balance - move.amount))
                sheet.row(*carried)
                sheet.new_page()
                sheet.row(*carried)
            if self.wrapped and sheet.y > 730:
                sheet.new_page()
            same_day = index and moves[index - 1].date == move.date
            ends_day = day_ends[move.date] == move.balance
            dates = [(40, "" if self.date_once and same_day else f"{move.date:{self.date}}")]
            dates += [(98, f"{move.date + dt.timedelta(1):{self.date}}" * self.value_date)]
            size, side = number(abs(move.amount), self.marks), "in" if move.amount > 0 else "out"
            signed = number(-move.amount if self.owed else move.amount, self.marks, self.signs)
            figures = [(x, size if its == side else self.empty) for x, its in self._sides()]
            figures = figures or [(self._amount_x(), signed)]
            if self.running == "each" or (self.running == "daily" and ends_day):
                figures.append((self._x(555), self._balance(move.balance)))
            sheet.row(*dates, (150, move.text), *([] if self.wrapped == "last" else figures))
            if self.wrapped:
                sheet.row((150, f"Ref 77{index} USD {number(abs(move.amount) * 2, self.marks)} rate"), space=1.15)
                sheet.row((150, f"{move.date:%d.%m.} terminal 4"), *(figures * (self.wrapped == "last")), space=1.15)


@dataclass(frozen=True)
class Sections:
    """Draws a section for each sign, with amounts that have none, and lists of cheques and daily balances."""

    headings: tuple[str, str] = ("Deposits and additions", "Withdrawals")
    cheques: str = ""  # their list has the "only" copy, or a "repeat"
    daily: bool = False
    card: bool = False

    def __call__(self, sheet, month):
        sign = -1 if self.card else 1
        sheet.row((40, "Juniper Bank statement"), (350, f"{month.start:%B %d, %Y} through {month.end:%B %d, %Y}"))
        sheet.row((40, f"Account Number: {month.number}"))
        sheet.row((40, "Previous Balance"), (-250, number(sign * month.opening, signs="-${}|${}")), space=3)
        sheet.row((40, "New Balance"), (-250, number(sign * month.closing, signs="-${}|${}")))
        if self.card:
            sheet.row(
                (40, "Minimum Payment Due"), (-250, "$25.00"), (320, "Previous balance of points"), (-550, "1,204")
            )
        listed = self.cheques == "only"
        wanted = (lambda m: m.amount > 0, lambda m: m.amount < 0 and not (listed and m.cheque))
        for heading, belongs in zip(self.headings, wanted, strict=True):
            sheet.row((40, heading), space=3)
            sheet.row((40, "Date"), (100, "Description"), (-550, "Amount"))
            for move in filter(belongs, month.moves):
                sheet.row((40, f"{move.date:%m/%d}"), (100, move.text), (-550, number(abs(move.amount))))
            sheet.row((40, f"Total {heading}"), (-550, f"${number(abs(month.total(belongs)))}"))
        if self.cheques:
            cheques = [(m.cheque, f"{m.date:%m/%d}", number(-m.amount)) for m in month.moves if m.cheque]
            self._side_by_side(sheet, "Checks paid", ("Check", "Date", "Amount"), cheques)
        if self.daily:
            days = {move.date: move.balance for move in month.true_moves}
            cells = [("", f"{day:%m/%d}", number(balance)) for day, balance in days.items()]
            self._side_by_side(sheet, "Daily ending balance", ("", "Date", "Amount"), cells)

    @staticmethod
    def _side_by_side(sheet, heading, header, items):
        sheet.row((40, heading), space=3)
        for three in [[header] * 3, *(items[start : start + 3] for start in range(0, len(items), 3))]:
            places = [(40 + 180 * n, 85 + 180 * n, -190 - 180 * n) for n in range(3)]
            sheet.row(*(cell for xs, item in zip(places, three, strict=False) for cell in zip(xs, item, strict=True)))


def days_as_headings(sheet, month):
    sheet.row((40, "Account statement"), (-550, f"{month.start:%d %B %Y} - {month.end:%d %B %Y}"))
    sheet.row((40, "Previous balance"), (-550, number(month.opening, signs="-{} €|{} €")))
    sheet.row((40, "New balance"), (-550, number(month.closing, signs="-{} €|{} €")))
    day = None
    for move in month.moves:
        if move.date != day:
            sheet.row((40, f"{(day := move.date):%A, %d %B %Y}"), space=2.5)
        sheet.row((40, move.text), (-550, number(move.amount, signs="-{} €|+{} €")))


def text_first(sheet, month):
    sheet.row((40, f"Statement of account {month.number}"), (350, f"{month.start:%b %d, %Y} to {month.end:%b %d, %Y}"))
    sheet.row((40, "Description"), (-300, "Withdrawals"), (-380, "Deposits"), (410, "Date"), (-550, "Balance"), space=3)
    sheet.row(
        (40, "Starting balance"), (410, f"{month.start:%b%d}".upper()), (-550, number(month.opening, signs="{}OD|{}"))
    )
    for move in month.moves:
        size, balance = number(abs(move.amount)), number(move.balance, signs="{}OD|{}")
        sheet.row(
            (40, move.text),
            (-380 if move.amount > 0 else -300, size),
            (410, f"{move.date:%b%d}".upper()),
            (-550, balance),
        )
    sheet.row((40, "Closing balance"), (-550, number(month.closing, signs="{}OD|{}")))


def balances_in_the_side_columns(sheet, month):
    def balance(day, value):
        label = f"SOLDE {'CREDITEUR' if value >= 0 else 'DEBITEUR'} AU {day:%d.%m.%Y}"
        sheet.row((100, label), (-550 if value >= 0 else -460, number(abs(value), " ,")))

    sheet.row((40, f"Relevé de compte du {month.start:%d.%m.%Y} au {month.end:%d.%m.%Y}"))
    sheet.row((40, "Date"), (100, "Nature des opérations"), (330, "Valeur"), (-460, "Débit"), (-550, "Crédit"), space=3)
    balance(month.start - dt.timedelta(1), month.opening)
    for move in month.moves:
        day = f"{move.date:%d.%m}"
        sheet.row(
            (40, day), (100, move.text), (330, day), (-550 if move.amount > 0 else -460, number(abs(move.amount), " ,"))
        )
    sums = [number(abs(month.total(lambda m, side=side: m.amount * side > 0)), " ,") for side in (-1, 1)]
    sheet.row((100, "TOTAL DES OPERATIONS"), (-460, sums[0]), (-550, sums[1]))
    balance(month.end, month.closing)


def with_pending_rows(sheet, month):
    Table(sides="out in", ends="summary")(sheet, month)
    sheet.on_new_page = None
    sheet.row((40, "Pending transactions"), space=3)
    sheet.row((40, f"{month.end:%d %b %Y}"), (150, "Hotel deposit"), (-410, "80.00"))


def typewritten(sheet, month):
    sheet.row((40, f"STATEMENT OF ACCOUNT {month.number}      {month.start:%m/%d/%y} THRU {month.end:%m/%d/%y}"))
    sheet.row((40, f"{'DATE':<7}{'DESCRIPTION':<36}{'AMOUNT':>14}{'BALANCE':>14}"), space=3)
    sheet.row(
        (40, f"{month.start:%m/%d}  {'BEGINNING BALANCE':.<36}{'':>14}{number(month.opening, signs='{}-|{} '):>14}")
    )
    for move in month.moves:
        amount, balance = (number(value, signs="{}-|{} ") for value in (move.amount, move.balance))
        sheet.row((40, f"{move.date:%m/%d}  {move.text.upper():<36}{amount:>14}{balance:>14}"), space=1.2)
    sheet.row((40, f"{month.end:%m/%d}  {'ENDING BALANCE':.<36}{'':>14}{number(month.closing, signs='{}-|{} '):>14}"))


_US, _DOTS, _SLASHES = "%m/%d/%Y", "%d.%m.%Y", "%d/%m/%Y"
_CARD = {"running": "none", "ends": "summary", "owed": True}
LAYOUTS = [
    Layout("signed", Table()),
    Layout("two columns", Table(sides="out in", watermark=True), font="Times"),
    Layout(
        "a date and a balance a day", Table("en", "%d %b", "%d %B %Y", sides="out in", running="daily", date_once=True)
    ),
    Layout(
        "amount on the last row", Table("en", "%d %b %y", sides="out in", wrapped="last", date_once=True, carries=True)
    ),
    Layout("zeros in the empty column", Table("en", _US, sides="in out", empty="0.00", ends="across", header="first")),
    Layout("signs only in the balance", Table("en", "%d-%b-%Y", signs="{}|{}", ends="summary")),
    Layout("CR and DR", Table("en", "%d-%m-%Y", signs="{} Dr|{} Cr", balance_signs="{} Dr|{} Cr", watermark=True)),
    Layout("newest first", Table("en", "%Y-%m-%d", newest_first=True, signs="-£{}|+£{}", left=True)),
    Layout("totals alone", Table("en", "%b %d, %Y", sides="out in", running="none", ends="totals")),
    Layout("a running balance alone", Table(sides="out in", ends="none", empty="-"), opens=False, closes=False),
    Layout("three months", Table("en", "%d %b", "%d %b %Y", sides="out in", ends="summary"), months=3),
    Layout("two accounts", Table("en", _US, signs="({})|{}", balance_signs="({})|{}"), accounts=2),
    Layout(
        "German, S and H",
        Table("de", "%d.%m.", _DOTS, ".,", "{} S|{} H", "{} S|{} H", running="none", value_date=True, carries=True),
    ),
    Layout(
        "German, trailing signs", Table("de", _DOTS, "", ".,", "{}-|{}+", "{}-|{}+", running="none", wrapped="first")
    ),
    Layout("Swiss", Table("de", "%d.%m.%y", marks="'.", sides="out in", value_date=True, carries=True)),
    Layout("French", Table("fr", "%d/%m", _SLASHES, " ,", sides="out in", running="none", ends="summary")),
    Layout("French, balances in the side columns", balances_in_the_side_columns),
    Layout(
        "Spanish", Table("es", _SLASHES, "", ".,", "-{} €|{} €", value_date=True, newest_first=True, ends="summary")
    ),
    Layout("Italian", Table("it", "%d/%m/%y", marks=".,", sides="out in", running="none", ends="across"), font="Times"),
    Layout("Dutch", Table("nl", "%d-%m-%Y", "", ".,", "- {}|+ {}", running="none", ends="across", wrapped="first")),
    Layout("Brazilian", Table("pt", _SLASHES, "", ".,", "{} D|{} C", "{} D|{} C", running="daily", date_once=True)),
    Layout("Swedish", Table("sv", "%Y-%m-%d", marks=" ,", header="none"), font="Courier"),
    Layout("Chilean", Table("es", _SLASHES, marks=".,", sides="out in"), cents=False),
    Layout("Japanese", Table("ja", "%Y年%m月%d日", sides="out in"), cents=False, font="HeiseiMin-W3"),
    Layout("Chinese", Table("zh", "%Y%m%d", "%Y-%m-%d", ends="summary"), font="STSong-Light"),
    Layout("an unknown language", Table("cy", _SLASHES, sides="in out")),
    Layout("sections", Sections(daily=True)),
    Layout("sections with cheques", Sections(cheques="only", daily=True), font="Times"),
    Layout("sections with repeated cheques", Sections(cheques="repeat"), accounts=2),
    Layout("card in sections", Sections(("Payments", "Purchases"), card=True), card=True),
    Layout("card, purchases positive", Table("en", "%m/%d", _US, signs="-${}|${}", **_CARD), card=True),
    Layout(
        "card with CR", Table("en", "%d %b", "%d %b %Y", signs="{} CR|{}", balance_signs="{} CR|{}", **_CARD), card=True
    ),
    Layout("days as headings", days_as_headings),
    Layout("text before the date", text_first),
    Layout("pending rows", with_pending_rows),
    Layout("typewritten", typewritten, font="Courier"),
    *CLUTTERED,
    *ABROAD,
    *WORLDWIDE,
    *SUMMED_UP,
]
