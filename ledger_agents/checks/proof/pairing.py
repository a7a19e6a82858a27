"""Pairs each statement's rows, one to one, with the bank lines that the books and the proposals record.

Statements take their turns from the oldest to the newest, and several may list one recorded line. Within a
statement, the books come before the proposals, so a proposal for a line that has cleared is left without a row.
"""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from decimal import Decimal
from operator import attrgetter

from ledger_agents.checks.proof.periods import Periods
from ledger_agents.checks.proof.records import Recorded, stems
from ledger_agents.domain.statement import Line

SHIFT = 7  # days between a purchase's date in one file and in another
UNDATED_SHIFT = 10  # days between a line and its entry, where the mark has no date
_DAY = attrgetter("day")
_Pairs = list[tuple[Recorded, Recorded]]  # a row, and the record that it lists


def as_recorded(line: Line) -> Recorded:
    return Recorded(line.amount, line.mark(), line.date.toordinal(), balance=line.balance)


def face(record: Recorded) -> Hashable:
    return record.day, record.amount, record.mark.text


def _whole(record: Recorded) -> Hashable:
    return record.day, record.amount, record.mark.text, record.mark.bank_id, record.balance


def _face_and_id(record: Recorded) -> Hashable:
    return record.day, record.amount, record.mark.text, record.mark.bank_id


def _id(record: Recorded) -> Hashable:
    return record.mark.bank_id, record.amount


def _differ(row: Recorded, record: Recorded) -> bool:
    """Whether the running balances, or else the ids, say that two identical rows are two lines."""
    if row.balance is not None and record.balance is not None:
        return row.balance != record.balance
    ids = row.mark.bank_id, record.mark.bank_id
    return all(ids) and row.mark.ofx == record.mark.ofx and ids[0] != ids[1]


