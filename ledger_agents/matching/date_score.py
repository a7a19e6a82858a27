"""Scores dates: when a posting is likely to reach the bank, and whether it may have cleared unseen.

A day is watched if a statement covers it, or if marks show that its lines were recorded. A posting without a mark
has cleared on an unwatched day ("unseen"), or is still to clear ("pending"), or never will.
"""

import datetime as dt
import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import accumulate

from msgspec import Struct

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Balance
from ledger_agents.domain.statement import Line, Period, Statement, period_of
from ledger_agents.history.postings import main_account
from ledger_agents.history.text import without_digits
from ledger_agents.matching.base_rates import BaseRates
from ledger_agents.matching.constants import (
    ASSUMED_LAGS_WEIGHT,
    CHEQUE_DESPITE_ASSERTION_FACTOR,
    COPIED_FROM_BANK_SHARE,
    DESPITE_ASSERTION_FACTOR,
    EARLIEST_LAG,
    LATEST_LAG,
    MAX_QUIET_DAYS,
    MIN_QUIET_DAYS,
    NEVER_CLEARS_SHARE,
    OVERLOOKED_SHARE,
    QUIET_SPELL_FACTOR,
    RECORDED_AFTERWARDS_SHARE,
    TYPED_LATE_DAYS,
)
from ledger_agents.matching.deduplicate import AccountCurrency
from ledger_agents.matching.uncleared import UnclearedPosting, cheque_of


class Lags:
    """A distribution over the days from an entry to its bank line."""

    def __init__(self, weights: Iterable[float]) -> None:
        weights = list(weights)
        scale = sum(weights)
        self._shares = [weight / scale for weight in weights]
        self._sums = list(accumulate(self._shares, initial=0.0))

    @classmethod
    def assumed(cls, shape: Callable[[int], float]) -> "Lags":
        return cls(shape(lag) for lag in range(EARLIEST_LAG, LATEST_LAG + 1))

    def at(self, lag: int) -> float:
        """Returns the probability of exactly this lag."""
        return self._shares[lag - EARLIEST_LAG] if EARLIEST_LAG <= lag <= LATEST_LAG else 0.0

    def before(self, lag: int) -> float:
        """Returns the probability of a shorter lag."""
        return self._sums[min(max(lag - EARLIEST_LAG, 0), len(self._shares))]

    def reversed(self) -> "Lags":
        """Returns the distribution counted from the later event back to the earlier."""
        return Lags.assumed(lambda lag: self.at(-lag))

    def learnt(self, observed: Iterable[int]) -> "Lags":
        """Returns the distribution updated with observed lags.

        The share of lag 0 is not learnt, because every entry that was made from a bank line has that lag.
        """
        counts = Counter(lag for lag in observed if lag and EARLIEST_LAG <= lag <= LATEST_LAG)
        weights = [ASSUMED_LAGS_WEIGHT * share for share in self._shares]
        for lag, count in counts.items():
            reach = abs(lag) // 5  # longer lags are less exact
            near = range(max(lag - reach, EARLIEST_LAG), min(lag + reach, LATEST_LAG) + 1)
            for day in near:
                weights[day - EARLIEST_LAG] += count / len(near)
        weights[-EARLIEST_LAG] += counts.total() * self.at(0) / (1 - self.at(0))
        return Lags(weights)


def _tail(lag: int) -> float:
    """Returns the weight of an unusual lag. An entry is seldom dated long after its line."""
    return 0.03 / math.pow(abs(lag) + 4, 1.7) * math.exp(min(lag + TYPED_LATE_DAYS, 0) / TYPED_LATE_DAYS)


ORDINARY = Lags.assumed(
    lambda lag: _tail(lag) + (0.015 * 0.4 ** (-lag - 1) if lag < 0 else min(0.42 * 0.64**lag, 0.24))
)
CHEQUES = Lags.assumed(lambda lag: _tail(lag) + (0 if lag < 0 else 0.06 * min((lag + 1) / 4, 1) * math.exp(-lag / 15)))
# From the day on which a transfer leaves to the day on which it arrives, and the other way round.
ARRIVALS = Lags.assumed(
    lambda lag: _tail(lag) + (0.25 * 0.4**-lag if lag < 0 else 0.25 * 0.65**lag + 0.005 * math.exp(-lag / 20))
)
DEPARTURES = ARRIVALS.reversed()


