"""The route that answers the question which stopped a file in the nightly inbox."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from ledger_agents.nightly.answer import answer_file
from ledger_agents.service.schemas import RunDocument
from ledger_agents_api.auth import Approving
from ledger_agents_api.inputs import Topic, source_of

router = APIRouter(tags=["Runs"])

_Text = Annotated[str, Field(max_length=2000)]


class InboxAnswers(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    file: _Text = Field(description="Its path in the inbox, as the digest has it.")
    answers: dict[Topic, _Text] = Field(description="By each question's `topic`.")


@router.post("/ledgers/{name}/inbox/answers", summary="Answer the questions about a file in the inbox")
async def answer_inbox_file(call: Approving, body: InboxAnswers) -> RunDocument:
    """The file is read with the answers, and its lines wait. A further question comes as the refusal `ambiguous`."""
    others: dict[Topic, str] = {topic: value for topic, value in body.answers.items() if topic != "account"}
    given = source_of(body.file, b"", body.answers.get("account", ""), others)
    return await call.work(
        lambda ledger: answer_file(ledger, call.name, body.file, given.account, given.answers, call.caller.name)
    )
