"""Says which ledgers share a folder, and so have each its own folder in the inbox."""

import os
from collections import defaultdict
from pathlib import Path

from ledger_agents.nightly.inbox import INBOX
from ledger_agents.service.ledgers import main_files, removed_ledgers
from ledger_agents.store.database import Store


def names_by_folder(store: Store) -> dict[str, list[str]]:
    """Returns the ledgers' names for each folder. A removed ledger counts while the inbox still has its folder."""
    names = defaultdict(list)
    for name, main in main_files(store).items():
        names[os.path.dirname(main)].append(name)
    for name, main in removed_ledgers(store):
        folder = os.path.dirname(main)
        if name not in names[folder] and Path(folder, INBOX, name).is_dir():
            names[folder].append(name)
    return names
