"""Works out the changes that take a statement's lines out of the ledger again.

Entries are found by their marks, so a commit that several statements share can be taken back in part:

    a new entry                          is removed
    a typed entry, marked or amended     goes back to what it was
    a transfer with another side         only loses this statement's mark
"""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal

from msgspec import Struct

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import (
    SIGNATURE,
    Balance,
    Commodity,
    Entry,
    Mark,
    Money,
    Open,
    Posting,
    Transaction,
    successors,
    within,
)
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.rules import Rules
from ledger_agents.matching.deduplicate import StatementLines
from ledger_agents.matching.projected_books import ProjectedBooks
from ledger_agents.reconciliation.assertion_gaps import leaves_banks_figure
from ledger_agents.reconciliation.assertions import assertion_changes
from ledger_agents.reconciliation.holdings import HELD_WITH

_HEAD = ("flag", "payee", "narration", "tags", "links", "meta")


class Written(Struct, frozen=True):
    """What was written for one account because of a statement."""

    account: str
    proposals: Sequence[Proposal] = ()  # newest first, each with only the lines and changes that are to go
    assertions: frozenset[tuple[str, dt.date]] = frozenset()  # by currency and date
    bank_balances: Mapping[tuple[str, dt.date], Decimal] = {}  # by the statements that stay
    unit_assertions: frozenset[dt.date] = frozenset()  # of the account's holdings, by date


class TakenBack(Struct, frozen=True):
    changes: list[Change]
    left: list[Change]  # written changes that stay, because another statement has cleared their entries too


def take_back(written: Sequence[Written], books: Books, rules: Rules) -> TakenBack:
    """Returns the changes, with those to the product's assertions. What the user has removed already is passed over."""
    entries = _Entries(books)
    for each in written:
        for proposal in each.proposals:
            for change in proposal.changes:
                entries.take_back(change, proposal, each.account)
    changes = entries.changes()
    due = {(each.account, *assertion) for each in written for assertion in each.assertions}
    gone = [d for d in books.of_kind(Balance) if SIGNATURE in d.meta and (d.account, d.amount.currency, d.date) in due]
    counted = {(each.account, date) for each in written for date in each.unit_assertions}
    gone += [d for d in books.of_kind(Balance) if (dict(d.meta).get(HELD_WITH), d.date) in counted]
    removal = Proposal("", "remove", (), tuple(changes), "")
    unrelated = assertion_changes(StatementLines(), books, [], rules)
    moved = [c for c in assertion_changes(StatementLines(), books, [removal], rules) if c not in unrelated]
    moved = [_with_banks_figure(change, written) for change in moved]
    accounts, projected = {each.account for each in written}, ProjectedBooks(books, [removal])
    for change in moved:  # a later month's assertion goes too, if the bank's figure counts lines that are now gone
        was, now = change.before, change.after
        assert isinstance(was, Balance)
        assert isinstance(now, Balance)
        if was not in gone and was.account in accounts and leaves_banks_figure(now, projected):
            gone.append(was)
    changes += [*(Change(each, None) for each in gone), *(change for change in moved if change.before not in gone)]
    return TakenBack(changes, entries.left)


def _with_banks_figure(change: Change, written: Sequence[Written]) -> Change:
    """Returns an assertion's correction with the `bank_balance` that the remaining statements give."""
    assertion = change.entry
    assert isinstance(assertion, Balance)
    day = assertion.amount.currency, assertion.date
    figures = (each.bank_balances.get(day) for each in written if each.account == assertion.account)
    if (figure := next(figures, None)) is None:
        return change
    meta = tuple((k, str(Money(figure, day[0])) if k == "bank_balance" else value) for k, value in assertion.meta)
    return change.replace(after=assertion.replace(meta=meta))


