"""Fetches a feed, and leaves a file in the inbox for each linked account that has news.

An account counts as fetched only once its file is on disk, so a failure or a crash loses no day.
"""

import datetime as dt
from collections import Counter
from pathlib import Path

import msgspec

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.fetch import OVERLAP, Fetch, fetched_name
from ledger_agents.domain.record import sha256
from ledger_agents.feeds import command, enable_banking, simplefin
from ledger_agents.feeds.accounts import merged
from ledger_agents.feeds.provider import CATCHES_UP, Allowance, Download, Provider
from ledger_agents.feeds.records import Feed, Link, Problem, RemoteAccount, now
from ledger_agents.files.write import replace_file

PROVIDERS: dict[str, Provider] = {"simplefin": simplefin, "enable-banking": enable_banking}
_LONGEST_SILENCE = dt.timedelta(days=7)  # so long may an account without news go without a statement
_LONGEST_STANDSTILL = dt.timedelta(days=180)  # a dormant account's balance may keep its date for years


def fetch_feed(feed: Feed, main: str, inbox: Path) -> Feed:
    """Returns the feed after a fetch, with that fetch's problems."""
    feed = feed.replace(tried=now(), problems=())
    if not Path(main).is_file():  # its disk may not be mounted, and the inbox must not be made in its place
        raise Refusal("no-file", f"{main} is missing, so nothing was fetched. Mount or restore it.")
    if feed.kind == "command":
        return _run_command(feed, main, inbox)
    provider = PROVIDERS[feed.kind]
    allowance = Allowance(feed.requests, provider.DAILY_LIMIT)
    try:
        download = provider.download(
            feed, {id: _start(link) for id, link in feed.links.items() if _is_due(link)}, allowance
        )
    except Refusal as refusal:
        download = Download(problems=[Problem(refusal.code, refusal.message)])
    accounts = feed.accounts if download.accounts is None else merged(feed.accounts, download.accounts)
    accounts = tuple(_delivered(feed, account, download, inbox) for account in accounts)
    problems = tuple(dict.fromkeys(download.problems))
    return feed.replace(accounts=accounts, requests=tuple(allowance.used), problems=problems)


def _is_due(link: Link) -> bool:
    return link.since <= now().date()


def _start(link: Link) -> dt.date:
    return max(link.since, link.through - OVERLAP) if link.through else link.since


def _delivered(feed: Feed, account: RemoteAccount, download: Download, inbox: Path) -> RemoteAccount:
    """Writes the account's file, and returns the account with its progress. A problem is added to the download."""
    link, fetch = account.link, download.fetches.get(account.id)
    if link and not account.offered:
        remedy = "Check the bank's connection at the provider. If the account has a new id, link that id."
        download.problems.append(Problem("missing-account", f"{account.name} ({link.account}) is not listed. {remedy}"))
    if not link or not fetch:
        return account
    days = [line.date for line in fetch.lines if not line.pending]
    if not days and link.last_line and fetch.start <= link.last_line:
        problem = f"{account.name} came without lines, although it had some on these days."
        download.problems.append(Problem("empty-reply", f"{problem} Try again later. {CATCHES_UP}"))
        return account
    # A new connection may list fewer days than were asked for. To claim those days would take their lines back.
    listed_from = min([link.listed_from or fetch.end, *days])
    fetch = fetch.replace(start=max(fetch.start, listed_from))
    try:
        if _has_news(fetch, link.last_fetch):
            _write(_encoded(fetch), inbox, feed.name, account, "json")
            link = link.replace(last_fetch=_booked_from(fetch, fetch.end - OVERLAP))
    except Refusal as refusal:
        download.problems.append(Problem(refusal.code, refusal.message))
        return account
    is_catching_up = any(problem.code == "catching-up" for problem in download.problems)
    reached = fetch.end if is_catching_up else max(fetch.end, now().date() - _LONGEST_STANDSTILL)
    return account.replace(
        link=link.replace(
            through=max(reached, link.through or reached),
            listed_from=listed_from,
            last_line=max(days, default=link.last_line),
            pending=tuple(line for line in fetch.lines if line.pending),
        )
    )


def _has_news(fetch: Fetch, last: Fetch | None) -> bool:
    """Returns whether a line or balance differs from the last fetch, or that was a week ago or in another month."""
    if not last or fetch.start < last.start or fetch.end - last.end >= _LONGEST_SILENCE:
        return True

    def facts(each: Fetch) -> object:
        return Counter(_booked_from(each, fetch.start).lines), each.balance, each.holdings, each.end.month

    return facts(fetch) != facts(last)


def _booked_from(fetch: Fetch, day: dt.date) -> Fetch:
    lines = tuple(line for line in fetch.lines if not line.pending and line.date >= day)
    return fetch.replace(start=max(fetch.start, day), lines=lines)


def _encoded(fetch: Fetch) -> bytes:
    return msgspec.json.format(msgspec.json.encode(fetch), indent=1) + b"\n"


def _write(data: bytes, inbox: Path, feed: str, account: RemoteAccount, suffix: str) -> None:
    """Puts the data in the linked account's folder of the inbox, or else at its top."""
    folder = inbox.joinpath(*account.link.account.split(":")) if account.link else inbox
    try:
        folder.mkdir(parents=True, exist_ok=True)
        replace_file(folder / fetched_name(feed, account.origin, now(), sha256(data), suffix), data)
    except OSError as error:
        problem = f"{folder} cannot be written to: {error.strerror}. Check its disk and permissions."
        raise Refusal("disk-failed", f"{problem} {CATCHES_UP}") from None


def _run_command(feed: Feed, main: str, inbox: Path) -> Feed:
    (account,), today = feed.accounts, now().date()
    link = account.link or Link("", today)
    try:
        data = command.output_of(feed.secrets["command"], str(Path(main).parent))
        if sha256(data) != link.last_hash:
            _write(data, inbox, feed.name, account, "txt")
    except Refusal as refusal:
        return feed.replace(problems=(Problem(refusal.code, refusal.message),))
    return feed.replace(accounts=(account.replace(link=link.replace(through=today, last_hash=sha256(data))),))
