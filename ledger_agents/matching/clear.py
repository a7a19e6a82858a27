"""Changes written entries so that their postings record the bank lines that clear them."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from ledger_agents.domain.entries import Money, Posting, Transaction, as_known
from ledger_agents.domain.proposal import Change
from ledger_agents.domain.statement import Line
from ledger_agents.matching.uncleared import UnclearedPosting


def total(records: Sequence[Line] | Sequence[UnclearedPosting]) -> Decimal:
    return sum((record.amount for record in records), Decimal(0))


def weight_of(posting: Posting) -> Money:
    """Returns the amount with which a posting counts towards its entry's balance."""
    return posting.weight or Money(posting.number, posting.currency)


def clear_postings(lines: Sequence[Line], postings: Sequence[UnclearedPosting]) -> tuple[Change, ...] | None:
    """Returns the changes that mark the postings as cleared by the lines.

    The largest posting takes up any difference. Returns None if its entry cannot be amended.
    """
    entries = {posting.entry: posting.entry for posting in postings}
    amounts = [posting.amount for posting in postings]
    if postings[0].currency != lines[0].currency:
        if (changed := _in_currency_of(lines[0], postings[0])) is None:
            return None
        entries[postings[0].entry], amounts = changed, [lines[0].amount]
    elif difference := total(lines) - total(postings):
        index = max(range(len(postings)), key=lambda i: abs(amounts[i]))
        largest = postings[index]
        if (changed := amended(largest.entry, largest.index, difference)) is None:
            return None
        entries[largest.entry] = changed
        amounts[index] += difference
    shares = list(_shares([line.amount for line in lines], amounts))
    for row, column, share in shares:
        line, posting = lines[row], postings[column]
        entry = entries[posting.entry]
        written = as_known(entry.postings[posting.index])
        mark = line.mark().replace(
            total=line.amount if sum(other[0] == row for other in shares) > 1 else None,
            part=share if posting.written.marks or sum(other[1] == column for other in shares) > 1 else None,
        )
        entries[posting.entry] = with_posting(entry, posting.index, written.replace(marks=(*written.marks, mark)))
    return tuple(Change(before, confirmed(after)) for before, after in entries.items())


def clear_each(lines: Sequence[Line], postings: Sequence[UnclearedPosting]) -> Change | None:
    """Returns the change that clears several postings of one entry, each with its own line, or None."""
    entry = postings[0].entry
    for line, posting in sorted(zip(lines, postings, strict=True), key=lambda pair: pair[0].amount != pair[1].amount):
        changes = clear_postings([line], [UnclearedPosting.of(entry, posting.index)])
        if changes is None:
            return None
        assert isinstance(changes[0].after, Transaction)
        entry = changes[0].after
    return Change(postings[0].entry, entry)


def _in_currency_of(line: Line, posting: UnclearedPosting) -> Transaction | None:
    """Returns the entry with the posting in the line's currency and amount, or None if that cannot balance.

    Where a typed price gave an amount in the line's currency, the other postings follow the bank's amount.
    """
    priced = weight_of(posting.written)
    if priced.currency != line.currency:
        return with_posting(posting.entry, posting.index, converted(posting.written, line))
    entry = with_posting(posting.entry, posting.index, converted(posting.written, line.replace(amount=priced.number)))
    return amended(entry, posting.index, line.amount - priced.number)


def converted(posting: Posting, line: Line) -> Posting:
    """Returns the posting with the line's account, amount and currency, and with its weight unchanged."""
    weight = weight_of(posting)
    kept = None if weight.currency == line.currency else weight
    return posting.replace(account=line.account, number=line.amount, currency=line.currency, weight=kept)


def confirmed(entry: Transaction) -> Transaction:
    """Returns the entry with a `!` flag changed to `*`."""
    return entry.replace(flag="*") if entry.flag == "!" else entry


def with_posting(entry: Transaction, index: int, posting: Posting) -> Transaction:
    return entry.replace(postings=(*entry.postings[:index], posting, *entry.postings[index + 1 :]))


def _shares(lines: list[Decimal], postings: list[Decimal]) -> Iterator[tuple[int, int, Decimal]]:
    """Allots the lines' amounts to the postings in order, as (line index, posting index, amount).

    Both lists have the same sum, and are used up.
    """
    row = column = 0
    while row < len(lines) and column < len(postings):
        last_line, last_posting = row == len(lines) - 1, column == len(postings) - 1
        line_ends = last_posting or (not last_line and abs(lines[row]) <= abs(postings[column]))
        share = lines[row] if line_ends else postings[column]
        yield row, column, share
        lines[row] -= share
        postings[column] -= share
        if not line_ends or (not postings[column] and not last_posting):
            column += 1
        if line_ends:
            row += 1


def amended(entry: Transaction, index: int, difference: Decimal) -> Transaction | None:
    """Returns the entry with a posting changed by `difference` and still in balance, or None if that takes a person."""
    posting = entry.postings[index]
    number = posting.number + difference
    if any(other.cost for other in entry.postings) or number * posting.number <= 0:
        return None
    entry = with_posting(entry, index, posting.replace(number=number))
    if posting.weight:  # the price abroad stands, and the rate was a guess
        return entry
    free = [
        i
        for i, other in enumerate(entry.postings)
        if other.account != posting.account
        and weight_of(other).currency == posting.currency
        and (other.weight or not other.marks)  # what another bank has confirmed stays
    ]
    if not free:
        return None
    # An opposite posting that was left blank is where the entry's author wanted any remainder to go.
    shares = {i: weight_of(entry.postings[i]).number / -number for i in free}
    chosen = max(free, key=lambda i: (entry.postings[i].elided and shares[i] > 0, shares[i]))
    other = entry.postings[chosen]
    before = weight_of(other).number
    if (before - difference) * before <= 0:
        return None
    if other.weight:
        return with_posting(entry, chosen, other.replace(weight=Money(before - difference, posting.currency)))
    return with_posting(entry, chosen, other.replace(number=before - difference))
