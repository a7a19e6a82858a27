"""Finds candidates for transfers between the user's accounts that nobody has typed in."""

import datetime as dt
from collections import defaultdict, deque
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property, partial

from ledger_agents.domain.books import Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.entries import SIGNATURE, Balance, Mark, within
from ledger_agents.domain.proposal import Proposal, other_postings
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Line
from ledger_agents.history.own_accounts import is_called_transit
from ledger_agents.matching.candidates import CandidateKind, MatchCandidate
from ledger_agents.matching.constants import (
    CONFIRMED_CATEGORY_FACTOR,
    CONFIRMED_TRANSFER_FACTOR,
    MAX_TRANSIT_DAYS,
    NEAREST_TRANSFER_SIDES,
    NEGLIGIBLE_ODDS,
    SENT_INTO_TRANSIT_FACTOR,
    SURE_TRANSIT_DAYS,
    TRANSFER_HINT_ODDS,
    TRANSIT_HABIT_CONFIDENCE,
    USUAL_TRANSIT_DAYS,
)
from ledger_agents.matching.date_index import DateIndex
from ledger_agents.matching.deduplicate import AccountCurrency
from ledger_agents.matching.evidence import MatchEvidence
from ledger_agents.matching.transfers.fees import Fees, classes_near, fee_chance, size_class
from ledger_agents.matching.transfers.odds import TransferOdds, TransferSide, is_less_fee
from ledger_agents.matching.uncleared import Place, UnclearedPosting, postings_between


