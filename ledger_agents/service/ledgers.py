"""Adds, lists, moves and removes the names by which the server and the nightly run know ledgers."""

import os
import re
from collections import Counter, defaultdict
from functools import partial

from ledger_agents.commit.lock import ledger_lock
from ledger_agents.domain.errors import Conflict, NotFound, Refusal
from ledger_agents.feeds.saved import SavedFeeds
from ledger_agents.ledger.books_cache import BooksCache
from ledger_agents.ledger.session import main_path
from ledger_agents.service.schemas import Document, is_sure
from ledger_agents.statements.saved_answers import SavedAnswers
from ledger_agents.store import audit, audit_search, ledgers, moving, queue
from ledger_agents.store.database import Store

_REMOVED = "ledger-removed"
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")


class NamedLedger(Document):
    name: str
    path: str


class LedgerList(Document):
    ledgers: list[NamedLedger]


def list_ledgers(store: Store) -> LedgerList:
    return LedgerList(ledgers=[NamedLedger(name=name, path=path) for name, path in ledgers.all_ledgers(store).items()])


def add_ledger(store: Store, name: str, file: str) -> NamedLedger:
    """Gives the ledger a name. Adding it again under the same name changes nothing."""
    if not _NAME.fullmatch(name):
        raise Refusal("bad-name", f"{name!r} cannot name a ledger. Use up to 64 letters, digits, dots and dashes.")
    path = _existing_main(file)
    for other, its_path in ledgers.all_ledgers(store).items():
        if (other == name) != (its_path == path):
            remedy = f"`ledger remove {other}` first."
            if not os.path.exists(its_path):
                remedy = f"If it has moved, use `ledger move {other} PATH`. Otherwise {remedy}"
            raise Conflict("already-added", f"{its_path} is already added as {other}. {remedy}")
    ledgers.add(store, name, path)
    return NamedLedger(name=name, path=path)


def move_ledger(store: Store, name_or_path: str, file: str, actor: str) -> NamedLedger:
    """Gives a moved ledger's name, feeds, queue and answers to its new main file. The name may be empty."""
    old, new, saved = main_file_of(store, name_or_path), _existing_main(file), partial(SavedFeeds, store.home)
    names = {path: name for name, path in ledgers.all_ledgers(store).items()}
    if os.path.exists(old) and main_path(old) != new:  # a slip must not send a bank's lines to other books
        raise Conflict("not-moved", f"{old} is still there. Move the ledger first.")
    if old not in names and not saved(old).names() and not moving.has_queue(store, old):
        raise NotFound(
            "unknown-ledger", f"{name_or_path} is no ledger's name, and no path that has feeds or statements."
        )
    if old != new:
        if old in names and new in names:
            raise Conflict("already-added", f"{new} is already added. `ledger remove {names[new]}` first.")
        saved(old).move_to(saved(new))
        BooksCache(store.home, old).remove()
        answers, new_answers = (SavedAnswers(store.home, main).path for main in (old, new))
        if answers.exists() and not new_answers.exists():
            answers.rename(new_answers)
        with ledger_lock(new), store.writing() as session:
            moving.move_queue(store, session, old, new, actor)
        if old in names:
            ledgers.add(store, names[old], new)
    return NamedLedger(name=names.get(old) or names.get(new, ""), path=new)


def _existing_main(file: str) -> str:
    if not os.path.isfile(file):
        raise Refusal("no-file", f"{file} is not a file. Give the path of the main Beancount file.")
    return main_path(file)


def remove_ledger(store: Store, name: str, actor: str) -> NamedLedger:
    """Forgets the name and the cached books. The files, the queue, the feeds and the audit log stay."""
    path = ledgers.path_of(store, name)
    if path is None:
        raise NotFound("unknown-ledger", f"No ledger is named {name}. `ledger list` shows the names.")
    said, detail = f"Removes the ledger {name}.", {"name": name, "path": path}
    event = audit.Event(run="", ledger="", agent="person", kind=_REMOVED, actor=actor, said=said, detail=detail)
    with store.writing() as session:
        ledgers.remove(session, name)
        audit.append_in(store, session, event)
    BooksCache(store.home, path).remove()
    return NamedLedger(name=name, path=path)


def removed_ledgers(store: Store) -> list[tuple[str, str]]:
    """Returns the name and main file of each ledger that was ever removed."""
    rows = audit_search.of_kinds(store, "", [_REMOVED])
    return [(row.detail["name"], row.detail["path"]) for row in rows if not row.changed]


def main_file_of(store: Store, name_or_path: str) -> str:
    """Returns a ledger's main file, which need not exist any more: the audit log outlives a ledger."""
    return ledgers.path_of(store, name_or_path) or main_path(name_or_path)


def main_files(store: Store) -> dict[str, str]:
    """Returns each added ledger's main file, by the ledger's name."""
    return ledgers.all_ledgers(store)


def proposal_counts(store: Store, main: str) -> dict[queue.Status, int]:
    """Returns how many of the ledger's proposals have each status."""
    return queue.counts(store, main)


def waiting_by_account(store: Store, main: str) -> tuple[Counter[str], dict[str, Counter[str]]]:
    """Counts the open proposals as `sure`, `blocked` or `look`: in all, and by their lines' accounts."""
    total: Counter[str] = Counter()
    by_account: dict[str, Counter[str]] = defaultdict(Counter)
    for item in queue.with_status(store, main, queue.OPEN):
        kind = "sure" if is_sure(item) else "blocked" if item.status == "blocked" else "look"
        total[kind] += 1
        for account in {line.account for line in item.proposal.lines}:
            by_account[account][kind] += 1
    return total, by_account
