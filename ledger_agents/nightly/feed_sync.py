"""`feed sync`: fetches one ledger's feeds now, and treats the fetched files as a night would."""

import os
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from ledger_agents.commit.lock import ledger_lock
from ledger_agents.domain.errors import NotFound
from ledger_agents.domain.fetch import is_fetched
from ledger_agents.domain.reconciliation import Reconciliation
from ledger_agents.nightly.digest import FileOutcome
from ledger_agents.nightly.feeds import fetch_feeds
from ledger_agents.nightly.inbox import inbox_folder, scan
from ledger_agents.nightly.inbox_state import InboxState, recall, remember
from ledger_agents.nightly.ledger_report import failed_file
from ledger_agents.nightly.process_inbox import InboxProcessor
from ledger_agents.nightly.sharing import names_by_folder
from ledger_agents.service.feed_status import FeedStatus, failed_status, feed_statuses
from ledger_agents.service.feeds import feed_status
from ledger_agents.service.schemas import Apply, Document, LineOutcome, RunDocument
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import ledgers, runs


class SyncDocument(Document):
    ok: bool = Field(description="No feed and no fetched file failed.")
    feeds: list[FeedStatus]
    files: list[FileOutcome] = Field(description="The fetched files.")
    run: str | None = Field(default=None, description="Null if nothing new was fetched.")
    commit: str | None = None
    lines: list[LineOutcome] = []
    accounts: list[Reconciliation] = []
    notes: list[str] = []

    def failures(self) -> Iterator[str]:
        for feed in self.feeds:
            yield from (f"The feed {feed.name} failed ({each.code})." for each in feed.problems if each.fails)
        yield from dict.fromkeys(file.error.message for file in self.files if file.error)


def fetch_now(ledger: Ledger) -> list[FeedStatus]:
    """Fetches the ledger's feeds into its inbox, and returns their statuses."""
    unsaved = fetch_feeds(ledger.store.home, [(ledger.main, inbox_of(ledger))])
    if not (found := feed_statuses(ledger.store.home, ledger.main)):
        raise NotFound("no-feed", "The ledger has no feed. Connect one first.")
    return [failed_status(f.name, why) if (why := unsaved.get((ledger.main, f.name))) else f for f in found]


def reconcile_fetched(
    ledger: Ledger, feeds: list[FeedStatus], apply: Apply, actor: str
) -> tuple[SyncDocument, RunDocument | None]:
    """Reconciles and files the inbox's fetched files. Its other files are left to the night."""
    name, sharing = _names(ledger)
    with ledger_lock(ledger.main):
        ready = [file for file in scan(name, ledger.main, sharing, 0).ready if is_fetched(file.name)]
        before = recall(ledger)
        discarded = {name: left for name, left in before.files.items() if left.status == "discarded"}
        processor = InboxProcessor(ledger, apply, runs.new_id(), InboxState(discarded, ends=before.ends), actor=actor)
        after = processor.process(ready)
        others = {name: left for name, left in before.files.items() if not is_fetched(name)}
        missing = tuple(sorted({*before.missing, *after.missing}))
        remember(ledger, after.replace(files=others | after.files, missing=missing, circumstances=""))  # look again
    files = [
        *processor.filed,
        *(failed_file(name, refusal) for name, refusal in processor.refused.items()),
        *(FileOutcome(name=name, status=left.status) for name, left in after.files.items() if not left.error),
    ]
    run = processor.document
    from_run = {key: getattr(run, key) for key in ("run", "commit", "lines", "accounts")} if run else {}
    feeds = [feed_status(ledger, feed.name) if feed.provider else feed for feed in feeds]  # with their earlier links
    ok = all(feed.ok for feed in feeds) and not processor.refused
    return SyncDocument(ok=ok, feeds=feeds, files=files, notes=processor.notes, **from_run), run


def inbox_of(ledger: Ledger) -> Path:
    name, sharing = _names(ledger)
    return inbox_folder(name, ledger.main, sharing)


def _names(ledger: Ledger) -> tuple[str, list[str]]:
    """Returns the ledger's name, and the names of all ledgers in its folder, whose inboxes must not mix."""
    folder = os.path.dirname(ledger.main)
    beside = {main: name for name, main in ledgers.all_ledgers(ledger.store).items() if os.path.dirname(main) == folder}
    if beside and ledger.main not in beside:
        remedy = "Give this one a name too, with `ledger add`, so that each has an inbox of its own."
        raise NotFound("shared-inbox", f"{ledger.main} shares its folder with an added ledger. {remedy}")
    return beside.get(ledger.main, ""), names_by_folder(ledger.store)[folder]
