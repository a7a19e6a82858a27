"""One ledger's part of a night. `nightly` and the workers both run it.

It is safe to repeat, and every failure ends up in the ledger's report.
"""

import gc
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ledger_agents.commit.lock import ledger_lock
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.record import short_id
from ledger_agents.ledger.session import LedgerSession
from ledger_agents.nightly.digest import Failure, FileOutcome, LedgerDigest
from ledger_agents.nightly.failures import CRASHED, as_refusal
from ledger_agents.nightly.feeds import fetch_feeds, night_statuses
from ledger_agents.nightly.inbox import Inbox, inbox_folder, scan
from ledger_agents.nightly.inbox_state import InboxState, recall
from ledger_agents.nightly.ledger_report import failed_file, files_left, ledger_digest, queue_digest
from ledger_agents.nightly.settings import NightSettings
from ledger_agents.nightly.sharing import names_by_folder
from ledger_agents.service.conflict_copies import conflict_notes
from ledger_agents.service.schemas import Apply
from ledger_agents.service.workspace import Ledger, Workspace
from ledger_agents.store import ledgers
from ledger_agents.store import nightly as nights
from ledger_agents.store.database import Store

_NEEDS_A_PERSON = "The rules say `separate_approver`, so the night writes nothing."


@dataclass(frozen=True)
class LedgerNight:
    """A ledger that a night has to process. Queued jobs store these fields by name."""

    night: str
    name: str
    main: str
    sharing: Sequence[str]  # the names of all ledgers in its folder
    apply: Apply | None  # None leaves it to the ledger's rules

    def quiet_report(self, workspace: Workspace, settings: NightSettings) -> str | None:
        """Returns the ledger's report as JSON, or None if the ledger must be loaded to make it."""
        ledger = self._ledger(workspace)
        try:
            inbox, seen, apply = self._scan(ledger, settings)
            if inbox.ready and (any(seen.is_new(each, apply) for each in inbox.ready) or not seen.still_holds(ledger)):
                return None
            if seen.books_have_changed(ledger):  # they may have lost lines whose statements are filed
                return None
            return self._report(ledger, inbox, seen).model_dump_json()
        except Exception as error:
            return self._failure_report(workspace.store, as_refusal(error, self.main))

    def run(self, workspace: Workspace, settings: NightSettings) -> None:
        """Records the ledger's report, and loads the ledger only if something is new."""
        if report := self.quiet_report(workspace, settings):
            self._record(workspace.store, report)
        else:
            self.load_and_run(workspace, settings)

    def load_and_run(self, workspace: Workspace, settings: NightSettings) -> None:
        """Loads the ledger, processes its inbox and records the report."""
        self._run_locked(workspace, settings)
        gc.collect(1)  # the chat's reference cycles hold the books, which would pile up from ledger to ledger

    def record_crash(self, store: Store) -> None:
        """Records that the process which worked on the ledger died."""
        self._record(store, self._failure_report(store, CRASHED))

    def _run_locked(self, workspace: Workspace, settings: NightSettings) -> None:
        """Stores the report under the ledger's lock, so that a second worker finds the work done."""
        ledger = self._ledger(workspace)  # separate from the workspace's loaded ledgers, so it can be closed
        try:
            with ledger_lock(self.main):
                if nights.is_due(workspace.store, self.night, self.main):
                    self._record(workspace.store, self._process_inbox(ledger, settings).model_dump_json())
        except Exception as error:
            self._record(workspace.store, self._failure_report(workspace.store, as_refusal(error, self.main)))
        finally:
            ledger.session.close()

    def _record(self, store: Store, report: str) -> None:
        nights.report(store, self.night, {self.main: report})

    def _failure_report(self, store: Store, refusal: Refusal) -> str:
        report = LedgerDigest(name=self.name, path=self.main, state="failed")
        with suppress(Exception):  # the failure may be the queue's own
            report = queue_digest(self.name, store, self.main, self._run_id)
        return report.model_copy(update={"state": "failed", "error": Failure.of(refusal)}).model_dump_json()

    @property
    def _run_id(self) -> str:
        return short_id([self.night, self.main])

    def _ledger(self, workspace: Workspace) -> Ledger:
        return Ledger(workspace.settings, workspace.store, LedgerSession(self.main, workspace.store.home))

    def _scan(self, ledger: Ledger, settings: NightSettings) -> tuple[Inbox, InboxState, Apply]:
        """Returns the inbox, its state after the last night, and what this night may write."""
        if not os.path.isfile(self.main):
            remedy = f"Mount or restore it, or `ledger move {self.name} NEW_PATH`, or `ledger remove {self.name}`."
            raise Refusal("no-file", f"{self.main} is missing. {remedy}")
        rules = ledger.rules()
        inbox = scan(self.name, self.main, self.sharing, settings.settle_seconds)
        return inbox, recall(ledger), "none" if rules.separate_approver else self.apply or rules.nightly_apply

    def _process_inbox(self, ledger: Ledger, settings: NightSettings) -> LedgerDigest:
        ledger.session.preload(to_write=True)
        from ledger_agents.nightly.process_inbox import InboxProcessor  # a night with nothing new needs no agents

        inbox, seen, apply = self._scan(ledger, settings)
        processor, rules = InboxProcessor(ledger, apply, self._run_id, seen), ledger.rules()
        seen = processor.process(inbox.ready)
        unrecorded = [failed_file(name, why) for name, why in processor.refused.items() if name not in seen.files]
        notes = [*processor.notes]
        if apply != (self.apply or rules.nightly_apply):
            notes.append(_NEEDS_A_PERSON)
        report = self._report(ledger, inbox, seen, [*processor.filed, *unrecorded])
        notes += [note for note in report.notes if note not in notes]
        return report.model_copy(update={"loaded": True, "run": processor.run, "notes": notes})

    def _report(
        self, ledger: Ledger, inbox: Inbox, seen: InboxState, handled: Sequence[FileOutcome] = ()
    ) -> LedgerDigest:
        files = sorted([*handled, *files_left(inbox, seen)], key=lambda file: file.name)
        feeds = night_statuses(ledger.store.home, self.main, self.night)
        report = ledger_digest(self.name, ledger, self._run_id, seen)
        failed = report.error or any(file.error for file in files) or not all(feed.ok for feed in feeds)
        notes = conflict_notes(self.main, seen.basis.hashes if seen.basis else ())
        state = "failed" if failed else "done"
        return report.model_copy(update={"files": files, "feeds": feeds, "state": state, "notes": notes})


def begin_night(store: Store, night: str, apply: Apply | None) -> list[LedgerNight]:
    """Records the night's start, fetches the feeds, and returns the ledgers that have no report yet."""
    added, in_folder = ledgers.all_ledgers(store), names_by_folder(store)
    nights.begin(store, night, added)
    due = nights.due(store, night)
    inboxes = [(main, inbox_folder(name, main, in_folder[os.path.dirname(main)])) for name, main in due.items()]
    fetch_feeds(store.home, inboxes, night)
    return [LedgerNight(night, name, main, in_folder[os.path.dirname(main)], apply) for name, main in due.items()]
