"""Runs the rules over a whole ledger."""

import datetime as dt

from pydantic import BaseModel

from ledger_agents.checks.whole_ledger import check_books
from ledger_agents.domain.findings import Finding, Verdict, verdict_of
from ledger_agents.service.conflict_copies import conflict_notes
from ledger_agents.service.workspace import Ledger


class CheckReport(BaseModel):
    verdict: Verdict
    transactions: int
    findings: list[Finding]
    notes: list[str] = []


def check_ledger(ledger: Ledger, since: dt.date | None = None) -> CheckReport:
    rules, books = ledger.rules(), ledger.books()
    findings = check_books(books, rules, dt.date.today(), since)
    notes = conflict_notes(ledger.main, books.files)
    return CheckReport(
        verdict=verdict_of(findings), transactions=len(books.transactions), findings=findings, notes=notes
    )
