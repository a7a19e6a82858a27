"""Options in which money moves between two of the user's accounts, and nobody typed that in."""

import datetime as dt
from collections import defaultdict, deque
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property, partial

from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import SIGNATURE, Directive, Mark, within
from ledger_agents.domain.proposal import Proposal, other_postings
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Line
from ledger_agents.matching.candidates import NEGLIGIBLE, Evidence, Kind, MatchCandidate, Shelf
from ledger_agents.matching.date_score import EARLIEST
from ledger_agents.matching.deduplicate import AccountCurrency
from ledger_agents.matching.projected_books import Place
from ledger_agents.matching.transfers.fees import Fees, classes_near, fee_chance, size_class
from ledger_agents.matching.transfers.odds import Side, TransferOdds, is_less_fee
from ledger_agents.matching.transfers.wording import is_called_transit
from ledger_agents.matching.uncleared import UnclearedPosting, legs_between, shifted

USUAL_TRANSIT, LONG_TRANSIT, LONGEST_TRANSIT = 3, 10, -EARLIEST  # days; a transfer that takes long is never sure
NEAREST = 6  # lines or postings that are looked at for each amount
CHOSEN = 0.5  # from this chance on, the ledger's habit is to book a text to a transit account
# What the other leg of a side that is written already multiplies its odds by.
SENT_INTO_TRANSIT = 1000.0
CONFIRMED = 0.05  # someone has confirmed a category
CONFIRMED_TRANSFER = 0.001  # someone has confirmed a transfer with a third account
HINT = 0.05  # the odds from which a text is worth the search for a partner with another amount


