"""When nights are due."""

import datetime as dt
from dataclasses import dataclass
from typing import Self
from zoneinfo import ZoneInfo

from croniter import CroniterError, croniter
from tzlocal import get_localzone_name

from ledger_agents.domain.errors import Refusal
from ledger_agents.nightly.settings import NightSettings
from ledger_agents.settings import PREFIX

_EARLY = dt.timedelta(milliseconds=1)  # so that a night is due at exactly its time


@dataclass(frozen=True)
class Schedule:
    cron: str
    zone: str

    @classmethod
    def of(cls, settings: NightSettings) -> Self | None:
        """Returns the schedule that the settings give, or None if it is `off`."""
        if (cron := settings.schedule.strip()).lower() == "off":
            return None
        try:
            schedule = cls(cron, ZoneInfo(settings.time_zone or get_localzone_name() or "UTC").key)
        except (LookupError, ValueError, OSError):
            name = settings.time_zone or "This machine's zone"
            raise Refusal("bad-setting", f"{name} is unknown. Set {PREFIX}TIME_ZONE to one like Europe/Oslo.") from None
        try:
            schedule.last_due(dt.datetime.now(dt.UTC))
        except CroniterError:
            remedy = "Give a cron line such as '0 4 * * *', or off."
            raise Refusal("bad-setting", f"{PREFIX}SCHEDULE: {cron!r} never comes. {remedy}") from None
        return schedule

    def __str__(self) -> str:
        return f"{self.cron} in {self.zone}"

    def last_due(self, now: dt.datetime) -> dt.datetime:
        """Returns the latest scheduled time up to `now`. Of several missed nights, only this one is run."""
        times = croniter(self.cron, (now + _EARLY).astimezone(ZoneInfo(self.zone)), second_at_beginning=True)
        return times.get_prev(dt.datetime).astimezone(dt.UTC)
