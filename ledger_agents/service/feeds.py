"""Connects, links, lists and removes a ledger's feeds. `nightly/feeds.py` fetches them."""

import datetime as dt
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from ledger_agents.domain.books import Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.errors import Conflict, NotFound, Refusal
from ledger_agents.domain.fetch import new_origin
from ledger_agents.domain.statement import Line
from ledger_agents.feeds import command, enable_banking_consent, simplefin
from ledger_agents.feeds.accounts import first_day, reconnected, suggestions
from ledger_agents.feeds.provider import Allowance, safe_text
from ledger_agents.feeds.records import Bank, Feed, Kind, Link, Problem, RemoteAccount, now
from ledger_agents.feeds.saved import SavedFeeds
from ledger_agents.feeds.settings import FeedSettings
from ledger_agents.service.earlier_links import earlier_links, unsettled
from ledger_agents.service.feed_status import FeedList, FeedStatus, feed_statuses, status_of
from ledger_agents.service.workspace import Ledger
from ledger_agents.statements.account import SKIP
from ledger_agents.store import audit

__all__ = ["Bank"]


def add_simplefin(
    ledger: Ledger, name: str, token: str, actor: str, time_zone: str | None = None, *, any_server: bool = False
) -> FeedStatus:
    """Connects a SimpleFIN feed, or gives one a new token. Only the operator may choose `any_server`."""
    saved = _saved(ledger)
    ledger.books()  # a token works once, so whatever else can fail comes first
    with saved.locked(name):
        feed = _existing(saved, name, "simplefin") or Feed(name, "simplefin", {}, simplefin.DEFAULT_ZONE)
        zone = _checked_zone(time_zone or feed.time_zone)
        servers = FeedSettings.read().simplefin_servers.split()
        access = simplefin.claim(token, None if any_server else servers)
        feed = feed.replace(secrets={"access_url": access}, time_zone=zone)
        _save(ledger, feed, actor, f"Connects the SimpleFIN feed {name}.")
        allowance = Allowance((), simplefin.DAILY_LIMIT)
        try:
            found = simplefin.accounts(feed, allowance)
            feed = reconnected(feed, found.accounts or ()).replace(problems=tuple(found.problems))
        except Refusal as refusal:
            message = f"The access is saved, and the next fetch will list the accounts. {refusal.message}"
            feed = feed.replace(problems=(Problem(refusal.code, message),))
        feed = feed.replace(requests=tuple(allowance.used))
        saved.save(feed)
    return _status(ledger, feed)


def add_enable_banking(
    ledger: Ledger, name: str, bank: Bank, key: str, actor: str, preferred_return: str = ""
) -> FeedStatus:
    """Adds an Enable Banking feed, which then awaits the consent that is given at its `consent_url`."""
    saved = _saved(ledger)
    with saved.locked(name):
        feed = _existing(saved, name, "enable-banking") or Feed(name, "enable-banking", {})
        bank = bank.replace(country=bank.country.upper())
        feed = feed.replace(bank=bank, secrets={**feed.secrets, "key": key})
        return _ask_consent(ledger, feed, actor, preferred_return)


def renew_consent(ledger: Ledger, name: str, actor: str, preferred_return: str = "") -> FeedStatus:
    saved = _saved(ledger)
    with saved.locked(name):
        if not (feed := saved.get(name)).bank:
            raise Refusal("no-consent", f"Only Enable Banking has consents. To connect {name} anew, add it again.")
        return _ask_consent(ledger, feed, actor, preferred_return)


def _ask_consent(ledger: Ledger, feed: Feed, actor: str, preferred_return: str) -> FeedStatus:
    feed, url = enable_banking_consent.begin(feed, preferred_return)
    _save(ledger, feed, actor, f"Asks for a consent for the feed {feed.name}.")
    return status_of(feed, {}, {}).model_copy(update={"consent_url": url})


