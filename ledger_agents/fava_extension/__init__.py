"""A page in Fava's sidebar: how much waits for review, and how far each account is reconciled.

Fava has no sign-in. So the page decides nothing, and takes only counts from the queue. All else is in the ledger.
"""

import datetime as dt
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from beancount.core import data
from fava.ext import FavaExtensionBase

from ledger_agents.domain.entries import SIGNATURE
from ledger_agents.domain.errors import Refusal
from ledger_agents.service.fava_links import EXTENSION, address_in, config_in
from ledger_agents.service.ledgers import main_file_of, main_files, waiting_by_account
from ledger_agents.service.workspace import Workspace


@dataclass
class Standing:
    reconciled_through: dt.date | None = None
    last_cleared: dt.date | None = None
    waiting: Counter[str] = field(default_factory=Counter)


@dataclass
class Overview:
    accounts: dict[str, Standing]
    review: str
    waiting: Counter[str] = field(default_factory=Counter)
    problem: bool = False


class LedgerAgents(FavaExtensionBase):
    report_title = "Reconcile"

    @cached_property
    def _workspace(self) -> Workspace:
        return Workspace.open()

    def overview(self) -> Overview:
        overview = Overview(self._standings(), address_in(self._config_now(), "review"))
        try:
            store = self._workspace.store
            main = main_file_of(store, self.ledger.beancount_file_path)
            overview.review += "".join(f"/ledgers/{name}" for name, path in main_files(store).items() if path == main)
            overview.waiting, by_account = waiting_by_account(store, main)
        except Refusal:  # its message may name the database
            overview.problem = True
            return overview
        for account, counts in by_account.items():
            overview.accounts.setdefault(account, Standing()).waiting = counts
        return overview

    def _config_now(self) -> object:
        """Returns the settings as the ledger has them now. Fava's `config` stays as it was at the first load."""
        for line in self.ledger.all_entries_by_type.Custom:
            values = [each.value for each in line.values]
            if line.type == "fava-extension" and values[:1] == [EXTENSION]:
                return config_in(values)
        return self.config

    def _standings(self) -> dict[str, Standing]:
        """Returns the accounts that a bank has cleared, as far as the ledger itself says."""
        standings: dict[str, Standing] = {}
        failing = {id(error.entry) for error in self.ledger.errors}
        for entry in self.ledger.all_entries:
            if isinstance(entry, data.Balance) and SIGNATURE in entry.meta.items():
                holds = id(entry) not in failing and entry.diff_amount is None
                standing = standings.setdefault(entry.account, Standing())
                standing.reconciled_through = entry.date - dt.timedelta(1) if holds else standing.reconciled_through
            for posting in getattr(entry, "postings", ()):
                if isinstance(date := (posting.meta or {}).get("date"), dt.date):
                    standing = standings.setdefault(posting.account, Standing())
                    standing.last_cleared = max(date, standing.last_cleared or date)
        return standings
