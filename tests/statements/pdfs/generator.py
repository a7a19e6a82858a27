"""Invents statements, and prints them as PDFs through reportlab and fpdf2.

A layout is a name and a function that draws a `Month` on a `Sheet`. Add it to `LAYOUTS` in `layouts.py`:

    def plain(sheet, month):
        sheet.row((40, f"Statement from {month.start:%d %b %Y} to {month.end:%d %b %Y}"))
        sheet.row((40, "Opening balance"), (-550, f"{month.opening}"))  # a negative x aligns the text's right edge
        for move in month.moves:
            sheet.row((40, f"{move.date:%d %b}"), (100, move.text), (-480, f"{move.amount}"), (-550, f"{move.balance}"))
        sheet.row((40, "Closing balance"), (-550, f"{month.closing}"))

    Layout("plain", plain)

Take sums from `month.total`, and never add up `month.moves`: a spoilt month has lost a row, and its totals have not.
"""

import datetime as dt
import io
import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import Decimal

WIDTH, HEIGHT = 595, 842
PRODUCERS = ("reportlab", "fpdf2")
_SHOPS = ["Larch Bakery", "Orbit Books 24", "Café Müller", "TOTAL FUEL 0231", "Quill & Co", "Metro Line 7", "Nord Gas"]
_PAYERS = ["Heron Works Ltd", "A. Okafor", "Tax Office 2291"]


@dataclass(frozen=True)
class Move:
    date: dt.date
    text: str
    amount: Decimal  # money in is positive, on a card too
    balance: Decimal  # after it; a debt is negative
    cheque: str = ""  # some money out has a number, which a layout may use


@dataclass(frozen=True)
class Month:
    start: dt.date
    end: dt.date
    opening: Decimal
    closing: Decimal
    moves: list[Move]  # as they are to be printed
    true_moves: list[Move]
    number: str

    def total(self, wanted: Callable[[Move], bool]) -> Decimal:
        return sum((move.amount for move in self.true_moves if wanted(move)), Decimal(0))


@dataclass
class Sheet:
    """Pages of text. Places are in points from the top left corner."""

    font: str = "Helvetica"  # or Times, Courier, or with reportlab alone a CID font such as STSong-Light
    size: float = 8
    pages: list[list[tuple]] = field(default_factory=lambda: [[]])
    y: float = 50
    on_new_page: Callable[[], object] | None = None

    def put(self, x, y, text, size=None, angle=0):
        self.pages[-1].append((x, y, text, size or self.size, angle))

    def row(self, *cells, space=1.6):
        """Prints (x, text) cells on the next row, `space` times the font's size below the last."""
        if self.y > HEIGHT - 70:
            self.new_page()
        self.y += space * self.size
        for x, text in cells:
            if text:
                self.put(x, self.y, text)

    def new_page(self):
        self.put(270, HEIGHT - 25, f"{len(self.pages)}")
        self.pages.append([])
        self.y = 50
        if self.on_new_page:
            self.on_new_page()


@dataclass(frozen=True)
class Layout:
    name: str
    draw: Callable[[Sheet, Month], object]
    card: bool = False
    cents: bool = True
    font: str = "Helvetica"
    months: int = 1  # `draw` is called for each, on a new page
    accounts: int = 1  # likewise
    closes: bool = True  # a closing balance or totals are printed, so a lost last row shows
    opens: bool = True  # likewise for the first row

    @property
    def producers(self):
        return PRODUCERS if self.font in ("Helvetica", "Times", "Courier") else PRODUCERS[:1]


def number(value, marks=",.", signs="-{}|{}"):
    """Returns an amount with its marks for thousands and decimals, in the pattern for negatives or for the rest."""
    digits = f"{abs(value):,}".translate({ord(","): marks[:-1], ord("."): marks[-1]})
    return signs.split("|")[value >= 0].format(digits)


