"""Follows a feed's remote accounts from one list to the next, and suggests the ledger's account for each."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence, Set

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.fetch import OVERLAP
from ledger_agents.domain.funds import NUMBER_KEY
from ledger_agents.domain.record import short_id
from ledger_agents.domain.statement import Line
from ledger_agents.feeds.records import Feed, RemoteAccount

_FIRST_PERIOD = dt.timedelta(days=85)  # with a margin, within the 90 days that most banks give
_LONGEST_FIRST_PERIOD = dt.timedelta(days=730)
_BY_EARLIER_LINK, _BY_NUMBER, _BY_BALANCE = 20, 10, 3
_VAGUE_WORDS = {"the", "account", "assets", "liabilities"}


def merged(known: Sequence[RemoteAccount], listed: Sequence[RemoteAccount]) -> tuple[RemoteAccount, ...]:
    """Returns the listed accounts with their earlier ids and links, and the linked accounts that are missing."""
    left, keys = {account.key: account for account in known}, {account.key for account in listed}
    taken, result = {account.id for account in known if account.link or account.key in keys}, []
    for account in listed:
        moved = (old for old in left.values() if old.key not in keys and old.id == account.id and _alike(old, account))
        if old := left.get(account.key) or next(moved, None):
            del left[old.key]
            result.append(account.replace(id=old.id, link=old.link, origin=old.origin, kept=old.kept))
        else:  # two banks may give their accounts the same id
            is_taken = account.id in taken
            result.append(account.replace(id=f"{account.id}-{short_id(account.key)[:4]}") if is_taken else account)
        taken.add(result[-1].id)
    return (*result, *(old.replace(offered=False) for old in left.values() if old.link))


def _alike(one: RemoteAccount, other: RemoteAccount) -> bool:
    return (one.name, one.bank, one.currency, one.number) == (other.name, other.bank, other.currency, other.number)


def reconnected(feed: Feed, listed: Sequence[RemoteAccount]) -> Feed:
    """Returns the feed after a new token or consent, under which the bank may list fewer past days."""
    accounts = merged(feed.accounts, listed)
    reset = (each.replace(link=each.link and each.link.replace(listed_from=None)) for each in accounts)
    return feed.replace(accounts=tuple(reset), problems=())


def suggestions(feed: Feed, books: Books, taken: Set[str]) -> dict[str, str]:
    """Returns the ledger's likeliest account by each unlinked account's id, apart from `taken`. A tie gives none."""
    used = taken | {account.link.account for account in feed.accounts if account.link and account.offered}
    free = [name for name, each in books.accounts.items() if books.is_own(name) and not each.closed]
    scores = {
        (remote.id, name): _score(feed, remote, name, books)
        for remote in feed.accounts
        for name in free
        if not remote.link and name not in used and books.accounts[name].takes(remote.currency)
    }
    found: dict[str, str] = {}
    while scores and (best := max(scores.values())) > 0:
        remote_id, name = max(scores, key=scores.__getitem__)
        rivals = [pair for pair in scores if pair[0] == remote_id or pair[1] == name]
        if [scores.pop(pair) for pair in rivals].count(best) == 1:
            found[remote_id] = name
    return found


def _score(feed: Feed, remote: RemoteAccount, name: str, books: Books) -> int:
    was_linked = any(old.link and old.link.account == name and _alike(old, remote) for old in feed.accounts)
    endings = {digits[-4:] for digits in re.findall(r"\d{4,}", f"{remote.number} {remote.name}")}
    numbers = [name, *(value for key, value in books.accounts[name].meta if NUMBER_KEY.search(key))]
    has_number = any(re.sub(r"\D", "", number)[-4:] in endings for number in numbers)
    postings = (entry.postings[index] for entry, index in books.bank_postings(name))
    balance = sum(posting.number for posting in postings if posting.currency == remote.currency)
    is_debt = remote.card or (remote.balance or 0) < 0
    return (
        _BY_EARLIER_LINK * was_linked
        + _BY_NUMBER * has_number
        + _BY_BALANCE * bool(balance and balance == remote.balance)
        + 2 * len(_words(remote.name) & _words(name))
        + len(_words(remote.bank) & _words(name))
        + (is_debt and books.kind_of(name) == "liabilities")
    )


def _words(text: str) -> set[str]:
    words = re.findall(r"[^\W\d_]{3,}", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))
    return {word.casefold() for word in words} - _VAGUE_WORDS


def first_day(account: str, books: Books, today: dt.date, misplaced: Iterable[Line]) -> dt.date:
    """Returns the day from which a newly linked account is fetched: a little before the books leave off.

    The entries of `misplaced` lines may yet be taken back, so the day suits the books with and without them.
    """
    marks = {(line.account, line.date, line.description) for line in misplaced}
    refs = [(entry, index) for entry, index in books.bank_postings(account) if entry.date <= today]
    lasting = [
        (entry, index)
        for entry, index in refs
        if marks.isdisjoint((p.account, m.date or entry.date, m.text) for p in entry.postings for m in p.marks)
    ]
    day = min(_left_off(refs, books, today), _left_off(lasting, books, today))
    return min(today, max(day, books.accounts[account].opened, today - _LONGEST_FIRST_PERIOD))


def _left_off(refs: Sequence[tuple[Transaction, int]], books: Books, today: dt.date) -> dt.date:
    """Returns a day shortly before the postings end, but not before an opening balance, which counts earlier lines."""
    cleared = [mark.date or entry.date for entry, index in refs for mark in entry.postings[index].marks]
    last_typed = refs[-1][0].date if refs else today
    day = max(cleared) - OVERLAP if cleared else min(last_typed - OVERLAP, today - _FIRST_PERIOD)
    if refs and any(books.kind_of(posting.account) == "equity" for posting in refs[0][0].postings):
        day = max(day, refs[0][0].date)
    return day
