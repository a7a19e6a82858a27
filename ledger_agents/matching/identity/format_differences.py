"""Learns how a statement's dates, texts, ids and balances differ from those of the lines seen before.

The evidence is the anchors: pairs whose amount is so rare that they can only be one line. Two formats of one bank may
date and word every line differently, while two downloads in one format differ in hardly any.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from ledger_agents.domain.statement import Line
from ledger_agents.history.likeness import likeness
from ledger_agents.history.text import folded
from ledger_agents.matching.identity.recurrence import Recurrence, by_amount
from ledger_agents.matching.identity.seen_lines import SeenLine

MAX_SHIFT = 10  # days between two dates for one line
RARE = 0.006  # the highest daily rate of an anchor's amount
LASTING_ID_LENGTH = 6  # shorter ids are row numbers, which start again in each file

# Estimates for a statement without anchors, in the format of the seen lines and in another one.
MOVED, MOVED_IN_OTHER_FORMAT = 0.045, 0.4
REWORDED, REWORDED_IN_OTHER_FORMAT = 0.03, 0.6
REWORDED_WITH_MORE_TEXT = 0.9
MOST_TEXTS = 200  # that are compared
RENUMBERED, LEAST_RENUMBERED = 0.1, 0.01  # a pending line may get another id when it is booked
KEPT_ID_WEIGHT = 10  # in anchors: a bank that numbers each download afresh seldom hits an old id
# Where a date has moved: by how many days. Most lines are booked within three days of the purchase.
_LATER = {1: 0.27, 2: 0.18, 3: 0.13, 4: 0.05, 5: 0.025, **dict.fromkeys(range(6, MAX_SHIFT + 1), 0.001)}
_MOVES = _LATER | {-days: share / 2 for days, share in _LATER.items()}
_BOOKED = {1: 0.08, 2: 0.04, 3: 0.025}  # for a recent line, once the bank is known to move dates
# From an entry's date to the bank's, for a mark that has no date.
_LAGS = {0: 0.45} | {days: share * (0.75 if days > 0 else 0.15) for days, share in _MOVES.items()}


class FormatDifferences:
    def __init__(
        self, rows: Sequence[Line], near: Sequence[SeenLine], past: Sequence[SeenLine], recurrence: Recurrence
    ) -> None:
        """`near` are the seen lines of about the statement's days, and `past` those of the years around them too."""
        anchors = list(_anchors(rows, near, recurrence))
        has_ids = {bool(row.bank_id) for row in rows}
        self.is_other_format = has_ids.isdisjoint(bool(x.bank_id) for seen in near for x in seen.copies.values())
        # An anchor must not vouch for itself, so each count is taken less one.
        moves = Counter((row.date - old.date).days for row, old in anchors)
        stayed = max(moves.pop(0, 0) - 1, 0)
        moved = max(moves.total() - 1, 0)
        self.moved = (moved + (MOVED_IN_OTHER_FORMAT if self.is_other_format else MOVED)) / (moved + stayed + 1)
        self.moved = min(max(self.moved, MOVED), 1 - MOVED)
        weights = {days: 2 * share + max(moves[days] - 1, 0) for days, share in _MOVES.items()}
        for days in (-3, -2, -1, 1, 2, 3):  # moves in one direction make the other short ones in it likely
            weights[days] += max(sum(n for other, n in moves.items() if other * days > 0) - 1, 0) / 4
        scale = self.moved / sum(weights.values())
        self._shifts = {0: 1 - self.moved} | {days: weight * scale for days, weight in weights.items()}
        varying = [seen for seen in past if len(seen.copies) > 1]
        redated = moves.total() + sum(len({copy.date for copy in seen.copies.values()}) > 1 for seen in varying)
        booked = {days: max(self._shifts[days], share) for days, share in _BOOKED.items()}
        self._recent_shifts = self._shifts | booked if redated else self._shifts

        texts = Counter(folded(row.description) != folded(old.description) for row, old in anchors if old.description)
        estimate = REWORDED_IN_OTHER_FORMAT if self.is_other_format else REWORDED
        self.reworded = _share(texts, REWORDED_WITH_MORE_TEXT if _has_more_text(rows, near) else estimate)
        self.reworded = min(max(self.reworded, REWORDED), 1 - REWORDED)

        ids = Counter(row.bank_id != old.bank_id for row, old in anchors if row.bank_id and old.bank_id)
        ids[True] = max(ids[True] - 1, 0)  # a single new id may belong to a second, equal purchase
        ids[True] += sum(len({x.bank_id for x in seen.copies.values() if x.bank_id}) > 1 for seen in varying)
        if not ids[True]:
            ids += _ids_of_equal_lines(rows, near)
        self.renumbered = max((ids[True] + RENUMBERED) / (ids.total() + 1), LEAST_RENUMBERED)
        sides = ([row.bank_id for row in rows], [seen.line.bank_id for seen in near])
        self._reused_ids = {name for names in sides for name, count in Counter(names).items() if count > 1}

        # A late or corrected row moves every later balance.
        balances = ((row.balance, old.balance) for row, old in anchors)
        moved_by = [new - old for new, old in balances if new is not None and old is not None and new != old]
        self.balance_moves = set(moved_by) if len(moved_by) > 1 else set()
        ours, theirs = {row.amount for row in rows}, {seen.line.amount for seen in near}
        self.gap_moves = (ours - theirs) | {-amount for amount in theirs - ours}

    @property
    def keeps_dates(self) -> bool:
        return self.moved < 0.25

    @property
    def keeps_format(self) -> bool:
        """Whether a line that differs from its earlier copy was changed by the bank, and not by the format."""
        return not self.is_other_format and self.moved < 0.5 and self.reworded < 0.5

    def shifts(self, seen: SeenLine) -> dict[int, float]:
        """Returns, for each number of days, the chance that the statement dates the seen line that much later."""
        return self._recent_shifts if seen.is_recent else self._shifts if seen.has_banks_date else _LAGS

    def is_lasting(self, bank_id: str) -> bool:
        """Whether the id names one line in every download."""
        return (
            len(bank_id.lstrip("0")) >= LASTING_ID_LENGTH and bank_id not in self._reused_ids and self.renumbered < 0.3
        )


