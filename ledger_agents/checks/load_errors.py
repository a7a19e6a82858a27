"""Turns Beancount's new errors into findings. Old errors stop nothing. `assertions.py` checks balances."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from ledger_agents.checks.chart import ChartOfAccounts
from ledger_agents.checks.levels import about, block
from ledger_agents.checks.trial_differences import Blame, Trial, accounts_of
from ledger_agents.checks.validity import BALANCE_REMEDY, check_sum
from ledger_agents.domain.books import LoadError
from ledger_agents.domain.entries import Entry, Transaction
from ledger_agents.domain.findings import Finding

PLUGIN_FAILURE = "Error applying plugin"
_UNBALANCED = "Transaction does not balance"
_MISUSES = ("Invalid reference to", "Invalid currency")
# Messages quote line numbers, and the lots that an account holds; both change under an error that stays the same.
_SHIFTING = re.compile(r"'lineno': \d+|against balance .*", re.DOTALL)
_ACCOUNT = re.compile(r"[^\s'\"(=:]+(?::[^\s'\",):]+)+")
MAX_MESSAGE = 400
_PLUGIN_REMEDY = "Without the plugin, no figure can be trusted. Run bean-check, and correct the plugin or its input."

Place = tuple[str, int]


def finding_of(error: LoadError) -> Finding:
    if error.message.startswith(PLUGIN_FAILURE):
        lines = error.message.strip().splitlines()
        message = f"{lines[0].partition(':')[0]}: {lines[-1].strip()[:MAX_MESSAGE]}"
        return block("cannot-verify", message, _PLUGIN_REMEDY)
    message = " ".join(error.message.split())[:MAX_MESSAGE]
    if message.startswith(_UNBALANCED):
        return block("unbalanced", message, BALANCE_REMEDY)
    if message == "Unused Pad entry":
        return block("ledger-error", "A pad has no gap to fill.", "Take the pad out of the ledger.")
    return block("ledger-error", f"Beancount says: {message}", "Correct the entry, or what it conflicts with.")


def explain(error: LoadError, entry: Entry, chart: ChartOfAccounts) -> list[Finding]:
    """Returns the findings that our own checks give for the same error, or else Beancount's words."""
    ours: list[Finding] = []
    if error.message.startswith(_UNBALANCED) and isinstance(entry, Transaction):
        ours = list(check_sum(entry, chart.books))
    elif error.message.startswith(_MISUSES) and isinstance(entry, Transaction):
        ours = [
            found
            for posting in entry.postings
            for found in chart.check_use(posting.account, entry.date, posting.currency)
        ]
    return ours if ours and all(finding.verdict == "block" for finding in ours) else [finding_of(error)]


def by_place(entries: Sequence[Entry]) -> dict[Place, Entry]:
    """Returns the entries by each file and line on which an error can stand: the first line and the postings'."""
    places: dict[Place, Entry] = {}
    for entry in entries:
        rows = [posting.row for posting in entry.postings] if isinstance(entry, Transaction) else []
        places |= {(entry.file, entry.line + row): entry for row in (0, *rows)}
    return places


def check(trial: Trial) -> Iterator[Blame]:
    if not trial.after.errors:
        return
    came, chart = by_place(trial.came), ChartOfAccounts(trial.after)
    written = cache(lambda: by_place([*trial.after.transactions, *trial.after.directives]))
    old = Counter(_identity(error) for error in trial.before.errors)
    # Old entries use up the old errors first, so that a new entry is blamed for its copy of an old error.
    for error in sorted(trial.after.errors, key=lambda error: (error.file, error.line) in came):
        place = error.file, error.line
        if error.message.startswith(PLUGIN_FAILURE):
            yield finding_of(error), ()
        elif old[_identity(error)]:
            old[_identity(error)] -= 1
        elif not error.excess:
            yield from _blamed(trial, error, came.get(place) or written().get(place), chart)


def _identity(error: LoadError) -> tuple[str, str, str]:
    """Returns what stays the same in an error when lines move."""
    return error.kind, error.file, _SHIFTING.sub("", "" if error.excess else error.message)


def _blamed(trial: Trial, error: LoadError, entry: Entry | None, chart: ChartOfAccounts) -> list[Blame]:
    if entry and (own := trial.by_content.get(entry.content())):
        return [(finding, own) for finding in about(own[0].before or own[0].entry, explain(error, entry, chart))]
    causes = trial.touching(_ACCOUNT.findall(error.message))
    if entry is None:
        return [(finding_of(error), trial.absent or causes)]
    return [(finding, causes or trial.touching(accounts_of(entry))) for finding in about(entry, [finding_of(error)])]
