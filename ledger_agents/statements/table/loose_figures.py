"""Finds the numbers above and below a table's lines, and shows by arithmetic which of them are totals or balances."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from ledger_agents.statements.amounts import amount_parts, lone_amount
from ledger_agents.statements.dates import date_parts, without_dates
from ledger_agents.statements.scoring.candidate import Candidate, Figure, PrintedTotal
from ledger_agents.statements.table.grid import Row
from ledger_agents.statements.table.totals import Side
from ledger_agents.statements.vocabulary import cell_meaning, header_meanings

_MOST_ROWS = 200  # at either end
_CLOCK = re.compile(r"\d{1,2}:\d\d(?::\d\d)?")
_NUMBER = re.compile(r"(?<![\d.,*A-Za-z])(?:\d{1,3}(?:[ .,'’\xa0\u202f]\d{2,3}(?!\d))+|\d+)(?:[.,]\d+)?(?![\d%*])")
_LONGEST_CODE = 2  # digits, as of a page or a kind of row
_CENTS = re.compile(r".*[.,]\d\d")
_NAMES_NO_MONEY = {"identifier", "account", "date", "period", "unrelated"}


def figures_in(rows: Sequence[Row], mark: str) -> Iterator[Figure]:
    """Yields the rows' numbers, apart from dates, codes, and those that are labelled as limits or rates."""
    rows = [*rows[:_MOST_ROWS], *rows[_MOST_ROWS:][-_MOST_ROWS:]]
    for above, row in zip([Row(0, []), *rows], rows, strict=False):
        beside = ""
        for index, cell in enumerate(row.cells):
            if not cell or date_parts(cell):
                continue
            whole = amount_parts(cell)
            over = above.cell(index) if above.number == row.number - 1 else ""
            for before, digits in [("", whole.digits)] if whole else _numbers_in(cell):
                label = before if any(map(str.isalpha, before)) else beside or over
                if figure := _figure(
                    f"row {row.number}", label, digits, mark, alone=bool(whole) or _ends_label(before)
                ):
                    yield figure
            beside = beside if whole else cell


def _numbers_in(text: str) -> Iterator[tuple[str, str]]:
    """Yields each number in a text, after the words that lead up to it."""
    text, start = _CLOCK.sub(" ", without_dates(text)), 0
    for found in _NUMBER.finditer(text):
        yield text[start : found.start()], found[0]
        start = found.end()


def _ends_label(text: str) -> bool:
    return text.rstrip(" -+").endswith((":", "：", "¥", "￥", "₩", "$"))


def _figure(place: str, label: str, digits: str, mark: str, *, alone: bool) -> Figure | None:
    """Returns the figure, unless it is no money. `alone` says that the number is a value, and no part of a sentence."""
    meanings, priced = header_meanings(label), bool(_CENTS.fullmatch(digits))
    summary = "balance" in meanings or cell_meaning(label) in ("total", "count")
    if not (amount := lone_amount(digits, mark)) or ("aside" in meanings and not summary):
        return None
    coded = meanings & _NAMES_NO_MONEY or len(digits) <= _LONGEST_CODE or (digits.isdecimal() and not alone)
    if coded and not priced and not summary:
        return None
    return Figure(place, abs(amount), priced and meanings.isdisjoint({"available", "period", "fee", "foreign"}))


def with_totals_found(candidate: Candidate) -> Candidate:
    """Returns the candidate with the figures that are a total of its lines, or two balances that the lines join."""
    statement, *others = candidate.parsed.statements
    if others or not candidate.figures:
        return candidate
    places = {figure.amount: figure.place for figure in candidate.figures}
    out = -sum((line.amount for line in statement.lines if line.amount < 0), Decimal(0))
    into = sum((line.amount for line in statement.lines if line.amount > 0), Decimal(0))
    net = abs(into - out)
    sums: dict[Side, Decimal] = {"out": out, "in": into, "all": net}
    found = [PrintedTotal(places[total], side, total) for side, total in sums.items() if total in places]
    if net and (ends := [x for x in places if x + net in places or (net - x in places and 2 * x != net)]):
        found.append(PrintedTotal(places[ends[0]], "all", net))
    known = {(total.side, abs(total.amount)) for total in candidate.totals if total.amount and total.rows is None}
    return replace(candidate, totals=(*candidate.totals, *(x for x in found if (x.side, x.amount) not in known)))
