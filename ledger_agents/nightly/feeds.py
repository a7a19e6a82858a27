"""Fetches ledgers' feeds into their inboxes. No ledger is loaded, so many slow banks can be waited for at once."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ledger_agents.domain.errors import Refusal
from ledger_agents.feeds.records import Problem
from ledger_agents.feeds.saved import SavedFeeds
from ledger_agents.nightly.failures import as_refusal
from ledger_agents.service.feed_status import FeedStatus, failed_status, feed_statuses

_AT_ONCE = 32
_NOT_TRIED = Refusal("not-fetched", "The feed was new, busy, or could not be saved. Fetch it now, or wait a night.")


def fetch_feeds(home: Path, inboxes: Iterable[tuple[str, Path]], night: str = "") -> dict[tuple[str, str], Refusal]:
    """Fetches the feeds of each main file into its inbox, once for each `night`.

    A feed's problems are saved with the feed. Those that could not be saved are returned, by main file and name.
    """
    due = [(main, inbox, name) for main, inbox in inboxes for name in SavedFeeds(home, main).names()]
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        results = pool.map(lambda feed: _fetch(home, night, *feed), due)
        return {(main, name): failure for (main, _, name), failure in zip(due, results, strict=True) if failure}


def night_statuses(home: Path, main: str, night: str) -> list[FeedStatus]:
    """Returns the statuses of the ledger's feeds. A feed has failed if the night could not even try it."""
    saved = SavedFeeds(home, main)
    return [
        failed_status(each.name, _NOT_TRIED) if each.provider and saved.get(each.name).night != night else each
        for each in feed_statuses(home, main)
    ]


def _fetch(home: Path, night: str, main: str, inbox: Path, name: str) -> Refusal | None:
    from ledger_agents.feeds.fetch import fetch_feed  # a night without feeds needs no HTTP client

    saved = SavedFeeds(home, main)
    try:
        with saved.locked(name):
            feed = saved.get(name)
            if night and feed.night == night:
                return None
            try:
                feed = fetch_feed(feed, main, inbox)
            except Exception as error:
                refusal = as_refusal(error, name)
                feed = feed.replace(problems=(Problem(refusal.code, refusal.message),))
            saved.save(feed.replace(night=night or feed.night))
    except Exception as error:
        return as_refusal(error, name)
    return None
