"""Runs one job on one ledger: takes the lock, wires up the four agents, and stores their turns in the audit log."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn, TypeVar

from msgspec import Struct
from pydantic import BaseModel

from ledger_agents.agents.base import Message
from ledger_agents.agents.chat import converse, previewed, tried
from ledger_agents.agents.reader import Reader
from ledger_agents.agents.reconciler import Reconciler
from ledger_agents.agents.requests import Preview, TryEdit
from ledger_agents.agents.reviewer import Reviewer
from ledger_agents.agents.work import Review
from ledger_agents.agents.writer import Writer
from ledger_agents.categories.llm.advisor import configured_advisor
from ledger_agents.commit.commit import commit
from ledger_agents.commit.lock import ledger_lock
from ledger_agents.commit.recovery import recover
from ledger_agents.commit.undo import reversal
from ledger_agents.domain.books import Books
from ledger_agents.domain.draft import Receipt
from ledger_agents.domain.errors import Conflict, Refusal, Stale
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.plural import counted
from ledger_agents.domain.proposal import Proposal
from ledger_agents.domain.statement import Source
from ledger_agents.ledger.diff import unified
from ledger_agents.service.conflict_copies import conflict_notes
from ledger_agents.service.importers import importers_for
from ledger_agents.service.readings import saved_answers
from ledger_agents.service.shared_decisions import share
from ledger_agents.service.workspace import Ledger
from ledger_agents.statements.read import Reading, read_sources
from ledger_agents.store import audit, queue, runs

MOST_ATTEMPTS = 4  # an editor may save between the review and the write
_D = TypeVar("_D", bound=BaseModel)


class Outcome(Struct, frozen=True):
    """A chat's final review, and its commit if it wrote."""

    review: Review
    commit: str | None = None

    @property
    def diff(self) -> str:
        return unified(self.review.draft, self.review.plan.facts.text)


@dataclass
class Run:
    ledger: Ledger
    actor: str
    id: str
    progress: Callable[[str], object]
    summary: str = ""
    notes: list[str] = field(default_factory=list)

    def chat(self, request: Message, ignoring: Collection[str] = ()) -> Outcome:
        """Sends a person's request to the agents, and returns the outcome.

        Files are read without the answers of the readings whose ids are in `ignoring`.
        """
        session, store = self.ledger.session, self.ledger.store
        agents = [
            Reader(self._log, session, partial(self._read, ignoring)),
            Reconciler(self._log, self.ledger.categorisers, configured_advisor()),
            Writer(self._log, self._commit, partial(reversal, store)),
            Reviewer(self._log, session.trial),
        ]
        review, receipt = converse(agents, request)
        copies = conflict_notes(self.ledger.main, review.plan.facts.books.files)
        said = [*review.plan.notes, *(receipt.notes if receipt else ()), *copies]
        self.notes += [note for note in said if note not in self.notes]
        return Outcome(review, receipt.commit if receipt else None)

    def decision(self, kind: str, said: str, detail: Mapping[str, Any]) -> audit.Event:
        """Returns the audit event for a person's decision."""
        return self._event(agent="person", kind=kind, said=said, detail=detail)

    def _event(self, **fields: Any) -> audit.Event:
        return audit.Event(run=self.id, ledger=self.ledger.main, actor=self.actor, **fields)

    def _log(self, given: Message, reply: Message, seconds: float) -> None:
        event = self._event(
            agent=reply.source,
            kind=reply.kind,
            given=given.said.partition("\n")[0],
            said=reply.said,
            detail=reply.detail,
            hashes=reply.hashes,
            seconds=seconds,
        )
        audit.append(self.ledger.store, event)
        self.progress(f"{reply.source}: {reply.said.splitlines()[0]}")

    def _read(self, ignoring: Collection[str], sources: Sequence[Source], books: Books) -> list[Reading]:
        if not sources:
            return []
        saved = saved_answers(self.ledger.store, books.main, ignoring)
        return read_sources(sources, books, saved, importers_for(self.ledger.settings, books), self.progress)

    def _commit(self, review: Review) -> Receipt:
        plan, session = review.plan, self.ledger.session
        if not session.confirm(plan.facts.text):
            with self.ledger.store.writing() as writing:
                queue.set_planned_for(writing, self.ledger.main, "")
            raise Stale("stale", "The ledger is not as the cached books had it.")
        lines = sum(len(proposal.lines) for proposal in plan.to_write)
        entries = counted(sum(len(proposal.changes) for proposal in plan.to_write), "entry", "entries")
        summary = f"Reconcile {counted(lines, 'bank line')}" if lines else f"Add {entries}"
        receipt = commit(
            self.ledger.store,
            review.draft,
            review.review_pass,
            run=self.id,
            actor=self.actor,
            summary=f"Undo {plan.undoes}" if plan.undoes else plan.withdraws or summary,
            git=plan.facts.rules.git_commit,
            undoes=plan.undoes,
        )
        session.written(review.after)
        return receipt


