"""Makes the postings that balance a bank line: a single posting, or a rule's split."""

from collections.abc import Sequence
from decimal import Decimal

from ledger_agents.domain.category_rule import CategoryRule
from ledger_agents.domain.entries import Posting
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import Example

Postings = tuple[Posting, ...]
_USUAL_PLACES = 2


def whole(line: Line, account: str) -> Postings:
    return (Posting(account, -line.amount, line.currency),)


def by_rule(line: Line, rule: CategoryRule, alike: Sequence[Example]) -> Postings:
    sign, decimals = 1 if line.amount < 0 else -1, places(line, alike)
    numbers = (
        round(-line.amount * split.percent / 100, decimals) if split.percent else sign * (split.amount or Decimal(0))
        for split in rule.splits
    )
    parts = [Posting(split.account, number, line.currency) for split, number in zip(rule.splits, numbers, strict=True)]
    rest = Posting(rule.account, -line.amount - sum(part.number for part in parts), line.currency)
    return tuple(posting for posting in (rest, *parts) if posting.number) or (rest,)


def fits(line: Line, rule: CategoryRule, postings: Postings) -> bool:
    """Returns whether the rule's splits take no more than the line has."""
    return all(posting.number * line.amount <= 0 for posting in postings[:1] if posting.account == rule.account)


def places(line: Line, examples: Sequence[Example]) -> int:
    """Returns the decimals to which a share is rounded. A bank may write 12.00 as 12, and yen have none."""
    known = [e.bank.number for e in examples if e.bank.currency == line.currency]
    most = max(-int(number.as_tuple().exponent) for number in [line.amount, *known])
    return 0 if known and most <= 0 else max(most, _USUAL_PLACES)
