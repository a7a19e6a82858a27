"""The SimpleFIN protocol, in versions 1 and 2, within the limits of SimpleFIN Bridge."""

import base64
import datetime as dt
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import httpx2
import msgspec

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.fetch import Fetch, FetchedHolding, FetchedLine, new_origin
from ledger_agents.feeds import http
from ledger_agents.feeds.accounts import merged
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

DAILY_LIMIT = 24
DEFAULT_ZONE = "America/New_York"
_WINDOW = dt.timedelta(days=45)  # the Bridge allows 90 days in a request, and is reported to warn above 45
_DAY = dt.timedelta(days=1)
_Timestamp = Annotated[float, msgspec.Meta(ge=0, lt=2**33)]


class _Transaction(msgspec.Struct):
    id: str | int
    posted: _Timestamp
    amount: Decimal
    description: str | None = None
    transacted_at: _Timestamp | None = None
    pending: bool | None = None

    def __post_init__(self) -> None:
        require_amount(self.amount)


class _Holding(msgspec.Struct):
    """A position. The protocol does not describe these; the fields are those of the Bridge's replies."""

    symbol: str | None = None
    shares: str | float | None = None


class _Account(msgspec.Struct):
    id: str
    name: str
    currency: str
    balance: Decimal
    balance_date: _Timestamp = msgspec.field(name="balance-date")
    conn_id: str = ""
    org: dict[str, Any] = {}  # version 1 has this in place of a connection
    transactions: list[_Transaction] | None = None
    holdings: list[_Holding] | None = None

    def __post_init__(self) -> None:
        require_amount(self.balance)

    @property
    def key(self) -> str:
        return f"{self.conn_id or self.org.get('domain') or self.org.get('name')}/{self.id}"


class _Error(msgspec.Struct):
    code: str
    msg: str = ""
    conn_id: str | None = None
    account_id: str | None = None

    def concerns(self, account: _Account) -> bool:
        if self.account_id:
            return self.account_id == account.id and self.conn_id in (None, account.conn_id)
        return self.conn_id == account.conn_id


class _Connection(msgspec.Struct):
    conn_id: str
    name: str = ""


class _AccountSet(msgspec.Struct):
    accounts: list[msgspec.Raw]  # each is decoded by itself, so that one bank's fault stops no other
    errlist: list[_Error] = []
    errors: list[str] = []
    connections: list[_Connection] = []


def claim(token: str, servers: Collection[str] | None) -> str:
    """Spends a setup token, and returns its access URL. Unless `servers` is None, both must lead to one of them."""
    try:
        text = "".join(token.split())
        address = base64.b64decode(text + "=" * (-len(text) % 4), altchars=b"-_", validate=True).decode()
    except ValueError:
        raise Refusal("bad-token", "That is not a SimpleFIN setup token. Copy the whole of a new one.") from None
    reply = http.send("POST", _allowed(address.strip(), servers))
    if reply.status == 403:
        remedy = "If you did not use it, someone else may have: disable it at SimpleFIN. Then make a new one."
        raise Refusal("token-used", f"The setup token is unknown or has been used. {remedy}")
    reply.require_success()
    access = reply.body.decode(errors="replace").strip()
    _allowed(access, servers)
    return access


def _allowed(address: str, servers: Collection[str] | None) -> httpx2.URL:
    url = http.checked_url(address)
    if servers is not None and http.origin(url) not in [http.origin(http.checked_url(each)) for each in servers]:
        remedy = "Ask the operator to add that server to LEDGER_AGENTS_SIMPLEFIN_SERVERS."
        raise Refusal("server-not-allowed", f"The token leads to a server that is not allowed. {remedy}")
    return url


def accounts(feed: Feed, allowance: Allowance) -> Download:
    """Returns the feed's accounts and errors, without any lines."""
    answer = _Answer(feed)
    answer.ask({"balances-only": 1}, allowance)
    return Download(problems=answer.problems, accounts=answer.listed())


def download(feed: Feed, starts: Mapping[str, dt.date], allowance: Allowance) -> Download:
    if not starts:
        return accounts(feed, allowance)
    answer, today = _Answer(feed), now().astimezone(ZoneInfo(feed.time_zone)).date()
    # A day's margin at each end covers every time zone.
    windows = list(_windows(min(starts.values()) - _DAY, today + 2 * _DAY))
    affordable = windows[: max(allowance.left, 1)]
    for first, after in affordable:
        answer.ask({"start-date": _timestamp(first), "end-date": _timestamp(after), "pending": 1}, allowance)
    result = Download(problems=answer.problems, accounts=answer.listed())
    if last_day := None if affordable == windows else affordable[-1][1] - 2 * _DAY:
        message = f"Today's requests reached {last_day}. Tomorrow's fetch goes on from there."
        result.problems.append(Problem("catching-up", message, fails=False))
    for remote in merged(feed.accounts, answer.listed()):
        if remote.id in starts and remote.offered and not answer.has_failed(remote):
            fetch = answer.fetch(remote, starts[remote.id], today)
            if last_day:
                lines = tuple(line for line in fetch.lines if line.date <= last_day)
                fetch = fetch.replace(end=last_day, lines=lines, balance=None, balance_date=None, holdings=())
            if not last_day or fetch.start <= last_day:
                result.fetches[remote.id] = fetch
    return result


def _windows(first: dt.date, after: dt.date) -> Iterator[tuple[dt.date, dt.date]]:
    while first < after:
        yield first, min(first + _WINDOW, after)
        first += _WINDOW