class WatchedDays:
    """The days on which an account's lines are known."""

    def __init__(
        self, marked: Iterable[dt.date], periods: Sequence[Period], base_rates: BaseRates, end: dt.date
    ) -> None:
        spans = [*((date, date) for date in marked if date <= end), *periods]
        quiet_days = min(max(QUIET_SPELL_FACTOR / base_rates.per_day, MIN_QUIET_DAYS), MAX_QUIET_DAYS)
        self._spans = _joined(sorted((first.toordinal(), last.toordinal()) for first, last in spans), quiet_days)
        self._shares: dict[tuple[dt.date, Lags], float] = {}

    def covers(self, date: dt.date) -> bool:
        day = date.toordinal()
        index = bisect_left(self._spans, day, key=lambda span: span[1])
        return index < len(self._spans) and self._spans[index][0] <= day

    def share(self, date: dt.date, lags: Lags) -> float:
        """Returns the chance that the line of an entry with this date falls on a watched day."""
        if (date, lags) not in self._shares:
            day = date.toordinal()
            low = bisect_left(self._spans, day + EARLIEST_LAG, key=lambda span: span[1])
            spans = self._spans[low : bisect_left(self._spans, day + LATEST_LAG + 1, key=lambda span: span[0])]
            self._shares[date, lags] = sum(lags.before(b + 1 - day) - lags.before(a - day) for a, b in spans)
        return self._shares[date, lags]


class TransitLags:
    """The days that transfers between this account and each other account take, learnt from their marks."""

    def __init__(self, base_rates: BaseRates) -> None:
        self._base_rates = base_rates
        self._lags: dict[tuple[str, bool], Lags] = {}

    def of(self, other: str, *, arriving: bool) -> Lags:
        if (other, arriving) not in self._lags:
            observed = (
                (p.mark.date - mark.date).days
                for p in self._base_rates.precedents
                if p.account == other and (p.amount > 0) == arriving and p.mark and p.mark.date
                for posting in p.entry.postings
                for mark in posting.marks
                if posting.account == other and mark.date
            )
            self._lags[other, arriving] = (ARRIVALS if arriving else DEPARTURES).learnt(observed)
        return self._lags[other, arriving]


class ClearingChances(Struct):
    """The chances of when an unmarked posting clears, before any line is compared with it."""

    day: dt.date  # from which the lags count: the entry's, or that on which its other side cleared
    lags: Lags  # for a posting that is no cheque
    ahead: float  # the chance that the entry was typed before the bank reported it
    pending: float  # the chance that the posting clears after the statements' last day
    unseen: float  # the chance that the posting cleared on an unwatched day
    age: int  # in days, at the statements' end

    @property
    def unmatched(self) -> float:
        """The chance that the posting has no line in these statements."""
        return self.pending + self.unseen + NEVER_CLEARS_SHARE

    @property
    def odds_outstanding(self) -> float:
        """The odds that the posting is outstanding rather than cleared unseen, given that no line matches.

        Someone would have noticed an old entry that never cleared, so that possibility fades with age.
        """
        never = (
            NEVER_CLEARS_SHARE
            * self.ahead
            * (1 if self.unseen < NEVER_CLEARS_SHARE else math.exp(-max(self.age, 0) / MAX_QUIET_DAYS))
        )
        return max((self.pending + never) / max(self.unseen, 1e-9), 1e-12)


