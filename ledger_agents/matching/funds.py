"""Matches the lines of accounts that are kept as funds, and blocks them if statements contradict the ledger."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ledger_agents.domain.books import Books
from ledger_agents.domain.days import shifted
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.funds import declared, find_bank_account, reported, sub_accounts
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Line, period_of
from ledger_agents.history.combined_funds import Combined
from ledger_agents.history.fund_habits import FundHabits
from ledger_agents.history.text import folded
from ledger_agents.matching.bank_balances import closing_balance, opening_balance
from ledger_agents.matching.constants import FUND_EVIDENCE_DAYS
from ledger_agents.matching.deduplicate import AccountCurrency, StatementLines
from ledger_agents.matching.match import plan
from ledger_agents.matching.uncleared import PostingRef

RULE = "fund-or-account"
_MOVE = re.compile(r"tran?sf|xfer|\btfr\b|umbuch|ubertrag|traspaso|giroconto|virement interne")


def plan_with_funds(
    statement_lines: StatementLines,
    new_entries: Sequence[Proposal],
    books: Books,
    rules: Rules,
    edited: Sequence[Proposal] = (),
) -> list[Proposal]:
    """Runs `plan` on books in which each account and its funds are combined.

    A new entry that matching leaves alone keeps the funds that it came with.
    """
    combined = Combined(books, (account for account, _ in statement_lines.by_account))
    if not combined.funded:
        return plan(statement_lines, new_entries, books, rules, edited)
    offered, habits = list(map(combined.proposal, new_entries)), FundHabits(combined)
    kept = {
        (seen.id, seen.new_entry.postings): written.new_entry.postings
        for seen, written in zip(offered, new_entries, strict=True)
        if seen.new_entry and written.new_entry
    }
    return [
        proposal.with_entry(entry.replace(postings=postings))
        if (entry := proposal.new_entry) and (postings := kept.get((proposal.id, entry.postings)))
        else habits.placed(proposal)
        for proposal in plan(statement_lines, offered, combined.books, rules, list(map(combined.proposal, edited)))
    ]


def with_fund_findings(proposals: list[Proposal], statement_lines: StatementLines, books: Books) -> list[Proposal]:
    """Adds a blocking finding to an account's proposals while it is unclear which sub-accounts are funds."""
    found = {
        account_currency[0]: finding
        for account_currency in statement_lines.by_account
        if (finding := next(_findings(statement_lines, account_currency, books), None))
    }
    if not found:
        return proposals
    banks = Combined(books, found).banks

    def findings(proposal: Proposal) -> list[Finding]:
        accounts = [line.account for line in proposal.lines]
        if proposal.is_opening and proposal.new_entry:
            accounts = [banks.get(posting.account, posting.account) for posting in proposal.new_entry.postings]
        return [found[account] for account in dict.fromkeys(accounts) if account in found]

    return [proposal.replace(findings=(*proposal.findings, *findings(proposal))) for proposal in proposals]


def _findings(statement_lines: StatementLines, account_currency: AccountCurrency, books: Books) -> Iterator[Finding]:
    account = account_currency[0]
    parents = [
        find_bank_account(books, account),
        *(a for a, _ in statement_lines.by_account if account in books.funds_of(a)),
    ]
    for parent in (parent for parent in parents if parent != account):
        remedy = f"Give the statement to {parent}. If {account} has its own, add `fund: FALSE` below its `open`."
        yield Finding(RULE, "block", f"{account} is a fund of {parent}.", remedy, account=account)
    unsaid = [name for name in sub_accounts(books, account) if declared(books, account, name) is None]
    with_statements = {name for name, _ in statement_lines.by_account} | books.reconciled_accounts
    funds = [name for name in unsaid if name in books.funds_of(account)]
    apart = [name for name in unsaid if name in books.postings and name not in {*funds, *with_statements}]
    evidence = _FundEvidence(statement_lines, account_currency, books)
    for name, why in [*evidence.against_funds(funds), *evidence.for_funds(apart)]:
        message = f"The ledger does not show whether statements for {account} cover {name}: {why}."
        remedy = f"Below the `open` of {name}, add `fund: TRUE` if they do, or `fund: FALSE` if it has its own."
        yield Finding(RULE, "block", message, remedy, account=account)


