"""Date arithmetic that cannot overflow."""

import datetime as dt


def shifted(date: dt.date, count: int) -> dt.date:
    """A date some days away, within the calendar."""
    return dt.date.fromordinal(min(max(date.toordinal() + count, 1), dt.date.max.toordinal()))
