"""A month of an invented account, and the means to write it as a table."""

import csv
import datetime as dt
import io
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

Rows = Iterator[Sequence[object]]

# The first text of a language is money in. A language that is not listed gets the English texts.
TEXTS = {
    "en": "Quill Works salary|Larch Bakery|Tidewater Fuel 4471|Orbit Books|Cedar Pharmacy, Main St",
    "de": "Gehalt Federwerk|Bäckerei Lerche|Stadtwerke Abschlag 4471|Bücherstube Süd|Miete",
    "fr": "Salaire Plume SA|Crèmerie Noël|Prélèvement eau 4471|Librairie du Port|Péage",
    "es": "Nómina Pluma SL|Panadería Peña|Recibo luz 4471|Librería Órbita|Farmacia",
    "pt": "Salário Pena Ltda|Padaria São Bento|Conta de água 4471|Açougue Central|Farmácia",
    "sv": "Lön Fjäder AB|Kortköp Lärkans bageri|Autogiro el 4471|Bokhörnan|Apotek",
    "pl": "Wynagrodzenie Pióro|Piekarnia Żuraw|Opłata za prąd 4471|Księgarnia Łąka|Apteka",
    "ru": "Зарплата Перо|Пекарня Жаворонок|Оплата связи 4471|Книжный двор|Аптека",
    "ja": "給与 ハネペン|ひばりベーカリー|電気料金 4471|みなと書店|すぎ薬局",
    "zh": "工资收入|云雀面包店|电费 4471|港口书店|雪松药房",
}


@dataclass(frozen=True)
class Movement:
    date: dt.date  # the booking date
    bought: dt.date  # up to three days earlier
    text: str
    amount: Decimal  # negative for money out
    balance: Decimal  # after the movement; a card's debt is negative
    ends_day: bool = True  # it is the last movement of its day


@dataclass(frozen=True)
class Month:
    movements: Sequence[Movement]  # oldest first
    reserved: Movement  # moved no money, so its balance is the closing balance
    start: dt.date
    end: dt.date
    opening: Decimal
    closing: Decimal
    money_in: Decimal
    money_out: Decimal  # positive
    count: int


@dataclass(frozen=True)
class Layout:
    name: str
    rows: Callable[[Month], Rows]
    language: str
    separator: str = ","
    encoding: str = "utf-8"
    card: bool = False
    balances: bool = False  # it prints balances or totals, so damaged copies are tried
    decimals: int = 2

    def file(self, month: Month) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator).writerows(self.rows(month))
        return text.getvalue().encode(self.encoding)


def layout(
    language: str,
    *,
    separator: str = ",",
    encoding: str = "utf-8",
    card: bool = False,
    balances: bool = False,
    decimals: int = 2,
) -> Callable[[Callable[[Month], Rows]], Layout]:
    return lambda rows: Layout(rows.__name__, rows, language, separator, encoding, card, balances, decimals)


def cells(text: str) -> list[str]:
    """Returns the cells of a row that is written with bars between them."""
    return text.split("|")


def money(number: Decimal, mark: str = ".", group: str = "") -> str:
    return f"{number:,}".translate({ord(","): group, ord("."): mark})


def sides(number: Decimal, mark: str = ".", group: str = "", empty: str = "") -> tuple[str, str]:
    """Returns the cells for money out and money in."""
    written = money(abs(number), mark, group)
    return (written, empty) if number < 0 else (empty, written)


def invent(layout: Layout, seed: int) -> Month:
    chance = random.Random(f"{layout.name} {seed}")
    income, *shops = TEXTS.get(layout.language, TEXTS["en"]).split("|")
    income = "Payment - thank you" if layout.card else income
    start = dt.date(2025, chance.randint(1, 12), 1)
    days = sorted([14, *(chance.randrange(27) for _ in range(chance.randint(4, 30)))])
    opening = balance = Decimal(chance.randint(50_000, 900_000) * (-1 if layout.card else 1)).scaleb(-layout.decimals)
    movements = []
    paid = {chance.randrange(len(days)) for _ in range(len(days) // 8 + 1)}
    for index, day in enumerate(days):
        units = chance.randint(20_000, 250_000) if index in paid else -chance.randint(100, 30_000)
        amount, date = Decimal(units).scaleb(-layout.decimals), start + dt.timedelta(day)
        balance += amount
        bought, text = date - dt.timedelta(chance.randint(0, 3)), income if index in paid else chance.choice(shops)
        movements.append(Movement(date, bought, text, amount, balance, days[index + 1 : index + 2] != [day]))
    end = start + dt.timedelta(27)
    reserved = Movement(end, end, shops[0], Decimal(-4250).scaleb(-layout.decimals), balance)
    money_in = sum((each.amount for each in movements if each.amount > 0), Decimal(0))
    return Month(movements, reserved, start, end, opening, balance, money_in, opening + money_in - balance, len(days))
