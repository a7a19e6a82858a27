"""Enable Banking's requests: their signature, and the remedy for each error."""

from functools import lru_cache
from typing import Any, TypeVar

import jwt
import msgspec

from ledger_agents.domain.errors import Refusal
from ledger_agents.feeds import http
from ledger_agents.feeds.provider import CATCHES_UP, safe_text
from ledger_agents.feeds.records import Feed, now
from ledger_agents.feeds.settings import FeedSettings

RENEW = "Renew the feed's consent."
_TOKEN_SECONDS = 3600
_ENDED = ("EXPIRED_SESSION", "REVOKED_SESSION", "CLOSED_SESSION", "SESSION_DOES_NOT_EXIST", "WRONG_SESSION_STATUS")
_BAD_CODES = ("WRONG_AUTHORIZATION_CODE", "EXPIRED_AUTHORIZATION_CODE", "ALREADY_AUTHORIZED")
_NO_ACCESS = ("ACCOUNT_DOES_NOT_EXIST", "ASPSP_ACCOUNT_NOT_ACCESSIBLE", "ASPSP_PSU_ACTION_REQUIRED")
_ERRORS = {
    **dict.fromkeys(_ENDED, ("access-revoked", f"The consent has ended or was revoked. {RENEW}")),
    **dict.fromkeys(_BAD_CODES, ("bad-consent", f"The bank's answer was used already, or is too old. {RENEW}")),
    **dict.fromkeys(_NO_ACCESS, ("bank-error", f"The bank gives no access. Sign in there to see why. {RENEW}")),
    "ASPSP_RATE_LIMIT_EXCEEDED": ("rate-limit", f"The bank wants fewer requests. Wait a day. {CATCHES_UP}"),
    "ASPSP_TIMEOUT": ("timeout", f"The bank did not answer in time. Try again later. {CATCHES_UP}"),
    "ASPSP_ERROR": ("bank-error", f"The bank reported an error. Try again later. {CATCHES_UP}"),
    "WRONG_TRANSACTIONS_PERIOD": ("bad-period", "The bank does not give these days. Link again from a later day."),
}
_T = TypeVar("_T")


class _Error(msgspec.Struct):
    message: str = ""
    error: str | None = None


@lru_cache(maxsize=8)
def _parsed(key: str) -> Any:
    """Returns the key for signing. Checking a key is slow, and a firm's ledgers share theirs."""
    return jwt.get_algorithm_by_name("RS256").prepare_key(key)


class Api:
    def __init__(self, feed: Feed) -> None:
        assert feed.bank
        issued = int(now().timestamp())
        claims = {"iss": "enablebanking.com", "aud": "api.enablebanking.com"}
        times = {"iat": issued, "exp": issued + _TOKEN_SECONDS}
        try:
            self._token = jwt.encode(
                claims | times, _parsed(feed.secrets["key"]), "RS256", {"kid": feed.bank.application}
            )
        except (jwt.PyJWTError, ValueError, TypeError, AttributeError):
            remedy = "Give the .pem file that you got when you registered the application."
            raise Refusal("bad-key", f"That is not an RSA private key without a passphrase. {remedy}") from None
        self._root = FeedSettings.read().enable_banking_url.rstrip("/")

    def call(self, method: str, path: str, shape: type[_T], **options: Any) -> _T:
        headers = {"Authorization": f"Bearer {self._token}"}
        reply = http.send(method, http.checked_url(self._root + path), [self._token], headers=headers, **options)
        if reply.status >= 400:
            _refuse(reply)
        return reply.decoded(shape)


def _refuse(reply: http.Reply) -> None:
    """Raises the refusal for an error that Enable Banking explains. Other errors are left to their status."""
    try:
        error = msgspec.json.decode(reply.body, type=_Error)
    except ValueError:
        error = _Error()
    if error.error in _ERRORS:
        raise Refusal(*_ERRORS[error.error])
    if reply.status in (400, 401, 403, 404, 422):
        said = safe_text(error.message or str(reply.status))
        remedy = "Check the application, its key and its linked accounts in Enable Banking's control panel."
        raise Refusal("provider-refused", f'Enable Banking says "{said}". {remedy}')
