"""Fetches accounts' lines and balances from Enable Banking, page by page."""

import datetime as dt
from collections.abc import Mapping
from decimal import Decimal
from typing import Literal
from urllib.parse import quote

import msgspec

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.fetch import Fetch, FetchedLine
from ledger_agents.feeds.enable_banking_api import RENEW, Api
from ledger_agents.feeds.provider import (
    CATCHES_UP,
    STALE_AFTER,
    Allowance,
    Download,
    require_amount,
    safe_text,
    stale_balance,
)
from ledger_agents.feeds.records import Feed, Problem, RemoteAccount, now

DAILY_LIMIT = 4  # fetches that a bank must allow while its customer is away
_MOST_PAGES = 500
_BOOKED_BALANCES = ("CLBD", "ITBD")  # the others count pending lines or a credit limit
_NEVER_BOOKED = ("CNCL", "RJCT")


class _Amount(msgspec.Struct):
    amount: Decimal
    currency: str

    def __post_init__(self) -> None:
        require_amount(self.amount)


class _Party(msgspec.Struct):
    name: str | None = None


class _Code(msgspec.Struct):
    description: str | None = None


class _Transaction(msgspec.Struct):
    transaction_amount: _Amount
    credit_debit_indicator: Literal["CRDT", "DBIT"]
    status: str
    entry_reference: str | None = None  # `transaction_id` may change from one request to the next
    booking_date: dt.date | None = None
    value_date: dt.date | None = None
    transaction_date: dt.date | None = None
    creditor: _Party | None = None
    debtor: _Party | None = None
    remittance_information: list[str] | None = None
    bank_transaction_code: _Code | None = None

    def __post_init__(self) -> None:
        if self.status == "BOOK" and not (self.booking_date or self.value_date or self.transaction_date):
            raise ValueError("no date")


class _Page(msgspec.Struct):
    transactions: list[_Transaction]
    continuation_key: str | None = None


class _Balance(msgspec.Struct):
    balance_amount: _Amount
    balance_type: str
    reference_date: dt.date | None = None


class _Balances(msgspec.Struct):
    balances: list[_Balance]


def download(feed: Feed, starts: Mapping[str, dt.date], allowance: Allowance) -> Download:
    if not feed.consent_ends:
        raise Refusal("no-consent", f"The feed has no consent yet. {RENEW}")
    if feed.consent_ends <= now():
        raise Refusal("access-revoked", f"The consent ended on {feed.consent_ends:%Y-%m-%d}. {RENEW}")
    result, api = Download(), Api(feed)
    if wanted := [account for account in feed.accounts if account.id in starts and account.offered]:
        allowance.spend()
    for account in wanted:
        uid = feed.secrets[account.key]
        try:
            fetch = _fetch(api, f"/accounts/{quote(uid, safe='')}", account, starts[account.id], result.problems)
            result.fetches[account.id] = fetch
        except Refusal as refusal:
            result.problems.append(Problem(refusal.code, f"{account.name}: {refusal.message.replace(uid, '…')}"))
    return result


def _fetch(api: Api, path: str, account: RemoteAccount, start: dt.date, problems: list[Problem]) -> Fetch:
    today, query = now().date(), {"date_from": start.isoformat()}
    try:
        lines = _lines(api, path, query, today)
    except Refusal as refusal:
        if refusal.code != "bad-period":
            raise
        lines = _lines(api, path, query | {"strategy": "longest"}, today)
        start = max(start, min((line.date for line in lines if not line.pending), default=today))
        message = f"The bank gives {account.name} from {start} only. Hand in a statement for any days before that."
        problems.append(Problem("short-history", message, fails=False))
    lines = [line for line in lines if line.pending or line.date >= start]  # some banks ignore the period
    end = max([today, *(line.date for line in lines if not line.pending)])
    fetch = Fetch(1, "Enable Banking", account.name, account.currency, start, end, tuple(lines), account.number)
    booked = [
        each
        for each in api.call("GET", f"{path}/balances", _Balances).balances
        if each.balance_type in _BOOKED_BALANCES and account.currency in ("", each.balance_amount.currency)
    ]
    if not booked:
        return fetch
    latest = max(booked, key=lambda each: (each.reference_date or end, each.balance_type == "ITBD"))
    as_of, money = latest.reference_date or end, latest.balance_amount  # the bank's day may be ahead of UTC's
    if as_of < today - STALE_AFTER:
        problems.append(stale_balance(account, as_of))
        return fetch
    return fetch.replace(currency=money.currency, balance=money.amount, balance_date=as_of)


def _lines(api: Api, path: str, query: Mapping[str, str], today: dt.date) -> list[FetchedLine]:
    """Returns the lines of all pages. A page may be empty and still have a successor."""
    lines: list[FetchedLine] = []
    with_ids: set[FetchedLine] = set()
    keys: list[str] = []
    while len(keys) < _MOST_PAGES:
        more = {"continuation_key": keys[-1]} if keys else {}
        page = api.call("GET", f"{path}/transactions", _Page, params={**query, **more})
        found = [_line(each, today) for each in page.transactions if each.status not in _NEVER_BOOKED]
        lines += [line for line in found if line not in with_ids]  # a new line pushes others onto the next page
        with_ids.update(line for line in found if line.id)
        if not page.continuation_key:
            return lines
        if page.continuation_key in keys:
            break
        keys.append(page.continuation_key)
    raise Refusal("bad-reply", f"The bank's pages do not end. Try again later. {CATCHES_UP}")


def _line(given: _Transaction, today: dt.date) -> FetchedLine:
    is_debit, money = given.credit_debit_indicator == "DBIT", given.transaction_amount
    party = given.creditor if is_debit else given.debtor
    name, purpose = (party and party.name) or "", " ".join(given.remittance_information or ())
    text = purpose if name in purpose else f"{name} {purpose}".strip()
    text = text or (given.bank_transaction_code and given.bank_transaction_code.description) or ""
    pending = given.status != "BOOK"
    return FetchedLine(
        given.booking_date or given.value_date or given.transaction_date or today,
        -abs(money.amount) if is_debit else abs(money.amount),
        money.currency,
        safe_text(text) if pending else text,
        given.entry_reference or "",
        given.transaction_date or given.value_date,
        name,
        pending,
    )
