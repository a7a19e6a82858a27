"""A way to read a file: its statements, and what became of each dated amount that is not a line."""

from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from ledger_agents.statements.parsed import Parsed

Fate = Literal["balance", "total", "repeat", "no-money", "unexplained"]


class OtherAmount(Struct, frozen=True):
    """A dated amount that is not a line. An unexplained amount refuses the file, unless the reading is proved."""

    place: str  # such as "row 4" or "page 2"
    text: str
    fate: Fate


@dataclass(frozen=True, slots=True)
class PrintedTotal:
    """A sum or a count that the file prints for some of its lines. The sum's sign is ignored."""

    place: str
    side: Literal["in", "out", "all"]  # of the lines as the candidate signs them
    amount: Decimal | None = None
    count: int | None = None
    statement: int = 0  # an index into the candidate's statements
    rows: Collection[int] | None = None  # the `row` of each line that it is about, if not the whole statement


@dataclass(frozen=True, slots=True)
class Figure:
    """A number above or below the lines, which may be a balance, a total or a count. Its sign is dropped."""

    place: str
    amount: Decimal
    may_check: bool  # it is spelled as money, and no label says that it is something else, such as a minimum payment


class Guess(Struct, frozen=True):
    """A part of a layout that no known header names."""

    text: str  # such as 'the amounts are taken from "Kwota"'
    about_money: bool = True  # arithmetic can bear it out, which it cannot for dates or text


@dataclass(frozen=True, slots=True)
class Candidate:
    """Lines are in the file's order, each with a `row` of its own and only a `balance` that the file prints."""

    parsed: Parsed
    how: str  # the layout as it was read, in words that are the same for each file of that layout
    others: tuple[OtherAmount, ...] = ()
    totals: tuple[PrintedTotal, ...] = ()
    figures: tuple[Figure, ...] = ()
    has_trailer: bool = False  # some of the figures are there to check the lines
    guesses: tuple[Guess, ...] = ()
    picked: frozenset[int] = frozenset()  # the rows of the lines that stand apart, and count only to make a sum
    headers: float = 0  # how strongly known headers speak for this reading, against the other candidates
    answer: str = ""  # the value of --columns that selects this reading; without one, a tie is held and not asked
