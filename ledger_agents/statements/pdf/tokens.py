"""Finds the dates and the amounts in a row. What is left is text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from ledger_agents.statements.amounts import amount, amount_parts
from ledger_agents.statements.dates import DateParts, date_parts, is_date
from ledger_agents.statements.pdf.rows import Row, Word, is_sentence
from ledger_agents.statements.vocabulary import currency_of, month_of

LEAP_YEAR = 2000  # stands in for a missing year
_MONTH = r"([^\W\d_]{3,12})\.?"
_FULL = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1(?:\d{4}|\d\d?)(?![\d,])\.?|\d{1,4}\. \d{1,2}\. ?(?:\d{4}|\d\d\.)|\d\d \d\d 20\d\d\b"
    r"|\d{2,4} ?[年년] ?\d{1,2} ?[月월] ?\d{1,2} ?[日일]?|20\d\d[01]\d[0-3]\d\b"
    r"|(?:[RH]|令和|平成) ?(?:\d\d?|元) ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?日?"
)
_DAY_MONTH = re.compile(rf"(\d\d?)(?:st|nd|rd|th|er)?[-/. ]{{0,2}}(?:de )?{_MONTH}")
_MONTH_DAY = re.compile(rf"{_MONTH}[-/ ]?(\d\d?)(?:st|nd|rd|th)?(?![\d:]|[.,]\d\d\b)")
_YEAR = re.compile(r"(?:[-/, ]{0,2}|,? de )((?:19|20)\d\d)(?![\d]|[.,]\d)|(?:[-/']| '|(?<=[A-Za-z]))(\d\d)\b")
_SPACED_YEAR = re.compile(r",? (\d\d)(?= |$)")
_YEARLESS = re.compile(r"(\d\d?)(?:([-/.月]) ?| (?=\d\d$))(\d\d?)(?![\d,%/-]|\.\d)[.日]?")
_WEEKDAY = re.compile(
    r"(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}|[a-z]{3,8}(?:tag|woch|dag|di|manche|-feira)|mo|di|mi|do|fr|sa|so)"
    r"[.,]? "
)
_BARE_DATE = re.compile(r"(\d\d)(\d\d)(\d\d|20\d\d)?|(\d\d?) (\d\d?)(?: (\d\d|20\d\d))?")
_DATE_GAP = 25  # points between the cells of a date
CLOCK = re.compile(r"(?i),?\d\d?:\d\d(:\d\d)?([ap]m)?|[ap]m")
_CENTS = re.compile(r"([.,])\d\d(?![\d%]|[.,/-]\d)")
_DIGIT = re.compile(r"\d")
_GROUPED = re.compile(r"\d[.,'’]\d{3}[.,]\d\d\b|\d{4}[.,]\d\d\b(?![.,/-]\d)")
_SPACED = re.compile(r"\D{0,4}\d{1,3}( \d{3})+[.,]\d\d\D{0,4}")
_THOUSANDS, _GROUP = re.compile(r"[^\d.,]{0,4}\d{1,3}( \d{3})*"), re.compile(r"\d{3}(?!\d)")
_SIDES = frozenset(["CR", "DR", "DB", "OD", "C", "D", "H", "S", "AF", "BIJ"])
_SIGNS = frozenset("-+−–()")
_NOTES = "*†‡#=⧫♦◆"
_LONGEST_WHOLE = 9  # digits without a separator; a longer number is a reference


@dataclass(slots=True, eq=False)
class Token:
    kind: Literal["date", "money", "number", "text"]  # a number has no cents, and may be a reference
    text: str
    left: float
    right: float
    apart: bool  # no text runs up to it
    date: DateParts | None = None
    yearless: bool = False
    value: Decimal = Decimal(0)  # with its written sign; a side counts as the account's holder sees it
    mark: str = ""  # -, +, money_in or money_out
    currency: str = ""

    def overlaps(self, other: "Token") -> bool:
        return self.left < other.right and other.left < self.right


@dataclass(frozen=True, slots=True)
class Notation:
    """How a whole document writes its numbers and dates."""

    mark: str  # the decimal mark
    cents: bool  # amounts have two decimals
    spaced: bool  # thousands may be parted by spaces
    short_years: bool  # the number after "3 April" is a year
    dotted_days: bool  # 03.04 at the start of a row is a date


def notation_of(rows: Sequence[Row]) -> Notation:
    marks: Counter[str] = Counter()
    wholes: Counter[str] = Counter()
    years: Counter[str] = Counter()
    grouped: Counter[str] = Counter()  # by decimal mark, the amounts that would have a space if thousands had one
    spaced = dated = dotted = priced = 0
    for row in rows[:3000]:
        first = " ".join(word.text for word in row.cells[0])
        if (named := _DAY_MONTH.match(first) or _MONTH_DAY.match(first)) and _named(named):
            year = _SPACED_YEAR.match(first, named.end())
            years[year[1] if year and not _named(_DAY_MONTH.match(first, year.start(1))) else ""] += 1
        dated += (is_dated := bool(_date_at(first, False)))
        dotted += is_dated and bool(re.match(r"\d\d?\.\d\d(?: |$)", first))
        priced += bool(re.match(r"[\d,]+\.\d\d(?: |$)", first))  # rows may start with their amounts
        spaced += sum(len(cell) > 1 and bool(_SPACED.fullmatch(" ".join(w.text for w in cell))) for cell in row.cells)
        words = [(word.text, len(cell) < 4) for cell in row.cells if not is_sentence(cell) for word in cell]
        for word, is_apart in words[is_dated:]:
            if (cents := _CENTS.search(word)) and amount_parts(word) and not re.fullmatch(r"\d\d?\.\d\d\.", word):
                marks[cents[1]] += 1 if re.fullmatch(r"[0-3]\d\.[01]\d", word) else 2 + is_apart * (1 + 6 * is_dated)
                if large := _GROUPED.search(word):
                    grouped[large[0][-3]] += 1
            elif group := re.fullmatch(r"\D{0,3}\d{1,3}(?:([.,])\d{3})+\D{0,3}", word):
                thousandths = re.search(r"\d,\d{3}\.\d{3}|(?<![\d.,])0\.\d{3}", word)
                wholes["." if group[1] == "," or thousandths else ","] += 10 if thousandths else 1
    has_cents = marks.total() >= max(dated, 3 * wholes.total() // 2, 1)
    mark = max(".,", key=(marks if has_cents else wholes).__getitem__)
    dotted_days = 3 * dotted > dated and 2 * dotted > priced
    has_spaces = grouped[mark] <= max(spaced, marks.total() // 100)
    return Notation(mark, has_cents, has_spaces, 2 * years[""] < years.total(), dotted_days)


def _named(found: re.Match[str] | None) -> tuple[int, int] | None:
    """Returns the day and month of a match that has a month's name."""
    if not found:
        return None
    day, name = (found[1], found[2]) if found[1].isdigit() else (found[2], found[1])
    month = month_of(name)
    return (int(day), month) if month and 1 <= int(day) <= 31 else None


