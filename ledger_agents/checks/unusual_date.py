"""Checks that an entry's date is near today and near the ledger's other entries."""

import datetime as dt
from collections.abc import Iterable, Iterator

from ledger_agents.checks.levels import hold
from ledger_agents.checks.usual import Usual
from ledger_agents.domain.entries import Balance, Entry
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.rules import Rules

_CHECK_DATE = "Check the date, above all its year."


def check_future(entry: Entry, today: dt.date, rules: Rules) -> Iterator[Finding]:
    if (days := (entry.date - today).days) > rules.thresholds["future_days"]:
        yield hold("far-date", f"{entry.date} is {days:,} days from today.", _CHECK_DATE)
    elif days > 0 and isinstance(entry, Balance):
        message = f"It asserts a balance for {entry.date}, which has not come. Entries until then would break it."
        yield hold("far-date", message, "Check the date, or assert the balance on that day.", entry.account)


class DateCheck:
    """Allows one text the dates from a little before the ledger's last entry, until a long gap opens."""

    def __init__(self, history: Usual, dates: Iterable[dt.date], today: dt.date, rules: Rules) -> None:
        self.today = today
        self.thresholds = rules.thresholds
        self.end = history.latest(today)
        self.reach = self.end
        entries = history.books.transactions
        self.start = entries[0].date if len(entries) > self.thresholds["habit_entries"] else dt.date.min
        for date in sorted(dates):
            if self.reach and 0 < (date - self.reach).days <= self.thresholds["gap_days"]:
                self.reach = date

    def check(self, date: dt.date) -> Iterator[Finding]:
        if not self.end or not self.reach:
            return
        if (days := (self.end - date).days) > self.thresholds["past_days"]:
            yield hold("far-date", f"{date} is {days:,} days before the latest entry, of {self.end}.", _CHECK_DATE)
        elif date < self.start:
            yield hold("far-date", f"{date} is before the ledger's first entry, of {self.start}.", _CHECK_DATE)
        elif (days := (date - self.reach).days) > self.thresholds["gap_days"] and (
            (self.today - date).days > self.thresholds["future_days"]
        ):
            yield hold("far-date", f"{date} is {days:,} days after the latest entry, of {self.reach}.", _CHECK_DATE)
