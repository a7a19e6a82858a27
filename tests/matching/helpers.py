"""A ledger on which statements are planned and written, with a categoriser that guesses one account for everything."""

import datetime as dt
from decimal import Decimal
from textwrap import dedent

from ledger_agents.domain.entries import Balance, Posting, Transaction
from ledger_agents.domain.proposal import Change, Proposal, Suggestion
from ledger_agents.domain.rebase import rebase
from ledger_agents.domain.rules import Rules
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.ledger.draft import draft_of
from ledger_agents.ledger.source_text import LedgerText
from ledger_agents.matching.deduplicate import Decided, deduplicate
from ledger_agents.matching.match import plan
from ledger_agents.reconciliation.assertions import assertion_changes
from ledger_agents.reconciliation.report import reconciliations
from tests.support import books_from

GIRO, RESERVE, VISA, GUESS = "Assets:Giro", "Assets:Reserve", "Liabilities:Visa", "Expenses:Sundry"
CHART = "".join(
    f"2020-01-01 open {account}\n"
    for account in (
        *(GIRO, RESERVE, VISA, GUESS, "Assets:Underway", "Assets:Zurich", "Equity:Opening-Balances", "Income:Work"),
        *("Expenses:Food", "Expenses:Restaurants", "Expenses:Home", "Expenses:Car", "Expenses:Travel"),
    )
)


def day(text):
    """A day of 2026, as MM-DD."""
    return dt.date.fromisoformat(f"2026-{text}")


def line(row, account=GIRO, currency="EUR", **fields):
    """From "MM-DD AMOUNT TEXT"."""
    date, amount, text = row.split(maxsplit=2)
    return Line(day(date), Decimal(amount), currency, text, account, **fields)


def statement(*rows, account=GIRO, currency="EUR", closing=None, file="statement.csv", **fields):
    lines = tuple(
        line(row, account, currency) if isinstance(row, str) else row.replace(account=account, currency=currency)
        for row in rows
    )
    return Statement(file, account, currency, lines, closing_balance=closing and Decimal(closing), **fields)


def entry(row, other="Expenses:Food", account=GIRO, *, cleared=None, text="", narration="", flag="*"):
    """From "MM-DD AMOUNT PAYEE". With `cleared`, it has a mark of that day."""
    date, amount, payee = row.split(maxsplit=2)
    mark = f'    date: {day(cleared)}\n    source_desc: "{text or payee.upper()}"\n' if cleared else ""
    return f'\n{day(date)} {flag} "{payee}" "{narration}"\n  {account}  {amount} EUR\n{mark}  {other}\n'


def opening(amount, account=GIRO):
    return entry(f"01-01 {amount} Opening", "Equity:Opening-Balances", account)


class SampleLedger:
    def __init__(self, *texts, chart=CHART, known=(), **rules):
        """`known` maps a word in a bank's text to an account that the categoriser is sure of."""
        self.text = chart + "".join(map(dedent, texts))
        self.rules, self.known = Rules(**rules), dict(known)
        self.books = books_from(self.text)

    def type_in(self, text):
        self.retype(self.text + text)

    def retype(self, text):
        self.text, self.books = text, books_from(text)

    def fresh(self, line):
        account = next((account for word, account in self.known.items() if word in line.description), None)
        legs = (
            Posting(line.account, line.amount, line.currency, (line.mark(),)),
            Posting(account or GUESS, -line.amount, line.currency),
        )
        change = Change(None, Transaction(line.date, "*" if account else "!", "", line.description, legs))
        suggestions = (Suggestion(account, 1.0),) if account else ()
        return Proposal(line.key, "new", (line,), (change,), "New", sure=bool(account), suggestions=suggestions)

    def plan(self, *statements, edited=(), rejected=()):
        self.statement_lines = deduplicate(statements, self.books, Decided(rejected))
        covered = {line.key for proposal in edited for line in proposal.lines}
        fresh = [self.fresh(line) for line in self.statement_lines.open if line.key not in covered]
        self.proposals = plan(self.statement_lines, fresh, self.books, self.rules, edited)
        keys = sorted(line.key for proposal in self.proposals for line in proposal.lines)
        assert keys == sorted(proposal.id for proposal in fresh)
        return self.proposals

    def actions(self, *statements):
        return [proposal.action for proposal in self.plan(*statements)]

    def report(self, *statements, **options):
        self.plan(*statements, **options)
        return reconciliations(self.statement_lines, self.books, self.proposals)[0]

    def write(self, proposals):
        resolved = rebase(proposals, self.books)
        upkeep = assertion_changes(self.statement_lines, self.books, proposals, self.rules)
        draft, failed = draft_of([*resolved.changes, *upkeep], LedgerText(self.books))
        assert not resolved.lost and not failed
        for edit in draft.edits:
            self.retype(edit.after.decode())
        assert not self.books.errors

    def run(self, *statements):
        """Plans and writes, and checks that doing it again would change nothing."""
        proposals = self.plan(*statements)
        self.write(proposals)
        assert self.plan(*statements) == []
        assert assertion_changes(self.statement_lines, self.books, (), self.rules) == []
        return proposals

    def balance(self, account, currency="EUR"):
        return self.books.balance(account, currency, dt.date.max)

    def assertions(self):
        return [(f"{d.date:%m-%d}", d.account, str(d.amount.number)) for d in self.books.of_kind(Balance)]
