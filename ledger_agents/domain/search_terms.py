"""Reads a search as words, amounts and dates, each in any usual spelling, to be found in the product's own text.

"hill 1.234,5 3 Mar" finds "2026-03-03 -1234.50 HILL LETTINGS". An ambiguous spelling, such as 3/5/2026, finds both.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

_SHORTEST_REFERENCE = 4  # digits that may also be a year, or the start of a reference or an id
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:size]: n for n, name in enumerate(_MONTHS.split(), 1) for size in (3, 4, len(name))}
_MONTH = rf"(?:{'|'.join(_MONTH_NUMBERS)})\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_TERM = re.compile(
    rf"""(?:
      (?P<worded>(?:{_DAY}[ -]{_MONTH}|{_MONTH}\ {_DAY}),?(?:[ -]\d{{4}})?|{_MONTH}\ \d{{4}})
    | (?P<numeric>\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d))
    | [-+−($€£¥]*(?P<amount>\d{{1,3}}(?:[\ '’]\d{{3}})+(?:[.,]\d+)?|[\d.,]*\d)[-)]?(?:\ ?[$€£¥]|\ ?(?-i:[A-Z]{{3}}))?
    | \S+
    )(?!\S)""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True, slots=True)
class Term:
    pattern: re.Pattern[str]  # for case-folded text
    needles: tuple[str, ...]  # text that matches holds at least one of these, in some letter case


def terms_of(search: str) -> list[Term]:
    return [_term(found) for found in _TERM.finditer(" ".join(search.split()))]


def has_all(terms: list[Term], text: str) -> bool:
    folded = text.casefold()
    return all(term.pattern.search(folded) for term in terms)


def _term(found: re.Match[str]) -> Term:
    typed = found[0]
    literal = re.escape(typed.casefold())
    dates = [*_dates(found)]
    amounts = [*_amounts(found["amount"])] if found["amount"] else []
    # A number is found whole: 50 is not in 950.00, nor in 4.50, nor in a date.
    numbers = [re.escape(number) + ("0*" if "." in number else r"(?:\.0+)?") for number in amounts]
    patterns = [rf"(?<![\d.])(?<!\d-)(?:{'|'.join([literal, *numbers])})(?![.-]?\d)"] if amounts else [literal]
    if amounts and typed.isdecimal() and len(typed) >= _SHORTEST_REFERENCE:
        patterns.append(rf"(?<![\d.]){literal}(?!\.\d)")
    return Term(re.compile("|".join([*patterns, *dates])), (typed, *amounts, *dates))


def _amounts(digits: str) -> Iterator[str]:
    """Yields the number's readings with a decimal point and with a decimal comma, without trailing zeros."""
    for mark in ".,":
        whole, _, fraction = digits.partition(mark)
        groups = re.split(r"\D", whole)
        if all(len(group) == 3 for group in groups[1:]) and (not fraction or fraction.isdecimal()):
            number = f"{Decimal(''.join(groups) + '.' + fraction + '0'):f}"
            yield number.rstrip("0").rstrip(".")


def _dates(found: re.Match[str]) -> Iterator[str]:
    """Yields the ISO spelling of each date, or part of a date, that the term may mean."""
    numbers = re.findall(r"\d+", found[0])
    if found["worded"]:
        month = next(_MONTH_NUMBERS[w] for w in re.findall("[a-z]+", found[0].lower()) if w in _MONTH_NUMBERS)
        year = next((number for number in numbers if len(number) == 4), "")
        day = next((number.zfill(2) for number in numbers if len(number) < 4), "")
        yield f"{year}-{month:02}-{day}"
    elif found["numeric"] and len(numbers[0]) == 4:
        yield "-".join(number.zfill(2) for number in numbers)
    elif found["numeric"]:
        first, second, year = (number.zfill(2) for number in numbers)
        yield from (f"{year}-{second}-{first}", f"{year}-{first}-{second}")
    elif re.fullmatch(r"\d{8}", typed := found[0]):
        yield f"{typed[:4]}-{typed[4:6]}-{typed[6:]}"