class Pairing:
    """Fills in each record's `listed_in`."""

    def __init__(self, periods: Periods, cleared: Iterable[Recorded], proposed: Iterable[Recorded] = ()) -> None:
        self.periods = periods
        self.unpaired: list[tuple[int, Recorded]] = []  # rows without a record, each with its statement's rank
        self.home: dict[Recorded, int] = {}  # for a proposal's line, the newest statement that has that very row
        self._by_day: dict[int, list[Recorded]] = defaultdict(list)
        self._undated_ids: dict[str, list[Recorded]] = defaultdict(list)
        # An entry that is dated long after its mark is the last to be believed.
        for record in [*sorted(cleared, key=lambda record: record.days_late > 0), *proposed]:
            self._by_day[record.day].append(record)
            if record.mark.bank_id and not record.mark.date:
                self._undated_ids[record.mark.bank_id].append(record)
        self._days = sorted(self._by_day)
        self._renumbers = False  # a statement so far has shown that the bank numbers each download afresh
        # All exact pairs come first, so that no row takes a record on its amount that another file has to the letter.
        rest = [self._pair_exactly(rank) for rank in range(len(periods.ranked))]
        for rank, rows in enumerate(rest):
            if rows:
                self._by_amount([record for record in self._turn(rank, rows) if not self._is_another_files(record)])
                self.unpaired += [(rank, row) for row in self._rows]

    def _turn(self, rank: int, rows: list[Recorded]) -> list[Recorded]:
        """Starts on a statement's rows, and gives the records of about its days."""
        self._rank, self._period, self._rows = rank, self.periods.ranked[rank], rows
        first, last = self._period.start - UNDATED_SHIFT, self._period.end + UNDATED_SHIFT
        days = self._days[bisect_left(self._days, first) : bisect_right(self._days, last)]
        return [record for day in days for record in self._by_day[day]]

    def _pair_exactly(self, rank: int) -> list[Recorded]:
        """Gives the rows that are left."""
        near = self._turn(rank, [as_recorded(line) for line in self.periods.ranked[rank].statement.lines])
        cleared, proposed = [r for r in near if r.leg], [r for r in near if not r.leg]
        ours = [record for record in cleared if not self._is_another_files(record)]
        unclaimed = [record for record in proposed if not self._is_another_files(record)]
        waiting = [record for record in unclaimed if record.listed_in]  # an earlier file's lines
        cut_days = self._cut_days([*ours, *waiting])

        def fits(row: Recorded, record: Recorded) -> bool:
            return row.day not in cut_days or not _differ(row, record)

        self._by(_face_and_id, ours, fits)
        self._by(face, ours, fits)
        far = [record for row in self._rows for record in self._undated_ids.get(row.mark.bank_id, ())[:1]]
        with_ids = [record for record in dict.fromkeys([*cleared, *far]) if record.mark.bank_id]
        self._by(_id, with_ids, lambda row, record: not record.mark.date or abs(row.day - record.day) <= SHIFT)
        for key in (_face_and_id, face):
            self.home |= {record: rank for _, record in self._by(key, waiting, fits)}
        for key, records in ((_whole, unclaimed), (_whole, proposed), (face, proposed)):
            self.home |= {record: rank for _, record in self._by(key, records)}
        self._by(face, cleared)
        return self._rows

    def _is_another_files(self, record: Recorded) -> bool:
        ranks = reversed(record.listed_in)  # the newest is the same for most records, so few pairs are compared
        return bool(record.listed_in) and all(
            self.periods.are_separate(min(rank, self._rank), max(rank, self._rank)) for rank in ranks
        )

    def _is_free(self, record: Recorded) -> bool:
        return self._rank not in record.listed_in

    def _cut_days(self, records: Sequence[Recorded]) -> set[int]:
        """The first and last day, on which a file may be cut between identical rows.

        There are none if the bank renumbers, or if a late or changed line has moved the running balances.
        """
        if not records:
            return set()
        edges = {self._period.first_row, self._period.last_row}
        again = self._with_another(lambda each: each.mark.bank_id or None, records)
        # A cut explains one repeated row at each end, and no more.
        self._renumbers |= len({face(row) for row in again}) > len(edges.intersection(row.day for row in again))
        moved = self._with_another(attrgetter("balance"), records)
        if moved and self._goes_on_from(records):
            moved = [row for row in moved if row.day != self._period.first_row]
        has_moved = len(moved) > len(edges.intersection(row.day for row in moved))
        return set() if self._renumbers or has_moved else edges

    def _with_another(self, detail: Callable[[Recorded], Hashable], records: Sequence[Recorded]) -> list[Recorded]:
        """The rows that look like a record, but have another id or balance than all such records."""
        if not (rows := [row for row in self._rows if detail(row) is not None]):
            return []
        known = {(face(record), detail(record)) for record in records if detail(record) is not None}
        faces = {its for its, _ in known} - {face(row) for row in rows if (face(row), detail(row)) in known}
        return [row for row in rows if face(row) in faces]

    def _goes_on_from(self, records: Sequence[Recorded]) -> bool:
        """Whether the file's first row starts from the balance that a record of its day has left."""
        first = self._rows[0]
        return first.balance is not None and any(
            (record.day, record.balance) == (first.day, first.balance - first.amount) for record in records
        )

    def _by(
        self,
        key: Callable[[Recorded], Hashable],
        records: Sequence[Recorded],
        fits: Callable[[Recorded, Recorded], bool] | None = None,
    ) -> _Pairs:
        """Pairs rows with free records of the same key."""
        if not self._rows or not records:
            return []
        waiting: dict[Hashable, list[Recorded]] = {}
        for record in reversed(records):
            if self._is_free(record):
                waiting.setdefault(key(record), []).append(record)
        pairs = []
        for row in self._rows:
            alike = waiting.get(key(row), [])
            for position in range(len(alike) - 1, -1, -1):
                if not fits or fits(row, alike[position]):
                    pairs.append((row, alike.pop(position)))
                    break
        self._keep(pairs)
        return pairs

    def _keep(self, pairs: _Pairs) -> None:
        for row, record in pairs:
            insort(record.listed_in, self._rank)
            record.balance = record.balance if row.balance is None else row.balance
        paired = {row for row, _ in pairs}
        self._rows = [row for row in self._rows if row not in paired]

    def _by_amount(self, records: Sequence[Recorded]) -> None:
        """Pairs the rest on their amounts, since another file may have given other dates and texts."""
        rows: dict[Decimal, list[Recorded]] = defaultdict(list)
        for row in sorted(self._rows, key=_DAY):
            rows[row.amount].append(row)
        free: dict[Decimal, list[Recorded]] = defaultdict(list)
        for record in sorted((r for r in records if r.amount in rows and self._is_free(r)), key=_DAY):
            free[record.amount].append(record)
        self._keep([pair for amount, its in free.items() for pair in self._in_order(rows[amount], its)])

    def _in_order(self, rows: list[Recorded], records: list[Recorded]) -> _Pairs:
        """The pairs that leave the least unexplained, whether the records are dated before their rows or after."""
        start, end = self._period.start, self._period.end
        words = frozenset().union(*(stems(row.text) for row in rows))
        records = [r for r in records if start <= r.day <= end or not r.mark.text or words & stems(r.text)]
        attempts = (
            _walk(rows[::-1], [record for record in reversed(records) if record.day <= end], -1),
            _walk(rows, [record for record in records if record.day >= start], 1),
            _walk(rows, records, 1),
        )
        return max(attempts, key=lambda pairs: (len(pairs), sum(start <= record.day <= end for _, record in pairs)))


def _walk(rows: Sequence[Recorded], records: Sequence[Recorded], direction: int) -> _Pairs:
    """Gives each row in turn the first record within reach. Both come in the order of `direction`."""
    left, pairs = deque(records), []
    for row in rows:
        while left and (row.day - left[0].day) * direction > _reach(left[0]):
            left.popleft()
        if left and abs(row.day - left[0].day) <= _reach(left[0]):
            pairs.append((row, left.popleft()))
    return pairs


def _reach(record: Recorded) -> int:
    return SHIFT if record.mark.date else UNDATED_SHIFT
