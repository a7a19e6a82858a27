"""Browser sessions. They live in the server's memory, so a restart signs everyone out."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from fastapi import FastAPI, Request, Response

from ledger_agents.domain.errors import Forbidden

if TYPE_CHECKING:
    from ledger_agents_api.auth import Caller

Identify = Callable[[], "Caller | None"]
"""Returns a session's caller. It is called on every request, so that a revoked token ends its sessions."""

CSRF_HEADER = "X-CSRF-Token"
IDLE_SECONDS = 12 * 3600
MOST_SESSIONS = 1000
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


@dataclass
class Session:
    identify: Identify
    csrf: str = field(default_factory=secrets.token_urlsafe)
    used: float = field(default_factory=time.time)


class Sessions:
    def __init__(self) -> None:
        self._open: dict[str, Session] = {}
        self._link: str | None = None
        self._guard = threading.Lock()

    def new_link(self) -> str:
        self._link = secrets.token_urlsafe()
        return self._link

    def redeem(self, secret: str) -> bool:
        """Uses up the sign-in link, and returns whether the secret was right. A browser's history then holds no key."""
        with self._guard:
            if self._link is None or not _same(secret, self._link):
                return False
            self._link = None
            return True

    def start(self, identify: Identify) -> str:
        key = secrets.token_urlsafe()
        with self._guard:
            if len(self._open) >= MOST_SESSIONS:
                del self._open[min(self._open, key=lambda name: self._open[name].used)]
            self._open[key] = Session(identify)
        return key

    def find(self, key: str) -> Session | None:
        session = self._open.get(key)
        if session is None or time.time() - session.used > IDLE_SECONDS:
            return None
        session.used = time.time()
        return session

    def end(self, key: str) -> None:
        with self._guard:
            self._open.pop(key, None)


def sessions_of(app: FastAPI) -> Sessions:
    sessions: Sessions = app.state.sessions
    return sessions


def sign_in_link(app: FastAPI, base_url: str) -> str:
    """Returns a new sign-in link. Its secret is in the fragment, which a browser never sends in a URL or Referer."""
    return f"{base_url.rstrip('/')}/sign-in#{sessions_of(app).new_link()}"


def session_of(request: Request) -> Session | None:
    return sessions_of(request.app).find(request.cookies.get(_cookie_name(request), ""))


def caller_of(request: Request) -> "Caller | None":
    """Returns the signed-in caller, if there is one. A request that changes anything must carry the CSRF token."""
    session = session_of(request)
    if session is None:
        return None
    if request.method not in _SAFE_METHODS and not _same(request.headers.get(CSRF_HEADER, ""), session.csrf):
        raise Forbidden("csrf", "This page belongs to an earlier sign-in. Reload it, and try again.")
    return session.identify()


def sign_in(request: Request, response: Response, identify: Identify) -> None:
    sessions, name = sessions_of(request.app), _cookie_name(request)
    sessions.end(request.cookies.get(name, ""))
    secure = request.url.scheme == "https"
    response.set_cookie(name, sessions.start(identify), httponly=True, samesite="strict", secure=secure)


def sign_out(request: Request, response: Response) -> None:
    name = _cookie_name(request)
    sessions_of(request.app).end(request.cookies.get(name, ""))
    response.delete_cookie(name, httponly=True, samesite="strict")


def _cookie_name(request: Request) -> str:
    """Returns a cookie name that includes the port, because browsers share cookies among a host's ports."""
    return f"ledger_agents_{request.url.port or 0}"


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
