"""Holds the settings, the database and the ledgers that are kept loaded."""

import os
import threading
from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

from ledger_agents.domain.books import Books
from ledger_agents.domain.errors import NotFound
from ledger_agents.domain.rules import Rules
from ledger_agents.ledger.session import LedgerSession, main_path
from ledger_agents.rules_file.load import load_rules
from ledger_agents.settings import Settings
from ledger_agents.store import ledgers
from ledger_agents.store.database import Store

if TYPE_CHECKING:
    from ledger_agents.agents.planning import CategoriserCache


@dataclass
class Ledger:
    settings: Settings
    store: Store
    session: LedgerSession

    @cached_property
    def categorisers(self) -> "CategoriserCache":
        from ledger_agents.agents.planning import CategoriserCache  # commands that plan nothing need no NumPy

        return CategoriserCache()

    @property
    def main(self) -> str:
        return self.session.main

    def unload(self) -> None:
        """Unloads the ledger once no job is using it."""
        self.session.close_if_idle()
        vars(self).pop("categorisers", None)

    def books(self) -> Books:
        return self.session.books()

    def rules(self) -> Rules:
        return load_rules(self.main).rules


class Workspace:
    def __init__(self, settings: Settings, store: Store) -> None:
        self.settings = settings
        self.store = store
        self._loaded: OrderedDict[str, Ledger] = OrderedDict()
        self._guard = threading.Lock()

    @classmethod
    def open(cls, settings: Settings | None = None) -> Self:
        settings = settings or Settings.read()
        return cls(settings, Store.open(settings))

    def named(self, name: str) -> Ledger:
        """Returns the ledger that was added under this name. A request to the server can reach no other."""
        path = ledgers.path_of(self.store, name)
        if path is None:
            raise NotFound(
                "unknown-ledger",
                f"There is no file or added ledger named {name}. Give the main Beancount file's path, "
                "or a name from `ledger-agents ledger list`.",
            )
        return self.at(path)

    def at(self, path: str | os.PathLike[str]) -> Ledger:
        return self.adopt(LedgerSession(main_path(path), self.store.home))

    def peek(self, main: str) -> Ledger:
        """Returns the ledger without keeping it, for a question that needs no load and must unload no other ledger."""
        return self._loaded.get(main) or Ledger(self.settings, self.store, LedgerSession(main, self.store.home))

    def adopt(self, session: LedgerSession) -> Ledger:
        """Keeps the session's ledger loaded, and unloads the least recently used if there are too many."""
        with self._guard:
            ledger = self._loaded.setdefault(session.main, Ledger(self.settings, self.store, session))
            self._loaded.move_to_end(session.main)
            if len(self._loaded) > self.settings.loaded_ledgers:
                self._loaded.popitem(last=False)[1].unload()
        return ledger

    def close(self) -> None:
        with self._guard:
            while self._loaded:
                self._loaded.popitem()[1].session.close()
