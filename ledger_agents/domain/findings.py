"""The reviewer's findings and verdicts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

Verdict = Literal["pass", "hold", "block"]
"""A person may approve what is held. No one may approve what is blocked."""

VALIDITY = (
    "syntax",
    "not-bookkeeping",
    "forged-location",
    "no-postings",
    "no-account",
    "typed-statement",
    "unbalanced",
    "unknown-account",
    "not-yet-open",
    "closed-account",
    "wrong-currency",
    "broken-assertion",
    "ledger-error",
    "cannot-verify",
    "unintended-change",
    "entry-changed",
    "cannot-amend",
    "cannot-file",
    "cannot-book",
    "cost-needed",
    "needs-earlier",
    "changed-gains",
)
"""The rules whose level no ledger can change."""


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str  # a stable name, such as closed-account
    verdict: Literal["hold", "block"]
    message: str  # the evidence
    remedy: str
    entry: str = ""  # the entry's date and payee, with its place if it is written
    account: str = ""  # the account that the finding is about, if any


def verdict_of(findings: Iterable[Finding]) -> Verdict:
    verdicts = {finding.verdict for finding in findings}
    return "block" if "block" in verdicts else "hold" if verdicts else "pass"


def without_entry(finding: Finding) -> Finding:
    return replace(finding, entry="") if finding.entry else finding


def repeated(findings: Iterable[Iterable[Finding]]) -> dict[Finding, int]:
    """Counts the findings that three or more proposals share, whatever entry each names. They are best said once."""
    counts = Counter(finding for found in findings for finding in dict.fromkeys(map(without_entry, found)))
    return {finding: count for finding, count in counts.items() if count > 2 and finding.rule != "no-account"}
