"""Finds the lines that a remote account has left in another account than the one that it is linked to now.

The lines follow from the fetched files' names, the queue and the ledger's marks, so they are
still found after a feed is removed and added again, and no longer once they have left the ledger in any way.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct

from ledger_agents.domain.fetch import origin_of
from ledger_agents.domain.plural import counted
from ledger_agents.domain.statement import Line
from ledger_agents.feeds.records import RemoteAccount
from ledger_agents.feeds.saved import SavedFeeds
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import queue, statements
from ledger_agents.store.statements import Received

WRITTEN_ELSEWHERE = "written-elsewhere"


class EarlierLink(Struct, frozen=True):
    account: str
    received: Sequence[Received]  # oldest first
    lines: Sequence[Line]  # those that stand in the account, or wait for it

    @property
    def last(self) -> dt.date:
        return max(line.date for line in self.lines)

    @property
    def problem(self) -> str:
        return f"An earlier link left {counted(len(self.lines), 'line')} in {self.account}, up to {self.last}."

    def has_any(self, lines: Iterable[Line]) -> bool:
        """Returns whether any of the lines is also among these, by its date and amount or by the bank's id."""
        amounts, ids = {(x.date, x.amount) for x in self.lines}, {x.bank_id for x in self.lines} - {""}
        return any((line.date, line.amount) in amounts or line.bank_id in ids for line in lines)


def earlier_links(ledger: Ledger, origin: str, account: str) -> list[EarlierLink]:
    """Returns each account other than `account` that has lines from this remote account."""
    by_account: dict[str, list[Received]] = defaultdict(list)
    for each in statements.mentioning(ledger.store, ledger.main, origin, apart_from=account):
        if origin_of(each.statement.file) == origin:
            by_account[each.statement.account].append(each)
    found = (EarlierLink(name, parts, _standing(ledger, name, parts)) for name, parts in by_account.items())
    return [each for each in found if each.lines]


def unsettled(ledger: Ledger, remote: RemoteAccount) -> list[EarlierLink]:
    """Returns the account's earlier links, except those whose lines the user keeps and no longer fetches."""
    link = remote.link
    if link and not link.account:  # a command whose statements name their own accounts
        return []
    everywhere = (each for feed in SavedFeeds(ledger.store.home, ledger.main).readable() for each in feed.accounts)
    if not link and any(each.link and each.origin == remote.origin for each in everywhere):  # another feed serves it
        return []
    found = earlier_links(ledger, remote.origin, link.account if link else "")
    return [each for each in found if each.account not in remote.kept or (link and link.since <= each.last)]


def _standing(ledger: Ledger, account: str, received: Sequence[Received]) -> list[Line]:
    """Returns the statements' lines that are written and still marked in the account, or that wait for it."""
    books, ids = ledger.books(), {each.id for each in received}
    if account not in books.accounts:  # it was renamed, with its entries
        return []
    marks = {(m.date or e.date, m.text) for e, index in books.bank_postings(account) for m in e.postings[index].marks}
    lines = {
        line.key: line  # a line that the bank has changed is in several proposals
        for item in queue.with_status(ledger.store, ledger.main, [*queue.OPEN, "applied"])
        if ids.intersection(item.statements)
        for line in item.proposal.own_lines
        if line.account == account and (item.status != "applied" or (line.date, line.description) in marks)
    }
    return list(lines.values())
