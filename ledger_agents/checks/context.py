"""What a check is handed: one proposed change, and the indexes of the ledger that a whole batch shares."""

import datetime as dt
from collections.abc import Sequence
from functools import cache

from ledger_agents.checks.authorship import typed_parts
from ledger_agents.checks.chart import ChartOfAccounts
from ledger_agents.checks.duplicates import DuplicateCheck
from ledger_agents.checks.limits import Limits
from ledger_agents.checks.locked_period import figures
from ledger_agents.checks.typed_entries import TypedEntries
from ledger_agents.checks.unusual_account import AccountCheck
from ledger_agents.checks.unusual_date import DateCheck
from ledger_agents.checks.usual import Usual
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Directive, Transaction
from ledger_agents.domain.proposal import Change, Part, Proposal
from ledger_agents.domain.rules import Rules


class Context:
    def __init__(self, proposals: Sequence[Proposal], books: Books, rules: Rules, today: dt.date) -> None:
        self.books, self.rules, self.today = books, rules, today
        history = Usual(books)
        self.limits = Limits(books, rules)
        self.accounts = AccountCheck(history, rules)
        self.dates = cache(lambda typed: DateCheck(history, (entry.date for entry in typed.transactions), today, rules))
        self._chart = ChartOfAccounts(books)
        self._duplicates = DuplicateCheck(history, rules.thresholds)
        # The lines of typed statements are one author's text, however many proposals they make.
        self._typed_lines = self._typed_entries([p for p in proposals if p.lines and "amounts" in typed_parts(p)])
        # Texts that are written in one commit must not repeat each other.
        self._typed_texts = self._typed_entries([proposal for proposal in proposals if proposal.is_text])

    def changes_of(self, proposal: Proposal) -> list["ProposedChange"]:
        proposed = [change.after for change in proposal.changes if isinstance(change.after, Directive)]
        chart = ChartOfAccounts(self.books, proposed) if proposed else self._chart
        typed = (
            self._typed_lines
            if proposal.lines
            else self._typed_texts
            if proposal.is_text
            else self._typed_entries([proposal])
        )
        return [ProposedChange(change, proposal, self, chart, typed) for change in proposal.changes]

    def _typed_entries(self, proposals: Sequence[Proposal]) -> TypedEntries:
        added = [change.entry for proposal in proposals for change in proposal.changes if not change.before]
        return TypedEntries(self._duplicates, self.limits, added)


class ProposedChange:
    def __init__(
        self, edit: Change, proposal: Proposal, context: Context, chart: ChartOfAccounts, typed: TypedEntries
    ) -> None:
        self.edit, self.proposal, self.context = edit, proposal, context
        self.chart = chart  # with the accounts that the proposal opens and closes
        self.typed = typed  # the entries that the same author typed along with this one
        self.entry, self.is_new = edit.entry, not edit.before
        self.before = edit.before if isinstance(edit.before, Transaction) else None  # None if new, or a directive
        self.after = edit.after if isinstance(edit.after, Transaction) else None  # None if removed, or a directive

    def has_typed(self, part: Part) -> bool:
        """Returns whether an author typed this part. An amendment that keeps its figures has no typed figures."""
        if part not in typed_parts(self.proposal):
            return False
        if not self.before or not isinstance(self.entry, Transaction):
            return True
        return list(map(figures, self.before.postings)) != list(map(figures, self.entry.postings))

    def chooses(self, account: str) -> bool:
        """Returns whether the account is a choice. A line's own is a fact, and a sure one is the user's habit."""
        proposal = self.proposal
        is_habit = proposal.sure and not proposal.edited_by and account != self.context.rules.placeholder
        return not (is_habit or proposal.is_opening or any(line.account == account for line in proposal.lines))
