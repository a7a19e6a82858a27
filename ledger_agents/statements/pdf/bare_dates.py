"""Finds the dates of lines whose rows have none that can be read by itself."""

import datetime as dt
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ledger_agents.statements.dates import DAY_FIRST, MONTH_FIRST
from ledger_agents.statements.pdf.day_figures import under_day_figures, with_date
from ledger_agents.statements.pdf.labels import TokenRow, is_header, kind_of
from ledger_agents.statements.pdf.periods import parts_of, printed_dates, printed_months
from ledger_agents.statements.pdf.tokens import Notation, Token, as_date, date_after_label
from ledger_agents.statements.vocabulary import header_meanings

_INDENT = 6  # points
_DAY = re.compile(r"(?:[^\W\d_]{2,3}\.?,? )?(\d\d?)(?:st|nd|rd|th|[.日일])?(?: [^\W\d_]{2,3}\.?$| (?=\D)|$)")
_LONGEST_MONTH = dt.timedelta(35)
_MOST_BETWEEN = 6  # rows from an amount down to its date
_SLACK = 0.2  # heights of text


def with_bare_dates(rows: list[TokenRow], notation: Notation, running: Container[int]) -> list[TokenRow]:
    """Returns the rows with the dates that the best of several ways finds for them.

    A document whose amounts mostly have dates already is left alone: there, 2012 is a year or a reference.
    """
    with_money = [at for at in rows if at.of("money") and at.index not in running]
    dated = sum(bool(at.of("date")) for at in with_money)
    if headed := {at.index: at for at in under_day_figures(with_money)}:
        return [headed.get(at.index, at) for at in rows]
    if 4 * dated > 3 * len(with_money):
        return rows
    ways = (_under_header(rows), _headings(rows, notation), _days_alone(rows), _beneath(rows, running))
    found = max(({at.index: at for at in way} for way in ways), key=len)
    return [found.get(at.index, at) for at in rows] if len(found) > dated else rows


def _with_headers(rows: Sequence[TokenRow]) -> Iterator[tuple[TokenRow, TokenRow | None, list[Token]]]:
    """Yields each row that is no header, with the header above it and that header's cells for dates."""
    header: TokenRow | None = None
    columns: list[Token] = []
    for at in rows:
        if is_header(at):
            header, columns = at, [cell for cell in at.tokens if header_meanings(cell.text) & {"date", "day", "month"}]
        else:
            yield at, header, columns


def _under_header(rows: Sequence[TokenRow]) -> Iterator[TokenRow]:
    """Yields the rows with a date such as 0301, or with its numbers in cells of their own."""
    for at, _, columns in _with_headers(rows):
        if not columns or not at.of("money") or at.of("date"):
            continue
        tokens, index = list(at.tokens), 0
        while index < len(tokens):
            for count in (3, 2, 1) if any(map(tokens[index].overlaps, columns)) else ():
                if date := as_date(tokens[index : index + count]):
                    tokens[index : index + count] = [date]
                    break
            index += 1
        if tokens != at.tokens:
            yield replace(at, tokens=tokens)


def _headings(rows: Sequence[TokenRow], notation: Notation) -> Iterator[TokenRow]:
    """Yields the headings such as `Booking day 3.1.2025` or `lunedì 3 gennaio`, with the date alone."""
    found = []
    for at, header, columns in _with_headers(rows):
        at_the_left = not header or at.row.left < header.row.left + _INDENT
        if not columns and at_the_left and (heading := date_after_label(at.row, notation)):
            meanings = header_meanings(heading[0])
            if "period" not in meanings and (
                meanings & {"booking", "date"} or heading[0].rstrip(",.").replace("-", "").isalpha()
            ):
                found.append((replace(at, tokens=[replace(heading[1], left=at.row.left)]), "booking" in meanings))
    if not found:
        return
    # Dates that are mere remarks are few, or follow their amounts.
    above = rows[max(found[0][0].index - 2, 0) : found[0][0].index]
    leads = not any(at.of("money") and not kind_of(at.words) and len(at.of("money")) < 3 for at in above)
    is_many = len({at.tokens[0].text for at, _ in found}) > 2 and leads
    yield from (at for at, is_booking in found if is_booking or (is_many and not any(each for _, each in found)))


