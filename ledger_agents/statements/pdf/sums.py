"""Finds the entries that only sum up the entries above them, whatever they are called."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal

from ledger_agents.statements.pdf.document import Entry

_ENOUGH = 3  # amounts; fewer may come to the next by chance


class _Tally:
    """The sums of each column's amounts, of its positive amounts and of its negative amounts."""

    def __init__(self) -> None:
        self._sums: defaultdict[tuple[int, int], Decimal] = defaultdict(Decimal)
        self._counts: Counter[tuple[int, int]] = Counter()

    def add(self, entry: Entry) -> None:
        for column, token in entry.cells.items():
            for key in ((column, 0), (column, 1 if token.value > 0 else -1)) if token.value else ():
                self._sums[key] += token.value
                self._counts[key] += 1

    def summed_by(self, entry: Entry) -> int:
        """Returns how many amounts the entry's amounts are the sums of, or 0 if any is no such sum."""
        counts = [
            max((self._counts[column, s] for s in (0, 1, -1) if self._sums[column, s] == token.value), default=0)
            for column, token in entry.cells.items()
            if token.value
        ]
        return sum(counts) if all(counts) else 0


def sums_among(entries: Sequence[Entry]) -> set[Entry]:
    """Returns the entries that total all above them, or that have a label whose entries total the stretches between."""
    found, whole = set(), _Tally()
    for entry in entries:
        if whole.summed_by(entry) >= _ENOUGH:
            found.add(entry)
        elif entry.dates or not entry.doubtful:
            whole.add(entry)
    labels = ["".join(filter(str.isalpha, "".join(token.text for token in entry.texts))) for entry in entries]
    for label, count in Counter(labels).most_common(8):
        stretch, summed = _Tally(), {}
        for entry, own in zip(entries, labels, strict=True) if count > 1 else ():
            if own == label:
                summed[entry], stretch = stretch.summed_by(entry), _Tally()
                if not summed[entry]:
                    break
            elif entry.dates or not entry.doubtful:
                stretch.add(entry)
        if summed and all(summed.values()) and sum(summed.values()) >= _ENOUGH:
            found.update(summed)
    return found
