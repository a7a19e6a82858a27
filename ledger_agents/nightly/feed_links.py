"""Changes a feed's links, and takes back what a wrong link has written. The fetched files follow the link."""

import datetime as dt
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import msgspec

from ledger_agents.commit.lock import ledger_lock
from ledger_agents.domain.errors import NotFound, Refusal
from ledger_agents.domain.fetch import Fetch, origin_of
from ledger_agents.feeds.records import RemoteAccount
from ledger_agents.feeds.saved import SavedFeeds
from ledger_agents.nightly.archive import move
from ledger_agents.nightly.feed_sync import inbox_of
from ledger_agents.nightly.fetched_files import UNREAD
from ledger_agents.nightly.filed_fetches import filed_copy
from ledger_agents.service import feeds
from ledger_agents.service.earlier_links import unsettled
from ledger_agents.service.feed_status import FeedStatus
from ledger_agents.service.queue import waiting
from ledger_agents.service.schemas import DecisionDocument
from ledger_agents.service.undo import discard_statements
from ledger_agents.service.withdraw import withdraw_together
from ledger_agents.service.workspace import Ledger

UNLINKED = ".unlinked"  # a hidden folder of the inbox, which no night reads


def change_links(
    ledger: Ledger, name: str, links: Mapping[str, str], actor: str, since: dt.date | None = None
) -> FeedStatus:
    """Links accounts. What waited under an earlier link leaves the queue, and its files follow the new link."""
    saved = SavedFeeds(ledger.store.home, ledger.main)
    with ledger_lock(ledger.main):
        inbox_of(ledger)  # if that refuses, no link has changed yet
        before = {each.id: each for each in saved.get(name).accounts}
        feeds.link_accounts(ledger, name, links, actor, since)
        after = {each.id: each for each in saved.get(name).accounts}
        changed = [after.get(id) or before[id].replace(link=None) for id in links]
        changed = [each for each in changed if _choice(each) != _choice(before[each.id])]
        for remote in changed:
            # Files in the account's own folder came under the same link, before the feed was removed or skipped.
            home = _folder(ledger, remote.link.account) if remote.link and not since else None
            _follow_link(ledger, remote, [path for path in _in_inbox(ledger, remote) if path.parent != home])
        accounts = {each.origin: each.link and each.link.account for each in changed}
        gone = {
            each.id
            for each in waiting(ledger).received
            if accounts.get(origin_of(each.statement.file), each.statement.account) != each.statement.account
        }
        if gone:
            discard_statements(ledger, gone, actor)
        return feeds.feed_status(ledger, name)


def _choice(remote: RemoteAccount) -> object:
    return remote.link and remote.link.account, remote.kept


def take_back_links(
    ledger: Ledger, name: str, accounts: Collection[str], actor: str, *, written: bool = False
) -> DecisionDocument:
    """Withdraws, in one commit, all that the feed's earlier links wrote to the accounts. `written` confirms that."""
    with ledger_lock(ledger.main):
        feed = SavedFeeds(ledger.store.home, ledger.main).get(name)
        found = [(remote, each) for remote in feed.accounts for each in unsettled(ledger, remote)]
        left = sorted({each.account for _, each in found})
        if not accounts or set(accounts).difference(left):
            remedy = f"Choose among {', '.join(left)}." if left else "If a link is wrong, change it first."
            raise NotFound("nothing-elsewhere", f"No earlier link of the feed {name} left lines there. {remedy}")
        parts = [[r for _, e in found if e.account == account for r in e.received] for account in sorted({*accounts})]
        document = withdraw_together(ledger, parts, f"the earlier fetches of {name}", actor, written=written)
        for remote, each in found:
            if each.account in accounts:
                filed = (filed_copy(received.statement, ledger.books()) for received in each.received)
                _follow_link(ledger, remote, dict.fromkeys(filter(None, filed)), were_filed=True)
        return document


def _in_inbox(ledger: Ledger, remote: RemoteAccount) -> list[Path]:
    return sorted(path for path in inbox_of(ledger).rglob(f"*.{remote.origin}.feed*") if _is_usable(path))


def _folder(ledger: Ledger, account: str) -> Path:
    return inbox_of(ledger).joinpath(*account.split(":"))


def _is_usable(path: Path) -> bool:
    return not path.name.startswith(".") and path.parent.name != UNREAD


def _follow_link(ledger: Ledger, remote: RemoteAccount, paths: Iterable[Path], *, were_filed: bool = False) -> None:
    """Moves fetched files to the linked account's folder of the inbox. Those that it does not want are set aside."""
    for path in paths:
        account = remote.link.account if remote.link and _is_wanted(path, remote) else UNLINKED
        folder = _folder(ledger, account)
        stem = path.stem.partition(".")[2] if were_filed else path.stem  # filing put a date before the name
        try:
            if folder != path.parent:
                folder.mkdir(parents=True, exist_ok=True)
                move(path, folder, stem, path.suffix)
        except OSError as error:
            problem = f"{path} cannot be moved to {folder}: {error.strerror}."
            raise Refusal("disk-failed", f"{problem} Move the feed's files there, and discard what waits.") from None


def _is_wanted(path: Path, remote: RemoteAccount) -> bool:
    """Returns whether the file begins no earlier than the link. An earlier line may be in an opening balance."""
    assert remote.link
    try:
        return msgspec.json.decode(path.read_bytes(), type=Fetch).start >= remote.link.since
    except (OSError, ValueError):  # a command's output is in any format, and may repeat lines that are kept
        return not remote.kept
