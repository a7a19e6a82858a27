"""Handing statements in, and following what becomes of them."""

import json
from collections.abc import AsyncIterator
from typing import Annotated

from anyio import sleep, to_thread
from fastapi import APIRouter, Depends, Form, Header, Path, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent

from ledger_agents.domain.errors import Refusal
from ledger_agents.service import run_history as history
from ledger_agents.service import undo as withdraw
from ledger_agents.service.audit import Transcript, Turn
from ledger_agents.service.reconcile import reconcile
from ledger_agents.service.run_history import RunPage, RunResult, RunStatus
from ledger_agents.service.schemas import DecisionDocument, RunDocument
from ledger_agents.service.workspace import Ledger
from ledger_agents.store import audit
from ledger_agents.store.runs import RunRow
from ledger_agents_api.auth import Approving, Desk, Proposing, Viewing, identify
from ledger_agents_api.idempotency import Once, Retryable, json_response
from ledger_agents_api.inputs import LARGEST_NUMBER, PAGE, Before, Limit
from ledger_agents_api.routes.upload import Upload

router = APIRouter(prefix="/ledgers/{name}/runs", tags=["Runs"])

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.05, 0.5  # seconds between looks at a run, which another process may be doing
_EVENTS = 'event: turn\ndata: {"agent": "reader", ...}\nid: 41\n\nevent: end\ndata: {"state": "done", ...}\n\n'


def _run(desk: Viewing, run: Annotated[str, Path(examples=["5f0c2a91be37"])]) -> RunRow:
    return history.find_run(desk.store, desk.main, run)


TheRun = Annotated[RunRow, Depends(_run)]


@router.post(
    "",
    summary="Reconcile statements",
    response_model=RunDocument,
    responses={202: {"model": RunStatus, "description": "Queued. `Location` is the run's address."}},
)
async def start_run(
    desk: Proposing, once: Retryable, upload: Annotated[Upload, Form(media_type="multipart/form-data")]
) -> Response:
    """Where only you can know how a file reads, the refusal is `ambiguous`, and holds a question.
    Send the files again, with a choice's `value` in the field that the question's `topic` names."""
    if upload.apply != "none":
        desk.caller.require("approver")
    if upload.wait:
        return await desk.work(lambda ledger: _reconcile(desk, once, upload, ledger))
    return await desk.service.queueing.run(desk.main, lambda: _queue(desk, once, upload))


def _reconcile(desk: Desk, once: Once, upload: Upload, ledger: Ledger) -> Response:
    sources = upload.sources()
    return once.locked(
        desk, [sources, upload.apply], lambda: reconcile(ledger, sources, upload.apply, desk.caller.name)
    )


def _queue(desk: Desk, once: Once, upload: Upload) -> Response:
    sources = upload.sources()

    def submit() -> RunStatus:
        run = desk.service.jobs.submit(desk.main, sources, upload.apply, desk.caller.name)
        return RunStatus.of(history.find_run(desk.store, desk.main, run))

    response = once.answer(desk, [sources, upload.apply, "queued"], submit)
    response.status_code = 202
    response.headers["Location"] = f"{once.path}/{json.loads(bytes(response.body))['run']}"
    return response


@router.get("", summary="List runs")
def list_runs(desk: Viewing, before: Before = None, limit: Limit = PAGE) -> RunPage:
    return history.list_runs(desk.store, desk.main, before, limit)


@router.get("/{run}", summary="A run's state, and its document once it has ended", response_model=RunResult)
def get_run(row: TheRun) -> Response:
    return json_response(history.result_json(row))


@router.get("/{run}/turns", summary="What each agent said in a run")
def get_turns(row: TheRun, desk: Viewing) -> Transcript:
    return Transcript(run=row.id, ledger=desk.main, turns=audit.turns(desk.store, row.id))


@router.get(
    "/{run}/events",
    summary="Follow a run's turns as they happen",
    response_class=EventSourceResponse,
    responses={200: {"content": {"text/event-stream": {"example": _EVENTS}}}},
)
async def follow_run(
    request: Request,
    row: TheRun,
    desk: Viewing,
    last_event_id: Annotated[int, Header(ge=0, le=LARGEST_NUMBER, description="To go on after a break.")] = 0,
) -> AsyncIterator[ServerSentEvent]:
    """A `turn` event for each turn from the first, then one `end` event with the run's state."""
    pause = _SHORTEST_PAUSE
    while not desk.service.stopping and await _still_allowed(request):
        status, turns = await to_thread.run_sync(_progress, desk, row.id, last_event_id)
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


def _progress(desk: Desk, run: str, after: int) -> tuple[RunStatus, list[Turn]]:
    """The state is read first, so that a run which has ended has no turn still to come."""
    status = RunStatus.of(history.find_run(desk.store, desk.main, run))
    return status, audit.rows_after(desk.store, run, after)


@router.post("/{run}/discard", summary="Withdraw what a run left waiting", response_model=DecisionDocument)
async def discard_run(desk: Approving, row: TheRun, once: Retryable) -> Response:
    """For a file that was sent by mistake. Unlike a rejection, nothing is remembered."""
    return await once.work(desk, None, lambda ledger: withdraw.discard(ledger, row.id, desk.caller.name))
