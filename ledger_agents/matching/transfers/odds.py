"""Weighs the evidence for and against two bank lines being the sides of one transfer.

Each text gives the chance that its line is a transfer with the other's account. The pair then has to beat two other
explanations: that the amounts agree by chance, and that someone paid back a purchase.
"""

import datetime as dt
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Posting
from ledger_agents.domain.statement import Line
from ledger_agents.matching.base_rates import BaseRates
from ledger_agents.matching.candidates import Evidence
from ledger_agents.matching.date_score import EARLIEST, Transits, Watch
from ledger_agents.matching.deduplicate import AccountCurrency
from ledger_agents.matching.exchange_rates import Rates
from ledger_agents.matching.payee_score import Names
from ledger_agents.matching.transfers.fees import fee_chance
from ledger_agents.matching.transfers.wording import OwnAccounts, says_transfer
from ledger_agents.matching.uncleared import legs_between, shifted

ANY_LINE = 0.02  # the odds that a line with an unknown text is a transfer with a given account
BEST_ODDS = 50.0  # that a text alone can give
# What each clue in a line multiplies those odds by.
TRANSFER_WORD = 33.0
STRANGER = 0.17  # beside that word stands a name that is none of the user's accounts
ONTO_CARD, OFF_CARD = 5.0, 0.2  # money reaches a liability, or leaves it
ACCOUNT_NUMBER, ACCOUNT_NAME = 2000.0, 20.0
NAMING_EACH_OTHER = 30.0  # for both lines on top of that, where each names the other's account, or one has its number
THIRD_NUMBER, THIRD_NAME = 0.01, 0.15  # the text names a third account of the user's instead
KNOWN_PAYEE = 0.1  # the text has only ever stood for income or an expense
LIKELY_CATEGORY = 0.6  # from this confidence on, a suggested category makes a payee known
COMMON_WORD = 0.1  # a word in this share of an account's other texts, such as VISA, names no account
REPAID = 0.003  # the share of payments whose very amount someone pays back into another account
SUPPORTED = 0.3  # the chance that each text must give for a transfer to be sure
HINTED = 0.008  # the least product of the two chances at which amounts that differ by a fee are considered


@dataclass(frozen=True, slots=True)
class Side:
    """A bank line as one side of a transfer. A line that is written already has no key."""

    line: Line
    weight: float = 1.0  # what the way in which it was written multiplies its odds by
    via: str = ""  # the transit account that its text would be booked to


@dataclass(frozen=True, slots=True)
class Weighed:
    odds: float
    supported: bool  # both texts speak for it


@dataclass(frozen=True, slots=True)
class _Account:
    names: Names
    watch: Watch
    transits: Transits


