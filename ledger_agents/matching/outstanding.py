"""Works out which unmarked postings were outstanding on a day for which the bank states its balance."""

import datetime as dt
import heapq
import math
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal

from ledger_agents.domain.books import Books
from ledger_agents.history.text import folded
from ledger_agents.matching.amount_score import AmountFrequencies
from ledger_agents.matching.clear import total
from ledger_agents.matching.constants import BOOKS_WRONG_CHANCE, MAX_OUTSTANDING_SUMS, OUTSTANDING_POOL
from ledger_agents.matching.identity.cleared_lines import share
from ledger_agents.matching.uncleared import PostingRef, UnclearedPosting

_OPENING_WORDS = ("open", "initial", "start", "eroffn", "anfang", "ouvert", "apertur", "inicial", "begin")


def cleared_across(refs: Iterable[PostingRef], currency: str, day: dt.date) -> Iterator[UnclearedPosting]:
    """Yields the cleared amounts whose entry and line lie on different sides of the start of a day.

    An amount that only the books had then keeps its sign. An amount that only the bank had is negated.
    """
    for entry, index in refs:
        posting = entry.postings[index]
        for mark in posting.marks:
            if mark.date and (entry.date < day) != (mark.date < day) and posting.currency == currency:
                amount = share(posting, mark)
                yield UnclearedPosting(entry, index, entry.date, amount if entry.date < day else -amount)


def opens_account(books: Books, posting: UnclearedPosting) -> bool:
    """Whether the posting is an opening balance, which no bank line will ever clear."""
    equity = any(books.kind_of(other.account) == "equity" for other in posting.others)
    earliest = books.postings.get(posting.account, [(posting.entry, 0)])[0][0].date
    return equity and (posting.date <= earliest or is_called_opening(posting))


def is_called_opening(posting: UnclearedPosting) -> bool:
    return any(map(says_opening, [posting.text, *(other.account for other in posting.others)]))


def says_opening(text: str) -> bool:
    return any(word in folded(text) for word in _OPENING_WORDS)


def postings_for_gap(
    gap: Decimal, odds: Mapping[UnclearedPosting, float], amounts: AmountFrequencies
) -> set[UnclearedPosting] | None:
    """Returns the likeliest postings that add up to the gap, given each posting's odds of being outstanding.

    Returns None if an error in the books explains the gap better.
    """
    likely = {posting for posting, its in odds.items() if its > 1}
    rest = gap - total(list(likely))
    if not rest:
        return likely
    if not gap:
        return set()
    # Counting a posting against its odds moves the sum, at a cost in likelihood.
    changes = sorted(
        (
            (abs(math.log(its)), -posting.amount if posting in likely else posting.amount, posting)
            for posting, its in odds.items()
        ),
        key=lambda change: change[0],
    )
    limit = -math.log(BOOKS_WRONG_CHANCE * max(amounts.share(rest), amounts.share(-rest)))
    sums: dict[Decimal, tuple[float, tuple[UnclearedPosting, ...]]] = {Decimal(0): (0.0, ())}
    for cost, amount, posting in changes[:OUTSTANDING_POOL]:
        for so_far, (its_cost, its_postings) in list(sums.items()):
            if its_cost + cost < sums.get(so_far + amount, (limit,))[0]:
                sums[so_far + amount] = its_cost + cost, (*its_postings, posting)
        if len(sums) > MAX_OUTSTANDING_SUMS:
            cheapest = heapq.nsmallest(
                MAX_OUTSTANDING_SUMS, sums.items(), key=lambda pair: (pair[0] != rest, pair[1][0])
            )
            sums = dict(cheapest)
    found = [sums[rest]] if rest in sums else []
    for cost, amount, posting in changes[OUTSTANDING_POOL:]:
        if (others := sums.get(rest - amount)) and others[0] + cost < limit:
            found.append((others[0] + cost, (*others[1], posting)))
    return likely.symmetric_difference(min(found, key=lambda pair: pair[0])[1]) if found else None
