"""Makes findings, names the entry that each is about, and gives each the level that the ledger's rules set."""

from collections.abc import Iterable
from dataclasses import replace
from typing import cast

from ledger_agents.domain.entries import Entry
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.rules import Check, Rules

IF_MEANT = "Approve it if you mean to."


def hold(rule: Check, message: str, remedy: str, account: str = "") -> Finding:
    """Returns a finding that waits for a person, unless the ledger's rules set another level."""
    return Finding(rule, "hold", message, remedy, account=account)


def block(rule: str, message: str, remedy: str, account: str = "") -> Finding:
    """Returns a finding about validity, which no one may approve."""
    return Finding(rule, "block", message, remedy, account=account)


def named(entry: Entry) -> str:
    """Returns the entry's date and payee, with its file and line if it is written."""
    return f"{entry} ({entry.file}:{entry.line})" if entry.file else str(entry)


def about(entry: Entry, findings: Iterable[Finding]) -> list[Finding]:
    """Returns the findings with the entry's name on each."""
    return [replace(finding, entry=named(entry)) for finding in findings]


def graded(findings: Iterable[Finding], rules: Rules) -> list[Finding]:
    """Returns each finding once, at the level that the rules set, with blocks first."""
    kept = []
    for finding in dict.fromkeys(findings):
        level = rules.checks.get(cast(Check, finding.rule), finding.verdict)
        if level != "off":
            kept.append(finding if level == finding.verdict else replace(finding, verdict=level))
    return sorted(kept, key=lambda finding: finding.verdict != "block")
