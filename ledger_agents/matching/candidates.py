"""The explanations that compete for a statement's lines."""

import datetime as dt
import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from operator import attrgetter
from typing import Generic, Literal, TypeVar

from ledger_agents.domain.books import Books
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.statement import Line, period_of
from ledger_agents.matching.base_rates import SETTLING_DAYS, BaseRates
from ledger_agents.matching.date_score import EARLIEST, LATEST, Timing
from ledger_agents.matching.deduplicate import AccountCurrency, StatementLines
from ledger_agents.matching.payee_score import Names
from ledger_agents.matching.projected_books import Place
from ledger_agents.matching.uncleared import Leg, UnclearedPosting, legs_between, shifted, uncleared

RETURN_VISITS = 0.03  # a day: purchases at one shop come in bursts, however rare the shop
HOPELESS = 0.02  # the chance that an item has not cleared unseen
IN_THE_DRAWER = 21  # days for which a receipt may wait for the trip to the bank


class Evidence:
    def __init__(
        self,
        statement_lines: StatementLines,
        pocket: AccountCurrency,
        books: Books,
        fresh: Mapping[str, Proposal],
        taken: Collection[Place],
    ) -> None:
        self.pocket, self.books = pocket, books
        self.statements = statement_lines.pockets[pocket]
        self.lines = [line for line in statement_lines.lines_of(pocket) if line.key in fresh]
        start = period_of(self.statements[0])[0]
        legs = legs_between(books, pocket[0], shifted(start, -LATEST), shifted(self.lines[-1].date, -EARLIEST))
        self.history = BaseRates(books, pocket, self.lines, start)
        self.timing = Timing(books, pocket, self.statements, legs, self.history)
        self.names = Names(self.history, pocket[0], fresh)
        self.items = [item for item in uncleared(books, legs, *pocket) if item.place not in taken]
        recent = shifted(start, -SETTLING_DAYS)
        self.recent_items = [item for item in self.items if item.date >= recent]
        self._typed = Counter(item.amount for item in self.recent_items)
        self._reported = Counter(line.amount for line in self.lines)
        self.foreign_items = [
            item for item in _typed_abroad(statement_lines, pocket[0], books, legs) if item.place not in taken
        ]

    def surprise(self, line: Line, named: float, unnamed: float, repeats: float = 0.0) -> float:
        """The weight of a line's text and amount both being foretold by an entry, given how well the text fits.

        A text that names the entry leaves only the amount at that payee to chance. A text that does not can tell no
        more than that. `repeats` is the daily rate of such lines that the entry itself leads one to expect.
        """
        text, amount = self.history.share_of_text(line), self.history.share_of_amount(line)
        untyped = self._untyped_share(line.amount)
        rate = (self.history.per_day * text + RETURN_VISITS) * amount * untyped + repeats
        return named * text / rate + min(unnamed / (self.history.rate_of_amount(line) * untyped), 1 / rate)

    def _untyped_share(self, amount: Decimal) -> float:
        """Lines that typed entries account for are no sign that such lines come by themselves."""
        seen = self.history.amounts.counts[amount]
        return 1 - (min(self._typed[amount], self._reported[amount]) - 1) / seen if self._typed[amount] else 1

    def visit(self, line: Line, named: float) -> float:
        """The weight of a line's text alone being foretold."""
        text = self.history.share_of_text(line)
        return named * text / (self.history.per_day * text + RETURN_VISITS)

    def could_clear(self, item: UnclearedPosting) -> bool:
        """Whether an item is worth the wider searches, which an unmarked past would otherwise swamp."""
        may_wait = item.amount > 0 and (self.timing.start - item.date).days <= IN_THE_DRAWER
        return may_wait or self.timing.prospect(item).unseen < 1 - HOPELESS


def _typed_abroad(
    statement_lines: StatementLines, account: str, books: Books, legs: list[Leg]
) -> list[UnclearedPosting]:
    """Postings in a shop's currency: one that the account does not hold, as far as statements and marks show."""
    postings = [entry.postings[index] for entry, index in legs]
    held = {posting.currency for posting in postings if posting.marks or posting.cost}
    held |= {currency for name, currency in statement_lines.pockets if name == account}
    abroad = sorted({posting.currency for posting in postings} - held)
    items = (item for currency in abroad for item in uncleared(books, legs, account, currency))
    # With a price it may be a holding, unless it pays for something.
    return [x for x in items if not x.posting.weight or all(books.kind_of(o.account) == "expenses" for o in x.others)]


Kind = Literal["exact", "amend", "sum", "transfer", "mend", "move", "transit", "doubt"]
"""A `doubt` is never chosen. It only keeps a new entry from being sure."""

NEGLIGIBLE = 1e-3
AGAINST_RIVAL = 0.5  # the best odds of an entry whose line names another payee: enough for a runner-up
_DATE = attrgetter("date")
_R = TypeVar("_R", Line, UnclearedPosting)


@dataclass(slots=True, eq=False)
class MatchCandidate:
    kind: Kind
    lines: tuple[Line, ...]
    items: tuple[UnclearedPosting, ...]
    odds: float  # against its lines being new, and its items having no line here
    why: str = ""
    thin: bool = False  # the evidence is of a kind that misleads more often than its odds say
    rival: bool = False  # the line names another well-known payee
    less_fee: bool = False  # a transfer of which less arrived than left
    chance: float = 0.0  # once weighed against all the others
    members: tuple[Hashable, ...] = field(init=False)  # what it uses up: its lines' keys, and its items

    def __post_init__(self) -> None:
        self.members = (*[line.key for line in self.lines], *self.items)
        self.scale(1.0)

    def scale(self, factor: float) -> None:
        self.odds = min(self.odds * factor, AGAINST_RIVAL if self.rival else math.inf)


class Shelf(Generic[_R]):
    """Lines or items under any number of keys, for a bounded look at those near a date."""

    def __init__(self, records: Iterable[_R], keys: Callable[[_R], Iterable[Hashable]]) -> None:
        self._records: dict[Hashable, list[_R]] = defaultdict(list)
        for record in sorted(records, key=_DATE):
            for key in keys(record):
                self._records[key].append(record)

    def count(self, key: Hashable) -> int:
        return len(self._records.get(key, ()))

    def near(self, key: Hashable, first: dt.date, last: dt.date, count: int, turn: float = 0.5) -> list[_R]:
        """At most `count` records, from between two dates or else as close to them as can be.

        Where there are too many, `turn` (0 to 1) says which, so that a crowd of askers spreads over a crowd of records.
        """
        records = self._records.get(key, [])
        if len(records) <= count:
            return records
        low = bisect_left(records, first, key=_DATE)
        high = bisect_right(records, last, key=_DATE)
        middle = low + int((high - low) * (turn if high - low > count else 0.5))
        begin = min(max(middle - count // 2, 0), len(records) - count)
        return records[begin : begin + count]
