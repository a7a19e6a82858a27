"""Reads the rows that only other rows explain: splits in two rows, reversals, exchanges, sweeps and repeats."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from ledger_agents.domain.entries import Money
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.domain.trades import ZERO, trimmed
from ledger_agents.history.trade_words import kinds_in
from ledger_agents.statements.amounts import lone_amount
from ledger_agents.statements.brokerage.arithmetic import ONE, factor
from ledger_agents.statements.brokerage.events import INCOME, Event, says_out
from ledger_agents.statements.file import FileContext

_FIGURE = re.compile(r"\d[\d.,]*\d")
_SETTLED_WITHIN = 7  # days


def explained(events: Sequence[Event]) -> list[Event]:
    """Returns the events, each with the word that its related rows give it."""
    return _with_sweeps_dropped(_with_exchanges(list(_with_reversals(list(_with_splits_joined(events))))))


def _with_splits_joined(events: Sequence[Event]) -> Iterator[Event]:
    """Yields the events. Where a split has a row for the old units and a row for the new, the first has it all.

    If neither sign nor word shows which row has the old units, a person books the split.
    """
    moves: dict[object, list[Decimal]] = defaultdict(list)
    for event in (event for event in events if event.word == "split" and event.trade.units):
        leaves = says_out(event.line.description) or "withdrawal" in kinds_in(event.line.description)
        moves[event.trade.security, event.line.date].append(-abs(event.trade.units) if leaves else event.trade.units)
    unclear = {key for key, units in moves.items() if len(units) > 1 and min(units) > 0}
    for event in events:
        if event.word == "split" and event.trade.units:
            if (key := (event.trade.security, event.line.date)) in unclear:
                event = replace(event, word="other")
            else:
                units = sum(moves.pop(key, ()), ZERO)
                event = replace(event, trade=event.trade.replace(units=units), word="split" if units else "")
        yield event


def _with_reversals(events: Sequence[Event]) -> Iterator[Event]:
    """Yields the events. A trade whose units go against those of its kind takes another back."""
    trades = Counter((event.word, event.trade.units > 0) for event in events if event.trade.units)
    for event in events:
        if event.word in ("buy", "sell") and event.trade.units:
            comes_in = event.trade.units > 0
            is_odd = (
                comes_in != (event.word == "buy") and trades[event.word, not comes_in] >= trades[event.word, comes_in]
            )
            if is_odd:
                event = replace(event, word="reversal")
        yield event


def _with_exchanges(events: list[Event]) -> list[Event]:
    """Returns the events. Each side of a currency exchange gets the other side's sum, by which they are paired."""
    taken: set[int] = set()
    for place, pair in enumerate(pairwise(events)):
        one, other = (event.line for event in pair)
        if place in taken or one.currency == other.currency or one.date != other.date or one.amount * other.amount >= 0:
            continue
        rates = [rate for event in pair for rate in event.rates if rate != 1]
        scale = factor(ONE, one.amount, other.amount, rates) if rates and not any(e.trade.units for e in pair) else None
        is_proved = scale not in (None, ONE) and not {"buy", "sell", "fee", *INCOME} & {event.word for event in pair}
        if is_proved or all(event.word == "exchange" for event in pair):
            taken.add(place + 1)
            for at, line, opposite in ((place, one, other), (place + 1, other, one)):
                line = line.replace(original=Money(-opposite.amount, opposite.currency))
                events[at] = replace(events[at], word="exchange", line=line)
    return events


def _with_sweeps_dropped(events: list[Event]) -> list[Event]:
    """Returns the events, with no cash on a sweep between two pots that one running balance counts.

    The other half of such a sweep is the next row or the row before. It has a balance, and its sum only in words.
    """
    for place, sweep in enumerate(events):
        if not sweep.line.amount or sweep.trade.units or "sweep" not in kinds_in(sweep.line.description):
            continue
        for at in (at for at in (place - 1, place + 1) if 0 <= at < len(events)):
            line = events[at].line
            sums = map(lone_amount, _FIGURE.findall(line.description))
            if not line.amount and line.balance is not None and abs(sweep.line.amount) in sums:
                for each in (place, at):
                    line = events[each].line.replace(amount=trimmed(ZERO, 2), balance=None)
                    events[each] = replace(events[each], word="note", line=line)
                break
    return events


def reinvested_in_balance(events: Sequence[Event]) -> set[int]:
    """Returns the rows that reinvest in a money fund which the running balance counts as cash.

    Such a row shows the same balance as its dividend. So does any row where balances are those of the day's end, but
    there the pair leaves the balance as another day has it.
    """
    days: dict[Decimal | None, set[dt.date]] = defaultdict(set)
    for event in (event for event in events if event.line.amount):
        days[event.line.balance].add(event.line.date)
    paid = {(e.trade.security, e.line.amount, e.line.balance) for e in events if e.word in INCOME}
    return {
        e.line.row
        for e in events
        if e.word == "reinvest" and e.price == ONE and e.line.balance is not None
        if (e.trade.security, -e.line.amount, e.line.balance) in paid and len(days[e.line.balance]) == 1
    }


def without_repeats(cash: Statement, trades: Statement, context: FileContext) -> tuple[Statement, Statement]:
    """Returns a table of cash and a later table of trades, with each trade that both list in the first alone.

    The row that stays keeps its date and cash, and takes the security and price from the list of trades.
    """
    lines, kept = list(cash.lines), list[Line]()
    places: dict[Decimal, list[int]] = defaultdict(list)
    for place, line in enumerate(lines):
        if not line.trade or line.trade.kind in ("buy", "sell", "other"):
            places[abs(line.amount)].append(place)
    for line in trades.lines:
        near = (p for p in places[abs(line.amount)] if abs(lines[p].date - line.date).days <= _SETTLED_WITHIN)
        found = next((p for p in near if _is_same_trade(lines[p], line)), None)
        if found is None or not line.trade:
            kept.append(line)
            continue
        places[abs(line.amount)].remove(found)
        first = lines[found]
        kind = "buy" if first.amount < 0 else "sell"
        trade = line.trade.replace(kind=kind, units=line.trade.units.copy_sign(-first.amount))
        lines[found] = first.replace(trade=trade)
        context.skip(line.row, "note", f"Repeats row {first.row}: {line.description}")
    return cash.replace(lines=tuple(lines)), trades.replace(lines=tuple(kept))


def _is_same_trade(first: Line, later: Line) -> bool:
    """Whether a row of cash, which has no price of its own, stands for a later row's trade of the same sum."""
    if not later.trade or later.trade.kind not in ("buy", "sell"):
        return False
    return not first.trade or (not first.trade.price and abs(first.trade.units) in (0, abs(later.trade.units)))
