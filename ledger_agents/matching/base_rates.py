"""Counts what is usual for an account: how often each text, amount and other account occurs.

The counts come from the account's recent postings and the statements' open lines. A line that is common by itself
says little for an entry that resembles it.
"""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property

from msgspec import Struct

from ledger_agents.domain.books import Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.entries import Mark, Transaction
from ledger_agents.domain.statement import Line
from ledger_agents.history.likeness import presence
from ledger_agents.history.postings import main_account, payee_key
from ledger_agents.history.text import cheque_in, stem, words
from ledger_agents.matching.amount_score import AmountFrequencies
from ledger_agents.matching.constants import (
    MAX_PRECEDENTS,
    MIN_RATE_DAYS,
    MIN_WORD_PRESENCE,
    OWN_PRICE_ENTRIES,
    OWN_PRICE_SHARE,
    RECENT_DAYS,
)
from ledger_agents.matching.deduplicate import AccountCurrency
from ledger_agents.matching.uncleared import cheque_of, postings_between


class Precedent(Struct):
    """An earlier posting of the account."""

    entry: Transaction
    amount: Decimal
    account: str  # the entry's largest other posting
    mark: Mark | None
    label: str  # the stem of the bank's text or, failing that, of the entry's name
    from_bank: bool  # the label is a bank's text

    @property
    def is_cheque(self) -> bool:
        if self.mark is None:
            return cheque_in(self.entry.narration) is not None
        return bool(self.mark.cheque) or cheque_in(self.mark.text) is not None


class TextHabit(Struct, dict=True):
    """The precedents, amounts and accounts of the lines whose texts have the same stem."""

    precedents: list[Precedent]
    count: int  # with the statements' lines
    amounts: Counter[Decimal]
    accounts: Counter[str]

    @cached_property
    def payees(self) -> Counter[str]:
        return Counter(payee_key(p.entry) for p in self.precedents if p.entry.payee and p.entry.flag != "!")

    @cached_property
    def grouped_lines(self) -> tuple[int, int]:
        """Returns how many cleared lines covered several entries, and how many lines cleared in all."""
        marks = Counter(p.mark for p in self.precedents if p.mark and p.mark.date)
        return sum(bool(mark.total) or count > 1 for mark, count in marks.items()), len(marks)


