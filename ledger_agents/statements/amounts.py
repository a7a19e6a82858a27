"""Reads amounts as banks write them. `decimal_mark.py` decides the decimal mark for a whole column."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from ledger_agents.statements.vocabulary import cell_meaning, currency_of

MARKS = {"point": ".", "comma": ","}
BLANKS = frozenset({"", "-", "--", "---", "–", "—", "/", "n/a", "N/A", "NA", "null", "NULL", "None", "nan", "NaN"})
_LONGEST = 60
_MOST_DIGITS = 24  # sums stay exact within Decimal's 28

_PARTS = re.compile(
    r"([^0-9]*?)((?:[0-9]|(?<![^\W\d])[.,](?=[0-9]))(?:[0-9.,' ]*[0-9])?)(?:[.,](?:-{1,2}(?!\)))?)?([^0-9]*)"
)
_SPELLINGS = str.maketrans(dict.fromkeys("−–—‐‑△▲", "-") | dict.fromkeys("’‘`´ʼ", "'") | {"٫": ".", "٬": ","})
_SCIENTIFIC = re.compile(r"-?\d(\.\d{1,8})?E[-+]0[0-8]|-?\d\.\d{1,12}E-[1-8]")
_SIGNS = re.compile(r"[-+()\s]+")
_SHAPES = {
    mark: re.compile(rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d{{2,3}})*[{group}' ]\d{{3}})(?:[{mark}]\d+)?")
    for mark, group in (".,", ",.")
}
# The commonest spellings, which need no taking apart
_SIMPLE = {
    mark: re.compile(
        rf"-?(?:[0-9]{{1,15}}|[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{3}}){{1,4}})(?:[{mark}][0-9]{{1,8}})?"
    ).fullmatch
    for mark, group in (".,", ",.")
}
_NO_GROUPS = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}


class AmountParts(NamedTuple):
    """The parts of an amount as it is written."""

    digits: str  # with its separators
    sign: str  # -, + or none
    side: str  # money_in or money_out, where a mark such as CR says so
    currency: str


@lru_cache(maxsize=4096)
def amount_parts(cell: str) -> AmountParts | None:
    """Returns the parts of the amount in a cell, or None if the cell is not an amount."""
    if len(cell) > _LONGEST:
        return None
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell.translate(_SPELLINGS))
        cell = "".join(str(unicodedata.decimal(c, c)) for c in cell if c.isprintable())
    if _SCIENTIFIC.fullmatch(cell):
        cell = f"{Decimal(cell):f}"
    found = _PARTS.fullmatch(cell)
    if not found or not any(shape.fullmatch(found[2]) for shape in _SHAPES.values()):
        return None
    around = f"{found[1]} {found[3]}"
    side = currency = ""
    for word in _SIGNS.sub(" ", around).split():
        if (meaning := cell_meaning(word.rstrip("."))) in ("money_in", "money_out") and word.rstrip(".").isalpha():
            side = meaning
        elif (code := _currency(word)) is not None:
            currency = code or currency
        else:
            return None
    bracketed = "(" in found[1] and ")" in found[3]
    negative = (bracketed or "-" in around) and found[1] != "--"  # some exports negate by adding another minus
    return AmountParts(found[2], "-" if negative else "+" if "+" in around else "", side, currency)


def _currency(word: str) -> str | None:
    code = currency_of(word)
    return currency_of(word.strip("$")) if code is None else code


def amount(cell: str, mark: str) -> Decimal | None:
    """Returns the cell's value with its written sign, or None if it is no amount under this decimal mark."""
    if _SIMPLE[mark](cell):
        return Decimal(cell.replace(",", "") if mark == "." else cell.replace(".", "").replace(",", "."))
    parts = amount_parts(cell)
    if not parts or not _SHAPES[mark].fullmatch(parts.digits):
        return None
    digits = parts.digits.translate(_NO_GROUPS[mark])
    if len(digits) > _MOST_DIGITS:
        return None
    return -Decimal(digits) if parts.sign == "-" or parts.side == "money_out" else Decimal(digits)


def is_simple(cells: Iterable[str], mark: str) -> bool:
    """Returns whether the cells are bare numbers, with no currency or side to look for."""
    return all(map(_SIMPLE[mark], filter(None, cells)))


def proved_mark(cells: Iterable[str]) -> str:
    """Returns the decimal mark that most of the cells need, or an empty string if no cell needs either."""
    votes: Counter[str] = Counter()
    for parts in filter(None, map(amount_parts, cells)):
        fitting = [mark for mark, shape in _SHAPES.items() if shape.fullmatch(parts.digits)]
        if len(fitting) == 1:
            votes[fitting[0]] += 1
    return votes.most_common(1)[0][0] if votes else ""


def lone_amount(cell: str, mark: str = ".") -> Decimal | None:
    """Returns an amount outside a column, read with the other decimal mark if the expected mark does not fit."""
    value = amount(cell, mark)
    return amount(cell, "," if mark == "." else ".") if value is None else value


def has_mark(cells: Sequence[str]) -> bool:
    """Returns whether any amount among the cells has a point or a comma."""
    return any("." in parts.digits or "," in parts.digits for parts in filter(None, map(amount_parts, cells)))
