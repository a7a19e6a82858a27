"""Routes for a ledger's feeds. No request names an address, a file or a command: those are the operator's."""

import datetime as dt
from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Path, Request
from pydantic import Field, SecretStr

from ledger_agents.nightly.feed_links import change_links, take_back_links
from ledger_agents.nightly.feed_sync import SyncDocument, fetch_now, reconcile_fetched
from ledger_agents.service import feeds
from ledger_agents.service.feed_status import FeedList, FeedStatus
from ledger_agents.service.schemas import Apply, DecisionDocument, Document
from ledger_agents_api.auth import Approving, Viewing

RETURN_PATH = "/feeds/return"
_FEED = "/ledgers/{name}/feeds/{feed}"

router = APIRouter(tags=["Feeds"])
FeedName = Annotated[str, Path(description="Your name for the feed.", examples=["bank"])]


class SimpleFinRequest(Document):
    token: SecretStr = Field(description="A setup token of a server that the operator allows.")
    time_zone: str | None = None


class EnableBankingRequest(Document):
    application: str = Field(max_length=100)
    key: SecretStr = Field(description="The text of the application's .pem file.")
    bank: str = Field(max_length=200)
    country: str = Field(pattern="^[A-Za-z]{2}$")
    business: bool = False


class ConsentRequest(Document):
    address: SecretStr = Field(description="Where the bank sent the browser. It is read, and never requested.")


class LinkRequest(Document):
    links: dict[str, str] = Field(description="The ledger's account, or `skip`, by the remote account's id.")
    since: dt.date | None = None


class TakeBackRequest(Document):
    accounts: list[str] = Field(min_length=1, description="The ledger's accounts that the wrong links named.")
    written: bool = Field(default=False, description="Confirms that entries leave the ledger.")


class SyncRequest(Document):
    apply: Apply = "none"


def _return_url(request: Request) -> str:
    """Returns this server's page for the bank's answer. It is used only if the application has registered it."""
    return str(request.base_url).rstrip("/") + RETURN_PATH


@router.get("/ledgers/{name}/feeds", summary="List the feeds, with their accounts, pending lines and problems")
async def list_feeds(call: Viewing) -> FeedList:
    return await call.read(feeds.list_feeds)


@router.post(f"{_FEED}/simplefin", summary="Connect a SimpleFIN feed, or give it a new token")
async def add_simplefin(call: Approving, feed: FeedName, body: SimpleFinRequest) -> FeedStatus:
    token = body.token.get_secret_value()
    return await call.read(lambda ledger: feeds.add_simplefin(ledger, feed, token, call.caller.name, body.time_zone))


@router.post(f"{_FEED}/enable-banking", summary="Add an Enable Banking feed, and get the address for its consent")
async def add_enable_banking(
    call: Approving, feed: FeedName, body: EnableBankingRequest, request: Request
) -> FeedStatus:
    bank, key = feeds.Bank(body.application, body.bank, body.country, body.business), body.key.get_secret_value()
    return await call.read(
        lambda ledger: feeds.add_enable_banking(ledger, feed, bank, key, call.caller.name, _return_url(request))
    )


@router.post(f"{_FEED}/renew", summary="Get the address for a new consent")
async def renew_feed(call: Approving, feed: FeedName, request: Request) -> FeedStatus:
    return await call.read(lambda ledger: feeds.renew_consent(ledger, feed, call.caller.name, _return_url(request)))


@router.post(f"{_FEED}/consent", summary="Complete a consent")
async def give_consent(call: Approving, feed: FeedName, body: ConsentRequest) -> FeedStatus:
    address = body.address.get_secret_value()
    return await call.read(lambda ledger: feeds.give_consent(ledger, feed, address, call.caller.name))


@router.post(f"{_FEED}/links", summary="Say which remote account is which")
async def link_feed(call: Approving, feed: FeedName, body: LinkRequest) -> FeedStatus:
    return await call.work(lambda ledger: change_links(ledger, feed, body.links, call.caller.name, body.since))


@router.post(f"{_FEED}/take-back", summary="Take back what a wrong link wrote")
async def take_back_feed(call: Approving, feed: FeedName, body: TakeBackRequest) -> DecisionDocument:
    """Change the link first. Each remote account's `elsewhere` then names the accounts."""
    actor = call.caller.name
    return await call.work(lambda ledger: take_back_links(ledger, feed, body.accounts, actor, written=body.written))


@router.delete(_FEED, summary="Delete a feed and its secrets")
async def remove_feed(call: Approving, feed: FeedName) -> FeedList:
    return await call.read(lambda ledger: feeds.remove_feed(ledger, feed, call.caller.name))


@router.post("/ledgers/{name}/feed-sync", summary="Fetch the feeds, and reconcile what they bring")
async def sync_feeds(call: Approving, body: SyncRequest) -> SyncDocument:
    """A feed that fails is named in the answer, whose `ok` is then false."""
    # A slow bank must not take one of the few turns in which ledgers are worked on.
    fetched = await to_thread.run_sync(lambda: fetch_now(call.state.workspace.at(call.main)))
    return await call.work(lambda ledger: reconcile_fetched(ledger, fetched, body.apply, call.caller.name)[0])
