"""Weighs the evidence for and against two bank lines being the sides of one transfer.

Each text gives the chance that its line is a transfer with the other's account. The pair then has to beat two other
explanations: that the amounts agree by chance, and that someone paid back a purchase.
"""

import datetime as dt
from collections.abc import Hashable, Mapping

from msgspec import Struct

from ledger_agents.domain.books import Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.entries import Posting
from ledger_agents.domain.mark_index import MarkIndex
from ledger_agents.domain.statement import Line
from ledger_agents.history.own_accounts import OwnAccounts
from ledger_agents.history.transfers import says_transfer
from ledger_agents.matching.base_rates import BaseRates
from ledger_agents.matching.constants import (
    ACCOUNT_NAME_FACTOR,
    ACCOUNT_NUMBER_FACTOR,
    COMMON_WORD_SHARE,
    EARLIEST_LAG,
    KNOWN_PAYEE_FACTOR,
    LIKELY_CATEGORY_CONFIDENCE,
    MAX_TEXT_ODDS,
    MIN_FEE_PAIR_CHANCE,
    NAMING_EACH_OTHER_FACTOR,
    OFF_CARD_FACTOR,
    ONTO_CARD_FACTOR,
    REPAID_SHARE,
    STRANGER_FACTOR,
    SURE_TRANSFER_TEXT_CHANCE,
    THIRD_NAME_FACTOR,
    THIRD_NUMBER_FACTOR,
    TRANSFER_BASE_ODDS,
    TRANSFER_WORD_FACTOR,
)
from ledger_agents.matching.date_score import TransitLags, WatchedDays
from ledger_agents.matching.deduplicate import AccountCurrency
from ledger_agents.matching.evidence import MatchEvidence
from ledger_agents.matching.exchange_rates import Rates
from ledger_agents.matching.payee_score import NameScorer
from ledger_agents.matching.transfers.fees import fee_chance
from ledger_agents.matching.transfers.wording import mirroring
from ledger_agents.matching.uncleared import postings_between


class TransferSide(Struct, frozen=True):
    """A bank line as one side of a transfer. A line that is written already has no key."""

    line: Line
    weight: float = 1.0  # a factor for its odds, by the account that a written side was booked to
    via: str = ""  # the transit account that its text would be booked to


class PairOdds(Struct, frozen=True):
    odds: float
    supported: bool  # both texts speak for it


class _AccountModel(Struct, frozen=True):
    names: NameScorer
    watch: WatchedDays
    transits: TransitLags


