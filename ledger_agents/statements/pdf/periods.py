"""Finds the full dates and the months that a page prints, and the start of a period that leaves out its year."""

import datetime as dt
import re
from collections.abc import Iterator
from functools import lru_cache

from ledger_agents.statements.dates import DAY_FIRST, DateParts, dates_in
from ledger_agents.statements.vocabulary import month_of

_WORD = re.compile(r"(?<![^\W\d_])[A-Za-zÀ-ӿ]{3,}")
_JOINS = "to|through|thru|until|till|til|bis zum|bis|au|al|a|hasta el|hasta|até|t/m|tot en met|tot|do|по|s/d"
_UNTIL = r" ?[-–—~] ?"
_DAY = r"(\d\d?)(?:st|nd|rd|th|er|\.|º)?"
_NAME = r"([^\W\d_]{3,12})\.?"
_DAY_AND_MONTH = rf"(?:{_DAY} ?(?:de )?{_NAME}|{_NAME} {_DAY}|{_DAY})"
_NAMED_PERIOD = re.compile(rf"(?<![\w.,/-]){_DAY_AND_MONTH}{_UNTIL}{_DAY_AND_MONTH},? (?:de )?((?:19|20)\d\d)\b")
_NUMERIC_PERIOD = re.compile(rf"(?<![\w.,/-])(\d\d?)([./])(\d\d?)\.?{_UNTIL}(\d\d?)\2(\d\d?)\2(\d\d(?:\d\d)?)\b")
_FULL_PERIOD = re.compile(r".{5,18}?\d (?:[-–—~]|to|through|thru|bis|au|al|a) .{3,14}?(?:20\d\d|[./]\d\d)\b")
_MONTH_AND_YEAR = re.compile(
    r"(?:([^\W\d_]{3,12})\.?(?:,? (?:de )?|[-/])|(?<![\d/.-])(\d\d)/)(20\d\d)\b|(20\d\d) ?[年년] ?(\d\d?) ?[月월]"
)
_SPACED = re.compile(r"\b\d{1,4} ?[./年년] ?\d\d? ?[./月월] ?\d{1,4}\b|\d{4} ?[年년] ?\d\d? ?[月월] ?\d\d?")
_NEXT_DAY = re.compile(r"(?<=\d [^\W\d_]{3}) (?=\d\d? [^\W\d_]{3}\b)")  # in `1 Jan 12 Jan`, 12 is no year
_KOREAN = str.maketrans("년월", "年月")


@lru_cache(maxsize=1024)
def printed_dates(text: str) -> tuple[DateParts, ...]:
    """Returns the full dates in a row. `1 December to 31 January 2025` gives two."""
    if not any(map(str.isdigit, text := text[:200])):
        return ()
    text = _SPACED.sub(lambda found: found[0].replace(" ", "").translate(_KOREAN), text)
    text = _NUMERIC_PERIOD.sub(_numeric_in_full, _NAMED_PERIOD.sub(_named_in_full, _months_alone(text)))
    return tuple(dates_in([_NEXT_DAY.sub(" | ", text.replace(" - ", " | "))]))


def _months_alone(text: str) -> str:
    """Returns a text without the longer words that are no months, so that no pattern takes a day along with them."""
    text = re.sub(rf" (?i:{_JOINS}) ", " - ", re.sub(r" DEL? ", " de ", text, flags=re.IGNORECASE))
    return _WORD.sub(lambda word: word[0] if month_of(word[0]) else "|", text)


def starts_with_period(text: str) -> bool:
    return bool(_NAMED_PERIOD.match(_months_alone(text)) or _FULL_PERIOD.match(text))


def _named_in_full(found: re.Match[str]) -> str:
    first, last = (int(found[n] or found[n + 3] or found[n + 4]) for n in (1, 6))
    names = [found[n] or found[n + 1] for n in (2, 7)]
    months = [month_of(name or names[0] or names[1] or "") for name in names]
    if not months[0] or not months[1]:
        return found[0]
    year = int(found[11])
    turns = (months[0], first) > (months[1], last)
    return f"{year - turns}-{months[0]}-{first} | {year}-{months[1]}-{last}"


def _numeric_in_full(found: re.Match[str]) -> str:
    """Returns the period with the start's year, in the order of day and month that makes the period shorter."""
    first, mark, last, year = (int(found[1]), int(found[3])), found[2], (int(found[4]), int(found[5])), found[6]
    orders = [(first[::step], last[::step]) for step in ((-1,) if mark == "." else (-1, 1))]
    possible = [(start, end) for start, end in orders if max(start[0], end[0]) <= 12]
    if not possible:
        return found[0]
    start, end = min(possible, key=lambda pair: ((pair[1][0] - pair[0][0]) * 31 + pair[1][1] - pair[0][1]) % 372)
    before = str(int(year) - (start > end)).zfill(len(year))
    return f"{mark.join((found[1], found[3], before))} | {mark.join((found[4], found[5], year))}"


def printed_months(text: str) -> Iterator[dt.date]:
    """Yields the first day of each month that a text names with its year."""
    for found in _MONTH_AND_YEAR.finditer(text):
        month = month_of(found[1]) if found[1] else int(found[2] or found[5])
        if month and month <= 12:
            yield dt.date(int(found[3] or found[4]), month, 1)


def parts_of(day: dt.date) -> DateParts:
    return DateParts((day.day, day.month, day.year), (DAY_FIRST,))
