"""Checks whether a typed entry repeats one that the ledger already has."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from decimal import Decimal
from functools import cache, cached_property
from itertools import pairwise

from ledger_agents.checks.levels import hold, named
from ledger_agents.checks.proof.suspects import LARGEST_TIP
from ledger_agents.checks.usual import Usual, net_postings
from ledger_agents.domain.entries import Directive, Document, Entry, Note, Posting, Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.rules import Thresholds
from ledger_agents.history.postings import payee_of, postings_to
from ledger_agents.history.text import all_words

_REMEDY = "Drop it, or approve it if it really happened twice."
TOO_SOON = 3  # a regular payment is doubled if it comes within this fraction (1/n) of its shortest interval
MAX_WAIT = 120  # days; no payment is too soon after that
IRREGULAR = 2  # the longest interval of a regular payment is less than this many times its shortest
OUTLIERS = 10  # one interval in this many may be odd, at either end
MAX_NEIGHBOURS = 200  # of equal amount, nearest first
TIP_DAYS = 4  # from a bill to its bank line
SHORTEST_WORD = 3
COMMON_WORD = 8  # the number of different names
_REFERENCE = re.compile(r"\w*\d{3}\w*")


def exact_key(entry: Entry) -> Hashable:
    """Returns a key that is equal for an entry and its exact repeat."""
    if isinstance(entry, Note | Document):
        entry = entry.replace(tags=(), links=())
    if not isinstance(entry, Transaction):
        return entry.replace(meta=(), file="", line=0)
    return entry.date, entry.payee, entry.narration, _postings(entry)


def _postings(entry: Transaction) -> tuple[tuple[str, Decimal, str], ...]:
    return tuple(sorted((posting.account, posting.number, posting.currency) for posting in entry.postings))


def repeat_of(other: Entry) -> Finding:
    where = named(other) if other.file else "an entry above it"
    return hold("duplicate", f"It repeats {where}.", _REMEDY)


class DuplicateCheck:
    def __init__(self, history: Usual, thresholds: Thresholds) -> None:
        self.history = history
        self.thresholds = thresholds
        self._by_amount = cache(self._index)
        self._intervals = cache(self._gaps)

    def _index(self, account: str) -> dict[Decimal, list[Transaction]]:
        found = defaultdict(list)
        for entry, posting in postings_to(self.history.books, account):
            found[posting.number].append(entry)
        return found

    @cached_property
    def directives(self) -> dict[Hashable, Directive]:
        return {exact_key(directive): directive for directive in self.history.books.directives if directive.file}

    def check(self, entry: Transaction, above: Transaction | None) -> Iterator[Finding]:
        """Holds a repeat. `above` is an equal payment in the same text; it counts less, as its author saw both."""
        postings = net_postings(entry)
        paying = [posting for posting in postings if self.history.books.is_own(posting.account)]
        # The far posting of a simple entry finds a purchase that was entered again from another account.
        for posting in postings if len(postings) == 2 or not paying else paying:
            twin = self._twin(entry, posting) or (above if above and self._doubles(entry, posting, above) else None)
            if twin and exact_key(twin) == exact_key(entry):
                yield repeat_of(twin)
                return
            if twin:
                message = f"{named(twin)} already moves {posting.account} by {posting.number:f} {posting.currency}."
                yield hold("duplicate", message, _REMEDY)
                return
        for posting in paying:
            if found := self._tipped(entry, posting):
                other, paid = found
                message = f"{named(other)} has cleared {paid.number:f} {paid.currency}, which may be this with a tip."
                yield hold("duplicate", message, _REMEDY)
                return

    def _tipped(self, entry: Transaction, posting: Posting) -> tuple[Transaction, Posting] | None:
        """Returns a posting that a bank line of the next days has cleared at the same shop, for a little more."""
        postings, day = self.history.books.postings.get(posting.account, []), _day(entry)
        first, stop = (bisect_left(postings, day + days, key=lambda each: _day(each[0])) for days in (0, TIP_DAYS + 1))
        for other, index in postings[first:stop] if posting.number < 0 and not posting.marks else ():
            paid = other.postings[index]
            from_bank = bool(paid.marks) and paid.marks[0].date == other.date
            fits = paid.currency == posting.currency and posting.number * LARGEST_TIP <= paid.number < posting.number
            if from_bank and fits and (_words(entry) & _words(other)) - self._common_words:
                return other, paid
        return None

    def _doubles(self, entry: Transaction, posting: Posting, above: Transaction) -> bool:
        days = _days(above, entry)
        is_repeat = not days and self._is_same_payment(entry, above, days) and not self._is_habit(posting, above)
        return is_repeat or self._is_too_soon(posting, above, days)

    def _twin(self, entry: Transaction, posting: Posting) -> Transaction | None:
        """Returns the written entry that the entry probably repeats, among those with the posting's amount."""
        equals = self._by_amount(posting.account).get(posting.number, [])
        day = entry.date.toordinal()
        first, last = (bisect_left(equals, day + offset, key=_day) for offset in (-MAX_WAIT, MAX_WAIT))
        near = sorted(equals[first:last], key=lambda other: _days(other, entry))
        if exact := next((o for o in near if o.date == entry.date and exact_key(o) == exact_key(entry)), None):
            return exact
        for other in near[:MAX_NEIGHBOURS]:
            days = _days(other, entry)
            is_close = days <= self.thresholds["duplicate_days"]
            if is_close and self._is_same_payment(entry, other, days) and not self._is_habit(posting, other):
                return other
            if self.history.name(other) == self.history.name(entry):
                if self._is_too_soon(posting, other, days):  # whatever reference its author gives it
                    return other
                if not is_close:
                    return None
        return None

    def _is_same_payment(self, entry: Transaction, other: Transaction, days: int) -> bool:
        """Returns whether both name one party, or have one day and equal postings and are not two known parties."""
        ours, theirs = (set(_REFERENCE.findall(" ".join([e.payee, e.narration, *e.links]))) for e in (entry, other))
        if ours - theirs and theirs - ours:  # two invoices, cheques or bank references
            return False
        names = [self.history.name(entry), self.history.name(other)]
        if names[0] == names[1] or (_words(entry) & _words(other)) - self._common_words:
            return True
        if self._is_nameless(entry, other):
            return True
        strangers = all(len(self.history.by_name.get(name, ())) > 1 for name in names)
        return days == 0 and _postings(entry) == _postings(other) and not strangers

    def _is_nameless(self, entry: Transaction, other: Transaction) -> bool:
        """Returns whether names say nothing: each side words a transfer its own way, and a guess has no real name."""
        is_transfer = _postings(entry) == _postings(other) and all(
            self.history.books.is_own(p.account) for p in entry.postings
        )
        paid = _postings(entry)
        guessed = other.flag == "!" and any(
            p.marks and (p.account, p.number, p.currency) in paid for p in other.postings
        )
        return is_transfer or guessed

    @cached_property
    def _common_words(self) -> set[str]:
        """Returns the words that many parties' names share, such as "transfer"."""
        counts = Counter(word for name in self.history.by_name for word in set(name.split()))
        return {word for word, count in counts.items() if count >= COMMON_WORD}

    def _gaps(self, account: str, number: Decimal, name: str) -> list[int]:
        """Returns the days between the equal payments to one party, shortest first."""
        days = [_day(entry) for entry in self._by_amount(account).get(number, ()) if self.history.name(entry) == name]
        return sorted(later - earlier for earlier, later in pairwise(days))

    def _is_habit(self, posting: Posting, other: Transaction) -> bool:
        """Returns whether this payment often repeats within days, like the same coffee every morning."""
        gaps = self._intervals(posting.account, posting.number, self.history.name(other))
        return bisect_right(gaps, self.thresholds["duplicate_days"]) >= self.thresholds["habit_entries"]

    def _is_too_soon(self, posting: Posting, other: Transaction, days: int) -> bool:
        """Returns whether a regular payment comes far too early, like the rent again after a week."""
        gaps = self._intervals(posting.account, posting.number, self.history.name(other))
        latest = self.history.with_payee(other, posting).amounts[-self.thresholds["habit_entries"] :]
        if len(gaps) + 1 < self.thresholds["habit_entries"] or any(number != posting.number for _, number in latest):
            return False
        short, long = gaps[len(gaps) // OUTLIERS], gaps[-1 - len(gaps) // OUTLIERS]
        return days * TOO_SOON < short and long < short * IRREGULAR


def _day(entry: Transaction) -> int:
    return entry.date.toordinal()


def _days(one: Transaction, other: Transaction) -> int:
    return abs(_day(one) - _day(other))


def _words(entry: Transaction) -> set[str]:
    text = " ".join([payee_of(entry), *(mark.text for posting in entry.postings for mark in posting.marks)])
    return {word for word in all_words(text) if len(word) >= SHORTEST_WORD}
