"""Judges proposals on all that can be known without a trial load."""

import datetime as dt
from collections.abc import Iterator, Sequence, Set
from functools import cache

from ledger_agents.checks import directives, validity
from ledger_agents.checks import unusual_account as placement
from ledger_agents.checks.authorship import typed_metadata, typed_parts, typed_strings
from ledger_agents.checks.duplicates import Duplicates
from ledger_agents.checks.levels import about, graded, hold
from ledger_agents.checks.limits import Limits, check_lock, figures, only_clears
from ledger_agents.checks.typed_entries import Typed
from ledger_agents.checks.usual import Usual
from ledger_agents.checks.validity import Chart
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Directive, Entry, Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Change, Part, Proposal
from ledger_agents.domain.rules import Rules
from ledger_agents.rules_file.load import complete

REVISABLE = frozenset({"closed-account", "not-yet-open", "unknown-account", "wrong-currency", "not-postable"})
"""The rules that the reconciler may answer with another account. Their findings name the account at fault."""

_NO_ACCOUNT = Finding("no-account", "hold", "There is no suggestion for the other account.", "Choose an account.")
_TYPED_STATEMENT = Finding(
    "typed-statement",
    "hold",
    "An assistant typed this line, so it is not the bank's word.",
    "Compare it with the bank's statement and approve it, or hand in the bank's own file.",
)
_OPENING = hold("opening-balance", "It books an opening balance.", "Approve it if the account had that balance.")


def screen(proposals: Sequence[Proposal], books: Books, rules: Rules, today: dt.date) -> dict[str, list[Finding]]:
    """Every finding on every proposal, by its id."""
    screener = Screener(proposals, books, complete(rules), today)
    return {proposal.id: graded(screener.check(proposal), screener.rules) for proposal in proposals}


class Screener:
    def __init__(self, proposals: Sequence[Proposal], books: Books, rules: Rules, today: dt.date) -> None:
        self.books = books
        self.rules = rules
        self.today = today
        self.chart = Chart(books)
        self.limits = Limits(books, rules)
        self.history = Usual(books)
        self.accounts = placement.Accounts(self.history, rules)
        self.duplicates = Duplicates(self.history, rules.thresholds)
        self._period = cache(
            lambda typed: placement.Period(self.history, (entry.date for entry in typed.transactions), today, rules)
        )
        # The lines of typed statements are one author's text, however many proposals they make.
        self.typed_lines = self._judge_of([p for p in proposals if p.lines and "amounts" in typed_parts(p)])

    def _judge_of(self, proposals: Sequence[Proposal]) -> Typed:
        added = [change.entry for proposal in proposals for change in proposal.changes if not change.before]
        return Typed(self.duplicates, self.limits, added)

    def check(self, proposal: Proposal) -> Iterator[Finding]:
        yield from proposal.doubts
        if any(line.typed for line in proposal.lines):
            yield _TYPED_STATEMENT
        if proposal.needs_account:
            yield _NO_ACCOUNT
            return
        if proposal.is_opening and all(found.rule != _OPENING.rule for found in proposal.doubts):
            yield _OPENING
        proposed = [change.after for change in proposal.changes if isinstance(change.after, Directive)]
        chart = Chart(self.books, proposed) if proposed else self.chart
        for change in proposal.changes:
            if not (change.before and change.after and only_clears(change.before, change.after)):
                yield from about(change.before or change.entry, self._change(change, proposal, chart))
        if parts := typed_parts(proposal):
            typed = self.typed_lines if proposal.lines else self._judge_of([proposal])
            for change in proposal.changes:
                yield from about(change.before or change.entry, self._typed(change, parts, proposal, typed, chart))

    def _change(self, change: Change, proposal: Proposal, chart: Chart) -> Iterator[Finding]:
        """What holds for every change. An amendment answers only for what it changes."""
        entry = change.entry
        yield from check_lock(entry, self.rules)
        if not change.after:
            return
        yield from validity.forged_location(typed_metadata(change))
        if not change.before:
            yield from placement.check_future(entry, self.today, self.rules)
        if isinstance(entry, Directive):
            yield from directives.check_accounts(entry, chart)
            return
        was = change.before if isinstance(change.before, Transaction) else None
        if not was or validity.residual(was) != validity.residual(entry):
            yield from validity.check_sum(entry, self.books)
        yield from self.limits.check(entry, was)
        old = was.postings if was else ()
        for leg in entry.postings:
            if not any(figures(leg) == figures(posting) for posting in old):
                yield from chart.check_use(leg.account, entry.date, leg.currency)
                yield from self.limits.check_spelling(leg.account)
            if not any(leg.account == posting.account for posting in old) and self._is_choice(leg.account, proposal):
                yield from self.accounts.check(leg.account, entry)
        if not was and all(line.amount for line in proposal.lines):
            yield from placement.check_effect(entry)

    def _is_choice(self, account: str, proposal: Proposal) -> bool:
        """A bank line's own account is a fact, and a sure choice rests on the user's own rule or habit."""
        settled = proposal.sure and not proposal.edited_by and account != self.rules.placeholder
        return not (settled or proposal.is_opening or any(line.account == account for line in proposal.lines))

    def _typed(
        self, change: Change, parts: Set[Part], proposal: Proposal, typed: Typed, chart: Chart
    ) -> Iterator[Finding]:
        """Checks each typed part for the slips that an author can make in it."""
        entry = change.entry
        yield from directives.check_wording(change.text, typed_strings(change, proposal), typed_metadata(change))
        if not proposal.lines:
            yield from directives.check_marks(entry)
        if "occurrence" in parts and not change.before:
            yield from typed.check_occurrence(entry)
        if change.before and _same_figures(change.before, entry):
            return
        if "amounts" in parts:
            yield from typed.check_amounts(entry)
        if isinstance(entry, Directive):
            yield from directives.check_kind(entry, chart)
            return
        if "shares" in parts:
            yield from typed.currencies.check(entry)
        if "accounts" in parts:
            yield from typed.amounts.check_accounts(entry)
        if "date" in parts and not change.before:
            yield from self._period(typed).check(entry.date)


def _same_figures(was: Entry, entry: Entry) -> bool:
    if not isinstance(was, Transaction) or not isinstance(entry, Transaction):
        return False
    return list(map(figures, was.postings)) == list(map(figures, entry.postings))