class Transfers:
    """Pairs a line with the other side of its transfer: another open line, or a side that is written already."""

    def __init__(
        self, evidence: Mapping[AccountCurrency, MatchEvidence], books: Books, rules: Rules, odds: TransferOdds
    ) -> None:
        self.evidence, self.books, self.rules, self.odds = evidence, books, rules, odds
        self.fees = Fees(books, rules)
        # One object for each posting, so that two accounts compete for the same member.
        self._far: dict[tuple[str, int], UnclearedPosting] = {}
        self._in_transit: dict[str, set[Place]] = {}

    def between_lines(self) -> Iterator[MatchCandidate]:
        """Yields the transfers of which both sides are open lines."""
        for account_currency, receiving in self.evidence.items():
            for other, sending in self.evidence.items():
                if other != account_currency:
                    yield from self._between([x for x in sending.lines if x.amount < 0], receiving)

    def _between(self, sent: Sequence[Line], receiving: MatchEvidence) -> Iterator[MatchCandidate]:
        received = [line for line in receiving.lines if line.amount > 0] if sent else []
        by_date = DateIndex(received, lambda line: self._keys(line, sent[0].account, sent[0].currency))
        for out in sent if received else ():
            window = out.date, shifted(out.date, USUAL_TRANSIT_DAYS)
            for into in self._partners(by_date, out, window, receiving.account_currency[0]):
                via = self.transit_account(out, into)
                weighed = self.odds.of_pair(TransferSide(out, via=via), TransferSide(into, via=via))
                if weighed.odds > NEGLIGIBLE_ODDS:
                    is_plain = (out.amount, out.currency) == (-into.amount, into.currency)
                    weak_evidence = not (
                        weighed.supported and is_plain and abs((into.date - out.date).days) <= SURE_TRANSIT_DAYS
                    )
                    yield MatchCandidate(
                        "transfer",
                        (out, into),
                        (),
                        weighed.odds,
                        weak_evidence=weak_evidence,
                        less_fee=is_less_fee(out, into),
                    )

    def _keys(self, line: Line, account: str, currency: str) -> list[Hashable]:
        """Returns the keys under which the lines of another account and currency look for this line."""
        if line.currency != currency:
            return [line.amount > 0]  # any amount might do
        return [(line.amount,), (*size_class(line.amount), self.odds.of_text(line, account) >= TRANSFER_HINT_ODDS)]

    def _partners(
        self, by_date: DateIndex[Line], line: Line, window: tuple[dt.date, dt.date], account: str
    ) -> list[Line]:
        """Returns the possible other sides: by amount, in another currency, or less a fee if a text hints."""
        found = [
            x for key in ((-line.amount,), line.amount < 0) for x in by_date.near(key, *window, NEAREST_TRANSFER_SIDES)
        ]
        hints = (True, False) if self.odds.of_text(line, account) >= TRANSFER_HINT_ODDS else (True,)
        for key in ((*size, hint) for size in classes_near(-line.amount) for hint in hints):
            for other in by_date.near(key, *window, NEAREST_TRANSFER_SIDES):
                if fee_chance(*sorted((line.amount, other.amount))):
                    found.append(other)
        return found

    def day_of(self, out: Line, into: Line) -> dt.date:
        """Returns the date for a transfer's entry: normally the earlier line's.

        The later line's date is used if its account was not yet open, or has an assertion between the two.
        """
        early, late = sorted((out, into), key=lambda line: line.date)
        account = self.books.accounts.get(late.account)
        asserted = any(
            early.date < d.date <= late.date and within(late.account, d.account) and SIGNATURE not in d.meta
            for d in self._assertions
        )
        return late.date if asserted or (account and early.date < account.opened) else early.date

    @cached_property
    def _assertions(self) -> list[Balance]:
        return self.books.of_kind(Balance)

    def transit_account(self, out: Line, into: Line) -> str:
        """Returns the account through which the ledger usually sends such a transfer, or ""."""
        for line in (out, into):
            best = self.evidence[line.account, line.currency].names.new_entries[line.key].suggestions[:1]
            for account in (
                s.account for s in best if s.confidence >= TRANSIT_HABIT_CONFIDENCE and self.books.is_own(s.account)
            ):
                if account not in (out.account, into.account) and self._is_transit(account):
                    return account
        return ""

    def _is_transit(self, account: str) -> bool:
        """Whether no bank reports on the account."""
        recent = self.books.postings.get(account, [])[-NEAREST_TRANSFER_SIDES:]
        reported = any(account == account_currency[0] for account_currency in self.evidence)
        return not reported and not any(entry.postings[index].marks for entry, index in recent)

    def with_written(self, taken: Collection[Place]) -> Iterator[MatchCandidate]:
        """Yields the transfers whose first side was written earlier, against a guess, a category or transit."""
        for (account, currency), evidence in self.evidence.items():
            for other in (name for name in self.books.postings if name != account and self.books.is_own(name)):
                far = (posting for posting in self._far_postings(other, evidence) if posting.place not in taken)
                postings = {
                    _first_side(posting).replace(row=row): posting for row, posting in enumerate(far)
                }  # twins stay apart
                usable = [x for x, posting in postings.items() if x.currency == currency or self._is_guess(posting)]
                by_date = DateIndex(usable, partial(self._keys, account=account, currency=currency))
                for line in (line for line in evidence.lines if usable and line.amount):
                    window = shifted(line.date, -2), shifted(line.date, 2)
                    for first in self._partners(by_date, line, window, other):
                        yield from self._second_side(line, first, postings[first])

    def _far_postings(self, account: str, evidence: MatchEvidence) -> Iterator[UnclearedPosting]:
        """Yields the other posting of each two-posting entry that the account's bank cleared or sent into transit."""
        first, last = evidence.lines[0].date, evidence.lines[-1].date
        days = shifted(first, -MAX_TRANSIT_DAYS), shifted(last, MAX_TRANSIT_DAYS)
        for entry, index in postings_between(self.books, account, *days):
            far = entry.postings[index - 1]
            if len(entry.postings) != 2 or far.marks or far.weight or far.account == evidence.account_currency[0]:
                continue
            near = entry.postings[index]
            if far.number and near.number and (near.marks or is_called_transit(far.account)):
                yield self._far.setdefault((entry.file, entry.line), UnclearedPosting.of(entry, 1 - index))

    def _is_guess(self, posting: UnclearedPosting) -> bool:
        return posting.entry.flag == "!" or self.rules.is_placeholder(posting.account)

    def _second_side(self, line: Line, first: Line, posting: UnclearedPosting) -> Iterator[MatchCandidate]:
        """Yields the candidate in which the line completes the written side `first`, if that is likely enough."""
        kind: CandidateKind = "redirect_posting"
        booked_to, via = posting.account, ""
        is_cleared = bool(posting.entry.postings[1 - posting.index].marks)
        if is_cleared and self._is_guess(posting):
            weight = 1.0
        elif self._is_in_transit(posting):
            kind, via, weight = "transit", booked_to, SENT_INTO_TRANSIT_FACTOR if is_called_transit(booked_to) else 1.0
        else:
            kind = "redirect_posting" if is_cleared and not is_called_transit(booked_to) else "warning"
            weight = CONFIRMED_TRANSFER_FACTOR if self.books.is_own(booked_to) else CONFIRMED_CATEGORY_FACTOR
        out, into = sorted(
            (TransferSide(first, weight), TransferSide(line, via=via)), key=lambda side: side.line.amount
        )
        if (odds := self.odds.of_pair(out, into).odds) > NEGLIGIBLE_ODDS:
            why = "it may be the other side of a transfer"
            yield MatchCandidate(
                kind, (line,), (posting,), odds, why, weak_evidence=True, less_fee=is_less_fee(out.line, into.line)
            )

    def _is_in_transit(self, posting: UnclearedPosting) -> bool:
        """Whether the amount went into a transit account, and has not come out."""
        account = posting.account
        if not self.books.is_own(account) or not self._is_transit(account):
            return False
        if account not in self._in_transit:
            self._in_transit[account] = _still_in_transit(
                [UnclearedPosting.of(*each) for each in self.books.postings[account]]
            )
        return posting.place in self._in_transit[account]

    def warning_about(self, as_new: Proposal) -> str:
        """Returns a sentence on what speaks against a new entry's other accounts, or ""."""
        line, entry = as_new.lines[0], as_new.new_entry
        others = other_postings(entry) if entry else ()
        numbered = self.odds.own.numbered(f"{line.description} {line.counterparty}", line.account)
        if numbered and not any(p.account in numbered or is_called_transit(p.account) for p in others):
            return f"Its text has the number of {min(numbered)}"
        for posting in (posting for posting in others if self.books.is_own(posting.account)):
            watch = self.odds.watch(posting.account, posting.currency)
            if watch.covers(line.date) and watch.covers(
                shifted(line.date, USUAL_TRANSIT_DAYS * (1 if line.amount < 0 else -1))
            ):
                return f"The statements of {posting.account} for those days show no other side"
        return ""


def _first_side(posting: UnclearedPosting) -> Line:
    """Rebuilds the bank line that the entry's other posting records."""
    near = posting.entry.postings[1 - posting.index]
    mark = near.marks[0] if near.marks else Mark()
    text = mark.text or posting.text
    return Line(mark.date or posting.date, near.number, near.currency, text, near.account)


def _still_in_transit(postings: Sequence[UnclearedPosting]) -> set[Place]:
    """Returns a transit account's postings that no opposite amount cancels. The oldest is cancelled first."""
    waiting: dict[Decimal, deque[UnclearedPosting]] = defaultdict(deque)
    left: set[Place] = set()
    for posting in postings:
        earlier = waiting[-posting.amount]
        while earlier and (posting.date - earlier[0].date).days > MAX_TRANSIT_DAYS:
            earlier.popleft()
        if earlier:
            left.remove(earlier.popleft().place)
        else:
            waiting[posting.amount].append(posting)
            left.add(posting.place)
    return left
