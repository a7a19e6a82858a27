"""Gives findings the level that a ledger has set for their rule, and the entry that they are about."""

from collections.abc import Iterable
from dataclasses import replace
from typing import cast

from ledger_agents.domain.entries import Entry
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.rules import Check, Rules

IF_MEANT = "Approve it if you mean to."


def hold(rule: Check, message: str, remedy: str, account: str = "") -> Finding:
    """A finding whose level the ledger's rules decide."""
    return Finding(rule, "hold", message, remedy, account=account)


def block(rule: str, message: str, remedy: str, account: str = "") -> Finding:
    """A finding about validity."""
    return Finding(rule, "block", message, remedy, account=account)


def named(entry: Entry) -> str:
    return f"{entry} ({entry.file}:{entry.line})" if entry.file else str(entry)


def about(entry: Entry, findings: Iterable[Finding]) -> list[Finding]:
    return [replace(finding, entry=named(entry)) for finding in findings]


def graded(findings: Iterable[Finding], rules: Rules) -> list[Finding]:
    """Each finding once, with blocks first."""
    kept = []
    for finding in dict.fromkeys(findings):
        level = rules.checks.get(cast(Check, finding.rule), finding.verdict)
        if level != "off":
            kept.append(finding if level == finding.verdict else replace(finding, verdict=level))
    return sorted(kept, key=lambda finding: finding.verdict != "block")
