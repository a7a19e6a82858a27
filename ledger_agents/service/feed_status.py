"""The documents that describe a ledger's feeds. They are built field by field, so that no secret can be in them."""

import datetime as dt
from collections.abc import Mapping, Sequence
from decimal import Decimal
from pathlib import Path

from pydantic import Field

from ledger_agents.domain.days import shifted
from ledger_agents.domain.errors import Refusal
from ledger_agents.feeds.records import Feed, Kind, Problem, RemoteAccount, now
from ledger_agents.feeds.saved import SavedFeeds
from ledger_agents.service.earlier_links import WRITTEN_ELSEWHERE, EarlierLink
from ledger_agents.service.schemas import Document

_CONSENT_WARNING = dt.timedelta(days=14)


class FeedProblem(Document):
    code: str
    message: str = Field(description="With its remedy.")
    fails: bool = Field(description="False for a warning.")


class PendingLine(Document):
    date: dt.date
    amount: Decimal
    currency: str
    description: str


class LinesElsewhere(Document):
    account: str
    lines: int
    keep_since: dt.date = Field(description="To keep the lines where they are, link again with this as `since`.")


class FeedAccount(Document):
    id: str
    name: str
    bank: str
    currency: str
    account: str | None = Field(description="The ledger's account that it is linked to.")
    suggestion: str | None = Field(description="The likeliest account, while it has no link.")
    fetched_through: dt.date | None
    pending: list[PendingLine] = Field(description="As of the last fetch. They are never booked.")
    elsewhere: list[LinesElsewhere] = Field(default=[], description="What earlier links left in other accounts.")


class FeedStatus(Document):
    name: str
    provider: Kind | None = Field(description="Null if the feed's file is damaged.")
    ok: bool = Field(description="No problem `fails`.")
    tried: dt.datetime | None = Field(default=None, description="When it was last fetched, or that was tried.")
    consent_ends: dt.datetime | None = None
    awaits_consent: bool = False
    consent_url: str | None = Field(default=None, description="For the user's browser. It is given only once.")
    accounts: list[FeedAccount] = []
    problems: list[FeedProblem] = []


class FeedList(Document):
    feeds: list[FeedStatus]


def feed_statuses(home: Path, main: str) -> list[FeedStatus]:
    """Returns the status of each of the ledger's feeds, without loading the ledger."""
    saved, statuses = SavedFeeds(home, main), []
    for name in saved.names():
        try:
            statuses.append(status_of(saved.get(name), {}, {}))
        except Refusal as refusal:
            statuses.append(failed_status(name, refusal))
    return statuses


def failed_status(name: str, refusal: Refusal) -> FeedStatus:
    problem = FeedProblem(code=refusal.code, message=refusal.message, fails=True)
    return FeedStatus(name=name, provider=None, ok=False, problems=[problem])


def status_of(feed: Feed, suggested: Mapping[str, str], earlier: Mapping[str, Sequence[EarlierLink]]) -> FeedStatus:
    """Returns the feed's document. The suggestions and earlier links are given by the remote accounts' ids."""
    left = [_written_elsewhere(remote, each) for remote in feed.accounts for each in earlier.get(remote.id, ())]
    problems = [*feed.problems, *_warnings(feed), *left]
    return FeedStatus(
        name=feed.name,
        provider=feed.kind,
        ok=not any(problem.fails for problem in problems),
        tried=feed.tried,
        consent_ends=feed.consent_ends,
        awaits_consent="state" in feed.secrets,
        accounts=[_account(each, suggested.get(each.id), earlier.get(each.id, ())) for each in feed.accounts],
        problems=[FeedProblem.model_validate(problem, from_attributes=True) for problem in problems],
    )


def _warnings(feed: Feed) -> list[Problem]:
    warnings = []
    if feed.consent_ends and dt.timedelta() < feed.consent_ends - now() <= _CONSENT_WARNING:
        remedy = "Renew it before then."
        warnings.append(Problem("consent-ending", f"The consent ends on {feed.consent_ends:%Y-%m-%d}. {remedy}", False))
    if feed.accounts and not feed.links and feed.kind != "command":
        remedy = "Link each to one of the ledger's accounts."
        warnings.append(Problem("not-linked", f"No account is linked, so no line is fetched. {remedy}", False))
    return warnings


def _written_elsewhere(remote: RemoteAccount, earlier: EarlierLink) -> Problem:
    remedy = "If that link was wrong, take its lines back."
    if remote.link:
        remedy += f" No line goes to {remote.link.account} while it stands there."
    else:
        remedy = f"If that link was right, link it to {earlier.account} again. If it was wrong, take its lines back."
    return Problem(WRITTEN_ELSEWHERE, f"{remote.name}: {earlier.problem} {remedy}", fails=False)


def _account(remote: RemoteAccount, suggestion: str | None, earlier: Sequence[EarlierLink]) -> FeedAccount:
    link = remote.link
    return FeedAccount(
        id=remote.id,
        name=remote.name,
        bank=remote.bank,
        currency=remote.currency,
        account=(link and link.account) or None,
        suggestion=suggestion,
        fetched_through=link.through if link else None,
        pending=[PendingLine.model_validate(line, from_attributes=True) for line in (link.pending if link else ())],
        elsewhere=[
            LinesElsewhere(account=each.account, lines=len(each.lines), keep_since=shifted(each.last, 1))
            for each in earlier
        ],
    )
