"""The operator's settings for feeds. docs/operating.md lists them."""

from pydantic import Field

from ledger_agents.settings import FromEnvironment


class FeedSettings(FromEnvironment):
    simplefin_servers: str = "https://bridge.simplefin.org https://beta-bridge.simplefin.org"
    enable_banking_url: str = "https://api.enablebanking.com"
    feed_timeout_seconds: float = Field(default=120, gt=0)