class TransferOdds:
    def __init__(
        self, evidence: Mapping[AccountCurrency, MatchEvidence], books: Books, rates: Rates, own: OwnAccounts
    ) -> None:
        self.books, self.rates, self.own = books, rates, own
        self._accounts = {p: _AccountModel(x.names, x.timing.watch, x.timing.transits) for p, x in evidence.items()}
        self._first = min((x.timing.start for x in evidence.values()), default=dt.date.min)
        self._last = max((x.timing.end for x in evidence.values()), default=dt.date.min)
        self._known: dict[Hashable, tuple[float, float]] = {}

    def _account(self, account: str, currency: str) -> _AccountModel:
        """Returns the account's scorers. For an account without open lines, they are made from its marks alone."""
        if (account, currency) not in self._accounts:
            first, last = shifted(self._first, 2 * EARLIEST_LAG), shifted(self._last, -EARLIEST_LAG)
            base_rates = BaseRates(self.books, (account, currency), (), last)
            watch = WatchedDays(
                MarkIndex(postings_between(self.books, account, first, last)).days, (), base_rates, last
            )
            self._accounts[account, currency] = _AccountModel(
                NameScorer(base_rates, account, {}), watch, TransitLags(base_rates)
            )
        return self._accounts[account, currency]

    def watch(self, account: str, currency: str) -> WatchedDays:
        """Returns the days on which the account's lines are known."""
        return self._account(account, currency).watch

    def of_pair(self, out: TransferSide, into: TransferSide) -> PairOdds:
        """Returns the odds that the two lines are one transfer, against each being something else."""
        sent, received = out.line, into.line
        alone = self._of_side(out, received.account), self._of_side(into, sent.account)
        mirror = mirroring(self.own, _text(sent), sent.account, _text(received), received.account)
        naming = self.naming(sent, received.account), self.naming(received, sent.account)
        if min(naming) > 1 or max(naming) == ACCOUNT_NUMBER_FACTOR:
            mirror = max(mirror, NAMING_EACH_OTHER_FACTOR)
        leaving, arriving = (min(odds * mirror, MAX_TEXT_ODDS) for odds in alone)
        if is_less_fee(sent, received) and _chance(leaving) * _chance(arriving) < MIN_FEE_PAIR_CHANCE:
            return PairOdds(0.0, supported=False)
        lags = self._account(received.account, received.currency).transits.of(sent.account, arriving=True)
        odds = _chance(leaving) * lags.at((received.date - sent.date).days) * self._amounts(sent, received)
        odds /= self._alone(sent, leaving, received.account, received.currency)
        odds /= self._alone(received, arriving, sent.account, sent.currency) * self._rate(received, arriving)
        if odds and sent.amount == -received.amount and self.books.kind_of(received.account) == "assets":
            # A repayment is worded like any bank transfer, so only the clues to this very account count against it.
            wording = TRANSFER_BASE_ODDS * (TRANSFER_WORD_FACTOR if says_transfer(_text(received)) else 1)
            odds = 1 / (1 / odds + REPAID_SHARE * wording / (leaving * arriving))
        return PairOdds(odds, _chance(min(alone)) >= SURE_TRANSFER_TEXT_CHANCE)

    def _alone(self, line: Line, odds: float, account: str, currency: str) -> float:
        """Returns the chance that a line has no visible other side: it is no transfer, or that day is unwatched."""
        other = self._account(account, currency)
        lags = other.transits.of(line.account, arriving=line.amount < 0)
        return 1 - _chance(odds) * other.watch.share(line.date, lags)

    def rate(self, line: Line, other: Posting) -> float:
        """Returns how many lines a day would fit as well as this line as the other side of a written posting."""
        odds = min(self.of_text(line, other.account), MAX_TEXT_ODDS)
        alone = self._alone(line, odds, other.account, other.currency) if other.marks else 1.0
        return alone * self._rate(line, odds)

    def _rate(self, line: Line, odds: float) -> float:
        base_rates = self._account(line.account, line.currency).names.base_rates
        return base_rates.rate_of_amount(line) * TRANSFER_BASE_ODDS / _chance(odds) + base_rates.rate_of_twins(line)

    def _amounts(self, sent: Line, received: Line) -> float:
        """Returns the probability that the amount sent arrives as the amount received."""
        if sent.currency == received.currency:
            return fee_chance(sent.amount, received.amount) if is_less_fee(sent, received) else 1.0
        stated = {(abs(money.number), money.currency) for money in (sent.original, received.original) if money}
        if stated & {(abs(line.amount), line.currency) for line in (sent, received)}:
            return 1.0
        step = self._account(received.account, received.currency).names.base_rates.amounts.step(received.amount)
        return self.rates.density(sent.amount, sent.currency, received) * step

    def _of_side(self, side: TransferSide, account: str) -> float:
        return side.weight * max(self.of_text(side.line, other) for other in (account, side.via) if other)

    def of_text(self, line: Line, account: str) -> float:
        """Returns the odds that a line is a transfer with the account, by its text alone."""
        return self._clues(line, account)[0]

    def naming(self, line: Line, account: str) -> float:
        """Returns the factor in `of_text` that comes from the accounts which the line names."""
        return self._clues(line, account)[1]

    def _clues(self, line: Line, account: str) -> tuple[float, float]:
        key = line.key, line.account, line.currency, line.description, line.amount > 0, account
        if (found := self._known.get(key)) is None:
            naming = self._by_naming(line, account)
            found = self._known[key] = self._by_habit(line, account) * naming, naming
        return found

    def _by_habit(self, line: Line, account: str) -> float:
        """Returns the odds of a transfer by the line's wording, and by where lines with this text were booked."""
        names, text = self._account(line.account, line.currency).names, _text(line)
        odds, worded = TRANSFER_BASE_ODDS, says_transfer(text)
        if worded:
            odds *= TRANSFER_WORD_FACTOR * (STRANGER_FACTOR if self.own.names_stranger(text, line.account) else 1)
        if self.books.kind_of(line.account) == "liabilities":
            odds *= ONTO_CARD_FACTOR if line.amount > 0 else OFF_CARD_FACTOR
        chance = names.account_chance(line, account, _chance(odds))
        booked = list(+names.base_rates.habit(line).accounts)
        if as_new := names.new_entries.get(line.key):
            # Income has few accounts, so a guess among them is confident without cause.
            is_likely = as_new.confidence >= LIKELY_CATEGORY_CONFIDENCE and line.amount < 0 and not worded
            booked += [suggestion.account for suggestion in as_new.suggestions[:1] if as_new.sure or is_likely]
        if not booked:
            chance = max(chance, _chance(odds) / 2)  # a mere guess says little against a transfer
        return chance / (1 - chance) * (KNOWN_PAYEE_FACTOR if booked and not any(map(self.books.is_own, booked)) else 1)

    def _by_naming(self, line: Line, account: str) -> float:
        """Returns the factor for the accounts that a line names. Habits miss this, because they ignore digits."""
        if account == line.account:  # an exchange of currencies
            return 1.0
        if numbered := self.own.numbered(_text(line), line.account):
            return ACCOUNT_NUMBER_FACTOR if account in numbered else THIRD_NUMBER_FACTOR
        base_rates = self._account(line.account, line.currency).names.base_rates
        if not (named := self.own.named(_text(line), line.account)):
            return 1.0
        common = base_rates.habit(line).count + COMMON_WORD_SHARE * base_rates.size
        if any(base_rates.word_counts[word] <= common + 1 for word in named.get(account, ())):
            return ACCOUNT_NAME_FACTOR
        is_habit = base_rates.habit(line).accounts[account] or not says_transfer(_text(line))
        return THIRD_NAME_FACTOR if account not in named and not is_habit else 1.0


def is_less_fee(sent: Line, received: Line) -> bool:
    return sent.currency == received.currency and sent.amount != -received.amount


def _text(line: Line) -> str:
    return f"{line.description} {line.counterparty}".strip()


def _chance(odds: float) -> float:
    return odds / (1 + odds)
