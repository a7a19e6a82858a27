"""Gives each entry its date: the right one of two, in the right order of day and month, and in the right year."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ledger_agents.statements.date_order import date_order
from ledger_agents.statements.dates import DAY_FIRST, MONTH_FIRST, DateParts
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.pdf.document import Document, Entry, Table
from ledger_agents.statements.pdf.labels import TokenRow
from ledger_agents.statements.pdf.parts import Part
from ledger_agents.statements.pdf.periods import printed_dates, printed_months
from ledger_agents.statements.pdf.tokens import CLOCK, Token
from ledger_agents.statements.vocabulary import printed_meanings

_MONTH = dt.timedelta(35)
_AFTER_STATEMENT = 10  # days by which a line may follow a date that is printed on its statement
_LONG_SPAN = 100  # days
_USUAL = 8  # the weight of a printed date
_MANY = 4
_PROSE = 90  # bytes of text in a cell; a date in a notice says little about the statement
_YEAR = re.compile(r"(?<![\d.,/-])20[0-4]\d(?![\d/-]|[.,]\d)")
_DAY_FIRST_CURRENCIES = {"GBP", "EUR", "AUD", "NZD", "INR", "BRL", "CHF", "SGD", "MYR", "IDR", "MXN", "ARS", "AED"}


class Dated(NamedTuple):
    date: dt.date | None  # None if no such day exists
    other: dt.date | None = None


def order_of(document: Document, context: FileContext, currency: str) -> str:
    """Returns the order of day and month in the whole document."""
    entries = [entry for table in document.tables for entry in table.entries if entry.dates]
    dates = [entry.dates[0].date for entry in entries if entry.dates[0].date]
    titles = [at.row.text for at in document.outside[:400]]
    unsure = {parts for parts in dates if len(parts.orders) > 1}
    both = unsure and all(parts.on(DAY_FIRST) and parts.on(MONTH_FIRST) for parts in unsure)
    if both and not context.file.answer("dates"):
        printed = [parts for title in titles for parts in printed_dates(title)]
        possible = [order for order in (DAY_FIRST, MONTH_FIRST) if all(parts.on(order) for parts in printed)]
        inside = [order for order in possible if _within_period(unsure, printed, order)]
        if len(inside) == 1:
            return context.decide("dates", inside[0], "the lines then lie in the printed period")
        possible = [] if any(parts.dotted for parts in unsure) else possible
        usual = DAY_FIRST if currency in _DAY_FIRST_CURRENCIES else MONTH_FIRST if currency == "USD" else ""
        short = [order for order in possible if len(possible) > 1 and _span(unsure, order) <= _MONTH]
        payees = {entry.texts[0].text.strip("0123456789 ") for entry in entries if entry.texts}
        if len(short) == 1 and not usual and min(len(unsure), len(payees)) >= _MANY:
            return context.decide("dates", short[0], "otherwise many payees would all have the same day of the month")
        if short == [usual]:
            return context.decide("dates", usual, f"it is usual with {currency}, and the lines then lie in one month")
    pairs = [(a.date, b.date) for a, b in (e.dates[:2] for e in entries if len(e.dates) > 1) if a.date and b.date]
    return date_order(context, dates, pairs, titles)


def _span(dates: set[DateParts], order: str) -> dt.timedelta:
    days = [day for parts in dates if (day := parts.on(order))]
    return max(days) - min(days)


def _within_period(dates: set[DateParts], printed: Sequence[DateParts], order: str) -> bool:
    """Returns whether two dates that are printed one after the other, a few months apart at most, span the lines."""
    days = [day for parts in dates if (day := parts.on(order))]
    for first, last in pairwise(parts.on(order) for parts in printed):
        if not first or not last or not dt.timedelta(0) < last - first <= 3 * _MONTH:
            continue
        if all(any(first <= (_in_year(day, y) or day) <= last for y in (first.year, last.year)) for day in days):
            return True
    return False


def _in_year(day: dt.date, year: int) -> dt.date | None:
    return None if (day.month, day.day) == (2, 29) and year % 4 else day.replace(year=year)


class Calendar:
    """The dates of a part's entries. `doubt` says why the year is a guess, if it is."""

    def __init__(self, part: Part, order: str, elsewhere: Sequence[TokenRow]) -> None:
        self._order, self.doubt = order, ""
        entries = [entry for table in part.tables for entry in table.entries]
        days = {day for e in entries if e.dates and e.dates[0].yearless and (day := self._day(e.dates[0]))}
        page = part.tables[0].page
        near = sorted(part.outside, key=lambda at: (at.row.page != page, at.index > part.end))[:300]
        near += [entry.rows[0] for entry in entries if days and entry.dates and not entry.dates[0].yearless][:9]
        self.end = (self._end(days, near) or self._end(days, elsewhere) or self._by_year(days, near)) if days else None
        self.lacks_year = bool(days) and not self.end
        self.dates: dict[Entry, Dated] = {}
        date = None
        for entry in entries:
            own = [self._date(token) for token in entry.dates[:2]]
            date = own[0] if own else date
            self.dates[entry] = Dated(*own) if own else Dated(date)
        read = [dated.date for dated in self.dates.values() if dated.date]
        self.newest_first = sum((a > b) - (a < b) for a, b in pairwise(read)) > 0
        later = [d for d, _ in self._printed(near) if read and dt.timedelta(0) <= d - max(read) <= _MONTH]
        self.closing_day = min(later, default=max(read, default=None))
        rows = ([date for date, _ in self._printed([at])] for at in near)
        self._periods = [pair for dates in rows for pair in pairwise(dates)]

    def period(self, first: dt.date, last: dt.date) -> tuple[dt.date, dt.date] | tuple[None, None]:
        """Returns the shortest printed period that has the lines of these days in it."""
        periods = [(start, end) for start, end in self._periods if start <= first and last <= end]
        near = [(start, end) for start, end in periods if first - start <= _MONTH and end - last <= _MONTH]
        return min(near, key=lambda period: period[1] - period[0]) if near else (None, None)

    def unreadable(self, entries: Sequence[tuple[Entry, Table]]) -> Iterator[Entry]:
        """Yields the entries whose dates are missing, garbled or, on a scan, far from those on both sides."""
        days = [self.dates[entry].date for entry, _ in entries]
        undated = sum(not entry.dates for entry, _ in entries)
        for index, (entry, table) in enumerate(entries):
            lost = entry.rows[0].row.scanned and not entry.of_statement and 6 * undated < len(entries)
            day, around = days[index], [each for each in days[max(index - 2, 0) : index + 3] if each]
            if not day or (not entry.dates and (lost or _has_garbled_date(entry, table))):
                yield entry
            elif entry.rows[0].row.scanned and len(around) > 2:
                yield from [entry] * (sum(abs(other - day) <= _MONTH for other in around) == 1)

    def _day(self, token: Token) -> dt.date | None:
        return token.date.on(self._order) if token.date else None

    def _date(self, token: Token) -> dt.date | None:
        day = self._day(token)
        return _latest(day, self.end) if day and token.yearless and self.end else day

    def _printed(self, rows: Sequence[TokenRow]) -> list[tuple[dt.date, int]]:
        """Returns the full dates in the rows, each with a weight for how likely it is the statement's own."""
        found = []
        for at in rows:
            if dates := [date for parts in printed_dates(at.row.text) if (date := parts.on(self._order))]:
                named = printed_meanings(at.words) & {"statement", "closing", "opening", "balance"}
                is_prose = "%" in at.words or any(
                    sum(len(word.text.encode()) + 1 for word in cell) > _PROSE for cell in at.row.cells
                )
                weight = _USUAL * (1 + 2 * bool(named) + 2 * (len(dates) == 2))
                weight = weight if not is_prose else _USUAL if "statement" in named else 1
                found += [(date, weight) for date in dates]
        return found

    def _end(self, days: set[dt.date], rows: Sequence[TokenRow]) -> dt.date | None:
        """Returns the date of the last line, in the year that most of the printed dates speak for."""
        printed = self._printed(rows)
        if own := [date for date, weight in printed if weight > _USUAL]:  # others may be of a law or of a membership
            printed = [each for each in printed if any(abs(each[0] - date) < 20 * _MONTH for date in own[:20])]
        for at in (at for at in rows if not printed_dates(at.row.text)):
            weight = 1 if len(at.words.encode()) > _PROSE else 4
            printed += [(first.replace(day=28), weight) for first in printed_months(at.row.text)]
        last, span = _last_and_span(days)
        if span > _LONG_SPAN and printed:  # old instalments or a long period: no gap shows where the year turns
            weight, date = max((weight, date) for date, weight in printed)
            if weight <= _USUAL and any(abs(other - date) > 3 * _MONTH for other, _ in printed):
                self.doubt = f"the lines have no year, and were taken to lie before {date}"
            return max(filter(None, (_latest(day, date) for day in days)), default=None)
        votes: Counter[dt.date] = Counter()
        for date, weight in printed:
            for year in (date.year - 1, date.year, date.year + 1):
                if (end := _in_year(last, year)) and -span - 35 <= (date - end).days <= 100:
                    votes[end] += weight * (2 if -_AFTER_STATEMENT <= (date - end).days <= 45 else 1)
        ranked = votes.most_common(2)
        if len(ranked) > 1 and ranked[0][1] < 3 * ranked[1][1]:
            self.doubt = f"the lines have no year, and {ranked[0][0].year} was taken rather than {ranked[1][0].year}"
        return ranked[0][0] if ranked else None

    def _by_year(self, days: set[dt.date], rows: Sequence[TokenRow]) -> dt.date | None:
        years = {int(year) for at in rows for year in _YEAR.findall(at.row.text) if int(year) <= dt.date.today().year}
        if len(years) > 1:
            self.doubt = f"the lines have no year, and {max(years)} was taken"
        return _in_year(_last_and_span(days)[0], max(years)) if years else None


