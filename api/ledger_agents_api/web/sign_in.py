"""Signing in, by the link that `serve` prints or by an API token, and signing out."""

from functools import partial
from typing import Annotated

from fastapi import Body, Request, Response

from ledger_agents.service.user import user
from ledger_agents_api.auth import Caller, Unauthorized, caller_by_secret, caller_by_token_id
from ledger_agents_api.state import CurrentState
from ledger_agents_api.web import session
from ledger_agents_api.web.rendering import page, page_router

router = page_router()
_Secret = Annotated[str, Body(embed=True, max_length=200)]


@router.get("/sign-in")
def form(request: Request) -> Response:
    return page(request, "sign_in.html")


@router.get("/session")
def is_signed_in(request: Request) -> bool:
    """Tells the sign-in page whether a session exists, since a link from another site comes without the cookie."""
    return session.caller_of(request) is not None


@router.post("/session/link")
def by_link(request: Request, response: Response, secret: _Secret) -> None:
    if not session.sessions_of(request.app).redeem(secret):
        raise Unauthorized(
            "unauthorized", "This link was used already, or is from an earlier start. Restart the server for a new one."
        )
    session.sign_in(request, response, partial(Caller, user(), "approver"))


@router.post("/session/token")
def by_token(request: Request, response: Response, state: CurrentState, secret: _Secret) -> None:
    caller = caller_by_secret(state, secret.strip())
    if caller is None or caller.token_id is None:
        raise Unauthorized("unauthorized", "That token is unknown or revoked. Check that all of it was pasted.")
    session.sign_in(request, response, partial(caller_by_token_id, state, caller.token_id))


@router.delete("/session")
def sign_out(request: Request, response: Response) -> None:
    session.caller_of(request)  # another site must not sign anyone out
    session.sign_out(request, response)
