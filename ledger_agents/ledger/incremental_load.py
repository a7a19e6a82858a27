"""A trial load that parses, books and validates only what changed.

The result is only used for a clean edit. At any error, and wherever costs, pads or plugins could carry an effect
beyond the edited entries, a full load runs instead. A property test checks that both loads give the same books.
"""

import datetime as dt
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

import msgspec
from msgspec import Struct

from ledger_agents.domain.balances import served_by
from ledger_agents.domain.books import Books, LoadError
from ledger_agents.domain.draft import Draft, FileEdit, Splice
from ledger_agents.domain.entries import Balance, Close, Directive, Entry, Open, Pad, Transaction, in_order, within
from ledger_agents.ledger.source_text import FileText, LedgerText
from ledger_agents.ledger.subprocess_messages import Overlay


class Window(Struct):
    """A range of edited lines, widened to the entry above. The range begins and ends where an entry begins."""

    first: int
    stop: int
    splices: list[Splice]
    shift: int = 0  # by how many lines earlier windows move this one

    @property
    def growth(self) -> int:
        return sum(splice.new.count(b"\n") - splice.old.count(b"\n") for splice in self.splices)


def windows_of(file: FileText, edit: FileEdit) -> list[Window]:
    windows: list[Window] = []
    for splice in edit.splices:
        earlier = bisect_left(file.starts, file.line_at(splice.start))
        later = bisect_left(file.starts, file.line_at(splice.start + len(splice.old)))
        first = file.starts[earlier - 1] if earlier else 1
        stop = file.starts[later] if later < len(file.starts) else file.end + 1
        if windows and first <= windows[-1].stop:
            windows[-1].stop = stop
            windows[-1].splices.append(splice)
        else:
            windows.append(Window(first, stop, [splice], windows[-1].shift + windows[-1].growth if windows else 0))
    return windows


class Shifts:
    """Maps the lines of one file to their numbers after the edit."""

    def __init__(self, windows: list[Window]) -> None:
        self._firsts = [window.first for window in windows]
        self._stops = [window.stop for window in windows]
        self._shifts = [window.shift + window.growth for window in windows]

    def of(self, line: int) -> int | None:
        """Returns how far a line moves, or None for a line inside a window."""
        index = bisect_right(self._firsts, line) - 1
        if index < 0:
            return 0
        return None if line < self._stops[index] else self._shifts[index]


def skeleton(file: FileText, windows: list[Window]) -> bytes:
    """Returns the edited file with only its windows, undated lines, opens and closes, each on its own line number."""
    shifts = Shifts(windows)
    chart = [e.line for e in file.entries if isinstance(e, Open | Close)]
    kept = [(line, line + 1, file.lines(line)) for line in (*file.keyword_lines, *chart) if shifts.of(line) is not None]
    for window in windows:
        start = file.offset(window.first)
        moved = tuple(splice.replace(start=splice.start - start) for splice in window.splices)
        kept.append((window.first, window.stop, FileEdit("", file.lines(window.first, window.stop), moved).after))
    parts, done = [], 1
    for first, stop, text in sorted(kept):
        parts += [b"\n" * (first - done), text]
        done = stop
    return b"".join(parts)


_KNOWN_PLUGINS = {f"beancount.plugins.{name}" for name in ("auto", "auto_accounts", "implicit_prices")}
_SYNTAX_ERRORS = ("LexerError", "ParserSyntaxError", "ParserError")
_COST = re.compile(rb'^[ \t]+[^;"{\n]*\{', re.MULTILINE)
_Placed = TypeVar("_Placed", Transaction, Directive, LoadError)
_Earliest = Mapping[tuple[str, str], dt.date]  # by account and currency


def load_incrementally(text: LedgerText, draft: Draft, load: Callable[[Overlay], Books]) -> Books | None:
    """Returns the books with the draft applied, or None if only a full load can tell."""
    books = text.books
    if not _is_plain(books, draft):
        return None
    windows = {edit.path: windows_of(text[edit.path], edit) for edit in draft.edits}
    shifts = {path: Shifts(found) for path, found in windows.items()}
    errors = list(_outside(books.errors, shifts))
    small = load({path: skeleton(text[path], windows.get(path, [])) for path in books.files})
    # Assertions fail in a skeleton, and are checked below.
    if len(errors) < len(books.errors) or small.options != books.options or any(not e.excess for e in small.errors):
        return None

    old = [e for path, found in windows.items() for w in found for e in text[path].entries_between(w.first, w.stop)]
    new = list(_in_edited_windows(LedgerText(small), windows))
    was, now = Counter(e.content() for e in old), Counter(e.content() for e in new)
    changed = [*(was - now), *(now - was)]
    if small.infers_currencies or not _stays_local(changed, books):
        return None

    after = msgspec.structs.replace(
        books,
        files=books.files | {edit.path: edit.after for edit in draft.edits},
        transactions=in_order([*_outside(books.transactions, shifts), *(e for e in new if isinstance(e, Transaction))]),
        directives=in_order([*_outside(books.directives, shifts), *(e for e in new if isinstance(e, Directive))]),
        errors=tuple(errors),
    )
    moved = _earliest_movements(old, new)
    assertions = [entry for entry in changed if isinstance(entry, Balance)]
    return after if _pads_stay(books, moved, assertions) and _assertions_hold(after, moved, assertions) else None


