"""The books as they would be with some proposals written."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import chain

from ledger_agents.domain.balances import Movement, RunningBalance, served_by
from ledger_agents.domain.books import Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.entries import Balance, Directive, Pad, Posting, Transaction, successors, within
from ledger_agents.domain.mark_index import MarkIndex
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.rebase import rebase
from ledger_agents.history.combined_funds import Combined
from ledger_agents.matching.uncleared import Place, PostingRef, postings_between


class ProjectedBooks:
    """Answers for postings and balances after the proposals, without loading a ledger."""

    def __init__(self, books: Books, proposals: Sequence[Proposal]) -> None:
        proposals = [p for p in proposals if p.lines or not p.needs_account]  # a lot without a cost counts for nothing
        self.books, self._proposals = books, proposals
        self.changed: set[Place] = set()
        resolved = rebase(proposals, books)
        lost = {proposal.id for proposal in resolved.lost}
        lines = (line for proposal in proposals if proposal.id not in lost for line in proposal.lines)
        self.booked_keys = {key for line in lines for key in (line.key, *line.copies)}
        self.directives: list[Directive] = []  # the new ones
        self._added: dict[str, list[PostingRef]] = defaultdict(list)
        self._left: dict[str, list[PostingRef]] = defaultdict(list)  # the changed postings as they are written
        self._moves: dict[tuple[str, str], list[Movement]] = defaultdict(list)
        self._totals: dict[tuple[str, str], RunningBalance] = {}
        for change in resolved.changes:
            if isinstance(entry := change.entry, Transaction):
                nothing = entry.replace(postings=())
                before = change.before if isinstance(change.before, Transaction) else nothing
                self._apply(before, entry if change.after else nothing)
            elif change.before is None:
                self.directives.append(entry)
        self._adjust_pads()

    def as_seen_by_bank(self, account: str) -> "ProjectedBooks":
        """Returns the same projection with the account and its funds combined."""
        combined = Combined(self.books, [account])
        return (
            ProjectedBooks(combined.books, list(map(combined.proposal, self._proposals))) if combined.funded else self
        )

    def refs_of(self, account: str) -> Sequence[PostingRef]:
        """Returns the account's postings: the unchanged ones by date, then the changed and new ones."""
        return self._with_changes(account, self.books.postings.get(account, []))

    def refs_near(self, account: str, first: dt.date, last: dt.date) -> Sequence[PostingRef]:
        """Returns a part of `refs_of`, with every posting whose entry and marks touch or span these days."""
        lag = self.books.mark_index(account).longest_lag
        near = postings_between(self.books, account, shifted(first, -lag), shifted(last, lag))
        return self._with_changes(account, near)

    def unmarked_refs(self, account: str) -> Sequence[PostingRef]:
        """Returns a part of `refs_of`, with every posting that has no mark or is cleared in parts."""
        return self._with_changes(account, self.books.mark_index(account).not_wholly_marked)

    def marked_days(self, account: str) -> set[dt.date]:
        """Returns the days of the marks on `refs_of`."""
        days, gone = self.books.mark_index(account).days, MarkIndex(self._left.get(account, ())).days
        emptied = {day for day, count in gone.items() if days[day] <= count}
        return (days.keys() - emptied) | MarkIndex(self._added.get(account, ())).days.keys()

    def first_marked_day(self, account: str) -> dt.date | None:
        """Returns the day of the first mark in `refs_of`."""
        kept = (ref for ref in self.books.postings.get(account, ()) if _place(*ref) not in self.changed)
        refs = chain(kept if self.books.mark_index(account).days else (), self._added.get(account, ()))
        return next((mark.date or entry.date for entry, index in refs for mark in entry.postings[index].marks), None)

    def _with_changes(self, account: str, refs: list[PostingRef]) -> list[PostingRef]:
        if account in self._left:
            lines = {line for _, line, _ in self.changed}
            refs = [ref for ref in refs if ref[0].line not in lines or _place(*ref) not in self.changed]
        return refs + self._added.get(account, [])

    def touches(self, account: str) -> bool:
        return bool(self._added.get(account)) or account in self._left

    def balance(self, account: str, currency: str, before: dt.date, *, children: bool = False) -> Decimal:
        booked = self.books.balance(account, currency, before, children=children)
        return booked + self.moved(account, currency, before, children=children)

    def moved(self, account: str, currency: str, before: dt.date, *, children: bool = False) -> Decimal:
        """Returns the amount by which the proposals change the balance at the start of a day."""
        total = Decimal(0)
        for account_currency, moves in self._moves.items():
            if account_currency[1] == currency and (
                within(account_currency[0], account) if children else account_currency[0] == account
            ):
                if account_currency not in self._totals:
                    self._totals[account_currency] = RunningBalance(sorted(moves))
                total += self._totals[account_currency].at_start_of(before)
        return total

    def _apply(self, before: Transaction, after: Transaction) -> None:
        untouched = set()
        for index, (old, new) in enumerate(zip(before.postings, successors(before, after)[0], strict=True)):
            if old == new:
                untouched.add(id(new))
            else:
                self.changed.add(_place(before, index))
                self._left[old.account].append((before, index))
                self._move(old, before.date, -old.number)
        for index, new in enumerate(after.postings):
            if id(new) not in untouched:
                self._added[new.account].append((after, index))
                self._move(new, after.date, new.number)

    def _move(self, posting: Posting, date: dt.date, number: Decimal) -> None:
        self._moves[posting.account, posting.currency].append((date, number))

    def _adjust_pads(self) -> None:
        """Lets each pad absorb what the proposals change before the assertion that the pad serves."""
        pads = self.books.of_kind(Pad)
        assertions = self.books.of_kind(Balance) if pads else []
        for pad in pads:
            for currency, assertion in served_by(pad, pads, assertions).items():
                if absorbed := self.moved(pad.account, currency, assertion.date, children=True):
                    self._moves[pad.account, currency].append((pad.date, -absorbed))
                    self._moves[pad.source, currency].append((pad.date, absorbed))
                    self._totals.clear()


def _place(entry: Transaction, index: int) -> Place:
    return entry.file, entry.line, index