def _ids_of_equal_lines(rows: Sequence[Line], near: Sequence[SeenLine]) -> Counter[bool]:
    """Counts, in anchors, for and against new ids. One line with another id may be a twin, but several hardly."""
    ours = {(row.date, row.amount, row.description, row.bank_id) for row in rows if row.bank_id}
    theirs = {(x.date, x.amount, x.description, x.bank_id) for seen in near for x in seen.copies.values() if x.bank_id}
    if ours & theirs:
        return Counter({False: KEPT_ID_WEIGHT})
    return Counter({True: len({each[:3] for each in ours} & {each[:3] for each in theirs}) - 1})


def _has_more_text(rows: Sequence[Line], near: Sequence[SeenLine]) -> bool:
    """Whether the rows add words to the seen texts and repeat none, as when more of a table's columns are read."""
    theirs = dict.fromkeys(copy.description for seen in reversed(near) for copy in seen.copies.values())
    if any(row.description in theirs for row in rows):
        return False
    shorter = [set(text.split()) for text in islice(filter(None, theirs), MOST_TEXTS)]
    longer = (set(row.description.split()) for row in rows[:MOST_TEXTS])
    return sum(any(old < new for old in shorter) for new in longer) > 1


def _share(counts: Counter[bool], estimate: float) -> float:
    yes, no = max(counts[True] - 1, 0), max(counts[False] - 1, 0)
    return (yes + estimate) / (yes + no + 1)


def _anchors(rows: Sequence[Line], near: Sequence[SeenLine], recurrence: Recurrence) -> Iterator[tuple[Line, Line]]:
    """Yields each anchor's row, and the most similar copy of its seen line."""
    by_its_amount = defaultdict(list)
    for seen in near:
        by_its_amount[seen.line.amount].append(seen)
    for row in rows:
        same = by_its_amount.get(row.amount, [])
        if len(same) == 1 and recurrence.rate(row, by_amount) <= RARE:
            old = min(reversed(same[0].copies.values()), key=lambda copy: _distance(row, copy))
            days = abs(row.date - old.date).days
            if days <= 3 or (days <= MAX_SHIFT and likeness(row.description, old.description) > 0):
                yield row, old


def _distance(row: Line, copy: Line) -> tuple[bool, int, bool]:
    return row.description != copy.description, abs(row.date - copy.date).days, row.bank_id != copy.bank_id
