"""A small household's books, and the reviewer's two halves run over a real draft and a real load."""

import datetime as dt
from decimal import Decimal
from textwrap import dedent

from ledger_agents.checks.run import screen
from ledger_agents.checks.trial import verify
from ledger_agents.domain.entries import Posting, Transaction
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.statement import Line
from ledger_agents.ledger.draft import draft_of
from ledger_agents.ledger.load import load_books
from ledger_agents.ledger.parse_proposal import parse_proposal
from ledger_agents.ledger.source_text import LedgerText
from ledger_agents.rules_file.parse import parse_rules
from tests.support import books_from

TODAY = dt.date(2023, 6, 20)
CHART = """
2022-01-01 open Assets:Giro EUR
2022-01-01 open Assets:Reserve EUR
2022-01-01 open Assets:Purse
2022-01-01 open Assets:Abroad
2022-01-01 open Assets:Depot "FIFO"
2022-01-01 open Liabilities:Visa EUR
2022-01-01 open Equity:Opening-Balances
2022-01-01 open Equity:Drawings
2022-01-01 open Income:Wages
2022-01-01 open Income:Gains
2022-01-01 open Expenses:Food
2022-01-01 open Expenses:Food:Bakery
2022-01-01 open Expenses:Food:Market
2022-01-01 open Expenses:Flat
2022-01-01 open Expenses:Books
2022-01-01 open Expenses:Uncategorized
2022-01-01 open Expenses:Choir
2023-03-31 close Expenses:Choir
2023-07-01 open Expenses:Allotment
"""


def entry(date, payee, amount, account="Expenses:Food:Market", source="Liabilities:Visa", more=""):
    """A payment of `amount` from `source`, with its other leg elided. A date without a year is in 2023."""
    date = date if len(date) > len("06-01") else f"2023-{date}"
    amount = amount if " " in amount else f"{amount} EUR"
    return f'\n{date} * "{payee}" ""\n{more}  {account}  {amount}\n  {source}\n'


BOOKS = CHART + entry("01-01", "Start", "3000.00", "Assets:Giro", "Equity:Opening-Balances")
for month, market in enumerate(["52.18", "67.40", "44.95", "71.03", "58.66"], 1):
    BOOKS += entry(f"0{month}-02", "Lindenhof Lettings", "860.00", "Expenses:Flat", "Assets:Giro")
    BOOKS += entry(f"0{month}-09", "Quayside Market", market)
    BOOKS += entry(f"0{month}-12", "Crumb", f"3.{month}0", "Expenses:Food:Bakery")
    BOOKS += entry(f"0{month}-25", "Tramways Ltd", "-2150.00", "Income:Wages", "Assets:Giro")
GIRO = Decimal("9450.00")  # its balance from 2023-05-26 on


def rules_from(text=""):
    return parse_rules("ledger-agents.yaml", dedent(text))


def _load_over(books, overlay):
    return load_books(books.main, {**books.files, **overlay})


def trial(books, changes):
    draft, failed = draft_of(changes, LedgerText(books))
    assert not failed
    return _load_over(books, {edit.path: edit.after for edit in draft.edits})


def review(proposals, books, rules=""):
    """The findings on each proposal that has any."""
    changes = [change.replace(owners=(p.id,)) for p in proposals for change in p.changes]
    screened = screen(proposals, books, rules_from(rules), TODAY)
    verified = verify(changes, books, trial(books, changes), rules_from(rules))
    found = {p.id: screened[p.id] + verified.get(p.id, []) for p in proposals}
    return {name: findings for name, findings in found.items() if findings}


def findings_on(text, add="", rules="", base=BOOKS):
    books = books_from(base + dedent(add))
    changes, faults = parse_proposal(text, LedgerText(books), _load_over)
    return review([Proposal("text", "text", (), changes, "", findings=faults)], books, rules).get("text", [])


def verdicts_on(text, add="", rules="", base=BOOKS):
    return verdicts(findings_on(text, add, rules, base))


def verdicts(findings):
    return {finding.rule: finding.verdict for finding in findings}


def bank_line(name, date, amount, account="Expenses:Food:Market", source="Assets:Giro", **fields):
    """A proposal to book a payment that is on a statement."""
    line = Line(dt.date.fromisoformat(f"2023-{date}"), -Decimal(amount), "EUR", "QUAYSIDE MARKET 7", source)
    postings = Posting(source, line.amount, "EUR", (line.mark(),)), Posting(account, -line.amount, "EUR")
    new = Transaction(line.date, "*", "Quayside Market", "", postings)
    return Proposal(name, "new", (line,), (Change(None, new),), "", **fields)


def cleared(written, amount=None, account=None):
    """A proposal to mark an entry's last leg as cleared, perhaps at another amount or with another far account."""
    far, own = written.postings
    line = Line(written.date, -Decimal(amount) if amount else own.number, "EUR", "AS THE BANK HAS IT", own.account)
    far = far.replace(number=-line.amount, account=account or far.account)
    after = written.replace(flag="*", postings=(far, own.replace(number=line.amount, marks=(line.mark(),))))
    return Proposal("cleared", "amend" if amount else "match", (line,), (Change(written, after),), "")
