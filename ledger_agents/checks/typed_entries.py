"""Checks one author's typed entries for the slips that a person, script or model makes, and a bank does not."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache, cached_property

from ledger_agents.checks.duplicates import DuplicateCheck, exact_key, repeat_of
from ledger_agents.checks.limits import Limits
from ledger_agents.checks.swapped_sign import SignCheck
from ledger_agents.checks.unusual_amount import AmountCheck
from ledger_agents.checks.unusual_currency import CurrencyCheck
from ledger_agents.checks.unusual_total import TotalCheck
from ledger_agents.domain.entries import Directive, Entry, Price, Transaction
from ledger_agents.domain.findings import Finding


class TypedEntries:
    """Checks the entries in turn, against the ledger's past and against each other."""

    def __init__(self, duplicates: DuplicateCheck, limits: Limits, entries: Sequence[Entry]) -> None:
        history, thresholds = duplicates.history, duplicates.thresholds
        self.duplicates, self.limits = duplicates, limits
        self.transactions = [entry for entry in entries if isinstance(entry, Transaction)]
        self.signs = SignCheck(history, thresholds, self.transactions)
        self.amounts = AmountCheck(history, thresholds)
        self._by_itself = cache(lambda entry: list(self.amounts.check(entry)))
        self.currencies = CurrencyCheck(history, thresholds)
        self.seen: dict[Hashable, Entry] = {}
        self.latest: dict[Hashable, Transaction] = {}  # by payee and postings

    @cached_property
    def totals(self) -> TotalCheck:
        """Returns the check of totals. It leaves out entries that are held alone, lest they get the others held."""
        return TotalCheck(self.amounts, self.limits, [e for e in self.transactions if not self._by_itself(e)])

    def check_occurrence(self, entry: Entry) -> Iterator[Finding]:
        twin = self.seen.get(exact_key(entry))
        self.seen.setdefault(exact_key(entry), entry)
        if isinstance(entry, Directive):
            twin = twin or self.duplicates.directives.get(exact_key(entry))
        if twin:
            yield repeat_of(twin)
        elif isinstance(entry, Transaction):
            yield from self.duplicates.check(entry, self._equal_above(entry))

    def check_amounts(self, entry: Entry) -> Iterator[Finding]:
        if isinstance(entry, Transaction):
            yield from self.signs.check(entry)
            yield from self._by_itself(entry) or self.totals.check(entry)
        elif isinstance(entry, Price):
            yield from self.currencies.check_price(entry.date, entry.currency, entry.amount)

    def _equal_above(self, entry: Transaction) -> Transaction | None:
        key = (
            self.duplicates.history.name(entry),
            frozenset((posting.account, posting.number) for posting in entry.postings),
        )
        above, self.latest[key] = self.latest.get(key), entry
        return above
