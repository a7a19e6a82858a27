"""One ledger folder with the whole service on it, and Beancount itself as the judge."""

import shutil
from collections import Counter
from itertools import count

from beancount import loader
from beancount.core.data import Transaction

from ledger_agents.ledger.session import LedgerSession, main_path
from ledger_agents.service import approve as decide
from ledger_agents.service import review
from ledger_agents.service.workspace import Ledger
from ledger_agents.settings import Settings
from ledger_agents.store.database import Store


class Office:
    """It keeps one Beancount process and one migrated database, since starting them costs more than a month's work."""

    def __init__(self, root):
        self.root, self.folder, self._homes = root, root / "books", count()
        self.folder.mkdir()
        self._audits = {}
        self.main = self.folder / "main.beancount"
        self.session, self.ledger = LedgerSession(main_path(self.main), root), None
        Store.open(Settings(home=root / "blank", database_url=None)).engine.dispose()

    def start(self, text):
        shutil.rmtree(self.folder)
        self.folder.mkdir()
        self.main.write_text(text)
        self.forget()

    def forget(self):
        """Deletes the database."""
        if self.ledger:
            self.ledger.store.engine.dispose()
        home = shutil.copytree(self.root / "blank", self.root / f"home-{next(self._homes)}")
        settings = Settings(home=home, database_url=None)
        self.ledger = Ledger(settings, Store.open(settings), self.session)

    def close(self):
        self.session.close()
        self.ledger.store.engine.dispose()

    def type_in(self, text):
        with self.main.open("a", newline="") as file:
            file.write(f"\n{text}\n")

    def files(self):
        return {path: path.read_bytes() for path in sorted(self.folder.rglob("*.beancount"))}

    def waiting(self):
        return review.list_proposals(self.ledger, "ann").proposals

    def approve(self, proposal):
        decide.approve(self.ledger, {proposal.id: proposal.version}, "ann")

    def audit(self):
        """Each account's total, the number of transactions, and the errors."""
        files = tuple(self.files().items())
        if files not in self._audits:
            self._audits[files] = self._audit()
        return self._audits[files]

    def _audit(self):
        entries, errors, _ = loader._load([(str(self.main), True)], None, None, None)  # never from its cache
        transactions, totals = [entry for entry in entries if isinstance(entry, Transaction)], Counter()
        for posting in (posting for entry in transactions for posting in entry.postings):
            totals[posting.account] += posting.units.number
        return totals, len(transactions), [error.message for error in errors]