class BaseRates:
    """The frequencies of texts, amounts and other accounts in one account and currency."""

    def __init__(self, books: Books, account_currency: AccountCurrency, lines: Sequence[Line], start: dt.date) -> None:
        """`lines` are those that no mark records yet. `start` is the first day that the statements cover."""
        self.lines = lines
        self.is_own = books.is_own
        self.precedents = _precedents(books, account_currency, start, max((line.date for line in lines), default=start))
        self.size = len(self.precedents) + len(lines) + 1
        dates = [p.entry.date for p in self.precedents[:1] + self.precedents[-1:]] + [line.date for line in lines]
        span = (max(dates) - min(dates)).days + 1 if dates else 0
        self.per_day = self.size / max(span, MIN_RATE_DAYS)
        self._habits: dict[str, TextHabit] = {}
        self._names: dict[str, list[str]] = {}
        self._infer_bank_texts()

    def _infer_bank_texts(self) -> None:
        """Links unmarked precedents to a bank text by their price, as for a fare, a subscription or the rent."""
        names: dict[Decimal, Counter[str]] = defaultdict(Counter)
        for precedent in self.precedents:
            if not precedent.from_bank and precedent.label:
                names[precedent.amount][precedent.label] += 1
        owners = {}
        for amount, counts in names.items():
            name, count = counts.most_common(1)[0]
            if count >= max(OWN_PRICE_ENTRIES, OWN_PRICE_SHARE * counts.total()):
                owners[amount] = name
        shown = {word for label in self.by_stem for word in label.split()} if owners else set()
        for label, lines in self.by_stem.items() if owners else ():
            name, count = Counter(owners.get(line.amount, "") for line in lines).most_common(1)[0]
            if name and count >= max(2, OWN_PRICE_SHARE * len(lines)) and shown.isdisjoint(name.split()):
                for precedent in self.by_name[name]:
                    if not precedent.from_bank:
                        precedent.label, precedent.from_bank = label, True

    @cached_property
    def amounts(self) -> AmountFrequencies:
        return AmountFrequencies([p.amount for p in self.precedents] + [line.amount for line in self.lines])

    @cached_property
    def accounts(self) -> Counter[str]:
        return Counter(p.account for p in self.precedents)

    @cached_property
    def by_label(self) -> dict[str, list[Precedent]]:
        found = defaultdict(list)
        for precedent in self.precedents:
            found[precedent.label].append(precedent)
        return dict(found)

    @cached_property
    def by_name(self) -> dict[str, list[Precedent]]:
        found = defaultdict(list)
        for precedent in self.precedents:
            found[payee_key(precedent.entry)].append(precedent)
        return dict(found)

    @cached_property
    def by_stem(self) -> dict[str, list[Line]]:
        found = defaultdict(list)
        for line in self.lines:
            found[stem(line.description)].append(line)
        return dict(found)

    @cached_property
    def word_counts(self) -> Counter[str]:
        """The number of texts that contain each word."""
        counts: Counter[str] = Counter()
        for table in (self.by_label, self.by_stem):
            for label, records in table.items():
                for word in set(label.split()):
                    counts[word] += len(records)
        return counts

    @cached_property
    def printed_words(self) -> set[str]:
        """The words that the bank has used in its texts."""
        labels = {*self.by_stem, *(p.label for p in self.precedents if p.from_bank)}
        return {word for label in labels for word in label.split()}

    @cached_property
    def cheques_by_account(self) -> Counter[str]:
        return Counter(p.account for p in self.precedents if p.is_cheque)

    @cached_property
    def cheque_share(self) -> float:
        return (self.cheques_by_account.total() + sum(cheque_of(x) is not None for x in self.lines)) / self.size

    @cached_property
    def _names_by_word(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in filter(None, self.by_name):
            found[min(name.split(), key=lambda word: self.word_counts[word])].append(name)
        return dict(found)

    def names_in(self, text: str) -> list[str]:
        """Returns the names of earlier entries that appear in full in a bank's text."""
        if text not in self._names:
            names = (name for word in dict.fromkeys(words(text)) for name in self._names_by_word.get(word, ()))
            self._names[text] = [
                x for x in names if all(presence(word, text) >= MIN_WORD_PRESENCE for word in x.split())
            ]
        return self._names[text]

    def habit(self, line: Line) -> TextHabit:
        """Returns what is known of the lines with this line's text."""
        label = stem(line.description)
        if label not in self._habits:
            named = [
                p for name in self.names_in(label) for p in self.by_name[name] if not p.from_bank and p.label != label
            ]
            precedents = self.by_label.get(label, []) + named
            amounts = [p.amount for p in precedents] + [other.amount for other in self.by_stem.get(label, ())]
            accounts = Counter(p.account for p in precedents if p.entry.flag != "!")
            self._habits[label] = TextHabit(precedents, max(len(amounts), 1), Counter(amounts), accounts)
        return self._habits[label]

    def rate_of_amount(self, line: Line) -> float:
        """Returns how many other lines a day have this line's amount."""
        return self.per_day * self.amounts.share(line.amount, without=1)

    def rate_of_twins(self, line: Line) -> float:
        """Returns how many other lines a day have this line's amount and text."""
        return self.per_day * max(self.habit(line).amounts[line.amount] - 1, 0) / self.size

    def rate_of_entries(self, account: str, amount: Decimal) -> float:
        """Returns how many entries a day book this amount to the account, not counting the first."""
        return self.per_day * max(self._entries[account, amount] - 1, 0) / self.size

    @cached_property
    def _entries(self) -> Counter[tuple[str, Decimal]]:
        return Counter((p.account, p.amount) for p in self.precedents)

    def share_of_text(self, line: Line) -> float:
        """Returns the share of the account's lines that have this line's text."""
        return self.habit(line).count / self.size

    def share_of_amount(self, line: Line, amount: Decimal | None = None) -> float:
        """Returns the share of the other lines with this text that have `amount`, by default the line's own."""
        habit = self.habit(line)
        seen = habit.amounts[line.amount] - 1 if amount is None else habit.amounts[amount]
        novelty = len(habit.amounts)
        anywhere = self.amounts.share(line.amount, without=1) if amount is None else self.amounts.share(amount)
        return (max(seen, 0) + novelty * anywhere) / max(habit.count - 1 + novelty, 1) or anywhere


def _precedents(books: Books, account_currency: AccountCurrency, start: dt.date, end: dt.date) -> list[Precedent]:
    account, currency = account_currency
    settled, found = shifted(start, -RECENT_DAYS), []
    for entry, index in reversed(postings_between(books, account, dt.date.min, end)):
        posting = entry.postings[index]
        mark = posting.marks[0] if posting.marks else None
        if posting.currency == currency and (mark or entry.date < settled):
            text = mark.text if mark else ""
            label = stem(text) if text else payee_key(entry)
            found.append(Precedent(entry, posting.number, main_account(entry, account), mark, label, bool(text)))
            if len(found) == MAX_PRECEDENTS:
                break
    return found[::-1]
