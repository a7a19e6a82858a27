"""Tells the funds of one bank account from sub-accounts that are bank accounts of their own.

    Assets:Bank              no postings             Assets:Bank          its own postings
    Assets:Bank:General      a fund                  Assets:Bank:Savings  another bank account
    Assets:Bank:Restricted   a fund

Only evidence counts that reconciling the account leaves as it is, so the answer stays the same from month to month.
A fund's postings gain marks, for example, so a mark alone says nothing.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ledger_agents.domain.entries import Posting, Transaction, within

if TYPE_CHECKING:
    from ledger_agents.domain.books import Books

NUMBER_KEY = re.compile(r"number|iban|acct|account[-_]?(id|no)|last[-_]?(4|four)|^card$|^account$", re.IGNORECASE)
STRAY_SHARE = 0.2  # a parent with no more of the postings than this, none of them cleared, only groups its funds
_EVERYDAY_ACCOUNT = re.compile(r"che(ck|qu)ing|current$|giro|courant|corriente|corrente", re.IGNORECASE)
_OTHER_ACCOUNT = re.compile(r"saving|deposit|card|broker|tagesgeld|festgeld|spar|livret|epargne|ahorro", re.IGNORECASE)


def declared(books: "Books", account: str, sub_account: str) -> bool | None:
    """Returns the nearest `fund` flag on the sub-account's `open` or above it, or else the account's `funds` flag."""
    name = sub_account
    while name != account:
        if (said := _flag(books, name, "fund")) is not None:
            return said
        name = name.rpartition(":")[0]
    return _flag(books, account, "funds")


def _flag(books: "Books", account: str, key: str) -> bool | None:
    opened = books.accounts.get(account)
    value = dict(opened.meta).get(key, "") if opened else ""
    return {"true": True, "yes": True, "false": False, "no": False}.get(value.lower())


def sub_accounts(books: "Books", account: str) -> list[str]:
    return [name for name in books.accounts if name.startswith(account + ":")]


def find_funds(books: "Books", account: str) -> tuple[str, ...]:
    """Returns the sub-accounts that a statement for the account covers."""
    names = sub_accounts(books, account) if books.is_own(account) else []
    if names:  # an account that holds securities does not share the cash
        holding = {name for name, _ in books.held_at_cost}
        names = [name for name in names if name not in holding]
    said = {name: declared(books, account, name) for name in names}
    inferred = _inferred(books, account, said) if None in said.values() else set()
    return tuple(name for name in names if said[name] or name in inferred)


def _inferred(books: "Books", account: str, said: dict[str, bool | None]) -> set[str]:
    groups = list(_groups(books, account, said))
    cleared_together = {posting.account for postings in groups if _share_a_line(postings) for posting in postings}
    apart = {name for name in said if said[name] is None and _has_own_statements(books, name)}
    apart |= {
        posting.account for postings in groups for posting in _seen_moving(postings) if posting.account != account
    }
    apart -= cleared_together
    names = {name for name in said if said[name] is None and not any(within(name, other) for other in apart)}
    everyday = {name for name in names if _EVERYDAY_ACCOUNT.search(name.removeprefix(account))}
    if account not in books.postings and not everyday:
        return names
    names -= {name for name in names if name in everyday or _OTHER_ACCOUNT.search(name.removeprefix(account))}
    allotted = any(_allots(postings, names) for postings in groups)
    if cleared_together or allotted or any(said.values()) or (not everyday and only_groups(books, account, names)):
        return names | (cleared_together & {name for name in said if said[name] is None})
    return set()


def only_groups(books: "Books", account: str, funds: Iterable[str]) -> bool:
    """Whether the account only groups its funds: it has few postings of its own, and none of them has cleared."""
    own = books.postings.get(account, ())
    theirs = sum(len(books.postings.get(name, ())) for name in funds)
    return len(own) <= STRAY_SHARE * theirs and not any(entry.postings[index].marks for entry, index in own)


def _groups(books: "Books", account: str, names: Iterable[str]) -> Iterator[list[Posting]]:
    """Yields the postings within the account, for each entry that posts to several of its sub-accounts."""
    entries = {id(entry): entry for name in names for entry, _ in books.postings.get(name, ())}
    for entry in entries.values():
        postings = [posting for posting in entry.postings if within(posting.account, account)]
        if len({posting.account for posting in postings}) > 1:
            yield postings


def _share_a_line(postings: list[Posting]) -> bool:
    """Whether one bank line has cleared postings in several accounts."""
    accounts = defaultdict(set)
    for posting in postings:
        for mark in posting.marks:
            if mark.total:
                accounts[mark.replace(part=None)].add(posting.account)
    return any(len(names) > 1 for names in accounts.values())


def _seen_moving(postings: list[Posting]) -> list[Posting]:
    """Returns the postings if they are a cleared move within the account. No bank sees a move between funds."""
    is_move = len(postings) == 2 and postings[0].number == -postings[1].number
    return postings if is_move and any(posting.marks for posting in postings) else []


def _allots(postings: list[Posting], names: set[str]) -> bool:
    """Whether one sum is shared out among several of the named sub-accounts, as a budget does."""
    shares = [posting for posting in postings if posting.account in names]
    is_reported_apart = any(mark.total is None for posting in shares for mark in posting.marks)
    return not is_reported_apart and len({posting.account for posting in shares}) > len(
        {posting.number > 0 for posting in shares}
    )


def _has_own_statements(books: "Books", account: str) -> bool:
    has_number = any(NUMBER_KEY.search(key) for key, _ in books.accounts[account].meta)
    holds_lots = any(entry.postings[index].cost for entry, index in books.postings.get(account, ()))
    return has_number or holds_lots or account in books.reconciled_accounts


def find_bank_account(books: "Books", account: str) -> str:
    """Returns the parent whose statements are known to cover the account, or else the account itself."""
    parent = account.rpartition(":")[0]
    while parent:
        if parent in books.accounts and account in (funds := books.funds_of(parent)):
            is_known = declared(books, parent, account) or _has_own_statements(books, parent)
            if is_known or any(map(_share_a_line, _groups(books, parent, funds))):
                return parent
        parent = parent.rpartition(":")[0]
    return account


def cancels_out(entry: Transaction, accounts: frozenset[str], currency: str) -> bool:
    """Whether an entry's postings in the accounts add up to zero, so that no money is on its way to the bank."""
    return not sum(each.number for each in entry.postings if each.account in accounts and each.currency == currency)


def reported(entry: Transaction, accounts: frozenset[str]) -> list[int]:
    """Returns the indexes of an entry's postings in the accounts, leaving out moves among those accounts."""
    inside = {index: posting for index, posting in enumerate(entry.postings) if posting.account in accounts}
    unmarked = [posting for posting in inside.values() if not posting.marks]
    moved = {
        posting.currency for posting in unmarked if sum(x.number for x in unmarked if x.currency == posting.currency)
    }
    return [index for index, posting in inside.items() if posting.marks or posting.currency in moved]
