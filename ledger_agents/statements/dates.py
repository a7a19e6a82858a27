"""Reads dates as banks write them. `date_order.py` decides the order of day and month for a whole file."""

import datetime as dt
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ledger_agents.statements.vocabulary import month_of

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = ORDERS = ("day-first", "month-first", "year-first")
YEARS = range(1950, 2100)
_PLACES = {DAY_FIRST: (2, 1, 0), MONTH_FIRST: (2, 0, 1), YEAR_FIRST: (0, 1, 2)}  # of the year, month and day
_LONGEST = 60
_PIVOT = 70  # a two-digit year from here on is in the 1900s
_NEAR_TITLE = range(-120, 45)  # days; further from the title's date, a missing year would be a guess
_LEAP_YEAR = 2000
_BUDDHIST_ERA, _TAIWANESE_ERA = 543, 1911
_BEFORE_ERA = {"S": 1925, "昭和": 1925, "H": 1988, "平成": 1988, "R": 2018, "令和": 2018}
_JAPANESE_YEAR = re.compile(rf"\A({'|'.join(_BEFORE_ERA)})\.? ?(\d{{1,2}}|元)(?= ?[-/.年] ?\d{{1,2}} ?[-/.月] ?\d)")
_SPREADSHEET_EPOCH, _SPREADSHEET_DAYS = dt.date(1899, 12, 30), range(29_000, 60_000)

_WORD = r"[^\W\d_]"
_WEEKDAY = rf"(?:{_WORD}{{2,12}}\.?,? )??"
_CLOCK = r"(?:[ T,/_:-]{1,3}|,? \w{1,3}\.? )\d{1,2}[:.h]?\d\d(?!\d\d\d).{0,30}"
_ZONE = r"Z|[+-]\d\d:\d\d"
_DAY_NAME = r" ?\(\w{1,3}\)| (?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\w{0,6}"
_YEAR_SIGN = r" ?[rг]\.?"
_AFTER = f"(?:{_CLOCK}|{_ZONE}|{_DAY_NAME}|{_YEAR_SIGN})?"
_NUMERIC = r"(\d{1,4}) ?([-/.年년 ]) ?(\d{1,2}) ?[-/.'月월 ] ?(\d{1,4})(?!\d)[.日일]?"
_GAP = r"(?:st|nd|rd|th|er)?[-/., ']{0,3}(?:de )?"
_NAMED = rf"(?:(\d{{1,4}}){_GAP}({_WORD}{{3,12}})|({_WORD}{{3,12}}){_GAP}(\d{{1,2}})(?!\d)){_GAP}(\d{{1,4}})(?!\d)\.?"
_NUMERIC_CELL = re.compile(_WEEKDAY + _NUMERIC + _AFTER)
_NAMED_CELL = re.compile(_WEEKDAY + _NAMED + _AFTER)
_COMPACT_CELL = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)(?:\d{6}|\.0|[ T]\d\d:?\d\d.{0,20})?")
_CLOCK_BEFORE_YEAR = re.compile(r" \d\d:\d\d:\d\d(?: [A-Z]{3,4})?(?= \d{4}$)")
_IN_TEXT = (
    re.compile(r"(?<![\d.,])\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}"),
    re.compile(rf"(?<!\w){_NAMED}(?![.,]?\d)"),  # in `Oct 31 1,250.00`, 1 is no year
)


class DateParts(NamedTuple):
    """A date's three numbers as they are written, and the orders that its spelling allows."""

    numbers: tuple[int, int, int]
    orders: tuple[str, ...]
    dotted: bool = False

    def on(self, order: str) -> dt.date | None:
        """Returns the date under the file's order, or None. A spelling that allows a single order is read in that."""
        if len(self.orders) == 1:
            order = self.orders[0]
        elif order not in self.orders:
            return None
        year, month, day = (self.numbers[place] for place in _PLACES[order])
        try:
            date = dt.date(full_year(year), month, day)
        except ValueError:
            return None
        return date if date.year in YEARS else None


def full_year(year: int) -> int:
    """Returns the Gregorian year for a two-digit, Taiwanese or Buddhist year."""
    if year < 100:
        return year + (1900 if year >= _PIVOT else 2000)
    if year < 200:
        return year + _TAIWANESE_ERA
    return year - _BUDDHIST_ERA if year - _BUDDHIST_ERA in YEARS else year