def invent(layout, seed, count=None, start=None):
    """Returns the months of a file."""
    rng, months = random.Random(f"{layout.name} {seed}"), []
    first = start or dt.date(rng.randint(2016, 2025), rng.choice([1, 2, 5, 8, 11, 12, 12]), rng.choice([1, 1, 15]))
    unit = Decimal("0.01") if layout.cents else Decimal(1)
    for _ in range(layout.accounts):
        day, number = first, f"{rng.randrange(10**7, 10**8)}"
        balance = rng.randint(1_000, 900_000) * unit * (-1 if layout.card else 1)
        for _ in range(layout.months):
            following = (day.replace(day=28) + dt.timedelta(4)).replace(day=day.day)
            opening, moves = balance, []
            days = [rng.randrange((following - day).days) for _ in range(count or rng.choice([4, 9, 25, 70]))]
            for index, offset in enumerate(sorted(days)):
                received = index % 5 == 2
                amount = rng.randint(100, rng.choice([3_000, 20_000, 250_000])) * unit * (1 if received else -1)
                text = (
                    "Payment received, thank you"
                    if received and layout.card
                    else rng.choice(_PAYERS if received else _SHOPS)
                )
                balance += amount
                moves.append(
                    Move(day + dt.timedelta(offset), text, amount, balance, f"{2001 + index}" * (index % 5 == 3))
                )
            months.append(Month(day, following - dt.timedelta(1), opening, balance, moves, moves, number))
            day = following
    return months


def spoilt(layout, months, how, seed):
    """Returns the months with a row dropped, or with a digit of an amount changed."""
    rng = random.Random(seed)
    which = rng.randrange(len(months))
    moves = list(months[which].moves)
    index = rng.randrange(not layout.opens, len(moves) - (not layout.closes))
    if how == "dropped":
        del moves[index]
    else:
        digits = list(f"{moves[index].amount}")
        place = rng.choice([at for at, digit in enumerate(digits) if digit.isdigit()])
        digits[place] = rng.choice([digit for digit in "123456789" if digit != digits[place]])
        moves[index] = replace(moves[index], amount=Decimal("".join(digits)))
    return [replace(month, moves=moves) if at == which else month for at, month in enumerate(months)]


def printed(layout, months, producer="reportlab", password=None):
    """Returns the PDF of the months. Only reportlab takes the password."""
    sheet = Sheet(layout.font)
    for index, month in enumerate(months):
        sheet.on_new_page = None
        if index:
            sheet.new_page()
        layout.draw(sheet, month)
    return by_reportlab(sheet, password) if producer == "reportlab" else by_fpdf2(sheet)


def by_reportlab(sheet, password=None):
    from reportlab.pdfbase import cidfonts, pdfmetrics
    from reportlab.pdfgen.canvas import Canvas

    font = {"Times": "Times-Roman"}.get(sheet.font, sheet.font)
    if font not in pdfmetrics.standardFonts:
        pdfmetrics.registerFont(cidfonts.UnicodeCIDFont(font))
    canvas = Canvas(file := io.BytesIO(), (WIDTH, HEIGHT), encrypt=password, invariant=True)
    for page in sheet.pages:
        for x, y, text, size, angle in page:
            canvas.saveState()
            canvas.setFont(font, size)
            canvas.translate(abs(x), HEIGHT - y)
            canvas.rotate(angle)
            (canvas.drawRightString if x < 0 else canvas.drawString)(0, 0, text)
            canvas.restoreState()
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def by_fpdf2(sheet):
    """Draws each page column by column, so that the order of the text in the file is not the order of reading."""
    from fpdf import FPDF

    pdf = FPDF(unit="pt", format=(WIDTH, HEIGHT))
    pdf.core_fonts_encoding = "cp1252"
    for page in sheet.pages:
        pdf.add_page()
        for x, y, text, size, angle in sorted(page, key=lambda cell: abs(cell[0])):
            pdf.set_font(sheet.font, size=size)
            with pdf.rotation(angle, abs(x), y):
                pdf.text(x if x > 0 else -x - pdf.get_string_width(text), y, text)
    return bytes(pdf.output())
