"""Reads a file of the inbox with a person's answers, since the night cannot ask."""

import os
from collections.abc import Mapping

from ledger_agents.commit.lock import ledger_lock
from ledger_agents.domain.errors import NotFound
from ledger_agents.nightly.inbox import scan
from ledger_agents.nightly.inbox_state import LeftFile, recall, remember
from ledger_agents.nightly.sharing import names_by_folder
from ledger_agents.service.reconcile import reconcile
from ledger_agents.service.schemas import RunDocument
from ledger_agents.service.workspace import Ledger


def answer_file(
    ledger: Ledger, name: str, file: str, account: str, answers: Mapping[str, str], actor: str
) -> RunDocument:
    """Queues the lines of the `file` in the inbox of the ledger `name`. Later nights treat it as any waiting file."""
    sharing = names_by_folder(ledger.store)[os.path.dirname(ledger.main)]
    with ledger_lock(ledger.main):
        found = next((each for each in scan(name, ledger.main, sharing, 0).ready if each.name == file), None)
        if found is None:
            raise NotFound("unknown-file", f"The inbox has no file {file!r}. It may have been moved or filed since.")
        source = found.source().replace(account=account or found.account, answers=answers)
        document = reconcile(ledger, [source], "none", actor)
        seen = recall(ledger)
        remember(ledger, seen.replace(files=seen.files | {file: LeftFile(found.hash, "waiting")}, circumstances=""))
    return document
