"""The evidence that a row is a seen line: how much likelier the row is as that line than as a new one.

It is a product of factors for the date, the text, the amount, the id and the running balance. The figures are
estimates of how banks behave, and `tests/months` and `benchmarks/downloads.py` check what follows from them.
"""

import re
from functools import lru_cache
from typing import Literal

from ledger_agents.domain.statement import Line
from ledger_agents.history.likeness import likeness
from ledger_agents.history.text import folded, stem
from ledger_agents.matching.identity.format_differences import FormatDifferences
from ledger_agents.matching.identity.recurrence import (
    Look,
    Recurrence,
    at_shop,
    by_amount,
    by_reference,
    by_shop,
    by_text,
    numbers_in,
)
from ledger_agents.matching.identity.seen_lines import SeenLine

ALIKE = 0.6  # the likeness of two wordings of one line
OTHER_REFERENCE = 0.002  # a line returns with nothing changed but a number in its text
REWORDED_WHEN_BOOKED = 0.4  # a line that was still pending returns with another text
DAYS_IN_REACH = 6
NEW_AMOUNT = 0.02  # a line returns with another amount
TIP, OTHER_AMOUNT = 8.0, 0.3  # how well the two amounts then fit, against any two purchases at that shop
MOST_TIP = 1.35
MOVED_WITH_AMOUNT = 0.15  # for each of the next three days: a hold is replaced when the purchase is booked
CUT_SHORT = 1000.0  # a line that broke off returns whole
LASTING_ID, REUSED_ID = 20_000.0, 30.0
ID_AT_OTHER_SHOP = 1000.0  # the bank may start its ids afresh in each file
NEXT_ID = 0.1  # renumbered lines seldom get the ids that follow their old ones
SAME_BALANCE, OTHER_BALANCE, NEXT_BALANCE = 100.0, 0.02, 0.0005

Text = Literal["missing", "same", "other reference", "alike", "a shared word", "unlike"]
_INSTALMENT = re.compile(r"\b(\d{1,2}) ?(?:/|of|de|von|sur|di) ?(\d{1,2})\b")
_SERIAL = re.compile(r"(.*?)(\d{1,18})")


