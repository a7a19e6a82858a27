"""`Idempotency-Key`: a request that is sent again gets its first answer, and is not done twice."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header, Request, Response
from pydantic import BaseModel

from ledger_agents.domain.record import digest
from ledger_agents.service.idempotency import do_once
from ledger_agents.service.workspace import Ledger
from ledger_agents_api.auth import LedgerRequest

_Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        pattern=r"^[ -~]{1,200}$",
        description="Any text that is new for each request. A retry with the same key gets the first answer again.",
        examples=["october-card-1"],
    ),
]


def json_response(content: str | bytes) -> Response:
    return Response(content, media_type="application/json")


@dataclass(frozen=True)
class Idempotency:
    """A request's `Idempotency-Key`, if it has one, and its path."""

    key: str | None
    path: str

    async def work(self, call: LedgerRequest, body: BaseModel | None, job: Callable[[Ledger], BaseModel]) -> Response:
        """Does a job that changes the ledger or its queue, in its turn, and returns the response."""
        return await call.work(lambda ledger: self.respond(call, body and body.model_dump_json(), lambda: job(ledger)))

    def respond(
        self, call: LedgerRequest, body: object, job: Callable[[], BaseModel], *, lock: bool = True
    ) -> Response:
        """Returns the job's document, or the stored one if the key was used before."""
        if self.key is None:
            return json_response(job().model_dump_json())
        request = digest([call.main, self.path, body])
        result = do_once(call.store, call.caller.token_id or "", self.key, request, job, call.main if lock else None)
        response = json_response(result.document)
        if result.replayed:
            response.headers["Idempotent-Replayed"] = "true"
        return response


async def _idempotency(request: Request, key: _Key = None) -> Idempotency:
    return Idempotency(key, request.scope["path"])


Retryable = Annotated[Idempotency, Depends(_idempotency)]
