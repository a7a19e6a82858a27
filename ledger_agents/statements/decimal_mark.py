"""Decides the decimal mark from a file's own amounts, or leaves the point open."""

import re
from collections.abc import Sequence

from ledger_agents.statements.amounts import MARKS, amount_parts, has_mark, proved_mark
from ledger_agents.statements.file import FileContext
from ledger_agents.statements.text import excerpt
from ledger_agents.statements.vocabulary import data

_MARK_LABELS = {"point": "The point is the decimal mark", "comma": "The comma is the decimal mark"}
_EAST_ASIAN = re.compile("[\u2e80-\ud7ff]")  # these scripts are not written with decimal commas


def _check_fractions(context: FileContext, marked: Sequence[str], currency: str) -> None:
    """Refuses a file that may group with both marks: 1.250.000 does not prove that 250,000 has decimals."""
    if has_mark(marked) and not proved_mark(marked) and currency not in data("locales")["three_decimals"].split():
        problem = f'seems to group thousands with both points and commas, as in "{excerpt(marked[0])}"'
        raise context.refusal(
            problem,
            "Write them in one way, or name the decimal mark if those are three decimals.",
            topic="decimal",
        )


def decimal_mark(context: FileContext, cells: Sequence[str], others: Sequence[str] = (), currency: str = "") -> str:
    """Returns the decimal mark of the amounts in `cells`. `others` are the file's other numbers."""
    if "decimal" in context.file.answers:
        return MARKS[context.answer("decimal")]
    if mark := proved_mark(cells) or proved_mark(others):
        _check_fractions(context, [cell for cell in (*cells, *others) if mark in cell], currency)
        return mark
    if not has_mark(cells):
        return "."
    if remembered := context.answer("decimal"):
        return MARKS[remembered]
    # Every separator has three digits after it, as in 1,250.
    digits = [parts.digits for parts in filter(None, map(amount_parts, cells))]
    seen = "." if any("." in number for number in digits) else ","
    other = "," if seen == "." else "."
    if currency in data("locales")["three_decimals"].split():
        return seen
    whole = currency in data("locales")["no_decimals"].split() or any(n.isdigit() and int(n) for n in digits)
    # Where commas are decimal marks, files have semicolons between their cells.
    if whole or (seen == "," and (context.format == "CSV" or _EAST_ASIAN.search(context.layout))):
        return other
    example = next(number for number in digits if seen in number)
    return MARKS[context.leave_open("decimal", f"Is the mark in {example} a decimal mark?", _MARK_LABELS)]