@lru_cache(maxsize=4096)
def _date_at(text: str, short_years: bool) -> tuple[DateParts, bool, int] | None:
    """Returns the date that a text starts with, whether its year is missing, and its length."""
    start = weekday.end() if (weekday := _WEEKDAY.match(text)) else 0
    if (full := _FULL.match(text, start)) and (parts := date_parts(full[0])):
        return (parts, False, full.end()) if is_date(full[0]) else None
    for pattern in (_DAY_MONTH, _MONTH_DAY):
        if (found := pattern.match(text, start)) and (named := _named(found)):
            year = _YEAR.match(text, found.end()) or (_SPACED_YEAR.match(text, found.end()) if short_years else None)
            number = int(year[year.lastindex or 1]) if year else LEAP_YEAR
            return DateParts((*named, number), ("day-first",)), not year, (year or found).end()
    if short := _YEARLESS.match(text, start):
        dot = "." if short[2] == "." else "/"
        whole = f"{LEAP_YEAR}-{short[1]}-{short[3]}" if short[2] == "月" else dot.join((short[1], short[3], "2000"))
        if (parts := date_parts(whole)) and is_date(whole):
            return parts, True, short.end()
    return None


def tokens_of(row: Row, notation: Notation) -> list[Token]:
    """Returns a row's tokens from left to right."""
    tokens: list[Token] = []
    cells = _with_dates_whole(row)
    for index, cell in enumerate(cells):
        words = list(cell)
        if tokens and tokens[-1].kind == "money" and len(words) == 1 and _extend(tokens[-1], words[0], row):
            continue
        last = index == len(cells) - 1
        tokens += _dates(words, notation, leading=not last and len(tokens) < 2 and all(t.date for t in tokens))
        tokens += _amounts_and_text(words, notation, row.scanned)
    return tokens


