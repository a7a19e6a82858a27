"""Makes the postings that balance a bank line: a single one, a rule's split, or a split that recurs in the ledger."""

from collections.abc import Sequence
from decimal import Decimal

from ledger_agents.domain.category_rule import CategoryRule
from ledger_agents.domain.entries import Posting
from ledger_agents.domain.statement import Line
from ledger_agents.history.postings import Example

Postings = tuple[Posting, ...]
_MAX_STEPS = 24  # a drift is not carried further than this many payments
_USUAL_PLACES = 2


def whole(line: Line, account: str) -> Postings:
    return (Posting(account, -line.amount, line.currency),)


def by_rule(line: Line, rule: CategoryRule, alike: Sequence[Example]) -> Postings:
    sign, places = 1 if line.amount < 0 else -1, _places(line, alike)
    numbers = (
        round(-line.amount * split.percent / 100, places) if split.percent else sign * (split.amount or Decimal(0))
        for split in rule.splits
    )
    parts = [Posting(split.account, number, line.currency) for split, number in zip(rule.splits, numbers, strict=True)]
    return _balanced(line, [*whole(line, rule.account), *parts], 0)


def fits(line: Line, rule: CategoryRule, postings: Postings) -> bool:
    """Returns whether the rule's splits take no more than the line has."""
    return all(posting.number * line.amount <= 0 for posting in postings[:1] if posting.account == rule.account)


def recurring(line: Line, precedents: Sequence[Example]) -> Postings:
    """Returns the payee's last split, fitted to the line, if the split before agrees or one was for this amount."""
    if not precedents or len(precedents[0].others) < 2:
        return ()
    # Pay may go back to an earlier amount, as when a yearly cap starts afresh, and then so do its postings.
    precedents = [e for e in precedents if e.bank.number == line.amount and len(e.others) > 1] or precedents
    last = precedents[0]
    if not _can_repeat(last, line):
        return ()
    before = next((example for example in precedents[1:2] if _shape(example) == _shape(last)), None)
    if before and line.amount == last.bank.number == before.bank.number:
        numbers = _drifted(line, last, before)
    elif abs(line.amount) == abs(last.bank.number):
        numbers = [posting.number if line.amount == last.bank.number else -posting.number for posting in last.others]
    elif before and line.amount * last.bank.number > 0:
        numbers = _scaled(line, last, before, _places(line, precedents))
    else:
        return ()
    postings = [
        Posting(posting.account, number, posting.currency) for posting, number in zip(last.others, numbers, strict=True)
    ]
    mine = [at for at, posting in enumerate(postings) if posting.currency == line.currency]
    return _balanced(line, postings, next((at for at in mine if postings[at].account == last.account), mine[0]))


def _places(line: Line, examples: Sequence[Example]) -> int:
    """Returns the decimals to which a share is rounded. A bank may write 12.00 as 12, and yen have none."""
    known = [e.bank.number for e in examples if e.bank.currency == line.currency]
    most = max(-int(number.as_tuple().exponent) for number in [line.amount, *known])
    return 0 if known and most <= 0 else max(most, _USUAL_PLACES)


def _shape(example: Example) -> list[tuple[str, str]]:
    return [(posting.account, posting.currency) for posting in example.others]


def _can_repeat(example: Example, line: Line) -> bool:
    """Returns whether the split fits the line. A line gives no price or cost; other units balance each other."""
    converted = example.bank.weight or any(posting.weight for posting in example.others)
    mine = any(posting.currency == line.currency for posting in example.others)
    return mine and not converted and example.bank.currency == line.currency


def _scaled(line: Line, last: Example, before: Example, places: int) -> list[Decimal]:
    """Returns the split for a new total. A posting that stayed fixed, such as a fee, stays so; the others scale."""
    changed = last.bank.number != before.bank.number
    stays = [
        posting.currency != line.currency or (changed and posting.number == earlier.number)
        for posting, earlier in zip(last.others, before.others, strict=True)
    ]
    mine = [
        (posting.number, kept)
        for posting, kept in zip(last.others, stays, strict=True)
        if posting.currency == line.currency
    ]
    fixed, moving = (sum(number for number, kept in mine if kept is wanted) for wanted in (True, False))
    factor = (-line.amount - fixed) / moving if moving else Decimal(1)
    return [
        posting.number if kept else round(posting.number * factor, places)
        for posting, kept in zip(last.others, stays, strict=True)
    ]


def _drifted(line: Line, last: Example, before: Example) -> list[Decimal]:
    """Returns the split with its small steady change continued, as a loan's interest falls with each payment."""
    numbers = [posting.number for posting in last.others]
    changes = [posting.number - earlier.number for posting, earlier in zip(last.others, before.others, strict=True)]
    interval = (last.entry.date - before.entry.date).days
    if not interval or any(abs(change) * _MAX_STEPS >= abs(n) for change, n in zip(changes, numbers, strict=True)):
        return numbers
    steps = max(-_MAX_STEPS, min(round((line.date - last.entry.date).days / interval), _MAX_STEPS))
    return [number + steps * change for number, change in zip(numbers, changes, strict=True)]


def _balanced(line: Line, postings: list[Posting], main: int) -> Postings:
    """Returns the postings with the one at `main` taking up the rest of the line, and without zeros."""
    others = sum(
        posting.number for at, posting in enumerate(postings) if at != main and posting.currency == line.currency
    )
    postings[main] = postings[main].replace(number=-line.amount - others)
    return tuple(posting for posting in postings if posting.number) or (postings[main],)
