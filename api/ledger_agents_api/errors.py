"""Turns every failure into the refusal document, with its HTTP status."""

import logging
import traceback
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException

from ledger_agents.domain.errors import Conflict, Forbidden, NotFound, Refusal
from ledger_agents.service.audit import storable
from ledger_agents_api.auth import Unauthorized

_BY_CLASS = {Unauthorized: 401, Forbidden: 403, NotFound: 404, Conflict: 409}
_BY_CODE = {
    "bad-host": 400,
    "too-large": 413,
    "too-many-requests": 429,
    "failed": 500,
    "ledger-busy": 503,
    "database-failed": 503,
}
_TRY_AGAIN = {"Retry-After": "5"}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: _TRY_AGAIN, 503: _TRY_AGAIN}
_MOST_ERRORS = 5
_LONGEST_VALUE = 80

log = logging.getLogger("ledger_agents_api")


class _Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        content["error"]["message"] = storable(content["error"]["message"])  # it may quote half a surrogate pair
        return super().render(content)


def status_of(refusal: Refusal) -> int:
    by_class = (status for kind, status in _BY_CLASS.items() if isinstance(refusal, kind))
    return next(by_class, _BY_CODE.get(refusal.code, 422))


def refusal_response(refusal: Refusal) -> Response:
    status = status_of(refusal)
    return _Json(refusal.document(), status, _HEADERS.get(status))


def unexpected(error: Exception) -> Refusal:
    """Logs an unexpected error's place and returns its refusal. The error's text is left out: it may quote a bank."""
    log.error("%s at\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return Refusal("failed", f"Unexpected {type(error).__name__}. The server's log says where; please report it.")


def handle_refusals(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(_: Request, refusal: Refusal) -> Response:
        return refusal_response(refusal)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        problems = " ".join(map(_describe, error.errors()[:_MOST_ERRORS]))
        return refusal_response(Refusal("bad-request", f"{problems} /docs describes each request."))

    @app.exception_handler(HTTPException)
    async def by_framework(_: Request, error: HTTPException) -> Response:
        if isinstance(error.__cause__, Refusal):  # raised while the body was read
            return refusal_response(error.__cause__)
        code = HTTPStatus(error.status_code).phrase.lower().replace(" ", "-")
        refusal = Refusal(code, f"{error.detail.rstrip('.')}. /docs describes each request.")
        return _Json(refusal.document(), error.status_code, error.headers)


def _describe(error: dict[str, Any]) -> str:
    place = ".".join(str(part)[:_LONGEST_VALUE] for part in error["loc"])
    value = error.get("input")
    shown = f" (it is {str(value)[:_LONGEST_VALUE]!r})" if isinstance(value, str | int | float) else ""
    return f"{place}: {error['msg']}{shown}."
