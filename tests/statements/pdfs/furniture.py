"""What the batches of layouts print around their rows: addresses, boxes, headers, footers and small print."""

import datetime as dt
import textwrap

from tests.statements.pdfs.generator import HEIGHT, number


def money_in(move):
    return move.amount > 0


def money_out(move):
    return move.amount < 0


def sums(month):
    """Returns the money out and the money in, both positive."""
    return -month.total(money_out), month.total(money_in)


def count(month, wanted):
    return sum(map(wanted, month.true_moves))


def ends_day(month, move):
    return move.balance == [each.balance for each in month.true_moves if each.date == move.date][-1]


def with_new_days(moves):
    """Yields each move, and whether it is the first of its day."""
    for index, move in enumerate(moves):
        yield move, not index or moves[index - 1].date != move.date


def bought(move):
    """Returns the day of a purchase, up to two days before its booking."""
    return move.date - dt.timedelta(len(move.text) % 3 * money_out(move))


def eve(month):
    return month.start - dt.timedelta(1)


def due(month):
    return month.end + dt.timedelta(24)


def style(marks=",.", signs="-{}|{}"):
    return lambda value: number(value, marks, signs)


def sides(move, marks=",.", pattern="{}", empty=""):
    """Returns the cells for money out and money in."""
    written = number(move.amount, marks, f"{pattern}|{pattern}")
    return (written, empty) if money_out(move) else (empty, written)


def named(date, months):
    return months.split()[date.month - 1]


def block(sheet, x, y, text, size=None):
    """Prints the lines between bars beneath each other. The next row comes below them."""
    for index, line in enumerate(text.split("|")):
        sheet.put(x, at := y + 1.35 * (size or sheet.size) * index, line, size)
    sheet.y = max(sheet.y, at)


def box(sheet, left, right, y, labels, *values):
    """Prints labels with a value beside each."""
    for index, (label, value) in enumerate(zip(labels.split("|"), values, strict=True)):
        sheet.put(left, at := y + 1.5 * sheet.size * index, label)
        if value:
            sheet.put(right, at, value)
    sheet.y = max(sheet.y, at)


def across(sheet, places, labels, *values):
    """Prints labels with a value beneath each."""
    room(sheet, 5)
    sheet.row(*zip(places, labels.split("|"), strict=True), space=3)
    sheet.row(*zip(places, values, strict=True))


def heading(sheet, text, x=40):
    """Ends any table, and prints a heading."""
    sheet.on_new_page = None
    room(sheet, 10)
    sheet.y += 26
    sheet.put(x, sheet.y, text, sheet.size + 2.5)


def room(sheet, rows):
    if sheet.y + 1.6 * sheet.size * rows > HEIGHT - 70:
        sheet.new_page()


def table(sheet, places, *headers, again="", repeats=True):
    """Prints a header, here and below `again` on further pages. Returns a function that prints a row from the left."""

    def row(*texts, space=1.6):
        sheet.row(*zip(places, texts, strict=False), space=space)

    def header():
        for index, line in enumerate(headers):
            row(*line.split("|"), space=1.2 if index else 2.6)

    def further():
        sheet.row((abs(places[0]), again))
        if repeats:
            header()

    sheet.on_new_page = None
    room(sheet, 6)
    header()
    sheet.on_new_page = further
    return row


def small_print(sheet, text, width=160):
    sheet.on_new_page = None
    lines = textwrap.wrap(text, width)
    room(sheet, len(lines) + 2)
    block(sheet, 40, sheet.y + 24, "|".join(lines), 6.5)


def footers(sheet, text, numbering="Page {} of {}", first=0):
    """Prints a footer on each page from the index `first`."""
    pages = sheet.pages[first:]
    for index, page in enumerate(pages, 1):
        page.append((40, HEIGHT - 38, text, 6, 0))
        page.append((-555, HEIGHT - 38, numbering.format(index, len(pages)), 7, 0))
