"""Chooses the script of the user's own importers."""

from pathlib import Path

from ledger_agents.domain.books import Books
from ledger_agents.domain.fava_options import import_config
from ledger_agents.settings import Settings


def importers_for(settings: Settings, books: Books | None) -> Path | None:
    """Returns the operator's script, or else the ledger's Fava `import-config` if the operator allows that."""
    if settings.importers or not settings.fava_importers or books is None:
        return settings.importers
    return Path(script) if (script := import_config(books)) else None
