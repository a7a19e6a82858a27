"""Read-only queries on a ledger: its accounts with their balances, and a search of its transactions."""

import datetime as dt
from collections import defaultdict
from decimal import Decimal
from fnmatch import fnmatchcase
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from ledger_agents.domain.books import Kind
from ledger_agents.domain.entries import Transaction, within
from ledger_agents.history.open_items import OpenItems
from ledger_agents.service.schemas import Amount, Document, EntryDocument
from ledger_agents.service.workspace import Ledger


class AccountDocument(Document):
    name: str
    kind: Kind | None
    opened: dt.date
    closed: dt.date | None
    currencies: tuple[str, ...] = Field(description="Empty if it takes any.")
    postable: bool = Field(description="False where the ledger's rules keep postings out.")
    balances: dict[str, Amount] = Field(description="By currency, without its sub-accounts.")


class Chart(Document):
    operating_currencies: tuple[str, ...]
    accounts: list[AccountDocument]
    total: int


def is_meant(account: str, wanted: str) -> bool:
    """Whether the account is `wanted`, is a sub-account of it, or matches it as a glob, in any letter case."""
    account, wanted = account.casefold(), wanted.strip().casefold()
    return not wanted or within(account, wanted) or fnmatchcase(account, wanted)


def chart(
    ledger: Ledger, account: str = "", on: dt.date | None = None, offset: int = 0, limit: int | None = None
) -> Chart:
    """Returns a page of accounts, with their balances at the end of the day `on` or after the last entry."""
    books, rules = ledger.books(), ledger.rules()
    found = [each for name, each in books.accounts.items() if is_meant(name, account)]
    page = [
        AccountDocument(
            name=each.name,
            kind=books.kind_of(each.name),
            opened=each.opened,
            closed=each.closed,
            currencies=each.currencies,
            postable=rules.postable(each.name),
            balances=books.closing_balances(each.name, on or dt.date.max),
        )
        for each in found[offset:][:limit]
    ]
    return Chart(operating_currencies=books.options.operating_currencies, accounts=page, total=len(found))


class EntrySearch(BaseModel):
    """A transaction must pass every test that is given."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    text: str = Field("", max_length=200, description="Words in its payee, narration, tags, metadata or bank text.")
    account: str = Field("", max_length=200, description="An account with its sub-accounts, or a glob.")
    amount: Decimal | None = Field(None, max_digits=24, description="Of any posting, with either sign.")
    since: dt.date | None = Field(None, description="The first day.")
    until: dt.date | None = Field(None, description="The last day.")
    only: Literal["unpaid", "uncleared"] | None = Field(
        default=None,
        description="`unpaid`: it has an open item. `uncleared`: no bank has shown its posting on `account`.",
    )


class OpenItemDocument(Document):
    account: str
    amount: Amount = Field(description="What is left. Positive if it is owed to you.")
    currency: str
    is_balance: bool = Field(description="The account is paid as a whole, and this is its latest entry.")


class WrittenEntry(EntryDocument):
    open_items: list[OpenItemDocument] = Field(description="What is still unpaid of this invoice, bill or outlay.")


class EntryPage(Document):
    entries: list[WrittenEntry] = Field(description="Newest first.")
    total: int


def search_entries(ledger: Ledger, search: EntrySearch, offset: int, limit: int) -> EntryPage:
    books = ledger.books()
    since, until = search.since or dt.date.min, search.until or dt.date.max
    found = [entry for entry in reversed(books.transactions) if since <= entry.date <= until]
    if search.account:
        accounts = {name for name in books.postings if is_meant(name, search.account)}
        found = [entry for entry in found if any(posting.account in accounts for posting in entry.postings)]
    if search.amount is not None:
        amounts = (search.amount, search.amount.copy_negate())
        found = [entry for entry in found if any(posting.number in amounts for posting in entry.postings)]
    if words := search.text.casefold().split():
        found = [entry for entry in found if all(map(_wording(entry).__contains__, words))]
    unpaid: dict[tuple[str, int], list[OpenItemDocument]] = defaultdict(list)
    for item in OpenItems(books):
        unpaid[item.entry.file, item.entry.line].append(OpenItemDocument.model_validate(item, from_attributes=True))
    if search.only == "unpaid":
        found = [entry for entry in found if (entry.file, entry.line) in unpaid]
    if search.only == "uncleared":
        banks = {name for name in books.postings if books.is_own(name) and is_meant(name, search.account)}
        found = [entry for entry in found if any(p.account in banks and p.uncleared for p in entry.postings)]
    page = [
        WrittenEntry(**dict(EntryDocument.of(e)), open_items=unpaid[e.file, e.line])
        for e in found[offset : offset + limit]
    ]
    return EntryPage(entries=page, total=len(found))


def _wording(entry: Transaction) -> str:
    texts = [entry.payee, entry.narration, *(f"#{tag}" for tag in entry.tags), *(f"^{link}" for link in entry.links)]
    texts += [value for meta in (entry.meta, *(posting.meta for posting in entry.postings)) for _, value in meta]
    texts += [mark.text for posting in entry.postings for mark in posting.marks]
    return " ".join(texts).casefold()


def statement_accounts(ledger: Ledger) -> list[str]:
    """Returns the open accounts that a bank could send a statement for."""
    books = ledger.books()
    return [name for name, account in books.accounts.items() if books.is_own(name) and not account.closed]
