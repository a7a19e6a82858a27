"""Date arithmetic that cannot overflow."""

import datetime as dt


def shifted(date: dt.date, count: int) -> dt.date:
    """Returns the date `count` days away, or the calendar's first or last day if that is nearer."""
    return dt.date.fromordinal(min(max(date.toordinal() + count, 1), dt.date.max.toordinal()))
