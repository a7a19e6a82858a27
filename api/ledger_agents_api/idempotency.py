"""`Idempotency-Key`: a request that is sent again gets its first answer, and is not done twice."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header, Request, Response
from pydantic import BaseModel

from ledger_agents.commit.lock import ledger_lock
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.record import digest
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import idempotency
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
    key: str | None
    path: str

    async def work(self, call: LedgerRequest, asked: BaseModel | None, job: Callable[[Ledger], BaseModel]) -> Response:
        """Does a job that changes the ledger or its queue. `asked` is the request's body."""
        return await call.work(lambda ledger: self.locked(call, asked and asked.model_dump_json(), lambda: job(ledger)))

    def locked(self, call: LedgerRequest, asked: object, job: Callable[[], BaseModel]) -> Response:
        """A retry that overtakes its first try, even on another server, waits for the lock and finds the answer."""
        if self.key is None:
            return self.answer(call, asked, job)
        with ledger_lock(call.main):
            return self.answer(call, asked, job)

    def answer(self, call: LedgerRequest, asked: object, job: Callable[[], BaseModel]) -> Response:
        """A refusal changed nothing, so it is not remembered."""
        if self.key is None:
            return json_response(job().model_dump_json())
        caller, request = call.caller.token_id or "", digest([call.main, self.path, asked])
        earlier = idempotency.recall(call.store, caller, self.key)
        if earlier is None:
            document = job().model_dump_json()
            idempotency.remember(call.store, caller, self.key, request, document)
            return json_response(document)
        if earlier.request != request:
            raise Refusal("key-reused", f"The Idempotency-Key {self.key!r} came with another request. Use a new one.")
        response = json_response(earlier.answer)
        response.headers["Idempotent-Replayed"] = "true"
        return response


async def _idempotency(request: Request, key: _Key = None) -> Idempotency:
    return Idempotency(key, request.scope["path"])


Retryable = Annotated[Idempotency, Depends(_idempotency)]