def give_consent(ledger: Ledger, name: str, address: str, actor: str) -> FeedStatus:
    """Completes a consent from the address to which the bank sent the browser. The address is never requested."""
    saved = _saved(ledger)
    with saved.locked(name):
        feed = enable_banking_consent.finish(saved.get(name), address)
        _save(ledger, feed, actor, f"Connects the Enable Banking feed {name}.")
    return _status(ledger, feed)


def add_command(ledger: Ledger, name: str, line: str, actor: str) -> FeedStatus:
    """Adds a downloader as a feed. Only the terminal may offer this, since the command runs as the service."""
    saved = _saved(ledger)
    output = RemoteAccount(command.OUTPUT, command.OUTPUT, "The command's output", origin=new_origin(name))
    with saved.locked(name):
        feed = _existing(saved, name, "command") or Feed(name, "command", {}, accounts=(output,))
        feed = feed.replace(secrets={"command": command.resolved(line)}, problems=())
        _save(ledger, feed, actor, f"Adds the command feed {name}.")
    return _status(ledger, feed)


def link_accounts(
    ledger: Ledger, name: str, links: Mapping[str, str], actor: str, since: dt.date | None = None
) -> FeedStatus:
    """Links remote accounts, by id, to the ledger's accounts or to `skip`. `since` fetches them from that day.

    The lines of an earlier link count as kept if `since` is after them.
    """
    saved, books = _saved(ledger), ledger.books()
    if since and not dt.date(1990, 1, 1) <= since <= shifted(now().date(), 1):
        raise Refusal("bad-date", f"Nothing can be fetched since {since}. Give a day between 1990 and tomorrow.")
    with saved.locked(name):
        feed = saved.get(name)
        known = {account.id: account for account in feed.accounts}
        misplaced = _misplaced(ledger, feed, links)
        for remote_id, account in links.items():
            if remote_id not in known:
                remedy = f"It has {', '.join(known)}." if known else "It lists none yet: see its problems."
                raise NotFound("unknown-account", f"The feed {name} has no account {safe_text(remote_id)}. {remedy}")
            remote = known[remote_id]
            link = None if account == SKIP else _link(feed, remote, account, books, since, misplaced)
            earlier = earlier_links(ledger, remote.origin, account) if link and since else []
            kept = {*remote.kept, *(each.account for each in earlier if since and each.last < since)} - {account}
            known[remote_id] = remote.replace(link=link, kept=tuple(sorted(kept)))
        feed = feed.replace(accounts=_without_replaced(list(known.values())))
        for changed in (each for each in feed.accounts if each.id in links):
            _refuse_second_link(changed, feed, _other_feeds(ledger, feed))
        pairs = ", ".join(f"{known[remote_id].name} to {account}" for remote_id, account in links.items())
        _save(ledger, feed, actor, f"Links in the feed {name}: {pairs}.")
    return _status(ledger, feed)


def linkable_accounts(books: Books) -> list[str]:
    return [account for account in books.accounts if books.is_own(account)]


def _misplaced(ledger: Ledger, feed: Feed, links: Mapping[str, str]) -> list[Line]:
    """Returns the lines that any feed's earlier links will have left in other accounts, once `links` are made."""
    today = now().date()
    own = [each.replace(link=Link(links[each.id], today)) if each.id in links else each for each in feed.accounts]
    others = [each for other in _other_feeds(ledger, feed) for each in other.accounts]
    return [line for remote in (*own, *others) for earlier in unsettled(ledger, remote) for line in earlier.lines]


def _link(
    feed: Feed, remote: RemoteAccount, account: str, books: Books, since: dt.date | None, misplaced: Sequence[Line]
) -> Link:
    own = linkable_accounts(books)
    if account not in own:
        near = get_close_matches(account, own, cutoff=0.4)
        remedy = f"Did you mean {' or '.join(near)}?" if near else "Open it first."
        raise Refusal("unknown-account", f"The ledger has no asset or liability {safe_text(account)}. {remedy}")
    if remote.currency and not (remote.currency.isalnum() and books.accounts[account].takes(remote.currency)):
        problem = f"{remote.name} is in {remote.currency}, which {account} does not take."
        raise Refusal("wrong-currency", f"{problem} Choose another account.")
    if since:
        return Link(account, since)
    if remote.link and remote.link.account == account:
        return remote.link
    for old in feed.accounts:  # the provider has given the account a new id
        if old.link and old.link.account == account and not old.offered:
            return old.link.replace(listed_from=None)
    return Link(account, first_day(account, books, now().date(), misplaced))


