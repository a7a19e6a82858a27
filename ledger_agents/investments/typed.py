"""Matches a broker's trades with entries that were typed, by security, units, cash and date."""

import datetime as dt
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from ledger_agents.domain.entries import Posting, Transaction, within
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.statement import Line
from ledger_agents.domain.trades import ZERO
from ledger_agents.investments.habits import Habits

DAYS_APART = 7  # a trade is typed on its own day, or on the day on which it settles
_SURE_DAYS = 4
_CLOSE = Decimal("0.05")  # a typed sum this near to the broker's lacks a fee or has a slip


class TypedTrades:
    """The entries that move a broker's holdings, and that no line has cleared."""

    def __init__(self, habits: Habits, entries: Sequence[Transaction], symbol_of: Callable[[Line], str]) -> None:
        self._habits, self._symbol_of = habits, symbol_of
        self._by_symbol: dict[str, list[tuple[Transaction, Decimal]]] = defaultdict(list)
        self._used: set[int] = set()
        held = {account for accounts in habits.holdings.values() for account in accounts}
        for entry in entries:
            ours = [p for p in entry.postings if p.account in held or within(p.account, habits.root)]
            moved: dict[str, Decimal] = defaultdict(Decimal)
            for posting in (posting for posting in ours if posting.cost or posting.currency in habits.holdings):
                moved[posting.currency] += posting.number
            for symbol, units in moved.items():
                self._by_symbol[symbol].append((entry, units))

    def matches(self, lines: Sequence[Line], income: Sequence[Line]) -> Iterator[Proposal]:
        """Yields a proposal for each line that is typed, nearest first. `income` may have paid for a purchase."""
        pairs = sorted(
            (abs(entry.date - line.date).days, line.key, place, line, entry)
            for line in lines
            for place, entry in enumerate(self._near(line))
            if self._fits(line, entry)
        )
        paid = {(self._symbol_of(line), line.date, line.amount): line for line in income}
        done: set[str] = set()
        for days, key, _, line, entry in pairs:
            if key in done or id(entry) in self._used:
                continue
            together = [line]
            if line.amount and self._cash_place(line, entry) is None:  # a reinvestment, typed without its cash
                if not (dividend := paid.pop((self._symbol_of(line), line.date, -line.amount), None)):
                    continue
                together.append(dividend)
            assert line.trade
            if line.trade.kind != "other":  # a merger has several rows
                self._used.add(id(entry))
            done.add(key)
            yield self._proposal(together, entry, sure=days <= _SURE_DAYS and line.trade.kind != "other")

    def _near(self, line: Line) -> Iterator[Transaction]:
        """Yields the entries of about the line's day that move its units."""
        assert line.trade
        entries, margin = self._by_symbol[self._symbol_of(line)], dt.timedelta(DAYS_APART)
        for place in range(bisect_left(entries, line.date - margin, key=lambda each: each[0].date), len(entries)):
            entry, units = entries[place]
            if entry.date > line.date + margin:
                return
            is_event = line.trade.kind == "other" and (abs(units) == abs(line.trade.units) or not line.trade.units)
            if units == line.trade.units or is_event:
                yield entry

    def _cash(self, line: Line, entry: Transaction) -> list[tuple[int, Posting]]:
        postings = enumerate(entry.postings)
        return [(i, p) for i, p in postings if (p.account, p.currency) == (line.account, line.currency)]

    def _cash_place(self, line: Line, entry: Transaction) -> int | None:
        return next((i for i, p in self._cash(line, entry) if p.number == line.amount and not p.marks), None)

    def _fits(self, line: Line, entry: Transaction) -> bool:
        assert line.trade
        cash = self._cash(line, entry)
        is_row_of_event = line.trade.kind == "other" and not line.amount
        return self._cash_place(line, entry) is not None or not cash or is_row_of_event

    def _proposal(self, lines: list[Line], entry: Transaction, *, sure: bool) -> Proposal:
        postings = list(entry.postings)
        for line in lines:
            if line.amount and (place := self._cash_place(line, entry)) is not None:
                postings[place] = postings[place].replace(marks=(line.mark(),))
            else:
                postings.append(Posting(line.account, line.amount, line.currency, (line.mark(),)))
        after = entry.replace(flag="*" if entry.flag == "!" else entry.flag, postings=tuple(postings))
        reason = f"{entry} has the same security, units and cash"
        name = min(line.key for line in lines)
        return Proposal(name, "match", tuple(lines), (Change(entry, after),), reason, sure=sure, confidence=0.99)

    def near_miss(self, line: Line) -> Finding | None:
        """Returns a finding if an entry that no line clears is the same trade, with other cash or other units."""
        assert line.trade
        entries, margin = self._by_symbol[self._symbol_of(line)], dt.timedelta(DAYS_APART)
        first, stop = (
            bisect_left(entries, line.date + by, key=lambda each: each[0].date) for by in (-margin, margin + margin / 7)
        )
        for entry, units in entries[first:stop]:
            cash = [posting for _, posting in self._cash(line, entry)]
            if id(entry) in self._used or not cash or any(posting.marks for posting in cash):
                continue
            typed = sum((posting.number for posting in cash), ZERO)
            is_close = abs(typed - line.amount) <= abs(line.amount) * _CLOSE
            if units * line.trade.units > 0 and (units == line.trade.units or is_close):
                message = (
                    f"{entry} ({entry.file}:{entry.line}) has {units:f} {self._symbol_of(line)} for {typed:f}. "
                    f"The broker has {line.trade.units:f} for {line.amount:f}."
                )
                remedy = "If it is this trade, correct the entry. If not, unmatch the line."
                return Finding("may-be-typed", "hold", message, remedy)
        return None