def preview(ledger: Ledger, request: Preview) -> str:
    """Returns the writer's diff. A preview changes nothing, so it takes no lock and leaves no audit row."""
    return previewed([Reader(_no_log, ledger.session, _forbidden), Writer(_no_log, _forbidden, _forbidden)], request)


def try_edit(ledger: Ledger, request: TryEdit) -> tuple[Proposal, Sequence[Finding]]:
    """Returns the edited proposal and its findings. Like a preview, this changes nothing."""
    reader, reconciler = Reader(_no_log, ledger.session, _forbidden), Reconciler(_no_log, ledger.categorisers, None)
    return tried([reader, reconciler, Reviewer(_no_log, _forbidden)], request)


def _no_log(*_: object) -> None:
    pass


def _forbidden(*_: object) -> NoReturn:
    raise AssertionError("a preview reads no statement, loads no draft and writes nothing")


def perform(
    ledger: Ledger,
    kind: runs.Kind,
    actor: str,
    job: Callable[[Run], _D],
    run_id: str | None = None,
    progress: Callable[[str], object] = str,
) -> _D:
    """Runs the job under the ledger's lock, and records how it ended. The job starts again if a file changes."""
    run = Run(ledger, actor, run_id or runs.new_id(), progress)
    runs.begin(ledger.store, run.id, ledger.main, kind, actor)
    try:
        with ledger_lock(ledger.main):
            run.notes += recover(ledger.store, ledger.main)
            _share_decisions(run)
            try:
                document = _until_not_stale(job, run)
            finally:  # a decision stands even if the rest of its job fails
                said = len(run.notes)
                _share_decisions(run)
            if run.notes[said:] and (notes := getattr(document, "notes", None)) is not None:
                document = document.model_copy(update={"notes": [*notes, *run.notes[said:]]})
    except Exception as error:
        refusal = error if isinstance(error, Refusal) else Refusal("failed", f"Unexpected {type(error).__name__}.")
        runs.fail(ledger.store, run.id, refusal)
        raise
    ledger.session.save()
    runs.finish(ledger.store, run.id, "done", run.summary, document.model_dump_json())
    return document


def _share_decisions(run: Run) -> None:
    from ledger_agents.service.queue import replanned, waiting  # which imports this module

    notes, to_plan = share(run.ledger, run.id)
    run.notes += [note for note in notes if note not in run.notes]
    if to_plan is not None:
        replanned(run, waiting(run.ledger, to_plan))


def _until_not_stale(job: Callable[[Run], _D], run: Run) -> _D:
    for _ in range(MOST_ATTEMPTS):
        try:
            return job(run)
        except Stale as stale:
            run.notes.append(f"{stale.message} The draft was made and reviewed again.")
    raise Conflict(
        "ledger-busy",
        f"{run.ledger.main} was edited during each of {MOST_ATTEMPTS} attempts, so nothing was written. "
        "Run it again when the ledger is at rest.",
    )
