"""Finds the dates that only a table's header shows to be the dates of its lines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ledger_agents.statements.pdf.labels import TokenRow, is_header
from ledger_agents.statements.pdf.tokens import Notation, Token, as_date, date_after_label
from ledger_agents.statements.vocabulary import header_meanings

_INDENT = 6  # points


def with_bare_dates(rows: list[TokenRow], notation: Notation) -> list[TokenRow]:
    """Returns the rows with dates such as 0301, and headings such as `Booking day 3.1.2025`, as date tokens.

    A document whose amounts mostly have dates already is left alone: there, 2012 is a year or a reference.
    """
    with_money = [at for at in rows if at.of("money")]
    dated = sum(bool(at.of("date")) for at in with_money)
    if 2 * dated > len(with_money):
        return rows
    found = {at.index: at for at in _dated_rows(rows, notation)}
    return [found.get(at.index, at) for at in rows] if len(found) > dated else rows


def _dated_rows(rows: Sequence[TokenRow], notation: Notation) -> Iterator[TokenRow]:
    header: TokenRow | None = None
    columns: list[Token] = []  # the header's cells for dates
    for at in rows:
        if is_header(at):
            header, columns = at, [cell for cell in at.tokens if "date" in header_meanings(cell.text)]
        elif columns and at.of("money") and not at.of("date"):
            dates = [as_date(token) if any(map(token.overlaps, columns)) else None for token in at.tokens]
            if any(dates):
                yield replace(at, tokens=[date or token for date, token in zip(dates, at.tokens, strict=True)])
        elif header and not columns and at.row.left < header.row.left + _INDENT:
            heading = date_after_label(at.row, notation)
            if heading and "booking" in header_meanings(heading[0]):
                yield replace(at, tokens=[replace(heading[1], left=at.row.left)])
