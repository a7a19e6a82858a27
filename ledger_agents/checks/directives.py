"""Checks the entries that are not transactions."""

from collections.abc import Iterator
from decimal import Decimal

from ledger_agents.checks.chart import ChartOfAccounts
from ledger_agents.checks.levels import IF_MEANT, block, hold
from ledger_agents.checks.typed_text import file_reference
from ledger_agents.domain.entries import Balance, Close, Commodity, Custom, Directive, Document, Note, Open, Pad
from ledger_agents.domain.findings import Finding

_AFTER_CLOSE = (Balance, Note, Document)  # Beancount allows these on a closed account
_HARMLESS_CUSTOM = ("budget",)
MAX_TOLERANCE = Decimal("0.05")


def check_accounts(directive: Directive, chart: ChartOfAccounts) -> Iterator[Finding]:
    if directive.account and not isinstance(directive, Open):
        currency = directive.amount.currency if isinstance(directive, Balance) else ""
        after_close = isinstance(directive, _AFTER_CLOSE)
        yield from chart.check_use(directive.account, directive.date, currency, after_close=after_close)
    if isinstance(directive, Pad):
        yield from chart.check_use(directive.source, directive.date)


def check_kind(directive: Directive, chart: ChartOfAccounts) -> Iterator[Finding]:
    """Holds or blocks the kinds that can do harm. Prices, notes, events, queries and tight assertions pass."""
    account = directive.account
    match directive:
        case Commodity():
            yield hold("chart-change", f"It declares {directive.currency}.", IF_MEANT)
        case Open() | Close():
            yield hold("chart-change", f"It {directive.kind}s {account}.", IF_MEANT, account)
            is_new = isinstance(directive, Open) and account not in chart.books.accounts
            if is_new and (twin := chart.look_alike(account)):
                yield twin
        case Pad():
            message = f"A pad makes {account} agree with its next assertion, whatever is missing."
            yield hold("pad", message, "Enter the missing transactions instead.", account)
        case Balance(tolerance=Decimal() as tolerance) if tolerance > MAX_TOLERANCE:
            yield hold(
                "loose-assertion", f"It would pass even if off by {tolerance:f}.", "Take out the ~ part.", account
            )
        case Document():
            yield file_reference(directive.path)
        case Custom(name=name) if name.casefold().startswith("fava-"):
            message = f"{name} changes Fava's settings, or has it run code."
            yield block("not-bookkeeping", message, "Edit the ledger by hand if you want this.")
        case Custom(name=name) if name not in _HARMLESS_CUSTOM:
            yield hold("custom-directive", f"Plugins and tools take orders from {name!r}.", IF_MEANT)
