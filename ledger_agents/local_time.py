"""Times as people see them: in the zone that the operator has set, or else in the machine's."""

import datetime as dt
from contextlib import suppress
from zoneinfo import ZoneInfo

from ledger_agents.settings import FromEnvironment


class ZoneSettings(FromEnvironment):
    time_zone: str | None = None


def local(when: dt.datetime) -> dt.datetime:
    if name := ZoneSettings.read().time_zone:
        with suppress(LookupError, ValueError, OSError):  # the schedule refuses an unknown zone
            return when.astimezone(ZoneInfo(name))
    return when.astimezone()


def shown(when: str) -> str:
    """Formats an ISO time with its zone's name. Other text, as in an audit row that was changed, stays as it is."""
    try:
        return f"{local(dt.datetime.fromisoformat(when)):%Y-%m-%d %H:%M:%S %Z}"
    except (ValueError, OverflowError):
        return when