class Odds:
    def __init__(self, recurrence: Recurrence, differences: FormatDifferences) -> None:
        self.recurrence, self.differences = recurrence, differences

    def of(self, row: Line, seen: SeenLine) -> float:
        """Compares the row with the copy of the seen line that it resembles most."""
        copies, shifts = seen.copies.values(), self.differences.shifts(seen)
        looks = max(self._looks(row, copy, shifts, is_recent=seen.is_recent) for copy in copies)
        if not looks:
            return 0.0
        ids = [self._id(row, x) for x in copies if x.bank_id and x.ofx == row.ofx] if row.bank_id else []
        balances = [self._balance(row, x) for x in copies if x.balance is not None] if row.balance is not None else []
        return looks * max(ids, default=1.0) * max(balances, default=1.0)

    def has_its_balance(self, row: Line, seen: SeenLine) -> bool:
        copies = (copy for copy in seen.copies.values() if copy.balance is not None)
        return row.balance is not None and any(self._balance(row, copy) == SAME_BALANCE for copy in copies)

    def _looks(self, row: Line, old: Line, shifts: dict[int, float], *, is_recent: bool) -> float:
        days = (row.date - old.date).days
        if _is_cut_short(old, row) or _is_cut_short(row, old):
            return CUT_SHORT
        date, text = shifts.get(days, 0.0), compare_texts(row.description, old.description)
        if not date or _are_instalments(row.description, old.description):
            return 0.0
        share, look = self._text(text, was_pending=is_recent or bool(days))
        if row.amount == old.amount:
            if text == "alike" and numbers_in(row.description) == numbers_in(old.description) != ():
                look = by_reference  # another format's words leave the reference as telling as it was
            rate = self.recurrence.rate(row, look, same_day=not days)
            # Where dates move, several rows of a habit would do for the line, and the pair stands for them all.
            return date * share / rate * (1 if self.differences.keeps_dates else 1 + rate * DAYS_IN_REACH)
        if text not in ("same", "alike") or row.amount * old.amount <= 0:
            return 0.0
        date = max(date, MOVED_WITH_AMOUNT) if 0 < abs(days) <= 3 else date
        small, large = sorted((abs(row.amount), abs(old.amount)))
        fit = TIP if float(large / small) <= MOST_TIP else OTHER_AMOUNT
        return NEW_AMOUNT * fit * date * max(share, MOVED_WITH_AMOUNT) / self.recurrence.rate(row, at_shop)

    def _text(self, text: Text, *, was_pending: bool) -> tuple[float, Look]:
        """The chance of such a text if the row is the seen line, and what a new line would have to share with it."""
        reworded = self.differences.reworded
        match text:
            case "missing":
                return 1.0, by_amount
            case "same":
                return 1 - reworded, by_text
            case "other reference":
                return max(OTHER_REFERENCE, reworded**2 / 4), by_shop
            case "alike":
                return 0.7 * max(reworded, REWORDED_WHEN_BOOKED * was_pending), by_shop
            case "a shared word":
                return 0.2 * max(reworded, REWORDED_WHEN_BOOKED * was_pending), by_amount
            case "unlike":
                return 0.1 * reworded**2, by_amount

    def _id(self, row: Line, old: Line) -> float:
        renumbered = self.differences.renumbered
        if row.bank_id == old.bank_id:
            if not self.differences.is_lasting(row.bank_id):
                return 1.0 if renumbered > 0.3 or row.date != old.date else REUSED_ID
            return ID_AT_OTHER_SHOP if compare_texts(row.description, old.description) == "unlike" else LASTING_ID
        return renumbered * (NEXT_ID if renumbered < 0.3 and _are_neighbours(row.bank_id, old.bank_id) else 1.0)

    def _balance(self, row: Line, old: Line) -> float:
        assert row.balance is not None and old.balance is not None
        move = (row.balance - row.amount) - (old.balance - old.amount)
        if not move or move in self.differences.balance_moves or move in self.differences.gap_moves:
            return SAME_BALANCE
        if self.differences.balance_moves:
            return 1.0
        return NEXT_BALANCE if row.amount and move % row.amount == 0 else OTHER_BALANCE


@lru_cache(1 << 15)
def compare_texts(one: str, other: str) -> Text:
    if not one or not other:
        return "missing"
    if folded(one) == folded(other):
        return "same"
    share = likeness(one, other)
    if share >= ALIKE and _have_other_numbers(one, other):
        return "other reference" if stem(one) == stem(other) else "a shared word"
    return "alike" if share >= ALIKE else "a shared word" if share else "unlike"


def _have_other_numbers(one: str, other: str) -> bool:
    """Whether each text has a number that the other lacks, even in part. A format may cut a text short."""
    ours, theirs = numbers_in(one), numbers_in(other)
    return any(number not in other for number in ours) and any(number not in one for number in theirs)


def _are_instalments(one: str, other: str) -> bool:
    """Some banks give every instalment the purchase's date and id, and only count them in the text."""
    if one == other or not (ours := _INSTALMENT.search(one)) or not (theirs := _INSTALMENT.search(other)):
        return False
    is_count = int(ours[1]) != int(theirs[1]) and max(int(ours[1]), int(theirs[1])) <= int(ours[2]) == int(theirs[2])
    return is_count and _INSTALMENT.sub("", one) == _INSTALMENT.sub("", other)


def _is_cut_short(cut: Line, whole: Line) -> bool:
    if not cut.broken_off or cut.date != whole.date or not whole.description.startswith(cut.description):
        return False
    ours, theirs = (f"{abs(line.amount):f}".replace(".", "").strip("0") for line in (cut, whole))
    return theirs.startswith(ours)


def _are_neighbours(one: str, other: str) -> bool:
    """Whether two ids are a few places apart in one series."""
    ours, theirs = _SERIAL.fullmatch(one), _SERIAL.fullmatch(other)
    is_long = min(len(one), len(other)) > 3
    return bool(is_long and ours and theirs and ours[1] == theirs[1] and abs(int(ours[2]) - int(theirs[2])) <= 10)