def _timestamp(day: dt.date) -> int:
    return int(dt.datetime.combine(day, dt.time(), dt.UTC).timestamp())


def bank_day(timestamp: float, zone: str) -> dt.date:
    """Returns a timestamp's day at the bank. Midnight UTC is how a server writes a date that has no time."""
    moment = dt.datetime.fromtimestamp(timestamp, dt.UTC)
    return moment.date() if moment.time() == dt.time() else moment.astimezone(ZoneInfo(zone)).date()


class _Answer:
    """Collects the replies for the windows of one period."""

    def __init__(self, feed: Feed) -> None:
        self._zone, self._url = feed.time_zone, http.checked_url(feed.secrets["access_url"])
        basic = base64.b64encode(f"{self._url.username}:{self._url.password}".encode()).decode()
        self._hidden = [feed.secrets["access_url"], self._url.userinfo.decode(), basic, self._url.password]
        self._replies: list[dict[str, _Account]] = []
        self._errors: list[_Error] = []
        self._banks: dict[str, str] = {}
        self.problems: list[Problem] = []

    def ask(self, query: Mapping[str, int], allowance: Allowance) -> None:
        allowance.spend()
        url = self._url.copy_with(userinfo=b"", path=self._url.path.rstrip("/") + "/accounts")
        auth = self._url.username, self._url.password
        reply = http.send("GET", url, self._hidden, auth=auth, params={**query, "version": 2})
        if reply.status in (401, 403):
            remedy = "Make a new setup token, and add the feed again under the same name. Its links are kept."
            raise Refusal("access-revoked", f"SimpleFIN refuses this feed's access: it is revoked or wrong. {remedy}")
        if reply.status == 402:
            raise Refusal("payment-required", f"SimpleFIN wants payment. Renew your subscription. {CATCHES_UP}")
        found = reply.decoded(_AccountSet)
        self._banks |= {each.conn_id: each.name for each in found.connections}
        self._errors += found.errlist
        for error in found.errlist or [_Error("", text) for text in found.errors]:
            said = safe_text(f"{self._banks.get(error.conn_id or '', '')} {error.msg}", self._hidden)
            remedy = "Sign in at SimpleFIN, and check that bank's connection."
            self.problems.append(Problem("bank-error", f'SimpleFIN says "{said}". {remedy}', error.code != "gen.api"))
        self._replies.append({account.key: account for account in self._readable(found.accounts)})

    def _readable(self, accounts: Sequence[msgspec.Raw]) -> Iterator[_Account]:
        for raw in accounts:
            try:
                yield http.Reply(200, bytes(raw)).decoded(_Account)
            except Refusal as refusal:
                self.problems.append(Problem(refusal.code, f"An account was left out. {refusal.message}"))

    def listed(self) -> list[RemoteAccount]:
        return [
            RemoteAccount(
                id=safe_text(each.id),
                key=key,
                name=safe_text(each.name),
                bank=safe_text(self._banks.get(each.conn_id) or each.org.get("name") or each.org.get("domain") or ""),
                currency=safe_text(each.currency),
                balance=each.balance,
                origin=new_origin(http.origin(self._url), key),
            )
            for key, each in self._replies[-1].items()
        ]

    def has_failed(self, remote: RemoteAccount) -> bool:
        """Returns whether the account's lines may be incomplete, which would look like lines taken back."""
        if not all(remote.key in reply for reply in self._replies):
            self.problems.append(Problem("empty-reply", f"{remote.name} is missing from a reply. {CATCHES_UP}"))
            return True
        return any(error.concerns(self._replies[-1][remote.key]) for error in self._errors)

    def fetch(self, remote: RemoteAccount, start: dt.date, today: dt.date) -> Fetch:
        account = self._replies[-1][remote.key]
        # A pending line may be listed in every window, and even beside the booked line that it became.
        listed = (self._line(t, remote, today) for r in self._replies for t in r[remote.key].transactions or ())
        distinct = {(line.id, line.pending, line.date, line.amount): line for line in listed}.values()
        lines = tuple(line for line in distinct if line.pending or line.date >= start)
        as_of = bank_day(account.balance_date, self._zone)
        end = max([as_of, *(line.date for line in lines if not line.pending)])
        if as_of < end or as_of < today - STALE_AFTER:
            self.problems.append(stale_balance(remote, as_of))
        holdings = tuple(_holdings(account))
        is_usable = as_of == end >= start and not account.holdings  # with holdings, it counts their market value
        return Fetch(
            1,
            "SimpleFIN",
            remote.name,
            remote.currency,
            start,
            max(start, end),
            lines,
            balance=account.balance if is_usable else None,
            balance_date=as_of if is_usable else None,
            holdings=holdings if as_of == end else (),
        )

    def _line(self, given: _Transaction, remote: RemoteAccount, today: dt.date) -> FetchedLine:
        made = bank_day(given.transacted_at, self._zone) if given.transacted_at else None
        date = bank_day(given.posted, self._zone) if given.posted else made or today
        pending = bool(given.pending) or not given.posted
        text = safe_text(given.description or "") if pending else given.description or ""
        return FetchedLine(date, given.amount, remote.currency, text, str(given.id), made, pending=pending)


def _holdings(account: _Account) -> Iterator[FetchedHolding]:
    for holding in account.holdings or ():
        try:
            units = Decimal(str(holding.shares))
            require_amount(units)
        except (ArithmeticError, ValueError):
            continue  # cash and unpriced positions come without shares
        if holding.symbol:
            yield FetchedHolding(safe_text(holding.symbol), units)
