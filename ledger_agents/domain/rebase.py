"""Applies proposals to the ledger as it is now, where their entries may have moved or gained marks."""

import datetime as dt
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeVar

from ledger_agents.domain.books import Books
from ledger_agents.domain.dependencies import declared_by
from ledger_agents.domain.entries import Entry, Posting, Transaction, successors
from ledger_agents.domain.proposal import Change, Proposal

_Place = tuple[str, int]
_DATE = attrgetter("date")
_HEAD = ("payee", "narration", "tags", "links", "meta")
_T = TypeVar("_T")


@dataclass(frozen=True)
class Rebased:
    changes: list[Change]  # one for each entry, with its owners
    lost: list[Proposal]  # their entry was edited or removed


def rebase(proposals: Iterable[Proposal], books: Books) -> Rebased:
    """Returns the proposals' changes against the current books, merged into one change for each entry."""
    added: list[Change] = []
    texts: set[str] = set()
    edited: dict[_Place, Change] = {}
    lost, equal_entries = [], _EqualEntries(books)
    for proposal in proposals:
        mine: dict[_Place, Change] = {}
        for change in (change for change in proposal.changes if change.before):
            found = _rebased(change, proposal.id, equal_entries, mine, edited)
            if found is None:
                lost.append(proposal)
                break
            mine[found[0]] = found[1]
        else:
            edited |= mine
            texts |= {proposal.id} if proposal.is_text else set()
            added += [change.replace(owners=(proposal.id,)) for change in proposal.changes if not change.before]
    return Rebased([*edited.values(), *_declared_once(added, texts, books)], lost)


def _declared_once(added: list[Change], texts: set[str], books: Books) -> list[Change]:
    """Returns the new entries with one `open` or `commodity` for each name, although several lines bring it.

    The proposed `texts` stay as they are.
    """
    kept, declared = [], defaultdict(list)
    for change in added:
        if texts.isdisjoint(change.owners) and (name := declared_by(change)):
            declared[name].append(change)
        else:
            kept.append(change)
    written = {declared_by(Change(None, entry)) for entry in books.directives if entry.file} if declared else set()
    for name, changes in declared.items():
        if name not in written:
            first = min(changes, key=lambda change: change.entry.date)
            kept.append(first.replace(owners=tuple(owner for change in changes for owner in change.owners)))
    return kept


class _EqualEntries:
    """Finds the written entries that equal a given entry apart from marks. A day is indexed on first use."""

    def __init__(self, books: Books) -> None:
        self._books = books
        self._days: dict[dt.date, dict[Hashable, list[Entry]]] = {}

    def of(self, entry: Entry) -> list[Entry]:
        """Returns the equal entries, starting with any that stands in the entry's old place."""
        if entry.date not in self._days:
            day = self._days[entry.date] = defaultdict(list)
            for written in (self._books.transactions, self._books.directives):
                first, stop = bisect_left(written, entry.date, key=_DATE), bisect_right(written, entry.date, key=_DATE)
                for each in written[first:stop]:
                    day[_identity(each)].append(each)
        return sorted(
            self._days[entry.date][_identity(entry)], key=lambda e: (e.file, e.line) != (entry.file, entry.line)
        )


def _rebased(
    change: Change, owner: str, equal_entries: _EqualEntries, *so_far: dict[_Place, Change]
) -> tuple[_Place, Change] | None:
    assert change.before
    for entry in equal_entries.of(change.before):
        place = entry.file, entry.line
        earlier = next((changes[place] for changes in so_far if place in changes), Change(entry, entry))
        owners = tuple(dict.fromkeys([*earlier.owners, owner]))
        try:
            return place, Change(entry, _merged(change, entry, earlier.after), owners=owners)
        except _ClashError:
            continue
    return None


class _ClashError(Exception):
    """Two changes alter the same part of an entry."""


def _merged(change: Change, written: Entry, now: Entry | None) -> Entry | None:
    """Returns `now` with the change applied. `now` is the written entry after the draft's earlier changes."""
    before, after = change.before, change.after
    assert before
    if now is None:
        raise _ClashError
    if not (isinstance(before, Transaction) and isinstance(written, Transaction) and isinstance(now, Transaction)):
        return _either(written, after and after.replace(file=now.file, line=now.line), now)
    if not isinstance(after, Transaction):
        # An entry that has gained a mark since is no longer the entry whose removal was proposed.
        return _either(before.replace(flag=now.flag).content(), None, now.content())
    (meant, added), (present, added_earlier) = successors(before, after), successors(written, now)
    kept = [_merged_posting(*versions) for versions in zip(before.postings, meant, present, strict=True)]
    if any(posting.lot for posting in before.postings):  # a sale's gain may be left to Beancount
        freed = {was.row for was, new in zip(before.postings, meant, strict=True) if new and new.elided > was.elided}
        kept = [p.replace(elided=True) if p and p.row in freed else p for p in kept]
    fields = {name: _either(*(getattr(entry, name) for entry in (before, after, now))) for name in _HEAD}
    return now.replace(
        **fields,
        flag=after.flag if after.flag != before.flag else now.flag,
        postings=(*filter(None, kept), *added_earlier, *(posting.replace(row=0) for posting in added)),
    )


def _either(was: _T, meant: _T, present: _T) -> _T:
    """Returns the version that differs from `was`. Raises `_ClashError` if both differ."""
    if meant == was:
        return present
    if present == was:
        return meant
    raise _ClashError


def _merged_posting(was: Posting, meant: Posting | None, present: Posting | None) -> Posting | None:
    is_respelt = meant and (meant.cost, meant.price) != (was.cost, was.price)
    if meant and meant.content() == was.content() and not (is_respelt and was.lot):
        return present
    if present is None:
        raise _ClashError
    if meant and not is_respelt:
        meant = meant.replace(cost=present.cost, price=present.price)
    if meant and len(was.marks) == len(meant.marks) == len(present.marks) > 1:  # each line may correct its own mark
        marks = tuple(map(_either, was.marks, meant.marks, present.marks))
        was, meant, present = (posting.replace(marks=marks) for posting in (was, meant, present))
    if present.content() != was.content():
        raise _ClashError
    return meant and _as_loaded(meant, was).replace(row=present.row, elided=present.elided)


def _identity(entry: Entry) -> Hashable:
    if not isinstance(entry, Transaction):
        return entry.content()
    postings = tuple([(posting.account, posting.number, posting.currency) for posting in entry.postings])
    return entry.payee, entry.narration, entry.tags, entry.links, entry.meta, postings


def _as_loaded(posting: Posting, was: Posting) -> Posting:
    """Returns the posting as Beancount will load it, where its marks and its metadata share a key.

    A cheque's number may have been typed in advance, so it outlasts a mark. It is a part of the first mark, if there is
    a mark. Another tool's `cleared` is a mark of its own, and goes with the last mark.
    """
    meta, marks = dict(posting.meta), posting.marks
    cheque = meta.pop("check", "") or next((mark.cheque for mark in (*marks[:1], *was.marks[:1]) if mark.cheque), "")
    if marks:
        return posting.replace(marks=(marks[0].replace(cheque=cheque), *marks[1:]), meta=tuple(meta.items()))
    if was.marks:
        meta.pop("cleared", None)
    return posting.replace(meta=tuple((meta | {"check": cheque} if cheque else meta).items()))