class TransferOdds:
    def __init__(
        self, evidence: Mapping[AccountCurrency, Evidence], books: Books, rates: Rates, own: OwnAccounts
    ) -> None:
        self.books, self.rates, self.own = books, rates, own
        self._accounts = {p: _Account(x.names, x.timing.watch, x.timing.transits) for p, x in evidence.items()}
        self._first = min((x.timing.start for x in evidence.values()), default=dt.date.min)
        self._last = max((x.timing.end for x in evidence.values()), default=dt.date.min)
        self._known: dict[Hashable, tuple[float, float]] = {}

    def _account(self, account: str, currency: str) -> _Account:
        """For an account without open lines, the marks have to tell everything."""
        if (account, currency) not in self._accounts:
            first, last = shifted(self._first, 2 * EARLIEST), shifted(self._last, -EARLIEST)
            history = BaseRates(self.books, (account, currency), (), last)
            watch = Watch(legs_between(self.books, account, first, last), (), history, last)
            self._accounts[account, currency] = _Account(Names(history, account, {}), watch, Transits(history))
        return self._accounts[account, currency]

    def watch(self, account: str, currency: str) -> Watch:
        return self._account(account, currency).watch

    def of_pair(self, out: Side, into: Side) -> Weighed:
        """The odds that the two lines are one transfer, against each being something else."""
        sent, received = out.line, into.line
        alone = self._of_side(out, received.account), self._of_side(into, sent.account)
        mirror = self.own.mirroring(_text(sent), sent.account, _text(received), received.account)
        naming = self.naming(sent, received.account), self.naming(received, sent.account)
        if min(naming) > 1 or max(naming) == ACCOUNT_NUMBER:
            mirror = max(mirror, NAMING_EACH_OTHER)
        leaving, arriving = (min(odds * mirror, BEST_ODDS) for odds in alone)
        if is_less_fee(sent, received) and _chance(leaving) * _chance(arriving) < HINTED:
            return Weighed(0.0, supported=False)
        lags = self._account(received.account, received.currency).transits.of(sent.account, arriving=True)
        odds = _chance(leaving) * lags.at((received.date - sent.date).days) * self._amounts(sent, received)
        odds /= self._alone(sent, leaving, received.account, received.currency)
        odds /= self._alone(received, arriving, sent.account, sent.currency) * self._rate(received, arriving)
        if odds and sent.amount == -received.amount and self.books.kind_of(received.account) == "assets":
            # A repayment is worded like any bank transfer, so only the clues to this very account count against it.
            wording = ANY_LINE * (TRANSFER_WORD if says_transfer(_text(received)) else 1)
            odds = 1 / (1 / odds + REPAID * wording / (leaving * arriving))
        return Weighed(odds, _chance(min(alone)) >= SUPPORTED)

    def _alone(self, line: Line, odds: float, account: str, currency: str) -> float:
        """The chance that a line has no other side in sight: it is no transfer, or nobody watched the day."""
        other = self._account(account, currency)
        lags = other.transits.of(line.account, arriving=line.amount < 0)
        return 1 - _chance(odds) * other.watch.share(line.date, lags)

    def rate(self, line: Line, other: Posting) -> float:
        """Lines a day that would pass as well for the other side of a written posting."""
        odds = min(self.of_text(line, other.account), BEST_ODDS)
        alone = self._alone(line, odds, other.account, other.currency) if other.marks else 1.0
        return alone * self._rate(line, odds)

    def _rate(self, line: Line, odds: float) -> float:
        history = self._account(line.account, line.currency).names.history
        return history.rate_of_amount(line) * ANY_LINE / _chance(odds) + history.rate_of_twins(line)

    def _amounts(self, sent: Line, received: Line) -> float:
        """The probability that the amount sent arrives as the amount received."""
        if sent.currency == received.currency:
            return fee_chance(sent.amount, received.amount) if is_less_fee(sent, received) else 1.0
        stated = {(abs(money.number), money.currency) for money in (sent.original, received.original) if money}
        if stated & {(abs(line.amount), line.currency) for line in (sent, received)}:
            return 1.0
        step = self._account(received.account, received.currency).names.history.amounts.step(received.amount)
        return self.rates.density(sent.amount, sent.currency, received) * step

    def _of_side(self, side: Side, account: str) -> float:
        return side.weight * max(self.of_text(side.line, other) for other in (account, side.via) if other)

    def of_text(self, line: Line, account: str) -> float:
        """The odds that a line is a transfer with the account, by its text alone."""
        return self._clues(line, account)[0]

    def naming(self, line: Line, account: str) -> float:
        """The part of those odds that comes from the accounts which the line names."""
        return self._clues(line, account)[1]

    def _clues(self, line: Line, account: str) -> tuple[float, float]:
        key = line.key, line.account, line.currency, line.description, line.amount > 0, account
        if (found := self._known.get(key)) is None:
            naming = self._by_naming(line, account)
            found = self._known[key] = self._by_habit(line, account) * naming, naming
        return found

    def _by_habit(self, line: Line, account: str) -> float:
        """The odds by the line's wording, and by where lines with this text were booked."""
        names, text = self._account(line.account, line.currency).names, _text(line)
        odds, worded = ANY_LINE, says_transfer(text)
        if worded:
            odds *= TRANSFER_WORD * (STRANGER if self.own.names_stranger(text, line.account) else 1)
        if self.books.kind_of(line.account) == "liabilities":
            odds *= ONTO_CARD if line.amount > 0 else OFF_CARD
        chance = names.account_chance(line, account, _chance(odds))
        booked = list(+names.history.habit(line).accounts)
        if fresh := names.fresh.get(line.key):
            # Income has few accounts, so a guess among them is confident without cause.
            is_likely = fresh.confidence >= LIKELY_CATEGORY and line.amount < 0 and not worded
            booked += [suggestion.account for suggestion in fresh.suggestions[:1] if fresh.sure or is_likely]
        if not booked:
            chance = max(chance, _chance(odds) / 2)  # a mere guess says little against a transfer
        return chance / (1 - chance) * (KNOWN_PAYEE if booked and not any(map(self.books.is_own, booked)) else 1)

    def _by_naming(self, line: Line, account: str) -> float:
        """What the accounts that a line names multiply its odds by. A habit cannot know, as it ignores digits."""
        if account == line.account:  # an exchange of currencies
            return 1.0
        if numbered := self.own.numbered(_text(line), line.account):
            return ACCOUNT_NUMBER if account in numbered else THIRD_NUMBER
        history = self._account(line.account, line.currency).names.history
        if not (named := self.own.named(_text(line), line.account)):
            return 1.0
        common = history.habit(line).count + COMMON_WORD * history.size
        if any(history.word_counts[word] <= common + 1 for word in named.get(account, ())):
            return ACCOUNT_NAME
        is_habit = history.habit(line).accounts[account] or not says_transfer(_text(line))
        return THIRD_NAME if account not in named and not is_habit else 1.0


def is_less_fee(sent: Line, received: Line) -> bool:
    return sent.currency == received.currency and sent.amount != -received.amount


def _text(line: Line) -> str:
    return f"{line.description} {line.counterparty}".strip()


def _chance(odds: float) -> float:
    return odds / (1 + odds)
