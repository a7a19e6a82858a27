"""Sums up the marks on an account's postings in one pass, so that no later question walks the account's history."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable

from ledger_agents.domain.entries import Transaction


class MarkIndex:
    def __init__(self, postings: Iterable[tuple[Transaction, int]]) -> None:
        self.not_wholly_marked: list[tuple[Transaction, int]] = []  # without a mark, or cleared in parts
        days, lags = [], {dt.timedelta()}
        for ref in postings:
            entry, index = ref
            marks = entry.postings[index].marks
            if not marks or marks[0].part is not None:
                self.not_wholly_marked.append(ref)
            for mark in marks:
                days.append(day := mark.date or entry.date)
                if day != entry.date:
                    lags.add(day - entry.date)
        self.days = Counter(days)  # the marks of each day; a mark without a date has its entry's
        self.longest_lag = max(map(abs, lags)).days  # between an entry and its mark, in either direction
