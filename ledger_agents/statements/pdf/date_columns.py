"""Puts the booking date first in each entry that has two dates, by the rule that tables follow."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ledger_agents.statements.booking_date import Pairs, booking_column, date_rank
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.pdf.document import Entry, Table
from ledger_agents.statements.pdf.strays import dated_entries
from ledger_agents.statements.pdf.tokens import Token
from ledger_agents.statements.scoring.candidate import Guess
from ledger_agents.statements.text import excerpt, fold
from ledger_agents.statements.vocabulary import header_meanings

_YEAR = dt.timedelta(366)  # dates without a year are read in a leap year


@dataclass(frozen=True, slots=True)
class _Column:
    index: int  # among the columns of dates
    header: str

    @property
    def name(self) -> str:
        return f'"{self.header}"' if self.header else f"date {self.index + 1}"

    def is_called(self, name: str) -> bool:
        return bool(name) and fold(name) in (fold(self.header), str(self.index + 1))

    def means(self, *meanings: str) -> bool:
        return not header_meanings(self.header).isdisjoint(meanings)


class DateColumns:
    """The tables that have two dates to a row. The date that the headers prefer is put first at once."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self._tables: dict[tuple[_Column, _Column], list[Table]] = {}
        for table in tables:
            if entries := _with_two_dates([table]):
                one, other = _headers_over(entries[0].dates[:2], table.header)
                first, second = _Column(0, one), _Column(1, other)
                if _is_of_dates(second, entries) and date_rank(second) > date_rank(first):
                    first, second = second, first
                    _swap(entries)
                if _is_of_dates(second, entries) and date_rank(second):
                    self._tables.setdefault((first, second), []).append(table)

    def settle(self, order: str, context: FileContext) -> dict[Table, Guess]:
        """Puts the booking date first, and returns a guess for each table in which nothing shows that date."""
        guesses: dict[Table, Guess] = {}
        name = _named_date(context.answer("columns"))
        if (given := _named_date(context.file.answers.get("columns", ""))) and not self._has(given):
            remedy = "In a PDF, date names one of two columns of dates, by its header or as 1 or 2."
            raise context.refusal(f'has no column for "date={excerpt(given)}"', remedy, "bad-answer")
        for (first, second), tables in sorted(self._tables.items(), key=lambda item: -len(_with_two_dates(item[1]))):
            entries = _with_two_dates(tables)
            booked, guess = next((column for column in (first, second) if column.is_called(name)), None), None
            if not booked:
                if 2 * len(entries) < sum(len(dated_entries(table)) for table in tables):
                    continue
                booked, guess = booking_column(first, second, [_pairs(table, order) for table in tables], context)
            if booked is second:
                _swap(entries)
            guesses |= dict.fromkeys(tables, guess) if guess else {}
            # A layout has a single saved answer, which is about the columns that have most rows.
            context = FileContext(replace(context.file, remembered={}))
        return guesses

    def _has(self, name: str) -> bool:
        return any(column.is_called(name) for columns in self._tables for column in columns)


def _named_date(columns: str) -> str:
    """Returns the column that the user's ROLE=COLUMN pairs give the date to, or an empty string."""
    pairs = (pair.partition("=") for pair in columns.split(","))
    return next((name.strip() for role, _, name in pairs if role.strip().lower() == "date"), "")


def _with_two_dates(tables: Sequence[Table]) -> list[Entry]:
    return [entry for table in tables for entry in table.entries if len(entry.dates) > 1]


def _swap(entries: Sequence[Entry]) -> None:
    for entry in entries:
        entry.dates = [entry.dates[1], entry.dates[0]]


def _is_of_dates(column: _Column, entries: Sequence[Entry]) -> bool:
    """Returns whether the entries' second dates make a column, and are no part of their descriptions."""
    if column.means("date", "booking", "value", "purchase"):
        return True
    in_text = sum(_follows_text(entry.dates[1], entry) for entry in entries)
    return not column.means("description") and 2 * in_text <= len(entries)


def _follows_text(date: Token, entry: Entry) -> bool:
    return not date.apart and any(token.right <= date.left for token in entry.texts)


def _headers_over(dates: Sequence[Token], header: Sequence[Token]) -> list[str]:
    """Returns the header of each of two dates. Headers that nearly touch come as a single cell, which is cut."""
    first, second = ([cell for cell in header if cell.overlaps(date)] for date in dates)
    if len(first) == 1 and first == second:
        (cell,) = first
        edge = len(cell.text) * ((dates[0].right + dates[1].left) / 2 - cell.left) / (cell.right - cell.left)
        cut = min((space.start() for space in re.finditer(" ", cell.text)), key=lambda at: abs(at - edge), default=0)
        return [cell.text[:cut], cell.text[cut + 1 :]]
    return [" ".join(cell.text for cell in cells) for cells in (first, second)]


def _pairs(table: Table, order: str) -> Pairs:
    days = _days(_with_two_dates([table]), order)
    return [(one, other) for one, other in zip(days, days, strict=True) if one and other]


def _days(entries: Sequence[Entry], order: str) -> Iterator[dt.date | None]:
    """Yields both dates of each entry. A date without a year is put in the year nearest to the date before."""
    before = None
    for token in (token for entry in entries for token in entry.dates[:2]):
        day = token.date.on(order) if token.date else None
        if day and before and token.yearless:
            day += _YEAR * round((before - day) / _YEAR)
        before = day or before
        yield day
