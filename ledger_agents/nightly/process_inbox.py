"""Processes a loaded ledger's inbox: reads each file, reconciles the files together, and archives finished ones."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from ledger_agents.domain.errors import Ambiguous, Refusal
from ledger_agents.domain.fetch import is_fetched
from ledger_agents.domain.statement import Source, Statement, period_of
from ledger_agents.ledger.changed_files import basis_of
from ledger_agents.matching.deduplicate import StatementLines
from ledger_agents.nightly.archive import archive
from ledger_agents.nightly.digest import FileOutcome
from ledger_agents.nightly.failures import as_refusal
from ledger_agents.nightly.fetched_files import UNREAD, set_aside_outdated, without_output, written_elsewhere
from ledger_agents.nightly.filed_fetches import remove_repeated
from ledger_agents.nightly.inbox import InboxFile
from ledger_agents.nightly.inbox_state import (
    InboxState,
    LeftFile,
    circumstances,
    latest_commit,
    remember,
    still_missing,
)
from ledger_agents.nightly.overdue_statements import with_ends
from ledger_agents.service.importers import importers_for
from ledger_agents.service.missing_lines import queue_missing
from ledger_agents.service.queue import Waiting, waiting
from ledger_agents.service.readings import kept_reading, saved_answers
from ledger_agents.service.reconcile import reconcile
from ledger_agents.service.review import refresh
from ledger_agents.service.schemas import Apply, RunDocument
from ledger_agents.service.workspace import Ledger
from ledger_agents.service.write import is_chosen
from ledger_agents.statements.read import read_source
from ledger_agents.store import nightly as nights
from ledger_agents.store import readings

ACTOR = "nightly"


@dataclass
class InboxProcessor:
    ledger: Ledger
    apply: Apply
    run_id: str
    seen: InboxState
    actor: str = ACTOR
    document: RunDocument | None = None
    run: str | None = None  # set if any file was reconciled
    notes: list[str] = field(default_factory=list)
    refused: dict[str, Refusal] = field(default_factory=dict)
    filed: list[FileOutcome] = field(default_factory=list)
    _read: dict[InboxFile, tuple[Source, Sequence[Statement]]] = field(default_factory=dict)

    def process(self, ready: Sequence[InboxFile]) -> InboxState:
        """Processes the files, and stores and returns the inbox's new state. The caller holds the ledger's lock.

        Each file is first read alone, so that a bad file stops no other. The reader agent reads the due files again,
        and what they prove is stored with their statements.
        """
        ledger = self.ledger
        books, memory = ledger.books(), saved_answers(ledger.store, ledger.main)
        for file in ready:
            with self._recording_failure(file):
                source = as_answered(ledger, file)
                reading = read_source(source, books, memory, importers_for(ledger.settings, books))
                memory = memory.including(reading.new_answers)
                self._read[file] = source, reading.statements
        self._leave_out_fetched(ready)
        may_lack_lines = self.seen.missing or not self.seen.basis or self.seen.books_have_changed(ledger)
        missing = queue_missing(ledger, self.actor, self.run_id) if may_lack_lines else set()
        queued, writable = _queued_files(waiting(ledger)), self._with_lines_to_write()
        self._reconcile_together([file for file in self._read if self._is_due(file, queued) or file.hash in writable])
        if not self.run:
            refresh(ledger, self.actor, self.run_id)
        ends = [(s.account, period_of(s)[1]) for _, statements in self._read.values() for s in statements if s.lines]
        files = self._archive_finished() | {
            each.name: _failed(each, refusal)
            for each in ready
            if (refusal := self.refused.get(each.name)) and refusal.code not in ("cannot-file", "file-changed")
        }
        seen = InboxState(files, basis_of(ledger.books()), circumstances(ledger), with_ends(self.seen.ends, ends))
        missing = still_missing(ledger, {*self.seen.missing, *missing})
        seen = seen.replace(missing=tuple(sorted(missing)), commit=latest_commit(ledger))
        remember(ledger, seen)
        return seen

    @contextmanager
    def _recording_failure(self, file: InboxFile) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.refused[file.name] = without_output(file, as_refusal(error, file.name))

    def _leave_out_fetched(self, ready: Sequence[InboxFile]) -> None:
        for file in set_aside_outdated(ready, self.refused):
            del self.refused[file.name]
            self.notes.append(f"{file.name} was no readable statement, and is now in the folder {UNREAD} beside it.")
        for file, refusal in written_elsewhere(self.ledger, {f: read[1] for f, read in self._read.items()}).items():
            self.refused[file.name] = refusal
            del self._read[file]

    def _is_due(self, file: InboxFile, queued: set[str]) -> bool:
        """Returns whether the file should be reconciled. A discarded file is not, even if this night may write more."""
        known = self.seen.of(file)
        if not known or known.status == "failed":
            return True
        return file.hash in queued and self.seen.is_new(file, self.apply)

    def _with_lines_to_write(self) -> set[str]:
        """Returns the hashes of waiting files with a line that this night may write now, as after a new rule."""
        if self.apply == "none" or not any(left.status == "waiting" for left in self.seen.files.values()):
            return set()
        refresh(self.ledger, self.actor, self.run_id)
        now = waiting(self.ledger)
        chosen = [item for item in now.items.values() if item.proposal.lines and is_chosen(item, self.apply)]
        untouched = [i for i in chosen if not i.proposal.edited_by and i.proposal.id not in self._left_to_people]
        ids = {name for item in untouched for name in item.statements}
        return {each.statement.source for each in now.received if each.id in ids}

    @cached_property
    def _left_to_people(self) -> set[str]:
        store, main = self.ledger.store, self.ledger.main
        return nights.ever_written(store, main) | nights.ever_rejected(store, main)

    def _reconcile_together(self, due: list[InboxFile]) -> None:
        """Reconciles the files in one run. If a file is refused, the run is repeated without that file."""
        while due:
            try:
                self._reconcile(due)
            except Refusal as refusal:
                refused = next((file for file in due if file.name == refusal.file), None)
                if refused is None:
                    raise
                self.refused[refused.name] = refusal
                due.remove(refused)
                del self._read[refused]
            else:
                self.run = self.run_id
                return

    def _reconcile(self, due: Sequence[InboxFile]) -> None:
        sources = [self._read[file][0] for file in due]
        written = self._left_to_people if self.apply != "none" else set()
        run = reconcile(self.ledger, sources, self.apply, self.actor, self.run_id, taken_back=written, unattended=True)
        self.notes += run.notes
        self.document = run

    def _lines_of(self, before: Waiting, ready: Sequence[InboxFile]) -> StatementLines:
        """Returns the deduplicated lines of the files' statements, followed by those of other waiting statements."""
        without_copies = {(file.hash, self._read[file][0].account): file for file in ready}.values()
        ours = [statement for file in without_copies for statement in self._read[file][1]]
        hashes = {file.hash for file in ready}
        backlog = before.backlog()
        others = [statement for statement in backlog.statements if statement.source not in hashes]
        return backlog.deduplicate([*ours, *others], self.ledger.books())

    def _archive_finished(self) -> dict[str, LeftFile]:
        """Archives each file whose lines are all cleared or rejected, and returns the files that stay.

        The ledger decides this, not the queue: a line may have left the queue because it was discarded.
        """
        now = waiting(self.ledger)
        found = self._lines_of(now, [*self._read])
        undecided = {line.key for line in found.lines} - found.known - found.rejected
        with_open_lines = {s.source for s in found.statements if any(line.key in undecided for line in s.lines)}
        queued, staying, places = _queued_files(now), {}, {}
        for file, (_, statements) in self._read.items():
            if file.hash in with_open_lines:
                known = self.seen.of(file)
                apply = known.apply if known and not self._is_due(file, queued) else self.apply
                waits = file.hash in queued
                staying[file.name] = LeftFile(file.hash, "waiting" if waits else "discarded", apply)
                continue
            with self._recording_failure(file):
                places[file] = archive(file, statements, self.ledger.books())
        removed = remove_repeated(self.ledger, [s for f in places if is_fetched(f.name) for s in self._read[f][1]])
        for file, place in places.items():
            filed_as = None if place in removed else str(place)
            self.filed.append(FileOutcome(name=file.name, status="filed", filed_as=filed_as))
        return staying


def as_answered(ledger: Ledger, file: InboxFile) -> Source:
    """Returns the file with the account and answers that an approver has given for it, unless they were withdrawn."""
    source = file.source()
    for name in readings.of_file(ledger.store, ledger.main, file.hash):
        kept = kept_reading(ledger.store, ledger.main, name)
        if kept and not kept.source.by_proposer and kept.source.name == file.name:
            return source.replace(account=kept.source.account, answers=kept.source.answers)
    return source


def _failed(file: InboxFile, refusal: Refusal) -> LeftFile:
    question = refusal.question if isinstance(refusal, Ambiguous) else None
    return LeftFile(file.hash, "failed", error=(refusal.code, refusal.message), question=question)


def _queued_files(now: Waiting) -> set[str]:
    return {each.statement.source for each in now.received}
