"""Tells what a ledger's commits know of each file's past."""

from collections.abc import Iterator
from functools import cached_property

from ledger_agents.commit.journal import FilePlan, WritePlan
from ledger_agents.commit.locate_entries import inverse
from ledger_agents.commit.swap import is_version
from ledger_agents.domain.draft import FileEdit
from ledger_agents.store import commits
from ledger_agents.store.commits import State
from ledger_agents.store.database import Store

_MOST_VERSIONS = 40  # each costs a pass over the file


class FileHistory:
    def __init__(self, store: Store, ledger: str) -> None:
        self._store, self._ledger = store, ledger

    @cached_property
    def _plans(self) -> list[WritePlan]:
        return [WritePlan.decode(plan) for plan in commits.plans(self._store, self._ledger, State.COMMITTED)]

    def _writes(self, path: str) -> list[FilePlan]:
        """Returns the writes to the file, newest first."""
        return [file for plan in reversed(self._plans) for file in plan.files if file.path == path]

    def was_created(self, path: str) -> bool:
        """Whether a commit made the file, and no commit has removed the file since."""
        made_or_removed = (file for file in self._writes(path) if file.old is None or file.new is None)
        return next((file.old is None for file in made_or_removed), False)

    def versions(self, path: str, content: bytes) -> Iterator[bytes]:
        """Yields the file's earlier contents, newest first, back to the last edit by hand."""
        for file in self._writes(path)[:_MOST_VERSIONS]:
            if file.old is None or not is_version(content, file.new):
                return
            content = FileEdit(path, content, inverse(file.splices)).after
            yield content
