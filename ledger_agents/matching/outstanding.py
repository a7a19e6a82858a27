"""Which unmarked postings were still outstanding on a day for which the bank states its balance."""

import datetime as dt
import heapq
import math
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal

from ledger_agents.domain.books import Books
from ledger_agents.history.text import folded
from ledger_agents.matching.amount_score import Amounts
from ledger_agents.matching.clear import total
from ledger_agents.matching.identity.cleared_lines import share
from ledger_agents.matching.uncleared import Leg, UnclearedPosting

MOST_DOUBTFUL = 30  # items among which any combination is tried
KEPT_SUMS = 1000
BOOKS_WRONG = 0.1  # the chance that the books and the bank differ for some other reason
_OPENING_WORDS = ("open", "initial", "start", "eroffn", "anfang", "ouvert", "apertur", "inicial", "begin")


def straddling(legs: Iterable[Leg], currency: str, day: dt.date) -> Iterator[UnclearedPosting]:
    """Cleared amounts that only the books had at the start of a day; with the sign reversed, that only the bank had."""
    for entry, index in legs:
        posting = entry.postings[index]
        for mark in posting.marks:
            if mark.date and (entry.date < day) != (mark.date < day) and posting.currency == currency:
                amount = share(posting, mark)
                yield UnclearedPosting(entry, index, entry.date, amount if entry.date < day else -amount)


def opens_account(books: Books, item: UnclearedPosting) -> bool:
    """An opening balance is not something that the bank has yet to report."""
    equity = any(books.kind_of(other.account) == "equity" for other in item.others)
    earliest = books.postings.get(item.posting.account, [(item.entry, 0)])[0][0].date
    return equity and (item.date <= earliest or is_called_opening(item))


def is_called_opening(item: UnclearedPosting) -> bool:
    return any(map(says_opening, [item.text, *(other.account for other in item.others)]))


def says_opening(text: str) -> bool:
    return any(word in folded(text) for word in _OPENING_WORDS)


def explain(gap: Decimal, odds: Mapping[UnclearedPosting, float], amounts: Amounts) -> set[UnclearedPosting] | None:
    """The likeliest items that add up to the gap, given each one's odds. None if chance explains it better."""
    likely = {item for item, its in odds.items() if its > 1}
    rest = gap - total(list(likely))
    if not rest:
        return likely
    if not gap:
        return set()
    # Each change of mind moves the sum, and makes the whole less likely.
    changes = sorted(
        ((abs(math.log(its)), -item.amount if item in likely else item.amount, item) for item, its in odds.items()),
        key=lambda change: change[0],
    )
    limit = -math.log(BOOKS_WRONG * max(amounts.share(rest), amounts.share(-rest)))
    sums: dict[Decimal, tuple[float, tuple[UnclearedPosting, ...]]] = {Decimal(0): (0.0, ())}
    for cost, amount, item in changes[:MOST_DOUBTFUL]:
        for so_far, (its_cost, its_items) in list(sums.items()):
            if its_cost + cost < sums.get(so_far + amount, (limit,))[0]:
                sums[so_far + amount] = its_cost + cost, (*its_items, item)
        if len(sums) > KEPT_SUMS:
            cheapest = heapq.nsmallest(KEPT_SUMS, sums.items(), key=lambda pair: (pair[0] != rest, pair[1][0]))
            sums = dict(cheapest)
    found = [sums[rest]] if rest in sums else []
    for cost, amount, item in changes[MOST_DOUBTFUL:]:
        if (others := sums.get(rest - amount)) and others[0] + cost < limit:
            found.append((others[0] + cost, (*others[1], item)))
    return likely.symmetric_difference(min(found, key=lambda pair: pair[0])[1]) if found else None
