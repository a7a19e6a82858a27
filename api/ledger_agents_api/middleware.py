"""Checks each request's host and size, adds security headers and logs it, for the API and the pages alike."""

import ipaddress
import time
from collections.abc import Collection
from urllib.parse import urlsplit

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ledger_agents.domain.errors import Refusal
from ledger_agents.service.inputs import MAX_FILE_BYTES, MAX_TEXT_BYTES
from ledger_agents_api.auth import current_caller
from ledger_agents_api.errors import log, refusal_response, unexpected

API = "/api/v1"
MAX_UPLOAD_BYTES = MAX_FILE_BYTES + 1_000_000  # with room for the form around the files
MAX_BODY_BYTES = 2 * MAX_TEXT_BYTES  # JSON escapes make text longer

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class SecurityMiddleware:
    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app = app
        self._hosts = {"localhost", *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, path, began, status = Request(scope), scope["path"], time.perf_counter(), None

        async def with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, headers = message["status"], MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            self._check_host(request)
            await self._app(scope, _capped(request, receive, await _body_limit(request)), with_headers)
        except Exception as error:
            refusal = error if isinstance(error, Refusal) else unexpected(error)
            if status is None:
                await refusal_response(refusal)(scope, receive, with_headers)
        if status in (200, 304) and path.startswith("/static/"):  # a page's files would scroll the sign-in link away
            return None
        # Only the route's pattern is logged, because a path or a query can hold a payee or a sign-in secret.
        route = getattr(scope.get("route"), "path", "-")
        log.info("%s %s %s %.0f ms", request.method, route, status, 1000 * (time.perf_counter() - began))
        return None

    def _check_host(self, request: Request) -> None:
        """Refuses an unknown host name, against DNS rebinding. A numeric address cannot be rebound, so it passes."""
        given = request.headers.get("host", "")
        try:
            parts = urlsplit(f"//{given}")
            host, _ = parts.hostname or "", parts.port  # a port that is no number raises too
            if host not in self._hosts:
                ipaddress.ip_address(host)
        except ValueError:
            remedy = "If it is this server's name, add it to LEDGER_AGENTS_ALLOWED_HOSTS."
            raise Refusal("bad-host", f"This server does not answer for the host {given!r}. {remedy}") from None


async def _body_limit(request: Request) -> int:
    """Returns the most bytes that the body may have.

    An API caller is identified here, because FastAPI would read the body before it checks the token.
    """
    if not request.scope["path"].startswith(API):
        return MAX_BODY_BYTES
    caller = await current_caller(request)
    if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return MAX_UPLOAD_BYTES if caller.may("proposer") else MAX_BODY_BYTES
    return MAX_BODY_BYTES


def _capped(request: Request, receive: Receive, limit: int) -> Receive:
    """Returns a `receive` that refuses the request once its body exceeds the limit."""
    too_large = Refusal("too-large", f"The request holds more than {limit // 1_000_000} MB. Send it in parts.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > limit:
            raise too_large
        return message

    return counting
