"""Layouts whose summaries, day totals or pairs of tables have to be understood by their arithmetic and their places."""

from itertools import zip_longest

from tests.statements.pdfs.furniture import across, block, box, ends_day, money_in, money_out, sides, style, sums
from tests.statements.pdfs.generator import Layout, number

_COMMA = style(".,")


def _period(sheet, month, title):
    block(sheet, 40, sheet.y, f"{title}|{month.start:%d.%m.%Y} - {month.end:%d.%m.%Y}")


def card(labels, header, *, stacked=False, debt="-{}|{}", line="-{}|{}"):
    """A card's summary has the opening balance, the payments, the purchases and the closing balance."""

    def draw(sheet, month):
        out, into = sums(month)
        _period(sheet, month, f"Visa **** {month.number[4:]}")
        opening, closing = (number(-end, ".,", debt) for end in (month.opening, month.closing))
        figures = (opening, _COMMA(into), _COMMA(out), closing)
        if stacked:
            box(sheet, 300, -550, sheet.y + 30, labels, *figures)
        else:
            across(sheet, (-130, -270, -410, -550), labels, *figures)
        sheet.row(*zip((40, 120, -550), header.split("|"), strict=True), space=4)
        for move in month.moves:
            text = "Bankas" if money_in(move) else move.text
            sheet.row((40, f"{move.date:%d.%m.%Y}"), (120, text), (-550, number(-move.amount, ".,", line)))

    return draw


def card_in_sections(sheet, month):
    """The totals of the two sides differ by the sum of the lines, just as the balances do."""
    out, into = sums(month)
    _period(sheet, month, "Cerdyn")
    figures = map(_COMMA, (-month.opening, into, out, -month.closing))
    across(sheet, (-130, -270, -410, -550), "Blaenorol|Taliadau|Pryniadau|Dyledus", *figures)
    sheet.row((40, "Dyddiad"), (120, "Manylion"), (-550, "Swm"), space=4)
    for heading, wanted in (("Taliadau", money_in), ("Pryniadau", money_out)):
        sheet.row((40, heading), space=2.5)
        for move in filter(wanted, month.moves):
            sheet.row((40, f"{move.date:%d.%m.%Y}"), (120, move.text), (-550, _COMMA(-move.amount)))
        sheet.row((120, "Cyfanswm"), (-550, _COMMA(-month.total(wanted))))


def summary_in_unknown_words(sheet, month):
    out, into = sums(month)
    _period(sheet, month, "Cyfriflen")
    figures = map(number, (month.opening, out, into, month.closing))
    across(sheet, (-130, -270, -410, -550), "Agoriadol|Taliadau|Derbyniadau|Terfynol", *figures)
    sheet.row((40, "Dyddiad"), (120, "Manylion"), (-400, "Allan"), (-470, "Mewn"), (-550, "Gweddill"), space=4)
    for move in month.moves:
        balance = number(move.balance) * ends_day(month, move)
        sheet.row(
            *zip((40, 120, -400, -470, -550), (f"{move.date:%d.%m.%Y}", move.text, *sides(move), balance), strict=True)
        )


def day_totals(label, *, newest_first=False, dated_lines=False, balances=False):
    """Each day is headed by its net total, or by its last balance."""

    def draw(sheet, month):
        _period(sheet, month, "Account statement")
        box(
            sheet,
            300,
            -550,
            sheet.y + 30,
            "Opening balance|Closing balance",
            number(month.opening),
            number(month.closing),
        )
        sheet.y += 20
        step = -1 if newest_first else 1
        for date, balance in list({move.date: move.balance for move in month.true_moves}.items())[::step]:
            figure = balance if balances else month.total(lambda move, date=date: move.date == date)
            sheet.row((40, f"{date:%d %b %Y}"), (130, label), (-550, number(figure)), space=2.4)
            for move in [move for move in month.moves if move.date == date][::step]:
                sheet.row((50, f"{date:%d %b %Y}" * dated_lines), (130, move.text), (-550, number(move.amount)))

    return draw


def side_by_side(headings, headers, *, repeated=True, totals=True):
    """Money in stands to the left of money out. The headings, the headers or both say so."""

    def draw(sheet, month):
        def row(left, right, space=1.6):
            sheet.row(
                *zip((40, 80, -280), left, strict=False), *zip((315, 355, -555), right, strict=False), space=space
            )

        def head():
            if headings:
                row(*([heading] for heading in headings), 3)
            row(*(header.split("|") for header in headers), 1.6 if headings else 3)

        def cells(wanted):
            return [(f"{m.date:%m/%d}", m.text, number(abs(m.amount))) for m in month.moves if wanted(m)]

        block(sheet, 40, sheet.y, f"Account statement|{month.start:%B %d, %Y} through {month.end:%B %d, %Y}")
        sheet.row((40, "Beginning balance"), (-280, number(month.opening)), space=3)
        head()
        sheet.on_new_page = head if repeated else None
        for left, right in zip_longest(cells(money_in), cells(money_out), fillvalue=()):
            row(left, right)
        sheet.on_new_page = None
        if totals:
            out, into = sums(month)
            row(("", "Total", number(into)), ("", "Total", number(out)), 2)
        sheet.row((40, "Ending balance"), (-555, number(month.closing)), space=2)

    return draw


_LITHUANIAN = "Pradinis likutis|Grazinta|Isleista|Galutinis likutis", "Data|Aprasymas|Suma"
_ESTONIAN = "Algseis|Laekumised|Ostud|Tasuda", "Kuupäev|Selgitus|Summa"
_PLAIN = ("Date|Description|Amount",) * 2
SUMMED_UP = [
    Layout("card in unknown words", card(*_LITHUANIAN), card=True),
    Layout("card in unknown words, stacked", card(*_ESTONIAN, stacked=True, line="{}-|{}"), card=True),
    Layout("card in unknown words, debts negative", card(*_ESTONIAN, debt="{}|-{}", line="+{}|-{}"), card=True),
    Layout("card in unknown words, only debts negative", card(*_LITHUANIAN, debt="{}|-{}"), card=True),
    Layout(
        "card with a named opening", card("Saldo anterior|Pagos|Consumos|A pagar", "Fecha|Concepto|Importe"), card=True
    ),
    Layout(
        "card with a debtor's closing",
        card("Ancien solde|Règlements|Dépenses|Nouveau solde débiteur", "Date|Libellé|Montant", stacked=True),
        card=True,
    ),
    Layout("card in unknown words, purchases negative", card(*_ESTONIAN, line="+{}|-{}"), card=True),
    Layout("card in unknown words, in sections", card_in_sections, card=True),
    Layout("summary in unknown words", summary_in_unknown_words),
    Layout("day totals in unknown words", day_totals("Cyfanswm y dydd")),
    Layout("day totals, newest first", day_totals("Total", newest_first=True)),
    Layout("day totals above dated lines", day_totals("Total for the day", dated_lines=True)),
    Layout("day totals in unknown words above dated lines", day_totals("Cyfanswm y dydd", dated_lines=True)),
    Layout("day balances in unknown words", day_totals("Gweddill y dydd", newest_first=True, balances=True)),
    Layout("side by side under headings", side_by_side(("Deposits", "Withdrawals"), _PLAIN)),
    Layout(
        "side by side under headers", side_by_side((), ("Date|Details|Credits", "Date|Details|Debits"), totals=False)
    ),
    Layout("side by side, headed once", side_by_side(("Money in", "Money out"), _PLAIN, repeated=False)),
    Layout("side by side in unknown words", side_by_side(("Derbyniadau", "Taliadau"), _PLAIN)),
]
