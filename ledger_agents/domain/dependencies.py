"""Proposals that can only be written after others, as a sale needs the purchase of its lots."""

from collections.abc import Collection, Iterable, Sequence

from ledger_agents.domain.entries import Commodity, Open
from ledger_agents.domain.findings import Finding
from ledger_agents.domain.proposal import Change, Proposal
from ledger_agents.domain.statement import Line

NEEDS_BLOCKED = Finding(
    "needs-earlier", "block", "It takes lots of an earlier proposal that cannot be written.", "Settle that one first."
)


def booking_order(line: Line) -> tuple[object, ...]:
    """Returns a sort key for trades. On one day, a split comes first, and units come in before they leave."""
    trade = line.trade
    return line.date, bool(trade and trade.kind != "split"), bool(trade and trade.units < 0), line.row, line.key


def in_booking_order(proposals: Sequence[Proposal]) -> list[Proposal]:
    """Returns the proposals with the trades last, in the order in which their lots were worked out."""
    trades = sorted((p for p in proposals if _is_trade(p)), key=lambda p: booking_order(p.lines[0]))
    return [*(p for p in proposals if not _is_trade(p)), *trades]


def _is_trade(proposal: Proposal) -> bool:
    return bool(proposal.lines) and (proposal.books_lots or proposal.lots_by_hand)


def left_behind(proposals: Iterable[Proposal], unwritten: Collection[str]) -> set[str]:
    """Returns the ids of the proposals that need an unwritten proposal, directly or through others."""
    behind: set[str] = set()
    for proposal in in_booking_order([proposal for proposal in proposals if proposal.needs]):
        if any(name in unwritten or name in behind for name in proposal.needs):
            behind.add(proposal.id)
    return behind


def declared_by(change: Change) -> str:
    """Returns the account that a change opens or the commodity that it declares, or an empty string."""
    entry = None if change.before else change.after
    return entry.account if isinstance(entry, Open) else entry.currency if isinstance(entry, Commodity) else ""
