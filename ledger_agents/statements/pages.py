"""Joins the pages of MT940 and CAMT statements, and holds a statement that lacks a page.

    :28C:7/1  :60F: 100.00 ... :62M: 175.00
    :28C:7/2  :60M: 175.00 ... :62F: 250.00

These two pages are one statement from 100.00 to 250.00. Pages may be out of order, repeated, or mixed with another
account's, so each page's successor is looked up by its number and its balance.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from ledger_agents.domain.findings import Finding
from ledger_agents.domain.statement import Statement
from ledger_agents.statements.broken_off import BROKEN_OFF, adds_up
from ledger_agents.statements.parsed import Page
from ledger_agents.statements.references import with_unique_references


def joined_pages(pages: Sequence[Page]) -> list[Statement]:
    """Returns the statements that the pages make up, in the order of the file."""
    distinct: dict[Hashable, Page] = {}
    for page in pages:
        distinct.setdefault(_content(page), page)
    places = {page: place for place, page in enumerate(distinct.values())}
    sequences = sorted(_Pages(list(places)).sequences(), key=lambda sequence: places[sequence[0]])
    return with_unique_references([_statement(sequence) for sequence in sequences])


def _content(page: Page) -> Hashable:
    lines = tuple(line.replace(row=0) for line in page.statement.lines)
    return page.name, page.number, page.first, page.last, page.statement.replace(file="", lines=lines)


def _series(page: Page) -> Hashable:
    return page.statement.number, page.statement.currency, page.name


def _keys_as_successor(page: Page) -> Iterator[Hashable]:
    """Yields the keys under which the page before this page looks for it."""
    statement = page.statement
    account, opening = (statement.number, statement.currency), statement.opening_balance
    if page.first:  # some banks call every page's balances final
        if opening is not None:
            yield "same day", _series(page), page.number, opening, statement.closing_date
        return
    yield "all", _series(page), page.number, opening
    yield "number and balance", account, page.number, opening
    yield "number", _series(page), page.number
    if page.number <= 1:
        yield "balance", account, opening


def _keys_of_successor(page: Page) -> Iterator[Hashable]:
    """Yields the keys of the page that may follow this page, the strongest evidence first."""
    statement, number = page.statement, page.number + 1
    account, closing = (statement.number, statement.currency), statement.closing_balance
    if not page.last:
        yield "all", _series(page), number, closing
        yield "number and balance", account, number, closing
        yield "number", _series(page), number
        yield "balance", account, closing
    if page.number:
        yield "same day", _series(page), number, closing, statement.closing_date


class _Pages:
    """Puts pages in sequence, using each page once."""

    def __init__(self, pages: Sequence[Page]) -> None:
        closings = {(page.statement.number, page.statement.closing_balance) for page in pages if not page.last}

        def likely_start(page: Page) -> tuple[bool, int, bool]:
            return not page.first, page.number, (page.statement.number, page.statement.opening_balance) in closings

        self._pages = sorted(pages, key=likely_start)
        self._free = set(pages)
        self._by_key: defaultdict[Hashable, deque[Page]] = defaultdict(deque)
        for page in pages:
            for key in _keys_as_successor(page):
                self._by_key[key].append(page)
        for page in self._pages:
            if not page.first:
                self._by_key[_series(page)].append(page)

    def sequences(self) -> Iterator[list[Page]]:
        """Yields each statement's pages, in order."""
        for start in self._pages:
            sequence, page = [], start if start in self._free else None
            while page:
                self._free.remove(page)
                sequence.append(page)
                page = next(filter(None, map(self._first_free, _keys_of_successor(page))), None) or self._later(page)
            if sequence:
                yield sequence

    def _first_free(self, key: Hashable) -> Page | None:
        queue = self._by_key[key]
        while queue and queue[0] not in self._free:
            queue.popleft()
        return queue[0] if queue else None

    def _later(self, page: Page) -> Page | None:
        """Returns the statement's next page after a gap."""
        later = None if page.last else self._first_free(_series(page))
        return later if later and later.number > page.number else None


def _statement(sequence: Sequence[Page]) -> Statement:
    head, tail = sequence[0], sequence[-1]
    statement = head.statement.replace(
        lines=tuple(line for page in sequence for line in page.statement.lines),
        closing_balance=tail.statement.closing_balance,
        closing_date=tail.statement.closing_date,
        end=tail.statement.end,
        broken_off=any(page.statement.broken_off for page in sequence),
    )
    if not (lacking := list(_lacking(sequence))):
        return statement
    # Some banks repeat the whole statement's balances on every page. Those are not the balances of these lines.
    own = None in (statement.opening_balance, statement.closing_balance) or adds_up(statement)
    if not head.first:
        statement = statement.replace(start=None, opening_balance=statement.opening_balance if own else None)
    if not tail.last:  # a page's balance is not that of the end of any day
        statement = statement.replace(
            end=None, closing_date=None, closing_balance=statement.closing_balance if own else None
        )
    is_unbroken = own and not statement.broken_off and len(lacking) == (not head.first) + (not tail.last)
    if is_unbroken and None not in (statement.opening_balance, statement.closing_balance):
        statement = statement.replace(pages="first" if head.first else "last" if tail.last else "middle")
    message = f"{statement.file}: statement {head.name}".rstrip() + f" lacks {' and '.join(lacking)}."
    remedy = "Download the whole statement again, or hand in its other pages."
    return statement.replace(broken_off=True, findings=(Finding(BROKEN_OFF, "hold", message, remedy),))


def _lacking(sequence: Sequence[Page]) -> Iterator[str]:
    if not sequence[0].first:
        yield f"the pages before page {sequence[0].number}" if sequence[0].number > 2 else "its first page"
    for before, after in pairwise(page.number for page in sequence):
        if before and after > before + 1:
            yield f"page {before + 1}" if after == before + 2 else f"pages {before + 1} to {after - 1}"
    if not sequence[-1].last:
        yield f"the pages after page {sequence[-1].number}" if sequence[-1].number else "its last page"
