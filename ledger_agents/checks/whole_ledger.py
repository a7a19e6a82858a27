"""Runs the checks over the entries that a ledger already has."""

import datetime as dt
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

import msgspec

from ledger_agents.checks import assertions, load_errors, min_balance, validity
from ledger_agents.checks.chart import ChartOfAccounts
from ledger_agents.checks.documents import check_documents
from ledger_agents.checks.duplicates import DuplicateCheck
from ledger_agents.checks.levels import about, graded
from ledger_agents.checks.limits import Limits
from ledger_agents.checks.proof.marked_twice import marked_twice
from ledger_agents.checks.side_effects import is_padding
from ledger_agents.checks.typed_entries import TypedEntries
from ledger_agents.checks.unusual_account import AccountCheck, check_effect
from ledger_agents.checks.unusual_date import check_future
from ledger_agents.checks.usual import DATE, Usual
from ledger_agents.domain.books import Books
from ledger_agents.domain.entries import Transaction
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.rules import Rules
from ledger_agents.rules_file.load import complete

RECENT = dt.timedelta(31)


def check_books(books: Books, rules: Rules, today: dt.date, since: dt.date | None = None) -> list[Finding]:
    """Returns the errors and the broken chart rules from `since` on, and the slips in the latest entries."""
    rules = complete(rules)
    first = since or dt.date.min
    entries = books.transactions[bisect_left(books.transactions, first, key=DATE) :]
    limits = Limits(books, rules)
    findings = [
        *_errors(books),
        *(f for entry in entries for f in about(entry, _in_itself(entry, books, limits, today, rules))),
        *(f for pad in books.generated if is_padding(pad) and pad.date >= first for f in about(pad, limits.check(pad))),
        *marked_twice(books, first),
        *min_balance.check_books(books, rules, first),
        *(finding for account in limits.misspelt for finding in limits.check_spelling(account)),
    ]
    if latest := Usual(books).latest(today):
        findings += _recent(books, rules, since or max(latest, dt.date.min + RECENT) - RECENT)
    return graded(findings, rules)


def _errors(books: Books) -> Iterator[Finding]:
    yield from (assertions.broken(*failure) for failure in assertions.failures(books).values())
    places = load_errors.by_place([*books.transactions, *books.directives]) if books.errors else {}
    chart = ChartOfAccounts(books)
    for error in (error for error in books.errors if not error.excess):
        if entry := places.get((error.file, error.line)):
            yield from about(entry, load_errors.explain(error, entry, chart))
        else:
            yield replace(load_errors.finding_of(error), entry=f"{error.file}:{error.line}" if error.line else "")


def _in_itself(entry: Transaction, books: Books, limits: Limits, today: dt.date, rules: Rules) -> Iterator[Finding]:
    yield from validity.forged_location(validity.metadata(entry))
    yield from validity.check_sum(entry, books)
    yield from limits.check(entry)
    yield from check_documents(entry, entry.meta, books)
    yield from check_future(entry, today, rules)


def _recent(books: Books, rules: Rules, since: dt.date) -> Iterator[Finding]:
    """Checks the entries from `since` on as if they were typed today, against the entries before them."""
    split = bisect_left(books.transactions, since, key=DATE)
    history = Usual(msgspec.structs.replace(books, transactions=books.transactions[:split]))
    accounts = AccountCheck(history, rules)
    typed = TypedEntries(DuplicateCheck(history, rules.thresholds), Limits(books, rules), books.transactions[split:])
    for entry in books.transactions[split:]:
        findings = [finding for posting in entry.postings for finding in accounts.check(posting.account, entry)]
        repeats = list(typed.check_occurrence(entry))  # of every entry, since a typed one may repeat a cleared one
        if not any(posting.marks for posting in entry.postings):
            findings += [*repeats, *typed.check_amounts(entry), *typed.amounts.check_accounts(entry)]
            findings += [*typed.currencies.check(entry), *check_effect(entry)]
        yield from about(entry, findings)