class _Entries:
    """The ledger's entries while changes are taken back one after another."""

    def __init__(self, books: Books) -> None:
        self._books = books
        self._now: dict[Entry, Entry | None] = {}
        self._returned: list[Entry] = []
        self.left: list[Change] = []
        self._by_day: dict[dt.date, list[Entry]] = defaultdict(list)  # by the entry's date, and by its marks' dates
        for entry in books.entries():
            for day in {entry.date, *(mark.date for mark in _marks(entry) if mark.date)}:
                self._by_day[day].append(entry)

    def changes(self) -> list[Change]:
        changed = [Change(was, now) for was, now in self._now.items() if now != was and not self._is_in_use(was)]
        return [*changed, *(Change(None, entry.replace(file="", line=0)) for entry in self._returned)]

    def _is_in_use(self, entry: Entry) -> bool:
        if isinstance(entry, Commodity):
            left = (self._now.get(each, each) for each in self._books.transactions)
            return any(
                isinstance(e, Transaction) and any(p.currency == entry.currency for p in e.postings) for e in left
            )
        if not isinstance(entry, Open):
            return False
        users = (self._now.get(user, user) for user, _ in self._books.postings.get(entry.account, ()))
        return any(isinstance(u, Transaction) and any(p.account == entry.account for p in u.postings) for u in users)

    def take_back(self, change: Change, proposal: Proposal, account: str) -> None:
        before, after = change.before, change.after
        if after is None:
            self._returned.append(change.entry)
            return
        is_correction = proposal.corrects_a_mark or proposal.is_removal
        lines = {_line_of(line.mark()) for line in proposal.lines}
        own = Counter({line: n for line, n in _lines(after, account).items() if line in lines})
        if not (place := self._find(after, own, account)):
            return
        now = self._now.get(place, place)
        if not isinstance(now, Transaction) or not isinstance(after, Transaction):
            self._now[place] = before and before.replace(file=place.file, line=place.line)
        elif is_correction:
            self._now[place] = restored(change, now, with_marks=True)
        elif _marks(after) and not own:  # the entry is another line's part of the proposal
            return
        else:
            unmarked = _without_marks(now, own - _lines(before, account), account)
            if len(_marks(unmarked)) > len(_marks(before)):
                self.left.append(change)
                self._now[place] = unmarked
            else:
                self._now[place] = before and restored(change, unmarked)

    def _find(self, after: Entry, lines: Counter[Hashable], account: str) -> Entry | None:
        """Returns the written entry that has these lines' marks or, without lines, the entry's very content."""
        days = dict.fromkeys([after.date, *(mark.date for mark in _marks(after) if mark.date)])
        found = [(entry, now) for day in days for entry in self._by_day[day] if (now := self._now.get(entry, entry))]
        if lines:
            fitting = [(entry, now) for entry, now in found if any(line in lines for line in _lines(now, account))]
        else:
            fitting = [(entry, now) for entry, now in found if outline(now) == outline(after)]

        def likeness(pair: tuple[Entry, Entry]) -> tuple[bool, bool]:
            return outline(pair[1]) == outline(after), _amounts(pair[1], account) == _amounts(after, account)

        return max(reversed(fitting), key=likeness)[0] if fitting else None  # of identical entries, the last


def restored(change: Change, now: Transaction, *, with_marks: bool = False) -> Transaction:
    """Returns the entry without what the change did to it. Parts that were edited since stay as they are."""
    before, after = change.before, change.after
    assert isinstance(before, Transaction)
    assert isinstance(after, Transaction)
    now = now.replace(**{name: getattr(before, name) for name in _HEAD if getattr(now, name) == getattr(after, name)})
    if len(now.postings) != len(after.postings):
        return now
    meant, _ = successors(before, after)
    pairs = [(was, became) for was, became in zip(before.postings, meant, strict=True) if became]
    postings = [
        _restored_posting(was, became, present, with_marks)
        for (was, became), present in zip(pairs, now.postings, strict=False)
    ]
    postings += [was.replace(row=0) for was, became in zip(before.postings, meant, strict=True) if not became]
    balances = not any(sum(p.number for p in postings if p.currency == c) for c in {p.currency for p in postings})
    is_unedited = outline(now.replace(payee=after.payee, narration=after.narration)) == outline(after)
    return now.replace(postings=tuple(postings)) if balances or is_unedited else now


def _restored_posting(was: Posting, became: Posting, now: Posting, with_marks: bool) -> Posting:
    if with_marks and [*map(_line_of, now.marks)] == [*map(_line_of, became.marks)]:
        now = now.replace(marks=was.marks)
    if (now.number, now.currency) == (became.number, became.currency) != (was.number, was.currency):
        now = now.replace(number=was.number, currency=was.currency, weight=was.weight, price=was.price)
    elif now.weight == became.weight != was.weight:
        now = now.replace(weight=was.weight, price=was.price)
    # A cheque's number that was typed in advance has become a part of the mark.
    returning = [pair for pair in was.meta if pair not in became.meta or (pair[0] == "check" and not now.marks)]
    meta = dict([*(pair for pair in now.meta if pair in was.meta or pair not in became.meta), *returning])
    return now.replace(account=was.account if now.account == became.account else now.account, meta=tuple(meta.items()))


def outline(entry: Entry) -> Hashable:
    """Returns what stays the same about an entry when it is marked or moved."""
    if not isinstance(entry, Transaction):
        return entry.content()
    return entry.date, entry.payee, entry.narration, tuple((p.account, p.number, p.currency) for p in entry.postings)


def _without_marks(entry: Transaction, lines: Counter[Hashable], account: str) -> Transaction:
    left, postings = Counter(lines), []
    for posting in entry.postings:
        kept: list[Mark] = []
        for mark in reversed(posting.marks):
            if within(posting.account, account) and left[_line_of(mark)] > 0:
                left[_line_of(mark)] -= 1
            else:
                kept.insert(0, mark)
        postings.append(posting.replace(marks=tuple(kept)))
    return entry.replace(postings=tuple(postings))


def _line_of(mark: Mark) -> Hashable:
    return mark.date, mark.text, mark.bank_id


def _postings(entry: Entry | None, account: str = "") -> list[Posting]:
    postings = entry.postings if isinstance(entry, Transaction) else ()
    return [posting for posting in postings if not account or within(posting.account, account)]


def _marks(entry: Entry | None, account: str = "") -> list[Mark]:
    return [mark for posting in _postings(entry, account) for mark in posting.marks]


def _lines(entry: Entry | None, account: str) -> Counter[Hashable]:
    return Counter(map(_line_of, _marks(entry, account)))


def _amounts(entry: Entry, account: str) -> list[object]:
    return [posting.number for posting in _postings(entry, account)]