def _days_alone(rows: Sequence[TokenRow]) -> Iterator[TokenRow]:
    """Yields the rows that give only a day, dated by the last period or month that is printed above them.

    A day that the period has twice, or lacks, gets a date that cannot be read.
    """
    days: list[dt.date] = []
    is_period = False
    for at, header, columns in _with_headers(rows):
        if (period := _days_of_period(at.row.text)) and not at.of("money"):
            days, is_period = period, True
        elif not at.of("money") and not printed_dates(at.row.text) and (not is_period or header):
            for first in printed_months(at.row.text if len(at.row.text) < 60 else ""):
                days = [day for day in _days_from(first, first + _LONGEST_MONTH) if day.month == first.month]
        if at.of("date") or not at.of("money"):
            continue
        for index, token in enumerate(at.tokens):
            found = _DAY.match(token.text) if any(map(token.overlaps, columns)) else None
            if found and days:
                fitting = [parts_of(day) for day in days if day.day == int(found[1])]
                edge = token.left + (token.right - token.left) * found.end() / len(token.text)
                date = Token("date", found[0], token.left, edge, True, fitting[0] if len(fitting) == 1 else None)
                rest = [replace(token, text=text, left=edge)] if (text := token.text[found.end() :]) else []
                yield replace(at, tokens=[*at.tokens[:index], date, *rest, *at.tokens[index + 1 :]])
                break


def _days_of_period(text: str) -> list[dt.date]:
    """Returns the days of the period of about a month that a text gives, in whichever order that makes it so."""
    periods = {
        (start, end)
        for order in (DAY_FIRST, MONTH_FIRST)
        for start, end in pairwise(parts.on(order) for parts in printed_dates(text))
        if start and end and _LONGEST_MONTH / 2 < end - start <= _LONGEST_MONTH
    }
    return _days_from(*periods.pop()) if len(periods) == 1 else []


def _days_from(start: dt.date, end: dt.date) -> list[dt.date]:
    return [start + dt.timedelta(offset) for offset in range((end - start).days + 1)]


def _beneath(rows: Sequence[TokenRow], running: Container[int]) -> Iterator[TokenRow]:
    """Yields the rows of amounts with the dates that stand beneath them, and the rows that those are taken from."""
    priced = [at for at in rows if at.index not in running and any(token.apart for token in at.of("money"))]
    pairs, nearer = [], 0
    for at, following in zip(priced, [*priced[1:], None], strict=False):
        between = rows[at.index + 1 : following.index if following else None]
        between = [row for row in between if row.index not in running][:_MOST_BETWEEN]
        lower = next((row for row in between if row.tokens and row.tokens[0].kind == "date"), None)
        if lower and not at.of("date") and len(lower.of("date")) <= 2:
            pairs.append((at, lower))
            if following and following.row.page == at.row.page:
                gaps = [a.row.gap_to(b.row) for a, b in pairwise(rows[at.index : following.index + 1])]
                above, below = max(gaps[: lower.index - at.index]), max(gaps[lower.index - at.index :])
                nearer += (above < below - _SLACK) - (above > below + _SLACK)
    # Where rows are evenly spaced, a first amount with no date between it and the header shows the order.
    opens = bool(pairs) and any(map(is_header, rows[max(pairs[0][0].index - 2, 0) : pairs[0][0].index]))
    alternate = 5 * len(pairs) > 4 * sum(pairs[0][0].index <= at.index <= pairs[-1][0].index for at in priced if pairs)
    first_is_line = opens and not rows[pairs[0][0].index - 1].of("date") and not kind_of(pairs[0][0].words)
    if alternate and (2 * nearer > len(pairs) or (first_is_line and 2 * nearer > -len(pairs))):
        for at, lower in pairs:
            rest = [replace(token, kind="text") for token in lower.tokens[1:]]
            yield with_date(at, lower.tokens[0])
            yield replace(lower, tokens=rest, continues=True)