def _has_garbled_date(entry: Entry, table: Table) -> bool:
    """Returns whether an entry without a date has figures where its table has a column of dates."""
    # A date that ended the page before shows nothing about this table's columns.
    dated = next((e for e in table.entries if e.dates and any(e.dates[0] in at.tokens for at in e.rows)), None)
    if not dated or len(dated.rows[0].tokens) == len(dated.dates):
        return False
    texts = [token.text for token in entry.texts if token.overlaps(dated.dates[0])]
    return any(re.search(r"\d", text[:6]) and not CLOCK.match(text) for text in texts)


def _last_and_span(days: set[dt.date]) -> tuple[dt.date, int]:
    """Returns the day before the longest gap in the round of the year, and how many days the others reach back."""
    ordered = sorted(days)
    gaps = [((after - day).days % 366 or 366, day) for day, after in pairwise([*ordered, ordered[0]])]
    gap, last = max(gaps) if max(gaps)[0] > 45 else gaps[-1]
    return last, 366 - gap


def _latest(day: dt.date, end: dt.date) -> dt.date | None:
    """Returns the day in the year that puts it last before the end. A value date may lie a little after."""
    years = (end.year + 1, end.year, end.year - 1)
    after = dt.timedelta(_AFTER_STATEMENT if end.month < 12 or end.day < 20 else 0)
    return next((date for year in years if (date := _in_year(day, year)) and date <= end + after), None)
