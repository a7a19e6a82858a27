"""Names the conflict copies that a sync client has left beside a ledger's files."""

import os
from collections.abc import Collection

from ledger_agents.ledger import conflict_copies
from ledger_agents.rules_file.load import NAME
from ledger_agents.service import decisions_file


def conflict_notes(main: str, ledger_files: Collection[str]) -> list[str]:
    """Returns a note for each copy of a ledger file, of the rules file or of the decisions file."""
    rules = [os.path.join(os.path.dirname(path), NAME) for path in (main, os.path.realpath(main))]
    return conflict_copies.notes({main, *ledger_files}, {*rules, str(decisions_file.path_of(main))})
