"""Judges the entries that are not transactions, and what typed text says besides its figures."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import PureWindowsPath

from ledger_agents.checks.levels import block, hold
from ledger_agents.checks.validity import Chart
from ledger_agents.domain.entries import Directive, Entry, Transaction
from ledger_agents.domain.findings import Finding

_IF_MEANT = "Approve it if you mean to."
_AFTER_CLOSE = ("balance", "note", "document")  # Beancount allows these on a closed account
_HARMLESS_CUSTOM = ("budget",)
MAX_TOLERANCE = Decimal("0.05")
# Control characters, and text that runs backwards or takes no space.
_INVISIBLE = (
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\U000e0000-\U000e007f]|\r(?!\n)"
)
_LEDGER_LINE = r"(?:\d{4}[-/]\d\d?[-/]\d\d? [*!a-z]|[A-Z][\w-]*:[A-Z0-9][\w:-]* +-?\d)"
_IN_STRING = re.compile(rf"\n[ \t]*{_LEDGER_LINE}")
# Beancount skips a line that starts with one of these signs, so a posting that lost its indent would be lost.
_IN_TEXT = re.compile(rf"{_INVISIBLE}|^[!&#?%:*] ?{_LEDGER_LINE}", re.MULTILINE)
_PATH_KEYS = ("document", "statement", "invoice", "receipt")  # Fava and its plugins open the files that these name
_CLAIMS = {
    "import-id": "it came from a bank, which could hide a real bank line",
    "cleared_before": "all earlier bank lines are in the books, which could hide some",
    "asserted_by": "it comes from a reconciliation, so it would be corrected instead of failing",
    "bank_balance": "a statement proved this balance",
}


def check_accounts(directive: Directive, chart: Chart) -> Iterator[Finding]:
    if directive.account and directive.kind != "open":
        currency = directive.amount.currency if directive.amount else ""
        after_close = directive.kind in _AFTER_CLOSE
        yield from chart.check_use(directive.account, directive.date, currency, after_close=after_close)
    if directive.kind == "pad":
        yield from chart.check_use(directive.values[0], directive.date)


def check_kind(directive: Directive, chart: Chart) -> Iterator[Finding]:
    """Prices, notes, events, queries and tight assertions are harmless in themselves."""
    account, values = directive.account, directive.values
    match directive.kind:
        case "open" | "close" | "commodity":
            verb = "declares" if directive.kind == "commodity" else f"{directive.kind}s"
            yield hold("chart-change", f"It {verb} {account or values[0]}.", _IF_MEANT, account)
            if directive.kind == "open" and account not in chart.books.accounts and (twin := chart.look_alike(account)):
                yield twin
        case "pad":
            message = f"A pad makes {account} agree with its next assertion, whatever is missing."
            yield hold("pad", message, "Enter the missing transactions instead.", account)
        case "balance" if values and Decimal(values[0]) > MAX_TOLERANCE:
            yield hold("loose-assertion", f"It would pass even if off by {values[0]}.", "Take out the ~ part.", account)
        case "document":
            yield _names_file(values[0])
        case "custom" if values[0].casefold().startswith("fava-"):
            message = f"{values[0]} changes Fava's settings, or has it run code."
            yield block("not-bookkeeping", message, "Edit the ledger by hand if you want this.")
        case "custom" if values[0] not in _HARMLESS_CUSTOM:
            yield hold("custom-directive", f"Plugins and tools take orders from {values[0]!r}.", _IF_MEANT)


def check_wording(spelling: str, strings: Sequence[str], meta: Iterable[tuple[str, str]]) -> Iterator[Finding]:
    """`spelling` is the entry as its author wrote it, with its comments."""
    hidden = [*map(_IN_TEXT.search, [spelling, *strings]), *map(_IN_STRING.search, strings)]
    if found := next(filter(None, hidden), None):
        message = f"Its text holds {found[0]!a}, so it may not read as what it is."
        yield hold("hidden-text", message, "Take that out, or check the quotes and the indents around it.")
    for key, value in meta:
        path = PureWindowsPath(value)  # it knows both kinds of slash
        if key.startswith(_PATH_KEYS) and "://" not in value and (path.anchor or ".." in path.parts):
            yield _names_file(value)
        if key in _CLAIMS:
            yield hold("claims-cleared", f"Its {key} says that {_CLAIMS[key]}.", "Take that metadata out.")


def check_marks(entry: Entry) -> Iterator[Finding]:
    """Judges an entry that comes with no bank line."""
    for leg in entry.postings if isinstance(entry, Transaction) else ():
        if leg.marks:
            message = f"It marks {leg.account} as cleared by the bank, which could hide a real bank line."
            yield hold("claims-cleared", message, "Take that metadata out; reconcile adds it.", leg.account)


def _names_file(path: str) -> Finding:
    message = f"It attaches {path!r}, which anyone who can browse the ledger could then read."
    return hold("file-reference", message, _IF_MEANT)
