"""What banks print around any layout: addresses, notices, rates, fees, worksheets, and running heads and feet."""

from dataclasses import replace

from tests.statements.pdfs.abroad import DAY
from tests.statements.pdfs.worldwide import columns


def address(sheet, month, draw):
    row = columns(sheet, 40, 400, -550)
    row("Heron Savings Bank|Customer service 0800 12 34 56")
    row("PO Box 2041|Mon-Fri 8.00-18.00, Sat 9.00-13.00")
    row("12 May Street|Sort code 20-11-09")
    row("1010 Wien|Customer since 03/04/2009")
    row("10-12 Market Road|Overdraft limit|1,500.00")
    sheet.y += 20
    draw()


def notice(sheet, month, draw):
    draw()
    row, day = columns(sheet, 40), f"{month.end + 45 * DAY:%-d %B %Y}"
    row("Important information about your account", 3)
    row(f"From {day} the monthly fee will be 4.50 unless your balance is above 1,500.00 on each day.")
    row(f"{day} is the day on which our new terms apply. A replacement card then costs 7.50")
    row("Deposits are protected up to 85,000.00 under the Act of 12 March 2009.")


def rates(sheet, month, draw):
    draw()
    row = columns(sheet, 40, -250, -350, -450)
    row("Your interest rates", 3)
    row("Effective|Balance from|Rate|Fee")
    row(f"{month.start - 300 * DAY:%d %b %Y}|0.01|0.10%|0.00")
    row(f"{month.start - 30 * DAY:%d %b %Y}|5,000.00|1.25%|2.00")


def fees(sheet, month, draw):
    draw()
    row = columns(sheet, 40, -400, -550)
    row("|Total for this period|Total year-to-date", 3)
    row("Total Overdraft Fees|0.00|70.00")
    row("Total Returned Item Fees|0.00|35.00")
    row("Minimum daily balance|1,500.00|212.40", 2)
    row("Standard monthly service fee|10.00|0.00")


def worksheet(sheet, month, draw):
    draw()
    sheet.new_page()
    row = columns(sheet, 40, 200, -550)
    row("How to balance your account")
    row("1. Write in the Ending Balance shown on this statement||$ ________")
    row("Date|Check number|Amount")
    row("Total||$ ________")
    row("Example: if your previous balance is 500.00 and you pay 100.00, your new balance is 400.00")


def heads_and_feet(sheet, month, draw):
    first, day = len(sheet.pages) - 1, month.end + 2 * DAY
    draw()
    for number, page in enumerate(sheet.pages[first:], 1):
        for x, y, text in (
            (40, 30, f"{day:%d %b %Y}"),
            (200, 30, "A OKAFOR"),
            (-550, 30, f"{number}"),
            (40, 800, f"{day:%d.%m.%Y} 10:14"),
            (-550, 800, f"Page {number} / {len(sheet.pages)}"),
            (40, 810, "Heron Bank plc, share capital 1,250,000.00, registered 04.05.1998 no. 204411"),
        ):
            page.append((x, y, text, 7, 0))


SURROUNDINGS = (address, notice, rates, fees, worksheet, heads_and_feet)


def surrounded(layout, index):
    """Returns a layout within the surroundings that a number picks."""
    around = SURROUNDINGS[index % len(SURROUNDINGS)]

    def draw(sheet, month):
        def inner():
            layout.draw(sheet, month)
            sheet.on_new_page = None

        around(sheet, month, inner)

    return replace(layout, draw=draw)


def side_table(layout, heading, header, places, cells, ahead=False):
    """Returns a layout with a table of five dated rows after it. `cells` gives a row's cells from its number."""

    def draw(sheet, month):
        layout.draw(sheet, month)
        sheet.on_new_page = None
        row = columns(sheet, 40, *places)
        row(heading, 4)
        row(header)
        for n in range(1, 6):
            row(f"{(month.end if ahead else month.start) + 4 * n * DAY:%d %b %Y}|{cells(n)}")

    return replace(layout, draw=draw)


SIDE_TABLES = {
    "interest": (
        "Llog",
        "Dyddiad|Gweddill|Dyddiau|Lluoswm",
        (-220, -300, -430),
        lambda n: f"{n}17.31|4|{n * 400 + 69}.24",
    ),
    "instalments": (
        "Your plan",
        "Due date|Capital|Interest|Amount",
        (-250, -350, -450),
        lambda n: f"8{n}.10|{9 - n}.35|89.45",
        True,
    ),
    "rewards": ("Cashback", "Date|Shop|Earned", (150, -400), lambda n: f"Larch Bakery|{n}.{n}7"),
    "rates": ("Exchange", "Date|Currency|Rate", (150, -300), lambda n: f"Dollar|1.{n}3"),
    "upcoming": ("Coming up", "Date|Description|Amount", (120, -550), lambda n: f"Nord Gas|-{n}3.19", True),
}
