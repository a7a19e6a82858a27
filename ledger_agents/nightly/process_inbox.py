"""A loaded ledger takes in its inbox: reads each file, reconciles them together, and files what is settled."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Source, Statement, period_of
from ledger_agents.ledger.session import basis_of
from ledger_agents.matching.deduplicate import StatementLines
from ledger_agents.nightly.archive import file_away
from ledger_agents.nightly.digest import FileOutcome
from ledger_agents.nightly.failures import as_refusal
from ledger_agents.nightly.inbox import Delivery
from ledger_agents.nightly.last_night import Seen, SeenFile, circumstances, remember
from ledger_agents.nightly.overdue_statements import with_ends
from ledger_agents.service.queue import Waiting, waiting
from ledger_agents.service.reconcile import reconcile
from ledger_agents.service.review import refresh
from ledger_agents.service.schemas import Apply
from ledger_agents.service.workspace import Ledger
from ledger_agents.statements.read import read_source
from ledger_agents.statements.saved_answers import SavedAnswers
from ledger_agents.store import nightly as nights

ACTOR = "nightly"


@dataclass
class Intake:
    ledger: Ledger
    apply: Apply
    run_id: str
    seen: Seen
    run: str | None = None  # set if any file was reconciled
    notes: list[str] = field(default_factory=list)
    refused: dict[str, Refusal] = field(default_factory=dict)
    filed: list[FileOutcome] = field(default_factory=list)
    _read: dict[Delivery, tuple[Source, Sequence[Statement]]] = field(default_factory=dict)

    def take(self, deliveries: Sequence[Delivery]) -> Seen:
        """The caller holds the ledger's lock."""
        ledger = self.ledger
        books, memory = ledger.books(), SavedAnswers(ledger.store.home, ledger.main)
        for delivery in deliveries:
            with self._set_aside_on_failure(delivery):
                source = delivery.source()
                self._read[delivery] = source, read_source(source, books, memory, ledger.settings.importers).statements
        queued = _queued_files(waiting(ledger))
        self._reconcile_together([delivery for delivery in self._read if self._is_due(delivery, queued)])
        if not self.run:
            refresh(ledger, ACTOR, self.run_id)
        ends = [(s.account, period_of(s)[1]) for _, statements in self._read.values() for s in statements if s.lines]
        files = self._file_the_settled() | {
            each.name: SeenFile(each.hash, "failed", error=(refusal.code, refusal.message))
            for each in deliveries
            if (refusal := self.refused.get(each.name)) and refusal.code not in ("cannot-file", "file-changed")
        }
        seen = Seen(files, basis_of(ledger.books()), circumstances(ledger), with_ends(self.seen.ends, ends))
        remember(ledger, seen)
        return seen

    @contextmanager
    def _set_aside_on_failure(self, delivery: Delivery) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.refused[delivery.name] = as_refusal(error, delivery.name)

    def _is_due(self, delivery: Delivery, queued: set[str]) -> bool:
        """What a person has discarded stays out, even where the night may write more than before."""
        known = self.seen.of(delivery)
        if not known or known.status == "failed":
            return True
        return delivery.hash in queued and self.seen.is_new(delivery, self.apply)

    def _reconcile_together(self, due: list[Delivery]) -> None:
        """One file can read well and still be refused beside the others. The rest then go on without it."""
        while due:
            try:
                self._reconcile(due)
            except Refusal as refusal:
                blamed = [delivery for delivery in due if refusal.message.startswith(delivery.name)]
                if not blamed:
                    raise
                culprit = max(blamed, key=lambda delivery: len(delivery.name))
                self.refused[culprit.name] = refusal
                due.remove(culprit)
                del self._read[culprit]
            else:
                self.run = self.run_id
                return

    def _reconcile(self, due: Sequence[Delivery]) -> None:
        sources = [self._read[delivery][0] for delivery in due]
        written = nights.ever_written(self.ledger.store, self.ledger.main) if self.apply != "none" else set()
        run = reconcile(self.ledger, sources, self.apply, ACTOR, self.run_id, taken_back=written, unattended=True)
        self.notes += run.notes

    def _lines_of(self, before: Waiting, deliveries: Sequence[Delivery]) -> StatementLines:
        """Of the files' statements, in order, and then those that wait from elsewhere."""
        ours = [statement for delivery in deliveries for statement in self._read[delivery][1]]
        hashes = {delivery.hash for delivery in deliveries}
        backlog = before.backlog()
        others = [statement for statement in backlog.statements if statement.source not in hashes]
        return backlog.deduplicate([*ours, *others], self.ledger.books())

    def _file_the_settled(self) -> dict[str, SeenFile]:
        """The ledger itself says what is settled: a line that has left the queue may merely have been discarded."""
        now = waiting(self.ledger)
        found = self._lines_of(now, [*self._read])
        unsettled = {line.key for line in found.lines} - found.known - found.rejected
        with_open_lines = {s.source for s in found.statements if any(line.key in unsettled for line in s.lines)}
        queued, staying = _queued_files(now), {}
        for delivery, (_, statements) in self._read.items():
            if delivery.hash in with_open_lines:
                known = self.seen.of(delivery)
                apply = known.apply if known and not self._is_due(delivery, queued) else self.apply
                waits = delivery.hash in queued
                staying[delivery.name] = SeenFile(delivery.hash, "waiting" if waits else "discarded", apply)
                continue
            with self._set_aside_on_failure(delivery):
                place = file_away(delivery, statements, self.ledger.books())
                self.filed.append(FileOutcome(name=delivery.name, status="filed", filed_as=str(place)))
        return staying


def _queued_files(now: Waiting) -> set[str]:
    return {each.statement.source for each in now.received}