@lru_cache(maxsize=8192)
def date_parts(cell: str) -> DateParts | None:
    """Returns the parts of a cell that is clearly meant as a date, even if no such day exists."""
    if not 5 <= len(cell) <= _LONGEST:
        return None
    cell = _CLOCK_BEFORE_YEAR.sub("", " ".join(unicodedata.normalize("NFKC", cell).split()))
    cell = _JAPANESE_YEAR.sub(_gregorian, cell)
    if found := _COMPACT_CELL.fullmatch(cell):
        return DateParts((int(found[1]), int(found[2]), int(found[3])), (YEAR_FIRST,))
    if found := _NUMERIC_CELL.fullmatch(cell):
        return _numeric(*found.groups())
    if (found := _NAMED_CELL.fullmatch(cell)) and (month := month_of(found[2] or found[3])):
        first, last = found[1] or found[4], found[5]
        return DateParts((int(first), month, int(last)), (YEAR_FIRST if len(first) == 4 else DAY_FIRST,))
    return None


def _gregorian(found: re.Match[str]) -> str:
    """Returns the year for a year of a Japanese era. An era's first year may be written as 元."""
    return str(_BEFORE_ERA[found[1]] + (1 if found[2] == "元" else int(found[2])))


def _numeric(first: str, separator: str, second: str, third: str) -> DateParts | None:
    numbers = (int(first), int(second), int(third))
    if len(third) == 3 or (separator == " " and 4 not in (len(first), len(third))):
        return None
    if len(first) > 2:
        return DateParts(numbers, (YEAR_FIRST,)) if len(third) <= 2 else None
    return DateParts(numbers, ORDERS if len(first) == len(third) == 2 else ORDERS[:2], separator == ".")


def loose_date_parts(cell: str, latest: dt.date | None = None) -> DateParts | None:
    """Returns the parts of a cell in a column of dates, where bare numbers and dates without a year count too.

    A missing year is taken from `latest`.
    """
    if found := date_parts(cell):
        return found
    if not re.fullmatch(r"\d{5,8}|\d{5}[.,]\d+", cell):
        return _without_year(cell, latest) if latest else None
    if len(cell) == 6:
        return DateParts((int(cell[:2]), int(cell[2:4]), int(cell[4:])), ORDERS)
    if len(cell) > 6 and cell.isdecimal():
        return DateParts((int(cell[:-6]), int(cell[-6:-4]), int(cell[-4:])), ORDERS[:2])
    if int(cell[:5]) not in _SPREADSHEET_DAYS:
        return None
    date = _SPREADSHEET_EPOCH + dt.timedelta(int(cell[:5]))
    return DateParts((date.year, date.month, date.day), (YEAR_FIRST,))


def _in_year(cell: str, year: int) -> DateParts | None:
    if cell.endswith("日"):
        return date_parts(f"{year}年{cell}")
    return date_parts(f"{cell.rstrip('.')}{'.' if '.' in cell else '/'}{year}")


def lacks_year(cell: str) -> bool:
    return not date_parts(cell) and bool((parts := _in_year(cell, _LEAP_YEAR)) and readings(parts))


def _without_year(cell: str, latest: dt.date) -> DateParts | None:
    for year in (latest.year, latest.year - 1, latest.year + 1):
        found = _in_year(cell, year)
        if found and any((date - latest).days in _NEAR_TITLE for date in readings(found)):
            return found
    return None


def readings(parts: DateParts) -> set[dt.date]:
    """Returns every date that the spelling could mean, except with a two-digit year in front."""
    orders = (DAY_FIRST,) if parts.dotted and parts.on(DAY_FIRST) else parts.orders[:2]
    return {date for order in orders if (date := parts.on(order))}


def is_date(cell: str) -> bool:
    parts = date_parts(cell)
    return parts is not None and any(map(parts.on, parts.orders))


def dates_in(texts: Iterable[str]) -> Iterator[DateParts]:
    """Yields the dates within titles and labels."""
    for text in texts:
        for pattern in _IN_TEXT:
            yield from (
                parts for found in pattern.finditer(text[:200]) if is_date(found[0]) and (parts := date_parts(found[0]))
            )


def without_dates(text: str) -> str:
    for pattern in _IN_TEXT:
        text = pattern.sub(lambda found: " " if is_date(found[0]) else found[0], text[:200])
    return text
