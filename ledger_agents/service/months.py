"""Reconciles an account month by month. A statement belongs to the month in which it ends."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import msgspec

from ledger_agents.agents.proving import with_proof
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Open, Transaction, within
from ledger_agents.domain.reconciliation import Month, MonthState, Reconciliation
from ledger_agents.domain.record import digest
from ledger_agents.domain.statement import period_of
from ledger_agents.matching.bank_balances import closing_balance
from ledger_agents.matching.deduplicate import AccountCurrency, StatementLines
from ledger_agents.reconciliation.report import reconciliations
from ledger_agents.service.queue import Waiting, waiting
from ledger_agents.service.status import program_version
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import cache, statements
from ledger_agents.store.statements import Received

_Outcomes = dict[dt.date, tuple[MonthState, dt.date]]
"""By month: how its reconciliation came out, and its last day."""


def account_histories(ledger: Ledger, *, only_current: bool = False) -> dict[AccountCurrency, "AccountHistory"]:
    """Returns the history of each account and currency that has a statement.

    With `only_current`, a history has its current statements, and may lack any others.
    """
    store, main, now, books = ledger.store, ledger.main, waiting(ledger), ledger.books()
    runs = {each.run for each in now.received}
    by_account: dict[AccountCurrency, list[Received]] = defaultdict(list)
    for each in statements.of_latest_runs(store, main, runs) if only_current else statements.every(store, main):
        if period_of(each.statement)[1] > dt.date.min:
            by_account[each.statement.account, each.statement.currency].append(each)
    return {key: AccountHistory(ledger, books, now, key, its) for key, its in sorted(by_account.items())}


class AccountHistory:
    """One account's statements in one currency. A month is given by its first day."""

    def __init__(
        self, ledger: Ledger, books: Books, now: Waiting, key: AccountCurrency, received: Sequence[Received]
    ) -> None:
        self._ledger, self.books, self.now, self._key, self._received = ledger, books, now, key, received
        self.by_month: dict[dt.date, list[Received]] = defaultdict(list)
        for each in sorted(received, key=lambda each: (period_of(each.statement)[1], each.statement.order)):
            self.by_month[period_of(each.statement)[1].replace(day=1)].append(each)
        self._waiting = {name for item in now.items.values() if item.proposal.lines for name in item.statements}

    @property
    def latest(self) -> Received:
        return self.by_month[max(self.by_month)][-1]

    def current(self) -> list[Received]:
        """Returns the statements that are being worked on, or else those that came in with the latest statement."""
        planned = {each.id for each in self.now.received}
        if waits := [each for each in self._received if each.id in planned]:
            runs = {each.run for each in waits}
            return [each for each in self._received if each.run in runs]
        return [each for each in self._received if each.run == self.latest.run]

    def waits(self, received: Iterable[Received]) -> bool:
        return any(each.id in self._waiting for each in received)

    def lines(self, received: Sequence[Received]) -> StatementLines:
        return self.now.backlog().deduplicate([each.statement for each in received], self.books)

    def written(self, found: StatementLines) -> Reconciliation:
        """Returns the reconciliation of the lines with the ledger as it is."""
        return with_proof(reconciliations(found, self.books, []), found, self.books)[0]

    def months(self, most: int | None = None) -> list[Month]:
        """Returns each month from the first statement to the latest, or only the `most` recent."""
        ending = {month: month for month in self.by_month}
        for month, its in self.by_month.items():  # a quarter's statement also stands for its first two months
            for covered in _months_between(min(period_of(each.statement)[0] for each in its), month):
                ending.setdefault(covered, month)
        shown = _months_between(min(ending), max(ending))[-most if most else 0 :]
        months = [Month(m, self.state(ending[m]), ending[m]) if m in ending else Month(m, "missing") for m in shown]
        self._save()
        return months

    def reconciled_through(self) -> dt.date | None:
        """Returns the last day of the latest month that is proved."""
        with_balance = (
            month
            for month, its in reversed(self.by_month.items())
            if any(closing_balance(each.statement) is not None for each in its)
        )
        month = next((month for month in with_balance if self.state(month) == "proved"), None)
        self._save()
        return self._outcomes[month][1] if month else None

    def first_differing(self, month: dt.date) -> dt.date:
        """Returns the month in which the differences that last until `month` begin."""
        for earlier in (each for each in reversed(self.by_month) if each < month):
            if self.state(earlier) != "differing":
                break
            month = earlier
        self._save()
        return month

    def state(self, month: dt.date) -> MonthState:
        if self.waits(self.by_month[month]):
            return "waiting"
        if month not in self._outcomes:
            written = self.written(self.lines(self.by_month[month]))
            self._outcomes[month] = _state_of(written), written.end
        return self._outcomes[month][0]

    @cached_property
    def _cached(self) -> str | None:
        return cache.get(self._ledger.store, self._ledger.main, " ".join(self._key), self._inputs)

    @cached_property
    def _outcomes(self) -> _Outcomes:
        return msgspec.json.decode(self._cached or "{}", type=_Outcomes)

    def _save(self) -> None:
        if vars(self).get("_outcomes") and (body := msgspec.json.encode(self._outcomes).decode()) != self._cached:
            cache.put(self._ledger.store, self._ledger.main, " ".join(self._key), self._inputs, body)
            self._cached = body

    @cached_property
    def _inputs(self) -> str:
        """A digest of what the months depend on. It leaves out line numbers, so other accounts' writes keep it."""
        account, books, now = self._key[0], self.books, self.now
        entries: list[Transaction] = [*(entry for entry, _ in books.bank_postings(account)), *books.generated]
        directives = [d for d in books.directives if isinstance(d, Open) or within(d.account, account)]
        return digest(
            [
                [(t.date, t.flag, t.payee, t.narration, t.meta, t.postings) for t in entries],
                [directive.content() for directive in directives],
                [books.options, [(error.kind, error.message) for error in books.errors]],
                [(each.id, each.run) for each in self._received],
                [line.key for i in now.items.values() for line in i.proposal.lines if line.account == account],
                [[proposal.id for proposal in now.rejected], dict(now.answers), program_version()],
            ]
        )


def _state_of(written: Reconciliation) -> MonthState:
    if written.proved:
        return "proved"
    return "no-balance" if written.lines_proved and not written.difference else "differing"


def _months_between(first: dt.date, last: dt.date) -> list[dt.date]:
    numbers = range(12 * first.year + first.month - 1, 12 * last.year + last.month)
    return [dt.date(number // 12, number % 12 + 1, 1) for number in numbers]
