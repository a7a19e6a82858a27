"""Finds the rows that look like entries and may be none: running heads and feet, addresses, notices, lists of rates."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby, takewhile

from ledger_agents.statements.pdf.document import Document, Entry, Table
from ledger_agents.statements.pdf.labels import MONEY_HEADERS, TokenRow, is_header
from ledger_agents.statements.pdf.tokens import Token
from ledger_agents.statements.vocabulary import header_meanings

_MOST_IN_MARGIN = 6  # rows
_FEW = 3  # entries
_RATE = re.compile(r"[\d.,]+ ?%.{0,6}")
_SPELLING = re.compile(r"[^\W\d_]+\.?|\d+")


def running_rows(rows: Sequence[TokenRow]) -> set[int]:
    """Returns the indexes of the rows that several pages repeat at their head or foot, but for the page's number."""
    pages = [list(its) for _, its in groupby(rows, lambda at: at.row.page)]
    margins = [margin for page in pages for margin in (page[:_MOST_IN_MARGIN], page[: -_MOST_IN_MARGIN - 1 : -1])]
    found: defaultdict[object, set[int]] = defaultdict(set)
    for at in (at for margin in margins for at in margin):
        found[_look(at)].add(at.row.page)

    def repeats(at: TokenRow) -> bool:
        has_amount = any(token.apart and not token.text.isdigit() for token in at.of("money"))
        is_number = len(pages) > 1 and at.row.text == str(at.row.page)
        return is_number or (2 * len(found[_look(at)]) > max(len(pages), 2) and not has_amount and not is_header(at))

    return {at.index for margin in margins for at in takewhile(repeats, margin) if at.of("date", "money", "number")}


def _look(at: TokenRow) -> tuple[int, str]:
    return round(at.row.top / 4), re.sub(r"(?<![\d.,/-])\d\d?(?: ?/ ?\d\d?| \w\w \d\d?)?$", "", at.row.text)


def stray_entries(document: Document) -> list[Entry]:
    """Returns the entries of the small tables that are unlike the largest. The arithmetic must bear out their loss."""
    if len(document.tables) < 2:
        return []
    alike = Counter(kind_of_table(table) for table in document.tables for _ in dated_entries(table))
    largest = max(
        document.tables, key=lambda table: (alike[kind_of_table(table)], len(dated_entries(table)), bool(table.header))
    )
    spellings = Counter(_spelling(entry.dates[0]) for entry in dated_entries(largest))
    firsts = [entry.amounts[0] for entry in largest.entries[:60] if not entry.doubtful]
    firsts += [cell for cell in largest.header if header_meanings(cell.text) & (MONEY_HEADERS - {"balance"})]

    def is_stray(table: Table) -> bool:
        if table is largest or table.listed or len(dated := dated_entries(table)) > _FEW or not dated:
            return False
        if all(any(_RATE.fullmatch(token.text) for token in entry.texts) for entry in dated):
            return True
        above = document.rows[max(table.start - 2, 0) : table.start]
        if any(map(is_header, above)):
            is_other = [c.text for c in table.header] != [c.text for c in largest.header]
            if (
                is_other
                or table.header[0].left > largest.header[-1].right
                or table.header[-1].right < largest.header[0].left
            ):
                return is_other and any("aside" in header_meanings(cell.text) for cell in table.header)
        amounts = [[token for token in entry.amounts if token.apart] for entry in dated]
        in_line = any(
            len(own) > 1 or any(token.overlaps(first) for token in own for first in firsts) for own in amounts
        )
        return not in_line or not any(_spelling(entry.dates[0]) in spellings for entry in dated)

    return [entry for table in document.tables if is_stray(table) for entry in dated_entries(table)]


def kind_of_table(table: Table) -> tuple[str, ...]:
    return *(_spelling(entry.dates[0]) for entry in dated_entries(table)[:1]), *(cell.text for cell in table.header)


def dated_entries(table: Table) -> list[Entry]:
    return [entry for entry in table.entries if entry.dates]


def _spelling(date: Token) -> str:
    """Returns the kinds of a date's parts with the marks between them, such as `9 a 9`."""
    return _SPELLING.sub(lambda part: "9" if part[0].isdigit() else "a", date.text)