class Timing:
    """Scores the dates of one account's postings against the dates of its lines."""

    def __init__(
        self,
        books: Books,
        account_currency: AccountCurrency,
        statements: Sequence[Statement],
        marked: Iterable[dt.date],  # the days of the account's marks
        base_rates: BaseRates,
    ) -> None:
        self.books, self.account_currency, self.base_rates = books, account_currency, base_rates
        self.periods = periods = [period_of(statement) for statement in statements]
        self.start, self.end = min(first for first, _ in periods), max(last for _, last in periods)
        self.watch, self.transits = WatchedDays(marked, periods, base_rates, self.end), TransitLags(base_rates)
        self._by_day: dict[tuple[dt.date, Lags, float], tuple[float, float]] = {}
        self._chances: dict[UnclearedPosting, ClearingChances] = {}

    @cached_property
    def _learnt(self) -> tuple[Lags, Lags]:
        """The account's lags for ordinary postings, and for cheques."""
        observed: tuple[list[int], list[int]] = [], []
        for precedent in self.base_rates.precedents:
            if precedent.mark and precedent.mark.date and precedent.mark.date != precedent.entry.date:
                observed[precedent.is_cheque].append((precedent.mark.date - precedent.entry.date).days)
        return ORDINARY.learnt(observed[False]), CHEQUES.learnt(observed[True])

    @cached_property
    def _bank_texts(self) -> set[str]:
        return {without_digits(line.description) for line in self.base_rates.lines} - {""}

    @cached_property
    def _asserted(self) -> dt.date:
        """The last day before the statements on which an assertion says that nothing was outstanding."""
        dates = [dt.date.min]
        for assertion in self.books.of_kind(Balance):
            if (assertion.account, assertion.amount.currency) == self.account_currency:
                banks = dict(assertion.meta).get("bank_balance", str(assertion.amount))
                if assertion.date <= self.start and banks == str(assertion.amount):
                    dates.append(assertion.date)
        return max(dates)

    def chances(self, posting: UnclearedPosting) -> ClearingChances:
        if posting not in self._chances:
            self._chances[posting] = self._work_out_chances(posting)
        return self._chances[posting]

    def _work_out_chances(self, posting: UnclearedPosting) -> ClearingChances:
        day, usual = posting.date, self._learnt[0]
        if cleared := next((other for other in posting.entry.postings if other.marks), None):
            day, usual = cleared.marks[0].date or day, self.transits.of(cleared.account, arriving=posting.amount > 0)
            if cleared.account == posting.account:  # the rest of a posting follows its first part
                usual = ARRIVALS
        elif posting.amount > 0 and self.books.is_own(sender := main_account(posting.entry, posting.account)):
            usual = self.transits.of(sender, arriving=True)
        key = day, usual, self._cheque_chance(posting)
        if key not in self._by_day:
            self._by_day[key] = self._watched_and_pending(*key)
        watched, pending = self._by_day[key]
        ahead = 1.0 if cleared or self.watch.covers(posting.date) else self._typed_ahead(posting)
        unseen = (
            1 - ahead + ahead * max(1 - watched - pending, 0) + (OVERLOOKED_SHARE if posting.date < self.start else 0)
        )
        return ClearingChances(day, usual, ahead, ahead * pending, unseen, (self.end - posting.date).days)

    def _watched_and_pending(self, day: dt.date, usual: Lags, cheque: float) -> tuple[float, float]:
        """Returns the chances that an entry typed on a day clears on a watched day, and after the statements."""
        kinds = (1 - cheque, usual), (cheque, self._learnt[1])
        watched = sum(share * self.watch.share(day, lags) for share, lags in kinds if share)
        return watched, 1 - sum(share * lags.before((self.end - day).days + 1) for share, lags in kinds)

    def _cheque_chance(self, posting: UnclearedPosting) -> float:
        if posting.cheque is not None:
            return 1.0
        if posting.amount > Decimal(0) or not self.base_rates.cheque_share:
            return 0.0
        account = main_account(posting.entry, self.account_currency[0])
        cheques = self.base_rates.cheques_by_account[account]
        return (cheques + self.base_rates.cheque_share) / (self.base_rates.accounts[account] + 1)

    def _typed_ahead(self, posting: UnclearedPosting) -> float:
        """Returns the chance that an entry on an unwatched day was typed before the bank reported it."""
        copied = not self._bank_texts.isdisjoint(map(without_digits, (posting.entry.payee, posting.entry.narration)))
        share = 1 - (COPIED_FROM_BANK_SHARE if copied else RECORDED_AFTERWARDS_SHARE)
        if posting.date < self._asserted:
            share *= DESPITE_ASSERTION_FACTOR if posting.cheque is None else CHEQUE_DESPITE_ASSERTION_FACTOR
        return share

    def odds(self, posting: UnclearedPosting, line: Line) -> float:
        """Returns the odds that the posting clears on the line's day, against its having no line in the statements."""
        chances = self.chances(posting)
        lag = (line.date - chances.day).days
        if cheque_of(line) is not None:
            share = self._learnt[1].at(lag)
        elif posting.cheque is not None:
            share = (self._learnt[1].at(lag) + chances.lags.at(lag)) / 2
        else:
            share = chances.lags.at(lag)
        if line.other_date and line.other_date != line.date:  # people write down the day of the purchase
            share = (share + (line.other_date == posting.date)) / 2
        return chances.ahead * share / chances.unmatched


def _joined(spans: list[tuple[int, int]], quiet_days: float) -> list[tuple[int, int]]:
    """Merges sorted spans of days that lie at most `quiet_days` apart."""
    joined = spans[:1]
    for first, last in spans[1:]:
        if first - joined[-1][1] <= quiet_days:
            joined[-1] = joined[-1][0], max(last, joined[-1][1])
        else:
            joined.append((first, last))
    return joined
