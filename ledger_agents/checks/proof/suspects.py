"""Finds a posting that a proposal's bank line could be, although the proposal says otherwise."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from ledger_agents.checks.levels import hold
from ledger_agents.checks.proof.pairing import SHIFT, Pairing, face
from ledger_agents.checks.proof.records import LATEST_TYPED, LONGEST_LAG, Recorded, stems, text_of
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.findings import Finding

LARGEST_TIP = Decimal("1.35")  # times the bill
NEAR = 10  # days; an amount that keeps coming back within them is a habit
MOST_COPIES = 20
FAR = 60  # days
EARLY = 3  # days by which a line may come before its typed entry
COMMON_WORD = 8  # a word such as CARD is in the texts of more shops than this, and of a tenth of all

_CLEARED_REMEDY = "Reject the line if it is that one, or correct that entry's marks. Approve it if there were two."
_TYPED_REMEDY = "Match the line to that entry if they are the same. Approve it if there were two."
_SIGN_REMEDY = "Correct that entry's sign in the ledger. Approve the line if one of the two is a refund."


class _Index:
    """Records by a key, each key's in order of their days."""

    def __init__(self, keyed: Iterable[tuple[object, int, Recorded]]) -> None:
        self._days: dict[object, list[int]] = defaultdict(list)
        self._records: dict[object, list[Recorded]] = defaultdict(list)
        for key, day, record in sorted(keyed, key=lambda each: each[1]):
            self._days[key].append(day)
            self._records[key].append(record)

    def days(self, key: object) -> Sequence[int]:
        return self._days.get(key, ())

    def around(self, key: object, day: int, before: int, after: int) -> Iterator[Recorded]:
        """The latest first."""
        if days := self._days.get(key):
            for position in range(bisect_right(days, day + after) - 1, bisect_left(days, day - before) - 1, -1):
                yield self._records[key][position]


