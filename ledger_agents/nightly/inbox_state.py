"""What the last night left in a ledger's inbox, so that a night with nothing new need not load the ledger."""

import datetime as dt
from collections.abc import Collection
from importlib.metadata import version
from typing import Literal, get_args

import msgspec

from ledger_agents.domain.draft import Basis
from ledger_agents.domain.errors import Question
from ledger_agents.domain.record import Record, digest
from ledger_agents.ledger.changed_files import first_change, hash_on_disk
from ledger_agents.nightly.inbox import InboxFile
from ledger_agents.rules_file.load import load_rules
from ledger_agents.service import decisions_file
from ledger_agents.service.importers import importers_for
from ledger_agents.service.schemas import Apply
from ledger_agents.service.workspace import Ledger
from ledger_agents.statements.saved_answers import SavedAnswers
from ledger_agents.store import commits, queue, readings
from ledger_agents.store import nightly as nights
from ledger_agents.store.database import Store

_APPLY_ORDER = get_args(Apply)
_VERSION = version("ledger-agents")


class LeftFile(Record, frozen=True):
    """A file that stayed in the inbox, and why."""

    hash: str
    status: Literal["waiting", "discarded", "failed"]
    apply: Apply = "none"  # the most that a night was allowed to write of it
    error: tuple[str, str] | None = None  # a refusal's code and message
    question: Question | None = None


class InboxState(Record, frozen=True):
    files: dict[str, LeftFile] = {}  # those that stayed in the inbox, by name
    basis: Basis | None = None
    circumstances: str = ""
    ends: dict[str, tuple[dt.date, ...]] = {}  # the last days of each account's latest statements
    missing: tuple[str, ...] = ()  # the keys of written lines that the ledger has lost, which wait again
    commit: str = ""  # the latest write

    def of(self, file: InboxFile) -> LeftFile | None:
        """Returns what is known of the file, or None if it is new or has changed."""
        known = self.files.get(file.name)
        return known if known and known.hash == file.hash else None

    def is_new(self, file: InboxFile, apply: Apply) -> bool:
        """Returns whether the file is unknown, or this night may write more of its lines than earlier nights could."""
        known = self.of(file)
        if known and known.error and known.error[0] in ("password", "needs-ocr"):  # either may have been added since
            return True
        return not known or (known.status == "waiting" and _APPLY_ORDER.index(apply) > _APPLY_ORDER.index(known.apply))

    def books_have_changed(self, ledger: Ledger) -> bool:
        """Returns whether the ledger was written or edited since a night last loaded it."""
        return bool(self.basis and (first_change(self.basis) or self.commit != latest_commit(ledger)))

    def still_holds(self, ledger: Ledger) -> bool:
        """Returns whether the ledger's files and the other inputs are as the last night left them."""
        return bool(self.basis and self.circumstances == circumstances(ledger) and not first_change(self.basis))


def circumstances(ledger: Ledger) -> str:
    """Returns a hash of the other inputs to a file's outcome: queue, rules, answers, importers and version."""
    waits = sorted(item.proposal.id for item in queue.with_status(ledger.store, ledger.main, queue.OPEN))
    helps = [
        SavedAnswers(ledger.store.home, ledger.main).path,
        importers_for(ledger.settings, ledger.books() if ledger.settings.fava_importers else None),
        decisions_file.path_of(ledger.main),
    ]
    answers = [*(path and hash_on_disk(str(path)) for path in helps), readings.counting(ledger.store, ledger.main)]
    return digest([ledger.settings.fava_importers, waits, load_rules(ledger.main).hash, answers, _VERSION])


def latest_commit(ledger: Ledger) -> str:
    return next((commit.id for commit in commits.history(ledger.store, ledger.main, limit=1)), "")


def still_missing(ledger: Ledger, keys: Collection[str]) -> set[str]:
    """Returns the keys of the lost lines that no one has decided about since."""
    items = queue.with_status(ledger.store, ledger.main, queue.OPEN) if keys else []
    return {line.key for item in items for line in item.proposal.lines}.intersection(keys)


def recall(ledger: Ledger) -> InboxState:
    return _stored(ledger.store, ledger.main)


def remember(ledger: Ledger, seen: InboxState) -> None:
    nights.set_inbox(ledger.store, ledger.main, msgspec.json.encode(seen).decode())


def unanswered(store: Store, main: str) -> set[str]:
    """Returns the names of the files whose question no one has answered since the night asked it."""
    return {name for name, file in _stored(store, main).files.items() if file.question}


def _stored(store: Store, main: str) -> InboxState:
    body = nights.inbox(store, main)
    return msgspec.json.decode(body, type=InboxState) if body else InboxState()
