"""Judges the entries that are not transactions, and what typed text says besides its figures."""

from collections.abc import Iterator
from decimal import Decimal

from ledger_agents.checks.chart import ChartOfAccounts
from ledger_agents.checks.levels import IF_MEANT, block, hold
from ledger_agents.checks.typed_text import file_reference
from ledger_agents.domain.entries import Directive
from ledger_agents.domain.findings import Finding

_AFTER_CLOSE = ("balance", "note", "document")  # Beancount allows these on a closed account
_HARMLESS_CUSTOM = ("budget",)
MAX_TOLERANCE = Decimal("0.05")


def check_accounts(directive: Directive, chart: ChartOfAccounts) -> Iterator[Finding]:
    if directive.account and directive.kind != "open":
        currency = directive.amount.currency if directive.amount else ""
        after_close = directive.kind in _AFTER_CLOSE
        yield from chart.check_use(directive.account, directive.date, currency, after_close=after_close)
    if directive.kind == "pad":
        yield from chart.check_use(directive.values[0], directive.date)


def check_kind(directive: Directive, chart: ChartOfAccounts) -> Iterator[Finding]:
    """Prices, notes, events, queries and tight assertions are harmless in themselves."""
    account, values = directive.account, directive.values
    match directive.kind:
        case "open" | "close" | "commodity":
            verb = "declares" if directive.kind == "commodity" else f"{directive.kind}s"
            yield hold("chart-change", f"It {verb} {account or values[0]}.", IF_MEANT, account)
            if directive.kind == "open" and account not in chart.books.accounts and (twin := chart.look_alike(account)):
                yield twin
        case "pad":
            message = f"A pad makes {account} agree with its next assertion, whatever is missing."
            yield hold("pad", message, "Enter the missing transactions instead.", account)
        case "balance" if values and Decimal(values[0]) > MAX_TOLERANCE:
            yield hold("loose-assertion", f"It would pass even if off by {values[0]}.", "Take out the ~ part.", account)
        case "document":
            yield file_reference(values[0])
        case "custom" if values[0].casefold().startswith("fava-"):
            message = f"{values[0]} changes Fava's settings, or has it run code."
            yield block("not-bookkeeping", message, "Edit the ledger by hand if you want this.")
        case "custom" if values[0] not in _HARMLESS_CUSTOM:
            yield hold("custom-directive", f"Plugins and tools take orders from {values[0]!r}.", IF_MEANT)
