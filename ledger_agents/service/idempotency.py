"""Does a job at most once for each idempotency key, so that a caller can safely repeat a request."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import NamedTuple

from pydantic import BaseModel

from ledger_agents.commit.lock import ledger_lock
from ledger_agents.domain.errors import Refusal
from ledger_agents.store import idempotency
from ledger_agents.store.database import Store


class Result(NamedTuple):
    document: str  # as JSON
    replayed: bool


def do_once(
    store: Store, caller: str, key: str, request: str, job: Callable[[], BaseModel], lock: str | None
) -> Result:
    """Returns the stored result for the caller's key, or else does the job and stores its result.

    `request` is a hash of the request. `lock` is the main file of a ledger to lock meanwhile: a retry that overtakes
    the first try, even on another server, then waits and finds the result. A refusal is not stored.
    """
    with ledger_lock(lock) if lock else nullcontext():
        earlier = idempotency.recall(store, caller, key)
        if earlier is None:
            document = job().model_dump_json()
            idempotency.remember(store, caller, key, request, document)
            return Result(document, replayed=False)
    if earlier.request != request:
        raise Refusal("key-reused", f"The Idempotency-Key {key!r} came with another request. Use a new one.")
    return Result(earlier.answer, replayed=True)
