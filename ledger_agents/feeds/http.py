"""Sends every request to a provider: over verified HTTPS except to loopback, and never after a redirect.

No error quotes an address or a library's message, since either may hold a secret.
"""

import ipaddress
import logging
import ssl
import time
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import httpx2
import msgspec

from ledger_agents.domain.errors import Refusal
from ledger_agents.feeds.provider import CATCHES_UP
from ledger_agents.feeds.settings import FeedSettings

_LARGEST_REPLY = 50_000_000
_DISTINCTIVE = 8  # a shorter secret may occur in a bank's text by chance
_T = TypeVar("_T")

logging.getLogger("httpx2").setLevel(logging.WARNING)  # it logs each address


def checked_url(text: str) -> httpx2.URL:
    """Returns the address, or refuses unless it is HTTPS, or HTTP to loopback."""
    try:
        url = httpx2.URL(text)
        if url.host and (url.scheme == "https" or (url.scheme == "http" and _is_loopback(url.host))):
            return url
    except (httpx2.InvalidURL, ValueError):
        pass
    raise Refusal("bad-address", "A feed's address must begin with https://. Check what the provider gave you.")


def origin(url: httpx2.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes

    def decoded(self, shape: type[_T]) -> _T:
        """Returns the body of a successful reply, or refuses with the failure's remedy."""
        self.require_success()
        if not self.body.strip():
            raise Refusal("empty-reply", f"The provider's reply was empty. Try again later. {CATCHES_UP}")
        try:
            return msgspec.json.decode(self.body, type=shape, strict=False)
        except (msgspec.DecodeError, UnicodeError):
            problem = "The provider's reply is not what its specification describes."
            raise Refusal("bad-reply", f"{problem} Try again later. {CATCHES_UP}") from None

    def require_success(self) -> None:
        if self.status == 429:
            raise Refusal("rate-limit", f"The provider or bank wants fewer requests. Wait a day. {CATCHES_UP}")
        if self.status in (408, 504):
            raise _timed_out()
        if 300 <= self.status < 400:
            problem = "The provider answered with a redirect, which is never followed."
            raise Refusal("redirect", f"{problem} If it has moved, connect the feed again.")
        if self.status != 200:
            raise Refusal("provider-error", f"The provider answered {self.status}. Try again later. {CATCHES_UP}")


def _timed_out() -> Refusal:
    return Refusal("timeout", f"The provider did not answer in time. Try again later. {CATCHES_UP}")


@cache
def _verifying_context() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def send(method: str, url: httpx2.URL, hidden: Collection[str] = (), **options: Any) -> Reply:
    """Returns the reply, from which the `hidden` secrets are removed in case the server repeats them."""
    seconds, body = FeedSettings.read().feed_timeout_seconds, bytearray()
    deadline, uses_proxy = time.monotonic() + seconds, not _is_loopback(checked_url(str(url)).host)
    try:
        with (
            httpx2.Client(
                verify=_verifying_context(), follow_redirects=False, timeout=seconds, trust_env=uses_proxy
            ) as client,
            client.stream(method, url, **options) as response,
        ):
            for chunk in response.iter_bytes():
                body += chunk
                if time.monotonic() > deadline:
                    raise _timed_out()
                if len(body) > _LARGEST_REPLY:
                    raise Refusal("bad-reply", "The provider's reply is too large. Link again from a later day.")
    except httpx2.TimeoutException:
        raise _timed_out() from None
    except httpx2.HTTPError as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error).upper():
            problem = "The provider's certificate cannot be verified, so nothing was sent."
            raise Refusal("bad-certificate", f"{problem} Check this machine's clock and certificates.") from None
        raise Refusal("unreachable", f"The provider cannot be reached. Check the network. {CATCHES_UP}") from None
    for secret in hidden:
        if len(secret) >= _DISTINCTIVE:
            body = body.replace(secret.encode(), b"[secret]")
    return Reply(response.status_code, bytes(body))