def _is_plain(books: Books, draft: Draft) -> bool:
    edited = {edit.path for edit in draft.edits}
    return (
        _KNOWN_PLUGINS.issuperset(books.options.plugins)
        and not books.superseded
        and not books.infers_currencies
        and all(edit.before is not None and not edit.remove for edit in draft.edits)
        # Lots need the full load, and the skeleton of a large import would cost as much again.
        and not any(_COST.search(splice.new) for edit in draft.edits for splice in edit.splices)
        and not any(error.kind in _SYNTAX_ERRORS and error.file in edited for error in books.errors)
        and not any("'lineno'" in error.message for error in books.errors)  # the number in it would have to move
    )


def _outside(things: Iterable[_Placed], shifts: Mapping[str, Shifts]) -> Iterator[_Placed]:
    """Yields the entries or errors that lie outside all windows, with their new line numbers."""
    for thing in things:
        shift = shifts[thing.file].of(thing.line) if thing.file in shifts else 0
        if shift is not None:
            yield thing.replace(line=thing.line + shift) if shift else thing


def _in_edited_windows(small: LedgerText, windows: Mapping[str, list[Window]]) -> Iterator[Entry]:
    for path, found in windows.items():
        for window in found:
            yield from small[path].entries_between(
                window.first + window.shift, window.stop + window.shift + window.growth
            )


def _stays_local(changed: list[Entry], books: Books) -> bool:
    """Whether the changes touch no lot, and make no known plugin add or move an entry."""
    changed = [entry for entry in changed if not _opens_unused_account(entry, books)]
    uses = [(e.date, p.account) for e in changed if isinstance(e, Transaction) for p in e.postings]
    uses += [(e.date, e.account) for e in changed if isinstance(e, Directive)]
    postings = [p for e in changed if isinstance(e, Transaction) for p in e.postings]
    history = (t.postings[index] for name in {a for _, a in uses} for t, index in books.postings.get(name, ()))
    return (
        all(isinstance(entry, Transaction | Balance) for entry in changed)
        and not any(p.cost or (p.weight and books.options.plugins) for p in postings)
        and not (any(b"{" in content for content in books.files.values()) and any(p.cost for p in history))
        and all((a := books.accounts.get(name)) and (not a.automatic or a.opened < date) for date, name in uses)
    )


def _opens_unused_account(entry: Entry, books: Books) -> bool:
    if not isinstance(entry, Open) or books.options.documents:
        return False
    named = {other.account for other in books.directives} | {pad.source for pad in books.of_kind(Pad)}
    return entry.account not in named and entry.account not in books.postings


def _earliest_movements(old: list[Entry], new: list[Entry]) -> _Earliest:
    net: dict[tuple[str, str, dt.date], Counter[object]] = defaultdict(Counter)
    for sign, entries in ((-1, old), (1, new)):
        for entry in entries:
            for posting in entry.postings if isinstance(entry, Transaction) else ():
                net[posting.account, posting.currency, entry.date][posting.number] += sign
    moved = sorted((key for key, numbers in net.items() if any(numbers.values())), reverse=True)
    return {(account, currency): date for account, currency, date in moved}


def _pads_stay(books: Books, moved: _Earliest, assertions: list[Balance]) -> bool:
    """Whether every pad keeps its amount. A pad reaches its account's next assertion in each currency."""
    touched = [*moved.items(), *(((a.account, a.amount.currency), a.date) for a in assertions)]
    pads = books.of_kind(Pad)
    balances = books.of_kind(Balance) if pads else []
    for pad in {pad.account: pad for pad in pads}.values():  # each account's last pad
        served = served_by(pad, pads, [balance for balance in balances if balance.account == pad.account])
        for (account, currency), date in touched:
            if within(account, pad.account) and (currency not in served or date <= served[currency].date):
                return False
    return True


def _assertions_hold(after: Books, moved: _Earliest, assertions: list[Balance]) -> bool:
    """Whether each assertion that the edit affects holds exactly, and did not fail before."""
    failing = {(error.file, error.line) for error in after.errors}
    edited = {(assertion.account, assertion.date) for assertion in assertions}
    counted: dict[str, list[tuple[str, dt.date]]] = {}
    for assertion in after.of_kind(Balance):
        account, amount = assertion.account, assertion.amount
        if account not in counted:
            counted[account] = [(currency, date) for (name, currency), date in moved.items() if within(name, account)]
        notices = any(currency == amount.currency and date < assertion.date for currency, date in counted[account])
        if (notices or (account, assertion.date) in edited) and (
            (assertion.file, assertion.line) in failing
            or not after.is_exact(account)
            or after.balance(account, amount.currency, assertion.date, children=True) != amount.number
        ):
            return False
    return True