class Suspects:
    def __init__(
        self, pairing: Pairing, cleared: Sequence[Recorded], proposed: Sequence[Recorded], typed: Sequence[Recorded]
    ) -> None:
        """`typed` are the uncleared postings that no proposal takes."""
        self._pairing, self._periods = pairing, pairing.periods
        self._cleared, self._proposed, self._typed = cleared, proposed, typed
        self._start = min(period.start for period in self._periods.ranked if period.current)
        self._habits: dict[Decimal, bool] = {}
        self._shops: dict[str, frozenset[str]] = {}
        self._others: dict[int, tuple[_Index, _Index]] = {}
        # Before the first mark, an uncleared posting has most likely cleared unrecorded.
        self._marked_since = min([self._start, *(record.day for record in cleared)]) - EARLY
        self._all = _Index((r.amount, r.day, r) for r in (*cleared, *proposed, *typed))
        self._copies = _Index(
            (key, r.day + r.days_late, r)
            for r in cleared
            if r.days_late > 0 and self._is_copy(r)
            for key in self._keys(r)
        )
        recent = [record for record in typed if record.day >= self._start - SHIFT]
        self._typed_amounts = _Index((record.amount, record.day, record) for record in typed)
        self._typed_shops = _Index((word, r.day, r) for r in recent for word in self._shop(r))
        unlisted = [r for r in (*cleared, *proposed) if (r.leg or r.listed_in) and self._periods.lacking(r)]
        self._unlisted = _Index((key, record.day, record) for record in unlisted for key in self._keys(record))

    def among_cleared(self, line: Recorded) -> Finding | None:
        home = self._pairing.home.get(line)
        if home is None:
            return self._surplus(line)
        if later := self._periods.lacking(line):
            message = f"The later statement {later.statement.file} covers its day and does not list this line."
            return hold("unlisted-line", message, "Reject the line if the bank took it back or changed it.")
        for record in self._like(line, self._copies, LATEST_TYPED):
            why = f"It carries the mark of a line of {record.mark.date}, as a copied entry does."
            return hold("may-be-cleared", f"{_could_be(record)} {why}", "Delete that entry's marks if it is a copy.")
        for record in self._like(line, self._unlisted, NEAR if self._is_habit(line.amount) else FAR):
            period = self._periods.lacking(record)
            assert period
            why = f"{period.statement.file} covers its day and does not list it."
            return hold("may-be-cleared", f"{_could_be(record)} {why}", _CLEARED_REMEDY)
        for record in self._elsewhere(line, home):
            why = f"The bank dated that {record.mark.date}." if record.mark.date else "It has cleared."
            return hold("may-be-cleared", f"{_could_be(record)} {why}", _CLEARED_REMEDY)
        return None

    def among_typed(self, line: Recorded, entry: Transaction, *, is_new: bool) -> Finding | None:
        """`entry` is the one that the proposal gives the line."""
        found = self._typed_instead_of_new(line, entry) if is_new else self._typed_instead_of_match(line, entry)
        for record in found:
            return hold("may-be-typed", f"{_could_be(record)} No other line clears it.", _TYPED_REMEDY)
        for record in self._typed_with_other_sign(line) if is_new else ():
            return hold("may-be-typed", f"{_could_be(record)} Its sign may be wrong.", _SIGN_REMEDY)
        return None

    def _surplus(self, line: Recorded) -> Finding:
        """The finding on a line whose row went to another record."""
        twins = [r for r in self._all.around(line.amount, line.day, 0, 0) if r.listed_in and face(r) == face(line)]
        twins += [r for r in self._with_id.get(line.mark.bank_id, ()) if r.amount == line.amount]
        if not twins:
            return hold("unlisted-line", "No statement lists this line.", "Hand in its statement again.")
        twin = next((twin for twin in twins if twin.leg), twins[0])
        message = f"The statement has no row left for this line: {twin} already stands for it."
        return hold("may-be-cleared", message, _CLEARED_REMEDY)

    @cached_property
    def _with_id(self) -> dict[str, list[Recorded]]:
        found = defaultdict(list)
        for record in self._cleared:
            if record.mark.bank_id:
                found[record.mark.bank_id].append(record)
        return found

    def _like(self, line: Recorded, index: _Index, reach: int) -> Iterator[Recorded]:
        """The records of the line's amount, and those of its shop whose amount is within a tip of it."""
        yield from index.around(line.amount, line.day, reach, reach)
        for word in self._shop(line):
            for record in index.around(word, line.day, SHIFT, SHIFT):
                if _is_tipped(record.amount, line.amount) or _is_tipped(line.amount, record.amount):
                    yield record

    def _elsewhere(self, line: Recorded, home: int) -> Iterator[Recorded]:
        """Lines at the same shop that belong to other days or files. For a habit, only that day's in other words."""
        amounts, shops = self._not_listed_in(home)
        if self._is_habit(line.amount):
            that_day = (r for r in amounts.around(line.amount, line.day, 0, 0) if self._shop(r) & self._shop(line))
            yield from (record for record in that_day if stems(record.text) != stems(line.text))
            return
        yield from (r for r in amounts.around(line.amount, line.day, SHIFT, SHIFT) if self._shop(r) & self._shop(line))
        for word in self._shop(line):
            for record in shops.around(word, line.day, EARLY, EARLY):
                # Other words are a sign of another format, which may have other dates too.
                is_near = record.day == line.day or stems(record.text) != stems(line.text)
                has_tip = _is_tipped(record.amount, line.amount) or _is_tipped(line.amount, record.amount)
                if is_near and has_tip and not self._is_habit(record.amount):
                    yield record

    def _not_listed_in(self, home: int) -> tuple[_Index, _Index]:
        if home not in self._others:
            period = self._periods.ranked[home]
            near = self._by_day.around(None, period.start, SHIFT, period.end - period.start + SHIFT)
            # Of two waiting lines that may be one, only the newer file's is held.
            others = [r for r in near if home not in r.listed_in and (r.leg or self._pairing.home.get(r, home) < home)]
            by_shop = _Index((word, record.day, record) for record in others for word in self._shop(record))
            self._others[home] = _Index((record.amount, record.day, record) for record in others), by_shop
        return self._others[home]

    @cached_property
    def _by_day(self) -> _Index:
        return _Index((None, record.day, record) for record in (*self._cleared, *self._proposed))

    def _typed_instead_of_new(self, line: Recorded, entry: Transaction) -> Iterator[Recorded]:
        habit, alone = self._is_habit(line.amount), len(self._all.days(line.amount)) <= 2
        for record in self._typed_amounts.around(line.amount, line.day, NEAR if habit else LONGEST_LAG, LATEST_TYPED):
            lag, named = line.day - record.day, bool(self._shop(record) & self._shop(line))
            cheques = record.mark.cheque.lstrip("0"), line.mark.cheque.lstrip("0")
            if all(cheques):
                suspect = cheques[0] == cheques[1]
            elif record.day < self._marked_since:
                suspect = named and not habit and lag <= (FAR if alone else NEAR)
            elif lag < -EARLY:
                suspect = named and not habit
            elif named:
                suspect = alone or lag <= FAR
            else:
                akin = record.leg is not None and _accounts(record.leg[0]) == _accounts(entry)
                suspect = (akin or not habit) and lag <= (FAR if alone and line.amount % 1 else NEAR)
            if suspect:
                yield record
        for word in () if habit else self._shop(line):
            for record in self._typed_shops.around(word, line.day, SHIFT, 0):
                if record.day >= self._marked_since and _is_tipped(record.amount, line.amount):
                    yield record

    def _typed_with_other_sign(self, line: Recorded) -> Iterator[Recorded]:
        """Entries at the line's shop with the opposite amount, which would pass for a refund that is on its way."""
        for record in self._typed_amounts.around(-line.amount, line.day, NEAR, EARLY):
            if record.day >= self._marked_since and self._shop(record) & self._shop(line):
                yield record

    def _typed_instead_of_match(self, line: Recorded, entry: Transaction) -> Iterator[Recorded]:
        """Entries that fit the line as well as the matched one, and would book it differently."""
        named, lag = bool(stems(text_of(entry)) & self._shop(line)), abs(line.day - entry.date.toordinal())
        if line.mark.cheque:
            return
        for record in self._typed_amounts.around(line.amount, line.day, NEAR, 0):
            assert record.leg
            fit = bool(self._shop(record) & self._shop(line)), record.day - line.day
            differs = _accounts(record.leg[0]) != _accounts(entry) or fit[0] != named
            if differs and fit >= (named, -lag) and record.day >= self._marked_since:
                yield record

    def _is_copy(self, record: Recorded) -> bool:
        """Whether no statement vouches for the mark, and its entry is far later or a namesake has the same mark."""
        if record.listed_in:
            return False
        twins = (r for r in self._all.around(record.amount, record.day, 0, 0) if r.days_late < record.days_late)
        return record.is_misdated or any(twin.mark == record.mark for twin in twins)

    def _is_habit(self, amount: Decimal) -> bool:
        """Whether the account often has this amount twice within days, so that one more is no sign of a double."""
        if amount not in self._habits:
            gaps = [b - a for a, b in pairwise(self._all.days(amount))]
            # A few lines of one day may be copies of one line, and so make no habit.
            self._habits[amount] = sum(0 < gap <= NEAR for gap in gaps) > 2 or gaps.count(0) > MOST_COPIES
        return self._habits[amount]

    def _keys(self, record: Recorded) -> tuple[object, ...]:
        return record.amount, *self._shop(record)

    def _shop(self, record: Recorded) -> frozenset[str]:
        """The words that tell a record's shop from others."""
        text = record.text
        if text not in self._shops:
            self._shops[text] = stems(text) - self._common_words or stems(text)
        return self._shops[text]

    @cached_property
    def _common_words(self) -> frozenset[str]:
        recent = {r.text for r in (*self._cleared, *self._proposed) if r.day >= self._start - FAR}
        shops = {stems(text) for text in recent}
        counts = Counter(word for words in shops for word in words)
        return frozenset(word for word, count in counts.items() if count > max(COMMON_WORD, len(shops) / 10))


def _is_tipped(bill: Decimal, paid: Decimal) -> bool:
    return bill * paid > 0 and abs(bill) < abs(paid) <= abs(bill) * LARGEST_TIP


def _accounts(entry: Transaction) -> set[str]:
    return {posting.account for posting in entry.postings}


def _could_be(record: Recorded) -> str:
    return f"This line could be {record}, of {record.amount:f}."
