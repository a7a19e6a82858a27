"""Works out a line's postings from the payee's earlier entries."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache

from ledger_agents.categories import splits
from ledger_agents.categories.abroad import Abroad, foreign_part
from ledger_agents.categories.behaviours import Slot, Split, fitted, rounded, usual
from ledger_agents.categories.loans import Loans, drifted
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Posting, as_estimate
from ledger_agents.domain.statement import Line
from ledger_agents.history.owed_accounts import is_named_tax
from ledger_agents.history.postings import GUESS_FLAG, Example, example_of, payee_key, postings_to


class Recurring:
    """Serves one run, whose lines come in the order of their dates."""

    def __init__(self, books: Books, lines: Sequence[Line] = ()) -> None:
        self._books, self._loans, self._abroad = books, Loans(books, lines), Abroad(books)
        self._splits_by_amount = cache(self._splits_on)

    def with_same_amount(self, line: Line, examples: Sequence[Example]) -> Sequence[Example]:
        """Returns a split's examples and an older one for the line's amount. Pay repeats when a yearly cap does."""
        if not examples or len(examples[0].others) < 2 or any(e.bank.number == line.amount for e in examples):
            return examples
        older = self._splits_by_amount(line.account).get((payee_key(examples[0].entry), line.amount))
        return [*examples, older] if older and older.account == examples[0].account else examples

    def _splits_on(self, account: str) -> dict[tuple[str, Decimal], Example | None]:
        split = ((e, p) for e, p in postings_to(self._books, account) if len(e.postings) > 2 and e.flag != GUESS_FLAG)
        return {(payee_key(entry), bank.number): example_of(entry, bank) for entry, bank in split}

    def repaid_early(self, line: Line, examples: Sequence[Example]) -> str:
        """Returns the loan's account, if the examples are its instalments and the line is a repayment beside them."""
        if line.amount > 0 or not any(len(example.others) > 1 for example in examples[:3]):
            return ""
        places = splits.places(line, examples)
        paid = (e for e in examples if e.bank.currency == line.currency and e.bank.number < 0 and len(e.others) > 1)
        past = [split for example in paid if (split := _split_of(example, line, places))]
        habit = usual(past, past[0].amount) if past[1:] else past
        return self._loans.repaid_early(habit, line, places)

    def postings(self, line: Line, account: str, examples: Sequence[Example]) -> list[splits.Postings]:
        """Returns the ways to book the line, best first. The examples went to the account, and are newest first."""
        examples = [example for example in examples if example.bank.currency == line.currency]
        alike = [example for example in examples if example.bank.number * line.amount > 0] or [
            example for example in examples if example.bank.number == -line.amount
        ]
        plain = [splits.whole(line, account)]
        split = self._split(line, alike) if any(len(example.others) > 1 for example in alike) else None
        if split := split or (None if alike else _refunded_shares(line, examples)):
            plain.insert(0, _postings(split, line))
        examples = alike
        return list(dict.fromkeys(way for each in plain for way in (self._abroad.priced(line, each, examples), each)))

    def _split(self, line: Line, examples: Sequence[Example]) -> Split | None:
        places = splits.places(line, examples)
        past = [split for example in examples if (split := _split_of(example, line, places))]
        if not past:
            return None
        habit, same = usual(past, line.amount), [split for split in past if split.amount == line.amount]
        models = habit if past[1:] else past  # a loan's first instalment already shows its rate
        if models and len(models[0].parts) > 1:
            if instalment := self._loans.instalment(models, line.date, line.amount, places):
                return instalment
        elif len(past[0].parts) == 1:
            return None
        if same and len(same[0].parts) > 1:
            same = [split for split in same if not split.estimated] or same
            same = usual(same, line.amount) or same[:1]
            return drifted(same[0], same[1], line.date) if len(same) > 1 else same[0]
        if not habit or len(habit[0].parts) == 1:
            return None
        split = fitted(habit, line.amount, places)
        keeps_signs = all(number * habit[0].parts[slot] >= 0 for slot, number in split.parts.items())
        # A line too small for a fixed deduction is no pay slip, though the employer sends it.
        fixed = (abs(number) for slot, number in split.parts.items() if number == habit[0].parts[slot])
        is_too_small = any(abs(line.amount) < number < abs(habit[0].amount) for number in fixed)
        return split if keeps_signs and not is_too_small else None


def _refunded_shares(line: Line, examples: Sequence[Example]) -> Split | None:
    """Returns the split of a refund in part, if exact shares or a tax have divided the payee's other entries."""
    places = splits.places(line, examples)
    past = [split for example in examples if len(example.others) > 1 and (split := _split_of(example, line, places))]
    if len(past) * 2 <= len(examples) or not (habit := usual(past, line.amount) if past[1:] else past):
        return None
    if not past[1:]:
        return _with_share_of_tax(past[0], line.amount, places)
    split = fitted(habit, line.amount, places)
    # A price that never changed proves no share, but its tax is one.
    is_taxed = all(
        is_named_tax(slot[0]) and n * line.amount < 0 for slot, n in split.parts.items() if slot != split.main
    )
    return (
        None if (split.estimated and not is_taxed) or set(split.parts.items()) & set(habit[0].parts.items()) else split
    )


def _with_share_of_tax(purchase: Split, amount: Decimal, places: int) -> Split | None:
    """Returns a part of a payee's only purchase, if all that it has beside its main posting is tax."""
    taxes = {slot: number for slot, number in purchase.parts.items() if slot != purchase.main}
    if abs(amount) > abs(purchase.amount) or not all(is_named_tax(s[0]) and n * amount < 0 for s, n in taxes.items()):
        return None
    shares = {slot: rounded(number * amount / purchase.amount, places) for slot, number in taxes.items()}
    parts = {purchase.main: -amount - sum(shares.values()), **shares}
    return Split(purchase.date, amount, parts, purchase.main, frozenset(parts))


def _split_of(example: Example, line: Line, places: int) -> Split | None:
    """Returns the example in the line's currency and direction. A line cannot tell a lot's cost."""
    if any(posting.cost for posting in example.others):
        return None
    sign = 1 if example.bank.number * line.amount > 0 else -1
    parts: dict[Slot, Decimal] = {}
    seen: Counter[tuple[str, str]] = Counter()
    estimated = set()
    for posting in example.others:
        worth = foreign_part(example, posting)
        if worth is None and posting.weight:
            return None
        key = posting.account, posting.currency if worth is None else line.currency
        slot = (*key, seen[key])
        seen[key] += 1
        if number := posting.number if worth is None else rounded(worth, places):
            parts[slot] = sign * number
            estimated |= {slot} if posting.is_estimate else set()
    mine = [slot for slot in parts if slot[1] == line.currency]
    if not mine:
        return None
    main = min(mine, key=lambda slot: (slot[0] != example.account, parts[slot] * line.amount))
    return Split(example.entry.date, sign * example.bank.number, parts, main, frozenset(estimated))


def _postings(split: Split, line: Line) -> splits.Postings:
    rest = -line.amount - sum(number for slot, number in split.parts.items() if slot[1] == line.currency)
    if rest:
        split = replace(split, parts={**split.parts, split.main: split.parts[split.main] + rest})
    postings = ((slot, Posting(slot[0], number, slot[1])) for slot, number in split.parts.items() if number)
    return tuple(as_estimate(posting) if slot in split.estimated else posting for slot, posting in postings)
