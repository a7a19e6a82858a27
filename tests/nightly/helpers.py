"""Added ledgers with their inboxes, and a night over them in few words."""

import os
import time

from beancount import loader

from ledger_agents.nightly.night import run_night
from ledger_agents.nightly.settings import NightSettings
from ledger_agents.service import approve, review
from ledger_agents.service.ledgers import add_ledger
from tests.service.helpers import LEDGER

PATIENCE_SECONDS = 120
JUNE = "Assets/Bank/june.csv"
COFFEE, FUEL, STRANGER = (
    "2025-06-03,JUNIPER COFFEE 12,-4.00",
    "2025-06-09,COMET FUEL 77,-30.00",
    "2025-06-11,QUOKKA WORKSHOP,-19.00",
)
RULES = """
categorize:
  - {description: "JUNIPER*", account: "Expenses:Coffee"}
  - {description: "COMET*", account: "Expenses:Fuel"}
"""


def eventually(condition, what=""):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, f"never came true: {what or condition}"
        time.sleep(0.03)
    return result


def table(*rows):
    return "\n".join([",".join(["date", "description", "amount", "balance"][: rows[0].count(",") + 1]), *rows]) + "\n"


class Client:
    """One added ledger."""

    def __init__(self, workspace, name, main):
        self.workspace, self.name, self.main, self.folder = workspace, name, main, main.parent
        self.inbox = self.folder / "inbox"

    @property
    def ledger(self):
        return self.workspace.at(self.main)

    def drop(self, name, *rows, content=None):
        """A download that ended a while ago."""
        path = self.inbox / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(table(*rows).encode() if content is None else content)
        os.utime(path, (time.time() - 600,) * 2)
        return path

    def files(self, folder):
        top = self.folder / folder
        return sorted(path.relative_to(top).as_posix() for path in top.rglob("*") if path.is_file())

    def type_in(self, text):
        self.main.write_text(self.main.read_text() + text)

    def set_rules(self, text):
        self.main.with_name("ledger-agents.yaml").write_text(RULES + text)

    def waiting(self):
        return review.list_proposals(self.ledger, "ann").proposals

    def approve_all(self):
        return approve.approve_every(self.ledger, "all", "ann")

    def entries(self):
        """By Beancount itself, which must find no error."""
        entries, errors, _ = loader.load_string(self.main.read_text())
        assert not errors
        return entries

    def cleared(self):
        """The bank's text of each line that the ledger holds."""
        postings = [posting for entry in self.entries() for posting in getattr(entry, "postings", ())]
        return sorted(p.meta["source_desc"] for p in postings if p.meta and "source_desc" in p.meta)


class Office:
    def __init__(self, workspace, folder):
        self.workspace, self.store, self.folder = workspace, workspace.store, folder

    def add(self, name, text=LEDGER, file=None):
        main = self.folder / (file or f"{name}/main.beancount")
        main.parent.mkdir(exist_ok=True)
        main.write_text(text)
        add_ledger(self.store, name, str(main))
        client = Client(self.workspace, name, main)
        client.set_rules("")
        return client

    def night(self, apply=None):
        return run_night(self.workspace, NightSettings.read(), apply)

    def report(self, apply=None):
        """Of the only ledger."""
        (report,) = self.night(apply).ledgers
        return report


def fates(report):
    return {file.name: file.error.code if file.error else file.status for file in report.files}