def _with_dates_whole(row: Row) -> list[tuple[Word, ...]]:
    """Returns the cells, joined where a month's name and its day stand in narrow columns of their own."""
    cells = [row.cells[0]]
    for cell in row.cells[1:]:
        last, first = cells[-1][-1], cell[0]
        text = f"{last.text} {first.text}" if len(cells[-1]) == 1 and len(last.text) + len(first.text) < 8 else ""
        near = text and first.left - last.right < 2.5 * row.height
        if (
            near
            and _named(_DAY_MONTH.fullmatch(text) or _MONTH_DAY.fullmatch(text))
            and not _date_at(_text(cell).text, False)
        ):
            cells[-1] += cell
        else:
            cells.append(cell)
    return cells


def _extend(token: Token, word: Word, row: Row) -> bool:
    """Gives an amount the sign or side that stands in a narrow column of its own, and returns whether it did."""
    side = side_of_mark(word.text)
    if token.mark or word.left - token.right > 5 * row.height or not (side or word.text in "-+−"):
        return False
    if not side and word.left - token.right > 1.5 * row.height:  # a dash that fills the next column
        return False
    token.mark = side or ("+" if word.text == "+" else "-")
    token.value = token.value if token.mark in ("+", "money_in") else -token.value
    return True


def side_of_mark(word: str) -> str:
    word = word.upper().strip(".()")
    return "" if word not in _SIDES else "money_in" if word in ("CR", "C", "H", "BIJ") else "money_out"


def _dates(words: list[Word], notation: Notation, leading: bool) -> Iterator[Token]:
    """Yields the dates that a cell starts with, perhaps after a serial number, and takes them out of `words`."""
    while words:
        skip = len(words) > 1 and words[0].text.rstrip("*").isdigit() and words[1].text[0].isdigit()
        for start in range(1 + skip):
            text = " ".join(word.text for word in words[start : start + 5])
            if found := _DIGIT.search(text) and _date_at(text, notation.short_years):
                break
        if not found:
            return
        date, yearless, length = found
        like_amount = notation.mark == "." and re.fullmatch(r"\d+\.\d+", text[:length])
        if like_amount and not (notation.dotted_days and leading and not start):
            return
        if start:
            serial = words.pop(0)
            yield Token("text", serial.text, serial.left, serial.right, True)
        token = Token("date", text[:length], words[0].left, words[0].right, True, date, yearless)
        while length > 0:
            word = words.pop(0)
            token.right = word.right
            if rest := word.text[length:].lstrip(",.:*"):
                token.right = word.left + (word.right - word.left) * length / len(word.text)
                words.insert(0, word._replace(text=rest, left=token.right))
            length -= len(word.text) + 1
        while words and CLOCK.fullmatch(words[0].text):
            words.pop(0)
        yield token


def as_date(tokens: Sequence[Token]) -> Token | None:
    """Returns the date that bare digits give, in a cell or in several. Only a header shows them to be no reference."""
    text = " ".join(token.text for token in tokens)
    digits = _BARE_DATE.fullmatch(text)
    if not digits or any(after.left - token.right > _DATE_GAP for token, after in pairwise(tokens)):
        return None
    found = _date_at("/".join(filter(None, digits.groups())), False)
    return found and Token("date", text, tokens[0].left, tokens[-1].right, True, found[0], found[1])


def whole_date(text: str, at: Token) -> Token | None:
    """Returns the date that is all of a text, in a token's place."""
    found = _date_at(text, False)
    return Token("date", text, at.left, at.right, True, *found[:2]) if found and found[2] == len(text) else None