class Transfers:
    def __init__(
        self, evidence: Mapping[AccountCurrency, Evidence], books: Books, rules: Rules, odds: TransferOdds
    ) -> None:
        self.evidence, self.books, self.rules, self.odds = evidence, books, rules, odds
        self.fees = Fees(books, rules)
        self._legs: dict[
            tuple[str, int], UnclearedPosting
        ] = {}  # one item for each, so that two accounts compete for it
        self._in_transit: dict[str, set[Place]] = {}

    def between_lines(self) -> Iterator[MatchCandidate]:
        """Both sides are open lines."""
        for pocket, receiving in self.evidence.items():
            for other, sending in self.evidence.items():
                if other != pocket:
                    yield from self._between([x for x in sending.lines if x.amount < 0], receiving)

    def _between(self, sent: Sequence[Line], receiving: Evidence) -> Iterator[MatchCandidate]:
        received = [line for line in receiving.lines if line.amount > 0] if sent else []
        shelf = Shelf(received, lambda line: self._keys(line, sent[0].account, sent[0].currency))
        for out in sent if received else ():
            window = out.date, shifted(out.date, USUAL_TRANSIT)
            for into in self._partners(shelf, out, window, receiving.pocket[0]):
                via = self.transit_account(out, into)
                weighed = self.odds.of_pair(Side(out, via=via), Side(into, via=via))
                if weighed.odds > NEGLIGIBLE:
                    is_plain = (out.amount, out.currency) == (-into.amount, into.currency)
                    thin = not (weighed.supported and is_plain and abs((into.date - out.date).days) <= LONG_TRANSIT)
                    yield MatchCandidate(
                        "transfer", (out, into), (), weighed.odds, thin=thin, less_fee=is_less_fee(out, into)
                    )

    def _keys(self, line: Line, account: str, currency: str) -> list[Hashable]:
        """The keys under which the lines of another account and currency look for this line."""
        if line.currency != currency:
            return [line.amount > 0]  # any amount might do
        return [(line.amount,), (*size_class(line.amount), self.odds.of_text(line, account) >= HINT)]

    def _partners(self, shelf: Shelf[Line], line: Line, window: tuple[dt.date, dt.date], account: str) -> list[Line]:
        """The lines that could be the other side: by amount, in another currency, or with a fee if a text hints."""
        found = [x for key in ((-line.amount,), line.amount < 0) for x in shelf.near(key, *window, NEAREST)]
        hints = (True, False) if self.odds.of_text(line, account) >= HINT else (True,)
        for key in ((*size, hint) for size in classes_near(-line.amount) for hint in hints):
            for other in shelf.near(key, *window, NEAREST):
                if fee_chance(*sorted((line.amount, other.amount))):
                    found.append(other)
        return found

    def day_of(self, out: Line, into: Line) -> dt.date:
        """The day the money first moved, unless the other account was not yet open, or is asserted without it."""
        early, late = sorted((out, into), key=lambda line: line.date)
        account = self.books.accounts.get(late.account)
        asserted = any(
            early.date < d.date <= late.date and within(late.account, d.account) and SIGNATURE not in d.meta
            for d in self._assertions
        )
        return late.date if asserted or (account and early.date < account.opened) else early.date

    @cached_property
    def _assertions(self) -> list[Directive]:
        return self.books.of_kind("balance")

    def transit_account(self, out: Line, into: Line) -> str:
        """The account through which the ledger is used to sending such a transfer, if any."""
        for line in (out, into):
            best = self.evidence[line.account, line.currency].names.fresh[line.key].suggestions[:1]
            for account in (s.account for s in best if s.confidence >= CHOSEN and self.books.is_own(s.account)):
                if account not in (out.account, into.account) and self._is_transit(account):
                    return account
        return ""

    def _is_transit(self, account: str) -> bool:
        """No bank reports on it."""
        recent = self.books.postings.get(account, [])[-NEAREST:]
        reported = any(account == pocket[0] for pocket in self.evidence)
        return not reported and not any(entry.postings[index].marks for entry, index in recent)

    def with_written(self, taken: Collection[Place]) -> Iterator[MatchCandidate]:
        """One side was written earlier, with a guess, a category or a transit account for the other."""
        for (account, currency), evidence in self.evidence.items():
            for other in (name for name in self.books.postings if name != account and self.books.is_own(name)):
                far = (leg for leg in self._far_legs(other, evidence) if leg.place not in taken)
                legs = {_first_side(leg).replace(row=row): leg for row, leg in enumerate(far)}  # twins stay apart
                usable = [x for x, leg in legs.items() if x.currency == currency or self._is_guess(leg)]
                shelf = Shelf(usable, partial(self._keys, account=account, currency=currency))
                for line in (line for line in evidence.lines if usable and line.amount):
                    window = shifted(line.date, -2), shifted(line.date, 2)
                    for first in self._partners(shelf, line, window, other):
                        yield from self._second_side(line, first, legs[first])

    def _far_legs(self, account: str, evidence: Evidence) -> Iterator[UnclearedPosting]:
        """The second legs of the account's two-legged entries that its bank has cleared, or that went into transit."""
        first, last = evidence.lines[0].date, evidence.lines[-1].date
        days = shifted(first, -LONGEST_TRANSIT), shifted(last, LONGEST_TRANSIT)
        for entry, index in legs_between(self.books, account, *days):
            far = entry.postings[index - 1]
            if len(entry.postings) != 2 or far.marks or far.weight or far.account == evidence.pocket[0]:
                continue
            near = entry.postings[index]
            if far.number and near.number and (near.marks or is_called_transit(far.account)):
                yield self._legs.setdefault((entry.file, entry.line), UnclearedPosting.of(entry, 1 - index))

    def _is_guess(self, leg: UnclearedPosting) -> bool:
        return leg.entry.flag == "!" or self.rules.is_placeholder(leg.posting.account)

    def _second_side(self, line: Line, first: Line, leg: UnclearedPosting) -> Iterator[MatchCandidate]:
        kind: Kind = "mend"
        booked_to, via = leg.posting.account, ""
        is_cleared = bool(leg.entry.postings[1 - leg.index].marks)
        if is_cleared and self._is_guess(leg):
            weight = 1.0
        elif self._is_in_transit(leg):
            kind, via, weight = "transit", booked_to, SENT_INTO_TRANSIT if is_called_transit(booked_to) else 1.0
        else:
            kind = "mend" if is_cleared and not is_called_transit(booked_to) else "doubt"
            weight = CONFIRMED_TRANSFER if self.books.is_own(booked_to) else CONFIRMED
        out, into = sorted((Side(first, weight), Side(line, via=via)), key=lambda side: side.line.amount)
        if (odds := self.odds.of_pair(out, into).odds) > NEGLIGIBLE:
            why = "it may be the other side of a transfer"
            yield MatchCandidate(kind, (line,), (leg,), odds, why, thin=True, less_fee=is_less_fee(out.line, into.line))

    def _is_in_transit(self, leg: UnclearedPosting) -> bool:
        """Whether the amount went into a transit account, and has not come out."""
        account = leg.posting.account
        if not self.books.is_own(account) or not self._is_transit(account):
            return False
        if account not in self._in_transit:
            self._in_transit[account] = _unanswered(
                [UnclearedPosting.of(*each) for each in self.books.postings[account]]
            )
        return leg.place in self._in_transit[account]

    def doubt_about(self, fresh: Proposal) -> str:
        """What speaks against a new entry's other accounts, or nothing."""
        line, entry = fresh.lines[0], fresh.new_entry
        others = other_postings(entry) if entry else ()
        numbered = self.odds.own.numbered(f"{line.description} {line.counterparty}", line.account)
        if numbered and not any(p.account in numbered or is_called_transit(p.account) for p in others):
            return f"Its text has the number of {min(numbered)}"
        for posting in (posting for posting in others if self.books.is_own(posting.account)):
            watch = self.odds.watch(posting.account, posting.currency)
            if watch.covers(line.date) and watch.covers(
                shifted(line.date, USUAL_TRANSIT * (1 if line.amount < 0 else -1))
            ):
                return f"The statements of {posting.account} for those days show no other side"
        return ""


def _first_side(leg: UnclearedPosting) -> Line:
    """The bank line that the entry's other posting records."""
    near = leg.entry.postings[1 - leg.index]
    mark = near.marks[0] if near.marks else Mark()
    text = mark.text or leg.text
    return Line(mark.date or leg.date, near.number, near.currency, text, near.account)


def _unanswered(postings: Sequence[UnclearedPosting]) -> set[Place]:
    """Of a transit account's postings, those that no posting of the opposite amount empties, oldest first."""
    waiting: dict[Decimal, deque[UnclearedPosting]] = defaultdict(deque)
    left: set[Place] = set()
    for posting in postings:
        earlier = waiting[-posting.amount]
        while earlier and (posting.date - earlier[0].date).days > LONGEST_TRANSIT:
            earlier.popleft()
        if earlier:
            left.remove(earlier.popleft().place)
        else:
            waiting[posting.amount].append(posting)
            left.add(posting.place)
    return left
