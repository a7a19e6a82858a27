"""Routes that upload statements, and follow the runs that reconcile them."""

import json
from collections.abc import AsyncIterator
from typing import Annotated

from anyio import sleep, to_thread
from fastapi import APIRouter, Depends, Form, Header, Path, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent

from ledger_agents.domain.errors import Refusal
from ledger_agents.service import run_history, undo
from ledger_agents.service.audit import Transcript, Turn, turns_after
from ledger_agents.service.reconcile import reconcile
from ledger_agents.service.run_history import RunPage, RunResult, RunRow, RunStatus
from ledger_agents.service.schemas import DecisionDocument, RunDocument
from ledger_agents.service.workspace import Ledger
from ledger_agents_api.auth import Approving, LedgerRequest, Proposing, Viewing, identify
from ledger_agents_api.idempotency import Idempotency, Retryable, json_response
from ledger_agents_api.inputs import LARGEST_NUMBER, PAGE, Before, Limit
from ledger_agents_api.routes.upload import Upload

router = APIRouter(prefix="/ledgers/{name}/runs", tags=["Runs"])

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.05, 0.5  # seconds between polls; the run may be in another process
_EVENTS = 'event: turn\ndata: {"agent": "reader", ...}\nid: 41\n\nevent: end\ndata: {"state": "done", ...}\n\n'


def _run(call: Viewing, run: Annotated[str, Path(examples=["5f0c2a91be37"])]) -> RunRow:
    return run_history.find_run(call.store, call.main, run)


RunInPath = Annotated[RunRow, Depends(_run)]


@router.post(
    "",
    summary="Reconcile statements",
    response_model=RunDocument,
    responses={202: {"model": RunStatus, "description": "Queued. `Location` is the run's address."}},
)
async def start_run(
    call: Proposing, retry: Retryable, upload: Annotated[Upload, Form(media_type="multipart/form-data")]
) -> Response:
    """Where only you can know how a file reads, the refusal is `ambiguous`, and holds a question.
    Send the files again, with a choice's `value` in the field that the question's `topic` names."""
    if upload.apply != "none":
        call.caller.require("approver")
    if upload.wait:
        return await call.work(lambda ledger: _reconcile(call, retry, upload, ledger))
    return await call.state.submitting.run(call.main, lambda: _queue(call, retry, upload))


def _reconcile(call: LedgerRequest, retry: Idempotency, upload: Upload, ledger: Ledger) -> Response:
    sources = upload.sources(by_proposer=not call.caller.may("approver"))
    unlocked = [source.replace(password=upload.password) for source in sources]  # kept out of the request's digest
    return retry.respond(
        call, [sources, upload.apply], lambda: reconcile(ledger, unlocked, upload.apply, call.caller.name)
    )


def _queue(call: LedgerRequest, retry: Idempotency, upload: Upload) -> Response:
    sources = upload.sources(by_proposer=not call.caller.may("approver"))

    def submit() -> RunStatus:
        run = call.state.jobs.submit(call.main, sources, upload.apply, call.caller.name)
        return RunStatus.of(run_history.find_run(call.store, call.main, run))

    response = retry.respond(call, [sources, upload.apply, "queued"], submit, lock=False)
    response.status_code = 202
    response.headers["Location"] = f"{retry.path}/{json.loads(bytes(response.body))['run']}"
    return response


@router.get("", summary="List runs")
def list_runs(call: Viewing, before: Before = None, limit: Limit = PAGE) -> RunPage:
    return run_history.list_runs(call.store, call.main, before, limit)


@router.get("/{run}", summary="A run's state, and its document once it has ended", response_model=RunResult)
def get_run(row: RunInPath) -> Response:
    return json_response(run_history.result_json(row))


@router.get("/{run}/turns", summary="What each agent said in a run")
def get_turns(row: RunInPath, call: Viewing) -> Transcript:
    return Transcript(run=row.id, ledger=call.main, turns=turns_after(call.store, row.id, 0))


@router.get(
    "/{run}/events",
    summary="Follow a run's turns as they happen",
    response_class=EventSourceResponse,
    responses={200: {"content": {"text/event-stream": {"example": _EVENTS}}}},
)
async def follow_run(
    request: Request,
    row: RunInPath,
    call: Viewing,
    last_event_id: Annotated[int, Header(ge=0, le=LARGEST_NUMBER, description="To go on after a break.")] = 0,
) -> AsyncIterator[ServerSentEvent]:
    """A `turn` event for each turn from the first, then one `end` event with the run's state."""
    pause = _SHORTEST_PAUSE
    while not call.state.stopping and await _still_allowed(request):
        status, turns = await to_thread.run_sync(_progress, call, row.id, last_event_id)
        for turn in turns:
            last_event_id = turn.seq
            yield ServerSentEvent(event="turn", id=str(turn.seq), data=turn)
        if status.ended:
            yield ServerSentEvent(event="end", data=status)
            return
        pause = _SHORTEST_PAUSE if turns else min(1.5 * pause, _LONGEST_PAUSE)
        await sleep(pause)


async def _still_allowed(request: Request) -> bool:
    try:
        await identify(request)
    except Refusal:
        return False
    return True


def _progress(call: LedgerRequest, run: str, after: int) -> tuple[RunStatus, list[Turn]]:
    """Returns the run's status and its new turns. The status is read first, so an ended run misses no turn."""
    status = RunStatus.of(run_history.find_run(call.store, call.main, run))
    return status, turns_after(call.store, run, after)


@router.post("/{run}/discard", summary="Withdraw what a run left waiting", response_model=DecisionDocument)
async def discard_run(call: Approving, row: RunInPath, retry: Retryable) -> Response:
    """For a file that was sent by mistake. Unlike a rejection, nothing is remembered."""
    return await retry.work(call, None, lambda ledger: undo.discard(ledger, row.id, call.caller.name))