def _without_replaced(accounts: list[RemoteAccount]) -> tuple[RemoteAccount, ...]:
    """Drops the missing accounts that have no link, or whose links have gone to others."""
    served = {(each.link.account, each.currency) for each in accounts if each.link and each.offered}
    return tuple(
        each for each in accounts if each.offered or (each.link and (each.link.account, each.currency) not in served)
    )


def _refuse_second_link(remote: RemoteAccount, feed: Feed, others: Sequence[Feed]) -> None:
    """Refuses a second link to a ledger's account, and a second link from a remote account through another feed.

    Two remote accounts would each seem to take the other's lines back, unless their currencies differ.
    """
    if not remote.link:
        return
    for owner, other in ((each, account) for each in (feed, *others) for account in each.accounts):
        if other is remote or not other.link:
            continue
        is_apart = remote.currency and other.currency and remote.currency != other.currency
        if other.link.account == remote.link.account and not is_apart:
            problem = f"{other.link.account} is already fed by {other.name} ({other.id}) of the feed {owner.name}."
        elif other.origin == remote.origin:
            problem = f"{remote.name} is already linked to {other.link.account} in the feed {owner.name}."
        else:
            continue
        raise Conflict("linked-twice", f"{problem} Take that link away first, or choose another account.")


def _other_feeds(ledger: Ledger, feed: Feed) -> list[Feed]:
    return [each for each in _saved(ledger).readable() if each.name != feed.name]


def feed_status(ledger: Ledger, name: str) -> FeedStatus:
    return _status(ledger, _saved(ledger).get(name))


def list_feeds(ledger: Ledger) -> FeedList:
    found = feed_statuses(ledger.store.home, ledger.main)
    return FeedList(feeds=[feed_status(ledger, each.name) if each.provider else each for each in found])


def remove_feed(ledger: Ledger, name: str, actor: str) -> FeedList:
    """Deletes the feed with its secrets, and returns the others. What it has fetched stays."""
    saved = _saved(ledger)
    with saved.locked(name):
        if name not in saved.names():
            saved.get(name)  # refuses
        saved.remove(name)
    _log(ledger, actor, f"Removes the feed {name}.")
    return FeedList(feeds=feed_statuses(ledger.store.home, ledger.main))


def _saved(ledger: Ledger) -> SavedFeeds:
    return SavedFeeds(ledger.store.home, ledger.main)


def _existing(saved: SavedFeeds, name: str, kind: Kind) -> Feed | None:
    feed = saved.get(name) if name in saved.names() else None
    if feed and feed.kind != kind:
        raise Conflict("already-added", f"{name} is a {feed.kind} feed. Choose another name, or remove it first.")
    return feed


def _checked_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Refusal("bad-time-zone", "That is no time zone. Give a name such as America/Chicago.") from None


def _status(ledger: Ledger, feed: Feed) -> FeedStatus:
    is_open = feed.kind != "command" and not all(account.link for account in feed.accounts)
    taken = {link.account for other in _other_feeds(ledger, feed) for link in other.links.values()}
    earlier = {remote.id: unsettled(ledger, remote) for remote in feed.accounts}
    return status_of(feed, suggestions(feed, ledger.books(), taken) if is_open else {}, earlier)


def _save(ledger: Ledger, feed: Feed, actor: str, said: str) -> None:
    _saved(ledger).save(feed)
    _log(ledger, actor, said)


def _log(ledger: Ledger, actor: str, said: str) -> None:
    event = audit.Event(run="", ledger=ledger.main, agent="person", kind="feed", actor=actor, said=said)
    audit.append(ledger.store, event)
