"""The operator's settings for nights and workers. docs/operating.md lists them."""

from typing import Literal

from pydantic import Field

from ledger_agents.local_time import ZoneSettings


class NightSettings(ZoneSettings):
    schedule: str = "0 4 * * *"  # or `off`
    settle_seconds: float = Field(default=30, ge=0)
    worker_timeout_seconds: float = Field(default=60, gt=0)
    notify: str = Field(default="", repr=False)  # Apprise URLs, which hold passwords
    notify_on: Literal["always", "failure"] = "always"
