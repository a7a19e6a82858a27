"""Lists and finds one ledger's runs and commits. Another ledger's are reported as not found."""

import datetime as dt
from contextlib import suppress
from typing import Self

import msgspec
from pydantic import Field

from ledger_agents.domain.errors import NotFound
from ledger_agents.service.paging import next_cursor
from ledger_agents.service.schemas import DecisionDocument, Document, ProposeDocument, RefusalDocument, RunDocument
from ledger_agents.store import commits, runs
from ledger_agents.store.database import Store
from ledger_agents.store.runs import RunRow as RunRow

_Before = Field(description="Send it as `before` for the next page. Null on the last.")


class RunStatus(Document):
    run: str
    kind: str = Field(description="`reconcile`, `propose`, `approve`, `undo` and so on.")
    actor: str
    started: str
    state: runs.State
    summary: str

    @classmethod
    def of(cls, row: RunRow) -> Self:
        return cls.model_validate({name: getattr(row, name, row.id) for name in RunStatus.model_fields})

    @property
    def ended(self) -> bool:
        return self.state in ("done", "failed")


class RunResult(RunStatus):
    result: RunDocument | ProposeDocument | DecisionDocument | RefusalDocument | None = Field(
        description="What the run answered when it ended. Its proposals may have been decided since."
    )


class RunPage(Document):
    runs: list[RunStatus] = Field(description="Newest first.")
    before: int | None = _Before


class CommitDocument(Document):
    id: str
    time: dt.datetime
    run: str
    actor: str
    summary: str
    proposals: list[str]
    undoes: str | None
    undone_by: str | None


class CommitPage(Document):
    commits: list[CommitDocument] = Field(description="Newest first.")
    before: int | None = _Before


def find_run(store: Store, main: str, run: str) -> RunRow:
    with suppress(NotFound):
        if (row := runs.get(store, run)).ledger == main:
            return row
    raise NotFound("unknown-run", f"This ledger has no run {run!r}.")


def result_json(row: RunRow) -> bytes:
    """Returns a `RunResult` as JSON. The stored document may be long, so it is passed on without being parsed."""
    return msgspec.json.encode(RunStatus.of(row).model_dump() | {"result": msgspec.Raw(row.document or "null")})


def list_runs(store: Store, main: str, before: int | None, limit: int) -> RunPage:
    rows = runs.recent(store, main, before=before, limit=limit + 1)
    return RunPage(runs=list(map(RunStatus.of, rows[:limit])), before=next_cursor(rows, limit))


def find_commit(store: Store, main: str, commit: str) -> commits.Commit:
    with suppress(NotFound):
        if (found := commits.get(store, commit)).ledger == main:
            return found
    raise NotFound("unknown-commit", f"This ledger has no commit {commit!r}.")


def list_commits(store: Store, main: str, before: int | None, limit: int) -> CommitPage:
    rows = commits.history(store, main, before=before, limit=limit + 1)
    return CommitPage(
        commits=[CommitDocument.model_validate(row, from_attributes=True) for row in rows[:limit]],
        before=next_cursor(rows, limit),
    )