class _FundEvidence:
    """Finds signs in an account's statements that the ledger misleads about which sub-accounts are funds."""

    def __init__(self, statement_lines: StatementLines, account_currency: AccountCurrency, books: Books) -> None:
        self.statement_lines, self.account_currency, self.books = statement_lines, account_currency, books
        self.account, self.currency = account_currency

    def against_funds(self, funds: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Yields each supposed fund that seems to have statements of its own, with the reason."""
        if not funds:
            return
        for stated, held, theirs in self._unexplained_balances(funds):
            for name, number in theirs.items():
                if stated in (held - number, number):
                    yield name, f"the bank's balance of {stated:f} leaves out a part of the account"
        covered = {(id(entry), index) for entry, index in self.books.bank_postings(self.account)}
        for name in funds:
            moves = [ref for ref in self.books.postings.get(name, ()) if (id(ref[0]), ref[1]) not in covered]
            # An envelope is often filled with just what is then spent, so the amount alone says nothing.
            for line in (line for line in self._lines_like(moves) if _MOVE.search(folded(line.description))):
                yield name, f'{line.date} "{line.description}" looks like a move between its parts'

    def for_funds(self, names: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Yields each supposedly separate sub-account that the statements seem to cover, with the reason."""
        if not names:
            return
        for stated, held, theirs in self._unexplained_balances(names):
            for name, number in theirs.items():
                if stated - held in (number, sum(theirs.values())) and not self._only_sets_aside(name):
                    yield name, f"the bank's balance of {stated:f} counts it in"
        for group in [*([name] for name in names), names]:
            accounts = frozenset((self.account, *group))
            entries = {id(entry): entry for name in group for entry, _ in self.books.postings[name]}
            refs = [(entry, index) for entry in entries.values() for index in reported(entry, accounts)]
            for line in self._lines_like(refs):
                yield group[0], f'{line.date} "{line.description}" looks like one of its entries'
        if not self.books.bank_postings(self.account):
            yield names[0], f"{self.account} has no postings of its own"

    def _only_sets_aside(self, name: str) -> bool:
        """Whether the sub-account only has moves with its parent, so that either reading books the same lines."""
        accounts = frozenset((self.account, name))
        return not any(reported(entry, accounts) for entry, _ in self.books.postings[name])

    def _unexplained_balances(self, names: Sequence[str]) -> Iterator[tuple[Decimal, Decimal, dict[str, Decimal]]]:
        """Yields the bank's, the books' and the sub-accounts' balances, unless any stated balance fits the books."""
        days = []
        for statement in self.statement_lines.by_account[self.account_currency]:
            first, last = period_of(statement)
            days += [(first, opening_balance(statement)), (shifted(last, 1), closing_balance(statement))]
        stated = [(day, n, self.books.bank_balance(*self.account_currency, day)) for day, n in days if n is not None]
        for day, number, held in stated if all(number != held for _, number, held in stated) else ():
            theirs = {name: self.books.balance(name, self.currency, day) for name in names}
            yield number, held, {name: its for name, its in theirs.items() if its}

    def _lines_like(self, refs: Sequence[PostingRef]) -> Iterator[Line]:
        """Yields the open lines that fit one of these postings in amount and date, and no posting of the account."""
        theirs, own = _days_by_amount(refs), _days_by_amount(self.books.bank_postings(self.account))
        for line in self.statement_lines.open:
            if (line.account, line.currency) == self.account_currency and (dates := theirs.get(line.amount)):
                day = line.date.toordinal()
                near = range(day - FUND_EVIDENCE_DAYS, day + FUND_EVIDENCE_DAYS + 1)
                if own.get(line.amount, set()).isdisjoint(near) and not dates.isdisjoint(near):
                    yield line


def _days_by_amount(refs: Sequence[PostingRef]) -> dict[Decimal, set[int]]:
    """Returns the postings' days, under each posting's amount and under the sum of those in the same entry."""
    by_entry, found = defaultdict(list), defaultdict(set)
    for entry, index in refs:
        by_entry[entry.date, entry.file, entry.line].append(entry.postings[index].number)
    for (date, *_), numbers in by_entry.items():
        for number in (*numbers, sum(numbers, Decimal(0))):
            found[number].add(date.toordinal())
    return found
