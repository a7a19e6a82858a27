"""Asks for a consent at Enable Banking, and turns the browser's return into access to the accounts."""

import datetime as dt
import secrets
from difflib import get_close_matches
from typing import Annotated
from urllib.parse import parse_qsl

import msgspec

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.fetch import new_origin
from ledger_agents.domain.record import short_id
from ledger_agents.feeds import http
from ledger_agents.feeds.accounts import reconnected
from ledger_agents.feeds.enable_banking_api import Api
from ledger_agents.feeds.provider import safe_text
from ledger_agents.feeds.records import Feed, RemoteAccount, now

_MARGIN_SECONDS = 600  # for a clock that is ahead of the provider's


class _Application(msgspec.Struct):
    redirect_urls: list[str]


class _Aspsp(msgspec.Struct):
    name: str
    country: str
    maximum_consent_validity: int


class _Aspsps(msgspec.Struct):
    aspsps: list[_Aspsp]


class _Authorisation(msgspec.Struct):
    url: str


class _Number(msgspec.Struct):
    iban: str | None = None


class _Account(msgspec.Struct):
    identification_hash: str  # the same in every session, unlike `uid`
    currency: str
    uid: str | None = None  # a closed or blocked account has none
    account_id: _Number | None = None
    name: str | None = None
    details: str | None = None
    product: str | None = None
    cash_account_type: str | None = None


class _Access(msgspec.Struct):
    valid_until: Annotated[dt.datetime, msgspec.Meta(tz=True)]


class _Session(msgspec.Struct):
    accounts: list[_Account]
    access: _Access


def begin(feed: Feed, preferred_return: str = "") -> tuple[Feed, str]:
    """Returns the feed that awaits a consent, and the address for the user's browser. An earlier consent stays."""
    assert feed.bank
    api, state = Api(feed), secrets.token_urlsafe(24)
    aspsp = _find_bank(api, feed.bank.name, feed.bank.country)
    registered = api.call("GET", "/application", _Application).redirect_urls
    wanted = [feed.bank.redirect_url] if feed.bank.redirect_url else [preferred_return, *registered]
    if not (redirect_url := next((url for url in wanted if url in registered), None)):
        remedy = "Add it to the application in Enable Banking's control panel."
        raise Refusal("bad-redirect", f"The redirect URL is not registered. {remedy}")
    until = now() + dt.timedelta(seconds=aspsp.maximum_consent_validity - _MARGIN_SECONDS)
    request = {
        "access": {"valid_until": until.isoformat(), "balances": True, "transactions": True},
        "aspsp": {"name": aspsp.name, "country": aspsp.country},
        "state": state,
        "redirect_url": redirect_url,
        "psu_type": "business" if feed.bank.business else "personal",
    }
    url = http.checked_url(api.call("POST", "/auth", _Authorisation, json=request).url)
    return feed.replace(secrets={**feed.secrets, "state": state}), str(url)


def _find_bank(api: Api, name: str, country: str) -> _Aspsp:
    listed = api.call("GET", "/aspsps", _Aspsps, params={"country": country}).aspsps
    banks = {bank.name.casefold(): bank for bank in listed}
    if name.casefold() in banks:
        return banks[name.casefold()]
    near = [banks[each].name for each in get_close_matches(name.casefold(), banks, cutoff=0.3)]
    remedy = f"Did you mean {' or '.join(near)}?" if near else "Check the name and the country's two letters."
    raise Refusal("unknown-bank", safe_text(f"Enable Banking has no bank {name} in {country}. {remedy}"))


def finish(feed: Feed, address: str) -> Feed:
    """Returns the feed with the consent that `address`, where the bank sent the browser, carries."""
    query, state = dict(parse_qsl(address.strip().partition("#")[0].partition("?")[2])), feed.secrets.get("state")
    if not state:
        raise Refusal("bad-consent", "The feed awaits no consent. To give a new one, renew the feed's consent first.")
    if "state" not in query:
        remedy = "Copy all of the address at which your browser ended, even if no page loaded there."
        raise Refusal("bad-consent", f"That address does not hold the bank's answer. {remedy}")
    if not secrets.compare_digest(query["state"].encode(errors="replace"), state.encode()):
        remedy = "Give the address from the latest request, or renew the consent to start again."
        raise Refusal("bad-consent", f"That address answers an earlier request, or another feed's. {remedy}")
    if "code" not in query:
        said = safe_text(query.get("error_description") or query.get("error", ""))
        problem = "The consent was declined or cancelled at the bank" + (f' ("{said}")' if said else "")
        raise Refusal("consent-denied", f"{problem}, so nothing has changed. Renew the consent to try again.")
    assert feed.bank
    session = Api(feed).call("POST", "/sessions", _Session, json={"code": query["code"]})
    open_accounts = {f"{each.identification_hash}/{each.currency}": each for each in session.accounts if each.uid}
    listed = [_remote(key, account, feed.bank.name) for key, account in open_accounts.items()]
    uids = {key: account.uid or "" for key, account in open_accounts.items()}
    renewed = feed.replace(
        secrets={"key": feed.secrets["key"], **uids}, consent_ends=session.access.valid_until, requests=()
    )
    return reconnected(renewed, listed)


def _remote(key: str, account: _Account, bank: str) -> RemoteAccount:
    iban = safe_text((account.account_id and account.account_id.iban) or "")
    return RemoteAccount(
        id=iban or short_id(key),
        key=key,
        name=safe_text(account.details or account.product or account.name or iban),
        bank=bank,
        currency="" if account.currency == "XXX" else safe_text(account.currency),  # XXX: several currencies
        number=iban,
        card=account.cash_account_type == "CARD",
        origin=new_origin(key),
    )
