"""Checks that an entry is valid in itself: it has postings, they balance, and no metadata forges its place."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import MAX_PREC, Context, Decimal

from ledger_agents.checks.levels import block
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Entry, Money, Transaction
from ledger_agents.domain.findings import Finding

BALANCE_REMEDY = "Correct the amounts, or add a leg for the difference."
_PLACE_KEYS = ("filename", "lineno")
_EXACT = Context(prec=MAX_PREC)  # at the usual 28 digits, two huge postings would swallow a small one
_NOISE = Decimal("1e-8")  # of a weight that came from a division


def metadata(entry: Entry) -> Iterator[tuple[str, str]]:
    yield from entry.meta
    if isinstance(entry, Transaction):
        for posting in entry.postings:
            yield from posting.meta


def forged_location(meta: Iterable[tuple[str, str]]) -> Iterator[Finding]:
    for key, value in meta:
        if key in _PLACE_KEYS:
            message = f"The metadata {key}: {value!r} would replace the entry's real place in the ledger."
            yield block("forged-location", message, "Take it out, or give the key another name.")


def residual(entry: Transaction) -> dict[str, Decimal]:
    """Returns the amount by which the postings miss zero, in each currency in which they do."""
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for posting in entry.postings:
        counted = posting.weight or posting
        sums[counted.currency] = _EXACT.add(sums[counted.currency], counted.number)
    return {currency: total for currency, total in sums.items() if total}


def is_converted(entry: Transaction) -> bool:
    return any(posting.weight for posting in entry.postings)


def check_sum(entry: Transaction, books: Books) -> Iterator[Finding]:
    if not entry.postings:
        yield block("no-postings", "The entry has no postings with an amount.", "Give it at least two legs.")
    for currency, total in residual(entry).items():
        if not is_converted(entry) or not _tolerated(entry, Money(total, currency), books):
            elided = any(posting.elided for posting in entry.postings)
            remedy = "Write every amount out: Beancount rounds the one that is left out." if elided else BALANCE_REMEDY
            yield block("unbalanced", f"The legs sum to {Money(total, currency)}, not to zero.", remedy)


def _tolerated(entry: Transaction, miss: Money, books: Books) -> bool:
    """Returns whether Beancount allows the miss: half the coarsest last digit. With tolerance options, it decides."""
    steps = [Decimal(1).scaleb(-places(p.number)) for p in entry.postings if p.currency == miss.currency]
    if abs(miss.number) <= max((step / 2 for step in steps if step < 1), default=_NOISE):
        return True
    return b"tolerance" in books.files[books.main]


def places(number: Decimal) -> int:
    """Returns the number of decimal places."""
    return max(0, -int(number.as_tuple().exponent))
