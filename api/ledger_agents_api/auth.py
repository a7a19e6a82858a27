"""Who is calling, what their role allows, and which ledgers they can see."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar, get_args

from anyio import to_thread
from fastapi import Depends, Path, Request
from fastapi.security.utils import get_authorization_scheme_param

from ledger_agents.domain.errors import Forbidden, NotFound, Refusal
from ledger_agents.service import tokens
from ledger_agents.service.tokens import Role, Token
from ledger_agents.service.workspace import Ledger
from ledger_agents_api.state import AppState, CurrentState, state_of

ROLES: tuple[Role, ...] = get_args(Role)
_T = TypeVar("_T")


class Unauthorized(Refusal):
    """The request has no valid token or session."""


@dataclass(frozen=True)
class Caller:
    name: str  # as the audit log records it
    role: Role
    ledgers: tuple[str, ...] | None = None  # main files; None allows all
    token_id: str | None = None  # None for the owner, who followed the sign-in link

    def may(self, role: Role) -> bool:
        """Returns whether the caller has this role or a higher one."""
        return ROLES.index(self.role) >= ROLES.index(role)

    def require(self, role: Role) -> None:
        if not self.may(role):
            raise Forbidden("forbidden", f"That takes the role {role}, and {self.name} has the role {self.role}.")

    def sees(self, main: str) -> bool:
        return self.ledgers is None or main in self.ledgers


def _caller(token: Token | None) -> Caller | None:
    if token is None:
        return None
    return Caller(token.name, token.role, None if token.ledgers is None else tuple(token.ledgers), token.id)


def caller_by_secret(state: AppState, secret: str) -> Caller | None:
    return _caller(tokens.by_secret(state.store, secret))


def caller_by_token_id(state: AppState, token_id: str) -> Caller | None:
    """Returns the token's caller, or None if the token has been revoked."""
    return _caller(tokens.by_id(state.store, token_id))


async def identify(request: Request) -> Caller:
    """Returns the caller of the bearer token, or else of the browser's session. Nothing is cached."""
    from ledger_agents_api.web import session  # which imports this module

    scheme, secret = get_authorization_scheme_param(request.headers.get("authorization"))
    if scheme.lower() == "bearer":
        caller = await to_thread.run_sync(caller_by_secret, state_of(request.app), secret.strip())
    else:
        caller = await to_thread.run_sync(session.caller_of, request)
    if caller is None:
        raise Unauthorized(
            "unauthorized",
            "Send `Authorization: Bearer TOKEN` with a token that is not revoked, or sign in. "
            "`ledger-agents token create NAME --role ROLE` makes a token.",
        )
    return caller


async def current_caller(request: Request) -> Caller:
    """Returns the request's caller, who is identified once for each request."""
    if not hasattr(request.state, "caller"):
        request.state.caller = await identify(request)
    caller: Caller = request.state.caller
    return caller


Viewer = Annotated[Caller, Depends(current_caller)]


def visible_ledgers(state: AppState, caller: Caller) -> dict[str, str]:
    """Returns the main file of each ledger that the caller may see, by the ledger's name."""
    return {name: main for name, main in state.ledgers.all().items() if caller.sees(main)}


class LedgerRequest:
    """A caller's request about one ledger. A job that needs the ledger loaded goes through `read` or `work`."""

    def __init__(self, state: AppState, caller: Caller, name: str, main: str) -> None:
        self.state, self.store = state, state.store
        self.caller = caller
        self.name, self.main = name, main

    async def read(self, job: Callable[[Ledger], _T]) -> _T:
        """Runs a job that takes no lock on the ledger, in its turn and in a thread."""
        return await self.state.reading.run(self.main, lambda: job(self.state.workspace.at(self.main)))

    async def work(self, job: Callable[[Ledger], _T]) -> _T:
        """Runs a job that takes the ledger's lock, in its turn and in a thread."""
        return await self.state.changing.run(self.main, lambda: job(self.state.workspace.at(self.main)))


LedgerName = Annotated[str, Path(description="As `GET /api/v1/ledgers` lists it.", examples=["home"])]


def _request_needing(role: Role) -> Callable[..., Awaitable[LedgerRequest]]:
    """Returns a dependency that finds the ledger in the path, and requires the role."""

    async def call(name: LedgerName, caller: Viewer, state: CurrentState) -> LedgerRequest:
        main = (await to_thread.run_sync(visible_ledgers, state, caller)).get(name)
        if main is None:  # someone else's ledger looks just like one that does not exist
            raise NotFound("unknown-ledger", f"There is no ledger {name!r}. Check its name in the list of ledgers.")
        caller.require(role)
        return LedgerRequest(state, caller, name, main)

    return call


Viewing = Annotated[LedgerRequest, Depends(_request_needing("viewer"))]
Proposing = Annotated[LedgerRequest, Depends(_request_needing("proposer"))]
Approving = Annotated[LedgerRequest, Depends(_request_needing("approver"))]