def date_after_label(row: Row, notation: Notation) -> tuple[str, Token] | None:
    """Returns the label and the date of a row that has nothing else, such as `Booking day 3.1.2025`."""
    words = [word for cell in row.cells for word in cell]
    first = next((index for index, word in enumerate(words) if _DIGIT.search(word.text)), 0)
    label, rest = " ".join(word.text for word in words[:first]), words[first:]
    dates = list(_dates(rest, notation, leading=True)) if label else []
    return (label, dates[0]) if len(dates) == 1 and not rest else None


def _amounts_and_text(words: list[Word], notation: Notation, scanned: bool) -> list[Token]:
    tokens: list[Token] = []
    start = index = 0  # `start` is the first word that is in no token yet
    while index < len(words):
        found = _amount_at(words, index, start, notation, scanned) if _DIGIT.search(words[index].text) else None
        if not found:
            index += 1
            continue
        token, first, index = found
        if first > start:
            tokens.append(_text(words[start:first]))
            token.apart = False
        tokens.append(token)
        start = index
    if start < len(words):
        if tokens and len(words) - start + len(words[start].text) > 3:  # more than a footnote's mark
            tokens[-1].apart = False
        tokens.append(_text(words[start:]))
    return tokens


def _text(words: Sequence[Word]) -> Token:
    return Token("text", " ".join(word.text for word in words), words[0].left, words[-1].right, True)


def _is_affix(word: str) -> bool:
    return word in _SIGNS or ((len(word) > 1 or not word.islower()) and _is_currency(word.strip("-+(")))


def _is_currency(word: str) -> bool:
    return currency_of(word) is not None and (len(word) != 3 or not word.isalpha() or word.isupper())


def _amount_at(
    words: list[Word], index: int, start: int, notation: Notation, scanned: bool
) -> tuple[Token, int, int] | None:
    """Returns the amount whose digits begin in a word, with the range of its words."""
    text, first, end = words[index].text.strip(_NOTES), index, index + 1
    while notation.spaced and end < len(words) and _THOUSANDS.fullmatch(text) and _GROUP.match(words[end].text):
        text, end = f"{text} {words[end].text}", end + 1
    if end < len(words) and re.fullmatch(r"[^\w]*[\d,.]*\d([.,] | [.,])\d\d\W?", both := f"{text} {words[end].text}"):
        text, end = both.replace(" ", ""), end + 1
    if scanned and notation.cents:  # OCR confuses points and commas
        text = re.sub(r"(?<=\d)[.,](?=\d{3}[.,]\d)", "", text)
        text = re.sub(r"[.,:](?=\d\d\D{0,2}$)", notation.mark, text) if ":" not in text else text
    cents = (found := _CENTS.search(text)) is not None and found[1] == notation.mark
    if not cents and (index - start > 2 or len(words) - end > 2):
        return None
    # A dash between a description and an amount is no sign, unless it is all that the cell has before the amount.
    while first > start and index - first < 2 and _is_affix(before := words[first - 1].text):
        if before in _SIGNS and first - 1 > start and not _is_affix(words[first - 2].text):
            break
        text, first = f"{before} {text}", first - 1
    side = ""
    while end < len(words) and not side and (_is_affix(after := words[end].text) or side_of_mark(after)):
        following = words[end + 1].text if end + 1 < len(words) else ""
        if (after in "-+$" and _DIGIT.match(following)) or (after in "-–" and len(following) > 3):
            break
        side = side_of_mark(after)
        text, end = text if side else f"{text} {after}", end + 1
    parts, value = amount_parts(text), amount(text, notation.mark)
    if not parts or value is None:
        return None
    reference = parts.digits.isdigit() and (len(parts.digits) > _LONGEST_WHOLE or re.match(r"0\d", parts.digits))
    if not cents and (first > start or end < len(words) or reference):
        return None
    side = side or parts.side
    value = abs(value) if side == "money_in" else -abs(value) if side else value
    is_money = cents or not notation.cents or parts.currency or "$" in text
    kind: Literal["money", "number"] = "money" if is_money else "number"
    shown = " ".join(word.text for word in words[first:end])
    token = Token(kind, shown, words[index].left, words[end - 1].right, True, None, False, value, side or parts.sign)
    token.currency = parts.currency
    return token, first, end
