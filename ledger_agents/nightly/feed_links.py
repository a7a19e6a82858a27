"""`feed link`: changes a feed's links, and takes what was fetched away from the accounts that lose theirs."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import msgspec

from ledger_agents.commit.lock import ledger_lock
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.fetch import Fetch, is_fetched_by
from ledger_agents.feeds.records import Feed
from ledger_agents.feeds.saved import SavedFeeds
from ledger_agents.nightly.archive import move
from ledger_agents.nightly.feed_sync import inbox_of
from ledger_agents.service import feeds
from ledger_agents.service.feed_status import FeedStatus
from ledger_agents.service.queue import waiting
from ledger_agents.service.statement_list import listed
from ledger_agents.service.undo import discard_statements
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import queue
from ledger_agents.store.statements import Received

UNLINKED = ".unlinked"  # a hidden folder of the inbox, which no night reads


@dataclass(frozen=True)
class _ChangedLink:
    feed: str
    old: str  # empty for a command that had no link: its files are at the top of the inbox
    new: str
    staying: frozenset[str]  # the currencies in which the feed still serves the old account

    def covers(self, received: Received) -> bool:
        statement = received.statement
        is_fetched = is_fetched_by(self.feed, PurePosixPath(statement.file).name)
        return is_fetched and statement.account == self.old and statement.currency not in self.staying

    def files(self, inbox: Path) -> list[Path]:
        paths = sorted(inbox.joinpath(*self.old.split(":")).glob("*"))
        fetched = (path for path in paths if is_fetched_by(self.feed, path.name))
        return [path for path in fetched if _currency_of(path) not in self.staying]


def change_links(
    ledger: Ledger, name: str, links: Mapping[str, str], actor: str, since: dt.date | None = None
) -> FeedStatus:
    """Links accounts. What waited under an earlier link leaves the queue, and its files follow the new link."""
    saved = SavedFeeds(ledger.store.home, ledger.main)
    with ledger_lock(ledger.main):
        before = saved.get(name)
        inbox = inbox_of(ledger) if before.links else Path()  # without a link, nothing was fetched
        status = feeds.link_accounts(ledger, name, links, actor, since)
        changed = _changed_links(before, saved.get(name))
        for path, account in [(path, link.new) for link in changed for path in link.files(inbox)]:
            _move_to(path, inbox.joinpath(*(account or UNLINKED).split(":")))
        if gone := {each.id for each in waiting(ledger).received if any(link.covers(each) for link in changed)}:
            discard_statements(ledger, gone, actor)
        warnings = [warning for link in changed if (warning := _written_warning(ledger, link))]
        return feeds.add_warnings(ledger, name, "written-elsewhere", warnings) if warnings else status


def _changed_links(before: Feed, after: Feed) -> list[_ChangedLink]:
    old = {each.id: each.link.account for each in before.accounts if each.link}
    new = {each.id: each.link.account if each.link else "" for each in after.accounts}
    changed = []
    for remote, account in old.items():
        if new.get(remote, account) != account:
            staying = (each.currency for each in after.accounts if old.get(each.id) == new[each.id] == account)
            changed.append(_ChangedLink(before.name, account, new[remote], frozenset(staying)))
    return changed


def _currency_of(path: Path) -> str | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Fetch).currency
    except (OSError, ValueError):  # a command's output is in any format
        return None


def _move_to(path: Path, folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        move(path, folder, path.stem, path.suffix)
    except OSError as error:
        problem = f"The link is changed, but {path} cannot be moved to {folder}: {error.strerror}."
        raise Refusal("disk-failed", f"{problem} Move the feed's files there, and `discard` what waits.") from None


def _written_warning(ledger: Ledger, link: _ChangedLink) -> str | None:
    """Names the statements that the old link wrote. They stay, since the link may have been right in its day."""
    if link.old not in ledger.books().accounts:  # it was renamed, with its entries
        return None
    found = [each for each in listed(ledger) if any(map(link.covers, each.received))]
    applied = queue.with_status(ledger.store, ledger.main, ["applied"]) if found else []
    written = {name for item in applied for name in item.statements}
    if not (ids := [each.id for each in found if any(part.id in written for part in each.received)]):
        return None
    remedy = f"If that was wrong, withdraw each of these statements: {', '.join(ids)}."
    return f"What the earlier link wrote to {link.old} is still in the ledger. {remedy}"
