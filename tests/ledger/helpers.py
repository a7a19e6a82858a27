import datetime as dt
from decimal import Decimal
from textwrap import dedent

from ledger_agents.domain.entries import Mark, Posting, Transaction
from ledger_agents.domain.proposal import Change
from ledger_agents.ledger.draft import draft_of
from ledger_agents.ledger.load import load_books
from ledger_agents.ledger.source_text import LedgerText

CHART = """\
2024-01-01 open Assets:Bank
2024-01-01 open Liabilities:Card
2024-01-01 open Expenses:Food
2024-01-01 open Expenses:Fuel
"""


def lay_out(folder, files):
    """Loads `main.beancount` from the files, which are text or exact bytes."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
    return load_books(str(folder / "main.beancount"))


def purchase(date, amount="4.50", payee="Juniper", account="Assets:Bank", other="Expenses:Food", text=None):
    day = dt.date.fromisoformat(date)
    marks = () if text is None else (Mark(day, text),)
    postings = (Posting(account, -Decimal(amount), "USD", marks), Posting(other, Decimal(amount), "USD"))
    return Change(None, Transaction(day, "*", payee, "", postings))


def with_posting(entry, index, **changes):
    postings = list(entry.postings)
    postings[index] = postings[index].replace(**changes)
    return entry.replace(postings=tuple(postings))


def drafted(books, *changes):
    draft, failed = draft_of(changes, LedgerText(books))
    assert not failed
    return draft


def overlay_of(draft):
    return {edit.path: edit.after for edit in draft.edits}


def written(books, *changes):
    """Each edited file's new text by name, after checking that Beancount reads back what was meant."""
    draft = drafted(books, *changes)
    after = load_books(books.main, overlay_of(draft))
    assert len(after.errors) <= len(books.errors), after.errors
    contents = [entry.content() for entry in after.entries()]
    assert all(change.after.content() in contents for change in changes if change.after)
    folder = books.main.removesuffix("main.beancount")
    return {edit.path.removeprefix(folder): edit.after.decode(errors="replace") for edit in draft.edits}
