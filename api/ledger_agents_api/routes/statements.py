"""Routes that list the statements that were handed in, read one again, and withdraw it."""

from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Path, Query, Response
from pydantic import Field

from ledger_agents.service import withdraw
from ledger_agents.service.schemas import DecisionDocument
from ledger_agents.service.statement_detail import StatementDetail, statement_detail
from ledger_agents.service.statement_list import StatementList, list_statements
from ledger_agents_api.auth import Approving, Proposing, Viewing
from ledger_agents_api.idempotency import Retryable
from ledger_agents_api.inputs import PAGE, Limit, Offset, Topic
from ledger_agents_api.routes.proposals import Body

router = APIRouter(prefix="/ledgers/{name}/statements", tags=["Statements"])

StatementId = Annotated[str, Path(description="As the list of statements gives it.", examples=["9b1de4c07a52"])]
_Text = Annotated[str, Field(max_length=2000)]


class Withdrawal(Body):
    written: bool = Field(
        default=False, description="Confirms that what was written goes too. Without it, that is refused as `written`."
    )


class Rereading(Withdrawal):
    password: _Text = Field(default="", description="Of a locked PDF. It is never stored.")
    answers: dict[Topic, _Text] = Field(
        default={}, description="The account or answers that change, by topic. An empty answer is taken back."
    )


@router.get("", summary="List the statements by file, account and period")
async def get_statements(
    call: Viewing,
    account: Annotated[str, Query(max_length=200, description="Only this account's.")] = "",
    offset: Offset = 0,
    limit: Limit = PAGE,
) -> StatementList:
    return await to_thread.run_sync(list_statements, call.state.workspace.peek(call.main), account, offset, limit)


@router.get("/{statement}", summary="How a statement was read, and what came of it")
async def get_statement(call: Viewing, statement: StatementId) -> StatementDetail:
    return await call.read(lambda ledger: statement_detail(ledger, statement))


@router.post("/{statement}/reread", summary="Read it again with other answers", response_model=DecisionDocument)
async def reread_statement(call: Approving, statement: StatementId, body: Rereading, retry: Retryable) -> Response:
    """It is withdrawn and handed in again, and its new proposals wait."""
    given = {str(topic): value.strip() for topic, value in body.answers.items()}
    account, actor = given.pop("account", ""), call.caller.name
    return await retry.work(
        call,
        body.model_copy(update={"password": ""}),
        lambda ledger: withdraw.reread(
            ledger, statement, actor, account, given, written=body.written, password=body.password
        ),
    )


@router.post("/{statement}/repair", summary="Propose what the ledger lacks of it", response_model=DecisionDocument)
async def repair_statement(call: Proposing, statement: StatementId, retry: Retryable) -> Response:
    """Cleared entries whose amounts were changed get a correction, and lines whose entries are gone wait again."""
    return await retry.work(call, None, lambda ledger: withdraw.repair(ledger, statement, call.caller.name))


@router.post("/{statement}/withdraw", summary="Take back all that came of it", response_model=DecisionDocument)
async def withdraw_statement(call: Approving, statement: StatementId, body: Withdrawal, retry: Retryable) -> Response:
    return await retry.work(
        call, body, lambda ledger: withdraw.withdraw(ledger, statement, call.caller.name, written=body.written)
    )
